package nlp

import "math"

// solver minimises, for a barrier parameter μ, a penalty parameter δ and multiplier estimates ŷ, the
// merit function
//
//	f(x) - μ Σ log(distance to a bound) + Σ min over s>0 of [-μ log s - ŷ(c-s) + (c-s)²/2δ]
//
// where s is 0, with no logarithm, for an equation. The merit is finite at infeasible points, so
// any start will do. Its gradient is exact; its Hessian uses duals that take their own Newton
// steps, which is what lets μ and δ fall quickly.
type solver struct {
	calculus
	barrier, penalty float64
	objectiveScale   float64
	shift            float64 // the last inertia correction
	proximity        float64 // added to the diagonal, to keep the steps short
	tuning           tuning
	patient          bool
	// current is the merit at x, or NaN unless the slots and the trial slacks are those of x.
	current    float64
	goal       int32 // the objective's slot
	states     []constraintState
	bounds     []bound
	weights    []float64 // of each row, in the damping and the inertia correction
	x, trial   []float64
	gradient   []float64
	direction  []float64
	correction []float64
}

// constraintState is the solver's state for one constraint, scaled to a gradient of about 1.
type constraintState struct {
	slot       int32
	equality   bool
	scale      float64
	unit       float64 // that in which its violation is judged
	estimate   float64 // ŷ
	dual       float64
	value      float64 // c
	slack      float64 // s
	trialSlack float64 // s where the merit was last taken
	multiplier float64 // the first-order multiplier estimate: minus the merit's slope by c
	curvature  float64 // the merit's second derivative by c, in primal-dual form
}

// bound keeps side·(x[row] - at) positive.
type bound struct {
	row      int32
	side, at float64
	dual     float64
}

func (b *bound) distance(x []float64) float64 { return b.side * (x[b.row] - b.at) }

// damping, times μ, weighs a proximal term: a pull toward the start that stops barriers from
// driving a variable that nothing else holds to infinity.
const damping = 0.05

const (
	// coldBarrier and warmBarrier are the first μ and δ. A large one centres a rough start, and a
	// small one keeps a good start where it is.
	coldBarrier = 1e-2
	warmBarrier = 3e-4
	// redrawnBarrier is that of a trajectory which a shot or a solve has just left.
	redrawnBarrier = 1e-5
	// mostInset caps, as a share of its range, how far a variable starts inside a bound. It is under
	// a half, so that the two insets never cross.
	mostInset = 0.25
	// leastSize keeps the scale of a flat objective or constraint finite.
	leastSize = 1e-12
	// stiffness scales the other constraints once some are softened.
	stiffness = 5
)

// Where large violations are expected, δ starts so large that they weigh only violationShare times as much
// as the barrier. With more, each step would end at the next bound.
const (
	violationShare = 10
	// A δ above μ is divided by penaltyFall each round, and μ waits for it.
	penaltyFall = 30
)

