package mapfile

import (
	"cmp"
	"fmt"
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

// traits are what a geometry takes from the feature round it.
type traits struct {
	name   string
	radius value
	depth  int
}

func (r jsonReader) readObjects(list value, outer traits) {
	for i, v := range r.list(list, "a list of GeoJSON objects") {
		if r.full() {
			return
		}
		r.readPart(v, i+1, outer)
	}
}

// readPart reads an object that stands within a list or another object.
func (r jsonReader) readPart(v value, number int, t traits) {
	t.depth++
	if t.depth >= maxDepth {
		r.faultf(v.offset, "collections nest deeper than the limit of %d", maxDepth)
	} else if !v.isGiven() {
		r.warnf(v.offset, "this null is left out")
	} else if o, ok := r.object(v, "a GeoJSON object"); ok {
		r.readObject(o, number, t)
	}
}

func (r jsonReader) readObject(o object, number int, t traits) {
	if isRouteGraph(o) {
		r.Units = MapMetres
	} else if !r.checkSystem(o.get("crs")) {
		return
	}
	if isED269(o) {
		r.readED269(o, number, t)
		return
	}
	written, first := o.get("type").text(), len(r.Features)
	switch kind := strings.ToLower(strings.TrimSpace(written)); kind {
	case "featurecollection":
		if !o.get("features").isGiven() {
			r.faultf(o.offset, `the FeatureCollection has no "features"`)
		}
		r.readObjects(o.get("features"), t)
	case "geometrycollection":
		r.readCollection(o, t)
		r.takeLayer(first, o.get("layer"), ed318Layer)
	case "feature":
		r.readFeature(o, number, t)
	case "point", "multipoint", "linestring", "multilinestring", "polygon", "multipolygon":
		r.readGeometry(o, kind, t)
		r.takeLayer(first, o.get("layer"), ed318Layer)
	case "":
		if zones := zoneList(o); zones.isList() {
			r.readObjects(zones, t)
		} else {
			r.faultf(o.offset, `this is not GeoJSON: the object has no "type"`)
		}
	case "topology":
		r.refusef(o.offset, "TopoJSON is not supported; convert the file to GeoJSON")
	default:
		fault := r.at(o.offset, source.Error, "there is no GeoJSON type %q", printable(written))
		fault.Suggestion = source.Suggest(printable(written), geoJSONTypes)
		r.faults = append(r.faults, fault)
	}
}

func (r jsonReader) readCollection(o object, t traits) {
	if isEmpty(o.get("geometries")) {
		r.warnEmpty(o.offset, t)
	}
	r.readObjects(o.get("geometries"), t)
}

// isEmpty reports whether a list is absent or has no elements.
func isEmpty(list value) bool {
	for range list.parts() {
		return false
	}
	return !list.isGiven() || list.isList()
}

// warnEmpty is no fault, since the standard lets an empty geometry stand for none.
func (r jsonReader) warnEmpty(offset int, t traits) {
	if t.name == "" {
		r.warnf(offset, "this geometry is empty, and is left out")
	} else {
		r.warnf(offset, "this geometry of %q is empty, and is left out", t.name)
	}
}

func (r jsonReader) readFeature(o object, number int, t traits) {
	var properties object
	if v := o.get("properties"); v.isObject() { // some writers give [] for none
		properties, _ = r.object(v, "properties")
	}
	t.name = cmp.Or(nameIn(properties), printable(o.get("id").text()), fmt.Sprintf("feature %d", number))
	t.radius = properties.get("radius")
	if !o.get("geometry").isGiven() {
		r.warnf(o.offset, `%q has no "geometry", and is left out`, t.name)
		return
	}
	first := len(r.Features)
	r.readPart(o.get("geometry"), 1, t)
	r.attach(first, attributesOf(properties))
	r.finishFeature(first, t.name, properties)
}

// attributesOf lists properties in the order of the file.
func attributesOf(properties object) (list []attribute) {
	for key, v := range properties.members {
		if text := v.text(); text != "" {
			list = append(list, attribute{key, text, v.offset})
		} else if v.isGiven() && string(v.raw) != `""` {
			list = append(list, attribute{key, string(v.raw[:min(len(v.raw), maxName)]), v.offset})
		}
	}
	slices.SortFunc(list, func(a, b attribute) int { return a.offset - b.offset })
	return list
}

func (r jsonReader) readGeometry(o object, kind string, t traits) {
	coordinates := o.get("coordinates")
	if !coordinates.isGiven() {
		r.faultf(o.offset, `the %s has no "coordinates"`, strings.TrimSpace(o.get("type").text()))
		return
	}
	parts := []value{coordinates}
	kind, isMulti := strings.CutPrefix(kind, "multi")
	if isMulti && !isEmpty(coordinates) {
		parts = r.list(coordinates, "a list of coordinates")
	}
	for _, part := range parts {
		if r.full() {
			return
		}
		if isEmpty(part) {
			r.warnEmpty(part.offset, t)
			continue
		}
		f := Feature{Name: cmp.Or(t.name, fmt.Sprintf("shape %d", len(r.Features)+1)), offset: part.offset}
		switch kind {
		case "point":
			if at, ok := r.position(part); ok {
				r.add(spot(f.Name, at, r.radius(o, t), f.offset))
			}
		case "linestring":
			if chain, ok := r.positions(part); ok {
				r.addLine(f, chain)
			}
		default:
			r.readPolygon(f, part, t)
		}
	}
}

func (r jsonReader) readPolygon(f Feature, rings value, t traits) {
	f.Kind = Polygon
	for i, v := range r.list(rings, "a list of rings, each a list of positions") {
		ring, ok := r.positions(v)
		switch {
		case !ok:
			return
		case len(ring) == 0:
			r.warnEmpty(v.offset, t)
		case i > 0 && len(f.Rings) == 0:
			r.faultf(f.offset, "%q has a hole, but its outline is empty", f.Name)
			return
		default:
			f.Rings = append(f.Rings, ring)
		}
	}
	if len(f.Rings) > 0 {
		r.add(f)
	}
}

func (m *Map) addLegs(name string, chain []geom.Point) {
	stop := func(i int) Stop { return Stop{Name: fmt.Sprintf("point %d of %s", i+1, name), At: chain[i]} }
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
	extent := o.get("extent")
	if extent.isGiven() && !extent.get("radius").isGiven() {
		r.faultf(extent.offset, `the extent has no "radius"`)
	}
	for _, given := range [...]value{extent.get("radius"), o.get("radius"), t.radius} {
		if given.isGiven() && string(given.raw) != `""` {
			radius, ok := given.number()
			if !ok {
				r.faultf(given.offset, "expected a radius in metres")
			}
			return radius
		}
	}
	return 0
}

// isRouteGraph knows Nav2's graphs by their edges. They name EPSG:3857, but hold the metres of a map.
func isRouteGraph(o object) bool {
	if !strings.HasSuffix(o.get("crs").get("properties").get("name").text(), ":3857") {
		return false
	}
	for _, feature := range o.get("features").parts() {
		if properties := feature.get("properties"); properties.get("startid").isGiven() && properties.get("endid").isGiven() {
			return true
		}
	}
	return false
}

// checkSystem reads the "crs" member of GeoJSON before RFC 7946.
func (r jsonReader) checkSystem(crs value) bool {
	if !crs.isGiven() {
		return true
	}
	named := crs.get("properties")
	name := cmp.Or(named.get("name").text(), named.get("code").text(), crs.text())
	switch strings.ToUpper(name[strings.LastIndexAny(name, ":/")+1:]) {
	case "CRS84", "CRS84H", "4326", "4979", "WGS84":
		r.Units = Degrees
		return true
	}
	r.refusef(crs.offset, "the coordinate system %q is not supported; convert the file to WGS 84 (EPSG:4326)", printable(name))
	return false
}

func nameIn(properties object) string {
	for _, key := range [...]string{"name", "title", "label", "identifier", "id"} {
		v := properties.get(key)
		name := v.text()
		for _, translation := range v.parts() { // as in ED-318
			if name == "" || strings.HasPrefix(translation.get("lang").text(), "en") {
				name = translation.get("text").text()
			}
		}
		if name = printable(name); name != "" {
			return name
		}
	}
	return ""
}
