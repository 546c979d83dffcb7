package published

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

// A zone is opened where it lies, once its key has been fetched from the key's own region.
const roamer = `(:types zone)
	(:predicates (whole) (opened ?z - zone) (unlocked ?z - zone) (key ?at ?for - zone) (rock ?z - zone) (hummed))
	(:functions (x) (y) (total-cost))
	(:parameters-bound (<= -10 ?dx 10) (<= -10 ?dy 10))
	(:action move :parameters (?dx ?dy - number) :precondition (whole)
	  :effect (and (increase (x) ?dx) (increase (y) ?dy) (increase (total-cost) (norm ?dx ?dy))))
	(:action open :parameters (?z - zone) :precondition (and (unlocked ?z) (inside ((x) (y)) ?z)) :effect (opened ?z))
	(:action fetch :parameters (?at ?for - zone) :precondition (and (key ?at ?for) (inside ((x) (y)) ?at)) :effect (unlocked ?for))
	(:action hum :precondition (whole) :effect (hummed))
	(:event crash :parameters (?z - zone) :precondition (and (whole) (rock ?z) (inside ((x) (y)) ?z)) :effect (not (whole)))`

func roamerProblem(facts, goal string) string {
	return `(:objects a b wall - zone)
		(:regions (a (rect 25 -2 30 2)) (b (rect -4 38 2 44)) (wall (rect 4 -3 6 4)))
		(:init (whole) (= (x) 0) (= (y) 0) ` + facts + `) (:goal (and (whole) ` + goal + `)) (:metric minimize (total-cost))`
}

var (
	bothZones = roamerProblem("(unlocked a) (unlocked b)", "(opened a) (opened b)")
	keyFirst  = roamerProblem("(key b a)", "(opened a)")
	oneZone   = roamerProblem("(unlocked a)", "(opened a)")
	walledOff = roamerProblem("(unlocked a) (rock wall)", "(opened a)")
	roughly   = cmpopts.EquateApprox(0, 1e-9)
)

// networkOf has one cell for each vector of parameters.
func networkOf(t *testing.T, domain, problem string, settings Settings, thetas ...[]float64) *network {
	t.Helper()
	ground := tasktest.Ground(t, domain, problem)
	n := newNetwork(ground, settings, 0)
	n.start = ground.Init.Clone()
	for _, theta := range thetas {
		n.cells = append(n.cells, cell{theta: theta})
	}
	return n
}

func (n *network) valuesAt(x, y float64) []float64 {
	values := n.start.Clone().Values
	for i, fluent := range n.task.Fluents {
		values[i] = map[string]float64{"(x)": x, "(y)": y}[fluent.Name]
	}
	return values
}

func TestHeuristicValue(t *testing.T) {
	for _, c := range []struct {
		why, problem string
		x, y         float64
		want         int
	}{
		{"2 opens; 3 moves reach x = 25, and 1 more y = 38", bothZones, 0, 0, 6},
		{"2 opens; the 3 moves that reach x = 25 also reach y = 38", bothZones, 0, 10, 5},
		{"1 open, and no move; hum and the other zone are pruned", oneZone, 26, 0, 1},
		{"1 open, and 1 move that just touches the zone", oneZone, 15, 0, 2},
		{"fetch, then open; 4 moves reach the key, and cover the zone too", keyFirst, 0, 0, 6},
		{"the goal's own bound takes 5 moves", roamerProblem("", "(>= (* 2 (x)) 90)"), 0, 0, 5},
	} {
		n := networkOf(t, roamer, c.problem, Settings{})
		if got := n.heuristic.value(n.menuOf(n.start.Facts).graph, n.valuesAt(c.x, c.y)); got != c.want {
			t.Errorf("got %d, want %d: %s", got, c.want, c.why)
		}
	}
}

func TestBoundVectors(t *testing.T) {
	for _, c := range []struct {
		why, problem string
		amended      bool
		want         map[string][2]float64
	}{
		{"x is nearest to b's middle and y to a's", bothZones, false, map[string][2]float64{"(x)": {-4, 2}, "(y)": {-2, 2}}},
		{"a is the nearer zone", bothZones, true, map[string][2]float64{"(x)": {25, 30}, "(y)": {-2, 2}}},
		{"the key comes a level earlier", keyFirst, true, map[string][2]float64{"(x)": {-4, 2}, "(y)": {38, 44}}},
		{"a negative factor turns the bound", roamerProblem("", "(>= (* -2 (y)) 8)"), false, map[string][2]float64{"(y)": {math.Inf(-1), -4}}},
	} {
		n := networkOf(t, roamer, c.problem, Settings{Amended: c.amended})
		got := map[string][2]float64{}
		for _, b := range n.heuristic.bounds(n.menuOf(n.start.Facts).graph, n.start.Values, nil) {
			got[n.task.Fluents[n.heuristic.variables[b.variable].Index].Name] = [2]float64{b.Low, b.High}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.why, diff)
		}
	}
}

func TestChoiceOfAction(t *testing.T) {
	// The second move leads away, which is worse than humming; the amended method takes it all the same.
	for amended, want := range map[bool][]string{
		false: {"move", "hum", "move", "move", "open"},
		true:  {"move", "move", "move", "move", "move", "open"},
	} {
		forth, back := []float64{10, 0}, []float64{-10, 0}
		n := networkOf(t, roamer, oneZone, Settings{Amended: amended}, forth, back, forth, forth, forth, forth, forth)
		steps, reachesGoal := n.unroll(t.Context())
		var got []string
		for _, c := range n.cells[:steps] {
			got = append(got, c.step.Action.Schema.Name)
		}
		if !reachesGoal || !cmp.Equal(got, want) {
			t.Errorf("amended %v: got %v, want %v", amended, got, want)
		}
	}
}

