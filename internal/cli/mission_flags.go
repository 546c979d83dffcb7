package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/mission"
)

// quantity is something measured, with the size of each unit in the one that goes without saying.
type quantity struct {
	name, example string
	units         map[string]float64
}

// Nautical miles are "nmi" or "nm", as on charts.
var (
	lengths = quantity{"LENGTH", "30, 30m, 2.5km, 100ft, 1mi or 1nmi", map[string]float64{
		"": 1, "m": 1, "cm": 0.01, "mm": 0.001, "km": 1000, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344, "nmi": 1852, "nm": 1852,
	}}
	angles = quantity{"SLOPE", "30 or 30deg", map[string]float64{"": 1, "deg": 1}}
	speeds = quantity{"SPEED", "8, 8m/s, 30km/h, 15kn or 20mph", map[string]float64{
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
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '/' })
	amount, ok := plan.ParseNumber(strings.TrimSpace(digits))
	size, known := f.units[text[len(digits):]]
	if !ok || !known {
		return fmt.Errorf("expected a %s such as %s", strings.ToLower(f.name), f.example)
	}
	value := plan.RoundCost(amount * size) // so that 35cm is 0.35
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
