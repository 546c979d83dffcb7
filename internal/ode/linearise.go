package ode

// slopeAccuracy is the accuracy of the sensitivities, which only steer an optimiser.
const slopeAccuracy = 1e-8

// linearisation holds the solution of the variational equation over the latest step.
type linearisation struct {
	// cones lists for each input the cells of the rates that depend on it, at once or in time.
	cones    [][]int
	tangents []series
	entries  []entry
}

// entry is the derivative of one variable's change by the starting value of another.
type entry struct {
	variable, input int
	change          series
}

// Linearise finds how the latest expansion depends on the starting values that matter. It returns how much of the
// step that holds for, which near an equilibrium may be far less than the solution itself does.
func (s *System) Linearise(step float64, matters func(variable int) bool) float64 {
	if s.cones == nil {
		s.findCones()
	}
	s.entries = s.entries[:0]
	for i, input := range s.inputs {
		if !matters(s.cells[input].variable) {
			continue
		}
		cone := s.cones[i]
		for k := 0; k <= s.degree; k++ {
			for _, at := range cone {
				if k <= s.cells[at].degree {
					s.tangents[at][k] = s.tangent(at, k, input)
				}
			}
		}
		for _, at := range cone {
			if c := &s.cells[at]; c.kind == leaf && c.rate >= 0 && isFinite(Polynomial(s.tangents[at][:]).At(1)) {
				e := entry{c.variable, s.cells[input].variable, s.tangents[at]}
				if c.degree == endless {
					step = e.change.reach(step, slopeAccuracy)
				}
				e.change[0] = 0
				s.entries = append(s.entries, e)
			}
			s.tangents[at] = series{}
		}
	}
	return step
}

// EachSensitivity visits the derivatives, at a time, of each variable's change by the starting values that matter.
// The transition matrix is these plus the identity.
func (s *System) EachSensitivity(time float64, visit func(variable, input int, derivative float64)) {
	for i := range s.entries {
		e := &s.entries[i]
		if derivative := Polynomial(e.change[:s.degree+1]).At(time); derivative != 0 {
			visit(e.variable, e.input, derivative)
		}
	}
}

// tangent returns the derivative of a cell's k-th coefficient by the starting value of an input.
func (s *System) tangent(at, k, input int) (total float64) {
	switch c := &s.cells[at]; c.kind {
	case leaf:
		if k > 0 {
			return s.tangents[c.rate][k-1] / float64(k)
		}
		if at == input {
			return 1
		}
	case sum:
		for _, arg := range c.args {
			total += arg.weight * s.tangents[arg.cell][k]
		}
	case magnitude:
		return c.constant * s.tangents[c.args[0].cell][k]
	case product, function:
		for _, arg := range c.args {
			tangent, partial := &s.tangents[arg.cell], &s.values[arg.partial]
			for j := max(0, k-s.cells[arg.partial].degree); j <= min(k, s.cells[arg.cell].degree); j++ {
				if tangent[j] != 0 {
					total += tangent[j] * partial[k-j]
				}
			}
		}
	}
	return total
}

func (s *System) findCones() {
	s.cones, s.tangents = make([][]int, len(s.inputs)), make([]series, s.firstOutput)
	within := make([]bool, s.firstOutput)
	for i, input := range s.inputs {
		clear(within)
		within[input] = true
		for grew := true; grew; {
			grew = false
			for at := range within {
				c := &s.cells[at]
				depends := c.kind == leaf && c.rate >= 0 && within[c.rate]
				for _, arg := range c.args {
					depends = depends || within[arg.cell]
				}
				if depends && !within[at] {
					within[at], grew = true, true
				}
			}
		}
		for at := range within {
			if within[at] {
				s.cones[i] = append(s.cones[i], at)
			}
		}
	}
}
