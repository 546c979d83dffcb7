package hybrid

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/lp"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// usualMargin is by how much an inequality is met, a hundred times the language's tolerance. leastMargin is for a
	// plan that has no room for that, and wideMargin for one that the validator follows a little differently.
	usualMargin, leastMargin, wideMargin = 1e-4, 1e-7, 1e-2
	// equalitySlack is by how much an equality may be missed, and timeSlack a separation.
	equalitySlack, timeSlack = 2e-8, 1e-10
	// A restoration from afar has so many steps, and one after a step of descent so many.
	restoreSteps, correctSteps = 24, 4
	descentSteps               = 80
	// The trust region starts at these radii, in units of each variable's scale, and keeps within the limits.
	restoreRadius, descentRadius = 1, 0.25
	leastRadius, mostRadius      = 1e-7, 8
	// A step is taken if it gains sufficientShare of what its model promised.
	sufficientShare = 0.05
	// A restoration gives up once a step of radius 1 promises to remove less than this share of the violation.
	hopelessShare = 0.02
	// In a linear program, violationPrice is that of the largest violation. Beside the cost, restPrice is that of moving a
	// variable, which leaves alone those that gain nothing.
	violationPrice, restPrice = 1e4, 1e-6
	// timeWeight makes the separations give way last.
	timeWeight = 10
)

// optimiser moves the waits and the parameters of a plan by sequential linear programming, in a trust region. The best
// switching times mostly lie at a vertex of their conditions, where that converges as Newton's method does. Each step of
// descent is followed by a restoration, so every point that it keeps is a plan.
type optimiser struct {
	sim   *automaton.Simulator
	meter *work.Meter
	lasts func() bool
	lp    lp.Problem
	// The rest belongs to the solve in hand.
	margin    float64
	variables []variable
	// weights holds that of each atom's limits, from where it was first met.
	weights map[int]float64
}

type variable struct{ low, high, scale float64 }

// point is a plan with its trace.
type point struct {
	plan []automaton.Happening
	automaton.Trace
	margin float64
	// violation is the largest that is beyond the slack, as weighted.
	violation float64
}

func eachValue(plan []automaton.Happening, visit func(variable int, value *float64)) {
	variable := 0
	for i := range plan {
		visit(variable, &plan[i].Wait)
		for j := range plan[i].Params {
			visit(variable+1+j, &plan[i].Params[j])
		}
		variable += 1 + len(plan[i].Params)
	}
}

func cloned(plan []automaton.Happening) []automaton.Happening {
	plan = slices.Clone(plan)
	for i := range plan {
		plan[i].Params = slices.Clone(plan[i].Params)
	}
	return plan
}

// begin sets up the variables of a plan, and returns its point within their bounds.
func (o *optimiser) begin(plan []automaton.Happening, margin float64) (point, bool) {
	o.margin, o.variables, o.weights = margin, o.variables[:0], map[int]float64{}
	mean := 0.0
	for _, h := range plan {
		mean += h.Wait / float64(len(plan))
	}
	const leastScale = 10 // in separations
	mean = max(mean, leastScale*o.sim.Separation)
	o.weights[-1] = timeWeight / mean
	for i, h := range plan {
		wait := variable{0, math.Inf(1), max(h.Wait, mean)}
		if i > 0 && o.sim.Interfere(plan[i-1].Operator, h.Operator) {
			wait.low = o.sim.Separation
		}
		o.variables = append(o.variables, wait)
		for j, p := range o.sim.Operators[h.Operator].Params {
			scale := min(p.Bounds.High-p.Bounds.Low, max(1, math.Abs(h.Params[j])))
			o.variables = append(o.variables, variable{p.Bounds.Low, p.Bounds.High, max(scale, leastRadius)})
		}
	}
	return o.moved(plan, make([]float64, len(o.variables)))
}

// moved returns the point that a step leads to.
func (o *optimiser) moved(plan []automaton.Happening, step []float64) (p point, ok bool) {
	p.plan, p.margin = cloned(plan), o.margin
	eachValue(p.plan, func(i int, value *float64) {
		v := o.variables[i]
		*value = min(max(*value+step[i]*v.scale, v.low), v.high)
	})
	if p.Trace, ok = o.sim.Trace(p.plan); !ok {
		return p, false
	}
	p.Limits = slices.Clone(p.Limits)
	o.meter.Charge(50 + 20*len(plan) + 4*len(p.Limits))
	for _, l := range p.Limits {
		if target, slack := o.target(l); !l.Advisory && l.Value < target-slack {
			if l.Slopes == nil {
				return p, false
			}
			p.violation = max(p.violation, o.weight(l)*(target-l.Value))
		}
	}
	return p, true
}

// target returns the value that a limit is to have, and how far below that it is still met.
func (o *optimiser) target(l automaton.Limit) (target, slack float64) {
	switch {
	case l.Advisory && l.Atom >= 0:
		return min(o.margin, l.Value), 0
	case l.Atom < 0:
		return 0, timeSlack
	case o.sim.Atoms[l.Atom].Exact:
		return 0, equalitySlack
	case o.margin == leastMargin && !o.sim.Atoms[l.Atom].IsStrict():
		return 0, equalitySlack
	default:
		return o.margin, o.margin / 2
	}
}

