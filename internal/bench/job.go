package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mxplan/mxplan/internal/bench/grid"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/validate"
)

// engineGrace is the time that an engine has, past its limit, to print its best plan.
const engineGrace = 2 * time.Second

// trial is a job under way, in a scratch folder of its own.
type trial struct {
	Sweep
	planner                 Planner
	folder, domain, problem string
	validator               *validate.Validator
	grid                    *grid.Grid
}

// run returns the outcome of a job. A fault of the problem or the planner is an outcome; an error ends the sweep.
func (s Sweep) run(ctx context.Context, job Job) (best Record, err error) {
	t := &trial{Sweep: s, planner: job.Planner}
	if job.Problem.Folder, err = filepath.Abs(job.Problem.Folder); err != nil {
		return Record{}, err
	}
	t.domain, t.problem = job.Problem.paths()
	model, err := LoadModel(t.domain, t.problem)
	if err != nil {
		return refusal(err), ctx.Err()
	}
	t.validator = validate.New(model)
	if t.folder, err = os.MkdirTemp("", "mxplan-bench-"); err != nil {
		return Record{}, err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(t.folder)) }()
	if step := job.Planner.gridStep; step > 0 {
		if t.grid, err = grid.New(ctx, model, step); err == nil {
			err = t.writeGrid()
		}
		if err != nil {
			return refusal(err), ctx.Err()
		}
	}
	for i, command := range job.Planner.commands {
		r, err := t.try(ctx, command)
		if err != nil {
			return Record{}, err
		}
		if r.Status == Solved && len(job.Planner.commands) > 1 {
			r.Detail = fmt.Sprintf("search setting %d", i)
		}
		if r.Maximize = model.Maximize; i == 0 || r.outranks(best) {
			best = r
		}
	}
	return best, nil
}

// outranks puts an invalid plan first, so that it is never hidden, and then the better cost.
func (r Record) outranks(other Record) bool {
	if other.Status == Invalid || r.Status != Solved {
		return r.Status == Invalid
	}
	return other.Status != Solved || *r.Cost != *other.Cost && *r.Cost < *other.Cost != r.Maximize
}

// IsUnsupported reports whether an error of LoadModel or of the grid names a construct that is not supported.
func IsUnsupported(err error) bool {
	faults, _ := errors.AsType[source.Diagnostics](err)
	return errors.Is(err, grid.ErrUnsupported) || faults != nil && faults.OnlyUnsupported()
}

func refusal(err error) Record {
	first, _, _ := strings.Cut(err.Error(), "\n")
	if IsUnsupported(err) {
		return Record{Status: Unsupported, Detail: first}
	}
	return Record{Status: Failed, Detail: first}
}

// writeGrid uses names within the folder, since Metric-FF has little room for a path.
func (t *trial) writeGrid() error {
	domain, problem, err := t.grid.PDDL()
	if err != nil {
		return err
	}
	t.domain, t.problem = DomainFile, "problem.pddl"
	return errors.Join(
		os.WriteFile(filepath.Join(t.folder, t.domain), []byte(domain), 0o600),
		os.WriteFile(filepath.Join(t.folder, t.problem), []byte(problem), 0o600))
}

func (t *trial) try(ctx context.Context, command []string) (Record, error) {
	planPath, limits := filepath.Join(t.folder, "plan"), t.Limits
	words, allowed := slices.Clone(command), math.Ceil(limits.Time.Seconds())
	if t.planner.isEngine {
		words, allowed = slices.Insert(words, 0, t.Program), limits.Time.Seconds()
		limits.Time += engineGrace
	}
	fill := strings.NewReplacer("{domain}", t.domain, "{problem}", t.problem, "{plan}", planPath,
		"{seconds}", plan.Number(allowed), "{megabytes}", fmt.Sprint(limits.Memory/1e6))
	for i := range words {
		words[i] = fill.Replace(words[i])
	}
	end, err := execute(ctx, words, t.folder, limits)
	if err != nil {
		return Record{}, err
	}
	if t.planner.isEngine {
		return t.judgeEngine(end)
	}
	printed := []byte(end.stdout)
	if slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "{plan}") }) {
		printed, _ = os.ReadFile(planPath) // no file, no plan
	}
	return t.judgeOutside(end, string(printed)), nil
}

