package cli

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// summary is the object that --json prints. Its first four fields are always there.
type summary struct {
	Status      string              `json:"status"`
	Cost        *float64            `json:"cost"`
	Bound       *float64            `json:"bound"`
	Steps       []stepJSON          `json:"steps"`
	End         float64             `json:"end,omitempty"`
	Iterations  int                 `json:"iterations,omitempty"`
	Limit       mxplan.Limit        `json:"limit,omitempty"`
	Reasons     []string            `json:"reasons,omitempty"`
	From        *mxplan.Reuse       `json:"from,omitempty"`
	Stats       *mxplan.Stats       `json:"stats,omitempty"`
	Failure     *mxplan.Failure     `json:"failure,omitempty"`
	Diagnostics []mxplan.Diagnostic `json:"diagnostics,omitempty"`
}

type stepJSON struct {
	Action   string   `json:"action"`
	Args     []string `json:"args"`
	Start    *float64 `json:"start,omitempty"`
	Duration *float64 `json:"duration,omitempty"`
	// Control is there for a step that sets a control variable of PDDL-S.
	Control *controlJSON `json:"control,omitempty"`
}

type controlJSON struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

func controlOf(step mxplan.Step) *controlJSON {
	if step.Action != pddl.SettingName || len(step.Args) != 2 {
		return nil
	}
	if value, ok := plan.ParseNumber(step.Args[1]); ok {
		return &controlJSON{step.Args[0], value + 0}
	}
	return nil
}

// endOf returns the time of a plan's `; End:`, or 0.
func endOf(steps mxplan.Plan) (end float64) {
	for _, step := range steps {
		end = max(end, step.PlanEnd)
	}
	return end
}

// actionsOf leaves out the step that only carries the end of a plan that waits.
func actionsOf(steps mxplan.Plan) mxplan.Plan {
	return slices.DeleteFunc(slices.Clone(steps), func(step mxplan.Step) bool { return plan.Step(step).OnlyWaits() })
}

// optional returns what JSON writes as the value, or as null if it is not present.
func optional(value float64, present bool) *float64 {
	if !present {
		return nil
	}
	value += 0 // not -0
	return &value
}

func stepsJSON(steps mxplan.Plan) []stepJSON {
	steps = actionsOf(steps)
	out := make([]stepJSON, len(steps))
	for i, step := range steps {
		out[i] = stepJSON{
			Action: step.Action, Args: append([]string{}, step.Args...),
			Start: optional(step.Start, step.Timed), Duration: optional(step.Duration, step.Durative), Control: controlOf(step),
		}
	}
	return out
}

func resultJSON(result mxplan.Result) summary {
	return summary{
		Status: string(result.Status), Steps: stepsJSON(result.Plan), End: endOf(result.Plan),
		Limit: result.Limit, Reasons: result.Reasons, From: result.From, Stats: result.Stats,
		Cost: optional(result.Cost, result.Status == mxplan.Solved), Bound: optional(result.Bound, result.HasBound),
	}
}

func verdictJSON(steps mxplan.Plan, verdict mxplan.Verdict) summary {
	if verdict.Failure != nil {
		return summary{Status: "invalid", Steps: stepsJSON(steps), End: endOf(steps), Failure: verdict.Failure}
	}
	return summary{Status: "valid", Steps: stepsJSON(steps), End: endOf(steps), Cost: optional(verdict.Cost, true)}
}

// addJSONFlag adds --json, which also covers faults in the command line. It follows the setting of cmd.Args.
func addJSONFlag(cmd *cobra.Command, asJSON *bool, subject string) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the "+subject+" as one JSON object")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// Parsing stops at the faulty flag, which may come before --json.
		return withJSON(cmd, *asJSON || slices.Contains(os.Args, "--json"), flagError(cmd, err))
	})
	checkArgs := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if err := checkArgs(cmd, args); err != nil {
			return withJSON(cmd, *asJSON, err)
		}
		return nil
	}
}

// keepJSONAlone refuses outputs that would share standard output with the object.
func keepJSONAlone(asJSON bool, outputs ...*output) error {
	if asJSON && slices.ContainsFunc(outputs, func(o *output) bool { return o != nil && o.standard == os.Stdout }) {
		return usagef("--json needs standard output to itself; name a file for the other output")
	}
	return nil
}

// withJSON passes an error on, after printing it as an object if the user asked for JSON.
func withJSON(cmd *cobra.Command, asJSON bool, err error) error {
	if !asJSON {
		return err
	}
	object := summary{Status: "error", Steps: []stepJSON{}}
	if codeOf(err) == exitUnsupported {
		object.Status = "unsupported"
	}
	if faults, ok := errors.AsType[*mxplan.FileError](err); ok {
		object.Diagnostics = faults.Diagnostics
	} else {
		object.Reasons = []string{err.Error()}
	}
	return errors.Join(err, printJSON(cmd, object))
}

func printJSON(cmd *cobra.Command, object summary) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	return printOut(cmd, text.String())
}
