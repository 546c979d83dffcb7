package automaton

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// sensitivities holds the derivatives of the state by a plan's variables. They are total derivatives: those of the state
// at a happening or an event include the movement of that moment.
//
// Over a stretch of length τ with the transition matrix Φ and the final rates f, they become ΦS + f·dτ. A stretch that
// ends at the edge of an atom g has dτ = -∇g·ΦS / ∇g·f, and one that ends at a happening has the dτ which puts the clock
// on that happening's time. An effect then applies its Jacobian. The first part of the next stretch completes what is
// usually written as a saltation matrix.
type sensitivities struct {
	width int
	// rows has one for each fluent, which is nil for zeros. A row never changes once it is made.
	rows  [][]float64
	arena []float64
	tapes map[*expr.Expr]*tape
	// byFluent is all zeros between uses.
	byFluent []float64
	changes  []change
	// operations counts the arithmetic.
	operations int
}

type tape struct {
	*expr.Tape
	reads []int
}

// change is a new row for a fluent, or one to add to it.
type change struct {
	fluent int
	weight float64
	row    []float64
}

func (v *sensitivities) reset(fluents, width int) {
	if v.tapes == nil {
		v.tapes, v.rows, v.byFluent = map[*expr.Expr]*tape{}, make([][]float64, fluents), make([]float64, fluents)
	}
	clear(v.rows)
	v.width, v.operations = width, 0
}

func (v *sensitivities) newRow() []float64 {
	const rowsPerBlock = 64
	if len(v.arena) < v.width {
		v.arena = make([]float64, rowsPerBlock*v.width)
	}
	row := v.arena[:v.width:v.width]
	v.arena = v.arena[v.width:]
	v.operations += v.width
	return row
}

// plus returns a + weight·b.
func (v *sensitivities) plus(a []float64, weight float64, b []float64) []float64 {
	if b == nil || weight == 0 || !(math.Abs(weight) <= math.MaxFloat64) {
		return a
	}
	sum := v.newRow()
	copy(sum, a)
	for i, x := range b {
		sum[i] += weight * x
	}
	return sum
}

// unit returns the derivatives of one variable.
func (v *sensitivities) unit(variable int) []float64 {
	row := v.newRow()
	row[variable] = 1
	return row
}

// of returns the value and the derivatives of an expression.
func (v *sensitivities) of(e *expr.Expr, values []float64) (value float64, row []float64) {
	if e.Op == expr.Const {
		return e.Value, nil
	}
	t := v.tapes[e]
	if t == nil {
		t = &tape{expr.Compile(e), FluentsOf(e)}
		v.tapes[e] = t
	}
	value = t.Gradient(values, nil, 1, v.byFluent, nil)
	for _, f := range t.reads {
		row, v.byFluent[f] = v.plus(row, v.byFluent[f], v.rows[f]), 0
	}
	return value, row
}

// jump applies the Jacobian of some effects, in the state before them.
func (v *sensitivities) jump(effects []*task.Effect, s task.State) {
	v.changes = v.changes[:0]
	for _, e := range effects {
		for _, u := range e.Updates {
			_, row := v.of(u.Amount, s.Values)
			v.changes = append(v.changes, change{u.Fluent, 1, row})
		}
	}
	for _, e := range effects {
		for _, u := range e.Updates {
			if u.Assign {
				v.rows[u.Fluent] = nil
			}
		}
	}
	v.commit()
}

func (v *sensitivities) commit() {
	for _, c := range v.changes {
		v.rows[c.fluent] = v.plus(v.rows[c.fluent], c.weight, c.row)
	}
}

// transport applies the transition matrix of a stretch up to a time.
func (v *sensitivities) transport(m *mode, time float64) {
	v.changes = v.changes[:0]
	m.system.EachSensitivity(time, func(fluent, input int, derivative float64) {
		v.changes = append(v.changes, change{fluent, derivative, v.rows[input]})
	})
	v.commit()
}

// shift adds the effect of weight·row as dτ, at a time of a stretch.
func (v *sensitivities) shift(m *mode, time, weight float64, row []float64) {
	m.system.EachRate(time, func(fluent int, rate float64) { v.rows[fluent] = v.plus(v.rows[fluent], weight*rate, row) })
}
