package mission

import (
	"errors"
	"fmt"
)

// NeedError tells of a field of a [Spec] that is of no use without another, or that another rules out.
type NeedError struct {
	// Format has a %s for each of the Fields, so that a program can give them its own names.
	Format string
	Fields []string
}

func (e *NeedError) Error() string {
	names := make([]any, len(e.Fields))
	for i, field := range e.Fields {
		names[i] = field
	}
	return fmt.Sprintf(e.Format, names...)
}

// check returns the first way in which the fields do not go together.
func (s Spec) check() error {
	follows, surveys, hasCamera := s.Follow != "", len(s.Cover) > 0, s.Camera.Across != 0
	slow := s.Speed == 0 && !follows // a mission to follow may set its own
	for _, rule := range []struct {
		isBroken bool
		format   string
		fields   []string
	}{
		{!follows && (len(s.Vehicles) == 0 || len(s.Visit)+len(s.Cover) == 0), "a mission needs %s and %s or %s, or else %s", []string{"Vehicles", "Visit", "Cover", "Follow"}},
		{len(s.Recharge) > 0 && s.Range == 0 && s.Endurance == 0 && s.Capacity == 0, "%s needs %s, %s or %s", []string{"Recharge", "Range", "Endurance", "Capacity"}},
		{len(s.Terrain) == 0 && s.Band != 0, "%s needs %s", []string{"Band", "Terrain"}},
		{len(s.Terrain) > 0 && s.Altitude == 0, "%s needs an %s above 0", []string{"Terrain", "Altitude"}},
		{s.Ceiling > 0 && s.Ceiling < s.Altitude && !follows, "%s is below the %s of " + fmt.Sprint(s.Altitude) + " m", []string{"Ceiling", "Altitude"}},
		{surveys && s.Swath == 0 && !hasCamera, "%s needs %s or %s", []string{"Cover", "Swath", "Camera"}},
		{!surveys && (s.Swath != 0 || hasCamera || s.CorridorWidth != 0), "%s, %s and %s need %s", []string{"Swath", "Camera", "CorridorWidth", "Cover"}},
		{hasCamera && s.Altitude == 0, "%s needs an %s above 0", []string{"Camera", "Altitude"}},
		{hasCamera && s.Swath > s.footprint(s.Camera.Across), fmt.Sprintf("%%s is wider than the %.1f m that %%s sees from the %%s", s.footprint(s.Camera.Across)), []string{"Swath", "Camera", "Altitude"}},
		{slow && s.Acceleration != 0, "%s needs %s", []string{"Acceleration", "Speed"}},
		{slow && s.Wind.Speed != 0, "%s needs %s", []string{"Wind", "Speed"}},
		{slow && s.Endurance != 0, "%s needs %s", []string{"Endurance", "Speed"}},
		{slow && s.SwapTime != 0, "%s needs %s", []string{"SwapTime", "Speed"}},
		{s.Speed > 0 && s.Wind.Speed >= s.Speed, "%s must be slower than %s, which is through the air or the water", []string{"Wind", "Speed"}},
		{s.SwapTime != 0 && len(s.Recharge) == 0, "%s needs %s", []string{"SwapTime", "Recharge"}},
		{s.Reserve+s.Charge != 0 && s.Range == 0 && s.Endurance == 0, "%s and %s need %s or %s", []string{"Reserve", "Charge", "Endurance", "Range"}},
		{s.Charge != 0 && s.Charge <= s.Reserve, "%s is no more than %s, so nothing is left to fly on; lower the reserve", []string{"Charge", "Reserve"}},
		{s.End != nil && s.Return, "%s stands in place of %s", []string{"End", "Return"}},
		{s.Done != 0 && !follows, "%s needs %s", []string{"Done", "Follow"}},
	} {
		if rule.isBroken {
			return &NeedError{rule.format, rule.fields}
		}
	}
	if s.Done < 0 {
		return errors.New("the number of the last item done must not be negative")
	}
	return nil
}
