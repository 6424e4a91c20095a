package fmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

var functions = []struct {
	name         string
	ours, theirs func(float64) float64
	low, high    float64
}{
	{"Sin", Sin, math.Sin, -50, 50},
	{"Cos", Cos, math.Cos, -50, 50},
	{"Tan", Tan, math.Tan, -1.5, 1.5},
	{"Asin", Asin, math.Asin, -0.99, 0.99},
	{"Acos", Acos, math.Acos, -0.99, 0.9},
	{"Atan2", func(x float64) float64 { return Atan2(x, 1-x) }, func(x float64) float64 { return math.Atan2(x, 1-x) }, -9, 9},
	{"Exp", Exp, math.Exp, -300, 300},
	{"Log", Log, math.Log, 0, 40},
	{"Cbrt", Cbrt, math.Cbrt, -1e6, 1e6},
	{"Pow", func(x float64) float64 { return Pow(x, 1.7) }, func(x float64) float64 { return math.Pow(x, 1.7) }, 0.1, 9},
	{"Hypot", func(x float64) float64 { return Hypot(x, 3) }, func(x float64) float64 { return math.Hypot(x, 3) }, -9, 9},
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range functions {
		for range 20000 {
			x := f.low + (f.high-f.low)*random.Float64()
			if got, want := f.ours(x), f.theirs(x); !(math.Abs(got-want) <= 2e-15*math.Abs(want)+1e-18) {
				t.Fatalf("%s(%v) = %v, want %v", f.name, x, got, want)
			}
		}
	}
}

func TestEdges(t *testing.T) {
	for i, c := range [][2]float64{
		{Sin(0), 0}, {Cos(0), 1}, {Sin(math.Pi), 1.2246467991473532e-16}, {Atan2(0, -1), math.Pi}, {Atan2(0, 0), 0},
		{Atan2(-1, 0), -math.Pi / 2}, {Acos(1.5), 0}, {Acos(-1), math.Pi}, {Exp(0), 1}, {Exp(1e9), math.Inf(1)},
		{Exp(-1e9), 0}, {Log(1), 0}, {Pow(0, 2), 0}, {Cbrt(-27), -3}, {Hypot(3, 4), 5},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
	if !math.IsNaN(Sin(math.Inf(1))) {
		t.Error("the sine of infinity is a number")
	}
}

func TestSameBitsEverywhere(t *testing.T) {
	var hash uint64
	for _, f := range functions {
		for i := 1; i < 1000; i++ {
			x := f.low + float64((f.high-f.low)*float64(i)/1000)
			hash = (hash^math.Float64bits(f.ours(x)))*0x100000001b3 + hash>>29
		}
	}
	if want := uint64(0x61f1f42731df22c6); hash != want {
		t.Errorf("hash %#x, want %#x", hash, want)
	}
}
