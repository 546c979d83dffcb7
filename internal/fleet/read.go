package fleet

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/vrp"
)

// port is a node of one vehicle.
type port struct{ vehicle, node int }

// Read is the inverse of Draft. The solution need not be feasible, and lacks each job that the draft does only in part.
func (f *Fleet) Read(d skeleton.Draft) vrp.Solution {
	ports, solution := f.ports(), make(vrp.Solution, len(f.vehicles))
	for i, stop := range d.Stops {
		if p, known := ports[stop.Op.ID]; known {
			place := slices.MinFunc(f.Problem.Places[p.node], func(a, b int) int {
				return cmp.Compare(f.places[a].at.Distance(d.Guess[i].Place), f.places[b].at.Distance(d.Guess[i].Place))
			})
			solution[p.vehicle] = append(solution[p.vehicle], vrp.Halt{Node: p.node, Place: place})
		}
	}
	return f.withWholeJobs(solution)
}

// ports gives the node that an operator stands for, by its ID. Each call has one such: that of its operators which
// the fewest others have, so that a landing does not pass for the delivery that may follow it.
func (f *Fleet) ports() map[int]port {
	ports, uses := map[int]port{}, make([]int, len(f.catalog.Operators))
	for i, v := range f.vehicles {
		clear(uses)
		for _, c := range v.calls {
			if c != nil {
				for _, op := range c.ops {
					uses[op.ID]++
				}
			}
		}
		for node, c := range v.calls {
			if c == nil || v.kind.Stops[node].Uses == nil {
				continue
			}
			rarest := slices.MinFunc(c.ops, func(a, b *skeleton.Operator) int { return uses[a.ID] - uses[b.ID] })
			if _, taken := ports[rarest.ID]; !taken {
				ports[rarest.ID] = port{i, node}
			}
		}
	}
	return ports
}

// withWholeJobs keeps the services, and the first stops of a job that pass all its stages in order on one route.
func (f *Fleet) withWholeJobs(solution vrp.Solution) vrp.Solution {
	type stage struct{ job, number int }
	jobs, stages := f.Problem.Jobs, map[int]stage{}
	for j, job := range jobs {
		for number, nodes := range job.Stages {
			for _, node := range nodes {
				stages[node] = stage{j, number}
			}
		}
	}
	isDone := make([]bool, len(jobs))
	for v, route := range solution {
		passed := map[int]int{}
		route = slices.DeleteFunc(route, func(h vrp.Halt) bool {
			s, ofJob := stages[h.Node]
			if !ofJob {
				return !slices.Contains(f.Problem.Services, h.Node)
			}
			if isDone[s.job] || passed[s.job] != s.number {
				return true
			}
			passed[s.job]++
			isDone[s.job] = passed[s.job] == len(jobs[s.job].Stages)
			return false
		})
		solution[v] = slices.DeleteFunc(route, func(h vrp.Halt) bool {
			s, ofJob := stages[h.Node]
			return ofJob && !isDone[s.job]
		})
	}
	return solution
}
