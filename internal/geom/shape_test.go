package geom

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func ring(coordinates ...float64) (points []Point) {
	for i := 0; i < len(coordinates); i += 2 {
		points = append(points, Point{coordinates[i], coordinates[i+1]})
	}
	return points
}

func must(s *Shape, err error) *Shape {
	if err != nil {
		panic(err)
	}
	return s
}

// star returns a ring whose corners lie between two radii from the centre.
func star(random *rand.Rand, centre Point, inner, outer float64, corners int) []Point {
	points := make([]Point, corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		points[i] = centre.Add(Point{cos, sin}.Scale(inner + (outer-inner)*random.Float64()))
	}
	return points
}

// skyline returns a ring of columns with whole heights, full of collinear and repeated corners.
func skyline(random *rand.Rand, centre Point, columns int) []Point {
	points := []Point{centre.Add(Point{float64(columns) - 8, -8}), centre.Add(Point{-8, -8})}
	for i := range columns {
		top := centre.Add(Point{float64(i) - 8, float64(3 + random.IntN(4))})
		points = append(points, top, top.Add(Point{X: 1}))
	}
	return points
}

// drawShape returns a shape, and a source of points round it, many of them on or near its edge.
func drawShape(t *rapid.T) (*Shape, func() Point) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	centre := rapid.SampledFrom([]Point{{}, {3e6, -8e6}}).Draw(t, "centre")
	var s *Shape
	switch rapid.IntRange(0, 4).Draw(t, "kind") {
	case 0:
		s = must(NewDisc(centre, float64(random.IntN(9))))
	case 1:
		s = must(NewRect(centre, centre.Add(Point{float64(random.IntN(4)), -float64(random.IntN(4))})))
	case 2:
		s = must(NewPolygon(star(random, centre, 2, 10, 3+random.IntN(60))))
	case 3:
		s = must(NewPolygon(star(random, centre, 6, 10, 8+random.IntN(30)), star(random, centre, 1, 4, 3+random.IntN(9))))
	default:
		s = must(NewPolygon(skyline(random, centre, 12+random.IntN(20)), star(random, centre, 1, 2, 4)))
	}
	edge := s.Outline(0.5)
	return s, func() Point {
		offset := Point{2*random.Float64() - 1, 2*random.Float64() - 1}
		return edge[random.IntN(len(edge))].Add(offset.Scale([]float64{0, 3e-6, 5}[random.IntN(3)]))
	}
}

// plainDistance finds the distance from p to the shape by the angle that the rings sweep round it.
func plainDistance(s *Shape, p Point) float64 {
	if s.IsDisc() {
		return max(0, p.Distance(s.Centre)-s.Radius)
	}
	least, swept := math.Inf(1), 0.0
	for _, e := range s.Edges() {
		a, b := e.A.Sub(p), e.B.Sub(p)
		least = min(least, Segment{a, b}.Nearest(Point{}).Length())
		swept += math.Atan2(a.Cross(b), a.Dot(b))
	}
	if swept > math.Pi {
		return 0
	}
	return least
}

// fuzz is more than the rounding of a coordinate in the millions.
const fuzz = 1e-8

func TestContainsAndNearestAgreeWithDistance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, point := drawShape(t)
		for range 50 {
			p := point()
			want := plainDistance(s, p)
			if got := s.Contains(p, 1e-6); got != (want <= 1e-6) && math.Abs(want-1e-6) > fuzz {
				t.Fatalf("Contains(%v) = %v at distance %v", p, got, want)
			}
			if got := s.Nearest(p); math.Abs(got.Distance(p)-want) > fuzz || !s.Contains(got, fuzz) {
				t.Fatalf("Nearest(%v) = %v, want distance %v", p, got, want)
			}
		}
	})
}

