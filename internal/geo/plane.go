package geo

import (
	"fmt"
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// Reach is how far from its origin, in metres, a plane is used. Its scale errs there by under 0.02%.
	Reach = 110e3
	// Tolerance is how far, in metres, a traced line may lie from the curve that it stands for.
	Tolerance = 0.002
	// maxLatitude keeps the poles, where longitude means nothing, well out of reach.
	maxLatitude = 88
)

// Plane is a stereographic projection, with X to the east and Y to the north of its origin. It goes
// by way of the conformal sphere, so it keeps angles, and its scale is 1 at the origin.
//
// A nil Plane serves maps that are in metres already, and changes nothing.
type Plane struct {
	origin geom.Point
	// sin and cos are of the origin's conformal latitude, and diameter is the sphere's.
	sin, cos, diameter float64
}

// NewPlane returns the plane that touches the Earth at a place.
func NewPlane(origin geom.Point) (*Plane, error) {
	if math.Abs(origin.Y) > maxLatitude {
		return nil, fmt.Errorf("latitudes beyond %d° are not supported", maxLatitude)
	}
	p := &Plane{origin: geom.Point{X: Wrap(origin.X, 0), Y: origin.Y}}
	p.sin, p.cos = conformal(origin.Y)
	p.diameter = 2 * parallelRadius(origin.Y) / p.cos
	return p, nil
}

// Origin returns the place that is projected to (0 0).
func (p *Plane) Origin() geom.Point { return p.origin }

// Project returns the point of the plane for a place.
func (p *Plane) Project(place geom.Point) geom.Point {
	if p == nil {
		return place
	}
	sin, cos := conformal(place.Y)
	sinLon, cosLon := math.Sincos((Wrap(place.X, p.origin.X) - p.origin.X) * degree)
	k := p.diameter / (1 + p.sin*sin + p.cos*cos*cosLon)
	return geom.Point{X: k * cos * sinLon, Y: k * (p.cos*sin - p.sin*cos*cosLon)}
}

// Place is the inverse of Project. The longitude is from -180 to 180.
func (p *Plane) Place(point geom.Point) geom.Point {
	if p == nil {
		return point
	}
	u := point.Scale(1 / p.diameter)
	// The direction from the sphere's centre is (east, north, up) at the origin.
	east, north, up := 2*u.X, 2*u.Y, 1-u.Dot(u)
	outward := up*p.cos - north*p.sin
	isometric := math.Asinh((up*p.sin + north*p.cos) / math.Hypot(east, outward))
	latitude := math.Atan(math.Sinh(isometric))
	for range 7 { // each round gains two digits
		latitude = math.Atan(math.Sinh(isometric + oblateness(latitude)))
	}
	return geom.Point{X: Wrap(p.origin.X+math.Atan2(east, outward)/degree, 0), Y: latitude / degree}
}

// Distance returns the true metres between two places.
func (p *Plane) Distance(a, b geom.Point) float64 {
	if p == nil {
		return a.Distance(b)
	}
	return Distance(a, b)
}

// Scales returns the least and the greatest length on the plane of a true metre, within a disc.
func (p *Plane) Scales(centre geom.Point, radius float64) (least, most float64) {
	if p == nil {
		return 1, 1
	}
	// On the sphere the scale is 1 + (d/diameter)² at distance d. The sphere's own scale on the
	// ellipsoid changes by at most e2/2 a radian of latitude.
	onSphere := func(d float64) float64 { return 1 + d*d/(p.diameter*p.diameter) }
	latitude := p.Place(centre).Y
	_, cos := conformal(latitude)
	sphere := p.diameter / 2 * cos / parallelRadius(latitude)
	drift := 0.51 * e2 * radius / meanRadius
	d := centre.Length()
	return sphere * (1 - drift) * onSphere(max(0, d-radius)), sphere * (1 + drift) * onSphere(d+radius)
}

// Trace appends the projection of the curve from a to b, without b, to within Tolerance. The curve
// is given by the rule that finds its middle: Midway or Average.
func (p *Plane) Trace(points []geom.Point, a, b geom.Point, middle func(a, b geom.Point) geom.Point) []geom.Point {
	from := p.Project(a)
	if p == nil {
		return append(points, from)
	}
	m := middle(a, b)
	chord := geom.Segment{A: from, B: p.Project(b)}
	// A long curve could bend both ways, and meet its chord in the middle.
	const longest = 10e3
	if chord.SquaredDistance(p.Project(m)) > Tolerance*Tolerance || from.Distance(chord.B) > longest {
		return p.Trace(p.Trace(points, a, m, middle), m, b, middle)
	}
	return append(points, from)
}

// conformal returns the sine and cosine of the conformal latitude, for a latitude in degrees.
func conformal(latitude float64) (sin, cos float64) {
	isometric := math.Asinh(math.Tan(latitude*degree)) - oblateness(latitude*degree)
	return math.Tanh(isometric), 1 / math.Cosh(isometric)
}

// oblateness is what the flattening takes from the isometric latitude, at a latitude in radians.
func oblateness(latitude float64) float64 {
	e := math.Sqrt(e2)
	return e * math.Atanh(e*math.Sin(latitude))
}

func parallelRadius(latitude float64) float64 {
	return normalRadius(latitude*degree) * math.Cos(latitude*degree)
}
