package physics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/physics"
)

// stackAndChain returns the top of a stack at rest, and the end of a chain that hangs beside it.
func stackAndChain(t *testing.T) (s *stage, top, end physics.Body) {
	t.Helper()
	s, end = newStage(t, &physics.WorldOptions{NoSleep: true}), ground
	s.floor()
	for i := range 5 {
		top = s.add(cube(1), options{Position: vec(0, 0.5+float64(i), 0)})
		link := s.add(capsule(0.05, 0.2), options{Position: vec(5, 5.75-0.5*float64(i), 0)})
		s.join(physics.Ball, end, link, jointOptions{Anchor: vec(5, 6-0.5*float64(i), 0)})
		end = link
	}
	s.run(6)
	return s, top, end
}

func TestShortStepsAmongLongOnesDisturbNothing(t *testing.T) {
	for _, short := range []float64{5e-3, 1e-3, 1e-4, 1e-6} {
		for _, count := range []int{1, 20, 3000} {
			s, top, end := stackAndChain(t)
			for range count {
				s.ok(s.Step(short))
			}
			fastest := 0.0
			s.run(0.5, func() { fastest = max(fastest, top.Velocity().Len(), end.Velocity().Len()) })
			// After many, they have stiffened and risen, and sag again.
			below(t, fmt.Sprintf("the speed after %d steps of %g s", count, short), fastest, map[int]float64{1: 0.01, 20: 0.1, 3000: 0.3}[count])
		}
	}
}

func TestFramesCutIntoWholeStepsAndARemainder(t *testing.T) {
	s, top, end := stackAndChain(t)
	random := rand.New(rand.NewPCG(1, 2))
	for frame := range 300 {
		for left := 0.016 + 0.002*random.Float64(); left > 1e-6; left -= dt {
			s.ok(s.Step(min(left, dt)))
		}
		below(t, fmt.Sprint("the speed in frame ", frame), max(top.Velocity().Len(), end.Velocity().Len()), 0.03)
	}
}

func TestASnapshotKeepsThePace(t *testing.T) {
	s, _, _ := stackAndChain(t)
	s.ok(s.Step(1e-3))
	twin := reloaded(t, s)
	for _, length := range []float64{1e-3, dt} {
		s.ok(s.Step(length))
		if s.ok(twin.Step(length)); twin.Hash() != s.Hash() {
			t.Errorf("they differ after a step of %g s", length)
		}
	}
}

// reloaded returns a copy of a world that has been through bytes.
func reloaded(t *testing.T, s *stage) *stage {
	t.Helper()
	data, err := s.Save(nil).MarshalBinary()
	s.ok(err)
	snapshot, err := physics.UnmarshalSnapshot(data, nil)
	s.ok(err)
	twin := newStage(t, nil)
	s.ok(twin.Restore(snapshot))
	return twin
}
