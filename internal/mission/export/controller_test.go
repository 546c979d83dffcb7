package export

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io/fs"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mission/model"
)

const twoLanes = "start 0 0; visit 0 30 40 20; lane-start 0 50; turn 100 50; lane-end 200 50; lane-start 200 50.3; lane-end 200 80; return 0 0"

func TestWPMLHasBothFilesWithTheirActions(t *testing.T) {
	job := jobOf(t, model.Request{Altitude: 50, Speed: 8, PhotoSpacing: 12}, twoLanes)
	data := filesOf(t, "a.dji.kmz", job)[0].Data
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"wpmz/template.kml", "wpmz/waylines.wpml"} {
		text, err := fs.ReadFile(archive, name)
		if err != nil {
			t.Fatal(err)
		}
		var file struct {
			Finish string `xml:"Document>missionConfig>finishAction"`
			Marks  []struct {
				At      string  `xml:"Point>coordinates"`
				Index   int     `xml:"http://www.dji.com/wpmz/1.0.2 index"`
				Height  float64 `xml:"height"`
				Execute float64 `xml:"executeHeight"`
				Speed   float64 `xml:"waypointSpeed"`
				Groups  []struct {
					ID      int      `xml:"actionGroupId"`
					First   int      `xml:"actionGroupStartIndex"`
					Last    int      `xml:"actionGroupEndIndex"`
					Trigger string   `xml:"actionTrigger>actionTriggerType"`
					Every   float64  `xml:"actionTrigger>actionTriggerParam"`
					Actions []string `xml:"action>actionActuatorFunc"`
					Hover   float64  `xml:"action>actionActuatorFuncParam>hoverTime"`
				} `xml:"actionGroup"`
			} `xml:"Document>Folder>Placemark"`
		}
		if err := xml.Unmarshal(text, &file); err != nil {
			t.Fatal(err)
		}
		got := file.Finish
		for _, mark := range file.Marks {
			got += fmt.Sprintln(";", mark.Index, mark.At, mark.Height+mark.Execute, mark.Speed, mark.Groups)
		}
		const want = `autoLand; 0 0.01,0.01 50 8 []
; 1 0.01,0.0102713 20 8 [{0 1 1 reachPoint 0 [hover] 40}]
; 2 0.01,0.0104522 50 8 [{1 2 2 reachPoint 0 [gimbalRotate takePhoto] 0} {2 2 4 multipleDistance 12 [takePhoto] 0}]
; 3 0.0108983,0.0104522 50 8 []
; 4 0.0117966,0.0104522 50 8 [{3 4 4 reachPoint 0 [gimbalRotate takePhoto] 0} {4 4 5 multipleDistance 12 [takePhoto] 0}]
; 5 0.0117966,0.0107235 50 8 []
; 6 0.01,0.01 50 8 []
`
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
		if bare := filesOf(t, "a.wpml", job)[0].Data; bytes.Equal(bare, text) != strings.HasSuffix(name, ".wpml") {
			t.Errorf("a .wpml file should be the archive's waylines")
		}
	}
}

