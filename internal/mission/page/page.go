// Package page puts the routes of a mission in its operator's words, for package report to show.
package page

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/mission/export"
	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/report"
)

type briefer struct{ export.Job }

// New returns the briefing for some routes, without warnings.
func New(job export.Job) *report.Briefing {
	b := briefer{job}
	briefing := &report.Briefing{Scene: b.scene(), Figures: b.figures(), HasTimes: b.hasTimes()}
	if job.HasClock() {
		briefing.Departure = new(job.Departure())
	}
	var caption []string
	for _, figure := range briefing.Figures {
		caption = append(caption, figure.Name+" "+figure.Value)
	}
	briefing.Scene.Title, briefing.Scene.Caption = b.title(), strings.Join(caption, " · ")
	for vehicle, route := range job.Routes {
		itinerary := report.Itinerary{Summary: b.summary(route), Flights: b.flights(route), Calls: b.calls(vehicle), Profile: b.profile(route)}
		for _, fix := range b.fixes(route) {
			itinerary.Clocks, itinerary.Distances = append(itinerary.Clocks, b.clock(fix.Waypoint)), append(itinerary.Distances, fix.Travelled)
		}
		itinerary.End = b.clock(model.Waypoint{Time: b.Duration(route), Travelled: route.Length()})
		briefing.Itineraries = append(briefing.Itineraries, itinerary)
	}
	return briefing
}

func (b briefer) hasTimes() bool { return b.Mission.Speed > 0 }

// flies reports whether heights mean anything. A ROS map is a rover's, whatever the altitude.
func (b briefer) flies() bool { return b.Mission.Altitude > 0 && b.Mission.InDegrees() }

// flightWord is what the way between two recharges is called.
func (b briefer) flightWord() string {
	if b.flies() {
		return "flight"
	}
	return "trip"
}

// clock is what playback runs on: time or, with no speed, distance.
func (b briefer) clock(w model.Waypoint) float64 {
	if b.hasTimes() {
		return w.Time
	}
	return w.Travelled
}

func vehicleName(vehicle int) string { return fmt.Sprintf("Vehicle %d", vehicle+1) }

func visits(route model.Route) (count int) {
	for _, w := range route {
		if w.Kind == model.Visit {
			count++
		}
	}
	return count
}

// total adds up a count over the flights of all vehicles.
func (b briefer) total(count func(flight model.Route) int) (sum int) {
	for _, route := range b.Routes {
		for _, flight := range route.Flights() {
			sum += count(flight)
		}
	}
	return sum
}

func (b briefer) title() string {
	title, sites := "Route", b.total(visits)
	if len(b.Routes) > 1 {
		title = "Routes"
	}
	switch area := b.Mission.Coverage.Area; {
	case area > 0 && sites > 0:
		return "Survey of " + model.Area(area) + " and " + export.Count(sites, "site")
	case area > 0:
		return "Survey of " + model.Area(area)
	case sites > 0:
		return title + " to " + export.Count(sites, "site")
	default:
		return title
	}
}

// figures begins with the cost, and has no other time or length that could be taken for it.
func (b briefer) figures() []report.Figure {
	var longest, latest float64
	for _, route := range b.Routes {
		longest, latest = max(longest, route.Length()), max(latest, b.Duration(route))
	}
	cost := report.Figure{Name: "Length", Value: lengthText(longest)}
	if b.Mission.IsTimed() {
		cost = report.Figure{Name: "Time", Value: spanText(latest)}
	}
	if len(b.Routes) > 1 {
		cost.Name = map[bool]string{false: "Longest route", true: "Longest time"}[b.Mission.IsTimed()]
	}
	figures := []report.Figure{cost}
	add := func(shown bool, name, value string) {
		if shown {
			figures = append(figures, report.Figure{Name: name, Value: value})
		}
	}
	flights, lanes, photographs := b.total(func(model.Route) int { return 1 }), b.total(export.Lanes), b.total(b.Mission.Photographs)
	add(b.Mission.Coverage.Area > 0, "Covered", export.Percent(b.Mission.Coverage.Share, 2))
	add(len(b.Routes) > 1, "Vehicles", strconv.Itoa(len(b.Routes)))
	add(slices.ContainsFunc(b.Routes, func(r model.Route) bool { return len(r.Flights()) > 1 }), capital(b.flightWord())+"s", strconv.Itoa(flights))
	add(lanes > 0, "Lanes", strconv.Itoa(lanes))
	add(photographs > 0, "Photographs", strconv.Itoa(photographs))
	add(b.HasClock(), "Departs", b.Clock(0))
	add(b.HasClock(), "Ends", b.Clock(latest))
	return figures
}

func (b briefer) summary(route model.Route) string {
	if len(route) == 1 {
		return "stays at its start"
	}
	parts := []string{lengthText(route.Length())}
	if b.hasTimes() {
		parts = append(parts, spanText(b.Duration(route)))
	}
	if count := visits(route); count > 0 {
		parts = append(parts, export.Count(count, "visit"))
	}
	if count := len(route.Flights()); count > 1 {
		parts = append(parts, export.Count(count, b.flightWord()))
	}
	return strings.Join(parts, " · ")
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func lengthText(metres float64) string {
	switch {
	case math.Round(metres) >= 1000:
		return fmt.Sprintf("%.2f km", metres/1000)
	case metres >= 100 || metres == 0:
		return fmt.Sprintf("%.0f m", metres)
	default:
		return fmt.Sprintf("%.1f m", metres)
	}
}

// spanText names its units, so that a span is never taken for a time of day.
func spanText(seconds float64) string {
	switch whole := int(math.Round(seconds)); {
	case whole >= 3600:
		return fmt.Sprintf("%d h %02d min %02d s", whole/3600, whole/60%60, whole%60)
	case whole >= 60:
		return fmt.Sprintf("%d min %02d s", whole/60, whole%60)
	default:
		return fmt.Sprintf("%d s", whole)
	}
}
