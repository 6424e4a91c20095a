package workshop

import (
	"fmt"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// Khronos stands for KHR_physics_rigid_bodies where a collider is written for an engine. It needs the collider to have been weighed.
const Khronos = "khronos"

// writeKhronos writes the model as one dynamic body.
func (c *Collider) writeKhronos(path string) (dropped []string, err error) {
	var children []shape.Child
	add := func(part *shape.Shape, fault error) {
		if children = append(children, shape.Child{Shape: part}); fault != nil {
			err = fault
		}
	}
	for _, part := range c.Parts {
		add(shape.Hull(part.Vertices))
	}
	for i := range c.Primitives {
		add(shapeOf(&c.Primitives[i]))
		children[len(children)-1].Pose = c.Primitives[i].Pose
	}
	var whole *shape.Shape
	if err == nil {
		whole, err = shape.Compound(children)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	mass := &c.MassProperties
	_, err = levelio.WriteFile(path, &level.Level{Bodies: []level.Body{{
		Shape: whole, Looks: []level.Look{{Mesh: c.Visual, Transform: geom.IdentityAffine()}},
		Options: physics.BodyOptions{Name: c.Name, Mass: mass.Mass, CenterOfMass: &mass.Center, Inertia: &mass.Inertia},
	}}})
	return meshio.Dropped(meshio.GLB, c.Visual), err
}

func shapeOf(p *decompose.Primitive) (*shape.Shape, error) {
	switch p.Kind {
	case decompose.Box:
		return shape.Box(p.HalfExtents)
	case decompose.Sphere:
		return shape.Sphere(p.Radius)
	case decompose.Capsule:
		return shape.Capsule(p.Radius, p.HalfHeight)
	}
	return shape.Cylinder(p.Radius, p.HalfHeight)
}
