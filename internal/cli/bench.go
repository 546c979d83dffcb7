package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/bench"
	"github.com/mxplan/mxplan/internal/bench/study"
)

type benchCommand struct {
	sweepFlags
	engines, outsiders []string
	steps              []float64
}

func newBenchCommand() *cobra.Command {
	var b benchCommand
	cmd := &cobra.Command{
		Use:   "bench FOLDER...",
		Short: "Run engines and other planners over folders of problems",
		Long: `Bench runs each planner on each problem, one at a time, and validates every plan. A suite is a
folder that holds domain.pddl and problems; each FOLDER is searched for suites. Results are added
to results.jsonl as they come, and the same command resumes after an interruption.

The COMMAND of a planner may hold {domain}, {problem}, {plan}, {seconds} and {megabytes}. It runs in
a scratch folder, with no shell. Its plan is read from {plan} or else from its standard output.`,
		Example: `  mxplan bench problems --engine default --engine mxplanner -o results
  mxplan bench problems --engine 'quick=default --first' --time-limit 10s
  mxplan bench problems --planner 'ff=ff -o {domain} -f {problem} -s 0' --shard 2/8`,
		Args: expectArgs(1, math.MaxInt),
		RunE: b.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&b.engines, "engine", nil, "run this `ENGINE`, or NAME=ENGINE with flags of solve (default, if no planner is given)")
	flags.StringArrayVar(&b.outsiders, "planner", nil, "run an outside planner, given as `NAME=COMMAND`")
	b.addTo(cmd)
	flags.Float64SliceVar(&b.steps, "step", nil, "the `STEPS` of the grids for --metric-ff, such as 2,10,20")
	flags.Lookup("step").DefValue = fmt.Sprint(defaultGridStep)
	cmd.AddCommand(newStudiesCommand(), newMergeCommand())
	return cmd
}

func (b *benchCommand) run(cmd *cobra.Command, folders []string) error {
	planners, err := b.planners()
	if err != nil {
		return usageError{err}
	}
	var problems []bench.Problem
	for _, folder := range folders {
		found, err := bench.FindProblems(folder)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return fmt.Errorf("no folder in %s holds %s and a problem", folder, bench.DomainFile)
		}
		problems = append(problems, found...)
	}
	return b.sweep(cmd, bench.Jobs(problems, planners...))
}

func (b *benchCommand) planners() (planners []bench.Planner, err error) {
	if len(b.engines)+len(b.outsiders) == 0 && b.metricFF == "" {
		b.engines = []string{"default"}
	}
	for _, text := range b.engines {
		planner, err := engineOf(text)
		if err != nil {
			return nil, fmt.Errorf("--engine %s: %w", text, err)
		}
		planners = append(planners, planner)
	}
	for _, text := range b.outsiders {
		name, command, isNamed := cutName(text)
		if !isNamed {
			return nil, fmt.Errorf("--planner %s: expected NAME=COMMAND", text)
		}
		planner, err := bench.Outside(name, command)
		if err != nil {
			return nil, fmt.Errorf("--planner %s: %w", name, err)
		}
		planners = append(planners, planner)
	}
	grids, err := b.grids()
	planners = append(planners, grids...)
	for i, planner := range planners {
		if slices.ContainsFunc(planners[:i], func(other bench.Planner) bool { return other.Name == planner.Name }) {
			return nil, fmt.Errorf("two planners are named %s", planner.Name)
		}
	}
	return planners, err
}

func (b *benchCommand) grids() (planners []bench.Planner, err error) {
	switch {
	case b.metricFF == "" && len(b.steps) > 0:
		return nil, errors.New("--step needs --metric-ff")
	case b.metricFF != "" && len(b.steps) == 0:
		b.steps = []float64{defaultGridStep}
	}
	for _, step := range b.steps {
		planner, err := bench.MetricFF(b.metricFF, step)
		if err != nil {
			return nil, err
		}
		planners = append(planners, planner)
	}
	return planners, nil
}

// cutName splits NAME=REST, where the name is one word. Without a name, both parts are the whole text.
func cutName(text string) (name, rest string, isNamed bool) {
	if name, rest, isNamed = strings.Cut(text, "="); isNamed && name != "" && !strings.Contains(name, " ") {
		return name, rest, true
	}
	return text, text, false
}

func engineOf(text string) (bench.Planner, error) {
	name, command, _ := cutName(text)
	words, err := bench.Words(command)
	if err != nil {
		return bench.Planner{}, err
	}
	if !slices.Contains(mxplan.Engines(), words[0]) {
		return bench.Planner{}, fmt.Errorf("the engines are %s", strings.Join(mxplan.Engines(), ", "))
	}
	words[0] = "--engine=" + words[0]
	return bench.Engine(name, words...), nil
}

func newStudiesCommand() *cobra.Command {
	var flags sweepFlags
	var design study.Design
	cmd := &cobra.Command{
		Use:   "studies [STUDY...]",
		Short: "Rerun the experiments of the mxPlanner paper",
		Long: `Studies generates problems like the paper's, runs both engines on them, and writes studies.md with
its plots. With --metric-ff it also runs the grid baseline. With no STUDY it runs all but the last:

  open       cost, coverage and running time without obstacles, at bounds 10 and 20
  obstacles  cost and coverage with obstacles, at bounds 10 and 20
  unbounded  no velocity bounds, against grids of step 2, 10 and 20
  growth     a growing number of obstacles
  weights    cost and iterations against the three weights
  size       not the paper's: time and memory for a first plan, up to 2,000 goals`,
		Example:   `  mxplan bench studies --quick --metric-ff ./ff -o results`,
		ValidArgs: study.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if design.Studies, design.Folder, design.MetricFF = args, flags.folder, flags.metricFF; len(args) == 0 {
				design.Studies = study.OfThePaper()
			}
			if design.Quick && !cmd.Flags().Changed("time-limit") {
				flags.timeLimit = timeFlag(time.Second)
			}
			jobs, texts, err := design.Jobs()
			if err != nil {
				return usageError{err}
			}
			for folder := range texts {
				if err := writeNewFiles(folder, texts[folder]); err != nil {
					return err
				}
			}
			if design.MetricFF == "" {
				note(cmd, "the grid baseline is left out, since --metric-ff is not given")
			}
			return flags.sweep(cmd, jobs)
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&design.Quick, "quick", false, "take a few problems of each suite, with a time limit of 1s")
	cmd.Flags().Uint64Var(&design.Seed, "seed", 1, "generate the problems from the seed `N`")
	flags.addTo(cmd)
	return cmd
}
