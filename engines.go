package mxplan

import (
	"fmt"
	"strings"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/mixed"
)

const (
	defaultEngine   = "default"
	publishedEngine = "mxplanner"
)

// Engines lists the names that Options.Engine accepts.
func Engines() []string { return []string{defaultEngine, publishedEngine} }

// engine returns the engine that the options name, and what to call once the run is over.
func (o Options) engine() (chosen engine.Engine, release func(), err error) {
	switch o.Engine {
	case "", defaultEngine:
		return mixed.Plan, func() {}, nil
	case publishedEngine:
		descent := DefaultDescent()
		if o.Descent != nil {
			descent = *o.Descent
		}
		chosen, release = descent.engine()
		return chosen, release, descent.check()
	default:
		return nil, nil, fmt.Errorf("there is no engine %q; the engines are: %s", o.Engine, strings.Join(Engines(), ", "))
	}
}
