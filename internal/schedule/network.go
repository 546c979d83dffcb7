package schedule

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// Rules say how a network orders happenings.
type Rules struct {
	// Separation is the time between happenings that interfere.
	Separation float64
	// Sequential starts each step no sooner than the one before has ended.
	Sequential bool
	// Unwatched ignores that constraints and events couple steps, so a schedule may break them.
	Unwatched bool
	Windows   *Windows
}

// Network takes the happenings of a valid sequence one by one, and gives each the earliest time that keeps only the
// orders that matter (Coles, Coles, Fox and Long, "Forward-Chaining Partial-Order Planning", 2010). After a method
// has reported that there is no such time, only Undo may follow.
type Network struct {
	stn
	rules      Rules
	footprints *footprints
	// history lists the uses of each atom in the order of the sequence, and entered the atoms in that order.
	history [][]entry
	entered []Atom
	// running is never changed in place, so a mark can hold it.
	running []runningStep
	// literals holds what each of Windows.Rest touches, coming the same by atom, and passed counts those that have come.
	literals [][]touch
	coming   map[Atom][]entry
	passed   int
}

type entry struct {
	point Point
	// ever holds the ways of this entry and of all before it.
	ways, ever ways
}

type runningStep struct {
	start Point
	end   []touch
}

// NewNetwork returns an empty network that charges its work to a meter.
func NewNetwork(t *task.Task, rules Rules, meter *work.Meter) *Network {
	n := &Network{stn: stn{meter: meter}, rules: rules, footprints: newFootprints(t, rules), history: make([][]entry, Atoms(t))}
	if rules.Windows == nil {
		return n
	}
	n.coming = map[Atom][]entry{}
	for i, timed := range rules.Windows.Rest {
		touches := n.footprints.happening(&task.Condition{}, []task.Effect{timed.Effect})
		n.literals = append(n.literals, touches)
		for _, t := range touches {
			n.coming[t.atom] = append(n.coming[t.atom], entry{point: Point(i), ways: t.ways})
		}
	}
	return n
}

// Mark is a state of a network to return to.
type Mark struct {
	points, edges, delays, entered, passed int
	makespan                               float64
	running                                []runningStep
}

// Mark returns the present state.
func (n *Network) Mark() Mark {
	return Mark{len(n.points), len(n.edges), len(n.delays), len(n.entered), n.passed, n.makespan, n.running}
}

// Undo takes back all that came after a mark.
func (n *Network) Undo(m Mark) {
	for _, d := range slices.Backward(n.delays[m.delays:]) {
		p := &n.points[d.point]
		p.time, p.latest, p.cause = d.time, d.latest, d.cause
	}
	for _, e := range slices.Backward(n.edges[m.edges:]) {
		n.points[e.from].firstEdge = e.next
	}
	for _, atom := range n.entered[m.entered:] {
		n.history[atom] = n.history[atom][:len(n.history[atom])-1]
	}
	n.points, n.edges, n.delays, n.entered = n.points[:m.points], n.edges[:m.edges], n.delays[:m.delays], n.entered[:m.entered]
	n.passed, n.makespan, n.running = m.passed, m.makespan, m.running
}

// Add appends a whole step, with the events that it sets off. It returns the step's start.
func (n *Network) Add(d *task.Definition, duration expr.Interval, fired []*task.Event) (Point, bool) {
	p := n.footprints.of(d)
	start, ok := n.begin(d, p, duration, fired)
	return start, ok && (d.Durative == nil || n.enter(start+1, start, n.footprints.withEvents(p.end, fired)))
}

// Start appends the start of a durative step, which runs until End.
func (n *Network) Start(d *task.Definition, duration expr.Interval, fired []*task.Event) (Point, bool) {
	p := n.footprints.of(d)
	start, ok := n.begin(d, p, duration, fired)
	if !ok {
		return start, false
	}
	// All that is known of the end is said now, so that a step which cannot fit is refused at once.
	for _, t := range p.end {
		if !n.follow(start+1, start, t) || !n.precedeLiterals(start+1, t, true) {
			return start, false
		}
	}
	own := runningStep{start, p.end}
	for _, other := range n.running {
		if !n.outlast(own, other) || !n.outlast(other, own) {
			return start, false
		}
	}
	n.running = append(slices.Clip(n.running), own)
	return start, true
}

