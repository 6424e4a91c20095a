package world

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Join makes a joint between two frames that are given in the world. Slot 0 is the world itself.
func (w *World) Join(id uint64, settings joint.Settings, name string, bodies [2]int32, frames [2]geom.Pose) (*joint.Joint, error) {
	j, err := w.Joints.Add(settings, bodies, frames, id, w.nextGeneration())
	if err != nil {
		return nil, err
	}
	j.Name = name
	w.rouseJoined(j.Bodies)
	w.refilter(j.Bodies[0], j.Bodies[1])
	return j, nil
}

func (w *World) rouseJoined(bodies [2]int32) {
	w.Islands.Rouse(bodies[0])
	w.Islands.Rouse(bodies[1])
}

// RemoveJoint deletes a joint with its couplings, and wakes its bodies.
func (w *World) RemoveJoint(slot int32) {
	for _, coupling := range w.Joints.CouplingsOf(&w.Joints.All[slot]) {
		w.RemoveJoint(coupling)
	}
	bodies := w.Joints.All[slot].Bodies
	w.rouseJoined(bodies)
	w.Joints.Remove(slot)
	w.refilter(bodies[0], bodies[1])
}

// SetJoint changes a joint's settings, apart from its kind.
func (w *World) SetJoint(j *joint.Joint, settings joint.Settings) error {
	if err := settings.Check(); err != nil || settings == j.Settings {
		return err
	}
	collide := j.Collide
	if w.Joints.Set(j, settings); j.Collide != collide {
		w.refilter(j.Bodies[0], j.Bodies[1])
	}
	w.rouseJoined(j.Bodies)
	return nil
}

// MoveAnchor puts the anchor on a joint's first body at a point of the world.
func (w *World) MoveAnchor(j *joint.Joint, point geom.Vec3) error {
	if err := limits.CheckPoint("target", point); err != nil {
		return err
	}
	j.Anchors[0] = w.Body(j.Bodies[0]).Frame.ApplyInverse(point)
	w.Joints.Slots.Touch(j.Slot())
	w.Islands.Rouse(j.Bodies[1])
	return nil
}

// HandOverJoint moves one end of a joint, where it is, to a dynamic body that is
// turned as the old one is. It lets a fragment take the place of what broke.
func (w *World) HandOverJoint(slot, from, to int32) {
	j := &w.Joints.All[slot]
	before, side := j.Bodies, slices.Index(j.Bodies[:], from)
	if j.Kind == joint.Coupling { // it follows the joints that it ties
		return
	}
	w.rouseJoined(before)
	for _, at := range w.Joints.Relink([]int32{slot}, func() {
		j.Bodies[side], j.Anchors[side] = to, w.Body(to).Frame.ApplyInverse(w.Body(from).Frame.Apply(j.Anchors[side]))
	}) {
		w.rouseJoined(w.Joints.All[at].Bodies)
	}
	w.refilter(before[0], before[1])
	w.refilter(j.Bodies[0], j.Bodies[1])
}
