package mxplan

import (
	"cmp"
	"context"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/mixed"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

// Fate is what a run has done with the plan that it was given.
type Fate string

// The fates.
const (
	Kept       Fate = "kept"       // it is valid, and nothing better was found
	Improved   Fate = "improved"   // it is valid, and the result is better
	Repaired   Fate = "repaired"   // it did not fit, and the search went on from its repair
	Replaced   Fate = "replaced"   // it did not fit, and the result comes from the ordinary search
	Unrepaired Fate = "unrepaired" // it did not fit, and there is no plan
)

// Reuse tells what became of Options.From.
type Reuse struct {
	Fate Fate `json:"fate"`
	// Cost is that of the given plan, unless that has a Failure.
	Cost float64 `json:"cost"`
	// Failure, unless nil, is the first reason why the given plan does not fit the problem or the options.
	Failure *Failure `json:"failure,omitempty"`
	// Steps counts those that were given, and Unchanged those of them that the result has too, at any time.
	Steps     int `json:"steps"`
	Unchanged int `json:"unchanged"`
}

// judgeGiven replays the given plan, and keeps it if it fits. Only a ground task can tell whether it keeps a clearance.
func (s *search) judgeGiven(options engine.Options) {
	verdict := s.problem.validator.Check(s.given)
	reuse := Reuse{Fate: Unrepaired, Steps: countActions(s.given)}
	if verdict.Failure != nil {
		reuse.Failure = publicFailure(verdict.Failure, s.given)
	} else if options.Sequential {
		reuse.Failure = firstOverlap(s.given)
	}
	if reuse.Failure == nil {
		reuse.Cost = verdict.Cost
	}
	if s.result.From = &reuse; reuse.Failure == nil && options.Clearance == 0 {
		s.keepGiven()
	}
}

func (s *search) keepGiven() {
	reuse := *s.result.From
	reuse.Fate, reuse.Unchanged = Kept, reuse.Steps
	s.result.Status, s.result.Plan, s.result.Cost, s.result.From = Solved, publicPlan(s.given), reuse.Cost, &reuse
	s.send(bulletin{betterPlan, s.result, s.fault})
}

// groundGiven returns the given plan as the engines see it.
func (s *search) groundGiven(ctx context.Context, ground *task.Task, clearance float64) *engine.Given {
	steps := ground.StepsOf(s.given)
	if !slices.ContainsFunc(steps, func(step task.Step) bool { return !step.Scheduled }) {
		slices.SortStableFunc(steps, func(a, b task.Step) int { return cmp.Compare(a.Start, b.Start) })
	}
	given := &engine.Given{Steps: steps}
	if reuse := *s.result.From; reuse.Failure == nil && clearance > 0 {
		if mixed.KeepsClearance(ctx, ground, given.Sequence(), clearance) {
			s.keepGiven()
		} else {
			reuse.Cost, reuse.Failure = 0, &Failure{Step: len(s.given) + 1, Reason: "the plan has not kept the clearance of " + plan.Number(clearance)}
			s.result.From = &reuse
		}
	}
	given.Valid = s.result.Status == Solved
	return given
}

// reuseIn returns what has become of the given plan, once some steps are the best.
func (s *search) reuseIn(steps []plan.Step) *Reuse {
	if s.result.From == nil {
		return nil
	}
	reuse := *s.result.From
	switch {
	case reuse.Fate == Kept:
		reuse.Fate = Improved
	case reuse.Fate == Unrepaired && s.from.InUse:
		reuse.Fate = Repaired
	case reuse.Fate == Unrepaired:
		reuse.Fate = Replaced
	}
	reuse.Unchanged = countShared(s.given, steps)
	return &reuse
}

func countActions(steps []plan.Step) int {
	return len(slices.DeleteFunc(slices.Clone(steps), plan.Step.OnlyWaits))
}

// countShared counts the steps that two plans have in common, whenever they start.
func countShared(given, steps []plan.Step) (shared int) {
	type untimed struct {
		call     string
		duration float64
	}
	left := make(map[untimed]int, len(given))
	for _, step := range given {
		left[untimed{step.Call(), step.Duration}]++
	}
	for _, step := range steps {
		if key := (untimed{step.Call(), step.Duration}); left[key] > 0 && !step.OnlyWaits() {
			left[key]--
			shared++
		}
	}
	return shared
}

// firstOverlap returns a failure if some step starts while another runs.
func firstOverlap(steps []plan.Step) *Failure {
	order := make([]int, len(steps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(steps[a].Start, steps[b].Start), cmp.Compare(steps[a].Duration, steps[b].Duration))
	})
	var running plan.Step
	for _, i := range order {
		step := steps[i]
		if !step.Timed || step.Action == pddl.SettingName || step.OnlyWaits() {
			continue
		}
		if step.Start < running.Start+running.Duration-pddl.Tolerance {
			return &Failure{Step: i + 1, Action: step.Call(), Time: &step.Start, Reason: "it overlaps " + running.Call() + ", but the plan is to be sequential"}
		}
		running = step
	}
	return nil
}