func TestLosses(t *testing.T) {
	// The cone from the origin touches the wall at (4 4) and (4 -3), and the second is nearer to (8 -1).
	// Moved 5 out of the cone, it is (1 -7).
	for _, c := range []struct {
		problem string
		move    []float64
		want    losses
	}{
		{oneZone, []float64{6, 8}, losses{bounds: 19 + 6, cost: 10, clearSteps: 1}},
		{oneZone, []float64{1, -9}, losses{bounds: 25, cost: math.Sqrt(82), clearSteps: 1}},
		{oneZone, []float64{8, -1}, losses{bounds: 17, cost: math.Sqrt(65), clearSteps: 1}},
		{walledOff, []float64{8, -1}, losses{bounds: 17, obstacles: math.Sqrt(7*7 + 6*6), cost: math.Sqrt(65), collisions: 1}},
	} {
		n := networkOf(t, roamer, c.problem, Settings{Epsilon: 5, Amended: true}, c.move)
		steps, _ := n.unroll(t.Context())
		if diff := cmp.Diff(c.want, n.measure(steps), roughly, cmp.AllowUnexported(losses{})); diff != "" {
			t.Errorf("move %v: %s", c.move, diff)
		}
	}
}

func TestDetour(t *testing.T) {
	square, _ := geom.NewRect(geom.Point{X: 4, Y: -3}, geom.Point{X: 8, Y: 3})
	disc, _ := geom.NewDisc(geom.Point{X: 5}, 3)
	for _, c := range []struct {
		shape          *geom.Shape
		from, to, want geom.Point
	}{
		{square, geom.Point{}, geom.Point{X: 9, Y: 1}, geom.Point{X: 3.4, Y: 3.8}},
		{square, geom.Point{}, geom.Point{X: 9, Y: -1}, geom.Point{X: 3.4, Y: -3.8}},
		{disc, geom.Point{}, geom.Point{X: 9, Y: 1}, geom.Point{X: 2.6, Y: 3.2}},
		{square, geom.Point{X: 5}, geom.Point{X: 6, Y: 2.5}, geom.Point{X: 6, Y: 4}},
		{square, geom.Point{X: 5}, geom.Point{X: 12}, geom.Point{X: 9}},
	} {
		if got := detour(c.shape, c.from, c.to, 1); got.Distance(c.want) > 1e-9 {
			t.Errorf("from %v to %v: got %v, want %v", c.from, c.to, got, c.want)
		}
	}
}

func gradientOf(t *testing.T, n *network) (loss float64, gradients [][]float64) {
	steps, _ := n.unroll(t.Context())
	sum := n.measure(steps)
	n.backPropagate(steps, func(_ *cell, gradient []float64) {
		gradients = append([][]float64{append([]float64{}, gradient...)}, gradients...)
	})
	return n.settings.weighted(sum), gradients
}

func TestGradientAndStep(t *testing.T) {
	settings := Settings{BoundWeight: 2, CostWeight: 5, Rate: 0.5, Amended: true}
	n := networkOf(t, roamer, oneZone, settings, []float64{3, 4}, []float64{0, -10})
	// At (3 4) the bounds pull along (-1 1), as two norms; at (3 -6) along (-22 -4), as one. The
	// first move feels both, and each its own length.
	laterX, laterY := -2*22/math.Sqrt(500), -2*4/math.Sqrt(500)
	want := [][]float64{{-2 + laterX + 5*0.6, 2 + laterY + 5*0.8}, {laterX, laterY - 5}}
	if _, got := gradientOf(t, n); !cmp.Equal(got, want, roughly) {
		t.Errorf("got %v, want %v", got, want)
	}
	n.settings.Rate = 3
	n.descend(2)
	if got, want := n.cells[0].theta, []float64{3 - 3*want[0][0], -10}; !cmp.Equal(got, want, roughly) {
		t.Errorf("after a step and its clipping: got %v, want %v", got, want)
	}
}

func TestObstacleGradient(t *testing.T) {
	n := networkOf(t, roamer, walledOff, Settings{ObstacleWeight: 3, Epsilon: 5, Amended: true}, []float64{8, -1})
	want := [][]float64{{3 * 7 / math.Sqrt(85), 3 * 6 / math.Sqrt(85)}}
	if _, got := gradientOf(t, n); !cmp.Equal(got, want, roughly) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGradientThroughAssignmentsMatchesDifferences(t *testing.T) {
	const domain = `(:functions (x) (y) (heading) (total-cost))
		(:action steer :parameters (?turn ?run - number)
		  :effect (and (assign (heading) (+ (* 0.5 (heading)) ?turn)) (increase (x) (* ?run (cos (heading))))
		               (when (> ?run 0) (increase (y) (* ?run (sin (heading))))) (increase (total-cost) (* ?run ?run))))`
	const problem = `(:init (= (x) 0) (= (y) 0) (= (heading) 1)) (:goal (and (>= (+ (x) (* 2 (y))) 50) (<= (y) -9)))
		(:metric minimize (total-cost))`
	n := networkOf(t, domain, problem, Settings{BoundWeight: 2, CostWeight: 0.3}, []float64{0.3, 2}, []float64{-0.7, -1}, []float64{0.2, 3})
	_, gradients := gradientOf(t, n)
	for i, c := range n.cells {
		for j := range c.theta {
			const h = 1e-6
			c.theta[j] += h
			above, _ := gradientOf(t, n)
			c.theta[j] -= 2 * h
			below, _ := gradientOf(t, n)
			c.theta[j] += h
			if want := (above - below) / (2 * h); math.Abs(gradients[i][j]-want) > 1e-6 {
				t.Errorf("step %d, parameter %d: got %v, want %v", i, j, gradients[i][j], want)
			}
		}
	}
}
