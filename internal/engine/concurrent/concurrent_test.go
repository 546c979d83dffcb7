package concurrent

import (
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/work"
)

func TestVehiclesActAtOnce(t *testing.T) {
	for _, c := range []struct {
		domain, problem string
		best            float64
	}{
		{"aisle", "p01", 16.82}, {"aisle", "p03", 34.9}, {"charger", "p01", 80.08}, {"crossing", "p01", 20.16}, {"kiln", "p01", 5.208},
		{"tanker", "p01", 56.54}, {"tether", "p01", 60.08}, {"traffic", "p01", 46.26}, {"windows", "p01", 54.82},
	} {
		t.Run(c.domain+"-"+c.problem, func(t *testing.T) {
			t.Parallel()
			expectCost(t, load(t, c.domain, c.problem), usualOptions(), c.best)
		})
	}
}

func TestARunRepeats(t *testing.T) {
	options := usualOptions()
	options.Threads, options.Budget = 2, 30*work.Millisecond
	first, second := solveWith(t, load(t, "tether", "p01"), options, 0), solveWith(t, load(t, "tether", "p01"), options, 0)
	if first.steps == nil || !slices.EqualFunc(first.steps, second.steps, func(a, b plan.Step) bool { return a.String() == b.String() }) {
		t.Errorf("one run gives\n%s\nand the next\n%s", plan.Text(first.steps), plan.Text(second.steps))
	}
}
