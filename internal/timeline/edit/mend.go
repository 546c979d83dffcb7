// Package edit builds and changes lists of happenings, and keeps them valid as far as logic can tell.
package edit

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// The search for what a happening needs goes so deep, and tries so many achievers of each need.
	deepest        = 12
	achieversTried = 3
	// It may try so many happenings in mending an edit, and so many for each goal in building a list.
	mendingEffort  = 40
	buildingEffort = 400
	// A need that is met may be undone by the next, so each is looked at again up to so many times.
	needRounds = 3
	// workPerHappening is that of applying one.
	workPerHappening = 12
)

// Editor holds the memory of one goroutine.
type Editor struct {
	model  *timeline.Model
	random *rand.Rand
	meter  *work.Meter
	menu   *menu

	state timeline.State
	out   []timeline.Happening
	// owed holds the ends that are to happen as soon as they can.
	owed []*timeline.Snap
	// stack holds the happenings whose needs are being met, and saved the state before each.
	stack  []*timeline.Snap
	saved  [deepest + 1]timeline.State
	ranked [deepest + 1][]ranking
	effort int
	// patient leaves a step that was started for another's sake running until the goal.
	patient        bool
	goals, hardest []task.Condition
	// exacting holds the ends that Build has found to need more than their starts gave. It sees to those first.
	exacting []*timeline.Snap

	// An edit marks what is gone in kept, a copy of the list in focus, and says what is added. The two make the draft.
	focus       []timeline.Happening
	causes      causes
	kept, draft []wish
	added       []addition
	users       []int
	runs        [2][]int
}

// wish is a happening that a list should have. What a fresh one needs is sought, while an old one may be dropped.
type wish struct {
	timeline.Happening
	fresh, gone bool
}

// New returns an editor that charges its work to a meter.
func New(m *timeline.Model, random *rand.Rand, meter *work.Meter) *Editor {
	e := &Editor{model: m, random: random, meter: meter, menu: newMenu(m), goals: m.Goal.Pre.Parts()}
	harm := func(goal task.Condition) (most int) {
		for _, l := range goal.Literals() {
			for _, s := range m.Achievers[l] {
				most = max(most, e.menu.harm[s.Op.ID])
			}
		}
		return most
	}
	slices.SortStableFunc(e.goals, func(a, b task.Condition) int { return harm(a) - harm(b) })
	return e
}

func (e *Editor) begin(into []timeline.Happening) {
	e.state.CopyFrom(e.model.Start())
	e.out, e.owed, e.stack = into[:0], e.owed[:0], e.stack[:0]
}

// Build meets the goals one at a time by means-ends analysis, first those whose achievers undo least. It returns nil
// if it fails, and then puts the goal that it failed on first for the next time.
func (e *Editor) Build() []timeline.Happening {
	e.begin(nil)
	e.patient = e.random.IntN(3) == 0
	defer func() { e.patient = false }()
	for _, end := range e.exacting {
		if e.effort = buildingEffort; e.random.IntN(4) > 0 && e.bring(end) && !e.patient {
			e.payOwed()
		}
	}
	for i := range e.goals {
		if e.effort = buildingEffort; !e.meet(&e.goals[i]) {
			failed := e.goals[i]
			if i == 0 {
				e.hardest = []task.Condition{failed}
			}
			copy(e.goals[1:], e.goals[:i])
			e.goals[0] = failed
			return nil
		}
		if e.patient {
			continue
		}
		e.payOwed()
		for _, end := range slices.Clone(e.owed) {
			if !slices.Contains(e.exacting, end) {
				e.exacting = append(e.exacting, end)
				return nil
			}
			if e.state.Runs(end.Op) {
				e.bring(end)
			}
		}
	}
	e.effort = buildingEffort
	list := e.finish()
	if list != nil && e.patient {
		return e.Adopt(list)
	}
	return list
}

// Hardest returns a goal that Build failed on although it took that first, or else all of them.
func (e *Editor) Hardest() []task.Condition {
	if e.hardest != nil {
		return e.hardest
	}
	return e.model.Task.Goal.Parts()
}

// Adopt returns a valid list that has as many of some happenings as it can, or nil.
func (e *Editor) Adopt(list []timeline.Happening) []timeline.Happening {
	e.draft = e.draft[:0]
	for _, h := range list {
		e.draft = append(e.draft, wish{Happening: h, fresh: true})
	}
	return e.mend(nil, buildingEffort)
}

