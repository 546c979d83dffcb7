package elevation

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/mxplan/mxplan/internal/geom"
)

// Tags, keys and values of GeoTIFF 1.1, and GDAL's two tags.
const (
	tagPixelScale = 33550
	tagTiePoint   = 33922
	tagGeoKeys    = 34735
	tagMetadata   = 42112
	tagNoData     = 42113

	keyModel         = 1024
	keyRaster        = 1025
	keyDatum         = 2048
	keyVertical      = 4096
	keyVerticalUnits = 4099

	geographic, pixelIsPoint = 2, 2
	inMetres                 = 9001
	// The datums that are within a few metres of WGS 84, as EPSG codes.
	wgs84, wgs84In3D, etrs89, nad83 = 4326, 4979, 4258, 4269
)

// rescaled finds GDAL's notes that samples are not metres as they stand.
var rescaled = regexp.MustCompile(`role="scale">\s*(?:[^1\s]|1\d|1\.0*[1-9])|role="offset">\s*[-0.]*[1-9]|role="unittype">[^<]*(?i:ft|foot|feet)`)

const advice = "convert it with gdalwarp -t_srs EPSG:4326"

func decodeGeoTIFF(data []byte) (*Raster, error) {
	t, err := openTIFF(data)
	if err != nil {
		return nil, err
	}
	r := &Raster{width: t.number(tagWidth, 0), height: t.number(tagHeight, 0)}
	if r.width < 2 || r.height < 2 || r.width*r.height > maxSamples {
		return nil, unsupportedf("it has %d by %d samples; from 2 by 2 to %d in all are read", r.width, r.height, maxSamples)
	}
	if err := r.place(t); err != nil {
		return nil, err
	}
	void, err := strconv.ParseFloat(string(bytes.Trim(t.field(tagNoData), "\x00 ")), 64)
	if err != nil {
		void = math.NaN()
	}
	r.samples = slices.Repeat([]float32{float32(math.NaN())}, r.width*r.height)
	err = t.eachSample(r.width, r.height, func(index int, value float64) {
		if float32(value) != float32(void) {
			r.samples[index] = sampleOf(value)
		}
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// place reads where the raster lies.
func (r *Raster) place(t *tiff) error {
	keys := map[float64]float64{}
	for key := range slices.Chunk(t.numbers(tagGeoKeys), 4) { // an id, where its value is, a count and the value
		if len(key) == 4 && key[1] == 0 {
			keys[key[0]] = key[3]
		}
	}
	scale, tie := t.numbers(tagPixelScale), t.numbers(tagTiePoint)
	switch {
	case len(keys) == 0:
		return unsupportedf("it is a TIFF file that names no coordinate system")
	case keys[keyModel] != geographic:
		return unsupportedf("it is not in degrees; %s", advice)
	case !slices.Contains([]float64{wgs84, wgs84In3D, etrs89, nad83}, keys[keyDatum]):
		return unsupportedf("its datum, EPSG:%v, is not WGS 84; %s", keys[keyDatum], advice)
	case len(scale) < 2 || len(tie) != 6 || !(min(scale[0], scale[1]) > 0 && max(scale[0], scale[1]) <= 1):
		return unsupportedf("it is no plain grid with north at the top; %s", advice)
	case cmp.Or(keys[keyVerticalUnits], inMetres) != inMetres || slices.Contains(verticalsInFeet, keys[keyVertical]) || rescaled.Match(t.field(tagMetadata)):
		return unsupportedf("its samples are scaled, or in feet; they must be metres")
	}
	half := 0.5 // a pixel's sample is at its middle
	if keys[keyRaster] == pixelIsPoint {
		half = 0
	}
	r.Step = geom.Point{X: scale[0], Y: scale[1]}
	r.first = geom.Point{X: tie[3] + (half-tie[0])*scale[0], Y: tie[4] - (half-tie[1])*scale[1]}
	if !(math.Abs(r.first.X) <= 360 && math.Abs(r.first.Y) <= 91) {
		return errDamaged
	}
	return nil
}

// verticalsInFeet holds the EPSG codes of NGVD 29 and NAVD 88 heights in feet.
var verticalsInFeet = []float64{5702, 6360, 8228}
