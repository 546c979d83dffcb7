// Package lp solves small dense linear programs with bounded variables, by the dual simplex method.
package lp

import (
	"math"
)

const (
	// slack is how far a variable may lie outside its bounds, and leastPivot the smallest entry that is divided by.
	slack, leastPivot = 1e-12, 1e-10
	// pivotsPerLine, times the rows and columns, caps the pivots, since degenerate ones might cycle.
	pivotsPerLine = 10
)

// Problem is to minimise a linear cost of variables that each lie between 0 and a finite limit, such that some affine
// functions of them are not negative. The zero value is empty.
type Problem struct {
	costs, limits []float64
	// table has a row for each basic variable, which gives it by the others, with the constant last.
	table []float64
	// Operations counts the arithmetic of all solves.
	Operations int
}

// Reset starts a problem with no rows, and takes over the two lists.
func (p *Problem) Reset(costs, limits []float64) {
	p.costs, p.limits, p.table = costs, limits, p.table[:0]
}

// Require adds the row constant + weights·x >= 0.
func (p *Problem) Require(weights []float64, constant float64) {
	p.table = append(append(p.table, weights...), constant)
}

// Solve returns an optimum, or false if it finds none. It uses up the problem.
func (p *Problem) Solve() ([]float64, bool) {
	n := len(p.costs)
	t := tableau{Problem: p, columns: n, rows: len(p.table) / (n + 1), flipped: make([]bool, n)}
	for i := range n + t.rows {
		t.labels = append(t.labels, i)
	}
	for j, cost := range p.costs { // with each variable at its cheaper bound, the basis is dual feasible
		if cost < 0 {
			t.flipColumn(j)
		}
	}
	for range pivotsPerLine * (n + t.rows + 1) {
		row := t.leaving()
		if row < 0 {
			return t.solution(), true
		}
		column := t.entering(row)
		if column < 0 {
			break
		}
		t.pivot(row, column)
	}
	return nil, false
}

// tableau keeps each variable that is not basic at 0, by measuring one at its limit down from there.
type tableau struct {
	*Problem
	columns, rows int
	// labels names the variable of each column and then of each row. Those from columns on are the rows' slacks.
	labels  []int
	flipped []bool
}

func (t *tableau) row(i int) []float64 { return t.table[i*(t.columns+1) : (i+1)*(t.columns+1)] }

func (t *tableau) flipColumn(j int) {
	t.flipped[j], t.costs[j] = true, -t.costs[j]
	for i := range t.rows {
		row := t.row(i)
		row[t.columns] += row[j] * t.limits[j]
		row[j] = -row[j]
	}
}

// leaving returns the row that is furthest out of bounds, turned so that it is below 0, or -1.
func (t *tableau) leaving() int {
	chosen, worst := -1, slack
	for i := range t.rows {
		value := t.row(i)[t.columns]
		excess := -value
		if label := t.labels[t.columns+i]; label < t.columns {
			excess = max(excess, value-t.limits[label])
		}
		if excess > worst {
			chosen, worst = i, excess
		}
	}
	if chosen >= 0 && t.row(chosen)[t.columns] > 0 {
		row, label := t.row(chosen), t.labels[t.columns+chosen]
		for j := range row {
			row[j] = -row[j]
		}
		row[t.columns] += t.limits[label]
		t.flipped[label] = !t.flipped[label]
	}
	return chosen
}

// entering returns the column that raises a row at the least cost, or -1. Of equals it takes the largest pivot.
func (t *tableau) entering(i int) int {
	row, chosen, least := t.row(i), -1, math.Inf(1)
	for j, weight := range row[:t.columns] {
		if weight < leastPivot {
			continue
		}
		if ratio := max(t.costs[j], 0) / weight; ratio < least || ratio == least && weight > row[chosen] {
			chosen, least = j, ratio
		}
	}
	return chosen
}

func (t *tableau) pivot(i, j int) {
	own := t.row(i)
	inverse := 1 / own[j]
	for k := range own {
		own[k] *= -inverse
	}
	own[j] = inverse
	substitute := func(row []float64) {
		if weight := row[j]; weight != 0 {
			row[j] = 0
			for k := range row {
				row[k] += weight * own[k]
			}
			t.Operations += len(row)
		}
	}
	for other := range t.rows {
		if other != i {
			substitute(t.row(other))
		}
	}
	substitute(t.costs)
	t.labels[j], t.labels[t.columns+i] = t.labels[t.columns+i], t.labels[j]
}

func (t *tableau) solution() []float64 {
	x := make([]float64, t.columns)
	for i, label := range t.labels[t.columns:] {
		if label < t.columns {
			x[label] = min(max(t.row(i)[t.columns], 0), t.limits[label])
		}
	}
	for j := range x {
		if t.flipped[j] {
			x[j] = t.limits[j] - x[j]
		}
	}
	return x
}
