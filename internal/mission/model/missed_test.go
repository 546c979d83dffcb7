package model

import (
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

func TestListingMissedPartsLeavesTheirCornersInOrder(t *testing.T) {
	square := []geom.Point{{}, {X: 9}, {X: 9, Y: 9}, {Y: 9}}
	m := &Mission{Coverage: Coverage{Missed: [][]geom.Point{slices.Clone(square)}}}
	if parts := m.MissedParts(); len(parts) != 1 || !slices.Equal(m.Coverage.Missed[0], square) {
		t.Errorf("got %v, and the ground became %v", parts, m.Coverage.Missed)
	}
}
