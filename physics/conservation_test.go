package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

type ballRow struct {
	count              int
	radius, gap, speed float64
}

func TestAnImpactPassesAlongARowOfElasticBalls(t *testing.T) {
	atEachRate(t, []ballRow{{3, 0.01, 0.0002, 0.8}, {7, 0.11, 0.004, 6}, {12, 0.5, 0.01, 40}}, func(t *testing.T, c ballRow, hz float64) {
		s, along := weightless(t), vec(2, -1, 2).Unit()
		o := options{Position: along.Scale(-5 * c.radius), Velocity: along.Scale(c.speed), Restitution: 1}
		row := []physics.Body{s.add(ball(c.radius), o)}
		for i := range c.count {
			row = append(row, s.add(ball(c.radius), options{Position: along.Scale(float64(i) * (2*c.radius + c.gap)), Restitution: 1}))
		}
		s.runAt(hz, 0.5)
		nearVec(t, "the last ball's velocity", row[c.count].Velocity(), o.Velocity, 0.01*c.speed)
		for _, b := range row[:c.count] {
			below(t, "another's speed", b.Velocity().Len(), 0.01*c.speed)
		}
	})
}

// momenta returns the world's momentum, and its angular momentum about the origin.
func (s *stage) momenta() (linear, angular geom.Vec3) {
	for b := range s.Bodies() {
		p := b.Velocity().Scale(b.Mass())
		linear, angular = linear.Add(p), angular.Add(b.AngularMomentum()).Add(s.at(b).Cross(p))
	}
	return linear, angular
}

type glancingShot struct {
	bullet             string
	speed, restitution float64
}

func shootOffCentre(t *testing.T, c glancingShot, hz float64) {
	s, form := weightless(t), ball(0.015)
	if c.bullet == "dart" {
		form = box(0.06, 0.008, 0.008)
	}
	target := s.add(box(0.01, 0.6, 0.4), options{Mass: 4, Rotation: aboutZ(0.3)})
	s.add(form, options{Position: vec(-1.7, 0.35, 0.15), Velocity: vec(c.speed, 0, 0), Mass: 0.08, Restitution: c.restitution})
	linear, angular := s.momenta()
	s.runPassive(hz, 0.3, 0.005*s.energy())
	linearAfter, angularAfter := s.momenta()
	nearVec(t, "momentum", linearAfter, linear, 1e-6*linear.Len())
	nearVec(t, "angular momentum", angularAfter, angular, 0.005*angular.Len())
	below(t, "the share of the momentum that the target did not get", 1-target.Velocity().X*4/linear.X, 0.5)
}

func TestASweptImpactKeepsAngularMomentum(t *testing.T) {
	atEachRate(t, []glancingShot{{"ball", 400, 0.7}, {"dart", 60, 0.4}, {"dart", 250, 0}}, shootOffCentre)
}

type gyroscope struct{ radius, arm, spin float64 }

func precess(t *testing.T, c gyroscope, hz float64) {
	// With a level axle, steady precession is exactly the weight's torque over the spin's momentum.
	s, rate := newStage(t, nil), gravity*c.arm/(c.radius*c.radius/2*c.spin)
	wheel := s.add(disc(c.radius, c.radius/12), options{
		Position: vec(0, 0, c.arm), Rotation: geom.QuatBetween(yAxis, zAxis),
		AngularVelocity: vec(0, rate, c.spin), Velocity: vec(rate*c.arm, 0, 0),
	})
	s.join(physics.Ball, ground, wheel, jointOptions{})
	last, turned, droop := s.at(wheel), 0.0, 0.0
	s.runAt(hz, 4, func() {
		now := s.at(wheel)
		turned += math.Atan2(last.Cross(now).Y, last.Dot(now))
		last, droop = now, max(droop, math.Abs(now.Y)/c.arm)
	})
	near(t, "its rate of precession", turned/4, rate, 0.01*rate)
	below(t, "its droop in radians", droop, 0.02)
}

func TestAGyroscopePrecessesAtTorqueOverMomentum(t *testing.T) {
	atEachRate(t, []gyroscope{{0.04, 0.03, 250}, {0.2, 0.15, 60}, {1.2, 0.5, 12}}, precess)
}

type crookedRotor struct{ size, tilt, offset, spin float64 }

func TestACrookedRotorKeepsItsSpin(t *testing.T) {
	atEachRate(t, []crookedRotor{{0.04, 0.03, 0, 300}, {0.5, 0.25, 0.02, 55}, {3, 0.7, 0.3, 9}}, func(t *testing.T, c crookedRotor, hz float64) {
		s, spin, centre := weightless(t), vec(c.spin, 0, 0), vec(0, c.offset, 0)
		rotor := s.add(box(c.size/10, c.size, c.size/2), options{Position: centre, Rotation: aboutZ(c.tilt), AngularVelocity: spin, Velocity: spin.Cross(centre)})
		s.join(physics.Hinge, ground, rotor, jointOptions{Axis: xAxis})
		s.runAt(hz, 4)
		nearVec(t, "its spin", rotor.AngularVelocity(), spin, 0.01*c.spin)
	})
}

// pendulumDrift returns the greatest error in a double pendulum's energy over 20 s, as a share of what its fall can release.
func pendulumDrift(t *testing.T, upper, lower, ratio, hz float64, substeps int) (worst float64) {
	s := newStage(t, &physics.WorldOptions{Substeps: substeps})
	first := s.add(box(upper/2, 0.02, 0.02), options{Position: vec(upper/2, 0, 0), Mass: 1})
	second := s.add(box(lower/2, 0.02, 0.02), options{Position: vec(upper+lower/2, 0, 0), Mass: ratio})
	s.join(physics.Hinge, ground, first, jointOptions{Axis: zAxis})
	s.join(physics.Hinge, first, second, jointOptions{Anchor: vec(upper, 0, 0), Axis: zAxis})
	s.runAt(hz, 20, func() { worst = max(worst, math.Abs(s.energy())) })
	worst /= gravity * (upper/2 + ratio*(upper+lower/2))
	t.Logf("the energy strays by %.2g%%", 100*worst)
	return worst
}

func TestADoublePendulumKeepsItsEnergy(t *testing.T) {
	for _, c := range [][3]float64{{0.3, 0.2, 4}, {0.3, 0.3, 1}, {1, 0.4, 10}} {
		below(t, fmt.Sprint("the error of ", c), pendulumDrift(t, c[0], c[1], c[2], 60, 4), 0.01)
	}
	for _, substeps := range []int{1, 4, 16, 64} {
		t.Run(fmt.Sprint(substeps, " substeps"), func(t *testing.T) {
			below(t, "the error at 60 Hz", pendulumDrift(t, 1, 1, 1, 60, substeps), 0.01)
			below(t, "the error at 1 kHz", pendulumDrift(t, 0.8, 0.6, 2, 1000, substeps), 0.0005)
		})
	}
}
