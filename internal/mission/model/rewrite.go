package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mavlink"
)

// sameSpot is the metres within which two take-offs count as one.
const sameSpot = 2

// rewriter gives back the items of a mission along the flights of its new route.
type rewriter struct {
	*Mission
	*original
	script Script
	flight Route
	// next is the first stage whose commands are still to write, and progress how far the vehicle has got.
	next     int
	progress float64
	// wanted is what the original items have set so far, and actual what the written ones have in this flight.
	wanted, actual mavlink.State
	// strays is set once the flight has a waypoint of its own.
	strays bool
}

// Rewrite returns a script for each flight of a route, or nil unless a mission is followed.
func (m *Mission) Rewrite(r Route) (scripts []Script) {
	if m.Follow == "" {
		return nil
	}
	o := m.homes[0].original
	w := &rewriter{Mission: m, original: o, wanted: o.state}
	for _, w.flight = range r.Flights() {
		w.script = Script{
			Home:   mavlink.Go(mavlink.Waypoint, w.flight[0].At, mavlink.Height{Metres: o.HomeAltitude, Frame: mavlink.AboveSea}),
			Stored: o.stored, VehicleType: o.VehicleType, Firmware: o.Firmware, HoverSpeed: o.HoverSpeed, CruiseSpeed: o.CruiseSpeed, KeepsUnset: !o.IsPlan && o.Names == nil,
		}
		if o.Home != nil && (m.round(o.Home.At) == w.flight[0].At || w.isUnderWay()) { // whose heights are still above that home
			w.script.Home.Params[4], w.script.Home.Params[5] = o.Home.At.Y, o.Home.At.X
		}
		w.script.Home.Params[3], w.actual, w.strays = 0, nil, false
		w.begin()
		w.fly()
		w.settle(len(r) == len(w.flight))
		scripts = append(scripts, w.script)
	}
	return scripts
}

func (w *rewriter) warnf(format string, args ...any) {
	w.script.Notes = append(w.script.Notes, fmt.Sprintf(format, args...))
}

// add writes a new item.
func (w *rewriter) add(it mavlink.Item) {
	if it.Number, it.Pauses = 0, false; it.Goes() && !w.IsPlan { // rows seldom leave the heading unset
		it.Params[3] = 0
	}
	w.script.Items, w.actual = append(w.script.Items, it), w.actual.After(it)
}

// keep writes items of the original.
func (w *rewriter) keep(items ...mavlink.Item) {
	for _, it := range items {
		w.script.Items, w.wanted, w.actual = append(w.script.Items, it), w.wanted.After(it), w.actual.After(it)
	}
}

// restore sets again those of the original's settings that pass a test, and that this flight lacks.
func (w *rewriter) restore(test func(mavlink.Item) bool) {
	for _, it := range w.wanted {
		if test(it) && !w.actual.Sets(it) {
			if it.Command == mavlink.TriggerDistance {
				it.Params[2] = 1 // the first photograph is taken at once
			}
			w.add(it)
		}
	}
}

// work switches cameras and sprayers to what the original has, or else off.
func (w *rewriter) work(onCourse bool) {
	if onCourse {
		w.restore(func(mavlink.Item) bool { return true })
		return
	}
	for _, it := range w.actual {
		if it.Works() {
			w.add(it.Off())
		}
	}
}

// catchUp writes the commands of the stages before one, which are left out if they are still to write.
func (w *rewriter) catchUp(stage int) {
	for ; w.next < stage; w.next++ {
		w.keep(w.stages[w.next].commands...)
	}
}

func (w *rewriter) isUnderWay() bool { return w.Airborne && w.flight[0].Kind == Start }

// vertical returns the command to take off or to land, which is the one for a VTOL if the original has that.
func (w *rewriter) vertical(plain, vtol int) int {
	if slices.ContainsFunc(w.Items(), func(it mavlink.Item) bool { return it.Command == mavlink.VTOLTakeOff || it.Command == mavlink.VTOLLand }) {
		return vtol
	}
	return plain
}

// begin writes the take-off, and the settings that the flight inherits. Relays and servos wait for the course.
func (w *rewriter) begin() {
	first := w.flight[0]
	if first.Kind == Recharge {
		first.Hold -= w.SwapTime
	}
	if wait := math.Ceil(first.Hold); wait > 0 {
		w.add(mavlink.Wait(wait))
	}
	var commands []mavlink.Item
	if first.Kind == Start {
		commands, w.next = w.stages[0].commands, 1
	} else if w.Altitude > 0 {
		w.add(mavlink.Go(w.vertical(mavlink.TakeOff, mavlink.VTOLTakeOff), first.At, w.heightOf(0)))
	}
	if takeOff := slices.IndexFunc(commands, mavlink.Item.TakesOff); takeOff >= 0 {
		if w.keep(commands[:takeOff]...); !w.Airborne {
			w.keep(commands[takeOff])
		}
		commands = commands[takeOff+1:]
	}
	if w.slowest == 0 && w.Speed != w.speed() {
		kind := mavlink.GroundSpeed
		if w.VehicleType == mavlink.FixedWing {
			kind = mavlink.Airspeed
		}
		w.add(mavlink.SetSpeed(kind, w.Speed))
	}
	w.restore(func(it mavlink.Item) bool { return !it.Works() && !it.IsOutput() })
	w.keep(commands...)
	if w.Home != nil && w.Altitude > 0 && !w.isUnderWay() && w.Distance(w.Home.At, first.At) > sameSpot {
		w.warnf("it takes off %s from the home of %s, and keeps its heights as if the ground were as high there", Metres(w.Distance(w.Home.At, first.At)), w.Follow)
	}
}

