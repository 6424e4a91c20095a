package rig

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// maxBones is several times what a film character has. It bounds the work over pairs of bones.
const maxBones = 4096

// A Model is a mesh with the skeleton that bends it, both at rest and in one space.
// Once a ragdoll or a skin has been made from it, it must not be changed.
type Model struct {
	_    [0]func()
	Mesh *mesh.Mesh
	// Bones has parents before their children.
	Bones []Bone
	// Influences has an entry for each vertex.
	Influences []Influence

	// tree is nil, or has the nodes and clips of its file, which frame takes to the model's space.
	tree  *model.Tree
	frame geom.Affine
}

// A Bone is one node of a skeleton.
type Bone struct {
	_ [0]func()
	// Name is not empty, and no other bone has it.
	Name string
	// Parent is a place in the list of bones, or -1.
	Parent int
	// Rest takes the bone's own space to the model's. It may scale and mirror.
	Rest geom.Affine
	// Node is its place in the tree that the model was made from, and so among the matrices of a pose of that.
	Node int
}

// An Influence ties a vertex to up to four bones. The weights sum to one.
type Influence struct {
	_       [0]func()
	Bones   [4]int32
	Weights [4]float32
}

// strongest returns the bone with the greatest weight, and the first of them on a tie.
func (in *Influence) strongest() int32 {
	best := 0
	for k, weight := range in.Weights {
		if weight > in.Weights[best] {
			best = k
		}
	}
	return in.Bones[best]
}

func (in *Influence) has(bone int) bool {
	for k, weight := range in.Weights {
		if weight > 0 && int(in.Bones[k]) == bone {
			return true
		}
	}
	return false
}

// Validate returns an error for the first thing in the model that is out of range or not finite.
func (m *Model) Validate() error {
	if m == nil {
		return errors.New("the model is nil")
	}
	if err := m.Mesh.Validate(); err != nil {
		return err
	}
	if len(m.Bones) == 0 || len(m.Bones) > maxBones {
		return fmt.Errorf("the model has %d bones, and needs from 1 to %d", len(m.Bones), maxBones)
	}
	named := map[string]bool{"": true}
	for i := range m.Bones {
		switch bone := &m.Bones[i]; {
		case named[bone.Name]:
			return fmt.Errorf("the name %q of bone %d is empty or taken", bone.Name, i)
		case bone.Parent < -1 || bone.Parent >= i:
			return fmt.Errorf("bone %q has parent %d, which is neither -1 nor an earlier bone", bone.Name, bone.Parent)
		case !isInvertible(bone.Rest):
			return fmt.Errorf("the rest matrix of bone %q is flat or not finite", bone.Name)
		}
		named[m.Bones[i].Name] = true
	}
	if len(m.Influences) != len(m.Mesh.Vertices) {
		return fmt.Errorf("the model has %d influences for %d vertices", len(m.Influences), len(m.Mesh.Vertices))
	}
	for v := range m.Influences {
		in, sum := &m.Influences[v], 0.0
		for k, weight := range in.Weights {
			if in.Bones[k] < 0 || int(in.Bones[k]) >= len(m.Bones) || weight < 0 {
				return fmt.Errorf("vertex %d gives weight %v to bone %d, and there are %d bones", v, weight, in.Bones[k], len(m.Bones))
			}
			sum += float64(weight)
		}
		if !(math.Abs(sum-1) < 1e-3) {
			return fmt.Errorf("the weights of vertex %d sum to %v, not to 1", v, sum)
		}
	}
	return nil
}

func isInvertible(a geom.Affine) bool {
	inverse, ok := a.Linear.Inverse()
	return ok && inverse.IsFinite() && a.Linear.IsFinite() && a.Offset.IsFinite()
}

// Transformed returns the image of the model, mesh and bones alike. Use it to change the unit or the way up.
func (m *Model) Transformed(a geom.Affine) *Model {
	image := &Model{Mesh: m.Mesh.Transformed(a), Bones: slices.Clone(m.Bones), Influences: m.Influences, tree: m.tree, frame: a.Mul(m.frame)}
	for i := range image.Bones {
		image.Bones[i].Rest = a.Mul(image.Bones[i].Rest)
	}
	return image
}

// FindBone returns the place of the bone with a name, or an error that lists the names.
func (m *Model) FindBone(name string) (int, error) {
	if i := slices.IndexFunc(m.Bones, func(bone Bone) bool { return bone.Name == name }); i >= 0 {
		return i, nil
	}
	const mostShown = 40
	var alike, all []string
	for _, bone := range m.Bones {
		all = append(all, strconv.Quote(bone.Name))
		if strings.Contains(strings.ToLower(bone.Name), strings.ToLower(name)) {
			alike = append(alike, strconv.Quote(bone.Name))
		}
	}
	lead := "the bones are"
	if len(alike) > 0 {
		lead, all = "those like it are", alike
	}
	if len(all) > mostShown {
		all = append(all[:mostShown], "...")
	}
	return 0, fmt.Errorf("no bone is named %q: %s %s", name, lead, strings.Join(all, ", "))
}

// byBone lays out values that are given by bone name, with nil for a bone that has none.
func byBone[T any](m *Model, named map[string]T) ([]*T, error) {
	values := make([]*T, len(m.Bones))
	for _, name := range slices.Sorted(maps.Keys(named)) {
		bone, err := m.FindBone(name)
		if err != nil {
			return nil, err
		}
		values[bone] = new(named[name])
	}
	return values, nil
}

// Pose returns a matrix for each bone, with the named ones turned about their origins.
// A turn is in the model's axes at rest, and carries along the bones below it.
func (m *Model) Pose(turns map[string]geom.Quat) ([]geom.Affine, error) {
	turnOf, err := byBone(m, turns)
	if err != nil {
		return nil, err
	}
	motions, matrices := make([]geom.Pose, len(m.Bones)), make([]geom.Affine, len(m.Bones))
	for i, bone := range m.Bones {
		if turn := turnOf[i]; turn != nil {
			if !turn.IsFinite() {
				return nil, fmt.Errorf("the turn of bone %q is not finite", bone.Name)
			}
			motions[i] = geom.Pose{Position: bone.Rest.Offset, Rotation: turn.Unit()}.Mul(geom.Pose{Position: bone.Rest.Offset.Neg()})
		}
		if bone.Parent >= 0 {
			motions[i] = motions[bone.Parent].Mul(motions[i])
		}
		matrices[i] = motions[i].Affine().Mul(bone.Rest)
	}
	return matrices, nil
}

// turnOf returns how far a bone's matrix has turned from rest. Stretch and shear are ignored.
func (b *Bone) turnOf(matrix geom.Affine) (geom.Quat, error) {
	back, _ := b.Rest.Linear.Inverse()
	m := matrix.Linear.Mul(back)
	x := m.X.Unit()
	z := x.Cross(m.Y).Unit()
	if !(m.Det() > 0) || !matrix.Offset.IsFinite() || !x.IsFinite() || !z.IsFinite() || z == (geom.Vec3{}) {
		return geom.Quat{}, fmt.Errorf("the matrix of bone %q is flat, mirrored or not finite", b.Name)
	}
	return geom.QuatFromMat3(geom.Mat3{X: x, Y: z.Cross(x), Z: z}), nil
}
