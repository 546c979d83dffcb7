package mission

import "github.com/mxplan/mxplan/internal/mission/model"

// Verdict is what [Check] finds. The course is all clear if no leg is broken.
type Verdict struct {
	Legs, BrokenLegs int
	// Breaches has a line for each leg and each zone or fence that it breaks.
	Breaches []string
	// Warnings tells of likely slips in the files.
	Warnings []string
}

// Check tests the course of the mission in a file against the file's own fences, and against the
// Avoid, Within and Clearance of a spec, whose other fields play no part. If the file leaves some of
// the course open and no leg is broken, the error matches [mxplan.ErrUnsupported].
func Check(path string, spec Spec) (Verdict, error) {
	request, err := Spec{Avoid: spec.Avoid, Within: spec.Within, Clearance: spec.Clearance}.request()
	if err != nil {
		return Verdict{}, publicError(err)
	}
	v, err := model.Check(path, request)
	return Verdict{Legs: v.Legs, BrokenLegs: v.BrokenLegs, Breaches: v.Breaches, Warnings: v.Notes}, publicError(err)
}
