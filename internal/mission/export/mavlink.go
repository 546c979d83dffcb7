package export

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mavlink"
	"github.com/mxplan/mxplan/internal/mission/model"
)

const (
	// tightHold is the shortest pause at a waypoint, in seconds, which makes an autopilot stop there before it turns.
	tightHold = 1
	// longestHold is the most seconds that ArduPilot stores with a waypoint.
	longestHold = math.MaxUint16
	// disarmDelay is the seconds for which ArduCopter and PX4 stay armed on the ground.
	disarmDelay = 10
	// speedStep is the least change of speed, as a share, that is worth an item.
	speedStep = 0.01
	// A fixed wing climbs out at takeOffPitch, and comes down at glideSlope, which is the steepest that PX4 takes by
	// default. Both are in degrees.
	takeOffPitch, glideSlope = 15, 5
	// leastApproach is the shortest leg before a glide, in metres, that is worth a waypoint.
	leastApproach = 10
)

func vehicleType(m *model.Mission) int {
	switch {
	case m.Altitude == 0:
		return mavlink.Rover
	case m.TurnRadius > 0:
		return mavlink.FixedWing
	default:
		return mavlink.Quadrotor
	}
}

// composer writes the items of a flight.
type composer struct {
	model.Script
	m      *model.Mission
	points []point
	isWing bool
	// speed is the last that was set, and shooting is set while the camera runs.
	speed    float64
	shooting bool
	// zero is the height of the take-off.
	zero mavlink.Height
}

func scriptOf(job Job, f flight) (s model.Script) {
	if f.script != nil {
		s = *f.script
	} else {
		s = compose(job.Mission, f.Route)
	}
	if len(s.Items) > 1 && s.Items[0].Command == mavlink.Delay && s.Items[0].Param(1) >= disarmDelay && s.Items[1].TakesOff() {
		s.Notes = append(slices.Clip(s.Notes), fmt.Sprintf("it waits %g s before its take-off, and by default an autopilot disarms after %d s on the ground; "+
			"set DISARM_DELAY (ArduPilot) or COM_DISARM_PRFLT (PX4) to 0", s.Items[0].Param(1), disarmDelay))
	}
	return s
}

// compose ends a flight with a landing where it has somewhere to land. It never uses the command to
// return to launch, whose course the autopilot chooses.
func compose(m *model.Mission, flight model.Route) model.Script {
	first, last, all := flight[0], flight[len(flight)-1], pointsOf(m, flight)
	c := &composer{m: m, points: slices.Concat(all[:1], merged(m, all[1:], 0)), isWing: vehicleType(m) == mavlink.FixedWing}
	c.Home = mavlink.Go(mavlink.Waypoint, first.At, mavlink.Height{Metres: hundredths(first.Ground), Frame: mavlink.AboveSea})
	c.zero.Frame = mavlink.AboveHome
	underWay := m.Airborne && first.Kind == model.Start
	if underWay && m.HasTerrain() { // home is then somewhere else
		c.zero = mavlink.Height{Metres: first.Ground, Frame: mavlink.AboveSea}
	}
	if !underWay {
		c.takeOff()
	} else if c.points[0].Hold > 0 {
		c.arrive(0)
	}
	lands := m.Altitude > 0 && last.Lands()
	for i := 1; i < len(c.points); i++ {
		c.leave(c.points[i-1])
		if lands && c.isWing && i == len(c.points)-1 && !c.shooting {
			c.approach()
		} else {
			c.arrive(i)
		}
	}
	if c.shooting {
		c.add(mavlink.Do(mavlink.TriggerDistance))
	}
	if lands {
		c.add(c.to(mavlink.Land, last.At, last.Ground-first.Ground))
	}
	if lands && c.isWing {
		c.noteGlide()
	}
	return c.Script
}

func (c *composer) add(items ...mavlink.Item) { c.Items = append(c.Items, items...) }

