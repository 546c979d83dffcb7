package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// transcript is a draft as a non-linear program, with what is needed to read the solution.
type transcript struct {
	nlp.Problem
	*timeline.Walker
	fidelity
	draft timeline.Draft
	// length and period are the sizes of a large change in a place and in a time.
	length, period float64
	// seenExtent and seenTime are the largest of the first solves.
	seenExtent, seenTime float64
	solves               int

	// terms holds the value of each open fluent, and times that of each happening so far.
	terms, times []nlp.Term
	// unknowns holds by operator those of its running step.
	unknowns [][]nlp.Term
	// quiet holds by track the last knot that its drivers must keep the separation from.
	quiet []int
	// sides remembers on which side of each other two things on one line are.
	sides map[*expr.Expr]float64
	cost  nlp.Term

	pieces    []piece
	waypoints [][]waypoint
	passes    []pass
	crossings []crossing
	// timetables holds the path of each mover that keeps one.
	timetables []timeline.Path
	demands    []demand
	deeds      []deed
	// stepOf holds by operator the number of its last start among the happenings that are decided.
	stepOf map[int]int
	// caps hold the share of the length that its steps allow which each integrated spell has left.
	caps []nlp.Term
	// decided counts the happenings so far, but for bends and ambient literals.
	decided int
	// lines counts those that part a move from a wall or another mover.
	lines int

	// These depend on the model alone. crowd counts the tracks that separations couple.
	crowd  int
	normal map[*expr.Expr]*expr.Expr
	aims   map[*timeline.Op][]timeline.Aim
}

// piece is a step, a driver's piece, or a time through which a step's control variables keep their values.
type piece struct {
	op       *timeline.Op
	start    nlp.Term
	unknowns []nlp.Term
	// params is nil in a rough solve.
	params []nlp.Term
	// isStep says that it is printed as one, isLaid that a driver's piece was laid out, and sets that its controls are printed.
	isStep, isLaid, sets bool
}

type waypoint struct {
	time nlp.Term
	at   place
	jump bool
}

// noTerm stands for the value that logic knows, or the first value of an open fluent.
const noTerm = nlp.Term(-1)

// gapMargin is added to each separation, lest rounding take from it.
const gapMargin = 1e-7

// transcribe states a draft's problem. It reports false if logic rules the list out.
func (t *transcript) transcribe(d timeline.Draft, how fidelity) bool {
	t.Problem.Reset()
	t.Walker.Reset(d.Apart, true)
	t.draft, t.fidelity, t.Margin, t.lines = d, how, how.margin, 0
	t.terms, t.times = append(t.terms[:0], slices.Repeat([]nlp.Term{noTerm}, len(t.Values))...), t.times[:0]
	t.pieces, t.passes, t.sides = t.pieces[:0], t.passes[:0], map[*expr.Expr]float64{}
	t.unknowns, t.waypoints = make([][]nlp.Term, len(t.Ops)), make([][]waypoint, len(t.Movers))
	t.quiet = slices.Repeat([]int{timeline.Origin}, len(t.Tracks))
	t.demands, t.decided, t.caps, t.crossings = t.demands[:0], 0, t.caps[:0], t.crossings[:0]
	t.deeds, t.stepOf = t.deeds[:0], map[int]int{}
	t.measure()
	t.timetables = make([]timeline.Path, len(t.Movers))
	for _, v := range t.Movers {
		if t.noteWaypoint(v, t.Constant(0), false); v.KeepsTimetable {
			t.timetables[v.ID] = t.Timetabled(v, 2*d.List[len(d.List)-1].Time+t.period)
		}
	}
	isFollowed := make([]bool, len(d.List))
	for i := range d.List {
		h := &d.List[i]
		t.Reach(h.Snap)
		if t.Chain = int32(len(t.Tracks)); len(t.Groups) == 1 {
			t.Chain = chainOf(t.Groups[0])
		}
		t.times = append(t.times, t.timeOf(i))
		for _, l := range t.Links {
			isFollowed[l.From] = isFollowed[l.From] || h.Op == nil || !h.Op.IsTimed
			t.follows(t.times[i], t.times[l.From], l.Gap)
		}
		if h.IsEnd() {
			isFollowed[t.Started[h.Op.ID]] = true
		}
		for from := 0; h.Snap == t.Goal && from < i; from++ {
			if o := d.List[from].Op; !isFollowed[from] && o != nil && !o.IsTimed {
				t.follows(t.times[i], t.times[from], 0)
			}
		}
		for _, group := range t.Groups {
			t.Chain = chainOf(group)
			t.stretch(group, i)
		}
		if !t.happen(i) {
			return false
		}
		if h.Op != nil && !h.Op.IsAmbient {
			t.decided++
		}
	}
	t.setObjective()
	return true
}

