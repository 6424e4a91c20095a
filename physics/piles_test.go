package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// A few bodies of debris go to the batch solver, as a large pile does.

func TestAStackOfTheBatchSolverSlidesOverSeams(t *testing.T) {
	var tiles []shape.Child
	for i := range 24 {
		tiles = append(tiles, shape.Child{Shape: box(0.5, 0.5, 2), Pose: geom.Pose{Position: vec(float64(i), -0.5, 0)}})
	}
	for _, speed := range []float64{0.5, 10} {
		s := newStage(t, nil)
		s.fix(shape.Must(shape.Compound(tiles)), options{Friction: new(0.0)})
		var lowest physics.Body
		for i := 2; i >= 0; i-- {
			lowest = s.add(box(0.3, 0.1, 0.3), options{Position: vec(0, 0.1+0.2*float64(i), 0), Velocity: vec(speed, 0, 0), Debris: true})
		}
		s.run(2, func() {
			if v := lowest.Velocity(); math.Abs(v.X-speed) > 0.01 || math.Abs(v.Y) > 0.05 {
				t.Fatalf("from %g m/s it has the velocity %v at %v", speed, v, s.at(lowest))
			}
		})
	}
}

func TestThrownFurnitureNeitherTanglesNorPassesThroughAThinFloor(t *testing.T) {
	parts := []shape.Child{{Shape: box(0.25, 0.02, 0.25)}}
	for i := range 4 {
		parts = append(parts, shape.Child{Shape: box(0.025, 0.2, 0.025), Pose: geom.Pose{Position: vec(0.44*float64(i%2)-0.22, -0.22, 0.44*float64(i/2)-0.22)}})
	}
	stool, r, s := shape.Must(shape.Compound(parts)), rand.New(rand.NewPCG(1, 1)), newStage(t, nil)
	s.fix(box(30, 0.01, 30), options{Position: vec(0, -0.01, 0)})
	var stools []physics.Body
	for i := range 64 {
		at, turn := vec(float64(i%4), 1+float64(i/16), float64(i/4%4)), vec(r.NormFloat64(), r.NormFloat64(), r.NormFloat64())
		stools = append(stools, s.add(stool, options{Position: at, Rotation: geom.QuatFromRotationVector(turn), Velocity: vec(1.5-at.X, -12, 1.5-at.Z), Debris: true}))
	}
	start := s.energy()
	s.run(3, func() {
		if now := s.energy(); now > start*1.001 {
			t.Fatalf("the energy has risen from %g to %g", start, now)
		}
	})
	for i, one := range stools {
		if low := one.Bounds().Min.Y; low < -0.005 {
			t.Errorf("stool %d reaches down to %g", i, low)
		}
		for j, other := range stools[:i] {
			if gap, err := collide.Distance(stool, one.Pose(), stool, other.Pose()); err != nil || gap.Distance < -0.005 {
				t.Errorf("stools %d and %d overlap by %g: %v", i, j, -gap.Distance, err)
			}
		}
	}
}

func TestAWallOfSeventyCoursesStands(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 2,485 cubes")
	}
	s, brick := newStage(t, &physics.WorldOptions{NoSleep: true}), cube(1)
	s.floor()
	var top physics.Body
	for course := range 70 {
		for n := range 70 - course {
			top = s.add(brick, options{Position: vec(1.02*(float64(n)-float64(69-course)/2), float64(course)+0.5, 0)})
		}
	}
	if s.run(10); math.Abs(s.at(top).Z) > 0.15 || s.at(top).Y < 69.2 {
		t.Errorf("the top is at %v", s.at(top))
	}
}
