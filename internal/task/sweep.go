package task

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// sweep finds the moments of a change at which a condition holds. A set of moments is a sorted
// run of disjoint closed spans on a stack; an open end is the next number inward.
type sweep struct {
	before, after State
	params        []float64
	stack         []geom.Span
	scratch       []geom.Span
}

// first returns the first moment at which c holds.
func (s *sweep) first(c *Condition, before, after State, params []float64) (moment float64, ok bool) {
	s.before, s.after, s.params, s.stack = before, after, params, s.stack[:0]
	if s.pushCondition(c); len(s.stack) == 0 {
		return 0, false
	}
	return s.stack[0].From, true
}

func (s *sweep) push(from, to float64) {
	if from, to = max(from, 0), min(to, 1); from <= to {
		s.stack = append(s.stack, geom.Span{From: from, To: to})
	}
}

func (s *sweep) pushCondition(c *Condition) {
	if !c.FactsHold(s.after.Facts) {
		return
	}
	base := len(s.stack)
	s.push(0, 1)
	for i := 0; i < len(c.Comparisons) && len(s.stack) > base; i++ {
		top := len(s.stack)
		s.pushComparison(c.Comparisons[i])
		s.intersect(base, top)
	}
	for i := 0; i < len(c.Memberships) && len(s.stack) > base; i++ {
		top := len(s.stack)
		s.pushMembership(c.Memberships[i])
		s.intersect(base, top)
	}
	for i := 0; i < len(c.Choices) && len(s.stack) > base; i++ {
		top := len(s.stack)
		for j := range c.Choices[i] {
			s.pushCondition(&c.Choices[i][j])
		}
		s.stack = s.stack[:top+len(geom.MergeSpans(s.stack[top:]))]
		s.intersect(base, top)
	}
}

// A value that had none before the change has its new one throughout.
func (s *sweep) pushComparison(c Comparison) {
	from, to := c.Expr.Eval(s.before.Values, s.params), c.Expr.Eval(s.after.Values, s.params)
	if from == to || !isFinite(from) || !isFinite(to) {
		if c.Accepts(to) {
			s.push(0, 1)
		}
		return
	}
	// Each relation is a closed band of values, or the rest.
	low, high := -pddl.Tolerance, pddl.Tolerance
	switch c.Relation {
	case AtLeast:
		high = math.Inf(1)
	case Above:
		low = math.Inf(-1)
	case Zero, NonZero:
	}
	base := len(s.stack)
	enter, leave := (low-from)/(to-from), (high-from)/(to-from)
	s.push(min(enter, leave), max(enter, leave))
	if c.Relation == Above || c.Relation == NonZero {
		s.complement(base)
	}
}

func (s *sweep) pushMembership(m Membership) {
	base := len(s.stack)
	from, to := m.point(s.before.Values, s.params), m.point(s.after.Values, s.params)
	if !isDefined(from) {
		from = to
	}
	if isDefined(to) {
		s.scratch = m.Shape.Spans(from, to, pddl.Tolerance, s.scratch[:0])
		s.stack = append(s.stack, s.scratch...)
	}
	if m.Outside {
		s.complement(base)
	}
}

// replace drops the stack's entries from base up to end.
func (s *sweep) replace(base, end int) { s.stack = append(s.stack[:base], s.stack[end:]...) }

// intersect replaces the sets that start at base and at top by what they share.
func (s *sweep) intersect(base, top int) {
	end := len(s.stack)
	for i, j := base, top; i < top && j < end; {
		a, b := s.stack[i], s.stack[j]
		s.push(max(a.From, b.From), min(a.To, b.To))
		if a.To < b.To {
			i++
		} else {
			j++
		}
	}
	s.replace(base, end)
}

func (s *sweep) complement(base int) {
	end, from := len(s.stack), 0.0
	for _, span := range s.stack[base:end] {
		s.push(from, math.Nextafter(span.From, -1))
		from = math.Nextafter(span.To, 2)
	}
	s.push(from, 1)
	s.replace(base, end)
}
