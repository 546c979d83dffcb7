package geom

import "math"

// Index finds the boxes that lie near a place. It is a balanced tree of bounding boxes that never
// changes once built, so goroutines may share it.
type Index struct {
	// nodes is the tree in preorder: a node's first child follows it, and its second child
	// follows the first one's subtree. So a walk needs no stack.
	nodes []indexNode
}

type indexNode struct {
	box  Box
	item int32 // the box's number in a leaf, and -1 above
	skip int32 // the first node after this subtree
}

// keyedItem is a box's number with its centre.
type keyedItem struct {
	centre [2]float64
	item   int32
}

// NewIndex indexes the boxes by their position in the slice.
func NewIndex(boxes []Box) *Index {
	x := &Index{}
	if len(boxes) == 0 {
		return x
	}
	items := make([]keyedItem, len(boxes))
	for i, b := range boxes {
		c := b.Centre()
		items[i] = keyedItem{[2]float64{c.X, c.Y}, int32(i)}
	}
	x.nodes = make([]indexNode, 0, 2*len(boxes)-1)
	x.build(boxes, items)
	return x
}

// build appends the subtree of the items, halved along their longer side, and returns its box.
func (x *Index) build(boxes []Box, items []keyedItem) Box {
	at := len(x.nodes)
	if len(items) == 1 {
		x.nodes = append(x.nodes, indexNode{boxes[items[0].item], items[0].item, int32(at + 1)})
		return x.nodes[at].box
	}
	half := len(items) / 2
	partitionAt(items, half, longerAxis(items))
	x.nodes = append(x.nodes, indexNode{})
	box := x.build(boxes, items[:half]).Union(x.build(boxes, items[half:]))
	x.nodes[at] = indexNode{box, -1, int32(len(x.nodes))}
	return box
}

func longerAxis(items []keyedItem) int {
	low, high := items[0].centre, items[0].centre
	for _, it := range items[1:] {
		for axis, v := range it.centre {
			if v < low[axis] {
				low[axis] = v
			} else if v > high[axis] {
				high[axis] = v
			}
		}
	}
	if high[0]-low[0] >= high[1]-low[1] {
		return 0
	}
	return 1
}

// partitionAt moves the k items that come first along the axis to the front (quickselect).
func partitionAt(items []keyedItem, k, axis int) {
	// The corners of a ring rise and fall in order, which defeats any fixed choice of pivot.
	scramble := uint32(len(items))
	for low, high := 0, len(items)-1; low < high; {
		scramble = scramble*1664525 + 1013904223
		pivot := items[low+int(scramble>>8)%(high-low+1)].centre[axis]
		i, j := low, high
		for i <= j {
			for items[i].centre[axis] < pivot {
				i++
			}
			for items[j].centre[axis] > pivot {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			high = j
		case k >= i:
			low = i
		default:
			return
		}
	}
}

// InBox visits every box that meets b, until visit returns false.
func (x *Index) InBox(b Box, visit func(i int) bool) {
	for at := 0; at < len(x.nodes); {
		node := &x.nodes[at]
		if !node.box.Meets(b) {
			at = int(node.skip)
			continue
		}
		if node.item >= 0 && !visit(int(node.item)) {
			return
		}
		at++
	}
}

// AlongSegment visits every box that comes within pad of the segment from a to b, and perhaps a few
// that nearly do, until visit returns false.
func (x *Index) AlongSegment(a, b Point, pad float64, visit func(i int) bool) {
	bounds := Segment{a, b}.Box()
	pad += 16 * roundoff * bounds.Magnitude()
	bounds = bounds.Grow(pad)
	d := b.Sub(a)
	width := pad * d.Length()
	for at := 0; at < len(x.nodes); {
		node := &x.nodes[at]
		if !node.box.Meets(bounds) || besideLine(&node.box, a, d, width) {
			at = int(node.skip)
			continue
		}
		if node.item >= 0 && !visit(int(node.item)) {
			return
		}
		at++
	}
}

// besideLine reports whether d × (p - a) is above width for all p in the box, or below -width.
func besideLine(box *Box, a, d Point, width float64) bool {
	centre := d.X*(box.Min.Y+box.Max.Y-2*a.Y) - d.Y*(box.Min.X+box.Max.X-2*a.X)
	spread := math.Abs(d.X)*(box.Max.Y-box.Min.Y) + math.Abs(d.Y)*(box.Max.X-box.Min.X)
	return math.Abs(centre) > spread*(1+16*roundoff)+2*width
}

// Nearest returns the item with the least distance below limit, and that distance; or -1 and limit.
// An item's distance must be at least that from p to its box.
func (x *Index) Nearest(p Point, limit float64, distance func(i int) float64) (item int, least float64) {
	if len(x.nodes) == 0 {
		return -1, limit
	}
	return x.nearestBelow(0, p, -1, limit, distance)
}

func (x *Index) nearestBelow(at int32, p Point, item int, least float64, distance func(i int) float64) (int, float64) {
	if i := int(x.nodes[at].item); i >= 0 {
		if d := distance(i); d < least {
			return i, d
		}
		return item, least
	}
	near, far := at+1, x.nodes[at+1].skip
	toNear, toFar := x.nodes[near].box.Distance(p), x.nodes[far].box.Distance(p)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear < least {
		item, least = x.nearestBelow(near, p, item, least, distance)
	}
	if toFar < least {
		item, least = x.nearestBelow(far, p, item, least, distance)
	}
	return item, least
}

// Node is a subtree of an index, for walks in an order of the caller's own. The root of an index
// that is not empty is Node 0.
type Node int32

// Bounds returns the box round everything below the node.
func (x *Index) Bounds(n Node) Box { return x.nodes[n].box }

// Item returns the number of a leaf's box, or -1 for a node that has children.
func (x *Index) Item(n Node) int { return int(x.nodes[n].item) }

// Children returns the two halves of a node that is no leaf.
func (x *Index) Children(n Node) [2]Node { return [2]Node{n + 1, Node(x.nodes[n+1].skip)} }
