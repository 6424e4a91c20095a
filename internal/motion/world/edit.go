package world

import (
	"cmp"
	"errors"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Placement is where a body is and how it moves.
type Placement struct {
	Pose           geom.Pose
	Velocity, Spin geom.Vec3
}

// Check says what is wrong with the placement.
func (p *Placement) Check() error {
	return cmp.Or(limits.CheckPose(p.Pose), limits.CheckVelocities(p.Velocity, p.Spin))
}

// Add makes a body. An id of zero or table.Local asks for an automatic one.
func (w *World) Add(id uint64, name string, traits *body.Traits, at Placement, asleep bool) (*body.Body, error) {
	if err := cmp.Or(at.Check(), w.Bodies.IDs.Check(id)); err != nil {
		return nil, err
	}
	b := w.Bodies.Add(traits, at.Pose, id, w.nextGeneration())
	b.Name = name
	b.SetVelocities(at.Velocity, at.Spin)
	w.Bodies.BoxAfresh(b.Slot(), w.Gravity, w.dt)
	if b.IsDynamic() && (!asleep || w.NoSleep) || b.Moves() {
		w.Islands.SetAwake(b.Slot(), true)
		w.Bodies.Stirred.Add(b.Slot())
	}
	w.observe(b, Added)
	return b, nil
}

// Remove deletes a body and its joints, and wakes what it held up.
func (w *World) Remove(slot int32) {
	w.observe(w.Body(slot), Removing)
	for w.Joints.Edges.Degree(slot) > 0 {
		w.RemoveJoint(w.Joints.Edges.First(slot).Slot())
	}
	w.detach(slot, false)
	w.Ignored.RemoveBody(slot)
	w.Bodies.Remove(slot)
}

// detach takes a body out of the step, and ends its pairs, or all but those in which it visits a sensor.
func (w *World) detach(slot int32, keepVisits bool) {
	w.Islands.RousePartners(slot)
	for e := range w.Contacts.Edges.Of(slot) {
		if !keepVisits || !w.Contacts.Sensors.Has(e.Slot()) {
			w.Contacts.Remove(e.Slot())
		}
	}
	w.Islands.SetAwake(slot, false)
}

// SetPose teleports a body.
func (w *World) SetPose(slot int32, pose geom.Pose) error {
	if err := limits.CheckPose(pose); err != nil {
		return err
	}
	b := w.Body(slot)
	if pose == b.Pose() {
		return nil
	}
	w.observe(b, Changing)
	defer w.observe(b, Moved)
	b.Place(geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()})
	b.SetVelocities(b.Velocity, b.Spin)
	w.Islands.RousePartners(slot)
	w.Islands.Rouse(slot)
	w.Bodies.Displace(slot, w.Gravity, w.dt)
	for e := range w.Contacts.Edges.Of(slot) {
		w.Contacts.Forget(e.Slot())
	}
	for e := range w.Joints.Edges.Of(slot) {
		w.Joints.ClearForces(&w.Joints.All[e.Slot()])
	}
	return nil
}

// Correct gives an awake body a slightly different pose and velocity,
// without resetting the time until it sleeps. The values must be finite.
func (w *World) Correct(slot int32, center geom.Vec3, rotation geom.Quat, velocity, spin geom.Vec3) {
	b := w.Body(slot)
	if move := center.Sub(b.Center); move.Len() > limits.MaxSpeed*w.dt {
		center = b.Center.Add(body.Shortened(move, limits.MaxSpeed*w.dt))
	}
	b.CenterAt(center, rotation.Unit())
	b.SetVelocities(body.Shortened(velocity, limits.MaxSpeed), body.Shortened(spin, limits.MaxSpin))
	w.Bodies.Stirred.Add(slot)
	w.Bodies.Displace(slot, w.Gravity, w.dt)
	for e := range w.Contacts.Edges.Of(slot) {
		w.Contacts.Outdate(e.Slot())
	}
}

// SetVelocities sets how a body moves.
func (w *World) SetVelocities(slot int32, velocity, spin geom.Vec3) error {
	if err := limits.CheckVelocities(velocity, spin); err != nil {
		return err
	}
	b := w.Body(slot)
	if b.IsStatic() && (velocity != geom.Vec3{} || spin != geom.Vec3{}) {
		return errors.New("a static body cannot have a velocity")
	}
	w.Bodies.Slots.Touch(slot)
	if b.SetVelocities(velocity, spin); b.Moves() {
		w.Islands.Rouse(slot)
	} else if w.Awake(slot) {
		w.Bodies.Stirred.Add(slot)
	}
	return nil
}

