package model

import (
	"fmt"
	"maps"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// The actions of the domain.
const (
	moveAction     = "move"
	visitAction    = "visit"
	rechargeAction = "recharge"
)

// domainText has its lines for a limited range marked with "|".
const domainText = `; Vehicles visit sites, keep out of zones and stay inside fences. Lengths are in metres.
(define (domain mission)
  (:requirements :adl :numeric-fluents :real-parameters :regions :constraints)
  (:types vehicle site pad home zone fence area)
  (:predicates (visited ?s - site) (part-of ?a - area ?f - fence))
  (:functions
|   (charge ?v - vehicle) (range ?v - vehicle)
    (x ?v - vehicle) (y ?v - vehicle) (travelled ?v - vehicle))

  (:constraints (and
    (forall (?v - vehicle ?z - zone)
      (always (not (inside ((x ?v) (y ?v)) ?z))))
    (forall (?v - vehicle ?f - fence)
      (always (exists (?a - area) (and (part-of ?a ?f) (inside ((x ?v) (y ?v)) ?a)))))))

  (:action move
    :parameters (?v - vehicle ?dx ?dy - number)
|   :precondition (<= (norm ?dx ?dy) (charge ?v))
    :effect (and (increase (x ?v) ?dx)
                 (increase (y ?v) ?dy)
|                (decrease (charge ?v) (norm ?dx ?dy))
                 (increase (travelled ?v) (norm ?dx ?dy))))

| (:action recharge
|   :parameters (?v - vehicle ?p - pad)
|   :precondition (inside ((x ?v) (y ?v)) ?p)
|   :effect (assign (charge ?v) (range ?v)))
|
  (:action visit
    :parameters (?v - vehicle ?s - site)
    :precondition (inside ((x ?v) (y ?v)) ?s)
    :effect (visited ?s)))
`

// Domain returns the mission's PDDL domain.
func (m *Mission) Domain() string {
	var text strings.Builder
	for line := range strings.Lines(domainText) {
		if rest, forRange := strings.CutPrefix(line, "|"); !forRange {
			text.WriteString(line)
		} else if m.Range > 0 {
			text.WriteString(strings.TrimRight(" "+rest, " \n") + "\n")
		}
	}
	return text.String()
}

func vehicleObject(vehicle int) string { return fmt.Sprintf("vehicle-%d", vehicle+1) }

func (m *Mission) namePlaces() {
	names := pddl.Namer{}
	for i := range m.homes {
		names[vehicleObject(i)] = 1
		m.homes[i].object = names.Name(fmt.Sprintf("home-%d", i+1), "")
	}
	for i := range m.sites {
		m.sites[i].object = names.Name(m.sites[i].name, "site")
	}
	for i := range m.pads {
		m.pads[i].object = names.Name(m.pads[i].name, "pad")
	}
	m.names = names
}

// problemWriter fills the sections of a problem side by side.
type problemWriter struct{ objects, regions, init, goal strings.Builder }

// Problem returns the mission's PDDL problem.
func (m *Mission) Problem() string { return m.problemWith(m.plannerRange()) }

// problemWith returns the problem in which a full charge lasts for a length on the plane.
func (m *Mission) problemWith(charge float64) string {
	var w problemWriter
	var lengths []string
	for i, home := range m.homes {
		v, at := vehicleObject(i), home.shape.Centre
		lengths = append(lengths, "(travelled "+v+")")
		fmt.Fprintf(&w.objects, "\n    %s - vehicle", v)
		fmt.Fprintf(&w.init, "\n    (= (x %[1]s) %[2]s) (= (y %[1]s) %[3]s) (= (travelled %[1]s) 0)", v, plan.Number(at.X), plan.Number(at.Y))
		if m.Range > 0 {
			fmt.Fprintf(&w.init, "\n    (= (charge %[1]s) %[2]s) (= (range %[1]s) %[2]s)", v, plan.Number(charge))
		}
		if m.Return {
			w.region(home.object, "home", home.shape)
			fmt.Fprintf(&w.goal, "\n    (inside ((x %[1]s) (y %[1]s)) %[2]s)", v, home.object)
		}
	}
	for _, site := range m.sites {
		w.region(site.object, "site", site.shape)
		fmt.Fprintf(&w.goal, "\n    (visited %s)", site.object)
	}
	for _, pad := range m.pads {
		w.region(pad.object, "pad", pad.shape)
	}
	names := maps.Clone(m.names)
	for _, zone := range m.zones {
		w.region(names.Name(zone.Name, "zone"), "zone", zone.Shape)
	}
	for i, areas := range m.fences {
		fence := names.Name(fmt.Sprintf("fence-%d", i+1), "")
		fmt.Fprintf(&w.objects, "\n    %s - fence", fence)
		for _, area := range areas {
			name := names.Name(area.Name, "area")
			w.region(name, "area", area.Shape)
			fmt.Fprintf(&w.init, "\n    (part-of %s %s)", name, fence)
		}
	}
	metric := lengths[0]
	if len(lengths) > 1 {
		metric = "(max " + strings.Join(lengths, " ") + ")"
	}
	return fmt.Sprintf("%s(define (problem mission)\n  (:domain mission)\n  (:objects%s)\n  (:init%s)\n  (:goal (and%s))\n  (:metric minimize %s)\n  (:regions%s))\n",
		m.heading(), &w.objects, &w.init, &w.goal, metric, &w.regions)
}

func (m *Mission) heading() string {
	frame := "the ROS map's metres"
	if m.InDegrees() {
		origin := m.plane.Origin()
		frame = fmt.Sprintf("metres east and north of longitude %s, latitude %s", plan.Number(origin.X), plan.Number(origin.Y))
	}
	return fmt.Sprintf("; Coordinates are %s.\n; Solve with --clearance %s.\n", frame, plan.Number(m.PlannerClearance()))
}

func (w *problemWriter) region(object, kind string, shape *geom.Shape) {
	fmt.Fprintf(&w.objects, "\n    %s - %s", object, kind)
	pair := func(p geom.Point) string { return plan.Number(p.X) + " " + plan.Number(p.Y) }
	if shape.IsDisc() {
		fmt.Fprintf(&w.regions, "\n    (%s (circle %s %s))", object, pair(shape.Centre), plan.Number(shape.Radius))
		return
	}
	fmt.Fprintf(&w.regions, "\n    (%s (polygon", object)
	for r, ring := range shape.Rings {
		if r > 0 {
			w.regions.WriteString("\n      (hole")
		}
		for i, corner := range ring {
			if i%3 == 0 {
				w.regions.WriteString("\n     ")
			}
			w.regions.WriteString(" (" + pair(corner) + ")")
		}
		if r > 0 {
			w.regions.WriteString(")")
		}
	}
	w.regions.WriteString("))")
}
