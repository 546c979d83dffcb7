package pddl

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/source"
)

// maxMapCorners limits what all the map files of a problem bring in.
const maxMapCorners = 2_000_000

var (
	mapOptions = []string{"origin", "feature", "take", "fact"}
	mapRoles   = map[string]mapfile.Role{"zones": mapfile.KeepOut, "fences": mapfile.KeepIn, "waypoints": mapfile.Waypoint}
)

// mapEntry is a region of the form (NAME (file "PATH" OPTION...)).
type mapEntry struct {
	in         *source.File
	name, path *node
	// feature and take are the arguments of those options, or nil, and facts those of every `fact`.
	feature, take *node
	facts         []node
	objects       []ObjectID
}

// mapReader gives objects their shapes from map files. It runs with the declarations, since a file
// may bring objects of its own.
type mapReader struct {
	*loader
	entries []mapEntry
	// plane is nil until some entry gives the origin, which then serves them all.
	plane   *geo.Plane
	maps    map[string]*mapfile.Map
	names   mapfile.Namer
	corners int
}

func isMapEntry(region *node) bool {
	return len(region.items) == 2 && region.head() != "" && region.items[1].head() == "file"
}

// readMaps reports whether every object that the files should bring is known.
func (l *loader) readMaps() bool {
	r := mapReader{loader: l}
	faults := l.failures
	l.each(r.findEntries, ":regions")
	if len(r.entries) == 0 || l.failures > faults {
		return l.failures == faults
	}
	r.maps, r.names = map[string]*mapfile.Map{}, mapfile.Namer{}
	for name := range l.objects {
		r.names[name] = 1
	}
	for i := 0; i < len(r.entries) && !l.full() && r.corners <= maxMapCorners; i++ {
		l.file = r.entries[i].in
		r.readEntry(&r.entries[i])
	}
	l.mapEntries = r.entries
	return l.failures == faults
}

func (r *mapReader) findEntries(section *node) {
	if first := slices.IndexFunc(section.items, func(n node) bool { return isMapEntry(&n) }); first >= 0 && !isOnDisk(r.file) {
		r.errorf(section.items[first].items[1].place, "regions can come from a map file only if the problem is itself loaded from a file, not from a string or a pipe")
		return
	}
	for i := range section.args() {
		region := &section.args()[i]
		if !isMapEntry(region) {
			continue
		}
		form := &region.items[1]
		if len(form.items) < 2 || !form.items[1].isString() {
			r.errorf(form.place, `expected a path in double quotes, as in (file "coast.geojson")`)
			continue
		}
		entry := mapEntry{in: r.file, name: &region.items[0], path: &form.items[1]}
		for j := 2; j < len(form.items); j++ {
			r.readOption(&entry, &form.items[j])
		}
		r.entries = append(r.entries, entry)
	}
}

func (r *mapReader) readOption(entry *mapEntry, option *node) {
	switch head := option.head(); {
	case head == "origin":
		r.readOrigin(option)
	case !slices.Contains(mapOptions, head):
		r.misspelt(option.place, head, mapOptions, "expected (origin ...), (feature ...), (take ...) or (fact ...), found %s", *option)
	case !r.hasArgs(option, 1):
	case head == "fact":
		entry.facts = append(entry.facts, option.items[1])
	case head == "feature":
		if entry.feature = &option.items[1]; !entry.feature.isString() {
			r.expected(entry.feature, "a name in double quotes")
		}
	default:
		entry.take = &option.items[1]
		if _, known := mapRoles[entry.take.text]; !known {
			r.expected(entry.take, "zones, fences or waypoints")
		}
	}
}

func (r *mapReader) readOrigin(option *node) {
	var v [2]float64
	if !r.constants(v[:], option, option.args(), "(origin LONGITUDE LATITUDE)") {
		return
	}
	place := geom.Point{X: v[0], Y: v[1]}
	plane, err := geo.NewPlane(place)
	if misplaced := mapfile.CheckPosition(place, true); misplaced != nil {
		err = misplaced
	}
	switch {
	case err != nil:
		r.errorf(option.place, "%v", err)
	case r.plane != nil && r.plane.Origin() != plane.Origin():
		r.errorf(option.place, "a problem has one origin, which is already %v", r.plane.Origin())
	default:
		r.plane = plane
	}
}

