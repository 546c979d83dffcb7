package model

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// Verdict is what the test of an existing mission finds.
type Verdict struct {
	Legs, BrokenLegs int
	// Breaches has a line for each leg and each zone or fence that it breaks.
	Breaches []string
	// Notes tells of likely slips in the files.
	Notes []string
}

// Check tests the legs of the mission in a file against its own fences, and against the zones, fences,
// clearance and terrain of a request. A course that cannot be tested in full is refused, unless a leg is broken.
func Check(path string, request Request) (Verdict, error) {
	m := &Mission{Request: request}
	files, err := m.read([]Source{{Path: path}})
	if err != nil {
		return Verdict{}, err
	}
	file := files.checked[0]
	if len(file.Unread) > 0 {
		return Verdict{}, file.Unread
	}
	if len(file.Legs) == 0 && file.Items > 0 && len(file.Untested) > 0 {
		return Verdict{}, file.Untested
	}
	if len(file.Legs) == 0 {
		return Verdict{}, fmt.Errorf("%s holds no legs to check", path)
	}
	ends := group{name: path}
	for _, leg := range file.Legs {
		ends.stops = append(ends.stops, leg.From, leg.To)
	}
	if err := m.lay(files, []group{ends}); err != nil {
		return Verdict{}, err
	}
	if len(m.Avoid)+len(m.Within)+len(m.zones)+len(m.fences)+len(m.Terrain) == 0 {
		return Verdict{}, fmt.Errorf("%s has no fence of its own; name the zones with --avoid or --within, or the ground with --terrain", path)
	}
	return m.verdictOn(file)
}

func (m *Mission) verdictOn(file *mapfile.Map) (Verdict, error) {
	var heights heightTest
	if m.HasTerrain() {
		heights = m.testHeights(file)
	}
	verdict := Verdict{Notes: m.Notes}
	for i, leg := range slices.Concat(file.Legs, heights.verticals) {
		var faults []string
		for _, b := range m.sweptBreaches(leg) {
			if !heights.passes(leg, b) {
				faults = append(faults, b.ofLeg(m.Clearance))
			}
		}
		// A climb or a descent on the spot counts as a leg only if it is at fault.
		if faults = append(faults, heights.faults[leg]...); i < len(file.Legs) || len(faults) > 0 {
			verdict.Legs++
		}
		for _, fault := range faults {
			verdict.Breaches = append(verdict.Breaches, fmt.Sprintf("leg %d, from %s to %s, %s", verdict.Legs, leg.From.Name, leg.To.Name, fault))
		}
		verdict.BrokenLegs += min(1, len(faults))
	}
	untested := slices.Concat(file.Untested, heights.untested)
	if verdict.BrokenLegs == 0 && len(untested) > 0 {
		return Verdict{}, untested
	}
	for _, doubt := range untested {
		verdict.Notes = append(verdict.Notes, doubt.Place()+": "+doubt.Message)
	}
	return verdict, nil
}

// sweptBreaches tests a leg whose ends may be circles. A vehicle joins and leaves a circle where it
// likes, so the whole hull of the two is tested, as pieces that each have the width of their wider end.
func (m *Mission) sweptBreaches(leg mapfile.Leg) (found []breach) {
	const pieces = 32 // so that the hull is widened by 3% of the radius at most
	from, to := leg.From, leg.To
	if from.Radius == 0 && to.Radius == 0 {
		return m.legBreaches(from.At, to.At)
	}
	to.At.X = geo.Wrap(to.At.X, from.At.X)
	// The pieces lie on the line that is straight in degrees, from which the shortest one bows away.
	bow := geo.Distance(geo.Midway(from.At, to.At), geo.Average(from.At, to.At))
	radius := func(share float64) float64 { return from.Radius + share*(to.Radius-from.Radius) }
	for i := range pieces {
		near, far := float64(i)/pieces, float64(i+1)/pieces
		width := max(radius(near), radius(far)) + bow
		for _, b := range m.breachesWithin(m.Clearance+width, from.At.Lerp(to.At, near), from.At.Lerp(to.At, far)) {
			b.gap = max(0, b.gap-width)
			if known := slices.IndexFunc(found, func(other breach) bool { return other.what == b.what }); known >= 0 {
				found[known].gap = min(found[known].gap, b.gap)
			} else {
				found = append(found, b)
			}
		}
	}
	return found
}
