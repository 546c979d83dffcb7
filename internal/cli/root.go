// Package cli is the mxplan command: its flags, its output and its exit codes.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

// version is set by the linker in a release.
var version string

// Main runs the command that os.Args names, and returns its exit code.
func Main() (code int) {
	// A closed pipe then fails a write, rather than killing the process while it replaces a file.
	signal.Ignore(syscall.SIGPIPE)
	root := newRootCommand()
	if isPOPF(os.Args[0]) {
		root = newPOPFCommand()
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(os.Stdout)
	root.SetFlagErrorFunc(flagError)
	defer func() {
		if cause := recover(); cause != nil {
			code = reportError(root, fmt.Errorf("%w: %v\n%s", mxplan.ErrInternal, cause, debug.Stack()))
		}
	}()
	return reportError(root.ExecuteC())
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "mxplan",
		Short: "Plan missions that mix logic with continuous motion",
		Long: `mxplan plans tasks written in PDDL with real parameters, regions and events.
It picks the actions, their numbers and the routes round obstacles together.

Exit codes:
   0  a plan was found, or the plan or files are valid
   1  the plan is invalid
   2  bad flags or a faulty file
   3  a construct that is not supported
   4  proved unsolvable
   5  no plan found, and nothing proved
  70  an internal error, which is always a bug`,
		Example: `  mxplan example survey
  mxplan solve survey/domain.pddl survey/problem.pddl --plot survey.svg`,
		Version: versionText(),
	}
	root.AddCommand(newSolveCommand(), newValidateCommand(), newCheckCommand(), newExampleCommand())
	root.AddCommand(newGenerateCommand(), newConvertCommand(), newDiscretizeCommand(), newLiftCommand(), newBenchCommand())
	root.AddCommand(newMissionCommand())
	addCompletionCommand(root)
	addHelpCommand(root)
	return root
}

// addCompletionCommand adds cobra's command, which by itself answers an unknown shell with its help and exit 0.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, err := root.Find([]string{"completion"})
	mustSetUp(err)
	cmd.Example = `  source <(mxplan completion bash)
  mxplan completion fish > ~/.config/fish/completions/mxplan.fish`
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
}

// addHelpCommand adds cobra's command, which by itself ends with exit 0 on an unknown topic.
func addHelpCommand(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	cmd, _, err := root.Find([]string{"help"})
	mustSetUp(err)
	cmd.Args = func(_ *cobra.Command, topic []string) error {
		_, _, err := root.Find(topic)
		return err
	}
}

func versionText() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// untilInterrupted returns a context that ends at Ctrl-C or SIGTERM.
func untilInterrupted(parent context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
}

// expectArgs accepts from least to most arguments.
func expectArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usagef("wrong number of arguments; the form is: %s", cmd.UseLine())
		}
		return nil
	}
}

// note prints a line on standard error. If that fails, there is nowhere left to say so.
func note(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintf(cmd.ErrOrStderr(), format+"\n", args...)
}

func printWarnings(cmd *cobra.Command, warnings []mxplan.Diagnostic) {
	for _, warning := range warnings {
		note(cmd, "%s", warning)
		announceWarning(cmd, warning.String(), warning)
	}
}

// count writes a number of things, such as "1 step" or "2 steps".
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
