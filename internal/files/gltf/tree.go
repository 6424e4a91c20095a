package gltf

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

const maxCopies = 2_000_000

// Tree returns all that a model.Tree can hold of the file.
func (f *File) Tree() (*model.Tree, error) {
	t, err := f.bareTree()
	if err != nil {
		return nil, err
	}
	if err := f.fill(t.Tree, t.meshOf, t.Descendants(), true); err != nil {
		return nil, err
	}
	f.readClips(t.Tree)
	return t.Tree, nil
}

// StillTree returns a tree that is good only at rest, and only at and below the nodes that choose picks in it.
// It spares the work of reading the rest, and is not stopped by faults there.
func (f *File) StillTree(choose func(*model.Tree) []int) (*model.Tree, error) {
	t, err := f.bareTree()
	if err != nil {
		return nil, err
	}
	if chosen := choose(t.Tree); len(chosen) > 0 {
		err = f.fill(t.Tree, t.meshOf, t.Descendants(chosen...), false)
	}
	return t.Tree, err
}

// A bareTree has meshes with names but no vertices.
type bareTree struct {
	*model.Tree
	meshOf []int // for each node, or -1
}

func (f *File) bareTree() (bareTree, error) {
	scene, err := f.scene()
	if err != nil {
		return bareTree{}, err
	}
	t := bareTree{Tree: &model.Tree{Roots: slices.Clone(scene.Nodes), Extras: scene.Extras, Omitted: f.omitted()}}
	meshes, targets := make([]model.Mesh, len(f.Meshes)), make([]int, len(f.Meshes))
	for i, m := range f.Meshes {
		meshes[i] = model.Mesh{Name: m.Name, Extras: m.Extras, Surface: &mesh.Mesh{}}
		for _, p := range m.Primitives {
			targets[i] = max(targets[i], len(p.Targets))
		}
	}
	nodes := slices.Clip(f.Nodes)
	if !slices.ContainsFunc(nodes, func(n Node) bool { return n.Mesh != nil }) { // The file is a library of meshes.
		for i := range meshes {
			t.Roots, nodes = append(t.Roots, len(nodes)), append(nodes, Node{Mesh: new(i)})
		}
	}
	weights := 0
	for i, source := range nodes {
		n := model.Node{Name: source.Name, Children: source.Children, Extras: source.Extras, Rest: transformOf(source.Translation, source.Rotation, source.Scale)}
		if source.Matrix != nil {
			n.Matrix = new(affineOfColumns(source.Matrix))
		}
		if v := source.Extensions.Visibility; v != nil {
			n.Hidden = !optional.Or(v.Visible, true)
		}
		if source.Mesh != nil {
			if n.Mesh, err = item(meshes, "meshes", *source.Mesh); err != nil {
				return bareTree{}, fmt.Errorf("nodes[%d].mesh: %w", i, err)
			}
			if weights += targets[*source.Mesh]; weights > maxTriangles {
				return bareTree{}, fmt.Errorf("nodes[%d]: the nodes have over %d morph weights, which is the limit", i, maxTriangles)
			}
			if count := targets[*source.Mesh]; count > 0 {
				n.Rest.Weights = make([]float64, count)
				if copy(n.Rest.Weights, source.Weights); source.Weights == nil {
					copy(n.Rest.Weights, f.Meshes[*source.Mesh].Weights)
				}
			}
		}
		t.Nodes, t.meshOf = append(t.Nodes, n), append(t.meshOf, optional.Or(source.Mesh, -1))
	}
	markColliders(t.Nodes)
	return t, nil
}

func (f *File) omitted() (names []string) {
	if len(f.Cameras) > 0 {
		names = append(names, "cameras")
	}
	if len(f.Scenes) > 1 {
		names = append(names, "other scenes")
	}
	if slices.ContainsFunc(f.Meshes, func(m Mesh) bool {
		return slices.ContainsFunc(m.Primitives, func(p Primitive) bool { return p.isLines() })
	}) {
		names = append(names, "lines")
	}
	return append(names, slices.DeleteFunc(slices.Clone(f.ExtensionsUsed), func(name string) bool { return isAmong(name, readExtensions) })...)
}

