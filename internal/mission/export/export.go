// Package export writes the routes of a mission in the formats of maps, spreadsheets and autopilots.
package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/mission/model"
)

// Job is what there is to write.
type Job struct {
	Mission *model.Mission
	Routes  []model.Route
}

// File is a file to write, with what the user should know about it.
type File struct {
	Path  string
	Data  []byte
	Notes []string
}

// flight is what one file for an autopilot holds.
type flight struct {
	model.Route
	// script is nil unless a mission is followed.
	script *model.Script
}

// format writes either all routes in one file, or one flight.
type format struct {
	whole  func(Job) ([]byte, error)
	flight func(Job, flight) (File, error)
	// takesMetres is set if the format has room for the coordinates of a ROS map.
	takesMetres bool
	// controller is set for those of DJI's aircraft.
	controller *controller
}

var formats = map[string]format{
	".geojson":    {whole: geoJSON, takesMetres: true},
	".csv":        {whole: table, takesMetres: true},
	".kml":        {whole: kml},
	".kmz":        {whole: kmz},
	".gpx":        {whole: gpx},
	".fence":      {flight: fenceRows},
	".plan":       {flight: qgcPlan},
	".waypoints":  {flight: waypoints},
	".dji.kmz":    {flight: wpmlArchive, controller: &dji},
	".wpml":       {flight: wpmlWaylines, controller: &dji},
	".litchi.csv": {flight: litchiTable, controller: &litchi},
}

// extensionOf returns both of a path's last two extensions if they name a format, and otherwise the last.
func extensionOf(path string) string {
	last := filepath.Ext(path)
	both := filepath.Ext(strings.TrimSuffix(path, last)) + last
	if _, known := formats[strings.ToLower(both)]; known {
		return both
	}
	return last
}

func formatOf(path string) (format, bool) {
	f, known := formats[strings.ToLower(extensionOf(path))]
	return f, known
}

// Knows reports whether a path has the extension of a format.
func Knows(path string) bool {
	_, known := formatOf(path)
	return known
}

// IsForAutopilot reports whether a path's format is one that an autopilot loads.
func IsForAutopilot(path string) bool {
	f, _ := formatOf(path)
	return f.flight != nil
}

// NeedsDegrees reports whether a path's format has no room for coordinates in metres.
func NeedsDegrees(path string) bool {
	f, _ := formatOf(path)
	return !f.takesMetres
}

// NeedsAltitude reports whether a path's format is only for vehicles that fly.
func NeedsAltitude(path string) bool {
	f, _ := formatOf(path)
	return f.controller != nil
}

// Files returns the file for a path that the package Knows. Where the format holds one flight and there are several,
// or too few waypoints, it returns one file for each, with the vehicle, the flight and the part in its name.
func Files(path string, job Job) ([]File, error) {
	f, _ := formatOf(path)
	if f.whole != nil {
		data, err := f.whole(job)
		return []File{{Path: path, Data: data}}, err
	}
	number := func(what string, index, count int) string {
		if count == 1 {
			return ""
		}
		return fmt.Sprintf("-%s%d", what, index+1)
	}
	var files []File
	extension := extensionOf(path)
	for vehicle, route := range job.Routes {
		flights, scripts := route.Flights(), job.Mission.Rewrite(route)
		for i, whole := range flights {
			stem := strings.TrimSuffix(path, extension) + number("vehicle", vehicle, len(job.Routes)) + number("flight", i, len(flights))
			one := flight{Route: whole}
			if scripts != nil {
				one.script = &scripts[i]
			}
			parts, err := f.files(job, one)
			if err != nil {
				return nil, fmt.Errorf("%s cannot be written: %w", stem+extension, err)
			}
			for k, file := range parts {
				file.Path = stem + number("part", k, len(parts)) + extension
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// files returns the file for a flight, or one for each of its parts.
func (f format) files(job Job, whole flight) (files []File, err error) {
	parts := []model.Route{whole.Route}
	if f.controller != nil {
		if parts, err = f.controller.parts(job.Mission, whole.Route); err != nil {
			return nil, err
		}
	}
	for i, part := range parts {
		file, err := f.flight(job, flight{part, whole.script})
		if err != nil {
			return nil, err
		}
		if f.controller != nil {
			file.Notes = append(file.Notes, f.controller.notes(job.Mission, parts, i)...)
		}
		files = append(files, file)
	}
	return files, nil
}

// Leftovers lists the files that an earlier run wrote for the same path, and that those written do not
// replace. One could be flown by mistake.
func Leftovers(path string, written []string) (old []string) {
	if !IsForAutopilot(path) {
		return nil
	}
	folder, name := filepath.Split(path)
	extension := extensionOf(name)
	numbers := regexp.MustCompile(`^(-vehicle\d+)?(-flight\d+)?(-part\d+)?$`)
	entries, _ := os.ReadDir(filepath.Dir(path)) // a folder may be writable but not readable
	for _, entry := range entries {
		rest, hasStem := strings.CutPrefix(entry.Name(), strings.TrimSuffix(name, extension))
		rest, hasExtension := strings.CutSuffix(rest, extension)
		if hasStem && hasExtension && numbers.MatchString(rest) && !slices.Contains(written, folder+entry.Name()) {
			old = append(old, folder+entry.Name())
		}
	}
	return old
}

func encode(v any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return text.Bytes(), err
}

func hundredths(v float64) float64 { return math.Round(100*v) / 100 }
