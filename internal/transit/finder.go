package transit

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/dubins"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// CornerShare is the share of the clearance that a way may gain in length to lose a corner. An arc round an
	// obstacle then keeps a corner about every 45°.
	CornerShare = 0.04

	// mostPorts bounds those that are kept.
	mostPorts = 1 << 13

	workPerSight = 40
	// A route costs workPerRoute, and workPerCorner for each corner that it is left with.
	workPerRoute, workPerCorner = 3000, 4000
)

// Pose is a place, and a Heading of unit length. With a zero heading, any will do.
type Pose struct{ At, Heading geom.Point }

// Reversed returns the pose that faces the other way.
func (p Pose) Reversed() Pose { return Pose{p.At, p.Heading.Scale(-1)} }

// Finder finds ways in a world. Each goroutine needs its own.
type Finder struct {
	*World
	ctx   context.Context //nolint:containedctx // routers are made on demand
	meter *work.Meter
	// routers and turners have an entry for each level that has been needed.
	routers  []*route.Router
	turners  []*dubins.Search
	vehicle  dubins.Vehicle
	escaping map[levelled]bool
	ports    map[levelled]*route.Port
}

// NewFinder returns a finder, which finds no way round an obstacle once ctx has ended.
func (w *World) NewFinder(ctx context.Context, meter *work.Meter) *Finder {
	return &Finder{
		World: w, ctx: ctx, meter: meter, routers: make([]*route.Router, len(w.levels)), turners: make([]*dubins.Search, len(w.levels)),
		vehicle:  dubins.Vehicle{Left: w.TurnRadius, Right: w.TurnRadius, Ahead: dubins.Rates{Straight: 1, Left: 1, Right: 1}, Stride: stride},
		escaping: map[levelled]bool{}, ports: map[levelled]*route.Port{},
	}
}

func (f *Finder) router(level int) *route.Router {
	if f.routers[level] == nil {
		f.routers[level] = f.levels[level].space.NewRouter(f.ctx, nil)
	}
	return f.routers[level]
}

// port returns that of a point, which is kept since the ends of lanes are asked for again and again.
func (f *Finder) port(level int, at geom.Point) *route.Port {
	key := levelled{level, Pose{At: at}}
	if f.ports[key] == nil {
		if len(f.ports) >= mostPorts {
			clear(f.ports)
		}
		f.ports[key] = f.router(level).Port(at)
	}
	return f.ports[key]
}

// IsDirect reports whether the way between two poses goes round nothing.
func (f *Finder) IsDirect(from, to Pose) bool { return f.direct(0, from, to) != nil }

// Least returns about the seconds between two poses, taken either way, if nothing were between them.
func (f *Finder) Least(from, to Pose) float64 {
	move := to.At.Sub(from.At)
	if f.TurnRadius == 0 || from.Heading == (geom.Point{}) || to.Heading == (geom.Point{}) {
		return f.EitherWay(move)
	}
	return f.EitherWay(move) + max(0, f.freeLength(from, to)-move.Length())/f.Speed
}

// Estimate is Least with the obstacles. It is infinite if there is surely no way, and guesses at a way that must both
// turn and go round something.
func (f *Finder) Estimate(from, to Pose) float64 {
	way, extra := f.direct(0, from, to), 0.0
	for level := 0; way == nil && level < len(f.levels); level++ {
		way, extra = f.taut(level, from.At, to.At), 2*math.Pi*f.TurnRadius/f.Speed
	}
	if way == nil {
		return math.Inf(1)
	}
	for i := 1; i < len(way); i++ {
		extra += f.EitherWay(way[i].Sub(way[i-1]))
	}
	return extra
}

// Way returns the corners of a quick way between two poses, with both its ends, or nil if it finds none.
func (f *Finder) Way(from, to Pose) []geom.Point {
	for level := range f.levels {
		way := f.direct(level, from, to)
		if way == nil {
			if way = f.taut(level, from.At, to.At); way != nil && f.TurnRadius > 0 {
				way = f.curved(level, from, to, way)
			}
		}
		if way != nil {
			return way
		}
	}
	return nil
}

// direct returns the way that goes round nothing, if it is clear.
func (f *Finder) direct(level int, from, to Pose) []geom.Point {
	if f.TurnRadius > 0 {
		return f.swung(level, from, to)
	}
	if f.meter.Charge(workPerSight); f.levels[level].space.Clear(from.At, to.At) {
		return []geom.Point{from.At, to.At}
	}
	return nil
}

// taut returns the shortest way at a level, less the corners that do not pay, or nil.
func (f *Finder) taut(level int, from, to geom.Point) []geom.Point {
	corners, found := f.router(level).Through(f.port(level, from), f.port(level, to))
	if f.meter.Charge(workPerRoute); !found {
		return nil
	}
	l := f.levels[level]
	isClear := func(chain ...geom.Point) bool {
		return l.space.Clear(chain[0], chain[1]) && (len(chain) == 2 || l.space.Clear(chain[1], chain[2]))
	}
	pays := func(was, now []geom.Point) bool { return f.Time(now)-f.Time(was) <= CornerShare*l.clearance/f.Speed }
	way := FewerCorners(slices.Concat([]geom.Point{from}, corners, []geom.Point{to}), isClear, pays)
	f.meter.Charge(workPerCorner * (len(way) - 2))
	return way
}

// FewerCorners drops the corners of a way that it is clear without. It also replaces two that bend the same way by one
// further out, where their outer legs meet, if that is clear and pays. It changes the way in place.
func FewerCorners(way []geom.Point, isClear func(...geom.Point) bool, pays func(was, now []geom.Point) bool) []geom.Point {
	for changed := true; changed; {
		changed = false
		for i := 1; i+1 < len(way); i++ {
			a, b, c := way[i-1], way[i], way[i+1]
			if isClear(a, c) {
				way, changed = slices.Delete(way, i, i+1), true
				continue
			}
			if i+2 == len(way) {
				continue
			}
			d := way[i+2]
			in, out, between := b.Sub(a).Unit(), d.Sub(c).Unit(), c.Sub(b)
			ahead, behind := between.Cross(out)/in.Cross(out), in.Cross(between)/in.Cross(out)
			if now := []geom.Point{a, b.Add(in.Scale(ahead)), d}; ahead > 0 && behind > 0 && isClear(now...) && pays(way[i-1:i+3], now) {
				way[i] = now[1]
				way, changed = slices.Delete(way, i+1, i+2), true
			}
		}
	}
	return way
}

// Detours returns, for each pair of some places, how much longer than a straight line the shortest route is: a row for
// each place. It is infinite where there is none.
func (f *Finder) Detours(from, to []geom.Point) []float64 {
	extra := make([]float64, len(from)*len(to))
	if len(f.obstacles)+len(f.fences) == 0 {
		return extra
	}
	router := f.router(len(f.levels) - 1)
	portsOf := func(points []geom.Point) (ports []*route.Port) {
		for _, p := range points {
			ports = append(ports, router.Port(p))
		}
		return ports
	}
	for i, length := range router.Table(portsOf(from), portsOf(to)) {
		extra[i] = max(0, length-from[i/len(to)].Distance(to[i%len(to)]))
	}
	return extra
}

// IsLate reports whether the finder's context has ended.
func (f *Finder) IsLate() bool { return f.ctx.Err() != nil }
