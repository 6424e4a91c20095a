package bvh

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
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
		ref := w.advance(t.nodes)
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

// walk is a ray on its way through a tree.
type walk struct {
	probe
	depth uint32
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
	w.fromLow[axis], w.fromHigh[axis] = float32(origin+pad), float32(origin-pad)
	// The sign is moved as a bit: it is as likely one way as the other.
	w.inverse[axis] = 1 / float32(slope+math.Float64frombits(leastSlopeBits|math.Float64bits(slope)&signBit))
}

// advance walks on to the next item that the ray meets, or returns 0.
func (w *walk) advance(nodes []node) Ref {
	var met distances
	for depth := w.depth; depth > 0; {
		depth--
		if math.Float32frombits(uint32(w.stack[depth]>>32)) > w.limit {
			continue
		}
		for ref := Ref(w.stack[depth]); ; {
			if ref < 0 {
				w.depth = depth
				return ref
			}
			n := &nodes[ref]
			mask := crossSlots(n.boxes(), &w.probe, &met)
			if mask == 0 {
				break
			}
			entry := func(mask uint32) uint64 {
				slot := bits.TrailingZeros32(mask) % Width
				return uint64(math.Float32bits(met.enter[slot]))<<32 | uint64(uint32(n.children[slot]))
			}
			// The nearest is visited next. The rest sink into the stack with no branch on their values.
			nearest, base := entry(mask), depth
			for mask &= mask - 1; mask != 0; mask &= mask - 1 {
				other := entry(mask)
				nearest, other = min(nearest, other), max(nearest, other)
				kernel.Prefetch(&nodes[max(Ref(other), 0)])
				for at := base; at < depth; at++ {
					w.stack[at], other = max(w.stack[at], other), min(w.stack[at], other)
				}
				w.stack[depth] = other
				depth++
			}
			ref = Ref(nearest)
		}
	}
	w.depth = 0
	return 0
}
