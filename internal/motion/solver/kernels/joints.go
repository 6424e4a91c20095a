package main

import (
	"math"

	"github.com/scree3d/scree/internal/base/kernel/gen"
)

// Joint is every kind of joint in one form, in world axes at the start of a step.
// It has a block of three linear rows and one of three angular rows, either of
// which may leave the axis free; a drive and two limits along or about the axis;
// and a cone. Its switches are 1 or 0.
type Joint struct {
	Setup                  JointSetup
	Linear, Angular, Drive Spring
	Forces                 JointForces
}

// JointSetup is where a joint stands and what it allows.
type JointSetup struct {
	ArmA, ArmB     gen.Vec3  `doc:"from each centre of mass to its anchor"`
	Gap            gen.Vec3  `doc:"from a's anchor to b's"`
	Reel           gen.Value `doc:"fastest that anchors which were torn apart close again"`
	FrameA, FrameB gen.Quat  `doc:"X is the axis"`
	Goal           gen.Quat  `doc:"where the angular block wants FrameB; it turns with a"`
	Spin           gen.Vec3  `doc:"the angular velocity that the angular block wants"`

	Slides gen.Value `doc:"the linear block leaves the axis free"`
	Hinged gen.Value `doc:"the angular block leaves the axis free"`
	Rod    gen.Value `doc:"the axis runs from anchor to anchor"`

	Target, Speed gen.Value `doc:"of the drive"`
	Low, High     gen.Value
	Swing         gen.Value
}

// Spring says how firmly rows hold. The zero Spring does not hold at all.
type Spring struct {
	Rate       gen.Value `doc:"speed asked for each unit of error"`
	Scale      gen.Value `doc:"share of the impulse that is applied"`
	Leak       gen.Value `doc:"share of the accumulated impulse that is given back"`
	Give       gen.Value `doc:"speed allowed for each unit of impulse; with any, the rows are not relaxed"`
	MaxImpulse gen.Value
}

// JointForces is the part of a Joint that the solver writes.
type JointForces struct {
	Rows     JointRows
	Position gen.Value `doc:"along or about the axis; an angle continues from the value given"`
	Force    gen.Vec3  `doc:"on b, of all rows together"`
	Torque   gen.Vec3  `doc:"on b, about its anchor"`
	_, _, _  gen.Value
}

// JointRows is the force or impulse of each row.
type JointRows struct {
	Linear, Angular         gen.Vec3
	Drive, Low, High, Swing gen.Value
}

// wrench is an impulse on b with its moments about both centres of mass.
type wrench struct{ impulse, aboutA, aboutB gen.Vec3 }

// The same fields, with a number for each lane.
type (
	setupLanes  JointSetup
	springLanes Spring
	rowLanes    JointRows
)

// jointBatch starts with all that a ball joint needs.
type jointBatch struct {
	a, b            side
	pending         wrench `doc:"what the impulses add under the new Jacobians"`
	armA, armB, gap gen.Vec3
	reeling         gen.Value `doc:"share of the linear block's spring that acts"`
	linearMass      gen.Sym3
	linear          springLanes
	impulses        rowLanes
	setup           setupLanes

	angular, drive springLanes
	turn           gen.Vec3 `doc:"error of the angular block"`
	angularMass    gen.Sym3
	axis           gen.Vec3 `doc:"linear part of the axial rows"`
	axisLevers     levers
	position       gen.Value
	limitMass      gen.Value
	limitRate      gen.Value
	driveMass      gen.Value
	curvature      gen.Value `doc:"of a rod's path"`
	coneLevers     levers
	coneGap        gen.Value
	coneMass       gen.Value
}

