package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// ErrAirspace says that a route enters a zone that was left out, at a height or a time at which it may hold.
var ErrAirspace = errors.New("no way clear of a zone's limits was found")

const (
	// nearness is the metres round the stops, beyond a quarter of their spread, within which zones are judged.
	nearness = 1000
	// glideRatio is the run for each metre of height in which a fixed wing is taken to climb out or to land.
	glideRatio = 20
	// thermalShare is how far cold or warm air moves a level of pressure, as a share of its height: 40 K in 273.
	thermalShare = 0.15
	// mostZonesNamed is how many of the zones that are left out for one reason are named.
	mostZonesNamed = 10
)

var (
	// anyGround runs from the Dead Sea to Everest.
	anyGround = extent{-440, 8850}
	// geoidDepth holds the metres of the WGS 84 ellipsoid above sea level.
	geoidDepth = extent{-86, 107}
	// weather holds the metres of the 1013 hPa surface above sea level, while the pressure there is 920 to 1060 hPa.
	weather = extent{-820, 390}
)

// airspace holds the zones that are left out for their heights or hours.
type airspace struct {
	passed      []mapfile.Region
	passedIndex *geom.Index
	// flown holds the heights that the mission asks for, above the ground or else above the take-off.
	flown extent
}

// heights bounds where a vehicle is.
type heights struct{ aboveGround, aboveSea extent }

// gap returns the metres by which a vehicle may be above a level, which are negative below it.
func (h heights) gap(level mapfile.Level) extent {
	over := func(vehicle, level extent) extent { return vehicle.plus(extent{-level.high, -level.low}) }
	exact := extent{level.Metres, level.Metres}
	switch level.Datum {
	case mapfile.Ground:
		return over(h.aboveGround, exact)
	case mapfile.Sea:
		return over(h.aboveSea, exact)
	case mapfile.GroundOrSea:
		return over(h.aboveGround, exact).hull(over(h.aboveSea, exact))
	case mapfile.Ellipsoid:
		return over(h.aboveSea, exact.plus(geoidDepth))
	case mapfile.Pressure:
		return over(h.aboveSea, exact.plus(weather).grown(thermalShare*level.Metres))
	default:
		return unbounded
	}
}

func (m *Mission) isUnder(zone mapfile.Region, h heights) bool {
	return zone.Limits != nil && h.gap(zone.Limits.Floor).high < -m.Clearance
}

func (m *Mission) isOver(zone mapfile.Region, h heights) bool {
	return zone.Limits != nil && h.gap(zone.Limits.Ceiling).low > m.Clearance
}

// isClearOf reports whether some heights surely keep the clearance below a zone's floor or above its ceiling.
func (m *Mission) isClearOf(zone mapfile.Region, h heights) bool {
	return m.isUnder(zone, h) || m.isOver(zone, h)
}

// heightsOver returns the bounds for a flight over some ground. With no terrain, the ground may lie at any height, and
// so may that of the take-off. Only a boat or a rover is then known to be on it.
func (m *Mission) heightsOver(ground, flown extent) heights {
	switch {
	case m.HasTerrain():
		return heights{flown, ground.plus(flown)}
	case m.Altitude == 0:
		return heights{extent{}, anyGround}
	default:
		return heights{extent{0, flown.high + anyGround.high - anyGround.low}, anyGround.plus(flown)}
	}
}

// judge decides which zones a mission may pass.
type judge struct {
	*Mission
	// window is where zones are judged, and landings holds each place where a vehicle may be on the ground.
	window   geom.Box
	landings []geom.Box
	until    time.Time
	grounds  map[geom.Box]extent
}

