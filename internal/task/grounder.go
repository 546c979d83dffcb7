package task

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// The limits on a ground task.
const (
	maxActions = 1_000_000
	maxEvents  = 1_000_000
	maxAtoms   = 5_000_000
	// maxConditionSize counts the tests in one condition, or the changes in one action's effects.
	maxConditionSize = 1_000_000
	maxTaskSize      = 20_000_000
	// maxCases bounds the combinations of conditional effects that one durative action's later
	// phases can depend on.
	maxCases = 1024
)

// constantBits sizes the cache of constants, for the data of some hundreds of objects.
const constantBits = 11

// LimitError says that the ground task would be larger than a stated limit.
type LimitError struct {
	// What names the things counted, in the plural.
	What  string
	Limit int
	// Where names the action, event or section that went past the limit.
	Where string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s goes past the limit of %d %s", e.Where, e.Limit, e.What)
}

// grounder holds what the stages of grounding share. After a failure, its loops end early and
// its results are to be thrown away.
type grounder struct {
	// focus, unless nil, leaves some actions out.
	focus      *Focus
	ctx        context.Context
	model      *pddl.Model
	predicates []relation
	functions  []relation
	rules      []*rule
	agenda     agenda
	queries    map[queryKey]*query
	// exact is set once the atoms' own flags say which of them change. Until then any atom of a
	// symbol that some schema changes may do so.
	exact bool
	// binding holds the object of each variable, by slot.
	binding []pddl.ObjectID
	tuple   []pddl.ObjectID
	looked  groundAtom
	fluents []*expr.Expr // one shared leaf for each fluent of the task
	clock   *expr.Expr   // nil unless the cost reads it
	// constants caches leaves by the hash of their value.
	constants [1 << constantBits]*expr.Expr
	// unvalued is set when some fluent of the task starts with no value.
	unvalued bool
	// timed is set when the model's plans have times.
	timed bool
	// narrowed becomes Task.Narrowed.
	narrowed bool
	memory   memory

	where                           string
	ticks, atoms, size, sizeAtStart int
	actions, events                 int
	err                             error
}

func newGrounder(ctx context.Context, m *pddl.Model) *grounder {
	g := &grounder{ctx: ctx, model: m, queries: map[queryKey]*query{}, err: ctx.Err()}
	g.predicates, g.functions = relations(m.Predicates), relations(m.Functions)
	for _, fact := range m.Facts {
		atom, _ := g.predicates[fact.Symbol].intern(g.objects(fact))
		atom.initial = true
	}
	for _, v := range m.Values {
		atom, _ := g.functions[v.Fluent.Symbol].intern(g.objects(v.Fluent))
		atom.initial, atom.value = true, v.Value
	}
	return g
}

func relations(symbols []pddl.Symbol) []relation {
	all := make([]relation, len(symbols))
	for i, symbol := range symbols {
		all[i].arity = symbol.Arity
	}
	return all
}

// running reports whether grounding may go on. It looks at the context now and then.
func (g *grounder) running() bool {
	if g.ticks++; g.ticks%1024 == 0 && g.err == nil {
		g.err = g.ctx.Err()
	}
	return g.err == nil
}

func (g *grounder) limit(count, limit int, what string) {
	if count > limit && g.err == nil {
		g.err = &LimitError{What: what, Limit: limit, Where: g.where}
	}
}

// begin names the part of the model that is ground next.
func (g *grounder) begin(where string) { g.where, g.sizeAtStart = where, g.size }

// grow counts one more test or change.
func (g *grounder) grow() {
	g.size++
	g.limit(g.size-g.sizeAtStart, maxConditionSize, "tests and changes in one ground condition or action")
	g.limit(g.size, maxTaskSize, "tests and changes in the ground task")
}

func (g *grounder) bind(v *pddl.Variable, object pddl.ObjectID) {
	for len(g.binding) <= v.Slot {
		g.binding = append(g.binding, 0)
	}
	g.binding[v.Slot] = object
}

// forEach binds the variables in every way until visit returns false, and reports whether it
// never did.
func (g *grounder) forEach(variables []*pddl.Variable, visit func() bool) bool {
	if len(variables) == 0 {
		return visit()
	}
	for _, object := range variables[0].Objects {
		g.bind(variables[0], object)
		if !g.running() || !g.forEach(variables[1:], visit) {
			return false
		}
	}
	return true
}

func (g *grounder) object(term pddl.Term) pddl.ObjectID {
	if term.Variable != nil {
		return g.binding[term.Variable.Slot]
	}
	return term.Object
}

// objects returns the atom's arguments under the binding. They are valid until the next call.
func (g *grounder) objects(atom pddl.Atom) []pddl.ObjectID {
	g.tuple = g.tuple[:0]
	for _, term := range atom.Args {
		g.tuple = append(g.tuple, g.object(term))
	}
	return g.tuple
}

// lookUp returns what is known of an atom under the binding. It is valid until the next call.
func (g *grounder) lookUp(all []relation, atom pddl.Atom) *groundAtom {
	r := &all[atom.Symbol]
	id := r.find(g.objects(atom))
	switch {
	case id < 0:
		g.looked = groundAtom{}
	case g.exact:
		return &r.atoms[id]
	default:
		g.looked = r.atoms[id]
	}
	if !g.exact {
		g.looked.raised, g.looked.lowered = r.raised, r.lowered
	}
	return &g.looked
}

// flips reports whether a fact can ever differ from what it is at the start.
func (a *groundAtom) flips() bool { return a.initial && a.lowered || !a.initial && a.raised }

// start returns a fluent's first value.
func (a *groundAtom) start() float64 {
	if a.initial {
		return a.value
	}
	return math.NaN()
}

// ActionName returns "(name object ...)", for messages.
func (t *Task) ActionName(a *Action) string { return groundName(t.Model, a.Schema.Name, a.Objects) }

func groundName(m *pddl.Model, head string, objects []pddl.ObjectID) string {
	var name strings.Builder
	name.Grow(len(head) + 2 + 8*len(objects))
	name.WriteByte('(')
	name.WriteString(head)
	for _, object := range objects {
		name.WriteByte(' ')
		name.WriteString(m.Objects[object].Name)
	}
	name.WriteByte(')')
	return name.String()
}
