package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Call writes the action with its arguments.
func (s Step) Call() string {
	if len(s.Args) == 0 {
		return "(" + s.Action + ")"
	}
	return "(" + s.Action + " " + strings.Join(s.Args, " ") + ")"
}

// String writes the step as a line of a plan, without the line end.
func (s Step) String() string {
	if s.OnlyWaits() {
		return endText(s.PlanEnd)
	}
	line := s.Call()
	if s.Timed {
		line = timeText(s.Start) + ": " + line
	}
	if s.Durative {
		line += " [" + timeText(s.Duration) + "]"
	}
	return line
}

func endText(end float64) string { return "; End: " + timeText(end) }

// timeText pads to the three decimals that readers of temporal plans expect, and loses no digit.
func timeText(t float64) string {
	whole, fraction, _ := strings.Cut(Number(t), ".")
	return whole + "." + fraction + strings.Repeat("0", max(3-len(fraction), 0))
}

// Text writes the steps, one a line, after the plan's end if they give one.
func Text(steps []Step) string {
	var text strings.Builder
	end := 0.0
	for _, step := range steps {
		end = max(end, step.PlanEnd)
	}
	if end > 0 {
		text.WriteString(endText(end) + "\n")
	}
	for _, step := range steps {
		if !step.OnlyWaits() {
			text.WriteString(step.String())
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// POPFText writes a plan as POPF does, which is the form that ROSPlan and PlanSys2 read. There
// every step has a start and a duration. An instantaneous step of a timed plan gets a token
// duration, and a step of any other plan the 1 that it counts in `total-time`.
func POPFText(steps []Step, cost float64, searched time.Duration) string {
	const token = Separation / 10
	steps = slices.Clone(steps)
	for i := range steps {
		step := &steps[i]
		if !step.Timed {
			step.Start, step.Duration = RoundCost(float64(i)*(1+Separation)), 1
		} else if !step.Durative {
			step.Duration = token
		}
		step.Timed, step.Durative = true, true
	}
	return fmt.Sprintf(";;;; Solution Found\n; Cost: %s\n; Time %.2f\n%s",
		Number(RoundCost(cost)), searched.Seconds(), Text(steps))
}
