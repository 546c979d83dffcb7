package tour

import (
	"context"
	"math"
	"time"
)

// Anneal cools the tour once, over a number of sweeps. Heat is the starting temperature as a share
// of the mean edge. If the context's deadline would come first, it cools by the clock instead.
func (s *Search) Anneal(ctx context.Context, sweeps int, heat float64) {
	started := time.Now()
	deadline, limited := ctx.Deadline()
	const batch = 64
	// A sweep is a move for each region. Where an edge covers many, a move costs more and changes
	// more, so there are fewer.
	moves := sweeps * int(math.Sqrt(float64(s.corners)*float64(s.visits)))
	hot := heat * s.length / float64(s.corners)
	for done := 0; done < moves && ctx.Err() == nil; done += batch {
		progress := float64(done) / float64(moves)
		// The first part of the time runs on the count alone, so that a run that ends well within
		// its limit does not depend on the clock.
		if spent := float64(time.Since(started)) / float64(deadline.Sub(started)); limited && spent > 0.3 {
			progress = max(progress, (spent-0.3)/0.7)
		}
		temperature := hot * math.Pow(0.02, progress)
		for range batch {
			s.rebuild(temperature)
			s.leap(temperature)
			for range 2 + min(s.corners/4, 30) {
				s.exchange(temperature)
			}
		}
		if s.length < s.bestLength*(1-1e-9) {
			s.best, s.bestLength = s.current(), s.length
		}
	}
}

func (s *Search) anyEdge() int32 {
	for {
		if e := s.edgeAt(s.random.Int32N(int32(len(s.nodes)))); e != none && e != s.closing {
			return e
		}
	}
}

// edgeAt returns an edge that touches a region.
func (s *Search) edgeAt(at int32) int32 {
	if n := &s.nodes[at]; n.onTour() {
		return n.edges[s.random.Uint32()&1]
	}
	return s.nodes[at].owner
}

// edgeBy returns an edge near a node, nearer ones being likelier.
func (s *Search) edgeBy(at int32) int32 {
	if at >= s.visits || s.random.IntN(s.corners) < 8 {
		return s.anyEdge()
	}
	near := s.near[at]
	u := s.random.Float64()
	return s.edgeAt(near[int(float64(len(near))*u*math.Pow(u, 2*float64(s.corners)/float64(s.visits)))])
}

func (s *Search) judge(threshold float64) {
	if s.settle(6); s.length > threshold {
		s.undo()
	}
}

// rebuild removes a few strings of nodes near one another, and puts back what that uncovers.
func (s *Search) rebuild(temperature float64) {
	threshold := s.length + temperature*s.random.ExpFloat64()
	s.begin()
	e := s.anyEdge()
	seed := s.edges[e].ends[s.random.Uint32()&1]
	longest := 2 + 7*s.corners/len(s.nodes)
	for strings := 1 + s.random.IntN(3); strings > 0; strings-- {
		if e != none && e != s.closing {
			at := s.edges[e].ends[s.random.Uint32()&1]
			for count := 1 + s.random.IntN(1+s.random.IntN(longest)); count > 0; count-- {
				next := s.otherEnd(s.nodes[at].edges[s.random.Uint32()&1], at)
				if !s.remove(at) {
					break
				}
				at = next
			}
		}
		e = s.edgeBy(seed)
	}
	s.judge(threshold)
}

// leap holds a node of a concave region at a random corner, and lets its neighbours follow. Sliding
// moves one node at a time, so it never finds a far lobe that pays only once they have moved too.
func (s *Search) leap(temperature float64) {
	at := s.edges[s.anyEdge()].ends[s.random.Uint32()&1]
	r := &s.regions[at]
	if at >= s.visits || r.shape.IsConvex() {
		return
	}
	threshold := s.length + temperature*s.random.ExpFloat64()
	s.begin()
	s.editNode(at).at = r.sides[s.random.IntN(len(r.sides))].A
	for _, e := range s.nodes[at].edges {
		s.stretch(e)
		s.restless = append(s.restless, s.otherEnd(e, at))
	}
	s.held = at
	s.judge(threshold)
	s.held = none
}

// exchange replaces two or three edges by others that join their ends differently. Most draws are
// refused on their lengths alone, before anything is changed.
func (s *Search) exchange(temperature float64) {
	var broken [3]int32
	var ends [6]int32
	allowed := temperature * s.random.ExpFloat64()
	count, gain := 0, 0.0
	for count < 3 {
		e := s.anyEdge()
		if count > 0 {
			e = s.edgeBy(ends[2*count-1])
		}
		if e == s.closing || count > 0 && e == broken[0] || count > 1 && e == broken[1] {
			return
		}
		side := s.random.Uint32() & 1
		broken[count], ends[2*count], ends[2*count+1] = e, s.edges[e].ends[side], s.edges[e].ends[1-side]
		if count > 0 {
			if gain -= s.straight(ends[2*count-1], ends[2*count]); gain < -allowed || ends[2*count-1] == ends[2*count] {
				return
			}
		}
		gain += s.edges[e].length
		// Sliding the nodes afterwards may win back about a part of their radius.
		hope := 0.3 * min(s.regions[ends[0]].radius, s.length/float64(s.corners))
		if count++; count > 1 && ends[0] != ends[2*count-1] && gain-s.straight(ends[2*count-1], ends[0]) > -allowed-hope {
			if s.tryExchange(broken[:count], ends[:2*count], allowed, hope) {
				return
			}
		}
	}
}

// tryExchange reports whether the new edges make one tour, and keeps it if it is short enough.
func (s *Search) tryExchange(broken, ends []int32, allowed, hope float64) bool {
	threshold := s.length + allowed
	s.begin()
	for _, e := range broken {
		s.unlink(e)
	}
	for i := 1; i < len(ends); i += 2 {
		s.link(ends[i], ends[(i+1)%len(ends)])
	}
	if s.length > threshold+hope || !s.isOneTour(ends[0]) {
		s.undo()
		return false
	}
	s.judge(threshold)
	return true
}

func (s *Search) isOneTour(from int32) bool {
	count, at, via := 0, from, s.nodes[from].edges[0]
	for {
		at = s.otherEnd(via, at)
		if count++; at == from {
			return count == s.corners
		}
		via = s.otherEdge(at, via)
	}
}
