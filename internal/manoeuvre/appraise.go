package manoeuvre

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
)

// passage is the way of a point to a site: its length, and whether removable barriers cut it off.
type passage struct {
	length   float64
	isBarred bool
}

type passageKey struct {
	terrain *terrain.Terrain
	from    geom.Point
	site    *skeleton.Site
}

const workPerLandmark = 30

// Appraise estimates the cost of some landmarks and of the map's routes between them, unless a removable barrier
// cuts one off. It ignores the dynamics, so it only serves to rank them.
func (p *Planner) Appraise(landmarks []*skeleton.Operator) (cost float64, isClear bool) {
	p.surveyOnce(landmarks)
	state, length := p.catalog.Start.Clone(), 0.0
	for _, op := range landmarks {
		p.meter.Charge(workPerLandmark)
		if visit, steered := p.visitOf(op); steered {
			way := p.passage(visit, state)
			if way.isBarred {
				return 0, false
			}
			length += way.length
			visit.Point.Put(state.Values, middleOf(visit))
		} else if p.IsStaged() {
			length += p.travel(op, task.Condition{}, state)
		}
		task.Apply(op.Effects, op.Params, state)
	}
	return p.costOf(state) + p.lengthCost*length, true
}

// spot is a place in which the vehicle could apply a landmark that has no site.
type spot struct {
	at      geom.Point
	isKnown bool
}

type spotKey struct {
	op        *skeleton.Operator
	isAskedOf bool
}

// travel takes the vehicle of a state to a landmark's spot, if it has one, and returns the length of the map's route.
func (p *Planner) travel(op *skeleton.Operator, later task.Condition, state task.State) float64 {
	key := spotKey{op, !later.IsEmpty()}
	if !key.isAskedOf && !p.readsPlace(&op.Pre) {
		return 0
	}
	s, known := p.spots[key]
	if !known {
		if aims := p.newStage(&errand{op: op}, later, p.without(state, p.bystanders(op, state)), 1).drawAims(1); aims != nil {
			s = spot{p.hull.In(aims[0].Values), true}
		}
		p.spots[key] = s
	}
	if !s.isKnown {
		return 0
	}
	from := p.hull.In(state.Values)
	p.hull.Put(state.Values, s.at)
	return geom.PathLength(p.route(p.hull, state.Facts, from, s.at, 0))
}

// visitOf returns the first visit that the controls are to make for an operator.
func (p *Planner) visitOf(op *skeleton.Operator) (skeleton.Visit, bool) {
	for _, visit := range op.Visits {
		if slices.ContainsFunc(p.axes, func(a axis) bool { return a.isPlace && a.fluent == visit.Point.X }) {
			return visit, true
		}
	}
	return skeleton.Visit{}, false
}

func middleOf(visit skeleton.Visit) geom.Point { return visit.Site.Nearest(visit.Site.Centre) }

// openWay is that of a point to a site with all removable barriers down.
type openWay struct {
	length float64
	// met lists those that it crosses, and walls has them too if there is no way with all of them up.
	met, walls []*structure.Barrier
}

func (p *Planner) openWay(visit skeleton.Visit, s task.State) openWay {
	from, to := visit.Point.In(s.Values), middleOf(visit)
	key := passageKey{nil, from, visit.Site}
	way, known := p.openWays[key]
	if !known {
		p.meter.Charge(workPerRoute)
		open, shut := p.atlas.Extremes(visit.Point)
		way = openWay{length: from.Distance(to), met: p.atlas.Blockers(shut, from, []geom.Point{to})}
		if length, found := p.lengthOn(open, visit, from); found {
			way.length = length
		}
		if _, found := p.lengthOn(shut, visit, from); !found {
			way.walls = way.met
		}
		p.openWays[key] = way
	}
	return way
}

// passage takes a way that the map lacks, with nothing to blame, as open.
func (p *Planner) passage(visit skeleton.Visit, s task.State) passage {
	open := p.openWay(visit, s)
	if !slices.ContainsFunc(open.met, func(b *structure.Barrier) bool { return b.Removable && !b.Passable && b.Binds(nil, s.Facts) }) {
		return passage{length: open.length}
	}
	key := passageKey{p.atlas.ForSteering(visit.Point, s.Facts, nil), visit.Point.In(s.Values), visit.Site}
	way, known := p.passages[key]
	if !known {
		p.meter.Charge(workPerRoute)
		var found bool
		if way.length, found = p.lengthOn(key.terrain, visit, key.from); !found {
			way = passage{open.length, true}
		}
		p.passages[key] = way
	}
	return way
}

// lengthOn returns that of the shortest route to a site.
func (p *Planner) lengthOn(t *terrain.Terrain, visit skeleton.Visit, from geom.Point) (_ float64, found bool) {
	c := p.chartOn(t, visit.Point, 0)
	first, _ := c.space.NearestFree(from)
	last, _ := c.space.NearestFree(middleOf(visit))
	_, length, found := c.router.Shortest(first, last)
	return length, found && visit.Site.Contains(last, c.clearance+terrain.OnEdge)
}
