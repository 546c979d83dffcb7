package elevation

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

// GDAL wrote the files: 20 by 18 pixels of 0.01° from 8° east, 47° north. A sample is 300·column − 7·row − 40,
// but for a void at 10, 10.
func TestGeoTIFFsReadAlikeHoweverTheyAreStored(t *testing.T) {
	at := func(column, row float64) geom.Point { return geom.Point{X: 8.005 + column/100, Y: 46.995 - row/100} }
	for _, name := range []string{"strips", "lzw-big-endian", "deflate-tiles", "points"} {
		r, err := Read(filepath.Join("testdata", name+".tif"))
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range [][2]float64{{0, 0}, {19, 17}, {15.5, 15.25}, {3.7, 16.1}} {
			if got, want := r.At(at(p[0], p[1])), 300*p[0]-7*p[1]-40; !(math.Abs(got-want) < 1e-6) {
				t.Errorf("%s has %v at %v, want %v", name, got, p, want)
			}
		}
		for _, p := range [][2]float64{{10.5, 9.5}, {-0.6, 3}, {19.6, 3}, {3, -0.6}, {3, 17.6}} {
			if got := r.At(at(p[0], p[1])); !math.IsNaN(got) {
				t.Errorf("%s has %v at %v, where nothing is known", name, got, p)
			}
		}
	}
}

func TestOtherRastersAreRefused(t *testing.T) {
	for name, want := range map[string]string{"projected": "not in degrees", "zstd": "compression", "picture": "picture"} {
		if _, err := Read(filepath.Join("testdata", name+".tif")); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestAnSRTMTileLiesWhereItsNameSays(t *testing.T) {
	const side = 121
	var data []byte
	for i := range side * side {
		data = binary.BigEndian.AppendUint16(data, uint16(10*(i%side)-i/side))
	}
	r, err := decode("s17w180.SRTMGL3.hgt", data)
	if err != nil {
		t.Fatal(err)
	}
	if got := r.At(geom.Point{X: -179.5, Y: -16.25}); !(math.Abs(got-570) < 1e-6) {
		t.Errorf("got %v, want 570", got)
	}
	if _, err := decode("hills.hgt", data); err == nil {
		t.Error("a tile with no position was read")
	}
	if _, err := decode("N00E000.hgt", data[:2*100*100]); err == nil {
		t.Error("a part of a tile was read")
	}
}

func FuzzGeoTIFF(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.tif")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := decode("a.tif", data); err == nil {
			if got := r.At(r.first); got < lowest || got > highest {
				t.Errorf("the ground is at %v m", got)
			}
		}
	})
}

// FuzzSRTM repeats a pattern to a size, since no short file is a tile.
func FuzzSRTM(f *testing.F) {
	f.Add("N46E009", []byte{1, 2, 0x80, 0, 3, 4}, uint16(2*121*121), 9.5, 46.5)
	f.Add("s01w180", []byte{0xff}, uint16(2*121*121), 180.0, -1.0)
	f.Fuzz(func(t *testing.T, name string, pattern []byte, size uint16, x, y float64) {
		data := make([]byte, size)
		for filled := copy(data, pattern); 0 < filled && filled < len(data); {
			filled += copy(data[filled:], data[:filled])
		}
		if r, err := decode(name+".hgt", data); err == nil {
			if got := r.At(geom.Point{X: x, Y: y}); got < lowest || got > highest {
				t.Errorf("the ground is at %v m", got)
			}
		}
	})
}
