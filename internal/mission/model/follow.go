package model

import (
	"fmt"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// followed ties a site to the mission that is followed.
type followed struct{}

// adopt fills in from a mission to follow what the request leaves open, and returns the stops that are still ahead.
// It runs before the plane is chosen.
func (m *Mission) adopt(file *mapfile.Map) ([]mapfile.Stop, error) {
	return nil, fmt.Errorf("%w: following %s", mxplan.ErrUnsupported, file.Path)
}

// followedSites returns the sites and lanes of a mission to follow, in their order. It runs once the zones are laid.
func (m *Mission) followedSites(file *mapfile.Map) ([]place, error) {
	return nil, fmt.Errorf("%w: following %s", mxplan.ErrUnsupported, file.Path)
}