func (t *trial) judgeEngine(end *ending) (Record, error) {
	var said struct {
		Status, Limit string
		Bound         *float64
		Iterations    int
		Steps         []struct {
			Action          string
			Args            []string
			Start, Duration *float64
		}
	}
	isRead := json.Unmarshal(end.stdout, &said) == nil
	// The files have been read before, so the code for a faulty input is about the flags.
	const faultyInput = 2
	if exit, ok := errors.AsType[*exec.ExitError](end.failure); ok && exit.ExitCode() == faultyInput && strings.HasPrefix(string(end.stderr), "mxplan: ") {
		first, _, _ := strings.Cut(strings.TrimPrefix(string(end.stderr), "mxplan: "), "\n")
		return Record{}, fmt.Errorf("the engine %q: %s", t.planner.Name, first)
	}
	r := Record{Usage: end.Usage, Bound: said.Bound, Iterations: said.Iterations}
	switch status := Status(said.Status); {
	case status == Solved:
		steps := make([]plan.Step, len(said.Steps))
		for i, step := range said.Steps {
			steps[i] = plan.Step{
				Action: step.Action, Args: step.Args, Timed: step.Start != nil, Durative: step.Duration != nil,
				Start: *cmp.Or(step.Start, new(float64)), Duration: *cmp.Or(step.Duration, new(float64)),
			}
		}
		t.judge(steps, &r)
	case isRead && status != Failed:
		r.Status = cmp.Or(map[string]Status{"time": OutOfTime, "memory": OutOfMemory}[said.Limit], status)
	default:
		r.Status, r.Detail = cmp.Or(end.limit, Failed), end.lastWords()
	}
	return r, nil
}

func (t *trial) judgeOutside(end *ending, printed string) Record {
	r := Record{Usage: end.Usage}
	steps, err := FindPlan("the plan", printed)
	isEmpty := err == nil && len(steps) == 0
	if err == nil && t.grid != nil {
		steps, err = t.grid.Lift(steps)
	}
	if err != nil {
		r.Status, r.Detail = Invalid, err.Error()
	} else {
		t.judge(steps, &r)
	}
	switch {
	case r.Status == Solved && (!isEmpty || end.failure == nil):
	case end.limit != "": // which may have cut the plan short
		r = Record{Usage: end.Usage, Status: end.limit}
	case isEmpty:
		r = Record{Usage: end.Usage, Status: NoPlan, Detail: end.lastWords()}
		if exit, ok := errors.AsType[*exec.ExitError](end.failure); ok && !exit.Exited() {
			r.Status = Failed
		}
	}
	return r
}

func (t *trial) judge(steps []plan.Step, r *Record) {
	verdict := t.validator.Check(steps)
	switch failure := verdict.Failure; {
	case failure == nil:
		r.Status, r.Cost, r.Steps = Solved, &verdict.Cost, len(steps)
	case failure.Unsupported:
		r.Status, r.Detail = Unsupported, failure.Reason
	default:
		r.Status, r.Detail = Invalid, fmt.Sprintf("step %d: %s", failure.Step, failure.Reason)
	}
}

// lastWords gives the exit status and the last line that the process printed.
func (e *ending) lastWords() string {
	const longest = 200
	text := cmp.Or(strings.TrimSpace(string(e.stderr)), strings.TrimSpace(string(e.stdout)))
	text = fmt.Sprintf("%.*s", longest, strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]))
	if e.failure != nil {
		return strings.TrimSuffix(e.failure.Error()+": "+text, ": ")
	}
	return text
}
