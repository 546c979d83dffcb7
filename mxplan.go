// Package mxplan plans missions that mix logic with continuous motion, written in PDDL with real
// parameters, regions and events.
//
// [Load] or [Parse] reads a [Problem], which can then be solved, and can validate and draw plans.
// The package never prints, exits or panics, and goroutines may share a Problem.
package mxplan

import (
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/validate"
)

// Problem is a domain joined with a problem, both checked. It never changes, though it remembers the routes that its
// runs have found, for those that plan again.
type Problem struct {
	model     *pddl.Model
	validator *validate.Validator
	warnings  source.Diagnostics
	// The files are kept so that later warnings can quote them.
	domainFile, problemFile *source.File
	// memory is shared by all the problems that come from one by changes, for which isChanged is set.
	memory    *terrain.Memory
	isChanged bool
}

// Load reads a domain and a problem from files. Faults in their text come as a [*FileError].
func Load(domainPath, problemPath string) (_ *Problem, err error) {
	defer catchPanic(&err)
	domain, err := source.Read(domainPath)
	if err != nil {
		return nil, publicError(err)
	}
	problem, err := source.Read(problemPath)
	if err != nil {
		return nil, publicError(err)
	}
	return newProblem(domain, problem, &mapfile.Loader{})
}

// Parse is [Load] for texts. Its messages call them "domain" and "problem".
func Parse(domainText, problemText string) (_ *Problem, err error) {
	defer catchPanic(&err)
	domain, err := source.Decode("domain", []byte(domainText))
	if err != nil {
		return nil, publicError(err)
	}
	problem, err := source.Decode("problem", []byte(problemText))
	if err != nil {
		return nil, publicError(err)
	}
	// A text from a string has no folder, and must not be able to read its host's files.
	return newProblem(domain, problem, nil)
}

func newProblem(domain, problem *source.File, maps pddl.MapLoader) (*Problem, error) {
	model, diagnostics := pddl.LoadWithMaps(domain, problem, maps)
	if diagnostics.Failed() {
		return nil, publicError(diagnostics)
	}
	return &Problem{
		model: model, validator: validate.New(model), warnings: diagnostics, domainFile: domain, problemFile: problem, memory: &terrain.Memory{},
	}, nil
}

// CheckDomain reads a domain file by itself, and returns its warnings or its faults.
func CheckDomain(path string) (warnings []Diagnostic, err error) {
	defer catchPanic(&err)
	domain, err := source.Read(path)
	if err != nil {
		return nil, publicError(err)
	}
	_, diagnostics := pddl.LoadWithMaps(domain, nil, &mapfile.Loader{})
	if diagnostics.Failed() {
		return nil, publicError(diagnostics)
	}
	return publicDiagnostics(diagnostics), nil
}

// Warnings lists the places in the files where their author has probably slipped.
func (p *Problem) Warnings() []Diagnostic {
	if p == nil {
		return nil
	}
	return publicDiagnostics(p.warnings)
}
