package hybrid

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// mostFaults and mostLacks cap the lists of an explanation.
const mostFaults, mostLacks = 3, 3

// record keeps what tells why there is no plan.
type record struct {
	faults  map[automaton.Fault]int
	nearest *node
}

func (r *record) noteFault(fault automaton.Fault) {
	if !fault.Stops() || fault.Kind == automaton.Inapplicable {
		return
	}
	if r.faults == nil {
		r.faults = map[automaton.Fault]int{}
	}
	r.faults[fault]++
}

func (r *record) noteNode(n *node) {
	if r.nearest == nil || n.distance < r.nearest.distance {
		r.nearest = n
	}
}

// explain says how near the search came, and what most often ended its attempts.
func (p *planner) explain() (reasons []string) {
	if n := p.record.nearest; n != nil {
		reasons = append(reasons, p.describe(n))
	} else if parts := p.outOfReach(); len(parts) > 0 {
		reasons = append(reasons, "no action, process or event was found that leads toward "+p.model.Task.ListText(parts))
	}
	faults := slices.SortedFunc(maps.Keys(p.record.faults), func(a, b automaton.Fault) int {
		return cmp.Or(p.record.faults[b]-p.record.faults[a], int(a.Kind)-int(b.Kind), a.Index-b.Index)
	})
	// A missing value is a slip in the problem, however seldom it is met.
	slices.SortStableFunc(faults, func(a, b automaton.Fault) int {
		return count(b.Kind == automaton.Undefined) - count(a.Kind == automaton.Undefined)
	})
	told := map[automaton.FaultKind]int{}
	for _, fault := range faults {
		if told[fault.Kind]++; told[fault.Kind] <= mostFaults {
			reasons = append(reasons, "attempts ended because "+p.faultText(fault))
		}
	}
	return reasons
}

// outOfReach returns the parts of the goal that the relaxation does not reach from the initial state.
func (p *planner) outOfReach() (parts []task.Condition) {
	e := p.estimator
	clear(e.plans)
	if start, _ := p.sim.Start(); !math.IsInf(e.of(start).distance, 1) {
		return nil
	}
	for _, v := range e.vertices[e.goal].needs {
		if !math.IsInf(float64(e.costs[v]), 1) {
			continue
		}
		switch literal, test := task.Literal(v), e.vertices[v].test; {
		case test >= 0:
			parts = append(parts, task.Condition{Comparisons: []task.Comparison{e.tests[test].Comparison}})
		case int(v) >= 2*len(p.model.Task.Facts):
			parts = append(parts, task.Condition{Choices: p.model.Task.Goal.Choices})
		case literal.IsPositive():
			parts = append(parts, task.Condition{True: []task.Fact{literal.Fact()}})
		default:
			parts = append(parts, task.Condition{False: []task.Fact{literal.Fact()}})
		}
	}
	return parts
}

func (p *planner) describe(n *node) string {
	t := p.model.Task
	text := fmt.Sprintf("the nearest attempt got to time %.6g", p.model.Now(n.state))
	if unmet := slices.DeleteFunc(t.Goal.Parts(), func(c task.Condition) bool { return c.Holds(n.state, nil) }); len(unmet) > 0 {
		text += " without " + t.ListText(unmet)
	}
	var lacks []string
	for _, i := range n.tests {
		if c := &p.estimator.tests[i]; !c.isTrend && p.isWritten(c.Expr) && len(lacks) < mostLacks {
			lacks = append(lacks, fmt.Sprintf("%s by %.4g", t.ComparisonText(c.Comparison), math.Abs(c.Expr.Eval(n.state.Values, nil))))
		}
	}
	if len(lacks) > 0 {
		text += "; it missed " + strings.Join(lacks, ", ")
	}
	return text
}

// isWritten reports whether an expression reads only the user's own fluents.
func (p *planner) isWritten(e *expr.Expr) bool {
	return !e.Any(func(part *expr.Expr) bool { return part.Op == expr.Fluent && part.Index >= len(p.model.Task.Fluents) })
}

func (p *planner) faultText(fault automaton.Fault) string {
	t := p.model.Task
	switch fault.Kind {
	case automaton.Breach:
		return p.model.Hazards[fault.Index].Text
	case automaton.Undefined:
		if fault.Index >= len(t.Fluents) {
			return "a duration has no value"
		}
		if math.IsNaN(t.Init.Values[fault.Index]) {
			return "a rate or an effect needs " + t.Fluents[fault.Index].Name + ", which the problem gives no value"
		}
		return "a rate or an effect on " + t.Fluents[fault.Index].Name + " has no value"
	case automaton.Chatter:
		if a := &p.model.Atoms[fault.Index]; p.isWritten(a.Expr) {
			return "the model switches without end at " + t.ComparisonText(a.Comparison)
		}
		return "the model switches without end"
	default:
		return "a fluent grows without bound, or its equation is too stiff to be followed"
	}
}
