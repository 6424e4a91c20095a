package body

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// A Combine is a way to make one coefficient of two. Of two bodies' the greater holds. Its values are stored in snapshots.
type Combine int8

// The ways to combine. Yielding is the mean, as Average is.
const (
	Yielding Combine = iota - 1
	Usual
	Multiply
	Maximum
	Minimum
	Average
)

func (c Combine) valid() bool { return c >= Yielding && c <= Average }

func (c Combine) of(a, b float64) float64 {
	switch c {
	case Multiply:
		return float64(a * b)
	case Maximum:
		return max(a, b)
	case Minimum:
		return min(a, b)
	}
	return float64((a + b) / 2)
}

// Friction returns that of a pair whose bodies have these coefficients.
func (c Combine) Friction(a, b float64) float64 {
	if c == Usual {
		return math.Sqrt(a * b)
	}
	return c.of(a, b)
}

// Restitution returns that of a pair whose bodies have these coefficients.
func (c Combine) Restitution(a, b float64) float64 {
	if c == Usual {
		return max(a, b)
	}
	return c.of(a, b)
}

// FrictionBetween returns that of two bodies, apart from the materials of their parts.
func FrictionBetween(a, b *Body) float64 {
	return max(a.FrictionCombine, b.FrictionCombine).Friction(a.Friction, b.Friction)
}

// IsOneWay reports whether the body is solid from one side only.
func (s *Settings) IsOneWay() bool { return s.OneWay != geom.Vec3{} }

// SolidSide returns the unit direction, in the world, from which a one-way body is solid.
func (b *Body) SolidSide() geom.Vec3 { return b.Frame.Rotate(b.OneWay.Unit()) }

// Stops reports whether the body is solid for something of a size that is a gap away along a normal, which
// points out of the body, and is leaving at a speed.
//
// It remembers nothing, so that a state which is set from outside gives the same answer. What has come
// from the solid side is never let in deep, and so what is deep is on its way through.
func (b *Body) Stops(normal geom.Vec3, gap, size, leaving float64) bool {
	const leastCosine, deep = 0.5, 0.25
	// What is coming out faster than this, in m/s, needs no push, which would only add to its jump.
	const emerging = 0.3
	return !b.IsOneWay() || (gap >= 0 || gap >= -deep*size && leaving < emerging) && normal.Dot(b.SolidSide()) >= leastCosine
}
