package bvh

import "github.com/scree3d/scree/geom"

var unscaled = geom.Vec3{X: 1, Y: 1, Z: 1}

// Scaled returns the tree over the same boxes stretched along each axis, with t's own nodes. A factor
// may be negative but not zero, and t must not be scaled itself. [Tree.Planes] and [Tree.Grid] stay t's.
func (t *Tree) Scaled(factors geom.Vec3) *Tree {
	scaled := *t
	scaled.scale, scaled.scaled = factors, true
	scaled.bounds = geom.BoxOf(t.bounds.Min.Mul(factors), t.bounds.Max.Mul(factors))
	return &scaled
}

// Unscale takes a point or a direction to the space in which the tree was built.
func (t *Tree) Unscale(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.X / t.scale.X, Y: v.Y / t.scale.Y, Z: v.Z / t.scale.Z}
}

// unscaleBox grows the box by a cell, which covers the rounding of a scaled corner. An inverted box stays so.
func (t *Tree) unscaleBox(box geom.Box) geom.Box {
	low, high := t.Unscale(box.Min), t.Unscale(box.Max)
	if t.scale.X < 0 {
		low.X, high.X = high.X, low.X
	}
	if t.scale.Y < 0 {
		low.Y, high.Y = high.Y, low.Y
	}
	if t.scale.Z < 0 {
		low.Z, high.Z = high.Z, low.Z
	}
	pad := unscaled.Scale(t.cell)
	return geom.Box{Min: low.Sub(pad), Max: high.Add(pad)}
}
