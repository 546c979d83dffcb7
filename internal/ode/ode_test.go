package ode

import (
	"math"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/expr"
)

var x, y, z = expr.FluentAt(0), expr.FluentAt(1), expr.FluentAt(2)

var call, number = expr.Call, expr.Constant

func minus(e *expr.Expr) *expr.Expr { return expr.Scale(-1, e) }

// equation gives the rates of the first variables, and the value of the first of all after a time.
type equation struct {
	name  string
	rates []*expr.Expr
	start []float64
	time  float64
	want  float64
}

// integral has x gather an expression of y, which is a clock.
func integral(name string, rate *expr.Expr, from, to, want float64) equation {
	return equation{name, []*expr.Expr{rate, number(1)}, []float64{0, from}, to - from, want}
}

var smooth = []equation{
	{"free fall", []*expr.Expr{y, z}, []float64{100, 3, -9.8}, 4, 100 + 12 - 4.9*16},
	{"decay", []*expr.Expr{minus(call(expr.Mul, y, x))}, []float64{5, 0.7}, 9, 5 * math.Exp(-6.3)},
	{"equilibrium", []*expr.Expr{expr.Sub(y, x)}, []float64{2, 2}, 7, 2},
	{"spring", []*expr.Expr{y, minus(x)}, []float64{1, 0}, 50, math.Cos(50)},
	{"toward a pole", []*expr.Expr{call(expr.Mul, x, x)}, []float64{1}, 0.9, 10},
	{"quadratic drag", []*expr.Expr{expr.Sub(number(1), call(expr.Pow, x, number(2)))}, []float64{0}, 2, math.Tanh(2)},
	{"Torricelli", []*expr.Expr{minus(call(expr.Sqrt, x))}, []float64{9}, 5, 0.25},
	{"rocket", []*expr.Expr{call(expr.Div, z, y), number(-1)}, []float64{0, 10, 3}, 8, 3 * math.Log(5)},
	integral("exp", call(expr.Exp, y), 0, 2, math.Exp(2)-1),
	integral("log", call(expr.Log, y), 1, math.E, 1),
	integral("sin", call(expr.Sin, y), 0, 9, 1-math.Cos(9)),
	integral("cos", call(expr.Cos, y), 0, 9, math.Sin(9)),
	integral("tan", call(expr.Tan, y), 0, 1, -math.Log(math.Cos(1))),
	integral("tanh", call(expr.Tanh, y), 0, 3, math.Log(math.Cosh(3))),
	integral("atan", call(expr.Atan, y), 0, 1, math.Pi/4-math.Ln2/2),
	integral("asin", call(expr.Asin, y), 0, 0.6, 0.6*math.Asin(0.6)-0.2),
	integral("acos", call(expr.Acos, y), 0, 0.6, 0.6*math.Acos(0.6)+0.2),
	integral("atan2", call(expr.Atan2, y, number(2)), 0, 2, math.Pi/2-math.Ln2),
	integral("a real power", call(expr.Pow, y, number(1.5)), 1, 4, 31/2.5),
	integral("a varying exponent", call(expr.Pow, number(2), y), 0, 3, 7/math.Ln2),
	integral("norm", call(expr.Norm, y, number(1)), 0, 1, (math.Sqrt2+math.Asinh(1))/2),
	integral("abs", call(expr.Abs, y), -1, 2, 2.5),
	integral("min", call(expr.Min, y, number(1)), 0, 3, 2.5),
	integral("max", call(expr.Max, y, number(1), minus(y)), -2, 2, 5),
}

