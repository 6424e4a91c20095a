package laws

import (
	"math"
	"math/rand/v2"

	"github.com/scree3d/scree/geom"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

var up = vec(0, 1, 0)

// dice makes the random choices of one scene.
type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + float64((high-low)*d.Float64()) }

// scale is between for a quantity of which every order of magnitude matters. It keeps ten bits,
// so that the last bit of the power, which differs between processors, does not make another scene.
func (d dice) scale(low, high float64) float64 {
	fraction, exponent := math.Frexp(low * math.Pow(high/low, d.Float64()))
	return math.Ldexp(math.Round(fraction*1024)/1024, exponent)
}

func (d dice) chance(share float64) bool { return d.Float64() < share }

func (d dice) direction() geom.Vec3 {
	for {
		if v := vec(d.between(-1, 1), d.between(-1, 1), d.between(-1, 1)); v.Len() > 0.1 && v.Len() < 1 {
			return v.Unit()
		}
	}
}

func (d dice) rotation() geom.Quat {
	return geom.QuatFromAxisAngle(d.direction(), d.between(0, math.Pi))
}

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
