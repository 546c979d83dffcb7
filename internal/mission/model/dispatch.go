package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/cover"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/sortie"
	"github.com/mxplan/mxplan/internal/transit"
)

const (
	// Improvement stops at improvingShare of the time that is left. Lanes get lanesShare of that if flights follow.
	improvingShare, lanesShare = 0.85, 0.55
	// A pad that is an area stands as up to padPoints.
	padPoints = 4
	// If the climbs of a flight use its reserve, a share of each battery is set aside. It grows by half from climbingStep, up to mostClimbing.
	climbingStep, mostClimbing = 0.05, 0.8
	// Lanes are laid as if they had slackShare of the band, since the ground is read less often than for their heights.
	slackShare = 0.5
	// roundingRadii is what a turning radius gains, in allowances, so that rounded corners keep it.
	roundingRadii = 6
)

// IsDispatched reports whether the time or the shape of a way depends on more than its length. The ways are then found
// first, and the routing search is given their true times.
func (m *Mission) IsDispatched() bool {
	return m.IsTimed() || len(m.Cover) > 0 || m.TurnRadius+m.Capacity > 0 || m.Follow != ""
}

// Effort steers Dispatch. Work multiplies the usual work of improvement.
type Effort struct {
	Seed    uint64
	Threads int
	Work    float64
}

// dispatcher holds a mission as the problem of package sortie.
type dispatcher struct {
	*Mission
	problem sortie.Problem
	// places holds that of each job, which is nil for a lane of a survey, and padPlaces that of each pad.
	places, padPlaces []*place
	survey            *cover.Survey
}

// Dispatch returns a plan, or else why it has found none. It changes the problem of a survey, which then has the plan's lanes.
func (m *Mission) Dispatch(ctx context.Context, effort Effort) (steps mxplan.Plan, found bool, reasons []string) {
	m.climbing = 0
	d := &dispatcher{Mission: m}
	if reasons = d.gather(ctx); len(reasons) > 0 {
		return nil, false, reasons
	}
	hurry, cancel := shareOf(ctx, improvingShare)
	defer cancel()
	if m.Follow == "" {
		d.order(ctx, hurry, effort)
	}
	if ctx.Err() != nil {
		return nil, false, nil
	}
	if len(m.Cover) > 0 && !slices.Contains(d.places, nil) {
		return nil, false, []string{d.whyNoLanes()}
	}
	for {
		result := sortie.Plan(ctx, hurry, &d.problem, sortie.Options{Seed: effort.Seed, Threads: effort.Threads, Effort: effort.Work})
		if result.Routes == nil && d.dropsLanes(result.Stranded) {
			continue
		}
		if result.Routes == nil && ctx.Err() != nil {
			return nil, false, nil
		} else if result.Routes == nil {
			return nil, false, d.explain(result)
		}
		if courses := d.courses(result.Routes); m.climbing >= mostClimbing || d.lastsWithHeights(courses) {
			return m.planOf(courses), true, nil
		}
		m.climbing, effort.Work = m.climbing+max(climbingStep, m.climbing/2), min(effort.Work, 1)/2
		d.stockUp()
	}
}

// shareOf returns a context that ends after a share of the time that another has left.
func shareOf(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	if deadline, has := ctx.Deadline(); has {
		return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(deadline))))
	}
	return context.WithCancel(ctx)
}

func (m *Mission) newWorld() *transit.World {
	pace := m.Pace()
	if _, most := m.plane.Scales(geom.Point{}, geo.Reach); pace.TurnRadius > 0 {
		pace.TurnRadius = most*pace.TurnRadius + roundingRadii*m.allowance()
	}
	var clearances []float64
	for _, width := range append(m.Widths(), m.Clearance) {
		clearances = append(clearances, m.keeping(width).PlannerClearance())
	}
	world := transit.NewWorld(pace, shapesOf(m.zones), m.fenceShapes(), clearances)
	if m.HasTerrain() {
		const leastSpacing = 10
		band := m.bandAt(m.Altitude)
		world.Relief = &transit.Relief{
			Height: m.groundAt, Spacing: max(leastSpacing, m.halfSample()),
			Slack: slackShare * (band.high - band.low) / 2, Gradient: m.gradient(), Up: math.Inf(1), Down: math.Inf(1),
		}
		if m.hovers() {
			world.Relief.Up, world.Relief.Down = climbRate, descentRate
		}
	}
	return world
}

