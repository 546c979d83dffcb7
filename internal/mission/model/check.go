package model

import (
	"fmt"
)

// Verdict is what the test of an existing mission finds.
type Verdict struct {
	Legs, BrokenLegs int
	// Breaches has a line for each leg and each zone or fence that it breaks.
	Breaches []string
	// Notes tells of likely slips in the files.
	Notes []string
}

// Check tests the legs of the mission in a file against its own fences, and against the zones, fences
// and clearance of a request.
func Check(path string, request Request) (Verdict, error) {
	m := &Mission{Request: request}
	files, err := m.read([]Source{{Path: path}})
	if err != nil {
		return Verdict{}, err
	}
	file := files.checked[0]
	if len(file.Unread) > 0 {
		return Verdict{}, file.Unread
	}
	if len(file.Legs) == 0 {
		return Verdict{}, fmt.Errorf("%s holds no legs to check", path)
	}
	ends := group{name: path}
	for _, leg := range file.Legs {
		ends.stops = append(ends.stops, leg.From, leg.To)
	}
	if err := m.lay(files, []group{ends}); err != nil {
		return Verdict{}, err
	}
	if len(m.Avoid)+len(m.Within)+len(m.zones)+len(m.fences) == 0 {
		return Verdict{}, fmt.Errorf("%s has no fence of its own; name the zones with --avoid or --within", path)
	}
	verdict := Verdict{Legs: len(file.Legs), Notes: m.Notes}
	for i, leg := range file.Legs {
		breaches := m.legBreaches(leg.From.At, leg.To.At)
		for _, b := range breaches {
			verdict.Breaches = append(verdict.Breaches, fmt.Sprintf("leg %d, from %s to %s, %s", i+1, leg.From.Name, leg.To.Name, b.ofLeg(m.Clearance)))
		}
		verdict.BrokenLegs += min(1, len(breaches))
	}
	return verdict, nil
}
