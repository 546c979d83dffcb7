package validate

import (
	"encoding/binary"
	"maps"
	"math"

	"github.com/mxplan/mxplan/internal/pddl"
)

// state holds the true facts and the defined fluents, each under the key of its ground atom.
type state struct {
	facts  map[string]bool
	values map[string]float64
}

func initialState(model *pddl.Model) state {
	s := state{make(map[string]bool, len(model.Facts)), make(map[string]float64, len(model.Values))}
	var key []byte
	for _, fact := range model.Facts {
		key = appendKey(key[:0], fact, nil)
		s.facts[string(key)] = true
	}
	for _, initial := range model.Values {
		key = appendKey(key[:0], initial.Fluent, nil)
		s.values[string(key)] = initial.Value
	}
	return s
}

func (s state) clone() state { return state{maps.Clone(s.facts), maps.Clone(s.values)} }

// value returns NaN for a fluent that is undefined.
func (s state) value(key string) float64 {
	if value, defined := s.values[key]; defined {
		return value
	}
	return math.NaN()
}

// binding gives the object in each variable's slot.
type binding []pddl.ObjectID

const unbound pddl.ObjectID = -1

func (b binding) object(term pddl.Term) pddl.ObjectID {
	switch {
	case term.Variable == nil:
		return term.Object
	case term.Variable.Slot < len(b):
		return b[term.Variable.Slot]
	default:
		return unbound
	}
}

func (b *binding) set(variable *pddl.Variable, object pddl.ObjectID) {
	for len(*b) <= variable.Slot {
		*b = append(*b, unbound)
	}
	(*b)[variable.Slot] = object
}

// firstUnbound returns an object variable that the expressions read and b leaves open, or nil.
func (b binding) firstUnbound(numbers []*pddl.Number) *pddl.Variable {
	for _, n := range numbers {
		for _, arg := range n.Atom.Args {
			if b.object(arg) == unbound {
				return arg.Variable
			}
		}
		if variable := b.firstUnbound(n.Args); variable != nil {
			return variable
		}
	}
	return nil
}

// A key is an atom's symbol and then its objects, in keyWidth bytes each.
const keyWidth = 4

func appendKey(key []byte, atom pddl.Atom, b binding) []byte {
	key = binary.LittleEndian.AppendUint32(key, uint32(atom.Symbol))
	for _, arg := range atom.Args {
		key = binary.LittleEndian.AppendUint32(key, uint32(b.object(arg)))
	}
	return key
}

// fluentName writes the fluent with the given key as the user would.
func fluentName(model *pddl.Model, key string) string { return atomName(model, model.Functions, key) }

func atomName(model *pddl.Model, symbols []pddl.Symbol, key string) string {
	return model.AtomText(symbols, atomOfKey(key), nil)
}

func keyField(key string, at int) int {
	return int(binary.LittleEndian.Uint32([]byte(key[at : at+keyWidth])))
}

func atomOfKey(key string) pddl.Atom {
	atom := pddl.Atom{Symbol: keyField(key, 0)}
	for i := keyWidth; i < len(key); i += keyWidth {
		atom.Args = append(atom.Args, pddl.Term{Object: pddl.ObjectID(keyField(key, i))})
	}
	return atom
}
