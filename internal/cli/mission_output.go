package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan/internal/mission/export"
	"github.com/mxplan/mxplan/mission"
)

const missionFormats = ".geojson, .kml, .kmz, .gpx, .plan, .waypoints, .fence, .dji.kmz, .wpml, .litchi.csv, .csv or .html"

func isReport(path string) bool { return strings.EqualFold(filepath.Ext(path), ".html") }

// checkOutputs finds, before the search, what would keep a file from being written. It returns the
// output for the plot.
func (c *missionCommand) checkOutputs(m *mission.Mission) (*output, error) {
	others := m.Inputs()
	for _, path := range c.outputs {
		if !export.Knows(path) && !isReport(path) {
			return nil, usagef("-o %s names no format; end it in %s", path, missionFormats)
		}
		if !isReport(path) && export.NeedsDegrees(path) && !m.InDegrees() {
			return nil, usagef("-o %s needs longitudes and latitudes, but a ROS map is in metres; write .csv, .geojson or .html", path)
		}
		if export.NeedsAltitude(path) && c.spec.Altitude == 0 {
			return nil, usagef("-o %s is for a multicopter, so it needs an --altitude above 0", path)
		}
		to, err := newOutput("-o", path, others)
		if err = cmp.Or(err, keepJSONAlone(c.asJSON, to)); err != nil {
			return nil, err
		}
		others = append(others, path)
	}
	return newPlotOutput(c.plotPath, others)
}

// writeMission writes what one -o asks for.
func (c *missionCommand) writeMission(cmd *cobra.Command, path string, m *mission.Mission, solution *mission.Solution) error {
	if isReport(path) {
		return c.writeReport(cmd, path, m, solution)
	}
	files, err := solution.Files(path)
	if err != nil {
		return err
	}
	var written []string
	for _, file := range files {
		written = append(written, file.Path)
	}
	for _, old := range export.Leftovers(path, written) {
		c.warn(cmd, old+" is from an earlier run, and is no part of this mission")
	}
	return c.writeFiles(cmd, "-o", files, m.Inputs())
}

func (c *missionCommand) emitPDDL(cmd *cobra.Command, m *mission.Mission) error {
	if c.pddlDir == "" {
		return nil
	}
	if err := os.MkdirAll(c.pddlDir, 0o777); err != nil {
		return writeError(c.pddlDir, err)
	}
	domain, problem := m.PDDL()
	return c.writeFiles(cmd, "--emit-pddl", []mission.File{
		{Path: filepath.Join(c.pddlDir, "domain.pddl"), Data: []byte(domain)},
		{Path: filepath.Join(c.pddlDir, "problem.pddl"), Data: []byte(problem)},
	}, m.Inputs())
}

// writeFiles checks every path before it replaces any file.
func (c *missionCommand) writeFiles(cmd *cobra.Command, flag string, files []mission.File, inputs []string) (err error) {
	outputs := make([]*output, len(files))
	for i, file := range files {
		if outputs[i], err = newOutput(flag, file.Path, inputs); err != nil {
			return err
		}
	}
	for i, file := range files {
		if err := outputs[i].write(file.Data); err != nil {
			return err
		}
		note(cmd, "wrote %s", file.Path)
		c.outcome.Files = append(c.outcome.Files, file.Path)
		for _, text := range file.Warnings {
			c.warn(cmd, file.Path+": "+text)
		}
	}
	return nil
}
