package published

import (
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// graph is a relaxed planning graph Λ(s⁺, g) without its redundant actions. It depends on the
// facts of s⁺ alone, so the iterations share it.
type graph struct {
	// levels holds the actions of each level. The last holds `end` alone.
	levels [][]*relaxedAction
	// reached gives the first level of each literal.
	reached []int32
	// size counts the actions, but for `end`.
	size int
}

const unreached = 1 << 30

// isApplicable reports whether the literals of a level meet the action's preconditions.
func (g *graph) isApplicable(a *relaxedAction, level int) bool {
	return !slices.ContainsFunc(a.needs, func(l literal) bool { return int(g.reached[l]) > level })
}

// graphFrom builds the graph of the relaxed state that has the facts and the further literals. It
// returns nil if the goal is out of reach.
func (r *relaxation) graphFrom(facts task.FactSet, further []literal) *graph {
	g := &graph{reached: make([]int32, r.literals)}
	for l := range g.reached {
		if isNegative := l%2 == 1; facts.Has(task.Fact(l/2)) == isNegative {
			g.reached[l] = unreached
		}
	}
	for _, l := range further {
		g.reached[l] = 0
	}
	waiting := slices.Clone(r.actions)
	for level := 0; ; level++ {
		ends := slices.DeleteFunc(slices.Clone(r.ends), func(end *relaxedAction) bool { return !g.isApplicable(end, level) })
		if len(ends) > 0 {
			g.levels = append(g.levels, ends)
			g.prune()
			return g
		}
		var entering []*relaxedAction
		waiting = slices.DeleteFunc(waiting, func(a *relaxedAction) bool {
			enters := g.isApplicable(a, level)
			if enters {
				entering = append(entering, a)
			}
			return enters
		})
		if len(entering) == 0 {
			return nil
		}
		for _, a := range entering {
			for _, l := range a.gives {
				g.reached[l] = min(g.reached[l], int32(level+1))
			}
		}
		g.levels = append(g.levels, entering)
	}
}

// prune drops each action that gives nothing new to the goal or to an action of a later level. One
// pass from the last level to the first leaves nothing more to drop.
func (g *graph) prune() {
	needed := make([]bool, len(g.reached))
	for level, actions := range slices.Backward(g.levels) {
		if level < len(g.levels)-1 {
			isUseful := func(l literal) bool { return needed[l] && int(g.reached[l]) > level }
			actions = slices.DeleteFunc(actions, func(a *relaxedAction) bool { return !slices.ContainsFunc(a.gives, isUseful) })
			g.levels[level] = slices.Clone(actions) // frees the room of those dropped
			g.size += len(actions)
		}
		for _, a := range actions {
			for _, l := range a.needs {
				needed[l] = true
			}
		}
	}
}
