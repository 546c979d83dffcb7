package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

const (
	linesFlag = "json-lines"
	eofFlag   = "stop-at-eof"
)

// launched is the moment from which the lines count their seconds.
var launched = time.Now()

func wantsLines(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool(linesFlag) // a command without the flag prints none
	return wanted
}

// printLine prints an object's fields, which must be one or more, after the two that every line has.
func printLine(cmd *cobra.Command, event string, object any) error {
	head, headErr := encodeJSON(struct {
		Event   string  `json:"event"`
		Seconds float64 `json:"seconds"`
	}{event, float64(time.Since(launched).Microseconds()) / 1e6})
	body, bodyErr := encodeJSON(object)
	if err := errors.Join(headErr, bodyErr); err != nil {
		return err
	}
	return printOut(cmd, head[:len(head)-len("}\n")]+","+body[len("{"):])
}

// announce prints a line if they are wanted. A failure shows again at the result's line, where it is reported.
func announce(cmd *cobra.Command, event string, object any) {
	if wantsLines(cmd) {
		_ = printLine(cmd, event, object)
	}
}

// noticeLine is a warning or an error, in the words of standard error.
type noticeLine struct {
	Message     string              `json:"message"`
	Diagnostics []mxplan.Diagnostic `json:"diagnostics,omitempty"`
}

func announceWarning(cmd *cobra.Command, message string, diagnostics ...mxplan.Diagnostic) {
	announce(cmd, "warning", noticeLine{message, diagnostics})
}

func announceError(cmd *cobra.Command, err error) {
	if err != nil {
		announce(cmd, "error", noticeLine{err.Error(), diagnosticsOf(err)})
	}
}

// standingLine is what is known so far, without the plan.
type standingLine struct {
	Cost  *float64 `json:"cost"`
	Bound *float64 `json:"bound"`
}

func standingJSON(result mxplan.Result) standingLine {
	return standingLine{optional(result.Cost, result.Status == mxplan.Solved), optional(result.Bound, result.HasBound)}
}

// announcing returns options that also print a line for each better plan and bound. Both callbacks must be set.
func announcing[Line any](cmd *cobra.Command, options mxplan.Options, planLine func(mxplan.Result) Line) mxplan.Options {
	if !wantsLines(cmd) {
		return options
	}
	onPlan, onBound := options.OnPlan, options.OnBound
	options.OnPlan = func(result mxplan.Result) {
		onPlan(result)
		announce(cmd, "plan", planLine(result))
	}
	options.OnBound = func(result mxplan.Result) {
		onBound(result)
		announce(cmd, "bound", standingJSON(result))
	}
	return options
}

// addEOFFlag adds --stop-at-eof. A pipe closes when its writer dies, which no signal tells, and it does so on Windows too.
func addEOFFlag(cmd *cobra.Command) {
	stops := cmd.Flags().Bool(eofFlag, false, "stop, as on Ctrl-C, when standard input ends")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*stops {
			return run(cmd, args)
		}
		if from := cmd.Flags().Lookup("from"); from != nil && from.Value.String() == "-" {
			return withJSON(cmd, wantsJSON(cmd), usagef("--stop-at-eof needs standard input to itself; name a file for --from"))
		}
		ctx, stop := context.WithCancel(cmd.Context())
		defer stop()
		go func() {
			_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // a failure ends the input too
			stop()
		}()
		cmd.SetContext(ctx)
		return run(cmd, args)
	}
}
