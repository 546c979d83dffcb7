package forward

import (
	"math"
	"math/rand/v2"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// guide is the estimate by which a search orders states.
type guide uint8

const (
	relaxedPlan guide = iota
	additive
	goalGap // how far the goal's own conditions are from holding: crude, but very quick
)

// style sets one search apart from another.
type style struct {
	guide guide
	// lookahead also visits the state at which following a relaxed plan ends.
	lookahead bool
	// novel and varied each add a queue that takes turns with the best-first one: of novel states,
	// and of states at random.
	novel, varied bool
	// deep breaks ties in favour of the newest state.
	deep bool
	// leaps also repeats each action for as long as it is allowed.
	leaps bool
	// pursuing is the share of the work that goes to means-ends pursuits.
	pursuing float64
	// weight, if positive, orders states by their cost plus this many times their estimate.
	weight float64
}

// The queues of a search. The first holds moves, the others whole nodes.
const (
	preferredQueue = iota
	bestQueue
	novelQueue
	variedQueue
	queueCount
)

const (
	// boost is the extra turns that the preferred queue gets for each new least estimate, since its
	// moves have just paid. It saves up no more than mostBoost, so that the others never starve.
	boost, mostBoost = 200, 1000
	// revisitDelay is the fraction by which a node's key grows each time that it is sampled again.
	revisitDelay = 1.0 / 8
)

// search is a best-first search that can be run a little at a time.
type search struct {
	style
	*store
	judge      *judge
	relaxation *heuristic.Relaxation
	walker     *walker
	random     *rand.Rand
	novelty    novelty

	queues [queueCount]engine.Queue
	turns  [queueCount]int // the queue that has had the fewest goes next
	aims   []heuristic.Aim
	order  uint32

	least       float64 // the least estimate so far
	nearest     int32   // the node that has it
	unit        float64 // the cost that a price of 1 stands for
	pursuit     heuristic.Pursuit
	pursuits    int
	pursuitWork work.Amount
	// exhausted is set once no state is left, and lossy once the search has left out one that might
	// lead to a plan or a better one.
	exhausted, lossy bool
}

func newSearch(s *space, j *judge, r *heuristic.Relaxation, how style, seed uint64) *search {
	random, meter := rand.New(rand.NewPCG(seed, 1)), new(work.Meter)
	return &search{
		style: how, store: newStore(s, how.weight > 0, meter), judge: j, relaxation: r.Clone(meter), unit: 1, random: random,
		walker: newWalker(s.task, random, meter), least: math.Inf(1), lossy: s.sampled,
	}
}

// price sets what the estimates count for each action, raised at random by up to the fraction shake.
func (s *search) price(p *pricing, shake float32) {
	for i, price := range p.prices {
		s.relaxation.Prices[i] = price * (1 + shake*s.random.Float32())
	}
	s.unit = p.unit
	s.meter.Charge(1000 + 4*len(p.prices))
}

func (s *search) isConclusive() bool { return s.exhausted && !s.lossy }

func (s *search) spent() work.Amount { return s.meter.Spent() }

func (s *search) size() int {
	const perEntry, perAim = 24, 16
	size := s.bytes() + perAim*cap(s.aims)
	for _, q := range s.queues {
		size += perEntry * cap(q)
	}
	return size
}

// advance searches on until about so much more work is done. It returns false if no state is left.
func (s *search) advance(more work.Amount) bool {
	budget := s.meter.Allow(more)
	if len(s.nodes) == 0 {
		s.walker.begin(-1, s.start)
		s.visit()
	}
	for budget.Lasts() && s.judge.wantsMore() {
		if len(s.nodes) > 0 && float64(s.pursuitWork) < s.pursuing*float64(s.spent()) {
			s.pursue()
		}
		next := -1
		for i := range s.queues {
			if len(s.queues[i]) > 0 && (next < 0 || s.turns[i] < s.turns[next]) {
				next = i
			}
		}
		if len(s.queues[preferredQueue])+len(s.queues[bestQueue]) == 0 {
			s.exhausted = s.judge.wantsMore()
			return false
		}
		s.meter.Charge(40)
		s.turns[next]++
		if next == preferredQueue {
			s.takeMove(s.queues[next].Pop())
		} else {
			s.takeNext(next)
		}
	}
	return true
}

func (s *search) takeMove(e engine.Entry) {
	if s.isTooDear(s.nodes[e.Node].cost) {
		return
	}
	var aim heuristic.Aim
	if e.Aim >= 0 {
		aim = s.aims[e.Aim]
	}
	s.walker.begin(e.Node, s.state(e.Node))
	for i := int32(0); i < e.Count && s.walker.Step(s.task.Actions[e.Action], aim); i++ {
		if aim.Quantity != nil && aim.Quantity.Eval(s.walker.state.Values, nil) >= aim.Level {
			break
		}
	}
	s.visit()
}

// takeNext makes one more successor of the first node in a queue.
func (s *search) takeNext(which int) {
	q := &s.queues[which]
	e := &(*q)[0]
	from := e.Node
	a := s.nextAllowed(e)
	if a == nil || which == variedQueue {
		// Real parameters have more values to try, so their nodes come round again, ever later.
		if done := q.Pop(); a != nil || s.sampled && done.Aim > 0 && which == bestQueue {
			done.Key += 1 + done.Key*revisitDelay
			if a != nil {
				done.Key = s.random.Float32() + float32(s.turns[which])/float32(len(*q)+1)
			} else {
				done.Count, done.Aim = int32(len(s.task.Actions)), 0
			}
			q.Push(done)
		}
		if a == nil {
			return
		}
	}
	w := s.walker
	w.begin(from, s.state(from))
	w.sampler.adventurous = true
	moved := w.Step(a, noAim)
	w.sampler.adventurous = false
	if moved {
		s.visit()
	}
	if moved && s.leaps && len(a.Params) == 0 {
		s.leap(from, a)
	}
}

// nextAllowed returns the entry's next action that may apply, or nil. It sets the entry's aim to 1
// if that has real parameters.
func (s *search) nextAllowed(e *engine.Entry) *task.Action {
	if s.isTooDear(s.nodes[e.Node].cost) {
		e.Aim = 0
		return nil
	}
	state, actions := s.state(e.Node), s.task.Actions
	for e.Count > 0 {
		i := e.Action
		e.Count, e.Action = e.Count-1, i+1
		if int(e.Action) == len(actions) {
			e.Action = 0
		}
		s.meter.Charge(1)
		if guard := s.guards[i]; guard >= 0 && !state.Facts.Has(guard) {
			continue
		}
		s.meter.Charge(8)
		a := actions[i]
		pre := &a.Phases[0].Pre
		if len(a.Params) == 0 {
			if pre.Holds(state, nil) {
				return a
			}
		} else if facts := (task.Condition{True: pre.True, False: pre.False}); facts.Holds(state, nil) {
			if isSampled(a) {
				e.Aim = 1
			}
			return a
		}
	}
	return nil
}

// leap visits the state at which an action, taken over and over, stops being allowed.
func (s *search) leap(from int32, a *task.Action) {
	const longest = 256 // a longer run is taken to have no end
	if len(a.Pre.Comparisons) == 0 {
		return
	}
	w := s.walker
	w.begin(from, s.state(from))
	count := 0
	for count < longest && w.take(task.Step{Action: a}) {
		count++
	}
	if count > 1 && count < longest {
		s.visit()
	}
}

func (s *search) isTooDear(cost float64) bool { return s.costed && s.rising && !s.judge.improves(cost) }

// keep stores the walker's state and returns its node, or -1 if it is of no use.
func (s *search) keep() int32 {
	w := s.walker
	if w.origin >= 0 && len(w.trail.runs) == 0 || s.isTooDear(s.cost(w.state)) {
		return -1
	}
	if w.origin >= 0 && int(s.nodes[w.origin].steps)+w.trail.steps() > maxPlanLength {
		s.lossy = true
		return -1
	}
	id := s.add(w.state, w.origin, &w.trail)
	if id < 0 {
		return -1
	}
	w.arrive(id)
	if s.task.Goal.Holds(w.state, nil) {
		if s.judge.improves(s.nodes[id].cost) && !s.judge.offer(s.path(id), s.nodes[id].cost) {
			s.lossy = true
		}
	}
	return id
}

// visit stores the walker's state and queues the ways on from it, then looks ahead for as long as
// that lowers the estimate.
func (s *search) visit() {
	previous := math.Inf(1)
	for id := s.keep(); id >= 0 && s.judge.wantsMore(); id = s.keep() {
		h := s.open(id)
		if !s.lookahead || !(h < previous) {
			return
		}
		previous = h
		s.relaxation.Follow(s.walker)
	}
}

// open estimates a node and queues the ways on from it. It returns the estimate.
func (s *search) open(id int32) float64 {
	state := s.state(id)
	var h float64
	if s.guide == goalGap {
		h = s.relaxation.Gap(state)
	} else {
		var alive bool
		if h, alive = s.relaxation.Estimate(state); !alive {
			return h
		}
		if s.guide == additive {
			h = s.relaxation.Additive()
		}
	}
	if h < s.least {
		s.least, s.nearest = h, id
		s.turns[preferredQueue] = max(s.turns[preferredQueue]-boost, s.turns[bestQueue]-mostBoost)
	}
	key := float32(h)
	if n := s.nodes[id]; s.weight > 0 {
		key = float32(((n.cost-s.nodes[0].cost)/s.unit+stepPrice*float64(n.steps))/s.weight + h)
	}
	if s.guide != goalGap {
		for _, move := range s.relaxation.Moves() {
			s.prefer(id, key, move)
		}
	}
	s.enqueue(bestQueue, id, key)
	if s.novel {
		s.meter.Charge(2 * len(state.Values))
		if s.novelty.isNovel(s.space, state, float32(h)) {
			s.enqueue(novelQueue, id, key)
		}
	}
	if s.varied {
		s.enqueue(variedQueue, id, s.random.Float32()+float32(s.turns[variedQueue])/float32(len(s.queues[variedQueue])+1))
	}
	return h
}

func (s *search) prefer(id int32, key float32, move heuristic.Move) {
	e := engine.Entry{Key: key, Node: id, Action: int32(move.Action.ID), Count: int32(move.Repeats), Aim: -1}
	if move.Aim.Quantity != nil && isSampled(move.Action) {
		e.Aim, s.aims = int32(len(s.aims)), append(s.aims, move.Aim)
	}
	s.push(preferredQueue, e)
	if e.Count > 1 {
		e.Count = 1
		s.push(preferredQueue, e)
	}
}

// enqueue queues a whole node, to start at a random action so that none is always tried last.
func (s *search) enqueue(which int, id int32, key float32) {
	if count := len(s.task.Actions); count > 0 {
		s.push(which, engine.Entry{Key: key, Node: id, Action: int32(s.random.IntN(count)), Count: int32(count)})
	}
}

func (s *search) push(which int, e engine.Entry) {
	if len(s.queues[which]) == 0 && which > bestQueue {
		s.turns[which] = max(s.turns[which], s.turns[bestQueue]) // an idle queue saves up no turns
	}
	s.meter.Charge(10)
	s.order++
	e.Order = s.order
	if s.deep {
		e.Order = ^uint32(e.Node)
	}
	s.queues[which].Push(e)
}
