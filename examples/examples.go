// Package examples holds the small tasks that come with mxplan, a folder each.
package examples

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed */domain.pddl */problem.pddl mission
var files embed.FS

// Example is a domain with one problem, or the map files of a mission.
type Example struct {
	Name    string
	Summary string
	// Files holds the text of each file by its slash-separated path in the example's folder.
	Files map[string]string
	// Command is the command line that plans the example from inside its folder.
	Command string
}

// All returns the examples in the order of their names.
func All() []Example {
	// The compiler has checked that the files exist, so reading them cannot fail.
	folders, _ := files.ReadDir(".")
	all := make([]Example, len(folders))
	for i, folder := range folders {
		example := Example{Name: folder.Name(), Files: read(folder.Name())}
		if domain, ok := example.Files["domain.pddl"]; ok {
			comment, _, _ := strings.Cut(domain, "\n")
			example.Summary = strings.Trim(comment, "; \r")
			example.Command = "mxplan solve domain.pddl problem.pddl"
		} else {
			example.Summary = "A boat tours the buoys of a bay and a drone surveys a field, from map files."
			example.Command = "mxplan mission --start=-6.1897,49.2045 --visit buoys.csv --avoid bay.geojson --clearance 50 --return"
		}
		all[i] = example
	}
	return all
}

func read(folder string) map[string]string {
	texts := map[string]string{}
	_ = fs.WalkDir(files, folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := files.ReadFile(path)
			texts[strings.TrimPrefix(path, folder+"/")] = string(text)
		}
		return err
	})
	return texts
}
