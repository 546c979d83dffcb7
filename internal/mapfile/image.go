package mapfile

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
)

// maxPixels limits an occupancy map's picture.
const maxPixels = 50_000_000

func readGrid(path string, isFree func(shade float64) bool) (*grid, error) {
	// Opening a pipe could wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%q is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // only read from, so nothing can be lost
	return decodeGrid(file, isFree)
}

func decodeGrid(file io.ReadSeeker, isFree func(shade float64) bool) (*grid, error) {
	r := bufio.NewReader(file)
	switch magic, _ := r.Peek(2); string(magic) {
	case "P2", "P5":
		return decodePGM(r, isFree)
	case "\x89P":
		config, err := png.DecodeConfig(r)
		if err != nil {
			return nil, err
		}
		g, err := newGrid(config.Width, config.Height)
		if err != nil {
			return nil, err
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
		picture, err := png.Decode(bufio.NewReader(file))
		if err != nil {
			return nil, err
		}
		g.fill(picture.(image.RGBA64Image), isFree) // as every picture of the standard library is
		return g, nil
	default:
		return nil, errors.New("it is neither PGM nor PNG")
	}
}

func newGrid(width, height int) (*grid, error) {
	if width < 1 || height < 1 {
		return nil, errors.New("it has no pixels")
	}
	if width > maxPixels/height {
		return nil, fmt.Errorf("its %d by %d pixels are more than the limit of %d", width, height, maxPixels)
	}
	return &grid{width, height, make([]bool, width*height)}, nil
}

// fill takes a pixel that is not opaque as unknown.
func (g *grid) fill(picture image.RGBA64Image, isFree func(shade float64) bool) {
	const full = 0xffff
	for i := range g.cells {
		c := picture.RGBA64At(i%g.width, i/g.width)
		g.cells[i] = c.A != full || !isFree((float64(c.R)+float64(c.G)+float64(c.B))/(3*full))
	}
}

// decodePGM reads the plain form and the raw, with one or two bytes a pixel.
func decodePGM(r *bufio.Reader, isFree func(shade float64) bool) (*grid, error) {
	magic, _ := r.Peek(2)
	isPlain := magic[1] == '2'
	_, _ = r.Discard(2) // they have been peeked
	width, height, white := pgmNumber(r), pgmNumber(r), pgmNumber(r)
	if width < 0 || height < 0 || white < 1 || white > 0xffff {
		return nil, errors.New("its PGM header is faulty")
	}
	g, err := newGrid(width, height)
	if err != nil {
		return nil, err
	}
	next := func() int {
		if b, err := r.ReadByte(); err == nil {
			return int(b)
		}
		return -1
	}
	for i := range g.cells {
		var grey int
		switch {
		case isPlain:
			grey = pgmNumber(r)
		case white > 0xff:
			grey = next()<<8 | next()
		default:
			grey = next()
		}
		if grey < 0 || grey > white {
			return nil, fmt.Errorf("it is cut short or faulty at pixel %d of %d", i+1, len(g.cells))
		}
		g.cells[i] = !isFree(float64(grey) / float64(white))
	}
	return g, nil
}

// pgmNumber skips blanks and comments, and reads a number and the one byte after it. It returns -1
// if there is none.
func pgmNumber(r *bufio.Reader) int {
	number, inComment := -1, false
	for number <= maxPixels {
		switch b, err := r.ReadByte(); {
		case err != nil:
			return number
		case inComment && b != '\n' && b != '\r':
		case b == '#':
			inComment = true
		case '0' <= b && b <= '9':
			number = 10*max(number, 0) + int(b-'0')
		case b > ' ':
			return -1
		case number >= 0:
			return number
		default:
			inComment = false
		}
	}
	return number
}
