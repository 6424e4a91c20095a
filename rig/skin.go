package rig

import (
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
)

// A Binding ties a bone to a body.
type Binding struct {
	_    [0]func()
	Body physics.Body
	// Rest is the pose, in the model's space, at which the body leaves the bone at rest.
	Rest geom.Pose
}

// A Skin is a model whose bones follow bodies. It only reads them, so
// between steps any number of goroutines may use it.
//
// A bone with no body, or whose body is gone, follows its parent. At the top of the
// skeleton the first stays at rest, and the second follows the first body that is left.
type Skin struct {
	model *Model
	// bindings has nil for a bone with no body.
	bindings []*Binding
	bodies   []physics.Body
}

// NewSkin ties a model's bones, by name, to bodies of your own. A [Figure] has its skin already.
func NewSkin(m *Model, bindings map[string]Binding) (*Skin, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	if len(bindings) == 0 {
		return nil, errors.New("no bone is tied to a body")
	}
	list, err := byBone(m, bindings)
	if err != nil {
		return nil, err
	}
	for bone, b := range list {
		switch {
		case b == nil:
		case !b.Body.Valid():
			return nil, fmt.Errorf("the body of bone %q: %w", m.Bones[bone].Name, physics.ErrStale)
		case !b.Rest.IsFinite():
			return nil, fmt.Errorf("the body of bone %q has a pose at rest that is not finite", m.Bones[bone].Name)
		default:
			b.Rest.Rotation = b.Rest.Rotation.Unit()
		}
	}
	return newSkin(m, list), nil
}

func newSkin(m *Model, bindings []*Binding) *Skin {
	s := &Skin{model: m, bindings: bindings}
	for _, b := range bindings {
		if b != nil && !slices.Contains(s.bodies, b.Body) {
			s.bodies = append(s.bodies, b.Body)
		}
	}
	return s
}

// Model returns the model at rest.
func (s *Skin) Model() *Model { return s.model }

// Bodies returns the bodies that carry the skin, each once. A renderer draws the skin in their place.
func (s *Skin) Bodies() []physics.Body { return slices.Clone(s.bodies) }

func (b *Binding) holds() bool { return b != nil && b.Body.Valid() }

func (b *Binding) motion() geom.Pose { return b.Body.Pose().Mul(b.Rest.Inverse()) }

// AppendMotions appends, for each bone, the rigid motion that takes its
// skin from rest to where it is now. These are what a skinning shader blends.
func (s *Skin) AppendMotions(dst []geom.Pose) []geom.Pose {
	first := len(dst)
	for i, b := range s.bindings {
		var motion geom.Pose
		switch parent := s.model.Bones[i].Parent; {
		case b.holds():
			motion = b.motion()
		case parent >= 0:
			motion = dst[first+parent]
		case b != nil:
			if left := slices.IndexFunc(s.bindings, (*Binding).holds); left >= 0 {
				motion = s.bindings[left].motion()
			}
		}
		dst = append(dst, motion)
	}
	return dst
}

// usualBones is how many bones' motions are kept on the stack.
const usualBones = 128

// AppendMatrices appends each bone's matrix in the world, with the scale that it has
// at rest. They are a pose, such as an engine sets on its own copy of the skeleton.
func (s *Skin) AppendMatrices(dst []geom.Affine) []geom.Affine {
	for i, motion := range s.AppendMotions(make([]geom.Pose, 0, usualBones)) {
		dst = append(dst, motion.Affine().Mul(s.model.Bones[i].Rest))
	}
	return dst
}

func (s *Skin) appendAffines(dst []geom.Affine) []geom.Affine {
	for _, motion := range s.AppendMotions(make([]geom.Pose, 0, usualBones)) {
		dst = append(dst, motion.Affine())
	}
	return dst
}

// blend returns the weighted mean of a vertex's bones' motions.
func (in *Influence) blend(motions []geom.Affine) (blend geom.Affine) {
	total := float64(in.Weights[0]) + float64(in.Weights[1]) + float64(in.Weights[2]) + float64(in.Weights[3])
	for k, weight := range in.Weights {
		if share, motion := float64(weight)/total, &motions[in.Bones[k]]; weight > 0 {
			blend = geom.Affine{Linear: blend.Linear.Add(motion.Linear.Scale(share)), Offset: blend.Offset.AddScaled(motion.Offset, share)}
		}
	}
	return blend
}

// AppendVertices appends where each of the model's vertices is now.
func (s *Skin) AppendVertices(dst []geom.Vec3) []geom.Vec3 {
	motions := s.appendAffines(make([]geom.Affine, 0, usualBones))
	for v, vertex := range s.model.Mesh.Vertices {
		dst = append(dst, s.model.Influences[v].blend(motions).Apply(vertex))
	}
	return dst
}

// Mesh returns a copy of the model's mesh as it is now, with its normals turned and its materials.
func (s *Skin) Mesh() *mesh.Mesh {
	m, motions := s.model.Mesh.Clone(), s.appendAffines(nil)
	m.Vertices = s.AppendVertices(m.Vertices[:0])
	for corner, normal := range m.Normals {
		turn := s.model.Influences[m.Triangles[corner/3][corner%3]].blend(motions).Linear
		m.Normals[corner] = turn.MulVec(normal).Unit()
		for i := range m.Channels {
			m.Channels[i].Turn(corner, turn)
		}
	}
	return m
}