func (s *solver) start(p *Problem, settings Settings) {
	s.prepare(p)
	if s.tuning = usual; settings.Chained {
		s.tuning = chained
	}
	s.barrier, s.penalty, s.shift = coldBarrier, coldBarrier, 0
	if settings.Warm {
		s.barrier, s.penalty = warmBarrier, warmBarrier
	}
	if settings.Warm && settings.Chained && !settings.Patient {
		s.barrier, s.penalty = redrawnBarrier, redrawnBarrier
	}
	s.smoothing, s.proximity, s.patient = s.barrier, 0, settings.Patient
	n := len(p.variables)
	s.x, s.trial, s.gradient = resize(s.x, n), resize(s.trial, n), resize(s.gradient, n)
	s.direction, s.correction = resize(s.direction, n), resize(s.correction, n)
	s.bounds = s.bounds[:0]
	s.weights = resize(s.weights, n)
	for i, v := range p.variables {
		s.weights[s.row[i]] = 1
		if v.isLifted {
			s.weights[s.row[i]] = s.tuning.liftedWeight
		}
		row, inset := s.row[i], min(s.barrier, mostInset*(v.high-v.low))
		s.x[row] = min(max(p.Value(v.node), v.low+inset), v.high-inset)
		for _, b := range [2]bound{{row: row, side: 1, at: v.low}, {row: row, side: -1, at: v.high}} {
			if !math.IsInf(b.at, 0) {
				b.dual = s.barrier / b.distance(s.x)
				s.bounds = append(s.bounds, b)
			}
		}
	}
	s.objectiveScale, s.current = 0, math.NaN()
	if p.minimising {
		s.goal = s.slot[p.objective]
		s.objectiveScale = 1 / max(p.nodes[p.objective].size, leastSize)
		if settings.Weight > 0 {
			s.objectiveScale *= settings.Weight
		}
	}
	s.evaluate(s.x)
	s.states = resize(s.states, len(p.constraints))
	squares := 0.0
	for i, k := range p.constraints {
		l := &s.states[i]
		l.slot, l.equality = s.slot[k.term], k.equality
		l.scale, l.unit = 1/max(p.nodes[k.term].size, leastSize), 1
		if settings.Relative {
			l.unit = 1 / l.scale
		}
		if k.unit > 0 {
			l.scale = 1 / k.unit
		} else if p.softened {
			l.scale *= stiffness
		}
		violation := l.scale * k.violation(s.values[l.slot])
		squares += violation * violation
	}
	if settings.Persist && !settings.Warm {
		s.penalty = max(s.penalty, squares/(violationShare*s.barrier*float64(len(s.states)+len(s.bounds)+1)))
	}
	for i, k := range p.constraints {
		if l := &s.states[i]; !k.equality {
			l.dual = min(s.barrier/s.slackFor(l, l.scale*s.values[l.slot]), 1)
		}
	}
}

// slackFor returns the best s for an inequality's value c: the positive root of
// s² - (c - δŷ)s - μδ.
func (s *solver) slackFor(l *constraintState, c float64) float64 {
	b, product := c-s.penalty*l.estimate, s.barrier*s.penalty
	root := math.Sqrt(b*b + 4*product)
	if b > 0 {
		return (b + root) / 2
	}
	return 2 * product / (root - b)
}

// merit evaluates the graph at x. It returns NaN outside the bounds or a function's domain.
func (s *solver) merit(x []float64) float64 {
	s.evaluate(x)
	sum, logs := 0.0, logSum{product: 1}
	if s.minimising {
		sum = s.objectiveScale * s.values[s.goal]
	}
	for i, v := range x {
		sum += damping * s.barrier * s.weights[i] * v * v / 2
	}
	for i := range s.bounds {
		logs.add(s.bounds[i].distance(x))
	}
	halfInverse := 1 / (2 * s.penalty)
	for i := range s.states {
		l := &s.states[i]
		gap := l.scale * s.values[l.slot]
		if !l.equality {
			l.trialSlack = s.slackFor(l, gap)
			logs.add(l.trialSlack)
			gap -= l.trialSlack
		}
		sum += gap * (gap*halfInverse - l.estimate)
	}
	return sum - s.barrier*(logs.sum+math.Log(logs.product))
}

// logSum adds logarithms by multiplying, since a logarithm is slow.
type logSum struct{ sum, product float64 }

// mostProduct and its inverse leave room for one more factor before a float64 overflows or underflows.
const mostProduct = 1e200

func (l *logSum) add(v float64) {
	l.product *= v
	if !(l.product > 1/mostProduct && l.product < mostProduct) {
		l.sum, l.product = l.sum+math.Log(l.product), 1
	}
}

// step takes one damped Newton step. It returns the squared Newton decrement, which is the
// decrease that the gradient promises for the full step.
func (s *solver) step() (decrement float64, moved bool) {
	merit := s.current
	if math.IsNaN(merit) {
		merit = s.merit(s.x)
	}
	s.differentiate()
	s.findGradient()
	if math.IsNaN(merit) || !s.factoriseHessian() {
		return 0, false
	}
	for i, g := range s.gradient {
		s.direction[i] = -g
	}
	s.matrix.solve(s.direction)
	for i, g := range s.gradient {
		decrement -= g * s.direction[i]
	}
	s.pushForward(s.direction)
	fraction := s.longestStep()
	s.stepNormDuals(fraction)
	fraction = s.lineSearch(merit, decrement, fraction)
	if fraction == 0 {
		s.current = s.merit(s.x)
		return decrement, false
	}
	s.stepDuals(fraction)
	s.x, s.trial = s.trial, s.x
	return decrement, true
}

