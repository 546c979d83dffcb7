package sortie

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// Up to longestRun sites in a row are toured afresh, with workPerSite for each, and mostCurving for all.
	longestRun               = 40
	workPerSite, mostCurving = 30 * work.Millisecond, 3 * work.Second / 2
	// Where sites are sparseRadii turning radii apart, a heading has too little say in the order for that.
	sparseRadii = 10
)

// curve gives each run of sites with no hours to the search for curved tours, which chooses their order, points and headings
// together. It keeps those tours that are quicker.
func (s *planner) curve(hurry context.Context, v int, stops []stop, options Options) {
	random := rand.New(rand.NewPCG(options.Seed, uint64(v)))
	isLoose := func(st stop) bool {
		return st.pass != nil && st.pass.entry.lane == None && st.pass.open <= 0 && math.IsInf(st.pass.close, 1)
	}
	for first := 0; first < len(stops) && hurry.Err() == nil; first++ {
		end := first
		var shapes []*geom.Shape
		for ; end < len(stops) && end-first < longestRun && isLoose(stops[end]); end++ {
			shapes = append(shapes, s.Jobs[stops[end].pass.steps[0].job].Shape)
		}
		from, to := s.exitOf(v, stops, first-1), s.entryOf(v, stops, end)
		if len(shapes) < 2 || s.useOf(from, stops[first:end], to).Metres > sparseRadii*s.World.TurnRadius*float64(len(shapes)) {
			first = end
			continue
		}
		effort := min(options.Effort, 1) * float64(len(shapes)) * float64(min(workPerSite, mostCurving/work.Amount(len(s.Jobs))))
		s.takeTour(from, stops[first:end], to, s.finder.Tour(hurry, from, shapes, to, random, work.Amount(effort)))
		first = end
	}
}

// useOf returns that of the ways from a pose through a run of stops, and on to any other pose.
func (s *planner) useOf(from transit.Pose, run []stop, to *transit.Pose) (use Stock) {
	for _, st := range run {
		use, from = use.plus(s.hop(from, st.pass.entry.Pose).use), st.pass.exit.Pose
	}
	if to != nil {
		return use.plus(s.hop(from, *to).use)
	}
	return use
}

// takeTour puts the visits of a tour in place of a run of stops between two poses, if they are quicker.
func (s *planner) takeTour(from transit.Pose, run []stop, to *transit.Pose, visits []transit.Visit) {
	var stops []stop
	hops, at, gain := map[[2]transit.Pose]hop{}, from, s.useOf(from, run, to).Seconds
	for _, visit := range visits {
		if visit.Site == len(run) {
			visit.Pose = *to
		} else {
			job, stand := run[visit.Site].pass.steps[0].job, gate{visit.Pose, None}
			if !s.Jobs[job].Shape.Contains(visit.At, inset/100) {
				return
			}
			stops = append(stops, stop{pass: new(s.passOf(step{job: job, entry: stand, exit: stand}))})
		}
		key := s.hopKey(at, visit.Pose)
		hops[key], at = s.hopAlong(visit.Way), visit.Pose
		gain -= hops[key].use.Seconds
	}
	if gain > 0 && len(stops) == len(run) {
		maps.Copy(s.hops, hops)
		copy(run, stops)
	}
}
