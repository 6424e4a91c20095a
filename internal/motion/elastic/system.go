package elastic

import "github.com/scree3d/scree/geom"

const (
	// A contact is this many times as stiff as the vertices that it holds, and a tether more so.
	contactStiffness = 100
	tetherStiffness  = 1000
	// Their springs count for this share of their stiffness: more only makes the solve harder.
	springShare = 0.03
	// Friction that sticks lets a contact creep at up to this speed.
	creepSpeed = 1e-4
)

// A system is one step of backward Euler for some bodies. It has a row for each
// vertex, and then for each dynamic proxy one for its centre and one for its turn.
type system struct {
	inertia      []float64   // of each vertex: its mass over the step squared, and its drag; 0 if pinned
	rigidInertia []geom.Mat3 // of the other rows
	goal         []geom.Vec3 // where each row would go if nothing held it

	springs   []springTerm
	stiffness []springStiffness
	cells     []cellTerm
	joins     []joinTerm
	creep     float64

	moves, gradient, change, trial, best []geom.Vec3
	residual, direction, product, scaled []geom.Vec3
	blocks                               []geom.Mat3 // the inverse of each row's own stiffness
}

func (s *system) step(g *group, dt float64) {
	s.inertia, s.rigidInertia, s.goal, s.moves = s.inertia[:0], s.rigidInertia[:0], s.goal[:0], s.moves[:0]
	s.springs, s.stiffness, s.cells, s.joins = s.springs[:0], s.stiffness[:0], s.cells[:0], s.joins[:0]
	s.creep = creepSpeed * dt
	tolerance, budget := g.bodies[0].Tolerance, int32(0)
	for _, b := range g.bodies {
		s.addBody(b, dt)
		tolerance, budget = min(tolerance, b.Tolerance), max(budget, b.MaxIterations)
	}
	for _, p := range g.proxies {
		s.addProxy(p, dt)
	}
	for i := range g.contacts {
		s.addContact(&g.contacts[i], dt)
	}
	for _, b := range g.bodies {
		for i := range b.tethers {
			s.addTether(b, &b.tethers[i])
		}
	}
	for _, list := range [...]*[]geom.Vec3{&s.gradient, &s.change, &s.trial, &s.best, &s.residual, &s.direction, &s.product, &s.scaled} {
		*list = resized(*list, len(s.goal))
	}
	s.blocks = resized(s.blocks, len(s.goal))

	report := s.minimize(tolerance*dt*dt, budget)
	report.Residual = min(report.Residual/(dt*dt), MaxCoordinate)
	s.unload(g, report, dt)
}

func (s *system) addBody(b *Body, dt float64) {
	b.firstRow = int32(len(s.goal))
	drag := 1 + float64(b.Damping*dt)
	for v, mass := range b.Masses {
		steady := b.expected(int32(v), dt)
		goal, inertia := steady, 0.0
		if b.inverseMass[v] > 0 {
			goal, inertia = steady.AddScaled(b.acceleration(v), dt*dt).Scale(1/drag), mass*drag/(dt*dt)
		}
		s.goal, s.inertia, s.moves = append(s.goal, goal), append(s.inertia, inertia), append(s.moves, steady)
	}
	for i := range b.Springs {
		if spring := &b.Springs[i]; !b.damage.spring(i) {
			s.springs = append(s.springs, newSpringTerm(spring, b.Positions[spring.B].Sub(b.Positions[spring.A]), dt))
			s.stiffness = append(s.stiffness, springStiffness{a: b.firstRow + spring.A, b: b.firstRow + spring.B})
		}
	}
	for i := range b.Cells {
		if b.damage.cell(i) || b.Cells[i].BulkModulus == 0 {
			continue
		}
		t := cellTerm{rows: b.Cells[i].Corners, base: b.Cells[i].edges(b.Positions), determinant: b.determinants[i], stiffness: b.cellStiffness(i)}
		for k := range t.rows {
			t.rows[k] += b.firstRow
		}
		s.cells = append(s.cells, t)
	}
}

// massOf inverts a mobility, taking a locked axis as very heavy.
func massOf(mobility geom.Mat3) geom.Mat3 {
	const locked, heavy = 1e-9, 1e15
	if mass, ok := mobility.Add(scalarMat3(mobility.Trace() * locked)).Inverse(); ok {
		return mass
	}
	return scalarMat3(heavy)
}

func (s *system) addProxy(p *Proxy, dt float64) {
	p.advance()
	p.firstRow = int32(len(s.goal))
	s.goal = append(s.goal, p.linear.offset, p.angular.offset)
	s.moves = append(s.moves, p.StartVelocity.Scale(dt), p.StartSpin.Scale(dt))
	s.rigidInertia = append(s.rigidInertia, massOf(geom.DiagonalMat3(p.InverseMass)).Scale(1/(dt*dt)), massOf(p.InverseInertia).Scale(1/(dt*dt)))
}