// colliderName matches the names by which Godot and Unreal know the convex pieces of a model, and captures the model's.
var colliderName = regexp.MustCompile(`^(?:(.+)_\d+-convcolonly|UCX_(.+)_\d+)$`)

func markColliders(nodes []model.Node) {
	isModel := map[string]bool{}
	for i := range nodes {
		if nodes[i].Mesh != nil {
			isModel[nodes[i].Name] = true
		}
	}
	for i := range nodes {
		match := colliderName.FindStringSubmatch(nodes[i].Name)
		nodes[i].Collider = match != nil && isModel[match[1]+match[2]]
	}
}

// fill gives some nodes their meshes, skins and copies. If they are to move, it reads even the morph targets of no weight.
func (f *File) fill(t *model.Tree, meshOf, nodes []int, moving bool) error {
	nodes = slices.DeleteFunc(nodes, func(i int) bool { return meshOf[i] < 0 })
	uses, weighted := map[int]*meshUse{}, map[[2]int]bool{}
	for _, i := range nodes {
		index := meshOf[i]
		if uses[index] == nil {
			uses[index] = &meshUse{morphed: func(target int) bool { return moving || weighted[[2]int{index, target}] }}
		}
		uses[index].skinned = uses[index].skinned || i < len(f.Nodes) && f.Nodes[i].Skin != nil
		for target, weight := range t.Nodes[i].Rest.Weights {
			if weight != 0 {
				weighted[[2]int{index, target}] = true
			}
		}
	}
	if err := f.checkSize(uses); err != nil {
		return err
	}
	jointsUsed, skins, copies := map[int]int{}, map[int]*model.Skin{}, 0
	for _, i := range nodes {
		n := &t.Nodes[i]
		var err error
		if _, done := jointsUsed[meshOf[i]]; !done {
			err = f.readMesh(meshOf[i], uses[meshOf[i]], n.Mesh)
			jointsUsed[meshOf[i]] = jointCount(n.Mesh.Influences)
		}
		if err == nil && i < len(f.Nodes) {
			if skin := f.Nodes[i].Skin; skin != nil {
				n.Skin, err = f.skinFor(*skin, jointsUsed[meshOf[i]], skins)
			} else {
				n.Copies, err = f.readCopies(&f.Nodes[i], maxCopies-copies)
				copies += len(n.Copies)
			}
		}
		if err != nil {
			return fmt.Errorf("nodes[%d]: %w", i, err)
		}
	}
	return nil
}

// readCopies returns where each copy of a node's mesh stands in it, or nil if it is not instanced.
func (f *File) readCopies(node *Node, room int) ([]geom.Affine, error) {
	if node.Extensions.Instancing == nil || len(node.Extensions.Instancing.Attributes) == 0 {
		return nil, nil
	}
	attributes, count := node.Extensions.Instancing.Attributes, 0.0
	for _, accessor := range attributes {
		count = max(count, f.countOf(accessor))
	}
	if count > float64(room) {
		return nil, fmt.Errorf("the scene has over %d copies of meshes, which is the limit", maxCopies)
	}
	var arrays [3]array
	for i, attribute := range [3][2]string{{"TRANSLATION", "VEC3"}, {"ROTATION", "VEC4"}, {"SCALE", "VEC3"}} {
		var err error
		if arrays[i], err = f.attribute(attributes, attribute[0], int(count), attribute[1]); err != nil {
			return nil, err
		}
	}
	copies := make([]geom.Affine, int(count))
	for i := range copies {
		var fields [3][]float64
		for k, a := range arrays {
			if a.width > 0 {
				fields[k] = a.at(int32(i))
			}
		}
		copies[i] = transformOf(fields[0], fields[1], fields[2]).Affine()
	}
	return copies, nil
}
