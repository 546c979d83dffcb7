package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// ErrApart says that no way was found to keep the vehicles apart. It is no proof that there is none.
var ErrApart = errors.New("no way to keep the vehicles apart was found")

const (
	// changeWorth is the seconds that each higher layer must save, and so must a way round a vehicle at rest.
	changeWorth = 60
	mostLayers  = 4
	// mostHover is the seconds in the air that a vehicle spends to spare itself long waits on the ground.
	mostHover = 120
	// layerSlack is the metres between layers beyond the distance, for the error of altimeters.
	layerSlack = 2
	// usualCeiling is the legal limit in most countries, which layers do not cross unless the mission says so.
	usualCeiling = 120
	// mostOrders bounds the orders of precedence that are tried, and mostOrdersForTime those once there is a way.
	mostOrders, mostOrdersForTime = 8, 3
	// cautionWorth is the share of the mission's time that less allowance for drift must save.
	cautionWorth = 0.15
)

// cautions are the shares of the drift to allow for. The last serves only where nothing else will.
var cautions = [...]float64{1, 0.5, 0.2, 0}

// keepApart returns routes on which the vehicles keep their distance. It also holds them to the zones that were left out.
func (m *Mission) keepApart(routes []Route) ([]Route, error) {
	for _, r := range routes {
		if err := m.trespass(r, m.Altitude); err != nil {
			return nil, err
		}
	}
	if m.KeepApart == 0 || len(routes) == 1 {
		return routes, nil
	}
	if m.Speed == 0 {
		return nil, errors.New("--keep-apart needs --speed")
	}
	t := timer{distance: m.onPlane(m.KeepApart) + m.allowance()}
	t.traffic = m.newTraffic(routes, t.distance)
	skirting := sync.OnceValue(func() []Route { return t.roundRests(routes) })
	var best []Route
	var failure error
	for _, t.caution = range cautions {
		if best != nil && (t.caution == 0 || !isSlow(best, routes)) {
			break
		}
		found, err := t.separate(routes)
		if failure = err; (err != nil || finishOf(found...) > finishOf(routes...)+changeWorth) && skirting() != nil {
			if other, _ := t.separate(skirting()); other != nil && (found == nil || finishOf(other...)+changeWorth < finishOf(found...)) {
				found = other
			}
		}
		if found != nil && (best == nil || finishOf(found...) < (1-cautionWorth)*finishOf(best...)) {
			best = found
		}
	}
	if best == nil {
		return nil, failure
	}
	return best, t.confirmApart(best)
}

// isSlow reports whether keeping apart takes much longer than the routes do with a staggered start.
func isSlow(apart, routes []Route) bool {
	return finishOf(apart...) > (1+cautionWorth)*finishOf(routes...)+changeWorth*float64(len(routes))
}

// onPlane returns the most that some metres on the Earth can measure on the plane.
func (m *Mission) onPlane(metres float64) float64 {
	_, most := m.plane.Scales(geom.Point{}, geo.Reach)
	return most * metres
}

func finishOf(routes ...Route) (seconds float64) {
	for _, r := range routes {
		seconds = max(seconds, r[len(r)-1].Time+r[len(r)-1].Hold)
	}
	return seconds
}

// separate lets each vehicle give way to those before it. The longest route goes first. A vehicle that finds no way is moved
// to the front, and so is one that makes the mission slow.
func (t timer) separate(routes []Route) (best []Route, failure error) {
	order := make([]int, len(routes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(finishOf(routes[b]), finishOf(routes[a])) })
	for try := 0; try < min(mostOrders, 2*len(routes)-2) && (best == nil || try < mostOrdersForTime && isSlow(best, routes)); try++ {
		result := make([]Route, len(routes))
		t.others = nil
		for _, vehicle := range order {
			if result[vehicle] = t.giveWay(routes[vehicle]); result[vehicle] == nil {
				break
			}
			t.others = append(t.others, settle(t.trackOf(result[vehicle])))
		}
		rank := len(t.others)
		if rank < len(order) {
			failure = cmp.Or(failure, t.blame(routes[order[rank]], order))
		} else {
			finish := finishOf(result...)
			if best == nil || finish < finishOf(best...) {
				best = result
			}
			rank = slices.IndexFunc(order, func(vehicle int) bool { return finishOf(result[vehicle]) == finish })
		}
		order = slices.Concat(order[rank:rank+1], order[:rank], order[rank+1:])
	}
	if best == nil {
		return nil, failure
	}
	return best, nil
}

