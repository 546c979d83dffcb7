package mxplan

import (
	"maps"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
)

const defaultEngine = "default"

var engines = map[string]engine.Engine{
	defaultEngine: forward.Plan,
}

// Engines lists the names that Options.Engine accepts.
func Engines() []string { return slices.Sorted(maps.Keys(engines)) }
