package report

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/geom"
)

// samePlace is the pixels within which marks count as one, and signRadius how far a sign reaches.
const samePlace, signRadius = 4, 6

// labeller finds room on the page for labels, so that none covers another or a mark.
type labeller struct {
	view  view
	taken []geom.Box
	// signs holds the places of the marks.
	signs []geom.Point
	// A label had better not cover the routes' lines or the regions.
	lines                             []geom.Segment
	regions                           []Region
	signIndex, lineIndex, regionIndex *geom.Index
}

func newLabeller(scene *Scene, v view, lines []geom.Segment) *labeller {
	l := &labeller{view: v, lines: lines, regions: scene.Regions, regionIndex: scene.regionIndex()}
	for _, mark := range scene.Marks {
		l.signs = append(l.signs, v.onPage(mark.At))
	}
	for _, route := range scene.Routes {
		if len(route.Stops) > 0 {
			l.reserve(geom.BoxOf(v.onPage(route.Stops[0].At)).Grow(signRadius))
		}
	}
	lineBoxes, signBoxes := make([]geom.Box, len(lines)), make([]geom.Box, len(l.signs))
	for i, line := range lines {
		lineBoxes[i] = line.Box()
	}
	for i, sign := range l.signs {
		signBoxes[i] = geom.BoxOf(sign)
	}
	l.lineIndex, l.signIndex = geom.NewIndex(lineBoxes), geom.NewIndex(signBoxes)
	return l
}

func (l *labeller) reserve(box geom.Box) { l.taken = append(l.taken, box) }

func (l *labeller) isFree(box geom.Box) bool {
	frame := l.view.frame.Grow(-3)
	free := frame.Contains(box.Min) && frame.Contains(box.Max)
	l.signIndex.InBox(box.Grow(signRadius), func(i int) bool {
		free = free && !box.Grow(signRadius).Contains(l.signs[i])
		return free
	})
	return free && !slices.ContainsFunc(l.taken, box.Grow(2).Meets)
}

// hasRival reports whether a box could be taken for that of another mark than those at an anchor. Any other must be
// further from it: by the margin, or by half the way between the two.
func (l *labeller) hasRival(box geom.Box, anchor geom.Point, margin float64) (found bool) {
	own := box.Distance(anchor)
	l.signIndex.InBox(box.Grow(own+margin), func(i int) bool {
		apart := l.signs[i].Distance(anchor)
		found = apart > samePlace && box.Distance(l.signs[i]) <= own+min(margin, apart/2)
		return !found
	})
	return found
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

// regionPenalty is how many pixels further from its mark a label would rather be than in this box.
// It samples the box to see how much of each region it hides.
func (l *labeller) regionPenalty(box geom.Box) (penalty float64) {
	const across, down = 8, 3
	weights := [len(roleStyles)]float64{Zone: 240, Trigger: 30, Obstacle: 60, Passed: 120, Site: 240, Pad: 240, KeepOut: 60}
	l.regionIndex.InBox(geom.BoxOf(l.view.onMap(box.Min), l.view.onMap(box.Max)), func(item int) bool {
		region := l.regions[item]
		for i := range across * down {
			offset := geom.Point{X: box.Size().X * float64(i%across) / (across - 1), Y: box.Size().Y * float64(i/across) / (down - 1)}
			if region.Shape.Contains(l.view.onMap(box.Min.Add(offset)), 0) {
				penalty += weights[region.Role] / (across * down)
			}
		}
		return true
	})
	return penalty
}

// beside reserves the best free box of the given size near an anchor, or reports that there is none. If it
// must be nearest, it has no rival.
func (l *labeller) beside(anchor, size geom.Point, mustBeNearest bool, distances ...float64) (best geom.Box, found bool) {
	const directions, coverPenalty, rivalMargin = 16, 80, 7
	leastCost := math.Inf(1)
	for _, distance := range distances {
		for i := 0; i < directions && distance < leastCost; i++ {
			sin, cos := math.Sincos(-2 * math.Pi * float64(i) / directions)
			// The box is pushed out until its side or its corner, not its middle, is at that distance.
			push := geom.Point{X: max(-1, min(1, 2*cos)) * size.X / 2, Y: max(-1, min(1, 2*sin)) * size.Y / 2}
			box := boxRound(anchor.Add(geom.Point{X: cos, Y: sin}.Scale(distance)).Add(push), size)
			if mustBeNearest && l.hasRival(box, anchor, rivalMargin) || !l.isFree(box) {
				continue
			}
			cost := distance + l.regionPenalty(box)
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

// wrap breaks a text into lines of at most a width, between words where it can.
func wrap(text string, fontSize, width float64) (lines []string) {
	start, space, used := 0, 0, 0.0
	for i, r := range text {
		if r == ' ' {
			space = i
		}
		if used += textWidth(string(r), fontSize); used <= width || i == start || r == ' ' || unicode.IsMark(r) {
			continue
		}
		end, next := i, i
		if space > start {
			end, next = space, space+1
		}
		lines, start = append(lines, text[start:end]), next
		used = textWidth(text[start:i]+string(r), fontSize)
	}
	return append(lines, text[start:])
}

// shorten cuts a text to a number of characters.
func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
