package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/bench"
	"github.com/mxplan/mxplan/internal/bench/grid"
	"github.com/mxplan/mxplan/internal/source"
)

const defaultGridStep = 10

func newDiscretizeCommand() *cobra.Command {
	var step float64
	cmd := &cobra.Command{
		Use:   "discretize DOMAIN PROBLEM FOLDER",
		Short: "Restate a problem on a grid, as plain PDDL for other planners",
		Long: `Discretize confines a problem's one moving point to a grid, with moves of a fixed step in eight
directions, and leaves out the moves that are blocked. It writes domain.pddl and problem.pddl,
which Metric-FF reads, into FOLDER. It overwrites nothing. 'mxplan lift' takes a plan back.`,
		Example: `  mxplan discretize domain.pddl problem.pddl grid --step 10
  ff -o grid/domain.pddl -f grid/problem.pddl -s 0 | mxplan lift domain.pddl problem.pddl - --step 10`,
		Args: expectArgs(3, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, g, err := loadGrid(cmd, args[0], args[1], step)
			if err != nil {
				return err
			}
			domain, problem, err := g.PDDL()
			if err != nil {
				return gridError(cmd, err)
			}
			return writeSuite(cmd, args[2], map[string]string{bench.DomainFile: domain, "problem.pddl": problem})
		},
	}
	cmd.Flags().Float64Var(&step, "step", defaultGridStep, "the `DISTANCE` between neighbouring nodes")
	return cmd
}

func newLiftCommand() *cobra.Command {
	var step float64
	cmd := &cobra.Command{
		Use:   "lift DOMAIN PROBLEM PLAN",
		Short: "Turn a plan on a grid into a plan of the original problem",
		Long: `Lift takes a plan for what 'mxplan discretize' made of DOMAIN and PROBLEM with the same step,
and prints it as a plan of the original, once the validator has replayed it. PLAN may be
all that a planner printed. A PLAN of - is read from standard input.`,
		Example: `  mxplan lift domain.pddl problem.pddl grid.plan --step 10`,
		Args:    expectArgs(3, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			problem, g, err := loadGrid(cmd, args[0], args[1], step)
			if err != nil {
				return err
			}
			file, err := readText(cmd, args[2])
			if err != nil {
				return err
			}
			onGrid, err := bench.FindPlan(file.Name, file.Text)
			if err != nil {
				return err
			}
			lifted, err := g.Lift(onGrid)
			if err != nil {
				return fmt.Errorf("%s: %w", file.Name, err)
			}
			steps := make(mxplan.Plan, len(lifted))
			for i := range lifted {
				steps[i] = mxplan.Step(lifted[i])
			}
			verdict, err := problem.Validate(steps)
			switch {
			case err != nil:
				return err
			case verdict.Failure == nil:
				return printOut(cmd, mxplan.Result{Status: mxplan.Solved, Plan: steps, Cost: verdict.Cost}.String())
			case len(onGrid) == 0:
				note(cmd, "invalid: %s holds no plan", file.Name)
			default:
				note(cmd, "invalid: %s", verdict.Failure)
			}
			return exitInvalid
		},
	}
	cmd.Flags().Float64Var(&step, "step", defaultGridStep, "the `DISTANCE` that discretize was given")
	return cmd
}

func readText(cmd *cobra.Command, path string) (*source.File, error) {
	if path != "-" {
		return source.Read(path)
	}
	text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), source.MaxSize+1))
	if err != nil {
		return nil, err
	}
	return source.Decode("standard input", text)
}

func loadGrid(cmd *cobra.Command, domainPath, problemPath string, step float64) (*mxplan.Problem, *grid.Grid, error) {
	problem, err := mxplan.Load(domainPath, problemPath)
	if err != nil {
		return nil, nil, err
	}
	printWarnings(cmd, problem.Warnings())
	model, err := bench.LoadModel(domainPath, problemPath)
	if err != nil {
		return nil, nil, err
	}
	g, err := grid.New(cmd.Context(), model, step)
	return problem, g, gridError(cmd, err)
}

func gridError(cmd *cobra.Command, err error) error {
	if bench.IsUnsupported(err) {
		note(cmd, "mxplan: %v", err)
		return exitUnsupported
	}
	return err
}
