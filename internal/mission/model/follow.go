package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mavlink"
	"github.com/mxplan/mxplan/internal/route"
)

const (
	// piecesPerCharge is how finely lanes are cut for a battery: a flight wastes at most one piece.
	piecesPerCharge = 40
	// shortestPiece is the metres of a lane between two zones that are worth a detour.
	shortestPiece = 2
	// onCourse is the metres from its leg within which a vehicle under way goes on with its work from where it is.
	onCourse = 10
)

// followed ties a place to the mission that is followed, which also gives its height.
type followed struct {
	original *original
	// from and to are the progress at the two ends of a lane. At a site they are both its stage.
	from, to float64
}

// adopt fills in from a mission to follow what the request leaves open, and returns the stops that are still ahead.
// It runs before the plane is chosen.
func (m *Mission) adopt(file *mapfile.Map) (stops []mapfile.Stop, err error) {
	switch {
	case file.Flight == nil && m.Done != 0:
		return nil, fmt.Errorf("--done counts the items of a .plan or a .waypoints file, and %s is neither", file.Path)
	case len(file.Unread) > 0:
		return nil, file.Unread
	case len(m.Visit)+len(m.Cover) > 0:
		return nil, errors.New("--follow stands in place of --visit and --cover")
	case len(m.Starts) > 1:
		return nil, errors.New("--follow keeps the order of one vehicle, so it takes one --start")
	case len(m.Terrain) > 0:
		return nil, errors.New("--follow keeps the file's heights, so it takes no --terrain; test what it writes with --check and --terrain")
	case file.Flight == nil:
		if slices.ContainsFunc(file.Legs, func(leg mapfile.Leg) bool { return leg.From.At == geom.Point{} || leg.To.At == geom.Point{} }) {
			return nil, fmt.Errorf("%s cannot be followed through 0,0, which to an autopilot means no position", file.Path)
		}
		if file.Flight, err = file.FlightAlong(m.Altitude); err != nil {
			return nil, err
		}
	}
	o, err := m.readOriginal(file)
	if err != nil {
		return nil, err
	}
	if len(m.Starts) == 0 {
		if o.stages[0].at == (geom.Point{}) {
			return nil, fmt.Errorf("%s gives no home; say where the vehicle is with --start", file.Path)
		}
		m.Starts = []geom.Point{o.stages[0].at}
	}
	if err := m.placeEnd(o); err != nil {
		return nil, err
	}
	if end := o.stages[len(o.stages)-1].at; o.ends && !m.Return && m.End == nil {
		if m.Return = end == m.Starts[0] && !m.Airborne; !m.Return {
			m.End = &end
		}
	}
	if o.slowest > 0 && m.Speed > 0 && m.Speed != o.slowest {
		m.notef("--speed is not used, since %s sets its own", file.Path)
	}
	if m.Speed = cmp.Or(o.slowest, m.Speed, o.speed()); m.Speed == 0 && m.Endurance+m.SwapTime+m.Acceleration+m.WindSpeed > 0 {
		return nil, fmt.Errorf("%s sets no speed, so its times need --speed", file.Path)
	}
	if m.WindSpeed > 0 && m.WindSpeed >= m.Speed {
		return nil, fmt.Errorf("the wind is no slower than the %g m/s of %s", m.Speed, file.Path)
	}
	m.Altitude = 0
	for _, s := range o.stages {
		if !o.isOnSurface() {
			m.Altitude = max(m.Altitude, o.aboveHome(s.arrives), o.aboveHome(s.leaves))
		}
	}
	if m.Ceiling > 0 && m.Altitude > m.Ceiling {
		return nil, fmt.Errorf("%s flies %g m above its home, which is above the --ceiling of %g m; --follow keeps its heights", file.Path, m.Altitude, m.Ceiling)
	}
	for _, it := range slices.Concat(o.state, o.commands()) {
		if it.Command == mavlink.TriggerDistance {
			m.PhotoSpacing = cmp.Or(m.PhotoSpacing, max(0, it.Param(1)))
		}
	}
	for _, s := range o.stages[1:] {
		stops = append(stops, mapfile.Stop{Name: o.nameOf(s), At: s.at})
	}
	m.noteUnkept(o)
	return stops, nil
}

// FollowsOtherHeights reports whether a mission that is followed has heights above the terrain, or above the sea with no
// height of its home.
func (m *Mission) FollowsOtherHeights() bool {
	if m.Follow == "" {
		return false
	}
	o := m.homes[0].original
	isOther := func(h mavlink.Height) bool {
		return h.Metres != 0 && (h.Frame == mavlink.AboveTerrain || h.Frame == mavlink.AboveSea && o.HomeAltitude == 0)
	}
	return slices.ContainsFunc(o.stages, func(s stage) bool { return isOther(s.arrives) || isOther(s.leaves) })
}

