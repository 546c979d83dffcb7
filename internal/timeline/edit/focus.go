package edit

import (
	"slices"

	"github.com/mxplan/mxplan/internal/timeline"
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

// Without returns a copy of the list in focus less the steps that start at some happenings, or nil if that is no shorter.
func (e *Editor) Without(steps ...int) []timeline.Happening {
	e.keepAll()
	for _, step := range steps {
		if slices.Contains(e.causes.steps, step) {
			e.remove(step, true)
		}
	}
	if !slices.ContainsFunc(e.kept, func(w wish) bool { return w.gone }) {
		return nil
	}
	if list := e.mendEdit(nil); len(list) < len(e.focus) {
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
