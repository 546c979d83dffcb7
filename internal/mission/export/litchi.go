package export

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/mxplan/mxplan/internal/plan"
)

// litchi has the limits of DJI's waypoint missions. Litchi chains longer ones, but only while it has a signal.
var litchi = controller{name: "Litchi", mostWaypoints: 99, longestLeg: 1990, longestFlight: 30e3}

// Litchi's actions, and its limits on them and on heights.
const (
	noAction, stayAction, photoAction, tiltAction = -1, 0, 1, 5

	mostActions                 = 15
	longestStay                 = 32_000 // milliseconds
	lowestLitchi, highestLitchi = -200, 500
)

// litchiTable writes the CSV that Litchi's Mission Hub imports, which holds none of a mission's own settings.
func litchiTable(job Job, f flight) (File, error) {
	const off = -1
	var text bytes.Buffer
	text.WriteString("latitude,longitude,altitude(m),heading(deg),curvesize(m),rotationdir,gimbalmode,gimbalpitchangle,")
	for n := 1; n <= mostActions; n++ {
		fmt.Fprintf(&text, "actiontype%d,actionparam%d,", n, n)
	}
	text.WriteString("altitudemode,speed(m/s),poi_latitude,poi_longitude,poi_altitude(m),poi_altitudemode,photo_timeinterval,photo_distinterval\r\n")
	m, heading := job.Mission, 0.0
	points := litchi.points(m, f.Route)
	for i, p := range points {
		if p.Height < lowestLitchi || p.Height > highestLitchi {
			return File{}, fmt.Errorf("it has a height of %g m above the take-off, and Litchi takes %d to %d m", p.Height, lowestLitchi, highestLitchi)
		}
		if i+1 < len(points) && points[i+1].At != p.At {
			heading = math.Mod(math.Round(m.Bearing(p.At, points[i+1].At)), 360)
		}
		var actions []float64
		for stay := math.Round(1000 * p.Hold); stay > 0; stay -= longestStay {
			actions = append(actions, stayAction, min(stay, longestStay))
		}
		interval := float64(off)
		if p.onLane && m.PhotoSpacing > 0 {
			if interval = hundredths(m.PhotoSpacing); p.opensLane {
				actions = append(actions, tiltAction, straightDown, photoAction, 0)
			}
		}
		if len(actions) > 2*mostActions {
			return File{}, fmt.Errorf("it holds for %.0f s at waypoint %d, and Litchi has %d actions of up to %d s there", p.Hold, i+1, mostActions, longestStay/1000)
		}
		for len(actions) < 2*mostActions {
			actions = append(actions, noAction, 0)
		}
		// The zeros ask for no curve, a gimbal that is left alone, a height above the take-off, and no point of interest.
		row := append([]float64{p.At.Y, p.At.X, p.Height, heading, 0, 0, 0, 0}, actions...)
		var cells []string
		for _, v := range append(row, 0, p.speed, 0, 0, 0, 0, off, interval) {
			cells = append(cells, plan.Number(v))
		}
		text.WriteString(strings.Join(cells, ",") + "\r\n")
	}
	finish := "None"
	if f.Route[len(f.Route)-1].Lands() {
		finish = "Land"
	}
	note := "it cannot hold a mission's settings; in Litchi, set Path Mode to Straight Lines, Heading Mode to Auto and Finish Action to " + finish
	return File{Data: text.Bytes(), Notes: []string{note}}, nil
}