// solve returns the final values and their derivatives by the first ones, and counts the steps.
func (e equation) solve(t *testing.T, start []float64, linearise bool) (values []float64, slopes [][]float64, steps int) {
	t.Helper()
	var rates []Rate
	for i, amount := range e.rates {
		rates = append(rates, Rate{i, amount})
	}
	s, values := Compile(rates, nil), slices.Clone(start)
	for i := range start {
		slopes = append(slopes, make([]float64, len(start)))
		slopes[i][i] = 1
	}
	for left := e.time; left > 0; steps++ {
		step, undefined := s.Expand(values, left)
		if undefined >= 0 || steps == 1000 {
			t.Fatalf("%s: stuck at %v", e.name, values)
		}
		if linearise {
			step = s.Linearise(step, func(int) bool { return true })
			before := slices.Clone(slopes)
			s.EachSensitivity(step, func(variable, input int, derivative float64) {
				slopes[variable] = slices.Clone(slopes[variable])
				for j := range start {
					slopes[variable][j] += derivative * before[input][j]
				}
			})
		}
		s.Move(values, step)
		left -= step
	}
	return values, slopes, steps
}

func TestSolutionsMatchClosedForms(t *testing.T) {
	singular := []equation{
		integral("the root of zero", call(expr.Sqrt, y), 0, 4, 16.0/3),
		{"drag from rest", []*expr.Expr{expr.Sub(number(1), call(expr.Mul, x, call(expr.Norm, x, y)))}, []float64{0, 0}, 2, math.Tanh(2)},
		{"an empty tank", []*expr.Expr{minus(call(expr.Sqrt, x))}, []float64{0}, 5, 0},
	}
	for _, e := range slices.Concat(smooth, singular) {
		if got, _, _ := e.solve(t, e.start, false); math.Abs(got[0]-e.want) > 1e-10*max(1, math.Abs(e.want)) {
			t.Errorf("%s: got %v, want %v", e.name, got[0], e.want)
		}
	}
}

func TestAPolynomialTakesOneStep(t *testing.T) {
	fall := smooth[0]
	fall.time = 1e6
	if _, _, steps := fall.solve(t, fall.start, true); steps != 1 {
		t.Errorf("took %d steps", steps)
	}
}

func TestSensitivitiesMatchDifferences(t *testing.T) {
	const h = 1e-6
	for _, e := range smooth {
		_, slopes, _ := e.solve(t, e.start, true)
		for j := range e.start {
			at := func(offset float64) []float64 {
				start := slices.Clone(e.start)
				start[j] += offset
				values, _, _ := e.solve(t, start, false)
				return values
			}
			above, below := at(h), at(-h)
			for i := range e.start {
				if want := (above[i] - below[i]) / (2 * h); !(math.Abs(slopes[i][j]-want) <= 1e-5*max(1, math.Abs(want))) {
					t.Errorf("%s: variable %d by %d is %v, want %v", e.name, i, j, slopes[i][j], want)
				}
			}
		}
	}
}

func TestAnUndefinedRateNamesItsVariable(t *testing.T) {
	s := Compile([]Rate{{0, number(1)}, {1, call(expr.Sqrt, z)}}, nil)
	if _, undefined := s.Expand([]float64{0, 0, -1}, 1); undefined != 1 {
		t.Errorf("got %d", undefined)
	}
}

func TestAnOutputLimitsTheStep(t *testing.T) {
	s := Compile([]Rate{{0, number(1)}}, []*expr.Expr{call(expr.Sin, x)})
	step, _ := s.Expand([]float64{0}, 100)
	if got := s.Output(0).At(step); step < 0.5 || math.Abs(got-math.Sin(step)) > 1e-11 {
		t.Errorf("sin(%v) is given as %v", step, got)
	}
}

func TestCrossings(t *testing.T) {
	for _, c := range []struct {
		name         string
		p            Polynomial
		level, limit float64
		want         []float64
	}{
		{"a line", Polynomial{1, 2}, 5, 9, []float64{2}},
		{"beyond the limit", Polynomial{1, 2}, 5, 1.9, nil},
		{"three roots, far from the limit", Polynomial{-6, 11, -6, 1}, 0, 1e7, []float64{1, 2, 3}},
		{"a graze", Polynomial{0, 2, -1}, 1 - 1e-10, 9, []float64{1 - 1e-5, 1 + 1e-5}},
		{"a near miss", Polynomial{0, 2, -1}, 1 + 1e-10, 9, nil},
		{"undefined", Polynomial{math.NaN(), 1}, 0, 9, nil},
	} {
		got := c.p.Crossings(nil, c.level, c.limit)
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
