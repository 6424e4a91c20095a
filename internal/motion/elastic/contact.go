package elastic

import "github.com/scree3d/scree/geom"

// A site is a point of a soft body: a vertex, or a blend of an edge's or a triangle's.
type site struct {
	body     *Body
	count    int32
	vertices [3]int32
	weights  [3]float64
}

func vertexSite(b *Body, vertex int32) site {
	return site{body: b, count: 1, vertices: [3]int32{vertex}, weights: [3]float64{1}}
}

// blendSite returns the site with weights u and v on the second and third corners, less the corners of no weight.
func blendSite(b *Body, corners [3]int32, u, v float64) site {
	s := site{body: b}
	for k, weight := range [3]float64{1 - u - v, u, v} {
		const negligible = 1e-6
		switch {
		case weight < negligible:
		case s.count > 0 && s.vertices[s.count-1] == corners[k]:
			s.weights[s.count-1] += weight
		default:
			s.vertices[s.count], s.weights[s.count] = corners[k], weight
			s.count++
		}
	}
	var sum float64
	for _, weight := range s.weights {
		sum += weight
	}
	for k := range s.weights {
		s.weights[k] /= sum
	}
	return s
}

func (s *site) blend(values []geom.Vec3) geom.Vec3 {
	// Measured from the first vertex, so that weights that sum to one only nearly do no harm far from the origin.
	first := values[s.vertices[0]]
	sum := first
	for k := int32(1); k < s.count; k++ {
		sum = sum.AddScaled(values[s.vertices[k]].Sub(first), s.weights[k])
	}
	return sum
}

// A contact keeps a site off another, or off a rigid body.
type contact struct {
	a, b     site
	link     *Link     // nil if b is a site
	arm      geom.Vec3 // from the rigid body's centre
	normal   geom.Vec3 // towards a
	gap      float64   // at the start of the step, less the thickness
	friction float64
	backing  backing
	source

	// While it sticks, slip is measured from where it stuck. Measured afresh in each substep,
	// what other contacts do to the same vertices would add up to a creep.
	stuck  bool
	anchor geom.Vec3

	// In this substep the other side was given -push, and the site sitePush. Hard says that the site could not give way.
	push, sitePush geom.Vec3
	hard           bool
}

// An overlap is undone by this share a step, and no faster than this speed.
const (
	recoveryShare = 0.25
	recoverySpeed = 0.5
)

// allowance returns how far a contact may close in a step, and how far it must open.
func allowance(gap, dt float64) (closing, opening float64) {
	if gap >= 0 {
		return gap, 0
	}
	return 0, min(-gap*recoveryShare, recoverySpeed*dt)
}

// approach finds when in the step, from 0 to 1, two moving features are best
// described by a plane. The plane between them at the start would also stop what
// only passes by; so it moves on to where that plane would be crossed, and asks
// again. Probe returns the gap at a time and how far it would close in a step.
func approach(thickness float64, probe func(when float64) (gap, closing float64)) {
	const tries = 6
	when := 0.0
	for range tries {
		gap, closing := probe(when)
		// Aiming a little inside the shell lets something that slides along it get past a seam.
		ahead := gap + float64(thickness/4)
		if gap < -thickness/8 || when == 0 && gap < thickness/4 || closing <= 0 || ahead >= closing*(1-when) {
			return
		}
		when += ahead / closing
	}
}

// motion returns how far the site has moved in the step and in this substep, and its inverse mass.
func (s *site) motion() (offset, last geom.Vec3, mobility float64) {
	l := &s.body.lanes
	for k, v := range s.vertices[:s.count] {
		at := s.body.stack.at[v]
		p, weight := &l.points[at], s.weights[k]
		now := wide(p.offset)
		offset = offset.AddScaled(now, weight)
		last = last.AddScaled(now.Sub(wide(l.before[at].offset)), weight)
		mobility += float64(weight * weight * float64(p.inverseMass))
	}
	return offset, last, mobility
}

func (s *site) push(moment geom.Vec3) {
	for k, v := range s.vertices[:s.count] {
		p := &s.body.lanes.points[s.body.stack.at[v]]
		p.offset = narrow(wide(p.offset).AddScaled(moment, s.weights[k]*float64(p.inverseMass)))
	}
}

