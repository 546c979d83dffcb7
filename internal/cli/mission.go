package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/mission/export"
	"github.com/mxplan/mxplan/mission"
)

// defaultAltitude is in metres: above most trees and buildings, and below the usual ceiling of 120 m.
const defaultAltitude = 50

// defaultCamera has the overlaps that are usual for mapping.
var defaultCamera = mission.Camera{FrontOverlap: 0.75, SideOverlap: 0.65}

type missionCommand struct {
	spec                         mission.Spec
	outputs                      []string
	checkPath, plotPath, pddlDir string
	timeLimit                    timeFlag
	first, asJSON                bool
	options                      mxplan.Options

	began   time.Time
	outcome missionJSON
}

func newMissionCommand() *cobra.Command {
	c := &missionCommand{spec: mission.Spec{Altitude: defaultAltitude, Camera: defaultCamera}, timeLimit: timeFlag(30 * time.Second)}
	cmd := &cobra.Command{
		Use:   "mission",
		Short: "Plan visits and surveys on real maps, or check a mission",
		Long: `Mission plans the quickest routes that visit sites and survey areas, keep out of zones and stay inside fences.
It reads GeoJSON, KML, KMZ, GPX, Shapefiles, CSV, OpenAir, ED-269 and ED-318 zones,
.plan and .waypoints files, ArduPilot fences and ROS maps (.yaml).
Positions have the longitude first. Lengths are metres, or carry a unit such as km or ft.
Flags that take a map or a start may be repeated.`,
		Example: `  mxplan mission --start=8.5,47.4 --cover field.kml --swath 20 -o survey.plan
  mxplan mission --start=-2.93,47.535 --visit sites.csv --avoid coast.geojson --clearance 30 --return -o trip.plan
  mxplan mission --start=8.5,47.4 --cover town.kml --altitude 80 --fov 74x53 --speed 10 \
      --endurance 25min --reserve 20% --recharge=8.5,47.4 --return -o survey.plan
  mxplan mission --follow old.plan --avoid zones.geojson -o new.plan
  mxplan mission --check old.plan --avoid zones.geojson`,
		Args: expectArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd) },
	}
	c.addFlags(cmd)
	return cmd
}

func (c *missionCommand) run(cmd *cobra.Command) error {
	c.began = time.Now()
	work := c.plan
	if cmd.Flags().Changed("check") {
		work = c.check
	}
	err := work(cmd)
	if c.asJSON {
		if c.outcome.Status == "" {
			c.outcome.summary = errorJSON(err)
		}
		err = printResult(cmd, &c.outcome, err)
	}
	if err != nil {
		return err
	}
	return map[string]error{"invalid": exitInvalid, string(mxplan.Unsolvable): exitUnsolvable, string(mxplan.NoPlan): exitNoPlan}[c.outcome.Status]
}

// unusedInFollowing warns of the flags on heights that a mission to follow overrules.
func (c *missionCommand) unusedInFollowing(cmd *cobra.Command) (warnings []string) {
	if !slices.Contains([]string{".plan", ".waypoints"}, strings.ToLower(filepath.Ext(c.spec.Follow))) {
		return nil
	}
	for _, name := range []string{"altitude", "climb"} {
		if cmd.Flags().Changed(name) {
			warnings = append(warnings, "--"+name+" is not used, since "+c.spec.Follow+" has its own heights")
		}
	}
	return warnings
}

