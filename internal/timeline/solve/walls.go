package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/timeline"
)

// place is a point whose coordinates are terms.
type place struct{ x, y nlp.Term }

func (t *transcript) placeIn(v *timeline.Mover, terms []nlp.Term) place {
	return place{t.fluentIn(v.X, terms), t.fluentIn(v.Y, terms)}
}

func (t *transcript) placeOf(v *timeline.Mover) place { return t.placeIn(v, t.terms) }

func (t *transcript) valueOf(at place) geom.Point {
	return geom.Point{X: t.Value(at.x), Y: t.Value(at.y)}
}

// along returns how far a place lies past an origin in some direction.
func (t *transcript) along(at place, origin, direction geom.Point) nlp.Term {
	return t.Linear(-direction.Dot(origin), []float64{direction.X, direction.Y}, []nlp.Term{at.x, at.y})
}

// siteMargin keeps a place within a shape although the printed numbers are rounded.
const siteMargin = 1e-6

// inside keeps a place in a shape: in a concave one, in the convex part that it starts nearest to.
func (t *transcript) inside(at place, shape *geom.Shape, clearance float64) {
	start := geom.Piece{Corners: []geom.Point{t.valueOf(at)}}
	if t.IsConstant(at.x) && t.IsConstant(at.y) && shape.Contains(start.Corners[0], siteMargin) {
		return
	}
	pieces := shape.Pieces()
	part, least := pieces[0], math.Inf(1)
	for i := 0; i < len(pieces) && len(pieces) > 1; i++ {
		if _, gap := start.Separation(pieces[i]); gap < least {
			part, least = pieces[i], gap
		}
	}
	at = place{t.Shorten(at.x), t.Shorten(at.y)}
	first := part.Corners[0]
	offset := []nlp.Term{t.Affine(-first.X, 1, at.x), t.Affine(-first.Y, 1, at.y)}
	switch last := part.Corners[len(part.Corners)-1]; {
	case part.Radius > 2*siteMargin:
		t.AtLeastZero(t.Affine(part.Radius-clearance-siteMargin, -1, t.Apply(expr.Norm, offset...)))
	case len(part.Corners) == 1:
		t.Zero(offset[0])
		t.Zero(offset[1])
	case len(part.Corners) == 2:
		way := last.Sub(first).Unit()
		t.Zero(t.along(at, first, way.Left()))
		t.within(t.along(at, first, way), expr.Interval{High: first.Distance(last)})
	default:
		for _, corner := range part.Corners {
			t.AtLeastZero(t.Affine(-clearance-siteMargin, 1, t.along(at, corner, corner.Sub(last).Left().Unit())))
			last = corner
		}
	}
}

// pass is a steady move that must keep off some walls: a mover's own or, with other, its move relative to that one.
type pass struct {
	from, to place
	barriers []*timeline.Barrier
	other    *timeline.Separation
}

const (
	// A wall gets a line if it is nearer than sightShare of the move's length and of a large move.
	sightShare = 0.25
	// The line may swivel, up to a slope of mostSwivel, if the wall is nearer than swivelShare of that.
	swivelShare = 0.2
	mostSwivel  = 0.6
	// With more movers than largeCrowd, lines between them are fixed, since each swivel widens the Newton matrix.
	largeCrowd = 12
	// A pass that has met a wall sees waryFactor times as far.
	waryFactor = 8
)

// sightOf returns the scale of the distance within which walls get lines for a pass.
func (t *transcript) sightOf(pass int) float64 { return t.sight * max(t.wary[pass], 1) }

