package repair

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

const (
	// A drift is sought in up to driftSweeps over the calls, until one changes it by no more than driftError.
	driftSweeps = 200
	driftError  = 1e-3 * pddl.Tolerance
)

// realign undoes the drift of a point whose start has moved, or whose plan has lost a step: steps add to its place, so
// every later call is off by the same offset. One call that is off may as well be due to a site that has moved.
func realign(calls []call) {
	first := slices.IndexFunc(calls, call.isOff)
	isNowhere := func(c call) bool { return math.IsNaN(c.at.X + c.at.Y) }
	if first < 0 || slices.ContainsFunc(calls[first:], isNowhere) || !slices.ContainsFunc(calls[first+1:], call.isOff) {
		return
	}
	drifted := slices.Clone(calls[first:])
	offset := offsetInto(drifted)
	// The first way no longer leads there.
	from := geom.Point{X: math.NaN(), Y: math.NaN()}
	for i := range drifted {
		c := &drifted[i]
		c.at, c.way.From = c.at.Add(offset), from
		from = c.at
	}
	if !slices.ContainsFunc(drifted, call.isOff) {
		copy(calls[first:], drifted)
	}
}

func (c call) isOff() bool { return !c.site.Contains(c.at, pddl.Tolerance) }

// offsetInto seeks a shift that puts every call in its site, by cyclic projections. They converge to one if there is
// any and the sites are convex.
func offsetInto(calls []call) (offset geom.Point) {
	for range driftSweeps {
		before := offset
		for _, c := range calls {
			offset = c.site.Nearest(c.at.Add(offset)).Sub(c.at)
		}
		if offset.Distance(before) <= driftError {
			break
		}
	}
	return offset
}