func prepareJoints(k *gen.Kernel) {
	l, j := declareLanes(k), gen.Streamed[jointBatch](k, "batches")
	joints, responses := gen.Table[Joint](k, "joints"), gen.Table[Response](k, "responses")
	shifts, s := gen.Table[Shift](k, "shifts"), gen.Scalars[settings](k, "s")

	a, b := responses.Gather(l.a), responses.Gather(l.b)
	gen.Store(&j.a, sideOf(a))
	gen.Store(&j.b, sideOf(b))
	joint := joints.Gather(l.item)
	gen.Store(&j.setup.ArmA, joint.Setup.ArmA)
	gen.Store(&j.setup.ArmB, joint.Setup.ArmB)
	gen.Store(&j.setup.Gap, joint.Setup.Gap)
	gen.Store(&j.setup.Reel, joint.Setup.Reel)
	gen.Store(&j.linear, springLanes(joint.Linear))
	gen.Store(&j.impulses, rowLanes(scaleRows(joint.Forces.Rows, s.h)))
	gen.Store(&j.position, joint.Forces.Position)
	k.IfAbove(l.framed, 0, func() {
		whole := joints.Gather(l.item)
		gen.Store(&j.limitRate, softened(&s.joint, a, b))
		gen.Store(&j.setup, setupLanes(whole.Setup))
		gen.Store(&j.angular, springLanes(whole.Angular))
		gen.Store(&j.drive, springLanes(whole.Drive))
	})
	j.measure(k, l, shifts.Gather(l.a), shifts.Gather(l.b), true)
	gen.Store(&j.pending, j.total(k, l))
}

func scaleRows(r JointRows, by gen.Value) JointRows {
	scale := func(v gen.Value) gen.Value { return v.Mul(by).Flush(negligible) }
	return JointRows{
		r.Linear.Scale(by).Flush(negligible), r.Angular.Scale(by).Flush(negligible),
		scale(r.Drive), scale(r.Low), scale(r.High), scale(r.Swing),
	}
}

// total returns what all rows together apply, under the present Jacobians.
func (j *jointBatch) total(k *gen.Kernel, l *lanes) wrench {
	i := &j.impulses
	w := wrench{i.Linear, j.armA.Cross(i.Linear).Add(i.Angular), j.armB.Cross(i.Linear).Add(i.Angular)}
	k.IfAbove(l.axial, 0, func() {
		sum := i.Drive.Add(i.Low).Sub(i.High)
		w = wrench{w.impulse.AddScaled(j.axis, sum), w.aboutA.AddScaled(j.axisLevers.a, sum), w.aboutB.AddScaled(j.axisLevers.b, sum)}
	}, &w)
	k.IfAbove(l.swing, 0, func() {
		w.aboutA, w.aboutB = w.aboutA.AddScaled(j.coneLevers.a, i.Swing), w.aboutB.AddScaled(j.coneLevers.b, i.Swing)
	}, &w)
	return w
}

// angleOf returns the angle of the rotation whose half angle has a sine and a
// cosine in this ratio. The cosine must not be negative.
func angleOf(sine, cosine gen.Value) gen.Value {
	// Halving twice brings the tangent under 0.42, where the series is good to 1e-7.
	tangent := sine.Mul(reciprocal(sine.Mul(sine).Add(cosine.Mul(cosine)).Sqrt().Add(cosine), gen.Const(negligible)))
	tangent = tangent.Div(tangent.Mul(tangent).Add(one).Sqrt().Add(one))
	square, sum := tangent.Mul(tangent).Neg(), gen.Const(8./13)
	for odd := float32(11); odd > 0; odd -= 2 {
		sum = sum.Mul(square).Add(gen.Const(8 / odd))
	}
	return sum.Mul(tangent)
}

// continued returns the angle that is equal to angle and nearest to near.
func continued(angle, near gen.Value) gen.Value {
	rounder := gen.Const(3 << 22) // adding it leaves no bits for a fraction
	turns := near.Sub(angle).Mul(gen.Const(1 / (2 * math.Pi))).Add(rounder).Sub(rounder)
	return angle.Add(turns.Mul(gen.Const(2 * math.Pi)))
}

func axisOf(q gen.Quat) gen.Vec3 {
	x, y, z := q.Y.Mul(q.Y).Add(q.Z.Mul(q.Z)), q.X.Mul(q.Y).Add(q.W.Mul(q.Z)), q.X.Mul(q.Z).Sub(q.W.Mul(q.Y))
	return gen.Vec3{X: one.Sub(x.Add(x)), Y: y.Add(y), Z: z.Add(z)}
}

