package elastic

import "github.com/scree3d/scree/geom"

// The implicit solver minimises a sum of terms over the displacement of each
// row. A term gives its energy, its gradient, and a positive semidefinite
// stiffness that is the true Jacobian wherever that is definite.

// A springTerm is a spring with its dashpot. Over a step of h a dashpot c is a
// spring of c/h that is at rest at the starting length, so the two make one spring.
type springTerm struct {
	base              geom.Vec3
	stiffness, length float64
	// tension is what the last linear solve predicted. Taking the sideways stiffness from it, and not from
	// the stretch that a straight step adds to a turning spring, lets stiff springs converge in a few iterations.
	tension float64
	stretch float64
}

// A springStiffness is across*I + axial*direction*direction', between rows a and b.
type springStiffness struct {
	a, b          int32
	direction     geom.Vec3
	axial, across float64
}

func newSpringTerm(s *Spring, base geom.Vec3, h float64) springTerm {
	now, dashpot := base.Len(), s.Damping/h
	t := springTerm{base: base, stiffness: s.Stiffness + dashpot, length: s.Length, tension: s.Stiffness * (now - s.Length)}
	if dashpot > 0 {
		t.length += float64((now - s.Length) * dashpot / t.stiffness)
	}
	return t
}

func (t *springTerm) energy(apart geom.Vec3) float64 {
	stretch := t.base.Add(apart).Len() - t.length
	return float64(t.stiffness * stretch * stretch / 2)
}

// linearize returns the gradient at b. With exact, the stiffness uses the true tension.
func (t *springTerm) linearize(k *springStiffness, apart geom.Vec3, exact bool) geom.Vec3 {
	along := t.base.Add(apart)
	length := max(along.Len(), leastLength*leastLength)
	k.direction, t.stretch = along.Scale(1/length), length-t.length
	if exact {
		t.tension = t.stiffness * t.stretch
	}
	// Under compression the sideways stiffness is negative, and is left out.
	k.across = min(max(t.tension, 0)/length, t.stiffness)
	k.axial = t.stiffness - k.across
	return k.direction.Scale(t.stiffness * t.stretch)
}

// A cellTerm keeps a tetrahedron's volume. Its stiffness leaves out the part that the pressure causes.
type cellTerm struct {
	rows                   [4]int32
	base                   [3]geom.Vec3
	determinant, stiffness float64
	gradients              [4]geom.Vec3
}

func (t *cellTerm) measure(moves []geom.Vec3) (excess float64, gradients [4]geom.Vec3) {
	edges := t.base
	for k := range edges {
		edges[k] = edges[k].Add(moves[t.rows[k+1]].Sub(moves[t.rows[0]]))
	}
	determinant, gradients := cellGradients(&edges)
	return determinant - t.determinant, gradients
}

// A joinTerm is a contact or a tether: a stiff penalty on a weighted sum of rows.
type joinTerm struct {
	count   int
	rows    [6]int32
	weights [6]float64
	turnRow int32 // of the rigid body's rotation, or -1
	arm     geom.Vec3
	base    geom.Vec3 // the separation when no row has moved
	penalty float64
	matrix  geom.Mat3

	tether *tether // nil for a contact

	normal   geom.Vec3
	least    float64   // the separation along the normal below which it pushes
	give     float64   // the depth that it may yield by
	belt     geom.Vec3 // how far the surface slides by itself
	friction float64
	pressure float64   // the normal force that friction takes as given
	grip     geom.Vec3 // the friction that the last solve predicted, as a share of the most
	touching bool
	sliding  bool
}

func (t *joinTerm) add(row int32, weight float64) {
	t.rows[t.count], t.weights[t.count] = row, weight
	t.count++
}

// relative returns the change of separation for a change of the rows.
func (t *joinTerm) relative(moves []geom.Vec3) (sum geom.Vec3) {
	for k, row := range t.rows[:t.count] {
		sum = sum.AddScaled(moves[row], t.weights[k])
	}
	if t.turnRow >= 0 {
		sum = sum.Sub(moves[t.turnRow].Cross(t.arm))
	}
	return sum
}

