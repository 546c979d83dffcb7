package mapfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mavlink"
	"github.com/mxplan/mxplan/internal/source"
)

const (
	// maxStates limits the pairs of an item and a place from which the vehicle may come to it.
	maxStates = 2 * maxFeatures
	// leastLoiter is in metres. Up to it, ArduPilot takes a radius for the direction of its default circle.
	leastLoiter = 1
	// maxLoiter keeps a circle within the plane on which zones are laid.
	maxLoiter = 10_000
)

// Slope is a leg with the heights of its ends.
type Slope struct {
	Leg
	Leaves, Arrives mavlink.Height
	// Grounded is set if the vehicle also takes off, lands or sets a load down at one of the ends.
	Grounded bool
}

// state is a vehicle about to start the item at an index. Its place is zero if that is not known, and its height
// counts only if it is aloft.
type state struct {
	next   int
	at     Stop
	height mavlink.Height
	aloft  bool
}

// follower finds every leg that an autopilot may fly. Where autopilots differ, it takes all their ways.
type follower struct {
	*Map
	*Flight
	// numbered holds the indexes of the items by their numbers, and marks by their commands.
	numbered, marks         map[int][]int
	legs                    map[Leg]bool
	slopes                  map[Slope]bool
	doubted, doubtedHeights map[int]bool
}

// Traced returns the legs of other items in place of the flight's, from another home.
func (f Flight) Traced(home geom.Point, items []mavlink.Item) []Leg {
	f.Home, f.items, f.Slopes, f.UntestedHeights = &Stop{Name: "home", At: home}, nil, nil, nil
	for _, it := range items {
		f.items = append(f.items, newItem(it, -1))
	}
	var m Map
	m.trace(&f)
	return m.Legs
}

func (m *Map) trace(f *Flight) {
	t := follower{m, f, map[int][]int{}, map[int][]int{}, map[Leg]bool{}, map[Slope]bool{}, map[int]bool{}, map[int]bool{}}
	for i, it := range f.items {
		t.numbered[it.number], t.marks[it.command] = append(t.numbered[it.number], i), append(t.marks[it.command], i)
	}
	var start state
	if f.Home != nil {
		start.at = *f.Home
	} else {
		m.Untested = append(m.Untested, m.at(-1, source.Unsupported, "the file gives no home, so the way from there and any return to launch cannot be tested; set its home position"))
	}
	seen, work := map[state]bool{}, 0
	for stack := []state{start}; len(stack) > 0; {
		s := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; s.next == len(f.items) || seen[s] {
			continue
		}
		seen[s] = true
		next := t.step(s)
		if work += len(next); work > maxStates {
			m.Untested = append(m.Untested, m.at(-1, source.Unsupported, "the course has more branches than the limit of %d", maxStates))
			return
		}
		slices.Reverse(next) // so that the first is followed first
		stack = append(stack, next...)
	}
}

// doubt records, once for an item, why its course cannot be tested.
func (t *follower) doubt(index int, format string, args ...any) {
	if it := t.items[index]; !t.doubted[index] && len(t.Untested) < maxFaults {
		t.doubted[index] = true
		t.Untested = append(t.Untested, t.at(it.offset, source.Unsupported, "item %d cannot be tested, since %s", it.number, fmt.Sprintf(format, args...)))
	}
}

// doubtHeight records, once for an item, why its heights cannot be tested.
func (t *follower) doubtHeight(index int, reason string) {
	if it := t.items[index]; !t.doubtedHeights[index] && len(t.UntestedHeights) < maxFaults {
		t.doubtedHeights[index] = true
		t.UntestedHeights = append(t.UntestedHeights, t.at(it.offset, source.Unsupported, "the height of item %d cannot be tested, since %s", it.number, reason))
	}
}

// step returns the states that may follow one.
func (t *follower) step(s state) []state {
	it, stay := t.items[s.next], s
	stay.next++
	switch {
	case it.command == mavlink.Jump:
		if len(t.numbered[it.target()]) == 0 {
			t.doubt(s.next, "it jumps to no item")
		}
		return append(jumps(s, t.numbered[it.target()]), stay)
	case it.command == mavlink.Return:
		return t.returns(s)
	case it.command == mavlink.ChangeHeight || it.command == mavlink.AwaitHeight:
		t.doubtHeight(s.next, "it changes the height on the way")
		return []state{stay}
	case it.given.IsPassive():
		return []state{stay}
	case !it.given.Goes():
		t.doubt(s.next, "command %d is not known to keep the course", it.command)
		return []state{{next: s.next + 1}}
	case !slices.Contains(globalFrames, it.frame): // which is among the unread
		return []state{{next: s.next + 1}}
	case it.command == mavlink.Spline:
		t.doubt(s.next, "the autopilot chooses the curve of a spline")
	}
	to := Stop{Name: fmt.Sprintf("item %d", it.number), At: it.at, Radius: t.radius(s.next)}
	if to.Radius > 0 {
		to.Name = "the circle of " + to.Name
	}
	if it.at == (geom.Point{}) { // which means "where the vehicle is"
		if to.Radius > 0 && s.at.Radius > 0 {
			t.doubt(s.next, "it circles wherever the circle before it ends")
		}
		if to.At = s.at.At; to.Radius == 0 || s.at.Radius > 0 || s.at == (Stop{}) {
			to = s.at
		}
	}
	next := []state{t.climb(s, t.goTo(s, to))}
	// PX4 flies to the position of a take-off, while ArduCopter climbs where it stands.
	if it.given.TakesOff() && to.At != s.at.At {
		next = append(next, t.climb(s, stay))
	}
	return next
}

