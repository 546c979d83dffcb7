package mission

import (
	"io"
	"slices"

	"github.com/mxplan/mxplan/internal/mission/page"
)

// ReportOptions add to a report what the solution does not tell. All are optional.
type ReportOptions struct {
	// Warnings are shown after those of the mission and of the solution.
	Warnings []string
}

// WriteHTML writes a report as one page that works offline: a map with playback, and each vehicle's flights,
// itinerary and heights.
func (s *Solution) WriteHTML(w io.Writer, options ReportOptions) error {
	briefing := page.New(s.job)
	briefing.Warnings = slices.Concat(s.job.Mission.Notes, s.warnings, options.Warnings)
	return briefing.WriteHTML(w)
}

// WriteSVG draws the same map, tables and heights as one SVG file.
func (s *Solution) WriteSVG(w io.Writer) error { return page.New(s.job).WriteSVG(w) }
