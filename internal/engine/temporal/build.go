package temporal

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/work"
)

// wish is an entry of a draft: a move to take if it is allowed, and what to search for if it is not.
type wish struct {
	// move has the operator noMove if only the target counts.
	move
	role role
	// target is what the deed, or the deed that the means leads to, is there for. The wish lapses if that holds.
	target heuristic.Target
	// insists has the search go for what the move needs, and not for its target by any way.
	insists bool
	// floats has the move taken at the first chance from here on, and otherwise left to a later wish.
	floats bool
	// These describe the plan that the draft came from: whether the move was on a critical path, and the places of its
	// owner and of the user of its target.
	critical    bool
	owner, user int
}

const noMove = -1

// wishes returns the draft of the walker's plan.
func (a *annealer) wishes() []wish {
	a.trace()
	critical, draft := a.network.Critical(), make([]wish, a.depth())
	for i, e := range slices.Backward(a.links.entries) {
		f := &a.frames[i+1]
		op := &a.operators[f.operator]
		draft[i] = wish{move: f.move, role: e.role, owner: int(e.owner), user: len(draft)}
		w := &draft[i]
		w.critical = w.critical || op.kind != timedLiteral && (critical[f.start] || op.Schema.Durative && critical[f.start+1])
		switch e.role {
		case deed:
			w.target, w.user = a.estimator.Literal(e.purpose), int(e.user)
		case means:
			draft[e.owner].critical = draft[e.owner].critical || w.critical
			if owner := &a.links.entries[e.owner]; owner.role == deed && !owner.purpose.In(f.state.Facts) && !owner.purpose.In(a.frames[i].state.Facts) {
				w.target = draft[e.owner].target
			}
		case chore:
		}
	}
	return draft
}

const (
	// A search for one wish may take mendEstimates, and one for the rest of a plan finishEstimates. One part in
	// patientShare of the work goes to builds that have patientFactor times as many.
	mendEstimates, finishEstimates = 8, 16
	patientShare, patientFactor    = 7, 24
	// longestSearch bounds one whose estimates are dear, or whose successors are not new.
	longestSearch = 100 * work.Millisecond
	// patientFailures is how many searches of such a build may fail. Any other ends at the first.
	patientFailures = 2
)

// noises are the amounts by which a build may shake the prices.
var noises = [...]float32{0, 0.1, 0.4, 1.5}

// build makes the walker's plan from a draft, and reports whether it could. It gives up once the cost passes a bound.
func (a *annealer) build(draft []wish, bound float64) bool {
	if a.network.Lenient || !a.rising {
		bound = math.Inf(1)
	}
	e := a.estimator
	e.Prices, e.Haste = a.priceLists[a.random.IntN(len(a.priceLists))], float32(a.timeWeight)
	e.Noise, e.Salt = noises[a.random.IntN(len(noises))], a.random.Uint32()
	how, allowance := style{lookahead: true, soonest: a.random.IntN(2) == 0, urgency: a.timeWeight * a.random.Float64()}, 1
	failures := patientFailures
	if before := a.meter.Spent(); a.patientWork*patientShare < before {
		how.lookahead, allowance = a.random.IntN(2) == 0, patientFactor
		failures = 0
		defer func() { a.patientWork += a.meter.Spent() - before }()
	}
	search := func(target heuristic.Target, estimates int, how style) bool {
		depth := a.depth()
		a.begin(target, bound, how)
		if a.estimates = estimates * allowance; a.search.advance(a.meter.Allow(longestSearch)) == found {
			return true
		}
		a.rewind(depth)
		return false
	}
	// Estimates that mind the time turn from one idle helper to the next, so one that only counts steps is the surer guide.
	reach := func(target heuristic.Target, estimates int) bool {
		if search(target, estimates/2, how) {
			return true
		}
		defer func(prices []float32, haste float32) { e.Prices, e.Haste = prices, haste }(e.Prices, e.Haste)
		e.Prices, e.Haste = a.plainPrices, 0
		return search(target, estimates, style{lookahead: true})
	}
	same := 0
	for same < min(len(draft), a.depth()) && a.frames[same+1].move == draft[same].move && !draft[same].floats {
		same++
	}
	a.rewind(same)
	var floating []wish
	mendsChores := a.random.IntN(2) == 0
	for _, w := range draft[same:] {
		if w.floats {
			floating = append(floating, w)
		}
		for w.role != means && len(floating) > 0 && a.take(floating[0].move) {
			floating = floating[1:]
		}
		if i := slices.IndexFunc(floating, func(f wish) bool { return f.move == w.move }); w.insists && !w.floats {
			if i < 0 && slices.ContainsFunc(draft, func(f wish) bool { return f.floats && f.move == w.move }) {
				continue
			}
			floating = floating[i+1:]
		}
		switch {
		case w.floats || w.target != nil && e.Meets(a.State(), w.target):
		case w.operator != noMove && a.take(w.move):
			for len(floating) > 0 && a.take(floating[0].move) {
				floating = floating[1:]
			}
		case w.role == means || w.role == chore && !w.insists && (!mendsChores || a.operators[w.operator].kind != wholeStep):
		case w.target != nil && !w.insists:
			if !reach(w.target, mendEstimates) {
				failures++
			}
		default:
			if needs, _ := e.Needs(int(w.operator)); len(needs) == 0 || !reach(needs, mendEstimates) || !a.take(w.move) {
				failures++
			}
		}
		if failures > patientFailures || a.stopped() || a.cost() >= bound {
			return false
		}
	}
	return reach(nil, finishEstimates)
}
