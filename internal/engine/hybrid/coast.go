package hybrid

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// A survey ends after horizon, or after so many stretches.
	horizon, surveyStretches = 1e7, 96
	// Marks within sameMark of each other are one, and no moment is put between two that are within narrowestWindow.
	sameMark, narrowestWindow = 2e-5, 3e-4
	// middleChance is how often the middle between two marks is tried where they bound no window.
	middleChance = 0.25
	// A sampled wait is at least shortestSample times the survey's length, whose marks may be far off.
	shortestSample = 1e-3
	// Beyond the last mark, a wait is sampled up to openWait times the time to that mark, or times 1.
	openWait = 30
	// latePenalty prefers, among moments with one outlook, each to the next.
	latePenalty = 0.01
	// shotPenalty is what a shot loses with each earlier one at the same operator from the same cell.
	shotPenalty = 0.1
)

// coast lets time pass from a state with no happening, and makes a node of each moment worth trying. A step that
// cannot go on is ended at the last moment that it can be. It returns the least keys that it meets, the outlook.
func (s *search) coast(state task.State, past *history) keys {
	moments, survey, paused := s.survey(state)
	fault := survey.Fault
	nodes, ranks := s.visit(state, past, moments)
	if s.found != nil || len(nodes) == 0 {
		s.record.noteFault(fault)
		return noKeys()
	}
	last := nodes[len(nodes)-1]
	last.paused = paused && s.model.Now(last.state) == moments[len(moments)-1]
	end, outlook := -1, noKeys()
	if fault.Kind == automaton.Breach {
		end = s.model.Hazards[fault.Index].End
	}
	for i, n := range slices.Backward(nodes) {
		if end >= 0 && s.model.Holds(&s.model.Operators[end].Pre, n.state) {
			outlook, end, fault = outlook.after(s.expand(n, end)), -1, automaton.Fault{}
		}
		outlook = ranks[i].after(outlook)
		ranks[i] = outlook
	}
	s.record.noteFault(fault)
	first := len(s.nodes)
	for i, n := range nodes {
		ranks[i][byOutlook] += latePenalty * float64(i)
		ranks[i][byFocus] += latePenalty * float64(i)
		s.enqueue(n, ranks[i])
	}
	s.aim(first, ranks, survey.Fired)
	return outlook
}

// visit makes the nodes of the moments that are new, up to a dead end, the ceiling or the goal.
func (s *search) visit(state task.State, past *history, moments []float64) (nodes []*node, ranks []keys) {
	for i, time := range moments {
		if s.sim.Advance(state, time).Stops() {
			break
		}
		cost := s.model.Cost.Eval(state.Values, nil)
		if cost >= s.ceiling {
			break
		}
		if !s.isNew(state, cost) {
			continue
		}
		n := &node{state: state.Clone(), history: past, estimate: s.estimator.of(state), fresh: i == 0}
		if s.meter.Charge(30 + len(state.Values)/2); math.IsInf(n.distance, 1) {
			break
		}
		if s.record.noteNode(n); s.finishes(n) {
			break
		}
		spent := 0.0
		if !math.IsNaN(cost) {
			spent = s.costWeight * (cost - s.leastCost)
		}
		nodes, ranks = append(nodes, n), append(ranks, keys{n.distance + spent, n.distance + spent, n.focus + spent})
	}
	return nodes, ranks
}

func (s *search) finishes(n *node) bool {
	if s.found == nil && s.model.Holds(&s.model.Operators[s.model.Finish].Pre, n.state) {
		if _, last, ok := s.take(n, s.model.Finish); ok {
			s.found = last.plan()
		}
	}
	return s.found != nil
}

