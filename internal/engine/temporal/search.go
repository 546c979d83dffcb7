package temporal

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// style sets one search apart from another.
type style struct {
	// lookahead also visits the state at which following a relaxed plan ends, and soonest takes its steps by rank.
	lookahead, soonest bool
	// novel gives turns to the states that have the least estimate yet for one of their facts.
	novel bool
	// thorough tries the operators that seem to have no bearing on the goal too, and tells states apart by their schedules.
	thorough bool
	// urgency is what a unit of the time at which a relaxed plan ends adds to its price.
	// The share spread of that goes by the mean time of the target's subgoals instead.
	urgency, spread float64
}

// node is a move in the tree of all that a search has made.
type node struct {
	move
	parent, depth int32
}

// The queues of a search. The first holds moves, the others whole nodes.
const (
	preferredQueue = iota
	bestQueue
	novelQueue
	queueCount
)

// boost is the extra turns that the preferred queue gets for each new least estimate, up to mostBoost in all.
const boost, mostBoost = 100, 500

// search is a greedy best-first search from a walker's state to a target, which makes and estimates a successor only
// when its turn comes. It can be run a little at a time.
type search struct {
	*walker
	style
	target heuristic.Target
	// isFinal is set if the target is the goal, and bound is then the cost to beat.
	isFinal bool
	bound   float64
	root    int
	// estimates is how many more the search may make.
	estimates int
	nodes     []node
	// path holds the nodes of the walker's moves, from the root on.
	path   []int32
	queues [queueCount]engine.Queue
	turns  [queueCount]int
	order  uint32
	aims   []heuristic.Aim
	// seen holds the least makespan with which each state was reached.
	seen map[uint64]float64
	// leastWith holds for each fact the least estimate of a state with it.
	leastWith []float32
	least     float64
	nearest   int32
	// relevant lists the operators that bear on the goal, and all every one.
	relevant, all []int32
	route         []int32
}

func newSearch(w *walker) *search {
	s := &search{walker: w, seen: map[uint64]float64{}}
	// The relaxation does not see what an operator does to ward off a constraint, an event or a conditional effect.
	wards := len(w.task.Events)+len(w.task.Forbidden) > 0 || slices.ContainsFunc(w.operators, func(op operator) bool { return len(op.Effects) > 1 })
	for i := range w.operators {
		s.all = append(s.all, int32(i))
		if _, relevant := w.estimator.Needs(i); relevant || wards || w.operators[i].kind == timedLiteral {
			s.relevant = append(s.relevant, int32(i))
		}
	}
	return s
}

// begin starts afresh from the walker's state. A nil target stands for a whole plan that costs less than the bound.
func (s *search) begin(target heuristic.Target, bound float64, how style) {
	s.style, s.target, s.isFinal, s.bound, s.root = how, target, target == nil, bound, s.depth()
	if s.estimates = math.MaxInt; s.isFinal {
		s.target = s.estimator.Goal()
	}
	s.nodes, s.path, s.aims, s.turns, s.least = s.nodes[:0], s.path[:0], s.aims[:0], [queueCount]int{}, math.Inf(1)
	for i := range s.queues {
		s.queues[i] = s.queues[i][:0]
	}
	const cheapToClear = 64
	if len(s.seen) > cheapToClear {
		s.seen = map[uint64]float64{}
	}
	if clear(s.seen); s.novel {
		s.leastWith = slices.Repeat([]float32{math.MaxFloat32}, len(s.task.Facts))
	}
}

// result says how a search stands.
type result uint8

const (
	unfinished result = iota
	found             // the walker is at the target
	exhausted
)

func (s *search) advance(budget work.Budget) result {
	if len(s.nodes) == 0 {
		s.nodes, s.path = append(s.nodes, node{parent: -1}), append(s.path, 0)
		if s.visit() {
			return found
		}
	}
	for budget.Lasts() && s.estimates > 0 && !s.stopped() {
		if len(s.queues[preferredQueue])+len(s.queues[bestQueue]) == 0 {
			return exhausted
		}
		next := -1
		for i := range s.queues {
			if len(s.queues[i]) > 0 && (next < 0 || s.turns[i] < s.turns[next]) {
				next = i
			}
		}
		s.meter.Charge(20)
		s.turns[next]++
		if s.branch(next) && s.visit() {
			return found
		}
	}
	return unfinished
}

// branch makes the next successor from a queue, and reports whether there was one.
func (s *search) branch(which int) bool {
	q := &s.queues[which]
	if which == preferredQueue {
		e := q.Pop()
		s.moveTo(e.Node)
		var aim heuristic.Aim
		if e.Aim >= 0 {
			aim = s.aims[e.Aim]
		}
		taken := int32(0)
		for taken < e.Count && s.Step(s.operators[e.Action].Action, aim) {
			taken++
		}
		return taken > 0
	}
	e, candidates := &(*q)[0], s.candidates()
	s.moveTo(e.Node)
	for e.Count > 0 {
		e.Count, e.Action = e.Count-1, (e.Action+1)%int32(len(candidates))
		if s.Step(s.operators[candidates[e.Action]].Action, heuristic.Aim{}) {
			return true
		}
	}
	q.Pop()
	return false
}

