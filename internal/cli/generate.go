package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan/internal/bench/instance"
)

func newGenerateCommand() *cobra.Command {
	const mostProblems = 10_000
	spec, problems := instance.PaperSpec(""), 1
	cmd := &cobra.Command{
		Use:   "generate KIND FOLDER",
		Short: "Write seeded random benchmark problems",
		Long: `Generate writes domain.pddl and the problems p01.pddl, p02.pddl, ... into FOLDER.
KIND is ` + strings.Join(instance.Kinds(), ", ") + `. Every problem has a plan, and the same flags
give the same files. A COUNT is a number, or a range such as 1-5 from which each problem draws one.
It overwrites nothing.`,
		Example: `  mxplan generate auv auv --count 15
  mxplan generate auv large --zones 2000 --obstacles 5000
  mxplan generate taxi taxi --passengers 200 --zones 100 --obstacles 100
  mxplan generate drone drone --drones 10 --zones 200 --obstacles 100`,
		Args:      expectArgs(2, 2),
		ValidArgs: instance.Kinds(),
		RunE: func(cmd *cobra.Command, args []string) error {
			spec.Kind = args[0]
			for flag, kind := range map[string]string{"passengers": "taxi", "drones": "drone"} {
				if cmd.Flags().Changed(flag) && spec.Kind != kind {
					return usagef("--passengers is for the kind taxi, and --drones for the kind drone")
				}
			}
			if problems < 1 || problems > mostProblems {
				return usagef("--count must be from 1 to %d", mostProblems)
			}
			texts, err := instance.Suite(spec, problems)
			if err != nil {
				return usageError{err}
			}
			return writeSuite(cmd, args[1], texts)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&problems, "count", problems, "write `N` problems")
	flags.Uint64Var(&spec.Seed, "seed", spec.Seed, "fix the random choices with `N`")
	flags.IntVar(&spec.Size, "size", 0, "the `SIDE` of the square map (default 150, or more if the regions need it)")
	flags.Var((*rangeFlag)(&spec.Zones), "zones", "zones to visit")
	flags.Var((*rangeFlag)(&spec.Obstacles), "obstacles", "rectangles to avoid")
	flags.Var((*rangeFlag)(&spec.Passengers), "passengers", "passengers of the taxi")
	flags.Var((*rangeFlag)(&spec.Drones), "drones", "drones, each with a battery")
	flags.Float64Var(&spec.Bound, "bound", spec.Bound, "the `LIMIT` on each component of a velocity, or inf")
	return cmd
}

// rangeFlag is a count such as 3, or a range of counts such as 1-5.
type rangeFlag instance.Range

func (f *rangeFlag) Type() string { return "COUNT" }

func (f *rangeFlag) String() string {
	if f.Least == f.Most {
		return strconv.Itoa(f.Least)
	}
	return fmt.Sprintf("%d-%d", f.Least, f.Most)
}

func (f *rangeFlag) Set(text string) error {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	least, errFirst := strconv.Atoi(first)
	most, errLast := strconv.Atoi(last)
	if errFirst != nil || errLast != nil || most < least {
		return errors.New("expected a count such as 3, or a range such as 1-5")
	}
	*f = rangeFlag{least, most}
	return nil
}

// writeSuite writes a domain and its problems, and says so.
func writeSuite(cmd *cobra.Command, folder string, texts map[string]string) error {
	if err := writeNewFiles(folder, texts); err != nil {
		return err
	}
	return printOut(cmd, fmt.Sprintf("Wrote domain.pddl and %s to %s.\n", count(len(texts)-1, "problem"), folder))
}

// writeNewFiles writes texts, keyed by file name, into a folder. If one of the files already exists
// with other content, it writes none.
func writeNewFiles(folder string, texts map[string]string) error {
	names := slices.Sorted(maps.Keys(texts))
	for _, name := range names {
		path := filepath.Join(folder, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, []byte(texts[name])) {
			return fmt.Errorf("%s already exists with other content; name another folder", path)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return writeError(path, err)
		}
	}
	// replaceFile holds signals back, so they are answered here, between files.
	ctx, stopListening := untilInterrupted(context.Background())
	defer stopListening()
	for i, name := range names {
		if ctx.Err() != nil {
			return fmt.Errorf("interrupted after writing %d of %s", i, count(len(names), "file"))
		}
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return writeError(filepath.Dir(path), err)
		}
		if err := replaceFile(resolveLinks(path), []byte(texts[name])); err != nil {
			return writeError(path, err)
		}
	}
	return nil
}
