// Package obb finds the triangles of two meshes that are near each other.
//
// It gives every slot of a mesh's tree a box that is turned to fit. On a smooth surface such a box's thickness
// falls as the square of its width, unlike that of the tree's own, so far fewer pairs stay in doubt.
package obb

//go:generate go run ./kernels

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/figures/bvh"
	"github.com/scree3d/scree/internal/figures/surface"
)

// A Tree is immutable. It takes about 80 bytes a triangle.
type Tree struct {
	// nodes are numbered as in the mesh's tree, and measured from origin. A last one has the root in its first slot.
	nodes  []node
	origin geom.Vec3
	size   float64
}

type node struct {
	boxes    boxLanes
	children [bvh.Width]bvh.Ref
}

// mostCorners is how many points a subtree hands up. Beyond that its box stands in for them, which keeps the work linear.
const mostCorners = 6000

// Build fits the boxes of a mesh that has triangles.
func Build(mesh *surface.Index) *Tree {
	bounds, count := mesh.Tree.Bounds(), mesh.Tree.Nodes()
	t := &Tree{nodes: kernel.Grow[node](nil, count+1), origin: bounds.Center(), size: bounds.Size().Len()}
	t.fit(mesh, &t.nodes[count], 0, 0, nil)
	return t
}

// fit fills a slot, and appends points whose hull holds all that is below it.
func (t *Tree) fit(mesh *surface.Index, parent *node, slot int, ref bvh.Ref, points []geom.Vec3) []geom.Vec3 {
	first := len(points)
	var axes geom.Mat3
	if triangle, isItem := ref.Item(); isItem {
		a, b, c := mesh.Corners(triangle)
		points, axes = append(points, a.Sub(t.origin), b.Sub(t.origin), c.Sub(t.origin)), triangleAxes(a, b, c)
	} else {
		for i, child := range mesh.Tree.Children(ref) {
			points = t.fit(mesh, &t.nodes[ref], i, child, points)
		}
		axes = principalAxes(points[first:])
	}
	box := geom.EmptyBox()
	for _, point := range points[first:] {
		box = box.Include(axes.MulVec(point))
	}
	boxes, half := &parent.boxes, box.Size().Scale(0.5)
	boxes.center.Set(slot, single(axes.TransposeMulVec(box.Center())))
	for i, axis := range [3]geom.Vec3{axes.X, axes.Y, axes.Z} {
		boxes.axes[i].Set(slot, single(axis))
		boxes.half[i][slot] = float32(half.At(i))
	}
	if parent.children[slot] = ref; len(points)-first > mostCorners {
		points = points[:first]
		for _, corner := range box.Corners() {
			points = append(points, axes.TransposeMulVec(corner))
		}
	}
	return points
}

func single(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

// triangleAxes returns rows that run along the longest edge, across it, and out of the plane.
func triangleAxes(a, b, c geom.Vec3) geom.Mat3 {
	for range 2 {
		if a.DistSq(b) < max(b.DistSq(c), c.DistSq(a)) {
			a, b, c = b, c, a
		}
	}
	along := b.Sub(a).Unit()
	if along == (geom.Vec3{}) {
		return geom.IdentityMat3()
	}
	// Going by a basis keeps the axes square, however thin the triangle.
	u, v := along.Basis()
	across := u.Scale(u.Dot(c.Sub(a))).AddScaled(v, v.Dot(c.Sub(a))).Unit()
	if across == (geom.Vec3{}) {
		across = u
	}
	return geom.Mat3{X: along, Y: across, Z: along.Cross(across)}
}

func principalAxes(points []geom.Vec3) geom.Mat3 {
	var sum geom.Vec3
	var spread geom.Mat3
	for _, point := range points {
		v := point.Sub(points[0])
		sum, spread.X, spread.Y, spread.Z = sum.Add(v), spread.X.AddScaled(v, v.X), spread.Y.AddScaled(v, v.Y), spread.Z.AddScaled(v, v.Z)
	}
	_, columns := spread.Sub(sum.Outer(sum).Scale(1 / float64(len(points)))).SymmetricEigen()
	return columns.Transpose()
}
