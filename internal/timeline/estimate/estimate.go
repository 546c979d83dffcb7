// Package estimate prices a list of happenings in microseconds, without the optimiser. It picks a place for each
// visit, sends each mover between them at its top speed, schedules every happening as early as it can, and makes each
// supply last as long as is needed. What it cannot follow it leaves out, so the price is only a guide.
package estimate

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/work"
)

// Price is the estimate of a list.
type Price struct {
	Cost float64
	// Miss is by how much the list seems to fail, as a time.
	Miss float64
	// Busy is the mean time at which the tracks finish their work, which tells apart lists of one makespan.
	Busy     float64
	Makespan float64
}

// Estimator holds the memory of one goroutine, and what it found for the last list.
type Estimator struct {
	model  *timeline.Model
	walker *timeline.Walker
	atlas  *timeline.Atlas
	meter  *work.Meter

	list   []timeline.Happening
	events []event
	edges  []edge
	spans  []span
	times  []float64
	// ranges caches the durations of the operators whose limits read no fluent.
	ranges []expr.Interval
	// lasts holds by happening the durations that a step which starts there may have.
	lasts []expr.Interval
	miss  float64
	bills []bill

	tours []tour
	nodes []node
	// drifts holds the nodes that are reached during a meeting, each with the time that takes.
	drifts  []edge
	stocks  stocks
	dials   []*dial
	ties    []tie
	isBlind bool

	values, scratch []float64
}

// event is what the schedule knows of a happening.
type event struct {
	// edges is the end of its own in Estimator.edges.
	edges             int
	release, deadline float64
	// due is the timed literal that sets the deadline.
	due *timeline.Op
}

// edge says that a happening comes at least gap after an earlier one.
type edge struct {
	from int
	gap  float64
}

// span is a durative step.
type span struct {
	start, end int
	longest    float64
}

// New returns an estimator that charges its work to a meter.
func New(m *timeline.Model, atlas *timeline.Atlas, meter *work.Meter) *Estimator {
	e := &Estimator{model: m, walker: m.NewWalker(), atlas: atlas, meter: meter, tours: make([]tour, len(m.Movers))}
	for _, o := range m.Ops {
		e.scratch = slices.Grow(e.scratch, len(o.Bounds))
		lasts := expr.Nowhere()
		if o.End != nil && !slices.ContainsFunc(slices.Concat(o.Limits, o.Rigid), func(x *expr.Expr) bool { return x.Has(expr.Fluent) }) {
			lasts = m.Lasts(o, nil, e.scratch[:len(o.Bounds)])
		}
		e.ranges = append(e.ranges, lasts)
	}
	e.scratch = e.scratch[:cap(e.scratch)]
	e.stocks.prepare(m)
	e.findDials()
	e.isBlind = e.findBlindness()
	return e
}

const (
	// Supplies and times are adjusted to each other so many times.
	adjustments = 3
	// workPerHappening covers the walk, the places and a usual number of passes.
	workPerHappening = 45
)

// Price estimates a list that logic allows, and writes its guesses into it.
func (e *Estimator) Price(list []timeline.Happening) Price {
	e.walk(list)
	e.place()
	overrun := e.schedule()
	isStale := e.supply()
	for round := 1; isStale && round < adjustments; round++ {
		overrun, isStale = e.schedule(), e.supply()
	}
	for _, d := range e.drifts { // one that turns out longer than its step holds the step up
		if n := &e.nodes[d.from]; d.gap > e.times[n.first]-e.timeOf(e.edges[n.edge].from) {
			e.edges[n.edge].gap, isStale = d.gap, true
		}
	}
	if isStale {
		overrun = e.schedule()
	}
	p := Price{Miss: e.miss + overrun + e.stocks.shortfall, Makespan: e.times[len(list)-1]}
	for i := range list {
		list[i].Time = e.times[i]
		p.Miss += max(e.times[i]-e.events[i].deadline, 0)
	}
	for _, s := range e.spans {
		if o := list[s.start].Op; o.Gait == nil && len(o.Flow) > 0 && e.ranges[o.ID].Low != e.ranges[o.ID].High {
			list[s.start].Span = e.times[s.end] - e.times[s.start]
		}
	}
	for i := range e.tours {
		p.Busy += e.finish(&e.tours[i]) / float64(len(e.tours))
	}
	e.values = append(e.values[:0], e.walker.Values...)
	e.stocks.write(e.values)
	if clock := e.model.Task.Clock; clock != nil {
		e.values[clock.Index] = p.Makespan
	}
	if p.Cost = e.model.Task.Cost.Eval(e.values, nil) + e.fees(); math.IsNaN(p.Cost) {
		p.Cost = p.Makespan
	}
	e.meter.Charge(workPerHappening * len(list))
	return p
}

