package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

const maxPoints = 4

// Manifold is up to four contact points that share a normal, in world axes. It lasts
// from step to step, and the solver keeps its gaps and forces up to date.
type Manifold struct {
	Normal      gen.Vec3 `doc:"from a to b"`
	Friction    gen.Value
	Offset      gen.Vec3 `doc:"from a's centre of mass to b's"`
	Restitution gen.Value
	Surface     gen.Vec3  `doc:"velocity of a's surface relative to b's, as on a conveyor"`
	Rolling     gen.Value `doc:"torque against rolling for each unit of normal force"`
	Arms        [maxPoints]Arm
	Gaps        [maxPoints]gen.Value `doc:"NoGap for a point that is not in use"`
	Forces      [maxPoints]gen.Value
	Grip        gen.Vec3  `doc:"force of friction"`
	Twist       gen.Value `doc:"torque of friction"`
	Roll        gen.Vec3  `doc:"torque against rolling"`
	Touching    gen.Value `doc:"1 or 0"`
}

// Arm leads from b's centre of mass to a contact point.
type Arm struct {
	To    gen.Vec3
	Spare gen.Value `doc:"holds one of the manifold's own numbers; see its methods"`
}

type contactPoint struct {
	levers       levers
	mass         gen.Value
	gap, impulse gen.Value
	firstGap     gen.Value
	reach        gen.Value `doc:"distance from the centre of friction"`
	total        gen.Value `doc:"impulse of the whole step"`
}

// A batch of contacts lies in three tables, by how often each part is read. A large pile is
// limited by memory, and the processor fetches what lies between the parts that are used.

// contactBatch is what every pass reads.
type contactBatch struct {
	inverseMass [2]gen.Vec3
	normal      gen.Vec3
	normalMass  gen.Value `doc:"inverse, without rotation"`
	rate        gen.Value
	knee        gen.Value `doc:"depth beyond which the contact is four times as stiff"`
	most        gen.Value `doc:"impulse of one point in a substep"`
	firstPoint  contactPoint
	_           gen.Value
}

// frictionBatch applies friction once for a manifold, at its centre and about its
// normal, which takes three rows in place of eight.
type frictionBatch struct {
	inverseInertia   [2]gen.Sym3
	friction         gen.Value
	armA, armB       gen.Vec3
	tangent          [2]gen.Vec3
	surface, grip    [2]gen.Value
	gripMass         [3]gen.Value `doc:"xx, xy and yy"`
	slideMass        gen.Value
	twist, twistMass gen.Value
	twistSpinA       gen.Vec3
	twistSpinB       gen.Vec3
	_                gen.Value
}

// extraBatch is what few batches need, or few passes.
type extraBatch struct {
	slack, wereTouching gen.Value
	closing             [maxPoints]gen.Value `doc:"speed at the start of the step"`
	laterPoints         [maxPoints - 1]contactPoint
	rolling             gen.Value
	roll                gen.Vec3
	rollMass            gen.Sym3
}

// contacts is the three parts of a batch together.
type contacts struct {
	*contactBatch
	*frictionBatch
	*extraBatch
	points [maxPoints]*contactPoint
	a, b   side
}

func declareContacts(k *gen.Kernel) *contacts {
	c := &contacts{
		contactBatch:  gen.Streamed[contactBatch](k, "contacts"),
		frictionBatch: gen.Streamed[frictionBatch](k, "frictions"),
		extraBatch:    gen.Streamed[extraBatch](k, "extras"),
	}
	c.points = [maxPoints]*contactPoint{&c.firstPoint, &c.laterPoints[0], &c.laterPoints[1], &c.laterPoints[2]}
	c.readSides()
	return c
}

func (c *contacts) readSides() {
	c.a, c.b = side{c.inverseMass[0], c.inverseInertia[0]}, side{c.inverseMass[1], c.inverseInertia[1]}
}

// eachPoint runs body for each point that some lane uses.
func eachPoint(k *gen.Kernel, l *lanes, body func(i int), variables ...any) {
	var from func(i int)
	from = func(i int) {
		body(i)
		if i+1 < maxPoints {
			k.IfAbove(l.points, i+1, func() { from(i + 1) }, variables...)
		}
	}
	from(0)
}

func eachPointBackwards(k *gen.Kernel, l *lanes, body func(i int), variables ...any) {
	for i := maxPoints - 1; i > 0; i-- {
		k.IfAbove(l.points, i, func() { body(i) }, variables...)
	}
	body(0)
}