// survey returns the moments to try from a state on, what happens on the way, and whether more may come after them.
func (s *search) survey(from task.State) (moments []float64, survey automaton.Survey, paused bool) {
	now := s.model.Now(from)
	s.scratch.CopyFrom(from)
	survey = s.sim.Survey(s.scratch, now+horizon, s.mostMarks, surveyStretches)
	last := automaton.Mark{Time: s.model.Now(s.scratch), Kind: automaton.Closes}
	isOpen := !survey.Fault.Stops() && last.Time == now+horizon
	marks := survey.Marks
	if !isOpen {
		marks = append(marks, last)
	}
	moments = []float64{now}
	previous := automaton.Mark{Time: now}
	for i, mark := range joined(marks) {
		moments = s.between(moments, previous, mark, i == 0)
		if previous = mark; mark.Kind&automaton.Equals != 0 {
			moments = append(moments, mark.Time)
		}
	}
	span := previous.Time - now
	if span > narrowestWindow {
		moments = append(moments, now+span*math.Pow(shortestSample, s.random.Float64()))
	}
	if isOpen {
		if previous.Kind&(automaton.Opens|automaton.Switch) != 0 {
			moments = append(moments, previous.Time+s.model.Separation)
		}
		moments = append(moments, previous.Time+max(span, 1)*math.Pow(openWait, 2*s.random.Float64()-1))
	}
	slices.Sort(moments)
	return slices.Compact(moments), survey, !survey.Fault.Stops() && !isOpen
}

// joined makes one of the marks that only tolerances tell apart. It keeps the time of an equality.
func joined(marks []automaton.Mark) []automaton.Mark {
	kept := marks[:0]
	for _, mark := range marks {
		if len(kept) == 0 || mark.Time-kept[len(kept)-1].Time > sameMark {
			kept = append(kept, mark)
			continue
		}
		last := &kept[len(kept)-1]
		if last.Kind&automaton.Equals == 0 {
			last.Time = mark.Time
		}
		last.Kind |= mark.Kind
	}
	return kept
}

// between appends moments within two marks: soon after something has become possible, shortly before something ceases
// to be, and some in the middle.
func (s *search) between(moments []float64, from, to automaton.Mark, isFirst bool) []float64 {
	width := to.Time - from.Time
	if width < narrowestWindow {
		return moments
	}
	inset := min(s.model.Separation, width/3)
	if from.Kind&(automaton.Opens|automaton.Switch) != 0 {
		moments = append(moments, from.Time+inset)
	}
	if to.Kind&(automaton.Closes|automaton.Switch) != 0 {
		moments = append(moments, to.Time-inset)
	}
	if isFirst || s.random.Float64() < middleChance {
		moments = append(moments, from.Time+inset+(width-2*inset)*s.random.Float64())
	}
	return moments
}

// aim files a shot for each operator or event of a relaxed plan whose guard a wait has all but met, from its best node.
func (s *search) aim(first int, ranks []keys, fired []int) {
	type target struct {
		operator, node int
		isMet          bool
	}
	var targets []target
	for i, n := range s.nodes[first:] {
		for _, operator := range n.operators {
			pre := &s.model.Operators[operator].Pre
			if s.meter.Charge(2); n.history == nil && len(s.model.Operators[operator].Params) == 0 || !s.model.MayHold(pre, n.state) {
				continue
			}
			at := slices.IndexFunc(targets, func(t target) bool { return t.operator == operator })
			if at < 0 {
				at, targets = len(targets), append(targets, target{operator: operator, node: i})
			}
			t := &targets[at]
			if t.isMet = t.isMet || s.model.Holds(pre, n.state); ranks[i][byEstimate] < ranks[t.node][byEstimate] {
				t.node = i
			}
		}
	}
	for _, t := range targets {
		if !t.isMet && !slices.Contains(fired, t.operator-s.model.Probe(0)) {
			hash := mix(s.nodes[first+t.node].cell, uint64(t.operator))
			s.push(&s.shots, ranks[t.node][byEstimate]+shotPenalty*float64(s.aimed[hash]), first+t.node, t.operator)
			s.aimed[hash]++
		}
	}
}
