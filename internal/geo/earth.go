// Package geo measures on the WGS 84 ellipsoid and projects a part of it onto a plane in metres.
//
// A place on the Earth is a [geom.Point] in degrees, with the longitude as X and the latitude as Y.
package geo

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	equatorRadius = 6378137.0
	flattening    = 1 / 298.257223563
	// e2 is the square of the eccentricity.
	e2         = flattening * (2 - flattening)
	meanRadius = 6371008.8
	degree     = math.Pi / 180
)

// Wrap returns the same longitude within 180° of another.
func Wrap(longitude, near float64) float64 {
	return longitude - 360*math.RoundToEven((longitude-near)/360)
}

// Distance returns the metres between two places: to 2 cm at 100 km, and within 1% anywhere.
func Distance(a, b geom.Point) float64 {
	p, q := inSpace(a), inSpace(b)
	chord := math.Hypot(math.Hypot(p[0]-q[0], p[1]-q[1]), p[2]-q[2])
	return 2 * meanRadius * math.Asin(min(1, chord/(2*meanRadius)))
}

// Midway returns the middle of the shortest way between two places that are not far apart.
func Midway(a, b geom.Point) geom.Point {
	p, q := inSpace(a), inSpace(b)
	x, y, z := (p[0]+q[0])/2, (p[1]+q[1])/2, (p[2]+q[2])/2
	// The chord's middle lies underground; each round gains two digits on the normal through it.
	latitude := math.Atan2(z, (1-e2)*math.Hypot(x, y))
	for range 4 {
		latitude = math.Atan2(z+e2*normalRadius(latitude)*math.Sin(latitude), math.Hypot(x, y))
	}
	return geom.Point{X: Wrap(math.Atan2(y, x)/degree, a.X), Y: latitude / degree}
}

// Average returns the middle of the line between two places that is straight in degrees.
func Average(a, b geom.Point) geom.Point {
	return geom.Point{X: (a.X + Wrap(b.X, a.X)) / 2, Y: (a.Y + b.Y) / 2}
}

// Around returns a box in degrees that holds every place within some metres of a centre. Its
// longitudes are not wrapped.
func Around(centre geom.Point, metres float64) geom.Box {
	angle := metres / (equatorRadius * (1 - e2)) // no radius of curvature is less
	half := geom.Point{X: 180, Y: angle / degree}
	if math.Abs(centre.Y)+half.Y < 90 {
		half.X = math.Asin(math.Sin(angle)/math.Cos(centre.Y*degree)) / degree
	}
	return geom.Box{Min: centre.Sub(half), Max: centre.Add(half)}
}

// normalRadius is the radius of curvature across the meridian, at a latitude in radians.
func normalRadius(latitude float64) float64 {
	sin := math.Sin(latitude)
	return equatorRadius / math.Sqrt(1-e2*sin*sin)
}

// inSpace returns Cartesian coordinates about the Earth's centre.
func inSpace(p geom.Point) [3]float64 {
	sinLon, cosLon := math.Sincos(p.X * degree)
	sinLat, cosLat := math.Sincos(p.Y * degree)
	n := normalRadius(p.Y * degree)
	return [3]float64{n * cosLat * cosLon, n * cosLat * sinLon, n * (1 - e2) * sinLat}
}
