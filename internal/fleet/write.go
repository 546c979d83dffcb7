package fleet

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/vrp"
)

// halt is a call at a place, with its schedule.
type halt struct {
	*vehicle
	*call
	from, at place
	visit    vrp.Visit
	// isFirst says that the vehicle's prelude comes before it.
	isFirst bool
}

// halts lists a solution's stops, one route after another. The endings come last, since one may need
// the jobs of other vehicles.
func (f *Fleet) halts(solution vrp.Solution) []halt {
	var halts, endings []halt
	for i, v := range f.vehicles {
		nodes, last := solution[i], v.kind.From
		for at, visit := range v.kind.Schedule(nodes, v.clock) {
			halts, last = append(halts, halt{v, v.calls[visit.Node], f.places[last], f.places[visit.Place], visit, at == 0}), visit.Place
		}
		if len(nodes) > 0 || !v.isFinishedAtStart() {
			endings = append(endings, f.endingFrom(v, last, len(nodes) == 0))
		}
	}
	return append(halts, endings...)
}

// endAfter returns the actual place at which a vehicle ends, after that of its last stop.
func (f *Fleet) endAfter(v *vehicle, last int) int {
	if v.kind.To < len(f.places) {
		return v.kind.To
	}
	if choices := f.ends[v.kind.To-len(f.places)]; len(choices) > 0 {
		return nearest(v.kind.Network.From[last], choices)
	}
	return last
}

func (f *Fleet) endingFrom(v *vehicle, last int, isFirst bool) halt {
	end := f.places[f.endAfter(v, last)]
	end.at, end.arc = end.exit(), arc{}
	chosen := slices.IndexFunc(v.endings, func(c *call) bool { return c.site == nil || c.site.contains(end) })
	return halt{v, v.endings[max(chosen, 0)], f.places[last], end, vrp.Visit{Start: -vrp.Unbounded, Level: math.NaN()}, isFirst}
}

// isFinishedAtStart reports whether a vehicle that does no job need do nothing.
func (v *vehicle) isFinishedAtStart() bool {
	start := v.catalog.Start
	if homes := v.carrier.homes(); homes != nil && !slices.ContainsFunc(homes, func(s *site) bool { return s.contains(v.carrier.placeIn(start)) }) {
		return false
	}
	return !slices.ContainsFunc(v.closings, func(t target) bool {
		isOwn, _ := givenBy(v.endings[0].ops, t.literals[0])
		return isOwn && !t.literals[0].In(start.Facts)
	})
}

// Leeway returns about the most that other places in the same sites could save, as a share of a
// solution's length.
func (f *Fleet) Leeway(solution vrp.Solution) float64 {
	widths, length := 0.0, 0.0
	for _, h := range f.halts(solution) {
		if leg := h.at.at.Distance(h.from.exit()); leg > 0 && h.site != nil {
			widths, length = widths+h.site.region.Box.Size().Length(), length+leg
		}
	}
	return widths / max(length, terrain.OnEdge)
}

// Write returns the plan of a feasible solution, if the simulator accepts it. It uses the atlas from
// which the fleet was derived.
func (f *Fleet) Write(solution vrp.Solution, replayer *refine.Replayer) refine.Result {
	script := replayer.NewScript()
	for _, h := range f.halts(solution) {
		if !h.write(script) {
			return script.Abandon()
		}
	}
	return script.Finish()
}

func (h *halt) write(script *refine.Script) bool {
	for _, s := range h.prelude {
		// Another vehicle may have seen to it.
		isDue := h.isFirst && s.op.Action != nil && s.op.Pre.Permits(script.State().Facts)
		if isDue && !script.Take(s.op.Action, s.params) {
			return false
		}
	}
	if !h.carrier.travel(script, h.at, h.stretch) {
		return false
	}
	for i, d := range h.deeds {
		until := -vrp.Unbounded
		if i == 0 {
			until = h.visit.Start
		}
		for _, l := range d.allLimits() {
			if multiple := h.overClock(l.form); multiple < 0 {
				until = max(until, -l.constant/multiple)
			}
		}
		if !h.wait(script, until) || d.op.Action != nil && !h.perform(script, d) {
			return false
		}
	}
	return true
}