// tangentsOf returns two unit vectors across a unit normal, without a branch.
func tangentsOf(n gen.Vec3) [2]gen.Vec3 {
	sign := gen.Select(n.Z.Less(zero), one.Neg(), one)
	fold := one.Div(sign.Add(n.Z)).Neg()
	mixed := n.X.Mul(n.Y).Mul(fold)
	return [2]gen.Vec3{
		{X: one.Add(sign.Mul(n.X).Mul(n.X).Mul(fold)), Y: sign.Mul(mixed), Z: sign.Mul(n.X).Neg()},
		{X: mixed, Y: sign.Add(n.Y.Mul(n.Y).Mul(fold)), Z: n.Y.Neg()},
	}
}

func prepareContacts(k *gen.Kernel) {
	l, c := declareLanes(k), declareContacts(k)
	manifolds := gen.Table[Manifold](k, "manifolds")
	responses, velocities := gen.Table[Response](k, "responses"), gen.Table[Velocity](k, "velocities")
	s := gen.Scalars[settings](k, "s")

	a, b := responses.Gather(l.a), responses.Gather(l.b)
	gen.Store(&c.inverseMass, [2]gen.Vec3{a.InverseMass, b.InverseMass})
	gen.Store(&c.inverseInertia, [2]gen.Sym3{a.InverseInertia, b.InverseInertia})
	c.readSides()
	gen.Store(&c.rate, softened(&s.contact, a, b))
	p := manifolds.Gather(l.item)
	gen.Store(&c.normal, p.Normal)
	gen.Store(&c.friction, p.Friction)
	gen.Store(&c.slack, p.Arms[0].Spare)
	gen.Store(&c.most, p.Arms[1].Spare.Mul(s.substepShare))
	gen.Store(&c.wereTouching, p.Touching)
	// A corner at the bottom of a pile would otherwise be pressed well into the ground.
	yielding := c.a.inverseMass.X.Add(c.a.inverseMass.Y).Add(c.a.inverseMass.Z).Greater(zero)
	gen.Store(&c.knee, gen.Select(yielding, gen.Const(1e9), c.slack.Mul(gen.Const(2))))
	inverseMass := c.a.inverseMass.Add(c.b.inverseMass)
	gen.Store(&c.normalMass, inverseMass.Mul(c.normal).Dot(c.normal))
	// Along a locked axis, what is left of the inverse mass is rounding.
	least := inverseMass.X.Add(inverseMass.Y).Add(inverseMass.Z).Mul(gen.Const(slack))

	// Friction acts amid the points that touch, not those that only might.
	nearest := p.Gaps[0].Min(p.Gaps[1]).Min(p.Gaps[2].Min(p.Gaps[3]))
	centre, weights := zeroVector, zero
	for i := range maxPoints {
		weight := c.slack.Sub(p.Gaps[i].Sub(nearest)).Max(zero)
		centre, weights = centre.AddScaled(p.Arms[i].To, weight), weights.Add(weight)
	}
	gen.Store(&c.armB, centre.Scale(reciprocal(weights, zero)))
	gen.Store(&c.armA, c.armB.Add(p.Offset))

	v := gatherPair(velocities, l)
	opening := c.normal.Dot(v.b.Linear.Sub(v.a.Linear))
	eachPoint(k, l, func(i int) {
		point, arm := c.points[i], p.Arms[i].To
		gen.Store(&point.levers, leversOf(&c.a, &c.b, arm.Add(p.Offset).Cross(c.normal), arm.Cross(c.normal)))
		gen.Store(&point.mass, reciprocal(c.normalMass.Add(point.levers.inverseMass()), least))
		gen.Store(&point.gap, p.Gaps[i])
		gen.Store(&point.firstGap, p.Gaps[i])
		gen.Store(&point.impulse, p.Forces[i].Mul(s.h))
		gen.Store(&point.reach, arm.Sub(c.armB).Length())
		gen.Store(&point.total, zero)
		gen.Store(&c.closing[i], opening.Add(point.levers.rate(v.a.Angular, v.b.Angular)).Neg())
	})

	prepareFriction(c, &p, inverseMass, s)
	k.IfAbove(l.rolling, 0, func() {
		gen.Store(&c.rolling, p.Rolling)
		gen.Store(&c.roll, p.Roll.Scale(s.h))
		gen.Store(&c.rollMass, invert(c.a.inverseInertia.Add(c.b.inverseInertia), zero))
	})
}

