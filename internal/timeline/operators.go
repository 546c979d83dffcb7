package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

func (m *Model) readActions() {
	var lock task.Fact
	if m.Sequential {
		lock = m.addFact("(no step runs)", true)
	}
	actionOf := func(d *task.Definition) *task.Action {
		return &task.Action{Schema: d.Schema, Objects: d.Objects, Params: d.Params, Definition: d}
	}
	for _, d := range m.Task.Definitions {
		if d.Schema.Setting {
			m.Setters[d.Start.Effects[0].Updates[0].Fluent] = actionOf(d)
		}
	}
	for _, d := range m.Task.Definitions {
		if d.Schema.Setting {
			continue
		}
		parts := d.Happenings()
		if d.Durative != nil {
			parts[task.AtEnd].Effects = d.Durative.Closing()
		}
		if m.Sequential {
			parts[task.AtStart].Pre = task.AllOf(d.Start.Pre, task.Condition{True: []task.Fact{lock}})
		}
		if m.Sequential && d.Durative != nil {
			parts[task.AtStart].Effects = append(slices.Clip(d.Start.Effects), task.Effect{Delete: []task.Fact{lock}})
			parts[task.AtEnd].Effects = append(slices.Clip(parts[task.AtEnd].Effects), task.Effect{Add: []task.Fact{lock}})
		}
		if d.Durative == nil {
			m.newOp(actionOf(d), parts[task.AtStart])
		} else {
			m.readDurative(actionOf(d), parts)
		}
	}
}

func (m *Model) newOp(action *task.Action, start task.Happening) *Op {
	o := &Op{ID: len(m.Ops), Action: action}
	if action != nil {
		o.Bounds = action.Params
		for p := range o.Bounds {
			o.Params = append(o.Params, expr.ParamAt(p))
		}
	}
	o.Start = m.newSnap(o, start)
	m.Ops = append(m.Ops, o)
	return o
}

func (m *Model) newSnap(o *Op, h task.Happening) *Snap {
	s := &Snap{Op: o}
	s.Pre, s.Numeric = m.split(h.Pre)
	for _, e := range task.Tidied(h.Effects) {
		logic, change := task.Effect{When: e.When, Add: e.Add, Delete: e.Delete}, task.Effect{When: e.When}
		for _, u := range e.Updates {
			switch {
			case m.isClock(u.Fluent) || !m.Task.Matters(u.Fluent):
			case m.IsOpen(u.Fluent):
				change.Updates = append(change.Updates, u)
			default:
				logic.Updates = append(logic.Updates, u)
			}
		}
		switch {
		case !m.readsOpen(&e.When):
			s.Logic = append(s.Logic, logic)
		case len(e.Add)+len(e.Delete) > 0: // logic cannot follow it, so it is kept from happening
			s.Numeric = s.Numeric.And(task.Not(e.When))
			continue
		}
		if change.Updates != nil {
			s.Changes = append(s.Changes, change)
		}
	}
	s.Needs = s.Pre
	return s
}

// readDurative restates the action in totals, with each control variable that it reads as one more parameter.
func (m *Model) readDurative(action *task.Action, parts []task.Happening) {
	duration := len(action.Params) - 1
	relative, bounds := spread(parts, action.Params)
	var controls []int
	parts[task.OverAll] = rewritten(parts[task.OverAll], func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
			if leaf.Op != expr.Fluent || m.Setters[leaf.Index] == nil {
				return nil
			}
			if !slices.Contains(controls, leaf.Index) {
				controls = append(controls, leaf.Index)
			}
			return expr.ParamAt(duration + 1 + slices.Index(controls, leaf.Index))
		})
	})
	step := motion.Totals{
		Flow:   m.mattering(parts[task.OverAll].Effects),
		Bounds: slices.Concat(bounds, slices.Repeat([]expr.Interval{expr.Everywhere()}, len(controls))),
	}
	for i := range parts {
		parts[i].Pre.Comparisons = slices.DeleteFunc(slices.Clone(parts[i].Pre.Comparisons), func(c task.Comparison) bool {
			return m.takeLimit(&step, c, i)
		})
	}
	step = motion.OverDuration(step, duration)
	for i := range parts {
		parts[i] = rewritten(parts[i], func(e *expr.Expr) *expr.Expr { return inUnknowns(e, step.Params) })
	}
	restated := slices.Clone(step.Params)
	for p, e := range relative {
		step.Params[p] = inUnknowns(e, restated)
	}
	o := m.newOp(action, parts[task.AtStart])
	o.End = m.newSnap(o, parts[task.AtEnd])
	o.Totals, o.Duration, o.Controls = step, duration, controls
	o.Invariant, o.Keeps = m.split(parts[task.OverAll].Pre)
	o.Steady = len(controls) > 0 || !step.Scaled && isSteady(step.Flow, duration)
	o.OnlyFlows = step.Scaled && onlyFlows(step, parts, duration)
	for _, l := range o.Invariant.Literals() {
		if !provides(o.Start.Logic, l) {
			o.Start.Needs = task.AllOf(o.Start.Needs, Holding(l))
		}
	}
}

