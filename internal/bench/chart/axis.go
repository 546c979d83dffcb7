package chart

import "math"

// axis maps values to shares of its length. Its ends are whole numbers of steps.
type axis struct {
	isLog           bool
	low, high, step float64
}

// scaled is not finite for a value that the axis cannot show.
func (a axis) scaled(v float64) float64 {
	if a.isLog {
		return math.Log10(v)
	}
	return v
}

func (a axis) shows(v float64) bool { return math.Abs(a.scaled(v)) < 1e300 }

func (a axis) share(v float64) float64 { return (a.scaled(v) - a.low) / (a.high - a.low) }

// newAxis covers the values in some five steps: powers of ten, or 1, 2 or 5 times one, from zero.
func newAxis(isLog bool, values []float64) axis {
	a := axis{isLog: isLog}
	if isLog {
		a.low, a.high = math.Inf(1), math.Inf(-1)
	}
	for _, v := range values {
		if a.shows(v) {
			a.low, a.high = min(a.low, a.scaled(v)), max(a.high, a.scaled(v))
		}
	}
	if a.low > a.high {
		a.low = 0
	}
	if a.high-a.low < 1e-300 {
		a.high = a.low + 1
	}
	rough := (a.high - a.low) / 6
	a.step = math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if a.step < rough {
			a.step *= factor
		}
	}
	if isLog {
		a.step = max(a.step, 1)
	}
	a.low, a.high = math.Floor(a.low/a.step)*a.step, math.Ceil(a.high/a.step)*a.step
	return a
}

func (a axis) ticks() (values []float64) {
	for i := range int(math.Round((a.high-a.low)/a.step)) + 1 {
		v := a.low + float64(i)*a.step
		if a.isLog {
			v = math.Pow(10, v)
		}
		values = append(values, v)
	}
	return values
}

func (a axis) x(v float64) float64 { return left + width*a.share(v) }
func (a axis) y(v float64) float64 { return top + height*(1-a.share(v)) }

// rule draws a level line with its value at each tick of the upright axis.
func (c *canvas) rule(a axis) {
	for _, v := range a.ticks() {
		c.rect(left, a.y(v)-0.5, width, 1, "#ddd")
		c.text(left-6, a.y(v)+4, "end", Number(v))
	}
}
