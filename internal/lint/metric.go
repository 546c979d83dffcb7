package lint

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// The search for a metric without limit may miss one, so it can afford to look at only so many
// ground actions of each schema and so many settings of their parameters.
const mostActions, mostSettings = 50, 256

// usage tells what a task does with its fluents and facts.
type usage struct {
	*task.Task
	// The fluents that some effect changes, sets outright, or reads for its amount.
	changed, assigned, feeds []bool
	// watched holds the facts that may not be added freely: events and constraints read them, or
	// the goal wants them false.
	watched map[task.Fact]bool
	// weights holds each fluent's weight in the cost, if that is linear.
	weights []float64
}

// judgeMetric returns what is wrong with the metric, or "".
func judgeMetric(t *task.Task) string {
	u := newUsage(t)
	if !t.Cost.Any(func(part *expr.Expr) bool { return part.Op == expr.Fluent && u.changed[part.Index] }) {
		return "nothing changes the metric, so every plan costs the same"
	}
	if !task.IsLinear(t.Cost) || t.NeedsTimeline { // whole steps then tell too little
		return ""
	}
	expr.Compile(t.Cost).Gradient(make([]float64, len(t.Fluents)), nil, 1, u.weights, nil)
	tried := map[*pddl.Action]int{}
	for _, action := range t.Actions {
		if tried[action.Schema] == mostActions {
			continue
		}
		change, ok := u.plainChange(action)
		if !ok {
			continue
		}
		tried[action.Schema]++
		if name, found := u.boundlessParameter(action, change); found {
			return "the metric can improve without end: nothing limits " + name + " in " + t.ActionName(action)
		}
		if u.paysToRepeat(action, change) {
			return "the metric can improve without end: " + t.ActionName(action) + " improves it, and nothing limits how often"
		}
	}
	return ""
}

func newUsage(t *task.Task) *usage {
	n := len(t.Fluents)
	u := &usage{t, make([]bool, n), make([]bool, n), make([]bool, n), map[task.Fact]bool{}, make([]float64, n)}
	for _, action := range t.Actions {
		for _, phase := range action.Phases {
			u.noteEffects(phase.Effects)
		}
	}
	if t.MayOverlap || t.NeedsTimeline {
		u.noteTimeline()
	}
	for _, event := range slices.Concat(t.Events, t.Forbidden) {
		u.noteEffects(event.Effects)
		event.When.Walk(func(part *task.Condition) { u.watch(part.True) })
	}
	t.Goal.Walk(func(part *task.Condition) { u.watch(part.False) })
	return u
}

// noteTimeline notes what changes other than by whole steps in sequence.
func (u *usage) noteTimeline() {
	for _, d := range u.Definitions {
		for _, h := range d.Happenings() {
			u.noteEffects(h.Effects)
		}
	}
	for _, process := range u.Processes {
		u.noteEffects(process.Flow)
	}
	for _, literals := range u.Timetable {
		u.noteEffects([]task.Effect{literals.Effect})
	}
	if u.Clock != nil {
		u.changed[u.Clock.Index] = true
	}
}

func (u *usage) watch(facts []task.Fact) {
	for _, fact := range facts {
		u.watched[fact] = true
	}
}

func (u *usage) noteEffects(effects []task.Effect) {
	for _, effect := range effects {
		for _, update := range effect.Updates {
			u.changed[update.Fluent] = true
			u.assigned[update.Fluent] = u.assigned[update.Fluent] || update.Assign
			update.Amount.Leaves(func(leaf *expr.Expr) {
				if leaf.Op == expr.Fluent {
					u.feeds[leaf.Index] = true
				}
			})
		}
	}
}

// change is what an action does in every state.
type change struct {
	// cost is what it adds to the cost by way of fluents that nothing else reads.
	cost *expr.Expr
	// felt holds the updates that conditions or other effects can feel.
	felt []task.Update
	// lasting is set if its effects on facts may keep it from applying again, or do other harm.
	lasting bool
}

