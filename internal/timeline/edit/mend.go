// Package edit builds and changes lists of happenings, and keeps them valid as far as logic can tell.
package edit

import (
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// The search for what a happening needs goes so deep, and tries so many achievers of each need.
	deepest        = 12
	achieversTried = 3
	// It may try so many happenings in mending an edit, and so many for each goal in building a list.
	mendingEffort  = 40
	buildingEffort = 400
	// A need that is met may be undone by the next, so each is looked at again up to so many times.
	needRounds = 3
	// workPerHappening is that of applying one.
	workPerHappening = 12
)

// Editor holds the memory of one goroutine.
type Editor struct {
	model  *timeline.Model
	random *rand.Rand
	meter  *work.Meter
	menu   *menu

	state timeline.State
	out   []timeline.Happening
	// owed holds the ends that are to happen as soon as they can.
	owed []*timeline.Snap
	// stack holds the happenings whose needs are being met, and saved the state before each.
	stack  []*timeline.Snap
	saved  [deepest + 1]timeline.State
	ranked [deepest + 1][]ranking
	effort int
	// patient leaves a step that was started for another's sake running until the goal.
	patient        bool
	goals, hardest []task.Condition
	// exacting holds the ends that Build has found to need more than their starts gave. It sees to those first.
	exacting []*timeline.Snap

	// An edit marks what is gone in kept, a copy of the list in focus, and says what is added. The two make the draft.
	focus       []timeline.Happening
	causes      causes
	kept, draft []wish
	added       []addition
	users       []int
	runs        [2][]int
}

// wish is a happening that a list should have. What a fresh one needs is sought, while an old one may be dropped.
type wish struct {
	timeline.Happening
	fresh, gone bool
}

// New returns an editor that charges its work to a meter.
func New(m *timeline.Model, random *rand.Rand, meter *work.Meter) *Editor {
	e := &Editor{model: m, random: random, meter: meter, menu: newMenu(m), goals: m.Goal.Pre.Parts()}
	harm := func(goal task.Condition) (most int) {
		for _, l := range goal.Literals() {
			for _, s := range m.Achievers[l] {
				most = max(most, e.menu.harm[s.Op.ID])
			}
		}
		return most
	}
	slices.SortStableFunc(e.goals, func(a, b task.Condition) int { return harm(a) - harm(b) })
	return e
}

func (e *Editor) begin(into []timeline.Happening) {
	e.state.CopyFrom(e.model.Start())
	e.out, e.owed, e.stack = into[:0], e.owed[:0], e.stack[:0]
}

// Build meets the goals one at a time by means-ends analysis, first those whose achievers undo least. It returns nil
// if it fails, and then puts the goal that it failed on first for the next time.
func (e *Editor) Build() []timeline.Happening {
	e.begin(nil)
	e.patient = e.random.IntN(3) == 0
	defer func() { e.patient = false }()
	for _, end := range e.exacting {
		if e.effort = buildingEffort; e.random.IntN(4) > 0 && e.bring(end) && !e.patient {
			e.payOwed()
		}
	}
	for i := range e.goals {
		if e.effort = buildingEffort; !e.meet(&e.goals[i]) {
			failed := e.goals[i]
			if i == 0 {
				e.hardest = []task.Condition{failed}
			}
			copy(e.goals[1:], e.goals[:i])
			e.goals[0] = failed
			return nil
		}
		if e.patient {
			continue
		}
		e.payOwed()
		for _, end := range slices.Clone(e.owed) {
			if !slices.Contains(e.exacting, end) {
				e.exacting = append(e.exacting, end)
				return nil
			}
			if e.state.Runs(end.Op) {
				e.bring(end)
			}
		}
	}
	e.effort = buildingEffort
	list := e.finish()
	if list != nil && e.patient {
		return e.Adopt(list)
	}
	return list
}

// Hardest returns a goal that Build failed on although it took that first, or else all of them.
func (e *Editor) Hardest() []task.Condition {
	if e.hardest != nil {
		return e.hardest
	}
	return e.model.Task.Goal.Parts()
}

// Adopt returns a valid list that has as many of some happenings as it can, or nil.
func (e *Editor) Adopt(list []timeline.Happening) []timeline.Happening {
	e.draft = e.draft[:0]
	for _, h := range list {
		e.draft = append(e.draft, wish{Happening: h, fresh: true})
	}
	return e.mend(nil, buildingEffort)
}

// mend makes a valid list of the draft, or returns nil.
func (e *Editor) mend(into []timeline.Happening, effort int) []timeline.Happening {
	e.begin(into)
	e.effort = effort
	insists := e.random.IntN(2) == 0
	for i := range e.draft {
		w := &e.draft[i]
		if w.gone || w.Snap == e.model.Goal || w.IsEnd() && !e.state.Runs(w.Op) || e.menu.standby[w.Op.ID] {
			continue
		}
		for _, f := range w.Needs.True {
			if escort := e.menu.escorts[f]; escort != nil && !e.state.Facts.Has(f) {
				e.open(escort)
			}
		}
		switch {
		case e.take(w.Snap) || (w.fresh || insists && !w.IsEnd() && !w.Op.IsTimed) && e.bring(w.Snap):
			if !w.Meets {
				w.Along = e.out[len(e.out)-1].Along
			}
			e.out[len(e.out)-1] = w.Happening
		case w.IsEnd():
			e.owed = append(e.owed, w.Snap)
		case w.fresh:
			return nil
		}
		if len(e.owed) > 0 {
			e.payOwed()
		}
	}
	return e.finish()
}

// finish meets the goal and ends all steps.
func (e *Editor) finish() []timeline.Happening {
	for range needRounds {
		for i := range e.goals {
			if !e.meet(&e.goals[i]) {
				return nil
			}
		}
		for len(e.state.Running) > 0 {
			if end := e.state.Running[len(e.state.Running)-1].End; !slices.ContainsFunc(e.state.Running, e.ends) && !e.bring(end) {
				return nil
			}
		}
		if e.bring(e.model.Goal) && len(e.state.Running) == 0 {
			return e.out
		}
		e.out = slices.DeleteFunc(e.out, func(h timeline.Happening) bool { return h.Snap == e.model.Goal })
	}
	return nil
}

func (e *Editor) ends(o *timeline.Op) bool { return e.take(o.End) }

func (e *Editor) payOwed() {
	for i := len(e.owed) - 1; i >= 0; i-- {
		if end := e.owed[i]; !e.state.Runs(end.Op) || e.take(end) {
			e.owed = slices.Delete(e.owed, i, i+1)
			i = len(e.owed)
		}
	}
}

// take appends a happening if it can happen as things are.
func (e *Editor) take(s *timeline.Snap) bool {
	e.meter.Charge(workPerHappening)
	if !s.Needs.Holds(e.state.State, nil) || e.state.Stranded(s) != nil {
		return false
	}
	before := &e.saved[deepest]
	if before.CopyFrom(&e.state); !e.model.Apply(&e.state, s) {
		e.state.CopyFrom(before)
		return false
	}
	h := timeline.Happening{Snap: s}
	if len(s.Meetings) > 0 { // often at one end or the other
		h.Along = min(max(2*e.random.Float64()-0.5, 0), 1)
	}
	e.out = append(e.out, h)
	return true
}
