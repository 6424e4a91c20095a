package elastic

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

func randomVector(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5}
}

func randomVectors(r *rand.Rand, count int, scale float64) []geom.Vec3 {
	list := make([]geom.Vec3, count)
	for i := range list {
		list[i] = randomVector(r).Scale(scale)
	}
	return list
}

// randomSystem returns a step of five points, every two joined by a spring and a
// dashpot, with springs whose lengths at rest are restShare of the present ones.
func randomSystem(t *testing.T, r *rand.Rand, restShare, damping float64, cells []Cell) *system {
	s := &Structure{Rest: randomVectors(r, 5, 2), Masses: []float64{1, 2, 3, 4, 5}, Cells: cells}
	for a := range int32(5) {
		for b := range a {
			s.Springs = append(s.Springs, Spring{A: a, B: b, Length: restShare * s.Rest[a].Dist(s.Rest[b]), Stiffness: 1e4 * r.Float64(), Damping: damping * r.Float64()})
		}
	}
	if err := s.Finish(); err != nil {
		t.Fatal(err)
	}
	b := NewBody(s, Settings{Method: Implicit, Tolerance: 1, MaxIterations: 1})
	b.begin(0.1)
	var sys system
	sys.step(&group{bodies: []*Body{b}}, 0.1)
	clear(sys.moves)
	return &sys
}

func (s *system) gradientAt(base, direction []geom.Vec3, by float64) (energy float64, gradient []geom.Vec3) {
	for i := range s.moves {
		s.moves[i] = base[i].AddScaled(direction[i], by)
	}
	s.linearize(true)
	energy, _ = s.energy(s.moves)
	return energy, append(gradient, s.gradient...)
}

// differences returns how far the gradient and the stiffness are from central differences, as shares.
func (s *system) differences(base, direction []geom.Vec3) (ofGradient, ofStiffness float64) {
	const h = 1e-6
	above, gradientAbove := s.gradientAt(base, direction, h)
	below, gradientBelow := s.gradientAt(base, direction, -h)
	_, gradient := s.gradientAt(base, direction, 0)
	s.multiply(s.product, direction)
	for i := range gradient {
		ofStiffness = max(ofStiffness, gradientAbove[i].Sub(gradientBelow[i]).Scale(1/(2*h)).Dist(s.product[i]))
	}
	scale := math.Sqrt(dotAll(s.product, s.product))
	return math.Abs((above-below)/(2*h)-dotAll(gradient, direction)) / scale, ofStiffness / scale
}

func TestJacobiansAgreeWithFiniteDifferences(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 100 {
		// Under tension the stiffness is the whole Jacobian, in position and through the dashpots in velocity.
		s := randomSystem(t, r, 0.5, float64(trial%2)*20, nil)
		if gradient, stiffness := s.differences(randomVectors(r, 5, 0.01), randomVectors(r, 5, 1)); gradient > 1e-7 || stiffness > 1e-7 {
			t.Errorf("springs, trial %d: the errors are %g and %g", trial, gradient, stiffness)
		}
		// A tetrahedron's is whole where it has no pressure.
		s = randomSystem(t, r, 0.5, 0, []Cell{{[4]int32{0, 1, 2, 3}, 1e4}, {[4]int32{4, 2, 1, 3}, 1e3}})
		_, stiffness := s.differences(make([]geom.Vec3, 5), randomVectors(r, 5, 1))
		if gradient, _ := s.differences(randomVectors(r, 5, 0.3), randomVectors(r, 5, 1)); gradient > 1e-7 || stiffness > 1e-7 {
			t.Errorf("tetrahedra, trial %d: the errors are %g and %g", trial, gradient, stiffness)
		}
	}
}

func TestSystemStaysDefiniteUnderCompression(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for trial := range 100 {
		s := randomSystem(t, r, 5, 20, []Cell{{[4]int32{0, 1, 2, 3}, 1e4}})
		clear(s.inertia)
		direction := randomVectors(r, 5, 1)
		s.gradientAt(randomVectors(r, 5, 1), direction, 0)
		if s.multiply(s.product, direction); dotAll(direction, s.product) < 0 {
			t.Errorf("trial %d has a direction of negative curvature", trial)
		}
	}
}

func TestNoColorUsesAVertexTwice(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, count := range []int32{2, 9, 100, 1001} {
		s := &Structure{Rest: randomVectors(r, int(count), 1), Masses: make([]float64, count)}
		for a := range count {
			s.Masses[a] = 1
			// Regular springs stack, a hub needs many colors, and one pair is doubled.
			for _, b := range []int32{a + 1, a + 1, a + 7, 0, r.Int32N(count)} {
				if b != a && b < count {
					s.Springs = append(s.Springs, Spring{A: a, B: b, Length: 1})
				}
			}
		}
		if err := s.Finish(); err != nil {
			t.Fatal(err)
		}
		if count > 100 && len(s.stack.pairs) < int(count)/kernel.Lanes {
			t.Errorf("only %d batches of %d vertices are stacked", len(s.stack.pairs), count)
		}
		slots, uses := map[int32]bool{}, map[[2]int32]bool{}
		for i, spring := range s.Springs {
			batch, lane := s.springColors.place(i)
			color := int32(0)
			for s.springColors.ends[color] <= batch {
				color++
			}
			a, b := [2]int32{color, spring.A}, [2]int32{color, spring.B}
			if slots[s.springColors.slots[i]] || uses[a] || uses[b] {
				t.Fatalf("spring %d of %d vertices collides with another", i, count)
			}
			slots[s.springColors.slots[i]], uses[a], uses[b] = true, true, true
			if pairs := s.stack.pairs; batch < s.stack.within &&
				(s.stack.at[min(spring.A, spring.B)] != pairs[batch].a*kernel.Lanes+int32(lane) || s.stack.at[max(spring.A, spring.B)] != pairs[batch].b*kernel.Lanes+int32(lane)) {
				t.Fatalf("spring %d of %d vertices is stacked on the wrong rows", i, count)
			}
		}
	}
}
