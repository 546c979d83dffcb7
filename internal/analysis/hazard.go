package analysis

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Hazard is a conjunction that a plan should not let come true unawares: one way for an event to
// fire, a constraint to break, or an `over all` condition to fail.
type Hazard struct {
	// Event is nil for an `over all` condition, which binds its Action alone.
	Event  *task.Event
	Action *task.Action
	When   task.Condition
	Swept  bool
	// Forbidden marks a constraint.
	Forbidden bool
	// Fatal says that no plan is likely to survive the hazard, and Welcome that it may help one.
	Fatal, Welcome bool
	// Barrier is nil unless a route can keep clear of the hazard.
	Barrier *Barrier
	// Reads lists the fluents in When, and Writes those that the event changes and that matter.
	Reads, Writes []int
}

// IsFinal reports whether a hazard is a constraint, or an event that undoes its own guard.
func (h *Hazard) IsFinal() bool {
	return h.Forbidden || h.Event != nil && slices.ContainsFunc(h.Event.Effects, func(e task.Effect) bool {
		return e.When.IsEmpty() && (slices.ContainsFunc(e.Delete, func(f task.Fact) bool { return slices.Contains(h.When.True, f) }) ||
			slices.ContainsFunc(e.Add, func(f task.Fact) bool { return slices.Contains(h.When.False, f) }))
	})
}

// Barrier is a set of hazards that concern one point and are in force under the same facts.
type Barrier struct {
	ID      int
	Point   *Point
	Guard   task.Condition
	Action  *task.Action
	Hazards []*Hazard
	// The point must stay out of the Obstacles, and inside the union of each of the Fences.
	Obstacles []*geom.Shape
	Fences    [][]*geom.Shape
	// A Passable barrier has one hazard, which a route may cross: at a price or, if the hazard is
	// Conditional, where its comparisons are false, as above a building.
	Passable, Conditional bool
	// Removable says that some operator makes the guard false.
	Removable bool
}

// maxWays caps the conjunctions into which one condition is expanded.
const maxWays = 512

// expand multiplies out those of a condition's choices that pass the test, within maxWays.
func expand(c task.Condition, wanted func(choice []task.Condition) bool) []task.Condition {
	at := slices.IndexFunc(c.Choices, wanted)
	if at < 0 {
		return []task.Condition{c}
	}
	ways := 1
	for _, choice := range c.Choices {
		if wanted(choice) {
			if ways *= len(choice); ways > maxWays {
				return []task.Condition{c}
			}
		}
	}
	rest := c
	rest.Choices = slices.Delete(slices.Clone(c.Choices), at, at+1)
	var all []task.Condition
	for _, alternative := range c.Choices[at] {
		if all = append(all, expand(both(rest, alternative), wanted)...); len(all) > maxWays {
			return []task.Condition{c}
		}
	}
	return all
}

func both(c, d task.Condition) task.Condition {
	return task.Condition{
		True: slices.Concat(c.True, d.True), False: slices.Concat(c.False, d.False),
		Comparisons: slices.Concat(c.Comparisons, d.Comparisons),
		Memberships: slices.Concat(c.Memberships, d.Memberships), Choices: slices.Concat(c.Choices, d.Choices),
	}
}

func isNumeric(choice []task.Condition) bool {
	numeric := false
	for i := range choice {
		choice[i].Leaves(func(*expr.Expr) { numeric = true })
	}
	return numeric
}

