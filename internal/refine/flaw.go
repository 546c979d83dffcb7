package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
)

// Flaw says why no numbers were found for a skeleton.
type Flaw struct {
	// Stop is the one to blame. Wants lists the unmet conditions, which may be at earlier stops.
	Stop  int
	Wants []Want
	// Blocker, if not nil, is a barrier that cuts the way to the stop.
	Blocker *analysis.Barrier
	// Size sums the violations, each in the scale of its fluents.
	Size float64
	// Unreached counts the stops from Stop on, if those before it are known to be sound.
	Unreached int
	// Priced says that a sketch went on past the violations, and came to this Cost.
	Priced bool
	Cost   float64
	// Slight says that better points than the sketch's may mend every violation.
	Slight bool
	// Where the want is one that a Point's moves run down, Ranges says how much farther it could
	// have gone, as it set out for each stop up to Stop.
	Point  *analysis.Point
	Ranges []float64
	// Values are the fluents on reaching the stop.
	Values []float64
}

// Want says that a condition on some fluents fails at a stop.
type Want struct {
	Stop    int
	Fluents []int
	// Raise, if not nil, is a linear expression that would have to be larger.
	Raise *expr.Expr
}

// wantOf describes a comparison that fails.
func wantOf(stop int, c task.Comparison, value float64) Want {
	want := Want{Stop: stop, Fluents: fluentsIn(c.Expr, nil), Raise: c.Expr}
	if c.Relation == task.Zero && value > 0 {
		want.Raise = expr.Scale(-1, c.Expr)
	}
	return want
}

// Helps reports whether a change in a fluent, within a range, could help to meet the want.
func (w Want) Helps(fluent int, shift expr.Interval) bool {
	weight := 0.0
	if e := w.Raise; e != nil && e.Op == expr.Fluent {
		weight = 1
	} else if e != nil && e.Op == expr.Linear {
		for i, arg := range e.Args {
			if arg.Op == expr.Fluent && arg.Index == fluent {
				weight = e.Weights[i]
			}
		}
	}
	return weight == 0 || weight > 0 && shift.High > 0 || weight < 0 && shift.Low < 0
}

func (r *Refiner) cutOffAt(stop int, blocker *analysis.Barrier) *Flaw {
	return &Flaw{Stop: stop, Blocker: blocker, Size: math.MaxFloat32, Unreached: len(r.skeleton) - stop}
}

// check ties a constraint to the stop and the expressions that it came from, for blame.
type check struct {
	term     nlp.Term
	equality bool
	stop     int
	sources  [2]*expr.Expr
}

func (m *model) atLeastZero(t nlp.Term) {
	m.AtLeastZero(t)
	m.checks = append(m.checks, check{term: t, stop: m.stop})
}

func (m *model) zero(t nlp.Term) {
	m.Zero(t)
	m.checks = append(m.checks, check{term: t, stop: m.stop, equality: true})
}

// blame names the source of the checks from the given one on.
func (m *model) blame(from int, sources ...*expr.Expr) {
	for i := range m.checks[from:] {
		copy(m.checks[from+i].sources[:], sources)
	}
}

// flaw describes the violations that are left at a point of least violation. The optimiser spreads
// them over every constraint in the conflict, so the blame goes to the last stop with a large share.
func (m *model) flaw() *Flaw {
	flaw, shares := &Flaw{}, make([]float64, len(m.skeleton))
	for _, c := range m.checks {
		v := -m.Value(c.term)
		if c.equality {
			v = math.Abs(v)
		}
		if v <= feasible {
			continue
		}
		var fluents []int
		for _, source := range c.sources {
			if source != nil {
				fluents = fluentsIn(source, fluents)
			}
		}
		size := v / max(m.scaleOf(fluents), m.Size(c.term))
		if math.IsNaN(size) {
			size = 1
		}
		if flaw.Size += size; len(fluents) > 0 {
			shares[c.stop] += size
			want := Want{Stop: c.stop, Fluents: fluents}
			if !c.equality && c.sources[1] == nil {
				want.Raise = c.sources[0]
			}
			flaw.Wants = append(flaw.Wants, want)
		}
	}
	worst := slices.Max(shares)
	for flaw.Stop = len(shares) - 1; shares[flaw.Stop] < 0.1*worst; {
		flaw.Stop--
	}
	if len(flaw.Wants) == 0 {
		flaw.Wants, flaw.Size = []Want{{Stop: flaw.Stop, Fluents: m.skeleton[flaw.Stop].Op.Reads}}, max(flaw.Size, 1e-3)
	}
	m.watched = flaw
	m.transcribe()
	m.watched = nil
	return flaw
}

// Diagnose returns the flaw of the shortest prefix of a skeleton that has one, or nil. It looks
// first at the given stop, and at earlier ones only if the blame falls there. Each prefix that it solves
// leaves good numbers for the next to start from.
func (r *Refiner) Diagnose(s Skeleton, from int) *Flaw {
	var flaw *Flaw
	sound, flawed := min(from, len(s)-1)-1, len(s)
	for stride := 1; sound+1 < flawed && r.ctx.Err() == nil; stride *= 2 {
		last := min(sound+stride, len(s)-1)
		if flaw != nil {
			last = (sound + flawed) / 2
		}
		found := r.Refine(s[:last+1], Feasible, math.Inf(1)).Flaw
		if found == nil {
			sound = last
			continue
		}
		flaw, flawed, sound = found, last, min(sound, found.Stop-1)
	}
	if flaw == nil {
		return nil
	}
	flaw.Priced = false
	if flaw.Unreached == 0 && flaw.Ranges == nil {
		flaw.Stop = flawed
	}
	flaw.Unreached = len(s) - flaw.Stop
	return flaw
}
