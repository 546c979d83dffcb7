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

// supply is a fluent that every move of a point uses up, and that only visits restore.
type supply struct {
	fluent int
	ground *ground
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
		if source.reach-straightGap(source.shape, shape) <= best {
			continue
		}
		if left := source.reach - s.ground.routeGap(source.shape, shape); left > best {
			best, from = left, source
		}
	}
	return best + 1e-4, from
}

func (d *disproof) outOfRange(point *analysis.Point, shape *geom.Shape) string {
	for _, s := range d.suppliesOf(point) {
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
			return fmt.Sprintf("%s is out of range by at least %.4g: %s does not last to it and on to a refill or the end",
				d.regionName(shape), short, name)
		}
	}
	return ""
}

// shortfallOnward returns the least distance from a shape to a refill or to where the goal needs
// the point, or 0 if the plan may end anywhere.
func (d *disproof) shortfallOnward(point *analysis.Point, s *supply, shape *geom.Shape) float64 {
	least := math.Inf(1)
	consider := func(other *geom.Shape) {
		if straightGap(shape, other) < least {
			least = min(least, s.ground.routeGap(shape, other))
		}
	}
	for _, goal := range d.Goals {
		site := visitOf(goal, point)
		if site == nil {
			return 0
		}
		for _, end := range shapesOf(site) {
			consider(end)
		}
	}
	for _, source := range s.sources[1:] {
		consider(source.shape)
	}
	return least
}

// tooLong says why a supply that nothing restores cannot last through every visit, or returns nil.
func (d *disproof) tooLong(point *analysis.Point) []string {
	for _, s := range d.suppliesOf(point) {
		if len(s.sources) > 1 {
			continue
		}
		way, gap := d.itineraryOf(point), straightGap
		if len(way.shapes) <= 40 {
			gap = s.ground.routeGap
		}
		if length := d.pathBound(way, gap, 1e7); length > s.sources[0].reach*(1+1e-6)+1e-3 {
			return []string{
				fmt.Sprintf("the goal needs visits to %d regions, and no route through them is shorter than %.6g", len(way.shapes)-1, length),
				fmt.Sprintf("%s lasts for %.6g, and no place within reach restores it", d.Task.Fluents[s.fluent].Name, s.sources[0].reach),
			}
		}
	}
	return nil
}

func (d *disproof) suppliesOf(point *analysis.Point) []*supply {
	supplies, known := d.ranges[point]
	at := slices.IndexFunc(d.Legs, func(leg *analysis.Leg) bool { return leg.Point == point })
	if known || at < 0 {
		return supplies
	}
	for _, fluent := range d.Legs[at].Writes {
		if s := d.supplyOf(point, fluent); s != nil && d.IsGuarded(fluent) {
			supplies = append(supplies, s)
		}
	}
	d.ranges[point] = supplies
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
		// An event refills at the end of the move that passed its region, which may be far from it.
		if !sure || c.action == nil || len(regions) == 0 || moves(c.effects, point) {
			return nil
		}
		refills = append(refills, source{regions[0], expr.Sum(by, expr.FluentAt(fluent)).Range(d.anything, c.params()).High})
	}
	if level := d.Start.Values[fluent]; !(rate > 0) || math.IsInf(rate+floor, 0) || math.IsNaN(level+floor) {
		return nil
	}
	start, _ := geom.NewDisc(point.In(d.Start.Values), 0)
	s := &supply{fluent, d.groundOf(point), []source{{start, max(0, d.Start.Values[fluent]-floor) / rate}}}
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