func (a *Analysis) findHazards() {
	barriers := map[string]*Barrier{}
	add := func(h Hazard, when task.Condition) {
		for _, way := range expand(when, isNumeric) {
			hazard := h
			hazard.When, hazard.Reads = way, a.read(&way, nil)
			a.Hazards = append(a.Hazards, &hazard)
			if a.addToBarrier(&hazard, barriers); hazard.Barrier == nil {
				a.Unrouted = append(a.Unrouted, &hazard)
			}
		}
	}
	for _, e := range a.Task.Forbidden {
		add(Hazard{Event: e, Swept: e.Swept, Forbidden: true, Fatal: true}, e.When)
	}
	if len(a.Task.Events) > 0 {
		uses := a.findUses()
		for _, e := range a.Task.Events {
			h := Hazard{Event: e, Swept: e.Swept, Writes: a.written(e.Effects)}
			h.Welcome = uses.helpedBy(e) || len(h.Writes) > 0 && a.costOf(e.Effects, nil) < 0
			h.Fatal = !h.Welcome && uses.ruinedBy(e)
			add(h, e.When)
		}
	}
	for _, action := range a.Task.Actions {
		for _, phase := range action.Phases {
			for _, breach := range phase.Breach {
				add(Hazard{Action: action, Swept: true, Fatal: true}, breach)
			}
		}
	}
}

func (a *Analysis) addToBarrier(h *Hazard, barriers map[string]*Barrier) {
	when := &h.When
	if !h.Swept || h.Welcome || len(when.Memberships) == 0 || slices.ContainsFunc(when.Choices, isNumeric) {
		return
	}
	point := a.PointIn(when.Memberships[0])
	var inside, outside []*geom.Shape
	for _, m := range when.Memberships {
		switch {
		case point == nil || a.PointIn(m) != point:
			return
		case m.Outside:
			outside = append(outside, m.Shape)
		default:
			inside = append(inside, m.Shape)
		}
	}
	conditional := len(when.Comparisons) > 0 || len(inside) > 0 && len(when.Memberships) > 1
	key := fmt.Sprint(point.ID, when.True, when.False)
	shared := h.Fatal && !conditional && h.Action == nil && len(when.Choices) == 0
	b := barriers[key]
	if b == nil || !shared {
		b = &Barrier{
			ID: len(point.Barriers), Point: point, Action: h.Action, Passable: conditional || !h.Fatal, Conditional: conditional,
			Guard: task.Condition{True: when.True, False: when.False, Choices: when.Choices},
		}
		point.Barriers = append(point.Barriers, b)
	}
	if shared {
		barriers[key] = b
	}
	h.Barrier, b.Hazards = b, append(b.Hazards, h)
	if len(inside) > 0 && !conditional && h.IsFinal() && len(when.Choices) == 0 {
		a.deadly[inside[0]] = append(a.deadly[inside[0]], h)
	}
	if len(inside) > 0 {
		b.Obstacles = append(b.Obstacles, inside[0])
	} else {
		b.Fences = append(b.Fences, outside)
	}
}

// uses records, by truth value, which facts are wanted and which can be brought about.
type uses struct {
	wanted, provided [2][]bool
	// arming counts the events and constraints that need each fact at that value.
	arming [2][]int
}

func (a *Analysis) findUses() *uses {
	u := &uses{}
	for truth := range 2 {
		n := len(a.Task.Facts)
		u.wanted[truth], u.provided[truth], u.arming[truth] = make([]bool, n), make([]bool, n), make([]int, n)
	}
	want := func(c *task.Condition) {
		eachLiteral(c.False, c.True, func(truth int, f task.Fact) { u.wanted[truth][f] = true })
	}
	provide := func(effects []task.Effect) {
		for _, e := range effects {
			eachLiteral(e.Delete, e.Add, func(truth int, f task.Fact) { u.provided[truth][f] = true })
		}
	}
	a.Task.Goal.Walk(want)
	for _, action := range a.Task.Actions {
		action.Pre.Walk(want)
		provide(action.Effects)
	}
	for _, e := range slices.Concat(a.Task.Events, a.Task.Forbidden) {
		eachLiteral(e.When.False, e.When.True, func(truth int, f task.Fact) { u.arming[truth][f]++ })
		provide(e.Effects)
	}
	// An event that enables a helpful one helps too.
	for changed, counted := true, make([]bool, len(a.Task.Events)); changed; {
		changed = false
		for i, e := range a.Task.Events {
			if !counted[i] && u.helpedBy(e) {
				counted[i], changed = true, true
				eachLiteral(nil, e.When.True, func(truth int, f task.Fact) { u.wanted[truth][f] = true })
			}
		}
	}
	return u
}

