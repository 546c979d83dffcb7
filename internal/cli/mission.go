package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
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
	options                      mxplan.Options

	began time.Time
}

func newMissionCommand() *cobra.Command {
	c := &missionCommand{spec: mission.Spec{Altitude: defaultAltitude, Camera: defaultCamera}, timeLimit: timeFlag(30 * time.Second)}
	cmd := &cobra.Command{
		Use:   "mission",
		Short: "Plan routes on real maps, or check an existing mission",
		Long: `Mission plans the shortest routes that visit sites, keep out of zones and stay inside fences.
It reads GeoJSON, KML, KMZ, GPX, Shapefiles, CSV, OpenAir, ED-269 and ED-318 zones,
.plan and .waypoints files, ArduPilot fences and ROS maps (.yaml).
Positions have the longitude first. Lengths are metres, or carry a unit such as km or ft.
Flags that take a file or a position may be repeated.`,
		Example: `  mxplan mission --start=-2.93,47.535 --visit sites.csv --avoid coast.geojson --clearance 30 --return -o survey.plan
  mxplan mission --start=8.5,47.4 --visit sites.csv --range 6km --recharge=8.5,47.4 -o survey.waypoints
  mxplan mission --start=2,2 --visit=28,13 --avoid depot.yaml --clearance 0.3 -o route.csv
  mxplan mission --check old.plan --avoid zones.geojson`,
		Args: expectArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd) },
	}
	flags, r := cmd.Flags(), &c.spec
	flags.SortFlags = false
	flags.Var((*startsFlag)(&r.Vehicles), "start", "where a vehicle starts; with several, the longest route is minimised")
	flags.Var(layersFlag{layers: &r.Visit, takesPoints: true}, "visit", "visit the points and areas in `FILE`, or one LON,LAT")
	flags.Var(layersFlag{layers: &r.Avoid}, "avoid", "keep out of the shapes in `FILE`")
	flags.Var(layersFlag{layers: &r.Within}, "within", "stay inside the shapes in `FILE`")
	flags.Var(measureFlag{&r.Clearance, lengths, 0, 1e4}, "clearance", "keep this far from zones and from the edges of fences; without it, autopilot files keep 10 m where there is room")
	flags.Var(measureFlag{&r.Radius, lengths, 0, 1e5}, "radius", "count a point or an area as visited from this near")
	flags.BoolVar(&r.Return, "return", false, "end each route at its start")
	flags.Var(measureFlag{&r.Range, lengths, 0.01, 1e8}, "range", "go at most this far on one charge")
	flags.Var(layersFlag{layers: &r.Recharge, takesPoints: true}, "recharge", "recharge at the points and areas in `FILE`, or at one LON,LAT")
	flags.Var(measureFlag{&r.Speed, speeds, 0.01, 1000}, "speed", "travel at this speed, in m/s or with a unit such as kn")
	flags.Var(measureFlag{&r.Altitude, lengths, 0, 1e5}, "altitude", "fly this high above the take-off, or the --terrain; 0 for a boat or a rover")
	flags.StringArrayVar(&r.Terrain, "terrain", nil, "follow the ground in `FILE`, an SRTM .hgt tile or a GeoTIFF in degrees")
	flags.Var(measureFlag{&r.Band, lengths, 2, 1e5}, "band", "over terrain, keep within this of the altitude (default 10)")
	flags.Var(measureFlag{&r.Ceiling, lengths, 1, 1e5}, "ceiling", "never fly higher than this above the terrain")
	flags.Var(measureFlag{&r.Climb, angles, 1, 85}, "climb", "over terrain, climb and descend at no more than this many degrees (default 45)")
	flags.Var(layersFlag{layers: &r.Cover}, "cover", "survey the areas in `FILE`, and its lines as corridors")
	flags.Var(measureFlag{&r.Swath, lengths, 0.01, 1e5}, "swath", "the width that one lane sees")
	flags.Var((*fieldFlag)(&r.Camera), "fov", "the camera's field of view in degrees, across and along a lane, such as 74x53")
	flags.Var((*overlapFlag)(&r.Camera), "overlap", "how much photographs overlap, along a lane and between lanes")
	flags.Var(measureFlag{&r.Acceleration, accelerations, 0.001, 1000}, "acceleration", "stop at each corner, and gain or lose this many m/s in a second")
	flags.Var(measureFlag{&r.TurnRadius, lengths, 0.01, 1e4}, "turn-radius", "never turn more tightly than this")
	flags.Var((*windFlag)(&r.Wind), "wind", "the wind or current and the bearing that it comes from, such as 5@270")
	flags.Var(spanFlag{&r.Endurance}, "endurance", "how long a full battery lasts, such as 25min")
	flags.Var(shareFlag{&r.Reserve, 0, 0.99}, "reserve", "leave this share of each battery unused")
	flags.Var(spanFlag{&r.SwapTime}, "swap-time", "how long a recharge or a change of battery takes")
	flags.Var(measureFlag{&r.Capacity, amounts, 1e-6, 1e12}, "capacity", "serve at most this much demand between two calls at a --recharge")
	flags.Var((*departFlag)(&r.Depart), "depart", "when the vehicles may leave, such as 08:30 or 2027-05-01T08:30+02:00")
	flags.Var(measureFlag{&r.KeepApart, lengths, 0.01, 1e4}, "keep-apart", "keep vehicles this far from each other")
	flags.StringVar(&r.Follow, "follow", "", "keep the order, heights and commands of the mission in `FILE`")
	flags.IntVar(&r.Done, "done", 0, "go on from mid-flight, after item `N` of the mission to --follow")
	flags.BoolVar(&r.Airborne, "airborne", false, "start under way: do not take off, and first leave any zone")
	flags.Var(shareFlag{&r.Charge, 0.01, 1}, "charge", "start with this share of a full battery")
	flags.Var(endFlag{&r.End}, "end", "end each route here")
	flags.StringArrayVarP(&c.outputs, "output", "o", nil, "write the routes to `FILE`: "+missionFormats)
	addPlotFlag(cmd, &c.plotPath)
	flags.StringVar(&c.pddlDir, "emit-pddl", "", "save the domain and the problem in `DIR`")
	flags.StringVar(&c.checkPath, "check", "", "test the legs of the mission in `FILE`, and plan nothing")
	flags.Var(&c.timeLimit, "time-limit", "stop after this long, such as 500ms, 2m or 10 (seconds)")
	flags.Uint64Var(&c.options.Seed, "seed", 0, "seed the random choices with `N`")
	flags.IntVar(&c.options.Threads, "threads", 0, "use `N` cores (default all)")
	mustSetUp(cmd.MarkFlagDirname("emit-pddl"))
	return cmd
}

