package timeline

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// headings is the number of directions in which a gait is sampled. Those of a box's corners are among them.
	headings = 32
	// The least time of a move is sought between these, by so many bisections of its logarithm.
	shortestTime, longestTime = 1e-9, 1e9
	timeBisections            = 44
	// aimingSteps caps the Gauss-Newton steps toward a move. One is enough where the flow is affine.
	aimingSteps = 6
	// slight is the relative size of a difference that is put down to rounding.
	slight = 1e-7
)

// Slowings are the multiples of its least time in which a move is sampled for what it uses up.
var Slowings = [...]float64{1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.3, 3, 4, 6, 10}

// Gait says how an operator moves a point, as sampled in the initial state.
type Gait struct {
	Mover *Mover
	// Pace is the least time for a unit of length in the slowest direction.
	Pace float64
	// Reach is the longest move that the bounds on its displacement allow a step, in the worst direction.
	Reach float64
	// Ceilings are at least zero unless the move is too fast. The other limits are floors: an operator with one, or
	// with an equation, is Strict, and cannot simply go slower.
	Ceilings []*expr.Expr
	Strict   bool
	// Slowest indexes the last of the Slowings that the floors allow.
	Slowest int
	// Helm is nil if the mover can set off in any direction.
	Helm *Helm

	x, y *expr.Expr
	// paces is nil if the pace is the same in every direction.
	paces []float64
	// limits holds those of the operator's that the others do not imply.
	limits []*expr.Expr
}

// Time returns the least time that a move takes.
func (g *Gait) Time(move geom.Point) float64 {
	length := math.Sqrt(move.Dot(move))
	if g.paces == nil || length == 0 {
		return length * g.Pace
	}
	// The move is a sum of the two sampled directions beside it, and the time is convex.
	const step = 2 * math.Pi / headings
	turn := math.Atan2(move.Y, move.X)/step + headings
	k, past := int(turn), (turn-math.Floor(turn))*step
	return length * (g.paces[k%headings]*math.Sin(step-past) + g.paces[(k+1)%headings]*math.Sin(past)) / math.Sin(step)
}

func heading(k int) geom.Point {
	sin, cos := math.Sincos(2 * math.Pi * float64(k) / headings)
	return geom.Point{X: cos, Y: sin}
}

// Typical fills in unremarkable unknowns for a step of some duration.
func (o *Op) Typical(duration float64, unknowns []float64) []float64 {
	unknowns = unknowns[:0]
	for _, bounds := range o.Bounds {
		v := bounds.Clamp(0)
		if !math.IsInf(bounds.High-bounds.Low, 0) {
			v = (bounds.Low + bounds.High) / 2
		}
		if o.Scaled {
			v *= duration
		}
		unknowns = append(unknowns, v)
	}
	if o.End != nil || o.Start == nil {
		unknowns[o.Duration] = duration
	}
	return unknowns
}

// Utmost returns the unknowns of a step of unit duration that make an amount greatest, times a sign. Each in turn goes to
// the end of its range that helps more.
func (o *Op) Utmost(amount *expr.Expr, sign float64, values []float64) []float64 {
	const unbounded = 1e6 // stands for the end of a range that has none
	unknowns := o.Typical(1, nil)
	for k, bounds := range o.Bounds {
		for _, end := range []float64{max(bounds.Low, -unbounded), min(bounds.High, unbounded)} {
			was, before := unknowns[k], amount.Eval(values, unknowns)
			if unknowns[k] = end; o.End != nil && k == o.Duration || !(sign*amount.Eval(values, unknowns) > sign*before) {
				unknowns[k] = was
			}
		}
	}
	return unknowns
}

// Move returns the one that a step makes.
func (o *Op) Move(values, unknowns []float64) geom.Point {
	return geom.Point{X: o.Gait.x.Eval(values, unknowns), Y: o.Gait.y.Eval(values, unknowns)}
}

// Aim changes the unknowns but the duration as little as it can, so that the step makes a move. It reports whether it does.
func (o *Op) Aim(move geom.Point, values, unknowns []float64) bool {
	at := func() geom.Point { return o.Move(values, unknowns) }
	var room [8]geom.Point
	for range aimingSteps {
		here, slopes := at(), room[:0]
		miss := move.Sub(here)
		if miss.Length() <= slight*slight*move.Length() {
			return true
		}
		var xx, xy, yy float64
		for i, u := range unknowns {
			var slope geom.Point
			if step := slight * (math.Abs(u) + move.Length() + here.Length()); i != o.Duration {
				unknowns[i] += step
				slope, unknowns[i] = at().Sub(here).Scale(1/step), u
			}
			slopes, xx, xy, yy = append(slopes, slope), xx+slope.X*slope.X, xy+slope.X*slope.Y, yy+slope.Y*slope.Y
		}
		if o.Gait.Helm != nil && xx == 0 { // its speed is fixed, so it can only turn
			xx, miss.X = 1, 0
		}
		determinant := xx*yy - xy*xy
		if !(determinant > slight*xx*yy) {
			return false
		}
		dual := geom.Point{X: yy*miss.X - xy*miss.Y, Y: xx*miss.Y - xy*miss.X}.Scale(1 / determinant)
		for i, slope := range slopes {
			unknowns[i] += slope.Dot(dual)
		}
	}
	return at().Distance(move) <= slight*(move.Length()+1)
}