// ApplyImpulse changes a dynamic body's momentum and angular momentum.
func (w *World) ApplyImpulse(slot int32, linear, angular geom.Vec3) error {
	if err := cmp.Or(limits.CheckVector("impulse", linear, limits.MaxForce), limits.CheckVector("angular impulse", angular, limits.MaxForce)); err != nil {
		return err
	}
	b := w.Body(slot)
	if !b.IsDynamic() {
		return nil
	}
	return w.SetVelocities(slot, b.Velocity.AddScaled(linear, b.InverseMass), b.Spin.Add(b.InverseInertia().MulVec(angular)))
}

// ApplyForce adds to what acts on a dynamic body through the next step.
func (w *World) ApplyForce(slot int32, force, torque geom.Vec3) error {
	b := w.Body(slot)
	if err := cmp.Or(limits.CheckVector("force", b.Force.Add(force), limits.MaxForce), limits.CheckVector("torque", b.Torque.Add(torque), limits.MaxForce)); err != nil {
		return err
	}
	if b.IsDynamic() && (force != geom.Vec3{} || torque != geom.Vec3{}) {
		w.Islands.Rouse(slot)
		w.AddForce(slot, force, torque)
	}
	return nil
}

// AddForce is ApplyForce for a finite force that should neither wake a body nor keep it awake.
func (w *World) AddForce(slot int32, force, torque geom.Vec3) {
	if b := w.Body(slot); b.IsDynamic() && w.Awake(slot) {
		b.Force, b.Torque = b.Force.Add(force), b.Torque.Add(torque)
		w.Bodies.Stirred.Add(slot)
	}
}

// Settle puts a body's island to sleep at once, if all of it is nearly still.
func (w *World) Settle(slot int32) {
	if !w.NoSleep {
		w.Islands.Settle(slot)
	}
}

// SetTraits gives a body another shape or other settings. The form stays where
// it is, and each point of it keeps its velocity.
func (w *World) SetTraits(slot int32, traits *body.Traits) error {
	b := w.Body(slot)
	if traits.Form == b.Form && traits.Settings == b.Settings {
		return nil
	}
	velocity := b.Velocity
	if traits.Mass.Center != b.Mass.Center && !traits.IsStatic() {
		velocity = b.VelocityAt(b.Frame.Apply(traits.Mass.Center))
		if err := limits.CheckVector("the velocity of its new centre of mass", velocity, limits.MaxSpeed); err != nil {
			return err
		}
	}
	w.observe(b, Changing)
	defer w.observe(b, Altered)
	var joints []int32
	if traits.Motion != b.Motion || traits.Sensor != b.Sensor {
		for e := range w.Joints.Edges.Of(slot) {
			if !traits.IsDynamic() && !w.Bodies.Nodes[w.Joints.Edges.Other(e)].Dynamic && w.Joints.All[e.Slot()].Kind != joint.Coupling {
				return errors.New("it has a joint that would be left with no dynamic body")
			}
		}
		w.detach(slot, traits.Sensor == b.Sensor)
		w.Bodies.Withdraw(slot)
		joints = w.Joints.Relink(w.Joints.Of(slot), func() { w.Bodies.SetTraits(slot, traits) })
	} else {
		w.Islands.RousePartners(slot)
		w.Bodies.SetTraits(slot, traits)
	}
	if b.SetVelocities(velocity, b.Spin); !b.IsDynamic() {
		b.Force, b.Torque = geom.Vec3{}, geom.Vec3{}
	}
	w.Bodies.BoxAfresh(slot, w.Gravity, w.dt)
	for e := range w.Contacts.Edges.Of(slot) {
		if w.refilterPair(e.Slot()) {
			w.Contacts.Forget(e.Slot())
		}
	}
	w.Islands.Rouse(slot)
	w.Islands.Outdate()
	for _, at := range joints {
		w.rouseJoined(w.Joints.All[at].Bodies)
	}
	return nil
}

// Ignore sets whether two bodies pass through each other.
func (w *World) Ignore(a, b int32, ignore bool) {
	if w.Ignored.Put(a, b, ignore) {
		w.refilter(a, b)
	}
}

// refilter applies a change in whether two bodies may collide.
func (w *World) refilter(a, b int32) {
	if a == 0 || b == 0 {
		return
	}
	for pair := range w.Contacts.Edges.Between(a, b) {
		w.refilterPair(pair)
	}
	if w.Contacts.Edges.Degree(b) < w.Contacts.Edges.Degree(a) {
		a = b
	}
	w.Bodies.Reboxed.Add(a)
	w.Bodies.Slots.Touch(a)
}

// refilterPair ends a pair whose bodies may no longer collide, and reports whether it stays.
func (w *World) refilterPair(pair int32) bool {
	head := w.Contacts.Heads[pair]
	if w.MayCollide(head.A, head.B) {
		return true
	}
	if w.Contacts.Pairs[pair].First != 0 {
		w.Islands.Wake(head.A)
		w.Islands.Wake(head.B)
	}
	w.Contacts.Remove(pair)
	return false
}
