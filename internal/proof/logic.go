package proof

import (
	"encoding/binary"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/task"
)

// machine is the task without its numbers: every set of facts that can be reached, and the moves
// between them. Each plan is a path in it, so the cheapest route along any path is a lower bound.
type machine struct {
	sites []*analysis.Site
	// moves holds those from each state. State 0 is the start, and state 1 follows the goal.
	moves [][]move
}

// move leads to a state, by way of a site unless that is anywhere.
type move struct{ to, site int32 }

const (
	anywhere  = -1
	goalState = 1
	// maxSites caps the tasks on which the machine is tried.
	maxSites = 14
)

// relevant returns the operators that can lead to the goal, and the facts that those read. It
// reports false if some change to the facts is not one that the machine can follow. An event that
// provides nothing wanted can be left out, since a plan is no worse off without it.
func (p *Prover) relevant() (ops []*analysis.Operator, read task.FactSet, ok bool) {
	if slices.ContainsFunc(p.Hazards, func(h *analysis.Hazard) bool { return h.Welcome }) {
		return nil, nil, false
	}
	for _, action := range p.Task.Actions {
		if slices.ContainsFunc(action.Effects, func(e task.Effect) bool { return !e.When.IsEmpty() && len(e.Add)+len(e.Delete) > 0 }) {
			return nil, nil, false
		}
	}
	wanted := [2]task.FactSet{make(task.FactSet, len(p.Start.Facts)), make(task.FactSet, len(p.Start.Facts))}
	read = make(task.FactSet, len(p.Start.Facts))
	taken := make([]bool, len(p.Operators))
	for changed := true; changed; {
		changed = false
		for _, op := range p.Operators {
			gives := slices.ContainsFunc(op.Add, wanted[1].Has) || slices.ContainsFunc(op.Delete, wanted[0].Has)
			if taken[op.ID] || op.Event != nil || !gives && !op.IsGoal() {
				continue
			}
			taken[op.ID], changed, ops = true, true, append(ops, op)
			op.Pre.Walk(func(c *task.Condition) {
				for truth, facts := range [2][]task.Fact{c.False, c.True} {
					for _, f := range facts {
						wanted[truth].Add(f)
						read.Add(f)
					}
				}
			})
		}
	}
	return ops, read, true
}

// explore builds the machine for one point, or returns nil if that takes more than the given work.
func (p *Prover) explore(point *analysis.Point, work int) *machine {
	ops, read, ok := p.relevant()
	m := &machine{moves: make([][]move, 2)}
	siteOf := make([]int32, len(ops))
	for i, op := range ops {
		site := visitOf(op, point)
		if site != nil && !slices.Contains(m.sites, site) {
			m.sites = append(m.sites, site)
		}
		if siteOf[i] = int32(slices.Index(m.sites, site)); len(m.sites) > maxSites {
			return nil
		}
	}
	if !ok || len(m.sites) == 0 {
		return nil
	}
	var key []byte
	keyOf := func(facts task.FactSet) []byte {
		key = key[:0]
		for i, word := range facts {
			key = binary.LittleEndian.AppendUint64(key, word&read[i])
		}
		return key
	}
	states, known := []task.FactSet{p.Start.Facts, nil}, map[string]int32{string(keyOf(p.Start.Facts)): 0}
	next := slices.Clone(p.Start.Facts)
	for at, until := 0, p.work+work; at < len(states); at++ {
		if p.work += len(ops) + 20*len(read); p.work > until || at%256 == 0 && p.ctx.Err() != nil {
			return nil
		}
		for i, op := range ops {
			if at == goalState || !analysis.Permits(&op.Pre, states[at]) {
				continue
			}
			copy(next, states[at])
			for _, f := range op.Delete {
				next.Remove(f)
			}
			for _, f := range op.Add {
				next.Add(f)
			}
			to, seen := known[string(keyOf(next))]
			switch {
			case op.IsGoal():
				to = goalState
			case !seen:
				to = int32(len(states))
				known[string(key)], states, m.moves = to, append(states, slices.Clone(next)), append(m.moves, nil)
			}
			if int(to) != at {
				m.moves[at], p.work = append(m.moves[at], move{to, siteOf[i]}), p.work+8
			}
		}
	}
	return m
}

// toGo returns, for each state and each place, the cheapest way to the goal under the given gaps
// between places. The places are the sites and then the start.
func (m *machine) toGo(gaps [][]float64, unreached float64) (costs []float64, work int) {
	places := len(gaps)
	costs = slices.Repeat([]float64{unreached}, len(m.moves)*places)
	clear(costs[goalState*places:][:places])
	// States are numbered breadth first, so sweeping backward settles most in a pass or two.
	for changed := true; changed; {
		changed = false
		for state, moves := range slices.Backward(m.moves) {
			own := costs[state*places:][:places]
			for _, step := range moves {
				after := costs[int(step.to)*places:][:places]
				for place := range own {
					cost := after[place]
					if step.site != anywhere {
						cost = gaps[place][step.site] + after[step.site]
					}
					if cost < own[place] {
						own[place], changed = cost, true
					}
				}
			}
			work += len(moves) * places / 4
		}
	}
	return costs, work
}
