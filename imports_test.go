package mxplan

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/mxplan/mxplan"

// floors lists every package, as docs/architecture.md does. Each may import only those on lower floors.
var floors = [][]string{
	{"cmd/mxplan"},
	{"cli"},
	{"mission"},
	{"mission/page"},
	{"bench/study", "mission/export"},
	{"bench", "mission/model"},
	{".", "examples", "bench/chart", "bench/grid", "bench/instance"},
	{"report", "lint", "mapfile"},
	{"engine/mixed", "engine/temporal", "engine/concurrent", "engine/hybrid"},
	{"engine/forward", "engine/published"},
	{"engine"},
	{"fleet", "pose", "manoeuvre", "timeline/edit", "timeline/estimate", "timeline/solve", "timeline/apart"},
	{"repair", "refine"},
	{"itinerary"},
	{"terrain"},
	{"catalog"},
	{"skeleton", "timeline"},
	{"motion"},
	{"hints", "rewrite", "automaton"},
	{"proof", "heuristic"},
	{"structure", "schedule"},
	{"task", "validate", "units"},
	{"pddl", "plan"},
	{"source"},
	{"cover", "sortie"},
	{"transit", "mavlink"},
	{"nlp", "ode", "lp", "route", "tour", "vrp", "dubins", "lattice", "geo", "elevation"},
	{"expr"},
	{"geom", "work"},
}

// forTests are the packages that only tests import, and which may import anything.
var forTests = []string{"task/tasktest", "catalog/catalogtest", "planted", "respell"}

// imports maps each package to what its source imports, by their names in floors.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	short := strings.NewReplacer(module+"/internal/", "", module+"/", "", module, ".", "internal/", "").Replace
	all := map[string][]string{}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != "." && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if p, _ := build.ImportDir(dir, 0); len(p.GoFiles) > 0 {
			name := short(filepath.ToSlash(dir))
			all[name] = []string{}
			for _, path := range p.Imports {
				if strings.HasPrefix(path, module) {
					all[name] = append(all[name], short(path))
				} else {
					all[name] = append(all[name], "outside "+path)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func floorOf(name string) int {
	return slices.IndexFunc(floors, func(floor []string) bool { return slices.Contains(floor, name) })
}

func TestImportsPointDown(t *testing.T) {
	all := imports(t)
	for _, name := range slices.Concat(floors...) {
		if all[name] == nil {
			t.Errorf("%s has a floor, but is no package", name)
		}
	}
	for name, imported := range all {
		if slices.Contains(forTests, name) {
			continue
		}
		if floorOf(name) < 0 {
			t.Errorf("%s has no floor", name)
		}
		for _, other := range imported {
			if !strings.HasPrefix(other, "outside ") && floorOf(other) <= floorOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, other)
			}
		}
	}
}

// The floors put every guess above every proof. These are the rules that an order does not express.
func TestSomePackagesImportLittle(t *testing.T) {
	all := imports(t)
	for name, banned := range map[string][]string{
		"validate": {"task", "nlp", "ode", "route"},
		"pddl":     {"geo", "outside os", "outside io/fs"},
	} {
		for _, other := range banned {
			if slices.Contains(all[name], other) {
				t.Errorf("%s imports %s", name, other)
			}
		}
	}
	for _, guess := range []string{"hints", "rewrite", "motion", "catalog", "automaton"} {
		if floorOf(guess) >= floorOf("proof") || floorOf(guess) >= floorOf("heuristic") {
			t.Errorf("a proof could import %s", guess)
		}
	}
}
