package instance

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
)

// Range is the counts from Least to Most, of which each problem draws one.
type Range struct{ Least, Most int }

func (r Range) draw(random *rand.Rand) int { return r.Least + random.IntN(r.Most-r.Least+1) }

// Spec describes a family of random problems.
type Spec struct {
	// Kind is one of [Kinds].
	Kind string
	Seed uint64
	// Size is the side of the map. With 0 it is the paper's 150, or more if the regions need it.
	Size int
	// Zones counts the places to visit; Passengers matters to a taxi alone and Drones to drones.
	Zones, Obstacles, Passengers, Drones Range
	// Bound limits each component of a velocity. It may be infinite.
	Bound float64
}

// PaperSpec has the sizes of the paper's benchmarks.
func PaperSpec(kind string) Spec {
	return Spec{
		Kind: kind, Seed: 1, Bound: 10,
		Zones: Range{1, 5}, Obstacles: Range{1, 4}, Passengers: Range{1, 3}, Drones: Range{1, 1},
	}
}

var missions = map[string]func(*scene){
	"auv": (*scene).auv, "taxi": (*scene).taxi, "rover": (*scene).rover, "ocean": (*scene).ocean, "drone": (*scene).drone,
}

// Kinds lists the domains that Suite knows.
func Kinds() []string { return slices.Sorted(maps.Keys(missions)) }

func (s Spec) check() error {
	const mostThings, mostSize = 100_000, 1_000_000
	if missions[s.Kind] == nil {
		return fmt.Errorf("there is no kind %q; the kinds are %s", s.Kind, strings.Join(Kinds(), ", "))
	}
	for _, count := range []struct {
		things string
		Range
		least int
	}{{"zones", s.Zones, 1}, {"obstacles", s.Obstacles, 0}, {"passengers", s.Passengers, 1}, {"drones", s.Drones, 1}} {
		if count.Least < count.least || count.Most < count.Least || count.Most > mostThings {
			return fmt.Errorf("the number of %s must be from %d to %d", count.things, count.least, mostThings)
		}
	}
	if s.Size != 0 && (s.Size < mostObstacleSide || s.Size > mostSize) {
		return fmt.Errorf("the size of the map must be from %d to %d", mostObstacleSide, mostSize)
	}
	if s.Bound <= 0 || math.IsNaN(s.Bound) {
		return errors.New("the bound must be positive")
	}
	return nil
}

// roomySize is the side of a map of which the regions cover about a fifth.
func (s Spec) roomySize() int {
	const paperSize, meanZoneArea, meanObstacleArea = 150, 178, 225
	area := meanZoneArea*(s.Zones.Most+s.Drones.Most) + meanObstacleArea*s.Obstacles.Most
	return max(paperSize, 10*int(math.Ceil(math.Sqrt(5*float64(area))/10)))
}

// scene is a problem in the making.
type scene struct {
	problem
	layout
	spec Spec
	// Obstacles come last and from a stream of their own, so their number changes nothing else.
	random, obstacleRandom *rand.Rand
}

// generate makes the problem with the given number. Every problem has a plan.
func generate(spec Spec, number int) (Files, error) {
	if err := spec.check(); err != nil {
		return Files{}, err
	}
	stream := func(purpose string) *rand.Rand {
		var key [32]byte
		copy(key[:], fmt.Sprintf("%x %x %.2s%.1s", spec.Seed, number, spec.Kind, purpose))
		return rand.New(rand.NewChaCha8(key))
	}
	s := &scene{
		problem: problem{name: fmt.Sprintf("%s-%d-%02d", spec.Kind, spec.Seed, number), domain: spec.Kind},
		layout:  layout{size: cmp.Or(spec.Size, spec.roomySize()), cells: map[[2]int][]rect{}},
		spec:    spec, random: stream("mission"), obstacleRandom: stream("obstacles"),
	}
	s.limitSpeed(spec.Bound)
	missions[spec.Kind](s)
	if s.isFull {
		return Files{}, fmt.Errorf("the regions do not fit on a map of size %d", s.size)
	}
	return s.files()
}

func (s *scene) addRegions(prefix string, shapes []rect) []string {
	names := s.declare(prefix, len(shapes), "zone")
	for i, name := range names {
		s.regions.addf("(%s %s)", name, shapes[i])
	}
	return names
}

// addZones draws the number of zones, raises it to least, and places them.
func (s *scene) addZones(least int) []string {
	return s.addRegions("z", s.squares(s.random, max(least, s.spec.Zones.draw(s.random))))
}

func (s *scene) addObstacles() []rect {
	shapes := s.rectangles(s.obstacleRandom, s.spec.Obstacles.draw(s.obstacleRandom))
	for _, name := range s.addRegions("o", shapes) {
		s.init.addf("(obstacle %s)", name)
	}
	return shapes
}

func (s *scene) addVehicle(name, typeName string, at geom.Point) {
	s.objects.addf("%s - %s", name, typeName)
	s.init.addf("(intact %[1]s) (= (x %[1]s) %[2]v) (= (y %[1]s) %[3]v)", name, at.X, at.Y)
}

func (s *scene) pick(names []string) string { return names[s.random.IntN(len(names))] }

// FileName is the name that Suite gives the problem with that number.
func FileName(number int) string { return fmt.Sprintf("p%02d.pddl", number) }

// Suite returns domain.pddl and the first problems, by file name.
func Suite(spec Spec, count int) (map[string]string, error) {
	texts := map[string]string{}
	for number := 1; number <= count; number++ {
		files, err := generate(spec, number)
		if err != nil {
			return nil, err
		}
		texts["domain.pddl"], texts[FileName(number)] = files.Domain, files.Problem
	}
	return texts, nil
}
