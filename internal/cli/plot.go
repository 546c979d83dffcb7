package cli

import (
	"bytes"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

func addPlotFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "plot", "", "draw the map and the plan in an SVG `FILE`")
	mustSetUp(cmd.MarkFlagFilename("plot", "svg"))
}

// writePlot does nothing if no plot was asked for.
func writePlot(to *output, problem *mxplan.Problem, steps mxplan.Plan) error {
	if to == nil {
		return nil
	}
	var picture bytes.Buffer
	if err := problem.WriteSVG(&picture, steps); err != nil {
		return err
	}
	return to.write(picture.Bytes())
}
