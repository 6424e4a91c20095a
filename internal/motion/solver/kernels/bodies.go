package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// Velocity is a row of the one table that constraints write to.
type Velocity struct {
	Linear  gen.Vec3
	_       gen.Value
	Angular gen.Vec3
	_       gen.Value
}

// Shift is how far a body has gone since the step began.
type Shift struct {
	Move     gen.Vec3
	_        gen.Value
	Turn     gen.Vec3 `doc:"the integral of the angular velocity"`
	_        gen.Value
	Rotation gen.Quat
}

// Response is how a body answers an impulse, in world axes.
type Response struct {
	InverseMass    gen.Vec3  `doc:"zero along a locked axis"`
	Softening      gen.Value `doc:"share of their stiffness that its constraints do without"`
	InverseInertia gen.Sym3
	_              [2]gen.Value
}

// Push is what acts on a body besides its constraints.
type Push struct {
	Linear      gen.Vec3  `doc:"acceleration"`
	LinearKept  gen.Value `doc:"share of the velocity that damping leaves in a substep"`
	Angular     gen.Vec3
	AngularKept gen.Value
}

// accelerate also does the warm start of every substep but the first. Masses and
// contact Jacobians are fixed during a step, so the impulses of all constraints
// together changed a body's velocity by just its difference from the unconstrained
// one, and repeating that needs no pass over the constraints.
func accelerate(k *gen.Kernel) {
	velocities := gen.Consecutive[Velocity](k, "velocities")
	unconstrained := gen.Consecutive[Velocity](k, "unconstrained")
	pushes := gen.Consecutive[Push](k, "pushes")
	s := gen.Scalars[settings](k, "s")

	v, before, push := velocities.Load(), unconstrained.Load(), pushes.Load()
	free := Velocity{
		Linear:  v.Linear.AddScaled(push.Linear, s.h).Scale(push.LinearKept),
		Angular: v.Angular.AddScaled(push.Angular, s.h).Scale(push.AngularKept),
	}
	unconstrained.Store(free)
	velocities.Store(Velocity{
		Linear:  free.Linear.Add(v.Linear.Sub(before.Linear)).Flush(negligible),
		Angular: free.Angular.Add(v.Angular.Sub(before.Angular)).Flush(negligible),
	})
}

func advance(k *gen.Kernel) {
	velocities := gen.Consecutive[Velocity](k, "velocities")
	shifts := gen.Consecutive[Shift](k, "shifts")
	s := gen.Scalars[settings](k, "s")
	k.PairAll()

	v, shift := velocities.Load(), shifts.Load()
	turn := v.Angular.Scale(s.h)
	// The series of tan(angle/2)/angle, so that normalising gives the whole angle.
	square := turn.Dot(turn)
	tangent := turn.Scale(square.Mul(gen.Const(1. / 240)).Add(gen.Const(1. / 24)).Mul(square).Add(half))
	shifts.Store(Shift{
		Move:     shift.Move.AddScaled(v.Linear, s.h),
		Turn:     shift.Turn.Add(turn),
		Rotation: gen.Quat{X: tangent.X, Y: tangent.Y, Z: tangent.Z, W: one}.Mul(shift.Rotation).Normalized(),
	})
}

// side is what a batch keeps of one of its two bodies.
type side struct {
	inverseMass    gen.Vec3
	inverseInertia gen.Sym3
}

func sideOf(r Response) side { return side{r.InverseMass, r.InverseInertia} }

// softened returns how fast the constraints between two bodies close an error.
func softened(soft *softness, a, b Response) gen.Value {
	return soft.rate.Mul(soft.scale).Mul(one.Sub(a.Softening.Max(b.Softening)))
}

// pair is the velocities of a batch's two bodies while a kernel works on them.
type pair struct{ a, b Velocity }

func gatherPair(velocities *gen.Rows[Velocity], l *lanes) pair {
	return pair{velocities.Gather(l.a), velocities.Gather(l.b)}
}

func (v *pair) scatter(velocities *gen.Rows[Velocity], l *lanes, s *settings) {
	velocities.ScatterFrom(s.firstDynamic, l.a, Velocity{Linear: v.a.Linear, Angular: v.a.Angular})
	velocities.ScatterFrom(s.firstDynamic, l.b, Velocity{Linear: v.b.Linear, Angular: v.b.Angular})
}

func (v *pair) variables() []any { return []any{&v.a.Linear, &v.a.Angular, &v.b.Linear, &v.b.Angular} }

// spin returns b's angular velocity relative to a's.
func (v *pair) spin() gen.Vec3 { return v.b.Angular.Sub(v.a.Angular) }

// at returns the velocity of a point of b relative to one of a.
func (v *pair) at(armA, armB gen.Vec3) gen.Vec3 {
	return v.b.Linear.Add(v.b.Angular.Cross(armB)).Sub(v.a.Linear.Add(v.a.Angular.Cross(armA)))
}

// push gives b an impulse, and a its opposite.
func (v *pair) push(a, b *side, impulse gen.Vec3) {
	v.a.Linear = v.a.Linear.Sub(a.inverseMass.Mul(impulse))
	v.b.Linear = v.b.Linear.Add(b.inverseMass.Mul(impulse))
}

// turn gives b the angular impulse onB, and a the opposite of onA.
func (v *pair) turn(a, b *side, onA, onB gen.Vec3) {
	v.a.Angular = v.a.Angular.Sub(a.inverseInertia.Apply(onA))
	v.b.Angular = v.b.Angular.Add(b.inverseInertia.Apply(onB))
}

// levers is the angular part of a row's Jacobian, with the spin that a unit
// impulse gives each body.
type levers struct{ a, b, spinA, spinB gen.Vec3 }

func leversOf(a, b *side, leverA, leverB gen.Vec3) levers {
	return levers{leverA, leverB, a.inverseInertia.Apply(leverA), b.inverseInertia.Apply(leverB)}
}

func (l *levers) inverseMass() gen.Value { return l.a.Dot(l.spinA).Add(l.b.Dot(l.spinB)) }

func (l *levers) rate(angularA, angularB gen.Vec3) gen.Value {
	return l.b.Dot(angularB).Sub(l.a.Dot(angularA))
}

func (l *levers) apply(v *pair, impulse gen.Value) {
	v.a.Angular = v.a.Angular.SubScaled(l.spinA, impulse)
	v.b.Angular = v.b.Angular.AddScaled(l.spinB, impulse)
}

// stop returns the new accumulated impulse of a row that can only push. While a
// gap is open the row allows the speed that just closes it. An overlap is pushed
// out softly, but an approach is stopped outright. The cap is on the speed of pushing,
// so the force can still grow with the depth.
func stop(impulse, speed, gap, mass, rate gen.Value, soft *softness, s *settings) gen.Value {
	open := gap.Greater(zero)
	giving := gap.Mul(gen.Select(open, s.perH, rate)).Mul(mass).Add(impulse.Mul(soft.leak).Unless(open))
	return impulse.Sub(giving.Max(mass.Mul(s.maxPush).Neg())).Sub(mass.Mul(speed)).Max(zero)
}

// settle is stop with no pushing out. It leaves an idle row with an open gap
// alone, so that an impact is not spread over two steps.
func settle(impulse, speed, gap, mass gen.Value, s *settings) gen.Value {
	mass = mass.Unless(gap.Greater(zero).And(impulse.LessEq(zero)))
	return impulse.Sub(mass.Mul(speed.Add(gap.Max(zero).Mul(s.perH)))).Max(zero)
}
