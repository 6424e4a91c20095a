package levelio

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// placeholder is the shape of a body with no collider, which touches nothing.
var placeholder = shape.Must(shape.Sphere(0.1))

var motions = map[string]physics.Motion{"static": physics.Static, "kinematic": physics.Kinematic, "dynamic": physics.Dynamic}

func (c *converter) addBody(ctx context.Context, p *plan) error {
	body := level.Body{Node: p.node, Options: physics.BodyOptions{
		Name: c.nameOf(p.node), Motion: physics.Static, Position: p.pose.Position, Rotation: p.pose.Rotation, Sensor: p.sensor,
	}}
	o := &body.Options
	switch {
	case p.motion != nil:
		p.setMotion(o)
	case p.carrier != nil:
		o.Motion, body.Carrier = physics.Kinematic, new(p.carrier.place)
	case c.nodes[p.node].animated:
		o.Motion = physics.Kinematic
	}
	if c.nodes[p.node].animated {
		c.warn(p.node, "a clip moves it, and clips are not played")
	}
	if len(p.pieces) == 0 {
		body.Shape, body.Invisible, o.Mask = placeholder, true, new(uint32(0))
		if o.Motion == physics.Dynamic {
			o.Mass = cmp.Or(o.Mass, 1)
		}
		c.level.Bodies = append(c.level.Bodies, body)
		return nil
	}
	children := make([]shape.Child, len(p.pieces))
	var err error
	for i := range p.pieces {
		p.pieces[i].dynamic = o.Motion == physics.Dynamic
		if children[i], err = c.shapes.child(ctx, &p.pieces[i], p.pose, c.options.Threads); err != nil {
			return err
		}
	}
	if err := cmp.Or(c.setMaterials(p, o, children), c.setFilters(p, &body)); err != nil {
		return err
	}
	body.Shape, err = c.shapes.union(children)
	c.level.Bodies = append(c.level.Bodies, body)
	return err
}

func (p *plan) setMotion(o *physics.BodyOptions) {
	m := p.motion
	if o.Motion = motions[m.Type]; o.Motion == physics.Static {
		return
	}
	o.Velocity, o.AngularVelocity, o.GravityScale = m.LinearVelocity.Vec3(), m.AngularVelocity.Vec3(), m.GravityFactor
	if !p.omi { // Godot writes them in the world's axes.
		o.Velocity, o.AngularVelocity = p.pose.Rotation.Rotate(o.Velocity), p.pose.Rotation.Rotate(o.AngularVelocity)
	}
	if m.CenterOfMass != nil || p.omi {
		o.CenterOfMass = new(p.stretch.MulVec(m.CenterOfMass.Vec3()))
	}
	if o.Motion == physics.Kinematic {
		return
	}
	if o.Mass = optional.Or(m.Mass, 0); p.omi {
		o.Mass = cmp.Or(o.Mass, 1)
	}
	// To Khronos a zero is infinite. To OMI it is left to the engine.
	moments, weightless := m.InertiaDiagonal.Vec3(), m.Mass != nil && o.Mass == 0
	if weightless && moments == (geom.Vec3{}) {
		o.Motion = physics.Kinematic
		return
	}
	if weightless {
		o.Locked = physics.MoveX | physics.MoveY | physics.MoveZ
	}
	switch {
	case m.InertiaDiagonal == nil, p.omi && moments.Abs().MinComponent() == 0:
	case moments == geom.Vec3{}:
		o.Locked |= physics.TurnX | physics.TurnY | physics.TurnZ
	default:
		const endless = 1e6 // times the greatest finite moment
		huge, axes := endless*moments.MaxComponent(), m.InertiaOrientation.Quat().Mat3()
		moments = geom.Vec3{X: cmp.Or(moments.X, huge), Y: cmp.Or(moments.Y, huge), Z: cmp.Or(moments.Z, huge)}
		o.Inertia = new(axes.Mul(geom.DiagonalMat3(moments)).Mul(axes.Transpose()))
	}
}

var combines = map[string]physics.Combine{
	"": physics.CombineYielding, "average": physics.CombineAverage, "minimum": physics.CombineMinimum, "maximum": physics.CombineMaximum, "multiply": physics.CombineMultiply,
}

// setMaterials gives the body that of its first piece, and any other its own. The rules of combining are the body's.
func (c *converter) setMaterials(p *plan, o *physics.BodyOptions, children []shape.Child) error {
	if !slices.ContainsFunc(p.pieces, func(p piece) bool { return p.material != nil }) {
		if p.node < len(c.physics) && c.physics[p.node].Tables != nil {
			o.FrictionCombine, o.RestitutionCombine = physics.CombineYielding, physics.CombineYielding
		}
		return nil
	}
	for i := range p.pieces {
		m := optional.Or(p.pieces[i].material, rigid.Material{})
		friction, restitution := optional.Or(m.DynamicFriction, 0.6), min(m.Restitution, 1)
		rubs, knownRub := combines[m.FrictionCombine]
		bounces, knownBounce := combines[m.RestitutionCombine]
		switch {
		case !knownRub || !knownBounce:
			return fmt.Errorf("its material combines by %q and %q: each must be average, minimum, maximum or multiply", m.FrictionCombine, m.RestitutionCombine)
		case i == 0:
			o.Friction, o.Restitution, o.FrictionCombine, o.RestitutionCombine = &friction, restitution, rubs, bounces
		case friction != *o.Friction || restitution != o.Restitution:
			children[i].Material = &shape.Material{Friction: friction, Restitution: restitution}
		}
		if rubs != o.FrictionCombine || bounces != o.RestitutionCombine {
			c.warn(p.node, "its colliders combine their materials by different rules, and the strongest holds for all")
			o.FrictionCombine, o.RestitutionCombine = max(o.FrictionCombine, rubs), max(o.RestitutionCombine, bounces)
		}
	}
	return nil
}

// setFilters gives the body all the layers of its pieces, and each piece its own if they differ.
func (c *converter) setFilters(p *plan, body *level.Body) error {
	if !slices.ContainsFunc(p.pieces, func(p piece) bool { return p.filter != nil }) {
		return nil
	}
	filters, mask, differ := make([]level.Filter, len(p.pieces)), uint32(0), false
	for i := range filters {
		f := optional.Or(p.pieces[i].filter, rigid.Filter{})
		layers, errLayers := c.layersOf(f.Systems)
		with, errWith := c.layersOf(f.CollideWith)
		without, errWithout := c.layersOf(f.NotCollideWith)
		if err := cmp.Or(errLayers, errWith, errWithout); err != nil {
			return err
		}
		if f.CollideWith == nil {
			with = math.MaxUint32
		}
		filters[i] = level.Filter{Layers: cmp.Or(layers, 1), Mask: with&^without | 1}
		body.Options.Layers, mask = body.Options.Layers|filters[i].Layers, mask|filters[i].Mask
		differ = differ || filters[i].Layers != filters[0].Layers || filters[i].Mask != filters[0].Mask
	}
	if body.Options.Mask = &mask; differ && !p.sensor {
		body.Filters = filters
	}
	return nil
}

func (c *converter) layersOf(systems []string) (bits uint32, err error) {
	for _, name := range systems {
		at := slices.Index(c.level.Systems, name)
		if at < 0 {
			at, c.level.Systems = len(c.level.Systems), append(c.level.Systems, name)
		}
		if at >= level.MaxSystems {
			return 0, fmt.Errorf("the file has over %d collision systems, which is the limit", level.MaxSystems)
		}
		bits |= 2 << at
	}
	return bits, nil
}
