package mapfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/source"
)

func parseText(name, text string) (*Map, error) {
	file, err := source.Decode(name, []byte(text))
	if err != nil {
		return nil, err
	}
	return parse(file)
}

// describe gives the features on one line.
func describe(m *Map) string {
	var parts []string
	for _, f := range m.Features {
		text := fmt.Sprintf("%s%s %.6g", [...]string{"", "out ", "in ", "waypoint "}[f.Role], f.Name, f.Rings)
		if f.Radius > 0 {
			text += fmt.Sprintf(" r%g", f.Radius)
		}
		parts = append(parts, strings.NewReplacer("[", "", "]", "").Replace(text))
	}
	return strings.Join(parts, "; ")
}

const (
	quay = "Quay {-2.93 47.5}"

	samplePlan = `{"fileType": "Plan", "geoFence": {
		"circles": [{"circle": {"center": [47, 8], "radius": 90}, "inclusion": false},
			{"circle": {"center": [0, 0], "radius": 500}, "inclusion": true, "homeCentered": true}],
		"polygons": [{"inclusion": true, "polygon": [[47, 8], [48, 8], [48, 9]]}]},
	"mission": {"plannedHomePosition": [47.1, 8.1, 400], "items": [
		{"command": 22, "doJumpId": 1, "frame": 3, "params": [0, 0, 0, null, null, null, 20]},
		{"command": 16.0, "doJumpId": 2, "frame": "3", "params": [0, 0, 0, null, 47.2, 8.2, 20]},
		{"type": "ComplexItem", "TransectStyleComplexItem": {"Items": [
			{"command": 195, "doJumpId": 3, "frame": 3, "params": [0, 0, 0, 0, 1, 1, 0]},
			{"command": 16, "doJumpId": 4, "frame": 3, "params": [0, 0, 0, null, 47.3, 8.3, 20]}]}},
		{"command": 177, "doJumpId": 5, "frame": 2, "params": [1, 3, 0, 0, 0, 0, 0]},
		{"command": 20, "doJumpId": 6, "frame": 2, "params": [0, 0, 0, 0, 0, 0, 0]}]}}`

	sampleKML = `<?xml version="1.0" encoding="ISO-8859-1"?><kml><Folder><Placemark><name>A &amp; B</name>
		<ExtendedData><Data name="radius"><value>20</value></Data></ExtendedData><MultiGeometry><Polygon>
		<innerBoundaryIs><LinearRing><coordinates>1,1 2,1 1,2</coordinates></LinearRing></innerBoundaryIs>
		<outerBoundaryIs><LinearRing><coordinates>0,0,5 9, 0, 5 0,9,5 1e-12,0,5</coordinates></LinearRing></outerBoundaryIs>
		</Polygon><Point><coordinates> 5,6 </coordinates></Point></MultiGeometry></Placemark></Folder>
		<Placemark><name><![CDATA[Way]]></name><gx:Track><gx:coord>1 2 0</gx:coord><gx:coord>3 4 0</gx:coord></gx:Track></Placemark></kml>`

	sampleGPX = `<gpx><wpt lat="47.5" lon="-2.93"><name>Quay</name></wpt>
		<rte><rtept lat="2" lon="1"/><rtept lat="4" lon="3"><name>b</name></rtept></rte>
		<trk><name>Log</name><trkseg><trkpt lat="6" lon="5"/><trkpt lat="8" lon="7"/></trkseg></trk></gpx>`

	sampleOpenAir = "* zones\nAC R\nAN Box\nAL FL65\nDP 47:00:00 N 008:30:00 W * note\nDP 47:00N 8:00W\nDP 47:30.6 N 008:00 W\n" +
		"AC Q\nAN Mast\nV X=47:30:00 S 008:00:00 E\nDC 2\n"

	sampleED269 = `{"UASZoneList": [{"name": "Quay", "type": "COMMON", "restriction": "PROHIBITED", "geometry": [
		{"horizontalProjection": {"type": "Circle", "center": [-2.93, 47.5], "radius": 100}},
		{"horizontalProjection": {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [0, 1]]]}}]}]}`

	sampleWaypoints = "QGC WPL 110\r\n0\t1\t0\t16\t0\t0\t0\t0\t47.1\t8.1\t0\t1\r\n# out\r\n1 0 3 16 0 0 0 nan 47,2 8,2 20 1\r\n2\t0\t3\t21\t0\t0\t0\t0\t47.3\t8.3\t0\t1\r\n"
)

