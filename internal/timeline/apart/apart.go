// Package apart finds ways for movers that must keep their distance: who passes whom on which side, who waits, and
// who backs off. Gradients cannot choose among those.
//
// The movers are routed one at a time over a roadmap, in ticks of a common clock, each past those before it. One that
// finds no way goes first next time, and after that is searched for together with the one most in its way. The result is
// only a guess: the optimiser then moves all paths and times together.
package apart

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/work"
)

// Planner holds the memory of one goroutine.
type Planner struct {
	ctx    context.Context
	model  *timeline.Model
	atlas  *timeline.Atlas
	walker *timeline.Walker
	random *rand.Rand
	meter  *work.Meter

	agents []*agent
	// size is the least distance that two movers keep.
	size     float64
	roadmaps map[roadmapKey]*roadmap
	// tick is how long one lasts, and expected the number of them that the draft takes.
	tick     float64
	expected int
	hub      geom.Point
	// habit is the way round the hub that the attempts take, and kept that of the best ways.
	habit, kept style
	hasKept     bool
	// failures counts the attempts in a row that found nothing.
	failures int
	// shuffles says that the last ways needed several agents to be searched for together.
	shuffles bool

	states []state
	open   queue
	seen   map[key]struct{}
	near   []neighbour
}

type roadmapKey struct {
	ground *timeline.Ground
	grain  int
}

// New returns a planner that charges its work to a meter.
func New(ctx context.Context, m *timeline.Model, atlas *timeline.Atlas, random *rand.Rand, meter *work.Meter) *Planner {
	p := &Planner{ctx: ctx, model: m, atlas: atlas, walker: m.NewWalker(), random: random, meter: meter, size: math.Inf(1)}
	p.roadmaps, p.seen = map[roadmapKey]*roadmap{}, map[key]struct{}{}
	agentOf := func(v *timeline.Mover) *agent {
		at := slices.IndexFunc(p.agents, func(a *agent) bool { return a.mover == v })
		if at < 0 {
			at, p.agents = len(p.agents), append(p.agents, &agent{mover: v, zones: make([]zone, len(m.Movers))})
		}
		return p.agents[at]
	}
	for _, s := range m.Separations {
		mine, theirs := &agentOf(s.A).zones[s.B.ID], &agentOf(s.B).zones[s.A.ID]
		for _, piece := range s.Pieces {
			mine.pieces, theirs.pieces = append(mine.pieces, piece), append(theirs.pieces, geom.Piece{Corners: []geom.Point{{}}}.Minus(piece))
			for _, corner := range piece.Corners {
				mine.reach = max(mine.reach, corner.Length()+piece.Radius)
			}
		}
		theirs.reach, p.size = mine.reach, min(p.size, timeline.Depth(s.Pieces))
	}
	return p
}

// Resolve returns the draft with paths that keep apart, as the best of some attempts. It reports false if none succeeds.
func (p *Planner) Resolve(d timeline.Draft, attempts int) (timeline.Draft, bool) {
	p.errands(d)
	if !p.conflicts(d) {
		d.Apart = true
		return d, true
	}
	p.drawHabit()
	var best timeline.Draft
	least := math.Inf(1)
	for range attempts {
		if !p.attempt(d) {
			p.failures++
			break
		}
		p.failures = 0
		if length := p.length(); length < least {
			best, least = p.draftOf(d), length
		}
	}
	if !best.Apart && !slices.ContainsFunc(p.model.Tracks, p.model.IsInCrowd) { // the optimiser may yet dodge a timetable
		d.Apart = true
		return d, true
	}
	return best, best.Apart
}

// drawHabit chooses whether the movers go round a hub: often nearly as they did when that paid.
func (p *Planner) drawHabit() {
	const mostSwirl, widestIsland = 3, 4 // the second in least distances
	switch p.habit = (style{}); p.random.IntN(4) {
	case 0:
		p.habit = p.kept
	case 1, 2:
		p.habit = style{swirl: mostSwirl * (2*p.random.Float32() - 1), hub: p.hub, island: widestIsland * p.size * p.random.Float64()}
	default:
	}
	if p.hasKept && p.habit.leeway == 0 && p.random.IntN(2) == 0 {
		p.habit.leeway = mostLeeway * p.random.Float64()
	}
	for _, a := range p.agents {
		for i := range a.zones {
			a.zones[i].leeway = usualLeeway + p.habit.leeway
		}
	}
	p.habit.hub = p.habit.hub.Add(geom.Point{X: p.random.NormFloat64(), Y: p.random.NormFloat64()}.Scale(p.size / 4))
}

