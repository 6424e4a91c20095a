package robot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// AddOptions say how a robot stands in a world. Nil or zero means the defaults.
type AddOptions struct {
	_ [0]func()
	// Name is by default the model's. Bodies and joints are called "NAME/link" and "NAME/joint".
	Name string
	// Position and Rotation place the base, after its Z has been turned to the world's Y.
	Position geom.Vec3
	Rotation geom.Quat
	// Free lets the root link move. Otherwise it is held.
	Free bool
	// Pose is the configuration at the start, which the servos hold. The default is [Model.Neutral].
	Pose []float64
	// Servo is for every coordinate that Servos does not name.
	Servo
	Servos map[string]Servo

	// Friction, Layers and Mask are as for a body.
	Friction *float64
	Layers   uint32
	Mask     *uint32
	// NoSelfCollision lets all the links pass through each other.
	NoSelfCollision bool
	// MaxParts is how many convex pieces each collision mesh of a moving link is cut into. The default is 1: its hull.
	MaxParts int
}

// Servo describes a joint's drive. With no Stiffness or Damping, the joint is limp until it is given a speed or a force.
type Servo struct {
	_ [0]func()
	// Stiffness is in N m/rad or N/m, and Damping in N m s/rad or N s/m.
	Stiffness, Damping float64
	// Armature is the rotor's inertia, as the joint feels it through its gears.
	Armature float64
}

// An Instance is a robot in a world. It only names the world's bodies and joints, which hold all its state, so
// snapshots cover it. If one of them is gone, methods that change something return [physics.ErrStale] and the others panic.
type Instance struct {
	model *Model
	world *physics.World
	name  string
	// base is where a model with a floating root has its origin. Another's is that of its root.
	base geom.Pose
	// bodies are by part, and joints as in the model, with none for a fixed or a floating one.
	bodies []physics.Body
	joints []physics.Joint
	axes   []axis
	loads  []contact.Point
}

// An axis is a coordinate's share of its joint.
type axis struct {
	freedom
	Servo
}

// Upright is the turn that stands a robot up in a world: it takes Z to Y.
var Upright = geom.Quat{X: -math.Sqrt2 / 2, W: math.Sqrt2 / 2}

func newInstance(w *physics.World, m *Model, o *AddOptions) (*Instance, error) {
	if w == nil || m == nil {
		return nil, errors.New("a robot needs a world and a model")
	}
	r := &Instance{model: m, world: w, name: cmp.Or(o.Name, m.name, "robot"), joints: make([]physics.Joint, len(m.joints))}
	r.base = geom.Pose{Position: o.Position, Rotation: o.Rotation.Unit().Mul(Upright)}
	for _, j := range m.joints {
		for _, f := range j.freedoms() {
			if !j.Mimic {
				r.axes = append(r.axes, axis{f, o.Servo})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Servos)) {
		c, err := m.Coordinate(name)
		if err != nil {
			return nil, r.blame(err)
		}
		r.axes[c].Servo = o.Servos[name]
	}
	return r, r.blame(cmp.Or(limits.CheckPose(r.base), limits.CheckNumber("the most parts", float64(o.MaxParts), 0, 1024)))
}

func (r *Instance) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("robot %q: %w", r.name, err)
}

// Add puts a robot in a world. Links that are welded together become one body, under the name of the first.
//
// Links do not collide with each other if they are jointed, if [Model.MayCollide] says so, or if they overlap at the start.
// A moving link with no mass weighs what its shape would as water or, with no shape, a millionth of the robot.
// After an error, the world has nothing of the robot.
func Add(w *physics.World, m *Model, options *AddOptions) (*Instance, error) {
	o := optional.Or(options, AddOptions{})
	r, err := newInstance(w, m, &o)
	if err != nil {
		return nil, err
	}
	if o.Pose == nil {
		o.Pose = m.Neutral()
	}
	if err := m.CheckLimits(o.Pose); err != nil {
		return nil, r.blame(err)
	}
	parts, err := m.partsFor(build{max(o.MaxParts, 1), o.Free})
	if err != nil {
		return nil, err
	}
	for _, stage := range []func() error{
		func() error { return r.addBodies(parts, &o) },
		r.addJoints,
		r.addCouplings,
		func() error { return r.reset(r.base, o.Pose, nil) },
		func() error { return r.setEach("targets", o.Pose, InstanceJoint.hold) },
		func() error { return r.excusePairs(parts, o.NoSelfCollision) },
	} {
		if err := stage(); err != nil {
			r.Remove()
			return nil, r.blame(err)
		}
	}
	return r, nil
}