func prepareFriction(c *contacts, p *Manifold, inverseMass gen.Vec3, s *settings) {
	gen.Store(&c.tangent, tangentsOf(c.normal))
	var rows [2]levers
	for i, tangent := range c.tangent {
		gen.Store(&c.grip[i], p.Grip.Dot(tangent).Mul(s.h))
		gen.Store(&c.surface[i], p.Surface.Dot(tangent))
		rows[i] = leversOf(&c.a, &c.b, c.armA.Cross(tangent), c.armB.Cross(tangent))
	}
	coupling := func(i, j int) gen.Value {
		return inverseMass.Mul(c.tangent[i]).Dot(c.tangent[j]).Add(rows[i].a.Dot(rows[j].spinA)).Add(rows[i].b.Dot(rows[j].spinB))
	}
	xx, xy, yy := coupling(0, 0), coupling(0, 1), coupling(1, 1)
	extra := xx.Add(yy).Mul(gen.Const(slack))
	first := reciprocal(xx.Add(extra), zero)
	ratio := xy.Mul(first)
	second := reciprocal(yy.Add(extra).Sub(ratio.Mul(xy)), zero)
	gen.Store(&c.gripMass, [3]gen.Value{first.Add(ratio.Mul(ratio).Mul(second)), ratio.Mul(second).Neg(), second})
	gen.Store(&c.slideMass, reciprocal(xx.Max(yy).Add(xy.Abs()), zero))

	gen.Store(&c.twist, p.Twist.Mul(s.h))
	gen.Store(&c.twistSpinA, c.a.inverseInertia.Apply(c.normal))
	gen.Store(&c.twistSpinB, c.b.inverseInertia.Apply(c.normal))
	spin := c.twistSpinA.Add(c.twistSpinB)
	gen.Store(&c.twistMass, reciprocal(spin.Dot(c.normal), spin.Abs().Dot(gen.ConstVec3(slack, slack, slack))))
}

func warmContacts(k *gen.Kernel) {
	l, c := declareLanes(k), declareContacts(k)
	velocities, s := gen.Table[Velocity](k, "velocities"), gen.Scalars[settings](k, "s")

	v, sum := gatherPair(velocities, l), zero
	eachPoint(k, l, func(i int) {
		c.points[i].levers.apply(&v, c.points[i].impulse)
		sum = sum.Add(c.points[i].impulse)
	}, &v.a.Angular, &v.b.Angular, &sum)
	grip := c.tangent[0].Scale(c.grip[0]).AddScaled(c.tangent[1], c.grip[1])
	v.push(&c.a, &c.b, grip.AddScaled(c.normal, sum))
	twist := c.normal.Scale(c.twist)
	v.turn(&c.a, &c.b, c.armA.Cross(grip).Add(twist), c.armB.Cross(grip).Add(twist))
	k.IfAbove(l.rolling, 0, func() { v.turn(&c.a, &c.b, c.roll, c.roll) }, &v.a.Angular, &v.b.Angular)
	v.scatter(velocities, l, s)
}

