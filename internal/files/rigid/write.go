package rigid

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
)

// A writer gives the nodes of a document the physics of a level.
type writer struct {
	*gltf.Builder
	level *level.Level
	// nodes has that of each body.
	nodes []int
	// solids has, for each body, the nodes that a reader makes solid bodies of.
	solids  [][]int
	physics map[int]*Node
	tables  Tables
	// places finds an entry of the tables by its JSON, and geometries the geometry of a form.
	places     map[string]Index
	geometries map[*form.Form]*Geometry
	// layers has a bit for each layer that something is in, or none if everything collides with everything.
	layers  uint32
	dropped []string
	err     error
}

// Write adds a level's physics to a document. Nodes has, for each body, a node that stands where the body does,
// with no scale. It returns the names of what the Khronos extensions cannot hold.
func Write(b *gltf.Builder, l *level.Level, nodes []int) (dropped []string, err error) {
	w := writer{Builder: b, level: l, nodes: nodes, physics: map[int]*Node{}, places: map[string]Index{}, geometries: map[*form.Form]*Geometry{}}
	w.findLayers()
	for i := range l.Bodies {
		if w.solids = append(w.solids, w.addBody(&l.Bodies[i], nodes[i])); w.err != nil {
			return nil, fmt.Errorf("body %q: %w", l.Bodies[i].Options.Name, w.err)
		}
	}
	for i := range l.Joints {
		w.addJoint(&l.Joints[i])
	}
	for _, pair := range l.Ignore {
		w.addIgnored(pair[0], pair[1])
	}
	for node := range b.Nodes {
		if own := w.physics[node]; own != nil {
			b.Nodes[node].Extensions.RigidBodies = w.encode(own)
		}
	}
	if w.tables.Shapes != nil {
		b.Physics.ImplicitShapes, b.ExtensionsUsed = w.encode(Tables{Shapes: w.tables.Shapes}), append(b.ExtensionsUsed, ShapesExtension)
	}
	w.tables.Shapes = nil
	b.Physics.RigidBodies, b.ExtensionsUsed = w.encode(w.tables), append(b.ExtensionsUsed, BodiesExtension)
	return w.dropped, w.err
}

func (w *writer) encode(value any) json.RawMessage {
	text, err := json.Marshal(value)
	w.err = errors.Join(w.err, err)
	return text
}

func (w *writer) drop(what string, present bool) {
	if present && !slices.Contains(w.dropped, what) {
		w.dropped = append(w.dropped, what)
	}
}

func (w *writer) of(node int) *Node {
	if w.physics[node] == nil {
		w.physics[node] = &Node{}
	}
	return w.physics[node]
}

// enter returns the place of an entry in one of the tables, which holds it once.
func enter[T any](w *writer, table *[]T, entry T) *Index {
	key := fmt.Sprintf("%T%s", entry, w.encode(entry))
	if _, known := w.places[key]; !known {
		w.places[key], *table = Index(len(*table)), append(*table, entry)
	}
	return new(w.places[key])
}

func (w *writer) addChild(parent int, name string, pose geom.Pose) int {
	node := gltf.Node{Name: name}
	node.SetPose(pose)
	child := w.AddNode(node)
	if parent >= 0 {
		w.Nodes[parent].Children = append(w.Nodes[parent].Children, child)
	}
	return child
}

func numbers(v geom.Vec3) Numbers { return Numbers{v.X, v.Y, v.Z} }

func poseOf(o *physics.BodyOptions) geom.Pose {
	return geom.Pose{Position: o.Position, Rotation: o.Rotation.Unit()}
}

func (w *writer) addBody(body *level.Body, node int) (solids []int) {
	o := &body.Options
	w.drop("damping", o.LinearDamping != 0 || o.AngularDamping != 0)
	w.drop("rolling resistance", o.RollingResistance != 0)
	w.drop("conveyors", o.SurfaceVelocity != geom.Vec3{})
	w.drop("one-way and level-only collision", o.OneWay != geom.Vec3{} || o.LevelOnly)
	switch {
	case body.Carrier != nil:
		carrier := &w.level.Bodies[*body.Carrier].Options
		node = w.addChild(w.nodes[*body.Carrier], o.Name, poseOf(o).RelativeTo(poseOf(carrier)))
	case o.Motion != physics.Static:
		w.of(node).Motion, solids = w.motionOf(body), []int{node}
	}
	if optional.Or(o.Mask, 1) == 0 {
		return nil
	}
	own := form.Material{Friction: optional.Or(o.Friction, 0.6), Restitution: o.Restitution}
	whole := level.Filter{Layers: o.Layers, Mask: optional.Or(o.Mask, math.MaxUint32)}
	var parts []Index
	w.eachPart(form.Open((*form.Sealed)(body.Shape)), geom.Pose{}, -1, own, func(p part) {
		at, filter := node, whole
		if p.child >= 0 || p.pose != (geom.Pose{}) || p.scale != nil {
			name := o.Name // which a reader gives to the body that it makes of a static collider
			if o.Motion != physics.Static || o.Sensor {
				name += " collider"
			}
			at = w.addChild(node, name, p.pose)
			w.Nodes[at].Scale, parts = p.scale, append(parts, Index(at))
		}
		if p.child >= 0 && p.child < len(body.Filters) {
			filter = body.Filters[p.child]
		}
		collider := &Collider{Geometry: p.geometry, Filter: w.filterOf(filter)}
		if o.Sensor {
			w.of(at).Trigger = collider
			return
		}
		if collider.Material, w.of(at).Collider = w.materialOf(p.material, o), collider; o.Motion == physics.Static {
			solids = append(solids, at)
		}
	})
	if o.Sensor && parts != nil {
		w.of(node).Trigger = &Collider{Nodes: parts}
	}
	return solids
}

