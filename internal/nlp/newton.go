package nlp

import "math"

// solver minimises, for a barrier weight μ, a softness δ and multiplier estimates ŷ, the merit
//
//	f(x) - μ Σ log(distance to a bound) + Σ min over s>0 of [-μ log s - ŷ(c-s) + (c-s)²/2δ]
//
// where s is 0, with no logarithm, for an equation. The merit is finite at infeasible points, so
// any start will do. Its gradient is exact; its Hessian uses duals that take their own Newton
// steps, which is what lets μ and δ fall quickly.
type solver struct {
	calculus
	barrier, softness float64
	objectiveScale    float64
	shift             float64 // the last multiple of I that made the matrix positive definite
	limits            []limit
	bounds            []bound
	x, trial          []float64
	gradient          []float64
	direction         []float64
	correction        []float64
}

// limit is the solver's state for one constraint, scaled to a gradient of about 1.
type limit struct {
	scale     float64
	estimate  float64 // ŷ
	dual      float64
	value     float64 // c
	slack     float64 // s
	force     float64 // minus the merit's slope by c
	stiffness float64
}

// bound keeps side·(x[row] - at) positive.
type bound struct {
	row      int32
	side, at float64
	dual     float64
}

func (b *bound) distance(x []float64) float64 { return b.side * (x[b.row] - b.at) }

// damping, times μ, weighs a pull toward the start that stops barriers from driving a variable
// that nothing else holds to infinity.
const damping = 0.05

func (s *solver) start(p *Problem, settings Settings) {
	s.prepare(p)
	s.barrier, s.softness, s.shift = 1e-2, 1e-2, 0
	if settings.Warm {
		s.barrier, s.softness = 3e-4, 3e-4
	}
	s.smoothing = s.barrier
	n := len(p.variables)
	s.x, s.trial, s.gradient = resize(s.x, n), resize(s.trial, n), resize(s.gradient, n)
	s.direction, s.correction = resize(s.direction, n), resize(s.correction, n)
	s.bounds = s.bounds[:0]
	for i, v := range p.variables {
		row, inset := s.row[i], min(s.barrier, (v.high-v.low)/4)
		s.x[row] = min(max(p.Value(v.node), v.low+inset), v.high-inset)
		for _, b := range [2]bound{{row: row, side: 1, at: v.low}, {row: row, side: -1, at: v.high}} {
			if !math.IsInf(b.at, 0) {
				b.dual = s.barrier / b.distance(s.x)
				s.bounds = append(s.bounds, b)
			}
		}
	}
	s.objectiveScale = 0
	if p.minimising {
		s.objectiveScale = 1 / max(p.nodes[p.objective].size, 1e-12)
	}
	s.evaluate(s.x)
	s.limits = resize(s.limits, len(p.constraints))
	for i, k := range p.constraints {
		l := &s.limits[i]
		l.scale = 1 / max(p.nodes[k.term].size, 1e-12)
		if !k.equality {
			l.dual = min(s.barrier/s.slackFor(l, l.scale*p.Value(k.term)), 1)
		}
	}
}

// slackFor returns the best s for an inequality's value c: the positive root of
// s² - (c - δŷ)s - μδ.
func (s *solver) slackFor(l *limit, c float64) float64 {
	b, product := c-s.softness*l.estimate, s.barrier*s.softness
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
		sum = s.objectiveScale * s.Value(s.objective)
	}
	for _, v := range x {
		sum += damping * s.barrier * v * v / 2
	}
	for i := range s.bounds {
		logs.add(s.bounds[i].distance(x))
	}
	for i, k := range s.constraints {
		l := &s.limits[i]
		gap := l.scale * s.Value(k.term)
		if !k.equality {
			slack := s.slackFor(l, gap)
			logs.add(slack)
			gap -= slack
		}
		sum += gap * (gap/(2*s.softness) - l.estimate)
	}
	return sum - s.barrier*(logs.sum+math.Log(logs.product))
}

// logSum adds logarithms by multiplying, since a logarithm is slow.
type logSum struct{ sum, product float64 }

func (l *logSum) add(v float64) {
	if l.product *= v; !(l.product > 1e-200 && l.product < 1e200) {
		l.sum, l.product = l.sum+math.Log(l.product), 1
	}
}

// step takes one damped Newton step. It returns the decrease that the full step promised.
func (s *solver) step() (decrement float64, moved bool) {
	merit := s.merit(s.x)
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
	fraction = s.search(merit, decrement, fraction)
	if fraction == 0 {
		s.evaluate(s.x)
		return decrement, false
	}
	s.stepDuals(fraction)
	s.x, s.trial = s.trial, s.x
	return decrement, true
}

func (s *solver) seed(weight func(l *limit) float64) {
	clear(s.adjoints)
	if s.minimising {
		s.adjoints[s.objective] = s.objectiveScale
	}
	for i, k := range s.constraints {
		s.adjoints[k.term] -= s.limits[i].scale * weight(&s.limits[i])
	}
}

