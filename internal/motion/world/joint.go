package world

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/solver"
)

// The kinds of joint. Their values are stored in snapshots.
const (
	Ball = iota
	Hinge
	Slider
	Fixed
	SwingTwist
	Distance
	Grab
)

// Motor drives a joint. It is stored in snapshots.
type Motor struct {
	On                 bool
	MaxForce           float64 // zero for no limit
	Speed, Target      float64
	Stiffness, Damping float64
	Rotation           geom.Quat
	Spin               geom.Vec3
}

// JointSettings is what a user says about a joint. It is stored in snapshots.
type JointSettings struct {
	Kind      uint8
	Limited   bool
	Low, High float64
	Swing     float64
	Motor     Motor
	Friction  float64
	// Stiffness, Damping and MaxForce are those of a Distance or a Grab.
	Stiffness, Damping, MaxForce float64
	BreakForce, BreakTorque      float64
	Collide                      bool
	UserData                     uint64
}

// JointState is the part of a joint that every later version reads from a snapshot.
type JointState struct {
	Ref
	JointSettings
	Bodies [2]int32
	// Anchors and Frames are in each body's own frame. X of a frame is the axis.
	Anchors [2]geom.Vec3
	Frames  [2]geom.Quat
	// Basis is both frames in the world, at the moment of joining.
	Basis geom.Quat
	// Rest is the first length of a Distance.
	Rest float64
	// Angle is where the last step left the twist, with its whole turns.
	Angle float64
}

// Joint holds two bodies together.
type Joint struct {
	JointState
	Name  string
	color uint8
	next  [2]end
}

func (s *JointSettings) check() error {
	turns := s.Kind == Ball || s.Kind == SwingTwist
	hasAxis := s.Kind == Hinge || s.Kind == Slider || s.Kind == SwingTwist || s.Kind == Distance
	sprung := s.Stiffness > 0 || s.Damping > 0
	switch m := &s.Motor; {
	case s.Kind > Grab:
		return fmt.Errorf("%d is not a kind of joint", s.Kind)
	case s.Limited && !hasAxis:
		return errors.New("this kind of joint has no limits")
	case s.Limited && !(s.Low <= s.High):
		return fmt.Errorf("limits [%v, %v] do not run from low to high", s.Low, s.High)
	case s.Limited && (s.Low > MaxDistance || s.High < -MaxDistance || s.Kind == Distance && s.High < 0):
		return fmt.Errorf("limits [%v, %v] cannot be reached", s.Low, s.High)
	case s.Swing != 0 && s.Kind != SwingTwist:
		return errors.New("only a swing-twist joint has a swing")
	case (m.On || s.Friction > 0) && !hasAxis && !turns:
		return errors.New("this kind of joint has no motor or friction")
	case sprung && s.Kind != Distance && s.Kind != Grab:
		return errors.New("only a distance joint has a stiffness or damping of its own: give another a motor")
	case sprung && (m.On || s.Friction > 0):
		return errors.New("a spring cannot also have a motor or friction")
	case turns && (m.Speed != 0 || m.Target != 0):
		return errors.New("the motor of a ball or swing-twist joint takes a rotation and an angular velocity, not a speed or target")
	case !m.Rotation.IsFinite():
		return fmt.Errorf("the motor's rotation %v is not finite", m.Rotation)
	}
	force := func(name string, value float64) error { return CheckNumber(name, value, 0, MaxForce) }
	return first(
		CheckNumber("swing", s.Swing, 0, math.Pi+1e-6), force("friction", s.Friction),
		force("stiffness", s.Stiffness), force("damping", s.Damping), force("the greatest force", s.MaxForce),
		force("the breaking force", s.BreakForce), force("the breaking torque", s.BreakTorque),
		force("the motor's greatest force", s.Motor.MaxForce),
		force("the motor's stiffness", s.Motor.Stiffness), force("the motor's damping", s.Motor.Damping),
		CheckNumber("the motor's speed", s.Motor.Speed, -MaxSpeed, MaxSpeed),
		CheckNumber("the motor's target", s.Motor.Target, -MaxDistance, MaxDistance),
		checkVector("the motor's angular velocity", s.Motor.Spin, MaxSpin),
	)
}

// Join makes a joint from anchors and an axis in the world. Slot 0 is the world itself.
func (w *World) Join(settings JointSettings, name string, bodies [2]int32, anchors [2]geom.Vec3, axis geom.Vec3) (*Joint, error) {
	err := first(settings.check(), w.checkJoined(bodies), CheckPoint("anchor", anchors[0]), CheckPoint("anchor", anchors[1]), CheckPoint("axis", axis))
	if err != nil {
		return nil, err
	}
	if kind := settings.Kind; axis == (geom.Vec3{}) && (kind == Hinge || kind == Slider || kind == SwingTwist) {
		return nil, errors.New("its axis is zero")
	}
	slot := w.jointSlots.take()
	extend(&w.joints, slot)
	j := Joint{Name: name, JointState: JointState{
		Ref: w.renew(w.joints[slot].Ref, slot), JointSettings: settings, Bodies: bodies,
		Basis: geom.QuatBetween(geom.Vec3{X: 1}, axis), Rest: anchors[0].Dist(anchors[1]),
	}}
	for side, body := range bodies {
		b := &w.bodies[body]
		j.Anchors[side], j.Frames[side] = b.Frame.ApplyInverse(anchors[side]), b.Rotation.Inverse().Mul(j.Basis)
	}
	j.color = w.freeJointColor(bodies)
	w.linkJoint(j)
	w.connectJoint(slot)
	w.refilterJoined(bodies)
	return &w.joints[slot], nil
}

