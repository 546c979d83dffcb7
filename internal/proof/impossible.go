package proof

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Impossible returns the reasons why no sequence of steps reaches the goal, if every way to it
// needs a region that is walled in or out of range. Otherwise it returns nil.
func (p *Prover) Impossible() []string {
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
	if d.possible(&p.Task.Goal, true) || p.ctx.Err() != nil {
		return nil
	}
	return d.explain("the goal needs ", &p.Task.Goal, map[task.Fact]bool{})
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
				if slices.ContainsFunc(provider.effects, func(e task.Effect) bool { return slices.Contains([2][]task.Fact{e.Delete, e.Add}[truth], f) }) {
					if rest := d.explain(fmt.Sprintf("%s would achieve %s, but needs ", d.nameOf(provider), text), provider.pre, seen); rest != nil {
						return append([]string{lead + text}, rest...)
					}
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
		if verdict = d.outOfRange(point, m.Shape); verdict == "" {
			verdict = d.walledIn(point, m.Shape)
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
			if open = open || !math.IsInf(gap, 1); pieces[i].clear && !math.IsInf(gap, 1) {
				return ""
			}
		}
		if !open {
			return fmt.Sprintf("obstacles wall %s off from the start at %v", d.regionName(shape), start[0].port.At)
		}
	}
	return ""
}

// supply is a fluent that every move of a point uses up, and that only visits restore.
type supply struct {
	fluent int
	// sources holds the start and each place of refilling that can be reached, with the distance
	// that the point can go from there.
	sources []source
}

type source struct {
	shape *geom.Shape
	reach float64
}

// margin returns the most range that can be left on reaching a shape. It is negative if none is.
func (s *supply) margin(shape *geom.Shape) (float64, source) {
	best, from := math.Inf(-1), s.sources[0]
	for _, source := range s.sources {
		if left := source.reach - straightGap(source.shape, shape); left > best {
			best, from = left, source
		}
	}
	return best + 1e-4, from
}

func (d *disproof) outOfRange(point *analysis.Point, shape *geom.Shape) string {
	supplies, known := d.ranges[point]
	if !known {
		supplies = d.findSupplies(point)
		d.ranges[point] = supplies
	}
	for _, s := range supplies {
		name := d.Task.Fluents[s.fluent].Name
		left, from := s.margin(shape)
		if left < 0 {
			origin := "the start"
			if from != s.sources[0] {
				origin = d.regionName(from.shape)
			}
			return fmt.Sprintf("%s is out of range by at least %.4g: %s lasts for %.6g from %s, and no place that restores it gets nearer",
				d.regionName(shape), -left, name, from.reach, origin)
		}
		if short := d.shortfallOnward(point, s, shape) - left; short > 0 {
			return fmt.Sprintf("%s is out of range by at least %.4g: %s does not last to it and on to a place that restores it or ends the plan",
				d.regionName(shape), short, name)
		}
	}
	return ""
}

// shortfallOnward returns the least distance from a shape to a refill or to where the goal needs
// the point, or 0 if the plan may end anywhere.
func (d *disproof) shortfallOnward(point *analysis.Point, s *supply, shape *geom.Shape) float64 {
	least := math.Inf(1)
	for _, goal := range d.Goals {
		site := visitOf(goal, point)
		if site == nil {
			return 0
		}
		for _, end := range shapesOf(site) {
			least = min(least, straightGap(shape, end))
		}
	}
	for _, source := range s.sources[1:] {
		least = min(least, straightGap(shape, source.shape))
	}
	return least
}

func (d *disproof) findSupplies(point *analysis.Point) []*supply {
	var supplies []*supply
	at := slices.IndexFunc(d.Legs, func(leg *analysis.Leg) bool { return leg.Point == point })
	if at < 0 {
		return nil
	}
	for _, fluent := range d.Legs[at].Writes {
		if s := d.supplyOf(point, fluent); s != nil && d.IsGuarded(fluent) {
			supplies = append(supplies, s)
		}
	}
	return supplies
}

// supplyOf proves a fluent to be a supply, or returns nil.
func (d *disproof) supplyOf(point *analysis.Point, fluent int) *supply {
	rate, floor := math.Inf(1), math.Inf(1)
	var refills []source
	for _, c := range d.changes {
		spending := d.spending(c, expr.FluentAt(fluent), point)
		if !math.IsNaN(spending) {
			if !math.IsInf(spending, 1) {
				rate, floor = min(rate, spending), min(floor, d.floorAfter(c, fluent))
			}
			continue
		}
		by, sure := shift(c.effects, fluent)
		regions := d.regionsIn(c.pre, point)
		if !sure || len(regions) == 0 || moves(c.effects, point) {
			return nil
		}
		refills = append(refills, source{regions[0], expr.Sum(by, expr.FluentAt(fluent)).Range(d.anything, c.params()).High})
	}
	if level := d.Start.Values[fluent]; !(rate > 0) || math.IsInf(rate+floor, 0) || math.IsNaN(level+floor) {
		return nil
	}
	start, _ := geom.NewDisc(point.In(d.Start.Values), 0)
	s := &supply{fluent, []source{{start, max(0, d.Start.Values[fluent]-floor) / rate}}}
	for grown := true; grown; {
		grown = false
		refills = slices.DeleteFunc(refills, func(refill source) bool {
			left, _ := s.margin(refill.shape)
			if left >= 0 {
				s.sources, grown = append(s.sources, source{refill.shape, max(0, refill.reach-floor) / rate}), true
			}
			return left >= 0
		})
	}
	return s
}

// floorAfter returns the level below which a change cannot take a fluent, by its precondition or by
// a constraint, or minus infinity.
func (d *disproof) floorAfter(c change, fluent int) float64 {
	floor := math.Inf(-1)
	// atLeast reads e >= 0 as k·level + constant >= 0.
	atLeast := func(e, level *expr.Expr) {
		form, levelForm := expanded(e), expanded(level)
		if k := form.multipleOf(levelForm, func(term string, _ float64) bool { return term == "" }); k > 0 {
			floor = max(floor, (-form.plus(-k, levelForm)[""]-2e-6)/k)
		}
	}
	by, sure := shift(c.effects, fluent)
	for _, comparison := range c.pre.Comparisons {
		if sure && comparison.Relation != task.NonZero && !comparison.IfUndefined {
			atLeast(comparison.Expr, expr.Sum(expr.FluentAt(fluent), by))
		}
	}
	for _, e := range d.Task.Forbidden {
		if when := e.When; len(when.Comparisons) == 1 && len(when.True)+len(when.False)+len(when.Memberships)+len(when.Choices) == 0 {
			if allowed := when.Comparisons[0].Negated(); allowed.Relation != task.NonZero {
				atLeast(allowed.Expr, expr.FluentAt(fluent))
			}
		}
	}
	return floor
}
