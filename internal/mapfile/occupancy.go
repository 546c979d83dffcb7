package mapfile

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

const (
	maxYAML = 1 << 20
	// unknownGrey is the shade, out of 255, that the map savers of ROS give to unknown cells.
	unknownGrey = 205
)

// occupancy is the YAML file of a ROS map.
type occupancy struct {
	*Map
	keys map[string]*yaml.Node
}

// readOccupancy gives the map's edge as a fence, and every cell that is not known to be free as a zone.
func (m *Map) readOccupancy() {
	m.Units = Metres
	o := occupancy{Map: m}
	if !o.readKeys() {
		return
	}
	resolution := o.number(o.need("resolution"), "a resolution above 0, in metres a cell", 1e-6, 1e4)
	place := o.placement(resolution)
	isFree := o.freeRule()
	image := o.need("image")
	if len(m.faults) > 0 {
		return
	}
	path := filepath.FromSlash(strings.ReplaceAll(image.Value, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(m.Path), path)
	}
	m.Companions = []string{path}
	freesUnknown := false
	cells, err := readGrid(path, func(shade float64) bool {
		free := isFree(shade)
		freesUnknown = freesUnknown || free && math.Round(255*shade) == unknownGrey
		return free
	})
	if freesUnknown {
		o.warn(o.keys["free_thresh"], "grey %d, which map savers write for unknown cells, counts as free here; a free_thresh of 0.196 avoids those cells", unknownGrey)
	}
	if err != nil {
		o.fault(image, "cannot read the image: %v", err)
		return
	}
	patches, err := cells.trace()
	if err != nil {
		o.fault(image, "%v", err)
		return
	}
	add := func(name string, role Role, rings [][]geom.Point) {
		for _, ring := range rings {
			for i, corner := range ring {
				ring[i] = place(corner)
			}
		}
		m.add(Feature{Name: name, Kind: Polygon, Role: role, Rings: rings, offset: -1})
	}
	w, h := float64(cells.width), float64(cells.height)
	add("edge of the map", KeepIn, [][]geom.Point{{{}, {X: w}, {X: w, Y: h}, {Y: h}}})
	for i := 0; i < len(patches) && !m.full(); i++ {
		add(fmt.Sprintf("obstacle %d", i+1), KeepOut, patches[i])
	}
}

func (o *occupancy) readKeys() bool {
	if len(o.file.Text) > maxYAML {
		o.faultf(-1, "the file is larger than the limit of %d MiB for YAML", maxYAML>>20)
		return false
	}
	var document yaml.Node
	plain := strings.NewReplacer("\u00a0", " ", "\t", " ").Replace(o.file.Text)
	if err := yaml.Unmarshal([]byte(plain), &document); err != nil {
		o.faultf(-1, "this is not valid YAML: %s", printable(strings.TrimPrefix(err.Error(), "yaml: ")))
		return false
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		o.faultf(-1, "expected a ROS map, with the keys image, resolution and origin")
		return false
	}
	o.keys = map[string]*yaml.Node{}
	for pairs := document.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
		key, content := strings.ToLower(pairs[0].Value), pairs[1]
		if o.keys[key] != nil {
			o.fault(pairs[0], "the key %q is given twice", printable(key))
		}
		if content.Alias != nil {
			content = content.Alias
		}
		o.keys[key] = content
	}
	return true
}

func (o *occupancy) fault(n *yaml.Node, format string, args ...any) {
	if !o.full() {
		o.faults = append(o.faults, o.file.At(n.Line, n.Column, source.Error, fmt.Sprintf(format, args...)))
	}
}

func (o *occupancy) warn(n *yaml.Node, format string, args ...any) {
	o.Warnings = append(o.Warnings, o.file.At(n.Line, n.Column, source.Warning, fmt.Sprintf(format, args...)))
}

// need returns a key's value, or nil after reporting that it is missing.
func (o *occupancy) need(key string) *yaml.Node {
	if o.keys[key] == nil {
		o.faultf(-1, "the ROS map has no %q", key)
	}
	return o.keys[key]
}

func (o *occupancy) number(n *yaml.Node, expected string, least, most float64) float64 {
	if n == nil {
		return 0
	}
	v, ok := plan.ParseNumber(n.Value)
	if !ok || v < least || v > most {
		o.fault(n, "expected %s", expected)
	}
	return v
}

// placement returns the function that takes a corner of the grid to metres.
func (o *occupancy) placement(resolution float64) func(geom.Point) geom.Point {
	var pose [3]float64
	if origin := o.need("origin"); origin != nil && (origin.Kind != yaml.SequenceNode || len(origin.Content) != len(pose)) {
		o.fault(origin, "expected an origin of three numbers, [x, y, yaw]")
	} else if origin != nil {
		for i, n := range origin.Content {
			pose[i] = o.number(n, "a number", -maxMetres, maxMetres)
		}
		if pose[2] != 0 {
			o.warn(origin, "the map is turned by its yaw of %g, which Nav2's costmap ignores; set it to 0 for positions that Nav2 agrees with", pose[2])
		}
	}
	sin, cos := math.Sincos(pose[2])
	right := geom.Point{X: cos, Y: sin}.Scale(resolution)
	return func(p geom.Point) geom.Point {
		return geom.Point{X: pose[0], Y: pose[1]}.Add(right.Scale(p.X)).Add(right.Left().Scale(p.Y))
	}
}

// freeRule returns the test of an opaque pixel's brightness, which is from 0 to 1.
func (o *occupancy) freeRule() func(shade float64) bool {
	const share = "a threshold from 0 to 1"
	free := o.number(o.need("free_thresh"), share, 0, 1)
	if n := o.keys["occupied_thresh"]; n != nil {
		free = min(free, o.number(n, share, 0, 1))
	}
	negate := false
	if n := o.keys["negate"]; n != nil {
		switch strings.ToLower(n.Value) {
		case "1", "1.0", "true", "yes", "on":
			negate = true
		case "0", "0.0", "false", "no", "off":
		default:
			o.fault(n, "expected 0 or 1")
		}
	}
	if n := o.keys["mode"]; n != nil {
		switch strings.ToLower(n.Value) {
		case "raw": // the pixel is the occupancy in per cent
			return func(shade float64) bool { return math.Round(255*shade) < 100*free }
		case "trinary", "scale":
		default:
			o.fault(n, "expected the mode trinary, scale or raw")
		}
	}
	if negate {
		return func(shade float64) bool { return shade < free }
	}
	return func(shade float64) bool { return 1-shade < free }
}