func TestSpansAgreeWithDistance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, point := drawShape(t)
		tolerance := rapid.SampledFrom([]float64{1e-6, 0, 0.7}).Draw(t, "tolerance")
		for range 10 {
			a, b := point(), point()
			spans := s.Spans(a, b, tolerance, []Span{{7, 8}})
			if spans[0] != (Span{7, 8}) {
				t.Fatalf("changed the spans already there: %v", spans)
			}
			spans = spans[1:]
			samples, last := []float64{0, 0.1, 0.25, 0.5, 0.77, 1}, -1.0
			for _, span := range spans {
				if span.From <= last || span.Empty() || span.From < 0 || span.To > 1 {
					t.Fatalf("spans out of order: %v", spans)
				}
				samples = append(samples, span.From, span.To, max(0, span.From-1e-7), min(1, span.To+1e-7))
				last = span.To
			}
			for _, at := range samples {
				got := slices.ContainsFunc(spans, func(s Span) bool { return s.From <= at && at <= s.To })
				if d := plainDistance(s, a.Lerp(b, at)); got && d > tolerance+fuzz || !got && d < tolerance-fuzz {
					t.Fatalf("from %v to %v, at %v the distance is %v but the spans are %v", a, b, at, d, spans)
				}
			}
		}
	})
}

func TestSpansFindAThinWallFarAway(t *testing.T) {
	wall := must(NewRect(Point{5e6, -1}, Point{5e6, 1}))
	for _, tolerance := range []float64{0, 1e-6} {
		spans := wall.Spans(Point{0, 0.3}, Point{8e6, -0.1}, tolerance, nil)
		if len(spans) != 1 || math.Abs(spans[0].From-0.625) > 1e-12 || math.Abs(spans[0].To-0.625) > 1e-12 {
			t.Errorf("tolerance %v: got %v", tolerance, spans)
		}
	}
}

func TestConvexPartsTileThePolygon(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, point := drawShape(t)
		var parts []*Shape
		missing := 0.0
		for _, r := range s.Rings {
			missing += SignedArea(r)
		}
		for _, part := range s.ConvexParts() {
			parts, missing = append(parts, fromRings([][]Point{part})), missing-SignedArea(part)
			for _, e := range parts[len(parts)-1].Edges() {
				for _, p := range part {
					if e.B.Sub(e.A).Cross(p.Sub(e.A)) < -100*fuzz {
						t.Fatalf("%v is not convex and anticlockwise", part)
					}
				}
			}
		}
		if math.Abs(missing) > 1e-6 {
			t.Fatalf("the parts miss an area of %v", missing)
		}
		for i := 0; i < 30 && !s.IsDisc(); i++ {
			p := point()
			inPart := func(tolerance float64) bool {
				return slices.ContainsFunc(parts, func(part *Shape) bool { return part.Contains(p, tolerance) })
			}
			if s.Contains(p, 0) && !inPart(fuzz) || inPart(0) && !s.Contains(p, fuzz) {
				t.Fatalf("the polygon and its parts disagree at %v", p)
			}
		}
	})
}

func TestConvexPartsAreFew(t *testing.T) {
	for want, s := range []*Shape{
		must(NewDisc(Point{}, 1)),
		must(NewPolygon(ring(0, 0, 1, 0, 2, 0, 3, 2, 0, 3))),
		must(NewPolygon(ring(0, 0, 4, 0, 4, 1, 1, 1, 1, 4, 0, 4))),
		must(NewPolygon(ring(0, 0, 3, 0, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3))),
		must(NewPolygon(ring(0, 0, 9, 0, 9, 9, 0, 9), ring(3, 3, 6, 3, 6, 6, 3, 6))),
	} {
		if got := s.ConvexParts(); len(got) != want {
			t.Errorf("want %d parts, got %v", want, got)
		}
	}
}

func TestOutline(t *testing.T) {
	want := ring(0, 0, 1.5, 0, 3, 0, 3, 1, 1.5, 1, 0, 1)
	if got := must(NewRect(Point{3, 0}, Point{0, 1})).Outline(2); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := must(NewDisc(Point{}, 2)).Outline(1); len(got) != 13 || math.Abs(got[5].Length()-2) > 1e-15 {
		t.Errorf("got %v, want 13 points on the circle", got)
	}
}