// litchiRows reads a table as numbers by their headings.
func litchiRows(t *testing.T, file File) (rows []map[string]float64) {
	t.Helper()
	cells, err := csv.NewReader(bytes.NewReader(file.Data)).ReadAll()
	if err != nil || len(cells[0]) != 46 {
		t.Fatal(err, cells)
	}
	for _, line := range cells[1:] {
		row := map[string]float64{}
		for i, cell := range line {
			if row[cells[0][i]], err = strconv.ParseFloat(cell, 64); err != nil {
				t.Fatal(err)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func positionOf(row map[string]float64) geom.Point {
	return geom.Point{X: row["longitude"], Y: row["latitude"]}
}

func TestLitchiRowsKeepItsLimits(t *testing.T) {
	job := jobOf(t, model.Request{Altitude: 50, Speed: 20, PhotoSpacing: 12}, "start 0 0 9; visit 0 30 40 20; lane-start 0 50; lane-end 3000 50")
	file, got := filesOf(t, "a.litchi.csv", job)[0], ""
	for _, r := range litchiRows(t, file) {
		got += fmt.Sprintln(metresOf(positionOf(r)), r["altitude(m)"], r["heading(deg)"], r["speed(m/s)"], r["photo_distinterval"],
			[]float64{r["actiontype1"], r["actionparam1"], r["actiontype2"], r["actionparam2"], r["actiontype3"]})
	}
	const want = `(0 0) 50 0 15 -1 [-1 0 -1 0 -1]
(0 30) 20 0 15 -1 [0 32000 0 8000 -1]
(0 50) 50 90 15 12 [5 -90 1 0 -1]
(1500 50) 50 90 15 12 [-1 0 -1 0 -1]
(3000 50) 50 90 15 -1 [-1 0 -1 0 -1]
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, want := range []string{"Finish Action to None", "start it 9 s after", "up to 15 m/s"} {
		if !strings.Contains(strings.Join(file.Notes, "\n"), want) {
			t.Errorf("no note has %q: %q", want, file.Notes)
		}
	}
}

func TestWhatAControllerCannotFlyIsRefused(t *testing.T) {
	for want, job := range map[string]Job{
		"needs an --altitude":     jobOf(t, model.Request{}, twoLanes),
		"takes -200 to 500 m":     jobOf(t, model.Request{Altitude: 600}, twoLanes),
		"holds for 500 s":         jobOf(t, model.Request{Altitude: 50}, "start 0 0; visit 9 0 500"),
		"needs two waypoints":     jobOf(t, model.Request{Altitude: 50}, "start 0 0; visit 0.2 0"),
		"over 30 km, and no part": jobOf(t, model.Request{Altitude: 50}, "start 0 0; visit 16000 0; return 0 0"),
		"under way is not known":  jobOf(t, model.Request{Altitude: 50, Airborne: true, Terrain: slope(t)}, twoLanes),
	} {
		if _, err := Files("a.litchi.csv", job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A wall stands between the start and 120 lanes, or one lane with 240 bends.
func TestEachPartFliesByItself(t *testing.T) {
	for name, kinds := range map[string][2]model.Kind{"lanes": {model.LaneStart, model.LaneEnd}, "one lane": {model.Turn, model.Turn}} {
		route := "start 0 0; turn -70 80; turn -70 140; lane-start 0 195"
		if name == "lanes" {
			route += "; lane-end 0 199"
		}
		for i := range 120 {
			route += fmt.Sprintf("; %s %d %d; %s %[2]d %[5]d", kinds[0], i, 200+i%2*50, kinds[1], 250-i%2*50)
		}
		if name != "lanes" {
			route += "; lane-end 125 200"
		}
		route += "; turn 170 140; turn 170 80; return 0 0"
		job := jobOf(t, model.Request{Altitude: 50, PhotoSpacing: 10, Margin: 10, Avoid: zone(-50, 100, 150, 120), Return: true, Terrain: slope(t)}, route)
		want := 0.0
		for i, p := range pointsOf(job.Mission, job.Routes[0]) {
			if p.onLane {
				want += job.Routes[0][i+1].Travelled - p.Travelled
			}
		}
		files, shot := filesOf(t, "a.litchi.csv", job), 0.0
		for part, file := range files {
			rows := litchiRows(t, file)
			if file.Path != fmt.Sprintf("a-part%d.litchi.csv", part+1) || len(rows) > 99 || positionOf(rows[0]) != at(0, 0) || positionOf(rows[len(rows)-1]) != at(0, 0) {
				t.Errorf("%s: %s has %d waypoints, from %v to %v", name, file.Path, len(rows), rows[0], rows[len(rows)-1])
			}
			for i, row := range rows[1:] {
				from, to := positionOf(rows[i]), positionOf(row)
				if above := row["altitude(m)"] - 1200*(to.X-0.01); !job.Mission.HasRoom(from, to, 10) || math.Abs(above-50) > 10 {
					t.Errorf("%s: leg %d of %s lacks the margin, or ends %.1f m above the ground", name, i+1, file.Path, above)
				}
				if rows[i]["photo_distinterval"] > 0 {
					shot += job.Mission.Distance(from, to)
				}
			}
		}
		if len(files) != 3 || math.Abs(shot-want) > 0.1 {
			t.Errorf("%s: %d parts photograph %.1f m, and 3 should photograph %.1f m", name, len(files), shot, want)
		}
	}
}
