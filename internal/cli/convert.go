package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan/internal/bench"
	"github.com/mxplan/mxplan/internal/bench/instance"
	"github.com/mxplan/mxplan/internal/source"
)

func newConvertCommand() *cobra.Command {
	converters := map[string]func(*source.File, string) (instance.Files, error){
		"cetsp": instance.CloseEnough, "tspn": instance.Neighbourhoods,
	}
	var folder string
	cmd := &cobra.Command{
		Use:   "convert cetsp|tspn FILE... -o FOLDER",
		Short: "Restate public tour benchmarks as PDDL",
		Long: `Convert writes domain.pddl, and one problem for each FILE, into FOLDER. It overwrites nothing.

  cetsp  close-enough TSP: lines of "x y radius" that end with the depot, or Mennell's .cetsp files
  tspn   TSP with neighbourhoods: JSON whose "polygons" lists polygons as well-known text`,
		Example: `  mxplan convert cetsp bubbles*.txt -o cetsp
  mxplan convert tspn instances/*.json -o tspn`,
		Args: expectArgs(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			convert := converters[args[0]]
			if convert == nil {
				return usagef("there is no format %q; the formats are cetsp and tspn", args[0])
			}
			if folder == "" {
				return usagef("-o must name the folder to write to")
			}
			texts := map[string]string{bench.DomainFile: ""}
			for _, path := range args[1:] {
				name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
				if _, taken := texts[name+".pddl"]; taken {
					return fmt.Errorf("%s would be a second %s.pddl", path, name)
				}
				file, err := source.Read(path)
				if err != nil {
					return err
				}
				files, err := convert(file, name)
				if err != nil {
					return err
				}
				texts[bench.DomainFile], texts[name+".pddl"] = files.Domain, files.Problem
			}
			return writeSuite(cmd, folder, texts)
		},
	}
	cmd.Flags().StringVarP(&folder, "output", "o", "", "write into this `FOLDER`")
	return cmd
}
