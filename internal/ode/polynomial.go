package ode

import "math"

// Polynomial holds coefficients, the constant first. Its degree is at most that of the series.
type Polynomial []float64

// At returns the value at a time.
func (p Polynomial) At(t float64) (value float64) {
	for k := len(p) - 1; k >= 0; k-- {
		value = value*t + p[k]
	}
	return value
}

// Slope returns the derivative at a time.
func (p Polynomial) Slope(t float64) (slope float64) {
	for k := len(p) - 1; k >= 1; k-- {
		slope = slope*t + float64(k)*p[k]
	}
	return slope
}

// Crossings appends, in order, the times from 0 to the limit at which the value passes a level.
func (p Polynomial) Crossings(times []float64, level, limit float64) []float64 {
	if len(p) < 2 || !p.mayReach(level, limit) {
		return times
	}
	var room [order + 1]float64
	from, below := 0.0, p[0] < level
	for _, to := range append(p.Turns(room[:0], limit), limit) { // it is monotone between these
		if p.At(to) < level != below {
			times, below = append(times, p.solve(level, from, to, below)), !below
		}
		from = to
	}
	return times
}

// Turns appends, in order, the times from 0 to the limit at which the slope changes its sign.
func (p Polynomial) Turns(times []float64, limit float64) []float64 {
	if len(p) < 3 {
		return times
	}
	var slope series
	for k := 1; k < len(p); k++ {
		slope[k-1] = float64(k) * p[k]
	}
	return Polynomial(slope[:len(p)-1]).Crossings(times, 0, limit)
}

// FirstBelow returns when a value that does not start below a level first falls below it, if that is within the limit.
func (p Polynomial) FirstBelow(level, limit float64) (float64, bool) {
	var room [order]float64
	if times := p.Crossings(room[:0], level, limit); len(times) > 0 {
		return times[0], true
	}
	return 0, false
}

// mayReach is false if the terms that lead toward the level cannot cover the distance, or if any is undefined.
func (p Polynomial) mayReach(level, limit float64) bool {
	gap, most := level-p[0], 0.0
	toward := 1.0
	if gap <= 0 {
		toward = -1
	}
	for k := len(p) - 1; k >= 1; k-- {
		most = (most + max(toward*p[k], 0)) * limit
	}
	return most >= toward*gap
}

// solve finds the one crossing between two times, by Newton's method within a shrinking bracket.
func (p Polynomial) solve(level, low, high float64, rises bool) float64 {
	if len(p) == 2 {
		return min(max((level-p[0])/p[1], low), high)
	}
	const mostSteps, resolution = 200, 0x1p-50
	t := low
	for range mostSteps {
		excess := p.At(t) - level
		if excess < 0 == rises {
			low = t
		} else {
			high = t
		}
		next := t - excess/p.Slope(t)
		if math.Abs(next-t) <= resolution*t || high-low <= resolution*high {
			break
		}
		if t = next; !(low < next && next < high) {
			t = (low + high) / 2
		}
	}
	return t
}
