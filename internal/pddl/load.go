package pddl

import (
	"slices"

	"github.com/mxplan/mxplan/internal/source"
)

// Load is [LoadWithMaps] for texts that may name no map file.
func Load(domain, problem *source.File) (*Model, source.Diagnostics) {
	return LoadWithMaps(domain, problem, nil)
}

// LoadWithMaps reads a domain and a problem, and returns all that it has to say about them. The model
// is nil if that includes a failure. With a nil problem it checks the domain alone, and the goal is true.
func LoadWithMaps(domain, problem *source.File, maps MapLoader) (*Model, source.Diagnostics) {
	l := newLoader(domain, problem, maps)
	if l.checkRoles() && l.readDeclarations(func() { l.each(l.declareObjects, ":constants", ":objects") }) {
		l.readBodies()
	}
	return l.finish()
}

func newLoader(domain, problem *source.File, maps MapLoader) *loader {
	l := &loader{
		reporter: reporter{repeats: map[string]int{}},
		model:    &Model{},
		maps:     maps,
		types:    newHierarchy(),
		objects:  map[string]ObjectID{},
		scope:    map[string]*binder{},
		controls: map[string]*control{},
		vectors:  map[string][]node{},
		derived:  map[int]*derived{},
		areas:    map[string]*area{},
	}
	l.predicates = symbolTable{what: "predicate", symbols: &l.model.Predicates, index: map[string]int{}}
	l.functions = symbolTable{what: "function", symbols: &l.model.Functions, index: map[string]int{}}
	l.domain, l.domainName = readDocument(&l.reporter, domain), domain.Name
	if problem != nil {
		l.problem = readDocument(&l.reporter, problem)
	}
	return l
}

func (l *loader) finish() (*Model, source.Diagnostics) {
	if l.failures > 0 {
		return nil, l.sorted(l.domainName)
	}
	l.warnOfShapelessRegions()
	return l.model, l.sorted(l.domainName)
}

// loader turns syntax into a model. After a fault it goes on with a stand-in, to find the other faults.
type loader struct {
	reporter
	model           *Model
	domain, problem *document
	domainName      string    // of its file
	maps            MapLoader // nil if no file may be named

	types                 *hierarchy
	objects               map[string]ObjectID
	declarations          []objectDeclaration // by ObjectID
	predicates, functions symbolTable
	// removed holds the objects that an amendment takes away.
	removed map[string]bool

	definitions      map[string]*definition // nil until all objects are declared
	defining         *definition            // the one whose body is being read, or nil
	numberParameters []numberParameter

	// derived holds the derived predicates by symbol. They are written out once writesOut is set, and checked is set
	// while that reads a rule again.
	derived            map[int]*derived
	writesOut, checked bool

	// The declarations of PDDL-S. A vector has its control variables.
	controls map[string]*control
	vectors  map[string][]node
	areas    map[string]*area
	inArea   *areaUse // nil unless the condition of a `:region` is being read

	// scope holds the variables that may be named here, and slots counts the object variables so far
	// in this action, event, goal or constraint.
	scope map[string]*binder
	slots int
	// These tell whether the built-in `total-time`, `#t` and the control variables may be named here.
	clockAllowed, timeAllowed, controlAllowed bool
	// elapsed is the parameter that stands for `#t` in this schema.
	elapsed *Variable

	// parts counts those of conditions, effects and expressions. All past the limit share two stand-ins.
	parts     int
	noFormula Formula
	noNumber  Number

	mapEntries []mapEntry
	actionLost bool // some action was too faulty to tell its parameters
}

// Limits on what takes far more memory in the model than in the text. Tests lower them.
var (
	maxParts   = 1_000_000
	maxObjects = 1_000_000
)

// hasRoom counts one more part of a condition, an effect or an expression.
func (l *loader) hasRoom(n *node) bool {
	switch l.parts++; {
	case l.parts <= maxParts:
		return true
	case l.parts == maxParts+1:
		l.errorf(n.place, "the conditions, effects and expressions have more parts than the limit of %d", maxParts)
	default:
		l.failures++
	}
	return false
}

// each calls read for every section with one of the names, the domain's first.
func (l *loader) each(read func(*node), names ...string) {
	l.eachIn(l.domain, read, names...)
	l.eachIn(l.problem, read, names...)
}

func (l *loader) eachIn(d *document, read func(*node), names ...string) {
	if d == nil {
		return
	}
	for _, s := range d.sections {
		if slices.Contains(names, s.name) && !l.full() && l.parts <= maxParts {
			l.file = d.header.file
			read(s.node)
		}
	}
}

// checkRoles reports whether there is a domain to read, and forgets a problem that is none.
func (l *loader) checkRoles() bool {
	d, p := l.domain, l.problem
	switch {
	case d == nil:
		return false
	case d.role == problemRole && p != nil && p.role == domainRole:
		l.errorf(l.enter(d.header), "the domain and the problem are swapped: give %s first", p.header.file.Name)
		return false
	case d.role == problemRole:
		l.errorf(l.enter(d.header), "this file is a problem, but a domain is expected first")
		return false
	case p != nil && p.role == domainRole:
		l.errorf(l.enter(p.header), "this file is a domain, but a problem is expected second")
		l.problem = nil
	}
	return true
}

// readDeclarations reports whether it knows all the names; if not, every use of one would be a false alarm.
func (l *loader) readDeclarations(declareObjects func()) bool {
	if l.domain.lostAny(":types", ":constants", ":objects", ":predicates", ":functions", ":extends", ":control-variable", ":control-variable-vector") {
		return false
	}
	if l.problem.lostAny(":objects", ":constants", ":types", ":predicates", ":functions") {
		l.problem = nil
	}
	l.model.Domain = l.domain.name
	l.each(l.checkRequirements, ":requirements")
	l.each(l.declareTypes, ":types")
	l.warnOfMisspeltSupertypes()
	declareObjects()
	l.each(l.declarePredicates, ":predicates")
	numeric := true
	l.each(func(n *node) { numeric = l.declareFunctions(n) && numeric }, ":functions")
	return numeric && len(l.objects) <= maxObjects && l.readMaps()
}

func (l *loader) readBodies() {
	l.model.outline.objects = slices.Clip(l.declarations)
	l.readControls()
	l.readDefinitions()
	l.each(l.readArea, ":region")
	l.readDerived()
	declared := map[actionName]place{}
	l.each(func(n *node) { l.readAction(n, declared) }, ":action", ":durative-action", ":event", ":process")
	l.beginScope()
	l.each(l.readConstraints, ":constraints")
	l.each(l.readRegions, ":regions")
	if l.parts > maxParts {
		return
	}
	l.applyBounds()
	l.model.Goal = &Formula{Kind: And}
	initial := newInitialState(l)
	if l.problem != nil {
		l.model.Problem = l.problem.name
		l.each(l.checkDomainName, ":domain")
		l.readGoal()
		l.readMetric()
		l.each(initial.read, ":init")
	}
	initial.readMapFacts()
	initial.finish()
	l.addSetting()
}
