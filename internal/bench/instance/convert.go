package instance

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

// CloseEnough restates a close-enough TSP as an AUV's round trip from the depot. Each line is a
// disc. Either it is "x y z radius demand", as Mennell has it, and a comment such as
// "//Depot: x, y, z" gives the depot; or it is "x y radius", and the last line is the depot.
func CloseEnough(file *source.File, name string) (Files, error) {
	const speed = 100
	var discs [][3]float64
	var depot []float64
	for i, line := range strings.Split(file.Text, "\n") {
		line, comment, _ := strings.Cut(line, "//")
		if after, found := strings.CutPrefix(strings.ToLower(strings.TrimSpace(comment)), "depot"); found {
			after = strings.TrimPrefix(strings.TrimLeft(after, ": "), "is")
			if depot = numbersIn(strings.ReplaceAll(after, ",", " ")); len(depot) < 2 {
				return Files{}, fmt.Errorf("%s:%d: expected the depot's coordinates", file.Name, i+1)
			}
		}
		switch v := numbersIn(line); {
		case strings.TrimSpace(line) == "":
		case len(v) == 3 && v[2] >= 0:
			discs = append(discs, [3]float64(v))
		case (len(v) == 4 || len(v) == 5) && v[3] >= 0:
			discs = append(discs, [3]float64{v[0], v[1], v[3]})
		default:
			return Files{}, fmt.Errorf(`%s:%d: expected "x y radius" or "x y z radius demand", with a radius that is not negative`, file.Name, i+1)
		}
	}
	if last := len(discs) - 1; depot == nil && last >= 0 && discs[last][2] == 0 {
		depot, discs = discs[last][:2], discs[:last]
	}
	if depot == nil || len(discs) == 0 {
		return Files{}, fmt.Errorf(`%s: expected discs and a depot: a comment "//Depot: x, y", or a last disc of radius 0`, file.Name)
	}
	p := problem{name: problemName(name), domain: "auv"}
	p.limitSpeed(speed)
	p.objects.addf("v0 - vehicle")
	for i, zone := range p.declare("z", len(discs), "zone") {
		p.regions.addf("(%s (circle %s %s %s))", zone, plan.Number(discs[i][0]), plan.Number(discs[i][1]), plan.Number(discs[i][2]))
		p.goal.addf("(sampled %s)", zone)
	}
	atDepot := fmt.Sprintf("(= (x v0) %s) (= (y v0) %s)", plan.Number(depot[0]), plan.Number(depot[1]))
	p.init.addf("(intact v0) (= (total-time) 0) %s", atDepot)
	p.goal.addf("%s", atDepot)
	return p.files()
}

// numbersIn splits a text at its spaces. It returns nil if any part is no number.
func numbersIn(text string) (numbers []float64) {
	for _, word := range strings.Fields(text) {
		v, ok := plan.ParseNumber(word)
		if !ok {
			return nil
		}
		numbers = append(numbers, v)
	}
	return numbers
}

// Neighbourhoods restates a TSP with neighbourhoods: a JSON object whose "polygons" lists polygons
// as well-known text. The tour may begin anywhere.
func Neighbourhoods(file *source.File, name string) (Files, error) {
	var content struct{ Polygons []string }
	err := json.Unmarshal([]byte(file.Text), &content)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Files{}, fmt.Errorf("%s:%d: %w", file.Name, 1+strings.Count(file.Text[:max(fault.Offset-1, 0)], "\n"), err)
	}
	if err != nil || len(content.Polygons) == 0 {
		return Files{}, fmt.Errorf(`%s: expected an object whose "polygons" is a list of texts`, file.Name)
	}
	p := problem{name: problemName(name), domain: "tour"}
	for i, zone := range p.declare("z", len(content.Polygons), "zone") {
		polygon, err := polygonOf(content.Polygons[i])
		if err != nil {
			return Files{}, fmt.Errorf("%s: polygon %d: %w", file.Name, i+1, err)
		}
		p.regions.addf("(%s %s)", zone, polygon)
		p.goal.addf("(visited %s)", zone)
	}
	p.init.addf("(= (x) 0) (= (y) 0) (= (first-x) 0) (= (first-y) 0)")
	p.goal.addf("(= (x) (first-x)) (= (y) (first-y))")
	return p.files()
}

// polygonOf turns "POLYGON ((x y, …), (x y, …))", an outline and its holes, into a region's shape.
func polygonOf(wellKnown string) (string, error) {
	errForm := errors.New(`expected "POLYGON ((x y, x y, ...))"`)
	kind, rest, _ := strings.Cut(wellKnown, "(")
	rest, isClosed := strings.CutSuffix(strings.TrimSpace(rest), ")")
	if !strings.EqualFold(strings.TrimSpace(kind), "polygon") || !isClosed {
		return "", errForm
	}
	var rings [][]geom.Point
	var shape strings.Builder
	for ringText := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(rest), ")"), ")") {
		var ring []geom.Point
		var corners strings.Builder
		for corner := range strings.SplitSeq(strings.TrimLeft(ringText, ",( \t\r\n"), ",") {
			v := numbersIn(corner)
			if len(v) != 2 {
				return "", errForm
			}
			ring = append(ring, geom.Point{X: v[0], Y: v[1]})
			fmt.Fprintf(&corners, " (%s %s)", plan.Number(v[0]), plan.Number(v[1]))
		}
		if rings = append(rings, ring); len(rings) == 1 {
			shape.WriteString(corners.String())
		} else {
			fmt.Fprintf(&shape, " (hole%s)", &corners)
		}
	}
	_, err := geom.NewPolygon(rings[0], rings[1:]...)
	return "(polygon" + shape.String() + ")", err
}

// problemName makes a PDDL name of a file's.
func problemName(name string) string {
	return "tour-" + strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '_'
		}
		return r
	}, name)
}
