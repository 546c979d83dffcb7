package hybrid

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// The queues of a search, which take turns.
const (
	// byEstimate ranks a node by its own estimate, which finds the moment at which to act.
	byEstimate = iota
	// byOutlook ranks it by the best estimate that waiting leads to, which finds the operators that change the course.
	byOutlook
	// byFocus does the same with the estimate's focus.
	byFocus
	// byCell ranks it by how often its cell has been seen, which leaves a plateau.
	byCell
	queueCount
)

// turns gives the order in which the queues are served.
var turns = []int{byEstimate, byOutlook, byFocus, byEstimate, byOutlook, byFocus, byCell}

const (
	// A node that is no better than an earlier one of its cell loses cellPenalty times the root of their number.
	cellPenalty = 0.15
	// A node loses retryPenalty with each operator that is tried there, and idlePenalty once no helpful one is left.
	retryPenalty, idlePenalty = 0.01, 0.05
	// paramDraws is how often an operator with real parameters is tried at a node.
	paramDraws = 3
	// mostRepeats caps the times that an operator is taken at once.
	mostRepeats = 24
	// keepWaiting stands among a node's operators for a further survey from there.
	keepWaiting = -1
)

// history is a plan so far, by its last happening.
type history struct {
	earlier  *history
	operator int
	time     float64
	params   []float64
}

func (h *history) plan() (plan []automaton.Happening) {
	for ; h != nil; h = h.earlier {
		wait := h.time
		if h.earlier != nil {
			wait -= h.earlier.time
		}
		plan = append(plan, automaton.Happening{Operator: h.operator, Wait: wait, Params: h.params})
	}
	slices.Reverse(plan)
	return plan
}

// node is a moment at which a happening may come.
type node struct {
	state   task.State
	history *history
	estimate
	// untried holds the operators that are left, the next one last, once listed is set.
	untried []int
	listed  bool
	// paused is set where a survey stopped with more to come, and fresh where one began.
	paused, fresh bool
}

// cell is what is known of the nodes that agree in all that is discrete.
type cell struct {
	best   keys
	visits int
}

// search is one run of the best-first search.
type search struct {
	*planner
	style
	nodes  []*node
	queues [queueCount]engine.Queue
	shots  engine.Queue
	cells  map[uint64]*cell
	// seen holds the least cost of each state, and aimed counts the shots at each target.
	seen   map[uint64]float64
	aimed  map[uint64]int
	pushes uint32
	// found is a plan, once there is one.
	found []automaton.Happening
}

// style is what differs between runs.
type style struct {
	// mostMarks is how far a survey looks ahead.
	mostMarks int
	// shotShare is the most of the work that goes to shooting.
	shotShare float64
	// noise is the most by which a key is raised at random.
	noise float64
	// costWeight is that of the cost beside the estimate, and no node may cost as much as ceiling.
	costWeight, ceiling float64
}

// run searches on from the beginning of a plan. It returns a whole plan or nil, and whether it ran out of nodes.
func (p *planner) run(prefix []automaton.Happening, how style, allowance work.Amount) (plan []automaton.Happening, exhausted bool) {
	s := &search{planner: p, style: how, cells: map[uint64]*cell{}, seen: map[uint64]float64{}, aimed: map[uint64]int{}}
	budget, began := p.meter.Allow(allowance), p.meter.Spent()
	s.resume(prefix)
	var shooting work.Amount
	for turn := 0; s.found == nil && budget.Lasts() && p.lasts() && len(s.nodes) < p.mostNodes; turn++ {
		isEmpty := !slices.ContainsFunc(s.queues[:], func(q engine.Queue) bool { return len(q) > 0 })
		before := p.meter.Spent()
		switch {
		case len(s.shots) > 0 && (isEmpty || float64(shooting) <= s.shotShare*float64(before-began)):
			s.shoot(s.shots.Pop())
			shooting += p.meter.Spent() - before
		case isEmpty:
			return nil, true
		default:
			s.serve(turns[turn%len(turns)])
		}
	}
	return s.found, false
}

// resume replays some happenings, and goes on from there.
func (s *search) resume(plan []automaton.Happening) {
	state, fault := s.sim.Start()
	var past *history
	for _, h := range plan {
		if !fault.Stops() {
			fault = s.sim.Advance(state, s.model.Now(state)+h.Wait)
		}
		if !fault.Stops() {
			fault = s.sim.Take(state, h.Operator, h.Params)
		}
		past = &history{past, h.Operator, s.model.Now(state), h.Params}
	}
	switch {
	case fault.Stops():
		s.record.noteFault(fault)
	case past != nil && past.operator == s.model.Finish:
		s.found = plan
	default:
		s.coast(state, past)
	}
}

// serve tries one operator at the best node of a queue.
func (s *search) serve(queue int) {
	q := &s.queues[queue]
	if len(*q) == 0 {
		return
	}
	entry := q.Pop()
	n := s.nodes[entry.Node]
	if s.meter.Charge(10); !n.listed {
		s.list(n)
	}
	if len(n.untried) == 0 {
		return
	}
	operator := n.untried[len(n.untried)-1]
	if n.untried = n.untried[:len(n.untried)-1]; len(n.untried) > 0 {
		entry.Key += retryPenalty
		if queue == byCell {
			entry.Key++
		} else if queue == byEstimate && !n.isHelpful(n.untried[len(n.untried)-1]) {
			entry.Key += idlePenalty
		}
		q.Push(entry)
	}
	if operator == keepWaiting {
		s.coast(n.state.Clone(), n.history)
	} else {
		s.expand(n, operator)
		if s.model.IsDial(operator) {
			s.repeat(n, operator)
		}
	}
}

