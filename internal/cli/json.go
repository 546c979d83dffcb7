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
	// Text is what standard output would have held. Only --json-lines has it.
	Text string `json:"text,omitempty"`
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

func resultJSON(result mxplan.Result, text string) summary {
	return summary{
		Status: string(result.Status), Steps: stepsJSON(result.Plan), End: endOf(result.Plan),
		Limit: result.Limit, Reasons: result.Reasons, From: result.From, Stats: result.Stats, Text: text,
		Cost: optional(result.Cost, result.Status == mxplan.Solved), Bound: optional(result.Bound, result.HasBound),
	}
}

func verdictJSON(steps mxplan.Plan, verdict mxplan.Verdict) summary {
	if verdict.Failure != nil {
		return summary{Status: "invalid", Steps: stepsJSON(steps), End: endOf(steps), Failure: verdict.Failure}
	}
	return summary{Status: "valid", Steps: stepsJSON(steps), End: endOf(steps), Cost: optional(verdict.Cost, true)}
}

// addJSONFlag adds --json and --json-lines, which implies it. They also cover faults in the command line.
// It follows the setting of cmd.Args.
func addJSONFlag(cmd *cobra.Command, asJSON *bool, subject string) {
	cmd.Flags().Bool("json", false, "print the "+subject+" as one JSON object")
	cmd.Flags().Bool(linesFlag, false, "print a line of JSON for each piece of news, and one for the "+subject)
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		for _, name := range []string{"json", linesFlag} { // parsing stops at the faulty flag, which may come before these
			if slices.Contains(os.Args, "--"+name) {
				mustSetUp(cmd.Flags().Set(name, "true"))
			}
		}
		return withJSON(cmd, wantsJSON(cmd), flagError(cmd, err))
	})
	checkArgs := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		*asJSON = wantsJSON(cmd)
		if err := checkArgs(cmd, args); err != nil {
			return withJSON(cmd, *asJSON, err)
		}
		return nil
	}
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json")
	return wanted || wantsLines(cmd)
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
	return printResult(cmd, new(errorJSON(err)), err)
}

func errorJSON(err error) summary {
	object := summary{Status: "error", Steps: []stepJSON{}, Diagnostics: diagnosticsOf(err)}
	if codeOf(err) == exitUnsupported {
		object.Status = "unsupported"
	}
	if object.Diagnostics == nil {
		object.Reasons = []string{err.Error()}
	}
	return object
}

func diagnosticsOf(err error) []mxplan.Diagnostic {
	if faults, ok := errors.AsType[*mxplan.FileError](err); ok {
		return faults.Diagnostics
	}
	return nil
}

func (s *summary) dropText() { s.Text = "" }

// printResult prints the last object of a run, which is or embeds a summary, and passes on the run's error.
func printResult(cmd *cobra.Command, object interface{ dropText() }, fault error) error {
	if wantsLines(cmd) {
		announceError(cmd, fault)
		return errors.Join(fault, printLine(cmd, "result", object))
	}
	object.dropText()
	text, err := encodeJSON(object)
	if err == nil {
		err = printOut(cmd, text)
	}
	return errors.Join(fault, err)
}

// encodeJSON returns one line, with its end.
func encodeJSON(object any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return text.String(), err
}
