package mixed

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/manoeuvre"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// A search in stages has a tree at each end, and so needs less greed than others.
	leastStageGreed, mostStageGreed = 1.2, 3
	// With a plan in hand, it changes only a part of that with the chance reworkChance.
	reworkChance = 0.9
	// Such a stage is known to have a way, and is given up after reworkStint.
	reworkStint = 60 * work.Millisecond
)

// searchStages returns a rough trajectory that is the best plan's in part, or else goes through some landmarks afresh.
func (w *worker) searchStages(landmarks []*skeleton.Operator) (rough manoeuvre.Rough, found bool) {
	m, stint := w.steering(), min(searchWork+w.record.stages.vain/mostStints, mostSearch)
	manner := manoeuvre.Manner{Fineness: w.between(leastFineness, mostFineness), Greed: w.between(leastStageGreed, mostStageGreed), Ceiling: math.Inf(1)}
	if w.best.found() {
		stint = searchWork
		if w.random.Float64() < reworkChance {
			if rough, applies := m.Rework(w.best.Draft, manner, reworkStint); applies {
				return rough, rough.Len() > 0
			}
		}
	}
	if w.best.found() && slices.Equal(landmarks, m.Landmarks(w.best.Stops)) {
		// Those of the best plan include what was added to them, with no word of why.
		landmarks = w.nextAgenda(0)
	}
	if landmarks == nil {
		return manoeuvre.Rough{}, false
	}
	return m.SearchStages(landmarks, manner, stint)
}
