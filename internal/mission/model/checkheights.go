package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mavlink"
	"github.com/mxplan/mxplan/internal/source"
)

const (
	// circleSpacing is the most metres between two readings of the ground under a circle.
	circleSpacing = 5
	// homeDoubt is the metres by which a file's home may differ from the terrain with no word.
	homeDoubt = 5
)

// heightTest measures the slopes of a mission against the terrain.
type heightTest struct {
	*Mission
	file *mapfile.Map
	// home is in metres above the sea, or NaN.
	home float64
	// faults holds what is wrong with each leg. Those of verticals stay at one position.
	faults    map[mapfile.Leg][]string
	verticals []mapfile.Leg
	// bounds holds the heights at which each leg may be flown.
	bounds   map[mapfile.Leg]heights
	untested source.Diagnostics
	// named holds the zones by the words of their breaches.
	named map[string][]mapfile.Region
}

func (m *Mission) testHeights(file *mapfile.Map) heightTest {
	t := heightTest{Mission: m, file: file, faults: map[mapfile.Leg][]string{}, bounds: map[mapfile.Leg]heights{}}
	switch {
	case file.Flight == nil:
		t.doubtf("heights are tested only in a .plan or a .waypoints file")
		return t
	case slices.Contains(mavlink.SurfaceTypes, file.Flight.VehicleType):
		t.doubtf("the heights of a rover or a boat cannot be tested; leave out --terrain")
		return t
	}
	t.untested, t.home = file.Flight.UntestedHeights, t.homeHeight()
	isLeg := map[mapfile.Leg]bool{}
	for _, leg := range file.Legs {
		isLeg[leg] = true
	}
	for _, s := range file.Flight.Slopes {
		seen := t.measure(s)
		if other, has := t.bounds[s.Leg]; has {
			seen.heights = heights{seen.aboveGround.hull(other.aboveGround), seen.aboveSea.hull(other.aboveSea)}
		} else if !isLeg[s.Leg] {
			t.verticals = append(t.verticals, s.Leg)
		}
		t.bounds[s.Leg] = seen.heights
		for _, fault := range t.faultsOf(seen.low, seen.high) {
			if !slices.Contains(t.faults[s.Leg], fault) {
				t.faults[s.Leg] = append(t.faults[s.Leg], fault)
			}
		}
	}
	return t
}

// passes reports whether a leg is surely below the floor or above the ceiling of a zone that it crosses on the map.
func (t *heightTest) passes(leg mapfile.Leg, b breach) bool {
	bounds, known := t.bounds[leg]
	if !known || b.isFence {
		return false
	}
	if t.named == nil {
		t.named = map[string][]mapfile.Region{}
		for _, zone := range t.zones {
			what := fmt.Sprintf("the zone %q of %s", zone.Name, zone.File)
			t.named[what] = append(t.named[what], zone)
		}
	}
	parts := t.named[b.what]
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(zone mapfile.Region) bool { return !t.isClearOf(zone, bounds) })
}

// homeHeight prefers the terrain's to the file's, since a vehicle measures from where it really stands.
func (t *heightTest) homeHeight() float64 {
	f := t.file.Flight
	if f.Home == nil {
		return math.NaN()
	}
	ground := t.ground(f.Home.At)
	switch {
	case f.HomeAltitude == 0: // which planners write when they do not know
	case math.IsNaN(ground):
		return f.HomeAltitude
	case math.Abs(ground-f.HomeAltitude) > homeDoubt:
		t.notef("%s has its home at %.0f m above the sea, and the terrain has %.0f m there; heights above home are taken from the terrain's", t.file.Path, f.HomeAltitude, ground)
	}
	return ground
}

func (t *heightTest) doubtf(format string, args ...any) {
	d := source.Diagnostic{Severity: source.Unsupported, File: t.file.Path, Message: fmt.Sprintf(format, args...)}
	if n := len(t.untested); n < maxFaults && (n == 0 || t.untested[n-1].Message != d.Message) {
		t.untested = append(t.untested, d)
	}
}

// aboveSea returns the metres of a height at a position, or NaN.
func (t *heightTest) aboveSea(h mavlink.Height, at geom.Point) float64 {
	switch h.Frame {
	case mavlink.AboveHome:
		return t.home + h.Metres
	case mavlink.AboveTerrain:
		return t.ground(at) + h.Metres
	default:
		return h.Metres
	}
}

// reading is a height above the ground, and where it is.
type reading struct {
	metres float64
	at     geom.Point
}

// survey holds the least and the greatest reading of a slope. Its heights bound it, with its take-off or landing.
type survey struct {
	low, high reading
	heights
}

