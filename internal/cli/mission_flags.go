package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/units"
	"github.com/mxplan/mxplan/mission"
)

// quantity is something measured, with the size of each unit in the one that goes without saying.
type quantity struct {
	name, example string
	units         units.Table
}

var (
	lengths       = quantity{"LENGTH", "30, 30m, 2.5km, 100ft, 1mi or 1nmi", units.Lengths}
	angles        = quantity{"SLOPE", "30 or 30deg", units.Table{"": 1, "deg": 1}}
	accelerations = quantity{"RATE", "2 or 2m/s/s", units.Table{"": 1, "m/s/s": 1}}
	amounts       = quantity{"LOAD", "12 or 2.5", units.Table{"": 1}}
	spans         = quantity{"TIME", "25min, 90s, 1.5h or 600 (seconds)", units.Spans}
	speeds        = quantity{"SPEED", "8, 8m/s, 30km/h, 15kn or 20mph", units.Table{
		"": 1, "m/s": 1, "km/h": 1 / 3.6, "kph": 1 / 3.6, "kn": 1852.0 / 3600, "kt": 1852.0 / 3600, "kts": 1852.0 / 3600,
		"mph": 0.44704, "ft/s": 0.3048,
	}}
)

// measureFlag is a quantity within limits, which are in its plain unit.
type measureFlag struct {
	value *float64
	quantity
	least, most float64
}

func (f measureFlag) Type() string   { return f.name }
func (f measureFlag) String() string { return plan.Number(*f.value) }

func (f measureFlag) Set(text string) error {
	value, ok := f.units.Parse(text, "")
	if !ok {
		return fmt.Errorf("expected a %s such as %s", strings.ToLower(f.name), f.example)
	}
	if value < f.least || value > f.most {
		return fmt.Errorf("expected a %s from %s to %s", strings.ToLower(f.name), plan.Number(f.least), plan.Number(f.most))
	}
	*f.value = value
	return nil
}

// parsePoint reads "X,Y", in which X is the longitude.
func parsePoint(text string) (mission.Point, bool) {
	first, second, _ := strings.Cut(text, ",")
	x, hasX := plan.ParseNumber(strings.TrimSpace(first))
	y, hasY := plan.ParseNumber(strings.TrimSpace(second))
	return mission.Point{X: x, Y: y}, hasX && hasY
}

// startsFlag gains a vehicle each time that it is given.
type startsFlag []mission.Vehicle

func (f *startsFlag) Type() string   { return "LON,LAT" }
func (f *startsFlag) String() string { return "" }

func (f *startsFlag) Set(text string) error {
	p, ok := parsePoint(text)
	if !ok {
		return errors.New("expected a longitude and a latitude such as -2.93,47.535, or X,Y on a ROS map")
	}
	*f = append(*f, mission.Vehicle{Start: p})
	return nil
}

// layersFlag gains a file each time that it is given, or a point if no file has that name.
type layersFlag struct {
	layers      *[]mission.Layer
	takesPoints bool
}

func (f layersFlag) Type() string   { return "stringArray" } // by which completion knows that it repeats
func (f layersFlag) String() string { return "" }

func (f layersFlag) Set(text string) error {
	if text == "" {
		return errors.New("expected the name of a file")
	}
	layer := mission.Layer{Path: text}
	if at, isPoint := parsePoint(text); isPoint && f.takesPoints {
		if _, err := os.Stat(text); err != nil {
			name := plan.Number(at.X) + "," + plan.Number(at.Y)
			layer = mission.Layer{Name: name, Shapes: []mission.Shape{{Name: name, Points: []mission.Point{at}}}}
		}
	}
	*f.layers = append(*f.layers, layer)
	return nil
}

// endFlag is one position.
type endFlag struct{ at **mission.Point }

func (f endFlag) Type() string   { return "LON,LAT" }
func (f endFlag) String() string { return "" }

