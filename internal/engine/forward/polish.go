package forward

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// polisher passes over the best plan again and again. It cancels steps against later ones, drops
// steps, and looks for shortcuts with ever wider searches.
type polisher struct {
	*course
	judge  *judge
	walker *walker
	// shifts holds a signature of each action that only adds constants to fluents, and 0 for the
	// rest. The signature of two such actions together is the sum of theirs.
	shifts  []uint64
	byShift map[uint64]*task.Action

	pass    int
	changed bool // in the current round of passes
	// width is how many states a search for a shortcut may store.
	width int
	// ahead holds the plan's later states, by the hash of all but their stocks.
	ahead map[uint64]landmark
	local *store
}

// landmark is a state of the plan: the one before the step numbered index.
type landmark struct {
	index int
	cost  float64
}

// The passes, in the order in which they take turns.
const (
	cancelling = iota
	dropping
	shortcutting
	passCount
)

func newPolisher(s *space, j *judge, seed uint64) *polisher {
	p := &polisher{
		course: newCourse(s), judge: j, walker: newWalker(s.task, rand.New(rand.NewPCG(seed, 2))), width: 16,
		shifts: make([]uint64, len(s.task.Actions)), byShift: map[uint64]*task.Action{}, local: newStore(s, true),
	}
	for i, a := range s.task.Actions {
		if p.shifts[i] = s.shift(a); p.shifts[i] != 0 {
			p.byShift[p.shifts[i]] = a
		}
	}
	p.load(j.best())
	return p
}

func (s *space) shift(a *task.Action) (signature uint64) {
	if len(a.Params) > 0 || len(a.Effects) != 1 || len(a.Effects[0].Add)+len(a.Effects[0].Delete) > 0 {
		return 0
	}
	for _, u := range a.Effects[0].Updates {
		if s.task.Fluents[u.Fluent].Role != task.Guarded {
			continue
		}
		if u.Assign || u.Amount.Op != expr.Const {
			return 0
		}
		const resolution = 1 << 20
		signature += mix(1, uint64(u.Fluent)) * uint64(int64(math.Round(u.Amount.Value*resolution)))
	}
	return signature
}

func (p *polisher) spent() int         { return p.work + p.local.work + p.walker.work }
func (p *polisher) size() int          { return p.local.bytes() }
func (p *polisher) isConclusive() bool { return false }

func (p *polisher) advance(work int) bool {
	if steps, cost := p.judge.best(); isLower(cost, p.total) && (p.cursor == 0 || p.pass == shortcutting) {
		p.load(steps, cost)
		p.pass, p.width = cancelling, 16
	}
	for until := p.spent() + work; p.spent() < until && p.judge.wantsMore(); {
		p.work += 5
		if p.cursor >= len(p.steps) {
			return p.finishPass()
		}
		if p.improveHere() {
			p.changed = true
		} else {
			p.forward()
		}
	}
	// A long plan takes a while to check, so it is not handed on after every change.
	if len(p.steps) < 200 {
		p.submit()
	}
	return true
}

func (p *polisher) submit() {
	if p.judge.improves(p.total) && !p.judge.offer(slices.Clone(p.steps), p.total) {
		p.load(p.judge.best())
	}
}

func (p *polisher) finishPass() bool {
	p.submit()
	if p.pass = (p.pass + 1) % passCount; p.pass == 0 {
		const widest = 1 << 14
		if !p.changed {
			p.width = min(4*p.width, widest)
		}
		p.changed = false
	}
	p.rewind()
	p.ahead = nil
	return true
}

func (p *polisher) improveHere() bool {
	step := p.steps[p.cursor]
	// Within a run of one action, what fails for the first step fails for the others.
	repeated := p.cursor > 0 && p.steps[p.cursor-1].Action == step.Action && len(step.Params) == 0
	switch p.pass {
	case cancelling:
		return p.cancel()
	case dropping:
		return !repeated && p.drop()
	default:
		return p.shortcut()
	}
}

// cancel looks for a later step that undoes the one at the cursor, or that makes with it a change
// which a single action can.
func (p *polisher) cancel() bool {
	own := p.shifts[p.steps[p.cursor].Action.ID]
	const attempts = 3
	rest, tried := p.steps[p.cursor+1:], 0
	for i := 0; i < len(rest) && own != 0 && tried < attempts; i++ {
		p.work += 3
		other := p.shifts[rest[i].Action.ID]
		if other == 0 || i > 0 && rest[i].Action == rest[i-1].Action {
			continue
		}
		if own+other == 0 {
			if tried++; p.try(rest[:i], rest[i+1:]) {
				return true
			}
		} else if both := p.byShift[own+other]; both != nil {
			if tried++; p.try([]task.Step{{Action: both}}, rest[:i], rest[i+1:]) {
				return true
			}
		}
	}
	return false
}

// survey fills ahead.
func (p *polisher) survey() {
	p.ahead = make(map[uint64]landmark, len(p.steps)-p.cursor)
	p.state.CopyFrom(p.at)
	for i := p.cursor; i < len(p.steps); i++ {
		p.apply(&p.state, p.steps[i])
		key, _ := p.hashes(p.state)
		p.work += 20 + len(p.state.Values)
		p.ahead[key] = landmark{index: i + 1, cost: p.cost(p.state)}
	}
}

// shortcut searches breadth first from the cursor for a cheaper way to a later state of the plan.
func (p *polisher) shortcut() bool {
	if p.ahead == nil {
		p.survey()
	}
	local, w := p.local, p.walker
	local.clear()
	w.begin(-1, p.at)
	local.add(p.at, -1, &w.trail)
	for from := int32(0); int(from) < len(local.nodes) && len(local.nodes) < p.width && p.judge.wantsMore(); from++ {
		state := local.state(from)
		p.work += len(p.task.Actions)
		for i, a := range p.task.Actions {
			if guard := p.guards[i]; guard >= 0 && !state.Facts.Has(guard) || isSampled(a) {
				continue
			}
			if p.work += 8; len(a.Params) == 0 && !a.Phases[0].Pre.Holds(state, nil) {
				continue
			}
			w.begin(from, state)
			if !w.Step(a, noAim) {
				continue
			}
			if id := local.add(w.state, from, &w.trail); id >= 0 && p.rejoin(id) {
				p.ahead = nil
				return true
			}
		}
	}
	return false
}

// rejoin tries to go on with the plan from a node of the local search.
func (p *polisher) rejoin(id int32) bool {
	key, _ := p.hashes(p.local.state(id))
	later, found := p.ahead[key]
	if !found || later.index <= p.cursor || !isLower(p.local.nodes[id].cost, later.cost) {
		return false
	}
	return p.try(p.local.path(id), p.steps[later.index:])
}
