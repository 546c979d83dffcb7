package edit

import (
	"slices"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// causes holds the causal links of a list, between steps that are named by the index of their starts.
type causes struct {
	// startOf gives each happening its step, and endOf each step its last happening.
	startOf, endOf []int
	// steps lists all but the goal, the timed literals and the drivers, which come and go as others need them.
	steps []int
	links []link
	// users counts by step the links from it.
	users []int

	provider, earlier, open []int
}

type link struct{ from, to int }

func filled(list []int, size, value int) []int {
	list = slices.Grow(list[:0], size)[:size]
	for i := range list {
		list[i] = value
	}
	return list
}

// trace finds the links of a list. A step that gives back a lock provides nothing.
func (e *Editor) trace(list []timeline.Happening) {
	c, facts := &e.causes, len(e.model.Task.Facts)
	c.startOf, c.endOf, c.users = filled(c.startOf, len(list), 0), filled(c.endOf, len(list), 0), filled(c.users, len(list), 0)
	c.provider, c.earlier, c.open = filled(c.provider, facts, -1), filled(c.earlier, facts, -1), filled(c.open, len(e.model.Ops), 0)
	c.steps, c.links = c.steps[:0], c.links[:0]
	for i, h := range list {
		if !h.IsEnd() {
			if c.open[h.Op.ID] = i; h.Op.Action != nil && !h.Op.IsDriver {
				c.steps = append(c.steps, i)
			}
		}
		step := c.open[h.Op.ID]
		c.startOf[i], c.endOf[step] = step, i
		for _, facts := range [...][]task.Fact{h.Needs.True, h.Needs.False} {
			for _, f := range facts {
				if from := c.provider[f]; from >= 0 && from != step {
					c.links = append(c.links, link{from, step})
					c.users[from]++
				}
			}
		}
		set := func(l task.Literal) {
			if f := l.Fact(); e.menu.gives(h.Snap, l) {
				c.provider[f], c.earlier[f] = step, c.provider[f]
				if h.IsEnd() && c.earlier[f] == step { // it clears a flag of its own
					c.provider[f] = -1
				}
			} else {
				c.provider[f] = c.earlier[f]
			}
		}
		for _, effect := range h.Logic {
			for _, f := range effect.Delete {
				set(f.Fails())
			}
			for _, f := range effect.Add {
				set(f.Holds())
			}
		}
	}
}
