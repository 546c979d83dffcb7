package mavlink

import (
	"slices"
	"testing"
)

func TestAStateHoldsWhatStillLasts(t *testing.T) {
	const climbSpeed, interest, noInterest, gripper = 2, 195, 197, 211
	for name, c := range map[string]struct {
		items []Item
		// lasting holds the indexes of the items that are left.
		lasting []int
		works   bool
	}{
		"speeds":              {[]Item{SetSpeed(Airspeed, 9), SetSpeed(climbSpeed, 2), SetSpeed(GroundSpeed, 7), SetSpeed(GroundSpeed, -1)}, []int{1, 2}, false},
		"regions of interest": {[]Item{Do(interest), Do(noInterest), Do(gripper, 1, 0)}, []int{1}, false},
		"servos":              {[]Item{Do(SetServo, 9, 1100), Do(SetServo, 10, 1500), Do(SetServo, 9, 1900)}, []int{1, 2}, false},
		"one photograph":      {[]Item{Do(StartImages, 0, 0, 1)}, nil, false},
		"a camera of two":     {[]Item{Do(StartVideo), Do(TriggerDistance, 20), Do(StopVideo)}, []int{1}, true},
	} {
		var got, want State
		for _, it := range c.items {
			got = got.After(it)
		}
		for _, i := range c.lasting {
			want = append(want, c.items[i])
		}
		if !slices.Equal(got, want) || got.Works() != c.works {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestEachWorkCanBeSwitchedOff(t *testing.T) {
	for _, it := range []Item{Do(TriggerDistance, 20), Do(ObliqueSurvey, 20), Do(TriggerControl, 1), Do(Sprayer, 1), Do(StartImages, 0, 2), Do(StartVideo)} {
		if on := State(nil).After(it); !on.Works() || len(on.After(it.Off())) > 0 {
			t.Errorf("command %d does not start, or %v does not stop it", it.Command, it.Off())
		}
	}
}
