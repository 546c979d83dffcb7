package pddl

import "github.com/mxplan/mxplan/internal/geom"

// maxCorners limits one polygon, with its holes.
const maxCorners = 100_000

var shapeNames = []string{"rect", "circle", "polygon", "file"}

func (l *loader) readRegions(n *node) {
	for i := 1; i < len(n.items) && !l.full(); i++ {
		region := &n.items[i]
		if len(region.items) != 2 || region.head() == "" || region.items[1].head() == "" {
			l.expected(region, "an object and its shape, such as (a (rect 0 0 5 5))")
			continue
		}
		if isMapEntry(region) { // read with the declarations
			continue
		}
		name := &region.items[0]
		term, found := l.term(name)
		shape, err := l.shape(&region.items[1])
		switch {
		case err != nil:
			l.errorf(region.items[1].place, "the shape of %s is faulty: %v", *name, err)
		case !found:
		case l.model.Objects[term.Object].Shape != nil:
			l.errorf(name.place, "%s already has a shape", *name)
		default:
			l.model.Objects[term.Object].Shape = shape
		}
	}
}

// shape returns faults of geometry. It reports those of form itself, and then returns nothing.
func (l *loader) shape(n *node) (*geom.Shape, error) {
	var v [4]float64
	switch n.head() {
	case "rect":
		if l.constants(v[:4], n, n.args(), "(rect X1 Y1 X2 Y2)") {
			return geom.NewRect(geom.Point{X: v[0], Y: v[1]}, geom.Point{X: v[2], Y: v[3]})
		}
	case "circle":
		if l.constants(v[:3], n, n.args(), "(circle X Y RADIUS)") {
			return geom.NewDisc(geom.Point{X: v[0], Y: v[1]}, v[2])
		}
	case "polygon":
		if rings := l.rings(n); rings != nil {
			return geom.NewPolygon(rings[0], rings[1:]...)
		}
	default:
		l.misspelt(n.items[0].place, n.head(), shapeNames, "expected rect, circle, polygon or file, found %s", n.items[0])
	}
	return nil, nil
}

// constants fills values from the items of the list n, which should look like form.
func (l *loader) constants(values []float64, n *node, items []node, form string) bool {
	if len(items) != len(values) {
		l.errorf(n.place, "expected %s, with %d numbers", form, len(values))
		return false
	}
	for i := range items {
		var sound bool
		if values[i], sound = l.constant(&items[i]); !sound {
			return false
		}
	}
	return true
}

// rings returns a polygon's outline and then its holes, or nil after a fault.
func (l *loader) rings(n *node) [][]geom.Point {
	rings, corners := make([][]geom.Point, 1), 0
	add := func(ring int, corner *node) bool {
		if corners++; corners > maxCorners {
			l.errorf(n.place, "the polygon has more corners than the limit of %d", maxCorners)
			return false
		}
		var v [2]float64
		sound := l.constants(v[:], corner, corner.items, "a corner (X Y)")
		rings[ring] = append(rings[ring], geom.Point{X: v[0], Y: v[1]})
		return sound
	}
	for i := range n.args() {
		item := &n.args()[i]
		if item.head() != "hole" {
			if !add(0, item) {
				return nil
			}
			continue
		}
		rings = append(rings, nil)
		for j := range item.args() {
			if !add(len(rings)-1, &item.args()[j]) {
				return nil
			}
		}
	}
	return rings
}
