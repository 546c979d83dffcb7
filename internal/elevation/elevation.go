// Package elevation reads rasters of the ground's height, in degrees: SRTM tiles and GeoTIFF.
package elevation

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	maxBytes   = 1 << 29
	maxSamples = 1 << 26
	// A sample beyond these metres marks a void, whether or not the file says so.
	lowest, highest = -12_000, 9_000
)

// Raster is a grid of heights in metres above sea level, in rows from north to south.
type Raster struct {
	// Step is the degrees from one sample to the next, east and south.
	Step geom.Point
	// first is the position of the north-western sample.
	first         geom.Point
	width, height int
	// samples has NaN for a void.
	samples []float32
}

// Read reads a file. One that is sound but of a kind that is not read gives errors.ErrUnsupported.
func Read(path string) (*Raster, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it is only read
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	raster, err := decode(filepath.Base(path), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return raster, nil
}

func decode(name string, data []byte) (*Raster, error) {
	switch {
	case len(data) > maxBytes:
		return nil, unsupportedf("it is above the limit of %d MB; crop it", maxBytes>>20)
	case strings.EqualFold(filepath.Ext(name), ".hgt"):
		return decodeSRTM(name, data)
	default:
		return decodeGeoTIFF(data)
	}
}

type unsupported string

func (u unsupported) Error() string        { return string(u) }
func (u unsupported) Is(target error) bool { return target == errors.ErrUnsupported }

func unsupportedf(format string, args ...any) error { return unsupported(fmt.Sprintf(format, args...)) }

var tileName = regexp.MustCompile(`^([NS])(\d\d)([EW])(\d\d\d)`)

// decodeSRTM reads a square of big-endian integers. It spans one degree from the south-western corner in its name.
func decodeSRTM(name string, data []byte) (*Raster, error) {
	corner := tileName.FindStringSubmatch(strings.ToUpper(name))
	if corner == nil {
		return nil, errors.New("an SRTM tile must keep its name, such as N46E009.hgt, which gives its position")
	}
	const coarsest = 120 // intervals in a degree, of which every resolution is a multiple
	side := int(math.Sqrt(float64(len(data) / 2)))
	if side < 2 || 2*side*side != len(data) || (side-1)%coarsest != 0 || side*side > maxSamples {
		return nil, fmt.Errorf("its %d bytes are no whole SRTM tile, which has 1201 or 3601 samples a side", len(data))
	}
	degrees := func(sign, digits string) float64 {
		value, _ := strconv.ParseFloat(digits, 64) // the pattern has read them
		if sign == "S" || sign == "W" {
			return -value
		}
		return value
	}
	step := 1 / float64(side-1)
	r := &Raster{
		Step: geom.Point{X: step, Y: step}, first: geom.Point{X: degrees(corner[3], corner[4]), Y: degrees(corner[1], corner[2]) + 1},
		width: side, height: side, samples: make([]float32, side*side),
	}
	for i := range r.samples {
		r.samples[i] = sampleOf(float64(int16(binary.BigEndian.Uint16(data[2*i:]))))
	}
	return r, nil
}

func sampleOf(metres float64) float32 {
	const usualVoid = -9999
	if metres < lowest || metres > highest || metres == usualVoid {
		return float32(math.NaN())
	}
	return float32(metres)
}

// At interpolates between the four samples round a position. It gives NaN off the raster, and beside a void.
func (r *Raster) At(p geom.Point) float64 {
	east := math.Mod(p.X-r.first.X+r.Step.X/2+720, 360)
	x, y := east/r.Step.X-0.5, (r.first.Y-p.Y)/r.Step.Y
	if !(x <= float64(r.width)-0.5 && y >= -0.5 && y <= float64(r.height)-0.5) {
		return math.NaN()
	}
	x, y = min(max(x, 0), float64(r.width-1)), min(max(y, 0), float64(r.height-1))
	column, row := min(int(x), r.width-2), min(int(y), r.height-2)
	along := func(row int) float64 {
		left, right := float64(r.samples[row*r.width+column]), float64(r.samples[row*r.width+column+1])
		return left + (x-float64(column))*(right-left)
	}
	return along(row) + (y-float64(row))*(along(row+1)-along(row))
}
