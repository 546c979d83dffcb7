package model

import (
	"fmt"
	"math"

	"github.com/mxplan/mxplan/internal/sortie"
)

func (d *dispatcher) whyNoLanes() string {
	if d.survey.Area() == 0 {
		return "all that there is to survey is in zones, or outside the fences"
	}
	why := fmt.Sprintf("no lane was found that %s leads to, and that keeps %s from the zones and fences", d.anyStart(), Metres(max(d.Clearance, d.Margin)))
	if d.HasTerrain() {
		why += ", over ground that is known and not too steep"
	}
	return why
}

// explain words what the search found out.
func (d *dispatcher) explain(result sortie.Result) (reasons []string) {
	name := func(job int) string {
		if p := d.places[job]; p != nil {
			return fmt.Sprintf("the site %q", p.name)
		}
		return fmt.Sprintf("the lane at %v", d.round(d.plane.Place(d.problem.Jobs[job].Lane.A)))
	}
	for _, job := range result.Stranded {
		reasons = append(reasons, fmt.Sprintf("no way was found to %s and on from there that keeps the clearance and the --turn-radius", name(job)))
	}
	for _, job := range result.Hopeless {
		what := "a battery"
		if !math.IsInf(d.problem.Jobs[job].Close, 1) {
			what = "its hours and a battery"
		}
		reasons = append(reasons, fmt.Sprintf("even alone, %s was not reached within %s; see --recharge and --start", name(job), what))
	}
	if len(reasons) > 0 {
		return reasons
	}
	full, fleet, hint := d.stock(d.Charge, d.plannerRange()), float64(len(d.homes)), "; see --recharge, or add a --start"
	switch need := result.Need; {
	case len(d.pads) == 0 && need.Load > fleet*full.Load:
		return []string{fmt.Sprintf("the sites demand %g in all, and a vehicle holds %g%s", need.Load, full.Load, hint)}
	case len(d.pads) == 0 && need.Seconds > full.Seconds:
		return []string{fmt.Sprintf("one flight through all of it would take about %v, and a battery has %v to spend on the way%s", clock(need.Seconds), clock(max(0, full.Seconds)), hint)}
	case len(d.pads) == 0 && need.Metres > full.Metres:
		return []string{fmt.Sprintf("one flight through all of it would be about %s, and a battery has %s to spend%s", Metres(need.Metres), Metres(full.Metres), hint)}
	case d.hasWindows():
		return []string{"each site can be reached in its hours, but no order was found that suits them all; see --speed and --depart, or add a --start"}
	}
	return []string{"no flights were found that keep within the batteries" + hint}
}
