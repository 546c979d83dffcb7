package temporal

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// edit changes a copy of the current draft. It returns nil if it does not apply.
type edit struct {
	name  string
	apply func(a *annealer, draft []wish) []wish
}

var edits = [...]edit{
	{"shift", (*annealer).shift},
	{"swap", (*annealer).swap},
	{"substitute", (*annealer).substitute},
	{"redo objects", (*annealer).redoObjects},
	{"redo stretch", (*annealer).redoStretch},
	{"drop", (*annealer).drop},
	{"insert", (*annealer).insert},
	{"resize", (*annealer).resize},
}

// pick returns the place of a deed or a chore, half the time one on a critical path, or -1.
func (a *annealer) pick(draft []wish) int {
	if a.random.IntN(2) == 0 {
		if i := a.pickWhere(draft, func(_ int, w *wish) bool { return w.role != means && w.critical }); i >= 0 {
			return i
		}
	}
	return a.pickWhere(draft, func(_ int, w *wish) bool { return w.role != means })
}

func (a *annealer) pickWhere(draft []wish, suits func(i int, w *wish) bool) int {
	var places []int
	for i := range draft {
		if suits(i, &draft[i]) {
			places = append(places, i)
		}
	}
	if places == nil {
		return -1
	}
	return places[a.random.IntN(len(places))]
}

func (a *annealer) objects(w *wish) []pddl.ObjectID { return a.operators[w.operator].Objects }

// rareObject returns one of a move's objects, and the fewer moves name one the likelier it is. A load is so preferred
// to the vehicle that carries it.
func (a *annealer) rareObject(draft []wish, w *wish) (rare pddl.ObjectID, ok bool) {
	least := math.Inf(1)
	for _, object := range a.objects(w) {
		count := 0.0
		for i := range draft {
			if slices.Contains(a.objects(&draft[i]), object) {
				count++
			}
		}
		if key := count * count * a.random.ExpFloat64(); key < least {
			rare, least, ok = object, key, true
		}
	}
	return rare, ok
}

// revision gathers changes to a draft by the places that it had at first.
type revision struct {
	draft   []wish
	removed []bool
	// inserted holds what goes before each place, and at the end.
	inserted map[int][]wish
}

func revise(draft []wish) *revision {
	return &revision{draft: draft, removed: make([]bool, len(draft)), inserted: map[int][]wish{}}
}

// remove takes out a wish with its means.
func (r *revision) remove(place int) {
	for i := range r.draft[:place+1] {
		r.removed[i] = r.removed[i] || i == place || r.draft[i].owner == place
	}
}

// insert puts a wish before the one at a place and the means that lead up to that.
func (r *revision) insert(place int, w wish) {
	for place > 0 && r.draft[place-1].role == means {
		place--
	}
	r.inserted[place] = append(r.inserted[place], w)
}

func (r *revision) result() []wish {
	revised := make([]wish, 0, len(r.draft)+len(r.inserted))
	for i, w := range r.draft {
		if revised = append(revised, r.inserted[i]...); !r.removed[i] {
			revised = append(revised, w)
		}
	}
	return append(revised, r.inserted[len(r.draft)]...)
}

// room returns the first and the last place to which a wish can go and still follow the deeds that are there for it,
// and precede the one that it is there for. What was true at first can be had again, and binds nothing.
func (a *annealer) room(draft []wish, place int) (first, last int) {
	binds := func(w *wish) bool {
		return w.role == deed && w.target != nil && !a.estimator.Meets(a.task.Init, w.target)
	}
	for i := range draft[:place] {
		if draft[i].user == place && binds(&draft[i]) {
			first = i + 1
		}
	}
	if binds(&draft[place]) {
		return first, draft[place].user
	}
	return first, len(draft)
}

// placeIn returns one from first to last, half the time near a given one.
func (a *annealer) placeIn(first, last, near int) int {
	if a.random.IntN(2) == 0 {
		const spread = 4
		return min(max(near+int(math.Round(spread*a.breadth*a.random.NormFloat64())), first), last)
	}
	return first + a.random.IntN(last-first+1)
}

// shift moves a wish: to some place, or to the first chance between two. Half the time, so do the deeds of one of its objects.
func (a *annealer) shift(draft []wish) []wish {
	i := a.pick(draft)
	if i < 0 {
		return nil
	}
	if object, ok := a.rareObject(draft, &draft[i]); ok && a.random.IntN(2) == 0 {
		return a.relocate(draft, a.deedsOf(draft, i, object), nil)
	}
	first, last := a.room(draft, i)
	r, w, to := revise(draft), draft[i], a.placeIn(first, last, i)
	r.remove(i)
	if w.insists = a.random.IntN(2) == 0 || w.role == chore; w.insists && a.random.IntN(2) == 0 {
		r.insert(last, w)
		w.floats = true
	}
	r.insert(to, w)
	return r.result()
}

