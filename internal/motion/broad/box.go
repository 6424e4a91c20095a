package broad

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

const huge = math.MaxFloat32

// nothing is the box of an unused slot. No finite box overlaps it.
var nothing = Box{Min: kernel.Vec3{X: huge, Y: huge, Z: huge}, Max: kernel.Vec3{X: -huge, Y: -huge, Z: -huge}}

// Enclosing returns a float32 box that holds box.
func Enclosing(box geom.Box) Box {
	return Box{
		Min: kernel.Vec3{X: -above(-box.Min.X), Y: -above(-box.Min.Y), Z: -above(-box.Min.Z)},
		Max: kernel.Vec3{X: above(box.Max.X), Y: above(box.Max.Y), Z: above(box.Max.Z)},
	}
}

func above(x float64) float32 {
	const limit = huge / 2
	if math.Abs(x) > limit {
		return float32(math.Copysign(limit, x))
	}
	return float32(x + float64(math.Abs(x)*0x1p-23))
}

// Exact returns the same box in float64.
func (b *Box) Exact() geom.Box {
	return geom.Box{
		Min: geom.Vec3{X: float64(b.Min.X), Y: float64(b.Min.Y), Z: float64(b.Min.Z)},
		Max: geom.Vec3{X: float64(b.Max.X), Y: float64(b.Max.Y), Z: float64(b.Max.Z)},
	}
}

// Overlaps reports whether b and c share a point.
func (b *Box) Overlaps(c *Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

func (b *Box) grow(c *Box) {
	b.Min = kernel.Vec3{X: min(b.Min.X, c.Min.X), Y: min(b.Min.Y, c.Min.Y), Z: min(b.Min.Z, c.Min.Z)}
	b.Max = kernel.Vec3{X: max(b.Max.X, c.Max.X), Y: max(b.Max.Y, c.Max.Y), Z: max(b.Max.Z, c.Max.Z)}
}

func (b *Box) girth() float32 { return (b.Max.X - b.Min.X) + (b.Max.Y - b.Min.Y) + (b.Max.Z - b.Min.Z) }

func (s *boxes) at(lane int) Box { return Box{s.min.Lane(lane), s.max.Lane(lane)} }

func (s *boxes) set(lane int, box *Box) {
	s.min.Set(lane, box.Min)
	s.max.Set(lane, box.Max)
}
