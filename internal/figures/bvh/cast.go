package bvh

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Ray calls visit for each item whose box is met by origin + t*direction for
// some t from 0 to limit, roughly nearest first. Visit returns the limit from
// then on: the same to see every item, less to seek the nearest, and a negative
// one to stop.
func (t *Tree) Ray(origin, direction geom.Vec3, limit float64, visit func(item int32) float64) {
	t.Sweep(origin, geom.Vec3{}, direction, limit, visit)
}

// Sweep is [Tree.Ray] for a box of the given half extents whose centre moves
// along the ray. With a zero direction it reports what the box overlaps.
func (t *Tree) Sweep(center, halfExtents, direction geom.Vec3, limit float64, visit func(item int32) float64) {
	if len(t.nodes) == 0 || !(limit >= 0) {
		return
	}
	if t.scaled {
		center, halfExtents, direction = t.Unscale(center), t.Unscale(halfExtents).Abs(), t.Unscale(direction)
	}
	var w walk
	start, rate, ok := w.aim(t, center, halfExtents, direction)
	for ok {
		// The walk measures in cells from where the ray enters the tree.
		w.limit = 1
		if rate > 0 {
			w.limit = farthest
			if reach := float64(limit*rate) - start + 1; reach < farthest {
				w.limit = float32(reach)
			}
		}
		ref := advance(t.nodes, &w)
		if ref == 0 {
			return
		}
		limit = visit(int32(^ref))
		ok = limit >= 0
	}
}

const (
	// farthest is beyond any box, in cells along a ray.
	farthest = 0x1p55
	// leastSlopeBits are those of 2^-60, which is added to each component of a
	// direction. It bends the ray by far less than a cell, and keeps infinities out.
	leastSlopeBits = (1023 - 60) << 52
	signBit        = 1 << 63
)

// walk is a ray on its way through a tree. The assembly knows its layout.
type walk struct {
	nearOrigin [3]float32 // the origin, moved by the padding towards the near planes
	farOrigin  [3]float32
	inverse    [3]float32
	limit      float32
	nearPlane  [3]uint32 // the row of node.planes that the ray meets first
	depth      uint32
	// stack holds the bits of the entry distance above those of a Ref. The
	// distance is never negative, so entries order as integers.
	stack [stackSize]uint64
}

// aim sets the walk at the root. A parameter t lies t*rate - start along it.
func (w *walk) aim(t *Tree, center, halfExtents, direction geom.Vec3) (start, rate float64, ok bool) {
	o, e := t.toGrid(center), halfExtents.Scale(t.perCell)
	speed, distance, size := largest(direction), largest(o), largest(e)
	if !(speed < 0x1p1000 && distance+size < 0x1p500) {
		return 0, 0, false
	}
	var d geom.Vec3
	if speed >= 0x1p-1000 {
		// A power of two brings the largest component to between 1 and 2.
		exponent := math.Float64bits(speed) >> 52
		d = direction.Scale(math.Float64frombits((2046 - exponent) << 52))
		rate = math.Float64frombits(exponent<<52) * t.perCell
	}
	pad := 16 + float64(size*0x1p-20)
	if radius := float64(2 * (size + gridRadius)); distance > 32*radius {
		// From afar, skip ahead to the ball round the tree.
		pad += float64(distance * 0x1p-48)
		start = max(-o.Dot(d)/(d.LenSq()+0x1p-100)-radius-pad, 0)
		o = o.AddScaled(d, start)
		if distance = largest(o); distance > 4*(radius+pad) {
			return 0, 0, false
		}
	}
	// This covers the float32 errors of the origin, the difference, the inverse and the product.
	if pad += float64(distance * 0x1p-20); pad > 0x1p30 {
		// The tree is a speck within the padding: stand still and cover all of it.
		o, d, e, pad = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}, 2*gridRadius
		start, rate = 0, 0
	}
	w.aimAxis(0, o.X, e.X+pad, d.X)
	w.aimAxis(1, o.Y, e.Y+pad, d.Y)
	w.aimAxis(2, o.Z, e.Z+pad, d.Z)
	w.depth = 1
	return start, rate, true
}

func (w *walk) aimAxis(axis uint32, origin, pad, slope float64) {
	// Signs are moved as bits: they are as likely one way as the other.
	pad = math.Float64frombits(math.Float64bits(pad) | math.Float64bits(slope)&signBit)
	w.nearOrigin[axis], w.farOrigin[axis] = float32(origin+pad), float32(origin-pad)
	w.inverse[axis] = 1 / float32(slope+math.Float64frombits(leastSlopeBits|math.Float64bits(slope)&signBit))
	w.nearPlane[axis] = axis + 3*uint32(math.Float64bits(slope)>>63)
}

// advanceGo walks on to the next item that the ray meets, or returns 0.
func advanceGo(nodes []node, w *walk) Ref {
	depth, limit := w.depth, w.limit
	for depth > 0 {
		depth--
		top := w.stack[depth]
		if math.Float32frombits(uint32(top>>32)) > limit {
			continue
		}
		ref := Ref(top)
		if ref < 0 {
			w.depth = depth
			return ref
		}
		n, base := &nodes[ref], depth
		nearX, nearY, nearZ := &n.planes[w.nearPlane[0]], &n.planes[w.nearPlane[1]], &n.planes[w.nearPlane[2]]
		farX, farY, farZ := &n.planes[3-w.nearPlane[0]], &n.planes[5-w.nearPlane[1]], &n.planes[7-w.nearPlane[2]]
		for slot := range Width {
			// As integers, the bits of floats order rightly unless both are negative,
			// and then the slot is missed whichever wins.
			enter := max(0, crossing(nearX[slot], w.nearOrigin[0], w.inverse[0]),
				crossing(nearY[slot], w.nearOrigin[1], w.inverse[1]), crossing(nearZ[slot], w.nearOrigin[2], w.inverse[2]))
			leave := min(int32(math.Float32bits(limit)), crossing(farX[slot], w.farOrigin[0], w.inverse[0]),
				crossing(farY[slot], w.farOrigin[1], w.inverse[1]), crossing(farZ[slot], w.farOrigin[2], w.inverse[2]))
			if enter > leave {
				continue
			}
			key, at := uint64(enter)<<32|uint64(uint32(n.children[slot])), depth
			for ; at > base && w.stack[at-1] < key; at-- {
				w.stack[at] = w.stack[at-1]
			}
			w.stack[at] = key
			depth++
		}
	}
	w.depth = 0
	return 0
}

// crossing returns the bits of the distance at which a ray crosses a plane.
func crossing(plane, origin, inverse float32) int32 {
	return int32(math.Float32bits((plane - origin) * inverse))
}
