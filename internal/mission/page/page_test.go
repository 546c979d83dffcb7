package page

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mission/export"
	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/report"
)

// survey is worked by hand. At 10 m/s and 10 m up, a take-off takes 9 s and a landing 20 s. The first flight has two
// lanes of 100 m, and the second a visit of 30 s.
func survey(t *testing.T) export.Job {
	t.Helper()
	m, err := model.Load(model.Request{Starts: []geom.Point{{X: 8, Y: 47}}, Speed: 10, Altitude: 10, Charge: 1})
	if err != nil {
		t.Fatal(err)
	}
	m.Endurance, m.Swath, m.PhotoSpacing, m.Depart = 200, 20, 30, time.Date(0, 1, 1, 23, 58, 0, 0, time.UTC)
	m.Coverage = model.Coverage{Area: 12_000, Share: 0.99999, Missed: [][]geom.Point{{{}, {X: 100}, {Y: 0.002}}, {{}, {Y: 0.5}, {X: 0.5}}}}
	route := model.Route{
		{Kind: model.Start},
		{Kind: model.LaneStart, Travelled: 50, Time: 14}, {Kind: model.LaneEnd, Travelled: 150, Time: 24},
		{Kind: model.Turn, Travelled: 160, Time: 25},
		{Kind: model.LaneStart, Travelled: 170, Time: 26}, {Kind: model.Turn, Travelled: 200, Time: 29}, {Kind: model.LaneEnd, Travelled: 270, Time: 36},
		{Kind: model.Recharge, Name: "Van", Travelled: 400, Time: 49, Hold: 60},
		{Kind: model.Visit, Name: "東の浮標", Travelled: 700, Time: 168, Hold: 30},
		{Kind: model.Home, Travelled: 1000, Time: 228},
	}
	for i := range route {
		route[i].At, route[i].Height = geom.Point{X: 8, Y: 47}, 10
	}
	return export.Job{Mission: m, Routes: []model.Route{route}}
}

func lines(table report.Table) (list []string) {
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	list = append(list, strings.Join(names, "|"))
	for _, row := range table.Rows {
		list = append(list, strings.Join(row.Cells, "|"))
	}
	return list
}

func TestBriefingOfASurvey(t *testing.T) {
	briefing := New(survey(t))
	itinerary := briefing.Itineraries[0]
	var transits []bool
	for _, stop := range briefing.Scene.Routes[0].Stops[2:8] {
		transits = append(transits, stop.ByTransit)
	}
	for name, c := range map[string]struct{ got, want any }{
		"title":   {briefing.Scene.Title, "Survey of 1.20 ha and 1 site"},
		"figures": {briefing.Scene.Caption, "Time 4 min 08 s · Covered 99.99% · Flights 2 · Lanes 2 · Photographs 8 · Departs 23:58:00 · Ends 00:02:08+1d"},
		"flights": {lines(itinerary.Flights), []string{
			"Flight|Leaves|Lasts|Length|Visits|Lanes|Photographs|Charge left",
			"Flight 1|23:58:00|1 min 09 s|400 m|0|2|8|65%",
			"Flight 2|00:00:09+1d|1 min 59 s|600 m|1|0|0|40%",
		}},
		"calls": {lines(itinerary.Calls), []string{
			"No.|Stop|Clock|Time|Holds|Distance|Longitude, latitude",
			"|Start|23:58:00|0 s||0 m|8, 47",
			"|Survey 2 lanes, 200 m|23:58:14|14 s||50.0 m|8, 47",
			"|Recharge at Van|23:58:49|49 s|1 min 00 s|400 m|8, 47",
			"1|東の浮標|00:00:48+1d|2 min 48 s|30 s|700 m|8, 47",
			"|Return|00:01:48+1d|3 min 48 s||1.00 km|8, 47",
			"|Landed|00:02:08+1d|4 min 08 s|||",
		}},
		"missed":   {briefing.Scene.Shades[report.Missed], [][]geom.Point{{{}, {Y: 0.5}, {X: 0.5}}}},
		"clocks":   {itinerary.Clocks, []float64{0, 9, 14, 24, 25, 26, 29, 36, 49, 138, 168, 198, 228}},
		"transits": {transits, []bool{true, false, true, true, false, false}},
		"heights": {itinerary.Profile.Heights, []geom.Point{
			{}, {Y: 10}, {X: 400, Y: 10}, {X: 400}, {X: 400, Y: 10}, {X: 1000, Y: 10}, {X: 1000},
		}},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestItineraryOfASurvey(t *testing.T) {
	const want = `vehicle 1: 1000 m in 2 flights, 4m8s
    0.00 m        0s  23:58:00     start     8,47
   50.00 m       14s  23:58:14     survey    8,47                     2 lanes, 200 m
     400 m       49s  23:58:49     recharge  8,47                     Van (holds 1m0s)
     700 m     2m48s  00:00:48+1d  visit     8,47                     東の浮標 (holds 30s)
    1000 m     3m48s  00:01:48+1d  return    8,47
  flight 1: 400 m, 1m9s, 2 lanes, 8 photographs, 65% of the charge left
  flight 2: 600 m, 1m59s, 40% of the charge left
covered: 99.99% of 1.20 ha
`
	if diff := cmp.Diff(want, export.Itinerary(survey(t))); diff != "" {
		t.Error(diff)
	}
}

func TestALandingTakesAsLongAsItsHeightNeeds(t *testing.T) {
	job := survey(t)
	route := job.Routes[0]
	route[len(route)-1].Height = 25 // which is 10 s more, at 1.5 m/s
	if got := job.Duration(route); got != 258 {
		t.Errorf("the route takes %v s", got)
	}
}