// avoidWalls keeps the move that an operator has just made off its barriers.
func (t *transcript) avoidWalls(o *timeline.Op, hull []moment) {
	v := o.Gait.Mover
	ends := t.placesIn(v, hull)
	p := pass{from: ends[0], to: t.placeOf(v)}
	a, b := t.valueOf(p.from), t.valueOf(p.to)
	sight := t.sightOf(len(t.passes)) * sightShare * (a.Distance(b) + t.length) / 2
	for _, barrier := range v.Barriers {
		if !barrier.Binds(o, &t.State) {
			continue
		}
		p.barriers = append(p.barriers, barrier)
		for _, fence := range barrier.Fences {
			for k := 1; k < len(ends) && fence.IsConvex(); k++ {
				t.inside(ends[k], fence, t.Clearance+timeline.Margin)
			}
		}
		barrier.Index.AlongSegment(a, b, sight+t.Clearance, func(i int) bool {
			t.part(ends, barrier.Walls[i], t.Clearance, sight)
			return true
		})
	}
	t.passes = append(t.passes, p)
}

// placesIn returns where a mover is at some moments. One that keeps a timetable goes on as it does at their guesses.
func (t *transcript) placesIn(v *timeline.Mover, hull []moment) (places []place) {
	for k, m := range hull {
		if !v.KeepsTimetable {
			places = append(places, t.placeIn(v, m.terms))
			continue
		}
		path, time := t.timetables[v.ID], t.Value(m.time)
		// The velocity is that within the spell, also if the path bends just at its end.
		velocity := path.Velocity(time + (t.Value(hull[len(hull)-1-k].time)-time)*nudge)
		origin := path.At(time).Sub(velocity.Scale(time))
		places = append(places, place{t.Affine(origin.X, velocity.X, m.time), t.Affine(origin.Y, velocity.Y, m.time)})
	}
	return places
}

const nudge = 1e-3

// keepApart keeps two movers apart through the last change. If it is loose, each may make its move at any pace.
func (t *transcript) keepApart(s *timeline.Separation, hull []moment, loose bool) {
	as, bs, last := t.placesIn(s.A, hull), t.placesIn(s.B, hull), len(hull)-1
	if as[0] == as[last] && (bs[0] == bs[last] || t.valueOf(bs[0]) == t.valueOf(bs[last]) && s.B.KeepsTimetable) || len(s.A.Ops)+len(s.B.Ops) == 0 {
		return
	}
	minus := func(a, b place) place { return place{t.Sub(a.x, b.x), t.Sub(a.y, b.y)} }
	var ends []place
	for k := range hull {
		ends = append(ends, minus(as[k], bs[k]))
	}
	t.passes = append(t.passes, pass{from: ends[0], to: ends[last], other: s})
	if s.B.KeepsTimetable {
		t.crossings = append(t.crossings, crossing{s, as[0], as[last], hull[0].time, hull[last].time})
	}
	way := geom.Segment{A: t.valueOf(ends[0]), B: t.valueOf(ends[last])}
	if loose && as[0] != as[last] && bs[0] != bs[last] {
		ends = append(ends, minus(as[0], bs[last]), minus(as[last], bs[0]))
	}
	from, to := t.Value(hull[0].time), t.Value(hull[last].time)
	for _, w := range t.timetables[s.B.ID] {
		if share := (w.Time - from) / (to - from); share > nudge && share < 1-nudge { // its way bends within the spell
			done := t.Apply(expr.Div, t.Affine(w.Time, -1, hull[0].time), t.Sub(hull[last].time, hull[0].time))
			between := func(a, b nlp.Term, less float64) nlp.Term {
				return t.Linear(-less, []float64{1, 1}, []nlp.Term{a, t.Apply(expr.Mul, done, t.Sub(b, a))})
			}
			ends, loose = append(ends, place{between(as[0].x, as[last].x, w.At.X), between(as[0].y, as[last].y, w.At.Y)}), true
		}
	}
	for _, piece := range s.Pieces {
		box := piece.Box()
		sight := t.sightOf(len(t.passes)-1) * (min(box.Size().X, box.Size().Y) + sightShare*way.A.Distance(way.B))
		if reach := sight + box.Size().Length()/2; loose || way.SquaredDistance(box.Centre()) < reach*reach {
			t.part(ends, piece, 0, sight)
		}
	}
}

