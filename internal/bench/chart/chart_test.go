package chart

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		isLog        bool
		values, want []float64
	}{
		{false, []float64{3, 47}, []float64{0, 10, 20, 30, 40, 50}},
		{false, []float64{-3, math.NaN(), 7}, []float64{-4, -2, 0, 2, 4, 6, 8}},
		{true, []float64{0, 2, 300}, []float64{1, 10, 100, 1000}},
		{true, nil, []float64{1, 10}},
	} {
		if got := newAxis(c.isLog, c.values).ticks(); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.values, got, c.want)
		}
	}
}

func TestNamesStayTextAndGapsStayOut(t *testing.T) {
	const name = `<script>&"`
	labels := Labels{name, name, name}
	series := []Series{{Name: name, X: []float64{1, 2, 3}, Y: []float64{4, math.NaN(), 4}}}
	for _, svg := range [][]byte{
		Lines{Labels: labels, LogY: true, Series: series}.SVG(),
		Bars{Labels: labels, Groups: []string{name, "b", "c"}, Series: series}.SVG(),
		HeatMap{Labels: labels, Columns: []string{name, "b", "c"}, Rows: series}.SVG(),
	} {
		var picture struct {
			Texts []string `xml:"text"`
		}
		if err := xml.Unmarshal(svg, &picture); err != nil || !slices.Contains(picture.Texts, name) || strings.Contains(string(svg), "NaN") {
			t.Errorf("%v in\n%s", err, svg)
		}
	}
}
