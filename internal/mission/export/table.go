package export

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/plan"
)

func vehicleName(vehicle int) string { return fmt.Sprintf("vehicle %d", vehicle+1) }

// table follows RFC 4180, with a row for each waypoint.
func table(job Job) ([]byte, error) {
	rows := [][]string{{"vehicle", "flight", "kind", "name", "x", "y", "distance_m"}}
	if job.Mission.InDegrees() {
		rows[0][4], rows[0][5] = "longitude", "latitude"
	}
	if job.Mission.Speed > 0 {
		rows[0] = append(rows[0], "time_s")
	}
	if job.Mission.HasTerrain() {
		rows[0] = append(rows[0], "above_sea_m", "ground_m")
	}
	all := slices.Concat(job.Routes...)
	hasHeights := !job.Mission.HasTerrain() && slices.ContainsFunc(all, func(w model.Waypoint) bool { return w.Height != job.Mission.Altitude })
	if hasHeights {
		rows[0] = append(rows[0], "height_m")
	}
	hasHolds := slices.ContainsFunc(all, func(w model.Waypoint) bool { return w.Hold > 0 })
	if hasHolds {
		rows[0] = append(rows[0], "hold_s")
	}
	for vehicle, route := range job.Routes {
		flight := 1
		for _, w := range route {
			row := []string{
				strconv.Itoa(vehicle + 1), strconv.Itoa(flight), string(w.Kind), inert(w.Name),
				plan.Number(w.At.X), plan.Number(w.At.Y), plan.Number(hundredths(w.Travelled)),
			}
			if job.Mission.Speed > 0 {
				row = append(row, plan.Number(hundredths(w.Time)))
			}
			if job.Mission.HasTerrain() {
				row = append(row, plan.Number(w.AboveSea), plan.Number(hundredths(w.Ground)))
			}
			if hasHeights {
				row = append(row, plan.Number(hundredths(w.Height)))
			}
			if hasHolds {
				row = append(row, plan.Number(hundredths(w.Hold)))
			}
			if rows = append(rows, row); w.Kind == model.Recharge {
				flight++
			}
		}
	}
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.UseCRLF = true
	err := w.WriteAll(rows)
	return text.Bytes(), err
}

// inert keeps a spreadsheet from taking a name for a formula, even one that cuts rows at semicolons.
func inert(name string) string {
	cells := strings.Split(name, ";")
	for i, cell := range cells {
		if strings.IndexAny(strings.TrimLeft(cell, ` "`), "=+-@") == 0 {
			cells[i] = "'" + cell
		}
	}
	return strings.Join(cells, ";")
}