// gather states the vehicles, the pads and the sites, and tells of the sites in which it finds no free point.
func (d *dispatcher) gather(ctx context.Context) (reasons []string) {
	d.problem = sortie.Problem{World: d.newWorld(), IsOrdered: d.Follow != "", Territories: d.KeepApart > 0, Turnaround: d.turnaround()}
	d.stockUp()
	w := d.newWidener()
	for i := range d.pads {
		points := w.pointsIn(d.pads[i].shape)
		for _, at := range points[:min(len(points), padPoints)] {
			d.problem.Pads, d.padPlaces = append(d.problem.Pads, at), append(d.padPlaces, &d.pads[i])
		}
	}
	before := d.homes[0].shape.Centre
	for i := 0; i < len(d.sites) && ctx.Err() == nil; i++ {
		site := &d.sites[i]
		points := w.pointsIn(site.shape)
		if len(points) == 0 {
			reasons = append(reasons, fmt.Sprintf("no free point was found in the site %q", site.name))
			continue
		}
		job := sortie.Job{
			Lane: geom.Segment{A: points[0], B: points[0]}, Points: points, Shape: site.shape,
			Open: site.open, Close: site.closing(), Dwell: site.dwell, Demand: site.demand,
		}
		if site.exit != nil {
			job.Lane.B = *site.exit
		}
		if site.isKept {
			d.problem.Straight = append(d.problem.Straight, geom.Segment{A: before, B: job.Lane.A})
		}
		d.problem.Jobs, d.places, before = append(d.problem.Jobs, job), append(d.places, site), job.Lane.B
	}
	return reasons
}

func (d *dispatcher) stockUp() {
	d.problem.Full, d.problem.Vehicles = d.stock(1, d.plannerRange()), nil
	for i := range d.homes {
		d.problem.Vehicles = append(d.problem.Vehicles, d.vehicle(i, d.plannerRange()))
	}
}

// pointsIn returns some points of a shape that keep as much of the margin as any does.
func (w widener) pointsIn(shape *geom.Shape) (points []geom.Point) {
	if isPoint(shape) {
		return []geom.Point{shape.Centre}
	}
	for _, width := range append(w.Widths(), w.Clearance) {
		for _, sample := range samplesOf(shape) {
			const inward = 1e-4 // of the way to the middle, so that a point of the edge is inside
			if free, ok := w.at(width).space.NearestFree(sample.Lerp(shape.Box().Centre(), inward)); ok && shape.Contains(free, 0) {
				points = append(points, free)
			} else if shape.Contains(sample, 0) && w.at(width).space.Free(sample) {
				points = append(points, sample)
			}
		}
		if len(points) > 0 {
			break
		}
	}
	return points
}

// order chooses the lanes, and puts them and the sites in the order of a good tour.
func (d *dispatcher) order(ctx, hurry context.Context, effort Effort) {
	jobs, places := d.problem.Jobs, d.places
	spots := make([]geom.Point, len(jobs))
	for i, job := range jobs {
		spots[i] = job.Lane.A
	}
	share := lanesShare
	if d.problem.IsTour() {
		share = 1
	} else if len(d.Cover) == 0 {
		effort.Work /= 10 // since the routing search will move each site
	}
	hurry, cancel := shareOf(hurry, share)
	defer cancel()
	d.survey = d.newSurvey(d.problem.World, spots)
	options := cover.Options{Seed: effort.Seed, Threads: effort.Threads, Effort: effort.Work}
	tour := d.survey.Tour(ctx, hurry, options)
	if len(d.Cover) > 0 && len(tour) == len(spots) && d.TurnRadius > 0 { // water too narrow to turn in may yet be passed through
		d.survey.IsOneWay, options.Effort = true, 0
		tour = d.survey.Tour(ctx, hurry, options)
	}
	d.problem.Jobs, d.places = nil, nil
	for _, lane := range tour {
		if lane.Spot == cover.NoSpot {
			d.problem.Jobs, d.places = append(d.problem.Jobs, sortie.Job{Lane: lane.Segment, Close: math.Inf(1)}), append(d.places, nil)
		} else {
			d.problem.Jobs, d.places = append(d.problem.Jobs, jobs[lane.Spot]), append(d.places, places[lane.Spot])
		}
	}
}

