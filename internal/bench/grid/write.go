package grid

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

//go:embed domain.pddl
var domainTemplate string

// arrival is the last action of every plan whose goal has a place, and arrived the fact that it gives.
// Every other action needs that fact to be false.
const arrival, arrived = "arrive", "arrived"

// writer collects the entries of domain.pddl, and the problem's objects and initial facts.
type writer struct {
	*Grid
	Facts, Places  []string
	Moves, Actions []schema

	objects, init strings.Builder
	// placeOf names the place of each set of nodes, and guard is needed by every action.
	placeOf map[string]string
	guard   string
}

// schema is an action of domain.pddl. Needs and Gives are literals, each after a space.
type schema struct {
	Name, Place, Needs, Gives, Cost string
	East, North                     int
}

// PDDL returns the domain and the problem on the grid.
func (g *Grid) PDDL() (domain, problem string, err error) {
	w := &writer{Grid: g, Facts: []string{arrived}, placeOf: map[string]string{}}
	for f := range g.task.Facts {
		w.Facts = append(w.Facts, g.factName(task.Fact(f)))
		if g.start.Facts.Has(task.Fact(f)) {
			fmt.Fprintf(&w.init, "    (holds %s)\n", g.factName(task.Fact(f)))
		}
	}
	goal, err := w.addGoal()
	if err != nil {
		return "", "", err
	}
	if err := w.addActions(); err != nil {
		return "", "", err
	}
	w.addAxis("x", "column", g.columns)
	w.addAxis("y", "row", g.rows)
	fmt.Fprintf(&w.init, "    (at-node x%d y%d)\n", g.origin.column, g.origin.row)
	for _, m := range g.moves {
		needs := w.literals(g.mover.Pre.True, g.mover.Pre.False) + w.guard
		w.Moves = append(w.Moves, schema{Name: m.name, East: m.east, North: m.north, Needs: needs, Cost: costText(m.cost)})
		for _, at := range g.blockedNodes(m) {
			fmt.Fprintf(&w.init, "    (blocked-%s x%d y%d)\n", m.name, at.column, at.row)
		}
	}
	var text strings.Builder
	if err := template.Must(template.New("").Parse(domainTemplate)).Execute(&text, w); err != nil {
		return "", "", err
	}
	return text.String(), fmt.Sprintf("; The grid has a step of %s.\n(define (problem %s)\n  (:domain grid)\n  (:objects\n%s  )\n"+
		"  (:init\n%s    (= (total-cost) 0))\n  (:goal (and%s))\n  (:metric minimize (total-cost)))\n",
		plan.Number(g.step), plainName("on grid "+g.task.Model.Problem), &w.objects, &w.init, goal), nil
}

func (w *writer) addAxis(axis, typeName string, count int) {
	for i := range count {
		fmt.Fprintf(&w.objects, "    %s%d - %s\n", axis, i, typeName)
		if i > 0 {
			fmt.Fprintf(&w.init, "    (next-%[1]s %[1]s%[2]d %[1]s%[3]d)\n", axis, i-1, i)
		}
	}
}

func (w *writer) addGoal() (literals string, err error) {
	goal := &w.task.Goal
	place, err := w.addPlace(goal, "the goal")
	literals = w.literals(goal.True, goal.False)
	if place != "" {
		w.guard = " (not (holds " + arrived + "))"
		w.Actions = append(w.Actions, schema{Name: arrival, Place: place, Needs: literals, Gives: " (holds " + arrived + ")", Cost: "0"})
		literals = w.Actions[0].Gives
	}
	return literals, err
}

func (w *writer) addActions() error {
	for _, action := range w.task.Actions {
		if action == w.mover || len(action.Effects) == 0 {
			continue
		}
		name, effect := w.task.ActionName(action), &action.Effects[0]
		cost := expr.Sub(effect.ValueAfter(w.task.Cost), w.task.Cost)
		switch {
		case len(action.Effects) > 1 || !effect.When.IsEmpty():
			return unsupportedf("%s has conditional effects", name)
		case slices.ContainsFunc(effect.Updates, func(u task.Update) bool { return u.Fluent == w.x || u.Fluent == w.y }):
			return unsupportedf("both %s and %s move the point", w.task.ActionName(w.mover), name)
		case cost.Op != expr.Const || cost.Value < 0:
			return unsupportedf("the cost of %s varies or is negative", name)
		}
		place, err := w.addPlace(&action.Pre, name)
		if err != nil {
			return err
		}
		w.Actions = append(w.Actions, schema{
			Name: w.actionName(action), Place: place, Cost: costText(cost.Value),
			Needs: w.literals(action.Pre.True, action.Pre.False) + w.guard, Gives: w.literals(effect.Add, effect.Delete),
		})
	}
	return nil
}

// addPlace names the nodes at which the numeric part of a condition holds, or returns "" if it has none.
func (w *writer) addPlace(c *task.Condition, owner string) (string, error) {
	where := task.Condition{Comparisons: c.Comparisons, Memberships: c.Memberships, Choices: c.Choices}
	if where.IsEmpty() {
		return "", nil
	}
	readsFacts := false
	where.Walk(func(part *task.Condition) { readsFacts = readsFacts || len(part.True)+len(part.False) > 0 })
	if readsFacts {
		return "", unsupportedf("%s has a disjunction of facts", owner)
	}
	var state task.State
	rowsOf := make([][]int, w.columns)
	for i := range w.columns * w.rows {
		at := node{i / w.rows, i % w.rows}
		if w.stateAt(at, &state); where.Holds(state, nil) {
			rowsOf[at.column] = append(rowsOf[at.column], at.row)
		}
	}
	key := fmt.Sprint(rowsOf)
	if w.placeOf[key] == "" {
		w.placeOf[key] = fmt.Sprintf("place%d", len(w.Places)+1)
		w.Places = append(w.Places, w.placeOf[key])
		w.addPatches(w.placeOf[key], rowsOf)
	}
	return w.placeOf[key], nil
}

// addPatches makes one patch of each run of columns that have the same rows.
func (w *writer) addPatches(place string, rowsOf [][]int) {
	patch := ""
	for column, rows := range rowsOf {
		if len(rows) == 0 {
			continue
		}
		if column == 0 || !slices.Equal(rows, rowsOf[column-1]) {
			patch = fmt.Sprintf("%s-from-x%d", place, column)
			fmt.Fprintf(&w.objects, "    %s - patch\n", patch)
			fmt.Fprintf(&w.init, "    (part-of %s %s)\n", patch, place)
			for _, row := range rows {
				fmt.Fprintf(&w.init, "    (covers-y %s y%d)\n", patch, row)
			}
		}
		fmt.Fprintf(&w.init, "    (covers-x %s x%d)\n", patch, column)
	}
}

func (w *writer) literals(holding, failing []task.Fact) string {
	var text strings.Builder
	for _, f := range holding {
		fmt.Fprintf(&text, " (holds %s)", w.factName(f))
	}
	for _, f := range failing {
		fmt.Fprintf(&text, " (not (holds %s))", w.factName(f))
	}
	return text.String()
}

func costText(cost float64) string { return plan.Number(plan.RoundCost(cost)) }

func (g *Grid) factName(f task.Fact) string {
	return plainName(fmt.Sprintf("f%d %s", f, g.task.Facts[f]))
}

func (g *Grid) actionName(a *task.Action) string {
	return plainName(fmt.Sprintf("a%d %s", a.ID, g.task.ActionName(a)))
}

// plainName joins the runs of letters and digits with hyphens, into a name that any planner reads.
func plainName(text string) string {
	const longest = 80
	name := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	return name[:min(len(name), longest)]
}
