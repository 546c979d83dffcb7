package mapfile

import (
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/plan"
)

// parseCoordinate reads a number as a spreadsheet or a chart writes it: -2.93, -2,93, 2.93° W or
// 2°55'48"W. The hemispheres are the letters for the positive side and the negative.
func parseCoordinate(text, hemispheres string) (float64, bool) {
	if v, ok := plan.ParseNumber(text); ok {
		return v, true
	}
	text = strings.TrimPrefix(text, "'") // which marks text in a spreadsheet
	text = strings.ToUpper(strings.NewReplacer(",", ".", "−", "-", "–", "-").Replace(text))
	if v, ok := plan.ParseNumber(text); ok || hemispheres == "" {
		return v, ok
	}
	sign, marks := 1.0, 0
	for i, mark := range []string{hemispheres[:1], hemispheres[1:], "+", "-"} {
		rest, found := strings.CutPrefix(text, mark)
		if !found && i < 2 {
			rest, found = strings.CutSuffix(text, mark)
		}
		if found {
			text, sign, marks = strings.TrimSpace(rest), float64(1-i%2*2), marks+1
		}
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`°º'"′″’”`, r) })
	// With neither a degree sign nor a hemisphere, spaces could as well group digits.
	if marks > 1 || len(parts) == 0 || len(parts) > 3 || !strings.ContainsAny(text, "°º") && marks == 0 {
		return 0, false
	}
	degrees, unit := 0.0, 1.0
	for i, part := range parts {
		v, ok := plan.ParseNumber(part)
		if !ok || v < 0 || i > 0 && v >= 60 || i < len(parts)-1 && strings.Contains(part, ".") {
			return 0, false
		}
		degrees, unit = degrees+v/unit, unit*60
	}
	return sign * degrees, true
}
