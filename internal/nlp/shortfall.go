package nlp

import "math"

// Shortfall returns the root of the sum of the squared violations of the constraints, each relative to its size.
// Unlike the worst violation, it falls whenever any of them comes nearer to holding.
func (p *Problem) Shortfall() float64 {
	sum := p.shortfall * p.shortfall
	for _, c := range p.constraints {
		v := c.violation(p.Value(c.term)) / max(p.Size(c.term), leastSize)
		sum += v * v
	}
	return math.Sqrt(sum)
}
