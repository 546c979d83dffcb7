package validate

import (
	"fmt"
	"strings"
)

// literalsAround returns the timed literals as happenings: those up to the end of a plan, and the later ones.
func (v *Validator) literalsAround(end float64) (within, later []happening) {
	var all []happening
	count := 0
	for _, literal := range v.model.Timetable {
		if len(all) == 0 || all[len(all)-1].time != literal.Time {
			all = append(all, happening{time: literal.Time})
		}
		last := &all[len(all)-1]
		last.literals = append(last.literals, literal.Effect)
		if isSameInstant(end, literal.Time) {
			count = len(all)
		}
	}
	return all[:count], all[count:]
}

func (r *replay) takeLiterals(h happening) *Failure {
	failure := r.newScope().apply(h.literals, nil)
	if failure == nil {
		r.interference.note(h, r.changes)
		r.recorder.noteLiterals(h)
		r.observe(nil)
		failure = r.settle()
	}
	if failure != nil {
		failure.Reason = fmt.Sprintf("after %s, %s", r.literalsText(h), failure.Reason)
	}
	return failure
}

// checkLaterLiterals takes the timed literals after the plan's end, with nothing else moving or firing, and requires
// the goal after each.
func (r *replay) checkLaterLiterals() *Failure {
	_, later := r.literalsAround(r.horizon)
	s := r.newScope()
	for _, h := range later {
		if failure := s.apply(h.literals, nil); failure != nil {
			return failure
		}
		if !s.holds(r.model.Goal) {
			return s.require(r.model.Goal, "the goal is undone later by "+r.literalsText(h))
		}
	}
	return nil
}

func (r *replay) literalsText(h happening) string {
	var texts []string
	for _, e := range h.literals[:min(len(h.literals), mostCulprits)] {
		texts = append(texts, r.model.LiteralText(e))
	}
	if len(h.literals) > mostCulprits {
		texts = append(texts, "...")
	}
	return fmt.Sprintf("(at %s %s)", TimeText(h.time), strings.Join(texts, " "))
}
