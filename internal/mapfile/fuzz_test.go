package mapfile

import (
	"errors"
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/source"
)

// FuzzText reads a text in each format, and lays what it holds on a plane.
func FuzzText(f *testing.F) {
	for _, c := range append(readable, faulty...) {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := source.Decode("map", []byte(text))
		if err != nil {
			return
		}
		// The keys of a ROS map are read, but not the picture, which could be any path.
		if o := (occupancy{Map: &Map{file: file}}); o.readKeys() {
			o.placement(1)
			o.freeRule()
		}
		m, err := parse(file)
		checkOutcome(t, m, err)
	})
}

func FuzzImage(f *testing.F) {
	f.Add("P5\n# a\n2 2\n255\n\xfe\x00\xfe\xfe")
	f.Add("P2 3 3 1000 0 0 0 0 999 0 0 0 999")
	f.Add(pngOf(f, image.NewGray(image.Rect(0, 0, 3, 2))))
	f.Fuzz(func(t *testing.T, data string) {
		g, err := decodeGrid(strings.NewReader(data), func(shade float64) bool { return shade > 0.5 })
		if err != nil {
			return
		}
		patches, _ := g.trace()
		for _, rings := range patches {
			if _, err := (&Map{}).Regions(Feature{Kind: Polygon, Rings: rings, offset: -1}, nil, true); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// checkOutcome wants diagnostics, or shapes that can be laid on a plane.
func checkOutcome(t *testing.T, m *Map, err error) {
	t.Helper()
	if err != nil {
		if faults, ok := errors.AsType[source.Diagnostics](err); !ok || !faults.Failed() {
			t.Fatalf("got %v", err)
		}
		return
	}
	for _, feature := range m.Features {
		if fault := feature.Call.Fault(); fault == nil && !(feature.Call.Height >= 0 && feature.Call.Dwell >= 0) {
			t.Fatalf("%q asks for %+v", feature.Name, feature.Call)
		}
		if day := time.Date(2027, 5, 1, 0, 0, 0, 0, time.UTC); feature.Limits != nil &&
			feature.Limits.InForce(day, day.Add(time.Hour)) && !feature.Limits.InForce(day.AddDate(0, 0, -1), day.AddDate(1, 0, 0)) {
			t.Fatalf("%q is in force for an hour, but not in its year", feature.Name)
		}
		var plane *geo.Plane
		if m.CheckUnits(true) == nil {
			plane, _ = geo.NewPlane(feature.Rings[0][0])
		}
		if plane == nil && m.CheckUnits(false) != nil {
			continue
		}
		regions, _ := m.Regions(feature, plane, true)
		for _, region := range regions {
			if size := region.Shape.Box().Size().Length(); math.IsNaN(size) || size > 1e9 || region.Name == "" || strings.ContainsAny(region.Name, "\n\x1b") {
				t.Fatalf("%q has the size %g", region.Name, size)
			}
		}
	}
}

func fuzzFormat(f *testing.F, name string, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parseText(name, text)
		checkOutcome(t, m, err)
	})
}

func FuzzKML(f *testing.F) {
	fuzzFormat(f, "a.kml", sampleKML, strings.Replace(sampleKML, "radius", "dwell", 1), strings.Replace(sampleKML, "radius", "floor_ft", 1))
}
func FuzzGPX(f *testing.F)     { fuzzFormat(f, "a.gpx", sampleGPX) }
func FuzzOpenAir(f *testing.F) { fuzzFormat(f, "a.openair", sampleOpenAir, sampleArcs, sampleAirway) }
func FuzzED269(f *testing.F)   { fuzzFormat(f, "a.json", sampleED269, sampleTimedED269, sampleED318) }

func FuzzFence(f *testing.F) {
	fuzzFormat(f, "a.fen", "1 1\n0 0\n0 1\n1 0\n0 0\n", "QGC WPL 110\n0 0 0 5004 9 0 0 0 1 1 0 1\n"+strings.Repeat("1 0 0 5001 3 0 0 0 1 2 0 1\n", 3))
}

func FuzzArchive(f *testing.F) {
	f.Add(zipOf(f, map[string]string{"doc.kml": sampleKML}))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := readArchive("a.kmz", data)
		checkOutcome(t, m, err)
	})
}

func FuzzShapefile(f *testing.F) {
	f.Add(sampleShapes(f), []byte(sampleTable), []byte{})
	f.Add(sampleShapes(f), []byte(strings.Replace(sampleTable, "NAME", "OPEN", 1)), []byte(sampleUTM))
	f.Fuzz(func(t *testing.T, shapes, attributes, system []byte) {
		m, err := readShapefile("a.shp", shapes, func(extension string) ([]byte, error) {
			return map[string][]byte{".dbf": attributes, ".prj": system}[extension], nil
		})
		checkOutcome(t, m, err)
	})
}

func FuzzRouteGraph(f *testing.F) {
	fuzzFormat(f, "a.geojson", `{"type": "FeatureCollection", "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}, "features": [
		{"type": "Feature", "properties": {"id": 0, "dwell": "5s"}, "geometry": {"type": "Point", "coordinates": [1, 2]}},
		{"type": "Feature", "properties": {"startid": 0, "endid": 1}, "geometry": {"type": "MultiLineString", "coordinates": [[[1, 2], [3, 4]]]}}]}`)
}
