package validate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// process is a ground process that has been active.
type process struct {
	name  string
	rates []*rate
}

// process returns the ground process under the scope's binding.
func (s *scope) process(schema *pddl.Action) *process {
	key := s.startTest(schema.Phases[atStart].Condition)
	p := s.processes[key]
	if p == nil {
		p = &process{name: s.groundName(schema)}
		perUnit := s.at(1)
		perUnit.reals = []float64{1}
		p.rates, s.processes[key] = perUnit.groundRates(nil, schema.Phases[atStart].Effects, rate{process: p}), p
	}
	return p
}

// appendProcessRates appends the rates of the processes whose conditions hold.
func (r *replay) appendProcessRates(rates []*rate) []*rate {
	r.conditional = r.conditional[:0]
	for w, s := range r.suspects(processWatch) {
		s.search(w.free, w.formula, true, func() bool {
			if !s.holds(w.formula) {
				return false
			}
			for _, c := range s.process(w.schema).rates {
				if len(c.conditions) > 0 {
					r.conditional = append(r.conditional, c)
				}
				if !slices.ContainsFunc(c.conditions, func(f *pddl.Formula) bool { return !c.scope.holds(f) }) {
					rates = append(rates, c)
				}
			}
			return false
		})
	}
	return rates
}

// nextSwitch returns the process that first starts, stops or changes its effects in the stretch, and that
// moment, or "" and 1.
func (r *replay) nextSwitch() (name string, moment float64) {
	moment = 1
	if len(r.before) == 0 {
		return "", moment
	}
	flipsSooner := func(s *scope, condition *pddl.Formula) bool {
		// The rates went by the state at the start, with which a sweep may disagree by a rounding.
		next := !s.at(0).holds(condition)
		during := s.sweep(condition, next, asWritten)
		if len(during) == 0 || during[0].t > moment {
			return false
		}
		at := s.firingMoment(condition, next, during[:2])
		sooner := at < moment || at == moment && name == ""
		moment = min(moment, at)
		return sooner
	}
	for w, s := range r.suspects(processWatch) {
		s.sweeping = true
		s.search(w.free, w.formula, true, func() bool {
			if flipsSooner(s, w.formula) {
				name = s.groundName(w.schema)
			}
			return false
		})
	}
	for _, c := range r.conditional {
		for _, condition := range c.conditions {
			if flipsSooner(c.scope, condition) {
				name = c.process.name
			}
		}
	}
	return name, moment
}