// blame names the vehicle that another could not keep clear of, and by preference one that no wait would clear.
func (t timer) blame(r Route, order []int) error {
	vehicle, pieces := order[len(t.others)]+1, t.trackOf(r)
	var met error
	for rank, other := range t.others {
		fault := func(at geom.Point, why string) error {
			return fmt.Errorf("%w: vehicles %d and %d come within %g m of each other near %v, %s", ErrApart,
				min(vehicle, order[rank]+1), max(vehicle, order[rank]+1), t.KeepApart, t.round(t.plane.Place(at)), why)
		}
		meeting, found := pieces.meets(other.track, t.distance)
		if !found {
			continue
		}
		if meeting.first == 0 && !t.isAside(r[0]) {
			return fault(meeting.at, "where they start")
		}
		if stay := other.track[len(other.track)-1]; math.IsInf(stay.end, 1) {
			if _, found := pieces.meets(track{stay}, t.distance); found {
				return fault(stay.to.flat, fmt.Sprintf("where vehicle %d stays to the end", order[rank]+1))
			}
		}
		met = cmp.Or(met, fault(meeting.at, "and no wait, height or way round that was tried keeps the mission's limits"))
	}
	return cmp.Or(met, fmt.Errorf("%w: vehicle %d cannot wait for the others within the mission's limits", ErrApart, vehicle))
}

// giveWay returns the best way for a vehicle to keep clear of the others, or nil.
func (t timer) giveWay(r Route) (best Route) {
	if len(t.others) == 0 {
		return r
	}
	least := math.Inf(1)
	for layer, level := range t.levels() {
		penalty, raised := float64(layer)*changeWorth, r
		if least <= finishOf(r)+penalty {
			break
		}
		if layer > 0 {
			if raised = t.relift(stretchesOf(r), level); raised == nil {
				continue
			}
		}
		if timed := t.bestWaits(raised, level); timed != nil && finishOf(timed)+penalty < least {
			best, least = timed, finishOf(timed)+penalty
		}
	}
	return best
}

// bestWaits prefers waits that an autopilot keeps by itself. A flight that they take into its reserve waits at its berth.
func (t timer) bestWaits(r Route, level float64) Route {
	var where patience
	for {
		quickest := t.withWaits(r, where)
		if quickest == nil {
			return nil
		}
		before := len(where.drained)
		for i, flight := range quickest.Flights() {
			if t.ChargeLeft(flight) < t.Reserve {
				if slices.Contains(where.drained, i) {
					return nil
				}
				where.drained = append(where.drained, i)
			}
		}
		if len(where.drained) > before {
			continue
		}
		if where.aloft = true; t.hovers() {
			hovering := t.withWaits(r, where)
			if hovering != nil && finishOf(hovering) <= finishOf(quickest)+changeWorth &&
				t.timeAloft(hovering) <= t.timeAloft(quickest)+mostHover && t.isSound(hovering, level) {
				return hovering
			}
		}
		if !t.isSound(quickest, level) {
			return nil
		}
		return quickest
	}
}

func (m *Mission) timeAloft(r Route) (seconds float64) {
	for _, flight := range r.Flights() {
		seconds += m.FlightTime(flight)
	}
	return seconds
}

func (t timer) isSound(r Route, level float64) bool {
	pieces := t.trackOf(r)
	return t.keepsLimits(r) && t.trespass(r, level) == nil && !slices.ContainsFunc(t.others, func(other settled) bool {
		_, found := pieces.meets(other.track, t.onPlane(t.KeepApart))
		return found
	})
}

