package task

// Axiom makes a derived fact true wherever its condition holds.
type Axiom struct {
	Fact Fact
	When Condition
	// Stratum orders the axioms, so that a derived fact is settled before any condition needs it to be false.
	Stratum int
}

// Derive brings the derived facts of a state up to date: each stratum in turn goes to its least fixed point.
func (t *Task) Derive(s State) {
	for i := range t.Axioms {
		s.Facts.Remove(t.Axioms[i].Fact)
	}
	for rest := t.Axioms; len(rest) > 0; {
		count, grew := 0, false
		for ; count < len(rest) && rest[count].Stratum == rest[0].Stratum; count++ {
			if a := &rest[count]; !s.Facts.Has(a.Fact) && a.When.Holds(s, nil) {
				s.Facts.Add(a.Fact)
				grew = true
			}
		}
		if !grew {
			rest = rest[count:]
		}
	}
}
