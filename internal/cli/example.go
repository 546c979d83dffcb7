package cli

import (
	"fmt"
	"maps"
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
  mxplan example mission my-bay`,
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
	example := all[chosen]
	if err := writeNewFiles(folder, example.Files); err != nil {
		return err
	}
	names := strings.Join(slices.Sorted(maps.Keys(example.Files)), ", ")
	return printOut(cmd, fmt.Sprintf("Wrote %s in %s. To plan, from that folder:\n  %s\n", names, folder, example.Command))
}
