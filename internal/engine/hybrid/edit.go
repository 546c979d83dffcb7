package hybrid

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
)

// draft is a plan without its Finish, while it is edited. The happenings have times of their own, so that one can
// be moved while the others stay.
type draft struct {
	*planner
	items []item
	end   float64
}

type item struct {
	operator int
	time     float64
	params   []float64
}

// edits are the ways to change a draft at one of its items.
var edits = []struct {
	name  string
	apply func(d *draft, at int)
}{
	{"drop", (*draft).drop},
	{"cut", (*draft).cut},
	{"repeat", (*draft).repeat},
	{"insert", (*draft).insert},
	{"replace", (*draft).replace},
	{"swap", (*draft).swap},
	{"move", (*draft).move},
}

// mostEdits caps those that are made at once. A switch often needs another that undoes it.
const mostEdits = 3

// mostDelay is how long an edited plan may wait for an event, as a multiple of its length.
const mostDelay = 4

// edited returns a plan with a few random edits, and which those were. Its continuous atoms may well fail. It is nil if
// anything else does.
func (p *planner) edited(plan []automaton.Happening) (_ []automaton.Happening, made []int) {
	d := &draft{planner: p}
	for _, h := range plan {
		if d.end += h.Wait; h.Operator != p.model.Finish {
			d.items = append(d.items, item{h.Operator, d.end, h.Params})
		}
	}
	waits := plan[len(plan)-1].Wait > p.model.Separation
	kind := p.random.IntN(len(edits))
	for range 1 + p.random.IntN(mostEdits) {
		if len(d.items) == 0 {
			d.insert(0)
			continue
		}
		edits[kind].apply(d, p.random.IntN(len(d.items)))
		slices.SortStableFunc(d.items, func(a, b item) int { return cmp.Compare(a.time, b.time) })
		if made = append(made, kind); p.random.IntN(2) == 0 {
			kind = p.random.IntN(len(edits))
		}
	}
	plan, now := nil, 0.0
	for _, it := range d.items {
		plan, now = append(plan, automaton.Happening{Operator: it.operator, Wait: it.time - now, Params: it.params}), it.time
	}
	last := automaton.Happening{Operator: p.model.Finish}
	if waits {
		last.Wait = max(d.end-now, 0)
	}
	p.meter.Charge(40 + 10*len(plan))
	if plan = append(plan, last); !p.sim.Await(plan, mostDelay*d.end) {
		return nil, made
	}
	return plan, made
}

// partner returns the other end of an item's step, or -1.
func (d *draft) partner(at int) int {
	op, direction := &d.model.Operators[d.items[at].operator], 1
	if op.IsEnd {
		direction = -1
	}
	for i := at + direction; op.Partner >= 0 && i >= 0 && i < len(d.items); i += direction {
		if d.items[i].operator == op.Partner {
			return i
		}
	}
	return -1
}

// drop takes out a step.
func (d *draft) drop(at int) {
	other := d.partner(at)
	d.items = slices.Delete(d.items, max(at, other), max(at, other)+1)
	if other >= 0 {
		d.items = slices.Delete(d.items, min(at, other), min(at, other)+1)
	}
}

// cut takes out a run of happenings, with the time that they take.
func (d *draft) cut(at int) {
	const longest = 6
	to := min(at+1+d.random.IntN(longest), len(d.items))
	saved := d.items[to-1].time - d.items[at].time
	for i := to; i < len(d.items); i++ {
		d.items[i].time -= saved
	}
	d.items, d.end = slices.Delete(d.items, at, to), d.end-saved
}

// repeat takes a happening twice.
func (d *draft) repeat(at int) { d.items = slices.Insert(d.items, at, d.items[at]) }

// insert adds a random step, with an item or at a random time.
func (d *draft) insert(at int) {
	time := d.end * d.random.Float64()
	if at < len(d.items) && d.random.IntN(2) == 0 {
		time = d.items[at].time
	}
	d.add(min(at+d.random.IntN(2), len(d.items)), time)
}

func (d *draft) replace(at int) {
	time := d.items[at].time
	d.drop(at)
	d.add(min(at, len(d.items)), time)
}

func (d *draft) add(at int, time float64) {
	if d.model.Finish == 0 {
		return
	}
	operator := d.random.IntN(d.model.Finish)
	if d.model.Operators[operator].IsEnd {
		operator = d.model.Operators[operator].Partner
	}
	op := &d.model.Operators[operator]
	added := item{operator: operator, time: time}
	for _, p := range op.Params {
		added.params = append(added.params, d.draw(p.Bounds))
	}
	if d.items = slices.Insert(d.items, at, added); op.Partner >= 0 {
		duration := op.Definition.Params[len(op.Definition.Params)-1].Clamp(max(d.end-time, 0) * d.random.Float64())
		d.items = append(d.items, item{operator: op.Partner, time: time + duration})
	}
}

// swap exchanges the places of two neighbours.
func (d *draft) swap(at int) {
	if at > 0 {
		a, b := &d.items[at-1], &d.items[at]
		*a, *b = item{b.operator, a.time, b.params}, item{a.operator, b.time, a.params}
	}
}

// move puts a happening beside another, and takes the other end of its step along half the time.
func (d *draft) move(at int) {
	moved, to := d.items[at], d.random.IntN(len(d.items))
	if other := d.partner(at); other >= 0 && d.random.IntN(2) == 0 {
		d.items[other].time = max(d.items[other].time+d.items[to].time-moved.time, 0)
	}
	moved.time = d.items[to].time
	d.items = slices.Insert(slices.Delete(d.items, at, at+1), to, moved)
}
