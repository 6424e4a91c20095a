package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// solveJoints aims at where the anchors will be once the bodies have turned, and
// relaxJoints then makes their velocities agree there. Together that is the RATTLE
// scheme, so a pendulum does not lose speed at every substep.
func solveJoints(k *gen.Kernel) {
	l, j := declareLanes(k), gen.Streamed[jointBatch](k, "batches")
	velocities, s := gen.Table[Velocity](k, "velocities"), gen.Scalars[settings](k, "s")
	pass := jointPass{jointBatch: j, k: k, s: s, v: gatherPair(velocities, l)}
	j.applyPending(&pass.v)
	pass.solveRows(l)
	pass.v.scatter(velocities, l, s)
}

// The warm start in accelerate repeats the impulses along the old Jacobians, so
// relaxJoints leaves the difference for the next substep to apply.
func relaxJoints(k *gen.Kernel) {
	l, j := declareLanes(k), gen.Streamed[jointBatch](k, "batches")
	velocities, shifts := gen.Table[Velocity](k, "velocities"), gen.Table[Shift](k, "shifts")
	s := gen.Scalars[settings](k, "s")

	gen.Store(&j.pending, j.total(k, l))
	j.measure(k, l, shifts.Gather(l.a), shifts.Gather(l.b), false)
	now, old := j.total(k, l), &j.pending
	kept := j.steadyShare(now.aboutA.Sub(old.aboutA), now.aboutB.Sub(old.aboutB), s)
	k.If(kept.Less(one), func() {
		gen.Store(&j.impulses, gen.Select(kept.Less(one), rowLanes(scaleRows(JointRows(j.impulses), kept)), j.impulses))
	})
	gen.Store(&j.pending, wrench{now.impulse.Scale(kept).Sub(old.impulse), now.aboutA.Scale(kept).Sub(old.aboutA), now.aboutB.Scale(kept).Sub(old.aboutB)})

	pass := jointPass{jointBatch: j, k: k, s: s, v: gatherPair(velocities, l), relax: true}
	pass.solveRows(l)
	pass.v.scatter(velocities, l, s)
}

// steadyShare returns how much of its impulses a joint may repeat. A great tension on
// a light body swings it round further at every substep, and would tear it away.
func (j *jointBatch) steadyShare(changeA, changeB gen.Vec3, s *settings) gen.Value {
	const mostTurn = 0.5
	spinA, spinB := j.a.inverseInertia.Apply(changeA), j.b.inverseInertia.Apply(changeB)
	return shrinkTo(spinA.Dot(spinA).Max(spinB.Dot(spinB)).Mul(s.h).Mul(s.h), gen.Const(mostTurn*mostTurn))
}

type jointPass struct {
	*jointBatch
	k     *gen.Kernel
	s     *settings
	v     pair
	relax bool
}

// solveRows goes from the rows that may yield to those that must not.
func (p *jointPass) solveRows(l *lanes) {
	k := p.k
	k.IfAbove(l.angular, 0, p.solveAngular, &p.v.a.Angular, &p.v.b.Angular)
	k.IfAbove(l.axial, 0, p.solveAxial, p.v.variables()...)
	k.IfAbove(l.swing, 0, p.solveCone, &p.v.a.Angular, &p.v.b.Angular)
	p.solveLinear()
}

// block updates the accumulated impulse of three rows, and returns the change.
func (p *jointPass) block(accumulated *gen.Vec3, speed, offset gen.Vec3, mass gen.Sym3, spring *springLanes) gen.Vec3 {
	impulse := *accumulated
	if p.relax {
		impulse = impulse.Sub(mass.Apply(speed).Where(spring.Give.LessEq(zero)))
	} else {
		speed = speed.AddScaled(offset, spring.Rate).AddScaled(impulse, spring.Give)
		impulse = impulse.SubScaled(impulse, spring.Leak).SubScaled(mass.Apply(speed), spring.Scale)
	}
	impulse = impulse.Scale(shrinkWithin(p.k, impulse, spring.MaxImpulse)).Where(spring.MaxImpulse.Greater(zero))
	change := impulse.Sub(*accumulated)
	gen.Store(accumulated, impulse)
	return change
}