func (n *node) isHelpful(operator int) bool {
	_, planned := slices.BinarySearch(n.operators, operator)
	return planned || operator == keepWaiting && n.paused
}

// list puts a node's operators in a random order, with the helpful ones first.
func (s *search) list(n *node) {
	var idle, helpful []int
	add := func(operator int) {
		if n.isHelpful(operator) {
			helpful = append(helpful, operator)
		} else {
			idle = append(idle, operator)
		}
	}
	for i := range s.model.Finish {
		op := &s.model.Operators[i]
		if len(op.Params) == 0 && s.model.Holds(&op.Pre, n.state) {
			add(i)
		} else if len(op.Params) > 0 && s.model.MayHold(&op.Pre, n.state) {
			for range paramDraws {
				add(i)
			}
		}
	}
	if n.paused {
		add(keepWaiting)
	} else if n.fresh {
		n.untried = []int{keepWaiting}
	}
	for _, list := range [][]int{idle, helpful} {
		s.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		n.untried = append(n.untried, list...)
	}
	n.listed = true
	s.meter.Charge(20 + s.model.Finish)
}

// expand takes an operator as soon after a node as it may come. It returns the outlook from there.
func (s *search) expand(n *node, operator int) keys {
	state, next, ok := s.take(n, operator)
	if !ok {
		return noKeys()
	}
	return s.coast(state, next)
}

// repeat takes an operator several times running, as one turns a dial, if it stays applicable.
func (s *search) repeat(n *node, operator int) {
	turned := node{state: n.state, history: n.history}
	times, taken := int(2*math.Pow(mostRepeats/2, s.random.Float64())), 0
	for ; taken < times && s.model.Holds(&s.model.Operators[operator].Pre, turned.state); taken++ {
		state, next, ok := s.take(&turned, operator)
		if !ok {
			break
		}
		turned.state, turned.history = state, next
	}
	if taken > 1 {
		s.coast(turned.state, turned.history)
	}
}

func (s *search) take(n *node, operator int) (task.State, *history, bool) {
	state := n.state.Clone()
	next := &history{earlier: n.history, operator: operator, time: s.earliest(n, operator)}
	fault := s.sim.Advance(state, next.time)
	if !fault.Stops() {
		next.params = s.drawParams(&s.model.Operators[operator], state)
		fault = s.sim.Take(state, operator, next.params)
	}
	s.record.noteFault(fault)
	return state, next, !fault.Stops()
}

func (s *search) earliest(n *node, operator int) float64 {
	now, separation := s.model.Now(n.state), s.model.Separation
	for h := n.history; h != nil && h.time+separation > now; h = h.earlier {
		if s.model.Interfere(h.operator, operator) {
			return s.model.Earliest(n.state, operator, h.time+separation)
		}
	}
	return s.model.Earliest(n.state, operator, now)
}

// keys holds one for each queue that ranks by an estimate.
type keys [byCell]float64

func noKeys() keys { return keys{math.Inf(1), math.Inf(1), math.Inf(1)} }

// after returns a node's keys, with the outlooks of a later one where those are better.
func (k keys) after(later keys) keys {
	return keys{k[byEstimate], min(k[byOutlook], later[byOutlook]), min(k[byFocus], later[byFocus])}
}

// enqueue files a node in each queue.
func (s *search) enqueue(n *node, own keys) {
	hash := n.cell
	for _, f := range s.discrete {
		hash = mix(hash, math.Float64bits(n.state.Values[f]))
	}
	c := s.cells[hash]
	if c == nil {
		c = &cell{best: noKeys()}
		s.cells[hash] = c
	}
	const leastGain = 1e-3
	for queue, key := range own {
		if key < c.best[queue]-leastGain {
			c.best[queue] = key
		} else {
			key += cellPenalty * math.Sqrt(float64(c.visits))
		}
		s.push(&s.queues[queue], key+s.noise*s.random.Float64(), len(s.nodes), 0)
	}
	s.push(&s.queues[byCell], float64(c.visits)+s.random.Float64(), len(s.nodes), 0)
	c.visits++
	s.nodes = append(s.nodes, n)
}

func (s *search) push(q *engine.Queue, key float64, node, operator int) {
	s.pushes++
	q.Push(engine.Entry{Key: float32(key), Order: s.pushes, Node: int32(node), Action: int32(operator)})
	s.meter.Charge(5)
}

// isNew reports whether no state that differs only in rounding was reached as cheaply.
func (s *search) isNew(state task.State, cost float64) bool {
	const resolution = 1e6
	hash := uint64(1)
	for _, word := range state.Facts {
		hash = mix(hash, word)
	}
	for _, f := range s.telling {
		hash = mix(hash, math.Float64bits(math.Round(state.Values[f]*resolution)+0))
	}
	s.meter.Charge(8 + len(s.telling)/2)
	if least, known := s.seen[hash]; known && (s.costWeight == 0 || !(cost < least-1/resolution)) {
		return false
	}
	s.seen[hash] = cost
	return true
}

// shoot moves all the times before a node, so that the continuous atoms of an operator or an event come to hold there.
func (s *search) shoot(target engine.Entry) {
	n, operator := s.nodes[target.Node], int(target.Action)
	last := &history{n.history, operator, s.earliest(n, operator), s.drawParams(&s.model.Operators[operator], n.state.Clone())}
	p, ok := s.optimiser.restore(last.plan(), usualMargin)
	if ok && operator > s.model.Finish { // the event needs no help to fire
		p.plan = p.plan[:len(p.plan)-1]
	}
	if ok {
		s.resume(p.plan)
	}
}
