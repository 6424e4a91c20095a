package direct

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// moment says which of a substep's two solves is meant.
type moment bool

const (
	opening moment = false
	closing moment = true
)

// point is a point of contact that has rows in the problem: the normal's, then perhaps two of
// friction, then perhaps three against rolling.
type point struct {
	pair  *pair
	found *contact.Found
	k     int
	row   int
	rubs  bool
	// speed is that of closing, before the solve.
	speed float64
}

// sparedPoint is one that has no rows.
type sparedPoint struct {
	pair  *pair
	found *contact.Found
	k     int
	// opening is the speed at which its gap grows. Until the solve is done it has only the bias.
	opening float64
}

// touch is a manifold while its rows are made.
type touch struct {
	*contact.Found
	pair           *pair
	a, b           *member
	normal, offset geom.Vec3
	tangents       [2]geom.Vec3
	// Friction is kept for the whole manifold. It is shared out by the normal forces, whose sum is
	// pressing, about their centre; spread is their second moment.
	centre           geom.Vec3
	pressing, spread float64
}

func (s *Stepper) touchOf(t *touch, p *pair, f *contact.Found) {
	t.Found, t.pair, t.a, t.b, t.normal = f, p, &s.members[p.a], &s.members[p.b], body.Double(f.Normal)
	t.offset, t.tangents[0] = t.b.Center.Sub(t.a.Center), geom.Vec3{}
	if p.foreseenFor == s.substeps+1 {
		t.offset = body.Double(f.Offset)
	}
}

func (t *touch) arm(k int) geom.Vec3 { return body.Double(t.Arms[k].To) }

// speed returns how fast a point closes, at the members' mean velocities.
func (t *touch) speed(k int) float64 {
	arm := t.arm(k)
	relative := newton.Linear(&t.b.mean).Add(newton.Angular(&t.b.mean).Cross(arm))
	if !t.a.IsStatic() {
		relative = relative.Sub(newton.Linear(&t.a.mean)).Sub(newton.Angular(&t.a.mean).Cross(arm.Add(t.offset)))
	}
	return -relative.Dot(t.normal)
}

// closed reports whether a point touches. One that bears a load may have opened a little by turning.
func (t *touch) closed(k int) bool {
	return float64(t.Gaps[k]) <= t.pair.slop || t.Forces[k] > 0 && t.Gaps[k] <= t.Slack()
}

// isNear reports whether any point of a manifold could count as closed.
func (p *pair) isNear(f *contact.Found) bool {
	most := max(float32(2*p.slop), f.Slack())
	return f.Gaps[0] <= most || f.Gaps[1] <= most || f.Gaps[2] <= most || f.Gaps[3] <= most
}

// loaded reports whether a point bears a force that matters in a step.
func (t *touch) loaded(k int, step float64) bool {
	return float64(t.Forces[k])*step*max(t.a.InverseMass, t.b.InverseMass) > tuning.LoadedSpeed
}

// room returns how much of a gap may still close. What rounding leaves does not count: where more
// points touch than are needed, as in a grip, it would choose those that bear the load.
func (p *pair) room(gap float32) float64 {
	if float64(gap) < p.slop/tuning.GapNoise {
		return 0
	}
	return float64(gap)
}

// addAlong adds a row for the velocity of a point of B relative to A, along a direction.
func (s *Stepper) addAlong(t *touch, arm, along geom.Vec3, stiffness float64) *newton.Row {
	given := 0.0
	if !t.a.IsStatic() {
		given = s.addPush(t.pair.a, arm.Add(t.offset), along.Neg())
	}
	given += s.addPush(t.pair.b, arm, along)
	r := s.problem.Add(stiffness, 1)
	r.Target, r.Rigid = -given, true
	return r
}

