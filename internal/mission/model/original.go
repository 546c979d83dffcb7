package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mavlink"
)

// original is what is still to do of a mission that is followed.
type original struct {
	*mapfile.Flight
	// stages starts with the vehicle's start. Progress along them is an index, and a share of the leg to the next.
	stages []stage
	// ends is set if the last stage is a landing or a return to launch.
	ends bool
	// state is what the items that are done have set.
	state mavlink.State
	// stored holds the rows of fences and the rally points.
	stored []mavlink.Item
	// slowest and fastest are the speeds that the items set, or 0.
	slowest, fastest float64
}

// stage is an item that goes somewhere, with the commands that follow it there.
type stage struct {
	item            mavlink.Item
	at              geom.Point
	arrives, leaves mavlink.Height
	commands        []mavlink.Item
	// works is set if a camera or a sprayer is going on the leg that leaves.
	works bool
}

func (o *original) nameOf(s stage) string {
	return cmp.Or(o.Names[s.item.Number], fmt.Sprintf("item %d", s.item.Number))
}

// dwell returns the seconds for which the vehicle stays.
func (s stage) dwell(speed float64) (seconds float64) {
	for _, it := range append([]mavlink.Item{s.item}, s.commands...) {
		switch it.Command {
		case mavlink.Waypoint, mavlink.LoiterTime, mavlink.Delay:
			seconds += max(0, it.Param(1))
		case mavlink.LoiterTurns:
			if speed > 0 {
				seconds += math.Abs(it.Param(1)) * 2 * math.Pi * it.Circle() / speed
			}
		}
	}
	return seconds
}

// readOriginal takes the stages of a file that come after the items that are done. The first is where those end.
func (m *Mission) readOriginal(file *mapfile.Map) (*original, error) {
	o := &original{Flight: file.Flight, stored: slices.Clone(file.Flight.Rally), stages: []stage{{}}}
	items := o.Items()
	done := slices.IndexFunc(items, func(it mavlink.Item) bool { return m.Done > 0 && it.Number == m.Done })
	if m.Done != 0 && done < 0 {
		return nil, fmt.Errorf("%s has no item %d for --done", file.Path, m.Done)
	}
	if o.Home != nil {
		o.stages[0].at = o.Home.At
	}
	var state mavlink.State
	for i, it := range items {
		if it.IsStored() {
			o.stored = append(o.stored, it)
			continue
		}
		if reason := unfollowable(it); reason != "" && i > done && !o.ends {
			return nil, file.Refusal(i, "item %d cannot be followed, since %s", it.Number, reason)
		}
		if o.add(it, items[i+1:]); !o.ends {
			state = state.After(it)
			o.stages[len(o.stages)-1].works = state.Works()
		}
		if i == done && o.ends {
			return nil, fmt.Errorf("nothing of %s is left after item %d", file.Path, m.Done)
		}
		if i == done {
			last := o.stages[len(o.stages)-1]
			o.stages, o.state = []stage{{at: last.at, leaves: last.leaves, works: last.works}}, state
		}
	}
	if len(o.stages) == 1 {
		return nil, fmt.Errorf("%s has no waypoint left to follow", file.Path)
	}
	if start := &o.stages[0]; start.leaves == (mavlink.Height{}) { // there is no take-off
		start.leaves = o.stages[1].arrives
	}
	for _, it := range slices.Concat(o.state, items[done+1:]) {
		if speed := it.Speed(); speed > 0 {
			o.slowest, o.fastest = min(cmp.Or(o.slowest, speed), speed), max(o.fastest, speed)
		}
	}
	return o, nil
}

// unfollowable tells why the course of an item cannot be kept, or returns "".
func unfollowable(it mavlink.Item) string {
	switch {
	case it.Command == mavlink.Spline:
		return "the autopilot chooses the curve of a spline"
	case it.Command == mavlink.Jump && int(it.Param(1)) > it.Number:
		return "it jumps ahead, so the items are not flown in their order"
	case it.Steers() && !it.Goes() && it.Command != mavlink.Return:
		return fmt.Sprintf("the course of command %d is not known", it.Command)
	default:
		return ""
	}
}

// add makes a stage of an item, or one more command of the last.
func (o *original) add(it mavlink.Item, rest []mavlink.Item) {
	last := &o.stages[len(o.stages)-1]
	next := stage{item: it, at: cmp.Or(it.At(), last.at), arrives: last.leaves, leaves: last.leaves}
	takesOffAgain := func() bool {
		i := slices.IndexFunc(rest, mavlink.Item.Goes)
		return i >= 0 && rest[i].TakesOff()
	}
	switch {
	case o.ends:
		last.commands = append(last.commands, it)
	case it.Command == mavlink.Return:
		o.stages, o.ends = append(o.stages, next), true
	case it.Lands():
		o.stages, o.ends = append(o.stages, next), !takesOffAgain()
	case !it.Goes():
		last.commands = append(last.commands, it)
	case it.TakesOff() || it.At() == (geom.Point{}):
		if last.commands = append(last.commands, it); it.Height().Metres != 0 {
			last.leaves = it.Height()
		}
	default:
		// ArduCopter takes 0 for the height that it is at.
		if it.Height().Metres != 0 || last.leaves == (mavlink.Height{}) {
			next.arrives, next.leaves = it.Height(), it.Height()
		}
		o.stages = append(o.stages, next)
	}
}

// heightAt returns the height at some progress. A leg between two frames has that of its end.
func (o *original) heightAt(progress float64) mavlink.Height {
	whole, share := math.Modf(progress)
	if share == 0 {
		return o.stages[int(whole)].leaves
	}
	return heightBetween(o.stages[int(whole)].leaves, o.stages[int(whole)+1].arrives, share)
}

func heightBetween(a, b mavlink.Height, share float64) mavlink.Height {
	if a.Frame == b.Frame && a != b {
		b.Metres = math.Round(100*(a.Metres+share*(b.Metres-a.Metres))) / 100
	}
	return b
}

// aboveHome returns the metres of a height above the take-off, as if the ground were level.
func (o *original) aboveHome(h mavlink.Height) float64 {
	if h.Frame == mavlink.AboveSea && h.Metres != 0 {
		return max(0, h.Metres-o.HomeAltitude)
	}
	return max(0, h.Metres)
}

// speed returns the one that the file implies, or 0.
func (o *original) speed() float64 {
	if o.VehicleType == 0 || slices.Contains(mavlink.StoppingTypes, o.VehicleType) && !o.isOnSurface() {
		return cmp.Or(o.slowest, max(0, o.HoverSpeed))
	}
	return cmp.Or(o.slowest, max(0, o.CruiseSpeed))
}

func (o *original) isOnSurface() bool { return slices.Contains(mavlink.SurfaceTypes, o.VehicleType) }

// commands returns all that are still to run, but those after the end.
func (o *original) commands() (list []mavlink.Item) {
	for i, s := range o.stages {
		if !o.ends || i < len(o.stages)-1 {
			list = append(list, s.commands...)
		}
	}
	return list
}
