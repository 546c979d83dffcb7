package task

import (
	"math"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// Printed returns steps as users and the validator see them. In a timed task, each that is not Scheduled starts as
// the one before ends or, if that would bring happenings that may interfere too close, the separation later.
func Printed(m *pddl.Model, steps []Step) []plan.Step { return PrintedApart(m, steps, plan.Separation) }

// PrintedApart is Printed with another separation.
func PrintedApart(m *pddl.Model, steps []Step, separation float64) []plan.Step {
	printed := make([]plan.Step, len(steps))
	for i, step := range steps {
		if step.Action == nil {
			printed[i].PlanEnd = shortened(step.PlanEnd)
			continue
		}
		schema := step.Action.Schema
		out := plan.Step{Action: schema.Name, Args: make([]string, len(schema.Parameters))}
		out.Timed, out.Start, out.PlanEnd = step.Scheduled, shortened(step.Start), shortened(step.PlanEnd)
		for j, parameter := range schema.Parameters {
			if parameter.Real {
				out.Args[j] = plan.Number(step.Params[parameter.Slot])
			} else {
				out.Args[j] = m.Objects[step.Action.Objects[parameter.Slot]].Name
			}
		}
		if schema.Durative {
			out.Args, out.Durative, out.Duration = out.Args[:len(out.Args)-1], true, step.Params[len(step.Params)-1]
		}
		printed[i] = out
	}
	if m.IsTimed() && len(steps) > 0 && !steps[0].Scheduled && steps[0].Action != nil {
		schedule(m, steps, printed, separation)
	}
	return printed
}

// schedule leaves no gaps shorter than the separation, since VAL merges times that are close.
func schedule(m *pddl.Model, steps []Step, printed []plan.Step, separation float64) {
	uses := newUsages(m)
	latest := map[moment]float64{}
	clashes := func(kind moment, time float64) bool {
		for other, then := range latest {
			if shortened(then+separation) > shortened(time) && uses.interfere(other, kind) {
				return true
			}
		}
		return false
	}
	now := 0.0
	for i, step := range steps {
		out := &printed[i]
		start, end := moment{step.Action.Schema, AtStart}, moment{step.Action.Schema, AtEnd}
		if clashes(start, now) || out.Durative && clashes(end, now+out.Duration) {
			now += separation
		}
		out.Timed, out.Start = true, shortened(now)
		now = out.Start + out.Duration
		latest[start] = out.Start
		if out.Durative {
			latest[end] = now
		}
	}
}

// shortened gives a time nine decimals at most, if that changes it by no more than the rounding of a sum.
func shortened(time float64) float64 {
	const scale, rounding = 1e9, 0x1p-50
	if short := math.Round(time*scale) / scale; math.Abs(short-time) <= rounding*time {
		return short
	}
	return time
}