func (s *solver) findGradient() {
	for i, k := range s.constraints {
		l := &s.limits[i]
		l.value = l.scale * s.Value(k.term)
		if k.equality {
			l.force, l.stiffness = l.estimate-l.value/s.softness, 1/s.softness
			continue
		}
		l.slack = s.slackFor(l, l.value)
		l.force = s.barrier / l.slack
		l.dual = max(l.dual, 1e-3*min(l.force, 1))
		l.stiffness = 1 / (l.slack/l.dual + s.softness)
	}
	s.seed(func(l *limit) float64 { return l.force })
	s.pullBack(s.gradient)
	for i, v := range s.x {
		s.gradient[i] += damping * s.barrier * v
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		s.gradient[b.row] -= b.side * s.barrier / b.distance(s.x)
	}
}

func (s *solver) factoriseHessian() bool {
	m := &s.matrix
	clear(m.entries)
	s.seed(func(l *limit) float64 { return l.dual })
	s.addCurvature()
	for i, k := range s.constraints {
		n, l := &s.nodes[k.term], &s.limits[i]
		m.addOuter(s.rowsOf(n), l.stiffness*l.scale*l.scale, s.gradientOf(n), s.gradientOf(n))
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		m.entries[m.base[b.row]+int(b.row)] += b.dual / b.distance(s.x)
	}
	least := damping * s.barrier
	if m.factorise(least) {
		return true
	}
	for s.shift = max(s.shift/4, least); s.shift < 1e20; s.shift *= 6 {
		if m.factorise(least + s.shift) {
			return true
		}
	}
	return false
}

// longestStep returns the fraction of the direction that stays inside the bounds, goes little
// past any inequality, and moves no variable by many times its scale.
func (s *solver) longestStep() float64 {
	fraction := 1.0
	for i, d := range s.direction {
		if reach := 2 + math.Abs(s.x[i]); math.Abs(d)*fraction > reach {
			fraction = reach / math.Abs(d)
		}
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		if change, room := b.side*s.direction[b.row], 0.995*b.distance(s.x); change*fraction < -room {
			fraction = -room / change
		}
	}
	for i, k := range s.constraints {
		l := &s.limits[i]
		change, room := l.scale*s.changes[k.term], 0.99*l.slack+s.softness*max(l.force, l.dual, 0.5)
		if !k.equality && change*fraction < -room {
			fraction = -room / change
		}
	}
	return fraction
}

// search backtracks until the merit falls enough, leaves the point in s.trial, and returns the
// fraction taken, or 0. After one failure it follows a parabola that bends with the constraints,
// since a straight step leaves a curved constraint and is punished for it.
func (s *solver) search(merit, decrement, longest float64) float64 {
	clear(s.correction)
	noise := 1e-14 * (1 + math.Abs(merit))
	fraction := longest
	for try := range 30 {
		bend := fraction * fraction / (longest * longest)
		for i, x := range s.x {
			s.trial[i] = x + fraction*s.direction[i] + bend*s.correction[i]
		}
		reached := math.NaN()
		if s.withinBounds(s.trial) {
			reached = s.merit(s.trial)
		}
		if reached <= merit-1e-4*fraction*decrement+noise {
			return fraction
		}
		if try > 0 || math.IsNaN(reached) || !s.findCorrection(fraction) {
			fraction *= 0.4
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

// findCorrection solves for the move that undoes the constraints' departure from their tangents
// at the trial point, and reports whether there is any.
func (s *solver) findCorrection(fraction float64) bool {
	curved := false
	for i, k := range s.constraints {
		n, l := &s.nodes[k.term], &s.limits[i]
		departure := l.scale*(n.value-fraction*s.changes[k.term]) - l.value
		if math.Abs(departure) < 1e-13 {
			continue
		}
		curved = true
		gradient := s.gradientOf(n)
		for j, row := range s.rowsOf(n) {
			s.correction[row] -= l.stiffness * departure * l.scale * gradient[j]
		}
	}
	if curved {
		s.matrix.solve(s.correction)
	}
	return curved
}

// stepDuals moves each dual to what the linear model predicts for the step taken, but keeps those
// of inequalities positive.
func (s *solver) stepDuals(fraction float64) {
	for i, k := range s.constraints {
		l := &s.limits[i]
		target := l.force - l.stiffness*l.scale*s.changes[k.term]
		if k.equality {
			l.dual += fraction * (target - l.dual)
		} else {
			l.dual = max(target, 0.01*l.dual)
		}
	}
	for i := range s.bounds {
		b := &s.bounds[i]
		target := (s.barrier - b.dual*b.side*s.direction[b.row]) / b.distance(s.x)
		central := s.barrier / b.distance(s.trial)
		b.dual = min(max(target, 0.01*b.dual, 1e-4*central), 1e6*central)
	}
}
