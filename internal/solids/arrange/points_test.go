package arrange

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
)

// Three edges of one face pierce a plane in a line, or all but so if the face is flat only to its rounding.
func TestWideTurnAgreesWithRationals(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func() geom.Vec3 { return geom.Vec3{X: rng.Float64(), Y: rng.Float64(), Z: rng.Float64()} }
	settled := 0
	for round := range 500 {
		p := points{positions: []geom.Vec3{{X: -4, Y: -4, Z: 0.1}, {X: 4, Z: -0.1}, {Y: 4}}, inputs: 9, doubt: 0x1p-51 * 4, rationals: map[int32]*rational{}}
		p.reset()
		up, across := random().With(2, 1), random().With(2, 0)
		if round%4 == 0 {
			up.X, across.X = 0, 0
		}
		for i := range 6 {
			p.positions = append(p.positions, across.Scale(rng.Float64()).AddScaled(up, float64(1-i%2*2)*(1+rng.Float64())))
		}
		var ids [3]int32
		for i := range int32(3) {
			ids[i] = p.push(recipe{kind: piercing, from: [5]int32{3 + 2*i, 4 + 2*i, 0, 1, 2}}, geom.Vec3{})
		}
		got, want := p.wideTurn(ids, 4), p.area(p.rational(ids[0]), p.rational(ids[1]), p.rational(ids[2]), 4).Sign()
		if got != 0 && got != want {
			t.Fatalf("round %d: %d, want %d", round, got, want)
		}
		settled += got * got
	}
	if settled < 350 {
		t.Errorf("only %d were settled", settled)
	}
}
