// Package geom holds planar shapes, the tests on them and a spatial index.
package geom

import (
	"fmt"
	"math"
)

// Point is a place in the plane, or the vector between two.
type Point struct{ X, Y float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns k·p.
func (p Point) Scale(k float64) Point { return Point{k * p.X, k * p.Y} }

// Dot returns the scalar product of p and q.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Cross is positive when q lies anticlockwise of p.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Length returns the Euclidean length of p.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// Distance returns the Euclidean distance from p to q.
func (p Point) Distance(q Point) float64 { return p.Sub(q).Length() }

// Angle returns the direction of p, in radians anticlockwise from the x axis.
func (p Point) Angle() float64 { return math.Atan2(p.Y, p.X) }

// Lerp returns the point a fraction t of the way from p to q.
func (p Point) Lerp(q Point, t float64) Point { return p.Add(q.Sub(p).Scale(t)) }

// Left returns p turned a quarter anticlockwise.
func (p Point) Left() Point { return Point{-p.Y, p.X} }

// Unit returns p scaled to length 1, or the zero vector if p is zero.
func (p Point) Unit() Point {
	length := p.Length()
	if length == 0 {
		return Point{}
	}
	return Point{p.X / length, p.Y / length}
}

// String returns the point as "(x y)", the way a problem file spells it.
func (p Point) String() string { return fmt.Sprintf("(%.12g %.12g)", p.X, p.Y) }
