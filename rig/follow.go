package rig

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// Power is how hard a figure follows an animation. Each field runs from 0 to 1, and the zero value is limp.
type Power struct {
	_ [0]func()
	// Strength is that of the joints' motors.
	Strength float64
	// Hold is that of an unseen hand on the first part, which keeps the figure where the animation has it.
	// From about 0.15 it bears the whole weight.
	Hold float64
}

func (p Power) check() error {
	return cmp.Or(limits.CheckNumber("the strength", p.Strength, 0, 1), limits.CheckNumber("the hold", p.Hold, 0, 1))
}

// Follow sets the motors for a step of dt seconds, in which an animation goes from one pose to another. Both are in the
// world, and a limp figure needs neither. Call it before every step.
//
// Unlike [Figure.Drive] it gives the motors the animation's speed, so they do not lag, and nothing of the figure's own
// stands in the way: limits widen as far as the poses need, a hinge is a swing-twist joint while it is bent sideways, and parts
// that meet in the pose pass through each other. Later calls, limp ones too, undo all that as soon as it would cause no jolt.
func (f *Figure) Follow(from, to []geom.Affine, dt float64, power Power) error {
	err := cmp.Or(power.check(), limits.CheckNumber("the time", dt, limits.MinStep, limits.MaxStep))
	if err == nil && power.Strength+power.Hold > 0 {
		err = f.resolve(from)
		copy(f.earlier, f.poses)
		err = cmp.Or(err, f.resolve(to))
	}
	if err != nil {
		return err
	}
	for part := range f.joints {
		if own := f.coreJoint(part); own != nil {
			if err := f.core().SetJoint(own, f.following(own, part, dt, power.Strength)); err != nil {
				return within("bone "+f.ragdoll.Parts[part].Name, err)
			}
		}
	}
	f.letPass(power.Strength > 0)
	return f.hold(dt, power.Hold)
}

func (f *Figure) core() *world.World { return world.Of(f.world) }

// coreJoint returns the joint that holds a part, or nil if there is none.
func (f *Figure) coreJoint(part int) *joint.Joint {
	if !f.joints[part].Valid() {
		return nil
	}
	own, _ := f.core().Joints.ByID(uint64(f.joints[part].ID()))
	return own
}

// facingOf returns how the model was turned when a joint was made, which takes its axes to the motor's.
func facingOf(own *joint.Joint) geom.Quat { return own.Basis.Mul(own.Frames[0].Inverse()) }

// following returns a joint's settings for a step from f.earlier to f.poses.
func (f *Figure) following(own *joint.Joint, part int, dt, strength float64) joint.Settings {
	p, s := &f.ragdoll.Parts[part], own.Settings
	start := f.earlier[p.Parent].Rotation.Inverse().Mul(f.earlier[part].Rotation)
	end := f.poses[p.Parent].Rotation.Inverse().Mul(f.poses[part].Rotation)
	now := f.core().Body(own.Bodies[0]).Rotation.Inverse().Mul(f.core().Body(own.Bodies[1]).Rotation)
	if p.Joint.Kind != physics.Ball {
		allowed := p.Joint.allowed().with(reach{s.Swing, s.Low, s.High}.within(p.Joint.reachOf(now)))
		if strength > 0 {
			allowed = allowed.with(p.Joint.reachOf(start)).with(p.Joint.reachOf(end))
		}
		allowed.apply(&s, &p.Joint)
	}
	if s.Motor = (joint.Motor{}); strength == 0 {
		return s
	}
	// The target stands still through the step, so the joint passes it half way.
	spring, target := f.spring(part, strength), shortfall(now, start, jointPace/strength).Mul(start.Slerp(end, 0.5))
	spin, facing := end.Mul(start.Inverse()).RotationVector().Scale(1/dt), facingOf(own)
	if s.Motor = (joint.Motor{On: true, Stiffness: spring.Stiffness, Damping: spring.Damping}); s.Kind == joint.Hinge {
		s.Motor.Target, s.Motor.Speed = p.Joint.angleOf(target), spin.Dot(p.Joint.Axis)
	} else {
		s.Motor.Rotation, s.Motor.Spin = facing.Mul(target).Mul(facing.Inverse()), facing.Rotate(spin)
	}
	return s
}

// A critically damped spring closes an error at half its rate. So that a figure which has fallen does not leap up, it is
// shown no more of one than these, at full power: the joints and the hold in radians, and the hold in sizes of the figure.
const jointPace, turnPace, movePace = 0.4, 0.08, 0.03

// shortfall returns the turn that brings a goal within an angle of where something is now.
func shortfall(now, goal geom.Quat, most float64) geom.Quat {
	back := now.Mul(goal.Inverse())
	if angle := back.Angle(); angle > most {
		return geom.Quat{}.Slerp(back, 1-most/angle)
	}
	return geom.Quat{}
}

// A reach is a swing and a range of twist.
type reach struct{ swing, low, high float64 }

