package world

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Step steps the small world. Next is the record of the tick that it comes to, or nil if that is yet to be.
func (p *Part) Step(dt float64, next *Snapshot) error {
	small := p.Small
	if err := limits.CheckNumber("the timestep", dt, limits.MinStep, limits.MaxStep); err != nil {
		return err
	}
	p.gather(dt)
	for i := range p.members {
		if m := &p.members[i]; m.role == follower && !m.traits.IsStatic() {
			p.steer(m, dt, next)
		}
	}
	before := small.Steps
	err := small.Step(dt)
	if small.Steps == before {
		return err
	}
	if next == nil {
		p.setRecord(p.record, p.gliding+dt)
		return err
	}
	p.setRecord(next, 0)
	p.follow()
	p.noteAdded()
	p.enlistAwaited()
	p.trail.note(p)
	return err
}

// steer gives a follower the velocities that bring it to its next recorded pose.
func (p *Part) steer(m *member, dt float64, next *Snapshot) {
	b, row := p.body(m), m.row(p.record)
	if b == nil || row == nil {
		return
	}
	velocity, spin := row.Velocity, row.Spin
	if next != nil {
		if to := m.row(next); to != nil && to.Mass.Center == row.Mass.Center {
			move := to.Center.Sub(row.Center)
			// A body that was teleported goes on as it was, and jumps when the step is over.
			if move.Len() <= float64(2*max(row.Velocity.Len(), to.Velocity.Len())*dt)+float64(row.OuterRadius/4) {
				velocity, spin = move.Scale(1/dt), geom.Vec3{}
				if to.Rotation != row.Rotation {
					spin = turnBetween(row.Rotation, to.Rotation).Scale(1 / dt)
				}
			}
		}
	}
	_ = p.Small.SetVelocities(b.Slot(), body.Shortened(velocity, limits.MaxSpeed), body.Shortened(spin, limits.MaxSpin))
}

// follow does to the small world what the record shows that the game did to the whole: it removes, reshapes and teleports.
func (p *Part) follow() {
	small := p.Small
	if config := p.record.header.Config; config != p.empty.header.Config {
		p.empty.header.Config = config
		_ = small.Configure(config)
	}
	for i := range p.joints {
		copied := &p.joints[i]
		j, exists := small.Joints.ByID(copied.id)
		switch row := p.record.joints.At(copied.source); {
		case copied.dropped || !exists:
		case row == nil || row.ID != copied.id:
			copied.dropped = true
			small.RemoveJoint(j.Slot())
		case row.Settings != copied.settings:
			copied.settings = row.Settings
			_ = small.SetJoint(j, row.Settings)
		}
	}
	for i := range p.members {
		m := &p.members[i]
		b, row := p.body(m), m.row(p.record)
		switch {
		case b == nil || m.role == added:
		case row == nil:
			m.dropped = true
			delete(p.byID, m.ID)
			small.Remove(b.Slot())
		case m.role == follower:
			p.keepUp(m, b, row)
		case row.Traits != m.traits && !b.IsKinematic(): // a character reshapes itself
			m.traits = row.Traits
			_ = small.SetTraits(b.Slot(), row.Traits)
		}
	}
}

// keepUp puts a follower exactly where the record has it.
func (p *Part) keepUp(m *member, b *body.Body, row *body.Saved) {
	small, slot := p.Small, b.Slot()
	if row.Traits != m.traits {
		m.traits = row.Traits
		_ = small.SetTraits(slot, p.followerTraits(row.Traits))
	}
	const rounding = 1e-9
	if b.Center.Dist(row.Center) > rounding*(1+row.Center.Len()) || b.Rotation != row.Rotation && turnBetween(b.Rotation, row.Rotation).Len() > rounding {
		_ = small.SetPose(slot, row.Pose())
	}
}
