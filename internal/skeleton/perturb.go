package skeleton

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/refine"
)

// Perturb makes a random change and mends the logic. It reports false if it could not.
func (e *Editor) Perturb() bool {
	e.noise = e.Length * pick(e, []float64{0, 0, 0.02, 0.1, 0.3, 1})
	e.dropping = pick(e, []float64{0, 0.5, 1})
	for range 20 {
		if e.change() {
			if e.chance(0.15) {
				e.change()
			}
			return e.mend(e.allowance())
		}
	}
	return false
}

// PerturbNear removes a few stops up to the given one, and lets the repair find them other places.
func (e *Editor) PerturbNear(at int) bool {
	if e.chance(0.5) {
		return e.Perturb()
	}
	e.noise, e.dropping = e.Length*pick(e, []float64{0.1, 0.5, 2}), 1
	to := min(at+1, e.movable())
	e.remove(max(0, to-e.few(4)), to)
	return e.mend(e.allowance())
}

// Without removes one stop, and reports whether the rest is valid with nothing added.
func (e *Editor) Without(at int) bool {
	e.remove(at, at+1)
	e.dropping = 0
	for i := at; i < len(e.Stops); {
		op, state := e.Stops[i].Op, e.stateAt(i)
		switch {
		case analysis.Permits(&op.Pre, state.Facts) && failedCount(op, state) < 0:
			i++
		case op.IsGoal():
			return false
		default:
			e.remove(i, i+1)
		}
	}
	e.prune()
	return true
}

// change makes one random change, if the kind that it draws applies.
func (e *Editor) change() bool {
	if e.steers && e.chance(0.4) && e.changeControls() {
		return true
	}
	if e.optional && e.chance(0.4) {
		return e.changeApproach() && (e.chance(0.5) || e.changeApproach())
	}
	switch draw := e.random.IntN(20); {
	case draw < 3:
		return e.ruinStretch()
	case draw < 6:
		return e.ruinNeighbourhood()
	case draw < 9:
		return e.relocate()
	case draw < 12:
		return e.reverse()
	case draw < 13:
		return e.exchange()
	case draw < 16:
		return e.replace()
	case draw < 19:
		return e.tempt()
	default:
		return e.changeApproach()
	}
}

// movable counts the stops before the goal.
func (e *Editor) movable() int { return len(e.Stops) - 1 }

// few returns a count from 1 to limit, small ones being likelier.
func (e *Editor) few(limit int) int { return 1 + e.random.IntN(1+e.random.IntN(max(limit, 1))) }

func (e *Editor) ruinStretch() bool {
	n := e.movable()
	if n == 0 {
		return false
	}
	count := e.few(min(n, 12))
	from := e.random.IntN(n - count + 1)
	e.remove(from, from+count)
	return true
}

