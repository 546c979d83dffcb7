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
	if len(v) > 0 && (v[0] == '-' || '0' <= v[0] && v[0] <= '9') {
		return string(v)
	}
	var s string
	_ = json.Unmarshal(v, &s) // anything else leaves it empty
	return s
}

// number also reads a number in quotes.
func (v value) number() (float64, bool) { return plan.ParseNumber(strings.TrimSpace(v.text())) }

// numeral is a number, which may be in quotes. Null leaves it 0.
type numeral float64

func (n *numeral) UnmarshalJSON(data []byte) error {
	v, ok := value(data).number()
	if !ok && string(data) != "null" {
		return formError{data, "a number"}
	}
	*n = numeral(v)
	return nil
}

// position is an array that starts with two numbers.
type position geom.Point

// formError holds what stands in place of something expected.
type formError struct {
	found    value
	expected string
}

func (e formError) Error() string { return "expected " + e.expected }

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
		return formError{data, "a position, such as [8.54, 47.39]"}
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

// plainJSON undoes what editing by hand leaves outside strings: comments, trailing commas, and the
// spaces and minus signs of word processors. Each keeps its length in bytes, so that offsets still
// point into the file.
func plainJSON(text string) []byte {
	data := []byte(text)
	inString, comma := false, -1 // which is the latest, if only blanks have followed it
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\' && inString:
			i++
		case inString || c <= ' ':
			continue
		case bytes.HasPrefix(data[i:], []byte("//")):
			for ; i < len(data) && data[i] != '\n'; i++ {
				data[i] = ' '
			}
			continue
		case c == ',':
			comma = i
			continue
		case (c == ']' || c == '}') && comma >= 0:
			data[comma] = ' '
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(data[i:])
			if r == '−' {
				copy(data[i:], "  -")
			} else if unicode.IsSpace(r) {
				copy(data[i:i+size], "    ")
				continue
			}
		}
		comma = -1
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
	if bad, ok := errors.AsType[formError](err); ok {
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