// spread is the transpose of relative.
func (t *joinTerm) spread(into []geom.Vec3, force geom.Vec3) {
	for k, row := range t.rows[:t.count] {
		into[row] = into[row].AddScaled(force, t.weights[k])
	}
	if t.turnRow >= 0 {
		into[t.turnRow] = into[t.turnRow].Sub(t.arm.Cross(force))
	}
}

// stretch returns the vector from a tether's point on the rigid body to its vertex, and the arm to that point.
func (t *joinTerm) stretch(moves []geom.Vec3) (apart, arm geom.Vec3) {
	arm = t.tether.link.Proxy.armAt(t.tether.pin.Point, 1, moves[t.turnRow])
	return t.base.Add(moves[t.rows[0]]).Sub(moves[t.rows[1]]).Sub(arm), arm
}

func (t *joinTerm) tangent(v geom.Vec3) geom.Vec3 { return tangent(v, t.normal) }

// overlap returns a contact's depth and how far it slips.
func (t *joinTerm) overlap(moves []geom.Vec3) (depth float64, slip geom.Vec3) {
	apart := t.base.Add(t.relative(moves))
	return t.least - apart.Dot(t.normal), t.tangent(apart.Sub(t.belt))
}

// energy returns the penalty, and the work of friction, which grows as a square below a slip of creep.
func (t *joinTerm) energy(moves []geom.Vec3, creep float64) (penalty, work float64) {
	if t.tether != nil {
		apart, _ := t.stretch(moves)
		return float64(t.penalty * apart.LenSq() / 2), 0
	}
	depth, slip := t.overlap(moves)
	depth = max(depth, 0)
	distance := slip.Len()
	if distance < creep {
		distance = float64((float64(distance*distance/creep) + creep) / 2)
	}
	return float64(t.penalty * depth * depth / 2), float64(t.friction * t.pressure * distance)
}

func scalarMat3(s float64) geom.Mat3 { return geom.DiagonalMat3(geom.Vec3{X: s, Y: s, Z: s}) }

// linearize sets the matrix and returns the gradient, and whether a contact has begun, ended, stuck or slipped.
func (t *joinTerm) linearize(moves []geom.Vec3, creep float64) (gradient geom.Vec3, changed bool) {
	if t.tether != nil {
		var apart geom.Vec3
		apart, t.arm = t.stretch(moves)
		t.matrix = scalarMat3(t.penalty)
		return apart.Scale(t.penalty), false
	}
	depth, slip := t.overlap(moves)
	changed, t.touching, t.matrix = t.touching != (depth > 0), depth > 0, geom.Mat3{}
	across := t.normal.Outer(t.normal)
	if t.touching {
		gradient, t.matrix = t.normal.Scale(-t.penalty*depth), across.Scale(t.penalty)
	}
	if t.friction*t.pressure == 0 {
		return gradient, changed
	}
	distance := slip.Len()
	changed, t.sliding = changed || !t.sliding && distance > creep, distance > creep
	along := geom.IdentityMat3().Sub(across)
	if t.sliding {
		// Sliding friction does not grow with the slip. But while the last solve disagrees
		// about its direction, treating it as a spring leads back to sticking.
		direction := slip.Scale(1 / distance)
		along = along.Sub(direction.Outer(direction).Scale(max(0, t.grip.Dot(direction))))
	}
	stiffness := t.friction * t.pressure / max(distance, creep)
	t.matrix = t.matrix.Add(along.Scale(stiffness))
	return gradient.AddScaled(slip, stiffness), changed
}

// predict updates a contact's forces from the linear model, for a change of the rows from moves.
func (t *joinTerm) predict(moves, change []geom.Vec3, share, creep float64) {
	if t.tether != nil {
		return
	}
	depth, slip := t.overlap(moves)
	step := t.relative(change).Scale(share)
	if most := t.friction * t.pressure; most > 0 {
		t.grip = slip.Scale(1/max(slip.Len(), creep)).AddScaled(t.tangent(t.matrix.MulVec(step)), 1/most)
	} else {
		t.grip = slip.Add(t.tangent(step)).Scale(1 / creep)
	}
	if t.grip.LenSq() > 1 {
		t.grip = t.grip.Unit()
	}
	if t.pressure = 0; t.touching {
		t.pressure = t.penalty * max(0, depth-step.Dot(t.normal))
	}
}
