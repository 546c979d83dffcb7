package sortie

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/vrp"
)

const (
	// mostPlaces bounds the tables, which take 32 bytes for each pair.
	mostPlaces = 3000
	// noWay stands in a table for the seconds or the metres where there is none.
	noWay = 1e8
	// A way that goes round something is guessed to have cornersRound corners.
	cornersRound = 1.5
)

// The resources of the routing problem.
const (
	clock = iota
	battery
	distance
	load
)

// routing is the tasks as a problem for package vrp, whose lengths are seconds. Its places are the passes, the pads, and
// each vehicle's start and end. Its nodes are the tasks and the pads.
type routing struct {
	*planner
	problem *vrp.Problem
	places  []*pass
	// nodeOf gives that of each place of a pass or a pad, and least what any pass of the node takes.
	nodeOf []int
	least  []Stock
	// anywhere marks the places that stand for an end that is left open.
	anywhere map[int]bool
	network  *vrp.Network
}

// newRouting takes any territories from the vehicles' shares. It returns nil if the tables would be too large.
func (s *planner) newRouting(shares [][]stop) *routing {
	r := &routing{planner: s, problem: &vrp.Problem{Resources: battery + 1}, anywhere: map[int]bool{}}
	addNode := func(passes []pass) {
		node, least := len(r.least), passes[0].use
		r.problem.Places = append(r.problem.Places, nil)
		for i := range passes {
			p := &passes[i]
			least.Seconds, least.Metres = min(least.Seconds, p.use.Seconds), min(least.Metres, p.use.Metres)
			p.place, r.nodeOf = r.addPlace(p), append(r.nodeOf, node)
			r.problem.Places[node] = append(r.problem.Places[node], p.place)
		}
		r.least = append(r.least, least)
	}
	for i, t := range s.tasks {
		addNode(t.passes)
		r.problem.Jobs = append(r.problem.Jobs, vrp.Job{Stages: [][]int{{i}}})
	}
	for _, pad := range s.Pads {
		r.problem.Services = append(r.problem.Services, len(r.least))
		addNode([]pass{passAt(pad)})
	}
	if len(r.places)+2*len(s.Vehicles) > mostPlaces {
		return nil
	}
	if !math.IsInf(s.Full.Load, 1) {
		r.problem.Resources = load + 1
	} else if !math.IsInf(s.Full.Metres, 1) {
		r.problem.Resources = distance + 1
	}
	r.network = &vrp.Network{}
	for v, vehicle := range s.Vehicles {
		isLike := func(other Vehicle) bool {
			other.End, vehicle.End = nil, nil
			return other == vehicle
		}
		if like := slices.IndexFunc(s.Vehicles[:v], isLike); like >= 0 && !s.Territories {
			r.problem.Vehicles = append(r.problem.Vehicles, r.problem.Vehicles[like])
		} else {
			r.problem.Vehicles = append(r.problem.Vehicles, r.newKind(s.Vehicles[v]))
		}
	}
	for v := 0; s.Territories && v < len(shares); v++ {
		for _, st := range slices.Concat(slices.Concat(shares[:v], shares[v+1:])...) {
			if st.pass != nil && st.pass.entry.lane != None {
				r.problem.Vehicles[v].Stops[r.nodeOf[st.pass.place]].Uses = nil
			}
		}
	}
	r.estimate()
	return r
}

func passAt(p geom.Point) pass {
	at := gateAt(p)
	return pass{steps: []step{{job: None, entry: at, exit: at}}, entry: at, exit: at, close: math.Inf(1)}
}

func (r *routing) addPlace(p *pass) int {
	r.places = append(r.places, p)
	return len(r.places) - 1
}

func finite(limit float64) float64 { return min(limit, vrp.Unbounded) }

// newKind holds each stock as what has been used of a full one.
func (r *routing) newKind(v Vehicle) *vrp.Kind {
	width, full := r.problem.Resources, r.Full
	lacks := func(full, has float64) float64 {
		if math.IsInf(full, 1) {
			return 0
		}
		return full - has
	}
	k := &vrp.Kind{
		Network: r.network, From: r.addPlace(new(passAt(v.Start))), PerLength: 1, Finish: vrp.None, Rates: []float64{1, 1, 0, 0}[:width],
		Start: []float64{v.Ready, lacks(full.Seconds, v.Stock.Seconds), lacks(full.Metres, v.Stock.Metres), 0}[:width],
	}
	if v.End == nil {
		k.To = r.addPlace(new(passAt(v.Start)))
		r.anywhere[k.To] = true
	} else {
		k.To = r.addPlace(new(passAt(*v.End)))
	}
	if len(r.Vehicles) > 1 || slices.ContainsFunc(r.Jobs, func(j Job) bool { return j.Open > 0 }) {
		k.PerLength, k.Finish, k.PeakPrice = busyShare, clock, 1
	}
	uses := func(p *pass, use Stock) []vrp.Use {
		return []vrp.Use{
			clock:    {Low: p.open, High: finite(p.close), Add: use.Seconds, Floor: -vrp.Unbounded},
			battery:  {Low: -vrp.Unbounded, High: finite(full.Seconds), Add: use.Seconds, Floor: -vrp.Unbounded},
			distance: {Low: -vrp.Unbounded, High: finite(full.Metres), Add: use.Metres, Floor: -vrp.Unbounded},
			load:     {Low: -vrp.Unbounded, High: finite(full.Load - use.Load), Add: use.Load, Floor: -vrp.Unbounded},
		}[:width]
	}
	for node, places := range r.problem.Places {
		stop := vrp.Stop{Uses: uses(r.places[places[0]], r.least[node])}
		if node >= len(r.tasks) {
			stop.Uses[clock].Add, stop.Cost = r.Turnaround, k.PerLength*r.Turnaround
			for i := battery; i < width; i++ {
				stop.Uses[i].Add, stop.Uses[i].Floor = vrp.Reset, 0
			}
		}
		k.Stops = append(k.Stops, stop)
	}
	k.End.Uses = uses(r.places[k.To], Stock{})
	return k
}

