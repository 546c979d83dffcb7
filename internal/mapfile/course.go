package mapfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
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

// Flight is a MAVLink mission.
type Flight struct {
	// home is nil if the file gives none.
	home  *Stop
	rally []Stop
	// vehicleType is a value of MAV_TYPE, or 0 if the file gives none.
	vehicleType int
	items       []item
}

// state is a vehicle about to start the item at an index. Its place is zero if that is not known.
type state struct {
	next int
	at   Stop
}

// follower finds every leg that an autopilot may fly. Where autopilots differ, it takes all their ways.
type follower struct {
	*Map
	Flight
	// numbered holds the indexes of the items by their numbers, and marks by their commands.
	numbered, marks map[int][]int
	legs            map[Leg]bool
	doubted         map[int]bool
}

func (m *Map) trace(f Flight) {
	t := follower{m, f, map[int][]int{}, map[int][]int{}, map[Leg]bool{}, map[int]bool{}}
	for i, it := range f.items {
		t.numbered[it.number], t.marks[it.command] = append(t.numbered[it.number], i), append(t.marks[it.command], i)
	}
	var start state
	if f.home != nil {
		start.at = *f.home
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

// step returns the states that may follow one.
func (t *follower) step(s state) []state {
	it, stay := t.items[s.next], state{s.next + 1, s.at}
	switch {
	case it.command == cmdJump:
		if len(t.numbered[it.target()]) == 0 {
			t.doubt(s.next, "it jumps to no item")
		}
		return append(jumps(s, t.numbered[it.target()]), stay)
	case it.command == cmdReturn:
		return t.returns(s)
	case slices.Contains(passiveCommands, it.command):
		return []state{stay}
	case !slices.Contains(placeCommands, it.command):
		t.doubt(s.next, "command %d is not known to keep the course", it.command)
		return []state{{next: s.next + 1}}
	case !slices.Contains(globalFrames, it.frame): // which is among the unread
		return []state{{next: s.next + 1}}
	case it.command == cmdSpline:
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
		if to.Radius == 0 || s.at.Radius > 0 || s.at == (Stop{}) {
			return []state{stay}
		}
		to.At = s.at.At
	}
	next := []state{t.goTo(s, to)}
	// PX4 flies to the position of a take-off, while ArduCopter climbs where it stands.
	if (it.command == cmdTakeOff || it.command == cmdVTOLTakeOff) && to.At != s.at.At {
		next = append(next, stay)
	}
	return next
}

func jumps(s state, targets []int) (next []state) {
	for _, target := range targets {
		next = append(next, state{target, s.at})
	}
	return next
}

// returns follows a return to launch. The autopilot's settings choose between home, a rally point
// and a landing sequence.
func (t *follower) returns(s state) (next []state) {
	switch {
	case t.vehicleType == typeFixedWing:
		t.doubt(s.next, "a fixed wing ends its return in a circle whose radius the file does not give")
	case len(t.marks[cmdReturnPath]) > 0:
		t.doubt(s.next, "the autopilot chooses where to join the return path")
	}
	ends := t.rally
	if t.home != nil {
		ends = append([]Stop{*t.home}, ends...)
	} else {
		next = []state{{next: s.next + 1}}
	}
	for _, end := range ends {
		end.Name = fmt.Sprintf("%s (item %d)", end.Name, t.items[s.next].number)
		next = append(next, t.goTo(s, end))
	}
	return append(next, jumps(s, t.marks[cmdLandStart])...)
}

func (t *follower) goTo(s state, to Stop) state {
	leg := Leg{s.at, to}
	if s.at != (Stop{}) && (s.at.At != to.At || to.Radius > s.at.Radius) && !t.legs[leg] {
		t.legs[leg] = true
		t.Legs = append(t.Legs, leg)
	}
	return state{s.next + 1, to}
}

// radius returns that of the circle which an item flies round its position, or 0.
func (t *follower) radius(index int) float64 {
	it := t.items[index]
	radius := math.Abs(it.params[2])
	switch it.command {
	case cmdWaypoint: // whose radius is one to pass by
	case cmdLoiter, cmdLoiterTime, cmdLoiterToHeight, cmdLoiterTurns:
		if it.command == cmdLoiterToHeight {
			radius = math.Abs(it.params[1])
		}
		if it.command != cmdLoiterTurns && slices.Contains(stoppingTypes, t.vehicleType) {
			return 0
		}
		if radius <= leastLoiter {
			t.doubt(index, "the vehicle may loiter in a circle whose radius the file does not give")
			return 0
		}
	default:
		return 0
	}
	if radius > maxLoiter {
		t.doubt(index, "its radius is above the limit of %d m", maxLoiter)
		return 0
	}
	return radius
}
