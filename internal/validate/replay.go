package validate

import (
	"cmp"
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// replay is the changing state of one run through a plan.
type replay struct {
	*Validator
	state state
	// before holds the old values of the fluents that the latest effects moved.
	before map[string]float64
	// bends holds those of them that moved along a curve.
	bends map[string]bend
	// findings holds the derived facts that have been asked for since the state last changed.
	findings map[inquiry]*findings
	// step is the number of the step under way, as in Failure.
	step int
	// clock is `total-time`.
	clock float64
	// running holds the durative steps under way, in the order of their starts.
	running []*activity
	// horizon is the time at which a timed plan ends.
	horizon float64
	// processes holds the ground ones by their conditions and objects, and conditional holds the rates under a `when` in
	// those that are active.
	processes   map[startTest]*process
	conditional []*rate
	drive       drive
	integrator  integrator
	lookout     *lookout
	unrest      unrest
	// spent names the events that may not fire again yet.
	spent map[string]bool
	// points and distance are kept only if the cost or a trace needs them.
	points   []trackedPoint
	distance float64
	// factCauses and fluentCauses name the events that last changed atoms.
	factCauses, fluentCauses map[string]*Firing
	// refusal is set once the replay has met something that it cannot judge.
	refusal      *Failure
	recorder     *recorder
	interference *interference

	// Scratch space.
	buffer  []byte
	spans   []geom.Span
	changes []change
	rates   []*rate
	adding  map[string]bool
}

func (v *Validator) newReplay(trace *Trace) *replay {
	r := &replay{
		Validator: v, state: v.initial.clone(), spent: map[string]bool{},
		before: map[string]float64{}, adding: map[string]bool{},
		factCauses: map[string]*Firing{}, fluentCauses: map[string]*Firing{},
		findings: map[inquiry]*findings{},
		bends:    map[string]bend{}, processes: map[startTest]*process{}, lookout: newLookout(v.watchlist(), v.initial),
	}
	r.integrator = integrator{replay: r, index: map[string]int{}, stride: math.Inf(1)}
	if trace != nil || v.model.Metric == nil {
		r.points = r.withPoints(nil, false)
	}
	if trace != nil {
		r.recorder = newRecorder(r, trace)
	}
	return r
}

// followPlan takes the steps from the initial state.
func (r *replay) followPlan(steps []plan.Step) *Failure {
	r.observe(nil)
	failure := cmp.Or(r.settle(), r.refusal)
	if failure == nil && r.timed {
		failure = r.followTimeline(steps)
	} else if failure == nil {
		failure = r.followSequence(steps)
	}
	return cmp.Or(r.refusal, failure)
}

func (r *replay) run(steps []plan.Step) Verdict {
	failure := r.followPlan(steps)
	var cost float64
	if failure == nil {
		r.step = len(steps) + 1
		cost, failure = r.finish()
	}
	if failure != nil {
		failure.Step, failure.Time = r.step, cmp.Or(failure.Time, r.now())
	}
	return Verdict{Cost: cost, Failure: failure}
}

// finish checks the goal and returns the cost.
func (r *replay) finish() (float64, *Failure) {
	s := r.newScope()
	if failure := s.require(r.model.Goal, "the goal is not met"); failure != nil {
		return 0, failure
	}
	cost := r.clock
	switch {
	case r.model.Metric != nil:
		if cost = s.number(r.model.Metric); math.IsNaN(cost) {
			return 0, &Failure{Reason: "the metric is undefined: " + s.whyUndefined(r.model.Metric)}
		}
	case len(r.points) > 0 && !r.points[0].free:
		cost = r.distance
	}
	if math.IsInf(cost, 0) {
		return 0, &Failure{Reason: "the cost is too large to hold"}
	}
	return cost, r.checkLaterLiterals()
}

// followSequence replays a plan of a task that is not timed.
func (r *replay) followSequence(steps []plan.Step) *Failure {
	for _, step := range steps {
		r.step++
		if step.OnlyWaits() {
			continue
		}
		if failure := cmp.Or(r.take(step), r.refusal); failure != nil {
			return failure
		}
	}
	return nil
}

func (r *replay) take(step plan.Step) *Failure {
	s := r.newScope()
	action, failure := s.bind(step)
	if failure != nil {
		return failure
	}
	if failure := s.require(action.Phases[atStart].Condition, "the precondition fails"); failure != nil {
		return failure
	}
	r.clock++
	if failure := s.apply(action.Phases[atStart].Effects, nil); failure != nil {
		return failure
	}
	r.observe(nil)
	return r.settle()
}

// refuse notes that the plan cannot be judged, unless that is known already.
func (r *replay) refuse(reason string) *Failure {
	r.refusal = cmp.Or(r.refusal, &Failure{Unsupported: true, Reason: reason})
	return r.refusal
}

// now returns the time for a message, or nil if the task is not timed.
func (r *replay) now() *float64 {
	if !r.timed {
		return nil
	}
	return new(r.clock)
}

// require returns a failure that opens with what, unless f holds in the current state.
func (s *scope) require(f *pddl.Formula, what string) *Failure { return s.forbid(f, false, what) }

// forbid returns a failure that opens with what, if f has the given value in the current state.
func (s *scope) forbid(f *pddl.Formula, value bool, what string) *Failure {
	if s.holds(f) != value {
		return nil
	}
	culprits := s.blame(f, value)
	return newFailure(what, culprits, placeOf(culprits, 1))
}

// forbidThroughout is forbid for every moment of the latest effects.
func (s *scope) forbidThroughout(f *pddl.Formula, value bool, what string) *Failure {
	broken := s.sweep(f, value, asWritten)
	if len(broken) == 0 {
		return nil
	}
	culprits, place := s.blameDuring(f, value, broken)
	return newFailure(what, culprits, place)
}