// mend makes a valid list of the draft, or returns nil.
func (e *Editor) mend(into []timeline.Happening, effort int) []timeline.Happening {
	e.begin(into)
	e.effort = effort
	insists := e.random.IntN(2) == 0
	for i := range e.draft {
		w := &e.draft[i]
		if w.gone || w.Snap == e.model.Goal || w.IsEnd() && !e.state.Runs(w.Op) || e.menu.standby[w.Op.ID] {
			continue
		}
		for _, f := range w.Needs.True {
			if escort := e.menu.escorts[f]; escort != nil && !e.state.Facts.Has(f) {
				e.open(escort)
			}
		}
		switch {
		case e.take(w.Snap) || (w.fresh || insists && !w.IsEnd() && !w.Op.IsTimed) && e.bring(w.Snap):
			if !w.Meets {
				w.Along = e.out[len(e.out)-1].Along
			}
			e.out[len(e.out)-1] = w.Happening
		case w.IsEnd():
			e.owed = append(e.owed, w.Snap)
		case w.fresh:
			return nil
		}
		if len(e.owed) > 0 {
			e.payOwed()
		}
	}
	return e.finish()
}

// finish meets the goal and ends all steps.
func (e *Editor) finish() []timeline.Happening {
	for range needRounds {
		for i := range e.goals {
			if !e.meet(&e.goals[i]) {
				return nil
			}
		}
		for len(e.state.Running) > 0 {
			if end := e.state.Running[len(e.state.Running)-1].End; !slices.ContainsFunc(e.state.Running, e.ends) && !e.bring(end) {
				return nil
			}
		}
		if e.bring(e.model.Goal) && len(e.state.Running) == 0 {
			return e.out
		}
		e.out = slices.DeleteFunc(e.out, func(h timeline.Happening) bool { return h.Snap == e.model.Goal })
	}
	return nil
}

func (e *Editor) ends(o *timeline.Op) bool { return e.take(o.End) }

func (e *Editor) payOwed() {
	for i := len(e.owed) - 1; i >= 0; i-- {
		if end := e.owed[i]; !e.state.Runs(end.Op) || e.take(end) {
			e.owed = slices.Delete(e.owed, i, i+1)
			i = len(e.owed)
		}
	}
}

// take appends a happening if it can happen as things are.
func (e *Editor) take(s *timeline.Snap) bool {
	e.meter.Charge(workPerHappening)
	if !s.Needs.Holds(e.state.State, nil) || e.state.Stranded(s) != nil {
		return false
	}
	before := &e.saved[deepest]
	if before.CopyFrom(&e.state); !e.model.Apply(&e.state, s) {
		e.state.CopyFrom(before)
		return false
	}
	h := timeline.Happening{Snap: s}
	if len(s.Meetings) > 0 { // often at one end or the other
		h.Along = min(max(2*e.random.Float64()-0.5, 0), 1)
	}
	e.out = append(e.out, h)
	return true
}

// bring appends a happening after whatever it needs. If it fails, it changes nothing.
func (e *Editor) bring(s *timeline.Snap) bool {
	if e.take(s) {
		return true
	}
	return e.attempt(s, func() bool { return e.prepare(s) && e.takeInstead(s) })
}

// attempt does something for the sake of a happening, and takes it all back if that fails.
func (e *Editor) attempt(s *timeline.Snap, do func() bool) bool {
	depth := len(e.stack)
	if e.effort--; e.effort < 0 || depth >= deepest || slices.Contains(e.stack, s) {
		return false
	}
	e.saved[depth].CopyFrom(&e.state)
	taken, owed := len(e.out), len(e.owed)
	e.stack = append(e.stack, s)
	done := do()
	if e.stack = e.stack[:depth]; !done {
		e.state.CopyFrom(&e.saved[depth])
		e.out, e.owed = e.out[:taken], e.owed[:owed]
	}
	return done
}

// takeInstead is take, which first ends any running steps whose invariants are in the way.
func (e *Editor) takeInstead(s *timeline.Snap) bool {
	for !e.take(s) {
		if !slices.ContainsFunc(e.state.Running, func(o *timeline.Op) bool { return o != s.Op && threatens(s, o) && e.take(o.End) }) {
			return false
		}
	}
	return true
}

func threatens(s *timeline.Snap, o *timeline.Op) bool {
	return slices.ContainsFunc(s.Logic, func(effect task.Effect) bool {
		return slices.ContainsFunc(effect.Delete, func(f task.Fact) bool { return slices.Contains(o.Invariant.True, f) }) ||
			slices.ContainsFunc(effect.Add, func(f task.Fact) bool { return slices.Contains(o.Invariant.False, f) })
	})
}

// prepare meets the needs of a happening, and gives its movers a way to get there.
func (e *Editor) prepare(s *timeline.Snap) bool {
	if s.IsEnd() && !e.state.Runs(s.Op) && !e.bring(s.Op.Start) {
		return false
	}
	for range needRounds {
		if v := e.state.Stranded(s); v != nil && !e.free(v) || !e.meet(&s.Needs) {
			return false
		}
		if e.state.Stranded(s) == nil {
			return true
		}
	}
	return false
}

