package published

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
)

var usual = Settings{BoundWeight: 1, ObstacleWeight: 30, CostWeight: 1, Rate: 0.001, Epsilon: 1, Amended: true}

// solve returns the costs of the valid plans offered within so many iterations, and the number used.
func solve(tb testing.TB, domain, problem string, settings Settings, options engine.Options, most int) (costs []float64, iterations int, outcome engine.Outcome) {
	ctx, cancel := context.WithCancel(tb.Context())
	defer cancel()
	settings.Trace = func(i Iteration) {
		if iterations = i.Number; iterations == most {
			cancel()
		}
	}
	ground := tasktest.Ground(tb, domain, problem)
	options.Offer = func(steps []task.Step) bool {
		verdict := validate.New(ground.Model).Check(tasktest.Printed(ground.Model, steps))
		if verdict.Failure == nil {
			costs = append(costs, verdict.Cost)
		}
		return verdict.Failure == nil
	}
	outcome = settings.Plan(ctx, ground, options)
	return costs, iterations, outcome
}

func TestStopsAtTheFirstValidPlan(t *testing.T) {
	// The shortest plans: round the wall's lower side; to a's corner and on to b's; to b and on to a.
	for problem, shortest := range map[string]float64{
		walledOff: 5 + 2 + math.Hypot(19, 1), bothZones: math.Hypot(25, 2) + math.Hypot(23, 36), keyFirst: math.Hypot(2, 38) + math.Hypot(23, 36),
	} {
		costs, _, _ := solve(t, roamer, problem, usual, engine.Options{}, 5000)
		if len(costs) != 1 || costs[0] < shortest || costs[0] > 1.5*shortest {
			t.Errorf("got %v, where the shortest is %v", costs, shortest)
		}
	}
}

func TestAsPublishedSolvesOneZoneButNotAPhantomOne(t *testing.T) {
	settings := usual
	settings.Amended = false
	if costs, _, _ := solve(t, roamer, oneZone, settings, engine.Options{}, 2000); len(costs) != 1 {
		t.Errorf("got %v for one zone", costs)
	}
	// The start meets the bounds of x from one zone and of y from the other, so the loss holds it there.
	costs, _, outcome := solve(t, roamer, bothZones, settings, engine.Options{}, 500)
	if len(costs) != 0 || outcome.Unsolvable || !strings.Contains(outcome.Reasons[0], "did not reach the goal") {
		t.Errorf("got %v and %+v for two zones", costs, outcome)
	}
}

func TestSeedFixesTheRun(t *testing.T) {
	cost := func(seed uint64) float64 {
		costs, _, _ := solve(t, roamer, oneZone, usual, engine.Options{Seed: seed}, 5000)
		return costs[0]
	}
	if first, again, other := cost(1), cost(1), cost(2); first != again || first == other {
		t.Errorf("got %v and %v from one seed, and %v from another", first, again, other)
	}
}

func TestWholeLimitStartsAgain(t *testing.T) {
	if costs, iterations, _ := solve(t, roamer, oneZone, usual, engine.Options{Effort: engine.WholeLimit}, 500); len(costs) < 2 || iterations != 500 {
		t.Errorf("got %v in %d iterations", costs, iterations)
	}
}

func TestClearanceLengthensTheDetour(t *testing.T) {
	// A route that keeps 3 from the wall crosses x = 5 below y = -6, or further still above it.
	costs, _, _ := solve(t, roamer, walledOff, usual, engine.Options{Clearance: 3}, 20_000)
	if shortest := math.Hypot(5, 6) + math.Hypot(20, 4); len(costs) != 1 || costs[0] < shortest {
		t.Errorf("got %v, where the shortest is above %v", costs, shortest)
	}
}

func TestGivesUpWhereNothingCanChange(t *testing.T) {
	const seesaw = `(:predicates (up) (down))
		(:action rise :effect (and (up) (not (down)))) (:action sink :effect (and (down) (not (up))))`
	costs, iterations, outcome := solve(t, seesaw, "(:goal (and (up) (down)))", usual, engine.Options{Effort: engine.WholeLimit}, 1000)
	if len(costs) > 0 || iterations == 1000 || outcome.Unsolvable {
		t.Errorf("got %v and %+v in %d iterations", costs, outcome, iterations)
	}
}

func TestRandomTasksCauseNoPanicAndNoClaim(t *testing.T) {
	solved := 0
	for seed := range uint64(200) {
		domain, problem := tasktest.Random(seed, tasktest.Features{Regions: seed&1 > 0, Durative: seed&2 > 0, Params: seed&4 > 0})
		settings := usual
		settings.Amended, settings.Horizon = seed&8 > 0, 8
		costs, _, outcome := solve(t, domain, problem, settings, engine.Options{}, 10)
		if solved += len(costs); outcome.Unsolvable || outcome.HasBound {
			t.Errorf("seed %d: the engine claims %+v", seed, outcome)
		}
	}
	if solved == 0 {
		t.Error("no task was solved")
	}
}

func BenchmarkTwoZones(b *testing.B) {
	for b.Loop() {
		solve(b, roamer, bothZones, usual, engine.Options{}, 5000)
	}
}
