package validate

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Rates that read what moves are followed by the Runge-Kutta pair of Dormand and Prince, of orders 5 and 4, with
// Shampine's interpolant of order 4. Each step is one stretch, in which a fluent follows a quartic.

const (
	// relativeError and absoluteError limit the estimated error of one step. The estimate is that of the lower
	// order, so some thousands of steps still keep within a relative 1e-9.
	relativeError, absoluteError = 2e-12, 1e-15
	// A step grows and shrinks by at most these factors, and aims a little short.
	mostGrowth, mostShrinkage, caution = 10, 0.1, 0.9
	// shortestStep is the share of the clock, or of 1, below which a step makes no progress.
	shortestStep = 1e-15
	// rounding is the share of a value that is taken for noise.
	rounding = 0x1p-50
	// pulseShare is how much of its size a rate may hide between the stages; see hidesPulse.
	pulseShare = 1e-3
	// narrowestPulse is the share of the plan's length below which a step is not cut in search of a pulse.
	narrowestPulse = 1e-9
)

const stages = 7

var (
	// stageWeights holds the weights of the earlier slopes in each stage. The last stage is the step's end.
	stageWeights = [stages][stages]float64{
		1: {1.0 / 5},
		2: {3.0 / 40, 9.0 / 40},
		3: {44.0 / 45, -56.0 / 15, 32.0 / 9},
		4: {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		5: {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		6: {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	}
	stageMoments = [stages]float64{0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1}
	errorWeights = [stages]float64{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
	bendWeights  = [stages]float64{
		-12715105075.0 / 11282082432, 0, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,
		701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423,
	}
)

// variable is a fluent that the varying rates change or read.
type variable struct {
	key   string
	start float64
	// steady is the sum of its steady rates, and slopes has that of the others at each stage.
	steady float64
	slopes [stages]float64
}

// departure returns the weighted sum of how the slopes differ from the first, which is exactly 0 if they do not.
func (v *variable) departure(weights *[stages]float64) (sum float64) {
	for stage := 1; stage < stages; stage++ {
		if weights[stage] != 0 {
			sum += weights[stage] * (v.slopes[stage] - v.slopes[0])
		}
	}
	return sum
}

// pathOver returns the way of the variable through a step.
func (v *variable) pathOver(length float64) path {
	extra := v.departure(&stageWeights[stages-1])
	p := path{from: v.start, to: v.start + length*(v.steady+v.slopes[0]+extra)}
	p.bend = bend{-length * extra, length * (2*extra + v.slopes[0] - v.slopes[stages-1]), length * v.departure(&bendWeights)}
	if p.bend.size() <= rounding*max(math.Abs(p.from), math.Abs(p.to)) {
		p.bend = bend{}
	}
	return p
}

// integrator takes the steps of one replay.
type integrator struct {
	*replay
	variables []variable
	index     map[string]int
	// sampled holds the range of each varying rate's amounts over the stages.
	sampled []interval
	// stride is the length to try next.
	stride float64
	// hardest is the key of the fluent with the largest error in the latest step.
	hardest string
}

func (g *integrator) setUp(d *drive) {
	g.variables = g.variables[:0]
	clear(g.index)
	add := func(key string) {
		if _, known := g.index[key]; !known {
			g.index[key], g.variables = len(g.variables), append(g.variables, variable{key: key, start: g.state.values[key]})
		}
	}
	for _, c := range d.varying {
		add(c.key)
		for _, key := range c.reads {
			add(key)
		}
	}
	for i, c := range d.steady {
		if at, known := g.index[c.key]; known {
			g.variables[at].steady += d.amounts[i] / c.unit()
		}
	}
	g.sampled = slices.Grow(g.sampled[:0], len(d.varying))[:len(d.varying)]
}

// step finds the slopes over the longest time, up to the most, that keeps the error within its limit.
func (g *integrator) step(d *drive, most float64) (length float64, failure *Failure) {
	g.setUp(d)
	shortest := shortestStep * max(1, g.clock)
	for {
		length = min(g.stride, most)
		excess, undefined := g.attempt(d, length)
		factor := min(max(caution*math.Pow(excess, -0.2), mostShrinkage), mostGrowth)
		switch {
		case excess <= 1 && length > narrowestPulse*g.horizon && g.hidesPulse(d, length):
			g.stride = length / 2
		case excess <= 1 && length < g.stride: // which says nothing against the longer stride
			return length, nil
		case excess <= 1:
			g.stride = max(length*factor, shortest)
			return length, nil
		case length > shortest:
			g.stride = length * factor
		case undefined != nil:
			return 0, undefined
		default:
			return 0, g.refuse(fluentName(g.model, g.hardest) + " grows without bound, or changes too abruptly to be followed")
		}
	}
}

// attempt returns the error of a step as a multiple of its limit. That is infinite if a rate is undefined on the way.
func (g *integrator) attempt(d *drive, length float64) (excess float64, undefined *Failure) {
	defer g.restore()
	for stage := range stages {
		for i := range g.variables {
			v := &g.variables[i]
			value := v.start
			if stage > 0 {
				value += length * (stageMoments[stage]*(v.steady+v.slopes[0]) + v.departure(&stageWeights[stage]))
			}
			if !(math.Abs(value) <= math.MaxFloat64/2) {
				g.hardest = v.key
				return math.Inf(1), nil
			}
			g.state.values[v.key], v.slopes[stage] = value, 0
		}
		for i, c := range d.varying {
			amount, failure := c.check()
			if failure != nil {
				return math.Inf(1), failure
			}
			if stage == 0 {
				g.sampled[i] = only(amount)
			}
			g.sampled[i] = g.sampled[i].hull(only(amount))
			g.variables[g.index[c.key]].slopes[stage] += amount / c.unit()
		}
	}
	for i := range g.variables {
		v := &g.variables[i]
		limit := absoluteError + relativeError*max(math.Abs(v.start), math.Abs(g.state.values[v.key]))
		if share := math.Abs(length*v.departure(&errorWeights)) / limit; share > excess {
			excess, g.hardest = share, v.key
		} else if math.IsNaN(share) {
			excess, g.hardest = math.Inf(1), v.key
		}
	}
	return excess, nil
}

func (g *integrator) restore() {
	for i := range g.variables {
		g.state.values[g.variables[i].key] = g.variables[i].start
	}
}

// hidesPulse reports whether the bounds of a rate over the step reach far beyond all its samples. A brief pulse
// between two stages leaves no mark on the estimate of the error.
func (g *integrator) hidesPulse(d *drive, length float64) bool {
	defer g.rest()
	defer g.restore()
	for i := range g.variables {
		v := &g.variables[i]
		g.follow(v.key, v.pathOver(length))
	}
	for i, c := range d.varying {
		if !mayPulse(c.effect.Amount) {
			continue
		}
		seen, bounds := g.sampled[i], c.scope.enclose(c.effect.Amount, interval{0, 1}).value
		if c.effect.Kind == pddl.Decrease {
			bounds = bounds.negated()
		}
		hidden := max(bounds.high-seen.high, seen.low-bounds.low)
		allowed := absoluteError + relativeError*math.Abs(g.before[c.key])
		if hidden > seen.width()+pulseShare*seen.size() && hidden*length/c.unit() > allowed {
			g.hardest = c.key
			return true
		}
	}
	return false
}

// mayPulse reports whether an expression is more than a polynomial.
func mayPulse(n *pddl.Number) bool {
	return n.Kind == pddl.Call && n.Op != expr.Mul || slices.ContainsFunc(n.Args, mayPulse)
}

// follow makes a path the latest change of a fluent.
func (r *replay) follow(key string, p path) {
	r.before[key], r.state.values[key] = p.from, p.to
	if p.bend != (bend{}) {
		r.bends[key] = p.bend
	}
}
