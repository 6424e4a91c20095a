package levelio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/model"
)

// referredTo returns the nodes and the meshes that colliders and triggers are made of.
func (c *converter) referredTo() (nodes, meshes []int, err error) {
	for i, n := range c.physics {
		for _, collider := range [2]*rigid.Collider{n.Collider, n.Trigger} {
			if collider == nil || collider.Geometry == nil {
				continue
			}
			g := collider.Geometry
			if err := resolve(g, n.Tables); err != nil {
				return nil, nil, c.at(i, err)
			}
			if g.Node != nil {
				_, err = rigid.Item(c.file.Nodes, "nodes", *g.Node)
				nodes = append(nodes, int(*g.Node))
			} else if g.Mesh != nil {
				_, err = rigid.Item(c.file.Meshes, "meshes", *g.Mesh)
				meshes = append(meshes, int(*g.Mesh))
			}
			if err != nil {
				return nil, nil, c.at(i, err)
			}
		}
	}
	return nodes, meshes, nil
}

// resolve makes a geometry whose shape is a mesh name that mesh itself.
func resolve(g *rigid.Geometry, tables *rigid.Tables) error {
	if g.Shape == nil {
		if g.Node == nil && g.Mesh == nil {
			return errors.New("its geometry has neither a shape nor a node")
		}
		return nil
	}
	s, err := rigid.Item(tables.Shapes, "shapes", *g.Shape)
	switch {
	case err != nil:
		return err
	case s.Type != "trimesh" && s.Type != "convex" && s.Type != "hull":
		g.Node, g.Mesh = nil, nil
	case s.Mesh == nil:
		return fmt.Errorf("shapes[%d] is a %s with no mesh", *g.Shape, s.Type)
	default:
		*g = rigid.Geometry{Mesh: s.Mesh, ConvexHull: s.Type != "trimesh"}
	}
	return nil
}

// planExtensions plans the bodies of a file that says what they are.
func (c *converter) planExtensions() error {
	c.level.Source = rigid.BodiesExtension
	for _, i := range c.shown {
		n, own := c.inherit(i), &c.physics[i]
		if own.Tables == nil || n.disabled() {
			continue
		}
		if own.Tables.OMI {
			c.level.Source = "OMI_physics_body"
		}
		if own.Motion != nil {
			n.mover = c.newPlan(i)
			n.mover.motion, n.mover.omi, n.holder = own.Motion, own.Tables.OMI, n.mover
		}
		var err error
		switch area := c.areaAbove(i); {
		case own.Collider == nil || own.Collider.Geometry == nil:
		case area != nil && own.Collider.Shape != nil && c.file.Nodes[i].Extensions.OMIBody == nil: // a shape of the first edition, in a trigger
			err = c.addGeometry(area, i, own.Collider)
		default:
			err = c.addGeometry(c.solidAt(i), i, own.Collider)
		}
		if own.Trigger != nil {
			err = cmp.Or(err, c.planTrigger(i))
		}
		if err != nil {
			return c.at(i, err)
		}
	}
	if slices.Contains(c.file.ExtensionsUsed, "OMI_physics_gravity") {
		c.level.Warnings = append(c.level.Warnings, "OMI_physics_gravity is not read: the world's gravity holds")
	}
	return nil
}

// areaAbove returns the sensor of a node's parent, if that is an OMI trigger which names no parts, as Godot writes an Area3D.
func (c *converter) areaAbove(i int) *plan {
	parent := c.nodes[i].parent
	if parent < 0 {
		return nil
	}
	if above := &c.physics[parent]; above.Trigger == nil || !above.Tables.OMI || above.Trigger.Geometry != nil || above.Trigger.Nodes != nil {
		return nil
	}
	return c.nodes[parent].trigger
}

func (c *converter) planTrigger(i int) error {
	n, trigger := &c.nodes[i], c.physics[i].Trigger
	if n.trigger = cmp.Or(n.trigger, c.areaAbove(i)); n.trigger == nil {
		n.trigger = c.newPlan(i)
		if n.trigger.sensor = true; n.mover != nil && n.mover.motion.Type != "static" {
			n.trigger.carrier = n.mover
		}
	}
	for _, part := range trigger.Nodes {
		own, err := rigid.Item(c.physics, "nodes", part)
		if err != nil {
			return err
		}
		above := c.nodes[part].parent
		for above >= 0 && above != i {
			above = c.nodes[above].parent
		}
		if own.Trigger == nil || above != i {
			return fmt.Errorf("its trigger is made of nodes[%d], which must be a trigger below it", part)
		}
		if c.nodes[part].trigger = n.trigger; own.Tables == c.physics[i].Tables {
			own.Trigger.Filter = cmp.Or(own.Trigger.Filter, trigger.Filter)
		}
	}
	if trigger.Geometry == nil {
		return nil
	}
	return c.addGeometry(n.trigger, i, trigger)
}

// addGeometry gives a body the pieces of a node's collider or trigger.
func (c *converter) addGeometry(to *plan, i int, collider *rigid.Collider) (err error) {
	n, tables, g := &c.nodes[i], c.physics[i].Tables, collider.Geometry
	p := piece{world: n.world, signs: n.signs}
	if collider.Material != nil {
		p.material, err = rigid.Item(tables.Materials, "physicsMaterials", *collider.Material)
	}
	if collider.Filter != nil && err == nil {
		p.filter, err = rigid.Item(tables.Filters, "collisionFilters", *collider.Filter)
	}
	if p.fit = asTriangles; g.ConvexHull {
		p.fit = asHull
	}
	switch {
	case err != nil:
		return err
	case g.Shape != nil:
		p.figure = figure{implicit: &tables.Shapes[*g.Shape], omi: tables.OMI}
	case g.Node != nil:
		return c.addMeshesOf(to, p, int(*g.Node))
	default:
		p.surface = c.meshes[int(*g.Mesh)]
	}
	return c.addPiece(to, p)
}

// addMeshesOf adds the meshes at and below a node, as they stand in that node, in the place of p.
func (c *converter) addMeshesOf(to *plan, p piece, top int) error {
	instances, err := c.instancesIn(top)
	if err != nil {
		return err
	}
	if p.fit == asHull && len(instances) > 1 {
		p.surface, err = c.shapes.pointsOf(top, instances)
		return cmp.Or(err, c.addPiece(to, p))
	}
	for _, in := range instances {
		part := p
		part.surface, part.world = in.Surface, p.world.Mul(in.Transform)
		if err := c.addPiece(to, part); err != nil {
			return err
		}
	}
	return nil
}

// instancesIn returns the meshes at and below a node, in its space.
func (c *converter) instancesIn(top int) (instances []model.Instance, err error) {
	back, ok := c.nodes[top].world.Inverse()
	below := []int{top}
	for i := 0; i < len(below); i++ {
		at := below[i]
		if c.pieces++; c.pieces > maxPieces {
			return nil, fmt.Errorf("the level has over %d colliders, which is the limit", maxPieces)
		}
		below = append(below, c.tree.Nodes[at].Children...)
		for _, in := range c.nodes[at].instances {
			switch {
			case at == top && in.Transform == c.nodes[top].world:
				in.Transform = geom.IdentityAffine()
			case !ok:
				return nil, fmt.Errorf("its geometry is nodes[%d], whose scale is zero", top)
			default:
				in.Transform = back.Mul(in.Transform)
			}
			instances = append(instances, in)
		}
	}
	if instances == nil {
		return nil, fmt.Errorf("its geometry is nodes[%d], which has no mesh at or below it", top)
	}
	return instances, nil
}
