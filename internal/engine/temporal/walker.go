package temporal

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// move is an operator with a duration, which counts only if it is a chosen one.
type move struct {
	operator int32
	duration float64
}

// frame is a move that was taken, and what followed from it.
type frame struct {
	move
	state task.State
	mark  schedule.Mark
	// start is the point of the step's start.
	start schedule.Point
	// running indexes the frames of the starts whose ends are to come. It is never changed in place.
	running []int32
	// passed counts the timed literals so far.
	passed int
	// length is the least duration that the step may have, and busy the sum of those so far.
	length, busy float64
}

// maxMoves bounds the length of a plan, and maxStateBytes the states along it, all of which a walker holds.
const maxMoves, maxStateBytes = 100_000, 100 << 20

// walker holds a sequence of moves with its schedule, and takes them back as cheaply as it makes them. So a search
// stores only moves. It is a heuristic.Stepper and a heuristic.Timeline.
type walker struct {
	*space
	network   *schedule.Network
	simulator *task.Simulator
	estimator *heuristic.Timed
	random    *rand.Rand
	meter     *work.Meter
	// frames begins with one for the initial state.
	frames   []frame
	deepest  int
	scratch  task.State
	duration [1]float64
	// tooLate counts the moves that were refused for their time alone.
	tooLate int
}

// newWalker returns nil if the initial state breaks a constraint.
func newWalker(s *space, seed uint64) *walker {
	w := &walker{space: s, simulator: s.task.NewSimulator(), random: rand.New(rand.NewPCG(seed, 1)), meter: new(work.Meter), frames: make([]frame, 1)}
	if !w.simulator.Start(&w.frames[0].state) {
		return nil
	}
	w.deepest = min(maxMoves, maxStateBytes/(8*(1+len(s.task.Init.Facts)+len(s.task.Init.Values))))
	w.network = schedule.NewNetwork(s.ground, s.rules, w.meter)
	w.estimator = s.relaxation.NewTimed(w, w.meter)
	w.estimator.Durations, w.estimator.Confined = s.durations, s.confined
	return w
}

func (w *walker) depth() int { return len(w.frames) - 1 }

func (w *walker) top() *frame { return &w.frames[len(w.frames)-1] }

func (w *walker) State() task.State { return w.top().state }

// rewind takes back all but so many moves.
func (w *walker) rewind(depth int) {
	w.frames = w.frames[:depth+1]
	w.network.Undo(w.top().mark)
}

// moves returns those taken.
func (w *walker) moves() []move {
	moves := make([]move, w.depth())
	for i := range moves {
		moves[i] = w.frames[i+1].move
	}
	return moves
}

// replay makes the walker's moves the given ones, and reports whether all could be taken.
func (w *walker) replay(moves []move) bool {
	same := 0
	for same < min(len(moves), w.depth()) && w.frames[same+1].move == moves[same] {
		same++
	}
	w.rewind(same)
	return !slices.ContainsFunc(moves[same:], func(m move) bool { return !w.take(m) })
}

// Step takes an operator. A chosen duration is the one that meets the aim, or else a random one.
func (w *walker) Step(a *task.Action, aim heuristic.Aim) bool {
	m, op := move{operator: int32(a.ID)}, &w.operators[a.ID]
	if op.timing != chosen || op.kind == stepEnd {
		return w.take(m)
	}
	allowed := op.allowed(w.State().Values)
	if aim.Quantity != nil {
		after := func(duration float64) float64 {
			w.scratch.CopyFrom(w.State())
			task.Apply(op.Effects, []float64{duration}, w.scratch)
			return aim.Quantity.Eval(w.scratch.Values, nil)
		}
		atZero := after(0)
		m.duration = (aim.Level - atZero) / (after(1) - atZero)
	}
	if !(m.duration > 0) || math.IsInf(m.duration, 1) || w.random.IntN(strayEvery) == 0 {
		if math.IsInf(allowed.High, 1) {
			allowed.High = allowed.Low + math.Exp(unboundedSpread*w.random.Float64())
		}
		// A third of the draws go to each end of the range.
		m.duration = allowed.Low + (3*w.random.Float64()-1)*(allowed.High-allowed.Low)
	}
	return w.take(m)
}

const (
	// One in strayEvery chosen durations ignores its aim, since later steps may need more than the next one does.
	strayEvery = 4
	// unboundedSpread is the logarithm of the longest duration that is drawn where there is no limit.
	unboundedSpread = 7
)

// take makes a move if the state and the schedule allow it, and reports whether they do.
func (w *walker) take(m move) bool {
	op, depth := &w.operators[m.operator], w.depth()
	w.meter.Charge(2)
	if !op.Phases[0].Pre.FactsHold(w.State().Facts) || depth >= w.deepest {
		return false
	}
	if len(w.frames) == cap(w.frames) {
		w.frames = append(w.frames, frame{})
	}
	w.frames = w.frames[:depth+2]
	from, to := &w.frames[depth], &w.frames[depth+1]
	*to = frame{move: m, state: to.state, running: from.running, passed: from.passed, busy: from.busy}
	w.meter.Charge(16 + (len(from.state.Facts)+len(from.state.Values))/24 + 2*len(from.running))
	if !w.apply(op, from, to) {
		w.rewind(depth)
		return false
	}
	to.mark = w.network.Mark()
	return true
}

