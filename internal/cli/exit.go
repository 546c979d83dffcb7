package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

// exitCode, as an error, ends a command that has already said all that there is to say.
type exitCode int

const (
	exitInvalid     exitCode = 1
	exitFaulty      exitCode = 2
	exitUnsupported exitCode = 3
	exitUnsolvable  exitCode = 4
	exitNoPlan      exitCode = 5
	exitInternal    exitCode = 70
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// usageError is a fault in the command line, for which the help is worth reading.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func codeOf(err error) exitCode {
	if code, ok := errors.AsType[exitCode](err); ok {
		return code
	}
	switch {
	case errors.Is(err, mxplan.ErrInternal):
		return exitInternal
	case errors.Is(err, mxplan.ErrUnsupported):
		return exitUnsupported
	default:
		return exitFaulty
	}
}

// reportError prints what ended a command, and returns the exit code.
func reportError(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	switch {
	case errors.As(err, new(exitCode)):
	case errors.As(err, new(*mxplan.FileError)):
		note(cmd, "%v", err)
	case errors.As(err, new(usageError)):
		note(cmd, "mxplan: %v\nSee '%s --help'.", err, cmd.CommandPath())
	default:
		note(cmd, "mxplan: %v", err)
	}
	return int(codeOf(err))
}