// levels returns the altitude and the layers above it. There are none below, where trees and masts are.
func (t timer) levels() []float64 {
	band, ceiling := t.bandAt(t.Altitude), cmp.Or(t.Ceiling, max(usualCeiling, t.Altitude))
	step := math.Ceil(t.KeepApart + layerSlack + band.high - band.low)
	levels := []float64{t.Altitude}
	for level := t.Altitude + step; t.hasLevels && len(levels) <= mostLayers; level += step {
		if level > ceiling || t.Ceiling == 0 && t.bandAt(level).high > ceiling {
			break
		}
		levels = append(levels, level)
	}
	return levels
}

// relift gives heights anew to stretches that may have some, or returns nil.
func (m *Mission) relift(ways []Route, level float64) Route {
	for i, way := range ways {
		if first, last := way[0], way[len(way)-1]; len(way) > 2 {
			isColumn := func(w Waypoint) bool { return w.At == first.At || w.At == last.At }
			ways[i] = slices.Concat(Route{first}, slices.DeleteFunc(slices.Clone(way[1:len(way)-1]), isColumn), Route{last})
		}
	}
	r, _ := m.lift(ways, level, func(int, Route, geom.Point) Route { return nil })
	return r
}

// roundRests returns routes that keep off the places where other vehicles stay before they leave and after they end,
// which no wait can clear. The list is nil if that changes none.
func (t timer) roundRests(routes []Route) []Route {
	skirting, changed := slices.Clone(routes), false
	for vehicle, r := range routes {
		var rests []geom.Point
		for other, theirs := range routes {
			for _, w := range [...]Waypoint{theirs[0], theirs[len(theirs)-1]} {
				if other != vehicle && !t.isAside(w) {
					rests = append(rests, t.plane.Project(w.At))
				}
			}
		}
		ways, isBent := stretchesOf(r), false
		for i, way := range ways {
			if round := t.skirt(way, rests); round != nil {
				ways[i], isBent = round, true
			}
		}
		if !isBent {
			continue
		}
		if bent := t.relift(ways, t.Altitude); bent != nil && t.keepsLimits(bent) && t.trespass(bent, t.Altitude) == nil {
			skirting[vehicle], changed = bent, true
		}
	}
	if !changed {
		return nil
	}
	return skirting
}

// skirt returns a stretch that goes round those of some points that its ends are clear of, or nil if it need not or cannot.
func (t timer) skirt(way Route, rests []geom.Point) Route {
	const spareShare = 0.05 // of the distance, so that the way is not just touching
	knots := make([]knot, len(way))
	for i, w := range way {
		knots[i] = knot{at: t.plane.Project(w.At), kind: w.Kind, place: w.place}
	}
	var barred []mapfile.Region
	isInWay := false
	for _, rest := range rests {
		room := min(rest.Distance(knots[0].at), rest.Distance(knots[len(knots)-1].at)) - 2*t.PlannerClearance() + t.Clearance
		if room+t.Clearance < t.distance {
			continue
		}
		disc, _ := geom.NewDisc(rest, max(0, min(room, (1+spareShare)*t.distance-t.Clearance))) // which is in range
		barred = append(barred, mapfile.Region{Shape: disc})
		for i, k := range knots[1:] {
			isInWay = isInWay || (geom.Segment{A: knots[i].at, B: k.at}).SquaredDistance(rest) <= t.distance*t.distance
		}
	}
	if !isInWay || !t.mayBend(way) {
		return nil
	}
	if knots = t.detour(knots, barred); knots == nil {
		return nil
	}
	return t.rerouted(way, knots)
}

// confirmApart tests the whole fleet once more, at every moment, without the reasoning that found the waits.
func (t traffic) confirmApart(routes []Route) error {
	for pair, meeting := range t.meetingsWithin(routes, t.onPlane(t.KeepApart)) {
		return fmt.Errorf("%w: vehicles %d and %d come within %g m after %.1f s", mxplan.ErrInternal, pair[0], pair[1], t.KeepApart, meeting.first)
	}
	return nil
}
