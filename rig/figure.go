package rig

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// AddOptions place a ragdoll in a world. Nil or zero means the default.
type AddOptions struct {
	_ [0]func()
	// Prefix goes before the bone's name in that of each body and joint.
	Prefix string
	// Position and Rotation place the model's origin.
	Position geom.Vec3
	Rotation geom.Quat
	Velocity geom.Vec3
	// Layers, Mask and UserData are given to every body, as in [physics.BodyOptions].
	Layers   uint32
	Mask     *uint32
	UserData uint64
	// FirstID, if not zero, is the id of the first part. Each other, and the joint that holds it, counts on from that.
	FirstID physics.BodyID
	// Local is as in [physics.BodyOptions].
	Local bool
}

// A Figure is a ragdoll in a world. It holds only handles, so the world's snapshots cover it.
type Figure struct {
	ragdoll *Ragdoll
	world   *physics.World
	// first is the id of the first part, or zero if it was gone when the figure was found.
	first  physics.BodyID
	bodies []physics.Body
	// joints has the zero Joint for a part with no parent.
	joints []physics.Joint
	skin   *Skin
	loads  []load
	// rate is that of the motors at full strength, in radians a second.
	rate float64

	// size is the diagonal of the ragdoll's bounds.
	size      float64
	colliding [][2]int

	// The rest is memory for one call: the parts' poses, and for Play its clip's.
	earlier, poses []geom.Pose
	from, to       []geom.Affine
	between        form.Frame
	clip           string
	sampler        *Sampler
}

// Add puts the ragdoll in a world, limp and in its pose at rest. On an error none of it is left there.
func (r *Ragdoll) Add(w *physics.World, options *AddOptions) (*Figure, error) {
	o := *cmp.Or(options, &AddOptions{})
	f := r.newFigure(w)
	if err := f.build(w, &o); err != nil {
		_ = f.Remove() // It may have no body yet.
		return nil, err
	}
	f.dress()
	return f, nil
}

// newFigure returns one that has no bodies yet.
func (r *Ragdoll) newFigure(w *physics.World) *Figure {
	// A body of this size topples at about the root of gravity over it. Motors must be well faster.
	const overToppling = 16
	parts, size := len(r.Parts), r.Bounds().Size().Len()
	return &Figure{
		ragdoll: r, world: w, bodies: make([]physics.Body, parts), joints: make([]physics.Joint, parts),
		loads: r.loads(), earlier: make([]geom.Pose, parts), poses: make([]geom.Pose, parts),
		rate: overToppling * math.Sqrt(earthGravity/size), size: size,
	}
}

// dress ties the skin to the bodies.
func (f *Figure) dress() {
	r := f.ragdoll
	bindings := make([]*Binding, len(r.PartOf))
	for bone, part := range r.PartOf {
		if part >= 0 {
			bindings[bone] = &Binding{Body: f.bodies[part], Rest: geom.Pose{Position: r.Parts[part].Origin}}
		}
	}
	f.skin, f.first = newSkin(r.Model, bindings), f.bodies[0].ID()
}

func (f *Figure) build(w *physics.World, o *AddOptions) error {
	at := geom.Pose{Position: o.Position, Rotation: o.Rotation.Unit()}
	for i := range f.ragdoll.Parts {
		p := &f.ragdoll.Parts[i]
		name, origin := o.Prefix+p.Name, at.Apply(p.Origin)
		id := o.FirstID
		if id != 0 {
			id += physics.BodyID(i)
		}
		body, err := w.Add(p.Shape, &physics.BodyOptions{
			Name: name, ID: id, Local: o.Local, Position: origin, Rotation: at.Rotation, Velocity: o.Velocity,
			Mass: p.MassProperties.Mass, CenterOfMass: &p.MassProperties.Center, Inertia: &p.MassProperties.Inertia,
			RollingResistance: p.RollingResistance, Layers: o.Layers, Mask: o.Mask, UserData: o.UserData,
		})
		if err != nil {
			return err
		}
		if f.bodies[i] = body; p.Parent < 0 {
			continue
		}
		f.joints[i], err = w.Join(p.Joint.Kind, f.bodies[p.Parent], body, &physics.JointOptions{
			Name: name, ID: physics.JointID(id), Anchor: origin, Axis: at.Rotation.Rotate(p.Joint.Axis), Swing: p.Joint.Swing, Limits: p.Joint.Limits, Friction: p.Friction,
		})
		if err != nil {
			return err
		}
	}
	for _, pair := range f.ragdoll.Ignore {
		if err := w.Ignore(f.bodies[pair[0]], f.bodies[pair[1]], true); err != nil {
			return err
		}
	}
	return nil
}

// Bodies returns the body of each of the ragdoll's parts.
func (f *Figure) Bodies() []physics.Body { return slices.Clone(f.bodies) }

// Joints returns the joint that holds each part to its parent, which is the zero Joint if it has none.
func (f *Figure) Joints() []physics.Joint { return slices.Clone(f.joints) }

// Skin returns the model as the bodies carry it.
func (f *Figure) Skin() *Skin { return f.skin }

// Remove takes what is left of the figure out of its world, and returns [physics.ErrStale] if nothing is.
func (f *Figure) Remove() error {
	return cmp.Or(f.setHold(0, geom.Pose{}), eachLeft(f.bodies, func(i int) error { return f.world.Remove(f.bodies[i]) }))
}

