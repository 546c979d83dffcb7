package cover

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// pickRuined returns the lanes that follow one in the tour, or those nearest to a point of it.
func (s *search) pickRuined(slot int) (ruined []*lane) {
	t, first := &s.tour, s.tour.slots[slot]
	count := int(math.Pow(mostRuined+1, s.random.Float64()))
	if s.random.Float64() < runShare {
		for e := end(2*slot + s.random.IntN(2)); len(ruined) < count && t.slots[e/2].strip != nil; e = t.mate[e].twin() {
			ruined = append(ruined, t.slots[e/2])
		}
		return ruined
	}
	const sameDirection = 0.1 // a sine
	centre, onlyLike := first.A.Lerp(first.B, s.random.Float64()), s.random.Float64() < likeShare
	list := make([]neighbour, 0, count)
	for i, l := range t.slots {
		if l != nil && l.strip != nil && (!onlyLike || math.Abs(l.along.Cross(first.along)) < sameDirection) {
			list = ranked(list, neighbour{end(i), l.SquaredDistance(centre)})
		}
	}
	for _, n := range list {
		ruined = append(ruined, t.slots[n.end])
	}
	return ruined
}

// clear readies the filler with the lanes round some ruined ones, and with the ground that only those saw. In front of that
// come the crumbs beside them, whose indices it returns.
func (s *search) clear(ruined []*lane) (taken []int) {
	box := geom.BoxOf()
	for _, l := range ruined {
		box = box.Union(l.strip.box)
	}
	s.bridge = s.overhead * s.World.Speed * s.random.Float64() * 2
	box = box.Grow(s.Swath)
	clear(s.nearby)
	s.lanes, s.open, s.crumbs, s.seconds = s.lanes[:0], s.open[:0], s.crumbs[:0], 0
	for slot, l := range s.tour.slots {
		if l != nil && l.strip != nil && l.strip.box.Meets(box) {
			s.lanes, s.nearby[l] = append(s.lanes, l), slot
		}
	}
	for i, c := range s.missed {
		if c.box.Meets(box) && slices.ContainsFunc(ruined, func(l *lane) bool { return l.SquaredDistance(c.piece[0]) < s.Swath*s.Swath }) {
			taken, s.open = append(taken, i), append(s.open, c.piece)
		}
	}
	for _, l := range ruined {
		at := slices.Index(s.lanes, l)
		s.lanes = slices.Delete(s.lanes, at, at+1)
		s.open = s.seenBy(s.open, l, s.stripsNear(l))
	}
	return taken
}

// pickStyle takes the direction of a ruined lane, or of an edge of the open ground. The longer is the likelier.
func (s *search) pickStyle(ruined []*lane) {
	total := 0.0
	offer := func(edge geom.Segment) {
		if total += lengthOf(edge); s.random.Float64()*total < lengthOf(edge) {
			s.along = edge.B.Sub(edge.A).Unit()
		}
	}
	for _, l := range ruined {
		offer(l.Segment)
	}
	if kept := s.along; s.random.Float64() > keepShare {
		const sameDirection = 1e-3 // a sine
		total = 0
		for _, p := range s.open {
			for i := range p {
				if edge := p.edge(i); math.Abs(edge.B.Sub(edge.A).Unit().Cross(kept)) > sameDirection {
					offer(edge)
				}
			}
		}
	}
	if s.random.IntN(2) == 0 {
		s.along = s.along.Scale(-1)
	}
	s.fullness, s.noise, s.isRoomy = leastFullness+(mostFullness-leastFullness)*s.random.Float64(), fillNoise, s.random.IntN(2) == 0
}

// trimAll trims each lane of which a new one hides an end.
func (s *search) trimAll() {
	var added []*lane
	for _, l := range s.lanes {
		if _, isOld := s.nearby[l]; !isOld {
			added = append(added, l)
		}
	}
	for i := len(s.lanes) - 1; i >= 0; i-- {
		l := s.lanes[i]
		past := l.along.Scale(s.Reach - s.shortest)
		if slices.ContainsFunc(added, func(other *lane) bool {
			return other != l && (!other.strip.misses(piece{l.A.Sub(past)}) || !other.strip.misses(piece{l.B.Add(past)}))
		}) {
			s.trim(i)
		}
	}
}
