package task

// Apply carries out effects in place, each reading the state as it was before them all. Unlike a
// Simulator it checks nothing and fires no event.
func Apply(effects []Effect, params []float64, s State) {
	// The arrays keep a usual step off the heap.
	var effectRoom [8]*Effect
	var amountRoom [16]float64
	active, amounts := readEffects(effects, params, s, effectRoom[:0], amountRoom[:0])
	s.Change(active, amounts)
}

// readEffects appends the effects whose conditions hold, and the amounts of their updates.
func readEffects(effects []Effect, params []float64, s State, active []*Effect, amounts []float64) ([]*Effect, []float64) {
	for i := range effects {
		if e := &effects[i]; e.When.IsEmpty() || e.When.Holds(s, params) {
			active = append(active, e)
			for _, u := range e.Updates {
				amounts = append(amounts, u.Amount.Eval(s.Values, params))
			}
		}
	}
	return active, amounts
}

// Change carries out some effects, given the amounts of their updates in order.
func (s State) Change(active []*Effect, amounts []float64) {
	s.Facts.Change(active)
	for _, e := range active {
		for _, u := range e.Updates {
			if u.Assign {
				s.Values[u.Fluent] = 0
			}
			s.Values[u.Fluent] += amounts[0]
			amounts = amounts[1:]
		}
	}
}

// Change carries out the deletes of some effects, and then their adds.
func (s FactSet) Change(active []*Effect) {
	for _, e := range active {
		for _, f := range e.Delete {
			s.Remove(f)
		}
	}
	for _, e := range active {
		for _, f := range e.Add {
			s.Add(f)
		}
	}
}
