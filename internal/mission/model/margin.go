package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// AutopilotMargin is the metres that leave an autopilot room to cut a corner. Multicopters begin a turn some
// 2 m before its waypoint by default, and satellite positions err by a few metres more.
const AutopilotMargin = 10

const (
	// mostWidths bounds the halving of the margin where there is no room for it.
	mostWidths = 5
	// farthestExit is the longest way, in margins, from a stop that is near a wall out to where there is room.
	farthestExit = 2
	// tightShare is the share of the margin below which a vehicle stops at the ends of a leg.
	tightShare = 0.3
)

// keeping returns the mission with another clearance.
func (m *Mission) keeping(clearance float64) *Mission {
	other := *m
	other.Clearance = clearance
	return &other
}

func (m *Mission) hasMargin() bool {
	return m.Margin > m.Clearance && len(m.zones)+len(m.fences) > 0
}

// Widths lists the clearances to try for: the margin, and its halves while they are above the clearance.
func (m *Mission) Widths() (widths []float64) {
	for width := m.Margin; m.hasMargin() && width > m.Clearance && len(widths) < mostWidths; width /= 2 {
		widths = append(widths, width)
	}
	return widths
}

// Roomy returns the mission with a wider clearance, or nil if the map rules that out.
// Unless it is sure, only a search can tell whether that mission has a plan.
func (m *Mission) Roomy(ctx context.Context, width float64) (roomy *Mission, sure bool) {
	roomy = m.keeping(width)
	if slices.ContainsFunc(m.pads, func(pad place) bool { return isPoint(pad.shape) && roomy.barred(pad.shape.Centre) != "" }) {
		return nil, false
	}
	causes := roomy.Causes(ctx)
	if len(causes.Proved) > 0 {
		return nil, false
	}
	return roomy, len(causes.Likely) == 0 && m.Range == 0
}

// widener gives flights as much of the margin as there is room for.
type widener struct {
	*Mission
	// widths holds the map at each width that has been needed.
	widths map[float64]*surveyor
}

func (m *Mission) newWidener() widener { return widener{m, map[float64]*surveyor{}} }

func (w widener) at(width float64) *surveyor {
	if w.widths[width] == nil {
		w.widths[width] = w.keeping(w.keeping(width).PlannerClearance()).newSurveyor(context.Background())
	}
	return w.widths[width]
}

// widen treats each stretch between two stops by itself, and lengthens the flight by no more than spare.
func (w widener) widen(flight []knot, spare float64) []knot {
	if !w.hasMargin() {
		return w.fewerTurns(flight, spare)
	}
	widened := []knot{flight[0]}
	for _, stretch := range cutAfter(flight, func(k knot) bool { return k.kind != Turn }) {
		wide := w.widest(stretch, spare)
		widened, spare = append(widened, wide[1:]...), spare-(lengthOf(wide)-lengthOf(stretch))
	}
	return widened
}

func (w widener) widest(stretch []knot, spare float64) []knot {
	most := lengthOf(stretch) + spare
	for i, width := range w.Widths() {
		if way := w.wayAt(width, stretch); way != nil && lengthOf(way) <= most {
			if way = w.keeping(width).fewerTurns(way, most-lengthOf(way)); i > 0 {
				w.pushTurns(way, width, most)
			}
			return way
		}
	}
	way := w.fewerTurns(stretch, spare)
	w.pushTurns(way, w.Clearance, most)
	return way
}

// wayAt returns a way between the ends of a stretch that keeps a width, but for leaving its ends, or nil.
func (w widener) wayAt(width float64, stretch []knot) []knot {
	if w.keeping(width).isClear(pointsOf(stretch)...) {
		return stretch
	}
	s, ends := w.at(width), [2]knot{stretch[0], stretch[len(stretch)-1]}
	var exits [2]geom.Point
	for i, end := range ends {
		var found bool
		if exits[i], found = s.space.NearestFree(end.at); !found || end.at.Distance(exits[i]) > farthestExit*(width+w.allowance()) {
			return nil
		}
	}
	corners, _, found := s.router.Shortest(exits[0], exits[1])
	if !found {
		return nil
	}
	way := []knot{ends[0]}
	for _, p := range slices.Concat(exits[:1], corners, exits[1:]) {
		if p != ends[0].at && p != ends[1].at {
			way = append(way, knot{at: p, kind: Turn})
		}
	}
	if way = append(way, ends[1]); !w.isClear(pointsOf(way)...) {
		return nil
	}
	return way
}

// pushTurns gives the whole margin to those turns of a narrow way that have room, since an autopilot strays at turns.
func (w widener) pushTurns(way []knot, width, longest float64) {
	for i := 1; i+1 < len(way); i++ {
		was := way[i].at
		out, found := w.at(w.Margin).space.NearestFree(was)
		if !found || was.Distance(out) > farthestExit*w.Margin || !w.keeping(width).isClear(way[i-1].at, out, way[i+1].at) {
			continue
		}
		if way[i].at = out; lengthOf(way) > longest {
			way[i].at = was
		}
	}
}

// IsTight reports whether a waypoint of a flight has a leg so near to a wall that its corner must not be cut.
func (m *Mission) IsTight(flight Route, i int) bool {
	isNear := func(other int) bool {
		return len(m.breachesWithin(tightShare*m.Margin, flight[i].At, flight[other].At)) > 0
	}
	return m.hasMargin() && (isNear(max(i-1, 0)) || isNear(min(i+1, len(flight)-1)))
}

// cramped warns of each route that lacks the margin somewhere, and names its tightest place.
func (m *Mission) cramped(routes []Route) (notes []string) {
	if !m.hasMargin() {
		return nil
	}
	for vehicle, r := range routes {
		tightest, along := breach{gap: m.Margin}, 0.0
		for i := 1; i < len(r); i++ {
			for _, b := range m.breachesWithin(m.Margin, r[i-1].At, r[i].At) {
				if b.gap < tightest.gap {
					tightest, along = b, r[i-1].Travelled
				}
			}
		}
		if tightest.gap < m.Margin {
			notes = append(notes, fmt.Sprintf("vehicle %d has no room for the margin of %g m, so an autopilot may breach its fence: the leg that starts after %s passes %s from %s",
				vehicle+1, m.Margin, Metres(along), Metres(tightest.gap), tightest.edge()))
		}
	}
	return notes
}
