// Package examples holds the small tasks that come with mxplan, a folder each.
package examples

import (
	"embed"
	"strings"
)

//go:embed */domain.pddl */problem.pddl
var files embed.FS

// Example is a domain with one problem.
type Example struct {
	Name string
	// Summary is the comment on the domain's first line.
	Summary string
	// Domain and Problem are the texts of the two files.
	Domain, Problem string
}

// All returns the examples in the order of their names.
func All() []Example {
	// The compiler has checked that the files exist, so reading them cannot fail.
	folders, _ := files.ReadDir(".")
	all := make([]Example, len(folders))
	for i, folder := range folders {
		domain, _ := files.ReadFile(folder.Name() + "/domain.pddl")
		problem, _ := files.ReadFile(folder.Name() + "/problem.pddl")
		summary, _, _ := strings.Cut(string(domain), "\n")
		all[i] = Example{folder.Name(), strings.Trim(summary, "; \r"), string(domain), string(problem)}
	}
	return all
}
