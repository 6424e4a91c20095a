package rigid

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
)

func (w *writer) addJoint(j *level.Joint) {
	o := &j.Options
	w.drop("pulleys", j.Kind == physics.Pulley)
	if j.Kind == physics.Pulley {
		return
	}
	w.drop("the breaking of joints", o.BreakForce != 0 || o.BreakTorque != 0)
	w.drop("armatures and bearings", o.Armature != 0 || o.BearingDamping != 0 || o.BearingFriction != 0)
	first := geom.Pose{Position: o.Anchor, Rotation: geom.QuatBetween(geom.Vec3{X: 1}, o.Axis)}
	if j.Kind == physics.SixAxis || o.FrameB != nil {
		first.Rotation = o.Frame.Unit()
	}
	second := optional.Or(o.FrameB, first)
	if j.Kind == physics.Distance {
		second.Position = o.AnchorB
	}
	frame := func(body int, name string, pose geom.Pose) int {
		if body < 0 {
			return w.addChild(-1, name, pose)
		}
		return w.addChild(w.nodes[body], name, pose.RelativeTo(poseOf(&w.level.Bodies[body].Options)))
	}
	name := cmp.Or(o.Name, j.Kind.String())
	own, connected := frame(j.A, name, first), frame(j.B, name+" end", second)
	w.of(own).Joint = &JointUse{ConnectedNode: new(Index(connected)), Joint: enter(w, &w.tables.Joints, w.describe(j.Kind, o)), EnableCollision: o.Collide}
}

// addIgnored writes a joint with no name that holds nothing, as jointed bodies do not collide.
func (w *writer) addIgnored(a, b int) {
	if w.level.Bodies[a].Options.Sensor || w.level.Bodies[b].Options.Sensor {
		w.drop("what sensors ignore", true)
		return
	}
	for _, one := range w.solids[a] {
		for _, other := range w.solids[b] {
			own, connected := w.addChild(one, "", geom.Pose{}), w.addChild(other, "", geom.Pose{})
			w.of(own).Joint = &JointUse{ConnectedNode: new(Index(connected)), Joint: enter(w, &w.tables.Joints, Joint{})}
		}
	}
}

// describe returns a joint's limits and drives, about X if it has an axis.
func (w *writer) describe(kind physics.JointKind, o *physics.JointOptions) (j Joint) {
	all, across, locked := []Index{0, 1, 2}, []Index{1, 2}, &physics.Range{}
	main := physics.Freedom{Limits: o.Limits, Motor: o.Motor, Friction: o.Friction}
	switch kind {
	case physics.Hinge:
		j.limit(false, all, locked)
		j.limit(true, across, locked)
		j.free(true, 0, main)
	case physics.Slider:
		j.limit(false, across, locked)
		j.limit(true, all, locked)
		j.free(false, 0, main)
	case physics.Fixed:
		j.limit(false, all, locked)
		j.limit(true, all, locked)
	case physics.Ball, physics.SwingTwist:
		if j.limit(false, all, locked); kind == physics.SwingTwist {
			j.limit(true, across, &physics.Range{High: o.Swing})
			j.limit(true, all[:1], o.Limits)
		}
		w.drop("the motors of ball joints", o.Motor != nil)
		for _, axis := range all {
			j.free(true, axis, physics.Freedom{Friction: o.Friction})
		}
	case physics.Distance:
		w.describeDistance(&j, o)
	default:
		for _, axis := range all {
			j.free(false, axis, o.Moves[axis])
			j.free(true, axis, o.Turns[axis])
		}
	}
	return j
}

func (w *writer) describeDistance(j *Joint, o *physics.JointOptions) {
	all, spring := []Index{0, 1, 2}, physics.Motor{Stiffness: o.Stiffness, Damping: o.Damping, Target: o.Anchor.Dist(o.AnchorB)}
	spring = optional.Or(o.Motor, spring)
	w.drop("winches", spring.Speed != 0 || o.Friction != 0)
	j.limit(false, all, o.Limits)
	if sprung := spring.Stiffness > 0 || spring.Damping > 0; sprung || o.Limits == nil {
		if j.limit(false, all, &physics.Range{Low: spring.Target, High: spring.Target}); sprung {
			soft := &j.Limits[len(j.Limits)-1]
			soft.Stiffness, soft.Damping = &spring.Stiffness, spring.Damping
		}
	}
}

func (j *Joint) limit(angular bool, axes []Index, r *physics.Range) {
	if r == nil {
		return
	}
	finite := func(x float64) *float64 {
		if math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	l := Limit{LinearAxes: axes, Min: finite(r.Low), Max: finite(r.High)}
	if angular {
		l.LinearAxes, l.AngularAxes = nil, axes
	}
	j.Limits = append(j.Limits, l)
}

func (j *Joint) free(angular bool, axis Index, f physics.Freedom) {
	if f.Locked {
		f.Limits = &physics.Range{}
	}
	j.limit(angular, []Index{axis}, f.Limits)
	if f.Motor == nil && f.Friction == 0 {
		return
	}
	m := optional.Or(f.Motor, physics.Motor{MaxForce: &f.Friction})
	d := Drive{"linear", "force", axis, m.MaxForce, m.Target, m.Speed, m.Stiffness, m.Damping}
	if angular {
		d.Type = "angular"
	}
	if m.Stiffness == 0 && m.Damping == 0 { // It holds its speed exactly, as a damper does that acts within this time.
		const seconds = 1e-4
		d.Mode, d.Damping = "acceleration", 1/seconds
	}
	j.Drives = append(j.Drives, d)
}
