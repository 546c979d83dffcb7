package mission

import "github.com/mxplan/mxplan/internal/mission/model"

// Verdict is what [Check] finds. The course is all clear if no leg is broken.
type Verdict struct {
	Legs, BrokenLegs int
	// Breaches has a line for each leg and each zone, fence or limit of height that it breaks.
	Breaches []string
	// Warnings tells of likely slips in the files.
	Warnings []string
}

// Check tests the course of the mission in a file against the file's own fences, and against the
// Avoid, Within and Clearance of a spec. With Terrain, it tests the heights too: against the ground,
// the Ceiling, and the Band round an Altitude that is not zero. The other fields play no part. If the
// file leaves some of the course open and no leg is broken, the error matches [mxplan.ErrUnsupported].
func Check(path string, spec Spec) (Verdict, error) {
	used := Spec{Avoid: spec.Avoid, Within: spec.Within, Clearance: spec.Clearance}
	if len(spec.Terrain) > 0 {
		used.Terrain, used.Ceiling, used.Altitude, used.Band = spec.Terrain, spec.Ceiling, spec.Altitude, spec.Band
	}
	request, err := used.request()
	if err != nil {
		return Verdict{}, publicError(err)
	}
	v, err := model.Check(path, request)
	return Verdict{Legs: v.Legs, BrokenLegs: v.BrokenLegs, Breaches: v.Breaches, Warnings: v.Notes}, publicError(err)
}
