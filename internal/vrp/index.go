package vrp

import (
	"cmp"
	"math"
	"slices"
)

// index holds what the searches of one problem share.
type index struct {
	problem *Problem
	// jobOf gives each node's job, or None for a service.
	jobOf []int
	// near lists, for each node of a job, the nearest such nodes, itself first. nearServices lists the
	// nearest services.
	near, nearServices [][]int
	coupled            map[*Kind]bool
	lengthPrices       map[*Kind]float64
	// firstLike gives for each vehicle the first of its kind.
	firstLike []int
	hasPeaks  bool
	// hasChoices says that some node has several places.
	hasChoices bool
	// onlyRises says that no insertion lowers the objective.
	onlyRises bool
	// unitCost is that of a leg to a neighbour, and unitWeights the penalties at which a typical use
	// of each resource costs as much.
	unitCost    float64
	unitWeights values
	// keys holds, for each order of insertion, a key for each job. The least goes first.
	keys [orderCount][]float64
}

const (
	// nearCount nodes are enough to reach several routes from any node, even where routes are long.
	nearCount = 100
	// nearServiceCount services are tried beside a stop.
	nearServiceCount = 3
	// typicalRank is the neighbour that is about as far as a route's next stop.
	typicalRank = 3
)

func newIndex(p *Problem) *index {
	x := &index{problem: p, jobOf: slices.Repeat([]int{None}, len(p.Places)), coupled: map[*Kind]bool{}, lengthPrices: map[*Kind]float64{}}
	var nodes []int
	for j, job := range p.Jobs {
		for _, node := range slices.Concat(job.Stages...) {
			x.jobOf[node], nodes = j, append(nodes, node)
		}
	}
	var kinds []*Kind
	for _, kind := range p.Vehicles {
		x.firstLike = append(x.firstLike, slices.Index(p.Vehicles, kind))
		if _, seen := x.coupled[kind]; !seen {
			x.coupled[kind], kinds = kind.isCoupled(), append(kinds, kind)
			x.lengthPrices[kind] = kind.lengthPrice()
			x.hasPeaks = x.hasPeaks || kind.PeakPrice != 0
		}
	}
	x.onlyRises = len(p.Services) == 0 && !slices.ContainsFunc(p.Jobs, func(job Job) bool { return job.Optional }) &&
		!slices.ContainsFunc(kinds, func(k *Kind) bool { return slices.ContainsFunc(k.Stops, func(s Stop) bool { return s.Cost < 0 }) })
	x.near, x.nearServices = x.nearest(kinds, nodes, nodes, nearCount), x.nearest(kinds, nodes, p.Services, nearServiceCount)
	x.hasChoices = slices.ContainsFunc(p.Places, func(places []int) bool { return len(places) > 1 })
	x.onlyRises = x.onlyRises && !x.hasChoices
	x.findUnits(kinds, nodes)
	x.findKeys(kinds)
	return x
}

// firstKindAt returns the first of some kinds that can stop at a node, or else the first of all.
func firstKindAt(kinds []*Kind, node int) *Kind {
	return kinds[max(0, slices.IndexFunc(kinds, func(k *Kind) bool { return k.Stops[node].Uses != nil }))]
}

// nearest returns, by node, so many of the candidates that are nearest to each of some nodes.
func (x *index) nearest(kinds []*Kind, nodes, candidates []int, count int) [][]int {
	type neighbour struct {
		node int
		gap  float64
	}
	var found []neighbour
	keepNearest := func() {
		slices.SortFunc(found, func(a, b neighbour) int {
			switch {
			case a.gap < b.gap:
				return -1
			case a.gap > b.gap:
				return 1
			default:
				return a.node - b.node
			}
		})
		found = found[:min(count, len(found))]
	}
	lists, places := make([][]int, len(x.jobOf)), x.problem.Places
	for _, node := range nodes {
		gaps, farthest := firstKindAt(kinds, node).Network.From[places[node][0]], math.Inf(1)
		found = found[:0]
		for _, other := range candidates {
			if other == node {
				found = append(found, neighbour{node, -1})
			} else if gap := gaps[places[other][0]]; gap < farthest {
				found = append(found, neighbour{other, gap})
			}
			if len(found) == 2*count {
				keepNearest()
				farthest = found[count-1].gap
			}
		}
		keepNearest()
		for _, n := range found {
			lists[node] = append(lists[node], n.node)
		}
	}
	return lists
}

