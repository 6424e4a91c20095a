package gltf

import (
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
)

// placeNodes checks that the nodes form trees, and fills in Parents and World. It does not recurse, so depth is free.
func (f *File) placeNodes() error {
	f.Parents = slices.Repeat([]int{-1}, len(f.Nodes))
	for i, node := range f.Nodes {
		for _, child := range node.Children {
			if _, err := item(f.Nodes, "nodes", child); err != nil {
				return fmt.Errorf("nodes[%d].children: %w", i, err)
			}
			if f.Parents[child] >= 0 {
				return fmt.Errorf("nodes[%d] is a child of both nodes[%d] and nodes[%d]", child, f.Parents[child], i)
			}
			f.Parents[child] = i
		}
	}
	f.World = make([]geom.Affine, len(f.Nodes))
	reached := make([]bool, len(f.Nodes))
	for _, i := range f.Descendants(f.orphans()) {
		local, err := f.Nodes[i].Local()
		if err != nil {
			return fmt.Errorf("nodes[%d]: %w", i, err)
		}
		f.World[i], reached[i] = local, true
		if parent := f.Parents[i]; parent >= 0 {
			f.World[i] = f.World[parent].Mul(local)
		}
	}
	if i := slices.Index(reached, false); i >= 0 {
		return fmt.Errorf("nodes[%d] has ancestors that form a loop", i)
	}
	return nil
}

func (f *File) orphans() []int {
	var orphans []int
	for i, parent := range f.Parents {
		if parent < 0 {
			orphans = append(orphans, i)
		}
	}
	return orphans
}

// Roots returns the top nodes of the default scene, or of every tree if the file has no scenes.
func (f *File) Roots() ([]int, error) {
	if len(f.Scenes) == 0 {
		return f.orphans(), nil
	}
	index := optional.Or(f.Scene, 0)
	scene, err := item(f.Scenes, "scenes", index)
	if err != nil {
		return nil, fmt.Errorf("scene: %w", err)
	}
	for _, root := range scene.Nodes {
		if _, err := item(f.Nodes, "nodes", root); err != nil {
			return nil, fmt.Errorf("scenes[%d].nodes: %w", index, err)
		}
	}
	return scene.Nodes, nil
}

// Descendants returns the given nodes and all below them, once each, depth first.
func (f *File) Descendants(roots []int) []int {
	var order []int
	seen := make([]bool, len(f.Nodes))
	stack := slices.Clone(roots)
	slices.Reverse(stack)
	for len(stack) > 0 {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[i] {
			continue
		}
		seen[i] = true
		order = append(order, i)
		for _, child := range slices.Backward(f.Nodes[i].Children) {
			stack = append(stack, child)
		}
	}
	return order
}

// NodeName returns a node's name, or failing that its mesh's.
func (f *File) NodeName(index int) string {
	node := f.Nodes[index]
	if m := optional.Or(node.Mesh, -1); node.Name == "" && m >= 0 && m < len(f.Meshes) {
		return f.Meshes[m].Name
	}
	return node.Name
}

// Local returns the transform from the node's space to its parent's.
func (n *Node) Local() (geom.Affine, error) {
	for _, field := range []struct {
		name    string
		numbers []float64
		want    int
	}{{"matrix", n.Matrix, 16}, {"translation", n.Translation, 3}, {"rotation", n.Rotation, 4}, {"scale", n.Scale, 3}} {
		if field.numbers != nil && len(field.numbers) != field.want {
			return geom.Affine{}, fmt.Errorf("%s has %d numbers, not %d", field.name, len(field.numbers), field.want)
		}
	}
	if n.Matrix != nil {
		return affineOfColumns(n.Matrix), nil
	}
	local := geom.IdentityAffine()
	if q := n.Rotation; q != nil {
		local.Linear = geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Unit().Mat3()
	}
	if n.Scale != nil {
		local.Linear = local.Linear.Mul(geom.DiagonalMat3(vec3(n.Scale)))
	}
	if n.Translation != nil {
		local.Offset = vec3(n.Translation)
	}
	return local, nil
}

// SetPose places the node in its parent. What is the default is left out of the file.
func (n *Node) SetPose(pose geom.Pose) {
	n.Translation, n.Rotation = nil, nil
	if p := pose.Position; p != (geom.Vec3{}) {
		n.Translation = []float64{p.X, p.Y, p.Z}
	}
	if q := pose.Rotation.Unit(); q != (geom.Quat{W: 1}) {
		n.Rotation = []float64{q.X, q.Y, q.Z, q.W}
	}
}

func affineOfColumns(m []float64) geom.Affine {
	return geom.Affine{Linear: geom.Mat3{X: vec3(m), Y: vec3(m[4:]), Z: vec3(m[8:])}.Transpose(), Offset: vec3(m[12:])}
}

// placements returns the world transform of each copy of a node's mesh: one, unless the node is instanced.
func (f *File) placements(index int) ([]geom.Affine, error) {
	extensions := f.Nodes[index].Extensions
	if extensions == nil || extensions.Instancing == nil {
		return f.World[index : index+1], nil
	}
	var arrays [3]array
	count := -1
	for i, attribute := range [3][2]string{{"TRANSLATION", "VEC3"}, {"ROTATION", "VEC4"}, {"SCALE", "VEC3"}} {
		var err error
		if arrays[i], err = f.attribute(extensions.Instancing.Attributes, attribute[0], count, attribute[1]); err != nil {
			return nil, err
		}
		if arrays[i].width > 0 {
			count = arrays[i].count()
		}
	}
	var placements []geom.Affine
	for i := range int32(max(count, 0)) {
		var fields [3][]float64
		for k, a := range arrays {
			if a.width > 0 {
				fields[k] = a.at(i)
			}
		}
		local, _ := (&Node{Translation: fields[0], Rotation: fields[1], Scale: fields[2]}).Local() // The types fix the lengths.
		placements = append(placements, f.World[index].Mul(local))
	}
	return placements, nil
}
