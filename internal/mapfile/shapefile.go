package mapfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/source"
)

// From the ESRI Shapefile Technical Description (1998). Sizes are in bytes.
const (
	shpMagic      = 9994
	shpHeader     = 100
	shpSizeAt     = 24
	shpRecordHead = 8
	shpInt        = 4
	shpPoint      = 16
	shpBox        = 32

	shapeNull       = 0
	shapePoint      = 1
	shapeLine       = 3
	shapePolygon    = 5
	shapeMultiPoint = 8
	// Adding shapeVariant once gives the type with heights, and twice the one with measures.
	shapeVariant    = 10
	shapeMultiPatch = 31
)

// maxNestingWork limits the corners that are looked at to match a Shapefile's holes to its outlines.
const maxNestingWork = 500_000_000

// maxAddedCorners limits the corners that the long edges of a file in UTM gain.
const maxAddedCorners = 1_000_000

var (
	// wgs84 matches the well-known text of longitude and latitude on WGS 84, in its ESRI and OGC forms.
	wgs84      = pattern(`(?is)^\s*GEOGC(S|RS)\s*\[.*(DATUM|ENSEMBLE)\s*\[\s*"(D_)?(WGS|World Geodetic System)[ _]?(19)?84`)
	systemName = pattern(`"([^"]*)"`)
)

// readShapefileBeside takes the other parts from the folder of the .shp file.
func readShapefileBeside(path string) (*Map, error) {
	data, err := readBytes(path)
	if err != nil {
		return nil, err
	}
	var companions []string
	m, err := readShapefile(path, data, func(extension string) ([]byte, error) {
		for _, spelt := range [...]string{extension, strings.ToUpper(extension)} {
			name := strings.TrimSuffix(path, filepath.Ext(path)) + spelt
			if part, err := readBytes(name); !errors.Is(err, fs.ErrNotExist) {
				companions = append(companions, name)
				return part, err
			}
		}
		return nil, nil
	})
	if err == nil {
		m.Companions = companions
	}
	return m, err
}

// shapefile is a .shp file that is being read.
type shapefile struct {
	*Map
	work int
	// zone is nil unless the file is in UTM, and added counts the corners that its edges have gained.
	zone  *utmZone
	added int
}

// readShapefile asks for the other parts by their extensions. One that is absent is empty.
func readShapefile(path string, data []byte, part func(extension string) ([]byte, error)) (*Map, error) {
	if len(data) < shpHeader || binary.BigEndian.Uint32(data) != shpMagic {
		return nil, fileFault(path, "this is no Shapefile")
	}
	size := 2 * int64(binary.BigEndian.Uint32(data[shpSizeAt:]))
	if size != int64(len(data)) {
		return nil, fileFault(path, "the file has %d bytes, but its header says %d", len(data), size)
	}
	system, systemErr := part(".prj")
	attributes, attributesErr := part(".dbf")
	codePage, codePageErr := part(".cpg")
	if err := cmp.Or(systemErr, attributesErr, codePageErr); err != nil {
		return nil, err
	}
	s := shapefile{Map: &Map{Path: path}}
	s.checkSystem(system)
	table, err := readTable(attributes, string(codePage))
	if err != nil {
		s.faultf(-1, "its .dbf file %v", err)
	} else if len(attributes) == 0 {
		s.warnf(-1, "it has no .dbf file, so its shapes have no names")
	}
	if len(s.faults) == 0 {
		s.readRecords(data[shpHeader:], table)
	}
	return s.finish()
}

func (s *shapefile) checkSystem(data []byte) {
	switch file, err := source.Decode(s.Path, data); {
	case err != nil:
		s.faultf(-1, "its .prj file is no text")
	case strings.TrimSpace(file.Text) == "":
		s.Units = Presumed
		s.warnf(-1, "it has no .prj file, so it is taken to be in the coordinates of the mission")
	case !wgs84().MatchString(file.Text):
		if s.zone = utmZoneOf(file.Text); s.zone != nil {
			return
		}
		name := strings.Trim(systemName().FindString(file.Text), `"`)
		s.refusef(-1, "the coordinate system %q is not supported; convert the file to WGS 84 (EPSG:4326)", printable(name))
	}
}

func (s *shapefile) readRecords(data []byte, attributes table) {
	count := 0
	for ; len(data) > 0 && !s.full(); count++ {
		if len(data) < shpRecordHead || 2*int64(binary.BigEndian.Uint32(data[shpInt:])) > int64(len(data)-shpRecordHead) {
			s.faultf(-1, "record %d is cut short", count+1)
			return
		}
		end := shpRecordHead + 2*int(binary.BigEndian.Uint32(data[shpInt:]))
		row, err := attributes.row(count)
		f := Feature{Name: cmp.Or(row.name, fmt.Sprintf("shape %d", count+1)), Radius: row.radius, offset: -1}
		first := len(s.Features)
		if row.isDeleted {
			s.warnf(-1, "%q is left out, since it is marked as deleted", f.Name)
		} else if err = cmp.Or(err, s.readShape(data[shpRecordHead:end], f)); err != nil {
			s.faultf(-1, "record %d %v", count+1, err)
		}
		s.attach(first, row.terms)
		data = data[end:]
	}
	if attributes.size > 0 && len(s.faults) == 0 && attributes.count != count {
		s.faultf(-1, "it has %d shapes, but its .dbf file has %d rows", count, attributes.count)
	}
}

