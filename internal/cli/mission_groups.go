package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mxplan/mxplan/mission"
)

// addFlags gives the command its flags, and a help that lists them in groups.
func (c *missionCommand) addFlags(cmd *cobra.Command) {
	var groups []*pflag.FlagSet
	group := func(title string) *pflag.FlagSet {
		flags := pflag.NewFlagSet(title, pflag.ContinueOnError)
		flags.SortFlags, groups = false, append(groups, flags)
		return flags
	}
	r := &c.spec
	flags := group("Where to go")
	flags.Var((*startsFlag)(&r.Vehicles), "start", "where a vehicle starts; several share the work, and finish as soon as they can")
	flags.Var(layersFlag{layers: &r.Visit, takesPoints: true}, "visit", "visit the points and areas in `FILE`, or one LON,LAT")
	flags.Var(measureFlag{&r.Radius, lengths, 0, 1e5}, "radius", "count a point or an area as visited from this near")
	flags.BoolVar(&r.Return, "return", false, "end each route at its start")
	flags.Var(endFlag{&r.End}, "end", "end each route here")

	flags = group("Surveys")
	flags.Var(layersFlag{layers: &r.Cover}, "cover", "survey the areas in `FILE`, and its lines as corridors")
	flags.Var(measureFlag{&r.Swath, lengths, 0.01, 1e5}, "swath", "the width that one lane sees")
	flags.Var((*fieldFlag)(&r.Camera), "fov", "the camera's field of view in degrees, across and along a lane, such as 74x53")
	flags.Var((*overlapFlag)(&r.Camera), "overlap", "how much photographs overlap, along a lane and between lanes")
	flags.Var(measureFlag{&r.CorridorWidth, lengths, 0.01, 1e5}, "corridor", "the width to see along a line (default one swath)")

	flags = group("Where not to go")
	flags.Var(layersFlag{layers: &r.Avoid}, "avoid", "keep out of the shapes in `FILE`")
	flags.Var(layersFlag{layers: &r.Within}, "within", "stay inside the shapes in `FILE`")
	flags.Var(measureFlag{&r.Clearance, lengths, 0, 1e4}, "clearance", "keep this far from zones and from the edges of fences; without it, autopilot files keep 10 m where there is room")
	flags.Var(measureFlag{&r.KeepApart, lengths, 0.01, 1e4}, "keep-apart", "keep vehicles this far from each other")

	flags = group("How vehicles move")
	flags.Var(measureFlag{&r.Speed, speeds, 0.01, 1000}, "speed", "travel at this speed, in m/s or with a unit such as kn")
	flags.Var(measureFlag{&r.Acceleration, accelerations, 0.001, 1000}, "acceleration", "stop at each corner, and gain or lose this many m/s in a second")
	flags.Var(measureFlag{&r.TurnRadius, lengths, 0.01, 1e4}, "turn-radius", "never turn more tightly than this, as a boat or a fixed wing")
	flags.Var((*windFlag)(&r.Wind), "wind", "the wind or the current, and the bearing that it comes from, such as 5@270")

	flags = group("Heights")
	flags.Var(measureFlag{&r.Altitude, lengths, 0, 1e5}, "altitude", "fly this high above the take-off, or the --terrain; 0 for a boat or a rover")
	flags.StringArrayVar(&r.Terrain, "terrain", nil, "follow the ground in `FILE`, an SRTM .hgt tile or a GeoTIFF in degrees")
	flags.Var(measureFlag{&r.Band, lengths, 2, 1e5}, "band", "over terrain, keep within this of the altitude (default 10)")
	flags.Var(measureFlag{&r.Ceiling, lengths, 1, 1e5}, "ceiling", "never fly higher than this")
	flags.Var(measureFlag{&r.Climb, angles, 1, 85}, "climb", "climb and descend at no more than this many degrees (default 45)")

	flags = group("Batteries, loads and hours")
	flags.Var(spanFlag{&r.Endurance}, "endurance", "how long a full battery lasts, such as 25min")
	flags.Var(measureFlag{&r.Range, lengths, 0.01, 1e8}, "range", "how far a full battery lasts")
	flags.Var(shareFlag{&r.Reserve, 0, 0.99}, "reserve", "leave this share of each battery unused")
	flags.Var(layersFlag{layers: &r.Recharge, takesPoints: true}, "recharge", "recharge and reload at the points and areas in `FILE`, or at one LON,LAT")
	flags.Var(spanFlag{&r.SwapTime}, "swap-time", "how long a recharge or a change of battery takes")
	flags.Var(measureFlag{&r.Capacity, amounts, 1e-6, 1e12}, "capacity", "serve at most this much of the sites' demand on one flight")
	flags.Var((*departFlag)(&r.Depart), "depart", "when the vehicles may leave, such as 08:30 or 2027-05-01T08:30+02:00")

	flags = group("Existing missions")
	flags.StringVar(&c.checkPath, "check", "", "test the legs of the mission in `FILE`, and plan nothing")
	flags.StringVar(&r.Follow, "follow", "", "keep the order, heights and commands of the mission in `FILE`")
	flags.IntVar(&r.Done, "done", 0, "go on from mid-flight, after item `N` of the mission to --follow")
	flags.BoolVar(&r.Airborne, "airborne", false, "start under way: do not take off, and first leave any zone")
	flags.Var(shareFlag{&r.Charge, 0.01, 1}, "charge", "start with this share of a full battery")

	flags = group("Output and search")
	flags.StringArrayVarP(&c.outputs, "output", "o", nil, "write the routes to `FILE`: "+missionFormats)
	addPlotFlag(cmd, &c.plotPath)
	addJSONFlag(cmd, &c.asJSON, "result")
	addEOFFlag(cmd)
	for _, name := range []string{"plot", "json", linesFlag, eofFlag} {
		flags.AddFlag(cmd.Flags().Lookup(name))
	}
	flags.StringVar(&c.pddlDir, "emit-pddl", "", "save the domain and the problem in `DIR`")
	flags.Var(&c.timeLimit, "time-limit", "stop after this long, such as 500ms, 2m or 10 (seconds)")
	flags.BoolVar(&c.first, "first", false, "stop at the first routes")
	flags.Uint64Var(&c.options.Seed, "seed", 0, "seed the random choices with `N`")
	flags.IntVar(&c.options.Threads, "threads", 0, "use `N` cores (default all)")

	for _, flags := range groups {
		cmd.Flags().AddFlagSet(flags)
	}
	mustSetUp(cmd.MarkFlagDirname("emit-pddl"))
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		text := fmt.Sprintf("Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
		for _, flags := range groups {
			text += fmt.Sprintf("\n%s:\n%s", flags.Name(), flags.FlagUsages())
		}
		_, err := fmt.Fprint(cmd.OutOrStderr(), text)
		return err
	})
}

// inFlags names the fields of an error as their flags.
func inFlags(need *mission.NeedError) error {
	unlike := map[string]string{"Vehicles": "start", "Camera": "fov", "CorridorWidth": "corridor", "SwapTime": "swap-time"}
	named := &mission.NeedError{Format: need.Format}
	for _, field := range need.Fields {
		named.Fields = append(named.Fields, "--"+cmp.Or(unlike[field], strings.ToLower(field)))
	}
	return named
}
