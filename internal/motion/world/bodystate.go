package world

import (
	"cmp"
	"errors"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
)

// BodyState is all of a body that a step changes, but for caches.
type BodyState struct {
	Placement
	Force, Torque geom.Vec3
	Asleep        bool
}

// CheckState says why a body cannot be given a state.
func (w *World) CheckState(slot int32, s *BodyState) error {
	if w.Body(slot).IsStatic() && (s.Velocity != geom.Vec3{} || s.Spin != geom.Vec3{}) {
		return errors.New("a static body cannot have a velocity")
	}
	return cmp.Or(s.Check(), limits.CheckVector("force", s.Force, limits.MaxForce), limits.CheckVector("torque", s.Torque, limits.MaxForce))
}

// SetState gives a body a state that CheckState has passed. A sleeper's island falls asleep if all of it is still.
func (w *World) SetState(slot int32, s *BodyState) {
	b := w.Body(slot)
	if !b.IsDynamic() {
		s.Force, s.Torque = geom.Vec3{}, geom.Vec3{}
	}
	rests := s.Asleep && s.Velocity == geom.Vec3{} && s.Spin == geom.Vec3{} && s.Force == geom.Vec3{} && s.Torque == geom.Vec3{}
	if s.Pose != b.Pose() {
		w.shift(slot, s.Pose, rests)
	}
	if s.Velocity != b.Velocity || s.Spin != b.Spin {
		_ = w.SetVelocities(slot, s.Velocity, s.Spin)
	}
	if !b.IsDynamic() {
		return
	}
	if pushed := s.Force != b.Force || s.Torque != b.Torque; pushed || !rests && !w.Awake(slot) {
		w.Islands.Rouse(slot)
		b.Force, b.Torque = s.Force, s.Torque
	}
	if rests {
		w.Settle(slot)
	}
}

// shift gives a body a pose. If it is to rest, that spares the sleep of others where it can: setting each body of a
// sleeping pile would otherwise wake and settle the whole pile once for each.
func (w *World) shift(slot int32, pose geom.Pose, rests bool) {
	const slight = 1.0 / 32 // of the body's size
	b := w.Body(slot)
	pose.Rotation = pose.Rotation.Unit()
	turn := pose.Rotation.Mul(b.Rotation.Inverse()).Angle()
	far := pose.Apply(b.Mass.Center).Dist(b.Center)+float64(turn*b.TurnRadius) > slight*b.Size
	if rests && !far && b.IsDynamic() && !w.Awake(slot) {
		b.Place(pose)
		w.Bodies.Displace(slot, w.Gravity, w.dt)
		for e := range w.Contacts.Edges.Of(slot) {
			w.Contacts.Forget(e.Slot())
		}
		return
	}
	_ = w.SetPose(slot, pose)
	if rests && far { // what it held up must not fall asleep with it
		for e := range w.Contacts.Edges.Of(slot) {
			w.Contacts.Clear(e.Slot())
		}
		w.Islands.Outdate()
	}
}
