package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// collision is a way for two bodies to meet during a change, at the starting point.
type collision struct {
	bodies [2]structure.Body
	// stretches holds the partings of the pieces that are near, for each equal part of the change.
	stretches [][]parting
	// curved says that some corner may not move in a straight line.
	curved bool
	// gap is the least of the partings'.
	gap float64
}

const (
	// A change is cut into as many stretches as keep the turn in each to mostTurn radians, up to mostStretches.
	mostTurn      = 0.4
	mostStretches = 16
	// samples is the number of parts in which a curved stretch is looked at: a parabola through its ends
	// and its middle misses it by most near its quarters.
	samples = 4
	// Pieces within watchedSizes of the moving body's size, or of its step, are parted by a line. Within
	// turningSizes the line is free to turn.
	watchedSizes = 3
	turningSizes = 1
)

// collisionOf follows two bodies through the change. The pieces, unless nil, stand for the second.
func (a *avoider) collisionOf(bodies [2]structure.Body, pieces []geom.Piece) collision {
	c := collision{bodies: bodies, gap: math.Inf(1)}
	turn, size, bounds := 0.0, a.clearance, [2]geom.Box{}
	for side, b := range bodies {
		from, to := b.In(a.state.before.Values), b.In(a.state.now.Values)
		if !from.IsFinite() || !to.IsFinite() {
			return c
		}
		bounds[side] = (&geom.Passage{Shape: b.Shape, From: from.Pose, To: to.Pose}).Box()
		if b.IsFixed() {
			continue
		}
		middle := b.In(a.valuesAt(0.5)).At
		step := from.At.Distance(middle) + middle.Distance(to.At)
		turn = max(turn, a.turnOf(b))
		size, bounds[side] = max(size, b.Shape.Reach(), step), bounds[side].Grow(step)
		c.curved = c.curved || b.Heading.Op != expr.Const || !task.IsLinear(b.X) || !task.IsLinear(b.Y)
		if b.Shape.Reach() == 0 {
			size = max(size, reachOfLeg*a.catalog.Scales.Length)
		}
	}
	reach := watchedSizes * a.reach * size
	if !bounds[0].Grow(reach).Meets(bounds[1]) {
		return c
	}
	if pieces == nil {
		pieces = bodies[1].Shape.Pieces()
	}
	count := stretchesFor(turn)
	for stretch := range count {
		var course [2][]geom.Frame
		for i := range samples + 1 {
			values := a.valuesAt((float64(stretch) + float64(i)/samples) / float64(count))
			for side, b := range bodies {
				at := b.In(values)
				if !at.IsFinite() {
					return c
				}
				course[side] = append(course[side], at.Frame())
			}
		}
		partings := partingsOf([2][]geom.Piece{bodies[0].Shape.Pieces(), pieces}, course, reach)
		for i := range partings {
			p := &partings[i]
			p.distant = p.gap > turningSizes*a.reach*size
			p.free, c.gap = !p.distant && p.toCorner < turningSizes*a.reach*size, min(c.gap, p.gap)
		}
		c.stretches = append(c.stretches, partings)
	}
	return c
}

// turnOf estimates the angle by which a body, or the path of its origin, turns during the change.
func (a *avoider) turnOf(b structure.Body) float64 {
	from, middle, to := b.In(a.state.before.Values), b.In(a.valuesAt(0.5)).At, b.In(a.state.now.Values)
	// An arc's chord is about 8/θ times its sagitta.
	sagitta := from.At.Lerp(to.At, 0.5).Distance(middle)
	return max(math.Abs(to.Heading-from.Heading), 8*sagitta/max(from.At.Distance(to.At), sagitta, barely))
}

func stretchesFor(turn float64) int {
	if !(turn < mostTurn*mostStretches) {
		return mostStretches
	}
	return int(turn/mostTurn) + 1
}

// valuesAt returns the fluents at a moment of the change. The next call overwrites them.
func (a *avoider) valuesAt(moment float64) []float64 {
	a.between.Values = append(a.between.Values[:0], a.state.now.Values...)
	for f, from := range a.state.before.Values {
		if !math.IsNaN(from) {
			a.between.Values[f] = from + moment*(a.between.Values[f]-from)
		}
	}
	return a.between.Values
}

// frameAt returns the state at a moment of the change, as far as some fluents go. The next call overwrites it.
func (a *avoider) frameAt(moment float64, fluents []int) *frame {
	p, s := a.program, a.state
	switch moment {
	case 0:
		return &s.before
	case 1:
		return &s.now
	}
	a.valuesAt(moment)
	a.between.terms = append(a.between.terms[:0], s.now.terms...)
	for _, f := range fluents {
		if s.changed(f) {
			ends := []nlp.Term{p.Shorten(s.fluent(f, &s.before)), p.Shorten(s.fluent(f, &s.now))}
			a.between.terms[f] = p.Linear(0, []float64{1 - moment, moment}, ends)
		}
	}
	return &a.between
}