func (j *Joint) reachOf(turn geom.Quat) reach {
	twist := j.angleOf(turn)
	return reach{j.Axis.Angle(turn.Rotate(j.Axis)), twist, twist}
}

func (j *Joint) allowed() reach {
	if j.Limits == nil {
		return reach{swing: j.Swing}
	}
	return reach{j.Swing, j.Limits.Low, j.Limits.High}
}

// with returns the least reach that holds both.
func (r reach) with(other reach) reach {
	return reach{max(r.swing, other.swing), min(r.low, other.low), max(r.high, other.high)}
}

// within returns r drawn in to where a joint is now.
func (r reach) within(now reach) reach {
	twist := min(max(now.low, r.low), r.high)
	return reach{min(r.swing, now.swing), twist, twist}
}

func (r reach) apply(s *joint.Settings, made *Joint) {
	const straight = 0.01 // the swing, in radians, within which a hinge stays one
	if s.Kind, s.Swing = joint.SwingTwist, r.swing; made.Kind == physics.Hinge && r.swing < straight {
		s.Kind, s.Swing = joint.Hinge, 0
	}
	if s.Limited {
		s.Low, s.High = r.low, r.high
	}
}

// guideID is that of the kinematic body that the first part is held to, and of the joint between them. It advances no count of ids.
func (f *Figure) guideID() physics.BodyID { return f.first.Child(math.MaxUint64, 0) }

func (f *Figure) guide() (physics.Body, physics.Joint) {
	body, _ := f.world.Body(f.guideID())
	tie, _ := f.world.Joint(physics.JointID(f.guideID()))
	return body, tie
}

// hold has the guide go from f.earlier to f.poses, and pull the first part along.
func (f *Figure) hold(dt, hold float64) error {
	if err := f.setHold(hold, f.earlier[0]); err != nil || hold == 0 || !f.bodies[0].Valid() {
		return err
	}
	guide, _ := f.guide()
	now, start, end := f.bodies[0].Pose(), f.earlier[0], f.poses[0]
	turn, back := shortfall(now.Rotation, start.Rotation, turnPace/hold), now.Position.Sub(start.Position)
	back = back.Unit().Scale(max(back.Len()-movePace*f.size/hold, 0))
	start, end = geom.Pose{Position: start.Position.Add(back), Rotation: turn.Mul(start.Rotation)}, geom.Pose{Position: end.Position.Add(back), Rotation: turn.Mul(end.Rotation)}
	if guide.Pose() != start {
		if err := guide.SetPose(start); err != nil {
			return err
		}
	}
	return guide.MoveTo(end, dt)
}

// setHold adds the guide at a pose, or removes it, as need be.
func (f *Figure) setHold(hold float64, at geom.Pose) (err error) {
	guide, tie := f.guide()
	root := f.bodies[0]
	if guide.Valid() && (hold == 0 || !tie.Valid()) {
		err = f.world.Remove(guide)
	}
	if err != nil || hold == 0 || !root.Valid() {
		return err
	}
	if !tie.Valid() {
		name, id := root.Name()+" guide", f.guideID()
		guide, err = f.world.Add(shape.Point(), &physics.BodyOptions{
			Name: name, ID: id, Motion: physics.Kinematic, Position: at.Position, Rotation: at.Rotation, Mask: new(uint32(0)), UserData: root.UserData(),
		})
		if err != nil {
			return err
		}
		if tie, err = f.world.Join(physics.SixAxis, guide, root, &physics.JointOptions{
			Name: name, ID: physics.JointID(id), Anchor: at.Position, Frame: at.Rotation, FrameB: new(root.Pose()),
		}); err != nil {
			return err
		}
	}
	own, _ := f.core().Joints.ByID(uint64(tie.ID()))
	if s := own.Settings; s.UserData != math.Float64bits(hold) {
		s.UserData, s.Mechanism = math.Float64bits(hold), f.springsOfHold(hold)
		return f.core().SetJoint(own, s)
	}
	return nil
}

// springsOfHold are critically damped for the whole figure, and bounded so that it cannot be forced through a wall.
func (f *Figure) springsOfHold(hold float64) *joint.Mechanism {
	const overJoints, weights = 2, 8 // its rate against that of the joints' motors, and its greatest force
	var m joint.Mechanism
	whole, rate := f.loads[0].below, overJoints*f.rate*hold
	moment := float64(whole.InertiaAbout(f.ragdoll.Parts[0].Origin).Trace() / 2)
	for axis := range m.Axes {
		inertia, most := whole.Mass, weights*hold*whole.Mass*earthGravity
		if axis >= 3 {
			inertia, most = moment, most*math.Sqrt(moment/whole.Mass)
		}
		m.Axes[axis].Motor = joint.Motor{
			On: true, MaxForce: min(most, limits.MaxForce), Stiffness: min(inertia*rate*rate, limits.MaxForce), Damping: min(2*inertia*rate, limits.MaxForce),
		}
	}
	return &m
}