// Gaps follow the bodies to first order, along the Jacobians. That is cheaper than
// turning the arms, and right for a ball, whose point of contact does not turn with it.
func solveContacts(k *gen.Kernel, relax bool) {
	l, c := declareLanes(k), declareContacts(k)
	velocities := gen.Table[Velocity](k, "velocities")
	if relax {
		shifts := gen.Table[Shift](k, "shifts")
		a, b := shifts.Gather(l.a), shifts.Gather(l.b)
		opened := c.normal.Dot(b.Move.Sub(a.Move))
		eachPoint(k, l, func(i int) {
			point := c.points[i]
			gen.Store(&point.gap, point.firstGap.Add(opened.Add(point.levers.rate(a.Turn, b.Turn))))
		})
	}
	s := gen.Scalars[settings](k, "s")

	v := gatherPair(velocities, l)
	opening := c.normal.Dot(v.b.Linear.Sub(v.a.Linear))
	added, pressing, leverage := zero, zero, zero
	inOrder := eachPoint
	if relax { // or the first point would always take more than its share, and tip the body
		inOrder = eachPointBackwards
	}
	inOrder(k, l, func(i int) {
		point := c.points[i]
		speed := opening.Add(added.Mul(c.normalMass)).Add(point.levers.rate(v.a.Angular, v.b.Angular))
		var impulse gen.Value
		if relax {
			impulse = settle(point.impulse, speed, point.gap, point.mass, s).Min(c.most)
			gen.Store(&point.total, point.total.Add(impulse))
		} else {
			gap := point.gap.Add(point.gap.Add(c.knee).Min(zero).Mul(gen.Const(3)))
			impulse = stop(point.impulse, speed, gap, point.mass, c.rate, &s.contact, s).Min(c.most)
		}
		change := impulse.Sub(point.impulse)
		gen.Store(&point.impulse, impulse)
		point.levers.apply(&v, change)
		added, pressing, leverage = added.Add(change), pressing.Add(impulse), leverage.Add(impulse.Mul(point.reach))
	}, &v.a.Angular, &v.b.Angular, &added, &pressing, &leverage)
	v.push(&c.a, &c.b, c.normal.Scale(added))

	rub := func() {
		k.IfAbove(l.rolling, 0, func() { resistRolling(c, &v, pressing) }, &v.a.Angular, &v.b.Angular)
		resistTwisting(c, &v, leverage)
		resistSliding(c, &v, pressing)
	}
	if relax {
		rub()
	} else { // Friction in every pass makes a large pile flutter, and with none here a new contact slips.
		k.IfAbove(s.firstSubstep, 0, rub, v.variables()...)
	}
	v.scatter(velocities, l, s)
}

func resistRolling(c *contacts, v *pair, pressing gen.Value) {
	roll := c.roll.Sub(c.rollMass.Apply(v.spin()))
	roll = roll.Scale(shrinkTo(roll.Length(), c.rolling.Mul(pressing))).Where(c.rolling.Greater(zero))
	change := roll.Sub(c.roll)
	gen.Store(&c.roll, roll)
	v.turn(&c.a, &c.b, change, change)
}

func resistTwisting(c *contacts, v *pair, leverage gen.Value) {
	limit := c.friction.Mul(leverage)
	twist := c.twist.Sub(c.twistMass.Mul(c.normal.Dot(v.spin()))).Clamp(limit.Neg(), limit)
	change := twist.Sub(c.twist)
	gen.Store(&c.twist, twist)
	v.a.Angular = v.a.Angular.SubScaled(c.twistSpinA, change)
	v.b.Angular = v.b.Angular.AddScaled(c.twistSpinB, change)
}

// resistSliding sticks if friction allows. If not, it steps by a mass that is the
// same in every direction, so that friction ends up straight against the slip.
func resistSliding(c *contacts, v *pair, pressing gen.Value) {
	relative := v.at(c.armA, c.armB)
	x, y := relative.Dot(c.tangent[0]).Sub(c.surface[0]), relative.Dot(c.tangent[1]).Sub(c.surface[1])
	length := func(g [2]gen.Value) gen.Value { return g[0].Mul(g[0]).Add(g[1].Mul(g[1])).Sqrt() }
	limit := c.friction.Mul(pressing)
	stuck := [2]gen.Value{
		c.grip[0].Sub(c.gripMass[0].Mul(x).Add(c.gripMass[1].Mul(y))),
		c.grip[1].Sub(c.gripMass[1].Mul(x).Add(c.gripMass[2].Mul(y))),
	}
	sliding := [2]gen.Value{c.grip[0].Sub(c.slideMass.Mul(x)), c.grip[1].Sub(c.slideMass.Mul(y))}
	shrink := shrinkTo(length(sliding), limit)
	grip := gen.Select(length(stuck).Less(limit), stuck, [2]gen.Value{sliding[0].Mul(shrink), sliding[1].Mul(shrink)})
	change := c.tangent[0].Scale(grip[0].Sub(c.grip[0])).AddScaled(c.tangent[1], grip[1].Sub(c.grip[1]))
	gen.Store(&c.grip, grip)
	v.push(&c.a, &c.b, change)
	v.turn(&c.a, &c.b, c.armA.Cross(change), c.armB.Cross(change))
}

// bounceRounds lets the points of a face that lands flat agree on their shares.
const bounceRounds = 6

