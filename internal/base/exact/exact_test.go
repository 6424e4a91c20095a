package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/internal/testkit/allocs"
)

func TestSignConventions(t *testing.T) {
	for name, c := range map[string]struct{ got, want int }{
		"left turn":      {Orient2D(0, 0, 1, 0, 0, 1), 1},
		"right turn":     {Orient2D(0, 0, 0, 1, 1, 0), -1},
		"in line":        {Orient2D(0.5, 0.5, 12, 12, 24, 24), 0},
		"above":          {Orient3D(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1), 1},
		"below":          {Orient3D(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, -1), -1},
		"in plane":       {Orient3D(7, 0, 0, 0, 7, 0, 0, 0, 7, 100, -90, -3), 0},
		"inside circle":  {InCircle(5, 0, 0, 5, -5, 0, 3, -3), 1},
		"outside circle": {InCircle(5, 0, 0, 5, -5, 0, 4, -4), -1},
		"on circle":      {InCircle(5, 0, 0, 5, -5, 0, 3, -4), 0},
		"underflow":      {Orient2D(0, 0, 1e-300, 0, 0, 1e-300), 1},
		"overflow":       {Orient3D(0, 0, 0, 1e300, 1e300, 0, -1e300, 1e300, 0, 1e300, 0, 1e300), 1},
		"not a number":   {Orient2D(math.NaN(), 0, 1, 0, 0, 1), 0},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %d, want %d", name, c.got, c.want)
		}
	}
}

// The points are degenerate before rounding, so plain floating point gets many of the signs wrong.
func TestNearlyDegenerateSignsMatchRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 3000 {
		scale := []float64{1, 1e-9, 1e12, 1e-100, 1e100}[trial%5]
		var p [12]float64
		for i := range p {
			p[i] = random.NormFloat64() * scale
		}
		s, u := random.Float64(), random.Float64()
		for k := range 3 {
			p[9+k] = p[k] + s*(p[3+k]-p[k]) + u*(p[6+k]-p[k])
		}
		got := Orient3D(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11])
		if want := orient3DBig(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11]); got != want {
			t.Fatalf("Orient3D%v = %d, want %d", p, got, want)
		}
		x, y := p[0]+s*(p[2]-p[0]), p[1]+s*(p[3]-p[1])
		if got, want := Orient2D(p[0], p[1], p[2], p[3], x, y), orient2DBig(p[0], p[1], p[2], p[3], x, y); got != want {
			t.Fatalf("Orient2D(%v, %v, %v) = %d, want %d", p[:4], x, y, got, want)
		}
		for i := 0; i < 8; i += 2 {
			sin, cos := math.Sincos(7 * random.Float64())
			p[i], p[i+1] = scale*cos, scale*sin
		}
		got = InCircle(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7])
		if want := inCircleBig(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]); got != want {
			t.Fatalf("InCircle%v = %d, want %d", p[:8], got, want)
		}
	}
}

func TestExpansionLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var sum Expansion
	want := new(big.Rat)
	for range 200 {
		a := math.Ldexp(random.NormFloat64(), random.IntN(160)-80)
		b := random.NormFloat64()
		sum = sum.AddProduct(a, b)
		want.Add(want, product(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b)))
		got := new(big.Rat)
		for _, term := range sum {
			got.Add(got, new(big.Rat).SetFloat64(term))
		}
		rounded, _ := want.Float64()
		if got.Cmp(want) != 0 || sum.Sign() != want.Sign() || math.Abs(sum.Float()/rounded-1) > 1e-15 {
			t.Fatalf("sum is %v, want %v", sum, rounded)
		}
	}
}

func TestDegenerateInputAllocatesNothing(t *testing.T) {
	signs := 0
	allocations := allocs.Warm(func() {
		signs |= Orient2D(0.1, 0.1, 12.3, 12.3, 1e-7, 1e-7)
		signs |= Orient3D(0.1, 0.1, 0.3, 12.3, 12.3, 0.7, 1e-7, 1e-7, 5.1, 9.9, 9.9, 1e9)
		signs |= InCircle(0.1, 0.3, 1e5, 0.3, 1e5, 77.7, 0.1, 77.7)
	})
	if allocations != 0 || signs != 0 {
		t.Errorf("%v allocations and signs %d, want none and 0", allocations, signs)
	}
}

func BenchmarkOrient3D(b *testing.B) {
	for name, z := range map[string]float64{"clear": 1, "coplanar": -3} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Orient3D(7, 0, 0, 0, 7, 0, 0, 0, 7, 100, -90, z)
			}
		})
	}
}
