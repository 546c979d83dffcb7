package mxplan

import (
	"maps"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
)

const defaultEngine = "default"

var engines = map[string]engine.Engine{}

// Engines lists the names that Options.Engine accepts.
func Engines() []string { return slices.Sorted(maps.Keys(engines)) }