func onlyFlows(step motion.Totals, parts []task.Happening, duration int) bool {
	only := !slices.ContainsFunc(step.Limits, func(e *expr.Expr) bool { return e.Has(expr.Div) })
	parts[task.OverAll].Effects = nil
	for _, h := range parts {
		rewritten(h, func(e *expr.Expr) *expr.Expr {
			only = only && !e.Any(func(leaf *expr.Expr) bool { return leaf.Op == expr.Param && leaf.Index != duration })
			return e
		})
	}
	rewritten(task.Happening{Effects: step.Flow}, func(e *expr.Expr) *expr.Expr {
		only = only && !e.Has(expr.Div)
		return e
	})
	return only
}

// mattering drops the changes to fluents that nothing reads.
func (m *Model) mattering(flow []task.Effect) []task.Effect {
	flow = task.Tidied(flow)
	for i := range flow {
		flow[i].Updates = slices.DeleteFunc(flow[i].Updates, func(u task.Update) bool { return !m.Task.Matters(u.Fluent) })
	}
	return task.Tidied(flow)
}

// takeLimit moves a comparison into the step's bounds or limits if it reads a parameter, and nothing that may differ
// from what it was at the start.
func (m *Model) takeLimit(step *motion.Totals, c task.Comparison, phase int) bool {
	varies := func(e *expr.Expr) bool { return e.Op == expr.Fluent && (m.IsOpen(e.Index) || phase != task.AtStart) }
	if !c.Expr.Has(expr.Param) || c.Expr.Any(varies) || c.Relation == task.NonZero {
		return false
	}
	e := structure.AsNorm(c.Expr)
	if c.Relation == task.Above {
		e = expr.Sum(e, expr.Constant(-motion.StrictMargin))
	}
	offset, weights, terms := task.Terms(e)
	switch {
	case len(terms) == 1 && terms[0].Op == expr.Param:
		allowed := expr.Exactly(-offset / weights[0])
		if c.Relation != task.Zero && weights[0] > 0 {
			allowed.High = math.Inf(1)
		} else if c.Relation != task.Zero {
			allowed.Low = math.Inf(-1)
		}
		if both := step.Bounds[terms[0].Index].Intersect(allowed); !both.IsEmpty() {
			step.Bounds[terms[0].Index] = both
		}
	case c.Relation == task.Zero:
		step.Rigid = append(step.Rigid, e)
	default:
		step.Limits = append(step.Limits, e)
	}
	return true
}

func inUnknowns(e *expr.Expr, params []*expr.Expr) *expr.Expr {
	changed := e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Op == expr.Param {
			return params[leaf.Index]
		}
		return nil
	})
	if changed.Equal(e) {
		return e
	}
	return expr.Bounds{}.Simplified(changed)
}

func rewritten(h task.Happening, change func(*expr.Expr) *expr.Expr) task.Happening {
	h.Pre, h.Effects = rewrittenCondition(h.Pre, change), task.Tidied(h.Effects)
	for i := range h.Effects {
		e := &h.Effects[i]
		e.When = rewrittenCondition(e.When, change)
		for j := range e.Updates {
			e.Updates[j].Amount = change(e.Updates[j].Amount)
		}
	}
	return h
}

func rewrittenCondition(c task.Condition, change func(*expr.Expr) *expr.Expr) task.Condition {
	c = c.And(task.Condition{})
	for i := range c.Comparisons {
		c.Comparisons[i].Expr = change(c.Comparisons[i].Expr)
	}
	for i, in := range c.Memberships {
		c.Memberships[i].X, c.Memberships[i].Y = change(in.X), change(in.Y)
	}
	for i, choice := range c.Choices {
		c.Choices[i] = make([]task.Condition, len(choice))
		for j := range choice {
			c.Choices[i][j] = rewrittenCondition(choice[j], change)
		}
	}
	return c
}

// isSteady reports whether each amount is the duration times something that reads no parameter.
func isSteady(flow []task.Effect, duration int) bool {
	for _, e := range flow {
		for _, u := range e.Updates {
			slope, rest, affine := expr.Normal(u.Amount).Affine(expr.Param, duration)
			if !affine || !rest.IsZero() || slope.Has(expr.Param) {
				return false
			}
		}
	}
	return true
}

