package mapfile

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mxplan/mxplan/internal/geom"
)

func pngOf(t testing.TB, picture image.Image) string {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// Each picture is two cells by two, of which the top right is blocked.
func TestOccupancyMaps(t *testing.T) {
	const (
		placed  = "origin: [10, 20, 0]\n"
		upright = "in edge of the map {10 20} {11 20} {11 21} {10 21}; out obstacle 1 {10.5 20.5} {11 20.5} {11 21} {10.5 21}"
	)
	square := image.Rect(0, 0, 2, 2)
	seeThrough := &image.NRGBA{Pix: bytes.Repeat([]byte{255}, 16), Stride: 8, Rect: square}
	seeThrough.Pix[7] = 0
	for name, c := range map[string]struct{ keys, picture, want string }{
		"raw PGM":     {placed, "P5\n# by a tool\n2 2\n255\n\xfe\x00\xfe\xfe", upright},
		"unknown":     {placed, "P5 2 2 255\n\xfe\xcd\xfe\xfe", upright},
		"two bytes":   {placed, "P5 2 2 1000\n\x03\xe8\x00\x09\x03\xe8\x03\xe8", upright},
		"negated":     {placed + "negate: true\n", "P2 2 2 9\r\n0 9\r\n0 0", upright},
		"raw mode":    {placed + "mode: raw\n", "P2 2 2 255 0 100 0 10", upright},
		"PNG":         {placed, pngOf(t, &image.Gray{Pix: []byte{255, 0, 255, 255}, Stride: 2, Rect: square}), upright},
		"transparent": {placed, pngOf(t, seeThrough), upright},
		"turned": {
			"origin: [10, 20, 1.5707963267948966]\n", "P2 2 2 1 1 0 1 1",
			"in edge of the map {10 20} {10 21} {9 21} {9 20}; out obstacle 1 {9.5 20.5} {9.5 21} {9 21} {9 20.5}",
		},
		"cut short": {placed, "P5 2 2 255\n\xfe", "cut short or faulty at pixel 2 of 4"},
		"huge":      {placed, "P5 9000 9000 255\n", "more than the limit of 50000000"},
		"bitmap":    {placed, "BM", "neither PGM nor PNG"},
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "cells"), []byte(c.picture), 0o666); err != nil {
			t.Fatal(err)
		}
		m, err := parseText(filepath.Join(folder, "map.yaml"), "image: ./cells\nresolution:\t0.5\nfree_thresh: 0.196\n"+c.keys)
		if err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		} else if err == nil && describe(m) != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, describe(m), c.want)
		}
	}
}

func TestTracedPatchesCoverJustTheBlockedCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := &grid{width: rapid.IntRange(1, 12).Draw(t, "width"), height: rapid.IntRange(1, 12).Draw(t, "height")}
		g.cells = rapid.SliceOfN(rapid.SampledFrom([]bool{true, false, true}), g.width*g.height, g.width*g.height).Draw(t, "cells")
		patches, err := g.trace()
		if err != nil {
			t.Fatal(err)
		}
		shapes := polygons(t, patches)
		for i := range g.cells {
			x, y := i%g.width, i/g.width
			if covered := holders(shapes, geom.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}); covered > 1 || (covered == 1) != g.blocked(x, y) {
				t.Fatalf("the cell %d,%d is in %d patches", x, y, covered)
			}
		}
	})
}

func polygons(t *rapid.T, parts [][][]geom.Point) (shapes []*geom.Shape) {
	for _, rings := range parts {
		shape, err := geom.NewPolygon(rings[0], rings[1:]...)
		if err != nil {
			t.Fatalf("%v: %v", rings, err)
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

func holders(shapes []*geom.Shape, p geom.Point) (count int) {
	for _, shape := range shapes {
		if shape.Contains(p, 0) {
			count++
		}
	}
	return count
}