func (o *optimiser) weight(l automaton.Limit) float64 {
	if _, known := o.weights[l.Atom]; !known {
		o.weights[l.Atom] = 1 / max(o.size(l.Slopes), o.margin)
	}
	return o.weights[l.Atom]
}

// size returns the most that a quantity changes when one variable moves by its scale.
func (o *optimiser) size(slopes []float64) (size float64) {
	for i, slope := range slopes {
		size = max(size, math.Abs(slope)*o.variables[i].scale)
	}
	return size
}

// aim says what a step is for.
type aim uint8

const (
	feasibility aim = iota
	// boldDescent lowers the cost, and cautiousDescent does so within the advisory limits too.
	boldDescent
	cautiousDescent
)

// step solves the linear model at a point. It returns the step in units of the scales, and the violation that is left.
// Each variable is the difference of two, so that the program can prefer a short step.
func (o *optimiser) step(p point, radius float64, purpose aim) (step []float64, left float64, ok bool) {
	n, unit := len(o.variables), radius // the program is stated in a unit that keeps its numbers near 1
	costs, limits, row := make([]float64, 2*n+1), make([]float64, 2*n+1), make([]float64, 2*n+1)
	if purpose == feasibility {
		unit = min(p.violation, radius)
		costs[2*n], limits[2*n] = violationPrice, 2*p.violation/unit
	}
	size := o.size(p.Slopes)
	eachValue(p.plan, func(i int, value *float64) {
		v := o.variables[i]
		limits[i], limits[n+i] = min(radius, (v.high-*value)/v.scale)/unit, min(radius, (*value-v.low)/v.scale)/unit
		if costs[i], costs[n+i] = 1, 1; purpose != feasibility {
			slope := p.Slopes[i] * v.scale / size
			costs[i], costs[n+i] = restPrice+slope, restPrice-slope
		}
	})
	o.lp.Reset(costs, limits)
	for _, l := range p.Limits {
		if l.Slopes == nil || l.Advisory && purpose != cautiousDescent {
			continue
		}
		target, slack := o.target(l)
		weight, room := o.weight(l), l.Value-target
		if room < 0 && (room >= -slack || purpose != feasibility) {
			room = 0
		}
		worst := weight * room / unit
		for i, slope := range l.Slopes {
			row[i] = weight * slope * o.variables[i].scale
			row[n+i], worst = -row[i], worst+min(row[i]*limits[i], -row[i]*limits[n+i])
		}
		if row[2*n] = 1; worst < 0 {
			o.lp.Require(row, weight*room/unit)
		}
	}
	x, ok := o.lp.Solve()
	const operationsPerUnit = 8
	o.meter.Charge(50 + (o.lp.Operations+6*n*len(p.Limits))/operationsPerUnit)
	if o.lp.Operations = 0; !ok {
		return nil, 0, false
	}
	for i := range n {
		x[i] = (x[i] - x[n+i]) * unit
	}
	return x[:n], x[2*n] * unit, true
}

func length(step []float64) (most float64) {
	for _, x := range step {
		most = max(most, math.Abs(x))
	}
	return most
}

// restore moves a plan, or the beginning of one, until it meets its conditions with a margin.
func (o *optimiser) restore(plan []automaton.Happening, margin float64) (point, bool) {
	p, ok := o.begin(plan, margin)
	if !ok {
		return p, false
	}
	return o.correct(p, restoreSteps)
}

func (o *optimiser) correct(p point, steps int) (point, bool) {
	radius := float64(restoreRadius)
	for ; steps > 0 && p.violation > 0 && o.lasts(); steps-- {
		step, left, ok := o.step(p, radius, feasibility)
		promised := p.violation - left
		if !ok || promised < hopelessShare*min(radius, 1)*p.violation {
			break
		}
		if next, ok := o.moved(p.plan, step); ok && next.violation <= p.violation-sufficientShare*promised {
			p, radius = next, min(max(radius, 2*length(step)), mostRadius)
		} else {
			radius = length(step) / 4
		}
	}
	return p, p.violation == 0
}

// descend lowers the cost of a plan until a step promises less than a share of it, or the cutoff seems out of reach.
func (o *optimiser) descend(p point, accuracy, cutoff float64) point {
	if again, ok := o.begin(p.plan, p.margin); ok && again.violation == 0 {
		p = again
	}
	radius, purpose := descentRadius, boldDescent
	for range descentSteps {
		if o.size(p.Slopes) == 0 || radius < leastRadius || !o.lasts() {
			break
		}
		step, _, ok := o.step(p, radius, purpose)
		if !ok {
			break
		}
		promised := 0.0
		for i, x := range step {
			promised -= p.Slopes[i] * x * o.variables[i].scale
		}
		const hope = 8 // the steps like this one that may be left
		if promised <= accuracy*math.Abs(p.Cost) || p.Cost-hope*promised > cutoff {
			break
		}
		next, ok := o.moved(p.plan, step)
		if ok {
			next, ok = o.correct(next, correctSteps)
		}
		switch {
		case ok && next.Cost <= p.Cost-sufficientShare*promised:
			if next.Cost <= p.Cost-promised/2 {
				radius = min(2*radius, mostRadius)
			}
			p = next
		case purpose == boldDescent && slices.ContainsFunc(p.Limits, func(l automaton.Limit) bool { return l.Advisory }):
			purpose = cautiousDescent
		default:
			radius = length(step) / 4
		}
	}
	return p
}
