package concurrent

import (
	"math"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/timeline"
)

// resume has the optimiser give numbers to the happenings of a given plan, in their order. If it cannot, the search
// edits them for as long as it would any list before it built another.
func (s *search) resume(given *engine.Given) {
	defer s.book("repair", time.Now(), s.spent())
	defer given.Use()()
	w, ops := s.workers[0], s.decidedOps()
	var list []timeline.Happening
	for _, h := range given.Happenings() {
		if o := ops[h.Action.Definition]; o != nil && h.IsEnd {
			list = append(list, timeline.Happening{Snap: o.End, Time: h.Time})
		} else if o != nil {
			list = append(list, timeline.Happening{Snap: o.Start, Time: h.Time})
		}
	}
	if len(given.Steps) == 0 {
		return
	}
	for w.begin(w.editor.Adopt(list)); w.current.list == nil; w.begin(w.editor.Adopt(list)) {
		if list = list[:len(list)/2]; len(list) == 0 { // some step could not be made way for
			return
		}
	}
	w.solver.IsHasty = !given.Valid
	w.current = w.judge(w.current, math.Inf(1))
	w.best = w.current
	for !w.fresh && w.stale < restartAfter-1 && s.goesOn() && !w.current.isFeasible() {
		w.seek()
	}
	w.offer(s.incumbent)
}
