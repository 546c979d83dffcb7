package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// errand is a landmark with the way to it, once that is found.
type errand struct {
	op *skeleton.Operator
	// moves, unless nil, is what it was added for. A cargo is to be put down clear of the vehicle in each state of keepClear.
	moves     *movable
	keepClear []task.State
	// onward, unless nil, is the place that the vehicle is bound for after that.
	onward *geom.Point
	// ending, unless empty, has the axes with which it must end.
	ending task.State

	steps skeleton.Draft
	end   task.State
}

// round is a list of errands, whose ways are found in turn. What is in the way of one gets errands of its own before
// it.
type round struct {
	*Planner
	Manner
	errands []*errand
	// stint is the work that one stage may have.
	stint work.Amount
}

const (
	// Something is moved by up to mostChores landmarks, which are sought among mostChoreLists.
	mostChores     = 4
	mostChoreLists = 2000
	// Those that apply anywhere are tried first, but for detourChance.
	detourChance = 0.15
	// Each landmark that the deliveries add has drawsPerDelivery orders drawn, up to mostOrders. Their lengths are
	// blurred by orderNoise, so that near ties take turns.
	drawsPerDelivery = 3
	mostOrders       = 40
	orderNoise       = 0.1
	// A round gives up after mostSetbacks stages that fail with nothing to blame. Each makes the cells finer.
	mostSetbacks    = 4
	setbackRefining = 1.2
)

// SearchStages returns a rough trajectory through some landmarks, and through any others that bring a cargo to where
// it is wanted or take something out of the way. No stage gets more work than the stint.
func (p *Planner) SearchStages(landmarks []*skeleton.Operator, m Manner, stint work.Amount) (Rough, bool) {
	p.surveyOnce(landmarks)
	r := &round{Planner: p, Manner: m, stint: stint}
	for _, op := range landmarks {
		if !slices.Contains(p.shifts, op) {
			r.errands = append(r.errands, &errand{op: op})
		}
	}
	if !r.orderDeliveries() || !r.run(0, len(r.errands)) {
		return Rough{}, false
	}
	return r.rough(), true
}

func (r *round) rough() (rough Rough) {
	for _, e := range r.errands {
		rough.Insert(rough.Len(), e.steps)
	}
	rough.Draft = r.anchored(rough.Draft, r.catalog.Start)
	states := r.statesOf(rough.Draft, r.catalog.Start)
	rough.Cost, rough.isStaged = r.costOf(states[len(states)-1]), true
	return rough
}

// anchored puts each cargo in a draft's anchors where the draft leaves it, since a stage may have been found with
// it elsewhere.
func (r *round) anchored(d skeleton.Draft, from task.State) skeleton.Draft {
	d = d.Clone()
	for i, state := range r.statesOf(d, from)[1:] {
		if d.Guess[i].After != nil {
			d.Guess[i].After = state.Values
		}
	}
	return d
}

func (r *round) placeIn(s task.State) *geom.Point {
	at := r.hull.In(s.Values)
	return &at
}

func (r *round) before(at int) task.State {
	if at == 0 {
		return r.catalog.Start
	}
	return r.errands[at-1].end
}

// logic returns the state before each errand and after the last, as far as the landmarks alone decide it.
func (r *round) logic() []task.State {
	states := []task.State{r.catalog.Start}
	for i, e := range r.errands {
		next, _ := r.after(e.op, states[i])
		states = append(states, next)
	}
	return states
}

// lastMove returns the last errand before another that shifts a movable, or -1.
func (r *round) lastMove(m *movable, before int) int {
	states := r.logic()
	for i := before - 1; i >= 0; i-- {
		if m.isShiftedBy(r.errands[i].op, states[i].Facts, states[i+1].Facts) {
			return i
		}
	}
	return -1
}

// asked returns the conditions of a landmark that are on a cargo and not on the vehicle.
func (r *round) asked(op *skeleton.Operator, m *movable) task.Condition {
	return task.All(slices.DeleteFunc(op.Pre.Parts(), func(part task.Condition) bool {
		read := r.catalog.Task.Read(&part, nil)
		return !m.isAmong(read) || slices.ContainsFunc(read, r.isAxis) || len(op.Params) > 0
	}))
}