// measure reads a slope. A leg to a height above the terrain follows the ground, as ArduPilot flies it, and any other is straight.
func (t *heightTest) measure(s mapfile.Slope) survey {
	low, high := reading{metres: math.Inf(1)}, reading{metres: math.Inf(-1)}
	aboveSea := extent{low.metres, high.metres}
	if math.IsNaN(t.home) && (s.Leaves.Frame == mavlink.AboveHome || s.Arrives.Frame == mavlink.AboveHome) {
		t.doubtf("heights above home cannot be tested, since neither the file nor the terrain gives the height of home")
		return survey{low, high, heights{unbounded, unbounded}}
	}
	leaves, arrives, hugs := t.aboveSea(s.Leaves, s.From.At), t.aboveSea(s.Arrives, s.To.At), s.Arrives.Frame == mavlink.AboveTerrain
	if hugs {
		leaves, arrives = leaves-t.ground(s.From.At), s.Arrives.Metres
	}
	var unknown *geom.Point
	t.sweep(s.Leg, func(at geom.Point, least, most float64) {
		ground := t.ground(at)
		for _, share := range [...]float64{least, most} {
			level := leaves + share*(arrives-leaves)
			metres := level - ground
			if hugs && !math.IsNaN(ground) {
				level, metres = level+ground, level
			}
			aboveSea = aboveSea.hull(extent{level, level})
			if math.IsNaN(metres) && unknown == nil {
				unknown = &at
			}
			if metres < low.metres {
				low = reading{metres, at}
			}
			if metres > high.metres {
				high = reading{metres, at}
			}
		}
	})
	if unknown != nil {
		t.doubtf("the height from %s to %s cannot be tested, since the terrain has no ground at %s", s.From.Name, s.To.Name, t.written(*unknown))
		return survey{low, high, heights{unbounded, unbounded}}
	}
	aboveGround := extent{low.metres, high.metres}
	if s.Grounded {
		aboveGround.low, aboveSea.low = unbounded.low, unbounded.low
	}
	return survey{low, high, heights{aboveGround, aboveSea}}
}

func (t *heightTest) written(at geom.Point) string {
	at = t.round(at)
	return fmt.Sprintf("%.6f,%.6f", at.X, at.Y)
}

// sweep visits the ground under a leg and its circles, with the least and the most of the climb that may be done there.
func (t *heightTest) sweep(leg mapfile.Leg, visit func(at geom.Point, least, most float64)) {
	from, to := leg.From.At, geom.Point{X: geo.Wrap(leg.To.At.X, leg.From.At.X), Y: leg.To.At.Y}
	length, radius := t.Distance(from, to), max(leg.From.Radius, leg.To.Radius)
	if length == 0 {
		visit(from, 0, 1)
	}
	for step, steps := 0.0, math.Ceil(length/stationSpacing); step <= steps && length > 0; step++ {
		visit(from.Lerp(to, step/steps), step/steps, step/steps)
	}
	if radius == 0 {
		return
	}
	a, b := t.plane.Project(from), t.plane.Project(to)
	along := geom.Point{X: 1}
	if a != b {
		along = b.Sub(a).Unit()
	}
	for x := -radius; x <= length+radius; x += circleSpacing {
		least, most := 0.0, 1.0
		if length > 0 {
			least, most = min(max((x-radius)/length, 0), 1), min(max((x+radius)/length, 0), 1)
		}
		// The hull of the two circles is no wider here than its widest circle within reach.
		width := max(leg.From.Radius+least*(leg.To.Radius-leg.From.Radius), leg.From.Radius+most*(leg.To.Radius-leg.From.Radius))
		for y := -width; y <= width; y += circleSpacing {
			if p := a.Add(along.Scale(x)).Add(along.Left().Scale(y)); (geom.Segment{A: a, B: b}).SquaredDistance(p) <= width*width {
				visit(t.plane.Place(p), least, most)
			}
		}
	}
}

// faultsOf words what is wrong with the heights of a slope, at its worst places.
func (t *heightTest) faultsOf(low, high reading) (found []string) {
	least, most := t.band()
	if low.metres < 0 {
		found = append(found, fmt.Sprintf("is %.1f m under the ground at %s", -low.metres, t.written(low.at)))
	} else if t.Altitude > 0 && low.metres < least {
		found = append(found, fmt.Sprintf("is %.1f m above the ground at %s, below the band of %g to %g m", low.metres, t.written(low.at), least, most))
	}
	if t.Ceiling > 0 && high.metres > t.Ceiling {
		found = append(found, fmt.Sprintf("is %.1f m above the ground at %s, over the ceiling of %g m", high.metres, t.written(high.at), t.Ceiling))
	} else if t.Altitude > 0 && high.metres > most {
		found = append(found, fmt.Sprintf("is %.1f m above the ground at %s, over the band of %g to %g m", high.metres, t.written(high.at), least, most))
	}
	return found
}
