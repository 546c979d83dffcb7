package pddl

import (
	"maps"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/source"
)

// role tells a domain from a problem, by the word in its header.
type role string

const (
	domainRole  role = "domain"
	problemRole role = "problem"
	eitherRole  role = ""
)

// sectionHomes gives the file in which each section belongs.
var sectionHomes = map[string]role{
	":types": domainRole, ":constants": domainRole, ":predicates": domainRole, ":functions": domainRole,
	":action": domainRole, ":durative-action": domainRole, ":event": domainRole, ":derived": domainRole,
	":process": domainRole, ":control-variable": domainRole, ":control-variable-vector": domainRole, ":region": domainRole,
	":domain": problemRole, ":objects": problemRole, ":init": problemRole, ":goal": problemRole, ":metric": problemRole,
	":requirements": eitherRole, ":constraints": eitherRole, ":parameters-bound": eitherRole, ":regions": eitherRole,
}

var refusedSections = map[string]string{
	":physical": "the :physical sections of PDDL-S",
	":system":   "the :system sections of PDDL-S",
	":axiom":    "axioms (:axiom)",
	":task":     "hierarchical tasks (:task)",
	":method":   "hierarchical methods (:method)",
	":htn":      "task networks (:htn)",
	":timeless": "timeless facts (:timeless)",
	":extends":  "domain extensions (:extends)",
	":length":   "plan lengths (:length)",
}

// sectionName returns the first spelling of a section's keyword.
func sectionName(keyword string) string {
	switch name := strings.ReplaceAll(keyword, "_", "-"); name {
	case ":parameters-bounds", ":parameter-bounds", ":parameter-bound":
		return ":parameters-bound"
	default:
		return name
	}
}

func isSectionName(keyword string) bool {
	name := sectionName(keyword)
	_, known := sectionHomes[name]
	return known || refusedSections[name] != ""
}

// document is a domain or a problem, cut into sections.
type document struct {
	header   origin
	role     role
	name     string
	sections []section
	// lost holds the sections that could not be read, and whose absence is no further fault.
	lost []string
}

type section struct {
	name string
	*node
}

// readDocument returns nil if the file is not even in outline a domain or a problem.
func readDocument(r *reporter, file *source.File) *document {
	r.file = file
	define, damaged := readTree(r)
	if define == nil {
		return nil
	}
	if len(damaged) > 0 && !damaged[0].isSection() {
		return nil
	}
	if len(define.items) < 2 {
		r.errorf(define.place, "expected (domain NAME) or (problem NAME) after define")
		return nil
	}
	header := &define.items[1]
	d := &document{header: r.origin(header), role: role(header.head())}
	if d.role != domainRole && d.role != problemRole || len(header.items) != 2 || header.items[1].isList() {
		r.misspelt(header.place, header.head(), []string{"domain", "problem"},
			"expected (domain NAME) or (problem NAME), found %s", *header)
		return nil
	}
	r.isPrintable(&header.items[1])
	d.name = header.items[1].text
	for i := range damaged {
		d.lost = append(d.lost, sectionName(damaged[i].head()))
	}
	for i := 2; i < len(define.items) && !r.full(); i++ {
		d.add(r, &define.items[i])
	}
	return d
}

func (d *document) add(r *reporter, n *node) {
	name := sectionName(n.head())
	home, known := sectionHomes[name]
	switch {
	case known && (home == d.role || home == eitherRole):
		d.sections = append(d.sections, section{name, n})
		return
	case known:
		r.errorf(n.place, "%s belongs in the %s, not in the %s", n.items[0], home, d.role)
	case refusedSections[name] != "":
		r.refuse(n.place, refusedSections[name])
	case name == "":
		r.expected(n, "a section such as (:init ...) or (:action ...)")
	default:
		names := slices.Collect(maps.Keys(sectionHomes))
		r.unknown(&n.items[0], "section", func() []string { return names })
		name = source.Suggest(name, names)
	}
	d.lost = append(d.lost, name)
}

// lostAny reports whether one of the named sections could not be read.
func (d *document) lostAny(names ...string) bool {
	return d != nil && slices.ContainsFunc(names, func(name string) bool { return slices.Contains(d.lost, name) })
}

// knownRequirements serves only to catch misspellings: what a file uses decides whether it is supported.
var knownRequirements = []string{
	":strips", ":typing", ":negative-preconditions", ":disjunctive-preconditions", ":equality",
	":existential-preconditions", ":universal-preconditions", ":quantified-preconditions",
	":conditional-effects", ":fluents", ":numeric-fluents", ":object-fluents", ":adl", ":durative-actions",
	":duration-inequalities", ":continuous-effects", ":derived-predicates", ":timed-initial-literals",
	":continuous", ":preferences", ":constraints", ":action-costs", ":time", ":processes", ":timed-initial-fluents",
	":real-parameters", ":regions", ":events",
}

func (r *reporter) checkRequirements(n *node) {
	for _, item := range n.args() {
		if slices.Contains(knownRequirements, item.text) {
			continue
		}
		if d := r.report(source.Warning, item.place, "unknown requirement %s is ignored", item); d != nil {
			d.Suggestion = source.Suggest(item.text, knownRequirements)
		}
	}
}
