package mxplan

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/validate"
)

// Change is an amendment of a problem, for [Problem.With].
type Change struct{ change pddl.Change }

func newChange(kind pddl.ChangeKind, head string, args ...string) Change {
	return Change{pddl.Change{Kind: kind, Words: append([]string{head}, args...)}}
}

// AddObject declares an object of a type. Each `forall` over that type takes it in, in the goal too.
func AddObject(name, typeName string) Change { return newChange(pddl.AddObject, name, typeName) }

// RemoveObject takes an object away, with its region, the facts, values and timed literals that name it, and each
// fact, comparison or `inside` that the goal asks of it.
func RemoveObject(name string) Change { return newChange(pddl.RemoveObject, name) }

// SetRegion gives an object a shape, in place of any that it had.
func SetRegion(object string, shape Shape) Change {
	c := newChange(pddl.SetRegion, object)
	c.change.Shape, c.change.Fault = shape.shape, shape.fault
	return c
}

// SetValue gives a fluent its initial value.
func SetValue(value float64, function string, args ...string) Change {
	c := newChange(pddl.SetValue, function, args...)
	c.change.Value = value
	return c
}

// AddFact makes a fact true in the initial state.
func AddFact(predicate string, args ...string) Change {
	return newChange(pddl.AddFact, predicate, args...)
}

// RemoveFact makes a fact false in the initial state.
func RemoveFact(predicate string, args ...string) Change {
	return newChange(pddl.RemoveFact, predicate, args...)
}

// AddGoal has the goal ask for a fact too.
func AddGoal(predicate string, args ...string) Change {
	return newChange(pddl.AddGoal, predicate, args...)
}

// RemoveGoal has the goal no longer ask for a fact, whether it names that or takes it in by a `forall`.
func RemoveGoal(predicate string, args ...string) Change {
	return newChange(pddl.RemoveGoal, predicate, args...)
}

// Shape is that of a region. [Problem.With] reports any fault in it.
type Shape struct {
	shape *geom.Shape
	fault error
}

func newShape(shape *geom.Shape, fault error) Shape { return Shape{shape, fault} }

// Circle returns a disc.
func Circle(centre Point, radius float64) Shape {
	return newShape(geom.NewDisc(geom.Point(centre), radius))
}

// Rect returns the rectangle with two opposite corners.
func Rect(corner, opposite Point) Shape {
	return newShape(geom.NewRect(geom.Point(corner), geom.Point(opposite)))
}

// Polygon returns the shape within an outline, less any holes.
func Polygon(outline []Point, holes ...[]Point) Shape {
	rings := make([][]geom.Point, 1+len(holes))
	for i, ring := range append([][]Point{outline}, holes...) {
		for _, corner := range ring {
			rings[i] = append(rings[i], geom.Point(corner))
		}
	}
	return newShape(geom.NewPolygon(rings[0], rings[1:]...))
}

// With returns the problem with some changes, and leaves p as it is. Objects are removed first and added next, and the
// other changes follow in order. Faults come as a [*FileError], in which change N is line N of the file "changes".
func (p *Problem) With(changes ...Change) (_ *Problem, err error) {
	defer catchPanic(&err)
	amendments := make([]pddl.Change, len(changes))
	for i, c := range changes {
		amendments[i] = c.change
	}
	model, diagnostics := pddl.Amend(p.model, p.domainFile, p.problemFile, amendments)
	if diagnostics.Failed() {
		return nil, publicError(diagnostics)
	}
	return p.successor(model, diagnostics), nil
}

// After returns the problem that is left once the first steps of a plan are done, and the rest of the plan, which
// suits Options.From. It is an error if those steps are invalid.
//
// In a timed problem, time 0 is then the moment at which the last of them ends. The rest starts that much sooner, but
// no step before 0: one that would be under way starts again, of which the new problem's Warnings tell. Fluents keep
// their values, so a cost that is one, such as `total-cost`, includes what was spent.
func (p *Problem) After(steps Plan, done int) (_ *Problem, rest Plan, err error) {
	defer catchPanic(&err)
	if done < 0 || done > len(steps) {
		return nil, nil, fmt.Errorf("%d steps cannot be done of a plan that has %d", done, len(steps))
	}
	taken := steps[:done].internal()
	model, elapsed, failure := p.validator.Advance(taken)
	if failure != nil && failure.Unsupported {
		return nil, nil, fmt.Errorf("%w: %s", ErrUnsupported, publicFailure(failure, taken))
	} else if failure != nil {
		return nil, nil, fmt.Errorf("the steps that are done are invalid: %s", publicFailure(failure, taken))
	}
	warnings := slices.DeleteFunc(slices.Clone(p.warnings), func(d source.Diagnostic) bool { return d.File == restName })
	return p.successor(model, append(warnings, restarts(steps[done:].internal(), elapsed)...)), steps[done:].sooner(elapsed), nil
}

// restName is the file in which messages place the rest of a plan, with a step on each line.
const restName = "rest of the plan"

// restarts warns of each step that was to begin before some time.
func restarts(rest []plan.Step, time float64) (warnings source.Diagnostics) {
	for i, step := range rest {
		if step.Timed && !step.OnlyWaits() && step.Start < time-pddl.Tolerance {
			message := fmt.Sprintf("%s was to begin %.7g before the steps that are done end, and counts as not begun", step.Call(), time-step.Start)
			warnings = append(warnings, source.Diagnostic{Severity: source.Warning, File: restName, Line: i + 1, Message: message})
		}
	}
	return warnings
}

// sooner returns a copy of the steps that starts earlier by some time, or else at 0.
func (p Plan) sooner(time float64) Plan {
	for _, step := range p {
		if step.Timed {
			time = min(time, step.Start)
		}
	}
	// Rounding the difference keeps a time of 0.3 from printing as 0.29999999999999982.
	less := func(later float64) float64 { return math.Max(0, schedule.Rounded(later-time)) }
	moved := append(Plan{}, p...)
	for i := range moved {
		step := &moved[i]
		step.Args, step.Start, step.PlanEnd = slices.Clone(step.Args), less(step.Start), less(step.PlanEnd)
	}
	return moved
}

func (p *Problem) successor(model *pddl.Model, warnings source.Diagnostics) *Problem {
	next := *p
	next.model, next.validator, next.warnings, next.isChanged = model, validate.New(model), warnings, true
	return &next
}
