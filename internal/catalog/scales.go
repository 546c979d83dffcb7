package catalog

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/hints"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// heightShare is the least scale of what a moving point aims at besides its place, such as a
// height, as a share of a typical leg.
const heightShare = 0.25

func (c *Catalog) calibrate(probe *hints.Probe) {
	onMap := slices.DeleteFunc(slices.Clone(c.Points.All), func(p *structure.Point) bool { return c.isVelocity(p, probe) })
	isOffMap := map[*skeleton.Site]bool{}
	if len(onMap) < len(c.Points.All) {
		for _, op := range slices.Concat(c.Operators, c.Goals) {
			for _, visit := range op.Visits {
				isOffMap[visit.Site] = !slices.Contains(onMap, visit.Point)
			}
		}
	}
	var boxes []geom.Box
	for _, site := range c.Sites {
		if !isOffMap[site] {
			boxes = append(boxes, site.Box)
		}
	}
	boxes = c.withOffsetSites(boxes)
	c.Scales = hints.Measure(c.Task, c.Start, onMap, boxes)
	for _, leg := range c.Legs {
		for _, aim := range leg.Aims {
			if len(boxes) > 0 && slices.Contains(onMap, leg.Point) {
				c.Scales.Fluents[aim.Fluent] = max(c.Scales.Fluents[aim.Fluent], heightShare*c.Scales.Length)
			}
		}
	}
	for _, leg := range c.Legs {
		leg.Motion.Calibrate(probe, c.Scales)
	}
	for _, op := range c.Operators {
		for i := range op.Params {
			op.Scales = append(op.Scales, c.Scales.OfParam(probe, op.Effects, op.Params, i, op.Bounds[i]))
		}
	}
}

// withOffsetSites adds the regions in which an operator needs some other part of a steered vehicle than its point,
// such as a trailer's tail. If it names none and there is no site, the walls give the size of the map.
func (c *Catalog) withOffsetSites(boxes []geom.Box) []geom.Box {
	isSteered := func(f int) bool { return c.Points.IsCoordinate(f) && !c.HasLeg(c.Points.Of(f)) }
	hasOffset := false
	for _, op := range c.Operators {
		if op.Steers || op.Leg != nil || len(op.Visits) > 0 || !slices.ContainsFunc(c.Task.Read(&op.Rest, nil), isSteered) {
			continue
		}
		hasOffset = true
		for _, m := range op.Rest.Memberships {
			if !m.Outside {
				boxes = append(boxes, m.Shape.Box())
			}
		}
	}
	if !hasOffset || len(boxes) > 0 {
		return boxes
	}
	for _, h := range c.Unrouted {
		if bodies, collides := h.Collision(); collides && bodies[1].IsFixed() {
			boxes = append(boxes, bodies[1].Shape.Box())
		}
	}
	return boxes
}

// isVelocity reports whether a point only says how fast another goes. A burn moves it as a leg moves a vehicle,
// but the size of the map says nothing of its scale. A tug is told from it by shifting all points alike, which
// leaves the pull on its tow as it was.
func (c *Catalog) isVelocity(p *structure.Point, probe *hints.Probe) bool {
	if len(p.Barriers) > 0 || p.Carries || !c.HasLeg(p) {
		return false
	}
	shifted := slices.Clone(probe.Values)
	for _, point := range c.Points.All {
		shifted[point.X]++
		shifted[point.Y]++
	}
	return slices.ContainsFunc(c.Operators, func(op *skeleton.Operator) bool {
		drives := func(u task.Update) bool {
			moved := c.Points.Of(u.Fluent)
			return !u.Assign && moved != nil && !c.HasLeg(moved) && p.IsAmong(skeleton.FluentsIn(u.Amount, nil)) &&
				math.Abs(u.Amount.Eval(shifted, op.Params)-u.Amount.Eval(probe.Values, op.Params)) > pddl.Tolerance
		}
		return op.Steers && slices.ContainsFunc(op.Effects, func(e task.Effect) bool { return slices.ContainsFunc(e.Updates, drives) })
	})
}