// End appends the end of the running step that has a start.
func (n *Network) End(start Point, fired []*task.Event) bool {
	i := slices.IndexFunc(n.running, func(r runningStep) bool { return r.start == start })
	touches := n.footprints.withEvents(n.running[i].end, fired)
	n.running = slices.Concat(n.running[:i], n.running[i+1:])
	return n.enter(start+1, start, touches)
}

// Pass appends the next of Windows.Rest.
func (n *Network) Pass(fired []*task.Event) bool {
	id := n.newPoint(nil, nil)
	p := &n.points[id]
	p.time, p.isLiteral = n.rules.Windows.Rest[n.passed].Time, true
	p.latest = p.time
	n.passed++
	return n.enter(id, id, n.footprints.withEvents(n.literals[n.passed-1], fired))
}

func (n *Network) begin(d *task.Definition, p *footprint, duration expr.Interval, fired []*task.Event) (Point, bool) {
	var starts, ends, during *times
	if s := p.slots; s != nil {
		starts, ends, during = &s.start, &s.end, &s.during
	}
	start, from, cause := n.newPoint(starts, nil), 0.0, noPoint
	if n.rules.Sequential {
		from, cause = n.makespan, start-1
	}
	if !n.raise(start, from, cause) {
		return start, false
	}
	if d.Durative != nil {
		end := n.newPoint(ends, during)
		brief := duration.Low <= pddl.Tolerance
		n.points[start].brief, n.points[end].brief = brief, brief
		ok := n.raise(end, n.points[start].time+duration.Low, start) && n.constrain(start, end, duration.Low)
		if !ok || !math.IsInf(duration.High, 1) && !n.constrain(end, start, -duration.High) {
			return start, false
		}
	}
	return start, n.enter(start, start, n.footprints.withEvents(p.start, fired))
}

// enter orders a happening of the step that has a start after what came before it in the sequence, and before the ends
// and the timed literals that are still to come.
func (n *Network) enter(id, start Point, touches []touch) bool {
	touches = n.withInvariants(touches)
	n.meter.Charge(6 + 3*len(touches) + 3*len(n.running))
	for _, t := range touches {
		if !n.follow(id, start, t) || !n.precedeLiterals(id, t, false) {
			return false
		}
		ever := t.ways
		if earlier := n.history[t.atom]; len(earlier) > 0 {
			ever |= earlier[len(earlier)-1].ever
		}
		n.history[t.atom], n.entered = append(n.history[t.atom], entry{id, t.ways, ever}), append(n.entered, t.atom)
	}
	for _, r := range n.running {
		var isOrdered, isApart bool
		for mine, theirs := range common(touches, r.end) {
			isOrdered, isApart = isOrdered || ordered[mine]&theirs != 0, isApart || apart[mine]&theirs != 0
		}
		if isOrdered && !n.constrain(id, r.start+1, n.gap(id, r.start+1, isApart)) {
			return false
		}
	}
	return true
}

func (n *Network) gap(a, b Point, interfere bool) float64 {
	p, q := &n.points[a], &n.points[b]
	if given := p.isLiteral && q.isLiteral; !given && (interfere || p.brief || q.brief) {
		return n.rules.Separation
	}
	return 0
}

