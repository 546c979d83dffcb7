package bench

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/bench/chart"
)

// Page is a Markdown document with its pictures, by file name.
type Page struct {
	text     strings.Builder
	pictures map[string][]byte
}

// Paragraph adds the project's own Markdown.
func (p *Page) Paragraph(markdown string) { p.text.WriteString(markdown + "\n\n") }

// Picture adds an SVG file, and shows it.
func (p *Page) Picture(name, title string, svg []byte) {
	if p.pictures == nil {
		p.pictures = map[string][]byte{}
	}
	p.pictures[name+".svg"] = svg
	p.Paragraph(fmt.Sprintf("![%s](%s.svg)", title, name))
}

// Table adds rows of plain text, of which the first is the heading.
func (p *Page) Table(rows [][]string) {
	for i, row := range rows {
		for _, cell := range row {
			p.text.WriteString("| " + plainText(cell) + " ")
		}
		p.text.WriteString("|\n")
		if i == 0 {
			p.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	p.text.WriteString("\n")
}

// Files returns the pictures, and the text under the given name.
func (p *Page) Files(name string) map[string][]byte {
	files := map[string][]byte{name: []byte(strings.TrimSuffix(p.text.String(), "\n"))}
	maps.Copy(files, p.pictures)
	return files
}

// plainText keeps Markdown from reading anything into a text.
func plainText(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|&~#!$", r) {
			out.WriteByte('\\')
		} else if unicode.IsControl(r) {
			r = ' '
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Cell writes a figure, or a dash for NaN.
func Cell(v float64) string {
	if math.IsNaN(v) {
		return "-"
	}
	return chart.Number(v)
}

// Mean is NaN if there are no values.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// Median is NaN if there are no values.
func Median(values []float64) float64 {
	n := len(values)
	return Mean(slices.Sorted(slices.Values(values))[max(n-1, 0)/2 : min(n/2+1, n)])
}
