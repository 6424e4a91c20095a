package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// stepRates are the steps a second at which results must hold.
var stepRates = []float64{30, 60, 144, 240}

// runAt is run at another rate.
func (s *stage) runAt(hz, seconds float64, each ...func()) {
	s.t.Helper()
	for range int(math.Round(seconds * hz)) {
		s.ok(s.Step(1 / hz))
		for _, f := range each {
			f()
		}
	}
}

// runPassive is runAt for a scene with no source of energy, which may gain no more than slack joules.
func (s *stage) runPassive(hz, seconds, slack float64, each ...func()) {
	s.t.Helper()
	start, gain := s.energy(), 0.0
	s.runAt(hz, seconds, append(each, func() { gain = max(gain, s.energy()-start) })...)
	below(s.t, "the energy gained", gain, slack)
}

func (s *stage) wantAsleep() {
	s.t.Helper()
	for b := range s.Bodies() {
		if b.Motion() == physics.Dynamic && b.Awake() {
			s.t.Errorf("a body is awake at %v, at %.3g m/s and %.3g rad/s", s.at(b), b.Velocity().Len(), b.AngularVelocity().Len())
			return
		}
	}
}

// atEachRate runs every case at every rate.
func atEachRate[C any](t *testing.T, cases []C, test func(t *testing.T, c C, hz float64)) {
	t.Helper()
	for _, c := range cases {
		for _, hz := range stepRates {
			t.Run(fmt.Sprintf("%v at %g Hz", c, hz), func(t *testing.T) { test(t, c, hz) })
		}
	}
}

func disc(radius, halfHeight float64) *shape.Shape {
	return shape.Must(shape.Cylinder(radius, halfHeight))
}

func randomTurn(r *rand.Rand) geom.Quat {
	return geom.Quat{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64(), W: r.NormFloat64()}.Unit()
}
