package schedule

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// rounding is the error allowed for in a sum of durations. It is far below what a validator tells apart.
const rounding = 1e-8

// times is a union of closed intervals, in rising order.
type times []expr.Interval

var always = times{{Low: 0, High: math.Inf(1)}}

func allBut(time, separation float64) times {
	return times{{Low: math.Inf(-1), High: time - separation}, {Low: time + separation, High: math.Inf(1)}}
}

func (a times) intersect(b times) (both times) {
	for len(a) > 0 && len(b) > 0 {
		if common := a[0].Intersect(b[0]); !common.IsEmpty() {
			both = append(both, common)
		}
		if a[0].High < b[0].High {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}

// from returns the first interval that is not over by a time, if there is one.
func (a times) from(time float64) (expr.Interval, bool) {
	for _, interval := range a {
		if time <= interval.High+rounding {
			return interval, true
		}
	}
	return expr.Interval{}, false
}

// Slots holds the times at which a step may start and end, and the intervals within one of which it must lie.
type Slots struct{ start, end, during times }

var anytime = Slots{always, always, always}

// Deadline returns the time by which a step must be under way or over, which is infinite for nil slots.
func (s *Slots) Deadline() float64 {
	switch {
	case s == nil:
		return math.Inf(1)
	case len(s.start) == 0 || len(s.end) == 0:
		return 0
	default:
		return min(s.start[len(s.start)-1].High, s.end[len(s.end)-1].High)
	}
}

// Earliest returns the first start from a time on that suits a step whose duration is in a range, if there is one.
func (s *Slots) Earliest(time float64, duration expr.Interval) (start float64, ok bool) {
	for {
		opening, canStart := s.start.from(time)
		start = max(time, opening.Low)
		closing, canEnd := s.end.from(start + duration.Low)
		if !canStart || !canEnd {
			return 0, false
		}
		end := max(start+duration.Low, closing.Low)
		around, _ := s.during.from(end)
		if time = max(start, end-duration.High, around.Low); time <= start+rounding {
			return start, true
		}
	}
}

// Windows turns the facts that only timed literals change, and that only steps' own conditions read, into the times
// that those steps may have (Gerevini, Saetti and Serina, "An Approach to Temporal Planning and Scheduling in Domains
// with Predictable Exogenous Events", 2006). A search need then not decide when such a literal comes. A nil one has none.
type Windows struct {
	// Rest holds what the timetable does besides.
	Rest    []task.TimedEffect
	covered []bool
	slots   map[*task.Definition]*Slots
}

// NewWindows returns those of a task, or nil if it has no timed literals.
func NewWindows(t *task.Task, separation float64) *Windows {
	if len(t.Model.Timetable) == 0 {
		return nil
	}
	w := &Windows{covered: windowFacts(t), slots: map[*task.Definition]*Slots{}}
	type change struct {
		time  float64
		holds bool
	}
	history := map[task.Fact][]change{}
	for _, timed := range t.Timetable {
		for _, l := range timed.Literals() {
			history[l.Fact()] = append(history[l.Fact()], change{timed.Time, l.IsPositive()})
		}
		timed.Add, timed.Delete = w.without(timed.Add), w.without(timed.Delete)
		if len(timed.Add)+len(timed.Delete)+len(timed.Updates) > 0 {
			w.Rest = append(w.Rest, timed)
		}
	}
	// when returns the times at which a condition's windows are open, less a margin at each opening and closing.
	when := func(c *task.Condition, margin float64) times {
		allowed := always
		for _, l := range c.Literals() {
			if !w.Covers(l.Fact()) {
				continue
			}
			var open times
			since, holds := 0.0, l.In(t.Init.Facts)
			for _, c := range append(slices.Clip(history[l.Fact()]), change{math.Inf(1), !l.IsPositive()}) {
				if now := c.holds == l.IsPositive(); now && !holds {
					since, holds = c.time+margin, true
				} else if !now && holds {
					open, holds = append(open, expr.Interval{Low: since, High: c.time - margin}), false
				}
			}
			allowed = allowed.intersect(open)
		}
		return allowed
	}
	for _, d := range t.Definitions {
		s := Slots{when(&d.Start.Pre, separation), always, always}
		if d.Durative != nil {
			s.during = when(&d.Durative.Invariant, 0)
			s.start, s.end = s.start.intersect(s.during), when(&d.Durative.End.Pre, separation).intersect(s.during)
		}
		if !slices.Equal(s.start, always) || !slices.Equal(s.end, always) {
			w.slots[d] = &s
		}
	}
	return w
}

func windowFacts(t *task.Task) []bool {
	covered := make([]bool, len(t.Facts))
	for _, timed := range t.Timetable {
		for _, l := range timed.Literals() {
			covered[l.Fact()] = true
		}
	}
	rule := func(out ...[]task.Fact) {
		for _, facts := range out {
			for _, f := range facts {
				covered[f] = false
			}
		}
	}
	read := func(c *task.Condition) { c.Walk(func(part *task.Condition) { rule(part.True, part.False) }) }
	change := func(effects []task.Effect) {
		for i := range effects {
			read(&effects[i].When)
			rule(effects[i].Add, effects[i].Delete)
		}
	}
	read(&t.Goal)
	for i := range t.Axioms {
		read(&t.Axioms[i].When)
	}
	for _, e := range slices.Concat(t.Events, t.Forbidden) {
		read(&e.When)
		change(e.Effects)
	}
	for _, d := range t.Definitions {
		for _, h := range d.Happenings() {
			read(&task.Condition{Choices: h.Pre.Choices})
			change(h.Effects)
		}
	}
	return covered
}

// Covers reports whether a fact has become windows.
func (w *Windows) Covers(f task.Fact) bool {
	return w != nil && int(f) < len(w.covered) && w.covered[f]
}

// Of returns the slots of an action, or nil if it may come at any time.
func (w *Windows) Of(d *task.Definition) *Slots {
	if w == nil {
		return nil
	}
	return w.slots[d]
}

// Strip returns a condition without the facts that have become windows.
func (w *Windows) Strip(c task.Condition) task.Condition {
	c.True, c.False = w.without(c.True), w.without(c.False)
	return c
}

func (w *Windows) without(facts []task.Fact) []task.Fact {
	if !slices.ContainsFunc(facts, w.Covers) {
		return facts
	}
	return slices.DeleteFunc(slices.Clone(facts), w.Covers)
}
