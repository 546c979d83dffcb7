package edit

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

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
