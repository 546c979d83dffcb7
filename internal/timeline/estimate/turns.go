package estimate

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// turn is what it takes to get a dial from one value to another, and then to hold it there for a unit of time.
type turn struct{ time, cost, upkeep float64 }

// turning returns about the least time of a turn and its cost in the initial state.
func (e *Estimator) turning(d *dial, from, to float64) turn {
	const mostTurns = 1 << 16
	t, known := d.turns[[2]float64{from, to}]
	if !known {
		if len(d.turns) >= mostTurns {
			clear(d.turns)
		}
		t = e.integrateTurn(d, from, to, e.model.Start().Values)
		d.turns[[2]float64{from, to}] = t
	}
	return t
}

// integrateTurn follows a turn by the midpoint rule.
func (e *Estimator) integrateTurn(d *dial, from, to float64, start []float64) (t turn) {
	const parts = 8
	values := slices.Clone(start)
	for k := range parts {
		values[d.fluent] = from + (to-from)*(float64(k)+0.5)/parts
		drift, push, price := e.forces(d, math.Copysign(1, to-from), values)
		if drift+push > 0 { // else it takes a step that the estimate knows nothing of
			time := math.Abs(to-from) / parts / (drift + push)
			t.time, t.cost = t.time+time, t.cost+time*price
		}
	}
	values[d.fluent] = to
	for _, sign := range []float64{1, -1} {
		if drift, push, price := e.forces(d, sign, values); drift < 0 && push > 0 {
			t.upkeep = price * min(-drift/push, 1)
		}
	}
	return t
}

// forces returns how fast the processes turn a dial in some direction, how fast its best driver can, and what that costs
// for a unit of time.
func (e *Estimator) forces(d *dial, sign float64, values []float64) (drift, push, price float64) {
	for _, o := range d.track.Processes {
		drift += sign * o.Amount(d.fluent).Eval(values, o.Typical(1, nil))
	}
	for _, o := range d.track.Drivers {
		amount := o.Amount(d.fluent)
		unknowns := o.Utmost(amount, sign, values)
		rate := sign * amount.Eval(values, unknowns)
		if !(rate > push) {
			continue
		}
		after := slices.Clone(values)
		for _, f := range e.model.Task.Written(o.Flow) {
			if e.model.IsTally(f) {
				after[f] += o.Amount(f).Eval(values, unknowns)
			}
		}
		if push, price = rate, e.model.Task.Cost.Eval(after, nil)-e.model.Task.Cost.Eval(values, nil); math.IsNaN(price) {
			price = 0
		}
	}
	return drift, push, price
}

// tariff says that from some time on, turning a dial costs a multiple of what it did at first.
type tariff struct{ from, factor float64 }

func (e *Estimator) findTariffs(d *dial) {
	state := e.model.Start().Clone()
	price := func() float64 {
		_, _, up := e.forces(d, 1, state.Values)
		_, _, down := e.forces(d, -1, state.Values)
		return up + down
	}
	first := price()
	d.tariffs = []tariff{{0, 1}}
	for _, literal := range e.model.Ambient {
		if task.Apply(literal.Logic, nil, state); first != 0 && slices.Contains(literal.Tracks, d.track) {
			d.tariffs = append(d.tariffs, tariff{literal.Op.Time, price() / first})
		}
	}
}

// weighted returns the time between two moments, with each part counted by its tariff.
func (d *dial) weighted(from, to float64) (sum float64) {
	for _, t := range slices.Backward(d.tariffs) {
		if t.from < to {
			sum, to = sum+t.factor*(to-max(t.from, from)), max(t.from, from)
		}
	}
	return sum
}

// bill is a stretch of a dial that ends in a turn. Until then it pays a share of the upkeep.
type bill struct {
	*dial
	from, to int
	turn
	share float64
}

// fees returns the cost of the dials as scheduled. A turn comes at the end of its stretch.
func (e *Estimator) fees() (sum float64) {
	for _, b := range e.bills {
		from, to := e.timeOf(b.from), e.timeOf(b.to)
		if b.time > 0 {
			sum += b.cost * b.weighted(max(to-b.time, 0), to) / b.time
		}
		sum += b.upkeep * b.weighted(from, max(to-b.time, from)) * b.share
	}
	return sum
}

// dialBends returns one for the middle of each long wait of a dial that drifts, so that it can rest before it is turned.
func (e *Estimator) dialBends() (bends []timeline.Happening) {
	const roomy = 10 // in separations
	for _, d := range e.dials {
		last := 0.0
		for _, h := range e.list {
			if slices.Contains(h.Tracks, d.track) && len(d.track.Processes) > 0 {
				if h.Time-last > roomy*e.model.Separation && !h.IsEnd() {
					bends = append(bends, timeline.Happening{Snap: d.track.Bend, Time: (last + h.Time) / 2})
				}
				last = h.Time
			}
		}
	}
	return bends
}
