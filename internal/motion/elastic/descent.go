package elastic

import "github.com/scree3d/scree/geom"

const (
	// Newton's method stops when what its linear model left out is under this share of a spring's length.
	directTolerance = 1e-6
	// It takes at most so many full steps, and then so many careful ones.
	fullSteps, carefulSteps = 5, 40
)

// iterate finds the moves. It first takes each grip to be at the limit, if any, where the last solve left it, which
// is quick and nearly always right. But contacts can then let go and take hold in turn for ever, ever more
// wildly. So failing that it starts again, keeps friction's limits for a while, and only goes downhill.
func (d *direct) iterate(share float64) {
	clear(d.moves)
	d.careful = false
	for i := range d.springs {
		d.springs[i].lastPull = d.springs[i].pull
	}
	for _, b := range d.bonds {
		b.lastForce = b.force
	}
	for range fullSteps {
		d.limitFriction()
		if d.improve(share) && d.frictionFits() {
			return
		}
	}
	const frictionRounds = 3
	clear(d.moves)
	d.careful = true
	for i := range d.springs {
		d.springs[i].pull = d.springs[i].lastPull
	}
	for _, b := range d.bonds {
		b.force = b.lastForce
	}
	d.limitFriction()
	for step, round := 0, 0; step < carefulSteps; step++ {
		if d.improve(share) {
			if round++; round == frictionRounds || step > carefulSteps/2 || d.frictionFits() {
				return
			}
			d.limitFriction()
		}
	}
}

func (d *direct) limitFriction() {
	for i := range d.bearings {
		d.bearings[i].limitFriction(d.moves)
	}
}

func (d *direct) frictionFits() bool {
	for i := range d.bearings {
		if !d.bearings[i].frictionFits() {
			return false
		}
	}
	return true
}

// improve takes a step of Newton's method, and reports whether that reaches the solution.
func (d *direct) improve(when float64) (converged bool) {
	d.linearize(when)
	work := d.system.solve(d.change)
	for _, b := range d.bonds {
		b.aim(d.change)
	}
	turn, converged := d.measureTurns()
	share := min(1, trustedTurn/sqrt(turn))
	if d.careful {
		share = d.downhillShare(share, work)
	}
	for _, b := range d.bonds {
		converged = b.update(share) && converged
	}
	for i := range d.springs {
		s := &d.springs[i]
		s.pull += float64(share * (s.nextPull - s.pull))
	}
	for node, change := range d.change {
		d.moves[node] = d.moves[node].AddScaled(change, share)
	}
	return converged && share == 1
}

// measureTurns returns the square of the greatest angle by which the change turns a spring or an
// arm, and whether the linear model is good for it.
func (d *direct) measureTurns() (most float64, good bool) {
	good = true
	for i := range d.springs {
		s := &d.springs[i]
		if s.stiffness+s.damping == 0 {
			continue
		}
		change := d.change[s.b].Sub(d.change[s.a])
		growth, size := change.Dot(s.direction), max(s.length, s.rest)
		turn := change.AddScaled(s.direction, -growth).LenSq() / (size * size)
		s.nextPull = s.force + float64((s.stiffness+s.damping)*growth)
		// The model leaves out that a turn lengthens the spring, and turns the change of its pull.
		swing := (s.nextPull - s.pull) * s.mobility / size
		most, good = max(most, turn), good && turn*swing*swing < directTolerance*directTolerance
	}
	turnArm := func(node int32, arm geom.Vec3) { most = max(most, d.change[node].Cross(arm.Unit()).LenSq()) }
	for i := range d.ties {
		turnArm(d.ties[i].nodes[2], d.ties[i].arm)
	}
	for i := range d.holds {
		if j := &d.holds[i]; j.pivot {
			turnArm(j.turns.nodes[0], j.arms[0])
			turnArm(j.turns.nodes[1], j.arms[1])
		}
	}
	return most, good && most < directTolerance
}

// downhillShare returns how far along the change, up to a most, the energy falls. It starts to by work for a whole change.
func (d *direct) downhillShare(most, work float64) float64 {
	rises := func(share float64) bool {
		slope := float64((share - 1) * work)
		for _, b := range d.bonds {
			slope += b.surprise(share)
		}
		return slope > 0
	}
	if !rises(most) {
		return most
	}
	// The lowest point is just within the hold of a stiff grip, which has to be found for the next step to know of it.
	const halvings = 30
	low, high := 0.0, most
	for range halvings {
		if middle := float64((low + high) / 2); rises(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