func (p *jointPass) solveAngular() {
	change := p.block(&p.impulses.Angular, p.v.spin().Sub(p.setup.Spin), p.turn, p.angularMass, &p.angular)
	p.v.turn(&p.a, &p.b, change, change)
}

// anchorVelocity returns the velocity of b's anchor relative to a's. Before the
// bodies move, that is its mean over the substep.
func (p *jointPass) anchorVelocity() gen.Vec3 {
	v := &p.v
	if p.relax {
		return v.at(p.armA, p.armB)
	}
	circlingA, circlingB := v.a.Angular.Cross(p.armA), v.b.Angular.Cross(p.armB)
	bend := v.b.Angular.Cross(circlingB).Sub(v.a.Angular.Cross(circlingA)).Scale(p.s.h.Mul(half))
	// Unbounded, the bend of a fast turn would feed on itself.
	return v.b.Linear.Add(circlingB).Sub(v.a.Linear.Add(circlingA)).AddScaled(bend, shrinkWithin(p.k, bend, p.setup.Reel))
}

func (p *jointPass) solveLinear() {
	spring := p.linear
	spring.Rate, spring.Leak = spring.Rate.Mul(p.reeling), spring.Leak.Mul(p.reeling)
	change := p.block(&p.impulses.Linear, p.anchorVelocity(), p.gap, p.linearMass, &spring)
	p.v.push(&p.a, &p.b, change)
	p.v.turn(&p.a, &p.b, p.armA.Cross(change), p.armB.Cross(change))
}

// limit updates the accumulated impulse of a row that can only push, and returns the change.
func (p *jointPass) limit(accumulated *gen.Value, speed, gap, mass gen.Value) gen.Value {
	var impulse gen.Value
	if p.relax {
		impulse = settle(*accumulated, speed, gap, mass, p.s)
	} else {
		impulse = stop(*accumulated, speed, gap, mass, p.limitRate, &p.s.joint, p.s)
	}
	change := impulse.Sub(*accumulated)
	gen.Store(accumulated, impulse)
	return change
}

func (p *jointPass) solveAxial() {
	v, setup, drive := &p.v, &p.setup, &p.drive
	speed := p.axis.Dot(v.b.Linear.Sub(v.a.Linear)).Add(p.axisLevers.rate(v.a.Angular, v.b.Angular))
	impulse, excess := p.impulses.Drive, speed.Sub(setup.Speed)
	if p.relax {
		impulse = impulse.Sub(p.driveMass.Mul(excess).Where(drive.Give.LessEq(zero)))
	} else {
		excess = excess.Add(p.position.Sub(setup.Target).Mul(drive.Rate)).Add(impulse.Mul(drive.Give))
		impulse = impulse.Sub(impulse.Mul(drive.Leak)).Sub(p.driveMass.Mul(excess).Mul(drive.Scale))
		across := v.at(p.armA, p.armB).Cross(p.axis)
		speed = speed.Add(across.Dot(across).Mul(p.curvature).Mul(p.s.h.Mul(half)).Min(setup.Reel))
	}
	impulse = impulse.Clamp(drive.MaxImpulse.Neg(), drive.MaxImpulse)
	sum := impulse.Sub(p.impulses.Drive)
	gen.Store(&p.impulses.Drive, impulse)

	inverse := reciprocal(p.limitMass, zero)
	sum = sum.Add(p.limit(&p.impulses.Low, speed.Add(sum.Mul(inverse)), p.position.Sub(setup.Low), p.limitMass))
	sum = sum.Sub(p.limit(&p.impulses.High, speed.Add(sum.Mul(inverse)).Neg(), setup.High.Sub(p.position), p.limitMass))
	v.push(&p.a, &p.b, p.axis.Scale(sum))
	p.axisLevers.apply(v, sum)
}

func (p *jointPass) solveCone() {
	speed := p.coneLevers.rate(p.v.a.Angular, p.v.b.Angular)
	p.coneLevers.apply(&p.v, p.limit(&p.impulses.Swing, speed, p.coneGap, p.coneMass))
}
