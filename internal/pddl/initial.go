package pddl

import (
	"encoding/binary"
	"slices"

	"github.com/mxplan/mxplan/internal/source"
)

// initialState reads `:init` into the model, each fact and each fluent once.
type initialState struct {
	*loader
	facts   map[string]struct{}
	values  map[string]int  // indexes Model.Values
	ignored map[string]bool // undeclared functions already reported
	timed   map[timedAtom]*Effect
	denied  []deniedFact
	key     []byte
}

type deniedFact struct {
	Atom
	at place
}

func newInitialState(l *loader) *initialState {
	return &initialState{loader: l, ignored: map[string]bool{}, timed: map[timedAtom]*Effect{}}
}

// keyOf identifies a ground atom, in bytes that the next call overwrites.
func (s *initialState) keyOf(a Atom) []byte {
	s.key = binary.AppendUvarint(s.key[:0], uint64(a.Symbol))
	for _, arg := range a.Args {
		s.key = binary.AppendUvarint(s.key, uint64(arg.Object))
	}
	return s.key
}

func (s *initialState) read(n *node) {
	if s.facts == nil {
		s.reserve(n.args())
	}
	for i := 1; i < len(n.items) && !s.full(); i++ {
		item := &n.items[i]
		switch head, args := item.head(), item.args(); {
		case head == "=":
			s.readValue(item)
		case item.isEmpty():
		case head == "and":
			s.read(item)
		case head == "not" && len(args) == 1:
			if atom, sound := s.fact(&args[0]); sound {
				s.denied = append(s.denied, deniedFact{atom, item.place})
			}
		case head == "at" && len(args) == 2 && args[1].isList():
			s.readTimed(item)
		default:
			s.readFact(item)
		}
	}
}

// reserve sizes the tables at once, since growing them is much of the cost of a large problem.
func (s *initialState) reserve(items []node) {
	facts, values := 0, 0
	for i := range items {
		if head := items[i].head(); head == "=" {
			values++
		} else if head != "" {
			facts++
		}
	}
	s.facts, s.values = make(map[string]struct{}, facts), make(map[string]int, values)
	s.model.Facts, s.model.Values = make([]Atom, 0, facts), make([]InitialValue, 0, values+1)
}

func (s *initialState) readFact(n *node) {
	atom, sound := s.fact(n)
	if !sound {
		return
	}
	if s.facts[string(s.keyOf(atom))] = struct{}{}; len(s.facts) > len(s.model.Facts) {
		s.model.Facts = append(s.model.Facts, atom)
	}
}

func (s *initialState) readValue(n *node) {
	if !s.hasArgs(n, 2) {
		return
	}
	name, _ := split(&n.items[1])
	if !name.isList() && !name.isVariable() && !looksNumeric(name.text) && !s.isFunction(name.text) {
		s.ignore(name)
		return
	}
	fluent, sound := s.fluent(&n.items[1])
	value, constant := s.constant(&n.items[2])
	if !sound || !constant {
		return
	}
	key := s.keyOf(fluent)
	first, again := s.values[string(key)]
	if !again {
		s.values[string(key)] = len(s.model.Values)
		s.model.Values = append(s.model.Values, InitialValue{fluent, value})
	} else if old := &s.model.Values[first].Value; *old != value {
		s.warnf(n.place, "%s already has the value %s, which this one replaces",
			s.model.AtomText(s.model.Functions, fluent, nil), numberText(*old))
		*old = value
	}
}

func (s *initialState) ignore(function *node) {
	if s.ignored[function.text] {
		return
	}
	s.ignored[function.text] = true
	if d := s.report(source.Warning, function.place, "the function %s is not declared, so its values are ignored", *function); d != nil {
		d.Suggestion = source.Suggest(function.text, s.functions.names())
	}
}

// finish does what needs the whole of `:init`.
func (s *initialState) finish() {
	s.model.sortTimetable()
	for _, denied := range s.denied {
		if _, holds := s.facts[string(s.keyOf(denied.Atom))]; holds {
			s.warnf(denied.at, "%s is also listed as true, and is taken to be true", s.model.AtomText(s.model.Predicates, denied.Atom, nil))
		}
	}
	cost, declared := s.functions.index[totalCost]
	given := slices.ContainsFunc(s.model.Values, func(v InitialValue) bool { return v.Fluent.Symbol == cost })
	if declared && !given && s.model.Functions[cost].Arity == 0 {
		s.model.Values = append(s.model.Values, InitialValue{Fluent: Atom{Symbol: cost}})
	}
}
