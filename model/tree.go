package model

import (
	"encoding/json"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// A Tree is the content of a model's file. Its methods only read it, so goroutines may share it.
// They panic if an index in it is out of range, which none is in a tree that was read.
type Tree struct {
	_ [0]func()
	// Nodes are in the file's order. None is the child of two.
	Nodes []Node
	// Roots are the top nodes of the scene that the file shows.
	Roots []int
	Clips []Clip
	// Extras is the JSON that the author attached to that scene, or nil.
	Extras json.RawMessage

	// Unit is the file's unit of length in metres. Zero means one.
	Unit float64
	// Up is the axis that the file declares to be up. Set it to YUp to keep the file's axes.
	Up Axis
	// Omitted names what else the file holds, such as cameras.
	Omitted []string
}

// An Axis is the way up in a file.
type Axis int

// The axes that a file may have up.
const (
	YUp Axis = iota
	ZUp
	XUp
)

// A Node is a place in the tree.
type Node struct {
	_        [0]func()
	Name     string
	Children []int
	// Rest places the node in its parent, unless it has a Matrix. No clip moves a node that has one.
	Rest   Transform
	Matrix *geom.Affine

	// Mesh is nil, or shared with every other node that shows the same.
	Mesh *Mesh
	// Copies, if not nil, places the mesh many times within the node.
	Copies []geom.Affine
	// Skin, if not nil, places the mesh's vertices, and the node itself does not.
	Skin *Skin

	// Hidden nodes, and all below them, are not shown. Nor is the mesh of a Collider,
	// which is a convex piece that scree wrote for a game engine.
	Hidden, Collider bool
	// Extras is the JSON that the author attached, such as Blender's custom properties, or nil.
	Extras json.RawMessage
}

// A Mesh is a surface in the space of the nodes that show it.
type Mesh struct {
	_    [0]func()
	Name string
	// Surface has its vertices as the file does, so those on a seam may be apart.
	Surface *mesh.Mesh
	// Influences is nil, or has the same number of entries for each vertex in turn.
	Influences []Influence
	Targets    []Target
	Extras     json.RawMessage
}

// An Influence ties a vertex to a place in a skin's list of joints. One of no weight means nothing.
type Influence struct {
	_      [0]func()
	Joint  int32
	Weight float32
}

// A Target is a morph target. Each of its lists is nil, or has an offset for every vertex.
type Target struct {
	_                  [0]func()
	Positions, Normals []geom.Vec3
}

// A Skin lists the nodes that move a mesh's vertices.
type Skin struct {
	_      [0]func()
	Name   string
	Joints []int
	// InverseBinds is nil, or takes the mesh's space to that of each joint.
	InverseBinds []geom.Affine
}

// Label returns the node's name, or failing that its mesh's.
func (n *Node) Label() string {
	if n.Name == "" && n.Mesh != nil {
		return n.Mesh.Name
	}
	return n.Name
}

// Find returns the nodes that have a label, in any scene of the file.
func (t *Tree) Find(label string) (nodes []int) {
	for i := range t.Nodes {
		if t.Nodes[i].Label() == label {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

// Parents returns each node's parent, or -1.
func (t *Tree) Parents() []int {
	parents := slices.Repeat([]int{-1}, len(t.Nodes))
	for i := range t.Nodes {
		for _, child := range t.Nodes[i].Children {
			parents[child] = i
		}
	}
	return parents
}

// Descendants returns the given nodes and all below them, once each, depth first.
// With none given it returns every node, so that parents come before their children.
func (t *Tree) Descendants(tops ...int) []int {
	if len(tops) == 0 {
		for i, parent := range t.Parents() {
			if parent < 0 {
				tops = append(tops, i)
			}
		}
	}
	return t.walk(tops, func(int) bool { return true })
}

// walk lists the tops and the nodes below them, but for branches that enter refuses. It does not recurse, so depth is free.
func (t *Tree) walk(tops []int, enter func(child int) bool) (order []int) {
	seen, stack := make([]bool, len(t.Nodes)), slices.Clone(tops)
	slices.Reverse(stack)
	for len(stack) > 0 {
		i := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[i] {
			continue
		}
		seen[i], order = true, append(order, i)
		for _, child := range slices.Backward(t.Nodes[i].Children) {
			if enter(child) {
				stack = append(stack, child)
			}
		}
	}
	return order
}

// Frame returns the transform from the file's unit and axes to metres with Y up.
func (t *Tree) Frame() geom.Affine {
	turn := geom.IdentityMat3()
	switch t.Up {
	case ZUp:
		turn = geom.Mat3{X: geom.Vec3{X: 1}, Y: geom.Vec3{Z: 1}, Z: geom.Vec3{Y: -1}}
	case XUp:
		turn = geom.Mat3{X: geom.Vec3{Y: -1}, Y: geom.Vec3{X: 1}, Z: geom.Vec3{Z: 1}}
	}
	if t.Unit != 0 {
		turn = turn.Scale(t.Unit)
	}
	return geom.Affine{Linear: turn}
}

// World returns the transform from each node's space to the world.
func (t *Tree) World(pose Pose) []geom.Affine {
	world, parents, frame := make([]geom.Affine, len(t.Nodes)), t.Parents(), t.Frame()
	for _, i := range t.Descendants() {
		world[i] = t.Nodes[i].Local()
		if pose != nil && t.Nodes[i].Matrix == nil {
			world[i] = pose[i].Affine()
		}
		if parent := parents[i]; parent >= 0 {
			world[i] = world[parent].Mul(world[i])
		} else if frame != geom.IdentityAffine() {
			world[i] = frame.Mul(world[i])
		}
	}
	return world
}

// Local returns the transform from the node's space to its parent's, at rest.
func (n *Node) Local() geom.Affine {
	if n.Matrix != nil {
		return *n.Matrix
	}
	return n.Rest.Affine()
}
