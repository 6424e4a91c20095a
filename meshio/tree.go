package meshio

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/companion"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// A treeModel is a file with nodes: a tree that was read whole, or glTF, of which only what is asked for is decoded.
type treeModel struct {
	whole *model.Tree
	gltf  *gltf.File
}

func fromTree(t *model.Tree, err error) (content, error) { return &treeModel{whole: t}, err }

func parseGLTF(data []byte, folder *companion.Folder) (content, error) {
	file, err := gltf.Parse(data, folder)
	return &treeModel{gltf: file}, err
}

func (m *treeModel) tree() (*model.Tree, error) {
	if m.gltf != nil {
		return m.gltf.Tree()
	}
	return m.whole, nil
}

// still returns a tree that is good at rest for the scene, or else for the nodes with a name, which it returns too.
func (m *treeModel) still(name string) (t *model.Tree, nodes []int, err error) {
	if t = m.whole; m.gltf != nil {
		t, err = m.gltf.StillTree(func(t *model.Tree) []int {
			if name == "" {
				return t.Roots
			}
			return t.Find(name)
		})
	}
	if err != nil || name == "" {
		return t, nil, err
	}
	hasMesh, parents := make([]bool, len(t.Nodes)), t.Parents()
	for i := range t.Nodes {
		for j := i; t.Nodes[i].Mesh != nil && j >= 0 && !hasMesh[j]; j = parents[j] {
			hasMesh[j] = true
		}
	}
	if nodes = slices.DeleteFunc(t.Find(name), func(i int) bool { return !hasMesh[i] }); len(nodes) > 0 {
		return t, nodes, nil
	}
	var names []string
	for i := range t.Nodes {
		if hasMesh[i] {
			names = append(names, t.Nodes[i].Label())
		}
	}
	return nil, nil, noSuchName(name, names)
}

func (m *treeModel) instances(name string) ([]model.Instance, error) {
	t, nodes, err := m.still(name)
	if err != nil {
		return nil, err
	}
	instances, err := t.Instances(nil, nodes...)
	if err == nil && len(instances) == 0 {
		err = errNoGeometry
	}
	return instances, err
}

func (m *treeModel) flatten(name string) (*mesh.Mesh, error) {
	t, nodes, err := m.still(name)
	if err != nil {
		return nil, err
	}
	flat, err := t.Flatten(nil, nodes...)
	if err != nil {
		return nil, err
	}
	return flat, checkRange(flat)
}

func checkRange(m *mesh.Mesh) error {
	if i := slices.IndexFunc(m.Vertices, func(p geom.Vec3) bool { return !inRange(p) }); i >= 0 {
		return outOfRange(m.Vertices[i])
	}
	return nil
}

// parts has one for each node with a mesh, colliders included, since their names tell them apart.
func (m *treeModel) parts() ([]Part, error) {
	t, _, err := m.still("")
	if err != nil {
		return nil, err
	}
	for i := range t.Nodes {
		t.Nodes[i].Collider = false
	}
	instances, err := t.Instances(nil)
	if err != nil {
		return nil, err
	}
	meshes, err := model.Expand(instances)
	if err != nil {
		return nil, err
	}
	var parts []Part
	for world, first, end := t.World(nil), 0, 0; first < len(instances); first = end {
		node := instances[first].Node
		for end < len(instances) && instances[end].Node == node {
			end++
		}
		part := Part{Name: t.Nodes[node].Label(), Mesh: weldInPlace(mesh.Join(meshes[first:end]...)), Pivot: world[node].Offset}
		if err := checkRange(part.Mesh); err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return nil, errNoGeometry
	}
	return parts, nil
}

func (m *treeModel) omitted() (names []string) {
	t := m.whole
	if m.gltf != nil {
		var err error
		if t, err = m.gltf.StillTree(func(*model.Tree) []int { return nil }); err != nil {
			return nil // Taking the mesh reports it.
		}
	}
	meshes := 0
	note := func(name string, holds bool) {
		if holds && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if n.Mesh != nil {
			meshes++
		}
		note("nodes", meshes > 1 || n.Mesh == nil && len(n.Children) == 0 && n.Name != "" && len(t.Omitted) == 0)
		note("morph targets", n.Rest.Weights != nil)
		note("hidden nodes", n.Hidden)
		note("colliders", n.Collider)
		note("extras", n.Extras != nil)
	}
	if m.gltf != nil {
		note("skins", len(m.gltf.Skins) > 0)
		note("animations", len(m.gltf.Animations) > 0)
	}
	return append(names, t.Omitted...)
}
