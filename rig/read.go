package rig

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/model"
)

// ErrNoSkin is the error for a file whose meshes are tied to no skeleton.
var ErrNoSkin = errors.New("the model has no skin: it needs a mesh whose vertices are weighted to bones, exported as glTF with skinning on")

// ReadFile is [NewModel] for the tree of a .gltf or .glb file.
func ReadFile(path string) (*Model, error) {
	file, err := meshio.Open(path)
	return modelIn(file, err, path)
}

// ReadFS is [ReadFile] for a file in fsys, such as one embedded in the program.
func ReadFS(fsys fs.FS, name string) (*Model, error) {
	file, err := meshio.OpenFS(fsys, name)
	return modelIn(file, err, name)
}

// Read is [ReadFile] for a stream. It has no folder to look in, so the model must hold its own buffers.
func Read(r io.Reader) (*Model, error) {
	file, err := meshio.Decode(r)
	return modelIn(file, err, "")
}

func modelIn(file *meshio.File, err error, name string) (*Model, error) {
	if err != nil {
		return nil, err
	}
	tree, err := file.Tree()
	if err != nil {
		return nil, err
	}
	m, err := NewModel(tree)
	if name == "" {
		return m, err
	}
	return m, within(name, err)
}

// within puts a place in front of an error, and returns nil for nil.
func within(place string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", place, err)
}

// NewModel takes the skinned meshes of a tree, as they stand with no clip playing.
// A plain mesh that hangs from a bone, such as a helmet, comes too.
//
// A bone with no name is called "node" and its number in the tree. Where a name
// is repeated, the later bones have "#2", "#3" and so on after it.
func NewModel(tree *model.Tree) (*Model, error) {
	instances, err := tree.Instances(nil)
	if err != nil {
		return nil, err
	}
	m := &Model{}
	if len(tree.Clips) > 0 {
		m.tree, m.frame = tree, tree.Frame()
	}
	boneOf := m.readBones(tree, instances)
	if len(m.Bones) == 0 {
		return nil, ErrNoSkin
	}
	instances = slices.DeleteFunc(instances, func(in model.Instance) bool { return tree.Nodes[in.Node].Skin == nil && boneOf[in.Node] < 0 })
	meshes, err := model.Expand(instances)
	if err != nil {
		return nil, err
	}
	for _, instance := range instances {
		for v := range instance.Surface.Vertices {
			m.Influences = append(m.Influences, strongestOn(tree, instance.Node, v).renumbered(boneOf))
		}
	}
	m.Mesh = mesh.Join(meshes...)
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m, nil
}

// strongestOn returns the four nodes that move a vertex most, strongest first. One with no joints follows the node that holds it.
func strongestOn(tree *model.Tree, holder, vertex int) (in Influence) {
	if n := &tree.Nodes[holder]; n.Skin != nil {
		for _, next := range n.Mesh.InfluencesOf(vertex) {
			if !(next.Weight > 0) {
				continue
			}
			node, weight := int32(n.Skin.Joints[next.Joint]), next.Weight
			for k := range in.Weights {
				if weight > in.Weights[k] {
					in.Bones[k], node = node, in.Bones[k]
					in.Weights[k], weight = weight, in.Weights[k]
				}
			}
		}
	}
	sum := in.Weights[0] + in.Weights[1] + in.Weights[2] + in.Weights[3]
	if !(sum > 0) {
		return Influence{Bones: [4]int32{int32(holder)}, Weights: [4]float32{1}}
	}
	for k := range in.Weights {
		in.Weights[k] /= sum
	}
	return in
}

// readBones takes the joints of the skins that are in use. It returns, for each node, the bone at or above it, or -1.
func (m *Model) readBones(tree *model.Tree, instances []model.Instance) []int {
	isJoint, isRead := make([]bool, len(tree.Nodes)), map[*model.Skin]bool{nil: true}
	for _, instance := range instances {
		if skin := tree.Nodes[instance.Node].Skin; !isRead[skin] {
			isRead[skin] = true
			for _, node := range skin.Joints {
				isJoint[node] = true
			}
		}
	}
	parents, world := tree.Parents(), tree.World(nil)
	boneOf, uses := slices.Repeat([]int{-1}, len(tree.Nodes)), map[string]int{}
	for _, node := range tree.Descendants() {
		if parent := parents[node]; parent >= 0 {
			boneOf[node] = boneOf[parent]
		}
		if !isJoint[node] {
			continue
		}
		bone := Bone{Name: tree.Nodes[node].Name, Parent: boneOf[node], Rest: world[node], Node: node}
		if bone.Name == "" {
			bone.Name = "node" + strconv.Itoa(node)
		}
		for given := bone.Name; uses[bone.Name] > 0; {
			uses[given]++
			bone.Name = given + "#" + strconv.Itoa(uses[given])
		}
		uses[bone.Name]++
		if !isInvertible(bone.Rest) { // Scaling a bone to nothing is how artists hide what it carries.
			bone.Rest.Linear = geom.IdentityMat3()
		}
		boneOf[node], m.Bones = len(m.Bones), append(m.Bones, bone)
	}
	return boneOf
}

// renumbered turns nodes into bones, and gives each bone one weight. A node below no bone goes with the first.
func (in Influence) renumbered(boneOf []int) Influence {
	var out Influence
	count := 0
	for k, weight := range in.Weights {
		if weight == 0 {
			continue
		}
		bone := int32(max(boneOf[in.Bones[k]], 0))
		at := slices.Index(out.Bones[:count], bone)
		if at < 0 {
			at, count = count, count+1
		}
		out.Bones[at], out.Weights[at] = bone, out.Weights[at]+weight
	}
	return out
}