func (w *walker) apply(op *operator, from, to *frame) bool {
	var allowed expr.Interval
	switch {
	case op.kind == stepEnd:
		i := slices.IndexFunc(from.running, func(i int32) bool { return w.frames[i].operator == to.operator-1 })
		if i < 0 {
			return false // the condition of an end that is never allowed names no facts
		}
		began := &w.frames[from.running[i]]
		to.start, to.length, to.running = began.start, began.length, slices.Concat(from.running[:i], from.running[i+1:])
	case len(op.Params) > 0:
		if allowed = op.allowed(from.state.Values); allowed.IsEmpty() {
			return false
		}
		if op.timing == chosen {
			to.duration = allowed.Clamp(to.duration)
			allowed = expr.Exactly(to.duration)
		}
		to.length, to.busy = allowed.Low, to.busy+allowed.Low
	}
	w.duration[0] = to.length
	params := w.duration[:len(op.Params)]
	if !w.simulator.Apply(from.state, task.Step{Action: op.Action, Params: params}, &to.state) {
		return false
	}
	if op.kind == stepStart {
		to.running = append(slices.Clip(from.running), int32(w.depth()))
	}
	if len(to.running) > 0 && !w.keepsInvariants(op, params, from, to) {
		return false
	}
	var fits bool
	switch fired := w.simulator.Fired(); op.kind {
	case wholeStep:
		to.start, fits = w.network.Add(op.Definition, allowed, fired)
	case stepStart:
		to.start, fits = w.network.Start(op.Definition, allowed, fired)
	case stepEnd:
		fits = w.network.End(to.start, fired)
	case timedLiteral:
		to.passed++
		fits = w.network.Pass(fired)
	}
	if !fits {
		w.tooLate++
	}
	return fits
}

// keepsInvariants reports whether those of the running steps hold after a move and, if it is a whole step, within it.
func (w *walker) keepsInvariants(op *operator, params []float64, from, to *frame) bool {
	hold := func(s task.State) bool {
		return !slices.ContainsFunc(to.running, func(i int32) bool {
			f := &w.frames[i]
			return !w.operators[f.operator].invariant.Holds(s, []float64{f.length})
		})
	}
	if op.kind == wholeStep && op.Definition.Durative != nil && len(op.Definition.Start.Effects) > 0 {
		w.scratch.CopyFrom(from.state)
		task.Apply(op.Definition.Start.Effects, params, w.scratch)
		if w.task.Derive(w.scratch); !hold(w.scratch) {
			return false
		}
	}
	return hold(to.state)
}

// end returns when the plan ends: with its last step, or with a later timed literal that it has waited for.
func (w *walker) end() float64 {
	if passed := w.top().passed; passed > 0 {
		return max(w.network.Makespan(), w.operators[w.literals[passed-1]].at)
	}
	return w.network.Makespan()
}

// cost returns what the moves so far cost.
func (w *walker) cost() float64 { return schedule.Cost(w.task, w.State(), w.end()) }

// conclude reports whether the moves are a plan, whose goal no later timed literal undoes, and returns its cost.
func (w *walker) conclude() (cost float64, ok bool) {
	if !w.task.Goal.Holds(w.State(), nil) {
		return 0, false
	}
	defer w.rewind(w.depth())
	cost, end := w.cost(), w.end()
	for _, id := range w.literals[w.top().passed:] {
		isWithin := w.operators[id].at <= end
		if !w.take(move{operator: id}) {
			return cost, !isWithin
		}
		if !w.task.Goal.Holds(w.State(), nil) {
			return 0, false
		}
		if isWithin {
			cost = w.cost()
		}
	}
	return cost, true
}

// steps returns the plan that the moves make.
func (w *walker) steps() (steps []task.Step) {
	for _, f := range w.frames[1:] {
		op := &w.operators[f.operator]
		if op.kind != wholeStep && op.kind != stepStart {
			continue
		}
		step := task.Step{Action: op.source, Start: w.network.Time(f.start)}
		if len(op.Params) > 0 {
			step.Params = []float64{f.length}
			if length := schedule.Rounded(w.network.Time(f.start+1) - step.Start); op.timing == elastic && length > f.length+stretchRounding {
				step.Params[0] = length
			}
		}
		steps = append(steps, step)
	}
	steps = schedule.InOrder(steps)
	if end := w.end(); end > w.network.Makespan() {
		if len(steps) == 0 {
			steps = []task.Step{{}}
		}
		steps[len(steps)-1].PlanEnd = end
	}
	return steps
}

// stretchRounding is the most that rounding alone may seem to add to a duration.
const stretchRounding = 1e-7

func (w *walker) FactSince(f task.Fact) (set, free float64) {
	added := int(f) - len(w.ground.Facts)
	if added < 0 {
		return w.network.Since(schedule.Atom(f))
	}
	if w.State().Facts.Has(f) {
		for _, i := range w.top().running {
			if began := &w.frames[i]; began.operator == w.starts[added] {
				set = w.network.Time(began.start)
			}
		}
	}
	return set, set
}

func (w *walker) FluentSince(fluent int) float64 {
	changed, _ := w.network.Since(schedule.Atom(len(w.ground.Facts) + fluent))
	return changed
}

func (w *walker) Finish(action int, ready float64) (float64, bool) {
	op, duration := &w.operators[action], float64(w.durations[action])
	if op.kind == timedLiteral {
		return op.at, true
	}
	if w.rules.Sequential {
		ready = w.network.Makespan()
	}
	var allowed expr.Interval
	if len(op.Params) > 0 {
		allowed = op.Params[0]
	}
	start, possible := op.slots.Earliest(ready, allowed)
	if !possible {
		return ready + duration, w.network.Lenient
	}
	return start + duration, true
}
