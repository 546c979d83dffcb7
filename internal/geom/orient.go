package geom

import (
	"math"
	"math/big"
)

// roundoff is the largest relative error of one floating-point operation.
const roundoff = 0x1p-53

// Orientation returns +1 if a, b, c turn anticlockwise, -1 if clockwise and 0 if they are
// collinear or not finite. The answer is exact.
func Orientation(a, b, c Point) int {
	// The conversions keep the compiler from fusing operations, which would void the bound.
	left := float64((b.X - a.X) * (c.Y - a.Y))
	right := float64((b.Y - a.Y) * (c.X - a.X))
	// Each product carries three roundings and their difference one more. The constant term
	// covers underflow.
	bound := 4*roundoff*(math.Abs(left)+math.Abs(right)) + 0x1p-1000
	switch det := left - right; {
	case det > bound:
		return 1
	case det < -bound:
		return -1
	}
	return exactOrientation(a, b, c)
}

func exactOrientation(a, b, c Point) int {
	if b == c || (a.X == b.X || a.Y == c.Y) && (a.Y == b.Y || a.X == c.X) {
		return 0
	}
	// Small whole coordinates are the usual source of ties, and their arithmetic is exact.
	small := true
	for _, v := range [...]float64{a.X, a.Y, b.X, b.Y, c.X, c.Y} {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return 0
		}
		small = small && math.Abs(v) < 1<<30 && v == math.Trunc(v)
	}
	if small {
		det := int64(b.X-a.X)*int64(c.Y-a.Y) - int64(b.Y-a.Y)*int64(c.X-a.X)
		return int(min(1, max(-1, det)))
	}
	return exactProduct(b.X, a.X, c.Y, a.Y).Cmp(exactProduct(b.Y, a.Y, c.X, a.X))
}

// exactProduct returns (a-b)(c-d) without rounding.
func exactProduct(a, b, c, d float64) *big.Float {
	const bits = 2 * 2200 // a difference of two float64 values spans fewer than 2,200 bits
	first := new(big.Float).SetPrec(bits).Sub(big.NewFloat(a), big.NewFloat(b))
	second := new(big.Float).SetPrec(bits).Sub(big.NewFloat(c), big.NewFloat(d))
	return first.Mul(first, second)
}
