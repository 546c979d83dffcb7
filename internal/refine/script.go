package refine

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/itinerary"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
)

// Script writes out a plan whose numbers are known without the optimiser. The simulator checks each step.
type Script struct {
	emitter emitter
	// before is the state to which Repeat may go back.
	before task.State
}

// NewScript starts a plan. The replayer has no other use until it is finished.
func (r *Replayer) NewScript() *Script {
	r.state.CopyFrom(r.catalog.Start)
	return &Script{emitter: emitter{Replayer: r}}
}

// State returns the one that the steps so far lead to. The next step ends its life.
func (s *Script) State() task.State { return s.emitter.state }

// Take adds a step of a restated action, and reports whether it applies.
func (s *Script) Take(action *task.Action, params []float64) bool {
	return s.emitter.take(action, params)
}

// Follow adds the steps of one piece of a leg, and reports whether all apply.
func (s *Script) Follow(leg *motion.Leg, t *terrain.Terrain, piece motion.Piece) bool {
	s.emitter.run = &run{Run: itinerary.Run{Leg: leg, Terrain: t}}
	return leg.Motion.Emit(&piece, &s.emitter)
}

// Travel takes the point of a simple leg to a place by the shortest route, in a multiple of the least time.
func (s *Script) Travel(leg *motion.Leg, t *terrain.Terrain, to geom.Point, stretch float64) bool {
	from := leg.Point.In(s.State().Values)
	if from.Distance(to) <= terrain.OnEdge {
		return true
	}
	for _, corner := range t.PathBetween(from, to)[1:] {
		values, piece := s.State().Values, leg.PieceTo(corner)
		piece.Unknowns = leg.Cruising(values, corner.Sub(leg.Point.In(values)), stretch)
		if !s.Follow(leg, t, piece) {
			return false
		}
	}
	return true
}

// Repeat adds some steps of the original task that move a point, if all apply, set off no event and keep any clearance
// that was asked for. Otherwise it adds none.
func (s *Script) Repeat(steps []task.Step, p *structure.Point, t *terrain.Terrain) bool {
	e := &s.emitter
	s.before.CopyFrom(e.state)
	e.meter.Charge(workPerStep * len(steps))
	for _, step := range steps {
		if !e.advance(step) || len(e.simulator.Fired()) > 0 || e.atlas.Wary && !t.Space.Clear(p.In(e.other.Values), p.In(e.state.Values)) {
			e.state.CopyFrom(s.before)
			return false
		}
	}
	e.steps = append(e.steps, steps...)
	return true
}

// Finish returns the plan with round numbers, if it meets the goal.
func (s *Script) Finish() Result {
	if plan := s.FinishAsItIs(); plan.Found() {
		return s.emitter.rounded(plan)
	}
	return noPlan(nil)
}

// FinishAsItIs is Finish without the rounding.
func (s *Script) FinishAsItIs() Result {
	e := &s.emitter
	if !e.original.Goal.Holds(e.state, nil) || math.IsNaN(e.cost()) {
		return noPlan(nil)
	}
	return Result{Steps: e.steps, Cost: e.cost()}
}

// Abandon returns the result of a script that cannot go on.
func (s *Script) Abandon() Result { return noPlan(nil) }