// plan sets the outcome's status, unless an error comes before there is any.
func (c *missionCommand) plan(cmd *cobra.Command) error {
	if cmd.Flags().Changed("overlap") && c.spec.Camera.Across == 0 {
		return usagef("--overlap needs --fov")
	}
	if !cmd.Flags().Changed("clearance") && slices.ContainsFunc(c.outputs, export.IsForAutopilot) {
		c.spec.Margin = mission.AutopilotMargin
	}
	m, err := mission.Compile(c.spec)
	if need, ok := errors.AsType[*mission.NeedError](err); ok {
		return usagef("%v", inFlags(need))
	} else if err != nil {
		return err
	}
	c.warn(cmd, append(m.Warnings(), c.unusedInFollowing(cmd)...)...)
	plot, err := c.checkOutputs(m)
	if err = cmp.Or(err, keepJSONAlone(c.asJSON, plot)); err != nil {
		return err
	}
	isSurvey := len(c.spec.Cover) > 0 // whose problem has its lanes only after the search
	if !isSurvey {
		if err := c.emitPDDL(cmd, m); err != nil {
			return err
		}
	}
	// An internal error, such as a refuted bound, does not lose a valid plan.
	result, fault := c.search(cmd, m)
	if isSurvey {
		fault = errors.Join(fault, c.emitPDDL(cmd, m))
	}
	if result.Status != mxplan.Solved {
		return fault
	}
	solution, err := m.Decode(result.Plan)
	if errors.Is(err, mission.ErrTerrain) || errors.Is(err, mission.ErrApart) || errors.Is(err, mission.ErrAirspace) {
		c.explainNoMission(cmd, "no mission found", mxplan.Result{Status: mxplan.NoPlan, Reasons: []string{err.Error()}})
		return fault
	} else if err != nil {
		return errors.Join(fault, err)
	}
	c.warn(cmd, solution.Warnings()...)
	c.outcome.summary = resultJSON(result, "")
	c.outcome.setSolution(solution, c.spec)
	// Each output is tried whatever became of the others, so that one failure does not lose the routes.
	err = errors.Join(fault, c.printText(cmd), c.writePlot(plot, solution))
	for _, path := range c.outputs {
		err = errors.Join(err, c.writeMission(cmd, path, m, solution))
	}
	note(cmd, "planned in %v%s", time.Since(c.began).Round(time.Millisecond), c.stopText(result.Limit, "; "))
	return err
}

func (c *missionCommand) warn(cmd *cobra.Command, notes ...string) {
	c.outcome.Warnings = append(c.outcome.Warnings, notes...)
	for _, text := range notes {
		note(cmd, "warning: %s", text)
		announceWarning(cmd, text)
	}
}

// printText prints the outcome for people, unless JSON takes its place.
func (c *missionCommand) printText(cmd *cobra.Command) error {
	if c.asJSON {
		return nil
	}
	return printOut(cmd, c.outcome.Text)
}

// search says why if it has neither a plan nor an error. It may have both.
func (c *missionCommand) search(cmd *cobra.Command, m *mission.Mission) (mxplan.Result, error) {
	ctx, stopListening := untilInterrupted(cmd.Context())
	defer stopListening()
	ctx, cancel := context.WithDeadline(ctx, c.began.Add(time.Duration(c.timeLimit)))
	defer cancel()

	options := c.options
	if c.first {
		options.Effort = mxplan.FirstPlan
	}
	options.MemoryLimit = int64(searchShare * float64(defaultMemoryLimit()))
	var line *progress
	if isTerminal(os.Stderr) {
		line = startProgress(os.Stderr, c.began)
	}
	options.OnPlan, options.OnBound = line.update, line.update
	result, err := m.Solve(ctx, announcing(cmd, options, standingJSON))
	line.end()
	switch {
	case err != nil || result.Status == mxplan.Solved:
	case result.Status == mxplan.Unsolvable:
		c.explainNoMission(cmd, "no mission exists", result)
	default:
		stop := cmp.Or(c.stopText(result.Limit, ": "), ": the search gave up without a proof that none exists")
		c.explainNoMission(cmd, "no mission found"+stop, result)
	}
	return result, err
}

func (c *missionCommand) stopText(limit mxplan.Limit, prefix string) string {
	switch limit {
	case "":
		return ""
	case mxplan.LimitTime:
		return prefix + "the time limit of " + c.timeLimit.String() + " was reached"
	case mxplan.LimitInterrupt:
		return prefix + "the run was interrupted"
	default:
		return prefix + "the " + string(limit) + " limit was reached"
	}
}

func (c *missionCommand) explainNoMission(cmd *cobra.Command, heading string, result mxplan.Result) {
	const mostShown = 50
	c.outcome.summary = resultJSON(result, "")
	reasons := result.Reasons
	note(cmd, "%s", heading)
	for _, reason := range reasons[:min(len(reasons), mostShown)] {
		note(cmd, "  %s", reason)
	}
	if len(reasons) > mostShown {
		note(cmd, "  and %d more", len(reasons)-mostShown)
	}
}
