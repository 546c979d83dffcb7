package validate

import (
	"fmt"
	"math"

	"github.com/mxplan/mxplan/internal/pddl"
)

// change is a ground effect whose amount has been read.
type change struct {
	kind   pddl.EffectKind
	key    string
	amount float64
}

// apply reads all the effects in the current state, and then carries them out. The cause is the
// event that has them, or nil for an action.
func (s *scope) apply(effects []*pddl.Effect, cause *Firing) *Failure {
	s.changes = s.changes[:0]
	if failure := s.collect(effects); failure != nil {
		return failure
	}
	return s.carryOut(cause)
}

// carryOut makes the changes that have been collected.
func (r *replay) carryOut(cause *Firing) *Failure {
	r.changeFacts(pddl.Delete, cause)
	r.changeFacts(pddl.Add, cause)

	r.rest()
	clear(r.adding)
	for _, c := range r.changes {
		if c.kind == pddl.Add || c.kind == pddl.Delete {
			continue
		}
		adds := c.kind == pddl.Increase || c.kind == pddl.Decrease
		added, again := r.adding[c.key]
		if again && (!added || !adds) {
			return &Failure{Reason: fmt.Sprintf("two effects on %s conflict", fluentName(r.model, c.key))}
		}
		r.adding[c.key] = adds
		if failure := r.changeFluent(c, cause); failure != nil {
			return failure
		}
	}
	return nil
}

func (s *scope) collect(effects []*pddl.Effect) (failure *Failure) {
	for _, effect := range effects {
		switch effect.Kind {
		case pddl.When:
			if s.enables(effect) {
				s.remember(effect)
				failure = s.collect(effect.Parts)
			}
		case pddl.ForEach:
			s.search(effect.Variables, soleCondition(effect), true, func() bool {
				failure = s.collect(effect.Parts)
				return failure != nil
			})
		case pddl.Add, pddl.Delete:
			s.changes = append(s.changes, change{kind: effect.Kind, key: string(s.key(effect.Atom))})
		default:
			amount := s.number(effect.Amount)
			key := string(s.key(effect.Atom))
			if math.IsNaN(amount) {
				return s.undefinedEffect(key, effect.Amount)
			}
			s.changes = append(s.changes, change{effect.Kind, key, amount})
		}
		if failure != nil {
			return failure
		}
	}
	return nil
}

// soleCondition returns the condition on which all of a `forall` effect depends, or nil.
func soleCondition(forEach *pddl.Effect) *pddl.Formula {
	if len(forEach.Parts) == 1 && forEach.Parts[0].Kind == pddl.When {
		return forEach.Parts[0].Condition
	}
	return nil
}

func (r *replay) changeFacts(kind pddl.EffectKind, cause *Firing) {
	for _, c := range r.changes {
		if truth := kind == pddl.Add; c.kind == kind && r.state.facts[c.key] != truth {
			r.state.facts[c.key] = truth
			r.factCauses[c.key] = cause
			r.lookout.flip(c.key, truth)
			r.unrest.note(false, c.key)
		}
	}
}

func (r *replay) changeFluent(c change, cause *Firing) *Failure {
	old := r.state.value(c.key)
	value := updated(c.kind, old, c.amount)
	switch {
	case math.IsNaN(old) && c.kind != pddl.Assign:
		return noValueToChange(r.model, c.key)
	case math.IsNaN(value) || math.IsInf(value, 0):
		return noFiniteValue(r.model, c.key)
	case value == old:
		return nil
	}
	if _, moved := r.before[c.key]; !moved && !math.IsNaN(old) {
		r.before[c.key] = old
	}
	r.state.values[c.key] = value
	// An event's mark on a fluent lasts until an action gives it a wholly new value.
	if cause != nil || c.kind == pddl.Assign {
		r.fluentCauses[c.key] = cause
	}
	r.recorder.noteChange(c.key)
	r.lookout.coverJump(r, c.key)
	r.unrest.note(true, c.key)
	return nil
}

func (s *scope) undefinedEffect(key string, amount *pddl.Number) *Failure {
	return &Failure{Reason: fmt.Sprintf("the effect on %s is undefined: %s", fluentName(s.model, key), s.whyUndefined(amount))}
}

func noFiniteValue(model *pddl.Model, key string) *Failure {
	return &Failure{Reason: fmt.Sprintf("an effect leaves %s with no finite value", fluentName(model, key))}
}

func noValueToChange(model *pddl.Model, key string) *Failure {
	return &Failure{Reason: fmt.Sprintf("an effect changes %s, which has no value", fluentName(model, key))}
}

func updated(kind pddl.EffectKind, old, amount float64) float64 {
	switch kind {
	case pddl.Increase:
		return old + amount
	case pddl.Decrease:
		return old - amount
	case pddl.ScaleUp:
		return old * amount
	case pddl.ScaleDown:
		return old / amount
	default:
		return amount
	}
}