// Keep tells the planner that its last ways were the best so far.
func (p *Planner) Keep() { p.kept, p.hasKept = p.habit, true }

// conflicts reports whether two movers of a draft come too near, and takes the middle of where they do as the hub.
func (p *Planner) conflicts(d timeline.Draft) bool {
	count := 0.0
	for _, s := range p.model.Separations {
		a, b := d.Paths[s.A.ID], d.Paths[s.B.ID]
		times := []float64{0, d.List[len(d.List)-1].Time}
		for _, w := range slices.Concat(a, b) {
			times = append(times, w.Time)
		}
		slices.Sort(times)
		z := zone{s.Pieces, math.Inf(1), usualLeeway}
		for i, time := range times[1:] {
			if way := (geom.Segment{A: a.At(times[i]).Sub(b.At(times[i])), B: a.At(time).Sub(b.At(time))}); z.meets(way.A, way.B) {
				share := way.A.Distance(way.Nearest(geom.Point{})) / max(way.A.Distance(way.B), timeline.Margin)
				count++
				p.hub = p.hub.Lerp(a.At(times[i]).Lerp(a.At(time), share), 1/count)
			}
		}
	}
	return count > 0
}

// grains are the roadmaps to choose from: a spacing in units of the least distance, and a stride in spacings. A coarse
// one suits a group that has to shuffle in a passage.
var grains = [...]struct{ spacing, stride float64 }{{0.5, 2.1}, {0.35, 2.7}, {1, 1.5}}

const (
	usualGrain, fineGrain, coarseGrain = 0, 1, 2
	// mostPlaces caps those of a lattice.
	mostPlaces = 4000
	// A search tries statesAlone. That for a group on the coarse roadmap tries statesTogether, and more after failures.
	statesAlone, statesTogether = 40_000, 200_000
	mostStates                  = 3_000_000
	// mostSpread caps the ratio of two agents' strides.
	mostSpread = 2
)

// roadmap returns one for a ground that covers the movers, their sites, and the obstacles among them.
func (p *Planner) roadmap(ground *timeline.Ground, grain int, spread float64) *roadmap {
	if r := p.roadmaps[roadmapKey{ground, grain}]; r != nil {
		return r
	}
	var given []geom.Point
	for _, a := range p.agents {
		if a.stops != nil {
			given = append(given, a.stops[0].at)
		}
	}
	for _, o := range p.model.Ops {
		for _, s := range o.Snaps() {
			for i := range s.Sites {
				given = append(given, centreOf(&s.Sites[i], ground))
			}
		}
	}
	const room = 2 // in least distances, round it all
	box := geom.BoxOf(given...).Grow(max(room*p.size, p.model.Extent/10))
	spacing := max(grains[grain].spacing*p.size, math.Sqrt(box.Size().X*box.Size().Y/mostPlaces))
	for i := 0; ground != nil && i < len(ground.Obstacles); i++ {
		if around := ground.Obstacles[i].Box(); around.Meets(geom.BoxOf(given...)) && around.Size().Length() < 2*p.model.Extent {
			box = box.Union(around.Grow(spacing))
		}
	}
	r := newRoadmap(ground, box, given, spacing, spacing*grains[grain].stride*spread, p.model.Clearance, p.random)
	const workPerPlace = 1500
	p.meter.Charge(workPerPlace * len(r.places))
	p.roadmaps[roadmapKey{ground, grain}] = r
	return r
}

