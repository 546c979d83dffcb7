package model

import (
	"fmt"
	"math"
	"time"

	"github.com/mxplan/mxplan/internal/mapfile"
)

// call is what a site asks of its visit. The height is 0 for the mission's altitude, and times are seconds from the departure.
type call struct{ height, dwell, demand, open, close float64 }

// anyCall asks nothing.
var anyCall = call{close: math.Inf(1)}

func (m *Mission) callOf(file *mapfile.Map, f mapfile.Feature) (call, error) {
	c := call{height: f.Call.Height, dwell: f.Call.Dwell, demand: f.Call.Demand, close: math.Inf(1)}
	for seconds, moment := range map[*float64]mapfile.Moment{&c.open: f.Call.Open, &c.close: f.Call.Close} {
		switch {
		case !moment.Given:
		case moment.At.IsZero():
			*seconds = moment.Seconds
		case m.Depart.IsZero():
			return c, fmt.Errorf("the site %q of %s has a time of day, so the mission needs --depart", f.Name, file.Path)
		default:
			*seconds = m.sinceDeparture(moment.At)
		}
	}
	return c, nil
}

// sinceDeparture compares the times of day alone, unless both times have a date.
func (m *Mission) sinceDeparture(t time.Time) float64 {
	if t.Year() == 0 || m.Depart.Year() == 0 {
		year, month, day := m.Depart.Date()
		t = time.Date(year, month, day, t.Hour(), t.Minute(), t.Second(), 0, m.Depart.Location())
	}
	return t.Sub(m.Depart).Seconds()
}
