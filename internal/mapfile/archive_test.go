package mapfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"strings"
	"testing"
)

func zipOf(t testing.TB, members map[string]string) []byte {
	t.Helper()
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for name, text := range members {
		member, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = member.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// sampleShapes is one record of a hole, an outline far from it, and the outline round it.
func sampleShapes(t testing.TB) []byte {
	t.Helper()
	var record bytes.Buffer
	for _, field := range []any{
		int32(shapePolygon), [4]float64{}, []int32{3, 9, 0, 3, 6},
		[]float64{1, 1, 2, 1, 1, 2, 20, 0, 20, 1, 21, 0, 0, 0, 0, 9, 9, 0},
	} {
		if err := binary.Write(&record, binary.LittleEndian, field); err != nil {
			t.Fatal(err)
		}
	}
	data := make([]byte, shpHeader+shpRecordHead)
	binary.BigEndian.PutUint32(data, shpMagic)
	binary.BigEndian.PutUint32(data[shpSizeAt:], uint32(len(data)+record.Len())/2)
	binary.BigEndian.PutUint32(data[shpHeader+shpInt:], uint32(record.Len())/2)
	return append(data, record.Bytes()...)
}

// sampleTable has one row, whose NAME is in Windows-1251.
var sampleTable = "\x03\x00\x00\x00\x01\x00\x00\x00\x41\x00\x05\x00" + strings.Repeat("\x00", 20) +
	"NAME\x00\x00\x00\x00\x00\x00\x00C\x00\x00\x00\x00\x04" + strings.Repeat("\x00", 15) + "\r \xcb\xe5\xf1 "

func TestArchives(t *testing.T) {
	const degrees = `GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984"]]`
	const point = "<Placemark><name>Quay</name><Point><coordinates>-2.93,47.5</coordinates></Point></Placemark>"
	shapes := string(sampleShapes(t))
	for want, members := range map[string]map[string]string{
		"Лес, part 1 {20 0} {20 1} {21 0}; Лес, part 2 {0 0} {0 9} {9 0} {1 1} {2 1} {1 2}": {
			"z/a.shp": shapes, "z/A.DBF": sampleTable, "z/a.cpg": "1251", "z/a.prj": degrees, "__MACOSX/z/._a.shp": "x",
		},
		`the coordinate system "UTM_32N"`: {"a.shp": shapes, "a.prj": `PROJCS["UTM_32N",` + degrees + "]"},
		"but its header says":             {"a.shp": shapes[:len(shapes)-1]},
		"its .dbf file is damaged":        {"a.shp": shapes, "a.dbf": sampleTable[:len(sampleTable)-1]},
		quay:                              {"doc.kml": "<kml><NetworkLink><Link><href>f/b.kml</href></Link></NetworkLink></kml>", "f/b.kml": point},
		"a.zip/doc.kml:1:6: error":        {"doc.kml": "<kml>"},
		"holds no KML file":               {"a.png": ""},
	} {
		var got string
		if m, err := readArchive("a.zip", zipOf(t, members)); err != nil {
			got = err.Error()
		} else {
			got = describe(m)
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestAnArchiveUnpacksWithinItsLimit(t *testing.T) {
	const sizeInDirectory = 24
	for size, want := range map[uint32]string{maxUnpacked + 1: "more than the limit of 64 MiB", 1: "damaged"} {
		data := zipOf(t, map[string]string{"doc.kml": sampleKML})
		binary.LittleEndian.PutUint32(data[bytes.Index(data, []byte("PK\x01\x02"))+sizeInDirectory:], size)
		if _, err := readArchive("a.kmz", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a stated size of %d gave %v", size, err)
		}
	}
}
