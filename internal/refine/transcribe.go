package refine

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// transcriber writes a layout as an optimisation problem, solves it, and stores the solution back.
type transcriber struct {
	catalog *catalog.Catalog
	program *program
	state   *symbolic
	avoider *avoider

	layout *layout
	care   Care
	// guides, if there are any, take the place of the cost in the first solve.
	guides []guide
	// straying measures how far steered steps are from their guides. lengths sums the lengths and
	// step counts that the cost might leave open, to break ties.
	straying, lengths nlp.Term
	// cost is the task's, if that is the objective.
	cost nlp.Term
	// changes holds the square of each parameter's, over its scale, where the solve is to stay near its start.
	changes []nlp.Term
	// pace is the last step's, which so many have shared. strides sizes the fluents that are anchored.
	pacing  Pacing
	pace    nlp.Term
	paced   int
	strides []float64
	// isTrusting says that some anchor is held within a trust region.
	isTrusting bool
}

func newTranscriber(c *catalog.Catalog, clearance float64) *transcriber {
	p := &program{}
	state := &symbolic{program: p, task: c.Task, catalog: c, magnitude: c.Scales.Magnitude}
	return &transcriber{catalog: c, program: p, state: state, avoider: &avoider{catalog: c, program: p, state: state, clearance: clearance}}
}

// begin makes ready for the solves of one descent.
func (t *transcriber) begin(l *layout, care Care, guides []guide) {
	t.layout, t.care, t.guides, t.pacing = l, care, guides, Pacing{}
	t.strides = stridesOf(l.Guess)
	t.avoider.relax()
}

// solve optimises the layout from its current numbers, and replaces them. The solution is provisional
// if the starting point made choices that the solution might make otherwise.
func (t *transcriber) solve(ctx context.Context, settings nlp.Settings) (_ nlp.Summary, provisional bool) {
	t.transcribe(t.layout.Len())
	guided := len(t.guides) > 0
	settings.HasCutoff, t.guides = settings.HasCutoff && !guided, nil
	summary := t.program.Solve(ctx, settings)
	t.program.readBack()
	return summary, guided || t.avoider.provisional || t.state.unsettled || summary.Coarse
}

// transcribe writes out the layout as far as the runs before a stop, or all of it with its objective.
func (t *transcriber) transcribe(until int) {
	p := t.program
	p.reset()
	t.state.reset(t.catalog.Start)
	t.state.exploring, t.avoider.provisional = len(t.guides) > 0, false
	t.lengths, t.straying, t.changes = p.Constant(0), p.Constant(0), t.changes[:0]
	for p.stop = range t.layout.Stops {
		p.elastic.now = Approaching(p.stop)
		t.state.softness = t.softnessOf(nil)
		runs := t.layout.runsBefore(p.stop)
		for i := range runs {
			t.addRun(&runs[i])
		}
		if p.stop == until {
			return
		}
		p.elastic.now = At(p.stop)
		t.state.softness = t.softnessOf(t.layout.Stops[p.stop].Op)
		t.addStop(t.layout.Stops[p.stop].Op, &t.layout.Guess[p.stop])
		t.followGuides()
	}
	if !p.IsConstant(t.straying) {
		p.Minimise(t.straying)
	} else if len(p.elastic.strains) > 0 {
		p.Minimise(p.strain())
		p.BreakTies(t.lengths)
	} else if t.care >= Brisk {
		if t.cost = t.state.cost(); !math.IsNaN(p.Value(t.cost)) {
			p.Minimise(t.damped(t.cost))
		}
		p.BreakTies(t.lengths)
	}
}

// damping is the share of the cost that it counts for if every parameter changes by its scale.
const damping = 0.15

// damped adds the changes to a cost, as a proximal method does. Steps that can trade their lengths leave the cost
// flat along curved valleys, in which Newton's method would only creep.
func (t *transcriber) damped(cost nlp.Term) nlp.Term {
	if len(t.changes) == 0 {
		return cost
	}
	p := t.program
	weight := damping * math.Abs(p.Value(cost)) / float64(len(t.changes))
	return p.Add(cost, p.Linear(0, slices.Repeat([]float64{weight}, len(t.changes)), t.changes))
}

