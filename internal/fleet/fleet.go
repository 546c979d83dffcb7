// Package fleet reads a task as a problem of routing vehicles with resources, for package vrp, and
// writes that problem's solutions out as plans.
//
// A vehicle is a point that a simple leg moves, or a set of facts between which actions hop. A job is
// a goal, with the chain of visits that leads to it. A resource is a linear form that some condition
// limits, and a service is any other operator that lowers one. Whatever does not fit is approximated
// or left out: the reading only guides the search, since the simulator checks each step that is written.
package fleet

import (
	"context"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/vrp"
)

// Fleet is a task's routing problem. It never changes once made, unless it is a Sketch.
type Fleet struct {
	Problem *vrp.Problem
	// Exact says that the problem leaves out nothing of the task but the choice of a place in each site.
	Exact bool
	// GainsBySlowing says that a greater stretch would save some resource or cost.
	GainsBySlowing bool

	stretch  float64
	catalog  *catalog.Catalog
	vehicles []*vehicle
	// places lists the actual ones. Past them come the virtual ones, each of which stands for some ends.
	places []place
	ends   [][]int
	sketch *sketch
}

// deriver is the state of a reading.
type deriver struct {
	*Fleet
	atlas *terrain.Atlas
	goal  *skeleton.Operator
	// sited lists by its id the operators that need one vehicle alone to be somewhere, and under nobody
	// those that need none. achievers does the same for each literal.
	sited     map[int][]*skeleton.Operator
	achievers map[source][]*skeleton.Operator
	// sites gives by ID each operator's, and regions that of each of the catalog's.
	sites, regions []*site
	// mover gives, for each fluent that a move changes, the id of the vehicle or else several.
	mover map[int]int

	targets, closings []target
	// needer gives the one job that may need a literal, or else several.
	needer map[task.Literal]int
	metric metric
	// placed marks by ID the operators that have a part in the problem.
	placed []bool

	// Like vehicles share the networks of the plane, and the ways in a graph.
	networks map[*route.Map]*vrp.Network
	allWays  []*ways
}

type source struct {
	literal task.Literal
	owner   int
}

// leastJobs is the fewest that have an order to choose.
const leastJobs = 2

// Derive returns a task's routing problem, or nil if it is no such task or is a plain tour. Each
// move takes stretch times its least time.
func Derive(ctx context.Context, c *catalog.Catalog, atlas *terrain.Atlas, stretch float64) *Fleet {
	return derive(ctx, &Fleet{stretch: stretch, catalog: c}, atlas)
}

func derive(ctx context.Context, f *Fleet, atlas *terrain.Atlas) *Fleet {
	c := f.catalog
	if f.Exact = len(c.Goals) == 1; len(c.Sites) > mostPlaces {
		return nil
	}
	d := &deriver{
		Fleet: f, atlas: atlas, goal: c.Goals[0], placed: make([]bool, len(c.Operators)), sites: make([]*site, len(c.Operators)),
		sited: map[int][]*skeleton.Operator{}, achievers: map[source][]*skeleton.Operator{}, mover: map[int]int{}, networks: map[*route.Map]*vrp.Network{},
	}
	if d.findPlanes(); len(d.mover) == 0 {
		d.findRoads()
	}
	if len(d.vehicles) == 0 || !d.findJobs() {
		return nil
	}
	d.metric = d.readMetric()
	for _, v := range d.vehicles {
		if ctx.Err() != nil || !v.findResources() {
			return nil
		}
	}
	isTour := len(d.vehicles) == 1 && len(d.vehicles[0].resources) == 0 && d.vehicles[0].point != nil && !d.vehicles[0].hasArcs()
	if isTour || !d.assemble(ctx) {
		return nil
	}
	d.approximateUnless(d.placesAll() && !d.sharesStocks())
	return d.Fleet
}

// sharesStocks reports whether two vehicles draw on one variable, of which each is told that it has all.
func (d *deriver) sharesStocks() bool {
	holder := map[int]*vehicle{}
	for _, v := range d.vehicles {
		for _, t := range slices.Concat(v.resources...) {
			if holder[t.variable] != nil && holder[t.variable] != v {
				return true
			}
			holder[t.variable] = v
		}
	}
	return false
}

// placesAll reports whether each operator that could be of use has a part in the problem.
func (d *deriver) placesAll() bool {
	needed := d.catalog.Task.NewLiteralSet()
	for _, op := range d.catalog.Operators {
		op.Pre.Walk(func(part *task.Condition) { needed.Add(part.Literals()...) })
	}
	return !slices.ContainsFunc(d.catalog.Operators, func(op *skeleton.Operator) bool {
		return !d.placed[op.ID] && (len(op.Writes) > 0 || op.Alters || slices.ContainsFunc(op.Gives, needed.Has))
	})
}

// approximateUnless notes that the reading departs from the task, unless something holds.
func (d *deriver) approximateUnless(faithful bool) { d.Exact = d.Exact && faithful }

func (d *deriver) index(op *skeleton.Operator, owner int, at *site) {
	d.sited[owner], d.sites[op.ID] = append(d.sited[owner], op), at
	for _, l := range op.Gives {
		if !slices.Contains(op.Needs, l) {
			d.achievers[source{l, owner}] = append(d.achievers[source{l, owner}], op)
		}
	}
}

// everyAchiever lists those of a literal for any vehicle.
func (d *deriver) everyAchiever(l task.Literal) []*skeleton.Operator {
	all := slices.Clone(d.achievers[source{l, nobody}])
	for _, v := range d.vehicles {
		all = append(all, d.achievers[source{l, v.id}]...)
	}
	return all
}

func (d *deriver) siteOf(op *skeleton.Operator) *site { return d.sites[op.ID] }
