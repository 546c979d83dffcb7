package solve

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/timeline"
)

// crossing is a move, between two times, past a mover that keeps a timetable.
type crossing struct {
	*timeline.Separation
	from, to      place
	begins, stops nlp.Term
}

// missesTimetable reports whether the solution meets such a mover, as it can once its times have moved past a bend of
// the timetable.
func (t *transcript) missesTimetable() bool {
	return slices.ContainsFunc(t.crossings, func(c crossing) bool {
		path, begins, stops := t.timetables[c.B.ID], t.Value(c.begins), t.Value(c.stops)
		last := t.valueOf(c.from).Sub(path.At(begins))
		for _, w := range append(slices.Clip(path), timeline.Waypoint{Time: stops}) {
			if w.Time <= begins || w.Time > stops {
				continue
			}
			next := t.valueOf(c.from).Lerp(t.valueOf(c.to), (w.Time-begins)/(stops-begins)).Sub(path.At(w.Time))
			if slices.ContainsFunc(c.Pieces, func(wall geom.Piece) bool { return t.meets(last, next, wall) }) {
				return true
			}
			last = next
		}
		return false
	})
}