// free lets a mover move: by a driver, or by a step.
func (e *Editor) free(v *timeline.Mover) bool {
	ways := slices.Concat(v.Ops, v.Hops)
	o := ways[e.random.IntN(len(ways))]
	if o.IsDriver && e.attempt(o.Start, func() bool { return e.meet(&o.Start.Needs) && e.state.Steering(v) != nil }) {
		return true
	}
	return e.open(o.Start)
}

// open brings a happening about, and owes the end of a step that it starts.
func (e *Editor) open(s *timeline.Snap) bool {
	if !e.bring(s) {
		return false
	}
	if s.Op.End != nil && !s.IsEnd() {
		e.owed = append(e.owed, s.Op.End)
	}
	return true
}

// meet makes a condition true.
func (e *Editor) meet(c *task.Condition) bool {
	for range needRounds {
		if c.Holds(e.state.State, nil) {
			return true
		}
		count := len(c.True) + len(c.False)
		for i, first := 0, e.random.IntN(count+1); i < count; i++ {
			var l task.Literal
			if at := (first + i) % count; at < len(c.True) {
				l = c.True[at].Holds()
			} else {
				l = c.False[at-len(c.True)].Fails()
			}
			if !l.In(e.state.Facts) && !e.achieve(e.model.Achievers[l], func() bool { return l.In(e.state.Facts) }) {
				return false
			}
		}
		for _, comparison := range c.Comparisons {
			if !e.raise(comparison) {
				return false
			}
		}
		for _, choice := range c.Choices {
			holds := func(c task.Condition) bool { return c.Holds(e.state.State, nil) }
			if len(choice) == 0 || !slices.ContainsFunc(choice, holds) && !e.meet(&choice[e.random.IntN(len(choice))]) {
				return false
			}
		}
	}
	return c.Holds(e.state.State, nil)
}

// raise repeats happenings that bring a comparison nearer to holding, until it does.
func (e *Editor) raise(c task.Comparison) bool {
	if c.Holds(e.state.Values, nil) {
		return true
	}
	var writers []*timeline.Snap
	c.Expr.Leaves(func(leaf *expr.Expr) { writers = append(writers, e.model.Writers[leaf.Index]...) })
	miss := func(values []float64) float64 {
		v := c.Expr.Eval(values, nil)
		if c.Relation == task.Zero {
			return max(v, -v)
		}
		return -v
	}
	for !c.Holds(e.state.Values, nil) {
		before, trial := miss(e.state.Values), e.state.Clone()
		helpful := slices.DeleteFunc(slices.Clone(writers), func(s *timeline.Snap) bool {
			trial.CopyFrom(e.state.State)
			task.Apply(s.Logic, nil, trial)
			return miss(trial.Values) >= before
		})
		if !e.achieve(helpful, func() bool { return !(miss(e.state.Values) >= before) }) {
			return false
		}
	}
	return true
}

type ranking struct {
	snap  *timeline.Snap
	price float64
}

// achieve tries those of some happenings that lack least, until one has done what was wanted.
func (e *Editor) achieve(achievers []*timeline.Snap, isDone func() bool) bool {
	const noise = 1.5 // more than 1, so that an achiever which lacks one thing more has a chance
	if e.effort--; e.effort < 0 {
		return false
	}
	ranked := e.ranked[len(e.stack)][:0]
	for _, s := range achievers {
		if lacks, possible := e.lacks(s); possible {
			ranked = append(ranked, ranking{s, float64(lacks) + noise*e.random.Float64()})
		}
	}
	e.meter.Charge(2 * len(achievers))
	slices.SortFunc(ranked, func(a, b ranking) int { return cmp.Compare(a.price, b.price) })
	e.ranked[len(e.stack)] = ranked
	for _, r := range ranked[:min(len(ranked), achieversTried)] {
		if e.open(r.snap) && isDone() {
			return true
		}
	}
	return false
}

// lacks counts the literals that stand between the state and a happening. It reports false if nothing gives one of them.
func (e *Editor) lacks(s *timeline.Snap) (count int, possible bool) {
	if s.IsEnd() && e.state.Runs(s.Op) {
		return -1, true
	}
	possible = !slices.Contains(e.stack, s) && !slices.Contains(e.stack, s.Op.Start)
	note := func(l task.Literal) {
		if !l.In(e.state.Facts) {
			count++
			possible = possible && slices.ContainsFunc(e.model.Achievers[l], func(other *timeline.Snap) bool {
				return other.Op != s.Op && (e.menu.gives(other, l) || e.state.Runs(other.Op))
			})
		}
	}
	for _, f := range s.Op.Start.Needs.True {
		note(f.Holds())
	}
	for _, f := range s.Op.Start.Needs.False {
		note(f.Fails())
	}
	return count, possible
}
