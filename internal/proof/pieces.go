package proof

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/route"
)

// piece is a part of a region's edge, all of which lies within radius of its port.
type piece struct {
	port   *route.Port
	radius float64
	// whole says that no obstacle cuts the piece, so that the route from any point of the
	// piece is at most that much shorter than the route from the port.
	whole bool
}

// piecesOf cuts a shape's edge into pieces at most spacing long, less those within obstacles.
func (g *ground) piecesOf(shape *geom.Shape, spacing float64) []piece {
	var pieces []piece
	if shape.IsDisc() {
		count := math.Ceil(max(2*math.Pi*shape.Radius/spacing, 1))
		for i := 0.0; i < count; i++ {
			sin, cos := math.Sincos(2 * math.Pi * i / count)
			pieces = g.addPiece(pieces, shape.Centre.Add(geom.Point{X: cos, Y: sin}.Scale(shape.Radius)), math.Pi*shape.Radius/count)
		}
		return pieces
	}
	edges := shape.Edges()
	if len(edges) == 0 {
		return g.addPiece(nil, shape.Box().Centre(), shape.Box().Size().Length()/2)
	}
	for _, edge := range edges {
		for _, open := range g.openParts(edge) {
			length := open.A.Distance(open.B)
			count := math.Ceil(max(length/spacing, 1))
			for i := 0.5; i < count; i++ {
				pieces = append(pieces, piece{g.router.Port(open.A.Lerp(open.B, i/count)), length / count / 2, true})
			}
		}
	}
	return pieces
}

// openParts returns the parts of a segment that do not count as touching an obstacle.
func (g *ground) openParts(edge geom.Segment) []geom.Segment {
	var blocked []geom.Span
	g.index.AlongSegment(edge.A, edge.B, pddl.Tolerance, func(i int) bool {
		blocked = g.obstacles[i].Spans(edge.A, edge.B, pddl.Tolerance/2, blocked)
		return true
	})
	var parts []geom.Segment
	from := 0.0
	for _, span := range append(geom.MergeSpans(blocked), geom.Span{From: 1, To: 1}) {
		if span.From > from {
			parts = append(parts, geom.Segment{A: edge.A.Lerp(edge.B, from), B: edge.A.Lerp(edge.B, span.From)})
		}
		from = span.To
	}
	return parts
}

func (g *ground) addPiece(pieces []piece, at geom.Point, radius float64) []piece {
	whole, buried := true, false
	g.index.InBox(geom.BoxOf(at).Grow(radius+1e-5), func(i int) bool {
		obstacle := g.obstacles[i]
		whole = whole && !obstacle.Contains(at, radius+1e-5)
		buried = obstacle.Contains(at, 0) && at.Distance(obstacle.NearestEdge(at)) >= radius
		return !buried
	})
	if buried {
		return pieces
	}
	return append(pieces, piece{g.router.Port(at), radius, whole})
}

// routerError covers the hair by which the router keeps off obstacles.
const routerError = 1e-6

// gaps returns, row by row, a lower limit on the route from each piece of one list to each of another.
func (g *ground) gaps(from, to []piece) []float64 {
	ports := func(pieces []piece) []*route.Port {
		list := make([]*route.Port, len(pieces))
		for i := range pieces {
			list[i] = pieces[i].port
		}
		return list
	}
	table := g.router.Table(ports(from), ports(to))
	for i, a := range from {
		for j, b := range to {
			gap := &table[i*len(to)+j]
			if !a.whole || !b.whole {
				*gap = a.port.At.Distance(b.port.At)
			}
			*gap = max(0, *gap*(1-routerError)-a.radius-b.radius)
		}
	}
	return table
}

// routeGap returns a lower limit on the route between two shapes.
func (g *ground) routeGap(a, b *geom.Shape) float64 {
	straight := straightGap(a, b)
	if straight == 0 || len(g.obstacles) == 0 {
		return straight
	}
	from, to := g.piecesOf(a, perimeter(a)/16+1e-9), g.piecesOf(b, perimeter(b)/16+1e-9)
	return max(straight, slices.Min(append(g.gaps(from, to), math.Inf(1))))
}

func perimeter(shape *geom.Shape) float64 {
	length := 2 * math.Pi * shape.Radius
	for _, edge := range shape.Edges() {
		length += edge.A.Distance(edge.B)
	}
	return length
}

// straightGap returns a lower limit on the distance between two shapes, which is exact for discs
// and for upright rectangles.
func straightGap(a, b *geom.Shape) float64 {
	if b.IsDisc() {
		a, b = b, a
	}
	if a.IsDisc() {
		return max(0, a.Centre.Distance(b.Nearest(a.Centre))-a.Radius)
	}
	p, q := a.Box(), b.Box()
	return math.Hypot(max(0, p.Min.X-q.Max.X, q.Min.X-p.Max.X), max(0, p.Min.Y-q.Max.Y, q.Min.Y-p.Max.Y))
}
