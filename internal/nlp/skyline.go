package nlp

import "math"

// skyline is a symmetric matrix that stores, of each row, the entries from its first non-zero to
// the diagonal. Cholesky's method fills nothing outside them.
type skyline struct {
	first   []int32 // the first column of each row
	base    []int   // entry (i, j) is at base[i] + j
	entries []float64
	factor  []float64
}

// layOut sizes the matrix once first is set.
func (m *skyline) layOut() {
	m.base = resize(m.base, len(m.first))
	total := 0
	for i, first := range m.first {
		m.base[i] = total - int(first)
		total += i - int(first) + 1
	}
	m.entries, m.factor = resize(m.entries, total), resize(m.factor, total)
}

// sparse is a vector with values in some rows, which rise.
type sparse struct {
	rows   []int32
	values []float64
}

// addOuter adds weight·(u vᵀ + v uᵀ)/2, where v is given over the rows of u.
func (m *skyline) addOuter(weight float64, u sparse, v []float64) {
	entries := m.entries
	for a, i := range u.rows {
		base, ua, va := m.base[i], weight/2*u.values[a], weight/2*v[a]
		for b, j := range u.rows[:a+1] {
			entries[base+int(j)] += ua*v[b] + va*u.values[b]
		}
	}
}

// addSquare adds weight·u uᵀ.
func (m *skyline) addSquare(weight float64, u sparse) {
	entries, values := m.entries, u.values[:len(u.rows)]
	for a, i := range u.rows {
		base, ua := m.base[i], weight*values[a]
		for b, j := range u.rows[:a+1] {
			entries[base+int(j)] += ua * values[b]
		}
	}
}

// addProduct adds weight·(u vᵀ + v uᵀ).
func (m *skyline) addProduct(weight float64, u, v sparse) {
	for a, i := range u.rows {
		ua := weight * u.values[a]
		for b, j := range v.rows {
			product := ua * v.values[b]
			if i == j {
				product *= 2
			}
			m.entries[m.base[max(i, j)]+int(min(i, j))] += product
		}
	}
}

// pivotRounding, times a diagonal entry, is added to it, so that rounding does not make an
// ill-conditioned matrix seem indefinite.
const pivotRounding = 1e-14

// factorise computes the Cholesky factor of the matrix plus shift·diag(weights), and reports whether that sum
// is positive definite.
func (m *skyline) factorise(shift float64, weights []float64) bool {
	for i, first := range m.first {
		row := m.factor[m.base[i]+int(first) : m.base[i]+i+1]
		copy(row, m.entries[m.base[i]+int(first):])
		last := len(row) - 1
		diagonal := row[last] + shift*weights[i] + pivotRounding*math.Abs(row[last])
		for j := int(first); j < i; j++ {
			from := int(max(first, m.first[j]))
			above := m.factor[m.base[j]+from : m.base[j]+j]
			own := row[from-int(first):][:len(above)]
			sum := row[j-int(first)]
			for k, v := range above {
				sum -= v * own[k]
			}
			sum *= m.factor[m.base[j]+j]
			row[j-int(first)] = sum
			diagonal -= sum * sum
		}
		if !(diagonal > 0) {
			return false
		}
		row[last] = 1 / math.Sqrt(diagonal) // stored inverted, since it only ever divides
	}
	return true
}

// solve overwrites x with the solution of the factorised system whose right side it holds.
func (m *skyline) solve(x []float64) {
	for i, first := range m.first {
		sum := x[i]
		for k, v := range m.factor[m.base[i]+int(first) : m.base[i]+i] {
			sum -= v * x[int(first)+k]
		}
		x[i] = sum * m.factor[m.base[i]+i]
	}
	for i := len(m.first) - 1; i >= 0; i-- {
		first := int(m.first[i])
		x[i] *= m.factor[m.base[i]+i]
		for k, v := range m.factor[m.base[i]+first : m.base[i]+i] {
			x[first+k] -= v * x[i]
		}
	}
}

// A new slice has one spare element in headroom, since the next problem is often a little larger.
const headroom = 4

// resize returns n zeros, in s's memory if they fit.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/headroom)
	}
	s = s[:n]
	clear(s)
	return s
}
