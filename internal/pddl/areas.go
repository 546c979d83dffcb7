package pddl

import (
	"maps"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// area is a `:region` of PDDL-S: a condition on numbers, which is written out wherever `(inside (NAME ARGS))` uses it.
type area struct {
	name       string
	parameters []string
	// condition is nil after a fault.
	condition *node
	// objects holds the object that stands for each of its shapes, in the order written.
	objects []ObjectID
}

// areaUse is the reading of an area's condition.
type areaUse struct {
	*area
	shapes int // so far
}

var areaForms = []string{"in-rect", "in-circle", "in-poly", "max-distance"}

// readArea checks the condition once, with real parameters, so that its faults are reported where they stand.
func (l *loader) readArea(n *node) {
	name := l.sectionSubject(n, "a region")
	if name == nil {
		return
	}
	if l.areas[name.text] != nil {
		l.errorf(name.place, "the region %s is already defined", *name)
		return
	}
	a, faults := &area{name: name.text}, l.failures
	l.areas[a.name] = a
	// A linear approximation serves solvers that cannot take the condition itself.
	options := l.options(n, n.items[2:], []string{":parameters", ":condition"}, ":linear-approximation")
	if options == nil {
		return
	}
	if hint := options[":linear-approximation"]; hint != nil {
		l.warnf(hint.place, "the :linear-approximation is ignored, since the :condition itself is used")
	}
	l.beginScope()
	if !options[":parameters"].isList() {
		l.expected(options[":parameters"], "a list of parameters")
	}
	for i := range options[":parameters"].items {
		if parameter := &options[":parameters"].items[i]; l.scope[parameter.text] != nil {
			l.errorf(parameter.place, "the parameter %s is declared twice", *parameter)
		} else if l.isVariableName(parameter) {
			a.parameters = append(a.parameters, l.bindReal(parameter, "number", i).Name)
		}
	}
	if l.areaCondition(a, options[":condition"]); l.failures == faults {
		a.condition = options[":condition"]
	}
	l.beginScope()
}

func (l *loader) areaCondition(a *area, condition *node) *Formula {
	l.inArea = &areaUse{area: a}
	defer func() { l.inArea = nil }()
	return l.formula(condition)
}

// insideArea reads `(inside (NAME ARGS))`.
func (l *loader) insideArea(f *Formula, use *node) {
	name, args := split(use)
	a, faults := l.areas[name.text], l.failures
	switch {
	case l.inArea != nil:
		l.refuse(use.place, "regions within the condition of a :region")
	case a == nil && l.domain.lostAny(":region"), a != nil && a.condition == nil:
		l.failures++ // the definition has been reported
	case a == nil:
		l.unknown(name, "region", func() []string { return slices.Collect(maps.Keys(l.areas)) })
	case len(args) != len(a.parameters):
		l.errorf(use.place, "the region %s takes %s, not %d", *name, arguments(len(a.parameters)), len(args))
	default:
		if l.numbers(args); l.failures > faults {
			return
		}
		given := map[string]*node{}
		for i, parameter := range a.parameters {
			given[parameter] = &args[i]
		}
		condition := substituted(a.condition, given, &use.place)
		f.Parts = []*Formula{l.areaCondition(a, &condition)}
	}
}

// areaForm reads one of areaForms. All but a polygon become comparisons.
func (l *loader) areaForm(f *Formula, n *node) {
	if len(n.items) < 2 || len(n.items[1].items) != 2 {
		l.errorf(n.place, "expected a pair after %s, such as (?x ?y)", n.items[0])
		return
	}
	pair, at, faults := n.items[1].items, n.place, l.failures
	distanceAtMost := func(a, b []node, most *node) []node {
		return []node{form(at, "<=", form(at, "norm", form(at, "-", a[0], b[0]), form(at, "-", a[1], b[1])), *most)}
	}
	var tests []node
	var shape *geom.Shape
	var err error
	var v [4]float64
	switch n.head() {
	case "in-rect":
		o := l.options(n, n.items[2:], []string{":corner", ":width", ":height"})
		if o == nil || !l.constants(v[:2], o[":corner"], o[":corner"].items, "a corner (X Y)") || !l.sizes(v[2:], o[":width"], o[":height"]) {
			return
		}
		for i, coordinate := range pair {
			tests = append(tests, form(at, ">=", coordinate, numeral(at, v[i])), form(at, "<=", coordinate, numeral(at, v[i]+v[i+2])))
		}
		shape, _ = geom.NewRect(geom.Point{X: v[0], Y: v[1]}, geom.Point{X: v[0] + v[2], Y: v[1] + v[3]}) // one with no area is not drawn
	case "in-circle":
		o := l.options(n, n.items[2:], []string{":center", ":r"})
		if o == nil || !l.constants(v[:2], o[":center"], o[":center"].items, "a centre (X Y)") || !l.sizes(v[2:], o[":r"]) {
			return
		}
		tests = distanceAtMost(pair, o[":center"].items, o[":r"])
		shape, err = geom.NewDisc(geom.Point{X: v[0], Y: v[1]}, v[2])
	case "in-poly":
		if o := l.options(n, n.items[2:], []string{":vertices"}); o != nil {
			if rings := l.rings(new(form(at, "polygon", o[":vertices"].items...))); rings != nil {
				shape, err = geom.NewPolygon(rings[0], rings[1:]...)
			}
		}
	default:
		if len(pair[0].items) != 2 || len(pair[1].items) != 2 {
			l.errorf(at, "expected (max-distance ((X1 Y1) (X2 Y2)) :d DISTANCE)")
		} else if o := l.options(n, n.items[2:], []string{":d"}); o != nil && l.sizes(v[:], o[":d"]) {
			tests = distanceAtMost(pair[0].items, pair[1].items, o[":d"])
		}
	}
	if err != nil {
		l.errorf(at, "the shape of %s is faulty: %v", shorten(l.inArea.name), err)
	}
	if f.Parts = l.formulas(tests); shape == nil || l.failures > faults {
		return
	}
	inside := &Formula{Kind: Inside, At: f.At, Numbers: l.numbers(pair), Terms: []Term{{Object: l.areaObject(shape)}}}
	if tests == nil {
		*f = *inside
	} else {
		f.Outline = inside
	}
}

// sizes reads numbers that may not be negative.
func (l *loader) sizes(values []float64, nodes ...*node) bool {
	for i, n := range nodes {
		var sound bool
		if values[i], sound = l.constant(n); !sound {
			return false
		}
		if values[i] < 0 {
			l.errorf(n.place, "a size may not be negative")
			return false
		}
	}
	return true
}

// areaObject returns the object for the next shape of the area, which all its uses share.
func (l *loader) areaObject(shape *geom.Shape) ObjectID {
	use := l.inArea
	if use.shapes == len(use.objects) {
		use.objects = append(use.objects, l.addHiddenObject(Object{Name: use.name, Shape: shape}))
	}
	use.shapes++
	return use.objects[use.shapes-1]
}
