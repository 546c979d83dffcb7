package lp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// line is a·x + b·y + c >= 0.
type line struct{ a, b, c float64 }

func meetsAll(lines []line, x, y float64) bool {
	return !slices.ContainsFunc(lines, func(l line) bool { return l.a*x+l.b*y+l.c < -1e-9 })
}

// Small whole numbers make many of the programs degenerate.
func TestSolveMatchesTheBestVertex(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() float64 { return float64(random.IntN(9) - 4) }
	var p Problem
	feasible := 0
	for trial := range 2000 {
		byX, byY, width, height := draw(), draw(), math.Abs(draw()), math.Abs(draw())
		lines := []line{{1, 0, 0}, {0, 1, 0}, {-1, 0, width}, {0, -1, height}}
		p.Reset([]float64{byX, byY}, []float64{width, height})
		for range random.IntN(5) {
			l := line{draw(), draw(), draw() + 1}
			lines = append(lines, l)
			p.Require([]float64{l.a, l.b}, l.c)
		}
		want := math.Inf(1)
		for _, l := range lines {
			for _, m := range lines {
				d := l.a*m.b - l.b*m.a
				if x, y := (l.b*m.c-l.c*m.b)/d, (l.c*m.a-l.a*m.c)/d; d != 0 && meetsAll(lines, x, y) {
					want = min(want, byX*x+byY*y)
				}
			}
		}
		got, ok := p.Solve()
		if ok == math.IsInf(want, 1) || ok && (!meetsAll(lines, got[0], got[1]) || math.Abs(byX*got[0]+byY*got[1]-want) > 1e-9) {
			t.Fatalf("trial %d: got %v, %v, want a cost of %v", trial, got, ok, want)
		}
		if ok {
			feasible++
		}
	}
	if feasible < 500 || feasible > 1900 {
		t.Errorf("%d of the programs are feasible, which tests one case too little", feasible)
	}
}
