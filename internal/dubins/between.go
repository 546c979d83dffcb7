package dubins

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// Between first tries the gates within narrowBand turning radii of its guide, and then those within wideBand.
	narrowBand, wideBand = 1.5, 8
	// The ends of a way get gates at each swingStep of a turn to either side.
	swingStep = math.Pi / 4
	// An escape tries up to mostEscapes poses, and tells them apart by cells of escapeCell radii and by escapeStep of heading.
	mostEscapes, escapeCell, escapeStep = 300, 0.25, math.Pi / 6
)

// Direct returns the arcs of the cheapest clear path of three between two poses, or nil.
func (s *Search) Direct(from, to Pose) []Arc {
	if w := s.connect(&from, &to, math.Inf(1), false); !math.IsInf(w.cost, 1) {
		return w.arcs[:]
	}
	return nil
}

// Between returns the arcs of a clear way between two poses, or nil. The guide is the route of a vehicle that can turn
// on the spot.
func (s *Search) Between(from, to Pose, guide []geom.Point) []Arc {
	all := s.gates
	defer func() { s.gates = all }()
	own := s.rate * (geom.PathLength(guide) + 2*math.Pi*s.radius)
	for _, band := range [...]float64{narrowBand, wideBand} {
		s.gates = slices.DeleteFunc(slices.Clone(all), func(gate Pose) bool { return !isNear(guide, gate.At, band*s.radius+s.problem.Clearance) })
		s.addSwings(from, 1)
		s.addSwings(to, -1)
		s.addAlong(guide)
		s.gates = slices.Concat(s.gates, s.Escape(from, 1), s.Escape(to, -1))
		gates, found := s.detour(from, to, own*band)
		if !found {
			continue
		}
		var arcs []Arc
		for _, next := range append(gates, to) {
			arcs, from = append(arcs, s.Direct(from, next)...), next
		}
		return arcs
	}
	return nil
}

// Escape returns the poses of a way from one to where a whole circle is clear or, with a sense of -1, from there to it. It
// returns nil if a search by short arcs finds none.
func (s *Search) Escape(from Pose, sense float64) []Pose {
	type cell struct{ x, y, heading int }
	poses, parents, seen := []Pose{from}, []int{-1}, map[cell]bool{}
	// The stack holds those still to go on from. Straight on is tried first, which follows a channel.
	for stack := []int{0}; len(stack) > 0 && len(poses) < mostEscapes; {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, radius := range [...]float64{s.vehicle.Left, -s.vehicle.Right} {
			if s.isClear(poses[i], []Arc{{radius, sense * wholeTurn * math.Abs(radius)}}) {
				var way []Pose
				for ; i >= 0; i = parents[i] {
					way = append(way, poses[i])
				}
				return way
			}
		}
		for _, radius := range [...]float64{s.vehicle.Left, -s.vehicle.Right, 0} {
			step := Arc{radius, sense * escapeStep * s.radius}
			next := poses[i].After(step)
			at := next.At.Sub(from.At).Scale(1 / (escapeCell * s.radius))
			c := cell{int(math.Round(at.X)), int(math.Round(at.Y)), int(math.Round(math.Remainder(next.Heading-from.Heading, 2*math.Pi) / escapeStep))}
			if !seen[c] && s.isClear(poses[i], []Arc{step}) {
				seen[c], stack, poses, parents = true, append(stack, len(poses)), append(poses, next), append(parents, i)
			}
		}
	}
	return nil
}

func isNear(guide []geom.Point, p geom.Point, reach float64) bool {
	for i := 1; i < len(guide); i++ {
		if (geom.Segment{A: guide[i-1], B: guide[i]}).SquaredDistance(p) < reach*reach {
			return true
		}
	}
	return false
}

// addSwings adds the poses that a turn from a pose passes or, with a sense of -1, a turn into it.
func (s *Search) addSwings(end Pose, sense float64) {
	for _, radius := range [...]float64{s.vehicle.Left, -s.vehicle.Right} {
		pose, step := end, Arc{radius, sense * math.Abs(radius) * swingStep}
		for turned := swingStep; turned < wholeTurn && s.isClear(pose, []Arc{step}); turned += swingStep {
			pose = pose.After(step)
			s.gates = append(s.gates, pose)
		}
	}
}

// addAlong adds poses on the long legs of a guide and beside them, which a narrow passage needs.
func (s *Search) addAlong(guide []geom.Point) {
	for i := 1; i < len(guide); i++ {
		move := guide[i].Sub(guide[i-1])
		if move.Length() < s.radius {
			continue
		}
		inset := min(2*s.radius/move.Length(), 0.5)
		for _, share := range slices.Compact([]float64{inset, 1 - inset}) {
			for _, aside := range [...]float64{0, wideBerth, -wideBerth} {
				pose := NewPose(guide[i-1].Lerp(guide[i], share).Add(move.Unit().Left().Scale(aside*s.radius)), move.Angle())
				if s.hasRoom(pose, 1) {
					s.gates = append(s.gates, pose)
				}
			}
		}
	}
}
