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

// when gives a cell's text, or none if it does not apply.
func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

// calls has a row for each call of a vehicle.
func (b briefer) calls(vehicle int) report.Table {
	m := b.Mission
	position := "Longitude, latitude"
	if !m.InDegrees() {
		position = "x, y (m)"
	}
	table := report.Table{Columns: []report.Column{
		{Name: "No.", Kind: report.KeyColumn},
		{Name: "Stop", Kind: report.NameColumn},
		{Name: "Clock"}, {Name: "Time"}, {Name: "Holds"}, {Name: "Distance"},
		{Name: "Above take-off"}, {Name: "Above ground"}, {Name: "Above sea"}, {Name: position},
	}}
	route, who := b.Routes[vehicle], when(len(b.Routes) > 1, vehicleName(vehicle)+": ")
	isLevel := !slices.ContainsFunc(route, func(w model.Waypoint) bool { return w.Height != m.Altitude })
	for _, call := range export.Calls(route) {
		number, name := when(call.Number > 0, strconv.Itoa(call.Number)), callName(call)
		table.Rows = append(table.Rows, report.Row{
			Clock: b.clock(call.Waypoint),
			Text:  who + when(call.Number > 0, number+". ") + name,
			Cells: []string{
				number, name, when(b.HasClock(), b.Clock(call.Time)), when(b.hasTimes(), spanText(call.Time)),
				when(call.Hold > 0, spanText(call.Hold)), lengthText(call.Travelled),
				when(b.flies() && !m.HasTerrain() && !isLevel, heightText(call.Height)),
				when(m.HasTerrain(), heightText(call.AboveSea-call.Ground)), when(m.HasTerrain(), heightText(call.AboveSea)),
				strings.Replace(call.Position(), ",", ", ", 1),
			},
		})
	}
	if end := b.Duration(route); route[len(route)-1].Lands() && m.LandingTime() > 0 {
		cells := make([]string, len(table.Columns))
		copy(cells, []string{"", "Landed", when(b.HasClock(), b.Clock(end)), spanText(end)})
		table.Rows = append(table.Rows, report.Row{Clock: end, Text: who + "Landed", Cells: cells})
	}
	return withoutEmptyColumns(table)
}

// nameOf is empty for a place that was given as a bare position, which has a column of its own.
func nameOf(call export.Call) string { return when(call.Name != call.Position(), call.Name) }

func callName(call export.Call) string {
	call.Name = nameOf(call)
	subject := call.Subject(lengthText)
	switch {
	case subject == "":
		return capital(call.Verb())
	case call.Kind == model.Visit:
		return subject
	case call.Lanes > 0:
		return "Survey " + subject
	default:
		return capital(call.Verb()) + " at " + subject
	}
}

func heightText(metres float64) string { return fmt.Sprintf("%.0f m", math.Round(metres)+0) }

// flights has a row for each flight, unless it would only repeat the summary.
func (b briefer) flights(route model.Route) report.Table {
	m, flights := b.Mission, route.Flights()
	if len(flights) == 0 || len(flights) == 1 && !m.IsTimed() && export.Lanes(route) == 0 && math.IsNaN(m.ChargeLeft(route)) {
		return report.Table{}
	}
	table := report.Table{Columns: []report.Column{
		{Name: capital(b.flightWord()), Kind: report.NameColumn},
		{Name: "Leaves"}, {Name: "Lasts"}, {Name: "Length"}, {Name: "Visits"}, {Name: "Lanes"}, {Name: "Photographs"}, {Name: "Charge left"},
	}}
	for i, flight := range flights {
		leaves := flight[0]
		if leaves.Time += leaves.Hold; leaves.Kind == model.Recharge {
			leaves.Time = m.Landed(leaves)
		}
		leavesText := when(b.hasTimes(), spanText(leaves.Time))
		if b.HasClock() {
			leavesText = b.Clock(leaves.Time)
		}
		left := m.ChargeLeft(flight)
		table.Rows = append(table.Rows, report.Row{Clock: b.clock(leaves), Cells: []string{
			fmt.Sprintf("%s %d", capital(b.flightWord()), i+1), leavesText, when(b.hasTimes(), spanText(m.FlightTime(flight))), lengthText(flight.Length()),
			when(visits(route) > 0, strconv.Itoa(visits(flight))), when(export.Lanes(route) > 0, strconv.Itoa(export.Lanes(flight))),
			when(m.Photographs(route) > 0, strconv.Itoa(m.Photographs(flight))), when(!math.IsNaN(left), export.Percent(left, 0)),
		}})
	}
	return withoutEmptyColumns(table)
}

func withoutEmptyColumns(table report.Table) report.Table {
	for column := len(table.Columns) - 1; column >= 0; column-- {
		if slices.ContainsFunc(table.Rows, func(row report.Row) bool { return row.Cells[column] != "" }) {
			continue
		}
		table.Columns = slices.Delete(table.Columns, column, column+1)
		for i, row := range table.Rows {
			table.Rows[i].Cells = slices.Delete(row.Cells, column, column+1)
		}
	}
	return table
}