// freed returns the mass of a block whose rows leave an axis free. A zero axis
// changes nothing.
func freed(mass gen.Sym3, axis gen.Vec3) gen.Sym3 {
	along := mass.Apply(axis)
	share := along.Scale(reciprocal(along.Dot(axis), zero)).Neg()
	return mass.Add(gen.Sym3{
		XX: along.X.Mul(share.X), XY: along.X.Mul(share.Y), XZ: along.X.Mul(share.Z),
		YY: along.Y.Mul(share.Y), YZ: along.Y.Mul(share.Z), ZZ: along.Z.Mul(share.Z),
	})
}

// responseAt returns the velocity that a unit impulse at the end of arm gives that point.
func responseAt(body *side, arm gen.Vec3) gen.Sym3 {
	m := body.inverseInertia
	column := func(a gen.Vec3, s gen.Value, b gen.Vec3, t gen.Value) gen.Vec3 {
		return a.Scale(s).SubScaled(b, t).Cross(arm)
	}
	mx, my, mz := gen.Vec3{X: m.XX, Y: m.XY, Z: m.XZ}, gen.Vec3{X: m.XY, Y: m.YY, Z: m.YZ}, gen.Vec3{X: m.XZ, Y: m.YZ, Z: m.ZZ}
	x, y, z := column(my, arm.Z, mz, arm.Y), column(mz, arm.X, mx, arm.Z), column(mx, arm.Y, my, arm.X)
	return gen.Sym3{
		XX: x.X.Add(body.inverseMass.X), XY: x.Y, XZ: x.Z,
		YY: y.Y.Add(body.inverseMass.Y), YZ: y.Z, ZZ: z.Z.Add(body.inverseMass.Z),
	}
}

// measure finds the errors, Jacobians and masses where the bodies now are.
func (j *jointBatch) measure(k *gen.Kernel, l *lanes, a, b Shift, first bool) {
	setup := &j.setup
	gen.Store(&j.armA, a.Rotation.Rotate(setup.ArmA))
	gen.Store(&j.armB, b.Rotation.Rotate(setup.ArmB))
	gen.Store(&j.gap, setup.Gap.Add(b.Move.Sub(a.Move)).Add(j.armB.Sub(setup.ArmB)).Sub(j.armA.Sub(setup.ArmA)))
	free := zeroVector
	k.IfAbove(l.framed, 0, func() { free = j.measureFrames(k, l, a, b) }, &free)

	gap, slides := j.gap, free.Dot(free).Greater(zero)
	weigh := func() gen.Sym3 {
		mass := invert(responseAt(&j.a, j.armA).Add(responseAt(&j.b, j.armB)), j.linear.Give)
		k.If(slides, func() {
			mass, gap = freed(mass, free), gap.SubScaled(free, free.Dot(gap))
			gen.Store(&j.impulses.Linear, j.impulses.Linear.SubScaled(free, free.Dot(j.impulses.Linear)))
		}, &mass, &gap)
		return mass
	}
	if first {
		gen.Store(&j.linearMass, weigh())
	} else { // The mass follows the arms, and a turn this slight changes that of even a needle by little.
		const slightTurn = 2e-4
		turnA, turnB := a.Rotation.Vector(), b.Rotation.Vector()
		turned := slides.Or(turnA.Dot(turnA).Max(turnB.Dot(turnB)).Greater(gen.Const(slightTurn * slightTurn / 4)))
		k.If(turned, func() { gen.Store(&j.linearMass, gen.Select(turned, weigh(), j.linearMass)) }, &gap)
	}
	gen.Store(&j.reeling, shrinkWithin(k, gap.Scale(j.linear.Rate), setup.Reel))
}

