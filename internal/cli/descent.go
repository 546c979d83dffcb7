package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/bench/chart"
)

// descentFlags are the flags of solve that belong to the engine mxplanner.
type descentFlags struct {
	flags     *pflag.FlagSet
	settings  mxplan.Descent
	tracePath string

	trace      *output
	iterations int
	// history holds every stride-th iteration and the latest. The stride doubles whenever it fills up.
	history []mxplan.Iteration
	stride  int
}

func (d *descentFlags) addTo(cmd *cobra.Command) {
	d.settings, d.stride, d.flags = mxplan.DefaultDescent(), 1, pflag.NewFlagSet("", pflag.ContinueOnError)
	s, flags := &d.settings, d.flags
	flags.SortFlags = false
	flags.Float64Var(&s.BoundWeight, "w1", s.BoundWeight, "mxplanner: the `WEIGHT` of the bound loss")
	flags.Float64Var(&s.ObstacleWeight, "w2", s.ObstacleWeight, "mxplanner: the `WEIGHT` of the obstacle loss")
	flags.Float64Var(&s.CostWeight, "w3", s.CostWeight, "mxplanner: the `WEIGHT` of the cost")
	flags.Float64Var(&s.Rate, "rate", s.Rate, "mxplanner: the learning `RATE`")
	flags.IntVar(&s.Horizon, "horizon", 0, "mxplanner: unroll `N` steps (default an estimate)")
	flags.Float64Var(&s.Epsilon, "epsilon", s.Epsilon, "mxplanner: aim the distance `D` past an obstacle's corner")
	flags.BoolVar(&s.Amend, "amend", s.Amend, "mxplanner: plan leg by leg; --amend=false is the method as published")
	flags.StringVar(&d.tracePath, "trace", "", "mxplanner: write loss and cost by iteration to `FILE`, as CSV or, if named .svg, a chart")
	cmd.Flags().AddFlagSet(flags)
}

// prepare hands the settings to the options, or refuses them if the engine is another.
func (d *descentFlags) prepare(options *mxplan.Options, otherFiles []string) (err error) {
	if options.Engine != "mxplanner" {
		d.flags.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed && err == nil {
				err = usagef("--%s needs --engine mxplanner", flag.Name)
			}
		})
		return err
	}
	d.settings.OnIteration, options.Descent = d.record, &d.settings
	d.trace, err = newOutput("--trace", d.tracePath, otherFiles)
	return err
}

func (d *descentFlags) record(iteration mxplan.Iteration) {
	const mostRows = 100_000
	d.iterations = iteration.Number
	if d.trace == nil {
		return
	}
	if last := len(d.history) - 1; last >= 0 && d.history[last].Number%d.stride != 0 {
		d.history = d.history[:last]
	}
	if len(d.history) == mostRows {
		d.stride *= 2
		d.history = slices.DeleteFunc(d.history, func(old mxplan.Iteration) bool { return old.Number%d.stride != 0 })
	}
	d.history = append(d.history, iteration)
}

func (d *descentFlags) writeTrace() error {
	if d.trace == nil {
		return nil
	}
	if strings.EqualFold(filepath.Ext(d.tracePath), ".svg") {
		var numbers, losses, costs []float64
		for _, i := range d.history {
			numbers, losses, costs = append(numbers, float64(i.Number)), append(losses, i.Loss), append(costs, i.Cost)
		}
		return d.trace.write(chart.Lines{
			Labels: chart.Labels{Title: "Loss and cost by iteration", X: "iteration"}, LogY: true,
			Series: []chart.Series{{Name: "loss", X: numbers, Y: losses}, {Name: "cost", X: numbers, Y: costs}},
		}.SVG())
	}
	text := []byte("iteration,steps,loss,bound_loss,obstacle_loss,cost\n")
	for _, i := range d.history {
		text = fmt.Appendf(text, "%d,%d,%.8g,%.8g,%.8g,%.8g\n", i.Number, i.Steps, i.Loss, i.BoundLoss, i.ObstacleLoss, i.Cost)
	}
	return d.trace.write(text)
}
