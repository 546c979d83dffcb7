package task

import "github.com/mxplan/mxplan/internal/expr"

var unitWeight = []float64{1}

// Terms writes e as constant + Σ weights[i]·terms[i]. The caller must not change the lists.
func Terms(e *expr.Expr) (constant float64, weights []float64, terms []*expr.Expr) {
	if e.Op == expr.Linear || e.Op == expr.Const {
		return e.Value, e.Weights, e.Args
	}
	return 0, unitWeight, []*expr.Expr{e}
}

// IsLinear reports whether e is a weighted sum of fluents and parameters.
func IsLinear(e *expr.Expr) bool {
	return !e.Any(func(part *expr.Expr) bool { return part.Op > expr.Linear })
}
