package report

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/geom"
)

// labeller finds room on the page for labels, so that none covers another or a mark.
type labeller struct {
	frame geom.Box
	taken []geom.Box
	// lines are the routes, which a label had better not cover.
	lines     []geom.Segment
	lineIndex *geom.Index
}

func newLabeller(frame geom.Box, lines []geom.Segment) *labeller {
	boxes := make([]geom.Box, len(lines))
	for i, line := range lines {
		boxes[i] = line.Box()
	}
	return &labeller{frame: frame.Grow(-3), lines: lines, lineIndex: geom.NewIndex(boxes)}
}

func (l *labeller) reserve(box geom.Box) { l.taken = append(l.taken, box) }

func (l *labeller) isFree(box geom.Box) bool {
	return l.frame.Contains(box.Min) && l.frame.Contains(box.Max) && !slices.ContainsFunc(l.taken, box.Grow(2).Meets)
}

func (l *labeller) coversLine(box geom.Box) (covers bool) {
	rising := geom.Segment{A: box.Min, B: box.Max}
	falling := geom.Segment{A: geom.Point{X: box.Min.X, Y: box.Max.Y}, B: geom.Point{X: box.Max.X, Y: box.Min.Y}}
	l.lineIndex.InBox(box, func(i int) bool {
		line := l.lines[i]
		covers = box.Contains(line.A) || line.Crosses(rising) || line.Crosses(falling)
		return !covers
	})
	return covers
}

// beside reserves the best free box of the given size near an anchor, or reports that there is none.
func (l *labeller) beside(anchor, size geom.Point, distances ...float64) (best geom.Box, found bool) {
	const directions, coverPenalty = 16, 60
	leastCost := math.Inf(1)
	for _, distance := range distances {
		for i := 0; i < directions && distance < leastCost; i++ {
			sin, cos := math.Sincos(-2 * math.Pi * float64(i) / directions)
			// The box is pushed out until its side or its corner, not its middle, is at that distance.
			push := geom.Point{X: max(-1, min(1, 2*cos)) * size.X / 2, Y: max(-1, min(1, 2*sin)) * size.Y / 2}
			box := boxRound(anchor.Add(geom.Point{X: cos, Y: sin}.Scale(distance)).Add(push), size)
			if !l.isFree(box) {
				continue
			}
			cost := distance
			if l.coversLine(box.Grow(3)) {
				cost += coverPenalty
			}
			if cost < leastCost {
				best, leastCost, found = box, cost, true
			}
		}
	}
	if found {
		l.reserve(best)
	}
	return best, found
}

func boxRound(centre, size geom.Point) geom.Box {
	return geom.BoxOf(centre.Sub(size.Scale(0.5)), centre.Add(size.Scale(0.5)))
}

// textWidth is a generous guess, since the reader's font is not known.
func textWidth(text string, fontSize float64) float64 {
	ems := 0.0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'()-fijlrt", r):
			ems += 0.38
		case r == 'm' || r == 'w' || r > unicode.MaxLatin1:
			ems++
		default:
			ems += 0.64
		}
	}
	return ems * fontSize
}

// shorten cuts a text to a number of characters.
func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
