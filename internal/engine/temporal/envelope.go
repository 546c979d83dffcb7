package temporal

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// envelopes tells which actions another may have to come within (Cushing, Kambhampati, Mausam and Weld, "When is
// Temporal Planning Really Temporal?", 2007). The others lose next to nothing as whole steps, which still overlap
// once they are scheduled.
type envelopes struct {
	task    *task.Task
	windows *schedule.Windows
	// needed holds the literals that some step, event or axiom asks for, and brought those that something brings about.
	needed, brought task.LiteralSet
	// more and less hold the fluents of which some condition may ask for more, or for less.
	more, less []bool
}

func newEnvelopes(t *task.Task, windows *schedule.Windows) *envelopes {
	e := &envelopes{
		task: t, windows: windows, needed: t.NewLiteralSet(), brought: t.NewLiteralSet(),
		more: make([]bool, len(t.Fluents)), less: make([]bool, len(t.Fluents)),
	}
	note := func(pre *task.Condition, effects []task.Effect) {
		e.read(pre)
		for i := range effects {
			e.read(&effects[i].When)
			eachLiteral(effects[i].Add, effects[i].Delete, func(l task.Literal) { e.brought.Add(l) })
		}
	}
	for _, d := range t.Definitions {
		if note(&d.Start.Pre, d.Start.Effects); d.Durative != nil {
			note(&d.Durative.Invariant, nil)
			note(&d.Durative.End.Pre, d.Durative.End.Effects)
		}
	}
	for _, event := range t.Events {
		note(&event.When, event.Effects)
	}
	for _, forbidden := range t.Forbidden {
		allowed := task.Not(forbidden.When)
		note(&allowed, nil)
	}
	for i := range t.Axioms {
		note(&t.Axioms[i].When, []task.Effect{{Add: []task.Fact{t.Axioms[i].Fact}, Delete: []task.Fact{t.Axioms[i].Fact}}})
	}
	if windows != nil {
		for _, timed := range windows.Rest {
			note(&task.Condition{}, []task.Effect{timed.Effect})
		}
	}
	return e
}

func eachLiteral(holding, failing []task.Fact, visit func(l task.Literal)) {
	for _, f := range holding {
		visit(f.Holds())
	}
	for _, f := range failing {
		visit(f.Fails())
	}
}

func (e *envelopes) read(c *task.Condition) {
	c.Walk(func(part *task.Condition) {
		eachLiteral(part.True, part.False, func(l task.Literal) { e.needed.Add(l) })
		for _, comparison := range part.Comparisons {
			_, weights, terms := task.Terms(comparison.Expr)
			for i, term := range terms {
				either := term.Op != expr.Fluent || comparison.Relation > task.Above
				term.Leaves(func(leaf *expr.Expr) {
					if f := leaf.Index; leaf.Op == expr.Fluent {
						e.more[f], e.less[f] = e.more[f] || either || weights[i] > 0, e.less[f] || either || weights[i] < 0
					}
				})
			}
		}
	})
}

// has reports whether an action lends something while it runs, or needs something done before it can end.
func (e *envelopes) has(d *task.Definition, whole *task.Action) bool {
	return whole == nil || e.lends(d) || e.awaits(d)
}

// lends reports whether the start brings about something of use that the end takes back.
func (e *envelopes) lends(d *task.Definition) (lends bool) {
	for _, first := range d.Start.Effects {
		for _, last := range d.Durative.End.Effects {
			eachLiteral(first.Add, first.Delete, func(l task.Literal) {
				undoing := last.Add
				if l.IsPositive() {
					undoing = last.Delete
				}
				lends = lends || e.needed.Has(l) && slices.Contains(undoing, l.Fact())
			})
			for _, u := range first.Updates {
				change := u.Amount.Value
				if u.Assign || u.Amount.Op != expr.Const {
					change = 0
				}
				helps := e.more[u.Fluent] && change >= 0 || e.less[u.Fluent] && change <= 0
				lends = lends || helps && slices.ContainsFunc(last.Updates, func(v task.Update) bool { return v.Fluent == u.Fluent })
			}
		}
	}
	return lends
}

// awaits reports whether the end needs a fact that the step does not see to itself, and that may come in answer to its start.
func (e *envelopes) awaits(d *task.Definition) (awaits bool) {
	prompts := false
	for _, first := range d.Start.Effects {
		eachLiteral(first.Add, first.Delete, func(l task.Literal) { prompts = prompts || e.needed.Has(l) })
	}
	if end := &d.Durative.End.Pre; prompts {
		own := slices.Concat(d.Start.Pre.Literals(), d.Durative.Invariant.Literals())
		eachLiteral(end.True, end.False, func(l task.Literal) {
			awaits = awaits || e.brought.Has(l) && !e.windows.Covers(l.Fact()) && !slices.Contains(own, l)
		})
	}
	return awaits
}
