package report

import (
	"math"
	"strconv"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/validate"
)

// Page is what the report on a plan shows.
type Page struct {
	Scene *Scene
	// Steps, Verdict and Trace are those from which the scene was made.
	Steps   []plan.Step
	Verdict validate.Verdict
	Trace   *validate.Trace
	// Search is empty if the plan comes from elsewhere.
	Search   []Standing
	Maximize bool
}

// Standing is how far a search has come after some time. NaN stands for no cost or no bound.
type Standing struct{ Seconds, Cost, Bound float64 }

// The types below are the page's data, which web/types.d.ts describes field by field.
type (
	pageData struct {
		OnEarth  bool         `json:"onEarth"`
		Swath    number       `json:"swath"`
		Unit     string       `json:"unit"`
		Cost     number       `json:"cost"`
		Maximize bool         `json:"maximize"`
		Failure  *failureData `json:"failure"`
		Steps    []string     `json:"steps"`
		Replayed int          `json:"replayed"`
		Times    numbers      `json:"times,omitempty"`
		Movers   []int        `json:"movers,omitempty"`
		Starts   numbers      `json:"starts,omitempty"`
		Lanes    []laneData   `json:"lanes"`
		Roles    []roleStyle  `json:"roles"`
		Colours  []string     `json:"colours"`
		Regions  []regionData `json:"regions"`
		Routes   []routeData  `json:"routes"`
		Bodies   []bodyData   `json:"bodies"`
		Marks    []markData   `json:"marks"`
		Charts   []chartData  `json:"charts"`
		Search   searchData   `json:"search"`
	}
	failureData struct {
		Step   int        `json:"step"`
		Reason string     `json:"reason"`
		Cause  *causeData `json:"cause"`
	}
	causeData struct {
		Step  int    `json:"step"`
		Event string `json:"event"`
	}
	regionData struct {
		Name  string    `json:"name"`
		Role  Role      `json:"role"`
		Rings []numbers `json:"rings,omitempty"`
		Disc  numbers   `json:"disc,omitempty"`
	}
	markData struct {
		Kind  string `json:"kind"`
		X     number `json:"x"`
		Y     number `json:"y"`
		Step  int    `json:"step"`
		Text  string `json:"text"`
		Route int    `json:"route"`
		Clock number `json:"clock,omitempty"`
	}
	searchData struct {
		Seconds numbers `json:"seconds"`
		Cost    numbers `json:"cost"`
		Bound   numbers `json:"bound"`
	}
)

func (p *Page) data() pageData {
	line := newTimeline(len(p.Steps), p.Trace)
	data := p.Scene.data()
	data.Cost, data.Maximize, data.Steps, data.Replayed = number(p.Verdict.Cost), p.Maximize, make([]string, len(p.Steps)), len(p.Steps)
	data.Charts, data.Times, data.Lanes = charts(line, p.Trace), line.times, p.Scene.Schedule.data(line)
	if failure := p.Verdict.Failure; failure != nil {
		data.Failure, data.Replayed = &failureData{Step: line.rank[failure.Step], Reason: reasonWithTime(failure)}, min(failure.Step, len(p.Steps))
		if cause := failure.Cause; cause != nil {
			data.Failure.Cause = &causeData{line.rank[cause.Step], cause.Event}
		}
	}
	for i, step := range line.order {
		call := p.Steps[step-1].Call()
		if data.Steps[i] = call[1 : len(call)-1]; p.Steps[step-1].OnlyWaits() {
			data.Steps[i] = "wait"
		}
	}
	for i, start := range p.Trace.Starts {
		data.Movers, data.Starts, data.Replayed = append(data.Movers, start.Point), append(data.Starts, start.Time), i+1
	}
	for _, route := range p.Scene.Routes {
		if line.times != nil {
			data.Routes = append(data.Routes, line.route(route))
		} else {
			data.Routes = append(data.Routes, route.data())
		}
	}
	for _, body := range p.Scene.Bodies {
		data.Bodies = append(data.Bodies, body.data(line))
	}
	for i, mark := range data.Marks {
		data.Marks[i].Step = line.rank[mark.Step]
	}
	for _, standing := range p.Search {
		s := &data.Search
		s.Seconds, s.Cost, s.Bound = append(s.Seconds, standing.Seconds), append(s.Cost, standing.Cost), append(s.Bound, standing.Bound)
	}
	return data
}

// data gives what does not depend on the page's positions. The other lists are empty.
func (s *Scene) data() pageData {
	data := pageData{
		OnEarth: s.OnEarth, Swath: number(s.Swath), Unit: s.Unit, Roles: roleStyles[:], Colours: routeColours[:],
		Regions: []regionData{}, Marks: make([]markData, len(s.Marks)),
		Steps: []string{}, Lanes: []laneData{}, Routes: []routeData{}, Bodies: []bodyData{}, Charts: []chartData{},
	}
	for _, role := range paintOrder {
		for _, region := range s.Regions {
			if region.Role == role {
				data.Regions = append(data.Regions, region.data())
			}
		}
		for _, polygon := range s.Shades[role] {
			data.Regions = append(data.Regions, regionData{Role: role, Rings: []numbers{flatten(polygon)}})
		}
	}
	for i, mark := range s.Marks {
		data.Marks[i] = markData{markNames[mark.Kind], number(mark.At.X), number(mark.At.Y), mark.Step, mark.Text, mark.Route, number(mark.Clock)}
	}
	return data
}

func (r Region) data() regionData {
	data := regionData{Name: r.Name, Role: r.Role}
	if r.Shape.IsDisc() {
		data.Disc = numbers{r.Shape.Centre.X, r.Shape.Centre.Y, r.Shape.Radius}
	}
	for _, ring := range r.Shape.Rings {
		data.Rings = append(data.Rings, flatten(ring))
	}
	return data
}

func flatten(points []geom.Point) numbers {
	flat := make(numbers, 0, 2*len(points))
	for _, p := range points {
		flat = append(flat, p.X, p.Y)
	}
	return flat
}

// number is written to twelve digits, which spares the file the noise of rounding, and as null
// where JSON has no word for it.
type number float64

func (n number) MarshalJSON() ([]byte, error) { return n.appendTo(nil), nil }

func (n number) appendTo(text []byte) []byte {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return append(text, "null"...)
	}
	return strconv.AppendFloat(text, float64(n), 'g', 12, 64)
}

// numbers is a list of [number], which is never null.
type numbers []float64

func (list numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, value := range list {
		if i > 0 {
			text = append(text, ',')
		}
		text = number(value).appendTo(text)
	}
	return append(text, ']'), nil
}
