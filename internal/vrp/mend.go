package vrp

import (
	"context"
	"math"
	"slices"
)

const (
	// A mending makes mendEdits for each job that is in trouble, up to that for mostTroubled of them. They begin at
	// one of its mendNeighbours nearest, from a temperature that keeps the outline of the routes.
	mendEdits       = 150
	mostTroubled    = 8
	mendNeighbours  = 10
	mendTemperature = 0.1
)

// Mend loads a solution of a problem much like this one. It inserts the jobs that are missing, and anneals round
// those and round each stop that breaks a limit. Routes elsewhere stay as they were. Best is nil if that was not enough.
func (s *Search) Mend(ctx context.Context, solution Solution) {
	s.Load(solution)
	troubled := s.troubled()
	for v, r := range s.routes {
		if r.rowPenalty > rounding {
			s.addServices(v)
		}
	}
	s.Complete(ctx)
	if len(troubled) == 0 || !s.hasAllJobs() {
		return
	}
	edits, leg, current := mendEdits*min(len(troubled), mostTroubled), s.typicalLeg(), s.standing().objective
	for done := 0; done < edits && ctx.Err() == nil; done++ {
		temperature := leg * mendTemperature * math.Pow(endTemperature/mendTemperature, float64(done)/float64(edits))
		threshold := current + temperature*s.random.ExpFloat64()
		near := s.near[pick(s.random, troubled)]
		s.ruinAround(pick(s.random, near[:min(len(near), mendNeighbours)]))
		s.sortAbsent(pick(s.random, orders))
		if !s.recreate(ctx, temperature, threshold-s.standing().objective) || s.standing().objective >= threshold {
			s.undo()
			continue
		}
		s.commit()
		s.keepIfBest()
		current = s.standing().objective
	}
}

// troubled lists a node of each job that must be done and is not, and the last job up to the first excess of each route.
func (s *Search) troubled() (nodes []int) {
	for j, job := range s.problem.Jobs {
		if s.routeOf[j] == None && !job.Optional {
			nodes = append(nodes, job.Stages[0][0])
		}
	}
	for _, r := range s.routes {
		if r.outcome.penalty(&s.weights) <= rounding {
			continue
		}
		last := None
		for at := 1; at < r.last() && (last == None || s.before(r, at-1) <= rounding); at++ {
			if node := r.halts[at].Node; s.jobOf[node] != None {
				last = node
			}
		}
		if last != None {
			nodes = append(nodes, last)
		}
	}
	return nodes
}

func (s *Search) hasAllJobs() bool {
	for j, job := range s.problem.Jobs {
		if s.routeOf[j] == None && !job.Optional {
			return false
		}
	}
	return true
}

// A ruin of a mending takes up to mendStrings, each of up to mendString stops.
const mendStrings, mendString = 4, 8

// ruinAround removes a string from each of the routes that pass nearest to a node.
func (s *Search) ruinAround(centre int) {
	s.absent, s.gaps = s.absent[:0], s.gaps[:0]
	strings := 1 + s.random.IntN(mendStrings)
	for _, node := range s.near[centre] {
		v, at := s.routeOf[s.jobOf[node]], s.positionOf[node]
		if v == None || slices.Contains(s.touched, v) || at >= s.routes[v].last() || s.routes[v].halts[at].Node != node {
			continue
		}
		if s.removeString(v, at, 1+s.random.IntN(min(mendString, s.routes[v].last()-1))); len(s.touched) == strings {
			break
		}
	}
	for _, v := range s.touched {
		s.closeUp(v)
	}
}
