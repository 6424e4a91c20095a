package world

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/solver"
)

// influence is what acts on a body through a step, besides its constraints.
type influence struct {
	acceleration, torque geom.Vec3
	// The rates at which velocity and spin decay.
	linearDrag, angularDrag float64
	// carried says that it is in a current.
	carried bool
}

func (w *World) findInfluence(in *influence, b *Body) {
	in.acceleration, in.torque = w.Gravity.Scale(b.GravityScale).AddScaled(b.Force, b.InverseMass), b.Torque
	in.linearDrag, in.angularDrag = b.LinearDamping, b.AngularDamping
	if w.Water.Density > 0 && !b.Sensor {
		w.float(b, in)
	}
	if b.Locked != 0 {
		in.acceleration = in.acceleration.Mul(freeAxes(b.Locked))
	}
}

// decay returns the share that a drag leaves after a time.
func decay(drag, time float64) float64 {
	if drag == 0 {
		return 1
	}
	return fmath.Exp(float64(-drag * time))
}

// solved reports whether the solver moves a dynamic body. A free one moves exactly, in float64.
func (w *World) solved(slot int32) bool {
	return w.links[slot].constraints > 0 || w.bodies[slot].Locked&lockedTurns != 0
}

// fetchBodyAfter asks for the body a few rows on, as the order of rows is not that of memory.
func (w *World) fetchBodyAfter(row int) {
	const ahead = 4
	if row+ahead < len(w.layout.rows) {
		slot := w.layout.rows[row+ahead]
		kernel.Prefetch(&w.bodies[slot])
		kernel.Prefetch(&w.links[slot])
	}
}

// loadBodies fills a block of the solver's rows.
func (w *World) loadBodies(block int) {
	s := &w.solver
	for i, slot := range blockOf(w.layout.rows, block) {
		row, b := block*bodiesPerBlock+i, &w.bodies[slot]
		w.fetchBodyAfter(row)
		if b.Motion != Dynamic {
			s.SetRow(row, vec32(b.Velocity), vec32(b.Spin))
			s.Responses[row], s.Pushes[row] = solver.Response{}, solver.Push{}
			continue
		}
		if !w.solved(slot) {
			s.SetRow(row, kernel.Vec3{}, kernel.Vec3{})
			s.Pushes[row] = solver.Push{}
			continue
		}
		s.SetRow(row, vec32(b.Velocity), vec32(b.Spin))
		var inverse geom.Mat3
		var in influence
		b.findInverseInertia(&inverse)
		w.findInfluence(&in, b)
		if w.settling(slot) {
			in.angularDrag += settlingDrag
		}
		response, push := &s.Responses[row], &s.Pushes[row]
		response.InverseMass, response.Ease = vec32(b.InverseMasses()), b.ease
		tensor := &response.InverseInertia
		tensor.XX, tensor.XY, tensor.XZ = float32(inverse.X.X), float32(inverse.X.Y), float32(inverse.X.Z)
		tensor.YY, tensor.YZ, tensor.ZZ = float32(inverse.Y.Y), float32(inverse.Y.Z), float32(inverse.Z.Z)
		h := w.dt / float64(w.Substeps<<w.links[slot].level)
		push.Linear, push.LinearKept = vec32(in.acceleration), float32(1/(1+float64(in.linearDrag*h)))
		push.Angular, push.AngularKept = vec32(mulVec(&inverse, in.torque).Add(b.gyroscopic(w.dt))), float32(1/(1+float64(in.angularDrag*h)))
	}
}

// gyroscopic returns the angular acceleration with which a body's spin wanders to
// keep its momentum. One Newton step of backward Euler finds it, which gains no energy.
func (b *Body) gyroscopic(dt float64) geom.Vec3 {
	const slowTurn = 1e-3 // in a step; the term is of the order of its square
	if b.isotropic || b.Locked&lockedTurns != 0 || b.Spin.LenSq()*dt*dt < slowTurn*slowTurn {
		return geom.Vec3{}
	}
	inertia, spin := &b.Mass.Inertia, b.Frame.Unrotate(b.Spin)
	momentum := mulVec(inertia, spin)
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
	if lost, gained := -momentum.Dot(wander), float64(wander.Dot(mulVec(inertia, wander))*dt); gained > 2*lost && gained > 0 {
		wander = wander.Scale(max(lost, 0) / gained)
	}
	return b.Frame.Rotate(wander)
}

// stride is where a step takes a body.
type stride struct {
	move     geom.Vec3
	rotation geom.Quat
	// turn bounds the angle on the way.
	turn           float64
	velocity, spin geom.Vec3
	// momentum is set for a free body.
	momentum geom.Vec3
	// calm says that nothing is about to set it moving.
	calm bool
}

// moveBodies ends the step for a block of rows.
func (w *World) moveBodies(number, block int) {
	worker := w.workers[number]
	for i, slot := range blockOf(w.layout.rows, block) {
		if w.fetchBodyAfter(block*bodiesPerBlock + i); slot == 0 {
			continue
		}
		b := &w.bodies[slot]
		var s stride
		switch b.held = b.Motion == Dynamic && w.solved(slot); {
		case b.held:
			w.solvedStride(&s, b, block*bodiesPerBlock+i)
		case b.Motion == Dynamic:
			w.freeStride(&s, b)
		default:
			turn := b.Spin.Scale(w.dt)
			s = stride{move: b.Velocity.Scale(w.dt), rotation: geom.QuatFromRotationVector(turn).Mul(b.Rotation), turn: turn.Len(), velocity: b.Velocity, spin: b.Spin}
		}
		b.Force, b.Torque = geom.Vec3{}, geom.Vec3{}
		b.stiffen(stiffening)
		if !s.move.Add(s.velocity).Add(s.spin).IsFinite() || !s.rotation.IsFinite() {
			worker.failed = append(worker.failed, slot)
			s = stride{rotation: b.Rotation}
		}
		s.move = shortened(s.move, 2*MaxSpeed*w.dt)
		if b.Motion == Dynamic && b.strays(&s) {
			if w.findWalls(worker, slot, &s) {
				worker.strays = append(worker.strays, stray{slot, s})
				continue
			}
			w.stopAtWalls(b, &s, worker.near)
		}
		w.finishStride(worker, slot, &s)
	}
}

