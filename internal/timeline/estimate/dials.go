package estimate

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// dial is a fluent, other than a place, that a driver turns up or down: a temperature, or the position of a crane on its
// rail. Its way from one band of values to the next takes time, as a mover's does.
type dial struct {
	fluent int
	track  *timeline.Track
	// limits are those that its drivers keep.
	limits expr.Interval
	// marks holds the bands that it has had to be in, as far as they still matter.
	marks []mark
	// band is where it has to be at the happening in hand, if it has a knot there.
	band      expr.Interval
	isKnotted bool
	// at is where it is if it never turns before it has to, which makes its way shortest.
	at      float64
	turns   map[[2]float64]turn
	tariffs []tariff
}

type mark struct {
	expr.Interval
	happening int
}

// tie is a rule that offset + Σ weights[i]·dials[i] ≥ 0, as keeps two cranes in order.
type tie struct {
	guard   *task.Condition
	dials   [2]*dial
	weights [2]float64
	offset  float64
}

func (e *Estimator) findDials() {
	byFluent := map[int]*dial{}
	for _, track := range e.model.Tracks {
		for _, f := range track.Fluents {
			d := &dial{fluent: f, track: track, limits: expr.Nowhere(), turns: map[[2]float64]turn{}}
			for _, o := range track.Drivers {
				if own := expr.Everywhere(); o.Gait == nil && slices.Contains(e.model.Task.Written(o.Flow), f) {
					narrow(&own, o.Levels, f)
					d.limits = d.limits.Hull(own)
				}
			}
			if e.model.MoverOf(f) == nil && !d.limits.IsEmpty() && !e.isResupplied(f) {
				d.limits = d.limits.Hull(expr.Exactly(e.model.Start().Values[f]))
				e.findTariffs(d)
				e.dials, byFluent[f] = append(e.dials, d), d
			}
		}
	}
	for _, r := range e.model.Rules {
		for _, c := range r.Keeps.Comparisons {
			offset, weights, terms := task.Terms(c.Expr)
			isDial := func(term *expr.Expr) bool { return term.Op == expr.Fluent && byFluent[term.Index] != nil }
			if len(terms) == 2 && isDial(terms[0]) && isDial(terms[1]) && c.Relation <= task.Above {
				e.ties = append(e.ties, tie{&r.Guard, [2]*dial{byFluent[terms[0].Index], byFluent[terms[1].Index]}, [2]float64(weights), offset})
			}
		}
	}
}

// isResupplied reports whether anything but drivers and processes changes a fluent.
func (e *Estimator) isResupplied(f int) bool {
	return slices.ContainsFunc(e.model.Ops, func(o *timeline.Op) bool {
		changes := func(s *timeline.Snap) bool { return slices.Contains(e.model.Task.Written(s.Changes), f) }
		return !o.IsDriver && slices.Contains(e.model.Task.Written(o.Flow), f) || slices.ContainsFunc(o.Snaps(), changes)
	})
}

func (e *Estimator) beginDials() {
	e.bills = e.bills[:0]
	for _, d := range e.dials {
		d.at = e.model.Start().Values[d.fluent]
		d.marks = append(d.marks[:0], mark{expr.Exactly(d.at), timeline.Origin})
	}
}

// turnDials takes each dial to where a happening, the steps that run up to it, and the other dials need it.
func (e *Estimator) turnDials(i int) {
	w, h := e.walker, &e.list[i]
	for _, d := range e.dials {
		d.isKnotted = slices.ContainsFunc(w.Groups, func(group []*timeline.Track) bool { return slices.Contains(group, d.track) })
		if !d.isKnotted {
			continue
		}
		if d.band = e.bounds(d.track, d.fluent); len(d.track.Processes) == 0 {
			d.band = d.band.Intersect(d.limits)
		}
		narrow(&d.band, h.Levels, d.fluent)
		narrow(&d.band, h.Op.Levels, d.fluent)
		if last := d.marks[len(d.marks)-1]; len(d.track.Processes) == 0 && last.happening == w.Last[d.track.ID] && !slices.ContainsFunc(d.track.Drivers, w.Allows) {
			d.band = expr.Interval{Low: max(d.band.Low, last.Low), High: min(d.band.High, last.High)}
		}
		e.reconcile(d)
	}
	for pass, narrowed := 0, true; narrowed && pass < len(e.dials); pass++ {
		narrowed = false
		for k := range e.ties {
			if t := &e.ties[k]; t.dials[0].isKnotted && t.dials[1].isKnotted && t.guard.Holds(w.State.State, nil) {
				narrowed = e.push(t, 0) || narrowed
				narrowed = e.push(t, 1) || narrowed
			}
		}
	}
	for _, d := range e.dials {
		if d.isKnotted {
			e.markBand(d, i)
		}
	}
}

// reconcile counts a band with no values as a miss, and takes its middle.
func (e *Estimator) reconcile(d *dial) {
	if low, high := d.band.Low, d.band.High; low > high {
		e.miss += e.turning(d, high, low).time + e.model.Separation
		d.band = expr.Exactly((low + high) / 2)
	}
}

// push narrows the band of one dial of a tie to what that of the other leaves it, and reports whether it did.
func (e *Estimator) push(t *tie, side int) bool {
	d, other, weight := t.dials[side], t.dials[1-side].band, t.weights[1-side]
	limit, before := -(t.offset+max(weight*other.Low, weight*other.High))/t.weights[side], d.band
	if t.weights[side] > 0 {
		d.band.Low = max(d.band.Low, limit)
	} else {
		d.band.High = min(d.band.High, limit)
	}
	narrowed := d.band != before
	e.reconcile(d)
	return narrowed
}

const (
	// mostMarks caps those that a dial keeps.
	mostMarks = 6
	// restingShare is that of its upkeep which a dial costs while nothing holds it.
	restingShare = 0.4
)

// markBand gives a dial the time to get to its band from each that it had to be in before. On a line that is enough.
func (e *Estimator) markBand(d *dial, i int) {
	to, share := d.band.Clamp(d.at), 1.0
	if e.bounds(d.track, d.fluent) == expr.Everywhere() { // it drifts, and part of that has to be made good
		share = restingShare
	}
	if to != d.at || len(d.track.Processes) > 0 {
		e.bills = append(e.bills, bill{d, e.walker.Last[d.track.ID], i, e.turning(d, d.at, to), share})
	}
	d.at = to
	for _, m := range d.marks {
		if d.band.Low > m.High {
			e.edges = append(e.edges, edge{m.happening, e.turning(d, m.High, d.band.Low).time})
		} else if d.band.High < m.Low {
			e.edges = append(e.edges, edge{m.happening, e.turning(d, m.Low, d.band.High).time})
		}
	}
	// A mark is of no more use once the new one lies within it, and of little once the new one is as narrow as any.
	d.marks = slices.DeleteFunc(d.marks, func(m mark) bool { return m.Low <= d.band.Low && d.band.High <= m.High })
	if len(d.marks) >= mostMarks {
		widest := slices.MaxFunc(d.marks, func(a, b mark) int { return cmp.Compare(a.High-a.Low, b.High-b.Low) })
		at := slices.IndexFunc(d.marks, func(m mark) bool { return m.High-m.Low >= (widest.High-widest.Low)/2 })
		d.marks = slices.Delete(d.marks, at, at+1)
	}
	if width := d.band.High - d.band.Low; !slices.ContainsFunc(d.marks, func(m mark) bool { return 2*(m.High-m.Low) < width }) {
		d.marks = d.marks[:0]
	}
	d.marks = append(d.marks, mark{d.band, i})
}