// lengthPrice returns about what a unit of length adds to a route's cost and peak, if it does not wait.
func (k *Kind) lengthPrice() float64 {
	price := k.PerLength
	if k.Finish != None {
		price += (k.FinishPrice + k.PeakPrice) * k.Rates[k.Finish]
	}
	var lateness mean
	for node := None; node < len(k.Stops); node++ {
		if late := &k.stopAt(node).Lateness; !late.isFree() {
			lateness.add(late.Price * k.Rates[late.Resource])
		}
	}
	return max(price, lateness.or(0))
}

// mean is a running mean of positive numbers.
type mean struct{ sum, count float64 }

func (m *mean) add(v float64) {
	if v > 0 && v < Unbounded {
		m.sum, m.count = m.sum+v, m.count+1
	}
}

// or returns the mean, or else the given value.
func (m *mean) or(otherwise float64) float64 {
	if m.count == 0 {
		return otherwise
	}
	return m.sum / m.count
}

func (x *index) findUnits(kinds []*Kind, nodes []int) {
	var legs, stops mean
	var uses [MaxResources]mean
	for _, kind := range kinds {
		for _, node := range nodes {
			stop, place := &kind.Stops[node], x.problem.Places[node][0]
			neighbour := x.near[node][min(typicalRank, len(x.near[node])-1)]
			length := kind.Network.From[place][x.problem.Places[neighbour][0]]
			if length == 0 {
				length = kind.Network.From[kind.From][place]
			}
			legs.add(x.lengthPrices[kind] * length)
			stops.add(math.Abs(stop.Cost) + stop.Lateness.Fee)
			for k, u := range stop.Uses {
				if u.Add == Reset {
					u.Add = 0
				}
				uses[k].add(math.Abs(u.Add) + math.Abs(kind.Rates[k])*length)
			}
		}
	}
	x.unitCost = legs.or(stops.or(1))
	for k := range x.problem.Resources {
		x.unitWeights[k] = x.unitCost / uses[k].or(1)
	}
}

// order is one in which jobs are inserted.
type order uint8

const (
	atRandom   order = iota
	largeFirst       // by their use of resources
	farFirst         // from the first vehicle's start
	nearFirst
	tightFirst // by the width of their windows
	earlyFirst // by the ends of those
	orderCount
)

// orders holds each as often as it is to be drawn. The hard jobs mostly go first, while there is room.
var orders = []order{atRandom, atRandom, atRandom, atRandom, largeFirst, largeFirst, farFirst, farFirst, nearFirst, tightFirst, tightFirst, earlyFirst}

func (x *index) findKeys(kinds []*Kind) {
	for o := range x.keys {
		x.keys[o] = make([]float64, len(x.problem.Jobs))
	}
	for j, job := range x.problem.Jobs {
		node := job.Stages[0][0]
		kind := firstKindAt(kinds, node)
		distance := kind.Network.From[kind.From][x.problem.Places[node][0]]
		x.keys[farFirst][j], x.keys[nearFirst][j] = -distance, distance
		// Where jobs have no windows, the far ones count as the tight ones.
		x.keys[tightFirst][j], x.keys[earlyFirst][j] = -distance*rounding, distance*rounding
		for k, u := range kind.Stops[node].Uses {
			x.keys[largeFirst][j] -= x.unitWeights[k] * max(u.Add, 0)
			if opens := max(u.Low, u.Floor-u.Add); u.Add >= 0 && opens > -Unbounded/2 && u.High < Unbounded {
				x.keys[tightFirst][j] += x.unitWeights[k] * (u.High - opens)
				x.keys[earlyFirst][j] += x.unitWeights[k] * u.High
			}
		}
	}
}

func (s *Search) sortAbsent(o order) {
	s.random.Shuffle(len(s.absent), func(i, j int) { s.absent[i], s.absent[j] = s.absent[j], s.absent[i] })
	if o != atRandom {
		slices.SortStableFunc(s.absent, func(a, b int) int { return cmp.Compare(s.keys[o][a], s.keys[o][b]) })
	}
}
