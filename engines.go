package mxplan

import (
	"maps"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/mixed"
)

const defaultEngine = "default"

var engines = map[string]engine.Engine{
	defaultEngine: mixed.Plan,
}

// Engines lists the names that Options.Engine accepts.
func Engines() []string { return slices.Sorted(maps.Keys(engines)) }
