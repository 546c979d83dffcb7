package validate

import (
	"iter"
	"math/bits"
	"slices"
)

// lookAhead is the share of the plan's length for which a moving fluent is given room. More room means fewer
// screenings, and more watches that they cannot pass.
const lookAhead = 1.0 / 128

// lookout follows the atoms that the screens read, and keeps the watches that may matter.
type lookout struct {
	*watchlist
	truths []bool
	// ranges bounds each fluent through its latest change. rooms holds wider bounds, which change less often.
	ranges, rooms []interval
	// alert has a bit for each watch that its screen cannot pass within the rooms, and stale one for each whose
	// inputs have changed since it was screened.
	alert, stale []uint64
}

const wordBits = 64

func newLookout(list *watchlist, initial state) *lookout {
	words := (len(list.watches) + wordBits - 1) / wordBits
	l := &lookout{
		watchlist: list, truths: make([]bool, len(list.facts.readers)), ranges: make([]interval, len(list.fluents.readers)),
		alert: make([]uint64, words), stale: make([]uint64, words),
	}
	for key, i := range list.facts.index {
		l.truths[i] = initial.facts[key]
	}
	for key, i := range list.fluents.index {
		l.ranges[i] = only(initial.value(key))
	}
	l.rooms = slices.Clone(l.ranges)
	for i := range list.watches {
		l.stale[i/wordBits] |= 1 << (i % wordBits)
	}
	return l
}

func (l *lookout) outdate(watches []int32) {
	for _, i := range watches {
		l.stale[i/wordBits] |= 1 << (i % wordBits)
	}
}

func (l *lookout) flip(key string, truth bool) {
	if i, read := l.facts.index[key]; read {
		l.truths[i] = truth
		l.outdate(l.facts.readers[i])
	}
}

// cover sets the range of a fluent. If that leaves its room, the new room reaches further by a signed amount.
func (l *lookout) cover(i int, values interval, further float64) {
	l.ranges[i] = values
	if room := l.rooms[i]; !(room.low <= values.low && values.high <= room.high) {
		l.rooms[i] = interval{values.low + min(further, 0), values.high + max(further, 0)}
		l.outdate(l.fluents.readers[i])
	}
}

// coverJump follows an effect on a fluent.
func (l *lookout) coverJump(r *replay, key string) {
	if i, read := l.fluents.index[key]; read {
		values := only(r.state.values[key])
		if before, moved := r.before[key]; moved {
			values = values.hull(only(before))
		}
		l.cover(i, values, 0)
	}
}

// coverStretch follows all that flows in a stretch of the given length.
func (l *lookout) coverStretch(r *replay, length float64) {
	stretches := 0.0
	if length > 0 {
		stretches = r.horizon * lookAhead / length
	}
	for key, from := range r.before {
		if i, read := l.fluents.index[key]; read {
			to, sag := r.state.values[key], r.bends[key].size()
			l.cover(i, interval{min(from, to) - sag, max(from, to) + sag}, (to-from)*stretches)
		}
	}
}

// mayMatter reports whether the watch may have its value while the fluents stay within the bounds.
func (l *lookout) mayMatter(i int, bounds []interval) bool {
	w := &l.watches[i]
	return w.screen.judge(l.truths, bounds) != truthOf(!w.value)
}

// suspects yields, in order, the watches of a kind that may have their values at some moment of the latest effects,
// each with a scope that binds it.
func (r *replay) suspects(kind watchKind) iter.Seq2[*watch, *scope] {
	return func(yield func(*watch, *scope) bool) {
		l, first := r.lookout, 0
		if kind > 0 {
			first = l.ends[kind-1]
		}
		for word := first / wordBits; word*wordBits < l.ends[kind]; word++ {
			l.rescreen(word)
			for rest := l.alert[word]; rest != 0; rest &= rest - 1 {
				i := word*wordBits + bits.TrailingZeros64(rest)
				if i < first || i >= l.ends[kind] || !l.mayMatter(i, l.ranges) {
					continue
				}
				s := r.newScope()
				if s.objects = slices.Clone(l.watches[i].objects); !yield(&l.watches[i], s) {
					return
				}
			}
		}
	}
}

func (l *lookout) rescreen(word int) {
	l.alert[word] &^= l.stale[word]
	for ; l.stale[word] != 0; l.stale[word] &= l.stale[word] - 1 {
		if bit := bits.TrailingZeros64(l.stale[word]); l.mayMatter(word*wordBits+bit, l.rooms) {
			l.alert[word] |= 1 << bit
		}
	}
}
