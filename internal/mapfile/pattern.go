package mapfile

import (
	"regexp"
	"sync"
)

// pattern compiles an expression on first use, so that a run with no map does not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