// A site that is nearly all pin would have to throw its free vertices far to move at all.
const leastFreeShare = 0.1

func (s *site) movable() bool {
	var free float64
	for k, v := range s.vertices[:s.count] {
		if s.body.inverseMass[v] > 0 {
			free += s.weights[k]
		}
	}
	return free > leastFreeShare
}

func tangent(v, normal geom.Vec3) geom.Vec3 { return v.AddScaled(normal, -v.Dot(normal)) }

// An instant is the substep that is stride of the step long and ends at share of it.
type instant struct{ share, stride, dt float64 }

// depth returns how far into a contact with a gap an offset along its normal goes.
func (m *instant) depth(gap, offset float64) float64 {
	closing, opening := allowance(gap, m.dt)
	return float64(opening*m.share) - closing - offset
}

// otherSide is site.motion for what the contact's first site touches. The mobility leaves out a rigid body's.
func (c *contact) otherSide(now *instant) (offset, last geom.Vec3, mobility float64) {
	if c.link == nil {
		return c.b.motion()
	}
	p := c.link.Proxy
	if !p.Dynamic {
		path := p.path(c.arm).Add(c.belt(now.dt))
		return path.Scale(now.share), path.Scale(now.stride), 0
	}
	offset, last = p.linear.offset.Add(p.angular.offset.Cross(c.arm)), p.linear.stride.Add(p.angular.stride.Cross(c.arm))
	belt := c.belt(now.dt)
	return offset.AddScaled(belt, now.share), last.AddScaled(belt, now.stride), 0
}

// belt returns how far the rigid body's surface slides by itself in the step.
func (c *contact) belt(dt float64) geom.Vec3 {
	return tangent(c.link.Proxy.SurfaceVelocity, c.normal).Scale(dt)
}

// resistance returns the push that undoes a depth and as much of a slip as friction can, and whether that is all of it.
func (c *contact) resistance(pressure float64, slip geom.Vec3, mobility float64) (push geom.Vec3, sticks bool) {
	push, slip = c.normal.Scale(pressure), tangent(slip, c.normal)
	distance := slip.Len()
	if distance == 0 || c.friction == 0 {
		return push, c.friction > 0
	}
	direction := slip.Scale(1 / distance)
	needed, most := distance/(mobility+c.rigidMobility(direction)), c.friction*pressure
	return push.AddScaled(direction, -min(needed, most)), needed <= most
}

func (c *contact) rigidMobility(direction geom.Vec3) float64 {
	if c.link == nil || !c.link.Proxy.Dynamic {
		return 0
	}
	return c.link.Proxy.mobility(c.arm, direction)
}

func (c *contact) apply(push, sitePush geom.Vec3) {
	c.push, c.sitePush = push, sitePush
	c.a.push(sitePush)
	if c.link == nil {
		c.b.push(push.Neg())
	} else if c.link.Proxy.Dynamic {
		c.link.push(c.arm, push.Neg())
	}
}

// project solves the contact in one substep.
func (c *contact) project(now *instant) { c.solve(now, geom.Vec3{}) }

// solve takes the other side to be further by bias than it is.
func (c *contact) solve(now *instant, bias geom.Vec3) {
	c.push, c.sitePush = geom.Vec3{}, geom.Vec3{}
	offset, last, mobility := c.a.motion()
	otherOffset, otherLast, otherMobility := c.otherSide(now)
	apart := offset.Sub(otherOffset)
	if !c.stuck || c.hard {
		c.anchor = apart.Sub(last).Add(otherLast)
	}
	otherOffset, apart = otherOffset.Add(bias), apart.Sub(bias)
	if c.backed() && mobility > 0 && c.squeeze(now, offset, last, otherOffset, mobility) {
		return
	}
	mobility += otherMobility
	depth := now.depth(c.gap, apart.Dot(c.normal)+c.shift)
	if depth <= 0 {
		c.stuck = c.stuck && depth > -c.a.body.Thickness*looseShare
		return
	}
	if across := mobility + c.rigidMobility(c.normal); across > 0 {
		var push geom.Vec3
		push, c.stuck = c.resistance(depth/across, apart.Sub(c.anchor), mobility)
		c.apply(push, push)
		c.hard = c.hard || c.link != nil && mobility < across/2
	}
}