// gaitOf samples an operator, unless one that differs only in its fluents is known. It is nil if the operator cannot
// move the point in every direction.
func (m *Model) gaitOf(o *Op, v *Mover, known map[string]*Gait) *Gait {
	g := &Gait{Mover: v, x: expr.Constant(0), y: expr.Constant(0)}
	for _, e := range o.Flow {
		for _, u := range e.Updates {
			if u.Fluent == v.X && e.When.Permits(m.Task.Init.Facts) {
				g.x = expr.Sum(g.x, u.Amount)
			} else if u.Fluent == v.Y && e.When.Permits(m.Task.Init.Facts) {
				g.y = expr.Sum(g.y, u.Amount)
			}
		}
	}
	if m.findHelm(o, g) {
		return g
	}
	key := fmt.Sprint(g.x, g.y, o.Limits, o.Rigid, o.Bounds, o.Duration)
	like, found := known[key]
	if !found && g.Helm == nil {
		if o.Gait = g; (&sampler{Op: o, values: m.Task.Init.Values}).sample(m.sampleLength(v)) {
			like = g
		}
		known[key] = like
	}
	if like == nil {
		return nil
	}
	own := *like
	own.Mover, o.Limits = v, like.limits
	return &own
}

// sampleLength is that of the moves on which a gait is sampled: short beside the place's own size, and so within any bounds.
func (m *Model) sampleLength(v *Mover) float64 {
	const share = 1e-3
	if size := v.In(m.Task.Init.Values).Length(); size > 0 {
		return min(share*size, 1)
	}
	return share
}

type sampler struct {
	*Op
	values, unknowns []float64
}

// worst returns the least value of some limits in a step that makes a move in a time.
func (s *sampler) worst(limits []*expr.Expr, move geom.Point, time float64) float64 {
	s.unknowns = s.Typical(time, s.unknowns)
	if !s.Aim(move, s.values, s.unknowns) {
		return math.NaN()
	}
	least := math.Inf(1)
	for _, e := range limits {
		least = min(least, e.Eval(s.values, s.unknowns))
	}
	return least
}

func (s *sampler) leastTime(ceilings []*expr.Expr, move geom.Point) float64 {
	low, high := shortestTime, longestTime
	for range timeBisections {
		if middle := math.Sqrt(low * high); s.worst(ceilings, move, middle) >= 0 {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

func (s *sampler) sample(length float64) bool {
	g := s.Gait
	tooFast := func(e *expr.Expr) bool {
		for k := 0; k < headings; k += headings / 8 {
			if s.worst([]*expr.Expr{e}, heading(k).Scale(length), shortestTime) < 0 {
				return true
			}
		}
		return false
	}
	var floors []*expr.Expr
	for _, e := range s.Limits {
		if tooFast(e) || s.worst([]*expr.Expr{e}, geom.Point{}, 1) >= 0 {
			g.Ceilings = append(g.Ceilings, e)
		} else {
			floors = append(floors, e)
		}
	}
	limits := len(g.Ceilings)
	for _, e := range s.Rigid {
		if !tooFast(e) {
			e = expr.Scale(-1, e)
		}
		g.Ceilings = append(g.Ceilings, e)
	}
	g.Strict = len(floors)+len(s.Rigid) > 0
	for k := range headings {
		g.paces = append(g.paces, s.leastTime(g.Ceilings, heading(k).Scale(length))/length)
	}
	if g.Pace = slices.Max(g.paces); !(g.Pace*length < longestTime/2) {
		return false
	}
	limits -= s.dropImplied(limits, length)
	g.limits = slices.Concat(g.Ceilings[:limits], floors)
	for g.Slowest+1 < len(Slowings) && len(s.Rigid) == 0 &&
		s.worst(floors, heading(0).Scale(length), length*g.paces[0]*Slowings[g.Slowest+1]) >= 0 {
		g.Slowest++
	}
	g.Reach = math.Inf(1)
	for _, aim := range s.Aims() {
		if bounds := s.Bounds[aim.Unknown]; !s.Scaled && (aim.Fluent == g.Mover.X || aim.Fluent == g.Mover.Y) {
			g.Reach = min(g.Reach, math.Abs(aim.Weight)*min(-bounds.Low, bounds.High))
		}
	}
	if slices.Min(g.paces) > g.Pace*(1-slight) {
		g.paces = nil
	}
	return true
}

// dropImplied removes, of the first so many ceilings, each linear one that never decides the pace, as a box round a
// disc of speeds does not. It returns how many. That halves the optimiser's work.
func (s *sampler) dropImplied(count int, length float64) (dropped int) {
	g := s.Gait
	if !s.Scaled || len(s.Bounds) > len(s.Aims())+1 || len(s.Aims()) > 2 {
		return 0
	}
	for i := count - 1; i >= 0; i-- {
		rest, implied := slices.Delete(slices.Clone(g.Ceilings), i, i+1), !g.Ceilings[i].Has(expr.Norm)
		for k := 0; k < headings && implied; k++ {
			implied = s.worst(rest, heading(k).Scale(length), g.paces[k]*length*(1-slight)) < 0
		}
		if implied {
			g.Ceilings, dropped = rest, dropped+1
		}
	}
	return dropped
}
