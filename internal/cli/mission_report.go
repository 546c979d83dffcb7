package cli

import (
	"bytes"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan/mission"
)

// writeReport writes the page for one -o. It repeats the warnings about the run's other files, since its reader may fly them.
func (c *missionCommand) writeReport(cmd *cobra.Command, path string, m *mission.Mission, solution *mission.Solution) error {
	var options mission.ReportOptions
	for _, other := range c.outputs {
		files, _ := solution.Files(other) // a report has none, and any other error is told where the file is written
		for _, file := range files {
			for _, text := range file.Warnings {
				options.Warnings = append(options.Warnings, filepath.Base(file.Path)+": "+text)
			}
		}
	}
	var page bytes.Buffer
	if err := solution.WriteHTML(&page, options); err != nil {
		return err
	}
	return c.writeFiles(cmd, "-o", []mission.File{{Path: path, Data: page.Bytes()}}, m.Inputs())
}

// writePlot does nothing if no plot was asked for.
func (c *missionCommand) writePlot(to *output, solution *mission.Solution) error {
	if to == nil {
		return nil
	}
	var picture bytes.Buffer
	if err := solution.WriteSVG(&picture); err != nil {
		return err
	}
	if err := to.write(picture.Bytes()); err != nil {
		return err
	}
	c.outcome.Files = append(c.outcome.Files, to.name)
	return nil
}
