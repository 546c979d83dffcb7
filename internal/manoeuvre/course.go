package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
)

// landmark is an operator that the controls are to lead up to.
type landmark struct {
	op *skeleton.Operator
	// point, unless nil, is to be in the site, and at is a free place there.
	point *structure.Point
	site  *skeleton.Site
	at    geom.Point
	// tests are its other comparisons, and aim holds fluents that meet them.
	tests []test
	aim   []float64
}

// test is a comparison with the axes that it reads.
type test struct {
	task.Comparison
	axes []*axis
}

// course is the landmarks of one search, with the scale at which it tells states apart.
type course struct {
	*Planner
	landmarks []landmark
	// isFree says that all but the last may come in any order.
	isFree bool
	// hasJumps says that some way has been sketched with no regard to the dynamics.
	hasJumps bool
	// lengths holds those of the routes between the landmarks.
	lengths [][]float64
	// units holds the size of a cell along each fluent, and cell that along a coordinate.
	units []float64
	cell  float64
	ways  map[wayKey]way
	rests map[[2]uint64]float64
}

const (
	// The order of up to mostFree landmarks is chosen by the search itself.
	mostFree = 6
	// A cell is about one part in placeCells of a typical route, in angleCells of a turn, and in otherCells
	// of any other axis, each times the fineness.
	placeCells = 14
	angleCells = 14
	otherCells = 5
)

func (p *Planner) newCourse(ops []*skeleton.Operator, fineness float64) *course {
	c := &course{Planner: p, ways: map[wayKey]way{}, rests: map[[2]uint64]float64{}}
	p.awaited = nil
	p.surveyOnce(ops)
	start := p.ready(ops)
	state := start.Clone()
	for _, op := range ops {
		if op.Event != nil {
			p.awaited = append(p.awaited, op.Event)
		}
		c.landmarks = append(c.landmarks, c.newLandmark(op, state))
		op.Advance(state)
	}
	c.isFree = len(ops) <= mostFree+1 && !slices.ContainsFunc(ops[:len(ops)-1], func(op *skeleton.Operator) bool {
		return !op.Pre.Permits(start.Facts) || len(op.Visits) == 0 || op.Alters || slices.ContainsFunc(ops, func(other *skeleton.Operator) bool {
			return other != op && slices.ContainsFunc(op.Gives, func(l task.Literal) bool { return slices.Contains(other.Needs, l.Negated()) })
		})
	})
	c.measure(start, fineness)
	return c
}

func (p *Planner) surveyOnce(ops []*skeleton.Operator) {
	if !p.isSurveyed {
		p.survey(p.ready(ops))
		p.isSurveyed = true
	}
}

// ready returns the state after the first landmarks, as far as those need no steering.
func (p *Planner) ready(ops []*skeleton.Operator) task.State {
	state := p.catalog.Start.Clone()
	for _, op := range ops {
		if len(op.Visits) > 0 || !op.Pre.Holds(state, op.Params) {
			break
		}
		task.Apply(op.Effects, op.Params, state)
	}
	return state
}

func (c *course) newLandmark(op *skeleton.Operator, state task.State) landmark {
	l := landmark{op: op, aim: slices.Clone(state.Values)}
	if visit, steered := c.visitOf(op); steered {
		l.point, l.site = visit.Point, visit.Site
		l.at, _ = c.chartOf(l.point, state.Facts, 0).space.NearestFree(l.site.Centre)
		l.at = l.site.Nearest(l.at)
		l.point.Put(l.aim, l.at)
	}
	for _, comparison := range op.Rest.Comparisons {
		t := test{Comparison: comparison}
		for i := range c.axes {
			if comparison.Expr.Reads(expr.Fluent, c.axes[i].fluent) {
				t.axes = append(t.axes, &c.axes[i])
			}
		}
		if t.axes != nil {
			l.tests = append(l.tests, t)
		}
	}
	c.findAim(&l)
	return l
}

const (
	// An aim is found by up to aimSweeps of projection onto each test in turn. One that is at a crest of a
	// test, where that has no slope, is first moved off by nudge of the axis's spread.
	aimSweeps = 60
	nudge     = 0.01
)

// findAim moves a landmark's aim until it meets the tests, by Kaczmarz's method.
func (c *course) findAim(l *landmark) {
	slopes, byParam := make([]float64, len(l.aim)), make([]float64, len(l.op.Params))
	tapes := make([]*expr.Tape, len(l.tests))
	for i, t := range l.tests {
		tapes[i] = expr.Compile(t.Expr)
	}
	for range aimSweeps {
		for i, t := range l.tests {
			if t.Holds(l.aim, l.op.Params) {
				continue
			}
			clear(slopes)
			value, steepness := tapes[i].Gradient(l.aim, l.op.Params, 1, slopes, byParam), 0.0
			for _, a := range t.axes {
				steepness += math.Pow(slopes[a.fluent]*a.width(), 2)
			}
			for _, a := range t.axes {
				step := -value * slopes[a.fluent] * a.width() * a.width() / steepness
				if math.IsNaN(step) || math.IsInf(step, 0) {
					step = nudge * a.width()
				}
				if a.period > 0 {
					step = max(-a.period/angleCells, min(step, a.period/angleCells))
				}
				l.aim[a.fluent] += step
			}
		}
	}
}