func (w *writer) motionOf(body *level.Body) *Motion {
	o := &body.Options
	m, back := &Motion{IsKinematic: o.Motion == physics.Kinematic}, o.Rotation.Unit().Inverse()
	if o.Velocity != (geom.Vec3{}) || o.AngularVelocity != (geom.Vec3{}) {
		m.LinearVelocity, m.AngularVelocity = numbers(back.Rotate(o.Velocity)), numbers(back.Rotate(o.AngularVelocity))
	}
	if optional.Or(o.GravityScale, 1) != 1 {
		m.GravityFactor = o.GravityScale
	}
	mass := MassOf(body)
	if m.CenterOfMass = numbers(mass.Center); m.IsKinematic {
		return m
	}
	moments, axes := mass.Inertia.SymmetricEigen()
	turn := geom.QuatFromMat3(axes).Unit()
	m.Mass, m.InertiaDiagonal, m.InertiaOrientation = &mass.Mass, numbers(moments), Numbers{turn.X, turn.Y, turn.Z, turn.W}
	const moves, turns = physics.MoveX | physics.MoveY | physics.MoveZ, physics.TurnX | physics.TurnY | physics.TurnZ
	if o.Locked&moves == moves {
		m.Mass = new(0.0)
	}
	if o.Locked&turns == turns {
		m.InertiaDiagonal = Numbers{0, 0, 0}
	}
	w.drop("locks on single axes", o.Locked&moves%moves != 0 || o.Locked&turns%turns != 0)
	return m
}

// MassOf returns the mass properties that a world gives a dynamic body.
func MassOf(body *level.Body) geom.MassProperties {
	o, density := &body.Options, 1000.0
	if o.Density != 0 {
		density = o.Density
	}
	mass := body.Shape.MassProperties(density)
	if o.Mass != 0 {
		mass = mass.WithMass(o.Mass)
	}
	mass.Center, mass.Inertia = optional.Or(o.CenterOfMass, mass.Center), optional.Or(o.Inertia, mass.Inertia)
	return mass
}

func (w *writer) materialOf(m form.Material, o *physics.BodyOptions) *Index {
	rule := func(c physics.Combine) string {
		if c <= physics.CombineDefault {
			return ""
		}
		return c.String()
	}
	material := Material{&m.Friction, &m.Friction, m.Restitution, rule(o.FrictionCombine), rule(o.RestitutionCombine)}
	if o.RestitutionCombine == physics.CombineDefault {
		material.RestitutionCombine = "maximum"
	}
	return enter(w, &w.tables.Materials, material)
}

func (w *writer) findLayers() {
	common := uint32(math.MaxUint32)
	for i := range w.level.Bodies {
		body := &w.level.Bodies[i]
		if mask := optional.Or(body.Options.Mask, math.MaxUint32); mask != 0 {
			w.layers, common = w.layers|max(body.Options.Layers, 1), common&mask
		}
		for _, filter := range body.Filters {
			common &= filter.Mask
		}
	}
	if w.layers&^common == 0 && w.level.Systems == nil {
		w.layers = 0
	}
}

func (w *writer) filterOf(f level.Filter) *Index {
	if w.layers == 0 {
		return nil
	}
	names := func(bits uint32) (systems []string) {
		for layer := range 32 {
			switch {
			case bits>>layer&1 == 0:
			case layer > 0 && layer <= len(w.level.Systems):
				systems = append(systems, w.level.Systems[layer-1])
			default:
				systems = append(systems, "layer"+strconv.Itoa(layer))
			}
		}
		return systems
	}
	filter := Filter{Systems: names(max(f.Layers, 1))}
	if filter.CollideWith = names(f.Mask & w.layers); filter.CollideWith == nil { // A list may not be empty.
		filter.NotCollideWith = names(w.layers)
	}
	return enter(w, &w.tables.Filters, filter)
}
