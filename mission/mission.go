// Package mission plans routes on real maps. It has three steps: [Compile] turns a [Spec] into a
// planning problem, [Mission.Solve] hands that to the planner, and [Mission.Decode] turns the plan
// into routes. [Check] tests a mission that was made elsewhere.
//
// Errors are those of package mxplan. Faults in map files come as a [*mxplan.FileError].
package mission

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/source"
)

// Mission is a compiled [Spec]. It serves one goroutine at a time.
type Mission struct {
	model                   *model.Mission
	domainText, problemText string
	// problem parses on demand, so that the texts can be saved even if they are refused.
	problem func() (*mxplan.Problem, error)
}

// Compile reads the files of a spec, and lays its shapes on a plane.
func Compile(spec Spec) (*Mission, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	request, err := spec.request()
	if err != nil {
		return nil, publicError(err)
	}
	laid, err := model.Load(request)
	if err != nil {
		return nil, publicError(err)
	}
	m := &Mission{model: laid}
	m.state()
	return m, nil
}

// state writes the problem out.
func (m *Mission) state() {
	domain, problem := m.model.Domain(), m.model.Problem()
	m.domainText, m.problemText = domain, problem
	m.problem = sync.OnceValues(func() (*mxplan.Problem, error) { return mxplan.Parse(domain, problem) })
}

// Warnings tells of likely slips in the layers, and of all in them that is left out.
func (m *Mission) Warnings() []string { return slices.Clone(m.model.Notes) }

// Inputs returns the path of every file that was read.
func (m *Mission) Inputs() []string { return slices.Clone(m.model.Inputs) }

// InDegrees reports whether points are longitudes and latitudes, rather than a ROS map's metres.
func (m *Mission) InDegrees() bool { return m.model.InDegrees() }

// PDDL returns the mission's domain and problem. The problem's first lines give the origin of its
// plane, and the clearance to solve it with. A survey's problem has the lanes that [Mission.Solve] last chose.
func (m *Mission) PDDL() (domain, problem string) { return m.domainText, m.problemText }

// Problem returns the parsed problem, which can draw and report the plan of a [Solution].
func (m *Mission) Problem() (*mxplan.Problem, error) { return m.problem() }

// Solve is [mxplan.Problem.Solve] with the clearance of the spec, so options.Clearance must be zero.
// Where there is no plan, the result's Reasons name the sites and zones at fault.
func (m *Mission) Solve(ctx context.Context, options mxplan.Options) (mxplan.Result, error) {
	if options.Clearance != 0 {
		return mxplan.Result{Status: mxplan.NoPlan}, errors.New("a mission takes its clearance from the Spec, not from the Options")
	}
	causes := m.model.Causes(ctx)
	if len(causes.Proved) > 0 {
		return mxplan.Result{Status: mxplan.Unsolvable, Reasons: causes.Proved}, nil
	}
	if m.model.IsDispatched() {
		return m.dispatch(ctx, options, causes.Likely)
	}
	problem, err := m.problem()
	if err != nil {
		return mxplan.Result{Status: mxplan.NoPlan}, err
	}
	options.Clearance = m.widestClearance(ctx, problem, options)
	result, err := problem.Solve(ctx, options)
	if err != nil || result.Status == mxplan.Solved {
		return result, err
	}
	if result.Status == mxplan.Unsolvable && !m.model.Confirms(ctx) {
		result.Status = mxplan.NoPlan
	}
	result.Reasons = slices.Concat(causes.Likely, m.model.Reworded(result.Reasons))
	return result, nil
}

// widestClearance returns as much of the margin as the whole mission has room for, so that the order of the visits and
// the recharges suit the ways that will be flown. Decode then widens each stretch as far as it can.
func (m *Mission) widestClearance(ctx context.Context, problem *mxplan.Problem, options mxplan.Options) float64 {
	if deadline, has := ctx.Deadline(); has { // the search proper keeps half of the time
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	hasPlan := func(clearance float64) bool {
		trial, _ := problem.Solve(ctx, mxplan.Options{ // the search proper meets any error again
			Effort: mxplan.FirstPlan, Clearance: clearance, Seed: options.Seed, Threads: options.Threads, MemoryLimit: options.MemoryLimit,
		})
		return trial.Status == mxplan.Solved
	}
	for _, width := range m.model.Widths() {
		roomy, sure := m.model.Roomy(ctx, width)
		if ctx.Err() != nil {
			break
		}
		if roomy != nil && (sure || hasPlan(roomy.PlannerClearance())) {
			return roomy.PlannerClearance()
		}
	}
	return m.model.PlannerClearance()
}

// publicError gives faults in files the type that package mxplan gives them.
func publicError(err error) error {
	faults, ok := errors.AsType[source.Diagnostics](err)
	if !ok {
		return err
	}
	public := &mxplan.FileError{}
	for _, d := range faults {
		public.Diagnostics = append(public.Diagnostics, mxplan.Diagnostic{
			Severity: mxplan.Severity(d.Severity.String()), File: d.File, Line: d.Line, Column: d.Column,
			Message: d.Message, SourceLine: d.SourceLine, Suggestion: d.Suggestion,
		})
	}
	return public
}