func (a *axis) width() float64 {
	if a.period > 0 {
		return a.period
	}
	return max(a.spread, a.stride, terrain.OnEdge)
}

// measure finds the routes between the landmarks, and the size of a cell.
func (c *course) measure(start task.State, fineness float64) {
	longest := 0.0
	for i := range c.landmarks {
		from := &c.landmarks[i]
		c.lengths = append(c.lengths, make([]float64, len(c.landmarks)))
		for j := range c.landmarks {
			if to := &c.landmarks[j]; from.point != nil && to.point == from.point && (c.isFree || j == i+1) {
				c.lengths[i][j] = c.wayTo(to, start.Facts, from.at).from(from.at)
			}
		}
		if from.point != nil && (c.isFree || longest == 0) {
			at := from.point.In(start.Values)
			longest = max(longest, c.wayTo(from, start.Facts, at).from(at))
		}
	}
	extent := c.catalog.Scales.Extent
	c.cell = math.Sqrt(extent*max(longest, extent)) / placeCells / fineness
	c.measureCells(fineness)
}

// measureCells finds the size of a cell along each axis.
func (c *course) measureCells(fineness float64) {
	c.units = make([]float64, len(c.catalog.Start.Values))
	for _, a := range c.axes {
		switch {
		case a.isPlace:
			c.units[a.fluent] = c.cell
		case a.turn > 0:
			c.units[a.fluent] = a.turn / math.Round(angleCells*fineness)
		default:
			c.units[a.fluent] = a.width() / otherCells / fineness
		}
	}
}

// way is the first corner of a route, and its length from there on.
type way struct {
	corner geom.Point
	rest   float64
}

func (w way) from(at geom.Point) float64 { return at.Distance(w.corner) + w.rest }

type wayKey struct {
	space *route.Map
	site  *skeleton.Site
	to    geom.Point
	x, y  int32
}

// wayTo returns the shortest route to a landmark, or with none the straight line.
func (c *course) wayTo(l *landmark, facts task.FactSet, from geom.Point) way {
	path := c.route(l.point, facts, from, l.at, 0)[1:]
	return way{path[0], geom.PathLength(path)}
}

// distance returns how far a state's point has to go to a landmark's site. The places in a cell share a
// route, where they see its first corner.
func (c *course) distance(l *landmark, s task.State) float64 {
	if l.point == nil {
		return 0
	}
	at, space := l.point.In(s.Values), c.chartOf(l.point, s.Facts, 0).space
	key := wayKey{space, l.site, l.at, int32(math.Floor(at.X / c.cell)), int32(math.Floor(at.Y / c.cell))}
	w, known := c.ways[key]
	if !known || !space.Clear(at, w.corner) {
		w = c.wayTo(l, s.Facts, at)
		c.ways[key] = w
	}
	if w.rest == 0 && l.site != nil {
		return at.Distance(l.site.Nearest(at))
	}
	return w.from(at)
}

// miss returns how many cells some fluents are from meeting a landmark's tests.
func (c *course) miss(l *landmark, values []float64) float64 {
	sum := 0.0
	for _, t := range l.tests {
		if t.Holds(values, l.op.Params) {
			continue
		}
		for _, a := range t.axes {
			cells := a.gap(values[a.fluent], l.aim[a.fluent]) / c.units[a.fluent]
			sum += cells * cells
		}
	}
	return math.Sqrt(sum)
}

// progress says which landmarks are passed: by a bit for each if their order is free, and else by their number.
type progress uint64

// choices appends the landmarks that may come next.
func (c *course) choices(done progress, list []int) []int {
	last := len(c.landmarks) - 1
	if !c.isFree {
		return append(list, int(done))
	}
	for i := range last {
		if done>>i&1 == 0 {
			list = append(list, i)
		}
	}
	if done == 1<<last-1 {
		return append(list, last)
	}
	return list
}

func (c *course) past(done progress, landmark int) progress {
	if c.isFree {
		return done | 1<<landmark
	}
	return done + 1
}

// rest returns the shortest route on from a landmark that has just been passed, by dynamic programming.
func (c *course) rest(done progress, from int) float64 {
	if from == len(c.landmarks)-1 {
		return 0
	}
	key := [2]uint64{uint64(done), uint64(from)}
	least, known := c.rests[key]
	if !known {
		least = math.Inf(1)
		for _, next := range c.choices(done, nil) {
			least = min(least, c.lengths[from][next]+c.rest(c.past(done, next), next))
		}
		c.rests[key] = least
	}
	return least
}