// dropsLanes leaves out those of some jobs that are a survey's lanes, unless that leaves none, and reports whether it did.
func (d *dispatcher) dropsLanes(jobs []int) bool {
	var kept dispatcher
	for i, job := range d.problem.Jobs {
		if d.places[i] != nil || !slices.Contains(jobs, i) {
			kept.problem.Jobs, kept.places = append(kept.problem.Jobs, job), append(kept.places, d.places[i])
		}
	}
	if len(kept.places) == len(d.places) || !slices.Contains(kept.places, nil) {
		return false
	}
	d.problem.Jobs, d.places = kept.problem.Jobs, kept.places
	return true
}

// courses returns those of some routes, and makes their lanes the mission's.
func (d *dispatcher) courses(routes [][]sortie.Call) [][]knot {
	var runs []geom.Segment
	for _, c := range slices.Concat(routes...) {
		if c.Job != sortie.None && d.places[c.Job] == nil {
			runs = append(runs, geom.Segment{A: c.Way[len(c.Way)-1], B: c.Exit})
		}
	}
	d.setLanes(runs)
	lanes, courses := d.lanes, make([][]knot, len(routes))
	for v, calls := range routes {
		course := []knot{{at: d.homes[v].shape.Centre, kind: Start, place: &d.homes[v]}}
		for _, c := range calls {
			course[len(course)-1].leaves = c.Leaves
			for _, at := range c.Way[1:] {
				course = append(course, knot{at: at, kind: Turn})
			}
			switch k := &course[len(course)-1]; {
			case c.Pad != sortie.None:
				k.kind, k.place = Recharge, d.padPlaces[c.Pad]
			case c.Job == sortie.None:
			case d.places[c.Job] == nil:
				k.kind, k.place, lanes = LaneStart, &lanes[0], lanes[1:]
			case d.places[c.Job].exit != nil:
				k.kind, k.place = LaneStart, d.places[c.Job]
			default:
				k.kind, k.place = Visit, d.places[c.Job]
			}
			if k := course[len(course)-1]; k.kind == LaneStart {
				course = append(course, knot{at: c.Exit, kind: LaneEnd, place: k.place})
			}
		}
		courses[v] = course
	}
	return courses
}

func (d *dispatcher) setLanes(runs []geom.Segment) {
	if len(d.Cover) == 0 {
		return
	}
	d.lanes = make([]place, len(runs))
	for i, run := range runs {
		spot, _ := geom.NewDisc(run.A, 0) // which is on the plane
		d.lanes[i] = place{shape: spot, call: anyCall, exit: &run.B}
	}
	d.namePlaces()
	c := d.survey.Coverage(runs)
	d.Coverage = Coverage{Area: c.Area, Share: 1 - c.Unseen/c.Area, Barred: c.Barred, Seen: c.Seen, Missed: c.Missed}
}

// lastsWithHeights reports false if the climbs and the ways round steep ground make some flight use its reserve.
func (d *dispatcher) lastsWithHeights(courses [][]knot) bool {
	return d.Endurance+d.Range == 0 || !slices.ContainsFunc(courses, func(course []knot) bool {
		_, r, err := d.overGround(course)
		return r != nil && errors.Is(err, ErrTerrain) && !d.keepsReserve(r)
	})
}
