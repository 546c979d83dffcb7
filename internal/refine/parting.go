package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
)

// parting is a line that has a convex piece of one body on each side, throughout a stretch of a change.
//
// The line is fixed to one of the bodies, its host, and the other's corners follow curves in that frame.
// The host is whichever leaves more room: the wall where a corner of the car swings toward it, and the car
// where it turns past a corner of the wall. So room is lost only with the square of the turn.
type parting struct {
	pieces [2]geom.Piece
	host   int
	// normal points away from the host, and pivot is the point of its polygon nearest the other, both in its frame.
	normal, pivot geom.Point
	// gap is the room at the starting point, negative for an overlap, and toCorner the distance from the
	// other piece to the nearest corner of the host's.
	gap, toCorner float64
	// facing lists the corners of each piece that may come nearest to the line.
	facing [2][]geom.Point
	// doubt is how far the corners' curves are from parabolas.
	doubt float64
	// free lets the line turn. A distant one only stops the step from ending beyond it.
	free, distant bool
}

func byGap(p, q parting) int { return cmp.Compare(p.gap, q.gap) }

const (
	// A free line may turn by mostSwing radians in one solve. Corners count as facing it if they would be
	// the nearest after a turn of facingSwing, which leaves the bodies some turn of their own.
	mostSwing   = 0.6
	facingSwing = 1.2
	// doubtFactor allows for a solve that bends a curve more than at its start.
	doubtFactor = 2
)

// controlWeights give the control point of the parabola through three values at equal intervals. The
// parabola lies between that and its ends, as any Bézier curve lies in the hull of its control points.
var controlWeights = []float64{-0.5, 2, -0.5}

// partingsOf returns those of the pieces of two bodies that come within reach, given the bodies' frames
// at one moment or at the ends of each sample of a stretch.
func partingsOf(pieces [2][]geom.Piece, course [2][]geom.Frame, reach float64) (partings []parting) {
	var seen [2][]geom.Frame // each body from the other
	for i := range course[0] {
		seen[0], seen[1] = append(seen[0], course[0][i].Within(course[1][i])), append(seen[1], course[1][i].Within(course[0][i]))
	}
	for _, first := range pieces[0] {
		swept := sweptHull(first, seen[0])
		box := swept.Box().Grow(reach)
		for _, second := range pieces[1] {
			if !box.Meets(second.Box()) {
				continue
			}
			best := parting{pieces: [2]geom.Piece{first, second}, host: 1}
			mover := swept
			if best.normal, best.gap = swept.Separation(second); best.gap > reach {
				continue
			}
			if best.gap <= reach*turningSizes/watchedSizes { // any line will do for a distant piece
				other := sweptHull(second, seen[1])
				if normal, gap := other.Separation(first); gap > best.gap+barely {
					best.host, best.normal, best.gap, mover = 0, normal, gap, other
				}
			}
			best.survey(mover, seen[1-best.host])
			partings = append(partings, best)
		}
	}
	return partings
}

// sweptHull returns the hull of the control points of a piece's corners.
func sweptHull(piece geom.Piece, course []geom.Frame) geom.Piece {
	points := make([]geom.Point, 0, len(controlWeights)*len(piece.Corners))
	for _, corner := range piece.Corners {
		from, middle, to := course[0].Out(corner), course[len(course)/2].Out(corner), course[len(course)-1].Out(corner)
		points = append(points, from, to, from.Lerp(to, 0.5).Lerp(middle, controlWeights[1]))
	}
	return geom.Piece{Corners: geom.ConvexHull(points), Radius: piece.Radius}
}

// survey fills in the rest of a parting, from the hull and the course of the other piece in the host's frame.
func (p *parting) survey(hull geom.Piece, course []geom.Frame) {
	own, other := p.pieces[p.host], p.pieces[1-p.host]
	middle := course[len(course)/2]
	p.facing[p.host] = cornersFacing(own.Corners, p.normal)
	p.facing[1-p.host] = cornersFacing(other.Corners, middle.In(geom.Point{}).Sub(middle.In(p.normal)))
	least := math.Inf(1)
	p.toCorner = math.Inf(1)
	for i, a := range own.Corners {
		edge := geom.Segment{A: a, B: own.Corners[(i+1)%len(own.Corners)]}
		for j, b := range hull.Corners {
			side := geom.Segment{A: b, B: hull.Corners[(j+1)%len(hull.Corners)]}
			p.toCorner = min(p.toCorner, math.Sqrt(side.SquaredDistance(a))-own.Radius-other.Radius)
			if squared := edge.SquaredDistance(b); squared < least {
				least, p.pivot = squared, edge.Nearest(b)
			}
		}
	}
	for _, corner := range p.facing[1-p.host] {
		height := func(sample int) float64 { return p.normal.Dot(course[sample*(len(course)-1)/samples].Out(corner)) }
		for _, end := range [2]int{0, samples} {
			parabola := (3*height(end) + 6*height(samples/2) - height(samples-end)) / 8
			p.doubt = max(p.doubt, math.Abs(height((end+samples/2)/2)-parabola))
		}
	}
}

