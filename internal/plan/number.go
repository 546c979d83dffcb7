package plan

import (
	"math"
	"strconv"
	"strings"
)

// costDigits is the number of significant digits in a printed cost or bound.
const costDigits = 10

// Number writes v with the fewest digits that read back as v, and with no exponent.
func Number(v float64) string {
	if v == 0 {
		return "0" // not "-0"
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// ParseNumber reads a finite decimal number, which may have an exponent.
func ParseNumber(text string) (float64, bool) {
	text = strings.ReplaceAll(text, "−", "-")
	if strings.ContainsAny(text, "xX_") { // ParseFloat also reads Go's own literals
		return 0, false
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
}

// RoundCost returns a cost as it is printed.
func RoundCost(cost float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(cost, 'e', costDigits-1, 64), 64)
	if err != nil { // rounding went past the largest number
		return cost
	}
	return rounded + 0 // not -0
}

// RoundLowerBound is RoundCost for a lower limit, which stays one only if it is rounded down.
func RoundLowerBound(bound float64) float64 {
	rounded := RoundCost(bound)
	if rounded > bound {
		lastDigit := math.Pow(10, math.Floor(math.Log10(math.Abs(bound)))-costDigits+1)
		rounded = RoundCost(rounded - lastDigit)
	}
	return min(rounded, bound)
}
