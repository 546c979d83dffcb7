package mapfile

import (
	"cmp"
	"fmt"
	"strings"
)

// isUnrestricted reports whether the properties of an ED-269 or ED-318 zone say that it forbids nothing.
func isUnrestricted(zone object) bool {
	kind := cmp.Or(zone.get("restriction").text(), zone.get("type").text())
	return strings.EqualFold(strings.TrimSpace(kind), "NO_RESTRICTION")
}

// isED269 tells a zone of EUROCAE ED-269 from a GeoJSON feature, whose geometry is no list.
func isED269(o object) bool {
	return o.get("geometry").isList() && !strings.EqualFold(strings.TrimSpace(o.get("type").text()), "Feature")
}

// zoneList returns the zones of an ED-269 file, which is known by either of two keys and has no type.
func zoneList(o object) value {
	if list := o.get("UASZoneList"); list.isGiven() {
		return list
	}
	return o.get("features")
}

// layerKeys name the members that give a volume's heights.
type layerKeys struct{ unit, lower, lowerDatum, upper, upperDatum string }

var (
	ed269Layer = layerKeys{"uomDimensions", "lowerLimit", "lowerVerticalReference", "upperLimit", "upperVerticalReference"}
	ed318Layer = layerKeys{"uom", "lower", "lowerReference", "upper", "upperReference"}
)

// takeLayer gives its floor and ceiling to the shapes from an index on.
func (r jsonReader) takeLayer(first int, layer value, keys layerKeys) {
	if !layer.isObject() {
		return
	}
	var zone limitsReader
	take := func(term Term, level, datum string) {
		if v := layer.get(level); v.isGiven() {
			zone.takeLevel(term, v.text(), layer.get(keys.unit).text(), layer.get(datum).text())
		}
	}
	take(Floor, keys.lower, keys.lowerDatum)
	take(Ceiling, keys.upper, keys.upperDatum)
	r.limit(first, cmp.Or(zone.limits(), &Limits{})) // never nil, so that no outer layer stands in for this one
}

// readED269 takes every volume of a zone.
func (r jsonReader) readED269(zone object, number int, t traits) {
	r.Units = Degrees
	t.name = cmp.Or(nameIn(zone), fmt.Sprintf("zone %d", number))
	first := len(r.Features)
	for _, volume := range r.list(zone.get("geometry"), "a list of volumes") {
		shape, before := volume.get("horizontalProjection"), len(r.Features)
		switch {
		case r.full():
			return
		case !shape.isGiven():
			r.faultf(volume.offset, `the volume has no "horizontalProjection"`)
		case !strings.EqualFold(strings.TrimSpace(shape.get("type").text()), "Circle"):
			r.readPart(shape, 1, t)
		case !shape.get("center").isGiven() || !shape.get("radius").isGiven():
			r.faultf(shape.offset, `a circle needs a "center" and a "radius"`)
		default:
			if strings.EqualFold(volume.get("uomDimensions").text(), "FT") {
				r.warnf(shape.offset, "the heights of %q are in feet, but its radius is taken in metres, which is the larger", t.name)
			}
			if at, ok := r.position(shape.get("center")); ok {
				r.add(spot(t.name, at, r.number(shape.get("radius")), shape.offset))
			}
		}
		r.takeLayer(before, volume, ed269Layer)
	}
	if isEmpty(zone.get("geometry")) {
		r.warnEmpty(zone.offset, t)
	}
	r.finishFeature(first, t.name, zone)
}

// finishFeature gives the shapes from an index on what the properties of their feature say.
func (r jsonReader) finishFeature(first int, name string, properties object) {
	r.nameParts(first, name)
	unrestricted := isUnrestricted(properties)
	var when limitsReader
	when.takeApplicability(properties.get("applicability"))
	when.takeApplicability(properties.get("limitedApplicability"))
	for i := first; i < len(r.Features); i++ {
		f := &r.Features[i]
		if f.Unrestricted = unrestricted; when.Hours != nil {
			limits := *cmp.Or(f.Limits, &Limits{})
			limits.Hours, limits.Unread = when.Hours, cmp.Or(limits.Unread, when.Unread)
			f.Limits = &limits
		}
	}
}