func chainOf(group []*timeline.Track) int32 {
	return int32(slices.MinFunc(group, func(a, b *timeline.Track) int { return a.ID - b.ID }).ID)
}

// A large change is one of so many parts of the map, or of twice as many parts of the plan's time.
const parts = 4

// measure sets the scales. Where the draft knows too little, they are those of the first solves.
func (t *transcript) measure() {
	t.length = max(t.Extent, t.seenExtent) / parts
	t.period = max(t.draft.List[len(t.draft.List)-1].Time/(2*parts), t.Separation)
	for _, v := range t.Movers {
		if len(v.Ops) > 0 {
			t.period = t.length * v.Ops[0].Gait.Pace
			break
		}
	}
	t.period = max(t.period, t.seenTime/(4*parts))
}

// learnScales notes the size of a solution, for the first few. After that the scales stay, so that violations compare.
func (t *transcript) learnScales() {
	const lessons = 6
	if t.solves++; t.solves > lessons {
		return
	}
	box := geom.BoxOf()
	for _, v := range t.Movers {
		for k := 0; k < len(t.waypoints[v.ID]) && len(v.Ops) > 0; k++ {
			box = box.Union(geom.BoxOf(t.valueOf(t.waypoints[v.ID][k].at)))
		}
	}
	if size := box.Size().Length(); size > 2*t.Extent && !math.IsInf(size, 1) {
		t.seenExtent = max(t.seenExtent, size)
	}
	if end := t.Value(t.times[len(t.times)-1]); end > t.seenTime && !t.IsConstant(t.cost) {
		t.seenTime = min(end, mostGrowth*t.period)
	}
}

// mostGrowth caps, in periods, how much longer one solve can show a plan to be.
const mostGrowth = 1000

func (t *transcript) guessAt(happening int) float64 {
	if happening == timeline.Origin {
		return 0
	}
	return t.draft.List[happening].Time
}

func (t *transcript) termAt(happening int) nlp.Term {
	if happening == timeline.Origin {
		return t.Constant(0)
	}
	return t.times[happening]
}

// timeOf makes the term of a happening's time.
func (t *transcript) timeOf(i int) nlp.Term {
	h, deadline := &t.draft.List[i], t.Deadline
	if !t.exact && deadline > t.guessAt(len(t.draft.List)-1) && !math.IsInf(deadline, 1) && t.Due.IsAmbient {
		deadline = math.Inf(1) // the next round puts the literal in its place
	}
	var time nlp.Term
	switch {
	case h.Op != nil && h.Op.IsTimed:
		return t.Constant(h.Op.Time)
	case h.IsEnd():
		time = t.Add(t.times[t.Started[h.Op.ID]], t.unknowns[h.Op.ID][h.Op.Duration])
	case len(t.Links) == 0:
		time = t.Variable(h.Time, 0, math.Inf(1), t.period)
	default:
		time = t.Variable(h.Time, math.Inf(-1), math.Inf(1), t.period)
	}
	if !math.IsInf(deadline, 1) {
		early := t.Affine(deadline-gapMargin, -1, time)
		t.AtLeastZero(early)
		t.demands = append(t.demands, demand{timeline.Want{Before: t.decided, Literal: t.Due}, early})
	}
	return time
}

