package rig

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/mesh"
)

// ErrNoSkin is the error for a file whose meshes are tied to no skeleton.
var ErrNoSkin = errors.New("the model has no skin: it needs a mesh whose vertices are weighted to bones, exported as glTF with skinning on")

// ReadFile reads the skinned meshes of a .gltf or .glb file, as they stand with no
// animation playing. A plain mesh that hangs from a bone, such as a helmet, comes too.
//
// A bone with no name is called "node" and its number in the file. Where a name
// is repeated, the later bones have "#2", "#3" and so on after it.
func ReadFile(path string) (*Model, error) {
	data, err := textfile.ReadRaw(path)
	if err != nil {
		return nil, err
	}
	return parseNamed(path, data, gltf.InFolder(filepath.Dir(path)))
}

// ReadFS is [ReadFile] for a file in fsys, such as one embedded in the program.
func ReadFS(fsys fs.FS, name string) (*Model, error) {
	read := func(name string) ([]byte, error) {
		file, err := fsys.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		data, err := textfile.ReadAll(file)
		return data, within(name, err)
	}
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	return parseNamed(name, data, func(other string) ([]byte, error) { return read(path.Join(path.Dir(name), other)) })
}

// Read is [ReadFile] for a stream. It has no folder to look in, so the model must hold its own buffers.
func Read(r io.Reader) (*Model, error) {
	data, err := textfile.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return parse(data, nil)
}

// within puts a place in front of an error, and returns nil for nil.
func within(place string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", place, err)
}

func parseNamed(name string, data []byte, open gltf.Opener) (*Model, error) {
	m, err := parse(data, open)
	return m, within(name, err)
}

func parse(data []byte, open gltf.Opener) (*Model, error) {
	if len(data) > 0 && !gltf.IsGLB(data) && !slices.Contains(data[:min(len(data), 1024)], '{') {
		return nil, fmt.Errorf("this is not a glTF file, so %w", ErrNoSkin)
	}
	file, err := gltf.Parse(data, open)
	if err != nil {
		return nil, err
	}
	roots, err := file.Roots()
	if err != nil {
		return nil, err
	}
	instances, err := file.Instances(roots)
	if err != nil {
		return nil, err
	}
	m := &Model{}
	boneOf := m.readBones(file, instances)
	if len(m.Bones) == 0 {
		return nil, ErrNoSkin
	}
	var meshes []*mesh.Mesh
	for _, instance := range instances {
		if instance.Influences == nil && boneOf[instance.Node] < 0 {
			continue
		}
		meshes = append(meshes, instance.Mesh)
		for v := range instance.Mesh.Vertices {
			in := Influence{Bones: [4]int32{int32(instance.Node)}, Weights: [4]float32{1}}
			if instance.Influences != nil {
				in.Bones, in.Weights = instance.Influences[v].Joints, instance.Influences[v].Weights
			}
			m.Influences = append(m.Influences, in.renumbered(boneOf))
		}
	}
	m.Mesh = mesh.Join(meshes...)
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m, nil
}

// readBones takes the joints of the skins that are in use. It returns, for each node, the bone at or above it, or -1.
func (m *Model) readBones(file *gltf.File, instances []gltf.Instance) []int {
	isJoint, isRead := make([]bool, len(file.Nodes)), make([]bool, len(file.Skins))
	for _, instance := range instances {
		if skin := file.Nodes[instance.Node].Skin; skin != nil && !isRead[*skin] {
			isRead[*skin] = true
			for _, node := range file.Skins[*skin].Joints {
				isJoint[node] = true
			}
		}
	}
	var tops []int
	for node, parent := range file.Parents {
		if parent < 0 {
			tops = append(tops, node)
		}
	}
	boneOf, uses := slices.Repeat([]int{-1}, len(file.Nodes)), map[string]int{}
	for _, node := range file.Descendants(tops) {
		if parent := file.Parents[node]; parent >= 0 {
			boneOf[node] = boneOf[parent]
		}
		if !isJoint[node] {
			continue
		}
		bone := Bone{Name: file.Nodes[node].Name, Parent: boneOf[node], Rest: file.World[node]}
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