// addPoint adds a point's rows, which ask that B's velocity relative to A be bias, or else opening from
// there at over least. The guess at their impulses is the manifold's forces for a time.
func (s *Stepper) addPoint(t *touch, k int, least, speed, time float64, bias geom.Vec3, rubs bool) {
	row, arm, stiffness := len(s.problem.Rows), t.arm(k), s.stiffness(1)
	rubs = rubs && (t.Friction > 0 || t.Rolling > 0)
	s.points = append(s.points, point{t.pair, t.Found, k, row, rubs, speed})
	r := s.addAlong(t, arm, t.normal, stiffness)
	r.Target, r.Low, r.Impulse = r.Target+least+bias.Dot(t.normal), 0, float64(t.Forces[k])*time
	if most := t.MaxImpulse(); most < solver.Unlimited {
		share := 1.0
		if t.Forces[k] > 0 && time > 0 { // a lasting load is borne evenly through the step
			share = min(s.solvedUntil/s.Length, 1)
		}
		r.High = max(min(float64(float64(most)*share)-t.pair.impulse/float64(t.Count()), float64(t.Budget())-t.pair.impulse), 0)
	}
	if !rubs {
		return
	}
	if t.tangents[0] == (geom.Vec3{}) {
		t.tangents[0], t.tangents[1] = t.normal.Basis()
		t.weighPoints()
	}
	var grip geom.Vec3
	share := 0.0
	if force := float64(t.Forces[k]); force > 0 {
		share = force / t.pressing * time
		if grip = body.Double(t.Grip).Scale(share); t.spread > 0 {
			grip = grip.AddScaled(t.normal.Cross(arm.Sub(t.centre)), float64(t.Twist)*force/t.spread*time)
		}
	}
	surface := body.Double(t.Surface).Add(bias)
	for _, tangent := range t.tangents {
		r = s.addAlong(t, arm, tangent, stiffness)
		r.Target, r.Impulse = r.Target+surface.Dot(tangent), grip.Dot(tangent)
	}
	r = s.problem.Bundle(2, 0)
	if r.Normal, r.Ratio = int32(row), float64(t.Friction); t.Rolling == 0 {
		return
	}
	length := arm.Len()
	for axis := range 3 {
		var onA, onB newton.Vec6
		onA[3+axis], onB[3+axis] = -1, 1
		given := s.addTerm(t.pair.a, &onA) + s.addTerm(t.pair.b, &onB)
		r = s.problem.Add(s.stiffness(length), length)
		r.Target, r.Rigid, r.Impulse = -given, true, body.Double(t.Roll).At(axis)*share
	}
	r = s.problem.Bundle(3, 0)
	r.Normal, r.Ratio = int32(row), float64(t.Rolling)
}

func (t *touch) weighPoints() {
	t.centre, t.pressing, t.spread = geom.Vec3{}, 0, 0
	for k, force := range &t.Forces {
		t.centre, t.pressing = t.centre.AddScaled(t.arm(k), float64(force)), t.pressing+float64(force)
	}
	if t.pressing == 0 {
		return
	}
	t.centre = t.centre.Scale(1 / t.pressing)
	for k, force := range &t.Forces {
		t.spread += float64(float64(force) * t.normal.Cross(t.arm(k).Sub(t.centre)).LenSq())
	}
	if t.spread < t.pressing*t.pair.slop*t.pair.slop {
		t.spread = 0
	}
}

// addContacts adds the rows of a substep's first solve, in which a gap may just close, or of its second, in which a closed one may not close further.
func (s *Stepper) addContacts(h float64, when moment) {
	s.smoothSeams()
	if s.solvedUntil = s.time; when == opening {
		s.solvedUntil += float64(h / 2)
	}
	var t touch
	for i := range s.pairs {
		p := &s.pairs[i]
		var bias, fall geom.Vec3
		if len(p.found) > 0 && when == opening {
			bias, fall = s.turningBias(p, h), s.falling(p)
		}
		for j := range p.found {
			if f := &p.found[j]; when == closing && !p.isNear(f) {
				continue
			}
			s.touchOf(&t, p, &p.found[j])
			falling := -fall.Dot(t.normal)
			for k := range t.Count() {
				gap, speed := p.room(t.Gaps[k]), t.speed(k)
				switch {
				case when == opening && s.sparing && !t.closed(k) && gap > 1.5*h*(speed+float64(h*max(falling, 0))):
					s.spared = append(s.spared, sparedPoint{p, t.Found, k, -bias.Dot(t.normal)})
				case when == opening:
					likely := t.closed(k) || gap < 2*h*(speed+float64(h*t.b.influence.Acceleration.Len()))
					s.addPoint(&t, k, -gap/h, speed, h/2, bias, likely)
				case p.foreseenFor == s.substeps && t.Forces[k] == 0: // it is still passing
				case t.closed(k) && !t.bounces(speed): // a bounce waits for the next substep
					s.addPoint(&t, k, 0, speed, h/2, bias, true)
				}
			}
		}
	}
	s.contactRows = len(s.problem.Rows)
}

// sparedStayOpen reports whether the mean velocities close none of the spared points.
func (s *Stepper) sparedStayOpen(h float64) bool {
	var t touch
	for i := range s.spared {
		p := &s.spared[i]
		if t.Found != p.found {
			s.touchOf(&t, p.pair, p.found)
		}
		if p.opening -= t.speed(p.k); !(float64(t.Gaps[p.k])+float64(h*p.opening) >= 0) {
			return false
		}
	}
	return true
}

