package respell

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/rewrite"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

const testdata = "../engine/mixed/testdata"

var (
	problems = flag.String("problems", testdata+"/*/problem.pddl", "the problems to respell")
	solveAll = flag.Bool("all", false, "also solve the respellings that restate to the original's task")
	patience = flag.Duration("patience", 5*time.Minute, "when to give up on a run that has gone wrong")
)

// sameCost is the share by which two costs may differ, as in the engine's own tests.
const sameCost = 1e-3

func load(t *testing.T, path string) (m model, text string) {
	t.Helper()
	contents := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	text = contents(path)
	return model{read(contents(filepath.Join(filepath.Dir(path), "domain.pddl"))), read(text)}, text
}

func (m model) parsed(t *testing.T) *mxplan.Problem {
	t.Helper()
	p, err := mxplan.Parse(m.domain.String(), m.problem.String())
	if err != nil {
		t.Fatalf("%v\n%v", err, m.domain)
	}
	return p
}

// solved plans with one thread, and stops as soon as the cost is no worse than the target.
func (m model) solved(t *testing.T, target float64) mxplan.Result {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), *patience)
	defer stop()
	// The known costs have no gaps between happenings, so plans get the least gap that is valid.
	result, err := m.parsed(t).Solve(ctx, mxplan.Options{Threads: 1, Separation: 0.001, OnPlan: func(r mxplan.Result) {
		if reaches(r, target) {
			stop()
		}
	}})
	if err != nil || result.Status != mxplan.Solved {
		t.Fatalf("no plan: %v %v %v\n%v", err, result.Status, result.Reasons, m.restated(t))
	}
	return result
}

func reaches(r mxplan.Result, target float64) bool {
	if r.Maximize {
		return r.Cost >= target-sameCost*math.Abs(target)
	}
	return r.Cost <= target+sameCost*math.Abs(target)
}

// restated writes out all of the restated task that guides the search, but for the order of its actions.
func (m model) restated(t *testing.T) string {
	t.Helper()
	sections := func(n *node) string {
		kept := slices.DeleteFunc(slices.Clone(n.items[2:]), func(section *node) bool { return section.is(":domain") })
		text := (&node{items: kept}).String()
		return text[1 : len(text)-1]
	}
	r := rewrite.Apply(tasktest.Ground(t, sections(m.domain), sections(m.problem))).Task
	var lines []string
	for _, a := range r.Actions {
		// The parameters are numbered afresh without the idle ones, which a merged action leaves behind.
		text, used := changeText(a.Pre, a.Effects), 0
		for i, bounds := range a.Params {
			if name := regexp.MustCompile(fmt.Sprintf(`p%d\b`, i)); bounds.Low < bounds.High || name.MatchString(text) {
				text = name.ReplaceAllString(text, fmt.Sprint("?", used)) + fmt.Sprint(bounds)
				used++
			}
		}
		lines = append(lines, text)
	}
	for _, e := range slices.Concat(r.Events, r.Forbidden) {
		lines = append(lines, "event "+changeText(e.When, e.Effects))
	}
	slices.Sort(lines)
	return fmt.Sprintln(r.Cost, conditionText(r.Goal)) + strings.Join(lines, "\n")
}

func changeText(pre task.Condition, effects []task.Effect) string {
	text := conditionText(pre)
	for _, e := range effects {
		text += fmt.Sprint(" → ", conditionText(e.When), e.Add, e.Delete, e.Updates)
	}
	return text
}

func conditionText(c task.Condition) string {
	text := fmt.Sprint(c.True, c.False, c.Comparisons)
	for _, m := range c.Memberships {
		text += fmt.Sprint(" in", m.X, m.Y, m.Shape.Box(), m.Outside)
	}
	for _, choice := range c.Choices {
		text += " or("
		for _, alternative := range choice {
			text += conditionText(alternative) + ";"
		}
		text += ")"
	}
	return text
}

