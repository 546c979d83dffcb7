package instance

import (
	"fmt"
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// drone starts each drone on a pad of its own, with a battery that is enough for every site.
func (s *scene) drone() {
	const sitesPerPad, drain = 10, 0.5
	sites := s.squares(s.random, s.spec.Zones.draw(s.random))
	drones := s.spec.Drones.draw(s.random)
	pads := s.place(s.random, max(2, drones, len(sites)/sitesPerPad), func() (int, int) { return 4, 4 })
	for _, site := range s.addRegions("z", sites) {
		s.goal.addf("(photographed %s)", site)
	}
	for _, pad := range s.addRegions("pad", pads) {
		s.init.addf("(pad %s)", pad)
	}
	capacity := math.Ceil(drain * sufficientRange(sites, pads, s.addObstacles()))
	for i, pad := range pads[:drones] {
		name := fmt.Sprintf("v%d", i)
		s.addVehicle(name, "vehicle", pad.centre())
		s.init.addf("(= (battery %[1]s) %.0[2]f) (= (capacity %[1]s) %.0[2]f) (= (drain %[1]s) %[3]v)", name, capacity, drain)
		s.goal.addf("(intact %[1]s) (exists (?z - zone) (and (pad ?z) (inside ((x %[1]s) (y %[1]s)) ?z)))", name)
	}
}

// sufficientRange is a distance on one battery that joins all pads, along their minimum spanning
// tree, and allows a return trip to each site from its nearest pad.
func sufficientRange(sites, pads, obstacles []rect) float64 {
	longest := 0.0
	for _, site := range sites {
		nearest := pads[0]
		for _, pad := range pads {
			if apart(site, pad) < apart(site, nearest) {
				nearest = pad
			}
		}
		longest = max(longest, 2*routeLimit(site.centre(), nearest.centre(), obstacles))
	}
	type link struct{ outside, inside rect }
	links := make([]link, len(pads))
	for i, pad := range pads {
		links[i] = link{pad, pads[0]}
	}
	for len(links) > 0 {
		best := 0
		for i, l := range links {
			if apart(l.outside, l.inside) < apart(links[best].outside, links[best].inside) {
				best = i
			}
		}
		joined := links[best]
		longest = max(longest, routeLimit(joined.outside.centre(), joined.inside.centre(), obstacles))
		links[best] = links[len(links)-1]
		links = links[:len(links)-1]
		for i, l := range links {
			if apart(l.outside, joined.outside) < apart(l.outside, l.inside) {
				links[i].inside = joined.outside
			}
		}
	}
	return longest
}

func apart(a, b rect) float64 { return a.centre().Distance(b.centre()) }

// routeLimit bounds the length of the shortest route from above. A route can follow the straight
// line and go round each obstacle in its way at a distance of 1/4, which is clear of every other
// obstacle and adds at most half the perimeter of that ring.
func routeLimit(from, to geom.Point, obstacles []rect) float64 {
	const margin = 0.25
	length, along := from.Distance(to), to.Sub(from)
	for _, o := range obstacles {
		halfWidth, halfHeight := float64(o.width)/2+margin, float64(o.height)/2+margin
		offset := o.centre().Sub(from.Add(along.Scale(0.5)))
		// The segment meets the ring unless an axis or its own normal separates them.
		if math.Abs(offset.X) <= halfWidth+math.Abs(along.X)/2 && math.Abs(offset.Y) <= halfHeight+math.Abs(along.Y)/2 &&
			math.Abs(along.Cross(offset)) <= halfWidth*math.Abs(along.Y)+halfHeight*math.Abs(along.X) {
			length += 2 * (halfWidth + halfHeight)
		}
	}
	return length
}
