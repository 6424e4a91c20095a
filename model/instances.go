package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/mesh"
)

const (
	maxInstances = 2_000_000
	// maxTriangles bounds what is made by copying: a flattened scene, or the meshes that a pose bends.
	maxTriangles = 20_000_000
	// copyCost is in triangles, since even an empty copy takes work.
	copyCost = 16
)

var (
	errTooManyInstances = fmt.Errorf("the scene has over %d copies of meshes, which is the limit", maxInstances)
	errTooManyTriangles = fmt.Errorf("the scene comes to over %d triangles with every copy of a mesh counted, which is the limit", maxTriangles)
)

// An Instance is one appearance of a mesh.
type Instance struct {
	_    [0]func()
	Node int
	// Surface is the node's own, shared, unless a skin or morph weights bend it. Its vertices keep their numbers.
	Surface *mesh.Mesh
	// Transform takes the surface to the world.
	Transform geom.Affine
}

// Instances returns the meshes that the scene shows, depth first, and copies none that is not bent.
// Given nodes, it returns those at and below them instead, even if the nodes themselves are hidden.
func (t *Tree) Instances(pose Pose, nodes ...int) ([]Instance, error) {
	shown := t.shown(nodes)
	count, bent := 0, 0.0
	for _, i := range shown {
		n := &t.Nodes[i]
		if count += n.copyCount(); count > maxInstances {
			return nil, errTooManyInstances
		}
		if n.isBent(t.weights(pose, i)) {
			if bent += cost(n.Mesh.Surface) + float64(len(n.Mesh.Targets)*len(n.Mesh.Surface.Vertices)/copyCost); bent > maxTriangles {
				return nil, errTooManyTriangles
			}
		}
	}
	world, instances := t.World(pose), make([]Instance, 0, count)
	joints := map[*Skin][]geom.Affine{}
	for _, i := range shown {
		n := &t.Nodes[i]
		surface, weights := n.Mesh.Surface, t.weights(pose, i)
		if n.isBent(weights) {
			surface = n.Mesh.morphed(weights)
		}
		switch {
		case n.Skin != nil:
			if joints[n.Skin] == nil {
				joints[n.Skin] = n.Skin.matrices(world)
			}
			instances = append(instances, Instance{Node: i, Surface: n.Mesh.skin(surface, joints[n.Skin], world[i]), Transform: geom.IdentityAffine()})
		case n.Copies == nil:
			instances = append(instances, Instance{Node: i, Surface: surface, Transform: world[i]})
		default:
			for _, place := range n.Copies {
				instances = append(instances, Instance{Node: i, Surface: surface, Transform: world[i].Mul(place)})
			}
		}
	}
	return instances, nil
}

// shown returns the nodes whose meshes are drawn.
func (t *Tree) shown(chosen []int) []int {
	isVisible := func(i int) bool { return !t.Nodes[i].Hidden }
	tops := chosen
	if len(chosen) == 0 {
		tops = slices.DeleteFunc(slices.Clone(t.Roots), func(i int) bool { return !isVisible(i) })
	}
	return slices.DeleteFunc(t.walk(tops, isVisible), func(i int) bool {
		n := &t.Nodes[i]
		return n.Mesh == nil || len(n.Mesh.Surface.Vertices) == 0 || n.Collider && !slices.Contains(chosen, i)
	})
}

func (t *Tree) weights(pose Pose, node int) []float64 {
	if pose == nil {
		return t.Nodes[node].Rest.Weights
	}
	return pose[node].Weights
}

func (n *Node) copyCount() int {
	if n.Copies == nil || n.Skin != nil {
		return 1
	}
	return len(n.Copies)
}

func (n *Node) isBent(weights []float64) bool {
	return n.Skin != nil || slices.ContainsFunc(weights, func(w float64) bool { return w != 0 })
}

func cost(m *mesh.Mesh) float64 { return float64(max(len(m.Triangles), len(m.Vertices)/3) + copyCost) }

// Expand returns a copy of each instance's surface in the world. It refuses at once to make over 20 million triangles.
func Expand(instances []Instance) ([]*mesh.Mesh, error) {
	total := 0.0
	for i := range instances {
		if total += cost(instances[i].Surface); total > maxTriangles {
			return nil, errTooManyTriangles
		}
	}
	meshes := make([]*mesh.Mesh, len(instances))
	for i := range instances {
		meshes[i] = instances[i].Surface.Transformed(instances[i].Transform)
		if err := meshes[i].Validate(); err != nil {
			return nil, fmt.Errorf("nodes[%d]: %w", instances[i].Node, err)
		}
	}
	return meshes, nil
}

// Flatten returns the [Tree.Instances] as one mesh in the world, with vertices at the same position joined.
func (t *Tree) Flatten(pose Pose, nodes ...int) (*mesh.Mesh, error) {
	instances, err := t.Instances(pose, nodes...)
	if err != nil {
		return nil, err
	}
	meshes, err := Expand(instances)
	if err != nil {
		return nil, err
	}
	if len(meshes) == 0 {
		return nil, errors.New("the file holds no vertices")
	}
	whole := meshes[0]
	if len(meshes) > 1 {
		whole = mesh.Join(meshes...)
	}
	whole.Vertices = weld.Exact(whole.Vertices, whole.Triangles)
	return whole, nil
}
