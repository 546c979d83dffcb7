package edit

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
)

// moves are the edits, each with its share of the draws. One that does not apply reports false.
var moves = []struct {
	name  string
	share int
	make  func(*Editor) bool
}{
	{"relocate", 6, func(e *Editor) bool { return e.relocate(false) }},
	{"reassign", 6, func(e *Editor) bool { return e.relocate(true) }},
	{"exchange", 5, (*Editor).exchange},
	{"reverse", 2, (*Editor).reverse},
	{"cross", 1, (*Editor).cross},
	{"insert", 3, (*Editor).insert},
	{"delete", 2, (*Editor).delete},
	{"slide", 3, (*Editor).slide},
	{"nudge", 5, (*Editor).nudge},
	{"postpone", 2, (*Editor).postpone},
}

// MoveNames lists the edits, by the numbers that Edit returns.
func MoveNames() (names []string) {
	for _, m := range moves {
		names = append(names, m.name)
	}
	return names
}

const (
	// One edit in compoundOdds is followed by a second, since some changes only pay together.
	compoundOdds = 5
	// longestRun caps the steps of one track that move together.
	longestRun = 3
	// So many draws may fail to apply before an edit is given up.
	mostDraws   = 20
	workPerEdit = 100
)

func (e *Editor) draw() int {
	total := 0
	for _, m := range moves {
		total += m.share
	}
	for range mostDraws {
		move := 0
		for ticket := e.random.IntN(total); ticket >= moves[move].share; move++ {
			ticket -= moves[move].share
		}
		if moves[move].make(e) {
			return move
		}
	}
	return -1
}

func (e *Editor) relocate(reassign bool) bool {
	step, found := e.anyStep()
	if !found {
		return false
	}
	run, track := e.runFrom(step, e.runLength(), 0), e.homeOf(step)
	if reassign {
		o := e.rival(step, nil)
		if o == nil {
			return false
		}
		if e.menu.home[o.ID] == track {
			e.remove(step, true)
			e.add(o, step, [...]int{step, e.placeOn(track)}[e.random.IntN(2)])
			return true
		}
		track = e.menu.home[o.ID]
	}
	if e.random.IntN(4) == 0 {
		slices.Reverse(run)
	}
	e.transfer(run, track, e.placeOn(track), e.random.IntN(2) == 0)
	return true
}

func (e *Editor) exchange() bool { return e.exchangeRuns(e.runLength(), e.runLength()) }

// cross exchanges all that two tracks do from some steps on.
func (e *Editor) cross() bool { return e.exchangeRuns(len(e.focus), len(e.focus)) }

func (e *Editor) exchangeRuns(first, second int) bool {
	a, found := e.anyStep()
	b, foundToo := e.anyStep()
	if !found || !foundToo {
		return false
	}
	runA, runB := e.runFrom(a, first, 0), e.runFrom(b, second, 1)
	if slices.Contains(runA, b) || slices.Contains(runB, a) ||
		e.homeOf(a) != e.homeOf(b) && (e.rival(a, e.homeOf(b)) == nil || e.rival(b, e.homeOf(a)) == nil) {
		return false
	}
	thorough := e.random.IntN(2) == 0
	e.transfer(runA, e.homeOf(b), b, thorough)
	e.transfer(runB, e.homeOf(a), a, thorough)
	return true
}

// reverse turns round a run of one track's steps, each of which takes the place of its mirror image.
func (e *Editor) reverse() bool {
	step, found := e.anyStep()
	if !found {
		return false
	}
	run := e.runFrom(step, len(e.focus), 0)
	if len(run) < 2 {
		return false
	}
	run = run[:2+e.random.IntN(len(run)-1)]
	for i, step := range run {
		e.remove(step, false)
		e.add(e.focus[step].Op, step, run[len(run)-1-i])
	}
	return true
}

func (e *Editor) insert() bool {
	from := e.menu.optional
	if len(e.menu.supplies) > 0 && e.random.IntN(2) == 0 {
		from = e.menu.supplies
	}
	if len(from) == 0 {
		return false
	}
	o := from[e.random.IntN(len(from))]
	e.add(o, -1, e.placeOn(e.menu.home[o.ID]))
	return true
}

