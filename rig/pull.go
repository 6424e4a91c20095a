package rig

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
)

// A screw is a small move of a body's centre of mass and then a small turn about it, or a force and a torque.
type screw [6]float64

func screwOf(linear, angular geom.Vec3) screw {
	return screw{linear.X, linear.Y, linear.Z, angular.X, angular.Y, angular.Z}
}

func (s *screw) linear() geom.Vec3  { return geom.Vec3{X: s[0], Y: s[1], Z: s[2]} }
func (s *screw) angular() geom.Vec3 { return geom.Vec3{X: s[3], Y: s[4], Z: s[5]} }

// A pull is the springs of all the points on one body, summed into one of six dimensions.
//
// It is too stiff to hand to the solver as a plain force, so the two take turns, by the
// alternating direction method of multipliers: the pull finds where it would put the body by
// itself, the solver takes the body as far that way as joints and contacts allow, and what
// it refused is remembered. Where that settles, the springs and the constraints are in balance.
type pull struct {
	// center and rotation are where the body was when the points were matched. Screws are from there.
	center   geom.Vec3
	rotation geom.Quat
	inertia  geom.Mat3
	mass     float64
	// stiffness has its lower triangle filled, and after factor holds the Cholesky factor.
	stiffness [6]screw
	force     screw
	// moved is where the body is, asked where the last step was to take it, and refused how far short it has been held.
	moved, asked, refused screw
}

func (p *pull) begin(b *body.Body) {
	turn := &b.Frame.Rotation
	*p = pull{center: b.Center, rotation: b.Rotation, inertia: turn.Mul(b.Mass.Inertia).Mul(turn.Transpose()), mass: b.Mass.Mass, refused: p.refused}
}

// add adds the spring of one point. It acts only along the foot's direction, so the surface is free to slide.
func (p *pull) add(f *foot, weight float64) {
	row := p.rowOf(f)
	for i := range row {
		share := float64(weight * row[i])
		p.force[i] += float64(share * f.offset)
		into := &p.stiffness[i]
		for k, x := range row[:i+1] {
			into[k] += float64(share * x)
		}
	}
}

func (p *pull) rowOf(f *foot) screw {
	return screwOf(f.direction, f.point.Sub(p.center).Cross(f.direction))
}

// left returns what remains of a foot's offset now that the body has moved.
func (p *pull) left(f *foot) float64 {
	offset := f.offset
	for i, x := range p.rowOf(f) {
		offset -= float64(x * p.moved[i])
	}
	return offset
}

// factor adds a multiple of the body's mass, which makes the matrix definite, and factors it.
func (p *pull) factor(perMass float64) {
	a := &p.stiffness
	for i, row := range [3]geom.Vec3{p.inertia.X, p.inertia.Y, p.inertia.Z} {
		a[i][i] += float64(perMass * p.mass)
		for k := range i + 1 {
			a[3+i][3+k] += float64(perMass * row.At(k))
		}
	}
	for i := range a {
		for k := range i + 1 {
			sum := a[i][k]
			for j := range k {
				sum -= float64(a[i][j] * a[k][j])
			}
			if k < i {
				a[i][k] = sum * a[k][k]
			} else {
				a[i][i] = 1 / math.Sqrt(max(sum, 1e-12*a[i][i])) // The diagonal is kept inverted.
			}
		}
	}
}

func (p *pull) solve(x screw) screw {
	a := &p.stiffness
	for i := range x {
		for k := range i {
			x[i] -= float64(a[i][k] * x[k])
		}
		x[i] = float64(x[i] * a[i][i])
	}
	for i := len(x) - 1; i >= 0; i-- {
		for k := i + 1; k < len(x); k++ {
			x[i] -= float64(a[k][i] * x[k])
		}
		x[i] = float64(x[i] * a[i][i])
	}
	return x
}

// ask returns the momentum, over a unit of time, that would take the body where the pull
// wants it next. Tie holds the pull's own answer to the body, for each unit of mass.
func (p *pull) ask(tie, reach float64) (linear, angular geom.Vec3) {
	var anchor screw
	for i := range anchor {
		anchor[i] = float64(tie * (p.moved[i] - p.refused[i]))
	}
	goal := p.solve(screwOf(p.force.linear().AddScaled(anchor.linear(), p.mass), p.force.angular().Add(p.inertia.MulVec(anchor.angular()))))
	const overshoot = 1.3 // which speeds the method up, short of 2
	var way screw
	for i := range way {
		way[i] = float64(overshoot*(goal[i]-p.moved[i])) + p.refused[i]
	}
	// The springs are a fair picture only nearby.
	const mostTurn = 0.5
	share := 1 / max(1, way.linear().Len()/reach, way.angular().Len()/mostTurn)
	for i := range way {
		way[i] = float64(way[i] * share)
		p.asked[i] = p.moved[i] + way[i]
	}
	return way.linear().Scale(p.mass), p.inertia.MulVec(way.angular())
}

// note takes in where the solver left the body.
func (p *pull) note(b *body.Body) {
	p.moved = screwOf(b.Center.Sub(p.center), smallTurn(b.Rotation.Mul(p.rotation.Inverse())))
	for i := range p.refused {
		p.refused[i] = p.asked[i] - p.moved[i]
	}
}

// smallTurn is the rotation vector, to the third order of its angle.
func smallTurn(q geom.Quat) geom.Vec3 {
	return geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.Scale(math.Copysign(6/(2+math.Abs(q.W)), q.W))
}
