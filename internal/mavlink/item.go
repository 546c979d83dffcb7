package mavlink

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// Item is one item of a mission.
type Item struct {
	// Number is that by which its file and any jump know it, or 0 for a new item.
	Number, Command, Frame int
	// Params are MAVLink's seven, with NaN for one that is left to the vehicle.
	Params [7]float64
	// Pauses is set where the vehicle does not go on by itself.
	Pauses bool
}

// Height is a number of metres above the sea, home or the terrain, as its Frame says.
type Height struct {
	Metres float64
	Frame  int
}

// Go returns an item with a position, which leaves the heading to the vehicle.
func Go(command int, at geom.Point, height Height) Item {
	return Item{Command: command, Frame: height.Frame, Params: [7]float64{3: math.NaN(), at.Y, at.X, height.Metres}}
}

// Do returns an item with no position.
func Do(command int, params ...float64) Item {
	it := Item{Command: command, Frame: NoPlace}
	copy(it.Params[:], params)
	return it
}

// SetSpeed returns the item that sets an Airspeed or a GroundSpeed.
func SetSpeed(kind int, speed float64) Item {
	const sameThrottle = -1
	return Do(ChangeSpeed, float64(kind), speed, sameThrottle)
}

// Wait returns the item that waits for some seconds, wherever the vehicle is.
func Wait(seconds float64) Item {
	const noTimeOfDay = -1
	return Do(Delay, seconds, noTimeOfDay, noTimeOfDay, noTimeOfDay)
}

// Param returns a parameter by MAVLink's count, which is from 1, with 0 for one that is not set.
func (it Item) Param(n int) float64 {
	if v := it.Params[n-1]; !math.IsNaN(v) {
		return v
	}
	return 0
}

// At returns the position, with the longitude as X. The zero value means "where the vehicle is".
func (it Item) At() geom.Point { return geom.Point{X: it.Param(6), Y: it.Param(5)} }

// Height returns that of an item in a global frame. Each such frame has a twin for positions in integers.
func (it Item) Height() Height {
	switch it.Frame {
	case 5:
		return Height{it.Param(7), AboveSea}
	case 6:
		return Height{it.Param(7), AboveHome}
	case 11:
		return Height{it.Param(7), AboveTerrain}
	default:
		return Height{it.Param(7), it.Frame}
	}
}

// Goes reports whether the item takes the vehicle to its position.
func (it Item) Goes() bool { return slices.Contains(placeCommands, it.Command) }

// IsPassive reports whether the item is known to leave the course over the ground as it is.
func (it Item) IsPassive() bool {
	return slices.Contains(passiveCommands, it.Command) || slices.Contains(interestCommands, it.Command)
}

// Steers reports whether the item is known to take the vehicle somewhere.
func (it Item) Steers() bool {
	return !it.IsPassive() && (it.Command <= lastCourseCommand || slices.Contains(courseCommands, it.Command))
}

// TakesOff reports whether the item is a take-off.
func (it Item) TakesOff() bool { return it.Command == TakeOff || it.Command == VTOLTakeOff }

// Lands reports whether the item is a landing.
func (it Item) Lands() bool { return it.Command == Land || it.Command == VTOLLand }

// IsStored reports whether the item is part of a fence or a rally point, which an autopilot keeps apart from its mission.
func (it Item) IsStored() bool {
	return it.Command == Rally || FenceReturn <= it.Command && it.Command <= CircleOut
}

// Speed returns the metres a second along the course that the item sets, or 0.
func (it Item) Speed() float64 {
	if it.Command != ChangeSpeed || it.Param(1) > GroundSpeed {
		return 0
	}
	return max(0, it.Param(2))
}

// Circle returns the radius that the item gives for circling its position, or for passing it by.
func (it Item) Circle() float64 {
	switch it.Command {
	case Waypoint, Loiter, LoiterTime, LoiterTurns:
		return math.Abs(it.Param(3))
	case LoiterToHeight:
		return math.Abs(it.Param(2))
	default:
		return 0
	}
}
