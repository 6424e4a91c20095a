package stream

import (
	"slices"

	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/physics"
)

// A knownJoint is a joint as the clients have been told of it, at a step. Its id is zero if there is none.
type knownJoint struct {
	jointEntry
	step uint64
}

// retuneTime is how often, in seconds, a joint is sent while only its settings or its target change, as a motor's may at every step.
const retuneTime = 0.5

func (s *Server) noteLostJoints() {
	var lost []uint64
	for slot := range s.joints {
		known := &s.joints[slot]
		if known.id == 0 {
			continue
		}
		// A cut may have handed it to a fragment there.
		recut := s.undone(physics.BodyID(known.bodies[0])) || s.undone(physics.BodyID(known.bodies[1]))
		if j, exists := s.core.Joints.ByID(known.id); !exists || int(j.Slot()) != slot || s.bodiesOf(j) != known.bodies || s.lostBodyOf(known) || recut {
			s.announce(&jointGoneEntry{physics.JointID(known.id)})
			lost, *known = append(lost, known.id), knownJoint{}
		}
	}
	// The clients lose a coupling with either of its joints, which may be sent again.
	for slot := 0; slot < len(s.joints) && lost != nil; slot++ {
		if known := &s.joints[slot]; known.settings.Kind == joint.Coupling {
			if tied := known.settings.Mechanism.Joints; slices.Contains(lost, tied[0]) || slices.Contains(lost, tied[1]) {
				*known = knownJoint{}
			}
		}
	}
}

// lostBodyOf reports whether a joint will go from the clients with a body, though both may be back under the same ids.
func (s *Server) lostBodyOf(known *knownJoint) bool {
	for _, id := range known.bodies {
		if slot, found := s.slots[physics.BodyID(id)]; id != 0 && (!found || s.lost(slot)) {
			return true
		}
	}
	return false
}

func (s *Server) bodiesOf(j *joint.Joint) [2]uint64 {
	return [2]uint64{s.core.Body(j.Bodies[0]).ID, s.core.Body(j.Bodies[1]).ID}
}

// noteJoints sends couplings last, since they name other joints.
func (s *Server) noteJoints() {
	for _, couplings := range [2]bool{false, true} {
		for slot := range s.core.Joints.Slots.All() {
			j := &s.core.Joints.All[slot]
			if j.Kind == joint.Coupling != couplings || physics.JointID(j.ID).Local() {
				continue
			}
			table.Extend(&s.joints, slot)
			known, e := &s.joints[slot], jointEntry{j.ID, j.Name, j.Settings, s.bodiesOf(j), j.Anchors, j.Frames, j.Basis, j.Rest}
			if e == known.jointEntry || known.id != 0 && float64(s.step-known.step)*s.timestep < retuneTime {
				continue
			}
			if *known = (knownJoint{e, s.step}); s.lostBodyOf(known) { // one that could not be sent, or a local one
				*known = knownJoint{}
			} else {
				s.announce(&known.jointEntry)
			}
		}
	}
}
