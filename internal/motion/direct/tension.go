package direct

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/newton"
)

// stiffen gives each jointed body its gyroscopic torque, and the geometric stiffness of its joints:
// one that pulls on an arm resists the body's turning. That term is zero once the iteration
// has converged, but without it a light link under a heavy load would overshoot further each time.
func (s *Stepper) stiffen(h float64) {
	for i := range s.dynamic {
		s.members[i].stiffness = geom.Mat3{}
	}
	for i := range s.links {
		l := &s.links[i]
		if l.Kind == joint.Coupling {
			continue
		}
		for side, place := range l.bodies {
			if int(place) >= s.dynamic {
				continue
			}
			var wrench newton.Vec6
			for k := range l.rules {
				wrench.AddScaled(&l.at(midway).Coordinates[k].Jacobians[side], l.coordinates[k].holding+l.coordinates[k].driving)
			}
			m, arm, force := &s.members[place], l.at(now).Arms[side], newton.Linear(&wrench)
			pull := float64(max(force.Dot(arm), 0) * h / 2)
			across := arm.Unit()
			m.stiffness = m.stiffness.Add(geom.IdentityMat3().Scale(pull)).Sub(across.Outer(across).Scale(pull))
		}
	}
	for i := range s.dynamic {
		m, b := &s.members[i], &s.problem.Bodies[i]
		if !m.jointed || m.Locked&body.LockedTurns != 0 {
			continue
		}
		spin, inertia := newton.Angular(&m.mean), &m.plain.Inertia
		free := newton.Angular(&m.kicked).AddScaled(m.plain.InverseInertia.MulVec(inertia.MulVec(spin).Cross(spin)), h/2)
		b.Inertia, b.InverseInertia = m.plain.Inertia, m.plain.InverseInertia
		b.Free[3], b.Free[4], b.Free[5] = free.X, free.Y, free.Z
		if m.stiffness.Trace() > 1e-3*inertia.Trace() {
			b.Restrain(m.stiffness, spin)
		}
	}
}

// calmShivering is for the second solve. A link under so much tension that it shivers faster than a substep
// can follow would have its spin reversed at each one, for ever. It keeps to its mean spin instead.
func (s *Stepper) calmShivering() {
	for i := range s.dynamic {
		m := &s.members[i]
		if !m.jointed || m.Locked&body.LockedTurns != 0 {
			continue
		}
		if excess := 1 - m.plain.Inertia.Trace()/m.stiffness.Trace(); excess > 0 {
			turn := m.turn.Mat3()
			s.problem.Bodies[i].Restrain(turn.Mul(m.stiffness).Mul(turn.Transpose()).Scale(excess), newton.Angular(&m.mean))
		}
	}
}

// steadyRope is the geometric stiffness of a taut Distance, which resists moves across it.
func (s *Stepper) steadyRope(l *link, h float64) {
	c, length := &l.coordinates[0], l.at(now).Coordinates[0].Value
	if l.Kind != joint.Distance || len(l.rules) > 1 || !(length > 0) {
		return
	}
	a, b, arms := &s.members[l.bodies[0]], &s.members[l.bodies[1]], &l.at(now).Arms
	stiffness := -(c.holding + c.driving) * h / 2 / length
	if !(stiffness*(a.InverseMass+b.InverseMass) > 1e-2) {
		return
	}
	first, second := newton.Linear(&l.at(now).Coordinates[0].Jacobians[1]).Basis()
	for _, across := range [2]geom.Vec3{first, second} {
		onA, onB := newton.Join(across.Neg(), across.Cross(arms[0])), newton.Join(across, arms[1].Cross(across))
		given := s.addTerm(l.bodies[0], &onA) + s.addTerm(l.bodies[1], &onB)
		s.problem.Add(stiffness, 1).Target = onA.Dot(&a.mean) + onB.Dot(&b.mean) - given
	}
}