func (s *search) candidates() []int32 {
	if s.thorough {
		return s.all
	}
	return s.relevant
}

// moveTo brings the walker to a node by way of the last one that is on its path too.
func (s *search) moveTo(id int32) {
	s.route = s.route[:0]
	for int(s.nodes[id].depth) >= len(s.path) || s.path[s.nodes[id].depth] != id {
		s.route, id = append(s.route, id), s.nodes[id].parent
	}
	s.path = s.path[:s.nodes[id].depth+1]
	s.rewind(s.root + len(s.path) - 1)
	for _, id := range slices.Backward(s.route) {
		if !s.take(s.nodes[id].move) {
			panic("a stored move cannot be taken again")
		}
		s.path = append(s.path, id)
	}
}

// visit queues the ways on from the walker's state, then looks ahead for as long as that lowers the estimate. It
// reports whether it has come to the target.
func (s *search) visit() bool {
	for previous := math.Inf(1); ; {
		if s.isFinal {
			if cost, ok := s.conclude(); ok && !(cost >= s.bound) {
				return true
			}
		} else if s.estimator.Meets(s.State(), s.target) {
			return true
		}
		if s.rising && s.cost() >= s.bound || !s.isNew() {
			return false
		}
		price, alive := s.open()
		if !alive || !s.lookahead || !(price < previous) {
			return false
		}
		if previous = price; s.soonest {
			s.estimator.SoonestFirst()
		}
		s.estimator.Follow(s.walker)
	}
}

// isNew notes the walker's state, and reports whether it has not been met before. Where time has ruled out a move,
// an earlier way to a state is new too.
func (s *search) isNew() bool {
	mix := func(h, v uint64) uint64 { h = (h ^ v) * 0x9e3779b97f4a7c15; return h ^ h>>32 }
	state, key := s.State(), uint64(1)
	for _, word := range state.Facts {
		key = mix(key, word)
	}
	for _, fluent := range s.guarded {
		key = mix(key, math.Float64bits(state.Values[fluent]))
	}
	s.meter.Charge(12 + (len(state.Facts)+len(s.guarded))/6)
	if s.thorough && s.tooLate > 0 {
		s.meter.Charge(s.depth())
		for _, f := range s.frames[1:] {
			key += mix(mix(1, uint64(f.operator)), math.Float64bits(s.network.Time(f.start)))
		}
	}
	makespan := s.network.Makespan()
	if earliest, met := s.seen[key]; met && (makespan >= earliest || s.tooLate == 0 && s.rules.Windows == nil && math.IsInf(s.bound, 1)) {
		return false
	}
	s.seen[key] = makespan
	return true
}

// open estimates the walker's state and, unless it seems a dead end, stores it and queues the ways on.
func (s *search) open() (price float64, alive bool) {
	s.estimates--
	price, end, alive := s.estimator.Reach(s.State(), s.target)
	if !alive {
		return 0, false
	}
	for _, f := range s.frames[s.root+len(s.path):] {
		s.nodes = append(s.nodes, node{f.move, s.path[len(s.path)-1], int32(len(s.path))})
		s.path = append(s.path, int32(len(s.nodes)-1))
	}
	time := (1-s.spread)*max(end, s.network.Makespan()) + s.spread*s.estimator.MeanTime(s.target)
	id, key := s.path[len(s.path)-1], float32(price+s.urgency*time)
	if price < s.least {
		s.least, s.nearest = price, id
		s.turns[preferredQueue] = max(s.turns[preferredQueue]-boost, s.turns[bestQueue]-mostBoost)
	}
	for _, m := range s.estimator.Moves() {
		e := engine.Entry{Key: key, Node: id, Action: int32(m.Action.ID), Count: int32(m.Repeats), Aim: -1}
		if s.operators[e.Action].timing == chosen {
			e.Aim, s.aims = int32(len(s.aims)), append(s.aims, m.Aim)
		}
		if s.push(preferredQueue, e); e.Count > 1 {
			e.Count = 1
			s.push(preferredQueue, e)
		}
	}
	if count := len(s.candidates()); count > 0 {
		whole := engine.Entry{Key: key, Node: id, Action: int32(s.random.IntN(count)), Count: int32(count)}
		if s.push(bestQueue, whole); s.novel && s.isNovel(key) {
			s.turns[novelQueue] = max(s.turns[novelQueue], s.turns[bestQueue]) // an idle queue saves up no turns
			s.push(novelQueue, whole)
		}
	}
	return price, true
}

func (s *search) isNovel(key float32) (novel bool) {
	s.meter.Charge(len(s.leastWith) / 8)
	facts := s.State().Facts
	for f, least := range s.leastWith {
		if key < least && facts.Has(task.Fact(f)) {
			s.leastWith[f], novel = key, true
		}
	}
	return novel
}

func (s *search) push(which int, e engine.Entry) {
	s.meter.Charge(4)
	s.order++
	e.Order = s.order
	s.queues[which].Push(e)
}

// size returns about how many bytes the search stores.
func (s *search) size() int {
	const perNode, perState, perEntry = 24, 40, 24
	size := perNode*cap(s.nodes) + perState*len(s.seen)
	for _, q := range s.queues {
		size += perEntry * cap(q)
	}
	return size
}
