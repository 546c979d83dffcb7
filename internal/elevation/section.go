package elevation

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// cellOf returns a position in samples east and south of the first, by the short way round from the raster's middle.
func (r *Raster) cellOf(p geom.Point) geom.Point {
	half := r.Step.X * float64(r.width-1) / 2
	return geom.Point{X: (math.Remainder(p.X-r.first.X-half, 360) + half) / r.Step.X, Y: (r.first.Y - p.Y) / r.Step.Y}
}

// Crossings appends the shares of the way from a to b, straight in degrees, at which it crosses a row or a column of
// samples, or an edge of the raster. Between two of them, At is one quadratic or is NaN throughout.
func (r *Raster) Crossings(shares []float64, a, b geom.Point) []float64 {
	along := func(from, move float64, count int) {
		add := func(line float64) {
			if share := (line - from) / move; share > 0 && share < 1 {
				shares = append(shares, share)
			}
		}
		add(-0.5)
		add(float64(count) - 0.5)
		for line := max(0, math.Ceil(min(from, from+move))); line <= min(float64(count-1), max(from, from+move)); line++ {
			add(line)
		}
	}
	from := r.cellOf(a)
	along(from.X, (b.X-a.X)/r.Step.X, r.width)
	along(from.Y, (a.Y-b.Y)/r.Step.Y, r.height)
	return shares
}

// Extremes bounds every height that At gives in a box of degrees. If it gives none, low is above high.
func (r *Raster) Extremes(box geom.Box) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	middle, half := r.cellOf(box.Centre()), geom.Point{X: box.Size().X / r.Step.X / 2, Y: box.Size().Y / r.Step.Y / 2}
	for row := max(0, int(math.Floor(middle.Y-half.Y))); row <= min(r.height-1, int(math.Ceil(middle.Y+half.Y))); row++ {
		for column := max(0, int(math.Floor(middle.X-half.X))); column <= min(r.width-1, int(math.Ceil(middle.X+half.X))); column++ {
			if height := float64(r.samples[row*r.width+column]); !math.IsNaN(height) {
				low, high = min(low, height), max(high, height)
			}
		}
	}
	return low, high
}
