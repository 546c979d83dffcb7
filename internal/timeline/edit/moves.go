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

// Focus makes a list the one that Edit changes. It must stay as it is until the next call.
func (e *Editor) Focus(list []timeline.Happening) {
	e.focus = list
	e.trace(list)
}

// Edit returns a changed copy of the list in focus, in the given memory, and the number of the edit. The copy is nil if
// the change cannot be made valid.
func (e *Editor) Edit(into []timeline.Happening) (list []timeline.Happening, move int) {
	e.meter.Charge(workPerEdit)
	e.keepAll()
	if move = e.draw(); move < 0 {
		return nil, 0
	}
	if e.random.IntN(compoundOdds) == 0 {
		e.draw()
	}
	if len(e.menu.supplies) > 0 && e.random.IntN(2) == 0 {
		e.dropSupply()
	}
	return e.mendEdit(into), move
}

// Without returns a copy of the list in focus less the step that starts at a happening, or nil if that is no shorter.
func (e *Editor) Without(step int, into []timeline.Happening) []timeline.Happening {
	if !slices.Contains(e.causes.steps, step) {
		return nil
	}
	e.keepAll()
	e.remove(step, true)
	if list := e.mendEdit(into); len(list) < len(e.focus) {
		return list
	}
	return nil
}

func (e *Editor) keepAll() {
	e.kept, e.added = e.kept[:0], e.added[:0]
	for _, h := range e.focus {
		e.kept = append(e.kept, wish{Happening: h})
	}
	e.users = append(e.users[:0], e.causes.users...)
}

func (e *Editor) mendEdit(into []timeline.Happening) []timeline.Happening {
	slices.SortStableFunc(e.added, func(a, b addition) int { return a.before - b.before })
	e.draft = e.draft[:0]
	for i, rest := 0, e.added; i < len(e.kept); i++ {
		for ; len(rest) > 0 && rest[0].before == i; rest = rest[1:] {
			e.draft = append(e.draft, wish{Happening: rest[0].Happening, fresh: true})
		}
		e.draft = append(e.draft, e.kept[i])
	}
	return e.mend(into, mendingEffort)
}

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

// addition is a happening to put before one of the list in focus.
type addition struct {
	timeline.Happening
	before int
}

func (e *Editor) anyStep() (step int, found bool) {
	if len(e.causes.steps) == 0 {
		return 0, false
	}
	step = e.causes.steps[e.random.IntN(len(e.causes.steps))]
	return step, !e.kept[step].gone
}

func (e *Editor) homeOf(step int) *timeline.Track { return e.menu.home[e.focus[step].Op.ID] }

// runFrom lists up to so many steps of one track in turn, in the memory of one of two slots.
func (e *Editor) runFrom(step, count, slot int) []int {
	run := e.runs[slot][:0]
	for _, other := range e.causes.steps {
		if other >= step && len(run) < count && e.homeOf(other) == e.homeOf(step) && !e.kept[other].gone {
			run = append(run, other)
		}
	}
	e.runs[slot] = run
	return run
}

func (e *Editor) runLength() int {
	if e.random.IntN(2) == 0 {
		return 1
	}
	return 1 + e.random.IntN(longestRun)
}

// remove takes a step out, with the drivers that ran only for it and, if thorough, all else that only it needed.
func (e *Editor) remove(step int, thorough bool) {
	if e.kept[step].gone {
		return
	}
	e.kept[step].gone, e.kept[e.causes.endOf[step]].gone = true, true
	for _, l := range e.causes.links {
		if l.to != step {
			continue
		}
		if e.users[l.from]--; e.users[l.from] == 0 && (thorough || e.focus[l.from].Op.IsDriver) {
			e.remove(l.from, thorough)
		}
	}
}

// add puts a whole step of an operator before a happening. It takes the guesses of an old step, unless that is -1.
func (e *Editor) add(o *timeline.Op, old, before int) {
	for i, s := range [...]*timeline.Snap{o.Start, o.End} {
		var h timeline.Happening
		if old >= 0 && e.random.IntN(2) == 0 {
			h = e.focus[[...]int{old, e.causes.endOf[old]}[i]]
		}
		if h.Snap, h.Release = s, 0; s != nil {
			e.added = append(e.added, addition{h, before})
		}
	}
}

// rival returns an operator that serves a step's end on some track, or nil. With no track, any other will do.
func (e *Editor) rival(step int, track *timeline.Track) (found *timeline.Op) {
	own := e.focus[step].Op
	if track != nil && e.menu.home[own.ID] == track {
		return own
	}
	count := 0
	for _, o := range e.menu.rivals[own.ID] {
		if o != own && (track == nil || e.menu.home[o.ID] == track) {
			if count++; e.random.IntN(count) == 0 {
				found = o
			}
		}
	}
	return found
}

// placeOn returns a happening before which to put a step of a track: mostly next to one of that track's own.
func (e *Editor) placeOn(track *timeline.Track) int {
	place, count := len(e.focus)-1, 1
	if e.random.IntN(4) == 0 {
		return e.random.IntN(len(e.focus))
	}
	after := 0
	for _, step := range e.causes.steps {
		if e.homeOf(step) != track || e.kept[step].gone {
			continue
		}
		if count++; e.random.IntN(count) == 0 {
			place = step - e.random.IntN(2)*e.random.IntN(max(step-after, 0)+1)
		}
		after = e.causes.endOf[step] + 1
	}
	if place == len(e.focus)-1 {
		place -= e.random.IntN(max(place-after, 0) + 1)
	}
	return place
}

// transfer moves steps to a track, before a happening. One with no rival there is dropped if it was a need of another,
// and else stays.
func (e *Editor) transfer(run []int, track *timeline.Track, before int, thorough bool) {
	var room [16]*timeline.Op
	rivals := room[:0]
	for _, step := range run {
		o := e.rival(step, track)
		if track == nil || e.kept[step].gone {
			o = e.focus[step].Op
		}
		rivals = append(rivals, o)
	}
	for i, step := range slices.Backward(run) {
		if e.kept[step].gone { // a later step needed it, and will find what it needs
			rivals[i] = nil
		} else if rivals[i] != nil {
			e.remove(step, thorough || rivals[i] != e.focus[step].Op)
		}
	}
	for i, o := range rivals {
		if o != nil {
			e.add(o, run[i], before)
		}
	}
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
