package export

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/mission/model"
)

// decimal has no exponent, which GPX forbids.
func decimal(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// escaped keeps a name from being taken for markup.
func escaped(name string) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, []byte(name)) // a Builder does not fail
	return text.String()
}

func isStop(w model.Waypoint) bool { return w.Kind == model.Visit || w.Kind == model.Recharge }

// kml follows OGC KML 2.2. It has heights only with terrain: others are above the take-off, which KML
// cannot say. Balloons show names as HTML, so each shows a fixed text instead.
func kml(job Job) ([]byte, error) {
	var text bytes.Buffer
	text.WriteString(xml.Header + `<kml xmlns="http://www.opengis.net/kml/2.2">` + "\n<Document>\n")
	text.WriteString(`<Style id="plain"><LineStyle><color>ff0080ff</color><width>3</width></LineStyle>` +
		"<BalloonStyle><text>$[description]</text></BalloonStyle></Style>\n")
	placemark := func(name, description, geometry string) {
		fmt.Fprintf(&text, "<Placemark><name>%s</name><description>%s</description><styleUrl>#plain</styleUrl>%s</Placemark>\n",
			escaped(name), description, geometry)
	}
	coordinates := func(w model.Waypoint) string {
		var numbers []string
		for _, v := range position(w, job.Mission) {
			numbers = append(numbers, decimal(v))
		}
		return strings.Join(numbers, ",")
	}
	mode := ""
	if job.Mission.HasTerrain() {
		mode = "<altitudeMode>absolute</altitudeMode>"
	}
	for vehicle, route := range job.Routes {
		fmt.Fprintf(&text, "<Folder><name>%s</name>\n", vehicleName(vehicle))
		var line []string
		for _, w := range route {
			line = append(line, coordinates(w))
		}
		if line = slices.Compact(line); len(line) == 1 { // a line needs two positions
			line = append(line, line[0])
		}
		placemark(vehicleName(vehicle), model.Metres(route.Length()),
			"<LineString><tessellate>1</tessellate>"+mode+"<coordinates>"+strings.Join(line, " ")+"</coordinates></LineString>")
		for _, w := range route {
			if isStop(w) {
				placemark(w.Name, fmt.Sprintf("%s after %s", w.Kind, model.Metres(w.Travelled)), "<Point>"+mode+"<coordinates>"+coordinates(w)+"</coordinates></Point>")
			}
		}
		text.WriteString("</Folder>\n")
	}
	text.WriteString("</Document>\n</kml>\n")
	return text.Bytes(), nil
}

func kmz(job Job) ([]byte, error) {
	document, err := kml(job)
	if err != nil {
		return nil, err
	}
	return zipped(File{Path: "doc.kml", Data: document})
}

func zipped(files ...File) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, file := range files {
		member, err := archive.Create(file.Path)
		if err != nil {
			return nil, err
		}
		if _, err := member.Write(file.Data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}

// gpx follows GPX 1.1, with a route for each vehicle. Its elevations are above the sea, so they need terrain.
func gpx(job Job) ([]byte, error) {
	var text bytes.Buffer
	text.WriteString(xml.Header + `<gpx xmlns="http://www.topografix.com/GPX/1/1" version="1.1" creator="mxplan">` + "\n")
	for vehicle, route := range job.Routes {
		fmt.Fprintf(&text, "<rte><name>%s</name><number>%d</number>\n", vehicleName(vehicle), vehicle+1)
		for _, w := range route {
			details := ""
			if job.Mission.HasTerrain() {
				details = "<ele>" + decimal(hundredths(w.AboveSea)) + "</ele>"
			}
			if isStop(w) {
				details += "<name>" + escaped(w.Name) + "</name>"
			}
			if w.At.X == 180 { // which GPX knows only as -180
				w.At.X = -180
			}
			fmt.Fprintf(&text, `<rtept lat="%s" lon="%s">%s<type>%s</type></rtept>`+"\n", decimal(w.At.Y), decimal(w.At.X), details, w.Kind)
		}
		text.WriteString("</rte>\n")
	}
	text.WriteString("</gpx>\n")
	return text.Bytes(), nil
}
