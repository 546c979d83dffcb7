package validate

import (
	"slices"
	"strings"
)

// Limits on the work between two instants, so that no model keeps the second from coming.
const (
	// mostSwitches caps the moments at which an event fires or a process switches.
	mostSwitches = 100_000
	// mostSteps caps the steps of the integrator, which a stiff equation keeps very short.
	mostSteps = 400_000
	// checkups is how often on the way to a cap the pace is looked at, and hopeless is how many times over the cap
	// it must promise to go for the replay to give up early.
	checkups, hopeless = 50, 20
)

// pace counts work on the way to an instant.
type pace struct {
	most, count int
	// mark is the time of the latest checkup.
	mark float64
}

// overruns counts one more, and reports whether the instant is out of reach.
func (p *pace) overruns(now, until float64) bool {
	if p.count++; p.count%(p.most/checkups) != 0 {
		return false
	}
	gained := now - p.mark
	p.mark = now
	return p.count >= p.most || gained*checkups*hopeless < until-now
}

// recent holds the names of the latest events and processes to cut a stretch short.
type recent struct {
	names [24]string
	next  int
}

func (r *recent) add(name string) { r.names[r.next], r.next = name, (r.next+1)%len(r.names) }

func (r *recent) String() string {
	names := slices.Compact(slices.Sorted(slices.Values(r.names[:])))
	if len(names) > mostCulprits {
		names = append(names[:mostCulprits], "others")
	}
	return strings.Join(names, ", ")
}