func (f endFlag) Set(text string) error {
	var one startsFlag
	if err := one.Set(text); err != nil {
		return err
	}
	*f.at = &one[0].Start
	return nil
}

// spanFlag is a length of time as an operator writes it.
type spanFlag struct{ span *time.Duration }

func (f spanFlag) Type() string   { return spans.name }
func (f spanFlag) String() string { return "" }

func (f spanFlag) Set(text string) error {
	const year = 365 * 24 * 3600
	var seconds float64
	if span, ok := units.ParseSpan(text, ""); ok { // such as 1h30m
		text = plan.Number(span)
	}
	err := measureFlag{&seconds, spans, 0, year}.Set(text)
	*f.span = time.Duration(seconds * float64(time.Second))
	return err
}

// shareFlag is a fractionFlag within limits.
type shareFlag struct {
	share       *float64
	least, most float64
}

func (f shareFlag) Type() string   { return "SHARE" }
func (f shareFlag) String() string { return "" }

func (f shareFlag) Set(text string) error {
	if err := (*fractionFlag)(f.share).Set(strings.TrimSpace(text)); err != nil || *f.share < f.least || *f.share > f.most {
		return fmt.Errorf("expected a percentage from %g%% to %g%%, with its sign", 100*f.least, 100*f.most)
	}
	return nil
}

// fieldFlag is a camera's two fields of view.
type fieldFlag mission.Camera

func (f *fieldFlag) Type() string   { return "WIDExLONG" }
func (f *fieldFlag) String() string { return "" }

func (f *fieldFlag) Set(text string) error {
	const narrowest, widest = 0.1, 170
	across, along, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	if errors.Join(measureFlag{&f.Across, angles, narrowest, widest}.Set(across), measureFlag{&f.Along, angles, narrowest, widest}.Set(along)) != nil {
		return fmt.Errorf("expected two angles of up to %d degrees, across and along a lane, such as 74x53", widest)
	}
	return nil
}

// overlapFlag is a camera's two overlaps, or one for both.
type overlapFlag mission.Camera

func (f *overlapFlag) Type() string { return "FRONT,SIDE" }
func (f *overlapFlag) String() string {
	return fmt.Sprintf("%g%%,%g%%", 100*f.FrontOverlap, 100*f.SideOverlap)
}

func (f *overlapFlag) Set(text string) error {
	front, side, both := strings.Cut(text, ",")
	if !both {
		side = front
	}
	if errors.Join(shareFlag{&f.FrontOverlap, 0, 0.99}.Set(front), shareFlag{&f.SideOverlap, 0, 0.99}.Set(side)) != nil {
		return errors.New("expected the overlaps along a lane and between lanes, each up to 99%, such as 75%,65%")
	}
	return nil
}

// windFlag is a speed and a bearing.
type windFlag mission.Wind

func (f *windFlag) Type() string   { return "SPEED@FROM" }
func (f *windFlag) String() string { return "" }

func (f *windFlag) Set(text string) error {
	speed, bearing, _ := strings.Cut(text, "@")
	if errors.Join(measureFlag{&f.Speed, speeds, 0, 1000}.Set(speed), measureFlag{&f.From, angles, 0, 360}.Set(bearing)) != nil {
		return errors.New("expected a speed and the bearing that it comes from, such as 5@270 or 12kn@45")
	}
	return nil
}

// departFlag is a time of day, with or without a date. A date with no offset is in this computer's zone.
type departFlag time.Time

func (f *departFlag) Type() string   { return "TIME" }
func (f *departFlag) String() string { return "" }

func (f *departFlag) Set(text string) error {
	text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, layout := range []string{"15:04", time.TimeOnly, "2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.RFC3339} {
		zone := time.Local
		if strings.Contains(layout, "Z") { // or else an offset that is this computer's would pass for none
			zone = time.UTC
		}
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			*f = departFlag(t)
			return nil
		}
	}
	return errors.New("expected a time such as 08:30 or 2027-05-01T08:30+02:00")
}
