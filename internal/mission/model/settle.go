package model

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mavlink"
)

// settle deals with the ways that a rewritten flight has beside its route: those of take-offs, jumps, circles and
// returns. It then tests every leg as --check does.
func (w *rewriter) settle(isOnlyFlight bool) {
	w.moveTakeOffs()
	w.settleJumps(isOnlyFlight)
	for i, leg := range w.brokenLegs(w.numbered(w.script.Items)) {
		if i < maxFaults {
			w.warnf("the way that an autopilot may take from %s to %s %s", leg.From.Name, leg.To.Name, w.sweptBreaches(leg)[0].ofLeg(w.Clearance))
		}
	}
	if output := slices.IndexFunc(w.commands(), mavlink.Item.IsOutput); w.strays && output >= 0 {
		w.warnf("item %d of %s sets a relay or a servo, which may hold a load, so it is not switched off for detours or landings", w.commands()[output].Number, w.Follow)
	}
	if w.strays && w.VehicleType == mavlink.FixedWing {
		w.warnf("it is for a fixed wing, so see to the turns of its detours, and give any new landing an approach")
	}
	w.script.Items = w.numbered(w.script.Items)
}

// moveTakeOffs puts a take-off where the vehicle stands, unless its own position is on a clear way. PX4 flies there.
func (w *rewriter) moveTakeOffs() {
	items, at := w.script.Items, w.flight[0].At
	hasMoved := w.Home != nil && w.Distance(w.Home.At, at) > sameSpot
	hasPosition := func(it mavlink.Item) bool { return it.Goes() && it.At() != geom.Point{} }
	for i, it := range items {
		if !hasPosition(it) {
			continue
		}
		if it.TakesOff() {
			next := slices.IndexFunc(items[i+1:], hasPosition)
			if hasMoved || !w.HasRoom(at, it.At(), 0) || next >= 0 && !w.HasRoom(it.At(), items[i+1+next].At(), 0) {
				items[i].Params[4], items[i].Params[5] = at.Y, at.X
			}
		}
		at, hasMoved = items[i].At(), false
	}
}

// settleJumps keeps a jump back only where nothing limits the flight, and where the way back is clear.
func (w *rewriter) settleJumps(isOnlyFlight bool) {
	isJump := func(it mavlink.Item) bool { return it.Command == mavlink.Jump }
	for _, jump := range slices.Clone(w.script.Items) {
		if !isJump(jump) {
			continue
		}
		target, why := int(jump.Param(1)), ""
		without := slices.DeleteFunc(slices.Clone(w.script.Items), func(it mavlink.Item) bool { return isJump(it) && it.Number == jump.Number })
		wide := rewriter{Mission: w.keeping(max(w.Clearance, w.Margin)), original: w.original, script: w.script}
		switch {
		case !isOnlyFlight || w.Range+w.Endurance > 0:
			why = "the battery is planned for one round"
		case target == 0 || !slices.ContainsFunc(without, func(it mavlink.Item) bool { return it.Number == target }):
			why = "that item is not in this flight"
		case len(wide.brokenLegs(w.numbered(w.script.Items))) > len(wide.brokenLegs(w.numbered(without))):
			why = "the way there is not clear"
		default:
			w.warnf("item %d of %s jumps to item %d; it is kept, but lengths and times are those of one round", jump.Number, w.Follow, target)
			continue
		}
		w.script.Items = without
		w.warnf("item %d of %s, which jumps to item %d, is left out, since %s", jump.Number, w.Follow, target, why)
	}
}

// numbered returns items with the numbers that they are written with, in their jumps too.
func (w *rewriter) numbered(items []mavlink.Item) []mavlink.Item {
	items = slices.Clone(items)
	numbers := map[int]int{}
	for i, it := range items {
		numbers[it.Number], items[i].Number = i+1, i+1
	}
	for i, it := range items {
		if it.Command == mavlink.Jump {
			items[i].Params[0] = float64(numbers[int(it.Param(1))])
		}
	}
	return items
}

// brokenLegs returns the legs of some items that break a zone or a fence, but for the way out of one at the start.
func (w *rewriter) brokenLegs(items []mavlink.Item) []mapfile.Leg {
	flight := *w.Flight
	flight.Rally = slices.DeleteFunc(slices.Clone(w.stored), func(it mavlink.Item) bool { return it.Command != mavlink.Rally })
	home := w.script.Home.At()
	return slices.DeleteFunc(flight.Traced(home, items), func(leg mapfile.Leg) bool {
		return len(w.sweptBreaches(leg)) == 0 || leg.From.At == home && !w.HasRoom(home, home, 0)
	})
}
