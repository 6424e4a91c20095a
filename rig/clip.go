package rig

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/model"
)

// A Sampler gives the poses of one of a model's clips. It has memory of its own, so one goroutine at a time may use it.
type Sampler struct {
	model *Model
	clip  *model.Clip
	// nodes are those of the tree that bones hang from or are, parents first.
	nodes, parents []int
	local          model.Pose
	world          []geom.Affine
	// frame takes the file's unit and axes to the model's.
	frame geom.Affine
}

// Clips returns the names of the animations in the model's file. One with no name is "clip" and its number.
func (m *Model) Clips() (names []string) {
	if m.tree == nil {
		return nil
	}
	for i := range m.tree.Clips {
		if names = append(names, m.tree.Clips[i].Name); names[i] == "" {
			names[i] = fmt.Sprint("clip", i)
		}
	}
	return names
}

// Sampler returns one for the clip with a name.
func (m *Model) Sampler(clip string) (*Sampler, error) {
	at := slices.Index(m.Clips(), clip)
	if at < 0 {
		return nil, fmt.Errorf("no clip is named %q: the clips are %q", clip, m.Clips())
	}
	t := m.tree
	s := &Sampler{model: m, clip: &t.Clips[at], parents: t.Parents(), local: t.Rest(), world: make([]geom.Affine, len(t.Nodes)), frame: m.frame}
	needed := make([]bool, len(t.Nodes))
	for _, bone := range m.Bones {
		if bone.Node < 0 || bone.Node >= len(needed) {
			return nil, fmt.Errorf("bone %q is of node %d, and the file has %d", bone.Name, bone.Node, len(needed))
		}
		for node := bone.Node; node >= 0 && !needed[node]; node = s.parents[node] {
			needed[node] = true
		}
	}
	s.nodes = slices.DeleteFunc(t.Descendants(), func(node int) bool { return !needed[node] })
	return s, nil
}

// Duration returns the clip's length in seconds.
func (s *Sampler) Duration() float64 { return s.clip.Duration() }

// AppendPose appends a matrix for each bone at a time, with the model's origin at a place in the world.
// Before its start and after its end a clip holds still.
func (s *Sampler) AppendPose(dst []geom.Affine, seconds float64, place geom.Pose) []geom.Affine {
	s.clip.Sample(s.local, seconds)
	place.Rotation = place.Rotation.Unit()
	top := place.Affine().Mul(s.frame)
	for _, node := range s.nodes {
		above, local := &top, s.local[node].Affine()
		if parent := s.parents[node]; parent >= 0 {
			above = &s.world[parent]
		}
		if matrix := s.model.tree.Nodes[node].Matrix; matrix != nil {
			local = *matrix
		}
		s.world[node] = above.Mul(local)
	}
	for i := range s.model.Bones {
		dst = append(dst, s.world[s.model.Bones[i].Node])
	}
	return dst
}

// AppendBlend appends the pose that is a share of the way from one to another, with each bone's scale as at rest. Bones turn
// about their parents, so limbs keep their length. Draw it to pass between an animation and what [Skin.AppendMatrices] gives.
func (m *Model) AppendBlend(dst, from, to []geom.Affine, share float64) ([]geom.Affine, error) {
	if len(from) != len(m.Bones) || len(to) != len(m.Bones) || !(share >= 0 && share <= 1) {
		return dst, fmt.Errorf("the poses have %d and %d matrices for %d bones, and the share, from 0 to 1, is %v", len(from), len(to), len(m.Bones), share)
	}
	poses, first := make([][3]geom.Pose, 0, usualBones), len(dst)
	for i := range m.Bones {
		bone := &m.Bones[i]
		var own, local, above [3]geom.Pose
		if bone.Parent >= 0 {
			above = poses[bone.Parent]
		}
		for side, matrix := range [2]geom.Affine{from[i], to[i]} {
			turn, err := bone.turnOf(matrix)
			if err != nil {
				return dst[:first], err
			}
			own[side] = geom.Pose{Position: matrix.Offset, Rotation: turn}
			local[side] = own[side].RelativeTo(above[side])
		}
		own[2] = above[2].Mul(geom.Pose{Position: local[0].Position.Lerp(local[1].Position, share), Rotation: local[0].Rotation.Slerp(local[1].Rotation, share)})
		poses, dst = append(poses, own), append(dst, geom.Affine{Linear: own[2].Rotation.Mat3().Mul(bone.Rest.Linear), Offset: own[2].Position})
	}
	return dst, nil
}