// Holding returns the condition that a literal is true.
func Holding(l task.Literal) task.Condition {
	if l.IsPositive() {
		return task.Condition{True: []task.Fact{l.Fact()}}
	}
	return task.Condition{False: []task.Fact{l.Fact()}}
}

func provides(effects []task.Effect, l task.Literal) bool {
	return slices.ContainsFunc(effects, func(e task.Effect) bool { return slices.Contains(e.Literals(), l) })
}

// Restores reports whether the operator's end brings back a literal that its start took away, as it does a lock.
func (o *Op) Restores(l task.Literal) bool {
	return o.End != nil && provides(o.End.Logic, l) && provides(o.Start.Logic, l.Negated()) &&
		slices.Contains(o.Start.Pre.Literals(), l)
}

// leavesNoTrace reports whether a whole step changes nothing but what flows, and the cost.
func (m *Model) leavesNoTrace(o *Op) bool {
	for _, s := range o.Snaps() {
		for _, e := range slices.Concat(s.Logic, s.Changes) {
			if slices.ContainsFunc(e.Updates, func(u task.Update) bool { return m.Task.IsGuarded(u.Fluent) }) {
				return false
			}
			for _, l := range e.Literals() {
				// A fact that the start makes true and the end false is taken for a flag that the step runs.
				isFlag := provides(o.Start.Logic, l.Fact().Holds()) && provides(o.End.Logic, l.Fact().Fails())
				if !o.Restores(l) && !o.Restores(l.Negated()) && !isFlag {
					return false
				}
			}
		}
	}
	return true
}

// readTimetable makes an operator of each timed change to one atom.
func (m *Model) readTimetable() {
	for _, timed := range m.Task.Timetable {
		var changes []task.Effect
		for one := range slices.Chunk(timed.Add, 1) {
			changes = append(changes, task.Effect{Add: one})
		}
		for one := range slices.Chunk(timed.Delete, 1) {
			changes = append(changes, task.Effect{Delete: one})
		}
		for one := range slices.Chunk(timed.Updates, 1) {
			changes = append(changes, task.Effect{Updates: one})
		}
		for one := range slices.Chunk(changes, 1) {
			if s := m.newSnap(nil, task.Happening{Effects: one}); len(s.Changes)+len(task.Tidied(s.Logic)) > 0 {
				o := m.newOp(nil, task.Happening{Effects: one})
				o.IsTimed, o.Time = true, timed.Time
			}
		}
	}
}

// outlastTimetable returns the condition that every timed literal which undoes a part of the goal has happened.
func (m *Model) outlastTimetable() (passed task.Condition) {
	for _, o := range m.Ops {
		undoes := func(l task.Literal) bool { return provides(o.Start.Logic, l.Negated()) }
		if o.IsTimed && slices.ContainsFunc(m.Task.Goal.Literals(), undoes) {
			f := m.addFact("(a timed literal has happened)", false)
			o.Start.Logic, passed.True = append(o.Start.Logic, task.Effect{Add: []task.Fact{f}}), append(passed.True, f)
		}
	}
	return passed
}

// addRunningFacts lets logic alone pair each end with its start, and keep the timed literals of an atom in order.
func (m *Model) addRunningFacts() {
	require := func(s *Snap, l task.Literal, then task.Effect) {
		s.Pre, s.Needs = task.AllOf(s.Pre, Holding(l)), task.AllOf(s.Needs, Holding(l))
		s.Logic = task.Tidied(append(s.Logic, then))
	}
	for _, o := range m.Ops {
		if o.End != nil {
			o.running = m.addFact("(a step runs)", false)
			require(o.Start, o.running.Fails(), task.Effect{Add: []task.Fact{o.running}})
			require(o.End, o.running.Holds(), task.Effect{Delete: []task.Fact{o.running}})
		}
	}
	for _, chain := range m.timetable {
		for i, o := range chain {
			o.running, o.IsLast = m.addFact("(a timed literal is due)", i == 0), i+1 == len(chain)
		}
		for i, o := range chain {
			then := task.Effect{Delete: []task.Fact{o.running}}
			if i+1 < len(chain) {
				then.Add = []task.Fact{chain[i+1].running}
			}
			require(o.Start, o.running.Holds(), then)
		}
	}
}

func (m *Model) indexEffects() {
	m.Achievers, m.Writers = make([][]*Snap, 2*len(m.Task.Facts)), make([][]*Snap, len(m.fluents))
	for _, o := range m.Ops {
		for _, s := range o.Snaps() {
			for _, e := range s.Logic {
				for _, l := range e.Literals() {
					m.Achievers[l] = append(m.Achievers[l], s)
				}
				for _, u := range e.Updates {
					m.Writers[u.Fluent] = append(m.Writers[u.Fluent], s)
				}
			}
		}
	}
}
