package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// A stage has up to mostAims, from aimDraws random states.
	mostAims = 16
	aimDraws = 2000
	// An angle that does not wrap is drawn within aimTurns of its value.
	aimTurns = 0.6
	// A projection has up to projections sweeps, with slopes over a probe of a cell. It ends once a sweep moves less than
	// settled cells. Each of its steps goes up to overshoot times too far, so as to end within a condition and not on its edge.
	projections = 25
	settled     = 1e-3
	overshoot   = 0.6

	workPerCondition = 8
)

// shortfall says how far some fluents are from meeting one condition, and is 0 if they do.
type shortfall func(values []float64) float64

// shortfallsOf lists those of a conjunction. Of each choice it takes an alternative at random.
func (p *Planner) shortfallsOf(c task.Condition, params []float64) (all []shortfall) {
	if ways := c.Ways(task.IsNumeric); len(ways) > 0 {
		c = ways[p.random.IntN(len(ways))]
	}
	for _, comparison := range c.Comparisons {
		all = append(all, func(values []float64) float64 {
			if value := comparison.Expr.Eval(values, params); !comparison.Accepts(value) {
				return value
			}
			return 0
		})
	}
	for _, m := range c.Memberships {
		all = append(all, func(values []float64) float64 {
			at := geom.Point{X: m.X.Eval(values, params), Y: m.Y.Eval(values, params)}
			if m.Shape.Contains(at, 0) != m.Outside {
				return 0
			}
			return at.Distance(m.Shape.NearestEdge(at))
		})
	}
	return all
}

// align brings what the controls assign, and any cargo that they push, into line with the other axes.
func (s *stage) align(state task.State) {
	for i := range s.controls {
		c := &s.controls[i]
		if c.op.Leg != nil || !c.op.Pre.Permits(state.Facts) {
			continue
		}
		for _, e := range c.op.Effects {
			if !e.When.Permits(state.Facts) {
				continue
			}
			for _, u := range e.Updates {
				if isDerivation(u) {
					state.Values[u.Fluent] = u.Amount.Eval(state.Values, c.rest)
				} else if f := s.pushedBy(c, u); f >= 0 {
					state.Values[u.Fluent] = s.start.Values[u.Fluent] + state.Values[f] - s.start.Values[f]
				}
			}
		}
		return
	}
}

func isDerivation(u task.Update) bool {
	return u.Assign && !u.Amount.Reads(expr.Fluent, u.Fluent) && u.Amount.Has(expr.Fluent)
}

// pushedBy returns the axis that changes just as a cargo's fluent does in an update, or -1.
func (p *Planner) pushedBy(c *control, u task.Update) int {
	for _, e := range c.op.Effects {
		for _, other := range e.Updates {
			if other.Fluent != u.Fluent && !other.Assign && other.Amount.Equal(u.Amount) && p.isAxis(other.Fluent) && p.isCargo(u.Fluent) {
				return other.Fluent
			}
		}
	}
	return -1
}

// project moves the axes of a state until it meets some conditions, by Kaczmarz's method, and returns how many
// cells that took. It is infinite if they cannot be met from there.
func (s *stage) project(state task.State, conditions []shortfall) (cells float64) {
	values, slopes := state.Values, make([]float64, len(s.axes))
	for range projections {
		moved := 0.0
		for _, condition := range conditions {
			s.meter.Charge(workPerCondition)
			s.align(state)
			value, steepness := condition(values), 0.0
			if value == 0 {
				continue
			}
			s.meter.Charge(workPerCondition * len(s.axes))
			for i, a := range s.axes {
				kept := values[a.fluent]
				values[a.fluent] += probe * s.units[a.fluent]
				s.align(state)
				slopes[i], values[a.fluent] = (condition(values)-value)/probe, kept
				steepness += a.ease() * slopes[i] * slopes[i]
			}
			if !(steepness > 0) {
				return math.Inf(1)
			}
			step := -value / steepness * (1 + overshoot*s.random.Float64())
			for i, a := range s.axes {
				change := step * a.ease() * slopes[i]
				if a.turn > 0 {
					change = max(-1, min(change, 1))
				}
				values[a.fluent], moved = values[a.fluent]+change*s.units[a.fluent], moved+math.Abs(change)
			}
		}
		if cells += moved; moved < settled {
			s.align(state)
			return cells
		}
	}
	return math.Inf(1)
}

// placeEase is how much more readily a projection moves a place than any other axis. A point on the vehicle is then
// brought to its site by a shift, which leaves the conditions on the headings alone.
const placeEase = 1000

func (a *axis) ease() float64 {
	if a.isPlace {
		return placeEase
	}
	return 1
}

// drawAims returns states in which the stage could end. The conditions may be on any point of the vehicle or of its
// load, so only whole states can be tested against the obstacles.
func (s *stage) drawAims(most int) (aims []task.State) {
	for draws := 0; draws < aimDraws && len(aims) < most; draws++ {
		state := s.inGear(s.start, s.gears[s.random.IntN(len(s.gears))])
		for _, a := range s.axes {
			reach := a.width() / 2 * float64(s.random.IntN(2))
			if a.turn > 0 {
				reach = aimTurns * a.turn
			} else if a.isPlace {
				reach = s.catalog.Scales.Extent / 2
			}
			state.Values[a.fluent] = s.catalog.Allowed[a.fluent].Clamp(state.Values[a.fluent] + reach*(2*s.random.Float64()-1))
		}
		conditions := s.shortfallsOf(s.op.Pre, s.op.Params)
		for _, later := range s.shortfallsOf(s.later, nil) {
			conditions = append(conditions, func(values []float64) float64 {
				return later(s.outcome(task.State{Values: values, Facts: state.Facts}).Values)
			})
		}
		if s.align(state); !math.IsInf(s.project(state, conditions), 1) && s.isSafe(state) && s.leavesRoom(state) {
			aims = append(aims, state)
		}
	}
	return aims
}

// isSafe reports whether no fatal hazard holds in a state.
func (p *Planner) isSafe(s task.State) bool {
	p.meter.Charge(workPerCondition * len(p.fatal))
	return !slices.ContainsFunc(p.fatal, func(c *task.Condition) bool { return c.Holds(s, nil) })
}
