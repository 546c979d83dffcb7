package export

import (
	"bytes"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/mission/model"
)

type feature struct {
	Type       string   `json:"type"`
	Properties any      `json:"properties"`
	Geometry   geometry `json:"geometry"`
}

type properties struct {
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Vehicle int    `json:"vehicle"`
	// Order counts a vehicle's visits from 1.
	Order int `json:"order,omitempty"`
	// Distance and Time are from the start, and for a route to its end.
	Distance float64  `json:"distance_m"`
	Time     *float64 `json:"time_s,omitempty"`
	Hold     float64  `json:"hold_s,omitempty"`
}

type geometry struct {
	Type        string `json:"type"`
	Coordinates any    `json:"coordinates"`
}

// geoJSON follows RFC 7946, with a feature a line.
func geoJSON(job Job) ([]byte, error) {
	var features []feature
	add := func(p properties, end model.Waypoint, g geometry) {
		if p.Distance = hundredths(end.Travelled); job.Mission.Speed > 0 {
			p.Time = new(hundredths(end.Time))
		}
		features = append(features, feature{"Feature", p, g})
	}
	for i, route := range job.Routes {
		add(properties{Kind: "route", Name: vehicleName(i), Vehicle: i + 1}, route[len(route)-1], line(route, job.Mission))
		visits := 0
		for _, w := range route {
			p := properties{Kind: string(w.Kind), Name: w.Name, Vehicle: i + 1, Hold: hundredths(w.Hold)}
			if w.Kind == model.Visit {
				visits++
				p.Order = visits
			}
			if isStop(w) {
				add(p, w, geometry{"Point", position(w, job.Mission)})
			}
		}
	}
	features = append(features, missed(job.Mission)...)
	lines := make([][]byte, len(features))
	for i, f := range features {
		text, err := encode(f, "")
		if err != nil {
			return nil, err
		}
		lines[i] = bytes.TrimSpace(text)
	}
	const opening, closing = `{"type":"FeatureCollection","features":[` + "\n", "\n]}\n"
	return slices.Concat([]byte(opening), bytes.Join(lines, []byte(",\n")), []byte(closing)), nil
}

// missed returns a feature of the ground that a survey does not see, if there is any to speak of.
func missed(m *model.Mission) []feature {
	var polygons [][][][2]float64
	for _, part := range m.MissedParts() {
		var ring [][2]float64
		for _, p := range append(part, part[0]) {
			ring = append(ring, [2]float64{p.X, p.Y})
		}
		polygons = append(polygons, [][][2]float64{ring})
	}
	if polygons == nil {
		return nil
	}
	about := members{"kind": "missed", "name": "not covered", "area_m2": hundredths(m.Coverage.Area * (1 - m.Coverage.Share))}
	return []feature{{"Feature", about, geometry{"MultiPolygon", polygons}}}
}

// position has the metres above sea level third, if they are known.
func position(w model.Waypoint, m *model.Mission) []float64 {
	if m.HasTerrain() {
		return []float64{w.At.X, w.At.Y, hundredths(w.AboveSea)}
	}
	return []float64{w.At.X, w.At.Y}
}

// line cuts a route where it crosses the antimeridian, as the standard asks.
func line(route model.Route, m *model.Mission) geometry {
	var parts [][][]float64
	part := [][]float64{position(route[0], m)}
	for i, w := range route[1:] {
		from := route[i].At
		if m.InDegrees() && math.Abs(w.At.X-from.X) > 180 {
			cut := route[i]
			cut.At.X = math.Copysign(180, from.X)
			if span := geo.Wrap(w.At.X, from.X) - from.X; span != 0 {
				cut.At.Y += (w.At.Y - from.Y) * (cut.At.X - from.X) / span
				cut.AboveSea += (w.AboveSea - cut.AboveSea) * (cut.At.X - from.X) / span
			}
			parts = append(parts, append(part, position(cut, m)))
			cut.At.X = -cut.At.X
			part = [][]float64{position(cut, m)}
		}
		if w.At != from {
			part = append(part, position(w, m))
		}
	}
	if len(part) == 1 { // a line needs two positions
		part = append(part, part[0])
	}
	if parts == nil {
		return geometry{"LineString", part}
	}
	return geometry{"MultiLineString", append(parts, part)}
}