// placeEnd gives a position to a return to launch, and to a landing that has had none.
func (m *Mission) placeEnd(o *original) error {
	switch end := &o.stages[len(o.stages)-1]; {
	case end.item.Command != mavlink.Return:
		end.at = cmp.Or(end.at, m.Starts[0])
	case !m.Airborne:
		end.at = m.Starts[0]
	case o.Home != nil:
		end.at = o.Home.At
	case m.End != nil:
		end.at = *m.End
	default:
		return fmt.Errorf("%s returns to launch and gives no home; say where to land with --end", m.Follow)
	}
	return nil
}

// noteUnkept tells of what the routes or the written items cannot stand for.
func (m *Mission) noteUnkept(o *original) {
	if len(o.Patterns) > 0 {
		m.notef("the %s of %s is written as plain items, which a ground station cannot edit as a pattern", strings.Join(slices.Compact(slices.Clone(o.Patterns)), " and the "), m.Follow)
	}
	var unknown []string
	for _, it := range o.commands() {
		if !it.Goes() && !it.IsPassive() && it.Command != mavlink.Jump {
			unknown = append(unknown, fmt.Sprintf("item %d, command %d", it.Number, it.Command))
		}
	}
	if len(unknown) > 0 {
		m.notef("commands of %s that are not known are kept, and taken to leave the course as it is: %s", m.Follow, someOf(unknown))
	}
	if last := o.stages[len(o.stages)-1]; o.ends && slices.ContainsFunc(last.commands, mavlink.Item.Steers) {
		m.notef("%s ends with %s; the items after that are kept as they are, and are no part of the route", m.Follow, o.nameOf(last))
	}
	if o.slowest < o.fastest {
		m.notef("%s keeps its own speeds, from %g to %g m/s, but the times are for %g m/s throughout", m.Follow, o.slowest, o.fastest, m.Speed)
	}
	if o.slowest > 0 && m.WindSpeed > 0 {
		m.notef("%s keeps its own speeds, which a multicopter holds over the ground, but the times take them to be through the air", m.Follow)
	}
}

// followedSites returns the sites and lanes of a mission to follow, in their order. It runs once the zones are laid.
func (m *Mission) followedSites(file *mapfile.Map) (sites []place, err error) {
	o, err := m.readOriginal(file)
	if err != nil {
		return nil, err
	}
	if err := m.placeEnd(o); err != nil {
		return nil, err
	}
	m.homes[0].original = o
	f := m.newFollower(o)
	var dropped []string
	for i, s := range o.stages {
		if why := f.bars(s); i > 0 && (!o.ends || i < len(o.stages)-1) {
			if why != "" {
				dropped = append(dropped, fmt.Sprintf("%s of %s is left out, since it %s%s", o.nameOf(s), file.Path, why, keptCommands(s)))
			} else {
				site := f.site(o.nameOf(s), f.points[i], float64(i), float64(i))
				site.dwell, site.isKept = s.dwell(m.Speed), !f.changes[i-1] && (i > 1 || f.points[0] == m.homes[0].shape.Centre)
				sites = append(sites, site)
			}
		}
		if s.works && i+1 < len(o.stages) && (!o.ends || i+2 < len(o.stages) || m.keepsEnd(o)) {
			sites = append(sites, f.lanes(i)...)
		}
		if len(sites) > maxPlaces {
			return nil, fmt.Errorf("%s brings the places above the limit of %d", file.Path, maxPlaces)
		}
	}
	if m.Notes = append(m.Notes, dropped[:min(len(dropped), maxFaults)]...); len(dropped) > maxFaults {
		m.notef("%d more items of %s are left out for the same reasons", len(dropped)-maxFaults, file.Path)
	}
	if len(sites) == 0 && len(dropped) > 0 {
		return nil, fmt.Errorf("nothing of %s is left to follow: %s", file.Path, dropped[0])
	}
	if !slices.Contains(f.changes, true) {
		m.Margin = 0
	}
	return sites, nil
}

func keptCommands(s stage) string {
	if len(s.commands) == 0 {
		return ""
	}
	return fmt.Sprintf("; its commands, from item %d, run where the course is joined again", s.commands[0].Number)
}

// keepsEnd reports whether the routes end where the mission does.
func (m *Mission) keepsEnd(o *original) bool {
	end := o.stages[len(o.stages)-1].at
	return o.ends && (m.End != nil && m.round(*m.End) == m.round(end) || m.Return && end == m.Starts[0])
}

