package model

import (
	"math"
	"testing"
	"time"

	"github.com/mxplan/mxplan/internal/mapfile"
)

func TestWindows(t *testing.T) {
	at := func(text string) mapfile.Moment {
		moment, err := time.Parse("15:04", text)
		return mapfile.Moment{Given: err == nil, At: moment}
	}
	never := math.Inf(1)
	for _, c := range []struct {
		depart, open, close string
		opens, closes       float64 // in hours
	}{
		{"08:00", "09:00", "10:30", 1, 2.5},
		{"06:00", "19:00", "20:00", 13, 14},
		{"10:00", "08:00", "09:00", -2, -1},
		{"21:00", "22:00", "02:00", 1, 5},
		{"01:00", "22:00", "02:00", -3, 1},
		{"23:00", "00:30", "01:00", 1.5, 2},
		{"23:00", "", "01:00", -never, 2},
		{"23:00", "00:30", "", 1.5, never},
		{"21:00", "08:00", "", -13, never},
	} {
		m := &Mission{Request: Request{Depart: at(c.depart).At}}
		if opens, closes := m.window(at(c.open), at(c.close)); opens != 3600*c.opens || closes != 3600*c.closes {
			t.Errorf("%+v: got %g to %g h", c, opens/3600, closes/3600)
		}
	}
}