// addSite adds the rows of a site, and returns the stiffness of its stiffest vertex.
func (s *system) addSite(t *joinTerm, at *site, sign float64) (stiffness float64) {
	for k, v := range at.vertices[:at.count] {
		row := at.body.firstRow + v
		t.add(row, sign*at.weights[k])
		stiffness = max(stiffness, float64(at.body.stiffnessAt[v]*springShare)+s.inertia[row])
	}
	return stiffness
}

// addRigid adds the rows of a proxy, and returns the stiffness of its inertia.
func (s *system) addRigid(t *joinTerm, p *Proxy) float64 {
	t.add(p.firstRow, -1)
	t.turnRow = p.firstRow + 1
	if mobility := p.InverseMass.MaxComponent(); mobility > 0 {
		return 1 / (mobility * p.duration * p.duration)
	}
	return 0
}

func (s *system) addContact(c *contact, dt float64) {
	closing, opening := allowance(c.gap, dt)
	t := joinTerm{turnRow: -1, arm: c.arm, normal: c.normal, least: opening - closing, friction: c.friction, give: c.a.body.Thickness / 10}
	// What it yielded in the last step is not forgiven, or it would sink by that much in each.
	t.least = max(t.least, min(-c.gap, t.give))
	stiffness := s.addSite(&t, &c.a, 1)
	switch {
	case c.link == nil:
		stiffness = max(stiffness, s.addSite(&t, &c.b, -1))
	case c.link.Proxy.Dynamic:
		stiffness = max(stiffness, s.addRigid(&t, c.link.Proxy)/10)
	default:
		t.base = c.link.Proxy.path(c.arm).Neg()
	}
	if c.link != nil {
		t.belt = c.belt(dt)
	}
	// A contact at rest starts with the force that it ended on.
	t.penalty = contactStiffness * stiffness
	t.pressure, t.touching = t.penalty*max(t.least, 0), t.least > 0
	s.joins = append(s.joins, t)
}

func (s *system) addTether(b *Body, held *tether) {
	proxy, at := held.link.Proxy, vertexSite(b, held.pin.Vertex)
	t := joinTerm{tether: held, base: b.Positions[held.pin.Vertex].Sub(proxy.center)}
	stiffness := s.addSite(&t, &at, 1)
	t.penalty = tetherStiffness * max(stiffness, s.addRigid(&t, proxy))
	s.joins = append(s.joins, t)
}

func (s *system) unload(g *group, report Report, dt float64) {
	for _, b := range g.bodies {
		b.Report = report
		for v := range b.moved {
			b.moved[v] = s.moves[int(b.firstRow)+v]
			b.speeds[v] = b.moved[v].Scale(1 / dt)
		}
		for i := range b.Pins {
			pin := &b.Pins[i]
			inertial := b.speeds[pin.Vertex].Sub(b.Velocities[pin.Vertex]).Scale(1 / dt)
			pin.Force = b.acceleration(int(pin.Vertex)).Sub(inertial).Scale(b.Masses[pin.Vertex]).Sub(s.gradient[b.firstRow+pin.Vertex])
		}
	}
	for i := range s.joins {
		t := &s.joins[i]
		if t.tether != nil {
			apart, _ := t.stretch(s.moves)
			t.tether.pin.Force = apart.Scale(t.penalty)
		}
		if t.turnRow >= 0 && (t.tether != nil || t.touching) {
			g.proxies[(int(t.turnRow)-len(s.inertia))/2].touched = true
		}
	}
	// The first link to each proxy takes the whole of its change of momentum.
	for _, b := range g.bodies {
		for i := range b.Links {
			if p := b.Links[i].Proxy; p.Dynamic && p.touched {
				moment := func(row int32) geom.Vec3 {
					return s.rigidInertia[int(row)-len(s.inertia)].MulVec(s.moves[row].Sub(s.goal[row])).Scale(dt * dt)
				}
				b.Links[i].pushAndTurn(moment(p.firstRow), moment(p.firstRow+1))
				p.touched = false
			}
		}
	}
}