// attempt routes all agents in a random order, and reports whether it could.
func (p *Planner) attempt(d timeline.Draft) bool {
	grain := [...]int{usualGrain, usualGrain, fineGrain}[p.random.IntN(3)]
	if p.failures%2 == 1 || p.shuffles && p.random.IntN(4) > 0 {
		grain = coarseGrain
	} else if len(p.roadmaps) == 0 {
		grain = usualGrain
	}
	groups := p.settle(d, grain)
	p.random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	if grain == coarseGrain && len(groups) <= largestGroup && p.random.IntN(4) > 0 {
		groups = [][]*agent{slices.Concat(groups...)}
	}
	how := style{greed: 1.05 + 0.25*p.random.Float32(), focus: 0.3 + 0.6*p.random.Float32(), noise: 0.6 * p.random.Float32()}
	how.swirl, how.hub, how.island = p.habit.swirl, p.habit.hub, p.habit.island
	promoted := map[*agent]bool{}
	for restarts, next := 0, 0; next < len(groups); next++ {
		group, limit, own := groups[next], statesAlone, how
		if len(group) > 1 {
			own.greed += p.random.Float32()
		}
		if len(group) > 1 && grain == coarseGrain && next == 0 {
			limit = min(statesTogether<<min(p.failures/2, 8), mostStates)
			if own.shuffles = len(group) > 2 && !slices.ContainsFunc(p.agents, func(a *agent) bool { return a.way != nil }); own.shuffles {
				own.focus = 0
			}
		} else if len(group) > 2 && grain != coarseGrain {
			return false
		}
		for _, a := range p.agents {
			a.blame = 0
		}
		if p.route(group, own, limit) {
			continue
		}
		if restarts++; next == 0 || restarts > 2*len(p.agents) || p.ctx.Err() != nil {
			return false
		}
		groups = slices.Delete(groups, next, next+1)
		if promoted[group[0]] {
			blame := func(g []*agent) int {
				return slices.MaxFunc(g, func(a, b *agent) int { return a.blame - b.blame }).blame
			}
			worst := slices.MaxFunc(groups[:next], func(a, b []*agent) int { return blame(a) - blame(b) })
			if len(group)+len(worst) <= largestGroup {
				groups = slices.DeleteFunc(groups, func(g []*agent) bool { return g[0] == worst[0] })
				group = slices.Concat(group, worst)
			}
		}
		promoted[group[0]], groups, next = true, slices.Insert(groups, 0, group), -1
		for _, a := range slices.Concat(groups...) {
			a.way = nil
		}
	}
	p.shuffles = slices.ContainsFunc(groups, func(g []*agent) bool { return len(g) > 2 })
	return true
}

// settle sets the clock and puts the agents on their roadmaps. It returns a group for each that has to be routed.
func (p *Planner) settle(d timeline.Draft, grain int) (groups [][]*agent) {
	slowest, fastest := 0.0, math.Inf(1)
	for _, a := range p.agents {
		for _, o := range a.mover.Ops {
			slowest, fastest = max(slowest, o.Gait.Pace), min(fastest, o.Gait.Pace)
		}
	}
	spread := min(slowest/fastest, mostSpread)
	p.tick = 0
	for _, a := range p.agents {
		if a.stops != nil {
			groups, a.way = append(groups, []*agent{a}), nil
			p.tick = max(p.tick, p.roadmap(a.ground, grain, spread).stride/spread*slowest)
		}
	}
	// Few steps use a whole stride, so the clock runs a little slow.
	const mostHaste = 0.15
	haste := 1 + mostHaste*p.random.Float64()
	p.tick /= haste
	for _, group := range groups {
		group[0].settle(p.roadmap(group[0].ground, grain, spread), p.tick, haste)
	}
	const patience = 3 // a timetable is followed for so many times the draft's length
	end := d.List[len(d.List)-1].Time
	p.expected = int(end / p.tick)
	for _, a := range p.agents {
		if a.stops == nil {
			path := p.model.Timetabled(a.mover, patience*end+p.tick)
			a.way = a.way[:0]
			for tick := 0; tick <= patience*p.expected+1; tick++ {
				a.way = append(a.way, fix{Point: path.At(float64(tick) * p.tick), solid: true})
			}
		}
	}
	return groups
}

// length rates the agents' ways by the longest, and a little by their mean.
func (p *Planner) length() float64 {
	const meanShare = 0.2
	most, sum := 0.0, 0.0
	for _, a := range p.agents {
		if a.stops != nil {
			most, sum = max(most, float64(len(a.way))), sum+float64(len(a.way))
		}
	}
	return p.tick * (most + meanShare*sum/float64(len(p.agents)))
}
