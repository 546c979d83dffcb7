package mapfile

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/source"
)

const (
	unknownFormat = "the format of this file is unknown; the known ones are GeoJSON, KML, KMZ, GPX, Shapefile, OpenAir, ED-269, " +
		"ED-318, .plan, .waypoints, ArduPilot fences, ROS maps, and CSV with a header such as name,longitude,latitude"
	convertToGeoJSON = "this format is not supported; convert the file to GeoJSON in WGS 84"
	saveAsCSV        = "this format is not supported; save the sheet as CSV"
	nameTheYAML      = "a picture has no scale; name the ROS map's YAML file instead"
	nameTheSHP       = "this is one part of a Shapefile; name its .shp file instead"
	noRasters        = "a raster is not supported; trace its zones as GeoJSON or KML"
)

var otherFormats = map[string]string{
	".gpkg": convertToGeoJSON, ".xlsx": saveAsCSV, ".xls": saveAsCSV, ".ods": saveAsCSV,
	".pgm": nameTheYAML, ".png": nameTheYAML, ".dbf": nameTheSHP, ".shx": nameTheSHP, ".prj": nameTheSHP,
	".tif": noRasters, ".tiff": noRasters, ".hgt": noRasters,
}

// textFormats are the extensions of the files that ought to be text.
var textFormats = []string{
	".csv", ".tsv", ".txt", ".json", ".geojson", ".plan", ".waypoints", ".yaml", ".yml", ".kml", ".gpx", ".fen", ".fence", ".poly", ".openair",
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Read loads a file, whose format it tells from the text and the extension. Faults in the file come
// as [source.Diagnostics].
func Read(path string) (*Map, error) {
	extension := extensionOf(path)
	switch advice, isOther := otherFormats[extension]; {
	case isOther:
		return nil, source.Diagnostics{{Severity: source.Unsupported, File: path, Message: advice}}
	case extension == ".kmz" || extension == ".zip":
		return readArchiveFile(path)
	case extension == ".shp":
		return readShapefileBeside(path)
	}
	file, err := source.Read(path)
	if faults, isFaulty := errors.AsType[source.Diagnostics](err); isFaulty && !slices.Contains(textFormats, extension) {
		return nil, source.Diagnostics{{Severity: source.Unsupported, File: path, Message: unknownFormat + " (as text: " + faults[0].Message + ")"}}
	}
	if err != nil {
		return nil, err
	}
	return parse(file)
}

func parse(file *source.File) (*Map, error) {
	m := &Map{Path: file.Name, file: file}
	text := strings.TrimSpace(file.Text)
	switch extension := extensionOf(file.Name); {
	case text == "":
		m.faultf(-1, "the file is empty")
	case extension == ".yaml" || extension == ".yml":
		m.readOccupancy()
	case strings.HasPrefix(text, waypointsHeader):
		m.readWaypoints()
	case extension == ".csv" || extension == ".tsv":
		if !m.readCSV() {
			m.faultf(0, "no row names the columns; add one such as name,longitude,latitude (or name,x,y beside a ROS map)")
		}
	case extension == ".json" || extension == ".geojson" || extension == ".plan" || text[0] == '{' || text[0] == '[':
		m.readJSON()
	case extension == ".kml" || extension == ".gpx" || text[0] == '<':
		m.readXML()
	case extension == ".openair" || isOpenAir(text):
		m.readOpenAir()
	case extension == ".fen" || extension == ".poly" || isCornerList(text):
		m.readCornerList()
	case !m.readCSV():
		m.refusef(-1, unknownFormat)
	}
	return m.finish()
}

// finish returns a map that has been read, or its faults.
func (m *Map) finish() (*Map, error) {
	if len(m.faults) > 0 {
		return nil, m.faults
	}
	if m.unlisted > 0 {
		m.Warnings = append(m.Warnings, m.at(-1, source.Warning, "%d more parts of the file are left out", m.unlisted))
	}
	return m, nil
}
