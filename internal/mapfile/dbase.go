package mapfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

// The layout of a dBASE III file, in bytes. The header and each field's description have one size.
const (
	dbfBlock       = 32
	dbfCountAt     = 4
	dbfStartAt     = 8
	dbfRowSizeAt   = 10
	dbfNameSize    = 11
	dbfWidthAt     = 16
	dbfEndOfFields = 0x0d
)

// table holds the attributes of a Shapefile. Its zero value has none.
type table struct {
	rows        []byte
	count, size int
	// Field i spans edges[i] to edges[i+1] of a row. The name and the radius are -1 where there is none.
	edges        []int
	name, radius int
	// terms holds the headings that are terms or resemble one, by field.
	terms []termField
	// encoding is nil unless a .cpg file names one.
	encoding encoding.Encoding
}

// record is a row of a table.
type record struct {
	terms     []attribute
	name      string
	radius    float64
	isDeleted bool
}

func readTable(data []byte, codePage string) (t table, err error) {
	if len(data) == 0 {
		return t, nil
	}
	damaged := errors.New("is damaged or cut short")
	if len(data) < dbfBlock {
		return t, damaged
	}
	count, start := int64(binary.LittleEndian.Uint32(data[dbfCountAt:])), int(binary.LittleEndian.Uint16(data[dbfStartAt:]))
	t.size = int(binary.LittleEndian.Uint16(data[dbfRowSizeAt:]))
	if int64(start)+count*int64(t.size) > int64(len(data)) {
		return t, damaged
	}
	var headings []string
	t.edges = []int{1} // after the mark of deletion
	for at := dbfBlock; at+dbfBlock <= start && data[at] != dbfEndOfFields; at += dbfBlock {
		heading, _, _ := bytes.Cut(data[at:at+dbfNameSize], []byte{0})
		headings, t.edges = append(headings, string(heading)), append(t.edges, t.edges[len(headings)]+int(data[at+dbfWidthAt]))
	}
	if t.edges[len(headings)] > t.size {
		return t, damaged
	}
	t.rows, t.count, t.name, t.radius = data[start:], int(count), column(headings, nameHeadings...), column(headings, "radius")
	for i, heading := range headings {
		if headingOf(heading).Term != "" {
			t.terms = append(t.terms, termField{i, heading})
		}
	}
	// ESRI writes a bare number for a code page.
	label := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(codePage)), "ansi ")
	for _, prefix := range [...]string{"", "cp", "windows-"} {
		if t.encoding == nil {
			t.encoding, _ = charset.Lookup(prefix + label)
		}
	}
	return t, nil
}

func (t table) row(index int) (a record, err error) {
	if index >= t.count {
		return a, nil
	}
	row := t.rows[index*t.size:]
	cell := func(column int) []byte {
		if column < 0 {
			return nil
		}
		return bytes.Trim(row[t.edges[column]:t.edges[column+1]], " \x00")
	}
	a.isDeleted, a.name = row[0] == '*', t.text(cell(t.name))
	for _, field := range t.terms {
		a.terms = append(a.terms, attribute{field.heading, strings.Trim(t.text(cell(field.index)), "*"), -1})
	}
	if radius := strings.Trim(string(cell(t.radius)), "*"); radius != "" { // stars stand for no number
		var ok bool
		if a.radius, ok = plan.ParseNumber(radius); !ok {
			return a, fmt.Errorf("has the radius %q, which is no number of metres", printable(radius))
		}
	}
	return a, nil
}

func (t table) text(cell []byte) string {
	if t.encoding != nil {
		cell, _ = t.encoding.NewDecoder().Bytes(cell) // what it cannot decode, it replaces
	} else if file, err := source.Decode("", cell); err == nil {
		return printable(file.Text)
	}
	return printable(strings.ToValidUTF8(string(cell), "\ufffd"))
}
