package mavlink

import "slices"

// State holds the items whose effects still last, in their order.
type State []Item

// channel is something that an item sets: a command, and the number of the relay or the like where there are several.
type channel struct {
	command int
	number  float64
}

func (it Item) channel() (_ channel, lasts bool) {
	switch c := it.Command; {
	case c == ChangeSpeed: // a speed of -1 changes only the throttle
		return channel{c, max(it.Param(1), GroundSpeed)}, it.Param(2) != -1
	case c == SetRelay, c == SetServo:
		return channel{c, it.Param(1)}, true
	case c == SetActuator:
		return channel{c, it.Param(7)}, true
	case c == StartImages: // a given count of images ends by itself
		return channel{command: c}, it.Param(3) == 0
	case c == StopImages:
		return channel{command: StartImages}, true
	case c == StopVideo:
		return channel{command: StartVideo}, true
	case slices.Contains(interestCommands, c):
		return channel{command: interestCommands[0]}, true
	default:
		return channel{command: c}, it.isSwitch() || slices.Contains(settingCommands, c)
	}
}

func (it Item) isSwitch() bool {
	return slices.Contains([]int{TriggerDistance, ObliqueSurvey, TriggerControl, Sprayer, StartImages, StopImages, StartVideo, StopVideo}, it.Command)
}

// IsOutput reports whether the item sets a relay, a servo or an actuator, which may do anything.
func (it Item) IsOutput() bool {
	return it.Command == SetRelay || it.Command == SetServo || it.Command == SetActuator
}

// Works reports whether the item, as part of a State, keeps a camera or a sprayer going.
func (it Item) Works() bool {
	switch it.Command {
	case StartImages, StartVideo:
		return true
	case StopImages, StopVideo:
		return false
	default:
		return it.isSwitch() && it.Param(1) > 0
	}
}

// Off returns the item that ends the work of this one.
func (it Item) Off() Item {
	switch it.Command {
	case StartImages:
		return Do(StopImages, it.Param(1))
	case StartVideo:
		return Do(StopVideo, it.Param(1))
	case TriggerControl:
		const unchanged = -1
		return Do(TriggerControl, 0, unchanged, unchanged)
	default:
		return Do(it.Command)
	}
}

// After returns the state that an item leaves. A camera or a sprayer that is off has no item in it.
func (s State) After(it Item) State {
	set, lasts := it.channel()
	if !lasts {
		return s
	}
	s = slices.DeleteFunc(slices.Clone(s), func(old Item) bool {
		was, _ := old.channel()
		return was == set
	})
	if it.isSwitch() && !it.Works() {
		return s
	}
	return append(s, it)
}

// Sets reports whether the state has anything on the channel of an item.
func (s State) Sets(it Item) bool {
	set, _ := it.channel()
	return slices.ContainsFunc(s, func(old Item) bool {
		was, _ := old.channel()
		return was == set
	})
}

// Works reports whether a camera or a sprayer is going.
func (s State) Works() bool { return slices.ContainsFunc(s, Item.Works) }
