package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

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
	if m.end != nil {
		m.end.object = names.Name("end", "")
	}
	for i := range m.lanes {
		m.lanes[i].object = names.Name(fmt.Sprintf("lane-%d", i+1), "")
	}
	m.names = names
}

// problemWriter fills the sections of a problem side by side.
type problemWriter struct {
	objects, regions, init, goal strings.Builder
	features                     string
}

// value is that of one of an object's functions.
type value struct {
	function string
	number   float64
}

// values writes a line of them, if the mission has some feature.
func (w *problemWriter) values(feature, object string, values ...value) {
	if !strings.Contains(w.features, feature) {
		return
	}
	w.init.WriteString("\n   ")
	for _, v := range values {
		fmt.Fprintf(&w.init, " (= (%s %s) %s)", v.function, object, plan.Number(v.number))
	}
}

func (w *problemWriter) site(site place, rank int) {
	const never = 1e9 // seconds
	w.values("O", site.object, value{"rank", float64(rank)})
	if site.exit != nil {
		run := site.exit.Sub(site.shape.Centre)
		w.region(site.object, "lane", site.shape)
		w.values("", site.object, value{"run-x", run.X}, value{"run-y", run.Y})
		fmt.Fprintf(&w.goal, "\n    (swept %s)", site.object)
		return
	}
	w.region(site.object, "site", site.shape)
	w.values("T", site.object, value{"dwell", site.dwell})
	w.values("W", site.object, value{"opens", site.open}, value{"closes", min(site.closing(), never)})
	w.values("C", site.object, value{"demand", site.demand})
	fmt.Fprintf(&w.goal, "\n    (visited %s)", site.object)
}

// Problem returns the mission's PDDL problem.
func (m *Mission) Problem() string { return m.problemWith(m.plannerRange()) }

// problemWith returns the problem in which a full charge lasts for a length on the plane.
func (m *Mission) problemWith(metres float64) string {
	w := problemWriter{features: m.features()}
	var costs []string
	full := m.stock(1, metres)
	for i, home := range m.homes {
		v, first := vehicleObject(i), m.vehicle(i, metres)
		costs = append(costs, "(travelled "+v+")")
		if m.IsTimed() {
			costs[i] = "(clock " + v + ")"
		}
		fmt.Fprintf(&w.objects, "\n    %s - vehicle", v)
		w.values("", v, value{"x", first.Start.X}, value{"y", first.Start.Y}, value{"travelled", 0})
		w.values("R", v, value{"charge", first.Stock.Metres}, value{"range", full.Metres})
		w.values("T", v, value{"clock", first.Ready})
		w.values("E", v, value{"battery", first.Stock.Seconds}, value{"endurance", full.Seconds})
		w.values("C", v, value{"load", full.Load}, value{"capacity", full.Load})
		if m.hasWindows() && !m.Airborne {
			fmt.Fprintf(&w.init, "\n    (landed %s)", v)
		}
		if m.Return {
			w.region(home.object, "home", home.shape)
		}
		if end := m.endOf(i); end != nil {
			fmt.Fprintf(&w.goal, "\n    (inside ((x %[1]s) (y %[1]s)) %[2]s)", v, end.object)
		}
	}
	if m.end != nil {
		w.region(m.end.object, "home", m.end.shape)
	}
	if m.Follow != "" {
		w.init.WriteString("\n    (= (done) 0)")
	}
	for rank, site := range slices.Concat(m.sites, m.lanes) {
		w.site(site, rank)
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
	metric := costs[0]
	if len(costs) > 1 {
		metric = "(max " + strings.Join(costs, " ") + ")"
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