// reproject takes back the contact's push and solves it again. It returns the square of the change, and of the push.
func (c *contact) reproject(now *instant) (change, size float64) {
	old, bias := c.push, geom.Vec3{}
	if old != (geom.Vec3{}) {
		c.apply(old.Neg(), c.sitePush.Neg())
		bias = c.crossTalk(old)
	}
	c.solve(now, bias)
	return c.push.DistSq(old), c.push.LenSq()
}

// crossTalk returns the part of a rigid body's response to a push that resistance leaves
// out: friction turns the body and so changes the gap, and pressure changes the slip.
func (c *contact) crossTalk(push geom.Vec3) geom.Vec3 {
	if !c.link.Proxy.Dynamic {
		return geom.Vec3{}
	}
	friction := tangent(push, c.normal)
	modelled := push.Sub(friction).Scale(c.rigidMobility(c.normal)).AddScaled(friction, c.rigidMobility(friction.Unit()))
	return modelled.Sub(c.link.Proxy.response(c.arm, push))
}

// A contact that has opened by this share of the thickness has let go.
const looseShare = 0.05

// A backing is a fixed plane behind a site that a dynamic body presses on, as a table is behind a tablecloth.
type backing struct {
	touch *touch // of one of the site's vertices
	gap   float64
}

func (c *contact) backed() bool {
	const opposed = -0.7 // a cosine
	return c.backing.touch != nil && c.backing.touch.normal.Dot(c.normal) < opposed
}

// squeeze solves a contact whose site is pressed against its backing, and reports whether it is.
//
// Taking turns at the two contacts would pass on no more than the light site's own momentum, and
// a heavy body would sink through. So the site is put on the plane, which bears the whole load.
func (c *contact) squeeze(now *instant, offset, last, otherOffset geom.Vec3, mobility float64) bool {
	t := c.backing.touch
	ground := t.link.Proxy
	path := ground.path(t.point.Sub(ground.center))
	sunk := now.depth(c.backing.gap, offset.AddScaled(path, -now.share).Dot(t.normal))
	skid := tangent(last.AddScaled(path.AddScaled(ground.SurfaceVelocity, now.dt), -now.stride), t.normal)
	held := offset.AddScaled(t.normal, sunk).Sub(skid).Sub(otherOffset)
	depth, across := now.depth(c.gap, held.Dot(c.normal)+c.shift), c.rigidMobility(c.normal)
	if depth <= 0 || across == 0 {
		return sunk > 0
	}
	pressure := depth / across
	grip := float64(t.friction * pressure * mobility) // the skid that the plane can stop
	push, _ := c.resistance(pressure, held.Sub(c.anchor), 0)
	dragged := skid.AddScaled(tangent(push, c.normal), mobility)
	if dragged.Len() > grip {
		push, _ = c.resistance(pressure, held.Add(skid).Sub(c.anchor).AddScaled(dragged.Unit(), -grip), mobility)
		dragged = skid.AddScaled(tangent(push, c.normal), mobility)
	}
	left := dragged.Unit().Scale(max(0, dragged.Len()-grip))
	c.hard = true
	c.apply(push, left.Sub(skid).AddScaled(t.normal, min(sunk, 0)).Scale(1/mobility))
	return true
}

// project brings the vertex and its point on the rigid body together.
func (t *tether) project(b *Body, share float64) {
	proxy, s := t.link.Proxy, vertexSite(b, t.pin.Vertex)
	arm := proxy.armAt(t.pin.Point, share, proxy.angular.offset)
	offset, _, w := s.motion()
	apart := b.Positions[t.pin.Vertex].Sub(proxy.center).Add(offset).Sub(proxy.linear.offset).Sub(arm)

	response := func(push geom.Vec3) geom.Vec3 {
		return proxy.response(arm, push).AddScaled(push, w)
	}
	mass, ok := geom.Mat3{X: response(geom.Vec3{X: 1}), Y: response(geom.Vec3{Y: 1}), Z: response(geom.Vec3{Z: 1})}.Inverse()
	if !ok {
		return
	}
	moment := mass.MulVec(apart)
	s.push(moment.Neg())
	t.link.push(arm, moment)
	t.pin.Force = t.pin.Force.Add(moment)
}
