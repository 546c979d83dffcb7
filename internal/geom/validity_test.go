package geom

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestFewCornersMayMeetAtAPoint(t *testing.T) {
	for petals, refused := range map[int]bool{maxMeeting: false, maxMeeting + 1: true} {
		var outline []Point
		for i := range petals {
			a, b := 2*math.Pi*float64(i)/float64(petals), 2*math.Pi*(float64(i)+0.5)/float64(petals)
			outline = append(outline, Point{}, Point{math.Cos(a), math.Sin(a)}, Point{math.Cos(b), math.Sin(b)})
		}
		if _, err := NewPolygon(outline); (err != nil) != refused || refused && !strings.Contains(err.Error(), "limit of 100 meet") {
			t.Errorf("%d petals: %v", petals, err)
		}
	}
}

// On a small grid, rectangles often touch, abut and nest.
func TestHolesArePlacedAsTheirBoxesSay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	box := func(most int) Box {
		corner := Point{float64(random.IntN(8)), float64(random.IntN(8))}
		return Box{corner, Point{corner.X + float64(1+random.IntN(most)), corner.Y + float64(1+random.IntN(most))}}
	}
	ring := func(b Box) []Point { return []Point{b.Min, {b.Max.X, b.Min.Y}, b.Max, {b.Min.X, b.Max.Y}} }
	within := func(inner, outer Box) bool { return outer.Contains(inner.Min) && outer.Contains(inner.Max) }
	outline := Box{Point{1, 1}, Point{9, 9}}
	for range 20_000 {
		a, b := box(5), box(2)
		_, err := NewPolygon(ring(outline), ring(a), ring(b))
		switch {
		case !a.Grow(-0.1).Meets(outline) || !b.Grow(-0.1).Meets(outline) || within(a, b) || within(b, a):
			if err == nil {
				t.Fatalf("the holes %v and %v are accepted", a, b)
			}
		case within(a, outline) && within(b, outline) && !a.Grow(-0.1).Meets(b) && err != nil:
			t.Fatalf("the holes %v and %v: %v", a, b, err)
		}
	}
}
