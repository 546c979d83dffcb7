package grid

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// direction leads to a neighbouring node.
type direction struct {
	name        string
	east, north int
}

var directions = [...]direction{
	{"east", 1, 0}, {"west", -1, 0}, {"north", 0, 1}, {"south", 0, -1},
	{"north-east", 1, 1}, {"north-west", -1, 1}, {"south-east", 1, -1}, {"south-west", -1, -1},
}

// move is a step of the mover that, repeated so many times, leads in a direction.
type move struct {
	direction
	step    task.Step
	repeats int
	cost    float64
}

// findMoves gives each direction its parameters. A move that the bounds do not allow in one step
// is split into equal ones.
func (g *Grid) findMoves() error {
	const mostRepeats, mostParams = 100, 4
	if len(g.mover.Params) > mostParams {
		return unsupportedf("%s has more than %d real parameters", g.task.ActionName(g.mover), mostParams)
	}
	for _, d := range directions {
		m, found := move{}, false
		for repeats := 1; repeats <= mostRepeats && !found; repeats++ {
			m, found = g.findMove(d, repeats)
		}
		if !found {
			return unsupportedf("%s does not lead %s with any parameters that are 0, 1 or the step", g.task.ActionName(g.mover), d.name)
		}
		if m.cost < 0 {
			return unsupportedf("%s lowers the cost", g.task.ActionName(g.mover))
		}
		g.moves = append(g.moves, m)
	}
	return nil
}

// findMove tries each parameter at 0, at 1 and at plus and minus the length, which covers a velocity
// with a duration, and a displacement.
func (g *Grid) findMove(d direction, repeats int) (move, bool) {
	length := g.step / float64(repeats)
	values := [...]float64{0, 1, length, -length}
	// The bare effects are tried, since an obstacle or a precondition may rule the move out at the start.
	bare := *g.mover
	bare.Phases = []task.Phase{{Effects: g.mover.Effects}}
	simulator := (&task.Task{Fluents: g.task.Fluents}).NewSimulator()
	var after task.State
	for code := range 1 << (2 * len(bare.Params)) {
		params := make([]float64, len(bare.Params))
		for i := range params {
			params[i] = values[code>>(2*i)%len(values)]
		}
		if simulator.Apply(g.start, task.Step{Action: &bare, Params: params}, &after) && g.leads(g.start, after, d, length) {
			cost := g.task.Cost.Eval(after.Values, nil) - g.task.Cost.Eval(g.start.Values, nil)
			return move{d, task.Step{Action: g.mover, Params: params}, repeats, cost * float64(repeats)}, true
		}
	}
	return move{}, false
}

// leads reports whether the change of state is a move by that length, and leaves the facts alone.
func (g *Grid) leads(before, after task.State, d direction, length float64) bool {
	wanted := g.position(before).Add(geom.Point{X: float64(d.east), Y: float64(d.north)}.Scale(length))
	return g.position(after).Distance(wanted) <= 1e-9*length && slices.Equal(before.Facts, after.Facts)
}

// blockedNodes lists the nodes from which the move is not allowed or fires an event, while the facts
// are the initial ones and those that the mover needs.
func (g *Grid) blockedNodes(m move) (nodes []node) {
	var before, after task.State
	for i := range g.columns * g.rows {
		from := node{i / g.rows, i % g.rows}
		g.stateAt(from, &before)
		for _, f := range g.mover.Pre.True {
			before.Facts.Add(f)
		}
		for _, f := range g.mover.Pre.False {
			before.Facts.Remove(f)
		}
		isClear := true
		for repeat := 0; repeat < m.repeats && isClear; repeat++ {
			isClear = g.simulator.Apply(before, m.step, &after) && len(g.simulator.Fired()) == 0 &&
				g.leads(before, after, m.direction, g.step/float64(m.repeats))
			before, after = after, before
		}
		if !isClear {
			nodes = append(nodes, from)
		}
	}
	return nodes
}
