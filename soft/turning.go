package soft

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
)

// A soft body turns a rigid one by a model that is linear within a step. That fails, and feeds
// on its own error, once the rigid body turns by radians. So soft bodies are kept from making it.
const (
	// These bound the ratio of a body's inertia across it to that about any axis. A rod passes them at about
	// 15 and 5 times as long as it is thick. The second is for a body that has rigid contacts or joints.
	slenderest, slenderestHeld = 300, 30
)

// measureTies notes how far from its centre each rigid body is tied.
func (p *part) measureTies() {
	clear(p.tieArms)
	for _, b := range p.bodies {
		for i := range b.inner.Pins {
			if pin := &b.inner.Pins[i]; pin.Attached {
				slot := p.core.Bodies.SlotOf(pin.Rigid)
				if missing := int(slot) + 1 - len(p.tieArms); missing > 0 {
					p.tieArms = append(p.tieArms, slices.Repeat([]float64{0}, missing)...)
				}
				p.tieArms[slot] = max(p.tieArms[slot], pin.Point.Dist(p.core.Body(slot).Mass.Center))
			}
		}
	}
}

func (p *part) tieArm(rigid *body.Body) float64 {
	if slot := int(rigid.Slot()); slot < len(p.tieArms) {
		return p.tieArms[slot]
	}
	return 0
}

// feltShare returns the share of a soft body's torque that turns a rigid one. Thickened is false,
// and all of it does, unless the body is slender or small beside the arm of its tie.
func (p *part) feltShare(rigid *body.Body, inverseInertia geom.Mat3) (share geom.Mat3, thickened bool) {
	arm, ratio := p.tieArm(rigid), float64(slenderest)
	if rigid.Held() {
		ratio = slenderestHeld
	}
	beyond := max(0, arm-float64(1.2*rigid.Form.OuterRadius))
	added := max(rigid.Mass.Inertia.Trace()/ratio, rigid.Mass.Mass*arm*beyond/slenderestHeld) - 1/inverseInertia.Trace()
	if !(added > 0) {
		return share, false
	}
	return geom.IdentityMat3().Add(inverseInertia.Scale(added)).Inverse()
}

// tameLoads leaves the rigid solver only the torque that it needs, which for a free body is none. The soft step makes up the rest.
func (p *part) tameLoads(b *Body) {
	for i := range b.loads {
		torque := &b.loads[i].Torque
		rigid, ok := p.core.Bodies.ByID(b.loads[i].Rigid)
		if !ok || !rigid.Held() {
			*torque = geom.Vec3{}
		} else if share, thickened := p.feltShare(rigid, rigid.InverseInertia()); thickened {
			*torque = share.MulVec(*torque)
		}
	}
}
