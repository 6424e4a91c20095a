// Package newton finds the velocities and impulses that satisfy a set of rows, in float64, to a
// tolerance that does not depend on the bodies' masses.
//
// A row is one number that is linear in the velocities, such as the speed at which a gap opens.
// Its impulse is that of a stiff damper towards a target, cut off at bounds:
//
//	impulse = clamp(Center - Stiffness*(rate - Target), Low, High)
//
// Joints, limits, motors, springs, contacts and friction all have this form. The velocities then
// minimise a convex function, whose second derivative has one block for each body. So redundant
// rows are harmless, and Newton's method on it solves all rows together. A Rigid row's Center follows
// its impulse, which makes it exact: that is the method of multipliers.
//
// Friction's bound follows the normal impulse from one iteration to the next. Whatever bound it
// ends with, it opposes the slip, so it adds no energy even if they do not come to agree.
package newton

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/sparse"
)

// Vec6 is a body's linear part and then its angular part.
type Vec6 = sparse.Vec6

// Join makes a Vec6.
func Join(linear, angular geom.Vec3) Vec6 {
	return Vec6{linear.X, linear.Y, linear.Z, angular.X, angular.Y, angular.Z}
}

// Linear returns the first half.
func Linear(v *Vec6) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

// Angular returns the second half.
func Angular(v *Vec6) geom.Vec3 { return geom.Vec3{X: v[3], Y: v[4], Z: v[5]} }

// Body is one of the unknowns, in world axes.
type Body struct {
	Mass, InverseMass       float64
	Inertia, InverseInertia geom.Mat3
	// Free is how it would move if no row acted.
	Free Vec6
	// Velocity is a guess before Solve, and the answer after.
	Velocity Vec6
}

// Response returns the velocity that an impulse gives.
func (b *Body) Response(impulse *Vec6) (velocity Vec6) {
	b.respond(&velocity, impulse)
	return velocity
}

func (b *Body) respond(out, impulse *Vec6) {
	m, angular := &b.InverseInertia, Angular(impulse)
	out[0], out[1], out[2] = impulse[0]*b.InverseMass, impulse[1]*b.InverseMass, impulse[2]*b.InverseMass
	out[3], out[4], out[5] = m.X.Dot(angular), m.Y.Dot(angular), m.Z.Dot(angular)
}

// Change returns twice the kinetic energy of the difference that the rows have made to the velocity.
func (b *Body) Change() float64 {
	change := b.Velocity
	change.AddScaled(&b.Free, -1)
	spin := Angular(&change)
	return float64(b.Mass*Linear(&change).LenSq()) + spin.Dot(b.Inertia.MulVec(spin))
}

// Restrain adds an inertia that has a spin of its own.
func (b *Body) Restrain(inertia geom.Mat3, spin geom.Vec3) {
	b.Inertia = b.Inertia.Add(inertia)
	b.InverseInertia, _ = b.Inertia.Inverse()
	free := Angular(&b.Free)
	b.Free = Join(Linear(&b.Free), free.Add(b.InverseInertia.MulVec(inertia.MulVec(spin.Sub(free)))))
}

// Term is one body's part in a row.
type Term struct {
	Jacobian Vec6
	// response is the velocity that a unit of the row's impulse gives the body, as its masses were when the row was added.
	response Vec6
	Body     int32
}

// Row is one constraint.
type Row struct {
	Target, Stiffness, Center float64
	Low, High                 float64
	// Impulse is a guess before Solve, and the answer after.
	Impulse float64
	// Applied is as much of the impulse as the free velocities already have in them.
	Applied float64
	// Length turns the rate into a speed, for tolerances: it is 1 unless the row is angular.
	Length float64
	// Mass is the impulse that changes the rate by one, were the row alone. Add sets it.
	Mass float64
	// Width, if over 1, says that this row and those after it are bounded together, as a vector.
	// They have the same bodies and Stiffness. The bound is High, plus Ratio times the impulse of row Normal.
	Width  int32
	Normal int32
	Ratio  float64
	Rigid  bool

	// inverse is that of Mass, before any Bundle.
	inverse float64
	// guess is the impulse that Solve began with.
	guess         float64
	fullStiffness float64
	state         state
	first, end    int32 // its terms
	// excess is the rate less the target, and slope how the step in hand changes that.
	excess, slope float64
	// The step in hand takes the impulse to be model - weight*slope, and so ends with next.
	model, weight, next float64
	// Of a vector that is at its bound: the bound, this row's part of the direction, and how freely it slides that way.
	bound, direction, yielding float64
}

// state says which piece of its function a row is on.
type state uint8

const (
	within state = iota
	atLow
	atHigh // or for a vector, at its bound
)

// Unbounded is a bound that is never reached.
const Unbounded = math.MaxFloat64

// Problem is bodies and rows. It keeps its memory from one use to the next.
type Problem struct {
	Bodies []Body
	Rows   []Row
	// HoldFriction keeps its bounds as the last Solve left them, so that a problem which has changed a little has an answer near by.
	HoldFriction bool
	// MayRelax lets Solve try Relax, where its first steps go round in a circle.
	MayRelax bool
	// Effort adds up the rows of each of Newton's steps.
	Effort int
	terms  []Term
	open   int32 // the first term of the row being built

	tolerance, mostPressing, mass float64
	matrix                        sparse.Matrix
	edges                         []sparse.Edge
	step                          []Vec6
	along                         []Term
}