// later returns what the landmarks after an errand ask of the cargo that it puts down.
func (r *round) later(at int) (all task.Condition) {
	states := r.logic()
	for _, m := range r.movables {
		for i := at + 1; i < len(r.errands) && !m.isCarried(states[i].Facts) && r.lastMove(m, i) == at; i++ {
			all = all.And(r.asked(r.errands[i].op, m))
		}
	}
	return all
}

// orderDeliveries adds them in the order that is the shortest on the map, of some that are drawn.
func (r *round) orderDeliveries() bool {
	given, least := r.errands, math.Inf(1)
	var best []*errand
	for draws := 0; draws < min(drawsPerDelivery*(len(best)-len(given))+1, mostOrders) || best == nil; draws++ {
		if r.errands = slices.Clone(given); !r.addDeliveries() {
			return false
		}
		length, states := 0.0, r.logic()
		state := states[0].Clone()
		for at, e := range r.errands {
			state.Facts = states[at].Facts
			length += r.travel(e.op, r.later(at), state)
		}
		if length *= 1 + orderNoise*r.random.Float64(); best == nil || length < least {
			best, least = r.errands, length
		}
	}
	r.errands = best
	return true
}

// addDeliveries has each cargo moved that some landmark wants elsewhere, and reports whether that can be done.
func (r *round) addDeliveries() bool {
	for _, which := range r.random.Perm(len(r.movables)) {
		m := r.movables[which]
		for at, e := range r.errands {
			if asked := r.asked(e.op, m); asked.Holds(r.catalog.Start, nil) || m.isCarried(r.logic()[at].Facts) || r.lastMove(m, at) >= 0 {
				continue
			}
			if r.addMove(m, at, nil) < 0 {
				return false
			}
			break
		}
	}
	return true
}

// addMove inserts the fewest landmarks that shift a movable by some errand, as late as they may come, and leave the
// others valid. It returns where, or -1.
func (r *round) addMove(m *movable, by int, keepClear []task.State) int {
	states, place := r.logic(), -1
	var best []*skeleton.Operator
	for at := by; at >= 0; at-- {
		if ops := r.choresFor(m, states[at], at, by); ops != nil && (best == nil || len(ops) < len(best)) {
			best, place = ops, at
		}
	}
	for i, op := range best {
		r.errands = slices.Insert(r.errands, place+i, &errand{op: op, moves: m})
	}
	if at := r.lastMove(m, by+len(best)); best != nil && at >= 0 && !m.isGate() {
		r.errands[at].moves, r.errands[at].keepClear = m, keepClear
		if keepClear != nil {
			r.errands[at].onward = r.placeIn(keepClear[len(keepClear)-1])
		}
	}
	return place
}

// addReturn has a cargo brought back that is moved from some errand on, if a later one wants it where it began. It
// reports false if that cannot be done.
func (r *round) addReturn(m *movable, from int) bool {
	for at := from; at < len(r.errands); at++ {
		if asked := r.asked(r.errands[at].op, m); !asked.IsEmpty() && asked.Holds(r.catalog.Start, nil) {
			return r.addMove(m, at, nil) >= 0
		}
	}
	return true
}

// choresFor searches breadth first for landmarks to insert at some place, from the state there.
func (r *round) choresFor(m *movable, from task.State, at, by int) []*skeleton.Operator {
	// suffices reports whether the other errands still apply, and the movable is shifted in time.
	suffices := func(s task.State, isShifted bool) bool {
		for i := at; i < len(r.errands); i++ {
			if i == by && (m.isGate() && m.isGuarded(s.Facts) || !isShifted && !m.isCarried(s.Facts)) {
				return false
			}
			next, applies := r.after(r.errands[i].op, s)
			if !applies {
				return false
			}
			s, isShifted = next, isShifted || m.isShiftedBy(r.errands[i].op, s.Facts, next.Facts)
		}
		return true
	}
	type list struct {
		ops       []*skeleton.Operator
		state     task.State
		isShifted bool
	}
	lists, order := []list{{state: from}}, r.random.Perm(len(r.catalog.Operators))
	if r.random.Float64() >= detourChance {
		isBound := func(which int) bool { return r.readsPlace(&r.catalog.Operators[which].Pre) }
		order = slices.Concat(slices.DeleteFunc(slices.Clone(order), isBound), slices.DeleteFunc(order, func(which int) bool { return !isBound(which) }))
	}
	for i := 0; i < len(lists) && len(lists) < mostChoreLists && len(lists[i].ops) < mostChores; i++ {
		r.meter.Charge(workPerChore * len(order))
		for _, which := range order {
			op, old := r.catalog.Operators[which], lists[i]
			if op.Action == nil || op.Leg != nil || r.controlOf(op) != nil || slices.Contains(r.shifts, op) {
				continue
			}
			state, applies := r.after(op, old.state)
			next := list{append(slices.Clip(old.ops), op), state, old.isShifted || m.isShiftedBy(op, old.state.Facts, state.Facts)}
			isSame := func(l list) bool { return l.isShifted == next.isShifted && slices.Equal(l.state.Facts, state.Facts) }
			if !applies || slices.ContainsFunc(lists, isSame) {
				continue
			}
			if suffices(state, next.isShifted) {
				return next.ops
			}
			lists = append(lists, next)
		}
	}
	return nil
}

