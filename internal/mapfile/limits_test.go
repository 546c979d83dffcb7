package mapfile

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

const (
	sampleAirway = "AC D\nAL 1000ft AGL\nAH FL95\nAA 2027-05-01T12:00Z/2027-05-01T24:00Z\nV W=2\nDY 47:00N 8:00E\nDY 47:30N 8:00E\n"

	sampleTimedED269 = `[{"applicability": [{"permanent": "NO", "startDateTime": "2027-01-01T00:00:00.00Z", "endDateTime": "2027-06-01T00:00:00.00Z",
		"schedule": [{"day": ["SAT"], "startTime": "22:00:00.00+02:00", "endTime": "02:00:00.00+02:00"}]}],
		"geometry": [{"uomDimensions": "FT", "lowerLimit": 100, "lowerVerticalReference": "AGL", "upperLimit": 2000, "upperVerticalReference": "AMSL",
		"horizontalProjection": {"type": "Circle", "center": [1, 2], "radius": 9}}]}]`

	sampleED318 = `{"type": "Feature", "properties": {"limitedApplicability": [{"endDateTime": "2027-06-01T00:00:00Z",
		"schedule": [{"day": ["ANY"], "startEvent": "SR", "endEvent": "SS"}]}]},
		"geometry": {"type": "Point", "coordinates": [1, 2], "layer": {"lower": 50, "lowerReference": "WGS84", "upper": 150, "upperReference": "AGL", "uom": "m"}}}`

	sampleUTM = `PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],
		UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],
		PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]`
)

func limitsIn(t *testing.T, text string) Limits {
	t.Helper()
	m, err := parseText("a", text)
	if err != nil {
		t.Fatal(err)
	}
	if m.Features[0].Limits == nil {
		return Limits{}
	}
	return *m.Features[0].Limits
}

func TestLevels(t *testing.T) {
	air := func(records string) string { return "AC R\n" + records + "\nV X=47:00N 8:00E\nDC 1\n" }
	for text, want := range map[string][2]Level{
		sampleAirway:                          {{304.8, Ground}, {2895.6, Pressure}},
		sampleTimedED269:                      {{30.48, Ground}, {609.6, Sea}},
		sampleED318:                           {{50, Ellipsoid}, {150, Ground}},
		air("AL 1000 MSL\nAH 900m AMSL * x"):  {{304.8, Sea}, {900, Sea}},
		air("AL 1000F\nAH UNL"):               {{304.8, GroundOrSea}},
		air("AL GND\nAH 1000ft GND"):          {{}, {304.8, Ground}},
		air("AL 100m AGL/423m AMSL\nAH 0"):    {},
		air("AL FL50\nAL FL60\nAL FL60"):      {},
		air("AL 2000ft MSL\nAH 1000ft MSL"):   {},
		"x,y,floor,ceiling\n1,2,2,30 m AGL":   {{}, {30, Ground}},
		"x,y,Floor (ft AMSL),name\n1,2,100,a": {{30.48, Sea}},
	} {
		l := limitsIn(t, text)
		for i, got := range [...]Level{l.Floor, l.Ceiling} {
			if got.Datum != want[i].Datum || math.Abs(got.Metres-want[i].Metres) > 1e-9 {
				t.Errorf("%s: got %+v", text, l)
			}
		}
	}
}

func TestHours(t *testing.T) {
	for text, moments := range map[string]map[string]bool{
		sampleAirway: {"05-01T10:50": false, "05-01T11:10": true, "05-01T23:50": true, "05-02T00:10": false},
		// 1 May is a Saturday.
		sampleTimedED269: {"05-01T18:50": false, "05-01T19:10": true, "05-01T23:50": true, "05-02T00:10": false, "05-02T21:00": false, "06-05T21:00": false},
		sampleED318:      {"05-01T00:00": true, "06-01T00:10": false},
		strings.Replace(sampleTimedED269, `"NO"`, `"YES"`, 1):       {"07-01T00:00": true},
		strings.Replace(sampleTimedED269, "00.00+02:00", "00", 1):   {"05-04T12:00": true},
		strings.Replace(sampleAirway, "T24:00Z", "T24:00", 1):       {"05-02T13:00": true, "05-02T15:00": false},
		strings.Replace(sampleAirway, "V W", "AA NONE\nV W", 1):     {"07-01T00:00": true},
		strings.Replace(sampleAirway, "2027-05-01T24:00Z", "eh", 1): {"05-01T10:00": false, "07-01T00:00": true},
	} {
		l := limitsIn(t, text)
		for moment, want := range moments {
			from, _ := time.Parse("2006-01-02T15:04", "2027-"+moment)
			if l.InForce(from, from.Add(time.Hour)) != want {
				t.Errorf("%s: want %v in the hour from %s", text, want, moment)
			}
		}
	}
}

func TestAnAirwayHasItsWidth(t *testing.T) {
	m, err := parseText("a", sampleAirway)
	if err != nil || len(m.Features) != 3 || m.Features[0].Radius != nauticalMile {
		t.Fatal(m, err)
	}
	plane, _ := geo.NewPlane(geom.Point{X: 8, Y: 47.25})
	for east, want := range map[float64]bool{-1856: false, -1852: true, 1852: true, 1856: false} {
		if encloses(m.Features[1].Rings[0], plane.Place(geom.Point{X: east})) != want {
			t.Errorf("%g m east, want %v", east, want)
		}
	}
}

// The positions are PROJ's.
func TestUTM(t *testing.T) {
	south := strings.NewReplacer(`Northing",0.0`, `Northing",1e7`, `Meridian",9.0`, `Meridian",-69`).Replace(sampleUTM)
	for wkt, c := range map[string][2]geom.Point{
		sampleUTM: {{X: 764000, Y: 5185000}, {X: 12.457595468, Y: 46.766287402}},
		south:     {{X: 210000, Y: 6300000}, {X: -72.117942584, Y: -33.400192299}},
	} {
		if got := utmZoneOf(wkt).place(c[0]); geo.Distance(got, c[1]) > 0.002 {
			t.Errorf("got %.9f, %.9f", got.X, got.Y)
		}
	}
	for _, change := range [][2]string{{`"Meter",1.0`, `"Foot",0.3048`}, {"D_WGS_1984", "D_European_1950"}, {"0.9996", "1.0"}} {
		if utmZoneOf(strings.Replace(sampleUTM, change[0], change[1], 1)) != nil {
			t.Errorf("%s is taken for UTM on WGS 84", change[1])
		}
	}
}
