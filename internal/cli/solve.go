package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/plan"
)

const (
	formatPlain = "plain"
	formatPOPF  = "popf"
)

// errMemoryFull is the cause with which the memory watch ends a run.
var errMemoryFull = errors.New("the memory limit is reached")

type solveCommand struct {
	options                mxplan.Options
	planPath, plotPath     string
	reportPath, format     string
	fromPath               string
	asJSON, first, improve bool
	timeLimit              timeFlag
	memoryLimit            sizeFlag
	descent                descentFlags

	began                  time.Time
	planFile, plot, report *output
	course                 []mxplan.Progress
	// saved is what the plan file holds.
	saved string
}

func newSolveCommand() *cobra.Command {
	s := &solveCommand{timeLimit: timeFlag(30 * time.Second)}
	cmd := &cobra.Command{
		Use:   "solve DOMAIN PROBLEM",
		Short: "Find a plan",
		Long: `Solve prints a plan on standard output, and everything else on standard error.
It stops by itself once the plan is proved good or has stopped improving. At a limit,
or on Ctrl-C, it prints the best plan so far. The validator has replayed every plan.`,
		Example: `  mxplan solve domain.pddl problem.pddl
  mxplan solve domain.pddl problem.pddl --clearance 2 --plot route.svg
  mxplan solve domain.pddl problem.pddl --report route.html
  mxplan solve domain.pddl changed.pddl --from old.plan --first
  mxplan solve domain.pddl problem.pddl --improve --time-limit 5m --gap 1% -o best.plan`,
		Args: expectArgs(2, 2),
		RunE: s.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&s.planPath, "output", "o", "", "also keep the best plan so far in `FILE`")
	flags.StringVar(&s.fromPath, "from", "", "start from the plan in `FILE`, and repair it if it no longer fits")
	addJSONFlag(cmd, &s.asJSON, "result")
	addEOFFlag(cmd)
	flags.StringVar(&s.format, "format", formatPlain, "write the plan in this `FORM`: plain, or popf for ROSPlan and PlanSys2")
	addPlotFlag(cmd, &s.plotPath)
	addReportFlag(cmd, &s.reportPath)
	flags.Var(&s.timeLimit, "time-limit", "stop after this long, such as 500ms, 2m or 10 (seconds)")
	flags.Var(&s.memoryLimit, "memory-limit", "stop at this much memory (default half of what there is, at most 4GB)")
	flags.BoolVar(&s.first, "first", false, "stop at the first valid plan")
	flags.BoolVar(&s.improve, "improve", false, "use the whole time limit, unless the plan is proved optimal")
	flags.Var((*fractionFlag)(&s.options.Gap), "gap", "stop once the cost is proved this near the optimum, such as 1%")
	flags.Float64Var(&s.options.Clearance, "clearance", 0, "keep the distance `D` from obstacles and fences")
	flags.Float64Var(&s.options.Separation, "separation", plan.Separation, "leave the time `T` between happenings that interfere")
	flags.BoolVar(&s.options.Sequential, "sequential", false, "keep the steps of a timed plan from overlapping")
	flags.StringVar(&s.options.Engine, "engine", "default", "plan with the engine of this `NAME`")
	flags.Uint64Var(&s.options.Seed, "seed", 0, "seed the random choices with `N`")
	flags.IntVar(&s.options.Threads, "threads", 0, "use `N` cores (default all)")
	flags.BoolVar(&s.options.Stats, "stats", false, "show the work of each phase, and which passes and moves paid")
	s.descent.addTo(cmd)
	completeWith(cmd, "engine", mxplan.Engines()...)
	completeWith(cmd, "format", formatPlain, formatPOPF)
	return cmd
}

