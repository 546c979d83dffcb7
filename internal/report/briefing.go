package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
)

// Briefing is what the report on a mission shows, already in the operator's words. Its lengths are in metres.
type Briefing struct {
	Scene *Scene
	// Figures begins with the cost.
	Figures  []Figure
	Warnings []string
	// Itineraries has an entry for each route of the scene.
	Itineraries []Itinerary
	// HasTimes says that clocks count seconds. Otherwise they count the metres travelled.
	HasTimes bool
	// Departure is the seconds from midnight at which clocks start, or nil if that is not known.
	Departure *float64
}

// Figure is a number in the heading.
type Figure struct{ Name, Value string }

// Itinerary tells of one vehicle.
type Itinerary struct {
	Summary string
	// A table without rows is left out.
	Flights, Calls Table
	Profile        Profile
	// Clocks and Distances have an entry for each stop of the route, and End is the clock at which the vehicle has finished.
	Clocks, Distances []float64
	End               float64
}

// Table has a cell in each row for each column.
type Table struct {
	Columns []Column
	Rows    []Row
}

// Column heads the cells of a table.
type Column struct {
	Name string
	Kind ColumnKind
}

// ColumnKind says how a column is laid out. The zero value is for figures.
type ColumnKind string

// The kinds of column.
const (
	KeyColumn  ColumnKind = "ordinal" // a short number before the name
	NameColumn ColumnKind = "name"    // text of any length, which wraps
)

// Row is something that begins at a clock. Playback stops at those that have a text, and shows it.
type Row struct {
	Cells []string
	Clock float64
	Text  string
}

// Profile holds heights against the distance travelled. It may be empty, and may lack the ground.
type Profile struct {
	Name            string
	Heights, Ground []geom.Point
}

// The types below are the page's data, which web/types.d.ts describes field by field.
type (
	briefingData struct {
		pageData
		HasTimes  bool          `json:"hasTimes"`
		Departure *float64      `json:"departure"`
		Vehicles  []vehicleData `json:"vehicles"`
	}
	vehicleData struct {
		Distances numbers `json:"distances"`
		Heights   numbers `json:"heights"`
		Ground    numbers `json:"ground"`
	}
)

// WriteHTML writes a briefing as one file that needs nothing else. Its tables show even where scripts do not run.
func (b *Briefing) WriteHTML(w io.Writer) error {
	return writePage(w, "briefing", b, b.data())
}

// data makes a step of the time up to each clock at which some vehicle does something.
func (b *Briefing) data() briefingData {
	texts := map[float64][]string{}
	clocks := numbers{0}
	for _, itinerary := range b.Itineraries {
		clocks = append(clocks, itinerary.End)
		for _, row := range itinerary.Calls.Rows {
			clocks, texts[row.Clock] = append(clocks, row.Clock), append(texts[row.Clock], row.Text)
		}
	}
	slices.Sort(clocks)
	clocks = slices.Compact(clocks)
	data := briefingData{pageData: b.Scene.data(), HasTimes: b.HasTimes, Departure: b.Departure}
	data.Times, data.Replayed = clocks, len(clocks)-1
	for _, clock := range clocks[1:] {
		data.Steps = append(data.Steps, strings.Join(texts[clock], "; "))
	}
	isSurvey := b.Scene.isSurvey()
	for i, itinerary := range b.Itineraries {
		route := routeData{Name: b.Scene.Routes[i].Name}
		for k, stop := range b.Scene.Routes[i].Stops {
			if route.add(positionAt(clocks, itinerary.Clocks[k]), stop); isSurvey {
				route.Transits = append(route.Transits, map[bool]int{true: 1}[stop.ByTransit])
			}
		}
		data.Routes = append(data.Routes, route)
		data.Vehicles = append(data.Vehicles, vehicleData{
			slices.Clone(itinerary.Distances), flatten(itinerary.Profile.Heights), flatten(itinerary.Profile.Ground),
		})
	}
	data.round()
	return data
}

// positionAt places a clock among the rising clocks of the whole positions.
func positionAt(clocks []float64, clock float64) float64 {
	i, found := slices.BinarySearch(clocks, clock)
	if found || i == 0 || i == len(clocks) {
		return float64(min(i, len(clocks)-1))
	}
	return float64(i) - (clocks[i]-clock)/(clocks[i]-clocks[i-1])
}

// round cuts lengths to millimetres and positions to millionths, which halves the page of a large survey.
func (d *briefingData) round() {
	to := func(parts float64, lists ...numbers) {
		for _, list := range lists {
			for i, value := range list {
				list[i] = math.Round(value*parts) / parts
			}
		}
	}
	for _, region := range d.Regions {
		to(1e3, region.Rings...)
	}
	for i, route := range d.Routes {
		to(1e3, route.X, route.Y, d.Vehicles[i].Distances, d.Vehicles[i].Heights, d.Vehicles[i].Ground)
		to(1e6, route.At)
	}
}
