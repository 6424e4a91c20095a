package rigid

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/scree3d/scree/internal/files/gltf"
)

// Read returns the physics of each of a document's nodes, whose indices it does not check. A node with
// none has no Tables. The Khronos extension of a node goes before OMI's.
func Read(doc *gltf.Document) ([]Node, error) {
	var khronos Tables
	omi := omiTables{Tables: Tables{OMI: true}}
	var root gltf.Physics
	_ = json.Unmarshal(doc.Extensions, &root) // What is no object holds no extension.
	err := cmp.Or(
		decode(root.ImplicitShapes, ShapesExtension, &khronos), decode(root.RigidBodies, BodiesExtension, &khronos),
		decode(root.OMICollider, "OMI_collider", &omi), decode(root.OMIShape, "OMI_physics_shape", &omi),
		decode(root.OMIBody, "OMI_physics_body", &omi), decode(root.OMIJoint, "OMI_physics_joint", &omi),
	)
	if err != nil {
		return nil, fmt.Errorf("extensions.%w", err)
	}
	nodes := make([]Node, len(doc.Nodes))
	for i := range nodes {
		n, from := &nodes[i], &doc.Nodes[i].Extensions.Physics
		if from.RigidBodies != nil {
			n.Tables, err = &khronos, decode(from.RigidBodies, BodiesExtension, n)
		} else if from.Any() {
			err = omi.readNode(n, from)
		}
		if err = cmp.Or(err, n.tidy()); err != nil {
			return nil, fmt.Errorf("%s: %w", Place(doc, i), err)
		}
	}
	return nodes, nil
}

// Place names a node in a message.
func Place(doc *gltf.Document, node int) string {
	if node >= len(doc.Nodes) || doc.Nodes[node].Name == "" {
		return fmt.Sprintf("nodes[%d]", node)
	}
	return fmt.Sprintf("nodes[%d] (%q)", node, doc.Nodes[node].Name)
}

func decode(text json.RawMessage, name string, into any) error {
	if text == nil {
		return nil
	}
	err := json.Unmarshal(text, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s cannot be a JSON %s", name, cmp.Or(mismatch.Field, "it"), mismatch.Value)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// tidy leaves one way to say each thing.
func (n *Node) tidy() error {
	for _, c := range [2]*Collider{n.Collider, n.Trigger} {
		if c == nil {
			continue
		}
		for _, index := range [3]**Index{&c.Shape, &c.Material, &c.Filter} {
			if *index != nil && **index == -1 && n.Tables.OMI {
				*index = nil
			}
		}
		if c.Geometry == nil && c.Shape != nil {
			c.Geometry = &Geometry{Shape: c.Shape}
		}
	}
	m := n.Motion
	if m == nil {
		return nil
	}
	if !n.Tables.OMI {
		if m.Type = "dynamic"; m.IsKinematic {
			m.Type = "kinematic"
		}
	}
	return cmp.Or(
		m.CenterOfMass.check("centerOfMass", 3), m.InertiaDiagonal.check("inertiaDiagonal", 3), m.InertiaOrientation.check("inertiaOrientation", 4),
		m.LinearVelocity.check("linearVelocity", 3), m.AngularVelocity.check("angularVelocity", 3),
	)
}
