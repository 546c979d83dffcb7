// Package study reruns the experiments of the mxPlanner paper, and one on size, on generated problems.
package study

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/bench"
	"github.com/mxplan/mxplan/internal/bench/instance"
)

// The studies. Each name is also the first part of the names of its suites, after "study/".
const (
	open      = "open"
	obstacles = "obstacles"
	unbounded = "unbounded"
	growth    = "growth"
	weights   = "weights"
	size      = "size"
)

// OfThePaper lists the paper's studies. That of running time reads the runs of "open".
func OfThePaper() []string { return []string{open, obstacles, unbounded, growth, weights} }

// Names lists all the studies.
func Names() []string { return append(OfThePaper(), size) }

// The engines' names in the results.
const (
	defaultEngine = "default"
	amended       = "mxplanner"
	asPublished   = "as-published"
)

var (
	kinds          = []string{"auv", "taxi", "rover"}
	speedBounds    = []float64{10, 20}
	gridSteps      = []float64{2, 10, 20}
	obstacleCounts = []int{1, 2, 3, 4, 5, 10}
	weightValues   = []float64{0.01, 0.1, 1, 10, 100}
)

func suiteName(study, kind string, setting any) string {
	return fmt.Sprintf("study/%s/%s-%v", study, kind, setting)
}

// weighting is w1, w2 and w3.
type weighting [3]float64

func (w weighting) String() string { return fmt.Sprintf("mxplanner %v:%v:%v", w[0], w[1], w[2]) }

// varied has one weight at the value, and the others at 1.
func varied(which int, value float64) weighting {
	w := weighting{1, 1, 1}
	w[which] = value
	return w
}

// Design says which studies to run, and at what size.
type Design struct {
	Studies []string
	// Quick takes a few problems of each suite, rather than as many as the paper.
	Quick bool
	Seed  uint64
	// MetricFF is the program for the grid baseline, which is left out without one.
	MetricFF string
	// Folder is where the problems are to lie.
	Folder string
}

// suite is a family of problems with the planners to run on it.
type suite struct {
	name  string
	spec  instance.Spec
	count int
	// steps are those of the grids.
	steps   []float64
	engines []bench.Planner
}

func (d Design) suitesOf(study string) (suites []suite) {
	perDomain, perSetting := 15, 10
	if d.Quick {
		perDomain, perSetting = 4, 4
	}
	engines := []bench.Planner{
		bench.Engine(defaultEngine), bench.Engine(amended, "--engine=mxplanner"),
		bench.Engine(asPublished, "--engine=mxplanner", "--amend=false"),
	}
	spec := func(kind string, bound float64) instance.Spec {
		s := instance.PaperSpec(kind)
		if s.Seed, s.Bound = d.Seed, bound; study == open {
			s.Obstacles = instance.Range{}
		}
		return s
	}
	switch study {
	case open, obstacles:
		for _, kind := range kinds {
			for _, bound := range speedBounds {
				suites = append(suites, suite{suiteName(study, kind, bound), spec(kind, bound), perDomain, []float64{bound}, engines})
			}
		}
	case unbounded:
		for _, kind := range kinds {
			suites = append(suites, suite{suiteName(study, kind, "inf"), spec(kind, math.Inf(1)), perDomain, gridSteps, engines})
		}
	case growth:
		for _, count := range obstacleCounts {
			s := spec("auv", 10)
			s.Obstacles = instance.Range{Least: count, Most: count}
			suites = append(suites, suite{suiteName(study, "auv", count), s, perSetting, []float64{10}, engines})
		}
	case size:
		return d.sizeSuites()
	case weights:
		engines = engines[:1]
		for _, w := range weightings() {
			engines = append(engines, bench.Engine(w.String(), "--engine=mxplanner",
				fmt.Sprint("--w1=", w[0]), fmt.Sprint("--w2=", w[1]), fmt.Sprint("--w3=", w[2])))
		}
		suites = append(suites, suite{suiteName(study, "auv", 10), spec("auv", 10), perSetting, nil, engines})
	}
	return suites
}

// weightings covers the heat maps, where w2 is 1, and each weight varied alone.
func weightings() (all []weighting) {
	for _, value := range weightValues {
		for _, w3 := range weightValues {
			all = append(all, weighting{value, 1, w3})
		}
		if value != 1 {
			all = append(all, varied(1, value))
		}
	}
	return all
}

// Jobs returns the runs, and the texts that they need by folder and file name.
func (d Design) Jobs() (jobs []bench.Job, texts map[string]map[string]string, err error) {
	texts = map[string]map[string]string{}
	for _, study := range d.Studies {
		if !slices.Contains(Names(), study) {
			return nil, nil, fmt.Errorf("there is no study %q; the studies are %s", study, strings.Join(Names(), ", "))
		}
		for _, s := range d.suitesOf(study) {
			planners, err := d.planners(s)
			if err != nil {
				return nil, nil, err
			}
			folder := filepath.Join(d.Folder, filepath.FromSlash(s.name))
			if texts[folder], err = instance.Suite(s.spec, s.count); err != nil {
				return nil, nil, err
			}
			for number := 1; number <= s.count; number++ {
				problem := bench.Problem{Suite: s.name, Folder: folder, Name: instance.FileName(number)}
				jobs = append(jobs, bench.Jobs([]bench.Problem{problem}, planners...)...)
			}
		}
	}
	return jobs, texts, nil
}

func (d Design) planners(s suite) ([]bench.Planner, error) {
	planners := slices.Clone(s.engines)
	if d.MetricFF == "" {
		return planners, nil
	}
	for _, step := range s.steps {
		planner, err := bench.MetricFF(d.MetricFF, step)
		if err != nil {
			return nil, err
		}
		planners = append(planners, planner)
	}
	return planners, nil
}
