package cover

import (
	"context"
	"slices"

	"github.com/mxplan/mxplan/internal/work"
)

// breadths holds how many neighbours are tried at each step of an exchange.
var breadths = [...]int{7, 5, 3, 2}

const (
	// mostExchanged counts the links of the deepest exchange.
	mostExchanged = len(breadths) + 1
	// leastGain is in seconds.
	leastGain = 1e-6

	workPerStep = 4
)

// improve makes sequential exchanges of links from the ends in the queue, until none gains (Lin and Kernighan, 1973).
func (t *tour) improve(ctx context.Context) {
	var path [2 * mostExchanged]end
	for len(t.queue) > 0 && ctx.Err() == nil && !t.finder.IsLate() {
		e := t.queue[len(t.queue)-1]
		t.queue = t.queue[:len(t.queue)-1]
		path[0], path[1] = t.mate[e], e
		t.deepen(path[:2], t.linkCost[e])
	}
	t.queue = t.queue[:0]
}

// deepen extends a path of ends whose links are in turn taken out and put in, and which has gained so much if nothing is
// in the way of the new ones. It makes the first exchange that truly gains, and reports whether there was one.
func (t *tour) deepen(path []end, gain float64) bool {
	last, step := path[len(path)-1], len(path)/2-1
	near := t.neighbours(last)
	for _, n := range near[:min(len(near), breadths[step])] {
		if n.gap >= gain {
			break
		}
		if t.meter.Charge(workPerStep); slices.Contains(path, n.end) {
			continue
		}
		longer, more := append(path, n.end, t.mate[n.end]), gain-n.gap+t.linkCost[n.end]
		if closed := more - t.least(longer[len(longer)-1], path[0]); closed > leastGain && t.closes(longer) && t.exchange(longer, closed) {
			return true
		}
		if step+1 < len(breadths) && t.deepen(longer, more) {
			return true
		}
	}
	return false
}

// neighbours returns the ends that are cheapest to reach from one, with the least that each costs.
func (t *tour) neighbours(e end) []neighbour {
	if t.stamps[e] == t.stamp || t.isFree(e, e) {
		return t.near[e]
	}
	if t.stamps[e] = t.stamp; t.near[e] == nil {
		t.near[e] = make([]neighbour, 0, t.candidates(breadths[0]))
	}
	t.meter.Charge(workPerNeighbours)
	found := t.grid.nearest(t.near[e], t.mark(e), e.twin())
	list := found[:0]
	for _, n := range found {
		if n.gap = t.least(e, n.end); !t.isFree(n.end, n.end) {
			list = ranked(list, n)
		}
	}
	if t.End == nil && e != start {
		list = ranked(list, neighbour{finish, 0})
	}
	t.near[e] = list
	return list
}

// closes reports whether an exchange leaves one cycle. Sorted by rank, its ends bound the fragments of the tour.
func (t *tour) closes(path []end) bool {
	var order, far [2 * mostExchanged]int
	n := len(path)
	for i := range n {
		j := i
		for ; j > 0 && t.rank[path[order[j-1]]] > t.rank[path[i]]; j-- {
			order[j] = order[j-1]
		}
		order[j] = i
	}
	for i := 1; i < n; i += 2 {
		a, b := order[i], order[(i+1)%n]
		far[a], far[b] = b, a
	}
	for at, fragments := 0, 1; ; fragments++ {
		if at = far[at]; at%2 == 1 {
			at = (at + 1) % n
		} else {
			at = (at + n - 1) % n
		}
		if at == 0 {
			return fragments == n/2
		}
	}
}

// exchange makes one if it still gains at the true costs. Those that are quick to find rule most out.
func (t *tour) exchange(path []end, gain float64) bool {
	var room [mostExchanged][2]end
	unknown := room[:0]
	for i := 1; i < len(path); i += 2 {
		a, b := path[i], path[(i+1)%len(path)]
		if _, isKnown := t.known[t.key(a, b)]; !isKnown && !t.isFree(a, b) && !t.finder.IsDirect(t.leaving(a), t.leaving(b).Reversed()) {
			unknown, gain = append(unknown, [2]end{a, b}), gain-t.leastDetour()
		} else {
			gain -= t.cost(a, b) - t.least(a, b)
		}
		if gain <= leastGain || t.isThrifty && len(unknown) > 0 {
			return false
		}
	}
	for _, link := range unknown {
		if gain += t.leastDetour() - t.cost(link[0], link[1]) + t.least(link[0], link[1]); gain <= leastGain {
			return false
		}
	}
	for i := 0; i < len(path); i += 2 {
		t.unlink(path[i])
	}
	for i := 1; i < len(path); i += 2 {
		a, b := path[i], path[(i+1)%len(path)]
		t.link(a, b, t.cost(a, b))
	}
	t.renumber()
	return true
}

// leastDetour returns about the least that going round something adds to a link: part of a stop.
func (t *tour) leastDetour() float64 { return t.World.Ramp() / 3 }

// improveAll tries exchanges from every end, while a budget lasts.
func (t *tour) improveAll(ctx context.Context, budget work.Budget) {
	for e := 0; e < len(t.mate) && budget.Lasts() && ctx.Err() == nil; e++ {
		t.queue = append(t.queue, end(e))
		t.improve(ctx)
	}
}
