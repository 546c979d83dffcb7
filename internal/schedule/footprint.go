package schedule

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// ways is a set of accesses, and of the uses that last from a step's start to its end. A lasting use orders
// happenings too, but asks for no separation.
type ways uint16

const (
	holdsTrue  ways = 1 << (Accesses + iota) // an invariant needs the fact
	holdsFalse                               // or needs it to be false
	holds                                    // an invariant or a rate reads the atom in some other way
	flows                                    // a continuous effect changes it

	changes = 1<<Add | 1<<Delete | 1<<Increase | 1<<Assign
)

// ordered gives for each set of ways those that must keep their order with it, and apart those of them that interfere.
var ordered, apart = clashTables()

func clashTables() (ordered, apart [2 * flows]ways) {
	pair := func(table *[2 * flows]ways, a, others ways) {
		table[a] |= others
		for rest := others; rest != 0; rest &= rest - 1 {
			table[rest&-rest] |= a
		}
	}
	for a := range Accesses {
		for b := range Accesses {
			if a.Clashes(b) {
				pair(&apart, 1<<a, 1<<b)
			}
		}
	}
	ordered = apart
	pair(&ordered, holdsTrue, 1<<Delete)
	pair(&ordered, holdsFalse, 1<<Add)
	pair(&ordered, holds, changes)
	pair(&ordered, flows, holds|1<<Read|1<<Assign)
	for set := range ways(len(ordered)) {
		if bits.OnesCount16(uint16(set)) > 1 {
			first := set & -set
			ordered[set], apart[set] = ordered[first]|ordered[set^first], apart[first]|apart[set^first]
		}
	}
	return ordered, apart
}

// touch holds all the ways in which a happening uses one atom.
type touch struct {
	atom Atom
	ways ways
}

// merged sorts touches by atom, and joins those of one atom.
func merged(touches []touch) []touch {
	slices.SortFunc(touches, func(a, b touch) int { return cmp.Compare(a.atom, b.atom) })
	kept := touches[:0]
	for _, t := range touches {
		if last := len(kept) - 1; last >= 0 && kept[last].atom == t.atom {
			kept[last].ways |= t.ways
		} else {
			kept = append(kept, t)
		}
	}
	return kept
}

// footprint is what the two ends of a step use, and the times that the timetable leaves them.
type footprint struct {
	start, end []touch
	slots      *Slots
}

// footprints works out each action's footprint when it is first asked for.
type footprints struct {
	task  *task.Task
	rules Rules
	known map[*task.Definition]*footprint
	fired map[*task.Event][]touch
	// watchers lists for each atom what else the events and constraints that read it read.
	watchers map[Atom][]Usage
	// atoms numbers by name those of the task, and after them those that grounding has folded away.
	atoms    map[atomName]Atom
	folded   int
	changing map[symbol]bool
	// passive holds the times of the timed literals that are no happenings of the network.
	passive map[Atom][]float64
	name    []byte
}

type atomName struct {
	fluent bool
	text   string
}

type symbol struct {
	function bool
	index    int
}

func newFootprints(t *task.Task, rules Rules) *footprints {
	f := &footprints{
		task: t, rules: rules, known: map[*task.Definition]*footprint{}, fired: map[*task.Event][]touch{},
		watchers: map[Atom][]Usage{}, atoms: make(map[atomName]Atom, Atoms(t)), changing: map[symbol]bool{}, passive: map[Atom][]float64{},
	}
	for i, name := range t.Facts {
		f.atoms[atomName{false, name}] = Atom(i)
	}
	for i, fluent := range t.Fluents {
		f.atoms[atomName{true, fluent.Name}] = Atom(len(t.Facts) + i)
	}
	for e := range pddl.Within[*pddl.Effect](slices.Concat(t.Model.Actions, t.Model.Events)...) {
		if e.Kind != pddl.When && e.Kind != pddl.ForEach {
			f.changing[symbol{e.Amount != nil, e.Atom.Symbol}] = true
		}
	}
	for _, literal := range t.Model.Timetable {
		e := literal.Effect
		f.changing[symbol{e.Amount != nil, e.Atom.Symbol}] = true
		atom := f.atom(e.Amount != nil, e.Atom, nil)
		if int(atom) >= Atoms(t) || int(atom) < len(t.Facts) && rules.Windows.Covers(task.Fact(atom)) {
			f.passive[atom] = append(f.passive[atom], literal.Time)
		}
	}
	if !rules.Unwatched {
		for _, e := range slices.Concat(t.Events, t.Forbidden) {
			if slices.ContainsFunc(e.When.True, func(f task.Fact) bool { return slices.Contains(e.When.False, f) }) {
				continue // it can never hold
			}
			reads := UsageOf(t, &e.When, nil)
			for _, use := range reads {
				f.watchers[use.Atom] = append(f.watchers[use.Atom], reads)
			}
		}
	}
	return f
}

