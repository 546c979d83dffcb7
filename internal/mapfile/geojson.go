package mapfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/source"
)

// maxDepth limits collections within collections.
const maxDepth = 10

var geoJSONTypes = []string{
	"FeatureCollection", "Feature", "GeometryCollection",
	"Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon",
}

// object has the members of every GeoJSON type.
type object struct {
	Type                  string
	Features, Geometries  []value
	Geometry, Coordinates value
	Properties, ID, CRS   value
	Extent, Radius        value // of a circle
}

// traits are what a geometry takes from the feature round it.
type traits struct {
	name   string
	radius value
	depth  int
}

func (r jsonReader) readGeoJSON(root value) {
	r.Units = Presumed
	var list []value
	if json.Unmarshal(root, &list) != nil || root == nil {
		list = []value{root}
	}
	r.readObjects(list, traits{})
}

func (r jsonReader) readObjects(list []value, outer traits) {
	if outer.depth++; outer.depth > maxDepth {
		r.faultf(-1, "collections nest deeper than the limit of %d", maxDepth)
		return
	}
	for i := 0; i < len(list) && !r.full(); i++ {
		if list[i] != nil {
			r.readObject(list[i], i+1, outer)
		}
	}
}

func (r jsonReader) readObject(v value, number int, t traits) {
	var o object
	if !r.decode(v, &o, "a GeoJSON object") || !r.checkSystem(o.CRS) {
		return
	}
	switch kind := strings.ToLower(strings.TrimSpace(o.Type)); kind {
	case "featurecollection":
		if o.Features == nil {
			r.faultf(r.offset(v), `the FeatureCollection has no "features"`)
		}
		r.readObjects(o.Features, t)
	case "geometrycollection":
		r.readObjects(o.Geometries, t)
	case "feature":
		var properties map[string]value
		_ = json.Unmarshal(o.Properties, &properties) // some writers give [] for none
		t.name = cmp.Or(nameIn(properties), printable(o.ID.text()), fmt.Sprintf("feature %d", number))
		t.radius = property(properties, "radius")
		first := len(r.Features)
		r.readObjects([]value{o.Geometry}, t) // it may be null
		if parts := r.Features[first:]; len(parts) > 1 {
			for i := range parts {
				parts[i].Name = fmt.Sprintf("%s, part %d", t.name, i+1)
			}
		}
	case "point", "multipoint", "linestring", "multilinestring", "polygon", "multipolygon":
		r.readGeometry(v, o, kind, t)
	case "":
		r.faultf(r.offset(v), `this is not GeoJSON: the object has no "type"`)
	case "topology":
		r.refusef(r.offset(v), "TopoJSON is not supported; convert the file to GeoJSON")
	default:
		fault := r.at(r.offset(v), source.Error, "there is no GeoJSON type %q", printable(o.Type))
		fault.Suggestion = source.Suggest(printable(o.Type), geoJSONTypes)
		r.faults = append(r.faults, fault)
	}
}

func (r jsonReader) readGeometry(v value, o object, kind string, t traits) {
	if o.Coordinates == nil {
		r.faultf(r.offset(v), `the %s has no "coordinates"`, o.Type)
		return
	}
	parts := []value{o.Coordinates}
	kind, isMulti := strings.CutPrefix(kind, "multi")
	if isMulti && !r.decode(o.Coordinates, &parts, "a list of coordinates") {
		return
	}
	for _, part := range parts {
		if r.full() {
			return
		}
		f := Feature{Name: cmp.Or(t.name, fmt.Sprintf("shape %d", len(r.Features)+1)), offset: r.offset(part)}
		var rings [][]position
		switch kind {
		case "point":
			rings = [][]position{{{}}}
			f.Radius = r.radius(o, t)
			if !r.decode(part, &rings[0][0], "a position") {
				continue
			}
		case "linestring":
			f.Kind, rings = Line, make([][]position, 1)
			if !r.decode(part, &rings[0], "a list of positions") {
				continue
			}
			r.addLegs(f.Name, points(rings[0]))
		default:
			f.Kind = Polygon
			if !r.decode(part, &rings, "a list of rings, each a list of positions") {
				continue
			}
		}
		for _, ring := range rings {
			if len(ring) > 0 {
				f.Rings = append(f.Rings, points(ring))
			}
		}
		if len(f.Rings) > 0 { // the standard lets an empty geometry stand for none
			r.add(f)
		}
	}
}

func (m *Map) addLegs(name string, chain []geom.Point) {
	stop := func(i int) Stop { return Stop{fmt.Sprintf("point %d of %s", i+1, name), chain[i]} }
	for i := 1; i < len(chain); i++ {
		if len(m.Legs) == maxFeatures {
			m.unread(-1, "the file has more legs than the limit of %d", maxFeatures)
			return
		}
		m.Legs = append(m.Legs, Leg{stop(i - 1), stop(i)})
	}
}

// radius returns that of an ED-318 circle, or the one that drawing tools keep among the properties.
func (r jsonReader) radius(o object, t traits) float64 {
	var extent struct{ Radius value }
	if o.Extent != nil && r.decode(o.Extent, &extent, "an extent") && extent.Radius == nil {
		r.faultf(r.offset(o.Extent), `the extent has no "radius"`)
	}
	for _, given := range [...]value{extent.Radius, o.Radius, t.radius} {
		if given != nil && string(given) != `""` {
			radius, ok := given.number()
			if !ok {
				r.faultf(r.offset(given), "expected a radius in metres")
			}
			return radius
		}
	}
	return 0
}

// checkSystem reads the "crs" member of GeoJSON before RFC 7946.
func (r jsonReader) checkSystem(crs value) bool {
	if crs == nil {
		return true
	}
	var named struct{ Properties struct{ Name, Code value } }
	_ = json.Unmarshal(crs, &named) // any other form is refused below
	name := cmp.Or(named.Properties.Name.text(), named.Properties.Code.text(), crs.text())
	switch strings.ToUpper(name[strings.LastIndexAny(name, ":/")+1:]) {
	case "CRS84", "CRS84H", "4326", "4979", "WGS84":
		r.Units = Degrees
		return true
	}
	r.refusef(r.offset(crs), "the coordinate system %q is not supported; convert the file to WGS 84 (EPSG:4326)", printable(name))
	return false
}

// property finds a key in any letter case.
func property(properties map[string]value, key string) value {
	if v, found := properties[key]; found {
		return v
	}
	for _, other := range slices.Sorted(maps.Keys(properties)) {
		if strings.EqualFold(other, key) {
			return properties[other]
		}
	}
	return nil
}

func nameIn(properties map[string]value) string {
	for _, key := range [...]string{"name", "title", "label", "identifier", "id"} {
		v := property(properties, key)
		name := v.text()
		var translations []struct{ Text, Lang string } // as in ED-318
		if name == "" && json.Unmarshal(v, &translations) == nil {
			for _, t := range translations {
				if name == "" || strings.HasPrefix(t.Lang, "en") {
					name = t.Text
				}
			}
		}
		if name = printable(name); name != "" {
			return name
		}
	}
	return ""
}