// part keeps some places, and so all between them, beyond a line that touches a wall. The line starts where it leaves
// most room. It is left out if that is more than the sight.
func (t *transcript) part(ends []place, wall geom.Piece, clearance, sight float64) {
	hull, isFixed := geom.Piece{}, true
	for _, at := range ends {
		hull.Corners = append(hull.Corners, t.valueOf(at))
		isFixed = isFixed && t.IsConstant(at.x) && t.IsConstant(at.y)
	}
	normal, gap := hull.Separation(wall)
	if gap -= clearance; gap > sight || isFixed && gap > -clearance || math.IsNaN(gap) {
		return
	}
	t.lines++
	swivel, tangent := noTerm, normal.Left()
	corners := []geom.Point{wall.Corners[support(wall, normal)]}
	if gap < swivelShare*sight/t.sight && (t.crowd <= largeCrowd || !t.draft.Apart) {
		swivel, corners = t.Variable(0, -mostSwivel, mostSwivel, 1), nil
		last := support(wall, normal.Add(tangent.Scale(mostSwivel)))
		for i := support(wall, normal.Sub(tangent.Scale(mostSwivel))); ; i = (i + 1) % len(wall.Corners) {
			if corners = append(corners, wall.Corners[i]); i == last {
				break
			}
		}
	}
	for k, at := range ends {
		distance := wall.Radius + clearance + timeline.Margin
		if t.IsConstant(at.x) && t.IsConstant(at.y) { // a start may be nearer than is asked of the rest
			_, own := geom.Piece{Corners: hull.Corners[k : k+1]}.Separation(wall)
			if distance = min(distance, wall.Radius+own/2); swivel == noTerm && own > 0 && gap > -clearance {
				continue
			}
		}
		at = place{t.Shorten(at.x), t.Shorten(at.y)}
		for _, corner := range corners {
			beyond := t.along(at, corner, normal)
			if swivel == noTerm {
				t.AtLeastZero(t.Affine(-distance, 1, beyond))
				continue
			}
			// The normal is n + s·t, whose length is √(1 + s²).
			aside, length := t.Apply(expr.Mul, swivel, t.along(at, corner, tangent)), t.Apply(expr.Norm, t.Constant(1), swivel)
			t.AtLeastZero(t.Linear(0, []float64{1, 1, -distance}, []nlp.Term{beyond, aside, length}))
		}
	}
}

// support returns the corner of a piece that lies furthest in a direction.
func support(p geom.Piece, direction geom.Point) (best int) {
	for i, corner := range p.Corners {
		if corner.Dot(direction) > p.Corners[best].Dot(direction) {
			best = i
		}
	}
	return best
}

// passesThrough reports whether the solution meets a wall, as it can one that was too far away to get a line. It makes
// those passes see further when the same draft is transcribed again.
func (t *transcript) passesThrough() (found bool) {
	for i, p := range t.passes {
		hits := false
		a, b := t.valueOf(p.from), t.valueOf(p.to)
		meets := func(wall geom.Piece) bool { return t.meets(a, b, wall) }
		for _, barrier := range p.barriers {
			barrier.Index.AlongSegment(a, b, 0, func(i int) bool {
				hits = hits || meets(barrier.Walls[i])
				return !hits
			})
		}
		if hits || p.other != nil && slices.ContainsFunc(p.other.Pieces, meets) {
			t.wary[i], found = waryFactor*max(t.wary[i], 1), true
		}
	}
	return found
}

// meets reports whether a move enters a wall by more than the solve's accuracy explains.
func (t *transcript) meets(a, b geom.Point, wall geom.Piece) bool {
	if !geom.BoxOf(a, b).Meets(wall.Box()) {
		return false
	}
	_, gap := geom.Piece{Corners: []geom.Point{a, b}}.Separation(wall)
	return gap < 0 && (t.exact || gap < -roughFeasibility*forgiveness*t.length)
}
