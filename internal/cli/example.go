package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan/examples"
)

func newExampleCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "example [NAME [FOLDER]]",
		Short: "List the bundled examples, or write one out",
		Long: `With no arguments, example lists the bundled examples. With a NAME, it writes that
example's files into FOLDER, which is NAME by default. It overwrites nothing.`,
		Example: `  mxplan example
  mxplan example survey
  mxplan example survey my-mission`,
		Args:              expectArgs(0, 2),
		ValidArgsFunction: completeExample,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listExamples(cmd)
			}
			return writeExample(cmd, args[0], args[len(args)-1])
		},
	}
}

func completeExample(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	var names []cobra.Completion
	for _, example := range examples.All() {
		names = append(names, cobra.CompletionWithDesc(example.Name, example.Summary))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func listExamples(cmd *cobra.Command) error {
	var list strings.Builder
	for _, example := range examples.All() {
		fmt.Fprintf(&list, "%-10s %s\n", example.Name, example.Summary)
	}
	return printOut(cmd, list.String())
}

func writeExample(cmd *cobra.Command, name, folder string) error {
	all := examples.All()
	chosen := slices.IndexFunc(all, func(example examples.Example) bool { return example.Name == name })
	if chosen < 0 {
		return fmt.Errorf("there is no example %q; 'mxplan example' lists them", name)
	}
	domainPath, problemPath := filepath.Join(folder, "domain.pddl"), filepath.Join(folder, "problem.pddl")
	if err := writeNewFiles(folder, map[string]string{"domain.pddl": all[chosen].Domain, "problem.pddl": all[chosen].Problem}); err != nil {
		return err
	}
	return printOut(cmd, fmt.Sprintf("Wrote %[1]s and %[2]s. To plan:\n  mxplan solve %[1]s %[2]s\n", domainPath, problemPath))
}
