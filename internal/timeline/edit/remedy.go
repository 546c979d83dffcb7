package edit

import (
	"slices"

	"github.com/mxplan/mxplan/internal/timeline"
)

// change is a way in which an operator moves an open fluent.
type change struct {
	fluent int
	sign   float64
}

// findSuppliers files each supply under the changes that it can make. One that assigns may make either.
func (u *menu) findSuppliers(m *timeline.Model) {
	u.suppliers = map[change][]*timeline.Op{}
	for _, o := range u.supplies {
		effects := slices.Clone(o.Flow)
		for _, s := range o.Snaps() {
			effects = append(effects, s.Changes...)
		}
		for _, e := range effects {
			for _, update := range e.Updates {
				for _, sign := range []float64{1, -1} {
					gain := update.Amount.Eval(m.Start().Values, o.Utmost(update.Amount, sign, m.Start().Values))
					if c := (change{update.Fluent, sign}); (update.Assign || !(sign*gain <= 0)) && !slices.Contains(u.suppliers[c], o) {
						u.suppliers[c] = append(u.suppliers[c], o)
					}
				}
			}
		}
	}
}

// Remedy returns a copy of the list in focus with a step or a timed literal that answers a want, or nil.
func (e *Editor) Remedy(want timeline.Want, into []timeline.Happening) []timeline.Happening {
	e.keepAll()
	before := min(want.Before, len(e.focus)-1)
	place := e.causes.startOf[before]
	if want.Literal != nil { // the step waits for the next window
		e.kept[place].fresh = true
		e.add(want.Literal, -1, place)
		return e.mendEdit(into)
	}
	suppliers := e.menu.suppliers[change{want.Fluent, want.Sign}]
	if len(suppliers) == 0 {
		return nil
	}
	supply := suppliers[e.random.IntN(len(suppliers))]
	if before != place && e.random.IntN(4) == 0 { // while the step runs
		e.add(supply, -1, before)
		return e.mendEdit(into)
	}
	for _, step := range slices.Backward(e.causes.steps) {
		if step < place && slices.Contains(e.focus[step].Tracks, e.menu.home[supply.ID]) {
			if e.random.IntN(2) == 0 {
				place -= e.random.IntN(max(place-e.causes.endOf[step], 1))
				break
			}
			place = step
		}
	}
	e.add(supply, -1, place)
	return e.mendEdit(into)
}
