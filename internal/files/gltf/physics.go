package gltf

import (
	"encoding/json"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// Physics is the extensions of a document or a node that package rigid reads. A fault in them does not keep a file from being read as a model.
type Physics struct {
	RigidBodies    json.RawMessage `json:"KHR_physics_rigid_bodies,omitempty"`
	ImplicitShapes json.RawMessage `json:"KHR_implicit_shapes,omitempty"`
	OMIBody        json.RawMessage `json:"OMI_physics_body,omitempty"`
	OMIShape       json.RawMessage `json:"OMI_physics_shape,omitempty"`
	OMIJoint       json.RawMessage `json:"OMI_physics_joint,omitempty"`
	OMICollider    json.RawMessage `json:"OMI_collider,omitempty"`
}

// Any reports whether a node has physics.
func (p *Physics) Any() bool {
	return p.RigidBodies != nil || p.OMIBody != nil || p.OMIShape != nil || p.OMIJoint != nil || p.OMICollider != nil
}

// addTo returns the extensions of a document with the Khronos ones among them.
func (p *Physics) addTo(extensions object) object {
	for name, text := range map[string]json.RawMessage{"KHR_physics_rigid_bodies": p.RigidBodies, "KHR_implicit_shapes": p.ImplicitShapes} {
		if text != nil && extensions == nil {
			extensions = object{}
		}
		if text != nil {
			extensions[name] = text
		}
	}
	return extensions
}

// AddLooseNode adds a node that is in no scene, for others to refer to, and returns its index.
func (b *Builder) AddLooseNode(node Node) int {
	b.loose = append(b.loose, len(b.Nodes))
	return b.AddNode(node)
}

// Surfaces returns the vertices and triangles of some meshes, by index, whether or not a node shows them.
func (f *File) Surfaces(indices []int) (map[int]*mesh.Mesh, error) {
	uses, surfaces := map[int]*meshUse{}, map[int]*mesh.Mesh{}
	for _, index := range indices {
		if _, err := item(f.Meshes, "meshes", index); err != nil {
			return nil, err
		}
		uses[index] = &meshUse{morphed: func(int) bool { return false }}
	}
	if err := f.checkSize(uses); err != nil {
		return nil, err
	}
	defer func(was bool) { f.Bare = was }(f.Bare)
	f.Bare = true
	for _, index := range slices.Compact(slices.Sorted(slices.Values(indices))) {
		var m model.Mesh
		if err := f.readMesh(index, uses[index], &m); err != nil {
			return nil, err
		}
		surfaces[index] = m.Surface
	}
	return surfaces, nil
}

// AddPlaced adds a node under a transform, with a parent for part of that if it shears, and returns the upper of them.
func (b *Builder) AddPlaced(node Node, a geom.Affine) int {
	t, first := factored(a)
	if first != (geom.Quat{}) {
		node.SetPose(geom.Pose{Rotation: first})
		node = Node{Name: node.Name, Children: []int{b.AddNode(node)}}
	}
	node.setTransform(t)
	return b.AddNode(node)
}