func (w *World) finishStride(worker *worker, slot int32, s *stride) {
	w.take(&w.bodies[slot], s)
	if w.forecast(slot) {
		worker.reboxed = append(worker.reboxed, slot)
	}
}

func (w *World) take(b *Body, s *stride) {
	if rotation := normalized(s.rotation); s.momentum == (geom.Vec3{}) && s.turn > slightTurn && b.Motion == Dynamic && !b.isotropic {
		b.turnKeepingEnergy(s, rotation)
	} else {
		b.centerAt(b.Center.Add(s.move), rotation)
	}
	spin, spinRate := s.spin, s.spin.Len()
	if spinRate > MaxSpin {
		spin, s.momentum = spin.Scale(MaxSpin/spinRate), geom.Vec3{}
	}
	velocity, speed := s.velocity, s.velocity.Len()
	if speed > MaxSpeed {
		velocity = velocity.Scale(MaxSpeed / speed)
	}
	if s.momentum == (geom.Vec3{}) {
		b.setVelocities(velocity, spin)
	} else {
		b.Velocity, b.Spin, b.Momentum = velocity, spin, s.momentum
	}

	distance := s.move.Len()
	b.lastMove = s.move
	b.travel += distance + float64(s.turn*b.turnRadius)
	limit := clamp(b.outerRadius/2, 0, sleepSpeed)
	if s.calm && !w.NoSleep && !b.NoSleep && speed+float64(spinRate*b.outerRadius) < limit && distance < limit*w.dt && !w.driven(b.Slot()) {
		b.idle += w.dt
	} else {
		b.idle = 0
	}
}

// slightTurn, in radians a step, cannot turn one axis of a body into another.
const slightTurn = 0.02

// turnKeepingEnergy takes a stride whose spin was found with the inertia that the body had at the start.
// Left as it is, a rod's spin about its length would become a far more violent one across it.
func (b *Body) turnKeepingEnergy(s *stride, rotation geom.Quat) {
	const tolerance = 1.01
	own := b.Frame.Unrotate(s.spin)
	b.centerAt(b.Center.Add(s.move), rotation)
	if now := b.Frame.Unrotate(s.spin); now.Dot(mulVec(&b.Mass.Inertia, now)) > tolerance*own.Dot(mulVec(&b.Mass.Inertia, own)) {
		s.spin = b.Frame.Rotate(own)
	}
}

func shortened(v geom.Vec3, most float64) geom.Vec3 {
	if v.LenSq() > most*most {
		return v.Unit().Scale(most)
	}
	return v
}

func normalized(q geom.Quat) geom.Quat {
	scale := 1 / math.Sqrt(float64(q.X*q.X)+float64(q.Y*q.Y)+float64(q.Z*q.Z)+float64(q.W*q.W))
	return geom.Quat{X: float64(q.X * scale), Y: float64(q.Y * scale), Z: float64(q.Z * scale), W: float64(q.W * scale)}
}

func (w *World) solvedStride(s *stride, b *Body, row int) {
	shift, velocity := &w.solver.Shifts[row], &w.solver.Velocities[row]
	q := shift.Rotation
	s.rotation = geom.Quat{X: float64(q.X + 0), Y: float64(q.Y + 0), Z: float64(q.Z + 0), W: float64(q.W + 0)}.Mul(b.Rotation)
	s.move, s.turn = vec64(shift.Move), vec64(shift.Turn).Len()
	s.velocity, s.spin, s.calm = vec64(velocity.Linear), vec64(velocity.Angular), true
}

// freeStride integrates a steady acceleration and a linear drag exactly.
func (w *World) freeStride(s *stride, b *Body) {
	var in influence
	w.findInfluence(&in, b)
	dt := w.dt
	kept, coasting, gaining := 1.0, dt, float64(dt*dt/2)
	if in.linearDrag*dt > 1e-6 {
		kept = decay(in.linearDrag, dt)
		coasting = (1 - kept) / in.linearDrag
		gaining = (dt - coasting) / in.linearDrag
	}
	s.move = b.Velocity.Scale(coasting).AddScaled(in.acceleration, gaining)
	s.velocity = b.Velocity.Scale(kept).AddScaled(in.acceleration, coasting)

	halfKept, halfKick := decay(in.angularDrag, dt/2), in.torque.Scale(dt/2)
	midway := b.Momentum.Add(halfKick).Scale(halfKept)
	s.momentum, s.rotation = midway.Scale(halfKept).Add(halfKick), b.Rotation
	if midway != (geom.Vec3{}) {
		s.rotation, s.turn = b.tumble(midway, dt)
		s.spin = b.spinAt(s.rotation, s.momentum)
	}
	// With nothing to slow it or bear it up, as wheels do, a drifting body drifts on, however slowly.
	const balanced = 0.02
	s.calm = in.acceleration.Len() <= balanced*w.Gravity.Len() && !in.carried &&
		(b.Force != geom.Vec3{} || (in.linearDrag > 0 || s.velocity == geom.Vec3{}) && (in.angularDrag > 0 || s.spin == geom.Vec3{}))
}