// keepApart puts a line between each two pieces that are near, in each stretch of the change.
func (a *avoider) keepApart(c collision, fluents []int) {
	p := a.program
	for stretch, partings := range c.stretches {
		if len(partings) == 0 {
			continue
		}
		var poses [2][]pose
		posed := true
		for _, share := range []float64{0, 0.5, 1} {
			if share == 0.5 && !c.curved {
				continue
			}
			in := a.frameAt((float64(stretch)+share)/float64(len(c.stretches)), fluents)
			for side, b := range c.bodies {
				at := a.state.poseIn(b, in, nil)
				poses[side], posed = append(poses[side], at), posed && p.isPosed(at)
			}
		}
		if posed {
			continue
		}
		margin := a.margin()
		if p.isPosed(poses[0][0]) && p.isPosed(poses[1][0]) { // as in marginFrom
			room := c.bodies[0].In(a.state.before.Values).Distance(c.bodies[1].In(a.state.before.Values))
			if room > 0 && room < margin {
				margin = max(room/2, motion.StrictMargin)
			}
		}
		for _, parting := range partings {
			if parting.distant {
				p.part(parting, [2][]pose{poses[0][len(poses[0])-1:], poses[1][len(poses[1])-1:]}, margin)
			} else {
				p.part(parting, poses, margin)
			}
		}
	}
}

// speck is the body of a point.
var speck, _ = geom.NewDisc(geom.Point{}, 0)

// bodiesOf takes a membership for a test of whether two bodies touch.
func bodiesOf(m task.Membership) [2]structure.Body {
	zero := expr.Constant(0)
	return [2]structure.Body{{Shape: speck, X: m.X, Y: m.Y, Heading: zero}, {Shape: m.Shape, X: zero, Y: zero, Heading: zero}}
}

func isCurved(m task.Membership) bool { return !task.IsLinear(m.X) || !task.IsLinear(m.Y) }

func hasBodies(h *structure.Hazard) bool {
	_, collides := h.Collision()
	return collides || slices.ContainsFunc(h.When.Memberships, isCurved)
}

// avoidCollision keeps a hazard false by keeping two of its bodies apart, or a point on a curve out of its
// region. It reports false if the hazard has none, or if another of its parts is further from holding.
func (a *avoider) avoidCollision(h *structure.Hazard) bool {
	isFree := func(f int) bool {
		return !a.program.IsConstant(a.state.fluent(f, &a.state.before)) || !a.program.IsConstant(a.state.fluent(f, &a.state.now))
	}
	if len(h.When.Comparisons) == 1 && len(h.When.Memberships) == 0 && !slices.ContainsFunc(h.Reads, isFree) {
		return true // nothing moves the bodies, as in a step that is held
	}
	best, others := collision{gap: math.Inf(-1)}, bestBlend(a.withComparisonFaces(h, a.faces[:0])).gap
	consider := func(bodies [2]structure.Body) {
		if c := a.collisionOf(bodies, nil); c.gap > best.gap {
			best = c
		}
	}
	for _, c := range h.When.Comparisons {
		if gap, touching := c.Contact(); touching {
			consider(structure.BodiesOf(gap))
		}
	}
	for _, m := range h.When.Memberships {
		if isInside(m) && isCurved(m) {
			consider(bodiesOf(m))
		} else {
			others = max(others, -max(membershipMargin(m, a.state.before.Values, nil), membershipMargin(m, a.state.now.Values, nil)))
		}
	}
	if best.gap <= others {
		return false
	}
	first := len(a.program.checks)
	a.keepApart(best, h.Reads)
	for _, b := range best.bodies {
		if !b.IsFixed() {
			a.program.blame(first, b.X, b.Y)
		}
	}
	return true
}

// avoidByComparisons keeps a hazard with no region false through its comparisons. Where it needs two
// bodies to be apart, they are kept touching at the end of the change.
func (a *avoider) avoidByComparisons(h *structure.Hazard) {
	faces := a.withComparisonFaces(h, a.faces[:0])
	for _, c := range h.When.Comparisons {
		if gap, touching := c.Contact(); gap != nil && !touching && !(bestBlend(faces).gap > 0) {
			a.state.compare(c.Negated(), nil)
			return
		}
	}
	switch {
	case h.Action != nil && !hasBodies(h): // the step's precondition has it at both ends
	case len(h.When.Comparisons) == 1:
		a.state.forbid(&h.When, nil)
	case len(faces) > 0:
		a.separate(sweep{}, faces, math.Inf(1), false)
	}
}

// stayFencedOnCurve keeps a curved change off the edges of a fence or, if that is convex and the change
// is not yet clear of them, keeps its control points within it.
func (a *avoider) stayFencedOnCurve(h *structure.Hazard, s sweep, fence *geom.Shape) {
	p := a.program
	if !fence.IsDisc() {
		var edges []geom.Piece
		for _, edge := range fence.Edges() {
			edges = append(edges, geom.Piece{Corners: []geom.Point{edge.A, edge.B}})
		}
		if c := a.collisionOf(bodiesOf(s.Membership), edges); c.gap > 0 && fence.Contains(s.to, 0) || !fence.IsConvex() {
			a.keepApart(c, h.Reads)
			return
		}
	}
	count := stretchesFor(a.turnOf(bodiesOf(s.Membership)[0]))
	for stretch := range count {
		var xs, ys, distances []nlp.Term
		for _, share := range []float64{0, 0.5, 1} {
			at := a.state.placeIn(s.Membership, a.frameAt((float64(stretch)+share)/float64(count), h.Reads), nil)
			xs, ys, distances = append(xs, at.x), append(ys, at.y), append(distances, p.distance(at, fence.Centre))
		}
		if fence.IsDisc() { // the distance is the better parabola, for an arc about the centre
			p.atLeastZero(p.Affine(fence.Radius-a.margin(), -1, p.Linear(0, controlWeights, distances)))
		} else {
			p.inside(place{p.Linear(0, controlWeights, xs), p.Linear(0, controlWeights, ys)}, fence, s.middle(), a.margin())
		}
		p.inside(place{xs[2], ys[2]}, fence, s.to, a.margin())
	}
}