// wait brings the clock up to a value.
func (h *halt) wait(script *refine.Script, until float64) bool {
	if h.clock == vrp.None {
		return true
	}
	clock := h.resources[h.clock]
	short := until - clock.in(script.State())
	if short <= negligible {
		return true
	}
	for _, d := range h.waits {
		if site := h.siteOf(d.op); site == nil || site.contains(h.at) {
			return h.bring(script, d, form(nil).plus(-1, clock), -until)
		}
	}
	return h.carrier.stand(script, short/h.standingChange(clock))
}

// negligible is a shortfall that a tenth of the language's tolerance covers.
const negligible = 1e-7

func (h *halt) perform(script *refine.Script, d *deed) bool {
	if d.open == vrp.None {
		return script.Take(d.op.Action, d.params)
	}
	if d.refilled != nil && !math.IsNaN(h.visit.Level) {
		return h.bring(script, d, d.refilled, h.visit.Level)
	}
	for k, f := range h.resources {
		if u := h.stop.Uses[k]; d.isService && u.Add < 0 && slices.ContainsFunc(h.changeOf(d, f), func(p linear) bool { return p.amount != 0 }) {
			return h.bring(script, d, f, max(f.in(script.State())+u.Add, u.Floor))
		}
	}
	return d.take(script, d.rangeIn(script.State()).Clamp(0))
}

// bring repeats a deed until a form has come down to a level, or can go no lower.
func (h *halt) bring(script *refine.Script, d *deed, f form, level float64) bool {
	pieces := h.changeOf(d, f)
	change := pieces[slices.IndexFunc(pieces, func(p linear) bool { return p.amount != 0 })]
	for range motion.MaxSteps {
		state := script.State()
		before := f.in(state)
		if before-level <= negligible {
			return true
		}
		allowed, wanted := d.rangeIn(state), (level-before-change.valueIn(state))/change.amount
		// Two steps that must each be of some size share what one cannot take.
		if wanted > allowed.High && wanted-allowed.High < allowed.Low {
			wanted /= 2
		}
		if !d.take(script, allowed.Clamp(wanted)) {
			return false
		}
		if f.in(script.State()) > before-negligible || undoes(d.op.Gives, d.op.Needs) {
			return true
		}
	}
	return false
}

// rangeIn returns the amounts that a deed allows in a state.
func (d *deed) rangeIn(s task.State) expr.Interval {
	allowed := expr.Everywhere()
	for _, b := range d.bounds {
		if root := -b.valueIn(s) / b.amount; b.amount < 0 {
			allowed.Low = max(allowed.Low, root)
		} else {
			allowed.High = min(allowed.High, root)
		}
	}
	allowed.High = max(allowed.High, allowed.Low)
	return allowed
}

func (d *deed) take(script *refine.Script, amount float64) bool {
	params := slices.Clone(d.params)
	params[d.open] = d.op.Action.Params[d.open].Clamp(amount)
	return script.Take(d.op.Action, params)
}

// Draft returns a solution as a skeleton, whose numbers the optimiser can then choose.
func (f *Fleet) Draft(solution vrp.Solution) (draft skeleton.Draft) {
	add := func(op *skeleton.Operator, start skeleton.Start) {
		if op.Leg == nil || !op.Leg.Implicit {
			draft.Append(skeleton.Stop{Op: f.catalog.Operators[op.ID]}, start)
		}
	}
	for _, h := range f.halts(solution) {
		if h.isFirst {
			for _, s := range h.prelude {
				add(s.op, skeleton.Start{Params: s.params})
			}
		}
		for _, move := range h.carrier.moves(h.from, h.at) {
			add(move, skeleton.Start{})
		}
		for _, d := range h.deeds {
			start := skeleton.Start{Place: h.at.at, Placed: len(d.op.Visits) > 0}
			if d.op.Leg == nil && d.op.HasOpenParams() {
				start.Params = slices.Clone(d.params)
			}
			add(d.op, start)
		}
	}
	add(f.catalog.Goals[0], skeleton.Start{})
	return draft
}
