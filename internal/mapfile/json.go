package mapfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
)

// maxValues bounds the memory that a JSON file can take.
const maxValues = 8_000_000

// value is a JSON value not yet decoded. Unlike a json.RawMessage it stays a slice of the file's
// bytes, so its capacity tells where it stands.
type value []byte

func (v *value) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*v = data
	}
	return nil
}

// text returns a string's content, a number as written, and otherwise "".
func (v value) text() string {
	var s string
	if len(v) == 0 || json.Unmarshal(v, &s) == nil {
		return s
	}
	if _, isNumber := plan.ParseNumber(string(v)); isNumber {
		return string(v)
	}
	return ""
}

// number also reads a number in quotes.
func (v value) number() (float64, bool) { return plan.ParseNumber(strings.TrimSpace(v.text())) }

// position is an array that starts with two numbers.
type position geom.Point

// positionError holds what stands in place of a position.
type positionError struct{ found value }

func (positionError) Error() string { return "expected a position, such as [8.54, 47.39]" }

func (p *position) UnmarshalJSON(data []byte) error {
	rest, sound := bytes.CutPrefix(data, []byte("["))
	for _, coordinate := range [...]*float64{&p.X, &p.Y} {
		var field []byte
		field, rest, _ = bytes.Cut(rest, []byte(","))
		v, isNumber := plan.ParseNumber(string(bytes.Trim(field, " \t\n\"]")))
		*coordinate, sound = v, sound && isNumber
	}
	// A decimal comma in quotes would otherwise pass for two numbers.
	if first, _, _ := bytes.Cut(data, []byte(",")); !sound || bytes.Count(first, []byte(`"`)) == 1 {
		return positionError{data}
	}
	return nil
}

// jsonReader reads the formats that are written in JSON.
type jsonReader struct {
	*Map
	data []byte
}

func (m *Map) readJSON() {
	if strings.Count(m.file.Text, ",") > maxValues {
		m.faultf(-1, "the file has more values than the limit of %d", maxValues)
		return
	}
	r := jsonReader{m, plainJSON(m.file.Text)}
	var root value
	if err := json.Unmarshal(r.data, &root); err != nil {
		offset := -1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = max(0, int(syntax.Offset)-1)
		}
		m.faultf(offset, "this is not valid JSON: %v", err)
		return
	}
	var kind struct{ FileType value }
	if bytes.Contains(root, []byte(`"fileType"`)) && json.Unmarshal(root, &kind) == nil && kind.FileType != nil {
		r.readPlan(root)
	} else {
		r.readGeoJSON(root)
	}
}

// plainJSON replaces the spaces and minus signs of word processors, outside strings. Each keeps its
// length in bytes, so that offsets still point into the file.
func plainJSON(text string) []byte {
	data := []byte(text)
	inString := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\' && inString:
			i++
		case c >= utf8.RuneSelf && !inString:
			r, size := utf8.DecodeRune(data[i:])
			if r == '−' {
				copy(data[i:], "  -")
			} else if unicode.IsSpace(r) {
				copy(data[i:i+size], "    ")
			}
		}
	}
	return data
}

func (r jsonReader) offset(v value) int {
	if v == nil || cap(v) > cap(r.data) {
		return -1
	}
	return cap(r.data) - cap(v)
}

// decode fills target from v, or reports that v is not what is expected.
func (r jsonReader) decode(v value, target any, expected string) bool {
	err := json.Unmarshal(v, target)
	if bad, ok := errors.AsType[positionError](err); ok {
		r.faultf(r.offset(bad.found), "%v", bad)
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		r.faultf(r.offset(v), "in %s, %s cannot be of the type %s", expected, mistyped.Field, mistyped.Value)
	} else if err != nil {
		r.faultf(r.offset(v), "expected %s", expected)
	}
	return err == nil
}

func points(positions []position) []geom.Point {
	ring := make([]geom.Point, len(positions))
	for i, p := range positions {
		ring[i] = geom.Point(p)
	}
	return ring
}
