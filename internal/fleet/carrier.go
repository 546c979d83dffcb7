package fleet

import (
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/vrp"
)

// carrier is how a vehicle gets about: as a point in the plane, or along the edges of a graph.
type carrier interface {
	// outline returns an operator with what every move needs and gives, and all that any reads and writes.
	outline() *skeleton.Operator
	// settle tells it the state in which its vehicle is ready to move.
	settle(v *vehicle)
	placeIn(s task.State) place
	// homes lists the sites in one of which the goal needs it to be.
	homes() []*site
	// limits returns what is at most zero after each move.
	limits(v *vehicle) []linear
	// trials returns the states that some typical moves lead to, and their lengths.
	trials(v *vehicle, from task.State, stretch float64) (ends []task.State, lengths []float64)
	// standing returns the state after it has stood still for a unit of time, which is the same if it cannot.
	standing(from task.State) task.State

	// placesIn returns some that stand for a site.
	placesIn(s *site, density density) []place
	// network returns the ways between some places, past which come the fleet's virtual ones.
	network(v *vehicle, places []place) *vrp.Network

	// moves lists the operators that take it from one place to another.
	moves(from, to place) []*skeleton.Operator
	travel(script *refine.Script, to place, stretch float64) bool
	stand(script *refine.Script, time float64) bool
}

// site is where an operator needs a vehicle to be: in a region or, with none, at a vertex.
type site struct {
	region *skeleton.Site
	vertex int
	arc    arc
}

// place is a point or, with a vertex, that.
type place struct {
	at     geom.Point
	vertex *site
	arc    arc
}

func (s *site) contains(p place) bool {
	if s.region == nil {
		return s == p.vertex
	}
	return s.region.Contains(p.at, terrain.OnEdge)
}