func (f *footprints) of(d *task.Definition) *footprint {
	if known := f.known[d]; known != nil {
		return known
	}
	p := &footprint{start: f.written(f.happening(&d.Start.Pre, d.Start.Effects), d, task.AtStart)}
	if d.Durative != nil {
		p.end = f.written(f.happening(&d.Durative.End.Pre, d.Durative.End.Effects), d, task.AtEnd)
		for _, t := range f.lasting(d.Durative) {
			// What an invariant needs must be there by the start, and only then can it be told from what it forbids.
			atStart := t
			if t.ways&(holdsTrue|holdsFalse) != 0 {
				atStart.ways = holds
			}
			p.start, p.end = append(p.start, atStart), append(p.end, t)
		}
	}
	p.start, p.end = merged(p.start), merged(p.end)
	if p.slots = f.rules.Windows.Of(d); len(f.passive) > 0 {
		slots := *cmp.Or(p.slots, &anytime)
		slots.start, slots.end = f.clearOfLiterals(slots.start, p.start), f.clearOfLiterals(slots.end, p.end)
		p.slots = &slots
	}
	f.known[d] = p
	return p
}

func (f *footprints) clearOfLiterals(allowed times, touches []touch) times {
	for _, t := range touches {
		if apart[t.ways] != 0 {
			for _, time := range f.passive[t.atom] {
				allowed = allowed.intersect(allBut(time, f.rules.Separation))
			}
		}
	}
	return allowed
}

// happening counts what an event or a constraint reads as read by any happening that changes some of it, so that
// it sees those changes in the order in which they were checked.
func (f *footprints) happening(pre *task.Condition, effects []task.Effect) (touches []touch) {
	for _, use := range UsageOf(f.task, pre, effects) {
		touches = append(touches, touch{use.Atom, 1 << use.Access})
		if use.Access != Read {
			touches = f.watched(touches, use.Atom, 1<<Read)
		}
	}
	return merged(touches)
}

func (f *footprints) watched(touches []touch, changed Atom, how ways) []touch {
	for _, reads := range f.watchers[changed] {
		for _, use := range reads {
			touches = append(touches, touch{use.Atom, how})
		}
	}
	return touches
}

func (f *footprints) lasting(d *task.Durative) (touches []touch) {
	rest := d.Invariant
	if len(f.task.Axioms) == 0 {
		rest.True, rest.False = nil, nil
		for _, fact := range d.Invariant.True {
			touches = append(touches, touch{Atom(fact), holdsTrue})
		}
		for _, fact := range d.Invariant.False {
			touches = append(touches, touch{Atom(fact), holdsFalse})
		}
	}
	for _, use := range UsageOf(f.task, &rest, d.Flow) {
		if use.Access == Read {
			touches = append(touches, touch{use.Atom, holds})
		} else {
			touches = f.watched(append(touches, touch{use.Atom, flows}), use.Atom, holds)
		}
	}
	return touches
}

// withEvents returns a happening's touches with those of the events that it has set off.
func (f *footprints) withEvents(touches []touch, fired []*task.Event) []touch {
	if len(fired) == 0 {
		return touches
	}
	touches = slices.Clone(touches)
	for _, e := range fired {
		if f.fired[e] == nil {
			f.fired[e] = f.happening(&e.When, e.Effects)
		}
		touches = append(touches, f.fired[e]...)
	}
	return merged(touches)
}

// written appends the atoms that a phase mentions as it was written. Other validators count them all, while grounding
// folds away a fact that never changes its value, and a delete beside an add of the same fact.
func (f *footprints) written(touches []touch, d *task.Definition, phase int) []touch {
	binding := map[*pddl.Variable]pddl.ObjectID{}
	for _, v := range d.Schema.Parameters {
		if !v.Real {
			binding[v] = d.Objects[v.Slot]
		}
	}
	var use func(fluent bool, atom pddl.Atom, access Access)
	use = func(fluent bool, atom pddl.Atom, access Access) {
		if !f.changing[symbol{fluent, atom.Symbol}] {
			return
		}
		for _, arg := range atom.Args {
			if _, bound := binding[arg.Variable]; arg.Variable != nil && !bound {
				for _, binding[arg.Variable] = range arg.Variable.Objects {
					use(fluent, atom, access)
				}
				delete(binding, arg.Variable)
				return
			}
		}
		touches = append(touches, touch{f.atom(fluent, atom, binding), 1 << access})
	}
	own := d.Schema.Phases[phase]
	whole := &pddl.Effect{Kind: pddl.When, Condition: own.Condition, Parts: own.Effects}
	for node := range pddl.Within[pddl.Node](whole) {
		switch n := node.(type) {
		case *pddl.Formula:
			if n.Kind == pddl.Holds {
				use(false, n.Atom, Read)
			}
		case *pddl.Number:
			if n.Kind == pddl.Fluent {
				use(true, n.Atom, Read)
			}
		case *pddl.Effect:
			switch n.Kind {
			case pddl.Add:
				use(false, n.Atom, Add)
			case pddl.Delete:
				use(false, n.Atom, Delete)
			default:
			}
		}
	}
	return touches
}

func (f *footprints) atom(fluent bool, atom pddl.Atom, binding map[*pddl.Variable]pddl.ObjectID) Atom {
	m := f.task.Model
	symbols := m.Predicates
	if fluent {
		symbols = m.Functions
	}
	f.name = append(append(f.name[:0], '('), symbols[atom.Symbol].Name...)
	for _, arg := range atom.Args {
		object := arg.Object
		if arg.Variable != nil {
			object = binding[arg.Variable]
		}
		f.name = append(append(f.name, ' '), m.Objects[object].Name...)
	}
	name := atomName{fluent, string(append(f.name, ')'))}
	number, known := f.atoms[name]
	if !known {
		number = Atom(Atoms(f.task) + f.folded)
		f.folded++
		f.atoms[name] = number
	}
	return number
}
