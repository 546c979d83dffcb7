// Package source reads text files as people save them, and describes faults in them as data.
package source

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// MaxSize is the largest file that is read, in bytes.
const MaxSize = 64 << 20

// File is a named text. The text is valid UTF-8, with "\n" line ends and no byte-order mark.
type File struct {
	Name, Text string

	surveyed   sync.Once
	milestones []milestone
}

// Read loads and decodes a file. It stops at MaxSize, even in an endless stream.
func Read(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // only read from, so nothing can be lost

	var data bytes.Buffer
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		if info.Size() > MaxSize {
			return nil, tooLarge(path)
		}
		data.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(f, MaxSize+1)); err != nil {
		return nil, err
	}
	return Decode(path, data.Bytes())
}

// Decode cleans the bytes of a text file. It reads UTF-8 and UTF-16, with or without a byte-order
// mark, takes bytes that are not UTF-8 as Windows-1252 (a superset of printable Latin-1), and
// accepts any line end. Its error is a Diagnostics.
func Decode(name string, data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, tooLarge(name)
	}
	var text string
	if order := utf16Order(data); order != nil {
		text = fromUTF16(data, order)
	} else {
		text = fromUTF8(data)
	}
	text = strings.TrimLeft(text, "\ufeff")
	text = strings.TrimSuffix(text, "\x1a") // the end-of-file mark of DOS
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	if before, _, found := strings.Cut(text, "\x00"); found {
		return nil, Diagnostics{{
			File: name, Line: 1 + strings.Count(before, "\n"),
			Column:  1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
			Message: "there is a NUL character here, so this is not a text file in UTF-8, UTF-16 or Latin-1",
		}}
	}
	return &File{Name: name, Text: text}, nil
}

func tooLarge(name string) error {
	return Diagnostics{{File: name, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)}}
}

// utf16Order returns the byte order of UTF-16 text, or nil for any other.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return binary.BigEndian
	case len(data)%2 != 0:
		return nil
	}
	// With no mark, the zero high bytes of ASCII characters give the order away.
	sample := data[:min(len(data), 4096)]
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch few, many := min(zeros[0], zeros[1]), max(zeros[0], zeros[1]); {
	case many <= len(sample)/16 || many <= 4*few:
		return nil
	case zeros[1] > zeros[0]:
		return binary.LittleEndian
	default:
		return binary.BigEndian
	}
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	var text strings.Builder
	text.Grow(len(data) / 2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) && len(data) >= 4 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); pair != utf8.RuneError {
				r, data = pair, data[2:]
			}
		}
		text.WriteRune(r)
	}
	return text.String()
}

// fromUTF8 falls back byte by byte, since a UTF-8 file may hold one comment pasted from elsewhere.
func fromUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var text strings.Builder
	text.Grow(len(data) + len(data)/8)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}
