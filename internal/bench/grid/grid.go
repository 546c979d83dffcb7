// Package grid restates a problem with one moving point as plain PDDL on a square grid, which is
// the paper's baseline Metric-FF⁺, and lifts plans on the grid back to the problem.
package grid

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// ErrUnsupported marks a problem that has no form on a grid.
var ErrUnsupported = errors.New("the problem cannot be put on a grid")

func unsupportedf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

// Grid is a task with its point confined to the nodes of a grid, of which the start is one.
type Grid struct {
	task      *task.Task
	simulator *task.Simulator
	start     task.State
	// mover is the action that has real parameters; x and y are the fluents that it steers.
	mover *task.Action
	x, y  int
	step  float64
	// The start is the node origin, of columns × rows.
	origin        node
	columns, rows int
	moves         []move
}

type node struct{ column, row int }

// CheckStep refuses a step that no grid can have.
func CheckStep(step float64) error {
	if step <= 0 || math.IsNaN(step) || math.IsInf(step, 1) {
		return errors.New("the step must be finite and positive")
	}
	return nil
}

// New lays a grid with the given step over the problem's regions, with one more step on each side.
func New(ctx context.Context, model *pddl.Model, step float64) (*Grid, error) {
	if err := CheckStep(step); err != nil {
		return nil, err
	}
	t, err := task.Ground(ctx, model)
	if err != nil {
		return nil, err
	}
	g := &Grid{task: t, simulator: t.NewSimulator(), step: step}
	if err := g.findPoint(); err != nil {
		return nil, err
	}
	if err := g.layOut(); err != nil {
		return nil, err
	}
	return g, g.findMoves()
}

func (g *Grid) findPoint() error {
	t := g.task
	if t.IsDurative() {
		return unsupportedf("it has durative actions")
	}
	for _, action := range t.Actions {
		if len(action.Params) > 0 && g.mover != nil {
			return unsupportedf("both %s and %s have real parameters", t.ActionName(g.mover), t.ActionName(action))
		} else if len(action.Params) > 0 {
			g.mover = action
		}
	}
	if g.mover == nil {
		return unsupportedf("no action has real parameters")
	}
	var steered []int
	for i, fluent := range t.Fluents {
		if fluent.Role == task.Guarded {
			steered = append(steered, i)
		}
	}
	if len(steered) != 2 {
		return unsupportedf("its conditions depend on %d changing fluents, rather than on the two of a point", len(steered))
	}
	g.x, g.y = steered[0], steered[1]
	orient := func(c *task.Condition) {
		if slices.ContainsFunc(c.Memberships, func(m task.Membership) bool { return m.X.Reads(expr.Fluent, steered[1]) }) {
			g.x, g.y = steered[1], steered[0]
		}
	}
	t.Goal.Walk(orient)
	for _, action := range t.Actions {
		action.Pre.Walk(orient)
	}
	if !g.simulator.Start(&g.start) || math.IsNaN(g.start.Values[g.x]+g.start.Values[g.y]) {
		return unsupportedf("the point has no valid place at the start")
	}
	return nil
}

func (g *Grid) position(s task.State) geom.Point {
	return geom.Point{X: s.Values[g.x], Y: s.Values[g.y]}
}

func (g *Grid) layOut() error {
	const mostNodes = 250_000
	start := g.position(g.start)
	box := geom.BoxOf(start)
	for _, object := range g.task.Model.Objects {
		if object.Shape != nil {
			box = box.Union(object.Shape.Box())
		}
	}
	steps := func(length float64) float64 { return math.Floor(length/g.step) + 1 }
	west, south := steps(start.X-box.Min.X), steps(start.Y-box.Min.Y)
	columns, rows := west+1+steps(box.Max.X-start.X), south+1+steps(box.Max.Y-start.Y)
	if columns*rows > mostNodes {
		return fmt.Errorf("a step of %v gives a grid of more than %d nodes", g.step, mostNodes)
	}
	g.origin, g.columns, g.rows = node{int(west), int(south)}, int(columns), int(rows)
	return nil
}

// stateAt sets into to the initial state with the point at the node.
func (g *Grid) stateAt(at node, into *task.State) {
	into.CopyFrom(g.start)
	into.Values[g.x] += float64(at.column-g.origin.column) * g.step
	into.Values[g.y] += float64(at.row-g.origin.row) * g.step
}