// reference is a model with the plan that the engine finds for it.
type reference struct {
	model
	result mxplan.Result
	// target is the cost that the problem states, or else that of the plan.
	target float64
	task   string
}

func newReference(t *testing.T, path string) reference {
	t.Helper()
	m, text := load(t, path)
	r := reference{model: m, target: math.NaN(), task: m.restated(t)}
	if stated := regexp.MustCompile(`; (Optimum|Known): (\S+)`).FindStringSubmatch(text); stated != nil {
		r.target, _ = strconv.ParseFloat(stated[2], 64)
	}
	if r.result = m.solved(t, r.target); !reaches(r.result, r.target) {
		r.target = r.result.Cost
	}
	return r
}

// checkSameCost solves a respelling, and returns its plan.
func (r reference) checkSameCost(t *testing.T, other model) mxplan.Result {
	t.Helper()
	result := other.solved(t, r.target)
	if !reaches(result, r.target) {
		t.Errorf("cost %v, want %v\nrestated as\n%s\nand not as\n%s", result.Cost, r.target, other.restated(t), r.task)
	}
	return result
}

// replayFault says why a plan is not valid for a model at the cost that it has for another, or is nil.
func (m model) replayFault(t *testing.T, plan mxplan.Plan, cost float64) error {
	t.Helper()
	verdict, err := m.parsed(t).Validate(plan)
	if err != nil || verdict.Failure != nil || math.Abs(verdict.Cost-cost) > 1e-5*max(1, math.Abs(cost)) {
		return fmt.Errorf("error %w, failure %v, cost %v for %v", err, verdict.Failure, verdict.Cost, cost)
	}
	return nil
}

func (m model) actionNames() (names []string) {
	for _, action := range m.domain.withHead(":action", ":durative-action") {
		names = append(names, action.items[1].word)
	}
	return names
}

func TestRespellingsCostTheSame(t *testing.T) {
	paths, _ := filepath.Glob(*problems)
	if len(paths) == 0 {
		t.Fatal("no problems")
	}
	for i, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			r := newReference(t, path)
			for j, respelling := range slices.Concat(single, combined) {
				if other := respelling.apply(r.model); other.String() != r.String() {
					// The same task is planned in the same way, but its steps must still find their way back
					// to the respelled actions. A few of the pairs show that they do.
					const sampled = 16
					t.Run(respelling.name, func(t *testing.T) { r.check(t, other, *solveAll || (i+j)%sampled == 0) })
				}
			}
		})
	}
}

// check demands that a respelling be faithful and cost the same. It is faithful if it takes the
// original's plan. Where its actions have other names, or its tolerance is finer, the original must
// take its plan instead.
func (r reference) check(t *testing.T, other model, always bool) {
	t.Helper()
	names := other.actionNames()
	sameNames := slices.Equal(names, r.actionNames())
	replays := sameNames && other.replayFault(t, r.result.Plan, r.result.Cost) == nil
	if !always && (replays || !sameNames) && other.restated(t) == r.task {
		return
	}
	result := r.checkSameCost(t, other)
	if replays || slices.Contains(names, "either") {
		return
	}
	plan, err := mxplan.ParsePlan(regexp.MustCompile(otherHalf+`\d+`).ReplaceAllString(result.Plan.String(), ""))
	if err == nil {
		err = r.replayFault(t, plan, result.Cost)
	}
	if err != nil {
		t.Errorf("the respelling is not faithful: %v", err)
	}
}

func TestEachRespellingChangesSomeDomain(t *testing.T) {
	paths, _ := filepath.Glob(testdata + "/*/problem.pddl")
	for _, respelling := range single {
		if !slices.ContainsFunc(paths, func(path string) bool {
			m, _ := load(t, path)
			return respelling.apply(m).String() != m.String()
		}) {
			t.Errorf("%q changes nothing", respelling.name)
		}
	}
}
