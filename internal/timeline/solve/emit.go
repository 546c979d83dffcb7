package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// solved returns the draft with the solution as its guess.
func (t *transcript) solved(d timeline.Draft) timeline.Draft {
	d.List, d.Pieces, d.Paths = slices.Clone(d.List), nil, nil
	t.Walker.Reset(d.Apart, true)
	for i := range d.List {
		h := &d.List[i]
		h.Time = max(t.Value(t.times[i]), 0)
		t.Reach(h.Snap)
		for _, l := range t.Links { // the order is kept to the last digit, so that the list can be sorted
			h.Time = max(h.Time, d.List[l.From].Time)
		}
		if h.IsEnd() {
			start := &d.List[t.Started[h.Op.ID]]
			if h.Time = max(h.Time, start.Time); start.Span > 0 {
				start.Span = h.Time - start.Time
			}
		}
		t.Pass(h.Snap)
	}
	for _, p := range t.pieces {
		solved := timeline.Piece{Op: p.op, Start: t.Value(p.start), Unknowns: t.valuesOf(p.unknowns), IsStep: p.isStep && !p.isLaid}
		if p.op.End != nil {
			solved.Slot = solved.Unknowns[p.op.Duration]
		}
		d.Pieces = append(d.Pieces, solved)
	}
	for _, waypoints := range t.waypoints {
		var path timeline.Path
		for k, w := range waypoints {
			at := timeline.Waypoint{Time: t.Value(w.time), At: t.valueOf(w.at), Jump: w.jump}
			if k > 0 {
				at.Time = max(at.Time, path[k-1].Time)
			}
			path = append(path, at)
		}
		d.Paths = append(d.Paths, path)
	}
	for i := range d.List {
		if h := &d.List[i]; h.Meets {
			h.Place = d.Paths[h.Meetings[0].A.ID].Until(h.Time)
		}
	}
	return d
}

// rounded keeps ten decimals, which is far within the margins.
func rounded(v float64) float64 {
	const scale = 1e10
	if math.Abs(v) > scale {
		return v
	}
	return math.Round(v*scale) / scale
}

// steps writes out an exact solution, in order of start.
func (t *transcript) steps() (steps []task.Step) {
	pieces := slices.Clone(t.pieces)
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(t.startOf(a), t.startOf(b)) })
	controls := map[int]float64{}
	for _, p := range pieces {
		o, params := p.op, t.valuesOf(p.params)
		for k := 0; p.sets && k < len(o.Controls); k++ {
			at := o.Duration + 1 + k
			if value := o.Bounds[at].Clamp(rounded(params[at])); value != controls[o.Controls[k]] && !math.IsNaN(value) {
				controls[o.Controls[k]] = value
				steps = append(steps, task.Step{Action: t.Setters[o.Controls[k]], Params: []float64{value}, Scheduled: true, Start: t.startOf(p)})
			}
		}
		if !p.isStep {
			continue
		}
		params = params[:len(o.Action.Params)]
		for k, bounds := range o.Action.Params {
			if params[k] = bounds.Clamp(rounded(params[k])); math.IsNaN(params[k]) { // the heading of no move
				params[k] = bounds.Clamp(0)
			}
		}
		steps = append(steps, task.Step{Action: o.Action, Params: params, Scheduled: true, Start: t.startOf(p)})
	}
	return steps
}

func (t *transcript) startOf(p piece) float64 { return max(rounded(t.Value(p.start)), 0) }