func (s *shapefile) readShape(record []byte, f Feature) error {
	kind, parts, err := decodeShape(record)
	if err != nil {
		return err
	}
	if s.zone != nil && !s.unproject(parts, kind == shapeLine || kind == shapePolygon) {
		return errors.New("lies far outside the UTM zone of the .prj file")
	}
	if s.added > maxAddedCorners {
		return fmt.Errorf("brings the edges above the limit of %.0f km; convert the file to WGS 84 (EPSG:4326)", maxAddedCorners*gridStep/1e3)
	}
	first := len(s.Features)
	switch kind {
	case shapePoint, shapeMultiPoint:
		for i := 0; i < len(parts[0]) && !s.full(); i++ {
			s.add(spot(f.Name, parts[0][i], f.Radius, -1))
		}
	case shapeLine:
		for i := 0; i < len(parts) && !s.full(); i++ {
			s.addLine(Feature{Name: f.Name, offset: -1}, parts[i])
		}
	case shapePolygon:
		polygons := s.nest(parts)
		if s.work > maxNestingWork {
			return fmt.Errorf("has so many holes that placing them is above the limit of %d steps", maxNestingWork)
		}
		for i := 0; i < len(polygons) && !s.full(); i++ {
			s.addPolygon(Feature{Name: f.Name, offset: -1}, polygons[i])
		}
	}
	if len(s.Features) == first {
		s.warnf(-1, "%q is empty, and is left out", f.Name)
	}
	s.nameParts(first, f.Name)
	return nil
}

// decodeShape returns a record's type, without heights or measures, and its points by part.
func decodeShape(record []byte) (kind int64, parts [][]geom.Point, err error) {
	take := func(size int64) (taken []byte) {
		if err != nil || size > int64(len(record)) {
			err = errors.New("is cut short")
			return make([]byte, shpPoint)
		}
		taken, record = record[:size], record[size:]
		return taken
	}
	integer := func(b []byte) int64 { return int64(binary.LittleEndian.Uint32(b)) }
	if kind = integer(take(shpInt)); kind < shapeMultiPatch {
		kind %= shapeVariant
	}
	starts, count := make([]byte, shpInt), int64(1)
	switch kind {
	case shapeNull:
		return kind, nil, err
	case shapePoint:
	case shapeMultiPoint:
		take(shpBox)
		count = integer(take(shpInt))
	case shapeLine, shapePolygon:
		take(shpBox)
		partCount := integer(take(shpInt))
		count = integer(take(shpInt))
		starts = take(shpInt * partCount)
	default:
		return kind, nil, fmt.Errorf("has the shape type %d, which is no point, line or polygon", kind)
	}
	coordinates := take(shpPoint * count)
	if err != nil {
		return kind, nil, err
	}
	points := make([]geom.Point, count)
	if _, err := binary.Decode(coordinates, binary.LittleEndian, points); err != nil {
		return kind, nil, err
	}
	for _, p := range points {
		if math.IsNaN(p.X+p.Y) || math.IsInf(p.X+p.Y, 0) {
			return kind, nil, errors.New("has a position that is no number")
		}
	}
	parts = make([][]geom.Point, len(starts)/shpInt)
	for i := len(parts) - 1; i >= 0; i-- {
		start := integer(starts[i*shpInt:])
		if start > count {
			return kind, nil, errors.New("has its parts out of order")
		}
		parts[i], count = points[start:count:count], start
	}
	if count > 0 {
		return kind, nil, errors.New("has points that are in no part")
	}
	return kind, parts, nil
}

// nest gives each hole, which runs anticlockwise, to the smallest outline round it. A hole in no
// outline is an outline that was wound the wrong way.
func (s *shapefile) nest(rings [][]geom.Point) (polygons [][][]geom.Point) {
	var holes [][]geom.Point
	var areas []float64
	var boxes []geom.Box
	for _, ring := range rings {
		if area := geom.SignedArea(ring); area > 0 {
			holes = append(holes, ring)
		} else if len(ring) > 0 {
			polygons, areas, boxes = append(polygons, [][]geom.Point{ring}), append(areas, -area), append(boxes, geom.BoxOf(ring...))
		}
	}
	for _, hole := range holes {
		// A hole may touch its outline at a corner, but not along an edge.
		probe, best := hole[0].Lerp(hole[1], 0.5), -1
		if s.work += len(boxes); s.work > maxNestingWork {
			return nil
		}
		for i, box := range boxes {
			if box.Contains(probe) && (best < 0 || areas[i] < areas[best]) {
				if s.work += len(polygons[i][0]); encloses(polygons[i][0], probe) {
					best = i
				}
			}
		}
		if best < 0 {
			polygons = append(polygons, [][]geom.Point{hole})
		} else {
			polygons[best] = append(polygons[best], hole)
		}
	}
	return polygons
}