// bounceContacts runs after the last substep, when an impact has been stopped dead.
// The speed of impact is the speed at the start of the step, plus what the fall
// across the gap added, so that a full bounce keeps the energy.
func bounceContacts(k *gen.Kernel) {
	l, c := declareLanes(k), declareContacts(k)
	manifolds, pushes := gen.Table[Manifold](k, "manifolds"), gen.Table[Push](k, "pushes")
	velocities, s := gen.Table[Velocity](k, "velocities"), gen.Scalars[settings](k, "s")

	restitution := manifolds.Gather(l.item).Restitution
	falling := c.normal.Dot(pushes.Gather(l.a).Linear.Sub(pushes.Gather(l.b).Linear))
	targets := [maxPoints]gen.Value{zero, zero, zero, zero}
	eachPoint(k, l, func(i int) {
		point := c.points[i]
		impact := c.closing[i].Mul(c.closing[i]).Add(falling.Add(falling).Mul(point.firstGap.Sub(point.gap))).Max(zero).Sqrt()
		struck := point.total.Greater(zero).And(c.closing[i].Greater(zero)).And(impact.Greater(s.bounceSpeed))
		targets[i] = restitution.Mul(impact).Where(struck)
	}, &targets)

	k.If(targets[0].Add(targets[1]).Add(targets[2]).Add(targets[3]).Greater(zero), func() {
		v, added := gatherPair(velocities, l), zero
		opening := c.normal.Dot(v.b.Linear.Sub(v.a.Linear))
		impulses := [maxPoints]gen.Value{zero, zero, zero, zero}
		for range bounceRounds {
			eachPoint(k, l, func(i int) {
				point := c.points[i]
				speed := opening.Add(added.Mul(c.normalMass)).Add(point.levers.rate(v.a.Angular, v.b.Angular))
				impulse := impulses[i].Add(point.mass.Mul(targets[i].Sub(speed))).Min(c.most.Div(s.substepShare).Sub(point.total)).Max(zero).Where(targets[i].Greater(zero))
				change := impulse.Sub(impulses[i])
				point.levers.apply(&v, change)
				impulses[i], added = impulse, added.Add(change)
			}, &v.a.Angular, &v.b.Angular, &added, &impulses)
		}
		eachPoint(k, l, func(i int) { gen.Store(&c.points[i].total, c.points[i].total.Add(impulses[i])) })
		v.push(&c.a, &c.b, c.normal.Scale(added))
		v.scatter(velocities, l, s)
	})
}

func finishContacts(k *gen.Kernel) {
	l, r, c := declareLanes(k), gen.Batches[report](k, "reports"), declareContacts(k)
	manifolds, s := gen.Table[Manifold](k, "manifolds"), gen.Scalars[settings](k, "s")

	noGap := gen.Const(1e9)
	p := Manifold{
		Gaps:   [maxPoints]gen.Value{noGap, noGap, noGap, noGap},
		Forces: [maxPoints]gen.Value{zero, zero, zero, zero},
		Roll:   zeroVector,
	}
	total, closing := zero, zero
	eachPoint(k, l, func(i int) {
		point := c.points[i]
		p.Gaps[i] = gen.Select(point.firstGap.Less(noGap), point.gap, noGap)
		p.Forces[i] = point.impulse.Mul(s.perH)
		total = total.Add(point.total)
		closing = closing.Max(c.closing[i].Where(point.total.Greater(zero)))
	}, &p.Gaps, &p.Forces, &total, &closing)
	k.IfAbove(l.rolling, 0, func() { p.Roll = c.roll.Scale(s.perH).Flush(negligible) }, &p.Roll)
	p.Grip = c.tangent[0].Scale(c.grip[0]).AddScaled(c.tangent[1], c.grip[1]).Scale(s.perH).Flush(negligible)
	p.Twist = c.twist.Mul(s.perH).Flush(negligible)

	// A touch begins when the gap closes and ends when it passes the slack, so it does not flicker.
	nearest := p.Gaps[0].Min(p.Gaps[1]).Min(p.Gaps[2].Min(p.Gaps[3]))
	p.Touching = one.Where(total.Greater(zero).Or(nearest.LessEq(c.slack.Mul(c.wereTouching))))
	manifolds.ScatterFrom(s.firstItem, l.item, p)

	gen.Store(&r.load, p.Forces[0].Add(p.Forces[1]).Add(p.Forces[2]).Add(p.Forces[3]).Mul(c.normalMass))
	gen.Store(&r.impulse, total)
	gen.Store(&r.speed, closing)
	k.StoreBits(r.changed, p.Touching.Equal(c.wereTouching).Not())
	k.StoreBits(r.hit, closing.Greater(s.hitSpeed))
}
