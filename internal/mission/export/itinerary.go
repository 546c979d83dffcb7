package export

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/plan"
)

// Call is a line of an itinerary: a waypoint at which a vehicle does more than turn, or a run of lanes.
// A run has the waypoint at which it begins, with the holds of all its lanes.
type Call struct {
	model.Waypoint
	// Number counts the vehicle's visits from 1, and is 0 for what is no visit.
	Number int
	// Lanes counts those of a run, and LaneLength is their metres.
	Lanes      int
	LaneLength float64
}

// Calls lists what a vehicle does on a route.
func Calls(route model.Route) (calls []Call) {
	visits, laneBegan, onLane := 0, 0.0, false
	for _, w := range route {
		last := len(calls) - 1
		switch {
		case w.Kind == model.LaneStart && (last < 0 || calls[last].Lanes == 0):
			calls = append(calls, Call{Waypoint: w, Lanes: 1})
		case w.Kind == model.LaneStart:
			if calls[last].Lanes++; w.Name != calls[last].Name {
				calls[last].Name = ""
			}
			calls[last].Hold += w.Hold
		case onLane:
			if calls[last].Hold += w.Hold; w.Kind == model.LaneEnd {
				calls[last].LaneLength += w.Travelled - laneBegan
			}
		case w.Kind == model.Visit:
			visits++
			calls = append(calls, Call{Waypoint: w, Number: visits})
		case w.Kind != model.Turn || w.Hold > 0:
			calls = append(calls, Call{Waypoint: w})
		}
		if w.Kind == model.LaneStart {
			laneBegan = w.Travelled
		}
		onLane = w.Kind == model.LaneStart || onLane && w.Kind != model.LaneEnd
	}
	return calls
}

// Verb says in a word what the vehicle does.
func (c Call) Verb() string {
	switch c.Kind {
	case model.LaneStart:
		return "survey"
	case model.Turn:
		return "wait"
	default:
		return string(c.Kind)
	}
}

// Subject is the name of the place, or else tells of the lanes, whose length it writes with the given function.
func (c Call) Subject(length func(float64) string) string {
	if c.Lanes == 0 {
		return c.Name
	}
	return strings.TrimPrefix(fmt.Sprintf("%s: %s, %s", c.Name, Count(c.Lanes, "lane"), length(c.LaneLength)), ": ")
}

// Position writes where the call is, as the flags take it.
func (c Call) Position() string { return plan.Number(c.At.X) + "," + plan.Number(c.At.Y) }

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Lanes counts those of a flight or a route.
func Lanes(route model.Route) (count int) {
	for _, w := range route {
		if w.Kind == model.LaneStart {
			count++
		}
	}
	return count
}

// Percent writes a share with some decimals. It rounds down, so that 100% means all.
func Percent(share float64, decimals int) string {
	const noise = 1e-6
	scale := math.Pow10(decimals)
	return plan.Number(math.Floor(100*share*scale+noise)/scale+0) + "%"
}

// Duration returns the seconds until a vehicle has landed, or has done its last visit.
func (j Job) Duration(route model.Route) float64 {
	last := route[len(route)-1]
	if last.Lands() {
		return j.Mission.Landed(last)
	}
	return last.Time + last.Hold
}

// HasClock reports whether times of day are known.
func (j Job) HasClock() bool { return j.Mission.Speed > 0 && !j.Mission.Depart.IsZero() }

// Departure returns the seconds from midnight until the vehicles may leave.
func (j Job) Departure() float64 {
	hour, minute, second := j.Mission.Depart.Clock()
	return float64(3600*hour + 60*minute + second)
}

// Clock writes the time of day at some seconds after the departure, and the midnights that have passed.
func (j Job) Clock(seconds float64) string {
	const day = 24 * 3600
	whole := int(math.Round(j.Departure() + seconds))
	text := fmt.Sprintf("%02d:%02d:%02d", whole%day/3600, whole/60%60, whole%60)
	if whole >= day {
		text += fmt.Sprintf("+%dd", whole/day)
	}
	return text
}

func span(seconds float64) string { return (time.Duration(seconds+0.5) * time.Second).String() }

// Itinerary lists for people what each vehicle does, without the turns.
func Itinerary(job Job) string {
	var text strings.Builder
	m := job.Mission
	for vehicle, route := range job.Routes {
		fmt.Fprintf(&text, "%s: %s", vehicleName(vehicle), model.Metres(route.Length()))
		flights := route.Flights()
		if len(flights) > 1 {
			fmt.Fprintf(&text, " in %d flights", len(flights))
		}
		if m.Speed > 0 {
			text.WriteString(", " + span(job.Duration(route)))
		}
		text.WriteString("\n")
		for _, call := range Calls(route) {
			text.WriteString(callLine(job, call, len(job.Clock(job.Duration(route)))) + "\n")
		}
		for i := 0; m.IsTimed() && i < len(flights); i++ {
			fmt.Fprintf(&text, "  flight %d: %s\n", i+1, flightText(m, flights[i]))
		}
	}
	if m.Coverage.Area > 0 {
		fmt.Fprintf(&text, "covered: %s of %s\n", Percent(m.Coverage.Share, 2), model.Area(m.Coverage.Area))
	}
	return text.String()
}

func callLine(job Job, call Call, clockWidth int) string {
	line := fmt.Sprintf("%10s", model.Metres(call.Travelled))
	if job.Mission.IsTimed() || job.HasClock() {
		line += fmt.Sprintf(" %9s", span(call.Time))
	}
	if job.HasClock() {
		line += fmt.Sprintf("  %-*s", clockWidth, job.Clock(call.Time))
	}
	subject := call.Subject(model.Metres)
	if call.Hold > 0 {
		subject = strings.TrimLeft(subject+" (holds "+span(call.Hold)+")", " ")
	}
	return strings.TrimRight(fmt.Sprintf("%s  %-8s  %-24s %s", line, call.Verb(), call.Position(), subject), " ")
}

func flightText(m *model.Mission, flight model.Route) string {
	parts := []string{model.Metres(flight.Length()), span(m.FlightTime(flight))}
	if lanes := Lanes(flight); lanes > 0 {
		parts = append(parts, Count(lanes, "lane"))
	}
	if photographs := m.Photographs(flight); photographs > 0 {
		parts = append(parts, Count(photographs, "photograph"))
	}
	if left := m.ChargeLeft(flight); !math.IsNaN(left) {
		parts = append(parts, Percent(left, 0)+" of the charge left")
	}
	return strings.Join(parts, ", ")
}
