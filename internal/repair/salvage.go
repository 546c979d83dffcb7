package repair

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
)

// Salvage is what can be had from a plan that need not be valid.
type Salvage struct {
	// Draft has the plan's stops, each placed where it was made. It is yet to be mended.
	skeleton.Draft
	// Ways holds the steps by which each point came to each of those places.
	Ways map[Arrival]Way
	// Ends holds where each point that the goal visits was left, since a stop has room for one place only.
	Ends map[*structure.Point]geom.Point
}

// Arrival is a point at a place.
type Arrival struct {
	Point *structure.Point
	At    geom.Point
}

// Way is the steps of a leg from one visit to the next.
type Way struct {
	From  geom.Point
	Steps []task.Step
	// Length is that of the path which they make.
	Length float64
	// crossed lists the barriers that it passes through at a price, or over.
	crossed []*structure.Barrier
}

func (w *Way) extend(step task.Step, p *structure.Point, from, to geom.Point) {
	w.Steps, w.Length = append(w.Steps, step), w.Length+from.Distance(to)
	for _, b := range p.Barriers {
		if b.Passable && !slices.Contains(w.crossed, b) && len(terrain.Crossings(b, from, to, 0)) > 0 {
			w.crossed = append(w.crossed, b)
		}
	}
}

// Salvage reads a plan of the original task. Each step is taken to do what it was meant to, even if its conditions
// fail or it runs into a hazard.
func (e *Editor) Salvage(steps []task.Step) Salvage {
	c := e.catalog
	byAction, byEvent := e.variants()
	s, ways := Salvage{Ways: map[Arrival]Way{}, Ends: map[*structure.Point]geom.Point{}}, map[*structure.Point]*Way{}
	calls := map[*structure.Point][]call{}
	state, next, sim := c.Start.Clone(), task.State{}, c.Restated.Original.NewSimulator()
	for _, p := range c.Points.All {
		ways[p] = &Way{From: p.In(state.Values)}
	}
	isFatal := func(event *task.Event) bool { return byEvent(event) == nil }
	for _, step := range steps {
		variants, stops := byAction[step.Action], s.Len()
		e.appendNearest(&s.Draft, variants, state, step)
		applies := sim.Apply(state, step, &next) && !slices.ContainsFunc(sim.Fired(), isFatal)
		if !applies {
			next.CopyFrom(state)
			task.Apply(step.Action.Effects, step.Params, next)
		}
		if len(variants) > 0 && variants[0].Leg != nil && variants[0].Leg.Point != nil {
			p := variants[0].Leg.Point
			ways[p].extend(step, p, p.In(state.Values), p.In(next.Values))
		}
		if s.Len() > stops {
			s.arrive(calls, ways, state, next)
		}
		for _, event := range sim.Fired() {
			if applies {
				s.Append(skeleton.Stop{Op: byEvent(event)}, skeleton.Start{})
			}
		}
		state, next = next, state
	}
	e.appendNearest(&s.Draft, c.Goals, state, task.Step{})
	s.arrive(calls, ways, state, state)
	for _, p := range c.Points.All {
		realign(calls[p])
		s.place(p, calls[p])
	}
	markLaid(s.Draft)
	return s
}

// call is a visit of a stop, with the place at which it was made and the way there.
type call struct {
	stop int
	site *skeleton.Site
	at   geom.Point
	way  Way
}

// arrive notes the visits of the last stop, and ends the ways of their points.
func (s *Salvage) arrive(calls map[*structure.Point][]call, ways map[*structure.Point]*Way, before, after task.State) {
	last := s.Len() - 1
	op := s.Stops[last].Op
	for _, visit := range op.Visits {
		at := visit.Point.In(before.Values)
		if op.Leg == nil && visit.Point.IsAmong(op.Writes) { // a move to the site
			at = visit.Point.In(after.Values)
		}
		for _, b := range ways[visit.Point].crossed {
			s.Stops[last] = s.Stops[last].Crossing(b)
		}
		calls[visit.Point] = append(calls[visit.Point], call{last, visit.Site, at, *ways[visit.Point]})
		ways[visit.Point] = &Way{From: at}
	}
}

// place gives the stops the places of a point's calls.
func (s *Salvage) place(p *structure.Point, calls []call) {
	for _, c := range calls {
		if math.IsNaN(c.at.X + c.at.Y) {
			continue
		}
		if s.Stops[c.stop].Op.Visits[0].Point == p {
			s.Guess[c.stop].Place, s.Guess[c.stop].Placed = c.at, true
		}
		if c.stop == s.Len()-1 {
			s.Ends[p] = c.at
		}
		if _, known := s.Ways[Arrival{p, c.at}]; !known {
			s.Ways[Arrival{p, c.at}] = c.way
		}
	}
}

// appendNearest is appendVariant, which falls back on the widest operator if none applies.
func (e *Editor) appendNearest(d *skeleton.Draft, variants []*skeleton.Operator, state task.State, step task.Step) {
	if len(variants) == 0 || e.appendVariant(d, variants, state, step) {
		return
	}
	op := variants[max(0, slices.IndexFunc(variants, func(op *skeleton.Operator) bool { return op.Pre.Permits(state.Facts) }))]
	var params []float64
	if op.Action != nil {
		params, _ = e.catalog.Restated.Params(op.Action, step)
	}
	appendStop(d, op, params)
}

// Restock is Mend for a draft that may lack any number of stops, as when the goal has grown.
func (e *Editor) Restock(d skeleton.Draft) bool {
	e.Load(d)
	e.setNoise(0)
	e.dropping = 0
	return e.mend(e.buildAllowance(d.Stops[d.Len()-1].Op) + d.Len())
}
