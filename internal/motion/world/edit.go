package world

import (
	"errors"
	"iter"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/solver"
)

// Placement is where a body is and how it moves.
type Placement struct {
	Pose           geom.Pose
	Velocity, Spin geom.Vec3
}

// Check says what is wrong with the placement.
func (p *Placement) Check() error {
	return first(CheckPose(p.Pose), checkVelocities(p.Velocity, p.Spin))
}

// Body returns the body in a slot. The pointer lasts until a body is added or the world restored.
func (w *World) Body(slot int32) *Body { return &w.bodies[slot] }

// BodyByID returns a body that exists.
func (w *World) BodyByID(id uint64) (*Body, bool) {
	if slot := (Ref{ID: id}).Slot(); w.bodySlots.used.has(slot) && w.bodies[slot].ID == id {
		return &w.bodies[slot], true
	}
	return nil, false
}

// BodySlots yields the slot of every body. Bodies may be removed meanwhile.
func (w *World) BodySlots() iter.Seq[int32] { return existing(&w.bodySlots) }

func existing(s *slots) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for slot := int32(1); int(slot>>6) < len(s.used); slot++ {
			if s.used.has(slot) && !yield(slot) {
				return
			}
		}
	}
}

// BodyCount returns the number of bodies.
func (w *World) BodyCount() int { return w.bodySlots.count }

// Awake reports whether the next step moves a body.
func (w *World) Awake(slot int32) bool { return w.awake.has(slot) }

// Jointed reports whether a body has a joint.
func (w *World) Jointed(slot int32) bool { return w.links[slot].firstJoint != 0 }

// Add makes a body.
func (w *World) Add(name string, traits *Traits, at Placement, asleep bool) (*Body, error) {
	if err := at.Check(); err != nil {
		return nil, err
	}
	slot := w.bodySlots.take()
	w.growBodies(slot)
	b := &w.bodies[slot]
	*b = Body{Traits: w.share(traits), Ref: w.renew(b.Ref, slot), Name: name}
	w.links[slot], w.reaches[slot] = bodyLinks{dynamic: traits.Motion == Dynamic}, 0
	b.place(geom.Pose{Position: at.Pose.Position, Rotation: at.Pose.Rotation.Unit()})
	b.setVelocities(at.Velocity, at.Spin)
	w.boxAfresh(slot)
	if b.Motion == Dynamic && (!asleep || w.NoSleep) || b.moves() {
		w.setAwake(slot, true)
		w.stirred.add(slot)
	}
	return b, nil
}

func (s *state) growBodies(slot int32) {
	extend(&s.bodies, slot)
	extend(&s.links, slot)
	extend(&s.boxes, slot)
	extend(&s.reaches, slot)
}

func (b *Body) moves() bool { return b.Velocity != geom.Vec3{} || b.Spin != geom.Vec3{} }

// Remove deletes a body and its joints, and wakes what it held up.
func (w *World) Remove(slot int32) {
	for w.links[slot].firstJoint != 0 {
		w.RemoveJoint(w.links[slot].firstJoint.slot())
	}
	w.detach(slot)
	w.ignored = slices.DeleteFunc(w.ignored, func(key uint64) bool { return int32(key>>32) == slot || int32(key) == slot })
	delete(w.lastTraits, w.bodies[slot].Form)
	w.bodies[slot] = Body{Ref: Ref{ID: w.bodies[slot].ID}}
	w.bodySlots.release(slot)
}

// detach takes a body out of the step and the trees, and ends its contacts.
func (w *World) detach(slot int32) {
	w.wakePartners(slot)
	for w.links[slot].firstPair != 0 {
		w.removePair(w.links[slot].firstPair.slot())
	}
	w.setAwake(slot, false)
	w.stirred.remove(slot)
	w.reboxed.remove(slot)
	w.treeOf(slot).Remove(slot)
}

// SetPose teleports a body.
func (w *World) SetPose(slot int32, pose geom.Pose) error {
	if err := CheckPose(pose); err != nil {
		return err
	}
	b := &w.bodies[slot]
	if pose == b.Pose() {
		return nil
	}
	b.place(geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()})
	b.setVelocities(b.Velocity, b.Spin)
	w.wakePartners(slot)
	w.Wake(slot)
	w.displaced(slot)
	for e := range w.jointEnds(slot) {
		w.jointRows[e.slot()].Forces.Rows = solver.JointRows{}
	}
	return nil
}