// measureFrames does the rows that a ball joint lacks, and returns the axis that the linear block leaves free, or zero.
func (j *jointBatch) measureFrames(k *gen.Kernel, l *lanes, a, b Shift) (free gen.Vec3) {
	setup := &j.setup
	gen.Store(&j.armA, j.armA.AddScaled(j.gap, setup.Slides))
	frameA, frameB := a.Rotation.Mul(setup.FrameA), b.Rotation.Mul(setup.FrameB)
	axisA, axisB := axisOf(frameA), axisOf(frameB)
	free = axisA.Scale(setup.Slides)

	k.IfAbove(l.angular, 0, func() {
		off := frameB.Mul(a.Rotation.Mul(setup.Goal).Conjugate())
		turn := off.Vector().Scale(gen.Select(off.W.Less(zero), gen.Const(-2), gen.Const(2)))
		gen.Store(&j.turn, gen.Select(setup.Hinged.Greater(zero), axisA.Cross(axisB), turn))
		free := axisA.Scale(setup.Hinged)
		gen.Store(&j.angularMass, freed(invert(j.a.inverseInertia.Add(j.b.inverseInertia), j.angular.Give), free))
		gen.Store(&j.impulses.Angular, j.impulses.Angular.SubScaled(free, free.Dot(j.impulses.Angular)))
	})

	relative := frameA.Conjugate().Mul(frameB)
	twist := angleOf(gen.Select(relative.W.Less(zero), relative.X.Neg(), relative.X), relative.W.Abs())
	length := j.gap.Length()
	rod, slides := setup.Rod.Greater(zero), setup.Slides.Greater(zero)
	twists := setup.Hinged.Greater(zero).Or(setup.Swing.Less(gen.Const(2 * math.Pi)))
	gen.Store(&j.position, gen.Select(rod, length, gen.Select(slides, axisA.Dot(j.gap), gen.Select(twists, continued(twist, j.position), j.position))))

	k.IfAbove(l.axial, 0, func() {
		gen.Store(&j.curvature, reciprocal(length, gen.Const(1e-6)).Where(rod))
		gen.Store(&j.axis, free.AddScaled(j.gap, j.curvature))
		// Twist has no direction at a half turn of swing; the floor keeps it finite there.
		about := axisA.Add(axisB).Scale(one.Div(axisA.Dot(axisB).Add(one).Max(gen.Const(0.05))).Unless(rod.Or(slides)))
		gen.Store(&j.axisLevers, leversOf(&j.a, &j.b, j.armA.Cross(j.axis).Add(about), j.armB.Cross(j.axis).Add(about)))
		inverse := j.a.inverseMass.Add(j.b.inverseMass).Mul(j.axis).Dot(j.axis).Add(j.axisLevers.inverseMass())
		gen.Store(&j.limitMass, reciprocal(inverse, gen.Const(negligible)))
		gen.Store(&j.driveMass, reciprocal(inverse.Add(j.drive.Give), gen.Const(negligible)))
	})
	k.IfAbove(l.swing, 0, func() {
		leg := func(p, q gen.Value) gen.Value { return p.Mul(p).Add(q.Mul(q)).Sqrt() }
		gen.Store(&j.coneGap, setup.Swing.Sub(angleOf(leg(relative.Y, relative.Z), leg(relative.X, relative.W))))
		inwards := axisB.Cross(axisA)
		inwards = inwards.Scale(reciprocal(inwards.Length(), gen.Const(1e-6)))
		gen.Store(&j.coneLevers, leversOf(&j.a, &j.b, inwards, inwards))
		gen.Store(&j.coneMass, reciprocal(j.coneLevers.inverseMass(), gen.Const(negligible)))
	})
	return free
}

func (j *jointBatch) applyPending(v *pair) {
	v.push(&j.a, &j.b, j.pending.impulse)
	v.turn(&j.a, &j.b, j.pending.aboutA, j.pending.aboutB)
}

func warmJoints(k *gen.Kernel) {
	l, j := declareLanes(k), gen.Streamed[jointBatch](k, "batches")
	velocities, s := gen.Table[Velocity](k, "velocities"), gen.Scalars[settings](k, "s")
	v := gatherPair(velocities, l)
	j.applyPending(&v)
	gen.Store(&j.pending, wrench{zeroVector, zeroVector, zeroVector})
	v.scatter(velocities, l, s)
}

func finishJoints(k *gen.Kernel) {
	l, j, r := declareLanes(k), gen.Streamed[jointBatch](k, "batches"), gen.Batches[report](k, "reports")
	joints, s := gen.Table[Joint](k, "joints"), gen.Scalars[settings](k, "s")
	w := j.total(k, l)
	force := w.impulse.Scale(s.perH)
	joints.ScatterFrom(s.firstItem, l.item, Joint{Forces: JointForces{
		Rows:     scaleRows(JointRows(j.impulses), s.perH),
		Position: j.position,
		Force:    force,
		Torque:   w.aboutB.Sub(j.armB.Cross(w.impulse)).Scale(s.perH),
	}})
	gen.Store(&r.load, force.Mul(j.a.inverseMass.Add(j.b.inverseMass)).Length())
}