func TestNewPolygon(t *testing.T) {
	square := ring(0, 0, 9, 0, 9, 9, 0, 9)
	for _, c := range []struct {
		name  string
		rings [][]Point
		fault string
	}{
		{"clockwise and closed", [][]Point{ring(0, 0, 0, 1, 0, 2, 0, 2, 2, 0, 0, 0)}, ""},
		{"flat", [][]Point{ring(0, 0, 1, 1, 2, 2)}, ""},
		{"spike", [][]Point{ring(0, 0, 4, 0, 4, 2, 7, 2, 4, 2, 4, 4, 0, 4)}, ""},
		{"pinched", [][]Point{ring(0, 0, 2, 2, 4, 0, 4, 4, 2, 2, 0, 4)}, ""},
		{"keyhole", [][]Point{ring(0, 0, 9, 0, 9, 9, 0, 9, 0, 0, 3, 3, 3, 6, 6, 3, 3, 3)}, ""},
		{"hole on the outline", [][]Point{square, ring(0, 0, 4, 0, 4, 4)}, ""},
		{"hole on a slanting edge", [][]Point{ring(0, 0, 3, 1, 0, 5), ring(0.3, 0.1, 1, 1, 0.5, 1), ring(2.1, 0.7, 2, 1, 1.5, 1)}, ""},
		{"holes that touch", [][]Point{square, ring(1, 1, 4, 1, 4, 4), ring(4, 4, 7, 4, 7, 7)}, ""},
		{"empty", [][]Point{nil}, "the outline has no corners"},
		{"two corners", [][]Point{ring(1, 2, 3, 4, 1, 2)}, "at (1 2), needs at least three"},
		{"infinite", [][]Point{ring(0, 0, math.Inf(1), 0, 1, 1)}, "out of range"},
		{"bow tie", [][]Point{ring(0, 0, 4, 4, 4, 0, 0, 4)}, "the outline crosses itself at (2 2)"},
		{"bow tie at a corner", [][]Point{ring(0, 0, 2, 2, 4, 5, 4, 0, 2, 2, 0, 5)}, "the outline crosses itself at (2 2)"},
		{"hole sticks out", [][]Point{square, ring(5, 5, 12, 5, 5, 6)}, "hole 1 crosses the outline at (9 5"},
		{"hole outside", [][]Point{square, ring(9, 9, 12, 9, 12, 12)}, "hole 1 lies outside the outline"},
		{"hole in a hole", [][]Point{square, ring(1, 1, 8, 1, 8, 8), ring(5, 2, 7, 2, 7, 4)}, "hole 2 lies in another hole"},
	} {
		s, err := NewPolygon(c.rings[0], c.rings[1:]...)
		if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s: got error %v, want %q", c.name, err, c.fault)
		}
		for i := 0; err == nil && i < len(s.Rings); i++ {
			if area := SignedArea(s.Rings[i]); i == 0 && area < 0 || i > 0 && area > 0 {
				t.Errorf("%s: ring %d winds the wrong way", c.name, i)
			}
		}
	}
	if _, err := NewDisc(Point{}, -1); err == nil {
		t.Error("accepted a negative radius")
	}
}

func TestNewPolygonFindsEveryCrossing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 20 {
			outline := star(random, Point{}, 1, 9, 4+random.IntN(20))
			outline[0] = outline[random.IntN(len(outline))].Add(Point{random.NormFloat64(), random.NormFloat64()})
			onGrid := random.IntN(2) == 0
			for i, p := range outline {
				if onGrid {
					outline[i] = Point{math.Round(p.X), math.Round(p.Y)}
				}
			}
			edges := fromRings([][]Point{outline}).edges
			crosses := slices.ContainsFunc(edges, func(e Segment) bool { return slices.ContainsFunc(edges, e.Crosses) })
			// On a grid, a ring may also cross itself at a corner.
			if _, err := NewPolygon(outline); crosses && err == nil || !crosses && err != nil && !onGrid {
				t.Fatalf("%v: got error %v", outline, err)
			}
		}
	})
}

func TestOrientationIsExact(t *testing.T) {
	difference := func(a, b float64) *big.Rat {
		return new(big.Rat).Sub(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b))
	}
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.OneOf(rapid.Float64Range(-1e7, 1e7), rapid.SampledFrom([]float64{0, 1, 3, -1 << 29, 1 << 29}))
		a, b := Point{number.Draw(t, "ax"), number.Draw(t, "ay")}, Point{number.Draw(t, "bx"), number.Draw(t, "by")}
		for _, at := range []float64{-1, 0, 0.1, 0.5, 0.7, 1, 3} {
			c := a.Lerp(b, at)
			left, right := difference(b.X, a.X), difference(b.Y, a.Y)
			want := left.Mul(left, difference(c.Y, a.Y)).Cmp(right.Mul(right, difference(c.X, a.X)))
			if got := Orientation(a, b, c); got != want {
				t.Fatalf("at %v: got %d, want %d", at, got, want)
			}
		}
	})
}