// passZones takes from the zones those that are surely clear of the mission, and tells of them. It also tells of those
// that stay only for want of a flag. The routes are held to this in the end, by trespass.
func (m *Mission) passZones(files *inputs, stops []mapfile.Stop) {
	if !slices.ContainsFunc(m.zones, func(zone mapfile.Region) bool { return zone.Limits != nil }) {
		return
	}
	j := m.newJudge(files, stops)
	type heading struct{ file, words string }
	var order []heading
	names, named := map[heading][]string{}, map[[2]string]bool{}
	m.zones = slices.DeleteFunc(m.zones, func(zone mapfile.Region) bool {
		if zone.Limits == nil || !zone.Limits.IsAdvisory && (len(files.checked) > 0 || !zone.Shape.Box().Meets(j.window)) {
			return false
		}
		words, passes := j.verdict(zone)
		name := strconv.Quote(zone.Name)
		if !passes && zone.Limits.Unread != "" {
			words, name = "avoided in %s, since a limit is not understood", fmt.Sprintf("%s (%s)", name, zone.Limits.Unread)
		}
		if h := (heading{zone.File, words}); words != "" && !named[[2]string{zone.File + words, name}] {
			if names[h] == nil {
				order = append(order, h)
			}
			names[h], named[[2]string{zone.File + words, name}] = append(names[h], name), true
		}
		if passes && !zone.Limits.IsAdvisory {
			m.passed = append(m.passed, zone)
		}
		return passes
	})
	for _, h := range order {
		m.notef("%s: %s", fmt.Sprintf(h.words, h.file), firstOf(names[h], mostZonesNamed))
	}
	m.passedIndex = indexOf(m.passed)
}

func (m *Mission) newJudge(files *inputs, stops []mapfile.Stop) judge {
	j := judge{Mission: m, window: geom.BoxOf(), grounds: map[geom.Box]extent{}}
	for _, stop := range stops {
		j.window = j.window.Union(geom.BoxOf(m.plane.Project(stop.At)))
	}
	ends := slices.Clone(m.Starts)
	if m.Airborne && !m.Return {
		ends = nil
	}
	if m.End != nil {
		ends = append(ends, *m.End)
	}
	for _, at := range ends {
		j.landings = append(j.landings, geom.BoxOf(m.plane.Project(at)))
	}
	for _, file := range files.recharge {
		for _, f := range file.Features {
			j.landings = append(j.landings, m.boxOf(f))
		}
	}
	m.flown = m.bandAt(m.Altitude)
	for _, file := range files.visit {
		for _, f := range file.Features {
			if f.Call.Height > 0 && m.Altitude > 0 {
				m.flown = m.flown.hull(m.bandAt(f.Call.Height))
			}
		}
	}
	j.until = m.Depart.AddDate(farFuture, 0, 0)
	if m.Speed > 0 && m.Follow == "" {
		j.until = m.latest(m.longestTime(files, j.window))
	}
	j.window = j.window.Grow(nearness + j.window.Size().Length()/4)
	return j
}

// boxOf returns the box round a feature on the plane.
func (m *Mission) boxOf(f mapfile.Feature) geom.Box {
	box := geom.BoxOf()
	for _, p := range f.Rings[0] {
		box = box.Union(geom.BoxOf(m.plane.Project(p)))
	}
	return box.Grow(f.Radius)
}

