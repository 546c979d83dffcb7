package mapfile

import (
	"fmt"
	"strings"
	"testing"
)

func describeCall(c Call) string {
	if err := c.Fault(); err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%g m, %g s, %g", c.Height, c.Dwell, c.Demand)
	for _, moment := range []Moment{c.Open, c.Close} {
		switch {
		case moment.HasOffset:
			text += moment.At.Format(", 2006-01-02 15:04Z07:00")
		case !moment.At.IsZero():
			text += moment.At.Format(", 2006-01-02 15:04")
		case moment.Given:
			text += fmt.Sprintf(", +%g", moment.Seconds)
		}
	}
	return text
}

func TestCalls(t *testing.T) {
	sheet := func(headings, cells string) string { return "name;lon;lat;" + headings + "\nA;1;2;" + cells + "\n" }
	for text, want := range map[string]string{
		sheet("height;dwell;demand;open;close", "100ft;1,5min;2,5;600;1h 30min"): "30.48 m, 90 s, 2.5, +600, +5400",
		sheet("Altitude (ft);dwellTime_min;Open (min)", "100;2;10"):              "30.48 m, 120 s, 0, +600",
		sheet("height_ft;dwell", "30 m AGL;0:05:00"):                             "30 m, 300 s, 0",
		sheet("opens;closes", "8:30 pm;24:00"):                                   "0 m, 0 s, 0, 0000-01-01 20:30, 0000-01-02 00:00",
		sheet("open;close", "2027-05-01 08:30:00+02;2027-05-01"):                 "0 m, 0 s, 0, 2027-05-01 08:30+02:00, 2027-05-02 00:00",
		sheet("tree_height;altitude_amsl", "9;900"):                              "0 m, 0 s, 0",
		sheet("height;altitude", "30;30m"):                                       "30 m, 0 s, 0",
		"lon,lat,height,open\ndeg,deg,ft,hh:mm\n1,2,100,08:00":                   "30.48 m, 0 s, 0, 0000-01-01 08:00",
		sheet("height;altitude", "30;900"):                                       `a:2:1: error: "A" has "900" under "altitude", but "30" under "height"`,
		sheet("height", "1,000ft"):                                               "part thousands",
		"lon;lat;dwell\n1,5;2;1.200":                                             "part thousands",
		sheet("dwell", "1.200"):                                                  "0 m, 1.2 s, 0",
		sheet("height", "-3"):                                                    "which is no height",
		sheet("dwell", "5:00"):                                                   "which is no time",
		sheet("open", "0830"):                                                    "which is no time",
		sheet("open", "25:00"):                                                   "which is no time",
		sheet("close;open", "5min;10min"):                                        "closes before it opens",
		`{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2, 900]}, "properties": {"DWELL": 20, "open": null}}`: "0 m, 20 s, 0",
		`{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]},` + "\n" + `"properties": {"open": true}}`:        `a:2:24: error: "feature 1" has "true"`,
		`<Placemark><ExtendedData><SchemaData><SimpleData name="height">40</SimpleData></SchemaData><Data name="demand"><value>3</value></Data>
			</ExtendedData><Point><coordinates>1,2,900</coordinates></Point></Placemark>`: "40 m, 0 s, 3",
	} {
		m, err := parseText("a", text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := describeCall(m.Features[0].Call); got != want && (m.Features[0].Call.Fault() == nil || !strings.Contains(got, want)) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestHeadingsThatResembleTerms(t *testing.T) {
	for text, want := range map[string]Term{"heihgt": Height, "alt": Height, "Dwel": Dwell, "closing_time": Close, "flight_height": Height, "weight": "", "owner": ""} {
		if h := headingOf(text); h.Term != want || h.IsRead {
			t.Errorf("%s: got %+v", text, h)
		}
	}
}