// Find returns a robot that was added with the same model and options to this world, or to one whose snapshot it has restored.
func Find(w *physics.World, m *Model, options *AddOptions) (*Instance, error) {
	r, err := newInstance(w, m, new(optional.Or(options, AddOptions{})))
	if err != nil {
		return nil, err
	}
	for i, l := range m.links {
		if m.welds[i].part < len(r.bodies) {
			continue
		}
		body, found := w.FindBody(r.qualified(l.Name))
		if !found {
			return nil, r.blame(fmt.Errorf("the world has no body %q", r.qualified(l.Name)))
		}
		r.bodies = append(r.bodies, body)
	}
	for i, j := range m.joints {
		if kind, isJoint := jointKinds[j.Type]; isJoint {
			if r.joints[i], _ = w.FindJoint(r.qualified(j.Name)); !r.joints[i].Valid() || r.joints[i].Kind() != kind {
				return nil, r.blame(fmt.Errorf("the world has no %v joint %q", kind, r.qualified(j.Name)))
			}
		}
	}
	return r, nil
}

func (r *Instance) qualified(name string) string { return r.name + "/" + name }

// addBodies adds them with every joint at zero, since that is where a world's joints count from.
func (r *Instance) addBodies(parts []part, o *AddOptions) error {
	m := r.model
	poses := make([]geom.Pose, len(m.links))
	for i, l := range m.links {
		if poses[i] = r.base; l.Joint >= 0 {
			j := &m.joints[l.Joint]
			if j.Parent >= 0 {
				poses[i] = poses[j.Parent]
			}
			poses[i] = poses[i].Mul(j.Origin)
		}
	}
	for i := range parts {
		p := &parts[i]
		head := p.links[0]
		options := physics.BodyOptions{
			Name: r.qualified(m.links[head].Name), Position: poses[head].Position, Rotation: poses[head].Rotation, Motion: physics.Static,
			Friction: o.Friction, Layers: o.Layers, Mask: o.Mask,
		}
		if o.Free || m.links[head].Joint >= 0 {
			options.Motion, options.Mass, options.CenterOfMass, options.Inertia = physics.Dynamic, p.mass.Mass, &p.mass.Center, &p.mass.Inertia
		}
		if p.isGhost {
			options.Mask, options.NoContinuous = new(uint32), true
		}
		body, err := r.world.Add(p.shape, &options)
		if err != nil {
			return err
		}
		r.bodies = append(r.bodies, body)
	}
	return nil
}

var jointKinds = map[JointType]physics.JointKind{Revolute: physics.Hinge, Continuous: physics.Hinge, Prismatic: physics.Slider, Planar: physics.SixAxis}

func (r *Instance) addJoints() (err error) {
	for i, j := range r.model.joints {
		kind, isJoint := jointKinds[j.Type]
		if !isJoint {
			continue
		}
		child := InstanceLink{r, j.Child}
		o := physics.JointOptions{Name: r.qualified(j.Name), Anchor: child.Pose().Position}
		if j.Type == Planar {
			o.Frame, o.Moves[2].Locked, o.Turns[0].Locked, o.Turns[1].Locked = child.Pose().Rotation.Mul(j.plane()), true, true, true
		} else {
			o.Axis, o.BearingDamping, o.BearingFriction = child.Pose().Rotation.Rotate(j.Axis), j.Damping, j.Friction
		}
		if j.isSimple() && !j.Mimic {
			if o.Armature = r.axes[j.Coordinate].Armature; !math.IsInf(j.Lower, 0) || !math.IsInf(j.Upper, 0) {
				o.Limits = &physics.Range{Low: j.Lower, High: j.Upper}
			}
		}
		if r.joints[i], err = r.world.Join(kind, InstanceLink{r, j.Parent}.Body(), child.Body(), &o); err != nil {
			return err
		}
	}
	return nil
}

func (r *Instance) addCouplings() error {
	for i, j := range r.model.joints {
		if !j.Mimic {
			continue
		}
		leader := r.joints[r.model.coordinates[j.Coordinate].Joint]
		if _, err := r.world.Couple(leader, r.joints[i], j.Multiplier, &physics.CouplingOptions{Offset: &j.Offset, Collide: true}); err != nil {
			return fmt.Errorf("joint %q: %w", j.Name, err)
		}
	}
	return nil
}

// excusePairs has the world ignore the parts that are not to collide with each other.
func (r *Instance) excusePairs(parts []part, all bool) error {
	for i, a := range r.bodies {
		for k, b := range r.bodies[:i] {
			if parts[i].isGhost || parts[k].isGhost {
				continue
			}
			excused := all || !r.model.partsMayCollide(&parts[i], &parts[k])
			if !excused {
				excused, _ = collide.Overlap(a.Shape(), a.Pose(), b.Shape(), b.Pose()) // The world has checked both.
			}
			if excused {
				if err := r.world.Ignore(a, b, true); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (m *Model) partsMayCollide(a, b *part) bool {
	isSolid := func(link int) bool { return len(m.geometry.links[link].collisions) > 0 }
	return slices.ContainsFunc(a.links, func(first int) bool {
		return isSolid(first) && slices.ContainsFunc(b.links, func(second int) bool { return isSolid(second) && m.MayCollide(first, second) })
	})
}

// Remove takes what is left of the robot out of its world.
func (r *Instance) Remove() {
	for _, body := range r.bodies {
		_ = r.world.Remove(body) // It fails only for one that is gone.
	}
}
