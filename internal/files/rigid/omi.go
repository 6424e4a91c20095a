package rigid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/gltf"
)

// omiTables has the lists of every edition of the OMI extensions.
type omiTables struct {
	Tables
	Colliders   []Shape `json:"colliders"`
	Constraints []struct {
		Limit
		Damping    *float64 `json:"damping"`
		LowerLimit float64  `json:"lowerLimit"`
		UpperLimit float64  `json:"upperLimit"`
	} `json:"constraints"`
}

var omiMotions = map[string]string{
	"static": "static", "kinematic": "kinematic", "character": "kinematic", "dynamic": "dynamic", "rigid": "dynamic", "vehicle": "dynamic",
}

func (t *omiTables) readNode(n *Node, from *gltf.Physics) error {
	// The first edition has a motion's fields at the top, and the shape in an extension of its own.
	var early Motion
	var shape struct{ Shape, Collider *Index }
	n.Tables = &t.Tables
	err := cmp.Or(
		decode(from.OMIBody, "OMI_physics_body", n), decode(from.OMIBody, "OMI_physics_body", &early),
		decode(from.OMIShape, "OMI_physics_shape", &shape), decode(from.OMICollider, "OMI_collider", &shape),
	)
	switch {
	case err != nil:
		return err
	case early.Type == "trigger":
		n.Trigger = &Collider{}
	case early.Type != "" && n.Motion == nil:
		n.Motion = &early
	}
	if t.Shapes == nil {
		t.Shapes = t.Colliders
	}
	if index := cmp.Or(shape.Shape, shape.Collider); index != nil {
		if s, err := Item(t.Shapes, "shapes", *index); err == nil && s.IsTrigger || n.Trigger != nil {
			n.Trigger = &Collider{Shape: index}
		} else {
			n.Collider = &Collider{Shape: index}
		}
	}
	if m := n.Motion; m != nil {
		if omiMotions[m.Type] == "" {
			return fmt.Errorf("OMI_physics_body: the type of motion is %q, and not static, kinematic or dynamic", m.Type)
		}
		m.Type = omiMotions[m.Type]
		if len(m.InertiaDiagonal) == 4 { // Godot writes the orientation under this name, in place of the moments.
			m.InertiaDiagonal = nil
		}
	}
	if from.OMIJoint == nil {
		return nil
	}
	return t.readJoint(n, from)
}

func (t *omiTables) readJoint(n *Node, from *gltf.Physics) error {
	var joint struct {
		JointUse
		Constraints  []Index
		NodeA, NodeB *Index
	}
	if err := decode(from.OMIJoint, "OMI_physics_joint", &joint); err != nil {
		return err
	}
	if n.Joint = &joint.JointUse; joint.ConnectedNode != nil {
		return nil
	}
	if joint.NodeA == nil || joint.NodeB == nil {
		return errors.New("OMI_physics_joint: it needs a nodeA and a nodeB")
	}
	// Here a constraint holds each of its axes apart from the others, and a later one replaces an earlier.
	var axes [6]*Limit
	for _, index := range joint.Constraints {
		c, err := Item(t.Constraints, "constraints", index)
		if err != nil {
			return fmt.Errorf("OMI_physics_joint: %w", err)
		}
		for i, axis := range slices.Concat(c.LinearAxes, c.AngularAxes) {
			if axis < 0 || axis > 2 {
				return fmt.Errorf("OMI_physics_joint: constraints[%d] has the axis %d, and not 0, 1 or 2", index, axis)
			}
			limit := &Limit{Min: &c.LowerLimit, Max: &c.UpperLimit, Stiffness: c.Stiffness, Damping: optional.Or(c.Damping, 1)}
			if i < len(c.LinearAxes) {
				limit.LinearAxes, axes[axis] = []Index{axis}, limit
			} else {
				limit.AngularAxes, axes[3+axis] = []Index{axis}, limit
			}
		}
	}
	var made Joint
	for _, limit := range axes {
		if limit != nil {
			made.Limits = append(made.Limits, *limit)
		}
	}
	n.Joint.Joint, n.Joint.Between, t.Joints = new(Index(len(t.Joints))), &[2]Index{*joint.NodeA, *joint.NodeB}, append(t.Joints, made)
	return nil
}
