package skeleton

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// Editor changes one skeleton at a time. Each goroutine needs its own.
type Editor struct {
	*Index
	// Stops is the skeleton being edited.
	Stops refine.Skeleton
	// Work counts effort in the units of refine.Refiner.Work.
	Work int

	ctx       context.Context
	random    *rand.Rand
	wayfinder Wayfinder
	// fresh marks the stops that this edit put in or moved, which the repair must not drop.
	fresh []bool
	// loaded is the length of the skeleton before the edit.
	loaded int
	// noise is the size of the random term in the price of an insertion, and dropping the chance
	// that the repair drops a stop rather than provide for it.
	noise, dropping float64
	// shunned raises the price of operators whose sites proved out of reach.
	shunned map[*analysis.Operator]float64

	// states holds the state before each stop. Those up to known are current.
	states []task.State
	known  int
	// needed is scratch space for prune, and the rest for one insertion.
	needed   literalSet
	demands  []demand
	ever     task.FactSet
	tracks   []track
	supplies []supply
	missing  []literal
	scratch  task.State
	blockEnd []int
}

// NewEditor returns an editor that draws on the given source of chance.
func NewEditor(ctx context.Context, x *Index, random *rand.Rand, wayfinder Wayfinder) *Editor {
	return &Editor{
		Index: x, ctx: ctx, random: random, wayfinder: wayfinder, shunned: map[*analysis.Operator]float64{},
		tracks: make([]track, len(x.Points)), needed: make(literalSet, len(x.providers)/64+1),
	}
}

// Load starts an edit of a copy of a skeleton.
func (e *Editor) Load(s refine.Skeleton) {
	same := 0
	for same < min(len(s), len(e.Stops)) && s[same].Op == e.Stops[same].Op {
		same++
	}
	e.Stops = append(e.Stops[:0], s...)
	e.fresh = slices.Grow(e.fresh[:0], len(s))[:len(s)]
	clear(e.fresh)
	e.touch(same)
	e.Work, e.loaded = e.Work+len(s), len(s)
}

// Build makes a skeleton from nothing but a goal. Boldness, from 0 to 1, is how far it may stray
// from the cheapest choices.
func (e *Editor) Build(boldness float64) bool {
	e.Load(refine.Skeleton{{Op: pick(e, e.Goals)}})
	e.noise, e.dropping = boldness*e.Length, 0.2
	goal := e.Stops[0].Op
	return e.mend(100 + min(2*len(e.Operators), 1500) + 10*(len(e.needs[goal.ID])+len(goal.Pre.Choices)+len(goal.Counts)))
}

// Complete ends some stops with a goal, and mends them.
func (e *Editor) Complete(stops refine.Skeleton) bool {
	e.Load(append(stops, refine.Stop{Op: pick(e, e.Goals)}))
	e.noise, e.dropping = 0, 0
	return e.mend(e.allowance())
}

func pick[T any](e *Editor, from []T) T { return from[e.random.IntN(len(from))] }

func (e *Editor) chance(p float64) bool { return e.random.Float64() < p }

// touch notes that the stop at a place has changed, and so the states after it.
func (e *Editor) touch(at int) { e.known = min(e.known, at) }

func (e *Editor) insert(at int, stops ...refine.Stop) {
	e.Stops = slices.Insert(e.Stops, at, stops...)
	e.fresh = slices.Insert(e.fresh, at, slices.Repeat([]bool{true}, len(stops))...)
	e.touch(at)
}

func (e *Editor) remove(from, to int) {
	e.Stops, e.fresh = slices.Delete(e.Stops, from, to), slices.Delete(e.fresh, from, to)
	e.touch(from)
}

// stateAt returns the facts and discrete fluents before a stop, whether or not those before it apply.
func (e *Editor) stateAt(at int) task.State {
	for len(e.states) <= at {
		e.states = append(e.states, e.Start.Clone())
	}
	for ; e.known < at; e.known++ {
		next := &e.states[e.known+1]
		next.CopyFrom(e.states[e.known])
		e.Stops[e.known].Op.Advance(*next)
		e.Work += 2 + (len(next.Facts)+len(next.Values))/32
	}
	return e.states[at]
}

// literalSet holds one bit for each literal.
type literalSet []uint64

func (s literalSet) has(l literal) bool { return s[l>>6]>>(l&63)&1 == 1 }

func (s literalSet) add(l literal) { s[l>>6] |= 1 << (l & 63) }

func (s literalSet) remove(l literal) { s[l>>6] &^= 1 << (l & 63) }

// addNeeds adds the literals of a condition, and of the first alternative that holds in each choice.
func (s literalSet) addNeeds(c *task.Condition, facts task.FactSet) {
	for _, f := range c.True {
		s.add(holding(f))
	}
	for _, f := range c.False {
		s.add(failing(f))
	}
	for _, choice := range c.Choices {
		for i := range choice {
			if analysis.Permits(&choice[i], facts) {
				s.addNeeds(&choice[i], facts)
				break
			}
		}
	}
}