func (s *state) checkJoined(bodies [2]int32) error {
	switch {
	case bodies[0] == bodies[1]:
		return errors.New("it joins a body to itself")
	case !s.links[bodies[0]].dynamic && !s.links[bodies[1]].dynamic:
		return errors.New("neither of its bodies is dynamic")
	}
	return nil
}

func (s *state) freeJointColor(bodies [2]int32) uint8 {
	return firstFree(s.links[bodies[0]].jointColors|s.links[bodies[1]].jointColors, false)
}

func (s *state) linkJoint(j Joint) {
	slot := j.Slot()
	extend(&s.jointRows, slot)
	for side, body := range j.Bodies {
		if body != 0 { // nothing needs the world's own list, which could be long
			j.next[side], s.links[body].firstJoint = s.links[body].firstJoint, end(slot<<1)+end(side)
		}
	}
	s.joints[slot], s.jointRows[slot] = j, solver.Joint{}
	s.countJoint(&j, 1)
}

// countJoint claims or frees a joint's colour on both its bodies.
func (s *state) countJoint(j *Joint, change int32) {
	for _, body := range j.Bodies {
		if l := &s.links[body]; l.dynamic {
			l.jointColors ^= 1 << j.color
			l.constraints += change
		}
	}
}

// recolorJoints changes whether a body with no patches is dynamic.
func (w *World) recolorJoints(body int32, dynamic bool) {
	var slots bitset
	for e := range w.jointEnds(body) {
		slots.add(e.slot())
		w.countJoint(&w.joints[e.slot()], -1)
	}
	w.links[body].dynamic, w.links[body].level = dynamic, 0
	for slot := range slots.all() {
		j := &w.joints[slot]
		j.color = w.freeJointColor(j.Bodies)
		w.countJoint(j, 1)
	}
}

// connectJoint wakes a joint's bodies as one island.
func (w *World) connectJoint(slot int32) {
	bodies := w.joints[slot].Bodies
	w.connect(bodies[0], bodies[1], true)
	w.Wake(bodies[0])
	w.Wake(bodies[1])
	w.activateJoint(slot)
}

func (w *World) activateJoint(slot int32) {
	moves := func(body int32) bool { return w.links[body].dynamic && w.awake.has(body) }
	bodies := w.joints[slot].Bodies
	w.activeJoints.put(slot, moves(bodies[0]) || moves(bodies[1]))
	w.layout.staleLinks = true
}

func (w *World) refilterJoined(bodies [2]int32) {
	if bodies[0] != 0 && bodies[1] != 0 {
		w.refilter(bodies[1])
	}
}

// RemoveJoint deletes a joint and wakes its bodies.
func (w *World) RemoveJoint(slot int32) {
	j := w.joints[slot]
	for side, body := range j.Bodies {
		if body == 0 {
			continue
		}
		w.Wake(body)
		at := &w.links[body].firstJoint
		for at.slot() != slot {
			at = &w.joints[at.slot()].next[at.side()]
		}
		*at = j.next[side]
	}
	w.countJoint(&j, -1)
	w.joints[slot] = Joint{JointState: JointState{Ref: Ref{ID: j.ID}}}
	w.activeJoints.remove(slot)
	w.jointSlots.release(slot)
	w.layout.staleLinks = true
	w.refilterJoined(j.Bodies)
}

// jointEnds yields a body's side of each of its joints, in no fixed order.
func (s *state) jointEnds(body int32) iter.Seq[end] {
	return func(yield func(end) bool) {
		for e := s.links[body].firstJoint; e != 0 && yield(e); {
			e = s.joints[e.slot()].next[e.side()]
		}
	}
}

// JointByID returns a joint that exists. The pointer lasts until one is added or the world restored.
func (w *World) JointByID(id uint64) (*Joint, bool) {
	if slot := (Ref{ID: id}).Slot(); w.jointSlots.used.has(slot) && w.joints[slot].ID == id {
		return &w.joints[slot], true
	}
	return nil, false
}

// Joint returns the joint in a slot.
func (w *World) Joint(slot int32) *Joint { return &w.joints[slot] }

// JointSlots yields the slot of every joint. Joints may be removed meanwhile.
func (w *World) JointSlots() iter.Seq[int32] { return existing(&w.jointSlots) }

// SetJoint changes a joint's settings, apart from its kind.
func (w *World) SetJoint(j *Joint, settings JointSettings) error {
	if err := settings.check(); err != nil || settings == j.JointSettings {
		return err
	}
	needs, collide := j.needs(), j.Collide
	if j.JointSettings = settings; j.needs() != needs {
		w.jointRows[j.Slot()].Forces.Rows = solver.JointRows{}
		w.layout.staleLinks = true
	}
	if j.Collide != collide {
		w.refilterJoined(j.Bodies)
	}
	w.Wake(j.Bodies[0])
	w.Wake(j.Bodies[1])
	return nil
}

// MoveAnchor puts the anchor on a joint's first body at a point of the world.
func (w *World) MoveAnchor(j *Joint, point geom.Vec3) error {
	if err := CheckPoint("target", point); err != nil {
		return err
	}
	j.Anchors[0] = w.bodies[j.Bodies[0]].Frame.ApplyInverse(point)
	w.Wake(j.Bodies[1])
	return nil
}