// resolve sets f.poses from a matrix for each bone. Only a top part takes its bone's
// position. The others hang from their parents, so that no joint is pulled open.
func (f *Figure) resolve(pose []geom.Affine) error {
	r := f.ragdoll
	if len(pose) != len(r.Model.Bones) {
		return fmt.Errorf("the pose has %d matrices for %d bones", len(pose), len(r.Model.Bones))
	}
	for i := range r.Parts {
		p := &r.Parts[i]
		turn, err := r.Model.Bones[p.Bone].turnOf(pose[p.Bone])
		if err != nil {
			return err
		}
		if f.poses[i] = (geom.Pose{Position: pose[p.Bone].Offset, Rotation: turn}); p.Parent >= 0 {
			f.poses[i].Position = f.poses[p.Parent].Apply(p.Origin.Sub(r.Parts[p.Parent].Origin))
		}
		if err := limits.CheckPose(f.poses[i]); err != nil {
			return fmt.Errorf("bone %q: %w", p.Name, err)
		}
	}
	return nil
}

// Place teleports the bodies to a pose: a matrix for each bone, in the world. Their velocities stay.
func (f *Figure) Place(pose []geom.Affine) error {
	if err := f.resolve(pose); err != nil {
		return err
	}
	return place(f.bodies, f.poses)
}

// Steer gives the bodies the velocities that would bring them to a pose in dt seconds.
// [Figure.Place] at one frame of an animation and Steer to the next hand it over to physics in full swing.
func (f *Figure) Steer(pose []geom.Affine, dt float64) error {
	if err := f.resolve(pose); err != nil {
		return err
	}
	return steer(f.bodies, f.poses, dt)
}

func place(bodies []physics.Body, poses []geom.Pose) error {
	return eachLeft(bodies, func(i int) error { return bodies[i].SetPose(poses[i]) })
}

func steer(bodies []physics.Body, poses []geom.Pose, dt float64) error {
	return eachLeft(bodies, func(i int) error { return bodies[i].MoveTo(poses[i], dt) })
}

// eachLeft passes over the bodies that are gone, as a lost limb is. It is an error if all are.
func eachLeft(bodies []physics.Body, change func(i int) error) error {
	err := physics.ErrStale
	for i := range bodies {
		switch failure := change(i); {
		case failure == nil:
			err = nil
		case !errors.Is(failure, physics.ErrStale):
			return failure
		}
	}
	return err
}

// Drive has the joints' motors turn towards a pose, which is a matrix for each bone. Only how
// bones stand to each other counts, so it may be in any space, and nothing holds the figure up.
//
// Strength runs from 0, which is limp and needs no pose, to 1, which is stiff enough to stand on.
// The motors stay as they are until the next call. A joint that is gone is passed over.
func (f *Figure) Drive(pose []geom.Affine, strength float64) error {
	err := limits.CheckNumber("the strength", strength, 0, 1)
	if err == nil && strength > 0 {
		err = f.resolve(pose)
	}
	for i, joint := range f.joints {
		switch {
		case err != nil || !joint.Valid():
		case strength == 0:
			err = joint.SetMotor(nil)
		default:
			motor := f.motor(i, strength)
			err = joint.SetMotor(&motor)
		}
	}
	return err
}

// spring is critically damped. A weak one is sized to swing the lighter side of
// its joint, and a strong one to bear the heavier, as an ankle bears all above it.
func (f *Figure) spring(part int, strength float64) physics.Motor {
	l := &f.loads[part]
	inertia, rate := float64(l.light*fmath.Pow(l.heavy/l.light, strength)), f.rate*strength
	return physics.Motor{Stiffness: min(inertia*rate*rate, limits.MaxForce), Damping: min(2*inertia*rate, limits.MaxForce)}
}

func (f *Figure) motor(part int, strength float64) physics.Motor {
	p, motor := &f.ragdoll.Parts[part], f.spring(part, strength)
	turn := f.poses[p.Parent].Rotation.Inverse().Mul(f.poses[part].Rotation)
	if f.joints[part].Kind() != physics.Hinge {
		facing := facingOf(f.coreJoint(part))
		motor.Rotation = facing.Mul(p.Joint.limited(turn)).Mul(facing.Inverse())
	} else {
		motor.Target = p.Joint.twistOf(turn)
	}
	return motor
}

// twistOf returns the angle of a turn about the joint's axis, or the nearest that its limits allow.
func (j *Joint) twistOf(turn geom.Quat) float64 {
	if j.Limits == nil {
		return j.angleOf(turn)
	}
	return min(max(j.angleOf(turn), j.Limits.Low), j.Limits.High)
}

// angleOf returns that angle within half a turn of the middle of the limits.
func (j *Joint) angleOf(turn geom.Quat) float64 {
	if turn.W < 0 {
		turn = geom.Quat{X: -turn.X, Y: -turn.Y, Z: -turn.Z, W: -turn.W}
	}
	angle := float64(2 * fmath.Atan2(j.Axis.Dot(geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}), turn.W))
	if j.Limits == nil {
		return angle
	}
	middle := float64((j.Limits.Low + j.Limits.High) / 2)
	return angle + float64(2*math.Pi*math.Round(float64((middle-angle)/(2*math.Pi))))
}

// limited brings a turn within a cone's limits, or a stiff motor would strain against them for ever.
func (j *Joint) limited(turn geom.Quat) geom.Quat {
	if j.Kind == physics.Ball {
		return turn
	}
	swing := geom.QuatBetween(j.Axis, turn.Rotate(j.Axis))
	if angle := swing.Angle(); angle > j.Swing {
		swing = geom.Quat{}.Slerp(swing, j.Swing/angle)
	}
	return swing.Mul(geom.QuatFromAxisAngle(j.Axis, j.twistOf(turn)))
}