func (c *missionCommand) run(cmd *cobra.Command) error {
	c.began = time.Now()
	switch r := c.spec; {
	case cmd.Flags().Changed("check"):
		return c.check(cmd)
	case r.Follow == "" && (len(r.Vehicles) == 0 || len(r.Visit) == 0):
		return usagef("a mission needs --start and --visit, or else --check")
	case len(r.Recharge) > 0 && r.Range == 0:
		return usagef("--recharge needs --range")
	case len(r.Terrain) == 0 && r.Band+r.Ceiling+r.Climb > 0:
		return usagef("--band, --ceiling and --climb need --terrain")
	case len(r.Terrain) > 0 && r.Altitude == 0:
		return usagef("--terrain needs an --altitude above 0")
	case r.Ceiling > 0 && r.Ceiling < r.Altitude:
		return usagef("--ceiling is below the --altitude of %g m", r.Altitude)
	}
	if !cmd.Flags().Changed("clearance") && slices.ContainsFunc(c.outputs, export.IsForAutopilot) {
		c.spec.Margin = mission.AutopilotMargin
	}
	m, err := mission.Compile(c.spec)
	if err != nil {
		return err
	}
	warn(cmd, m.Warnings())
	plot, err := c.checkOutputs(m)
	if err != nil {
		return err
	}
	if err := c.emitPDDL(cmd, m); err != nil {
		return err
	}
	// An internal error, such as a refuted bound, does not lose a valid plan.
	result, fault := c.search(cmd, m)
	if result.Status != mxplan.Solved {
		return fault
	}
	solution, err := m.Decode(result.Plan)
	if errors.Is(err, mission.ErrTerrain) {
		return explainNoMission(cmd, exitNoPlan, "no mission found", []string{err.Error()})
	} else if err != nil {
		return errors.Join(fault, err)
	}
	warn(cmd, solution.Warnings())
	// Each output is tried whatever became of the others, so that one failure does not lose the routes.
	err = errors.Join(fault, printOut(cmd, solution.String()), writeMissionPlot(plot, solution))
	for _, path := range c.outputs {
		err = errors.Join(err, c.writeMission(cmd, path, m, solution))
	}
	note(cmd, "planned in %v%s", time.Since(c.began).Round(time.Millisecond), c.stopText(result.Limit, "; "))
	return err
}

func warn(cmd *cobra.Command, notes []string) {
	for _, text := range notes {
		note(cmd, "warning: %s", text)
	}
}

// search returns a result with a plan, an error, or both.
func (c *missionCommand) search(cmd *cobra.Command, m *mission.Mission) (mxplan.Result, error) {
	ctx, stopListening := untilInterrupted(cmd.Context())
	defer stopListening()
	ctx, cancel := context.WithDeadline(ctx, c.began.Add(time.Duration(c.timeLimit)))
	defer cancel()

	options := c.options
	options.MemoryLimit = int64(searchShare * float64(defaultMemoryLimit()))
	var line *progress
	if isTerminal(os.Stderr) {
		line = startProgress(os.Stderr, c.began)
	}
	options.OnPlan, options.OnBound = line.update, line.update
	result, err := m.Solve(ctx, options)
	line.end()
	switch {
	case err != nil || result.Status == mxplan.Solved:
		return result, err
	case result.Status == mxplan.Unsolvable:
		return result, explainNoMission(cmd, exitUnsolvable, "no mission exists", result.Reasons)
	default:
		stop := cmp.Or(c.stopText(result.Limit, ": "), ": the search gave up without a proof that none exists")
		return result, explainNoMission(cmd, exitNoPlan, "no mission found"+stop, result.Reasons)
	}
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

func explainNoMission(cmd *cobra.Command, code exitCode, heading string, reasons []string) error {
	const mostShown = 50
	note(cmd, "%s", heading)
	for _, reason := range reasons[:min(len(reasons), mostShown)] {
		note(cmd, "  %s", reason)
	}
	if len(reasons) > mostShown {
		note(cmd, "  and %d more", len(reasons)-mostShown)
	}
	return code
}
