package mapfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/source"
)

// maxProblemCorners limits what all the map files of a problem bring in.
const maxProblemCorners = 2_000_000

var takenRoles = map[pddl.Take]Role{pddl.TakeZones: KeepOut, pddl.TakeFences: KeepIn, pddl.TakeWaypoints: Waypoint}

// Loader is the [pddl.MapLoader] that reads files from beside a problem. Its zero value is ready,
// and serves one problem.
type Loader struct {
	// plane is nil until the problem gives its origin.
	plane   *geo.Plane
	maps    map[string]*Map
	corners int
}

// Serves reports whether a text has a folder, which a pipe has not.
func (*Loader) Serves(text *source.File) bool {
	info, err := os.Stat(text.Name)
	return err == nil && info.Mode().IsRegular() && !strings.HasPrefix(text.Name, "/dev/")
}

// SetOrigin chooses the plane on which maps in degrees are laid.
func (l *Loader) SetOrigin(place geom.Point) error {
	if err := CheckPosition(place, true); err != nil {
		return err
	}
	plane, err := geo.NewPlane(place)
	if err != nil {
		return err
	}
	if l.plane != nil && l.plane.Origin() != plane.Origin() {
		return fmt.Errorf("a problem has one origin, which is already %v", l.plane.Origin())
	}
	l.plane = plane
	return nil
}

// Load lays the features that a query asks for on the problem's plane.
func (l *Loader) Load(query pddl.MapQuery) (content pddl.MapContent, err error) {
	file, err := l.open(query, &content)
	if err != nil {
		return content, err
	}
	plane := l.plane
	if file.Units == Metres || file.Units == MapMetres {
		plane = nil
	}
	if plane == nil && (file.Units == Degrees || file.Units == Presumed) {
		return content, fmt.Errorf("%q is in degrees; add (origin LONGITUDE LATITUDE), the place that is (0 0) in the problem", query.Path)
	}
	if err := file.CheckUnits(plane != nil); err != nil {
		return content, err
	}
	if query.Take == pddl.TakeWaypoints {
		content.Warnings = append(content.Warnings, file.UnreadAsWarnings()...)
	}
	for _, f := range file.Features {
		content.Features = append(content.Features, f.Name)
		if !asksFor(query, f) {
			continue
		}
		regions, err := file.Regions(f, plane, f.Role != KeepIn)
		if err != nil {
			return content, err
		}
		for _, region := range regions {
			content.Shapes = append(content.Shapes, pddl.Object{Name: region.Name, Shape: region.Shape})
			l.corners += max(4, len(region.Shape.Edges()))
		}
		if l.corners > maxProblemCorners {
			return content, fmt.Errorf("the map files have more corners than the limit of %d", maxProblemCorners)
		}
		content.Taken++
		if len(regions) == 0 {
			content.Distant++
			content.Reach = geo.Reach
		}
	}
	return content, nil
}

// open reads each file once, and adds its warnings to the content that first time.
func (l *Loader) open(query pddl.MapQuery, content *pddl.MapContent) (*Map, error) {
	path := filepath.FromSlash(query.Path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(query.From.Name), path)
	}
	if file := l.maps[path]; file != nil {
		return file, nil
	}
	file, err := Read(path)
	if err != nil {
		return nil, err
	}
	if l.maps == nil {
		l.maps = map[string]*Map{}
	}
	l.maps[path] = file
	content.Warnings = slices.Clone(file.Warnings)
	return file, nil
}

func asksFor(query pddl.MapQuery, f Feature) bool {
	switch {
	case query.Take != "" && f.Role != Plain && f.Role != takenRoles[query.Take]:
		return false
	case query.Feature != nil:
		return f.Name == *query.Feature || strings.HasPrefix(f.Name, *query.Feature+", part ")
	default:
		return query.Take != "" || f.Role == Plain || f.Role == KeepOut
	}
}