// run finds the ways of the errands from one up to another, and reports whether it could.
func (r *round) run(first, end int) bool {
	rest := len(r.errands) - end
	for at, setbacks, moves := first, 0, 0; at < len(r.errands)-rest; {
		if r.search(at, nil) {
			at++
			continue
		}
		m, way := r.culprit(at)
		switch {
		case m == nil && way != nil:
			at++
		case m == nil || !m.isGate() && r.lastMove(m, at) >= 0:
			// An earlier stage has ended badly.
			r.Fineness *= setbackRefining
			back := at - 1
			if m != nil {
				back = r.lastMove(m, at)
				r.errands[back].moves, r.errands[back].keepClear = m, slices.Concat(r.errands[back].keepClear, way)
			}
			if at, setbacks = max(first, back), setbacks+1; setbacks == mostSetbacks || r.ctx.Err() != nil {
				return false
			}
		default:
			// A cargo that is to be delivered anyway had best go there at once.
			later := slices.DeleteFunc(slices.Clone(r.errands[at+1:]), func(e *errand) bool { return e.moves == m })
			r.errands = append(r.errands[:at+1], later...)
			if at, moves = r.addMove(m, at, way), moves+1; at < 0 || rest > 0 || moves > mostChores*len(r.movables) || !r.addReturn(m, at) {
				return false
			}
		}
	}
	return true
}

// search finds the way of one errand, as if some movables were gone.
func (r *round) search(at int, gone []*movable) bool {
	e := r.errands[at]
	s := r.newStage(e, r.later(at), r.without(r.before(at), gone), r.Fineness)
	found := s.search(r.Manner, r.stint)
	if found {
		e.steps, e.end = s.write()
	}
	return found
}

// culprit returns a movable that is in the way of an errand, and the states of a way that there is without it. All
// are taken away, and each that the way then meets is put back, until there is none. It may so come to a way that
// meets nothing, which the errand then keeps.
func (r *round) culprit(at int) (*movable, []task.State) {
	e, start := r.errands[at], r.before(at)
	gone := r.bystanders(e.op, start)
	if len(gone) == 0 || !r.search(at, gone) {
		return nil, nil
	}
	for {
		way := r.statesOf(e.steps, start)
		met := r.firstMet(way, gone)
		if met == nil {
			e.end = way[len(way)-1].Clone()
			task.Apply(e.op.Effects, e.op.Params, e.end)
			return nil, way
		}
		gone = slices.DeleteFunc(gone, func(m *movable) bool { return m == met })
		if len(gone) == 0 || !r.search(at, gone) {
			for i := range way {
				way[i] = r.without(way[i], gone)
			}
			return met, way
		}
	}
}

// firstMet returns the first of some movables that the vehicle touches in some states.
func (r *round) firstMet(way []task.State, movables []*movable) *movable {
	for _, s := range way {
		if r.isSafe(s) || !r.isSafe(r.without(s, movables)) {
			continue
		}
		for i, m := range movables {
			if !r.isSafe(r.without(s, slices.Delete(slices.Clone(movables), i, i+1))) {
				return m
			}
		}
	}
	return nil
}

// statesOf returns those before each stop of a draft. Only the vehicle and its load follow the draft's anchors.
func (r *round) statesOf(d skeleton.Draft, from task.State) (states []task.State) {
	for i, stop := range d.Stops {
		states, from = append(states, from), from.Clone()
		task.Apply(stop.Op.Effects, d.Params(i), from)
		for f, value := range d.Guess[i].After {
			if r.isAxis(f) || r.isCargo(f) && from.Values[f] != states[i].Values[f] {
				from.Values[f] = value
			}
		}
	}
	return states
}
