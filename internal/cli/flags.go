package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

// mustSetUp stops at a fault in the definition of a flag, which no input can cause.
func mustSetUp(err error) {
	if err != nil {
		panic(err)
	}
}

// flagError is a fault in a flag, with the name that was probably meant, or the number parser's own wording replaced.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if meant := source.Suggest(unknown.GetSpecifiedName(), names); meant != "" {
			return usagef("%v; did you mean --%s?", err, meant)
		}
	}
	number, ok := errors.AsType[*strconv.NumError](err)
	if !ok {
		return usageError{err}
	}
	expected := map[string]string{
		"ParseFloat": "a number with no unit", "ParseInt": "a whole number", "ParseUint": "a whole number, 0 or more", "ParseBool": "true or false",
	}[number.Func]
	return usagef("%sexpected %s", strings.TrimSuffix(err.Error(), number.Error()), expected)
}

func completeWith(cmd *cobra.Command, flag string, choices ...string) {
	mustSetUp(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// timeFlag is a positive length of time, with a unit or in seconds.
type timeFlag time.Duration

func (f *timeFlag) Type() string   { return "TIME" }
func (f *timeFlag) String() string { return time.Duration(*f).String() }

func (f *timeFlag) Set(text string) error {
	const century = 100 * 365 * 24 * 3600
	length, err := time.ParseDuration(text)
	if seconds, ok := plan.ParseNumber(text); ok && seconds > 0 {
		length, err = time.Duration(math.Ceil(min(seconds, century)*float64(time.Second))), nil
	}
	if err != nil || length <= 0 {
		return errors.New("expected a positive time such as 500ms, 30s, 2m or 1.5")
	}
	*f = timeFlag(length)
	return nil
}

// fractionFlag is a share such as 1% or 0.01.
type fractionFlag float64

func (f *fractionFlag) Type() string   { return "SHARE" }
func (f *fractionFlag) String() string { return plan.Number(float64(*f)) }

func (f *fractionFlag) Set(text string) error {
	digits, isPercentage := strings.CutSuffix(text, "%")
	share, ok := plan.ParseNumber(strings.TrimSpace(digits))
	if isPercentage {
		share /= 100
	}
	// A bare 1 or 5 is more likely a percentage without its sign than a wish for 100% or 500%.
	if !ok || share < 0 || !isPercentage && share >= 1 {
		return errors.New("expected a percentage such as 1%, or a fraction below 1 such as 0.01")
	}
	*f = fractionFlag(share)
	return nil
}

// sizeFlag is a number of bytes, or 0 if the flag is not given.
type sizeFlag int64

var bytesPerUnit = map[string]float64{
	"m": 1e6, "mb": 1e6, "mib": 1 << 20, "g": 1e9, "gb": 1e9, "gib": 1 << 30, "t": 1e12, "tb": 1e12, "tib": 1 << 40,
}

func (f *sizeFlag) Type() string { return "SIZE" }

func (f *sizeFlag) String() string {
	if *f == 0 {
		return ""
	}
	return plan.Number(math.Round(float64(*f)/1e6)) + " MB"
}

func (f *sizeFlag) Set(text string) error {
	const least, most = 32e6, 1e18
	text = strings.ToLower(text)
	digits := strings.TrimRight(text, "mgtib")
	amount, ok := plan.ParseNumber(strings.TrimSpace(digits))
	size := amount * bytesPerUnit[text[len(digits):]]
	if !ok || size < least {
		return errors.New("expected a size of at least 32MB, with its unit, such as 500MB or 2GiB")
	}
	*f = sizeFlag(min(size, most))
	return nil
}