// verdict returns whether a zone is left out, and the words for that or for why not. They take the file's name.
func (j judge) verdict(zone mapfile.Region) (words string, passes bool) {
	const passed, kept = "left out of %s, since ", "avoided in %s, since "
	l := zone.Limits
	if l.IsAdvisory {
		return passed + "a region of flight information forbids nothing", true
	}
	if j.hasDate() && !j.mayHold(l, j.until) {
		if !j.mayHold(l, j.Depart.AddDate(farFuture, 0, 0)) {
			return passed + "the zone's time is over by --depart", true
		}
		const layout = "2006-01-02T15:04Z07:00"
		return passed + fmt.Sprintf("the zone is not in force from %s to %s", j.Depart.Format(layout), j.until.Format(layout)), true
	}
	h := j.heightsOver(j.groundUnder(zone), j.flown)
	onFlat := heights{j.flown, j.flown}
	switch {
	case j.Follow != "" && j.isClearOf(zone, onFlat):
		return kept + "heights are not judged under --follow", false
	case j.Follow != "":
	case j.isUnder(zone, h):
		return passed + "the mission stays below the floor", true
	case j.isOver(zone, h) && !j.landsNear(zone):
		return passed + "the mission stays above the ceiling", true
	case j.isOver(zone, h):
		return kept + "a take-off or a landing could pass below the ceiling", false
	case !j.HasTerrain() && j.Altitude > 0 && j.isClearOf(zone, onFlat):
		return kept + "floors and ceilings cannot be judged without --terrain", false
	}
	switch {
	case !slices.ContainsFunc(l.Hours, func(p mapfile.Period) bool { return p.Shifts != nil || !p.From.IsZero() || !p.To.IsZero() }):
	case !j.hasDate():
		return kept + "hours cannot be judged without a date in --depart", false
	case j.Depart.Location() == time.Local && !l.InForce(j.Depart, j.until):
		return kept + "its hours may be near, and --depart has no offset from UTC", false
	case j.Speed == 0 && !l.InForce(j.Depart, j.Depart):
		return kept + "hours to come cannot be judged without --speed", false
	}
	return "", false
}

// groundUnder bounds the ground of a zone within the window. No route passes where it is unknown.
func (j judge) groundUnder(zone mapfile.Region) extent {
	box := zone.Shape.Box().Grow(j.Clearance)
	box.Min = geom.Point{X: max(box.Min.X, j.window.Min.X), Y: max(box.Min.Y, j.window.Min.Y)}
	box.Max = geom.Point{X: min(box.Max.X, j.window.Max.X), Y: min(box.Max.Y, j.window.Max.Y)}
	if _, known := j.grounds[box]; !known {
		j.grounds[box] = j.groundIn(box)
	}
	return j.grounds[box]
}

func (j judge) landsNear(zone mapfile.Region) bool {
	reach := max(j.Clearance, j.Margin) + j.allowance()
	if j.TurnRadius > 0 {
		reach += glideRatio * j.flown.high
	}
	return slices.ContainsFunc(j.landings, func(box geom.Box) bool { return zone.Shape.Contains(box.Centre(), reach+box.Size().Length()/2) })
}

// trespass tells of the first zone that was left out, and that a route may enter while it is in force. The route cruises at
// a level, which need not be the altitude.
func (m *Mission) trespass(r Route, level float64) (err error) {
	flown := m.flown.hull(m.bandAt(level))
	for i := 1; i < len(r) && len(m.passed) > 0 && err == nil; i++ {
		from, to := r[i-1], r[i]
		a, b := m.plane.Project(from.At), m.plane.Project(to.At)
		until := m.Depart.AddDate(farFuture, 0, 0)
		if m.Speed > 0 {
			until = m.latest(to.Time + m.Pause(to))
		}
		m.passedIndex.AlongSegment(a, b, m.Clearance, func(k int) bool {
			zone := m.passed[k]
			if m.hasDate() && !m.mayHold(zone.Limits, until) {
				return true
			}
			for _, span := range zone.Shape.Spans(a, b, m.Clearance, nil) {
				h := m.heightsOver(anyGround, flown)
				if m.HasTerrain() {
					enters, leaves := from.AboveSea+span.From*(to.AboveSea-from.AboveSea), from.AboveSea+span.To*(to.AboveSea-from.AboveSea)
					h.aboveSea = extent{math.Min(enters, leaves), math.Max(enters, leaves)}
				}
				if m.Follow != "" || !m.isClearOf(zone, h) {
					err = cmp.Or(err, fmt.Errorf("%w: the route goes further or takes longer than was foreseen, and after %s may enter the zone %q of %s "+
						"while it is in force; remove that zone's floor, ceiling and hours to have it avoided", ErrAirspace, Metres(from.Travelled), zone.Name, zone.File))
				}
			}
			return err == nil
		})
	}
	return err
}