func (t *transcript) follows(later, earlier nlp.Term, gap float64) {
	apart := t.Sub(later, earlier)
	if gap > 0 && !t.IsConstant(apart) {
		gap += gapMargin
	}
	t.AtLeastZero(t.Affine(-gap, 1, apart))
}

// happen states a happening's condition, and carries out its effects.
func (t *transcript) happen(i int) bool {
	h := &t.draft.List[i]
	for _, track := range h.Hinders {
		t.quiet[track.ID] = i
	}
	o := h.Op
	if o == nil {
		return t.Pass(h.Snap)
	}
	if h.Snap == o.Start && o.Action != nil {
		t.stepOf[o.ID] = t.decided
		t.begin(o, i)
	}
	t.require(&h.Numeric, t.unknowns[o.ID])
	changed := t.change(h.Snap, t.unknowns[o.ID])
	wasKept := t.rulesInForce(h.Tracks)
	if !t.Pass(h.Snap) {
		return false
	}
	for _, f := range changed {
		if v := t.MoverOf(f); v != nil && v.X == f {
			t.noteWaypoint(v, t.times[i], true)
		}
	}
	changed = append(changed, t.Task.Written(h.Logic)...)
	reads := func(c *task.Condition) bool {
		return len(changed) > 0 && slices.ContainsFunc(t.Task.Read(c, nil), func(f int) bool { return slices.Contains(changed, f) })
	}
	for _, r := range t.Rules {
		isNew := !slices.Contains(wasKept, r) && (len(r.Tracks) == 0 || slices.Contains(h.Tracks, r.Tracks[0]))
		if (isNew || reads(&r.Keeps)) && r.Guard.Holds(t.State.State, nil) {
			t.require(&r.Keeps, nil)
		}
	}
	for _, running := range t.Running {
		if running == o || reads(&running.Keeps) {
			t.requireClosure(&running.Keeps, t.unknowns[running.ID])
		}
	}
	return true
}

func (t *transcript) rulesInForce(tracks []*timeline.Track) (rules []*timeline.Rule) {
	for _, track := range tracks {
		for _, r := range track.Rules {
			if r.Guard.Holds(t.State.State, nil) && !slices.Contains(rules, r) {
				rules = append(rules, r)
			}
		}
	}
	return rules
}

func (t *transcript) notePiece(p piece) {
	for i := 0; t.exact && i < len(p.op.Params); i++ {
		p.params = append(p.params, t.term(p.op.Params[i], p.unknowns))
	}
	t.pieces = append(t.pieces, p)
}

func (t *transcript) noteWaypoint(v *timeline.Mover, time nlp.Term, jump bool) {
	t.waypoints[v.ID] = append(t.waypoints[v.ID], waypoint{time, t.placeOf(v), jump})
}

// tieWeight is the share of the cost that an exact solve may give up for shorter ways and earlier times.
const tieWeight = 3e-4

func (t *transcript) setObjective() {
	end := t.times[len(t.times)-1]
	if clock := t.Task.Clock; clock != nil {
		t.terms[clock.Index] = end
	}
	t.cost = t.term(t.Task.Cost, nil)
	t.Minimise(t.cost)
	if !t.exact {
		return
	}
	weight := tieWeight
	if !t.IsConstant(t.cost) {
		weight *= t.Size(t.cost)
	}
	weights, terms := []float64{1, weight / t.period}, []nlp.Term{t.cost, end}
	for _, p := range t.passes {
		if p.other == nil && p.from != p.to {
			weights = append(weights, weight/t.length)
			terms = append(terms, t.Apply(expr.Norm, t.Sub(p.to.x, p.from.x), t.Sub(p.to.y, p.from.y)))
		}
	}
	t.Minimise(t.Linear(0, weights, terms))
}
