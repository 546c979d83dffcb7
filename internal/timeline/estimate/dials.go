package estimate

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/timeline"
)

// dial is a fluent, other than a place, that a driver turns up or down, as a heater does a temperature. Its way from one
// band of values to the next takes time, as a mover's does.
type dial struct {
	fluent int
	track  *timeline.Track
	// band is where it had to be at the happening last.
	band expr.Interval
	last int
	// times caches how long it takes from one value to another.
	times map[[2]float64]float64
}

func (e *Estimator) findDials() {
	for _, track := range e.model.Tracks {
		for _, f := range track.Fluents {
			turns := func(o *timeline.Op) bool { return o.Gait == nil && slices.Contains(e.model.Task.Written(o.Flow), f) }
			if e.model.MoverOf(f) == nil && slices.ContainsFunc(track.Drivers, turns) {
				e.dials = append(e.dials, dial{fluent: f, track: track, times: map[[2]float64]float64{}})
			}
		}
	}
}

func (e *Estimator) beginDials() {
	for i := range e.dials {
		d := &e.dials[i]
		d.band, d.last = expr.Exactly(e.model.Start().Values[d.fluent]), timeline.Origin
	}
}

// turnDials takes each dial to where a happening, and the steps that run up to it, need it.
func (e *Estimator) turnDials(i int) {
	h := &e.list[i]
	for k := range e.dials {
		d := &e.dials[k]
		if !slices.Contains(h.Tracks, d.track) {
			continue
		}
		band := e.bounds(d.track, d.fluent)
		narrow(&band, h.Levels, d.fluent)
		narrow(&band, h.Op.Levels, d.fluent)
		switch {
		case band.IsEmpty():
			e.miss += e.turning(d, band.High, band.Low) + e.model.Separation
			band = expr.Interval{Low: band.High, High: band.Low}
		case band.Low > d.band.High:
			e.edges = append(e.edges, edge{d.last, e.turning(d, d.band.High, band.Low)})
		case band.High < d.band.Low:
			e.edges = append(e.edges, edge{d.last, e.turning(d, d.band.Low, band.High)})
		case len(h.Levels)+len(h.Op.Levels) == 0:
			continue
		}
		d.band, d.last = band, i
	}
}

// dialBends returns one for the middle of each long wait of a dial that has to be turned, so that it can rest first.
func (e *Estimator) dialBends() (bends []timeline.Happening) {
	const roomy = 10 // in separations
	for _, d := range e.dials {
		last := 0.0
		for _, h := range e.list {
			if slices.Contains(h.Tracks, d.track) {
				if h.Time-last > roomy*e.model.Separation && !h.IsEnd() {
					bends = append(bends, timeline.Happening{Snap: d.track.Bend, Time: (last + h.Time) / 2})
				}
				last = h.Time
			}
		}
	}
	return bends
}

// turning returns about the least time in which a dial gets from one value to another, by the midpoint rule.
func (e *Estimator) turning(d *dial, from, to float64) float64 {
	const parts = 8
	time, known := d.times[[2]float64{from, to}]
	if known {
		return time
	}
	values, sign := slices.Clone(e.model.Start().Values), math.Copysign(1, to-from)
	rate := func(o *timeline.Op, unknowns []float64) (sum float64) {
		for _, effect := range o.Flow {
			for _, u := range effect.Updates {
				if u.Fluent == d.fluent {
					sum += sign * u.Amount.Eval(values, unknowns)
				}
			}
		}
		return sum
	}
	for k := range parts {
		values[d.fluent] = from + (to-from)*(float64(k)+0.5)/parts
		drift, push := 0.0, 0.0
		for _, o := range d.track.Processes {
			drift += rate(o, o.Typical(1, nil))
		}
		for _, o := range d.track.Drivers {
			unknowns := o.Typical(1, nil)
			for u, bounds := range o.Bounds { // each unknown in turn goes to the end of its range that helps more
				for _, end := range []float64{bounds.Low, bounds.High} {
					was, before := unknowns[u], rate(o, unknowns)
					if unknowns[u] = end; u == o.Duration || !(rate(o, unknowns) > before) {
						unknowns[u] = was
					}
				}
			}
			push = max(push, rate(o, unknowns))
		}
		if drift+push > 0 { // else it takes a step that the estimate knows nothing of
			time += math.Abs(to-from) / parts / (drift + push)
		}
	}
	d.times[[2]float64{from, to}] = time
	return time
}