func newTable(size int) (rows [][]float64) {
	return slices.Collect(slices.Chunk(make([]float64, size*size), size))
}

// estimate fills the tables from the lengths of the shortest routes, but for the ways that are known.
func (r *routing) estimate() {
	size := len(r.places)
	r.network.From, r.network.To = newTable(size), newTable(size)
	if !math.IsInf(r.Full.Metres, 1) {
		r.network.Gains = [][][]float64{distance: newTable(size)}
	}
	var points []geom.Point
	numbers := map[geom.Point]int{}
	number := func(p geom.Point) int {
		if _, has := numbers[p]; !has {
			numbers[p], points = len(points), append(points, p)
		}
		return numbers[p]
	}
	entries, exits := make([]int, size), make([]int, size)
	for i, p := range r.places {
		entries[i], exits[i] = number(p.entry.At), number(p.exit.At)
	}
	heights := make([]float64, len(points))
	for i := 0; i < len(points) && r.World.Relief != nil; i++ {
		heights[i] = r.World.Relief.Height(points[i])
	}
	detours, pace := r.finder.Detours(points, points), r.World.Pace
	for i, from := range r.places {
		for j, to := range r.places {
			if _, isKnown := r.hops[r.hopKey(from.exit.Pose, to.entry.Pose)]; isKnown || from.exit.continues(to.entry) {
				r.learn(i, j)
				continue
			}
			move, extra := to.entry.At.Sub(from.exit.At), detours[exits[i]*len(points)+entries[j]]
			turning := r.finder.Least(from.exit.Pose, to.entry.Pose) - pace.EitherWay(move)
			use := Stock{Seconds: pace.Leg(move) + turning + extra/pace.Speed + to.steps[0].opening, Metres: move.Length() + extra + turning*pace.Speed}
			if extra > geom.BoxOf(from.exit.At, to.entry.At).Magnitude()*roundingShare {
				use.Seconds += cornersRound * pace.Ramp()
			}
			if relief := r.World.Relief; relief != nil {
				if rise := heights[entries[j]] - heights[exits[i]]; !math.IsNaN(rise) {
					use.Seconds = max(use.Seconds, rise/relief.Up, -rise/relief.Down)
				}
			}
			r.set(i, j, use)
		}
	}
}

// roundingShare of a coordinate is no detour.
const roundingShare = 1e-9

// learn puts the true use between two places in the tables.
func (r *routing) learn(from, to int) {
	if !r.anywhere[to] {
		r.set(from, to, r.reach(r.places[from].exit, r.places[to]))
	}
}

// set adds to a way what the pass at its end takes beyond the least of its task.
func (r *routing) set(from, to int, use Stock) {
	if r.anywhere[to] {
		return
	}
	if to < len(r.nodeOf) {
		own, least := r.places[to].use, r.least[r.nodeOf[to]]
		use = use.plus(Stock{Seconds: own.Seconds - least.Seconds, Metres: own.Metres - least.Metres})
	}
	r.network.From[from][to], r.network.To[to][from] = min(use.Seconds, noWay), min(use.Seconds, noWay)
	if r.network.Gains != nil {
		r.network.Gains[distance][from][to] = min(use.Metres, noWay)
	}
}

func (r *routing) solutionOf(orders [][]stop) vrp.Solution {
	solution := make(vrp.Solution, len(orders))
	for v, order := range orders {
		for _, st := range order {
			place := r.problem.Places[len(r.problem.Places)-1][0]
			if st.pass != nil {
				place = st.pass.place
			} else {
				place += st.pad + 1 - len(r.Pads)
			}
			solution[v] = append(solution[v], vrp.Halt{Node: r.nodeOf[place], Place: place})
		}
	}
	return solution
}

// ordersOf is the inverse of solutionOf. It also learns the ways that the solution takes, and reports whether it has every task.
func (r *routing) ordersOf(solution vrp.Solution) (orders [][]stop, isWhole bool) {
	orders, missing := make([][]stop, len(solution)), len(r.tasks)
	for v, halts := range solution {
		at := r.problem.Vehicles[v].From
		for _, h := range halts {
			if h.Node < len(r.tasks) {
				orders[v], missing = append(orders[v], stop{pass: r.places[h.Place]}), missing-1
			} else {
				orders[v] = append(orders[v], stop{pad: h.Node - len(r.tasks)})
			}
			r.learn(at, h.Place)
			at = h.Place
		}
		r.learn(at, r.problem.Vehicles[v].To)
	}
	return orders, missing == 0
}
