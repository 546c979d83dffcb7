package report

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// The layout of the page, in pixels.
const (
	pageWidth    = 960
	pageMargin   = 20
	headerHeight = 72
	mapPadding   = 40
	tallestMap   = 860
	shortestMap  = 240
)

// view places the map on the page, with one scale for both axes and y upward.
type view struct {
	frame  geom.Box // on the page
	centre geom.Point
	scale  float64
}

func newView(content geom.Box) view {
	// Halving first keeps even the largest coordinates from overflowing.
	half := content.Max.Scale(0.5).Sub(content.Min.Scale(0.5))
	centre := content.Max.Scale(0.5).Add(content.Min.Scale(0.5))
	if least := max(1e-9*content.Magnitude(), 1e-9); max(half.X, half.Y) < least {
		half = geom.Point{X: max(least, 1), Y: 0}
	}
	const width = pageWidth - 2*pageMargin
	scale := min((width/2-mapPadding)/half.X, (tallestMap/2-mapPadding)/half.Y)
	height := max(math.Ceil(2*(half.Y*scale+mapPadding)), shortestMap)
	corner := geom.Point{X: pageMargin, Y: headerHeight}
	return view{geom.BoxOf(corner, corner.Add(geom.Point{X: width, Y: height})), centre, scale}
}

func (v view) onPage(p geom.Point) geom.Point {
	offset := p.Sub(v.centre).Scale(v.scale)
	return v.frame.Centre().Add(geom.Point{X: offset.X, Y: -offset.Y})
}

func (v view) onMap(p geom.Point) geom.Point {
	offset := p.Sub(v.frame.Centre()).Scale(1 / v.scale)
	return v.centre.Add(geom.Point{X: offset.X, Y: -offset.Y})
}

// gridStep returns the round distance that spans about 100 pixels.
func (v view) gridStep() float64 { return roundStep(64 / v.scale) }

// roundStep returns the first of 1, 2 and 5 times a power of ten that is not below the least.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= least {
			return multiple * power
		}
	}
	return 10 * power
}

// gridValues returns the multiples of the grid's step that show on an axis with the given middle
// and length on the page.
func (v view) gridValues(middle, pixels float64) (values []float64) {
	const most = 20
	step, reach := v.gridStep(), pixels/2/v.scale
	first := math.Ceil((middle - reach) / step)
	for i := 0.0; i < most && (first+i)*step < middle+reach; i++ {
		values = append(values, (first+i)*step)
	}
	return values
}