// ruinNeighbourhood removes the stops that are nearest to one of them, wherever they come.
func (e *Editor) ruinNeighbourhood() bool {
	var sited []int
	for at := range e.movable() {
		if len(e.Stops[at].Op.Visits) > 0 {
			sited = append(sited, at)
		}
	}
	if len(sited) < 2 {
		return false
	}
	centre := e.Stops[pick(e, sited)].Op.Visits[0].Site.Centre
	distance := func(at int) float64 { return e.Stops[at].Op.Visits[0].Site.Centre.Distance(centre) }
	slices.SortStableFunc(sited, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	sited = sited[:min(len(sited), 1+e.few(min(len(sited), 14)))]
	slices.Sort(sited)
	for _, at := range slices.Backward(sited) {
		e.remove(at, at+1)
	}
	e.Work += 10 * e.movable()
	return true
}

// blocks divides the movable stops, and returns the place at which each block starts and the last
// ends. Mostly a block is all that happens at one site with the steps that lead there.
func (e *Editor) blocks() []int {
	single := e.chance(0.25)
	bounds := append(e.blockEnd[:0], 0)
	for at := 1; at < e.movable(); at++ {
		previous, op := e.Stops[at-1].Op, e.Stops[at].Op
		sameSite := len(previous.Visits) > 0 && len(op.Visits) > 0 && previous.Visits[0] == op.Visits[0]
		leadsOn := len(previous.Visits) == 0 && (previous.Steers || len(e.Sites) > 0 && e.chance(0.6))
		if single || !sameSite && !leadsOn {
			bounds = append(bounds, at)
		}
	}
	e.blockEnd = append(bounds, e.movable())
	return e.blockEnd
}

// partner picks a block other than the given one, often one that is near it on the map.
func (e *Editor) partner(bounds []int, block int) int {
	n := len(bounds) - 1
	draw := func() int { return (block + 1 + e.random.IntN(n-1)) % n }
	best := draw()
	own := e.Stops[bounds[block+1]-1].Op.Visits
	distance := func(other int) float64 {
		if visits := e.Stops[bounds[other+1]-1].Op.Visits; len(visits) > 0 {
			return visits[0].Site.Centre.Distance(own[0].Site.Centre)
		}
		return e.Length
	}
	for tries := n / 6; tries > 0 && len(own) > 0; tries-- {
		if other := draw(); distance(other) < distance(best) {
			best = other
		}
	}
	return best
}

// rearrange puts the blocks from first on in a new order.
func (e *Editor) rearrange(bounds []int, first int, order []int) {
	at := bounds[first]
	old := slices.Clone(e.Stops[at:bounds[first+len(order)]])
	e.touch(at)
	for _, block := range order {
		at += copy(e.Stops[at:], old[bounds[block]-bounds[first]:bounds[block+1]-bounds[first]])
	}
}

// twoBlocks picks two blocks, and returns the numbers of those from the earlier to the later.
func (e *Editor) twoBlocks() (bounds, span []int) {
	if bounds = e.blocks(); len(bounds) < 3 {
		return nil, nil
	}
	one := e.random.IntN(len(bounds) - 1)
	other := e.partner(bounds, one)
	for block := min(one, other); block <= max(one, other); block++ {
		span = append(span, block)
	}
	return bounds, span
}

func (e *Editor) relocate() bool {
	bounds, span := e.twoBlocks()
	if span == nil {
		return false
	}
	cut := e.few(min(len(span)-1, 3))
	if e.chance(0.2) {
		cut = 1 + e.random.IntN(len(span)-1)
	}
	if e.chance(0.5) {
		cut = len(span) - cut
	}
	e.rearrange(bounds, span[0], slices.Concat(span[cut:], span[:cut]))
	return true
}

func (e *Editor) reverse() bool {
	bounds, span := e.twoBlocks()
	if span == nil {
		return false
	}
	if len(span) > 2 && e.chance(0.6) { // leave one of the pair in place, so that the two end up adjacent
		skip := e.random.IntN(2)
		span = span[skip : len(span)-1+skip]
	}
	first := span[0]
	slices.Reverse(span)
	e.rearrange(bounds, first, span)
	return true
}

func (e *Editor) exchange() bool {
	bounds, span := e.twoBlocks()
	if span == nil {
		return false
	}
	first, last := span[0], len(span)-1
	span[0], span[last] = span[last], span[0]
	e.rearrange(bounds, first, span)
	return true
}

// replace swaps a stop for another operator that does some of the same: at another site, say, or
// with another vehicle.
func (e *Editor) replace() bool {
	at := e.random.IntN(len(e.Stops))
	op := e.Stops[at].Op
	var rivals []*analysis.Operator
	switch gives := e.gives[op.ID]; {
	case op.IsGoal():
		rivals = e.Goals
	case len(gives) > 0:
		rivals = e.providers[pick(e, gives)]
	case len(op.Writes) > 0:
		rivals = e.writers[pick(e, op.Writes)]
	}
	if len(rivals) < 2 {
		return false
	}
	rival := pick(e, rivals)
	if rival == op {
		return false
	}
	e.remove(at, at+1)
	if op.IsGoal() || e.chance(0.5) {
		e.insert(at, refine.Stop{Op: rival})
		return true
	}
	e.insertBest([]*analysis.Operator{rival}, 0, e.movable())
	return true
}

// tempt inserts an operator that no condition calls for, such as a switch that opens a short cut.
func (e *Editor) tempt() bool {
	if len(e.tempting) == 0 {
		return false
	}
	op, at := pick(e, e.tempting), e.random.IntN(len(e.Stops))
	if anchor := e.Stops[at].Op; op.Steers && anchor != op && e.occurrences(anchor) > 3 && e.chance(0.5) {
		e.insertBeforeEach(op, anchor)
		return true
	}
	return e.insertBest([]*analysis.Operator{op}, max(0, at-e.few(6)+1), at) >= 0
}

// changeApproach leaves a leg out, or puts it back.
func (e *Editor) changeApproach() bool {
	at := e.random.IntN(len(e.Stops))
	approach := e.Stops[at].Op.Approach
	if e.Stops[at].Idle == 0 && !slices.ContainsFunc(approach, func(leg *analysis.Leg) bool {
		return leg.Counted || len(leg.Needs.Comparisons)+len(leg.Needs.Memberships) > 0 ||
			len(approach) > 1 && leg.Point != nil && approach[0].Point == approach[1].Point
	}) {
		return false
	}
	e.toggleLeg(at)
	return true
}

// HasShortCuts reports whether some barrier can be crossed or removed.
func (x *Index) HasShortCuts() bool { return x.shortCuts }

// CutShort lets a stop's approach past all or some of the barriers in its way, and may have it go
// round one that it crosses.
func (e *Editor) CutShort(at int, barriers []*analysis.Barrier) bool {
	stop := &e.Stops[at]
	if len(stop.Through) > 0 && (len(barriers) == 0 || e.chance(0.5)) {
		i := e.random.IntN(len(stop.Through))
		stop.Through = slices.Delete(slices.Clone(stop.Through), i, i+1)
		if e.chance(0.7) {
			return true
		}
	}
	e.noise, e.dropping = e.Length*pick(e, []float64{0, 0.1}), 0
	e.random.Shuffle(len(barriers), func(i, j int) { barriers[i], barriers[j] = barriers[j], barriers[i] })
	if len(barriers) > 1 && e.chance(0.6) {
		barriers = barriers[:e.few(len(barriers))]
	}
	for _, b := range barriers {
		before := len(e.Stops)
		if !e.passBlocker(b, at) {
			return false
		}
		at += len(e.Stops) - before
	}
	return e.mend(e.allowance() + 3*len(barriers))
}

// changeControls shortens, lengthens or restarts a run of steering steps.
func (e *Editor) changeControls() bool {
	at := e.random.IntN(len(e.Stops))
	if !e.isSteered(at) {
		return false
	}
	from, to := at, at+1
	for from > 0 && e.isSteered(from-1) {
		from--
	}
	for to < e.movable() && e.isSteered(to) {
		to++
	}
	switch draw := e.random.IntN(10); {
	case draw < 3 && e.Stops[at].Op.Steers:
		e.remove(at, min(at+e.few((to-from)/4), to))
	case draw < 5 && e.Stops[at].Op.Steers:
		for range e.few((to - from) / 3) {
			at = from + e.random.IntN(to-from)
			e.insert(at, e.Stops[at])
		}
	case draw < 7 && e.chance(0.4) && e.unsteer(at):
	case draw < 7:
		e.scramble(from, to, e.random.Float64())
	case draw < 9:
		e.jiggle(at, min(at+e.few(to-from), to))
	default:
		return e.replace()
	}
	return true
}

// jiggle shifts the parameters of a stretch of stops by one random amount.
func (e *Editor) jiggle(from, to int) {
	op := e.Stops[from].Op
	shifted := e.randomParams(op, e.random.Float64())
	for at := from; at < to; at++ {
		if stop := &e.Stops[at]; stop.Op == op {
			stop.Params, stop.Solved, stop.Berth = slices.Clone(stop.Start()), false, 0
			for i := range stop.Params {
				stop.Params[i] = op.Action.Params[i].Clamp(stop.Params[i] + shifted[i] - op.Params[i])
			}
		}
	}
}
