package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
)

// widestArc is the most, in radians, that a guess turns by in one part of a spell. The hull of such an arc is at most
// 8% of its radius too wide.
const widestArc = 0.8

func isArc(c current) bool { return c.op.Gait != nil && c.op.Gait.Helm != nil && c.op.Gait.Helm.IsPure }

// turnOf returns the angle by which a current that follows an arc turns in a share of its spell.
func (t *transcript) turnOf(c current, share float64) nlp.Term {
	turn := t.Affine(0, share, t.term(c.op.Gait.Turn(), c.unknowns))
	if c.share != noTerm {
		return t.Apply(expr.Mul, turn, c.share)
	}
	return turn
}

// arcsFor returns the number of parts of a spell in which only arcs feed back.
func (t *transcript) arcsFor(currents []current) int {
	most := 0.0
	for _, c := range currents {
		if isArc(c) {
			most = max(most, math.Abs(t.Value(t.turnOf(c, 1))))
		}
	}
	return int(min(1+most/widestArc, mostSteps))
}

// The series in θ² of sin(θ/2)/(θ/2) and of tan(θ/2)/(θ/2). Up to a quarter turn, the first is good to 1e-11.
var (
	chordSeries   = []float64{1, -1.0 / 24, 1.0 / 1920, -1.0 / 322560, 1.0 / 92897280, -1.0 / 40874803200}
	tangentSeries = []float64{1, 1.0 / 12, 1.0 / 100}
)

// followArcs takes a share of a spell in closed form. An arc that turns by θ has a chord along its middle heading, shorter
// than itself by sin(θ/2)/(θ/2). The result is the state with each mover where the tangents at its arc's ends cross.
func (t *transcript) followArcs(before []nlp.Term, currents []current, share float64) (control []nlp.Term) {
	stretched := func(slopes []slope, series []float64) []slope {
		slopes = slices.Clone(slopes)
		for _, c := range currents {
			if !isArc(c) {
				continue
			}
			turn := t.turnOf(c, share)
			square, factor := t.Apply(expr.Mul, turn, turn), t.Constant(series[len(series)-1])
			for _, coefficient := range slices.Backward(series[:len(series)-1]) {
				factor = t.Affine(coefficient, 1, t.Apply(expr.Mul, factor, square))
			}
			for i, s := range slopes {
				if s.op == c.op && t.MoverOf(s.fluent) != nil {
					slopes[i].change = t.Apply(expr.Mul, s.change, factor)
				}
			}
		}
		return slopes
	}
	first := t.slopes(currents)
	t.advance(before, stretched(first, tangentSeries), share/2)
	control = slices.Clone(t.terms)
	t.advance(before, stretched(t.slopes(currents), chordSeries), share)
	return control
}
