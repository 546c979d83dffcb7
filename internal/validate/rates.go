package validate

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// rate is a ground continuous effect.
type rate struct {
	key    string
	effect *pddl.Effect
	scope  *scope
	// step is nil for a rate of a process, which then has the conditions of the `when`s round it.
	step       *activity
	process    *process
	conditions []*pddl.Formula
	// reads holds the keys of the fluents that the rate reads and that may flow.
	reads []string
}

// groundRates appends a rate like the given one for each of the continuous effects.
func (s *scope) groundRates(rates []*rate, effects []*pddl.Effect, like rate) []*rate {
	for _, effect := range effects {
		switch own := like; {
		case effect.Kind == pddl.ForEach:
			s.search(effect.Variables, nil, true, func() bool {
				rates = s.groundRates(rates, effect.Parts, like)
				return false
			})
		case effect.Kind != pddl.When:
			own.key, own.effect, own.scope = string(s.key(effect.Atom)), effect, s.at(1)
			for input := range fluentsIn(effect.Amount) {
				if s.flows[input.Atom.Symbol] {
					own.reads = append(own.reads, string(s.key(input.Atom)))
				}
			}
			rates = append(rates, &own)
		case like.step == nil:
			own.conditions = append(slices.Clip(like.conditions), effect.Condition)
			rates = s.groundRates(rates, effect.Parts, own)
		case s.enables(effect): // by a test at the start, which nothing changes
			rates = s.groundRates(rates, effect.Parts, like)
		}
	}
	return rates
}

// unit is the time over which the effect's amount is the change: `#t` stands for a step's whole duration.
func (c *rate) unit() float64 {
	if c.step != nil {
		return c.step.Duration
	}
	return 1
}

// amount is the signed change over the unit of time in the current state, or NaN.
func (c *rate) amount() float64 {
	if c.effect.Kind == pddl.Decrease {
		return -c.scope.number(c.effect.Amount)
	}
	return c.scope.number(c.effect.Amount)
}

// check returns a failure unless the rate and its fluent are both defined, and otherwise the amount.
func (c *rate) check() (amount float64, failure *Failure) {
	amount = c.amount()
	if _, defined := c.scope.state.values[c.key]; math.IsNaN(amount) {
		failure = c.scope.undefinedEffect(c.key, c.effect.Amount)
	} else if !defined {
		failure = noValueToChange(c.scope.model, c.key)
	}
	if failure != nil && c.step != nil {
		c.scope.step = c.step.number
	} else if failure != nil {
		failure.Reason = fmt.Sprintf("in the process %s, %s", c.process.name, failure.Reason)
	}
	return amount, failure
}

// drive is the rates in force, parted into those that stay the same and those that read what moves.
type drive struct {
	steady []*rate
	// amounts has that of each steady rate.
	amounts []float64
	varying []*rate
}

func (d *drive) isIdle() bool { return len(d.steady)+len(d.varying) == 0 }

// gather finds the rates in force in the current state.
func (r *replay) gather(steps []*activity, frozen bool) *Failure {
	all := r.rates[:0]
	for _, a := range steps {
		all = append(all, a.rates...)
	}
	all = r.appendProcessRates(all)
	d := &r.drive
	r.rates, d.steady, d.amounts, d.varying = all, d.steady[:0], d.amounts[:0], d.varying[:0]
	var waiting []*rate
	for _, c := range all {
		amount, failure := c.check()
		switch {
		case failure != nil:
			return failure
		case len(c.reads) > 0 && !frozen:
			waiting = append(waiting, c)
		case amount != 0:
			d.steady, d.amounts = append(d.steady, c), append(d.amounts, amount)
		}
	}
	if len(waiting) > 0 {
		d.sort(waiting)
	}
	return nil
}

// sort places the rates that read fluents which may flow. A fluent moves if one of its rates is not zero, or varies.
func (d *drive) sort(waiting []*rate) {
	moves := map[string]bool{}
	for _, c := range d.steady {
		moves[c.key] = true
	}
	for _, c := range waiting {
		moves[c.key] = moves[c.key] || c.amount() != 0
	}
	for count := -1; count != len(waiting); {
		count = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(c *rate) bool {
			varies := slices.ContainsFunc(c.reads, func(key string) bool { return moves[key] })
			if varies {
				d.varying, moves[c.key] = append(d.varying, c), true
			}
			return varies
		})
	}
	for _, c := range waiting {
		if amount := c.amount(); amount != 0 {
			d.steady, d.amounts = append(d.steady, c), append(d.amounts, amount)
		}
	}
}

func flowingFunctions(model *pddl.Model) []bool {
	flows := make([]bool, len(model.Functions))
	var continuous []*pddl.Effect
	for _, process := range model.Processes {
		continuous = append(continuous, process.Phases[atStart].Effects...)
	}
	for _, action := range model.Actions {
		if action.Durative {
			continuous = append(continuous, action.Phases[overAll].Effects...)
		}
	}
	for e := range pddl.Within[*pddl.Effect](continuous...) {
		if e.Amount != nil {
			flows[e.Atom.Symbol] = true
		}
	}
	return flows
}