func (r *mapReader) readEntry(entry *mapEntry) {
	object, isObject := r.objects[entry.name.text]
	kind := r.types.byName[entry.name.text]
	if !isObject && kind == nil {
		r.unknown(entry.name, "object or type", func() []string { return append(r.objectNames(), r.types.names()...) })
		return
	}
	regions, ok := r.regions(entry)
	switch {
	case !ok:
	case !isObject:
		for _, region := range regions {
			entry.objects = append(entry.objects, ObjectID(len(r.model.Objects)))
			r.declareObject(&node{text: r.names.Name(region.Name, kind.name), place: entry.name.place}, []*objectType{kind})
			r.model.Objects[len(r.model.Objects)-1].Shape = region.Shape
		}
	case len(regions) != 1:
		r.errorf(entry.name.place, `the object %s needs one shape, but %s gives %d; choose one with (feature "NAME"), or name a type to get an object for each`,
			*entry.name, *entry.path, len(regions))
	case r.model.Objects[object].Shape != nil:
		r.errorf(entry.name.place, "%s already has a shape", *entry.name)
	default:
		entry.objects, r.model.Objects[object].Shape = []ObjectID{object}, regions[0].Shape
	}
}

func (e *mapEntry) takes(f mapfile.Feature) bool {
	switch {
	case e.take != nil && f.Role != mapfile.Plain && f.Role != mapRoles[e.take.text]:
		return false
	case e.feature != nil:
		return f.Name == e.feature.unquoted() || strings.HasPrefix(f.Name, e.feature.unquoted()+", part ")
	default:
		return e.take != nil || f.Role == mapfile.Plain || f.Role == mapfile.KeepOut
	}
}

func (r *mapReader) regions(entry *mapEntry) (regions []mapfile.Region, ok bool) {
	file := r.load(entry.path)
	if file == nil {
		return nil, false
	}
	plane := r.plane
	if file.Units == mapfile.Metres {
		plane = nil
	}
	if plane == nil && (file.Units == mapfile.Degrees || file.Units == mapfile.Presumed) {
		r.errorf(entry.path.place, "%s is in degrees; add (origin LONGITUDE LATITUDE), the place that is (0 0) in the problem", *entry.path)
		return nil, false
	}
	if !r.pass(entry.path, file.CheckUnits(plane != nil)) {
		return nil, false
	}
	var names []string
	taken, distant := 0, 0
	for _, f := range file.Features {
		if names = append(names, f.Name); !entry.takes(f) {
			continue
		}
		parts, err := file.Regions(f, plane, f.Role != mapfile.KeepIn)
		if !r.pass(entry.path, err) || !r.count(entry, parts) {
			return nil, false
		}
		regions, taken, distant = append(regions, parts...), taken+1, distant+1-min(1, len(parts))
	}
	switch {
	case taken == 0 && entry.feature != nil:
		r.misspelt(entry.feature.place, entry.feature.unquoted(), names, "%s has no feature %s", *entry.path, *entry.feature)
		return nil, false
	case taken == 0:
		r.warnf(entry.path.place, "%s gives no shapes", *entry.path)
	case distant > 0:
		r.warnf(entry.path.place, "%d of the %d shapes of %s are left out, being over %.0f km from the origin", distant, taken, *entry.path, geo.Reach/1e3)
	}
	return regions, true
}

// count reports whether the corners are still within their limit.
func (r *mapReader) count(entry *mapEntry, parts []mapfile.Region) bool {
	for _, part := range parts {
		r.corners += max(4, len(part.Shape.Edges()))
	}
	if r.corners > maxMapCorners {
		r.errorf(entry.path.place, "the map files have more corners than the limit of %d", maxMapCorners)
	}
	return r.corners <= maxMapCorners
}

// load returns nil after a fault, which it reports once for each file.
func (r *mapReader) load(path *node) *mapfile.Map {
	name := filepath.FromSlash(path.unquoted())
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(r.file.Name), name)
	}
	file, seen := r.maps[name]
	if !seen {
		var err error
		file, err = mapfile.Read(name)
		r.maps[name] = file
		r.pass(path, err)
	}
	return file
}

// isOnDisk reports whether a text is that of the file with its name. One that came as a string has no
// folder, and must not be able to read its host's files.
func isOnDisk(text *source.File) bool {
	if info, err := os.Stat(text.Name); err != nil || !info.Mode().IsRegular() || strings.HasPrefix(text.Name, "/dev/") {
		return false
	}
	saved, err := source.Read(text.Name)
	return err == nil && saved.Text == text.Text
}

// pass reports whether there is no error, and otherwise adds it to the diagnostics.
func (r *mapReader) pass(path *node, err error) bool {
	if faults, ok := errors.AsType[source.Diagnostics](err); ok {
		r.diagnostics, r.failures = append(r.diagnostics, faults...), r.failures+len(faults)
	} else if err != nil {
		r.errorf(path.place, "%v", err)
	}
	return err == nil
}

// readMapFacts adds the facts that the `fact` options ask for.
func (s *initialState) readMapFacts() {
	for _, entry := range s.mapEntries {
		s.file = entry.in
		for _, predicate := range entry.facts {
			for faults, i := s.failures, 0; i < len(entry.objects) && s.failures == faults; i++ {
				object := node{text: s.model.Objects[entry.objects[i]].Name, place: entry.name.place}
				s.read(&node{items: []node{{}, {items: []node{predicate, object}, place: predicate.place}}})
			}
		}
	}
}
