package rig

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// State is all of a figure that the steps, [Figure.Drive] and [Figure.Follow] change.
type State struct {
	_ [0]func()
	// Parts has one for each of the ragdoll's.
	Parts []PartState
	// Passing lists the pairs of parts that pass through each other for now, besides [Ragdoll.Ignore].
	Passing [][2]int
	// Hold is that of its [Power]. Unless it is zero, Guide is where the first part is being taken.
	Hold  float64
	Guide physics.BodyState
}

// PartState is that of one body and of the joint that holds it.
type PartState struct {
	_ [0]func()
	// Gone says that the body has been removed, and Loose that it has no joint. Neither can be undone by [Figure.SetState].
	Gone, Loose bool
	Body        physics.BodyState
	// Swing and Limits are the joint's as they have been widened. A hinge with a Swing is a swing-twist joint.
	Swing  float64
	Limits physics.Range
	// Driven says that it has a motor, whose Rotation and AngularVelocity are in the model's axes. MaxForce is not used.
	Driven bool
	Motor  physics.Motor
}

// State returns where the figure is, how it moves, and what its motors are doing.
func (f *Figure) State() State {
	s := State{Parts: make([]PartState, len(f.bodies))}
	for i, body := range f.bodies {
		p, own := &s.Parts[i], f.coreJoint(i)
		if p.Gone, p.Loose = !body.Valid(), own == nil; !p.Gone {
			p.Body = body.State()
		}
		if p.Loose {
			continue
		}
		m := turned(own.Motor, facingOf(own).Inverse())
		p.Swing, p.Limits, p.Driven = own.Swing, physics.Range{Low: own.Low, High: own.High}, m.On
		p.Motor = physics.Motor{Stiffness: m.Stiffness, Damping: m.Damping, Speed: m.Speed, Target: m.Target, Rotation: m.Rotation, AngularVelocity: m.Spin}
	}
	for _, pair := range f.pairs() {
		if _, passing := f.passes(pair); passing {
			s.Passing = append(s.Passing, pair)
		}
	}
	if guide, tie := f.guide(); tie.Valid() {
		s.Hold, s.Guide = math.Float64frombits(tie.UserData()), guide.State()
	}
	return s
}

func turned(m joint.Motor, by geom.Quat) joint.Motor {
	if m.Rotation != (geom.Quat{}) {
		m.Rotation = by.Mul(m.Rotation).Mul(by.Inverse())
	}
	m.Spin = by.Rotate(m.Spin)
	return m
}

// SetState gives the figure a state, as from one of the same ragdoll in another world, and removes the bodies and joints that
// it says are gone. The figure then goes on closely as that one does. On an error nothing has changed.
func (f *Figure) SetState(s State) error {
	if len(s.Parts) != len(f.bodies) {
		return fmt.Errorf("the state has %d parts, and the figure %d", len(s.Parts), len(f.bodies))
	}
	if err := cmp.Or(Power{Hold: s.Hold}.check(), checkBody(&s.Guide)); err != nil {
		return err
	}
	for i := range s.Parts {
		if err := f.checkPart(i, &s.Parts[i]); err != nil {
			return within("bone "+f.ragdoll.Parts[i].Name, err)
		}
	}
	var err error
	for i := range s.Parts {
		switch p, own := &s.Parts[i], f.coreJoint(i); {
		case p.Gone && f.bodies[i].Valid():
			err = cmp.Or(err, f.world.Remove(f.bodies[i]))
		case own != nil && p.Loose:
			err = cmp.Or(err, f.world.RemoveJoint(f.joints[i]))
		case own != nil:
			err = cmp.Or(err, f.core().SetJoint(own, f.settingsOf(own, i, p)))
		}
	}
	for _, pair := range f.pairs() {
		if there, _ := f.passes(pair); there {
			err = cmp.Or(err, f.world.Ignore(f.bodies[pair[0]], f.bodies[pair[1]], slices.Contains(s.Passing, pair)))
		}
	}
	err = cmp.Or(err, f.setHold(s.Hold, s.Guide.Pose))
	if guide, _ := f.guide(); guide.Valid() {
		err = cmp.Or(err, guide.SetState(s.Guide))
	}
	for i := range s.Parts { // last, since a change to a joint would wake them
		if !s.Parts[i].Gone {
			err = cmp.Or(err, f.bodies[i].SetState(s.Parts[i].Body))
		}
	}
	return err
}

func checkBody(s *physics.BodyState) error {
	at := world.Placement{Pose: s.Pose, Velocity: s.Velocity, Spin: s.AngularVelocity}
	return cmp.Or(at.Check(), limits.CheckVector("force", s.Force, limits.MaxForce), limits.CheckVector("torque", s.Torque, limits.MaxForce))
}

func (f *Figure) checkPart(part int, p *PartState) error {
	own := f.coreJoint(part)
	switch {
	case p.Gone:
		return nil
	case !f.bodies[part].Valid(), own == nil && !p.Loose:
		return physics.ErrStale
	case p.Loose:
		return checkBody(&p.Body)
	}
	return cmp.Or(checkBody(&p.Body), new(f.settingsOf(own, part, p)).Check())
}

func (f *Figure) settingsOf(own *joint.Joint, part int, p *PartState) joint.Settings {
	s, made := own.Settings, &f.ragdoll.Parts[part].Joint
	if made.Kind != physics.Ball {
		reach{p.Swing, p.Limits.Low, p.Limits.High}.apply(&s, made)
	}
	if s.Motor = (joint.Motor{}); p.Driven {
		m := &p.Motor
		s.Motor = turned(joint.Motor{
			On: true, Stiffness: m.Stiffness, Damping: m.Damping, Speed: m.Speed, Target: m.Target, Rotation: m.Rotation, Spin: m.AngularVelocity,
		}, facingOf(own))
	}
	return s
}
