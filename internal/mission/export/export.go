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

// format writes either all routes in one file, or one flight.
type format struct {
	whole  func(Job) ([]byte, error)
	flight func(Job, model.Route) (File, error)
	// takesMetres is set if the format has room for the coordinates of a ROS map.
	takesMetres bool
}

var formats = map[string]format{
	".geojson":   {whole: geoJSON, takesMetres: true},
	".csv":       {whole: table, takesMetres: true},
	".kml":       {whole: kml},
	".kmz":       {whole: kmz},
	".gpx":       {whole: gpx},
	".fence":     {flight: fenceRows},
	".plan":      {flight: qgcPlan},
	".waypoints": {flight: waypoints},
}

func formatOf(path string) (format, bool) {
	f, known := formats[strings.ToLower(filepath.Ext(path))]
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

// Files returns the file for a path that the package Knows. Where the format holds one flight and
// there are several, it returns one file for each, with the vehicle and the flight in its name.
func Files(path string, job Job) ([]File, error) {
	f, _ := formatOf(path)
	if f.whole != nil {
		data, err := f.whole(job)
		return []File{{Path: path, Data: data}}, err
	}
	var files []File
	extension := filepath.Ext(path)
	for vehicle, route := range job.Routes {
		flights := route.Flights()
		for i, flight := range flights {
			file, err := f.flight(job, flight)
			if err != nil {
				return nil, err
			}
			file.Path = strings.TrimSuffix(path, extension)
			if len(job.Routes) > 1 {
				file.Path += fmt.Sprintf("-vehicle%d", vehicle+1)
			}
			if len(flights) > 1 {
				file.Path += fmt.Sprintf("-flight%d", i+1)
			}
			file.Path += extension
			files = append(files, file)
		}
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
	extension := filepath.Ext(name)
	numbers := regexp.MustCompile(`^(-vehicle\d+)?(-flight\d+)?$`)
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