// fly treats the waypoints at each position together.
func (w *rewriter) fly() {
	onLane := false
	for first, last := 0, 0; first < len(w.flight); first = last + 1 {
		for last = first; last+1 < len(w.flight) && w.flight[last+1].At == w.flight[first].At; {
			last++
		}
		here, end := w.flight[first:last+1], w.flight[last]
		isFinal := last == len(w.flight)-1
		endsAsGiven := isFinal && (end.Kind == Home || end.Kind == End) && w.endsAsGiven()
		hasSite := slices.ContainsFunc(here, func(p Waypoint) bool { return p.Kind == Visit })
		hasPosition := endsAsGiven && (w.stages[len(w.stages)-1].item.Command == mavlink.Return || w.stages[len(w.stages)-1].item.At() != geom.Point{})
		if first > 0 && !hasSite && !hasPosition {
			w.add(mavlink.Go(mavlink.Waypoint, end.At, w.heightOf(first)))
			w.strays = true
		}
		for _, p := range here {
			onLane = w.pass(p, onLane)
		}
		if !isFinal {
			w.work(onLane)
		} else if end.Kind == Recharge {
			w.land()
		} else {
			w.finish(endsAsGiven)
		}
	}
}

// pass writes what the original has at a waypoint, and reports whether the vehicle is then on a lane.
func (w *rewriter) pass(p Waypoint, onLane bool) bool {
	switch p.Kind {
	case Visit:
		stage := int(p.place.from)
		if w.next < stage {
			w.catchUp(stage)
			w.work(false)
		}
		w.keep(w.stages[stage].item)
		w.restore(mavlink.Item.IsOutput)
		w.catchUp(stage + 1)
		w.progress = p.place.from
	case LaneStart:
		w.catchUp(int(p.place.from) + 1)
		w.progress, onLane = p.place.from, true
	case LaneEnd:
		w.progress, onLane = p.place.to, false
	default:
	}
	return onLane
}

// endsAsGiven reports whether the original's last item brings the flight to its end. A return goes to the take-off.
func (w *rewriter) endsAsGiven() bool {
	end := w.stages[len(w.stages)-1]
	return w.keepsEnd(w.original) && (end.item.Lands() || !w.isUnderWay() && w.Distance(end.at, w.flight[0].At) <= sameSpot)
}

func (w *rewriter) land() {
	if w.work(false); w.Altitude > 0 {
		w.add(mavlink.Go(w.vertical(mavlink.Land, mavlink.VTOLLand), w.flight[len(w.flight)-1].At, mavlink.Height{Frame: mavlink.AboveHome}))
		w.strays = true
	}
}

// finish writes the end of the last flight.
func (w *rewriter) finish(asGiven bool) {
	final := len(w.stages)
	if w.ends {
		final--
	}
	if w.next < final {
		w.catchUp(final)
		w.work(false)
	}
	if asGiven {
		w.keep(w.stages[final].item)
	} else if w.flight[len(w.flight)-1].Lands() {
		w.land()
	}
	w.catchUp(len(w.stages))
}

// isOnCourse reports whether a waypoint lies on the course of the mission that is followed.
func (w Waypoint) isOnCourse() bool {
	return w.Kind == Visit || w.Kind == LaneStart || w.Kind == LaneEnd
}

// progress returns how far along that course it is.
func (w Waypoint) progress() float64 {
	if w.Kind == LaneEnd {
		return w.place.to
	}
	return w.place.from
}

// followedHeights gives a route the heights that its items will have, as metres above the take-off. It also joins the
// pieces of a lane that no recharge has come between.
func (m *Mission) followedHeights(pieces Route) (r Route) {
	for _, p := range pieces {
		if last := len(r) - 1; p.Kind == LaneStart && r[last].Kind == LaneEnd && r[last].At == p.At && int(r[last].place.from) == int(p.place.from) {
			r = r[:last]
		} else {
			r = append(r, p)
		}
	}
	w := &rewriter{Mission: m, original: m.homes[0].original}
	for _, w.flight = range r.Flights() {
		for i, p := range w.flight {
			if m.Altitude > 0 && (i > 0 || p.Kind == Start) {
				w.flight[i].Height = w.aboveHome(w.heightOf(i))
			}
			if p.isOnCourse() {
				w.progress = p.progress()
			}
		}
	}
	m.schedule(r)
	return r
}

// heightOf returns the height for a new waypoint. A detour slopes as the course that it leaves out, and is as high as
// any waypoint that it skips. The ways to and from the ground are level.
func (w *rewriter) heightOf(i int) mavlink.Height {
	before, after := i, i
	for before > 0 && !w.flight[before].isOnCourse() {
		before--
	}
	for after < len(w.flight) && !w.flight[after].isOnCourse() {
		after++
	}
	leaves := w.heightAt(w.progress)
	if after == len(w.flight) {
		return leaves
	}
	target := w.flight[after].progress()
	height := w.heightAt(target)
	if w.flight[after].Kind == Visit {
		height = w.stages[int(target)].arrives
	}
	from, to := w.flight[before].Travelled, w.flight[after].Travelled
	if w.flight[i].Travelled == to || w.flight[before].Kind == Recharge {
		return height
	}
	height = heightBetween(leaves, height, (w.flight[i].Travelled-from)/(to-from))
	for skipped := int(w.progress) + 1; float64(skipped) < target; skipped++ {
		if other := w.stages[skipped].arrives; other.Frame == height.Frame {
			height.Metres = max(height.Metres, other.Metres)
		}
	}
	return height
}