// Where a flaw is to be measured, amounts give way before places do, and the goal's before any other. The
// violation then says what the plan falls short of, and is not spread as a little cheating at each stop.
const (
	goalSoftness = 3
)

// softnessOf returns that of the amounts in an operator's conditions, or with nil in a leg's.
func (t *transcriber) softnessOf(op *skeleton.Operator) float64 {
	switch {
	case t.care != Nearest:
		return 0
	case op != nil && op.IsGoal():
		return goalSoftness
	default:
		return 1
	}
}

func (t *transcriber) addStop(op *skeleton.Operator, start *skeleton.Start) {
	p := t.program
	p.dosing = op.HasOpenParams()
	if len(op.Visits) > 0 {
		t.remember(op.Visits[0].Point, start)
	}
	if op.Leg != nil {
		if op.Leg.Point != nil && start.Placed {
			t.remember(op.Leg.Point, start)
		}
		op.Advance(t.state.now.State)
		return
	}
	params := make([]nlp.Term, len(op.Params))
	start.Params = slices.Clone(t.layout.Params(p.stop))
	if start.Spare {
		t.addSpare(op, start, params)
		return
	}
	for i, value := range start.Params {
		if op.Plain || start.Held {
			params[i] = p.Constant(value)
			continue
		}
		params[i] = p.Variable(value, op.Action.Params[i].Low, op.Action.Params[i].High, op.Scales[i])
		p.report(params[i], &start.Params[i])
		if t.care == Brisk {
			change := p.Affine(-value/op.Scales[i], 1/op.Scales[i], params[i])
			t.changes = append(t.changes, p.Apply(expr.Mul, change, change))
		}
	}
	t.state.require(t.withoutWaived(&op.Pre, start.Waived), params)
	if op.Action == nil || len(op.Action.Phases) == 1 {
		t.addChange(op, start, op.Effects, params)
		return
	}
	for _, phase := range op.Action.Phases {
		t.addChange(op, start, phase.Effects, params)
	}
}

// withoutWaived returns a goal less so many of its demands, the last first.
func (t *transcriber) withoutWaived(goal *task.Condition, waived int) *task.Condition {
	if waived == 0 {
		return goal
	}
	rest := *goal
	rest.Comparisons = nil
	for _, c := range slices.Backward(goal.Comparisons) {
		if waived > 0 && t.catalog.IsDemand(c) {
			waived--
		} else {
			rest.Comparisons = append(rest.Comparisons, c)
		}
	}
	return &rest
}

// remember has a start record where a point now is.
func (t *transcriber) remember(point *structure.Point, start *skeleton.Start) {
	t.program.reportPlace(t.state.placeOf(point), &start.Place)
	start.Placed = true
}

// ownMoveWeight is how many times a leg's length a stop's own move counts in breaking ties. Other
// things being equal, a leg should do the moving, since it finds its own way.
const ownMoveWeight = 100

func (t *transcriber) addChange(op *skeleton.Operator, start *skeleton.Start, effects []task.Effect, params []nlp.Term) {
	p, s := t.program, t.state
	if s.changeAt(t.paceOf(start), effects, params); start.After != nil {
		t.anchor(op, start)
	}
	for _, leg := range op.Approach {
		if point := leg.Point; point != nil && s.changed(point.X) {
			dx := p.Sub(s.fluent(point.X, &s.now), s.fluent(point.X, &s.before))
			dy := p.Sub(s.fluent(point.Y, &s.now), s.fluent(point.Y, &s.before))
			t.lengths = p.Add(t.lengths, p.Affine(0, ownMoveWeight, p.Apply(expr.Norm, dx, dy)))
		}
	}
	if at := slices.IndexFunc(op.Writes, t.catalog.Points.IsCoordinate); at >= 0 && op.Steers && len(op.Visits) == 0 {
		t.remember(t.catalog.Points.Of(op.Writes[at]), start)
	}
	t.avoider.heed(sweptStep{action: op.Action, ahead: t.layout.Stops[p.stop:], solved: start.Solved})
}