// plainChange succeeds for an action that changes the cost, and whose effects depend on its
// parameters alone.
func (u *usage) plainChange(action *task.Action) (c change, ok bool) {
	var costs []*expr.Expr
	for _, effect := range action.Effects {
		if !effect.When.IsEmpty() {
			return change{}, false
		}
		c.lasting = c.lasting || len(effect.Delete) > 0 || slices.ContainsFunc(effect.Add, func(fact task.Fact) bool {
			return u.watched[fact] || slices.Contains(action.Pre.False, fact)
		})
		for _, update := range effect.Updates {
			f := update.Fluent
			isFelt := u.Fluents[f].Role == task.Guarded || u.feeds[f]
			switch {
			case !isFelt && u.weights[f] == 0:
			case update.Assign || update.Amount.Has(expr.Fluent) || u.weights[f] != 0 && u.assigned[f]:
				return change{}, false
			case isFelt:
				c.felt = append(c.felt, update)
			default:
				costs = append(costs, expr.Scale(u.weights[f], update.Amount))
			}
		}
	}
	c.cost = expr.Sum(costs...)
	return c, len(costs) > 0
}

// boundlessParameter finds a parameter that lowers the cost in proportion to its size, with no
// bound on that side and no bearing on anything else.
func (u *usage) boundlessParameter(action *task.Action, c change) (name string, found bool) {
	_, weights, terms := task.Terms(c.cost)
	for i, term := range terms {
		if term.Op != expr.Param {
			continue
		}
		bounds := action.Params[term.Index]
		free := weights[i] < 0 && math.IsInf(bounds.High, 1) || weights[i] > 0 && math.IsInf(bounds.Low, -1)
		action.Pre.Leaves(func(leaf *expr.Expr) { free = free && !leaf.Equal(term) })
		free = free && !slices.ContainsFunc(c.felt, func(update task.Update) bool { return update.Amount.Reads(expr.Param, term.Index) })
		free = free && !slices.ContainsFunc(terms, func(other *expr.Expr) bool { return other != term && other.Reads(expr.Param, term.Index) })
		for _, parameter := range action.Schema.Parameters {
			if free && parameter.Real && parameter.Slot == term.Index {
				return parameter.Name, true
			}
		}
	}
	return "", false
}

// paysToRepeat looks for two steps of an action, such as a move and the move back, that lower the
// cost and leave as it was all that can be felt. They can then be taken again and again.
func (u *usage) paysToRepeat(action *task.Action, c change) bool {
	if c.lasting || len(action.Pre.Choices) > 0 {
		return false
	}
	settings := slices.DeleteFunc(settingsOf(action.Params), func(params []float64) bool { return !u.allows(action, c, params) })
	for i, there := range settings {
		for _, back := range settings[i:] {
			both := func(e *expr.Expr) float64 { return e.Eval(nil, there) + e.Eval(nil, back) }
			if both(c.cost) < -pddl.Tolerance && !slices.ContainsFunc(c.felt, func(update task.Update) bool { return both(update.Amount) != 0 }) {
				return true
			}
		}
	}
	return false
}

// allows reports whether the comparisons of a precondition hold in the initial state, both before
// and after the step. Those that the step has no bearing on are taken to be within reach.
func (u *usage) allows(action *task.Action, c change, params []float64) bool {
	after := slices.Clone(u.Init.Values)
	for _, update := range c.felt {
		after[update.Fluent] += update.Amount.Eval(nil, params)
	}
	return !slices.ContainsFunc(action.Pre.Comparisons, func(comparison task.Comparison) bool {
		bears := comparison.Expr.Has(expr.Param) ||
			slices.ContainsFunc(c.felt, func(update task.Update) bool { return comparison.Expr.Reads(expr.Fluent, update.Fluent) })
		return bears && (!comparison.Holds(u.Init.Values, params) || !comparison.Holds(after, params))
	})
}

// settingsOf combines, for each parameter, the values within its bounds that are nearest -1, 0 and 1.
func settingsOf(bounds []expr.Interval) [][]float64 {
	settings := [][]float64{nil}
	for _, b := range bounds {
		var longer [][]float64
		for _, setting := range settings {
			for _, value := range slices.Compact([]float64{b.Clamp(-1), b.Clamp(0), b.Clamp(1)}) {
				longer = append(longer, append(slices.Clone(setting), value))
			}
		}
		settings = longer[:min(len(longer), mostSettings)]
	}
	return settings
}
