package mapfile

import (
	"math"
	"math/cmplx"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
)

const (
	utmScale, utmEasting, utmSouthernNorthing = 0.9996, 500e3, 10e6
	// utmReach is the metres from a zone's meridian within which positions are taken.
	utmReach = 1e6
	// gridStep is the longest edge, in metres, that is as straight in degrees as on the grid, to a few millimetres.
	gridStep = 250
)

var (
	onWGS84     = pattern(`(?is)^\s*PROJCS\s*\[.*DATUM\s*\[\s*"(D_)?WGS[ _]?(19)?84".*PROJECTION\s*\[\s*"Transverse_Mercator"(.*)`)
	wktConstant = pattern(`(?i)(PARAMETER|UNIT)\s*\[\s*"([^"]*)"\s*,\s*([^\],\s]*)`)
)

// utmZone has its meridian in degrees, and the northing of the equator.
type utmZone struct{ meridian, equator float64 }

// utmZoneOf goes by the parameters of a well-known text, since its name is free. It returns nil for any other system.
func utmZoneOf(wkt string) *utmZone {
	parts := onWGS84().FindStringSubmatch(wkt)
	if parts == nil {
		return nil
	}
	given := map[string]float64{}
	for _, constant := range wktConstant().FindAllStringSubmatch(parts[3], -1) {
		name := strings.ToLower(constant[2])
		if strings.EqualFold(constant[1], "unit") {
			name = "unit"
		}
		number, ok := plan.ParseNumber(constant[3])
		if given[name] = number; !ok {
			return nil
		}
	}
	z := &utmZone{given["central_meridian"], given["false_northing"]}
	if given["unit"] != 1 || given["scale_factor"] != utmScale || given["false_easting"] != utmEasting || given["latitude_of_origin"] != 0 ||
		math.Mod(math.Abs(z.meridian), 6) != 3 || math.Abs(z.meridian) > 180 || z.equator != 0 && z.equator != utmSouthernNorthing {
		return nil
	}
	return z
}

// place returns a longitude and a latitude, by Krüger's series in the third flattening n, which err by under a millimetre.
func (z *utmZone) place(p geom.Point) geom.Point {
	const (
		n      = 1 / (2*298.257223563 - 1)
		radius = 6378137 / (1 + n) * (1 + n*n/4 + n*n*n*n/64)
	)
	grid := complex(p.Y-z.equator, p.X-utmEasting) / (utmScale * radius)
	sphere := grid
	for i, beta := range [...]complex128{n/2 - 2*n*n/3 + 37*n*n*n/96, n*n/48 + n*n*n/15, 17 * n * n * n / 480} {
		sphere -= beta * cmplx.Sin(complex(float64(2*i+2), 0)*grid)
	}
	conformal := math.Asin(math.Sin(real(sphere)) / math.Cosh(imag(sphere)))
	latitude := conformal
	for i, delta := range [...]float64{2*n - 2*n*n/3 - 2*n*n*n, 7*n*n/3 - 8*n*n*n/5, 56 * n * n * n / 15} {
		latitude += delta * math.Sin(float64(2*i+2)*conformal)
	}
	return geom.Point{X: z.meridian + math.Atan2(math.Sinh(imag(sphere)), math.Cos(real(sphere)))*180/math.Pi, Y: latitude * 180 / math.Pi}
}

// unproject turns the parts of a shape into degrees. Long edges gain corners, so as to stay straight on the grid.
func (s *shapefile) unproject(parts [][]geom.Point, hasEdges bool) (ok bool) {
	for i, part := range parts {
		parts[i] = nil
		for j, p := range part {
			if math.Abs(p.X-utmEasting) > utmReach || math.Abs(p.Y-s.zone.equator) > utmSouthernNorthing {
				return false
			}
			if hasEdges && j > 0 {
				steps := math.Ceil(p.Distance(part[j-1]) / gridStep)
				s.added += max(0, int(steps)-1)
				for step := 1.0; step < steps && s.added <= maxAddedCorners; step++ {
					parts[i] = append(parts[i], s.zone.place(part[j-1].Lerp(p, step/steps)))
				}
			}
			parts[i] = append(parts[i], s.zone.place(p))
		}
	}
	return true
}
