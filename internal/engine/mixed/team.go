package mixed

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/work"
)

// team holds the workers of a run. The first, its leader, does whatever is not done side by side.
type team struct{ workers []*worker }

// workerMemory is about the most that one worker's caches hold.
const workerMemory = 256 << 20

// recruit adds workers until there are so many, as far as the memory allows.
func (p *planner) recruit(size int) {
	if limit := p.options.MemoryLimit; limit > 0 {
		size = min(size, max(1, int(limit/workerMemory)))
	}
	for len(p.team.workers) < size {
		p.team.workers = append(p.team.workers, newWorker(p.ctx, p.catalog, p.index, p.options, len(p.team.workers)))
	}
}

func (t *team) leader() *worker { return t.workers[0] }

// each has every worker do a job, side by side.
func (t *team) each(job func(i int, w *worker)) {
	work.Together(len(t.workers), func(i int) { job(i, t.workers[i]) })
}

func (t *team) best() candidate {
	return slices.MinFunc(t.workers, func(a, b *worker) int { return cmp.Compare(a.best.merit(), b.best.merit()) }).best
}

func (t *team) spent() (total work.Amount) {
	for _, w := range t.workers {
		total += w.meter.Spent()
	}
	return total
}

// moves adds up the workers' tallies, in order of name.
func (t *team) moves() []engine.Move {
	total := tally{}
	for _, w := range t.workers {
		for name, m := range w.tally {
			sum := total.of(name)
			sum.Tried, sum.Better, sum.Best = sum.Tried+m.Tried, sum.Better+m.Better, sum.Best+m.Best
		}
	}
	var moves []engine.Move
	for _, name := range slices.Sorted(maps.Keys(total)) {
		moves = append(moves, *total[name])
	}
	return moves
}

// tally counts how each move and remedy has fared.
type tally map[string]*engine.Move

func (t tally) of(name string) *engine.Move {
	if t[name] == nil {
		t[name] = &engine.Move{Name: name}
	}
	return t[name]
}

// note credits each of the moves that made one edit.
func (t tally) note(names []string, better, best bool) {
	for _, name := range names {
		m := t.of(name)
		m.Tried++
		if better {
			m.Better++
		}
		if best {
			m.Best++
		}
	}
}
