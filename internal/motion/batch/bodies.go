package batch

import (
	"unsafe"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// FetchAfter asks for the bodies a few rows on, as the order of rows is not that of memory.
func (s *Solver) FetchAfter(row int) {
	const ahead = 4
	if row%ahead == 0 && row+2*ahead <= len(s.Rows) {
		kernel.PrefetchRows(s.Bodies.All, s.Rows[row+ahead:][:ahead], unsafe.Sizeof(body.Body{}))
	}
}

// loadBodies fills a block of the kernels' rows.
func (s *Solver) loadBodies(block int) {
	k := &s.kernels
	for i, slot := range table.Block(s.Rows, block) {
		row, b := block*table.PerBlock+i, &s.Bodies.All[slot]
		s.FetchAfter(row)
		k.SetRow(row, body.Single(b.Velocity), body.Single(b.Spin))
		if !b.IsDynamic() {
			k.Responses[row], k.Pushes[row] = solver.Response{}, solver.Push{}
			continue
		}
		var inverse geom.Mat3
		b.FindInverseInertia(&inverse)
		response := &k.Responses[row]
		response.InverseMass, response.Softening = body.Single(b.InverseMasses()), b.Softening
		tensor := &response.InverseInertia
		tensor.XX, tensor.XY, tensor.XZ = float32(inverse.X.X), float32(inverse.X.Y), float32(inverse.X.Z)
		tensor.YY, tensor.YZ, tensor.ZZ = float32(inverse.Y.Y), float32(inverse.Y.Z), float32(inverse.Z.Z)
		s.loadPush(&k.Pushes[row], b, b, &inverse, 0)
	}
}

// loadPush finds what acts on a body that began the step as start, at a time when it is as b.
func (s *Solver) loadPush(push *solver.Push, start, b *body.Body, inverse *geom.Mat3, time float64) {
	var in body.Influence
	s.step.Surroundings.FindInfluence(&in, b, s.step.Driven.Has(b.Slot()), time)
	h := s.substepOf(b.Slot())
	if s.step.Surroundings.Water.Density > 0 {
		in.SlowBobbing(s.step.Surroundings.BobbingRate(b, 0) * h)
	}
	push.Linear, push.LinearKept = body.Single(in.Acceleration), float32(1/(1+float64(in.LinearDrag*h)))
	push.Angular, push.AngularKept = body.Single(inverse.MulVec(in.Torque).Add(gyroscopic(start, s.step.Length))), float32(1/(1+float64(in.AngularDrag*h)))
}

// findVarying lists the bodies that an extension drives, or that are at the water's surface.
func (s *Solver) findVarying() {
	around := s.step.Surroundings
	s.varying, s.kernels.BeforeSubstep = s.varying[:0], nil
	for i := 0; i < len(s.bodies) && (around.Water.Density > 0 || around.Field != nil); i++ {
		if slot := s.bodies[i]; s.step.Driven.Has(slot) || around.BobbingRate(&s.Bodies.All[slot], s.Bodies.All[slot].Move.Len()) > 0 {
			s.varying, s.kernels.BeforeSubstep = append(s.varying, s.RowOf[slot]), s.stages.renewPushes
		}
	}
}

func (s *Solver) renewPushes(group *solver.Group, substep int) {
	k := &s.kernels
	for _, row := range s.varying {
		if int(row) < group.FirstRow || int(row) >= group.EndRow {
			continue
		}
		start, b := &s.Bodies.All[s.Rows[row]], &s.moved
		*b = *start
		b.CenterAt(b.Center.Add(body.Double(k.Shifts[row].Move)), body.Normalized(body.DoubleQuat(k.Shifts[row].Rotation).Mul(b.Rotation)))
		b.Velocity, b.Spin = body.Double(k.Velocities[row].Linear), body.Double(k.Velocities[row].Angular)
		inverse := start.InverseInertia()
		s.loadPush(&k.Pushes[row], start, b, &inverse, s.step.Length*float64(substep)/float64(group.Substeps))
	}
}

// gyroscopic returns the angular acceleration with which a body's spin wanders to
// keep its momentum. One Newton step of backward Euler finds it, which gains no energy.
func gyroscopic(b *body.Body, dt float64) geom.Vec3 {
	const slowTurn = 1e-3 // in a step; the term is of the order of its square
	if b.Isotropic || b.Locked&body.LockedTurns != 0 || b.Spin.LenSq()*dt*dt < slowTurn*slowTurn {
		return geom.Vec3{}
	}
	inertia, spin := &b.Mass.Inertia, b.Frame.Unrotate(b.Spin)
	momentum := inertia.MulVec(spin)
	column := func(axis, ofInertia geom.Vec3) geom.Vec3 {
		return ofInertia.AddScaled(spin.Cross(ofInertia).Sub(momentum.Cross(axis)), dt)
	}
	x, y, z := column(geom.Vec3{X: 1}, inertia.X), column(geom.Vec3{Y: 1}, inertia.Y), column(geom.Vec3{Z: 1}, inertia.Z)
	torque, yz := momentum.Cross(spin), y.Cross(z)
	determinant := x.Dot(yz)
	if !(determinant > 0) {
		return geom.Vec3{}
	}
	wander := geom.Vec3{X: torque.Dot(yz), Y: torque.Dot(z.Cross(x)), Z: torque.Dot(x.Cross(y))}.Scale(1 / determinant)
	// At radians a step Newton can overshoot wildly. Then only the part that loses energy is taken.
	if lost, gained := -momentum.Dot(wander), float64(wander.Dot(inertia.MulVec(wander))*dt); gained > 2*lost && gained > 0 {
		wander = wander.Scale(max(lost, 0) / gained)
	}
	return b.Frame.Rotate(wander)
}

// FindAdvance gives where the last Run took the dynamic body in a row.
func (s *Solver) FindAdvance(out *body.Advance, row int) {
	b, shift, velocity := &s.Bodies.All[s.Rows[row]], &s.kernels.Shifts[row], &s.kernels.Velocities[row]
	turn := body.Double(shift.Turn).Len()
	out.Move, out.Rotation = body.Double(shift.Move), body.DoubleQuat(shift.Rotation).Mul(b.Rotation)
	out.Velocity, out.Spin, out.Momentum = body.Double(velocity.Linear), body.Double(velocity.Angular), geom.Vec3{}
	out.Travel, out.Held, out.Rest = out.Move.Len()+float64(turn*b.TurnRadius), true, tuning.BatchRestRadius
	b.Stiffen(tuning.Stiffening)

	// The kernels keep the inertia that the body had at the start. Left as it is, a rod's spin about its
	// length would become a far more violent one across it, so it is carried round with the body.
	const slightTurn, tolerance = 0.02, 1.01
	if turn > slightTurn && !b.Isotropic {
		rotation, inertia := body.Normalized(out.Rotation), &b.Mass.Inertia
		if own, now := b.Frame.Unrotate(out.Spin), rotation.Inverse().Rotate(out.Spin); now.Dot(inertia.MulVec(now)) > tolerance*own.Dot(inertia.MulVec(own)) {
			out.Spin = rotation.Rotate(own)
		}
	}
}