// leastDualShare of its multiplier, or of 1 if that is less, is an inequality's least dual. One near
// zero would hide the constraint from the Newton matrix.
const leastDualShare = 1e-3

// findGradient also leaves the adjoints that weigh the Hessian.
func (s *solver) findGradient() {
	isGaussNewton, inverse := s.patient && s.isFar(), 1/s.penalty
	clear(s.adjoints)
	if s.minimising {
		s.adjoints[s.goal] = adjoint{s.objectiveScale, s.objectiveScale}
	}
	for i := range s.states {
		l := &s.states[i]
		if l.value = l.scale * s.values[l.slot]; l.equality {
			l.multiplier, l.curvature = l.estimate-l.value*inverse, inverse
		} else {
			l.slack, l.multiplier = l.trialSlack, s.barrier/l.trialSlack
			l.dual = max(l.dual, leastDualShare*min(l.multiplier, 1))
			l.curvature = l.dual / (l.slack + s.penalty*l.dual)
		}
		seed := &s.adjoints[l.slot]
		if seed.merit -= l.scale * l.multiplier; !l.equality || !isGaussNewton {
			seed.dual -= l.scale * l.dual
		}
	}
	s.pullBack()
	for i, v := range s.x {
		s.gradient[i] = s.adjoints[i].merit + damping*s.barrier*s.weights[i]*v
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		s.gradient[b.row] -= b.side * s.barrier / b.distance(s.x)
	}
}

// Inertia correction adds a multiple of the weights to the diagonal until it is positive definite. It starts from
// the last multiple over shiftDecay and multiplies by shiftGrowth. Larger factors need fewer
// factorisations, but overshoot, which shortens the step. At mostShift it gives up.
const (
	shiftDecay  = 4
	shiftGrowth = 6
	mostShift   = 1e20
)

// While a scaled violation is above farViolation, a Patient solve leaves out the equations' curvature, as
// Gauss and Newton do. The duals are then little more than the violations over δ, so that curvature would
// make the matrix indefinite, and the inertia correction would shorten every step to a crawl.
const farViolation = 0.02

func (s *solver) isFar() bool {
	_, scaled := s.violation()
	return scaled > farViolation
}

func (s *solver) factoriseHessian() bool {
	m := &s.matrix
	clear(m.entries)
	s.addCurvature()
	for i := range s.states {
		l := &s.states[i]
		m.addSquare(l.curvature*l.scale*l.scale, s.gradientOf(l.slot))
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		m.entries[m.base[b.row]+int(b.row)] += b.dual / b.distance(s.x)
	}
	least := damping*s.barrier + s.proximity
	if m.factorise(least, s.weights) {
		return true
	}
	for s.shift = max(s.shift/shiftDecay, least); s.shift < mostShift; s.shift *= shiftGrowth {
		if m.factorise(least+s.shift, s.weights) {
			return true
		}
	}
	return false
}

const (
	// The fraction-to-the-boundary rule: a step uses at most these shares of the distance to a bound
	// and of an inequality's slack. Nearer to 1 converges sooner, but may jam at the boundary.
	fractionToBound = 0.995
	fractionOfSlack = 0.99
	// An inequality may be overstepped by δ times its multiplier, counted as at least
	// leastOverstep, so that one with no slack does not block the step.
	leastOverstep = 0.5
)

