package mixed

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/rewrite"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/validate"
	"github.com/mxplan/mxplan/internal/work"
)

// chordShare is the part of a clearance that the chords of a trace may cut off a curve.
const chordShare = 1e-3

// KeepsClearance reports whether a valid plan keeps a clearance. Its steps are judged as the search's own are, if
// they can be taken one at a time. A timed plan also has a trace, which shows what moves in any other way.
func KeepsClearance(ctx context.Context, t *task.Task, steps []task.Step, trace *validate.Trace, clearance float64) bool {
	var start task.State
	if !t.NewSimulator().Start(&start) {
		return false
	}
	c, meter := catalog.New(rewrite.Apply(t), start), new(work.Meter)
	atlas := terrain.NewAtlas(ctx, c, clearance, meter)
	replayer := refine.NewReplayer(c, atlas, meter)
	if (trace == nil || !math.IsInf(replayer.Replay(steps), 1)) && !replayer.KeepsClearance(steps) {
		return false
	}
	return trace == nil || !slices.ContainsFunc(c.Points.All, func(p *structure.Point) bool {
		path := pathIn(trace, t, p)
		return slices.ContainsFunc(p.Barriers, func(b *structure.Barrier) bool { return grazes(path, b, (1-chordShare)*atlas.Clearance) })
	})
}

// pathIn returns the places of a point in a trace.
func pathIn(trace *validate.Trace, t *task.Task, p *structure.Point) (path []geom.Point) {
	at := p.In(t.Init.Values)
	for _, frame := range trace.Frames {
		for _, change := range frame.Changes {
			switch trace.Fluents[change.Fluent].Name {
			case t.Fluents[p.X].Name:
				at.X = change.Value
			case t.Fluents[p.Y].Name:
				at.Y = change.Value
			}
		}
		if !math.IsNaN(at.X + at.Y) {
			path = append(path, at)
		}
	}
	return slices.Compact(path)
}

// grazes reports whether the path of a valid plan comes within a clearance of a barrier. A trace has no facts, so one
// that the path crosses is taken not to be in force, and any other to be.
func grazes(path []geom.Point, b *structure.Barrier, clearance float64) (isNear bool) {
	if b.Passable {
		return false
	}
	space := route.NewMap(b.Obstacles, b.Fences, clearance)
	for i := 1; i < len(path); i++ {
		if from, to := path[i-1], path[i]; !space.Clear(from, to) {
			if len(terrain.Crossings(b, from, to, 0)) > 0 {
				return false
			}
			isNear = isNear || space.Free(from)
		}
	}
	return isNear
}
