package automaton

import (
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// binding gives each real parameter an expression in its place.
type binding []*expr.Expr

func (b binding) expression(e *expr.Expr) *expr.Expr {
	return e.Rewrite(func(part *expr.Expr) *expr.Expr {
		if part.Op == expr.Param {
			return b[part.Index]
		}
		return nil
	})
}

func (b binding) condition(c task.Condition) task.Condition {
	bound := task.Condition{True: c.True, False: c.False}
	for _, comparison := range c.Comparisons {
		comparison.Expr = b.expression(comparison.Expr)
		if comparison.Expr.Op != expr.Const || !comparison.Accepts(comparison.Expr.Value) {
			bound.Comparisons = append(bound.Comparisons, comparison)
		}
	}
	for _, m := range c.Memberships {
		m.X, m.Y = b.expression(m.X), b.expression(m.Y)
		bound.Memberships = append(bound.Memberships, m)
	}
	for _, choice := range c.Choices {
		alternatives := make([]task.Condition, len(choice))
		for i := range choice {
			alternatives[i] = b.condition(choice[i])
		}
		bound.Choices = append(bound.Choices, alternatives)
	}
	return bound
}

func (b binding) effects(effects []task.Effect) []task.Effect {
	return restated(effects, b, b.expression)
}

func restated(effects []task.Effect, b binding, amount func(*expr.Expr) *expr.Expr) []task.Effect {
	effects = slices.Clone(effects)
	for i := range effects {
		e := &effects[i]
		e.When, e.Updates = b.condition(e.When), slices.Clone(e.Updates)
		for j := range e.Updates {
			e.Updates[j].Amount = amount(e.Updates[j].Amount)
		}
	}
	return effects
}

// with returns the binding with one more parameter, the duration.
func (b binding) with(duration *expr.Expr) binding { return append(slices.Clip(b), duration) }

// rates divides continuous effects by the duration.
func (b binding) rates(flow []task.Effect) []task.Effect {
	last := len(b) - 1
	return restated(flow, b, func(amount *expr.Expr) *expr.Expr {
		if isProportional(amount, last) {
			return b[:last].with(expr.Constant(1)).expression(amount)
		}
		return expr.Call(expr.Div, b.expression(amount), b[last])
	})
}

func isProportional(e *expr.Expr, param int) bool {
	_, rest, affine := expr.Normal(e).Affine(expr.Param, param)
	return affine && rest.IsZero()
}

// Name returns an operator in the user's words, for messages.
func (m *Model) Name(operator int) string {
	op := &m.Operators[operator]
	switch {
	case op.Definition == nil:
		return "the goal"
	case op.IsEnd:
		return "the end of " + m.actionName(op.Definition)
	default:
		return m.actionName(op.Definition)
	}
}

func (m *Model) actionName(d *task.Definition) string {
	words := []string{d.Schema.Name}
	for _, v := range d.Schema.Parameters {
		if !v.Real {
			words = append(words, m.Task.Model.Objects[d.Objects[v.Slot]].Name)
		}
	}
	return "(" + strings.Join(words, " ") + ")"
}

func (b *builder) addAction(d *task.Definition) {
	start := Operator{Definition: d, Partner: -1, usage: b.written.Of(d, task.AtStart)}
	var params binding
	for i, bounds := range d.Params {
		if d.Durative == nil || i < len(d.Params)-1 {
			params = append(params, b.addParam(&start, bounds))
		}
	}
	if d.Durative != nil {
		b.addDurative(start, params)
		return
	}
	start.Pre = b.guard(task.AllOf(params.condition(d.Start.Pre), task.Condition{False: b.busy}))
	start.Effects = b.effects(append(params.effects(d.Start.Effects), task.Effect{Updates: resets(start.Params)}))
	b.Operators = append(b.Operators, start)
}

func (b *builder) addParam(op *Operator, bounds expr.Interval) *expr.Expr {
	op.Params = append(op.Params, Param{b.newFluent(0), bounds})
	return expr.FluentAt(op.Params[len(op.Params)-1].Fluent)
}

// resets clears the fluents of parameters that have served, so that they do not tell states apart.
func resets(params []Param) (updates []task.Update) {
	for _, p := range params {
		updates = append(updates, task.Update{Fluent: p.Fluent, Assign: true, Amount: expr.Constant(0)})
	}
	return updates
}

// timing says how a durative action gets its duration.
type timing struct {
	// atStart and later stand for the duration at the start, and from then on.
	atStart, later *expr.Expr
	// pre is what is left of the start's condition, and notes records there the values that the limits need.
	pre   task.Condition
	notes []task.Update
	// limits are what the end asks of the time that has elapsed, and deadlines say when it is overdue.
	limits, deadlines []task.Comparison
}

func (b *builder) addDurative(start Operator, params binding) {
	d, first := start.Definition, len(b.Operators)
	running, elapsed := b.newFact(), b.newFluent(0)
	b.running = append(b.running, running)
	occupied, during := append([]task.Fact{running}, b.busy...), task.Condition{True: []task.Fact{running}}
	timed := b.timingOf(&start, params, expr.FluentAt(elapsed))

	opening := params.with(timed.atStart)
	start.Partner = first + 1
	start.Pre = b.guard(task.AllOf(opening.condition(timed.pre), task.Condition{False: occupied}))
	start.Effects = b.effects(append(opening.effects(d.Start.Effects), task.Effect{Add: occupied, Updates: timed.notes}))

	later := params.with(timed.later)
	used := append(slices.Clone(start.Params), Param{Fluent: elapsed})
	for _, note := range timed.notes {
		used = append(used, Param{Fluent: note.Fluent})
	}
	invariant := later.condition(d.Durative.Invariant)
	b.Operators = append(b.Operators, start, Operator{
		Definition: d, IsEnd: true, Partner: first, usage: b.written.Of(d, task.AtEnd), Invariant: b.guard(invariant),
		Pre:     b.guard(task.AllOf(during, later.condition(d.Durative.End.Pre), task.Condition{Comparisons: timed.limits})),
		Effects: b.effects(append(later.effects(d.Durative.Closing()), task.Effect{Delete: occupied, Updates: resets(used)})),
	})

	name := b.actionName(d)
	clock := task.Effect{Updates: []task.Update{{Fluent: elapsed, Amount: expr.Constant(1)}}}
	b.addFlow("the step "+name, during, append(later.rates(d.Durative.Flow), clock))
	for _, part := range d.Durative.Invariant.Parts() {
		text := "the `over all` condition " + b.Task.ConditionText(&part) + " of " + name + " fails"
		b.addHazard(text, task.AllOf(during, task.Not(later.condition(part))), first+1)
	}
	for _, overdue := range timed.deadlines {
		b.addHazard(name+" cannot end when its duration is up", task.AllOf(during, task.Condition{Comparisons: []task.Comparison{overdue}}), first+1)
		b.Hazards[len(b.Hazards)-1].isDeadline = true
	}
}

// timingOf leaves a duration open until the step ends, unless the state dictates it or something reads it sooner.
func (b *builder) timingOf(start *Operator, params binding, elapsed *expr.Expr) (t timing) {
	d := start.Definition
	last := len(d.Params) - 1
	bounds := d.Params[last]
	recorded := func(value *expr.Expr) *expr.Expr {
		if value.Op == expr.Const {
			return value
		}
		t.notes = append(t.notes, task.Update{Fluent: b.newFluent(0), Assign: true, Amount: value})
		return expr.FluentAt(t.notes[len(t.notes)-1].Fluent)
	}
	limit := func(value *expr.Expr, sign float64, relation task.Relation) {
		t.limits = append(t.limits, task.Comparison{Expr: expr.Scale(sign, expr.Sub(elapsed, value)), Relation: relation})
		if sign < 0 {
			t.deadlines = append(t.deadlines, task.Comparison{Expr: expr.Sub(elapsed, value), Relation: task.Above})
		}
	}
	written, rest := durationLimits(d)
	dictated := slices.IndexFunc(written, func(l durationLimit) bool { return l.relation == task.Zero })
	switch t.pre = d.Start.Pre; {
	case bounds.Low == bounds.High:
		t.atStart = expr.Constant(bounds.Low)
		t.later = t.atStart
	case dictated >= 0:
		t.atStart = params.expression(written[dictated].value)
		t.later = recorded(t.atStart)
	case readsDurationEarly(d, rest):
		t.atStart = b.addParam(start, expr.Interval{Low: max(bounds.Low, min(b.Separation, bounds.High)), High: bounds.High})
		t.later = t.atStart
	default:
		t.atStart, t.later, t.pre = elapsed, elapsed, rest
		for _, l := range written {
			if value := params.expression(l.value); value.Op != expr.Const || l.relation == task.Above {
				limit(recorded(value), l.sign, l.relation)
			}
		}
		if bounds.Low > 0 {
			limit(expr.Constant(bounds.Low), 1, task.AtLeast)
		}
		if !math.IsInf(bounds.High, 1) {
			limit(expr.Constant(bounds.High), -1, task.AtLeast)
		}
		return t
	}
	limit(t.later, -1, task.Zero)
	return t
}

// durationLimit relates sign·(duration - value) to zero.
type durationLimit struct {
	value    *expr.Expr
	sign     float64
	relation task.Relation
}

// durationLimits parts the condition of a start into limits on the duration and the rest.
func durationLimits(d *task.Definition) (limits []durationLimit, rest task.Condition) {
	rest = d.Start.Pre
	rest.Comparisons = slices.DeleteFunc(slices.Clone(rest.Comparisons), func(c task.Comparison) bool {
		last := len(d.Params) - 1
		if !c.Expr.Reads(expr.Param, last) || c.Relation == task.NonZero {
			return false
		}
		slope, offset, affine := expr.Normal(c.Expr).Affine(expr.Param, last)
		weight, constant := slope.Constant()
		if !affine || !constant || weight == 0 {
			return false
		}
		limits = append(limits, durationLimit{expr.Scale(-1/weight, offset.Expr()), math.Copysign(1, weight), c.Relation})
		return true
	})
	return limits, rest
}

// readsDurationEarly reports whether anything but its limits needs the duration before the step ends.
func readsDurationEarly(d *task.Definition, pre task.Condition) (reads bool) {
	last := len(d.Params) - 1
	note := func(leaf *expr.Expr) { reads = reads || leaf.Op == expr.Param && leaf.Index == last }
	pre.Leaves(note)
	d.Durative.Invariant.Leaves(note)
	for _, e := range d.Start.Effects {
		e.When.Leaves(note)
		for _, u := range e.Updates {
			u.Amount.Leaves(note)
		}
	}
	for _, e := range d.Durative.Flow {
		e.When.Leaves(note)
		reads = reads || slices.ContainsFunc(e.Updates, func(u task.Update) bool { return !isProportional(u.Amount, last) })
	}
	return reads
}