// cornersFacing returns those of a convex polygon that lie furthest in some direction within facingSwing of one.
func cornersFacing(corners []geom.Point, direction geom.Point) (facing []geom.Point) {
	if len(corners) < 3 {
		return corners
	}
	for i, corner := range corners {
		before, after := corners[(i+len(corners)-1)%len(corners)], corners[(i+1)%len(corners)]
		// The corner is furthest in the directions between the normals of its two edges.
		first, last := before.Sub(corner).Left().Unit(), corner.Sub(after).Left().Unit()
		within := first.Cross(direction) >= 0 && direction.Cross(last) >= 0
		if within || max(first.Dot(direction), last.Dot(direction)) >= math.Cos(facingSwing) {
			facing = append(facing, corner)
		}
	}
	return facing
}

// part constrains the pieces of a parting to keep a margin apart, given the bodies' poses at one moment,
// at the ends of a straight stretch, or at the ends and the middle of a curved one.
func (p *program) part(line parting, poses [2][]pose, margin float64) {
	host, other := line.host, 1-line.host
	margin += line.pieces[0].Radius + line.pieces[1].Radius
	start := math.Atan2(line.normal.Y, line.normal.X)
	support := math.Inf(-1)
	for _, corner := range line.facing[host] {
		support = max(support, line.normal.Dot(corner.Sub(line.pivot)))
	}
	// The line is where the height along its normal, above the pivot, is the level.
	angle, level := p.Constant(start), p.Constant(support)
	if line.free {
		angle = p.Variable(start, start-mostSwing, start+mostSwing, 1)
	}
	normal := []nlp.Term{p.Apply(expr.Cos, angle), p.Apply(expr.Sin, angle)}
	heightOf := func(at geom.Point) nlp.Term { return p.Linear(0, []float64{at.X, at.Y}, normal) }
	if corners := line.facing[host]; line.free && len(corners) == 1 {
		level = heightOf(corners[0].Sub(line.pivot))
	} else if line.free {
		size := min(line.pieces[0].Box().Size().Length(), line.pieces[1].Box().Size().Length())
		level = p.Variable(support+max(line.gap, 0)/2, math.Inf(-1), math.Inf(1), max(size, line.toCorner, margin))
		for _, corner := range corners {
			p.atLeastZero(p.Sub(level, heightOf(corner.Sub(line.pivot))))
		}
	}
	level = p.Add(level, heightOf(line.pivot))
	heights := make([][]nlp.Term, len(line.facing[other]))
	for i, at := range poses[other] {
		base := poses[host][i]
		outward := p.Add(angle, base.heading)
		origin := p.Sub(p.along(outward, p.Sub(at.x, base.x), p.Sub(at.y, base.y)), level)
		cos, sin := p.direction(outward, at.heading)
		terms := []nlp.Term{origin, cos, sin}
		for j, corner := range line.facing[other] {
			heights[j] = append(heights[j], p.Linear(-margin, []float64{1, corner.X, corner.Y}, terms))
		}
	}
	require := func(height nlp.Term) {
		height = p.Affine(-doubtFactor*line.doubt, 1, height)
		p.atLeastZero(height)
		p.partings = append(p.partings, height)
	}
	for _, height := range heights {
		if len(height) == len(controlWeights) {
			require(p.Linear(0, controlWeights, height))
		}
		if len(height) > 1 && !p.IsConstant(height[0]) {
			require(height[0])
		}
		require(height[len(height)-1])
	}
}

// redrawGain is the share of the last violation below which drawing the lines again has helped.
const redrawGain = 0.8

// mayRedraw reports whether a solve that found no numbers should be tried again from where it ended. The
// lines between bodies were drawn for its start, and may be all that is in the way.
func (a *avoider) mayRedraw(violation float64) bool {
	crossed := slices.ContainsFunc(a.program.partings, func(height nlp.Term) bool { return a.program.Value(height) < 0 })
	gains := violation < redrawGain*a.violation
	a.violation = violation
	return crossed && gains
}
