package route

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// flood finds all bends that a port can reach, at whatever cost.
type flood struct {
	router  *Router
	stamp   uint64
	reached []*bend
}

// spread marks the bends that can be reached from a port. It gives up, and reports false, once
// there are more than budget.
func (f *flood) spread(p *Port, budget int) bool {
	r := f.router
	f.stamp++
	f.reached = f.reached[:0]
	f.follow(r.linksOf(p, math.Inf(1)), p.anchor, nil)
	for next := 0; next < len(f.reached); next++ {
		if len(f.reached) > budget || r.cancelled() {
			return false
		}
		b := f.reached[next]
		f.follow(r.linksFrom(b, math.Inf(1)), b.centre, b)
	}
	return true
}

func (f *flood) follow(links []link, origin geom.Point, from *bend) {
	for i := range links {
		if l := &links[i]; l.to.floodStamp != f.stamp && f.router.space.passes(l, origin, from) {
			l.to.floodStamp = f.stamp
			f.reached = append(f.reached, l.to)
		}
	}
}

// reaches reports whether the last flood could go on to a port.
func (f *flood) reaches(p *Port) bool {
	links := f.router.linksOf(p, math.Inf(1))
	for i := range links {
		if l := &links[i]; l.to.reverse.floodStamp == f.stamp && f.router.space.passes(l, p.anchor, nil) {
			return true
		}
	}
	return false
}
