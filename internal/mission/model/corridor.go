package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// mostSag is the metres that the ground may stray from the chord between two stations.
	mostSag = 0.1
	// bandInset is the metres of the band that are kept in hand, for that and for rounding.
	bandInset = 0.25
	// hair is the metres within which two heights are the same.
	hair = 1e-6
	// Of the steepest climb, a ramp to a stop's own height uses flatRamp on the flat, which leaves room for rounding.
	// Over terrain it uses hillyRamp at least, which leaves room to straighten the way.
	flatRamp, hillyRamp = 0.995, 0.8
)

// extent is a range of metres.
type extent struct{ low, high float64 }

var unbounded = extent{math.Inf(-1), math.Inf(1)}

func (e extent) plus(other extent) extent { return extent{e.low + other.low, e.high + other.high} }

func (e extent) hull(other extent) extent {
	return extent{min(e.low, other.low), max(e.high, other.high)}
}

func (e extent) meet(other extent) extent {
	return extent{max(e.low, other.low), min(e.high, other.high)}
}

func (e extent) grown(by float64) extent { return extent{e.low - by, e.high + by} }

// isEmpty is true of NaN too.
func (e extent) isEmpty() bool { return !(e.low <= e.high+hair) }

// band returns the least and the greatest height above the ground.
func (m *Mission) band() (low, high float64) {
	band := m.bandAt(m.Altitude)
	return band.low, band.high
}

// bandAt returns the band for a flight at a height.
func (m *Mission) bandAt(height float64) extent {
	if !m.HasTerrain() {
		return extent{height, height}
	}
	return extent{height - min(m.Band, height/2), min(height+m.Band, cmp.Or(m.Ceiling, math.Inf(1)))}
}

func (m *Mission) gradient() float64 { return math.Tan(m.Climb * math.Pi / 180) }

// station is a point of a stretch. With no terrain, the ground is at 0.
type station struct {
	// along is the metres from the start of the stretch.
	along float64
	// ground has two values where rasters meet.
	ground extent
	// room holds the heights above sea level at which the station may be passed, and aim the best of them.
	room extent
	aim  float64
	// The station is at the waypoint next if it is given, and otherwise on the leg to that.
	next  int
	given bool
	// isColumn marks a station that is straight above or below the one before.
	isColumn bool
}

// stations returns the waypoints of a stretch, the points at some distances along it, and enough more that the ground
// between two of them is nearly straight.
func (m *Mission) stations(way Route, marks ...float64) []station {
	const nudge = 1e-6 // of a piece, to stay within its cell
	first := m.ground(way[0].At)
	list := []station{{ground: extent{first, first}, given: true}}
	var shares []float64
	for i, to := range way[1:] {
		from, end := way[i].At, geom.Point{X: geo.Wrap(to.At.X, way[i].At.X), Y: to.At.Y}
		start, length := way[i].Travelled-way[0].Travelled, to.Travelled-way[i].Travelled
		ground := func(share float64) float64 { return m.ground(from.Lerp(end, share)) }
		add := func(share, height float64) {
			list = append(list, station{along: start + share*length, ground: extent{height, height}, next: i + 1, given: share == 1})
		}
		shares = append(shares[:0], 0, 1)
		for _, mark := range marks {
			if start < mark && mark < start+length {
				shares = append(shares, (mark-start)/length)
			}
		}
		for _, raster := range m.rasters {
			shares = raster.Crossings(shares, from, end)
		}
		slices.Sort(shares)
		shares = slices.Compact(shares)
		for j, b := range shares[1:] {
			a := shares[j]
			near, far := ground(a+nudge*(b-a)), ground(b-nudge*(b-a))
			list[len(list)-1].ground = list[len(list)-1].ground.hull(extent{near, near})
			// The sag of a quadratic falls with the square of the pieces.
			pieces := math.Ceil(math.Sqrt(math.Abs(ground((a+b)/2)-(near+far)/2) / mostSag))
			for piece := 1.0; piece < pieces; piece++ {
				share := a + (b-a)*piece/pieces
				add(share, ground(share))
			}
			add(b, far)
		}
	}
	return list
}

// stopHeight is how a stop is to be passed.
type stopHeight struct {
	height float64
	// isOwn says that the height is not merely that of the cruise, and isExact that the band does not apply to it.
	isOwn, isExact bool
	// isFree marks the top of the first take-off or the last landing, which may be at any height that suits its stretch.
	isFree bool
}