func (s *solveCommand) run(cmd *cobra.Command, args []string) error {
	s.began = time.Now()
	if cmd.Flags().Changed("from") && s.fromPath == "" {
		return withJSON(cmd, s.asJSON, usagef("--from needs the name of a file"))
	}
	if err := s.prepare(args); err != nil {
		return withJSON(cmd, s.asJSON, err)
	}
	problem, result, err := s.search(cmd, args[0], args[1])
	if err != nil && result.Status != mxplan.Solved {
		return withJSON(cmd, s.asJSON, err)
	}
	// Each output is tried whatever became of the others, so that one failure does not lose the plan.
	text := s.planText(result)
	if result.Status == mxplan.Solved {
		err = errors.Join(err, s.save(text), writePlot(s.plot, problem, result.Plan),
			writeReport(s.report, problem, result.Plan, mxplan.ReportOptions{Search: s.course}))
	}
	err = errors.Join(err, s.descent.writeTrace(), warnOfKept(cmd, problem, result))
	if s.asJSON {
		object := resultJSON(result, text)
		object.Iterations = s.descent.iterations
		err = printResult(cmd, &object, err)
	} else if text != "" {
		err = errors.Join(err, printOut(cmd, text))
	}
	noteReuse(cmd, result)
	s.summarise(cmd, result)
	if s.options.Stats && !s.asJSON {
		printStats(cmd, result.Stats)
	}
	switch {
	case err != nil || result.Status == mxplan.Solved:
		return err
	case result.Status == mxplan.Unsolvable:
		return exitUnsolvable
	default:
		return exitNoPlan
	}
}

// prepare checks the flags against each other and against the files.
func (s *solveCommand) prepare(inputs []string) (err error) {
	switch {
	case s.first && s.improve:
		return usagef("--first and --improve exclude each other")
	case s.format != formatPlain && s.format != formatPOPF:
		return usagef("there is no format %q; the formats are %s and %s", s.format, formatPlain, formatPOPF)
	case !(s.options.Separation >= plan.LeastSeparation):
		return usagef("the separation must be at least %v", plan.LeastSeparation)
	case s.first:
		s.options.Effort = mxplan.FirstPlan
	case s.improve:
		s.options.Effort = mxplan.WholeLimit
	}
	if s.memoryLimit == 0 {
		s.memoryLimit = sizeFlag(defaultMemoryLimit())
	}
	s.options.MemoryLimit = int64(searchShare * float64(s.memoryLimit))
	if s.planFile, err = newOutput("-o", s.planPath, inputs); err != nil {
		return err
	}
	if s.fromPath != "" && s.fromPath != "-" { // which only -o may replace
		inputs = append(slices.Clone(inputs), s.fromPath)
	}
	if s.plot, err = newPlotOutput(s.plotPath, append(slices.Clone(inputs), s.planPath)); err != nil {
		return err
	}
	if err = s.descent.prepare(&s.options, append(slices.Clone(inputs), s.planPath, s.plotPath, s.reportPath)); err != nil {
		return err
	}
	if s.report, err = newOutput("--report", s.reportPath, append(slices.Clone(inputs), s.planPath, s.plotPath)); err != nil {
		return err
	}
	return keepJSONAlone(s.asJSON, s.plot, s.report, s.descent.trace)
}

// search loads and solves within the limits. The problem is nil if they end before it is read.
func (s *solveCommand) search(cmd *cobra.Command, domainPath, problemPath string) (*mxplan.Problem, mxplan.Result, error) {
	ctx, stopListening := untilInterrupted(cmd.Context())
	defer stopListening()
	ctx, cancel := context.WithDeadline(ctx, s.began.Add(time.Duration(s.timeLimit)))
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	watchMemory(ctx, int64(s.memoryLimit), func() { abort(errMemoryFull) })

	problem, err := s.loadBefore(ctx, cmd, domainPath, problemPath)
	if err != nil {
		return nil, mxplan.Result{}, err
	}
	result := mxplan.Result{Status: mxplan.NoPlan, Limit: mxplan.LimitInterrupt, Reasons: []string{"the files were still being read"}}
	if problem != nil {
		printWarnings(cmd, problem.Warnings())
		result, err = s.solve(ctx, cmd, problem)
	}
	if problem != nil && result.Status == mxplan.NoPlan && result.Limit != mxplan.LimitSize && s.options.Clearance > 0 {
		result.Reasons = append(result.Reasons, "--clearance "+plan.Number(s.options.Clearance)+" may close the way or cover a zone; try a smaller one")
	}
	if result.Limit == mxplan.LimitInterrupt {
		switch cause := context.Cause(ctx); {
		case errors.Is(cause, errMemoryFull):
			result.Limit = mxplan.LimitMemory
		case errors.Is(cause, context.DeadlineExceeded):
			result.Limit = mxplan.LimitTime
		}
	}
	return problem, result, err
}

