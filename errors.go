package mxplan

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/mxplan/mxplan/internal/source"
)

var (
	// ErrUnsupported matches, under [errors.Is], an error about input that may well be right but
	// uses a construct that is not supported.
	ErrUnsupported = errors.New("unsupported")
	// ErrInternal matches an error that is a bug in this package.
	ErrInternal = errors.New("internal error")
)

// Severity tells what a diagnostic means for its file.
type Severity string

// The severities.
const (
	SeverityError       Severity = "error"
	SeverityUnsupported Severity = "unsupported"
	SeverityWarning     Severity = "warning"
)

var sourceSeverities = map[Severity]source.Severity{
	SeverityError: source.Error, SeverityUnsupported: source.Unsupported, SeverityWarning: source.Warning,
}

// Diagnostic is a message about a place in a file.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	// Line and Column count from 1, the column in characters. They are 0 if unknown.
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	Message    string `json:"message"`
	SourceLine string `json:"source_line,omitempty"`
	// Suggestion is the name that was probably meant, if there is one.
	Suggestion string `json:"suggestion,omitempty"`
}

// String gives the place and the message, and under them the source line with a caret.
func (d Diagnostic) String() string { return d.internal().String() }

func (d Diagnostic) internal() source.Diagnostic {
	return source.Diagnostic{
		Severity: sourceSeverities[d.Severity], File: d.File, Line: d.Line, Column: d.Column,
		Message: d.Message, SourceLine: d.SourceLine, Suggestion: d.Suggestion,
	}
}

func publicDiagnostics(diagnostics source.Diagnostics) (public []Diagnostic) {
	for _, d := range diagnostics {
		public = append(public, Diagnostic{
			Severity: Severity(d.Severity.String()), File: d.File, Line: d.Line, Column: d.Column,
			Message: d.Message, SourceLine: d.SourceLine, Suggestion: d.Suggestion,
		})
	}
	return public
}

// FileError holds everything that is wrong with a domain, a problem or a plan.
type FileError struct{ Diagnostics []Diagnostic }

// Error joins the diagnostics with line ends.
func (e *FileError) Error() string { return e.internal().Error() }

// Is matches [ErrUnsupported] if unsupported constructs are the only faults.
func (e *FileError) Is(target error) bool {
	return target == ErrUnsupported && e.internal().OnlyUnsupported()
}

func (e *FileError) internal() (diagnostics source.Diagnostics) {
	for _, d := range e.Diagnostics {
		diagnostics = append(diagnostics, d.internal())
	}
	return diagnostics
}

func publicError(err error) error {
	if diagnostics, ok := errors.AsType[source.Diagnostics](err); ok {
		return &FileError{publicDiagnostics(diagnostics)}
	}
	return err
}

// catchPanic, when deferred, turns a panic into an error.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v\n%s", ErrInternal, cause, debug.Stack())
	}
}
