// Package repair builds and changes skeletons while keeping them logically valid.
//
// One repair serves every purpose. It finds the first condition that fails and either drops the
// stop or inserts the cheapest achiever of the condition, at the cheapest place. From the goal alone
// that builds a plan by cheapest insertion. After a move has removed or reordered stops, it is the
// "recreate" of a ruin-and-recreate, or large-neighbourhood, search. A remedy answers a flaw in the
// numbers in the same way.
package repair

import (
	"context"
	"math/rand/v2"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

// Editor changes one draft at a time. Each goroutine needs its own.
type Editor struct {
	// OnShortfall, unless nil, is told of each stop at which a comparison of discrete fluents fails.
	OnShortfall func(d skeleton.Draft, stop int)
	// Unsteered has edits lay out no steering steps.
	Unsteered bool

	ctx     context.Context
	index   *Index
	catalog *catalog.Catalog
	meter   *work.Meter
	dice    dice

	sequence *sequence
	inserter *inserter
	steerer  *steerer

	// dropping is the chance that the repair drops a stop rather than provide for it.
	dropping float64
	// local has the repair put an achiever with no site just before its use.
	// With retoggles it drops a toggle that fails, and so finds a new way to the next stop that is no toggle.
	local, retoggles bool
	// repeats lets a switch have a second turn in one period.
	// With rejoins, a change of mode that fails is made from the mode that holds.
	repeats, rejoins bool
	// Revisions begin among the stops from from up to to.
	from, to int
	// applied names the moves and remedies since the last Load.
	applied []string

	needed  task.LiteralSet
	missing []task.Literal
	bounds  []int
	scratch task.State
}

// NewEditor returns an editor that draws on the given source of chance.
func NewEditor(ctx context.Context, x *Index, atlas *terrain.Atlas, random *rand.Rand, meter *work.Meter) *Editor {
	c, d := x.catalog, dice{random}
	s := &sequence{start: c.Start, meter: meter}
	return &Editor{
		ctx: ctx, index: x, catalog: c, meter: meter, dice: d, needed: c.Task.NewLiteralSet(),
		sequence: s, inserter: newInserter(x, s, d, meter), steerer: &steerer{index: x, sequence: s, atlas: atlas, dice: d, meter: meter},
	}
}

// Draft returns the draft in hand, which is valid until the next edit. The caller may update its guess.
func (e *Editor) Draft() skeleton.Draft { return e.sequence.Draft }

// Applied names the moves and remedies that were made since the last Load.
func (e *Editor) Applied() []string { return e.applied }

// Load starts an edit of a copy of a draft.
func (e *Editor) Load(d skeleton.Draft) {
	e.sequence.load(d)
	e.applied = e.applied[:0]
	clear(e.inserter.banned)
	e.local = false
}

// Restore takes the edit back to an earlier draft, and keeps its record of what was applied.
func (e *Editor) Restore(d skeleton.Draft) { e.sequence.load(d) }

const (
	// A build may make baseRepairs, two for each operator up to operatorRepairs, and repairsPerGoal
	// for each condition of the goal. One that needs more is going round in circles.
	baseRepairs     = 100
	operatorRepairs = 1500
	repairsPerGoal  = 10
	// buildDropping lets a build take back an insertion now and then.
	buildDropping = 0.2
)

// Build makes a skeleton from nothing but a goal. Boldness, from 0 to 1, is how far it may stray
// from the cheapest choices.
func (e *Editor) Build(boldness float64) bool {
	goal := pick(e.dice, e.catalog.Goals)
	e.Load(skeleton.NewDraft(goal))
	e.setNoise(boldness)
	e.dropping = buildDropping
	return e.mend(e.buildAllowance(goal))
}

func (e *Editor) buildAllowance(goal *skeleton.Operator) int {
	conditions := len(goal.Needs) + len(goal.Pre.Choices) + len(goal.Counts)
	return baseRepairs + min(2*len(e.catalog.Operators), operatorRepairs) + repairsPerGoal*conditions
}

// Complete makes a skeleton of some operators and a goal, and mends it.
func (e *Editor) Complete(ops []*skeleton.Operator) bool {
	return e.Mend(skeleton.NewDraft(append(ops, pick(e.dice, e.catalog.Goals))...))
}

// Mend loads a draft and repairs its logic, and reports whether that succeeded.
func (e *Editor) Mend(d skeleton.Draft) bool {
	e.Load(d)
	e.setNoise(0)
	e.dropping = 0
	return e.mend(e.allowance())
}

// Without removes one stop and those that then fail, and reports whether the goal still holds.
func (e *Editor) Without(at int) bool {
	s := e.sequence
	s.remove(at, at+1)
	for at < s.Len() {
		switch op := s.op(at); {
		case op.Applies(s.stateAt(at)):
			at++
		case op.IsGoal():
			return false
		default:
			s.remove(at, at+1)
		}
	}
	e.prune()
	return true
}

// Journey estimates the length of the ways between the visits of the points that are steered. It is
// a cheap test of an order, before the dear one of solving for every step.
func (e *Editor) Journey() float64 { return e.steerer.journey() }

// setNoise sizes the random term in the price of an insertion, in typical legs.
func (e *Editor) setNoise(legs float64) { e.inserter.noise = legs * e.catalog.Scales.Length }
