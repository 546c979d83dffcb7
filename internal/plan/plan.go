// Package plan holds plans as users see them, and reads and writes their text.
package plan

// Step is one action with its arguments as they are printed.
type Step struct {
	Action string
	// Args holds object names and numbers in the declared order, without the duration.
	Args []string
	// Durative marks a step that has a start time and a duration.
	Durative        bool
	Start, Duration float64
}
