package live

import (
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/soft"
)

// The colours of the two arrows of [DrawSpin], and the length of the first as a share of the second's.
const (
	SpinColor     = stage.Red
	MomentumColor = stage.Violet
	SpinShare     = 0.8
)

type overlays struct {
	colliders, contacts, joints, bounds, loads, sleep, spin *stage.Control
}

func newOverlays() overlays {
	off := func(label string) *stage.Control { return stage.Switch(label, false).In("Overlays") }
	return overlays{off("Colliders"), off("Contacts"), off("Joints"), off("Bounds"), off("Loads"), off("Sleep"), off("Spin and momentum")}
}

func (o *overlays) all() []*stage.Control {
	return []*stage.Control{o.colliders, o.contacts, o.joints, o.bounds, o.loads, o.sleep, o.spin}
}

func sleepColor(awake bool) stage.Color {
	if awake {
		return stage.Ochre
	}
	return stage.Slate
}

func (s *Sim) drawOverlays(p *stage.Picture) {
	mark := float64(s.layout.size() / 80)
	if s.overlays.contacts.On() {
		for _, contact := range s.painter.contacts {
			p.Line(contact.Point, contact.Point.AddScaled(contact.Normal, mark), 1.5, stage.Red)
			p.Dot(contact.Point, 5, stage.Red)
		}
	}
	for joint := range s.World.Joints() {
		drawJoint(p, joint, s.overlays.joints.On(), 2*mark)
	}
	if s.overlays.bounds.On() {
		for body := range s.World.Bodies() {
			p.Box(body.Bounds(), stage.Blue)
		}
		for body := range soft.All(s.World) {
			p.Box(body.Bounds(), stage.Blue)
		}
	}
	if s.overlays.loads.On() {
		s.drawLoads(p)
	}
	if s.overlays.sleep.On() {
		p.ReportKeyed("Key", "Awake", "", sleepColor(true))
		p.ReportKeyed("Key", "Asleep", "", sleepColor(false))
	}
	if s.overlays.spin.On() {
		for body := range s.World.Bodies() {
			const stillRate = 0.05
			if body.AngularVelocity().Len() > stillRate {
				DrawSpin(p, body, 0.8*body.Shape().Bounds(geom.Pose{}).Size().Len())
			}
		}
		KeySpin(p)
	}
}

// drawJoint always draws a rod, rope or spring, without which its bodies would hang from nothing.
func drawJoint(p *stage.Picture, joint physics.Joint, marked bool, size float64) {
	kind := joint.Kind()
	if kind == physics.Grab || !marked && kind != physics.Distance && kind != physics.Pulley {
		return
	}
	a, b := joint.Anchors()
	switch kind {
	case physics.Coupling: // it has no place of its own
		leader, follower := joint.Coupled()
		_, a = leader.Anchors()
		_, b = follower.Anchors()
		p.Line(a, b, 1.5, stage.Violet)
		return
	case physics.Pulley:
		wheels := joint.Options().Wheels
		p.Path([]geom.Vec3{a, wheels[0], wheels[1], b}, 1.5, stage.Slate)
	default:
		p.Line(a, b, 1.5, stage.Slate)
	}
	if !marked {
		return
	}
	first, second := joint.Bodies()
	for i, body := range [...]physics.Body{first, second} {
		anchor := [...]geom.Vec3{a, b}[i]
		p.Dot(anchor, 7, stage.Green)
		if body.Valid() && body.Motion() == physics.Dynamic {
			p.Line(anchor, body.CenterOfMass(), 1.5, stage.Green)
		}
	}
	if kind == physics.Hinge || kind == physics.Slider || kind == physics.SwingTwist || kind == physics.SixAxis {
		p.Arrow(a, joint.Axis().Scale(size), stage.Green)
	}
}

// DrawSpin draws the directions of a body's angular velocity and angular momentum.
func DrawSpin(p *stage.Picture, body physics.Body, length float64) {
	p.Arrow(body.CenterOfMass(), body.AngularMomentum().Unit().Scale(length), MomentumColor)
	p.Arrow(body.CenterOfMass(), body.AngularVelocity().Unit().Scale(SpinShare*length), SpinColor)
}

// KeySpin says which arrow is which.
func KeySpin(p *stage.Picture) {
	p.ReportKeyed("Key", "Spin", "", SpinColor)
	p.ReportKeyed("Key", "Angular momentum", "", MomentumColor)
}