// delete takes out a step, and at times the next of its track, which may undo it.
func (e *Editor) delete() bool {
	step := e.causes.startOf[e.random.IntN(len(e.focus))]
	if e.focus[step].Snap == e.model.Goal || slices.Contains(e.causes.links, link{step, len(e.focus) - 1}) && e.random.IntN(4) > 0 {
		return false
	}
	for _, next := range e.runFrom(step+1, e.random.IntN(2), 0) {
		e.remove(next, true)
	}
	e.remove(step, true)
	return true
}

// dropSupply takes out a supply of a track that the edit has taken work from, which may have been only for that.
func (e *Editor) dropSupply() {
	for i, step := range e.causes.steps {
		if !e.kept[step].gone || e.random.IntN(2) == 0 {
			continue
		}
		for _, other := range e.causes.steps[max(i-longestRun*len(e.model.Tracks)/2, 0):] {
			if e.homeOf(other) == e.homeOf(step) && slices.Contains(e.menu.supplies, e.focus[other].Op) && e.random.IntN(2) == 0 {
				e.remove(other, true)
				return
			}
		}
	}
}

// slide moves one happening, which changes what overlaps.
func (e *Editor) slide() bool {
	const nearby = 6
	from := e.random.IntN(len(e.focus))
	to := e.random.IntN(len(e.focus))
	if e.random.IntN(2) == 0 {
		to = min(max(from+e.random.IntN(2*nearby+2)-nearby, 0), len(e.focus)-1)
	}
	start := e.causes.startOf[from]
	if end := e.causes.endOf[start]; e.kept[from].gone || e.menu.standby[e.focus[from].Op.ID] || from == len(e.focus)-1 || to == from || to == from+1 ||
		start != end && (from == start && to > end || from == end && to <= start) {
		return false
	}
	e.kept[from].gone = true
	e.added = append(e.added, addition{e.focus[from], to})
	return true
}

// nudge moves a meeting's place, or changes how long a step lingers.
func (e *Editor) nudge() bool {
	const (
		// The size of a nudge is spread evenly over so many halvings of the map's size.
		halvings = 7
		// One in resetOdds forgets the guess instead.
		resetOdds = 8
	)
	var w *wish
	count := 0
	for i := range e.kept {
		if h := &e.kept[i]; h.Meets || h.Span > 0 {
			if count++; e.random.IntN(count) == 0 {
				w = h
			}
		}
	}
	size := math.Exp2(-1 - halvings*e.random.Float64())
	switch {
	case w == nil:
		return false
	case e.random.IntN(resetOdds) == 0:
		w.Meets, w.Offset, w.Linger = false, geom.Point{}, 0
	case w.Meets && e.random.IntN(4) == 0:
		w.Along = min(max(w.Along+2*size*e.random.NormFloat64(), 0), 1)
	case w.Meets && (w.Span == 0 || e.random.IntN(4) > 0):
		w.Offset = w.Offset.Add(geom.Point{X: e.random.NormFloat64(), Y: e.random.NormFloat64()}.Scale(size * e.model.Extent / 2))
	default:
		w.Linger = w.Span * math.Exp(2*size*e.random.NormFloat64())
	}
	return true
}

// postpone has a step wait for a timed literal that changes a rate, or stop waiting.
func (e *Editor) postpone() bool {
	step, found := e.anyStep()
	if !found || len(e.model.Ambient) == 0 {
		return false
	}
	w, literal := &e.kept[step], e.model.Ambient[e.random.IntN(len(e.model.Ambient))].Op
	if w.Release > 0 {
		w.Release = 0
		return true
	}
	if literal.Time < w.Time || !slices.ContainsFunc(literal.Start.Tracks, func(t *timeline.Track) bool { return slices.Contains(w.Tracks, t) }) {
		return false
	}
	w.Release = literal.Time + e.model.Separation
	return true
}
