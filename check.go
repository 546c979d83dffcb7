package mxplan

import (
	"context"

	"github.com/mxplan/mxplan/internal/slip"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/task"
)

// Check returns [Problem.Warnings], and those that need the task to be grounded: an action that can
// never apply, and a metric that nothing changes or that can improve without end. If the context
// ends or the task is too large, it returns the former alone, with an error.
func (p *Problem) Check(ctx context.Context) (warnings []Diagnostic, err error) {
	defer catchPanic(&err)
	warnings = p.Warnings()
	ground, err := task.Ground(ctx, p.model)
	if err != nil {
		return warnings, err
	}
	var found source.Diagnostics
	for _, s := range slip.Find(ground) {
		file := p.domainFile
		if s.At.File != file.Name {
			file = p.problemFile
		}
		found = append(found, file.At(s.At.Line, s.At.Column, source.Warning, s.Message))
	}
	return append(warnings, publicDiagnostics(found)...), nil
}