// follow orders a happening after the earlier uses of an atom, back to where the rest is implied.
func (n *Network) follow(id, start Point, t touch) bool {
	for int(t.atom) >= len(n.history) {
		n.history = append(n.history, nil)
	}
	// These hold the ways of the uses that are known to come before this one, and to come the separation before it.
	var before, wellBefore ways
	for _, e := range slices.Backward(n.history[t.atom]) {
		if e.ever&(ordered[t.ways]&^before|apart[t.ways]&^wellBefore) == 0 {
			break
		}
		isBefore, isWellBefore := e.ways&before != 0 || e.point == id || e.point == start, e.ways&wellBefore != 0
		interferes := apart[t.ways]&e.ways != 0 && e.point != id && e.point != start
		if interferes && !isWellBefore || ordered[t.ways]&e.ways != 0 && !isBefore {
			if !n.constrain(e.point, id, n.gap(e.point, id, interferes)) {
				return false
			}
			isBefore, isWellBefore = true, interferes
		}
		if isWellBefore {
			wellBefore |= ordered[e.ways]
		}
		if isBefore || isWellBefore {
			before, wellBefore = before|ordered[e.ways], wellBefore|apart[e.ways]
		}
	}
	return true
}

// precedeLiterals keeps a happening before the timed literals that are to come and must follow it. With onlyBreaking,
// those are just the ones that would break its step's invariant.
func (n *Network) precedeLiterals(id Point, t touch, onlyBreaking bool) bool {
	p := &n.points[id]
	if n.passed == len(n.literals) || p.isLiteral {
		return true
	}
	for _, e := range n.coming[t.atom] {
		if int(e.point) < n.passed || ordered[t.ways]&e.ways == 0 || onlyBreaking && !breaks(e.ways, t.ways) {
			continue
		}
		latest := n.rules.Windows.Rest[e.point].Time - n.gap(id, id, apart[t.ways]&e.ways != 0)
		n.remember(id)
		p.latest = min(p.latest, latest)
	}
	return p.time <= p.latest+rounding
}

// breaks reports whether a change is sure to falsify what an invariant needs of the same fact.
func breaks(change, needs ways) bool {
	change &= changes
	return change == 1<<Delete && needs&holdsTrue != 0 || change == 1<<Add && needs&holdsFalse != 0
}

// outlast makes one running step end after another whose invariant its end would break.
func (n *Network) outlast(a, b runningStep) bool {
	for change, needs := range common(a.end, b.end) {
		if breaks(change, needs) {
			return n.constrain(b.start+1, a.start+1, 0)
		}
	}
	return true
}

// withInvariants has a happening that changes what a running step's invariant reads, other than as a plain fact, read
// the rest of it too. Such changes then keep the order in which the invariant was checked.
func (n *Network) withInvariants(touches []touch) []touch {
	var more []touch
	for _, r := range n.running {
		for mine, theirs := range common(touches, r.end) {
			if mine&changes == 0 || theirs&holds == 0 {
				continue
			}
			for _, t := range r.end {
				if t.ways&holds != 0 {
					more = append(more, touch{t.atom, 1 << Read})
				}
			}
			break
		}
	}
	if more == nil {
		return touches
	}
	return merged(append(more, touches...))
}

// common yields the ways in which two happenings use each atom that both touch.
func common(a, b []touch) func(yield func(mine, theirs ways) bool) {
	return func(yield func(mine, theirs ways) bool) {
		for i, j := 0, 0; i < len(a) && j < len(b); {
			switch {
			case a[i].atom < b[j].atom:
				i++
			case a[i].atom > b[j].atom:
				j++
			case !yield(a[i].ways, b[j].ways):
				return
			default:
				i, j = i+1, j+1
			}
		}
	}
}

// Since returns about when an atom last changed, and when it was last used at all. It looks only so far back.
func (n *Network) Since(atom Atom) (changed, used float64) {
	const farthest = 12
	uses := n.history[atom]
	for _, e := range slices.Backward(uses[max(len(uses)-farthest, 0):]) {
		time := n.points[e.point].time
		if used = max(used, time); e.ways&changes != 0 {
			return time, used
		}
	}
	if len(uses) > 0 && uses[len(uses)-1].ever&changes != 0 {
		changed = n.points[uses[max(len(uses)-farthest, 0)].point].time
	}
	return changed, used
}