func eachLiteral(untrue, holding []task.Fact, visit func(truth int, f task.Fact)) {
	for truth, facts := range [2][]task.Fact{untrue, holding} {
		for _, f := range facts {
			visit(truth, f)
		}
	}
}

// helpedBy reports whether an event provides a wanted literal, or disarms another event at no
// loss, as a pressure plate opens a gate.
func (u *uses) helpedBy(e *task.Event) bool {
	helps := false
	for _, effect := range e.Effects {
		eachLiteral(effect.Delete, effect.Add, func(truth int, f task.Fact) {
			own := slices.Contains(e.When.True, f) || slices.Contains(e.When.False, f)
			helps = helps || u.wanted[truth][f] || !own && u.arming[1-truth][f] > 0 && !u.wanted[1-truth][f]
		})
	}
	return helps
}

// ruinedBy reports whether an event destroys a wanted literal that nothing restores.
func (u *uses) ruinedBy(e *task.Event) bool {
	ruins := false
	for _, effect := range e.Effects {
		eachLiteral(effect.Delete, effect.Add, func(truth int, f task.Fact) {
			ruins = ruins || effect.When.IsEmpty() && u.wanted[1-truth][f] && !u.provided[1-truth][f]
		})
	}
	return ruins
}

func (a *Analysis) findPatches() {
	for _, action := range a.Task.Actions {
		for _, e := range action.Effects {
			e.When.Walk(func(c *task.Condition) {
				for _, m := range c.Memberships {
					p := a.PointIn(m)
					if p == nil || len(e.Updates) == 0 || !slices.Contains(a.written(action.Effects), p.X) {
						continue
					}
					if p.Patches == nil {
						p.Patches = &Barrier{ID: len(p.Barriers), Point: p}
					}
					if !slices.Contains(p.Patches.Obstacles, m.Shape) {
						p.Patches.Obstacles = append(p.Patches.Obstacles, m.Shape)
					}
				}
			})
		}
	}
}

func (a *Analysis) findAllowed() {
	a.Allowed = slices.Clone(a.anything)
	note := func(c task.Comparison) {
		if fluent, values, ok := boundIn(c); ok {
			a.Allowed[fluent] = a.Allowed[fluent].Intersect(values)
		}
	}
	for _, h := range a.Unrouted {
		if h.Fatal && len(h.When.Comparisons) == 1 && len(h.When.Memberships)+len(h.When.Choices) == 0 {
			note(h.When.Comparisons[0].Negated())
		}
	}
	if len(a.Legs) == 1 {
		for _, c := range a.Legs[0].Leaves.Comparisons {
			note(c)
		}
	}
}

// isDeadly reports whether a condition needs a point to be in an obstacle, under facts that being
// there destroys or forbids.
func (a *Analysis) isDeadly(c *task.Condition) bool {
	within := func(facts, all []task.Fact) bool {
		return !slices.ContainsFunc(facts, func(f task.Fact) bool { return !slices.Contains(all, f) })
	}
	for _, m := range c.Memberships {
		for _, h := range a.deadly[m.Shape] {
			if !m.Outside && a.PointIn(m) == h.Barrier.Point && within(h.When.True, c.True) && within(h.When.False, c.False) {
				return true
			}
		}
	}
	return false
}

func (a *Analysis) findRemovable() {
	disarmed := [2]map[task.Fact]bool{{}, {}}
	for _, op := range a.Operators {
		if op.Alters {
			eachLiteral(op.Add, op.Delete, func(truth int, f task.Fact) { disarmed[truth][f] = true })
		}
	}
	for _, p := range a.Points {
		for _, b := range p.Barriers {
			eachLiteral(b.Guard.False, b.Guard.True, func(truth int, f task.Fact) {
				b.Removable = b.Removable || disarmed[truth][f]
			})
		}
	}
}
