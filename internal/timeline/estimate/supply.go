package estimate

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/timeline"
)

// supply follows the stocks through the schedule. Where one is out of bounds, it makes stretches longer or moves
// slower. It reports whether it did, and leaves what it could not mend as the shortfall.
func (e *Estimator) supply() (changed bool) {
	s := &e.stocks
	s.shortfall, s.worstBy = 0, 0
	copy(s.levels, e.model.Start().Values)
	for k := range s.entries {
		n := &s.entries[k]
		n.span = e.timeOf(n.to) - e.timeOf(n.from)
		n.level = s.levels[n.fluent] + n.rate*n.span
		if n.use != nil {
			n.level += n.use.at(n.slowing) * e.nodes[n.node].length
		}
		bounds := n.before
		if n.keep == 1 && n.refill.most == 0 {
			bounds = bounds.Intersect(n.after.Plus(expr.Exactly(-n.add)))
		}
		n.allowed = bounds
		if miss := min(max(n.level, bounds.Low), bounds.High) - n.level; math.Abs(miss) > negligible*math.Abs(n.level) {
			left := e.lengthen(k, miss)
			left = e.slowDown(k, left)
			// A supply that overflows would simply have been stopped sooner.
			if h := &e.list[n.to]; !(n.rate*left < 0 && (h.IsEnd() && left < 0 || n.isThrottled)) {
				s.shortfall += math.Abs(left) / e.typicalRate(k)
				if math.Abs(left) > math.Abs(s.worstBy) {
					s.worst, s.worstBy = k, left
				}
			}
			changed = changed || left != miss
			n.level = min(max(n.level, bounds.Low), bounds.High)
		}
		level := n.keep*n.level + n.add
		s.levels[n.fluent] = max(level, min(level+n.refill.most, n.refill.brim, n.after.High))
	}
	return changed
}

// negligible is the share of a level by which it may miss its bounds.
const negligible = 1e-9

// lengthen makes stretches up to an entry longer, the latest first, to change its level by so much. It returns what is left.
func (e *Estimator) lengthen(k int, miss float64) float64 {
	entries, sign := e.stocks.entries, math.Copysign(1, miss)
	headroom := math.Inf(1)
	for at := k; at != none && miss != 0 && (at == k || entries[at].keep == 1); at = entries[at].previous {
		n := &entries[at]
		if headroom = min(headroom, max(sign*(n.allowed.High-n.level), sign*(n.allowed.Low-n.level))); headroom <= 0 {
			break
		}
		if n.rate*sign <= 0 {
			continue
		}
		gain := min(sign*miss, headroom, (n.room-n.span)*sign*n.rate)
		if gain <= 0 {
			continue
		}
		n.span += gain / (sign * n.rate)
		e.edges[n.edge].gap, miss, headroom = n.span, miss-sign*gain, headroom-gain
		for later := k; later != n.previous; later = entries[later].previous {
			entries[later].level += sign * gain
		}
	}
	return miss
}

// slowDown makes the moves since a stock was last full slower, all alike, to save so much. It returns what is left.
func (e *Estimator) slowDown(k int, miss float64) float64 {
	entries := e.stocks.entries
	each := func(visit func(n *entry, move *node)) {
		for at := k; at != none && (at == k || entries[at].keep == 1 && entries[at].rate <= 0 && entries[at].refill.most == 0); at = entries[at].previous {
			if n := &entries[at]; n.use != nil && e.nodes[n.node].time > 0 {
				visit(n, &e.nodes[n.node])
			}
		}
	}
	if miss <= 0 {
		return miss
	}
	slowing, saved := 1.0, 0.0
	for i := 1; i < len(timeline.Slowings) && saved < miss; i++ {
		saves := 0.0
		each(func(n *entry, move *node) {
			if to := timeline.Slowings[min(i, move.by.Gait.Slowest)]; to > n.slowing {
				saves += (n.use.at(to)-n.use.at(n.slowing))*move.length + n.rate*move.time*(to-n.slowing)
			}
		})
		if saves <= saved && saves != 0 {
			break
		}
		share := 1.0
		if saves > miss {
			share = (miss - saved) / (saves - saved)
		}
		slowing, saved = slowing+share*(timeline.Slowings[i]-slowing), min(saves, miss)
	}
	if saved <= 0 {
		return miss
	}
	each(func(n *entry, move *node) {
		n.slowing = max(n.slowing, min(slowing, timeline.Slowings[move.by.Gait.Slowest]))
		e.edges[move.edge].gap = max(e.edges[move.edge].gap, move.idle+move.time*n.slowing)
	})
	return miss - saved
}

// typicalRate returns how fast a stock changes round an entry, which turns a shortfall into a time.
func (e *Estimator) typicalRate(k int) float64 {
	for at := k; at != none; at = e.stocks.entries[at].previous {
		n := &e.stocks.entries[at]
		rate := math.Abs(n.rate)
		if n.use != nil {
			rate += math.Abs(n.use.perLength[0]) / e.nodes[n.node].by.Gait.Pace
		}
		if rate > 0 {
			return rate
		}
	}
	return 1
}

// Want returns what the last list most needs: a supply of the stock that is furthest out of bounds, or else the next
// window for the latest happening. It reports false if there is neither.
func (e *Estimator) Want() (want timeline.Want, found bool) {
	for i, at := range e.events {
		if late := e.times[i] - at.deadline; late > want.Size && at.due != nil && !at.due.IsLast {
			want = timeline.Want{Before: i, Literal: at.due, Size: late}
		}
	}
	if s := &e.stocks; s.shortfall > want.Size {
		want = timeline.Want{Before: s.entries[s.worst].to, Fluent: s.entries[s.worst].fluent, Sign: math.Copysign(1, s.worstBy), Size: s.shortfall}
	}
	return want, want.Size > 0
}
