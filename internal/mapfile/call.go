package mapfile

import "time"

// Call is what a site asks of the vehicle that visits it. A zero value asks nothing.
type Call struct {
	// Height is in metres, in place of the mission's altitude, and Dwell in seconds.
	Height, Dwell, Demand float64
	// The visit starts from Open to Close.
	Open, Close Moment
}

// Moment is a time as it was written: some Seconds after the departure, or else At a time, which has the year 0 if it
// has no date.
type Moment struct {
	Given   bool
	Seconds float64
	At      time.Time
}
