package mapfile

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
)

// spacedComma is forbidden within a position by OGC KML 2.2, but Google Earth reads it.
var spacedComma = pattern(`\s*,\s*`)

// readKML reads the placemarks within an element, hidden ones too.
func (m *Map) readKML(e *element) {
	switch strings.ToLower(e.name) {
	case "placemark":
		m.readPlacemark(e)
	case "networklink":
		target := cmp.Or(e.child("Link").child("href").content(), e.child("Url").child("href").content())
		if !slices.Contains(m.packedWith, path.Clean(target)) {
			m.refusef(e.offset, "the link to %q is not followed; save what it shows as a file of its own", printable(target))
		}
	case "groundoverlay", "photooverlay":
		m.warnf(e.offset, "this picture is left out")
	default:
		for _, child := range e.children {
			if !m.full() {
				m.readKML(child)
			}
		}
	}
}

func (m *Map) readPlacemark(e *element) {
	f := Feature{Name: cmp.Or(e.title(), printable(e.attribute("id")), fmt.Sprintf("placemark %d", len(m.Features)+1))}
	first, faults := len(m.Features), len(m.faults)
	data := attributesIn(e.child("ExtendedData"))
	var radius attribute
	if i := slices.IndexFunc(data, func(a attribute) bool { return strings.EqualFold(a.heading, "radius") }); i >= 0 {
		radius = data[i]
	}
	m.readGeometries(e, f, radius)
	m.attach(first, data)
	if len(m.Features) == first && len(m.faults) == faults {
		m.warnf(e.offset, "%q has no point, line or polygon, and is left out", f.Name)
	}
	m.nameParts(first, f.Name)
}

// attributesIn returns a placemark's data, typed or not.
func attributesIn(data *element) (list []attribute) {
	fields := slices.Clip(data.children)
	for typed := range data.all("SchemaData") {
		fields = append(fields, typed.children...)
	}
	for _, field := range fields {
		heading := cmp.Or(field.attribute("name"), field.name)
		if len(field.children) > 0 {
			field = field.child("value")
		}
		list = append(list, attribute{heading, field.content(), field.offset})
	}
	return list
}

func (m *Map) readGeometries(parent *element, f Feature, radius attribute) {
	for _, e := range parent.children {
		if m.full() {
			return
		}
		f.offset = e.offset
		switch strings.ToLower(e.name) {
		case "multigeometry", "multitrack":
			m.readGeometries(e, f, radius)
		case "point":
			size, ok := plan.ParseNumber(cmp.Or(radius.text, "0"))
			if !ok {
				m.faultf(radius.offset, "expected a radius in metres")
			}
			for _, at := range m.coordinates(e) {
				m.add(spot(f.Name, at, size, e.offset))
			}
		case "linestring":
			m.addLine(f, m.coordinates(e))
		case "track":
			m.addLine(f, m.track(e))
		case "linearring":
			m.addPolygon(f, [][]geom.Point{m.coordinates(e)})
		case "polygon":
			m.readKMLPolygon(e, f)
		case "model":
			m.warnf(e.offset, "the model of %q is left out", f.Name)
		}
	}
}

func (m *Map) readKMLPolygon(e *element, f Feature) {
	boundaries := func(side string) (rings [][]geom.Point) {
		for boundary := range e.all(side) {
			for ring := range boundary.all("LinearRing") {
				rings = append(rings, m.coordinates(ring))
			}
		}
		return rings
	}
	if outlines := boundaries("outerBoundaryIs"); len(outlines) != 1 {
		m.faultf(e.offset, "a polygon needs one outer boundary, but that of %q has %d", f.Name, len(outlines))
	} else {
		f.LooseHoles = true
		m.addPolygon(f, append(outlines, boundaries("innerBoundaryIs")...))
	}
}

// coordinates returns nothing after a fault.
func (m *Map) coordinates(geometry *element) (chain []geom.Point) {
	for list := range geometry.all("coordinates") {
		for tuple := range strings.FieldsSeq(spacedComma().ReplaceAllString(list.content(), ",")) {
			p, ok := positionOf(strings.Split(tuple, ","))
			if !ok {
				m.faultf(list.offset, "expected a position such as 8.54,47.39 or 8.54,47.39,0, found %q", printable(tuple))
				return nil
			}
			chain = append(chain, p)
		}
	}
	if len(chain) == 0 {
		m.warnf(geometry.offset, "this geometry is empty, and is left out")
	}
	return chain
}

func (m *Map) track(e *element) (chain []geom.Point) {
	for fix := range e.all("coord") {
		p, ok := positionOf(strings.Fields(fix.content()))
		if ok {
			chain = append(chain, p)
		} else if fix.content() != "" { // which stands for a time with no fix
			m.faultf(fix.offset, "expected a position such as 8.54 47.39 0")
		}
	}
	return chain
}

// positionOf reads a longitude, a latitude and perhaps a height.
func positionOf(fields []string) (p geom.Point, ok bool) {
	if len(fields) != 2 && len(fields) != 3 {
		return p, false
	}
	x, hasX := plan.ParseNumber(fields[0])
	y, hasY := plan.ParseNumber(fields[1])
	return geom.Point{X: x, Y: y}, hasX && hasY
}
