package model

import (
	"fmt"

	"github.com/mxplan/mxplan"
)

// keepApart returns routes on which the vehicles keep their distance.
func (m *Mission) keepApart(routes []Route) ([]Route, error) {
	if m.KeepApart > 0 && len(routes) > 1 {
		return nil, fmt.Errorf("%w: keeping vehicles apart", mxplan.ErrUnsupported)
	}
	return routes, nil
}
