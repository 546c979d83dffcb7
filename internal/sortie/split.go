package sortie

import (
	"cmp"
	"math"
	"slices"
)

// A landing is tried at the nearPads nearest, or at all if there are no more than fewPads.
const nearPads, fewPads = 3, 8

// stop is a pass, or else a landing at a pad.
type stop struct {
	pass *pass
	pad  int
}

// route is one vehicle's stops, with the time at which each flight leaves.
type route struct {
	stops      []stop
	departures []float64
	// finish is the time at its end, of which it was busy for some.
	finish, busy float64
}

// label is the best way to be ready at a pad after some of the passes, or at the start or the end.
type label struct {
	pad, done   int
	clock, busy float64
	// before is where the flight to here began, after the delay.
	before *label
	delay  float64
}

// isBetter goes by the time, and spares a landing where waiting would hide its cost.
func (l *label) isBetter(than *label) bool {
	const tieBreak = 1e-3
	return l.clock+tieBreak*l.busy < than.clock+tieBreak*than.busy
}

// flight is one that is under way.
type flight struct {
	from  *label
	at    gate
	limit Stock
	// used leaves out what it has waited. Its take-off could be later by the slack, and miss no window.
	used          Stock
	waited, slack float64
}

func (f *flight) clock() float64 { return f.from.clock + f.used.Seconds + f.waited }

// lasts reports whether the stock is enough for some more use. Waiting counts, unless it can be done on the ground.
func (f *flight) lasts(more Stock) bool {
	more.Seconds += max(0, f.waited-f.slack)
	return f.used.plus(more).isWithin(f.limit) && !math.IsInf(more.Seconds, 1)
}

// do makes a pass, and reports whether that was within the limits.
func (f *flight) do(reach Stock, p *pass) bool {
	f.used = f.used.plus(reach)
	arrival := f.clock()
	f.slack = min(f.slack, f.waited+p.close-arrival)
	f.waited, f.used, f.at = f.waited+max(0, p.open-arrival), f.used.plus(p.use), p.exit
	return arrival <= p.close && !math.IsInf(arrival, 1) && f.lasts(Stock{})
}

// land ends the flight at a label after some more use and a pause, if that betters the label, and reports whether it did.
func (f *flight) land(at *label, more Stock, pause float64) bool {
	next := label{at.pad, at.done, f.clock() + more.Seconds + pause, f.from.busy + f.used.Seconds + more.Seconds + pause, f.from, min(f.waited, f.slack)}
	if !f.lasts(more) || !next.isBetter(at) {
		return false
	}
	*at = next
	return true
}

// split returns the quickest route that makes some passes in their order (Prins, 2004). It may land where the stops do
// and, if it is free, also at the pads near each pass.
func (s *planner) split(v int, stops []stop, isFree bool) (route, bool) {
	var passes []*pass
	given := [][]int{nil}
	for _, st := range stops {
		if st.pass != nil {
			passes, given = append(passes, st.pass), append(given, nil)
		} else {
			given[len(passes)] = append(given[len(passes)], st.pad)
		}
	}
	vehicle := &s.Vehicles[v]
	origin, end := &label{pad: None, clock: vehicle.Ready}, &label{done: len(passes), clock: math.Inf(1)}
	if len(passes) == 0 && (vehicle.End == nil || *vehicle.End == vehicle.Start) {
		return route{}, true
	}
	labels := make([][]label, len(given))
	if s.fly(vehicle, origin, passes, labels, end); end.before == nil && len(s.Pads) > 0 {
		for done := range labels {
			pads := given[done]
			if isFree {
				pads = s.padsAround(vehicle, passes, done, pads)
			}
			for _, pad := range pads {
				labels[done] = append(labels[done], label{pad: pad, done: done, clock: math.Inf(1)})
			}
		}
		s.fly(vehicle, origin, passes, labels, end)
		for _, here := range labels {
			s.flyFromEach(vehicle, here, passes, labels, end)
		}
	}
	return routeTo(end, passes), end.before != nil
}

// flyFromEach takes the labels of one place in the order from the earliest on, since a flight may lead to another of them.
func (s *planner) flyFromEach(vehicle *Vehicle, here []label, passes []*pass, labels [][]label, end *label) {
	left := make([]*label, len(here))
	for i := range here {
		left[i] = &here[i]
	}
	for len(left) > 0 {
		next := slices.MinFunc(left, func(a, b *label) int { return cmp.Compare(a.clock, b.clock) })
		if next.before == nil {
			return
		}
		left = slices.DeleteFunc(left, func(l *label) bool { return l == next })
		s.fly(vehicle, next, passes, labels, end)
	}
}

// fly offers each flight from a label to those at which it could end.
func (s *planner) fly(vehicle *Vehicle, from *label, passes []*pass, labels [][]label, end *label) {
	f := flight{from: from, at: gateAt(vehicle.Start), limit: vehicle.Stock, slack: math.Inf(1)}
	if from.pad != None {
		f.at, f.limit = gateAt(s.Pads[from.pad]), s.Full
	} else if vehicle.IsAloft {
		f.slack = 0
	}
	for done := from.done; ; done++ {
		for i := range labels[done] {
			to := &labels[done][i]
			// A straight line rules most landings out before their way is sought.
			if trial, pad := *to, gateAt(s.Pads[to.pad]); to != from && f.land(&trial, Stock{Seconds: s.World.Cruise(pad.At.Sub(f.at.At))}, s.Turnaround) {
				f.land(to, s.hop(f.at.Pose, pad.Pose).use, s.Turnaround)
			}
		}
		if done == len(passes) {
			break
		}
		if !f.do(s.reach(f.at, passes[done]), passes[done]) {
			return
		}
	}
	if vehicle.End == nil {
		f.land(end, Stock{}, 0)
	} else {
		f.land(end, s.hop(f.at.Pose, gateAt(*vehicle.End).Pose).use, 0)
	}
}

// padsAround adds to some pads those that are least out of the way, after so many passes.
func (s *planner) padsAround(vehicle *Vehicle, passes []*pass, done int, pads []int) []int {
	from := vehicle.Start
	if done > 0 {
		from = passes[done-1].exit.At
	}
	to := from
	if done < len(passes) {
		to = passes[done].entry.At
	} else if vehicle.End != nil {
		to = *vehicle.End
	}
	all := make([]int, len(s.Pads))
	for i := range all {
		all[i] = i
	}
	if len(all) > fewPads {
		detour := func(pad int) float64 { return from.Distance(s.Pads[pad]) + s.Pads[pad].Distance(to) }
		slices.SortFunc(all, func(a, b int) int { return cmp.Compare(detour(a), detour(b)) })
		all = all[:nearPads]
	}
	return slices.Compact(slices.Sorted(slices.Values(append(all, pads...))))
}

func routeTo(end *label, passes []*pass) route {
	r := route{finish: end.clock, busy: end.busy}
	for l := end; l.before != nil; l = l.before {
		if r.departures = append(r.departures, l.before.clock+l.delay); l != end {
			r.stops = append(r.stops, stop{pad: l.pad})
		}
		for _, p := range slices.Backward(passes[l.before.done:l.done]) {
			r.stops = append(r.stops, stop{pass: p})
		}
	}
	slices.Reverse(r.stops)
	slices.Reverse(r.departures)
	return r
}
