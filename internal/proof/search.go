package proof

import (
	"container/heap"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
)

// SearchBound returns a lower bound from every order in which the logic lets one point make its
// visits, round the obstacles, or false if it has none. It tries to come within a gap of a known
// cost, and spends at most about the given work.
func (p *Prover) SearchBound(cost, gap float64, work int) (float64, bool) {
	if len(p.Points) != 1 {
		return 0, false
	}
	point, until := p.Points[0], p.work+work
	rate := p.costRate(point)
	if rate == 0 {
		return 0, false
	}
	m := p.explore(point, min(work/2, 1e8))
	if m == nil {
		return 0, false
	}
	base, edges := p.fromStart(0), 0.0
	known, enough := (cost-base)/rate, (cost-gap*math.Abs(cost)-base)/rate*(1+1e-8)
	for _, site := range m.sites {
		for _, shape := range shapesOf(site) {
			edges += perimeter(shape)
		}
	}
	// Each leg is shortened by about the spacing, so the shortfall says how far to refine it.
	best := 0.0
	for spacing := edges/float64(12*len(m.sites)) + 1e-9; best < enough; {
		pieces := edges / spacing
		if p.work+int(pieces*pieces)*2 > until || pieces > maxPieces {
			break
		}
		found := p.newOrders(point, m, spacing).search(enough, until)
		if p.ctx.Err() != nil {
			break // a router that is cut short reports no route
		}
		best = max(best, found)
		spacing *= min(max(0.8*(known-enough)/(known-best), 0.2), 0.6)
	}
	return p.fromStart(rate * min(best, known)), best > 0
}

// maxPieces caps the tables, which hold the square of that many numbers.
const maxPieces = 6000

// orders searches the machine best first, keeping for each piece of the last site's edge a lower
// limit on the route so far.
//
// Edges suffice: a visit can be moved back along the route to where that entered the site, or to
// the previous visit if that was within it. So a site's pieces include the other pieces that meet it.
type orders struct {
	*Prover
	machine *machine
	pieces  [][]piece // by place
	tables  [][][]float64
	toGo    []float64
	open    frontier
}

// reach holds a limit for each piece of a place. Orders of visits that differ only in their logic
// share one.
type reach struct {
	place  int32
	limits []float64
	least  float64
	next   map[int32]*reach
}

type entry struct {
	state    int32
	reach    *reach
	estimate float64
}

type frontier []entry

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].estimate < f[j].estimate }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(e any)        { *f = append(*f, e.(entry)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

func (p *Prover) newOrders(point *analysis.Point, m *machine, spacing float64) *orders {
	g := p.groundOf(point)
	own := make([][]piece, len(m.sites))
	for i, site := range m.sites {
		for _, shape := range shapesOf(site) {
			own[i] = append(own[i], g.piecesOf(shape, spacing)...)
		}
	}
	own = append(own, g.addPiece(nil, point.In(p.Start.Values), 0))
	o := &orders{Prover: p, machine: m, pieces: slices.Clone(own)}
	for i, site := range m.sites {
		for j, others := range own {
			for _, other := range others {
				if j != i && site.Contains(other.port.At, other.radius+1e-9) {
					o.pieces[i] = append(slices.Clip(o.pieces[i]), other)
				}
			}
		}
	}
	o.tables = make([][][]float64, len(own))
	gaps := make([][]float64, len(own))
	for i := range own {
		o.tables[i], gaps[i] = make([][]float64, len(m.sites)), make([]float64, len(m.sites))
		for j := range m.sites {
			switch {
			case j < i && i < len(m.sites):
				o.tables[i][j], gaps[i][j] = transposed(o.tables[j][i], len(o.pieces[i])), gaps[j][i]
			case j != i:
				o.tables[i][j] = g.gaps(o.pieces[i], o.pieces[j])
				gaps[i][j] = slices.Min(append(o.tables[i][j], math.Inf(1)))
				p.work += len(o.tables[i][j]) * (1 + min(len(g.obstacles), 8))
			}
		}
	}
	costs, work := m.toGo(gaps, math.Inf(1))
	o.toGo, p.work = costs, p.work+work
	return o
}

func transposed(table []float64, columns int) []float64 {
	turned := make([]float64, len(table))
	for i, v := range table {
		turned[i%columns*(len(table)/columns)+i/columns] = v
	}
	return turned
}

// search returns a lower limit on the route of any plan. It stops once that reaches enough.
func (o *orders) search(enough float64, until int) float64 {
	places := len(o.pieces)
	// seen holds the least limits with which each state and place has been expanded.
	seen := map[int][]float64{}
	push := func(state int32, r *reach) {
		if estimate := r.least + o.toGo[int(state)*places+int(r.place)]; estimate < enough {
			heap.Push(&o.open, entry{state, r, estimate})
		}
	}
	push(0, &reach{place: int32(places - 1), limits: make([]float64, len(o.pieces[places-1]))})
	for len(o.open) > 0 {
		e := heap.Pop(&o.open).(entry)
		if e.state == goalState || o.work > until || o.ctx.Err() != nil {
			return e.estimate
		}
		key := int(e.state)*places + int(e.reach.place)
		if o.work += 20 + len(e.reach.limits)/4; !lowers(seen, key, e.reach.limits) {
			continue
		}
		for _, step := range o.machine.moves[e.state] {
			if step.site == anywhere || step.site == e.reach.place {
				push(step.to, e.reach)
			} else if e.reach.least+o.toGo[int(step.to)*places+int(step.site)] < enough {
				push(step.to, o.extend(e.reach, step.site))
			}
		}
	}
	return enough
}

// lowers merges limits into those seen, and reports whether any was lower.
func lowers(seen map[int][]float64, key int, limits []float64) bool {
	least, known := seen[key]
	if !known {
		seen[key] = limits
		return true
	}
	for i, limit := range limits {
		if limit < least[i] {
			merged := slices.Clone(least)
			for j := range merged {
				merged[j] = min(merged[j], limits[j])
			}
			seen[key] = merged
			return true
		}
	}
	return false
}

func (o *orders) extend(from *reach, site int32) *reach {
	if next := from.next[site]; next != nil {
		return next
	}
	next := &reach{place: site, limits: slices.Repeat([]float64{math.Inf(1)}, len(o.pieces[site]))}
	table := o.tables[from.place][site]
	for i, base := range from.limits {
		for j, gap := range table[i*len(next.limits):][:len(next.limits)] {
			if base+gap < next.limits[j] {
				next.limits[j] = base + gap
			}
		}
	}
	o.work += len(table) / 8
	next.least = math.Inf(1)
	for _, limit := range next.limits {
		next.least = min(next.least, limit)
	}
	if from.next == nil {
		from.next = map[int32]*reach{}
	}
	from.next[site] = next
	return next
}