// deedsOf returns the places of some deeds and chores near a given one, which name an object.
func (a *annealer) deedsOf(draft []wish, place int, objects ...pddl.ObjectID) (places []int) {
	const most = 4
	for i := range draft {
		names := !slices.ContainsFunc(objects, func(o pddl.ObjectID) bool { return !slices.Contains(a.objects(&draft[i]), o) })
		if names && draft[i].role != means {
			places = append(places, i)
		}
	}
	for len(places) > most {
		if place-places[0] > places[len(places)-1]-place {
			places = places[1:]
		} else {
			places = places[:len(places)-1]
		}
	}
	return places
}

// relocate moves the wishes at some places elsewhere in the same order, after a change to each unless that is nil.
func (a *annealer) relocate(draft []wish, places []int, change func(w *wish)) []wish {
	r := revise(draft)
	first, _ := a.room(draft, places[0])
	_, last := a.room(draft, places[len(places)-1])
	const stay, together, scatter, float = 0, 1, 2, 3
	how := 1 + a.random.IntN(float)
	if change != nil {
		how = a.random.IntN(float + 1)
	}
	to := a.placeIn(first, last, places[0])
	from := to
	for k, i := range places {
		w := draft[i]
		if r.remove(i); change != nil {
			change(&w)
		}
		w.insists = true
		switch {
		case how == stay:
			to = i
		case how == float:
			floating := w
			floating.floats = true
			r.insert(from, floating)
			fallthrough
		case how == scatter && k > 0:
			to += a.random.IntN(1 + (last-to)/(len(places)-k))
		}
		r.insert(to, w)
	}
	return r.result()
}

// swap exchanges two wishes, or reverses the order of those between them that name one object.
func (a *annealer) swap(draft []wish) []wish {
	i := a.pick(draft)
	if i < 0 || len(a.objects(&draft[i])) == 0 {
		return nil
	}
	object := a.objects(&draft[i])[a.random.IntN(len(a.objects(&draft[i])))]
	names := func(_ int, w *wish) bool { return w.role != means && slices.Contains(a.objects(w), object) }
	j := a.pickWhere(draft, names)
	if j == i {
		return nil
	}
	places := []int{min(i, j), max(i, j)}
	if a.random.IntN(2) == 0 {
		places = places[:0]
		for k := min(i, j); k <= max(i, j); k++ {
			if names(k, &draft[k]) {
				places = append(places, k)
			}
		}
	}
	r := revise(draft)
	for k, place := range places {
		w := draft[places[len(places)-1-k]]
		w.insists = true
		r.remove(place)
		r.insert(place, w)
	}
	return r.result()
}

// substitute has another object take one's part in the deeds of a third, as when a load goes by another vehicle.
func (a *annealer) substitute(draft []wish) []wish {
	i := a.pick(draft)
	if i < 0 {
		return nil
	}
	op := &a.operators[draft[i].operator]
	kept, ok := a.rareObject(draft, &draft[i])
	if !ok {
		return nil
	}
	const attempts = 12
	for range attempts {
		v := op.Schema.Parameters[a.random.IntN(len(op.Schema.Parameters))]
		if v.Real {
			continue
		}
		old, other := op.Objects[v.Slot], v.Objects[a.random.IntN(len(v.Objects))]
		if old == other || old == kept && len(op.Objects) > 1 || a.twin(draft[i].operator, old, other) == noMove {
			continue
		}
		return a.relocate(draft, a.deedsOf(draft, i, kept, old), func(w *wish) {
			if twin := a.twin(w.operator, old, other); twin != noMove {
				w.operator, w.target = twin, nil
			}
		})
	}
	return nil
}

type twinKey struct {
	schema  *pddl.Action
	kind    kind
	objects string
}

// twin returns the operator that has another object in place of one, or noMove.
func (a *annealer) twin(id int32, old, other pddl.ObjectID) int32 {
	key := func(op *operator, old, other pddl.ObjectID) twinKey {
		var objects []byte
		for _, o := range op.Objects {
			if o == old {
				o = other
			}
			objects = binary.LittleEndian.AppendUint32(objects, uint32(o))
		}
		return twinKey{op.Schema, op.kind, string(objects)}
	}
	if a.twins == nil {
		a.twins = map[twinKey]int32{}
		for _, id := range a.relevant {
			a.twins[key(&a.operators[id], 0, 0)] = id
		}
	}
	a.meter.Charge(10)
	if twin, exists := a.twins[key(&a.operators[id], old, other)]; exists {
		return twin
	}
	return noMove
}