var readable = []struct{ name, text, want string }{
	{"bare.geojson", `{"type": "Point", "coordinates": [-2.93, 47.5, 12]}`, "shape 1 {-2.93 47.5}"},
	{"feature.json", `{"type": "Feature", "properties": {"NAME": " Quay\n"}, "geometry": {"type": "Point", "coordinates": ["-2.93", 4.75e1]}}`, quay},
	{"edited.geojson", "\ufeff// mine\r{\"type\": /* a */ \"feature\", \"id\": \"Quay\", \"properties\": [], \"geometry\": {\"type\": \"Point\", \"coordinates\": [-2.93, 47.5],},\n} // end", quay},
	{"list.txt", `[{"type": "Feature", "geometry": null}, {"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[1, 2], [3, 4]]}}]`, "feature 2 {1 2} {3 4}"},
	{"old.geojson", `{"type": "FeatureCollection", "crs": {"properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}, "features": []}`, ""},
	{
		"parts.geojson",
		`{"type": "Feature", "properties": {"name": "a//b,]"}, "geometry": {"type": "GeometryCollection", "geometries": [
			{"type": "MultiPolygon", "coordinates": [[[[0, 0], [9, 0], [0, 9]], [[1, 1], [2, 1], [1, 2]]], []]}, {"type": "MultiPoint", "coordinates": [[5, 6]]}]}}`,
		"a//b,, part 1 {0 0} {9 0} {0 9} {1 1} {2 1} {1 2}; a//b,, part 2 {5 6}",
	},
	{
		"ed318.json",
		`{"type": "Feature", "properties": {"identifier": "X1", "name": [{"text": "Kai", "lang": "de-CH"}, {"text": "Quay", "lang": "en-GB"}]},
			"geometry": {"type": "Point", "coordinates": [-2.93, 47.5], "extent": {"subType": "Circle", "radius": 350}}}`,
		quay + " r350",
	},
	{"plain.csv", "name,lon,lat\nQuay,-2.93,47.5\n", quay},
	{"french.csv", "sep=;\r\nSurvey, spring\r\n\r\nLatitude (°N);Longitude (°E);Site name\r\n°;°;\r\n47,5;−2,93;Quay\r\n;;\r\n", quay},
	{"quoted.csv", "id, Name, lng, lat, radius_m\n7, Quay, \"-2,93\", \"47,5\", 20\n# end\n", quay + " r20"},
	{"chart.tsv", "Place\tLat\tLong\nQuay\t47°30'N\tW 2° 55.8′\n", quay},
	{"latin1.csv", "name,x,y\n\xcele,1,2\nb,3,4\nTotal,4,6\n", "Île {1 2}; b {3 4}"},
	{"fuel.csv", "name,x,y\na,1,2\nTotal,4,6\n", "a {1 2}; Total {4 6}"},
	{"pier.csv", "name,x,y\na,1,2\nb,3,4\nTotal Energies pier,4,6\n", "a {1 2}; b {3 4}; Total Energies pier {4 6}"},
	{"second.csv", "name,x,y\na,1,2\nTotal,1,2\n", "a {1 2}; Total {1 2}"},
	{"notes.csv", "name,lon,lat,note\nQuay,-2.93,47.5,\"deep,\nand wide\"\n", quay},
	{"a.plan", samplePlan, "in fence polygon 1 {8 47} {8 48} {9 48}; out fence circle 1 {8 47} r90; in fence circle 2 {8.1 47.1} r500; waypoint item 2 {8.2 47.2}; waypoint item 4 {8.3 47.3}"},
	{"a.txt", sampleWaypoints, "waypoint item 1 {8.2 47.2}"},
	{"a.kml", sampleKML, "A & B, part 1 {0 0} {9 0} {0 9} {1 1} {2 1} {1 2}; A & B, part 2 {5 6} r20; Way {1 2} {3 4}"},
	{"a.gpx", sampleGPX, quay + "; waypoint point 1 of route 1 {1 2}; waypoint b {3 4}; Log {5 6} {7 8}"},
	{"air.txt", sampleOpenAir, "Box {-8.5 47} {-8 47} {-8 47.51}; Mast {8 -47.5} r3704"},
	{"ed269.json", sampleED269, "Quay, part 1 {-2.93 47.5} r100; Quay, part 2 {0 0} {1 0} {0 1}"},
	{"fence.txt", "#saved\n1 1\n0\t0\n0,9\n9 0\n0 0\n", "in fence polygon {0 0} {9 0} {0 9}"},
}

