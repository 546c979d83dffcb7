package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/source"
)

// inputs holds the maps of a request, by flag. One that is named twice is read once.
type inputs struct {
	visit, recharge, avoid, within, checked, cover, follow, all []*mapfile.Map
	inDegrees                                                   bool
}

// key is the same for two sources of the same map.
func (s Source) key() string {
	if s.Given == nil {
		return s.Path
	}
	return fmt.Sprint(s.Given.Path, s.Given.Features)
}

func (m *Mission) open(s Source) (*mapfile.Map, error) {
	if s.Given != nil {
		return s.Given, nil
	}
	file, err := mapfile.Read(s.Path)
	if err == nil {
		m.Inputs = slices.Concat(m.Inputs, []string{file.Path}, file.Companions)
	}
	return file, err
}

// read reports the faults of all the files at once.
func (m *Mission) read(checked []Source) (*inputs, error) {
	in := &inputs{}
	var faults []error
	fail := func(err error) {
		if err != nil {
			faults = append(faults, err)
		}
	}
	known := map[string]*mapfile.Map{}
	each := func(sources []Source) (files []*mapfile.Map) {
		for _, s := range sources {
			file, seen := known[s.key()]
			if !seen {
				var err error
				file, err = m.open(s)
				known[s.key()] = file
				if fail(err); err == nil {
					in.all = append(in.all, file)
				}
			}
			if file != nil && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
		return files
	}
	in.checked, in.avoid, in.within = each(checked), each(m.Avoid), each(m.Within)
	in.visit, in.recharge = each(m.Visit), each(m.Recharge)
	if in.cover = each(m.Cover); m.Follow != "" {
		in.follow = each([]Source{{Path: m.Follow}})
	}

	grid := slices.IndexFunc(in.all, func(file *mapfile.Map) bool { return file.Units == mapfile.Metres })
	in.inDegrees = grid < 0
	if len(faults) == 0 { // otherwise the units are not known
		for _, file := range in.all {
			fail(file.CheckUnits(in.inDegrees))
			if grid >= 0 && (file.Units == mapfile.Presumed || file.Units == mapfile.MapMetres) && !overlaps(file, in.all[grid]) {
				fail(fmt.Errorf("%s lies wholly off %s; beside a ROS map, its coordinates must be that map's metres", file.Path, in.all[grid].Path))
			}
		}
	}
	m.noteUnused(in)
	return in, joinFaults(faults)
}

// joinFaults gives one source.Diagnostics if that is what all the errors are, and otherwise plain text.
func joinFaults(errs []error) error {
	var faults source.Diagnostics
	for _, err := range errs {
		diagnostics, ok := errors.AsType[source.Diagnostics](err)
		if err != nil && !ok {
			return errors.New(errors.Join(errs...).Error())
		}
		faults = append(faults, diagnostics...)
	}
	if len(faults) == 0 {
		return nil
	}
	return faults
}

// overlaps reports whether a file has nothing, or something within an occupancy map's edge.
func overlaps(file, grid *mapfile.Map) bool {
	edge := grid.Features[0].Box()
	return len(file.Features) == 0 || slices.ContainsFunc(file.Features, func(f mapfile.Feature) bool { return f.Box().Meets(edge) })
}