// redoObjects takes out all that names a few objects, and puts the goals that are then lost at random places.
func (a *annealer) redoObjects(draft []wish) []wish {
	const most = 3
	r, near := revise(draft), 0
	for range 1 + a.random.IntN(most)*a.random.IntN(2) {
		if near = a.pick(draft); near < 0 {
			return nil
		}
		object, ok := a.rareObject(draft, &draft[near])
		r.remove(near)
		for i := range draft {
			if ok && draft[i].role != means && slices.Contains(a.objects(&draft[i]), object) {
				r.remove(i)
			}
		}
	}
	for _, w := range a.lostGoals(r) {
		r.insert(a.placeIn(0, len(draft), near), w)
	}
	return r.result()
}

// lostGoals returns a wish for each goal whose deed is removed, in random order.
func (a *annealer) lostGoals(r *revision) (lost []wish) {
	for i, w := range r.draft {
		if r.removed[i] && w.role == deed && w.user == len(r.draft) && w.target != nil {
			lost = append(lost, goalWish(w.target))
		}
	}
	a.random.Shuffle(len(lost), func(i, j int) { lost[i], lost[j] = lost[j], lost[i] })
	return lost
}

func goalWish(target heuristic.Target) wish {
	return wish{move: move{operator: noMove}, role: deed, target: target}
}

// redoStretch takes out a run of wishes, or all from some place on. It asks for the goals that are then lost one by
// one, or all at once.
func (a *annealer) redoStretch(draft []wish) []wish {
	if len(draft) == 0 {
		return nil
	}
	length := int(math.Ceil(math.Pow(float64(2*len(draft)), a.random.Float64())))
	from := max(a.random.IntN(len(draft)+length-1)-length+1, 0)
	to := min(from+length, len(draft))
	r := revise(draft)
	for i := from; i < to; i++ {
		r.removed[i] = true
	}
	lost := a.lostGoals(r)
	if len(lost) > 1 && a.random.IntN(2) == 0 {
		var all heuristic.Target
		for _, w := range lost {
			all = append(all, w.target...)
		}
		slices.Sort(all)
		all = slices.Compact(all)
		a.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		lost = []wish{goalWish(all)}
	}
	r.inserted[from] = lost
	return r.result()
}

// drop takes out a wish, or only its means, and leaves it to the build to make up for that.
func (a *annealer) drop(draft []wish) []wish {
	if len(draft) == 0 {
		return nil
	}
	r, i := revise(draft), a.random.IntN(len(draft))
	r.remove(draft[i].owner)
	r.removed[draft[i].owner] = draft[i].role != means
	return r.result()
}

// insert adds a step that no goal asks for, which may earn something or speed others up.
func (a *annealer) insert(draft []wish) []wish {
	if len(a.extras) == 0 {
		return a.pass()
	}
	r, id := revise(draft), a.extras[a.random.IntN(len(a.extras))]
	w := wish{move: move{operator: id}, role: chore, insists: true}
	if a.operators[id].timing == chosen {
		w.duration = math.Exp(unboundedSpread * a.random.Float64())
	}
	place := a.random.IntN(len(draft) + 1)
	r.insert(len(draft), w)
	w.floats = true
	r.insert(place, w)
	return r.result()
}

// pass is for an edit that does not apply to the task. It is charged some work, so that it seldom comes up.
func (a *annealer) pass() []wish {
	const idle = 2000
	a.meter.Charge(idle)
	return nil
}

// resize scales a chosen duration.
func (a *annealer) resize(draft []wish) []wish {
	i := a.pickWhere(draft, func(_ int, w *wish) bool { return w.duration > 0 })
	if i < 0 {
		return a.pass()
	}
	const decades = 3
	draft[i].duration *= math.Exp(a.random.NormFloat64() * math.Pow(10, -decades*a.random.Float64()))
	return draft
}

func (s *space) findExtras() (extras []int32) {
	read := make([]bool, len(s.task.Fluents))
	note := func(leaf *expr.Expr) {
		if leaf.Op == expr.Fluent {
			read[leaf.Index] = true
		}
	}
	eachUpdate := func(op *operator, visit func(u task.Update)) {
		for _, e := range op.Effects {
			for _, u := range e.Updates {
				visit(u)
			}
		}
	}
	for i := range s.operators {
		op := &s.operators[i]
		for _, c := range op.Pre.Comparisons {
			if c.Expr.Has(expr.Param) {
				c.Expr.Leaves(note)
			}
		}
		eachUpdate(op, func(u task.Update) {
			if s.task.Fluents[u.Fluent].Role == task.Costing {
				u.Amount.Leaves(note)
			}
		})
	}
	for i := range s.operators {
		op, matters := &s.operators[i], !s.rising && s.costs[i] == 0
		eachUpdate(op, func(u task.Update) { matters = matters || read[u.Fluent] })
		if matters && op.kind != stepEnd {
			extras = append(extras, int32(i))
		}
	}
	return extras
}