// Worst says what is most amiss with the last list.
func (e *Estimator) Worst() string {
	t := e.model.Task
	text, most := "a step would have to last longer than it may, or its vehicles cannot be together", 0.0
	name := func(i int) string {
		if o := e.list[i].Op; o.Action != nil {
			return t.ActionName(o.Action)
		}
		return "the goal"
	}
	for i, at := range e.events {
		if late := e.times[i] - at.deadline; late > most && !e.list[i].Op.IsTimed {
			text, most = fmt.Sprintf("%s comes about %.3g too late for the timed literal at %.6g", name(i), late, at.deadline), late
		}
	}
	if s := &e.stocks; s.shortfall > most {
		n := &s.entries[s.worst]
		text = fmt.Sprintf("%s is out of its bounds by about %.3g at %s", t.Fluents[n.fluent].Name, math.Abs(s.worstBy), name(n.to))
	}
	return text
}

// Signature returns a hash of the last list's partial order, which is the same however its unordered happenings are listed.
func (e *Estimator) Signature() (signature uint64) {
	hashes, next := make([]uint64, len(e.list)), 0
	for i, h := range e.list {
		for ; next < e.events[i].edges; next++ {
			if from := e.edges[next].from; from != timeline.Origin {
				hashes[i] += hashes[from]
			}
		}
		const goldenRatio = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, the multiplier of Fibonacci hashing
		hashes[i] = (hashes[i] ^ hashes[i]>>29 + uint64(h.Op.ID) + math.Float64bits(h.Release) + 1) * goldenRatio
		signature += hashes[i]
	}
	return signature
}

func (e *Estimator) timeOf(happening int) float64 {
	if happening == timeline.Origin {
		return 0
	}
	return e.times[happening]
}

// walk lays out the temporal network, the visits and the stretches of the stocks.
func (e *Estimator) walk(list []timeline.Happening) {
	w := e.walker
	w.Reset(false, false)
	e.list, e.events, e.edges, e.spans, e.miss = list, e.events[:0], e.edges[:0], e.spans[:0], 0
	e.beginTours()
	e.stocks.begin()
	e.beginDials()
	for i := range list {
		h := &list[i]
		w.Reach(h.Snap)
		at := event{release: h.Release, deadline: w.Deadline, due: w.Due}
		for _, l := range w.Links {
			e.edges = append(e.edges, edge{l.From, l.Gap})
		}
		least := 0.0
		switch {
		case h.Op.IsTimed:
			at.release, at.deadline, at.due = h.Op.Time, h.Op.Time, nil
		case h.IsEnd():
			start := w.Started[h.Op.ID]
			lasts := e.lasts[start]
			least = lasts.Clamp(list[start].Linger)
			e.edges, e.spans = append(e.edges, edge{start, least}), append(e.spans, span{start, i, lasts.High})
		case h.Snap == e.model.Goal:
			for from := range i {
				if other := &list[from]; other.IsEnd() || other.Op.End == nil && !other.Op.IsTimed {
					e.edges = append(e.edges, edge{from, 0})
				}
			}
		}
		lasts := e.ranges[h.Op.ID]
		if h.Op.End != nil && !h.IsEnd() && lasts.IsEmpty() {
			lasts = e.model.Lasts(h.Op, w.Values, e.scratch)
		}
		e.lasts = append(e.lasts[:i], lasts)
		e.visit(i, least)
		e.turnDials(i)
		first := len(e.stocks.entries)
		e.enterStocks(i)
		w.Pass(h.Snap)
		e.leaveStocks(i, first)
		at.edges = len(e.edges)
		e.events = append(e.events, at)
	}
}

// mostPasses caps those of Bellman and Ford, each of which lets an end pull its start after it.
const mostPasses = 12

// schedule gives each happening its earliest time, and returns by how much the steps are still too long.
func (e *Estimator) schedule() (overrun float64) {
	const settled = 1e-9
	e.times = e.times[:0]
	for _, at := range e.events {
		e.times = append(e.times, at.release)
	}
	for pass, first, repeats := 1, 0, 0; ; pass++ {
		next := 0
		if first > 0 {
			next = e.events[first-1].edges
		}
		for i := first; i < len(e.times); i++ {
			for ; next < e.events[i].edges; next++ {
				e.times[i] = max(e.times[i], e.timeOf(e.edges[next].from)+e.edges[next].gap)
			}
		}
		before := overrun
		overrun = 0
		for _, s := range e.spans {
			overrun += max(e.times[s.end]-e.times[s.start]-s.longest-settled, 0)
		}
		if math.Abs(overrun-before) < settled { // a cycle adds the same in each pass
			repeats++
		}
		if overrun == 0 || pass == mostPasses || repeats == 2 {
			return overrun
		}
		first = len(e.times)
		for _, s := range slices.Backward(e.spans) {
			if e.times[s.end]-e.times[s.start] > s.longest+settled {
				e.times[s.start], first = e.times[s.end]-s.longest, min(first, s.start)
			}
		}
	}
}