// follower lays the stages of a mission among the zones.
type follower struct {
	*Mission
	*original
	// points holds the stages on the plane, and changes whether the leg from each must change.
	points  []geom.Point
	changes []bool
	// free is where a lane that is cut may run, with room to turn away at its ends.
	free *route.Map
}

// newFollower leaves a leg alone that keeps the margin from all but the file's own fences, and the clearance from those.
func (m *Mission) newFollower(o *original) follower {
	wide := m.keeping(max(m.Clearance, m.Margin))
	f := follower{Mission: m, original: o, free: m.newWidener().at(wide.Clearance + m.TurnRadius).space}
	for _, s := range o.stages {
		f.points = append(f.points, m.plane.Project(m.round(s.at)))
	}
	if start := m.homes[0].shape.Centre; m.Done == 0 || (geom.Segment{A: f.points[0], B: f.points[1]}).SquaredDistance(start) < onCourse*onCourse || o.stages[0].at == (geom.Point{}) {
		f.points[0] = start
	}
	isOwn := func(region mapfile.Region) bool { return region.File == m.Follow }
	wide.zones = slices.DeleteFunc(slices.Clone(m.zones), isOwn)
	wide.fences = slices.DeleteFunc(slices.Clone(m.fences), func(fence []mapfile.Region) bool { return isOwn(fence[0]) })
	wide.unions = map[unionKey]*route.Map{}
	wide.indexZones()
	for i, to := range f.points[1:] {
		f.changes = append(f.changes, !m.isClear(f.points[i], to) || !wide.isClear(f.points[i], to))
	}
	// A way that the file does not have needs the margin too.
	f.changes = append(f.changes, m.Range+m.Endurance > 0 && len(m.Recharge) > 0 || f.points[0] != m.homes[0].shape.Centre || (m.Return || m.End != nil) && !m.keepsEnd(o))
	return f
}

// bars tells why a stage cannot be kept, or returns "".
func (f follower) bars(s stage) string {
	at, radius := f.plane.Project(f.round(s.at)), s.item.Circle()
	if s.item.Command != mavlink.LoiterTurns && slices.Contains(mavlink.StoppingTypes, f.VehicleType) {
		radius = 0
	}
	if found := f.breachesAt(at, f.PlannerClearance()); len(found) > 0 {
		return found[0].ofPlace(f.Clearance)
	}
	if found := f.breachesAt(at, f.Clearance+radius); radius > 0 && len(found) > 0 {
		return fmt.Sprintf("circles at %g m, which is too near %s", radius, found[0].edge())
	}
	return ""
}

func (f follower) site(name string, at geom.Point, from, to float64) place {
	spot, _ := geom.NewDisc(at, 0) // which is on the plane
	return place{name: name, shape: spot, call: anyCall, followed: followed{f.original, from, to}}
}

// lanes returns the clear parts of the leg from a stage, in pieces between which a battery may be changed.
func (f follower) lanes(i int) (lanes []place) {
	a, b := f.points[i], f.points[i+1]
	length, spans := a.Distance(b), []geom.Span{{From: 0, To: 1}}
	if f.changes[i] && length > 0 {
		spans = slices.DeleteFunc(f.free.FreeSpans(a, b), func(s geom.Span) bool { return (s.To-s.From)*length < shortestPiece })
	}
	reach := math.Inf(1)
	for _, limit := range []float64{f.Range, f.Endurance * f.Speed} {
		if limit > 0 && len(f.Recharge) > 0 {
			reach = min(reach, max(limit*(1-f.Reserve)/piecesPerCharge, shortestPiece))
		}
	}
	at := func(share float64) geom.Point { return f.plane.Project(f.round(f.plane.Place(a.Lerp(b, share)))) }
	for _, span := range spans {
		// Rounding must not bring a cut end back toward its zone.
		if inset := f.allowance() / length; span.From > 0 {
			span.From += inset
		}
		if inset := f.allowance() / length; span.To < 1 {
			span.To -= inset
		}
		pieces := max(1, math.Ceil((span.To-span.From)*length/reach))
		for piece := 0.0; piece < pieces && length > 0 && len(lanes) <= maxPlaces; piece++ {
			from, to := span.From+(span.To-span.From)*piece/pieces, span.To-(span.To-span.From)*(pieces-piece-1)/pieces
			lane := f.site("the leg to "+f.nameOf(f.stages[i+1]), at(from), float64(i)+from, float64(i)+to)
			lane.exit = new(at(to))
			lanes = append(lanes, lane)
		}
	}
	return lanes
}
