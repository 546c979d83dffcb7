package model

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// noteUnused tells of all in the files that the readers leave out, or that no flag has a use for.
func (m *Mission) noteUnused(files *inputs) {
	for _, file := range files.all {
		if file.Flight != nil && slices.Contains(files.follow, file) { // which loses nothing that it does not tell of itself
			continue
		}
		warnings := file.Warnings
		givesPlaces := slices.Contains(files.visit, file) || slices.Contains(files.recharge, file)
		if givesPlaces {
			warnings = slices.Concat(warnings, file.UnreadAsWarnings())
		}
		for _, w := range warnings {
			m.notef("%s: %s", w.Place(), w.Message)
		}
		m.noteUnusedFeatures(files, file)
		if others := file.Items - countWaypoints(file); givesPlaces && others > 0 {
			m.notef("only the waypoints of %s are used; its take-offs, landings and other commands, %d in all, are left out", file.Path, others)
		}
		if file.Flight != nil && file.Items > 1 && slices.Contains(files.visit, file) {
			m.notef("--visit takes the waypoints of %s in any order and at one --altitude; --follow keeps its lanes, heights and commands", file.Path)
		}
	}
}

func countWaypoints(file *mapfile.Map) (n int) {
	for _, f := range file.Features {
		if f.Role == mapfile.Waypoint {
			n++
		}
	}
	return n
}

// use is what one flag takes from its files.
type use struct {
	files  []*mapfile.Map
	takes  func(mapfile.Feature) bool
	reason string
}

func (m *Mission) noteUnusedFeatures(files *inputs, file *mapfile.Map) {
	uses := []use{
		{files.visit, isPlace, "a site is a point or an area"},
		{files.recharge, isPlace, "a place to recharge is a point or an area"},
		{files.cover, func(f mapfile.Feature) bool { return isArea(f) || f.Kind == mapfile.Line }, "a survey is of an area or a line"},
		{files.avoid, func(f mapfile.Feature) bool { return f.Role == mapfile.Plain }, "a waypoint is no zone"},
		{files.within, isArea, "a fence is a polygon or a circle"},
		{files.checked, onLegsOf(file), "only legs are checked"},
		{files.follow, onLegsOf(file), "only legs are followed"},
	}
	uses = slices.DeleteFunc(uses, func(u use) bool { return !slices.Contains(u.files, file) })
	var unused []string
	for _, f := range file.Features {
		isDeclared := f.Role == mapfile.KeepOut || f.Role == mapfile.KeepIn // and so holds under any flag
		if !isDeclared && !slices.ContainsFunc(uses, func(u use) bool { return u.takes(f) }) {
			unused = append(unused, f.Name)
		}
	}
	if len(unused) > 0 {
		m.noteLeftOut(file, unused, uses[0].reason)
	}
}

// onLegsOf returns a test for the features that the file's legs stand for.
func onLegsOf(file *mapfile.Map) func(mapfile.Feature) bool {
	var ends map[geom.Point]bool // made on demand, since most files are not checked
	return func(f mapfile.Feature) bool {
		if ends == nil {
			ends = map[geom.Point]bool{}
			for _, leg := range file.Legs {
				ends[leg.From.At], ends[leg.To.At] = true, true
			}
		}
		return f.Kind != mapfile.Polygon && ends[f.Rings[0][0]]
	}
}

func (m *Mission) noteLeftOut(file *mapfile.Map, names []string, reason string) {
	m.notef("left out of %s, since %s: %s", file.Path, reason, someOf(names))
}

// noteOpenZones tells of the shapes under --avoid that look like zones, but whose insides are free.
func (m *Mission) noteOpenZones(file *mapfile.Map, stops []mapfile.Stop) {
	var unrestricted []string
	for _, f := range file.Features {
		if f.Unrestricted {
			unrestricted = append(unrestricted, f.Name)
			continue
		}
		if f.Kind != mapfile.Line {
			continue
		}
		box := f.Box()
		if i := slices.IndexFunc(stops, func(s mapfile.Stop) bool { return box.Contains(s.At) && f.Encircles(s.At) }); i >= 0 {
			m.notef("%s is inside the closed line %q of %s; only the line is avoided, so make it a polygon if it is a zone", stops[i].Name, f.Name, file.Path)
		}
	}
	if len(unrestricted) > 0 {
		m.noteLeftOut(file, unrestricted, "a zone of the type NO_RESTRICTION forbids nothing")
	}
}
