package task

import "slices"

// lockFinder looks for a fact that keeps steps from overlapping. Every action needs it to start, a
// durative one deletes it then and adds it no sooner than its end, and no event adds it. So it is
// false while a durative action runs, and nothing else can start.
type lockFinder struct {
	candidates        []Fact
	started, durative bool
}

// note takes an action whose phases are still apart.
func (l *lockFinder) note(a *Action) {
	first := &a.Phases[0]
	if first.Pre.IsNever() {
		return
	}
	if !l.started {
		l.candidates, l.started = slices.Clone(first.Pre.True), true
	}
	l.durative = l.durative || a.Schema.Durative
	always, _ := unconditional(first.Effects)
	l.candidates = slices.DeleteFunc(l.candidates, func(f Fact) bool {
		return !slices.Contains(first.Pre.True, f) ||
			a.Schema.Durative && (!slices.Contains(always.Delete, f) || mayAdd(first.Effects, f))
	})
}

// mayOverlap is false if none of the actions noted is durative, or if they share a lock.
func (l *lockFinder) mayOverlap(events []*Event) bool {
	return l.durative && !slices.ContainsFunc(l.candidates, func(f Fact) bool {
		return !slices.ContainsFunc(events, func(e *Event) bool { return mayAdd(e.Effects, f) })
	})
}

func mayAdd(effects []Effect, f Fact) bool {
	return slices.ContainsFunc(effects, func(e Effect) bool { return slices.Contains(e.Add, f) })
}