// Correct gives an awake dynamic body a slightly different pose and velocity,
// without resetting the time until it sleeps. The values must be finite.
func (w *World) Correct(slot int32, center geom.Vec3, rotation geom.Quat, velocity, spin geom.Vec3) {
	b := &w.bodies[slot]
	if move := center.Sub(b.Center); move.Len() > MaxSpeed*w.dt {
		center = b.Center.Add(shortened(move, MaxSpeed*w.dt))
	}
	b.centerAt(center, rotation.Unit())
	b.setVelocities(shortened(velocity, MaxSpeed), shortened(spin, MaxSpin))
	w.stirred.add(slot)
	w.displaced(slot)
}

// displaced makes the next step look at a body's surroundings anew.
func (w *World) displaced(slot int32) {
	b := &w.bodies[slot]
	b.lastMove, b.boxDue = geom.Vec3{}, -1
	if w.forecast(slot) {
		w.rebox(slot)
	}
	for e := range w.pairEnds(slot) {
		w.outdate(e.slot())
	}
}

// SetVelocities sets how a body moves.
func (w *World) SetVelocities(slot int32, velocity, spin geom.Vec3) error {
	if err := checkVelocities(velocity, spin); err != nil {
		return err
	}
	b := &w.bodies[slot]
	if b.Motion == Static && (velocity != geom.Vec3{} || spin != geom.Vec3{}) {
		return errors.New("a static body cannot have a velocity")
	}
	if b.setVelocities(velocity, spin); b.moves() {
		w.Wake(slot)
	} else if w.awake.has(slot) {
		w.stirred.add(slot)
	}
	return nil
}

// ApplyImpulse changes a dynamic body's momentum and angular momentum.
func (w *World) ApplyImpulse(slot int32, linear, angular geom.Vec3) error {
	if err := first(checkVector("impulse", linear, MaxForce), checkVector("angular impulse", angular, MaxForce)); err != nil {
		return err
	}
	b := &w.bodies[slot]
	if b.Motion != Dynamic {
		return nil
	}
	return w.SetVelocities(slot, b.Velocity.AddScaled(linear, b.InverseMass), b.Spin.Add(b.InverseInertia().MulVec(angular)))
}

// ApplyForce adds to what acts on a dynamic body through the next step.
func (w *World) ApplyForce(slot int32, force, torque geom.Vec3) error {
	b := &w.bodies[slot]
	if err := first(checkVector("force", b.Force.Add(force), MaxForce), checkVector("torque", b.Torque.Add(torque), MaxForce)); err != nil {
		return err
	}
	if b.Motion == Dynamic && (force != geom.Vec3{} || torque != geom.Vec3{}) {
		w.Wake(slot)
		w.AddForce(slot, force, torque)
	}
	return nil
}

// AddForce is ApplyForce for a finite force that should neither wake a body nor
// keep it awake.
func (w *World) AddForce(slot int32, force, torque geom.Vec3) {
	if b := &w.bodies[slot]; b.Motion == Dynamic && w.awake.has(slot) {
		b.Force, b.Torque = b.Force.Add(force), b.Torque.Add(torque)
		w.stirred.add(slot)
	}
}

// SetTraits gives a body another shape or other settings. The form stays where
// it is, and each point of it keeps its velocity.
func (w *World) SetTraits(slot int32, traits *Traits) error {
	b := &w.bodies[slot]
	if traits.Form == b.Form && traits.Settings == b.Settings {
		return nil
	}
	velocity, moved := b.Velocity, traits.Mass.Center != b.Mass.Center
	if moved && traits.Motion != Static {
		velocity = b.VelocityAt(b.Frame.Apply(traits.Mass.Center))
		if err := checkVector("the velocity of its new centre of mass", velocity, MaxSpeed); err != nil {
			return err
		}
	}
	recast := traits.Motion != b.Motion || traits.Sensor != b.Sensor
	if recast {
		for e := range w.jointEnds(slot) {
			if j := &w.joints[e.slot()]; traits.Motion != Dynamic && !w.links[j.Bodies[1-e.side()]].dynamic {
				return errors.New("it has a joint that would be left with no dynamic body")
			}
		}
		w.detach(slot)
		w.recolorJoints(slot, traits.Motion == Dynamic)
	}
	w.wakePartners(slot)

	delete(w.lastTraits, b.Form)
	if b.Traits = traits; moved {
		b.place(b.Pose())
	}
	b.setVelocities(velocity, b.Spin)
	if b.Motion != Dynamic {
		b.Force, b.Torque = geom.Vec3{}, geom.Vec3{}
	}
	w.boxAfresh(slot)
	w.refilter(slot)
	for e := range w.pairEnds(slot) {
		w.forget(e.slot())
	}
	w.Wake(slot)
	for e := range w.jointEnds(slot) {
		w.connectJoint(e.slot())
	}
	return nil
}