// longestStep returns the fraction of the direction that stays inside the bounds, goes little
// past any inequality, and moves no variable by many times its scale.
func (s *solver) longestStep() float64 {
	fraction := 1.0
	for i, d := range s.direction {
		if reach := s.tuning.stepRadius + math.Abs(s.x[i]); math.Abs(d)*fraction > reach {
			fraction = reach / math.Abs(d)
		}
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		if change, room := b.side*s.direction[b.row], fractionToBound*b.distance(s.x); change*fraction < -room {
			fraction = -room / change
		}
	}
	for i := range s.states {
		l := &s.states[i]
		change, room := l.scale*s.changes[l.slot], fractionOfSlack*l.slack+s.penalty*max(l.multiplier, l.dual, leastOverstep)
		if !l.equality && change*fraction < -room {
			fraction = -room / change
		}
	}
	return fraction
}

const (
	// sufficientDecrease is the share of the promised decrease that the Armijo condition asks for.
	// It is the customary value, which refuses few steps that go downhill.
	sufficientDecrease = 1e-4
	// backtracking shortens a refused step. After mostBacktracks, about 1e-12 of it is left.
	backtracking   = 0.4
	mostBacktracks = 30
	// meritRounding is the relative rise in the merit that is put down to rounding.
	meritRounding = 1e-14
)

// lineSearch backtracks until the Armijo condition holds, leaves the point in s.trial, and returns
// the fraction taken, or 0. After one failure it follows a parabola with a second-order correction,
// since a straight step leaves a curved constraint and is punished for it (the Maratos effect).
func (s *solver) lineSearch(merit, decrement, longest float64) float64 {
	clear(s.correction)
	noise := meritRounding * (1 + math.Abs(merit))
	fraction := longest
	for try := range mostBacktracks {
		bend := fraction * fraction / (longest * longest)
		for i, x := range s.x {
			s.trial[i] = x + fraction*s.direction[i] + bend*s.correction[i]
		}
		reached := math.NaN()
		if s.withinBounds(s.trial) {
			reached = s.merit(s.trial)
		}
		if reached <= merit-sufficientDecrease*fraction*decrement+noise {
			s.current = reached
			return fraction
		}
		if try > 0 || math.IsNaN(reached) || !s.secondOrderCorrection(fraction) {
			fraction *= backtracking
		}
	}
	return 0
}

func (s *solver) withinBounds(x []float64) bool {
	for i := range s.bounds {
		if !(s.bounds[i].distance(x) > 0) {
			return false
		}
	}
	return true
}

// leastDeparture is the gap between a scaled constraint and its tangent that is put down to rounding.
const leastDeparture = 1e-13

// secondOrderCorrection solves for the move that undoes the constraints' departure from their
// tangents at the trial point, and reports whether there is any.
func (s *solver) secondOrderCorrection(fraction float64) bool {
	curved := false
	for i := range s.states {
		l := &s.states[i]
		departure := l.scale*(s.values[l.slot]-fraction*s.changes[l.slot]) - l.value
		if math.Abs(departure) < leastDeparture {
			continue
		}
		curved = true
		gradient := s.gradientOf(l.slot)
		for j, row := range gradient.rows {
			s.correction[row] -= l.curvature * departure * l.scale * gradient.values[j]
		}
	}
	if curved {
		s.matrix.solve(s.correction)
	}
	return curved
}

const (
	// A bound's dual stays between these multiples of its value on the central path, μ/distance, so
	// that the primal-dual Hessian does not stray far from the merit's own.
	leastCentrality = 1e-4
	mostCentrality  = 1e6
)

// stepDuals moves each dual to what the linear model predicts for the step taken, but keeps those
// of inequalities positive.
func (s *solver) stepDuals(fraction float64) {
	for i := range s.states {
		l := &s.states[i]
		target := l.multiplier - l.curvature*l.scale*s.changes[l.slot]
		if l.equality {
			l.dual += fraction * (target - l.dual)
		} else {
			l.dual = max(target, s.tuning.keptDual*l.dual)
		}
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		target := (s.barrier - b.dual*b.side*s.direction[b.row]) / b.distance(s.x)
		central := s.barrier / b.distance(s.trial)
		b.dual = min(max(target, s.tuning.keptDual*b.dual, leastCentrality*central), mostCentrality*central)
	}
}
