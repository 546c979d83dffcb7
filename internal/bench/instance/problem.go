// Package instance writes benchmark problems as PDDL: seeded random ones, and restated public ones.
package instance

import (
	"embed"
	"fmt"
	"math"
	"strings"

	"github.com/mxplan/mxplan/internal/plan"
)

//go:embed domains/*.pddl
var domains embed.FS

// Files is the text of a domain and of one problem in it.
type Files struct{ Domain, Problem string }

// problem collects the entries of a problem file's sections.
type problem struct {
	name, domain                         string
	objects, regions, bounds, init, goal section
}

type section []string

func (s *section) addf(format string, args ...any) { *s = append(*s, fmt.Sprintf(format, args...)) }

// declare adds count objects, named by prefix and a number from 1, and returns their names.
func (p *problem) declare(prefix string, count int, typeName string) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%s%d", prefix, i+1)
	}
	if count > 0 {
		p.objects = append(append(p.objects, names...), "- "+typeName)
	}
	return names
}

// limitSpeed bounds each component of the velocity, unless bound is infinite, and each duration by 1.
func (p *problem) limitSpeed(bound float64) {
	if !math.IsInf(bound, 1) {
		p.bounds.addf("(<= -%[1]s ?vx %[1]s) (<= -%[1]s ?vy %[1]s)", plan.Number(bound))
	}
	p.bounds.addf("(<= 0 ?d 1)")
}

func (p *problem) files() (Files, error) {
	domain, err := domains.ReadFile("domains/" + p.domain + ".pddl")
	if err != nil {
		return Files{}, err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "(define (problem %s)\n  (:domain %s)\n", p.name, p.domain)
	p.objects.write(&text, "(:objects", ")")
	p.regions.write(&text, "(:regions", ")")
	p.bounds.write(&text, "(:parameters-bound", ")")
	p.init.write(&text, "(:init (= (total-cost) 0)", ")")
	p.goal.write(&text, "(:goal (and", "))")
	text.WriteString("  (:metric minimize (total-cost)))\n")
	return Files{Domain: string(domain), Problem: text.String()}, nil
}

// write fills lines with the entries. An empty section is left out.
func (s section) write(text *strings.Builder, opening, closing string) {
	const width, indent = 100, "\n   "
	if len(s) == 0 {
		return
	}
	text.WriteString("  " + opening)
	column := width
	for _, entry := range s {
		if column+len(entry) >= width {
			text.WriteString(indent)
			column = len(indent)
		}
		text.WriteString(" " + entry)
		column += 1 + len(entry)
	}
	text.WriteString(closing + "\n")
}
