package soft

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/world"
)

// A soft body turns a rigid one by a model that is linear within a step. That fails, and feeds
// on its own error, once the rigid body turns by radians. So soft bodies are kept from making it.
const (
	// slenderest bounds the ratio of a body's inertia across it to that about any axis.
	// A rod passes it at about five times as long as it is thick.
	slenderest = 30
	// mostLoadTurn is how far last step's torque may turn a free body, in radians.
	mostLoadTurn = 0.2
)

// measureTies notes how far from its centre each rigid body is tied.
func (p *part) measureTies() {
	clear(p.tieArms)
	for _, b := range p.bodies {
		for i := range b.inner.Pins {
			if pin := &b.inner.Pins[i]; pin.Attached {
				slot := world.Ref{ID: pin.Rigid}.Slot()
				if missing := int(slot) + 1 - len(p.tieArms); missing > 0 {
					p.tieArms = append(p.tieArms, slices.Repeat([]float64{0}, missing)...)
				}
				p.tieArms[slot] = max(p.tieArms[slot], pin.Point.Dist(p.core.Body(slot).Mass.Center))
			}
		}
	}
}

func (p *part) tieArm(rigid *world.Body) float64 {
	if slot := int(rigid.Slot()); slot < len(p.tieArms) {
		return p.tieArms[slot]
	}
	return 0
}

// feltShare returns the share of a soft body's torque that turns a rigid one. Thickened is false,
// and all of it does, unless the body is slender or small beside the arm of its tie.
func (p *part) feltShare(rigid *world.Body, inverseInertia geom.Mat3) (share geom.Mat3, thickened bool) {
	arm := p.tieArm(rigid)
	added := float64(max(rigid.Mass.Inertia.Trace(), rigid.Mass.Mass*arm*arm)/slenderest) - 1/inverseInertia.Trace()
	if !(added > 0) {
		return share, false
	}
	return geom.IdentityMat3().Add(inverseInertia.Scale(added)).Inverse()
}

// tameLoads leaves the rigid solver only the torque that it can follow. The soft step makes up the rest.
func (p *part) tameLoads(b *Body, dt float64) {
	for i := range b.loads {
		torque := &b.loads[i].Torque
		rigid, ok := p.core.BodyByID(b.loads[i].Rigid)
		if !ok {
			continue
		}
		inverse := rigid.InverseInertia()
		if share, thickened := p.feltShare(rigid, inverse); thickened {
			*torque = share.MulVec(*torque)
		}
		if turn := inverse.MulVec(*torque).Len() * dt * dt; turn > mostLoadTurn && !rigid.Held() {
			*torque = torque.Scale(mostLoadTurn / turn)
		}
	}
}