func TestRead(t *testing.T) {
	for _, c := range readable {
		if m, err := parseText(c.name, c.text); err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := describe(m); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestLegs(t *testing.T) {
	for text, want := range map[string]string{
		samplePlan:      "home>item 2 item 2>item 4 item 4>item 2 item 4>home (item 6) ",
		sampleWaypoints: "home>item 1 item 1>item 2 ",
		"vehicle,name,x,y\n1,a,0,0\n1,b,1,1\n2,c,2,2\n2,d,3,3\n": "a>b c>d ",
		"vehicle,name,x,y\n1,a,0,0\n2,c,2,2\n1,b,1,1\n2,d,3,3\n": "a>b c>d ",
	} {
		m, err := parseText("mission", text)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, leg := range m.Legs {
			got += leg.From.Name + ">" + leg.To.Name + " "
		}
		if got != want || len(m.Unread) > 0 {
			t.Errorf("got %q and %v, want %q", got, m.Unread, want)
		}
	}
}

func TestItemsWithNoKnownCourseAreListed(t *testing.T) {
	m, err := parseText("a.plan", `{"fileType": "Plan", "mission": {"items": [{"type": "ComplexItem", "complexItemType": "StructureScan"},
		{"command": 16, "frame": 1, "params": [0, 0, 0, 0, 5, 5, 0]}]}}`)
	if err != nil || len(m.Unread) != 2 || !m.Unread.OnlyUnsupported() {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	const point = `{"type": "Point", "coordinates": [1, 2]}`
	for text, want := range map[string]string{
		"name,x,y,gimbal,empty\na,1,2,9,\n":                ` warning: these columns are not used: "gimbal"`,
		"<kml><Placemark><name>a</name></Placemark></kml>": `1:6: warning: "a" has no point, line or polygon`,
		"1 1\n0 0\n0 9\n#N/A 9\n9 0\n0 0\n":                "4:1: warning: this row is left out, as a comment",
		"a,1,2\nname,x,y\nb,3,4\n":                         "1:1: warning: this row is left out, since it stands above the header",
		"name,x,y\n\n#3 buoy,1,\n":                         "3:1: warning: this row is left out, as a comment",
		"name,x,y\n,m,m\n":                                 "2:1: warning: this row is left out, as a row of units",
		"name,x,y\na,1,2\nname,x,y\n":                      "3:1: warning: this row is left out, as a repeat of the header",
		"name,x,y\na,1,2\nb,3,4\nTotal:,4,6\n":             "4:1: warning: this row is left out, as the sums of the columns",

		`{"type": "Feature", "id": "Quay", "geom": ` + point + `}`: `1:1: warning: "Quay" has no "geometry"`,
		`[null, ` + point + `]`:                                                      "1:2: warning: this null is left out",
		`{"type": "GeometryCollection"}`:                                             "1:1: warning: this geometry is empty",
		`{"type": "MultiPolygon", "coordinates": []}`:                                "1:41: warning: this geometry is empty",
		`{"type": "MultiLineString", "coordinates": [[], [[1, 2]]]}`:                 "1:45: warning: this geometry is empty",
		`{"features": [` + point + `], "features": [], "type": "FeatureCollection"}`: `1:14: warning: "features" is given again`,
		`{"fileType": "Plan", "rallyPoints": {"points": [[47, 8, 50]]}}`:             " warning: the rally points are left out",

		"QGC WPL 110\n1 0 0 5000 3 0 0 0 47 8 0 1\n": "2:1: warning: item 1 is left out, with its position, since command 5000",
		"QGC WPL 110\n1 0 2 177 9 1 0 0 0 0 0 1\n":   "2:1: warning: item 1 is left out, since it jumps to item 9",
	} {
		if m, err := parseText("f", text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if len(m.Warnings) != 1 || !strings.HasPrefix(m.Warnings.Error(), "f:"+want) {
			t.Errorf("%q:\n got %v\nwant %s", text, m.Warnings, want)
		}
	}
	m, err := parseText("f", "name,x,y\n"+strings.Repeat("#\n", maxFaults+5))
	if err != nil || !strings.HasSuffix(m.Warnings.Error(), "5 more parts of the file are left out") {
		t.Errorf("many comments gave %+v, %v", m, err)
	}
}

var faulty = []struct{ name, text, want string }{
	{"a.csv", " \n", "a.csv: error: the file is empty"},
	{"a.geojson", "{\"type\": \"Point\"\n \"coordinates\": []}", "a.geojson:2:2: error: this is not valid JSON"},
	{"a.geojson", "{\"type\": \"Polygon\", \"coordinates\":\n[[[0, 0],\n [1, null]]]}", "a.geojson:3:2: error: expected a position"},
	{"a.geojson", `{"type": "Point", "coordinates": ["2,9", "47,5"]}`, "expected a position"},
	{"a.geojson", `{"type": "Polygon", "coordinates": [[0, 0], [1, 1]]}`, "expected a position"},
	{"a.geojson", `{"type": "Poligon"}`, `did you mean "Polygon"?`},
	{"a.geojson", `{"type": "FeatureCollection", "features": 3}`, "1:43: error: expected a list of GeoJSON objects"},
	{"a.geojson", "// é\n{\"é\": [−2.93]}", "2:8: error: this is not valid JSON: invalid character '−'"},
	{"a.geojson", "/* é */ [1,\n {\"type\": \"Point\",},]", `2:2: error: the Point has no "coordinates"`},
	{"a.geojson", `{"type": "Polygon", "coordinates": [[], [[1, 1], [2, 1], [1, 2]]]}`, "has a hole, but its outline is empty"},
	{"a.plan", "{\"fileType\": \"Plan\", \"mission\": {\"items\": [\n{\"params\": [0, \"x\"]}]}}", "2:16: error: expected a number"},
	{"a.csv", "x,y,name\n1,2,\"Old\" quay\n3,4,b\n", "a.csv:2:1: error: a quote in this row is not closed"},
	{"a.csv", "name,x,y\n\"a,1,2\nb\",3,4\n", "a.csv:2:1: error: a quote in this row is not closed"},
	{"a.waypoints", "QGC WPL 110\n1 0 3 16 0 0 0 0 1 1 0 1\n0 0 3 16 0 0 0 0 2 2 0 1\n", "3:1: error: only the first row may have the number 0"},
	{"a.geojson", `{"type": "Point", "coordinates": [1, 2], "extent": {"radius": -4}}`, "the radius of"},
	{"a.geojson", `{"type": "Point", "crs": {"properties": {"name": "EPSG:2154"}}}`, `unsupported: the coordinate system "EPSG:2154"`},
	{"a.geojson", `{"type": "Point", "coordinates": [255000, 6740000]}`, "must first be converted to WGS 84"},
	{"a.geojson", `{"type": "Point", "coordinates": [-33.9, 151.2]}`, "look swapped"},
	{"a.geojson", strings.Repeat(`{"type": "GeometryCollection", "geometries": [`, 11) + strings.Repeat("]}", 11), "deeper than the limit of 10"},
	{"a.csv", "-2.93,47.5\n", "no row names the columns"},
	{"a.csv", "name,Easting,Northing\n", "unsupported: eastings and northings"},
	{"a.csv", "name,lon,lat\n\na,-2,93,47,5\n", "a.csv:3:1: error: the row has 5 cells, but the header has 3"},
	{"a.csv", "name,lon,lat\na,,1\nb,1,NaN\n", `a.csv:3:1: error: expected a number under "lat", found "NaN"`},
	{"a.csv", "name,lon,lat\na,-2 W,47\n", `expected a number under "lon"`},
	{"a.csv", "x,y,name\n1,2,\"a\n3,4,b\n", "a.csv:2:1: error: a quote in this row is not closed"},
	{"a.csv", "name,x,y\n,km,km\n", `expected a number under "x"`},
	{"a.plan", `{"fileType": "Plan", "geoFence": {"polygons": [{"polygon": [[1, 2]]}]}}`, `has no "inclusion"`},
	{"a.waypoints", "QGC WPL 110\n0 1 0 16\n", "a.waypoints:2:1: error: expected a mission item of 12 numbers"},
	{"a.yaml", "image: a.pgm\nresolution: 0\norigin: [0, 0, 0]\nfree_thresh: 0.2\n", "a.yaml:2:13: error: expected a resolution above 0"},
	{"a.yaml", "image: a.pgm\nresolution: 1\norigin: [0,5, 0,5, 0]\n", "expected an origin of three numbers"},
	{"a.yaml", "image: [\n", "this is not valid YAML"},
	{"a.dxf", "0\nSECTION\n", "unsupported: the format of this file is unknown"},
	{"a.xml", "<osm/>", `this is XML with the root "osm"`},
	{"a.kml", "<kml>\n<Placemark></kml>", "a.kml:2:18: error: this is not valid XML"},
	{"a.kml", "<kml><NetworkLink><Link><href>b.kml</href></Link></NetworkLink></kml>", `1:6: unsupported: the link to "b.kml"`},
	{"a.kml", "<Placemark><Point><coordinates>8,5,47,4</coordinates></Point></Placemark>", `1:19: error: expected a position`},
	{"a.kml", strings.Repeat("<a>", maxNesting+1), "above the limit"},
	{"a.gpx", `<gpx><wpt lat="1"/></gpx>`, "1:6: error: expected a point with numbers"},
	{"a.txt", "AC R\nDC 2\n", "2:1: error: an arc or a circle needs a centre"},
	{"a.txt", "AC R\nDP 47:61:00 N 008:00:00 E\n", "2:1: error: expected a position"},
	{"a.txt", "1 1\n0 0\n0 9\n9 0\n", "then the first corner again"},
	{"a.json", `[{"geometry": [{"horizontalProjection": {"type": "Circle", "center": [1, 2]}}]}]`, `a circle needs a "center" and a "radius"`},
	{
		"graph.geojson", `{"type": "FeatureCollection", "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::3857"}},
			"features": [{"type": "Feature", "properties": {"startid": 0, "endid": 1}}]}`, "a route graph is in the metres of its ROS map",
	},
}

func TestFaults(t *testing.T) {
	for _, c := range faulty {
		m, err := parseText(c.name, c.text)
		if err == nil {
			err = m.CheckUnits(true)
		}
		if !errors.As(err, new(source.Diagnostics)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestSizeLimits(t *testing.T) {
	for name, text := range map[string]string{
		"values.json": "[" + strings.Repeat(",", maxValues+1), "line.csv": strings.Repeat(",", maxLine+1), "lines.csv": strings.Repeat(",\n", maxLines+1),
		"deep.json": strings.Repeat("[", maxEditedValues+1),
		"big.yaml":  strings.Repeat("#", maxYAML+1),
	} {
		if _, err := parse(&source.File{Name: name, Text: text}); err == nil || !strings.Contains(err.Error(), "the limit of") {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}