func (m *Mission) stopHeight(w Waypoint, level float64) stopHeight {
	own := 0.0
	if w.place != nil {
		own = w.place.height
	}
	switch {
	case w.Kind == LaneStart || w.Kind == LaneEnd:
		return stopHeight{height: cmp.Or(own, m.Altitude), isOwn: true}
	case w.Kind == Visit && own > 0:
		return stopHeight{height: own, isOwn: true, isExact: true}
	case w.Kind == Start && m.Airborne:
		return stopHeight{height: m.Altitude}
	default:
		return stopHeight{height: level, isFree: w.Kind == Start || w.Kind == Home || w.Kind == End}
	}
}

// corridor holds the heights at which a stretch between two stops may be flown.
type corridor struct {
	way      Route
	stations []station
	gradient float64
}

// cruise returns the height above the ground of a stretch, but for its ramps. That is the level, unless
// both stops are above it, or so near each other that the level would be left as soon as it was reached.
func (m *Mission) cruise(way Route, ends [2]stopHeight, level float64) float64 {
	a, b := ends[0].height, ends[1].height
	switch {
	case !ends[0].isOwn || !ends[1].isOwn:
	case min(a, b) > level:
		level = min(a, b)
	case way[0].Kind == LaneStart, max(a, b) < level && way.Length()*m.gradient() < 2*(2*level-a-b):
		level = max(a, b)
	}
	return level
}

// corridor lets a stretch leave its cruise only as late as the climb allows. With columns it keeps to the height of
// its higher stop, and goes straight up or down at the other.
func (m *Mission) corridor(way Route, level float64, withColumns bool) corridor {
	ends := [2]stopHeight{m.stopHeight(way[0], level), m.stopHeight(way[len(way)-1], level)}
	cruise, length := m.cruise(way, ends, level), way.Length()
	c := corridor{way: way, gradient: m.gradient()}
	ramp, inset := hillyRamp*c.gradient, bandInset
	if !m.HasTerrain() {
		c.gradient *= flatRamp
		ramp, inset = c.gradient, 0
	}
	if withColumns {
		cruise = max(cruise, ends[0].height, ends[1].height)
	}
	c.stations = m.stations(way, math.Abs(cruise-ends[0].height)/ramp, length-math.Abs(cruise-ends[1].height)/ramp)
	tips := [2]station{c.stations[0], c.stations[len(c.stations)-1]}
	roomAt := func(s station, height float64) extent {
		return extent{s.ground.high, s.ground.low}.plus(m.bandAt(height)).grown(-inset)
	}
	for i, end := range ends {
		ground := m.ground(way[tips[i].next].At)
		tips[i].room, tips[i].aim = roomAt(tips[i], end.height), ground+end.height
		if end.isExact {
			exact := ground + min(end.height, m.bandAt(end.height).high-inset)
			tips[i].room = extent{exact, exact}
		}
	}
	for i := range c.stations {
		s := &c.stations[i]
		s.room, s.aim = roomAt(*s, cruise), s.ground.low+cruise
		for e, end := range ends {
			reach, own := ramp*math.Abs(s.along-tips[e].along), roomAt(*s, end.height)
			switch {
			case withColumns:
			case end.height < cruise:
				s.room.low = min(s.room.low, max(own.low, tips[e].room.low+reach))
			case end.height > cruise:
				s.room.high = max(s.room.high, min(own.high, tips[e].room.high-reach))
			}
		}
	}
	c.addTips(tips, ends, withColumns, cruise)
	return c
}

// addTips puts the stations of the stops in place, each at the foot of a column if it needs one.
func (c *corridor) addTips(tips [2]station, ends [2]stopHeight, withColumns bool, top float64) {
	needsColumn := func(end int) bool { return withColumns && !ends[end].isFree && ends[end].height != top }
	if withColumns && c.way.Length() == 0 {
		tips[1].isColumn = true
		c.stations = tips[:]
		return
	}
	if last := &c.stations[len(c.stations)-1]; needsColumn(1) {
		last.given, tips[1].isColumn = false, true
		c.stations = append(c.stations, tips[1])
	} else if !ends[1].isFree {
		*last = tips[1]
	}
	if first := &c.stations[0]; needsColumn(0) {
		first.given, first.isColumn, first.next = false, true, 1
		c.stations = slices.Insert(c.stations, 0, tips[0])
	} else if !ends[0].isFree {
		*first = tips[0]
	}
}