// loadBefore returns neither a problem nor an error if ctx ends first, as it may on a silent pipe.
func (s *solveCommand) loadBefore(ctx context.Context, cmd *cobra.Command, domainPath, problemPath string) (*mxplan.Problem, error) {
	var problem *mxplan.Problem
	var from mxplan.Plan
	loaded := make(chan error, 1)
	go func() {
		var err error
		if problem, err = mxplan.Load(domainPath, problemPath); err == nil && s.fromPath != "" {
			from, err = loadPlan(cmd, s.fromPath)
		}
		loaded <- err
	}()
	select {
	case err := <-loaded:
		s.options.From = from
		return problem, err
	case <-ctx.Done():
		return nil, nil
	}
}

func (s *solveCommand) solve(ctx context.Context, cmd *cobra.Command, problem *mxplan.Problem) (result mxplan.Result, err error) {
	var line *progress
	if isTerminal(os.Stderr) {
		line = startProgress(os.Stderr, s.began)
		defer line.end()
	}
	options := s.options
	options.OnBound = line.update
	options.OnPlan = func(result mxplan.Result) {
		line.update(result)
		if s.planFile != nil && !s.planFile.isStream {
			_ = s.save(s.planText(result)) // tried again at the end, where a failure is reported
		}
	}
	options = announcing(cmd, options, func(result mxplan.Result) summary { return resultJSON(result, s.planText(result)) })
	result, s.course, err = solveNoting(ctx, problem, options, s.began)
	return result, err
}

func (s *solveCommand) save(text string) error {
	if s.planFile == nil || s.planFile.standard == os.Stdout || text == s.saved {
		return nil
	}
	err := s.planFile.write([]byte(text))
	if err == nil {
		s.saved = text
	}
	return err
}

func (s *solveCommand) planText(result mxplan.Result) string {
	if s.format == formatPlain || result.Status != mxplan.Solved {
		return result.String()
	}
	steps := make([]plan.Step, len(result.Plan))
	for i, step := range result.Plan {
		steps[i] = plan.Step(step)
	}
	return plan.POPFText(steps, result.Cost, time.Since(s.began))
}

// summarise tells on standard error how the run ended.
func (s *solveCommand) summarise(cmd *cobra.Command, result mxplan.Result) {
	elapsed := time.Since(s.began).Round(100 * time.Microsecond)
	if elapsed > time.Second {
		elapsed = elapsed.Round(10 * time.Millisecond)
	}
	stop := map[mxplan.Limit]string{
		mxplan.LimitTime:      "the time limit of " + s.timeLimit.String() + " was reached",
		mxplan.LimitMemory:    "the memory limit of " + s.memoryLimit.String() + " was reached",
		mxplan.LimitSize:      "the task is too large",
		mxplan.LimitInterrupt: "the run was interrupted",
	}[result.Limit]
	switch result.Status {
	case mxplan.Solved:
		if stop != "" {
			stop = "; " + stop
		}
		note(cmd, "solved in %v: %s, %s%s", elapsed, count(len(result.Plan), "step"), standing(result), stop)
	case mxplan.Unsolvable:
		note(cmd, "unsolvable: it is proved that no plan exists")
	default:
		note(cmd, "no plan found in %v: %s", elapsed, cmp.Or(stop, "the search gave up without a proof that none exists"))
	}
	for _, reason := range result.Reasons {
		note(cmd, "  %s", reason)
	}
}
