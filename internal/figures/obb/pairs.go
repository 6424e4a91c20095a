package obb

import (
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// A Visitor is given a triangle of each mesh. It returns the reach from then on, or a negative one to stop, and a
// hint: a unit direction in the first mesh's frame that parts the two well, or zero.
type Visitor func(triangle, other int32) (reach float64, hint geom.Vec3)

// Pairs visits each pair of triangles that may be within reach of each other, roughly nearest first.
// A point p of the other mesh lies at rotation*p + position in this one's frame.
func (t *Tree) Pairs(other *Tree, rotation *geom.Mat3, position geom.Vec3, reach float64, hint geom.Vec3, visit Visitor) {
	offset := rotation.MulVec(other.origin).Add(position).Sub(t.origin)
	s := search{trees: [2]*Tree{t, other}, rotation: rotation}
	s.into[0].set(*rotation, offset)
	s.into[1].set(rotation.Transpose(), rotation.TransposeMulVec(offset).Neg())
	// Rounding in float32, in the float64 before it, and squares that underflow.
	s.slack = float64(0x1p-19*(t.size+other.size+offset.Len())) + float64(0x1p-48*(position.Len()+t.origin.Len()+other.origin.Len())) + 1e-18
	if s.aim(reach, hint); reach >= 0 {
		s.descend([2]place{{&t.nodes[len(t.nodes)-1], 0}, {&other.nodes[len(other.nodes)-1], 0}}, visit)
	}
}

// A place is a slot of a node.
type place struct {
	*node
	slot int
}

func (p place) sizeSquared() float32 {
	half, i := &p.boxes.half, p.slot%bvh.Width
	return float32(half[0][i]*half[0][i]) + float32(half[1][i]*half[1][i]) + float32(half[2][i]*half[2][i])
}

// A placement carries boxes from one tree's frame to the other's.
type placement struct {
	rows   [3]kernel.Vec3
	offset kernel.Vec3
}

func (p *placement) set(rotation geom.Mat3, offset geom.Vec3) {
	p.rows, p.offset = [3]kernel.Vec3{single(rotation.X), single(rotation.Y), single(rotation.Z)}, single(offset)
}

func (p *placement) rotate(to *kernel.Vec3, from *kernel.Vec3s, lane int) {
	x, y, z, r := from.X[lane%bvh.Width], from.Y[lane%bvh.Width], from.Z[lane%bvh.Width], &p.rows
	to.X = float32(r[0].X*x) + float32(r[0].Y*y) + float32(r[0].Z*z)
	to.Y = float32(r[1].X*x) + float32(r[1].Y*y) + float32(r[1].Z*z)
	to.Z = float32(r[2].X*x) + float32(r[2].Y*y) + float32(r[2].Z*z)
}

type search struct {
	trees    [2]*Tree
	rotation *geom.Mat3
	// into[i] leads to the frame of trees[i], and probes[i] is in it.
	into   [2]placement
	probes [2]probe
	slack  float64
	// reach has the slack in it, and is negative to stop.
	reach float32
	hint  geom.Vec3
}

func (s *search) aim(reach float64, hint geom.Vec3) {
	if s.reach = -1; reach >= 0 {
		s.reach = float32(min(float64(reach*(1+0x1p-19))+s.slack, 1e38))
	}
	if s.probes[0].reach, s.probes[1].reach = s.reach, s.reach; hint != s.hint {
		s.hint, s.probes[0].hint, s.probes[1].hint = hint, single(hint), single(s.rotation.TransposeMulVec(hint))
	}
}

// descend opens the larger of two slots and tries what is in it against the other.
func (s *search) descend(pair [2]place, visit Visitor) {
	a, b, side := pair[0].children[pair[0].slot], pair[1].children[pair[1].slot], 0
	switch {
	case a < 0 && b < 0:
		s.aim(visit(int32(^a), int32(^b)))
		return
	case a < 0, b >= 0 && pair[1].sizeSquared() > pair[0].sizeSquared():
		a, side = b, 1
	}
	opened, fixed, into, probe := &s.trees[side].nodes[a], pair[1-side], &s.into[side], &s.probes[side]
	into.rotate(&probe.center, &fixed.boxes.center, fixed.slot)
	probe.center = kernel.Vec3{X: probe.center.X + into.offset.X, Y: probe.center.Y + into.offset.Y, Z: probe.center.Z + into.offset.Z}
	for i := range probe.axes {
		into.rotate(&probe.axes[i], &fixed.boxes.axes[i], fixed.slot)
		probe.half[i] = fixed.boxes.half[i][fixed.slot]
	}
	var gaps gapLanes
	for near := measureGaps(&opened.boxes, probe, &gaps); near != 0; {
		nearest := bits.TrailingZeros32(near) % bvh.Width
		for rest := near & (near - 1); rest != 0; rest &= rest - 1 {
			if slot := bits.TrailingZeros32(rest) % bvh.Width; gaps.gap[slot] < gaps.gap[nearest] {
				nearest = slot
			}
		}
		if gaps.gap[nearest] > s.reach {
			return
		}
		if near &^= 1 << nearest; opened.children[nearest] != 0 {
			pair[side] = place{opened, nearest}
			s.descend(pair, visit)
		}
	}
}