func (c *composer) notef(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// to returns an item for a height above the take-off.
func (c *composer) to(command int, at geom.Point, height float64) mavlink.Item {
	return mavlink.Go(command, at, mavlink.Height{Metres: hundredths(c.zero.Metres + height), Frame: c.zero.Frame})
}

func (c *composer) takeOff() {
	first := c.points[0]
	if wait := wholeSeconds(first.Hold); wait > 0 {
		c.add(mavlink.Wait(wait))
	}
	if c.m.Altitude == 0 {
		return
	}
	it := c.to(mavlink.TakeOff, first.At, first.Height)
	if ahead := slices.IndexFunc(c.points, func(p point) bool { return p.At != first.At }); c.isWing && ahead > 0 {
		// PX4 climbs out toward the position of the take-off, and ArduPlane whichever way it is launched.
		it = c.to(mavlink.TakeOff, c.m.Between(first.At, c.points[ahead].At, 0.5), first.Height)
		it.Params[0] = takeOffPitch
		c.notef("launch it on a bearing of %.0f°, with room to climb straight ahead to %g m", c.m.Bearing(first.At, c.points[ahead].At), first.Height)
	}
	c.add(it)
}

// leave adds the commands for the leg from a point. The camera's comes first, since ArduPilot runs one at a time.
func (c *composer) leave(p point) {
	const atOnce = 1
	if shoots := p.onLane && c.m.PhotoSpacing > 0; shoots && p.opensLane {
		c.add(mavlink.Do(mavlink.TriggerDistance, hundredths(c.m.PhotoSpacing), 0, atOnce))
		c.shooting = true
	} else if c.shooting && !shoots {
		c.add(mavlink.Do(mavlink.TriggerDistance))
		c.shooting = false
	}
	kind, speed := mavlink.GroundSpeed, p.speed
	if c.isWing { // for which ArduPlane takes a speed over the ground as a least one
		kind, speed = mavlink.Airspeed, c.m.Speed
	}
	if math.Abs(speed-c.speed) > speedStep*speed {
		c.add(mavlink.SetSpeed(kind, speed))
		c.speed = speed
	}
}

// arrive adds the waypoint for a point, with its hold.
func (c *composer) arrive(i int) {
	p := c.points[i]
	it, hold := c.to(mavlink.Waypoint, p.At, p.Height), wholeSeconds(p.Hold)
	before, after := c.points[max(i-1, 0)], c.points[min(i+1, len(c.points)-1)]
	if c.isWing {
		if before.At != p.At && after.At != p.At {
			// A turn of this radius starts so far before its waypoint. ArduPlane's default would pass over short chords.
			bend := math.Abs(math.Remainder(c.m.Bearing(p.At, after.At)-c.m.Bearing(before.At, p.At), 360))
			it.Params[1] = math.Round(max(1, c.m.TurnRadius*math.Tan(min(bend, 90)*math.Pi/360)))
		}
		c.add(it)
		c.circle(p, hold)
		return
	}
	if c.m.TurnRadius == 0 && c.m.IsTight(model.Route{before.Waypoint, p.Waypoint, after.Waypoint}, 1) {
		hold = max(hold, tightHold)
	}
	it.Params[0] = min(hold, longestHold)
	if c.add(it); hold > longestHold {
		c.add(mavlink.Wait(hold - longestHold))
	}
}

// circle is how a fixed wing holds, if there is room.
func (c *composer) circle(p point, hold float64) {
	switch {
	case hold == 0:
	case c.m.HasRoom(p.At, p.At, c.m.TurnRadius):
		it := c.to(mavlink.LoiterTime, p.At, p.Height)
		it.Params[0], it.Params[2] = hold, c.m.TurnRadius
		c.add(it)
	default:
		c.notef("it leaves out the hold of %g s after %s, where a fixed wing has no room to circle; all that follows comes that much sooner", hold, model.Metres(p.Travelled))
	}
}

// approach adds the waypoint on the last leg from which a fixed wing glides in, if that leg is long enough.
func (c *composer) approach() {
	from, to := c.points[len(c.points)-2], c.points[len(c.points)-1]
	length := c.m.Distance(from.At, to.At)
	glide := (max(from.Height, to.Height) + c.points[0].Ground - to.Ground) / math.Tan(glideSlope*math.Pi/180)
	if share := 1 - glide/length; length > glide+leastApproach {
		c.add(c.to(mavlink.Waypoint, c.m.Between(from.At, to.At, share), from.Height+share*(to.Height-from.Height)))
	}
}

// noteGlide tells of the last leg of a fixed wing, which is lower than its route.
func (c *composer) noteGlide() {
	landing := c.Items[len(c.Items)-1]
	for _, from := range slices.Backward(c.Items[:len(c.Items)-1]) {
		if !from.Goes() {
			continue
		}
		length := c.m.Distance(from.At(), landing.At())
		if slope := math.Atan2(from.Param(7)-landing.Param(7), length) * 180 / math.Pi; math.Round(slope) > glideSlope {
			c.notef("its last leg is too short to land on: the glide is %.0f°, and PX4 takes %d°; give it a landing pattern before it flies", slope, glideSlope)
		} else {
			c.notef("it glides in over the last %s, on a bearing of %.0f°; see that this approach is clear", model.Metres(length), c.m.Bearing(from.At(), landing.At()))
		}
		return
	}
}
