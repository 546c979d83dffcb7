package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/structure"
)

// pose is a geom.Pose whose numbers are terms.
type pose struct {
	place
	heading nlp.Term
}

func (s *symbolic) poseIn(b structure.Body, in *frame, params []nlp.Term) pose {
	return pose{place{s.term(b.X, in, params), s.term(b.Y, in, params)}, s.term(b.Heading, in, params)}
}

func (p *program) frameOf(at pose) geom.Frame {
	return geom.Pose{At: p.valueOf(at.place), Heading: p.Value(at.heading)}.Frame()
}

func (p *program) isPosed(at pose) bool { return p.isFixed(at.place) && p.IsConstant(at.heading) }

// along returns the length of an offset along the direction at an angle.
func (p *program) along(angle nlp.Term, dx, dy nlp.Term) nlp.Term {
	return p.Add(p.Apply(expr.Mul, p.Apply(expr.Cos, angle), dx), p.Apply(expr.Mul, p.Apply(expr.Sin, angle), dy))
}

// direction returns the cosine and sine of an angle less a heading. Where one of the two is constant, it expands
// them, so that all the lines near a pose share one sine and cosine.
func (p *program) direction(angle, heading nlp.Term) (cos, sin nlp.Term) {
	fixed, free, sign := angle, heading, 1.0
	if p.IsConstant(heading) {
		fixed, free, sign = heading, angle, -1
	}
	if !p.IsConstant(fixed) {
		own := p.Sub(angle, heading)
		return p.Apply(expr.Cos, own), p.Apply(expr.Sin, own)
	}
	s, c := math.Sincos(p.Value(fixed))
	pair := []nlp.Term{p.Apply(expr.Cos, free), p.Apply(expr.Sin, free)}
	return p.Linear(0, []float64{c, s}, pair), p.Linear(0, []float64{sign * s, -sign * c}, pair)
}

// contact constrains the bodies of a gap to touch now, or to be apart. It reports false if no variable moves them.
func (s *symbolic) contact(gap *expr.Expr, touching bool, params []nlp.Term) bool {
	p, bodies := s.program, structure.BodiesOf(gap)
	poses := [2]pose{s.poseIn(bodies[0], &s.now, params), s.poseIn(bodies[1], &s.now, params)}
	distance := gap.Eval(s.now.Values, p.valuesOf(params))
	if math.IsNaN(distance) || p.isPosed(poses[0]) && p.isPosed(poses[1]) {
		return false
	}
	s.unsettled = true
	course := [2][]geom.Frame{{p.frameOf(poses[0])}, {p.frameOf(poses[1])}}
	partings := partingsOf([2][]geom.Piece{bodies[0].Shape.Pieces(), bodies[1].Shape.Pieces()}, course, math.Inf(1))
	if touching {
		s.overlap(bodies, poses, slices.MinFunc(partings, byGap))
		return true
	}
	for _, parting := range partings {
		parting.free = parting.gap < bodies[0].Shape.Reach()+bodies[1].Shape.Reach()
		p.part(parting, [2][]pose{poses[:1], poses[1:]}, 2*motion.StrictMargin)
	}
	return true
}

// overlap requires a point, which is a variable, to lie in both bodies: in the pieces of a parting.
func (s *symbolic) overlap(bodies [2]structure.Body, poses [2]pose, nearest parting) {
	p := s.program
	start := p.frameOf(poses[nearest.host]).Out(nearest.pivot)
	size := max(min(bodies[0].Shape.Reach(), bodies[1].Shape.Reach()), math.Abs(nearest.gap), motion.StrictMargin)
	x, y := p.Variable(start.X, math.Inf(-1), math.Inf(1), size), p.Variable(start.Y, math.Inf(-1), math.Inf(1), size)
	for side, at := range poses {
		dx, dy := p.Sub(x, at.x), p.Sub(y, at.y)
		local := place{p.along(at.heading, dx, dy), p.along(at.heading, dy, p.Affine(0, -1, dx))}
		near := geom.Point{}
		for _, corner := range nearest.pieces[side].Corners {
			near = near.Add(corner.Scale(1 / float64(len(nearest.pieces[side].Corners))))
		}
		p.inside(local, bodies[side].Shape, near, insideMargin+roundingMargin*s.magnitude)
	}
}