// turningBias returns the mean velocity at which B must move relative to A, along the lines of the substep's
// start, to stay where it is on ground that turns. Without it things would spiral off a turntable.
func (s *Stepper) turningBias(p *pair, h float64) geom.Vec3 {
	const mostTurn = 0.5
	a, b := &s.members[p.a], &s.members[p.b]
	ground, other := a.Spin, b.Spin
	if other.LenSq() < ground.LenSq() {
		ground, other = other, ground
	}
	if ground == (geom.Vec3{}) {
		return ground
	}
	if a.IsDynamic() || ground != a.Spin { // two bodies that each spin in their own way share none of it
		ground = ground.Scale(max(1-ground.Dist(other)/ground.Len(), 0))
	}
	// The series of an arc's chord.
	turn := body.Shortened(ground.Scale(h), mostTurn)
	term := turn.Cross(b.Velocity.Sub(a.Velocity)).Scale(0.5)
	chord := term
	for _, divisor := range [...]float64{3, 4, 5} {
		term = turn.Cross(term).Scale(1 / divisor)
		chord = chord.Add(term)
	}
	return chord
}

// carryGaps lets the gaps follow the first solve's answer, for the manifolds that will not be found again.
func (s *Stepper) carryGaps(h float64) {
	for i := range s.points {
		p := &s.points[i]
		r := &s.problem.Rows[p.row]
		gap := float64(p.found.Gaps[p.k])
		p.found.Gaps[p.k] = float32(gap - p.pair.room(float32(gap)) + float64(h*(s.problem.Rate(r)-r.Target)))
	}
	for i := range s.spared {
		p := &s.spared[i]
		p.found.Gaps[p.k] += float32(h * p.opening)
	}
}

// readContacts keeps a solve's impulses as the manifolds' forces: the first's alone, and then the mean of both.
func (s *Stepper) readContacts(h float64, when moment) {
	kept, scale := float32(0), 2/h
	if when == closing {
		kept, scale = 0.5, 1/h
	}
	for i := range s.dynamic {
		m := &s.members[i]
		m.supported = m.jointed || m.supported && when == closing
	}
	var t touch
	points := s.points
	for i := range s.pairs {
		p := &s.pairs[i]
		for j := range p.found {
			f, count := &p.found[j], 0
			for count < len(points) && points[count].found == f {
				count++
			}
			if count > 0 || f.Forces != [len(f.Forces)]float32{} {
				s.touchOf(&t, p, f)
				s.readManifold(&t, points[:count], kept, scale)
			}
			points = points[count:]
		}
	}
}

func (s *Stepper) readManifold(t *touch, points []point, kept float32, scale float64) {
	for k := range t.Forces {
		t.Forces[k] *= kept
	}
	var grip, roll, centre, moment geom.Vec3
	pressing := 0.0
	for i := range points {
		p := &points[i]
		rows := s.problem.Rows[p.row:]
		impulse, arm := s.noteImpulse(t, p), t.arm(p.k)
		if impulse == 0 {
			continue
		}
		t.Forces[p.k] += float32(impulse * scale)
		if centre, pressing = centre.AddScaled(arm, impulse), pressing+impulse; !p.rubs {
			continue
		}
		if t.tangents[0] == (geom.Vec3{}) {
			t.tangents[0], t.tangents[1] = t.normal.Basis()
		}
		friction := t.tangents[0].Scale(rows[1].Impulse).AddScaled(t.tangents[1], rows[2].Impulse)
		if grip, moment = grip.Add(friction), moment.Add(arm.Cross(friction)); t.Rolling > 0 {
			roll = roll.Add(geom.Vec3{X: rows[3].Impulse, Y: rows[4].Impulse, Z: rows[5].Impulse})
		}
	}
	twist := 0.0
	if pressing > 0 {
		twist = moment.Sub(centre.Scale(1 / pressing).Cross(grip)).Dot(t.normal)
		t.a.supported, t.b.supported = true, true
	}
	t.Grip = body.Single(body.Double(t.Grip).Scale(float64(kept)).AddScaled(grip, scale))
	t.Roll = body.Single(body.Double(t.Roll).Scale(float64(kept)).AddScaled(roll, scale))
	t.Twist = float32(t.Twist*kept) + float32(twist*scale)
}

// noteImpulse returns a point's normal impulse, and counts it towards its pair's events.
func (s *Stepper) noteImpulse(t *touch, p *point) float64 {
	r := &s.problem.Rows[p.row]
	if !(r.Impulse > r.Mass*tuning.SpeedTolerance) {
		return 0
	}
	pair := t.pair
	pair.impulse, pair.touched, t.Touching = pair.impulse+r.Impulse, true, 1
	if p.speed > tuning.HitSpeed && p.speed > pair.hit.Speed {
		wait := max(float64(t.Gaps[p.k]), 0) / p.speed
		pair.hit = event.Event{
			Kind: event.Hit, PartA: t.PartA, PartB: t.PartB, Speed: p.speed,
			Point: t.b.Center.Add(contact.Middle(&t.Manifold)).AddScaled(t.b.Velocity, wait), Normal: t.normal,
		}
	}
	return r.Impulse
}
