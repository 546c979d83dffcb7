package cli

import (
	"github.com/mxplan/mxplan/mission"
)

// missionJSON is the object that `mission --json` prints. It is filled in as the run goes.
type missionJSON struct {
	summary
	Routes   []routeJSON   `json:"routes,omitempty"`
	Coverage *coverageJSON `json:"coverage,omitempty"`
	*checkJSON
	Warnings []string `json:"warnings,omitempty"`
	Files    []string `json:"files,omitempty"`
}

type checkJSON struct {
	Legs          int      `json:"legs"`
	BrokenLegs    int      `json:"broken_legs"`
	Breaches      []string `json:"breaches"`
	HeightsTested bool     `json:"heights_tested"`
}

type routeJSON struct {
	Distance  float64        `json:"distance"`
	Time      *float64       `json:"time"`
	Waypoints []waypointJSON `json:"waypoints"`
	Flights   []flightJSON   `json:"flights"`
}

type waypointJSON struct {
	X        float64      `json:"x"`
	Y        float64      `json:"y"`
	Kind     mission.Kind `json:"kind"`
	Name     string       `json:"name,omitempty"`
	Distance float64      `json:"distance"`
	Time     *float64     `json:"time"`
	Hold     float64      `json:"hold"`
	Height   float64      `json:"height"`
	AboveSea *float64     `json:"above_sea,omitempty"`
	Ground   *float64     `json:"ground,omitempty"`
}

type flightJSON struct {
	Distance    float64  `json:"distance"`
	Time        *float64 `json:"time"`
	Photographs int      `json:"photographs"`
	ChargeLeft  *float64 `json:"charge_left"`
}

type coverageJSON struct {
	Area   float64        `json:"area"`
	Share  float64        `json:"share"`
	Missed [][][2]float64 `json:"missed"`
}

// setSolution leaves null what the spec gives no means to know.
func (j *missionJSON) setSolution(solution *mission.Solution, spec mission.Spec) {
	j.Steps, j.Text = stepsJSON(solution.Plan()), solution.String()
	hasTerrain, hasBattery := len(spec.Terrain) > 0, spec.Range > 0 || spec.Endurance > 0
	for _, route := range solution.Routes() {
		last := route.Waypoints[len(route.Waypoints)-1]
		hasTimes := spec.Speed > 0 || spec.Follow != "" && last.Time > 0 // a followed mission may give its own speed
		out := routeJSON{Distance: last.Distance, Time: optional(last.Time, hasTimes), Flights: []flightJSON{}}
		for _, w := range route.Waypoints {
			out.Waypoints = append(out.Waypoints, waypointJSON{
				X: w.At.X, Y: w.At.Y, Kind: w.Kind, Name: w.Name, Distance: w.Distance, Time: optional(w.Time, hasTimes),
				Hold: w.Hold, Height: w.Height, AboveSea: optional(w.AboveSea, hasTerrain), Ground: optional(w.Ground, hasTerrain),
			})
		}
		for _, f := range route.Flights {
			out.Flights = append(out.Flights, flightJSON{f.Distance, optional(f.Time, hasTimes), f.Photographs, optional(f.ChargeLeft, hasBattery)})
		}
		j.Routes = append(j.Routes, out)
	}
	if len(spec.Cover) > 0 {
		j.Coverage = coverageOf(solution.Coverage())
	}
}

func coverageOf(coverage mission.Coverage) *coverageJSON {
	missed := make([][][2]float64, len(coverage.Missed))
	for i, ring := range coverage.Missed {
		for _, p := range ring {
			missed[i] = append(missed[i], [2]float64{p.X, p.Y})
		}
	}
	return &coverageJSON{coverage.Area, coverage.Share, missed}
}
