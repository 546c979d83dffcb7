package pddl

import (
	"cmp"
	"slices"
)

// timedAtom is a fact or a fluent at one time.
type timedAtom struct {
	time   float64
	fluent bool
	key    string
}

// readTimed reads `(at TIME LITERAL)`.
func (s *initialState) readTimed(n *node) {
	time, sound := s.constant(&n.items[1])
	switch {
	case !sound:
	case time < 0:
		s.errorf(n.items[1].place, "the time of a timed literal may not be negative")
	default:
		s.readLiteral(time+0, &n.items[2])
	}
}

func (s *initialState) readLiteral(time float64, n *node) {
	if !s.hasRoom(n) {
		return
	}
	var e *Effect
	switch at := s.position(n); n.head() {
	case "and":
		for i := range n.args() {
			s.readLiteral(time, &n.args()[i])
		}
	case "not":
		if s.hasArgs(n, 1) {
			e = s.factEffect(Delete, &n.items[1], at)
		}
	case "=":
		if s.hasArgs(n, 2) {
			fluent, sound := s.fluent(&n.items[1])
			if value, constant := s.constant(&n.items[2]); sound && constant {
				e = &Effect{Kind: Assign, At: at, Atom: fluent, Amount: &Number{Kind: Literal, At: at, Value: value}}
			}
		}
	default:
		e = s.factEffect(Add, n, at)
	}
	if e != nil {
		s.schedule(time, e)
	}
}

// schedule keeps one literal for each atom and time, by the rules of the initial state.
func (s *initialState) schedule(time float64, e *Effect) {
	atom := timedAtom{time, e.Kind == Assign, string(s.keyOf(e.Atom))}
	switch first := s.timed[atom]; {
	case first == nil:
		s.timed[atom] = e
		s.model.Timetable = append(s.model.Timetable, TimedLiteral{time, e})
	case first.Kind != e.Kind:
		s.warnf(e.At.place(), "%s is made both true and false at time %s, and is taken to be true",
			s.model.AtomText(s.model.Predicates, e.Atom, nil), numberText(time))
		first.Kind = Add
	case atom.fluent && first.Amount.Value != e.Amount.Value:
		s.warnf(e.At.place(), "%s already gets the value %s at time %s, which this one replaces",
			s.model.AtomText(s.model.Functions, e.Atom, nil), numberText(first.Amount.Value), numberText(time))
		*first = *e
	}
}

func (m *Model) sortTimetable() {
	slices.SortStableFunc(m.Timetable, func(a, b TimedLiteral) int { return cmp.Compare(a.Time, b.Time) })
}

// LiteralText writes the effect of a timed literal as `:init` has it.
func (m *Model) LiteralText(e *Effect) string {
	switch e.Kind {
	case Add:
		return m.AtomText(m.Predicates, e.Atom, nil)
	case Delete:
		return "(not " + m.AtomText(m.Predicates, e.Atom, nil) + ")"
	default:
		return "(= " + m.AtomText(m.Functions, e.Atom, nil) + " " + numberText(e.Amount.Value) + ")"
	}
}
