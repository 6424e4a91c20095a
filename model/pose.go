package model

import (
	"slices"

	"github.com/scree3d/scree/geom"
)

// A Transform is all that a clip can change in a node. It scales, turns and then moves. Mind that a Scale of zero leaves nothing.
type Transform struct {
	_           [0]func()
	Translation geom.Vec3
	Rotation    geom.Quat
	Scale       geom.Vec3
	// Weights are those of the morph targets of the node's mesh.
	Weights []float64
}

// Identity returns the transform that changes nothing.
func Identity() Transform {
	return Transform{Rotation: geom.Quat{W: 1}, Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}
}

// Affine returns the transform as a matrix.
func (t Transform) Affine() geom.Affine {
	return geom.Affine{Linear: t.Rotation.Unit().Mat3().Mul(geom.DiagonalMat3(t.Scale)), Offset: t.Translation}
}

// A Pose has a transform for each node of a tree.
type Pose []Transform

// Rest returns the pose with no clip playing, as a copy.
func (t *Tree) Rest() Pose {
	pose := make(Pose, len(t.Nodes))
	for i := range pose {
		pose[i] = t.Nodes[i].Rest
		pose[i].Weights = slices.Clone(pose[i].Weights)
	}
	return pose
}

// Blend moves p a share of the way to another pose of the same tree, in place. Rotations take the shorter way round.
func (p Pose) Blend(other Pose, share float64) {
	for i := range p {
		from, to := &p[i], &other[i]
		from.Translation, from.Scale = from.Translation.Lerp(to.Translation, share), from.Scale.Lerp(to.Scale, share)
		if from.Rotation != to.Rotation {
			from.Rotation = from.Rotation.Unit().Slerp(to.Rotation.Unit(), share)
		}
		for k := range min(len(from.Weights), len(to.Weights)) {
			from.Weights[k] += float64(share * (to.Weights[k] - from.Weights[k]))
		}
	}
}