// energy returns what the step minimises, in two parts: the work of friction changes with the pressures.
func (s *system) energy(moves []geom.Vec3) (potential, work float64) {
	for row, inertia := range s.inertia {
		potential += float64(inertia * moves[row].DistSq(s.goal[row]) / 2)
	}
	for i := range s.rigidInertia {
		off := moves[len(s.inertia)+i].Sub(s.goal[len(s.inertia)+i])
		potential += float64(off.Dot(s.rigidInertia[i].MulVec(off)) / 2)
	}
	for i := range s.springs {
		potential += s.springs[i].energy(moves[s.stiffness[i].b].Sub(moves[s.stiffness[i].a]))
	}
	for i := range s.cells {
		excess, _ := s.cells[i].measure(moves)
		potential += float64(s.cells[i].stiffness * excess * excess / 2)
	}
	for i := range s.joins {
		penalty, friction := s.joins[i].energy(moves, s.creep)
		potential, work = potential+penalty, work+friction
	}
	return potential, work
}

// linearize finds the gradient and the stiffness at moves, and reports whether any contact changed its state.
func (s *system) linearize(exact bool) (changed bool) {
	g, moves := s.gradient, s.moves
	for row, inertia := range s.inertia {
		g[row], s.blocks[row] = moves[row].Sub(s.goal[row]).Scale(inertia), scalarMat3(inertia)
	}
	for i, inertia := range s.rigidInertia {
		row := len(s.inertia) + i
		g[row], s.blocks[row] = inertia.MulVec(moves[row].Sub(s.goal[row])), inertia
	}
	for i := range s.springs {
		k := &s.stiffness[i]
		pull := s.springs[i].linearize(k, moves[k.b].Sub(moves[k.a]), exact)
		g[k.a], g[k.b] = g[k.a].Sub(pull), g[k.b].Add(pull)
		addOuter(&s.blocks[k.a], k.direction, k.axial, k.across)
		addOuter(&s.blocks[k.b], k.direction, k.axial, k.across)
	}
	for i := range s.cells {
		t := &s.cells[i]
		var excess float64
		excess, t.gradients = t.measure(moves)
		for k, row := range t.rows {
			g[row] = g[row].AddScaled(t.gradients[k], t.stiffness*excess)
			addOuter(&s.blocks[row], t.gradients[k], t.stiffness, 0)
		}
	}
	for i := range s.joins {
		t := &s.joins[i]
		gradient, switched := t.linearize(moves, s.creep)
		changed = changed || switched
		t.spread(g, gradient)
		for k, row := range t.rows[:t.count] {
			s.blocks[row] = s.blocks[row].Add(t.matrix.Scale(t.weights[k] * t.weights[k]))
		}
		if t.turnRow >= 0 {
			lever := geom.Mat3{X: t.arm.Cross(geom.Vec3{X: 1}), Y: t.arm.Cross(geom.Vec3{Y: 1}), Z: t.arm.Cross(geom.Vec3{Z: 1})}
			s.blocks[t.turnRow] = s.blocks[t.turnRow].Add(lever.Transpose().Mul(t.matrix).Mul(lever))
		}
	}
	for row := range s.blocks {
		inverse, ok := s.blocks[row].Inverse()
		switch {
		case row < len(s.inertia) && s.inertia[row] == 0:
			inverse = geom.Mat3{}
		case !ok:
			inverse = scalarMat3(1 / s.blocks[row].Trace())
		}
		s.blocks[row] = inverse
	}
	return changed
}

// addOuter adds scale*v*v' + diagonal*I to m.
func addOuter(m *geom.Mat3, v geom.Vec3, scale, diagonal float64) {
	m.X, m.Y, m.Z = m.X.AddScaled(v, scale*v.X), m.Y.AddScaled(v, scale*v.Y), m.Z.AddScaled(v, scale*v.Z)
	m.X.X, m.Y.Y, m.Z.Z = m.X.X+diagonal, m.Y.Y+diagonal, m.Z.Z+diagonal
}

// multiply sets out to the stiffness times in.
func (s *system) multiply(out, in []geom.Vec3) {
	for row, inertia := range s.inertia {
		out[row] = in[row].Scale(inertia)
	}
	for i := range s.rigidInertia {
		out[len(s.inertia)+i] = s.rigidInertia[i].MulVec(in[len(s.inertia)+i])
	}
	for i := range s.stiffness {
		k := &s.stiffness[i]
		apart := in[k.b].Sub(in[k.a])
		pull := apart.Scale(k.across).AddScaled(k.direction, k.axial*k.direction.Dot(apart))
		out[k.a] = out[k.a].Sub(pull)
		out[k.b] = out[k.b].Add(pull)
	}
	for i := range s.cells {
		t := &s.cells[i]
		var growth float64
		for k, row := range t.rows {
			growth += t.gradients[k].Dot(in[row])
		}
		for k, row := range t.rows {
			out[row] = out[row].AddScaled(t.gradients[k], t.stiffness*growth)
		}
	}
	for i := range s.joins {
		if t := &s.joins[i]; t.tether != nil || t.touching || t.pressure > 0 {
			t.spread(out, t.matrix.MulVec(t.relative(in)))
		}
	}
}