// climb gives a vehicle the height of the item that it has just flown, and records the slope. It takes off and lands
// as a multicopter does, straight up and down. With no take-off, it is level on its first leg.
func (t *follower) climb(from, to state) state {
	it := t.items[from.next].given
	to.height, to.aloft = it.Height(), !it.Lands()
	switch {
	case t.VehicleType == mavlink.FixedWing && (it.TakesOff() || it.Lands()):
		t.doubtHeight(from.next, "a fixed wing climbs out and glides in as its settings say")
		return to
	case it.Lands() && !from.aloft:
		if from.at.At != to.at.At {
			t.doubtHeight(from.next, "no height is known on the way to this landing")
		}
		return to
	case it.Lands():
		to.height = from.height
	case to.height.Metres == 0:
		t.doubtHeight(from.next, "ArduCopter takes 0 for the height that it is at, and PX4 for 0")
		to.aloft = false
		return to
	case !from.aloft || it.TakesOff():
		from.height = to.height
	}
	slope := Slope{Leg{cmp.Or(from.at, to.at), to.at}, from.height, to.height, !from.aloft || !to.aloft || it.Command == mavlink.PlacePayload}
	if slope.From == slope.To {
		slope.To.Name = fmt.Sprintf("item %d", it.Number)
	}
	if to.at != (Stop{}) && !t.slopes[slope] {
		t.slopes[slope] = true
		t.Slopes = append(t.Slopes, slope)
	}
	return to
}

func jumps(s state, targets []int) (next []state) {
	for _, target := range targets {
		s.next = target
		next = append(next, s)
	}
	return next
}

// returns follows a return to launch. The autopilot's settings choose between home, a rally point
// and a landing sequence.
func (t *follower) returns(s state) (next []state) {
	switch {
	case t.VehicleType == mavlink.FixedWing:
		t.doubt(s.next, "a fixed wing ends its return in a circle whose radius the file does not give")
	case len(t.marks[mavlink.ReturnPath]) > 0:
		t.doubt(s.next, "the autopilot chooses where to join the return path")
	}
	t.doubtHeight(s.next, "the autopilot's settings give the height of a return to launch")
	var ends []Stop
	rally := slices.Clone(t.Rally)
	for _, index := range t.marks[mavlink.Rally] {
		rally = append(rally, t.items[index].given)
	}
	for i, point := range rally {
		ends = append(ends, Stop{Name: fmt.Sprintf("rally point %d", i+1), At: point.At()})
	}
	if t.Home != nil {
		ends = append([]Stop{*t.Home}, ends...)
	} else {
		next = []state{{next: s.next + 1}}
	}
	for _, end := range ends {
		end.Name = fmt.Sprintf("%s (item %d)", end.Name, t.items[s.next].number)
		next = append(next, t.goTo(s, end))
	}
	return append(next, jumps(s, t.marks[mavlink.LandStart])...)
}

func (t *follower) goTo(s state, to Stop) state {
	leg := Leg{s.at, to}
	if s.at != (Stop{}) && (s.at.At != to.At || to.Radius > s.at.Radius) && !t.legs[leg] {
		t.legs[leg] = true
		t.Legs = append(t.Legs, leg)
	}
	return state{next: s.next + 1, at: to}
}

// radius returns that of the circle which an item flies round its position, or 0.
func (t *follower) radius(index int) float64 {
	it := t.items[index]
	radius := it.given.Circle()
	if slices.Contains([]int{mavlink.Loiter, mavlink.LoiterTime, mavlink.LoiterToHeight, mavlink.LoiterTurns}, it.command) {
		if it.command != mavlink.LoiterTurns && slices.Contains(mavlink.StoppingTypes, t.VehicleType) {
			return 0
		}
		if radius <= leastLoiter {
			t.doubt(index, "the vehicle may loiter in a circle whose radius the file does not give")
			return 0
		}
	}
	if radius > maxLoiter {
		t.doubt(index, "its radius is above the limit of %d m", maxLoiter)
		return 0
	}
	return radius
}
