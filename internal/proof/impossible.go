package proof

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Impossible returns the reasons why no sequence of steps reaches the goal, if every way to it
// needs a region that is walled in or out of range. Otherwise it returns nil.
func (p *Prover) Impossible() []string {
	// Where an event has struck at the start, that is the likelier cause, and forward search names it.
	if !p.isFaithful() || !slices.Equal(p.Start.Facts, p.Task.Init.Facts) {
		return nil
	}
	d := &disproof{Prover: p, verdicts: map[visit]string{}, ranges: map[*analysis.Point][]*supply{}}
	d.reached = [2][]bool{make([]bool, len(p.Task.Facts)), make([]bool, len(p.Task.Facts))}
	for f := range p.Task.Facts {
		d.reached[0][f], d.reached[1][f] = !p.Start.Facts.Has(task.Fact(f)), p.Start.Facts.Has(task.Fact(f))
	}
	for changed, applied := true, make([]bool, len(p.changes)); changed && p.ctx.Err() == nil; {
		changed = false
		for i, c := range p.changes {
			// An event may fire on the very collision that walls a region in.
			if applied[i] || !d.possible(c.pre, c.event == nil || p.isVisiting(c.event)) {
				continue
			}
			applied[i], changed = true, true
			for _, e := range c.effects {
				for truth, facts := range [2][]task.Fact{e.Delete, e.Add} {
					for _, f := range facts {
						d.reached[truth][f] = true
					}
				}
			}
		}
	}
	var reasons []string
	if !d.possible(&p.Task.Goal, true) {
		reasons = d.explain("the goal needs ", &p.Task.Goal, map[task.Fact]bool{})
	}
	for i := 0; i < len(p.Points) && reasons == nil; i++ {
		reasons = d.tooLong(p.Points[i])
	}
	if p.ctx.Err() != nil {
		return nil // a router that is cut short reports no route
	}
	return reasons
}

func (p *Prover) isVisiting(e *task.Event) bool {
	return len(e.When.Memberships) > 0 && slices.ContainsFunc(p.Operators, func(op *analysis.Operator) bool { return op.Event == e })
}

type visit struct {
	point *analysis.Point
	shape *geom.Shape
}

// disproof finds what can be reached when deletes and numbers are ignored, but not geometry.
type disproof struct {
	*Prover
	reached  [2][]bool
	verdicts map[visit]string
	ranges   map[*analysis.Point][]*supply
}

func (d *disproof) possible(c *task.Condition, heedsRegions bool) bool {
	for truth, facts := range [2][]task.Fact{c.False, c.True} {
		if slices.ContainsFunc(facts, func(f task.Fact) bool { return !d.reached[truth][f] }) {
			return false
		}
	}
	if heedsRegions && slices.ContainsFunc(c.Memberships, func(m task.Membership) bool { return d.obstruction(m) != "" }) {
		return false
	}
	return !slices.ContainsFunc(c.Choices, func(choice []task.Condition) bool {
		// Only a choice that is a site has been checked to need what keeps the obstacles solid.
		heeds := heedsRegions && d.PointChosen(choice) != nil
		return !slices.ContainsFunc(choice, func(alternative task.Condition) bool { return d.possible(&alternative, heeds) })
	})
}

// explain follows one chain from a condition that cannot hold down to a region.
func (d *disproof) explain(lead string, c *task.Condition, seen map[task.Fact]bool) []string {
	for _, m := range c.Memberships {
		if why := d.obstruction(m); why != "" {
			return []string{lead + d.Task.MembershipText(m), why}
		}
	}
	for truth, facts := range [2][]task.Fact{c.False, c.True} {
		for _, f := range facts {
			if d.reached[truth][f] || seen[f] {
				continue
			}
			seen[f] = true
			text := [2]string{"(not " + d.Task.Facts[f] + ")", d.Task.Facts[f]}[truth]
			for _, provider := range d.changes {
				if !provider.provides(truth, f) {
					continue
				}
				link := fmt.Sprintf("%s would achieve %s, but needs ", d.nameOf(provider), text)
				if rest := d.explain(link, provider.pre, seen); rest != nil {
					return append([]string{lead + text}, rest...)
				}
			}
		}
	}
	for _, choice := range c.Choices {
		if len(choice) > 0 && !d.possible(&task.Condition{Choices: [][]task.Condition{choice}}, true) {
			return d.explain(lead+"one of several things, none of which can hold, such as ", &choice[0], seen)
		}
	}
	return nil
}

func (d *disproof) nameOf(c change) string {
	if c.action == nil {
		return "the event " + c.event.Name
	}
	return d.Task.ActionName(c.action)
}

func (d *disproof) regionName(shape *geom.Shape) string {
	for _, object := range d.Task.Model.Objects {
		if object.Shape == shape {
			return object.Name
		}
	}
	return "the region"
}

// obstruction says why a point can never be in a region, or returns "".
func (d *disproof) obstruction(m task.Membership) string {
	point := d.PointIn(m)
	if point == nil || m.Outside {
		return ""
	}
	key, start := visit{point, m.Shape}, point.In(d.Start.Values)
	verdict, known := d.verdicts[key]
	if !known && !math.IsNaN(start.X+start.Y) && !m.Shape.Contains(start, 1e-5) {
		if verdict = d.walledIn(point, m.Shape); verdict == "" {
			verdict = d.outOfRange(point, m.Shape)
		}
		d.verdicts[key] = verdict
	}
	return verdict
}

func (d *disproof) walledIn(point *analysis.Point, shape *geom.Shape) string {
	g := d.groundOf(point)
	start := g.addPiece(nil, point.In(d.Start.Values), 0)
	for count := 4.0; count <= 1024 && len(g.obstacles) > 0 && len(start) > 0; count *= 16 {
		pieces := g.piecesOf(shape, perimeter(shape)/count+1e-9)
		if len(pieces) == 0 {
			return d.regionName(shape) + " lies within obstacles"
		}
		open := false
		for i, gap := range g.gaps(start, pieces) {
			if open = open || !math.IsInf(gap, 1); pieces[i].whole && !math.IsInf(gap, 1) {
				return ""
			}
		}
		if !open {
			return fmt.Sprintf("obstacles wall %s off from the start at %v", d.regionName(shape), start[0].port.At)
		}
	}
	return ""
}
