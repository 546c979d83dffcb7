package mxplan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/mixed"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/validate"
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
	} else {
		reuse.Failure = s.firstLapse(options)
	}
	if reuse.Failure == nil {
		reuse.Cost = verdict.Cost
	}
	if s.result.From = &reuse; reuse.Failure == nil && options.Clearance == 0 {
		s.keepGiven()
	}
}

// firstLapse returns a failure if a valid plan is not timed as the options ask. The default separation is not held
// against it, since nobody asked for that.
func (s *search) firstLapse(options engine.Options) *Failure {
	if failure := firstOverlap(s.given); failure != nil && options.Sequential {
		return failure
	}
	if options.Separation == plan.Separation {
		return nil
	}
	if warnings := s.problem.validator.WarningsWithin(s.given, options.Separation); len(warnings) > 0 {
		w := warnings[0]
		reason := "it does not leave the separation of " + plan.Number(options.Separation) + ": " + w.Reason
		return publicFailure(&validate.Failure{Step: w.Step, Time: &w.Time, Reason: reason}, s.given)
	}
	return nil
}

func (s *search) keepGiven() {
	reuse := *s.result.From
	reuse.Fate, reuse.Unchanged = Kept, reuse.Steps
	s.result.Status, s.result.Plan, s.result.Cost, s.result.From = Solved, publicPlan(s.given), reuse.Cost, &reuse
	s.send(bulletin{betterPlan, s.result, s.fault})
}

// groundGiven returns the given plan, or its patch, as the engines see it.
func (s *search) groundGiven(ctx context.Context, ground *task.Task, clearance float64) *engine.Given {
	printed := s.given
	if s.result.Status == Solved {
		printed = s.result.Plan.internal()
	}
	given := engine.NewGiven(ground, printed)
	if reuse := *s.result.From; reuse.Failure == nil && clearance > 0 {
		var trace *validate.Trace
		if ground.Model.IsTimed() {
			_, trace = s.problem.validator.Trace(s.given)
		}
		if mixed.KeepsClearance(ctx, ground, given.Sequence(), trace, clearance) {
			s.keepGiven()
		} else {
			reuse.Cost, reuse.Failure = 0, &Failure{Step: len(s.given) + 1, Reason: "the plan has not kept the clearance of " + plan.Number(clearance)}
			s.result.From = &reuse
		}
	}
	given.Valid = s.result.Status == Solved
	return given
}

// catchingUp is how long an engine has to come to a plan of its own, once the given one is kept. One that cannot take
// that up would otherwise never count as settled.
const catchingUp = 10 * time.Second

// settling returns an engine that gives up after that long.
func settling(chosen engine.Engine) engine.Engine {
	return func(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		timer, offer := time.AfterFunc(catchingUp, cancel), options.Offer
		defer timer.Stop()
		options.Offer = func(steps []task.Step) bool {
			isValid := offer(steps)
			if isValid {
				timer.Stop()
			}
			return isValid
		}
		return chosen(ctx, t, options)
	}
}

// roundingGain is the share of its cost by which a plan must beat the given one. Less is not worth new numbers in every step.
const roundingGain = 1e-6

func (s *search) leastGain() float64 {
	if s.result.From == nil || s.result.From.Fate != Kept {
		return 0
	}
	return roundingGain * math.Abs(s.result.Cost)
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
	reuse.Unchanged = countShared(s.given, steps, s.problem.model)
	return &reuse
}

func countActions(steps []plan.Step) int {
	return len(slices.DeleteFunc(slices.Clone(steps), plan.Step.OnlyWaits))
}

// countShared counts the steps that two plans have in common, whenever they start. POPF's form gives an instantaneous
// step a duration too, which does not count.
func countShared(given, steps []plan.Step, m *pddl.Model) (shared int) {
	type untimed struct {
		call     string
		duration float64
	}
	lasts := map[string]bool{}
	for _, action := range m.Actions {
		lasts[action.Name] = action.Durative
	}
	keyOf := func(step plan.Step) untimed {
		if !lasts[step.Action] {
			step.Duration = 0
		}
		return untimed{step.Call(), step.Duration}
	}
	left := make(map[untimed]int, len(given))
	for _, step := range given {
		left[keyOf(step)]++
	}
	for _, step := range steps {
		if key := keyOf(step); left[key] > 0 && !step.OnlyWaits() {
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