// Truncate drops all but the first rows.
func (p *Problem) Truncate(rows int) {
	if p.Rows, p.open = p.Rows[:rows], 0; rows > 0 {
		p.open = p.Rows[rows-1].end
	}
	p.terms = p.terms[:p.open]
}

// AddTerm gives the next row a term.
func (p *Problem) AddTerm(body int32, jacobian *Vec6) {
	for i := int(p.open); i < len(p.terms); i++ {
		if p.terms[i].Body == body {
			p.terms[i].Jacobian.AddScaled(jacobian, 1)
			return
		}
	}
	*p.NewTerm(body) = *jacobian
}

// NewTerm is AddTerm for a body that the row does not have yet. The caller fills in all of the Jacobian.
func (p *Problem) NewTerm(body int32) *Vec6 {
	at := len(p.terms)
	p.terms = slices.Grow(p.terms, 1)[:at+1]
	p.terms[at].Body = body
	return &p.terms[at].Jacobian
}

// Add makes an unbounded row of the terms since the last. Its stiffness is kept to what float64 can
// hold beside its bodies' masses. The pointer lasts until the next row is added.
func (p *Problem) Add(stiffness, length float64) *Row {
	const mostRatio = 1e11
	p.Rows = append(p.Rows, Row{})
	r := &p.Rows[len(p.Rows)-1]
	r.first, r.end, p.open = p.open, int32(len(p.terms)), int32(len(p.terms))
	inverse := 0.0
	for i := r.first; i < r.end; i++ {
		t := &p.terms[i]
		p.Bodies[t.Body].respond(&t.response, &t.Jacobian)
		inverse += t.response.Dot(&t.Jacobian)
	}
	// A row that no body can answer is left with its own stiffness for a mass.
	if r.inverse, r.Mass = inverse, 1/inverse; !(inverse*stiffness > 1e-8) {
		r.Mass = 1e8 * stiffness
	}
	if r.Stiffness = stiffness; stiffness > mostRatio*r.Mass {
		r.Stiffness = mostRatio * r.Mass
	}
	r.Length, r.Low, r.High, r.Width = length, -Unbounded, Unbounded, 1
	return r
}

// Bundle bounds the last rows together, and returns the first of them.
func (p *Problem) Bundle(width int, bound float64) *Row {
	rows := p.Rows[len(p.Rows)-width:]
	lead := &rows[0]
	for i := range rows {
		lead.Stiffness, lead.Mass = min(lead.Stiffness, rows[i].Stiffness), min(lead.Mass, rows[i].Mass)
	}
	for i := range rows {
		rows[i].Stiffness, rows[i].Mass = lead.Stiffness, lead.Mass
	}
	lead.Width, lead.High = int32(width), bound
	return lead
}

// Terms returns those of a row.
func (p *Problem) Terms(r *Row) []Term { return p.terms[r.first:r.end] }

// Rate returns a row's rate at the bodies' present velocities.
func (p *Problem) Rate(r *Row) (rate float64) {
	for i := r.first; i < r.end; i++ {
		t := &p.terms[i]
		rate += t.Jacobian.Dot(&p.Bodies[t.Body].Velocity)
	}
	return rate
}

// boundOf returns the greatest length of the vector that a row leads.
func (p *Problem) boundOf(r *Row) float64 {
	if r.Ratio == 0 {
		return r.High
	}
	if p.HoldFriction {
		return r.bound
	}
	return r.High + float64(r.Ratio*fmath.Clamp(p.Rows[r.Normal].Impulse, 0, p.mostPressing))
}

// applyImpulses gives the bodies the velocities that go with the rows' impulses.
func (p *Problem) applyImpulses() {
	clear(p.step)
	for i := range p.Rows {
		if r := &p.Rows[i]; r.Impulse != r.Applied {
			p.spread(r, r.Impulse-r.Applied)
		}
	}
	for i := range p.Bodies {
		b := &p.Bodies[i]
		b.respond(&b.Velocity, &p.step[i])
		b.Velocity.AddScaled(&b.Free, 1)
	}
}

// spread adds an impulse along a row to p.step.
func (p *Problem) spread(r *Row, impulse float64) {
	for i := r.first; i < r.end; i++ {
		t := &p.terms[i]
		p.step[t.Body].AddScaled(&t.Jacobian, impulse)
	}
}

func (p *Problem) measure() {
	for i := range p.Rows {
		r := &p.Rows[i]
		r.excess = p.Rate(r) - r.Target
	}
}

// vector is the values of the rows that are bounded together.
type vector [3]float64

func (v *vector) dot(w *vector) float64 {
	return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2])
}

func (v *vector) length() float64 { return math.Sqrt(v.dot(v)) }

// shorten brings v within a bound.
func (v *vector) shorten(bound float64) {
	if length := v.length(); length > bound {
		scale := bound / length
		v[0], v[1], v[2] = v[0]*scale, v[1]*scale, v[2]*scale
	}
}

func impulsesOf(rows []Row) (v vector) {
	for k := range rows {
		v[k] = rows[k].Impulse
	}
	return v
}

// trialOf returns the impulses, before their bound, at a share of the step in hand.
func trialOf(rows []Row, share float64) (v vector) {
	for k := range rows {
		v[k] = rows[k].trial(share)
	}
	return v
}

func (r *Row) trial(share float64) float64 {
	return r.Center - float64(r.Stiffness*(r.excess+float64(share*r.slope)))
}
