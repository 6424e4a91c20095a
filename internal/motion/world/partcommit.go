package world

import (
	"fmt"

	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/table"
)

// A trail is the simulated bodies and joints after each step, to be written over the record.
type trail struct {
	bodies []noted[body.Saved]
	joints []noted[joint.Saved]
}

type noted[R any] struct {
	tick   uint64
	source int32
	row    R
}

func (t *trail) clear() { t.bodies, t.joints = t.bodies[:0], t.joints[:0] }

func (t *trail) note(p *Part) {
	small := p.Small
	for i := range p.members {
		if m := &p.members[i]; m.role == touched || m.role == chosen {
			if b := p.body(m); b != nil {
				t.bodies = append(t.bodies, noted[body.Saved]{tick: small.Steps, source: m.source})
				small.Bodies.Read(b.Slot(), &t.bodies[len(t.bodies)-1].row)
			}
		}
	}
	for i := range p.joints {
		if j, ok := small.Joints.ByID(p.joints[i].id); ok {
			t.joints = append(t.joints, noted[joint.Saved]{tick: small.Steps, source: p.joints[i].source})
			small.Joints.Read(j.Slot(), &t.joints[len(t.joints)-1].row)
		}
	}
}

// Rewrite writes the steps that were taken over their records, which recordOf finds by tick.
func (p *Part) Rewrite(recordOf func(tick uint64) *Snapshot) {
	for i := range p.trail.bodies {
		n := &p.trail.bodies[i]
		if record := recordOf(n.tick); record != nil && record.idAt(n.source) == n.row.ID {
			record.bodies.Edit(n.source).Rewrite(&n.row)
		}
	}
	for i := range p.trail.joints {
		n := &p.trail.joints[i]
		if record := recordOf(n.tick); record != nil && record.joints.At(n.source) != nil && record.joints.At(n.source).ID == n.row.ID {
			j := record.joints.Edit(n.source)
			j.StandAs(&n.row.Joint)
			j.Settings = n.row.Settings
		}
	}
}

// Check says why the simulated bodies cannot be given to the whole world.
func (p *Part) Check() error {
	p.noteAdded()
	for i := range p.members {
		m := &p.members[i]
		b := p.body(m)
		if b == nil || m.role == follower {
			continue
		}
		if live, exists := p.Whole.Bodies.ByID(m.ID); exists && m.role == added && !body.Alike(b, live) {
			return fmt.Errorf("%s was added to the prediction, and the world has another body with id %d: %w", b.Label(), m.ID, table.ErrIDTaken)
		}
		if state := p.Small.stateOf(b); p.Small.CheckState(b.Slot(), &state) != nil {
			return fmt.Errorf("%s: %w", b.Label(), p.Small.CheckState(b.Slot(), &state))
		}
	}
	return nil
}

func (w *World) stateOf(b *body.Body) BodyState {
	return BodyState{Placement{b.Pose(), b.Velocity, b.Spin}, b.Force, b.Torque, b.IsDynamic() && !w.Awake(b.Slot())}
}

// Commit follows Check, and gives the whole world the simulated bodies, and their joints, as they now are. It calls remove
// for one that the caller has removed from the small world.
func (p *Part) Commit(remove func(slot int32)) {
	whole, small := p.Whole, p.Small
	for i := range p.members {
		m := &p.members[i]
		b, slot := p.body(m), whole.Bodies.SlotOf(m.ID)
		switch {
		case m.dropped:
		case b == nil && slot != 0:
			remove(slot)
		case b == nil || m.role == follower:
		case slot != 0:
			p.commitBody(m, b, slot)
		case m.role == added:
			state := small.stateOf(b)
			made, _ := whole.Add(m.ID, b.Name, b.Traits, state.Placement, state.Asleep) // as Check has seen
			made.UserData = b.UserData
			p.commitBody(m, b, made.Slot())
		}
	}
	for i := range p.members {
		if b := p.body(&p.members[i]); b != nil && p.members[i].role == added {
			for _, other := range small.Ignored.By(b.Slot()) {
				if slot := whole.Bodies.SlotOf(small.Body(other).ID); slot != 0 {
					whole.Ignore(whole.Bodies.SlotOf(b.ID), slot, true)
				}
			}
		}
	}
	p.commitJoints()
	whole.Bodies.IDs.CatchUp(small.Bodies.IDs.Counters)
	whole.Joints.IDs.CatchUp(small.Joints.IDs.Counters)
}

func (p *Part) commitBody(m *member, b *body.Body, slot int32) {
	whole := p.Whole
	if b.Traits != m.traits || b.IsKinematic() {
		_ = whole.SetTraits(slot, b.Traits) // if that would leave a joint with no dynamic body, it stays as it is
	}
	if state := p.Small.stateOf(b); whole.CheckState(slot, &state) == nil {
		whole.SetState(slot, &state)
	}
}

func (p *Part) commitJoints() {
	whole, small := p.Whole, p.Small
	copied := make(map[uint64]bool, len(p.joints))
	for i := range p.joints {
		id := p.joints[i].id
		live, exists := whole.Joints.ByID(id)
		if copied[id] = true; exists && !p.joints[i].dropped && small.Joints.IDs.Slot(id) == 0 {
			whole.RemoveJoint(live.Slot())
		}
	}
	for _, couplings := range [2]bool{false, true} {
		for slot := range small.Joints.Slots.Used.All() {
			j := &small.Joints.All[slot]
			ids := [2]uint64{small.Body(j.Bodies[0]).ID, small.Body(j.Bodies[1]).ID}
			switch live, exists := whole.Joints.ByID(j.ID); {
			case j.Kind == joint.Coupling != couplings:
			case !exists && !copied[j.ID]:
				whole.copyJoint(j, ids)
			case exists && live.Kind == j.Kind && ids == [2]uint64{whole.Body(live.Bodies[0]).ID, whole.Body(live.Bodies[1]).ID}:
				_ = whole.SetJoint(live, j.Settings) // these have been checked
				live.StandAs(j)
				whole.Joints.Slots.Touch(live.Slot())
			}
		}
	}
}
