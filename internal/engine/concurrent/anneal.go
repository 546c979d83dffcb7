package concurrent

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/timeline/estimate"
)

const (
	// A miss costs from leastMissPrice to mostMissPrice times as much as the time, and being busy busyPrice times.
	leastMissPrice, mostMissPrice, busyPrice = 2, 100, 0.15
	// The price rises by missRise after a long burst that ends on a miss, and falls by missFall after one that does not.
	missRise, missFall = 2, 1.25
	// stepPrice is the share of the scale that a happening costs, so that the useless ones go.
	stepPrice = 2e-5
	// There are more long lists than short ones, which stepEntropy temperatures for each happening make up for.
	stepEntropy = 1
	mostDropped = 4
	// A burst cools to coolest times its first temperature.
	coolest = 0.03
)

func (w *worker) merit(p estimate.Price, happenings int, scale float64) float64 {
	return p.Cost + w.timePrice*(w.missPrice*p.Miss+busyPrice*p.Busy) + stepPrice*scale*float64(happenings)
}

// The lists of a burst, in the worker's spare memory.
const (
	now = iota
	next
	supplied
	kept
)

// anneal returns the best other list that so many edits lead to, or the same one if all fail.
func (w *worker) anneal(from candidate, edits int, heat float64) candidate {
	scale, lists := w.scale(from), &w.spare
	lists[now], lists[kept] = append(lists[now][:0], from.list...), lists[kept][:0]
	merit, least, found := w.merit(w.estimator.Price(lists[now]), len(lists[now]), scale), math.Inf(1), noCandidate()
	first := merit
	w.editor.Focus(lists[now])
	for i := 0; i < edits && (i%64 != 0 || w.ctx.Err() == nil); i++ {
		list, move := w.editor.Edit(lists[next])
		// An estimate that is blind would drop every step that it cannot see the use of.
		if w.moves[move].Tried++; list == nil || w.estimator.IsBlind() && len(list) < len(from.list)-mostDropped {
			continue
		}
		temperature := heat * scale * math.Pow(coolest, float64(i)/float64(edits))
		threshold := merit - temperature*math.Log(w.random.Float64())
		lists[next] = list
		price := w.supply(w.estimator.Price(list), threshold, scale)
		list = lists[next]
		own := w.merit(price, len(list), scale)
		if own+temperature*stepEntropy*float64(len(list)-len(lists[now])) > threshold && edits > 1 {
			continue
		}
		if own < merit {
			w.moves[move].Better++
		}
		timeline.SortByTime(list[:len(list)-1])
		if own < least && (own != first || edits == 1) {
			least, lists[kept], found.price = own, append(lists[kept][:0], list...), price
			if own < first {
				w.moves[move].Best++
			}
		}
		lists[now], lists[next], merit = list, lists[now], own
		w.editor.Focus(list)
	}
	if len(lists[kept]) == 0 {
		return from
	}
	if edits > len(from.list) && found.price.Miss > slightMiss*found.price.Makespan {
		w.missPrice = min(w.missPrice*missRise, mostMissPrice)
	} else if edits > len(from.list) {
		w.missPrice = max(w.missPrice/missFall, leastMissPrice)
	}
	found.list = slices.Clone(lists[kept])
	return found
}

// mostSupplies caps those that are tried on one edited list.
const mostSupplies = 2

// supply remedies the next list, for as long as only a stock that runs out or a window that has closed keeps it above a threshold.
func (w *worker) supply(price estimate.Price, threshold, scale float64) estimate.Price {
	lists, tries := &w.spare, 0
	for ; tries < mostSupplies; tries++ {
		want, found := w.estimator.Want()
		own := w.merit(price, len(lists[next]), scale)
		if !found || own < threshold || own-w.timePrice*w.missPrice*price.Miss > threshold {
			break
		}
		w.editor.Focus(lists[next])
		list := w.editor.Remedy(want, lists[supplied])
		if list == nil {
			tries++
			break
		}
		lists[next], lists[supplied], price = list, lists[next], w.estimator.Price(list)
	}
	if tries > 0 {
		w.editor.Focus(lists[now])
	}
	return price
}

// pruned returns a list without the steps that the estimate can do without.
func (w *worker) pruned(c candidate) []timeline.Happening {
	list, scale := slices.Clone(c.list), w.scale(c)
	if w.estimator.IsBlind() {
		return list
	}
	merit := w.merit(w.estimator.Price(list), len(list), scale)
	w.editor.Focus(list)
	for step := len(list) - 1; step >= 0; step-- {
		if shorter := w.editor.Without(step); shorter != nil {
			if own := w.merit(w.estimator.Price(shorter), len(shorter), scale); own <= merit {
				list, merit, step = shorter, own, min(step, len(shorter))
				w.editor.Focus(list)
			}
		}
	}
	return list
}
