package destruct

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/statics"
)

// Strength is the stress, in pascals, at which a material fails. One that is nil has no limit.
type Strength struct {
	_                           [0]func()
	Tension, Compression, Shear *float64
	// Stiffness is Young's modulus, 30 GPa by default. Nothing is seen to bend: it only
	// shares a load out among bonded bodies of different materials.
	Stiffness float64
}

func material(tension, compression, shear, stiffness float64) *Strength {
	return &Strength{Tension: &tension, Compression: &compression, Shear: &shear, Stiffness: stiffness}
}

// Concrete returns the strength of plain concrete, whose density is about 2,400 kg/m³.
func Concrete() *Strength { return material(3e6, 30e6, 4e6, 30e9) }

// Brick returns the strength of brickwork in mortar, whose density is about 1,900 kg/m³.
func Brick() *Strength { return material(0.3e6, 8e6, 0.5e6, 6e9) }

// Wood returns the strength of softwood along its grain, whose density is about 500 kg/m³.
func Wood() *Strength { return material(40e6, 30e6, 5e6, 10e9) }

// Glass returns the strength of window glass, whose density is about 2,500 kg/m³.
func Glass() *Strength { return material(45e6, 1000e6, 35e6, 70e9) }

// Steel returns the stress at which mild steel yields, whose density is about 7,850 kg/m³.
func Steel() *Strength { return material(250e6, 250e6, 145e6, 200e9) }

// strength is a Strength as it is stored. The zero value has no limits.
type strength struct {
	Given bool
	statics.Stress
	Stiffness float64
}

const usualStiffness = 30e9

var unlimited = statics.Stress{Tension: math.Inf(1), Compression: math.Inf(1), Shear: math.Inf(1)}

func (s *Strength) stored() strength {
	if s == nil {
		return strength{}
	}
	inf := math.Inf(1)
	return strength{true, statics.Stress{Tension: optional.Or(s.Tension, inf), Compression: optional.Or(s.Compression, inf), Shear: optional.Or(s.Shear, inf)}, s.Stiffness}
}

func (s *strength) public() *Strength {
	if !s.Given {
		return nil
	}
	finite := func(stress float64) *float64 {
		if math.IsInf(stress, 1) {
			return nil
		}
		return &stress
	}
	return &Strength{Tension: finite(s.Tension), Compression: finite(s.Compression), Shear: finite(s.Shear), Stiffness: s.Stiffness}
}

func (s *strength) check(of string) error {
	inf := math.Inf(1)
	return cmp.Or(
		limits.CheckNumber(of+" in tension", s.Tension, 0, inf),
		limits.CheckNumber(of+" in compression", s.Compression, 0, inf),
		limits.CheckNumber(of+" in shear", s.Shear, 0, inf),
		limits.CheckNumber("the stiffness", cmp.Or(s.Stiffness, usualStiffness), 1e6, 1e13),
	)
}

func (s *strength) limits() statics.Stress {
	if !s.Given {
		return unlimited
	}
	return s.Stress
}

// stressed reports whether loads can break the body, or its bonds.
func (s *settings) stressed() bool { return s.Strength.Given || s.Bond.Given }

func (s *settings) stiffness() float64 { return cmp.Or(s.Strength.Stiffness, usualStiffness) }

func (s *settings) endurance() float64 { return cmp.Or(s.Endurance, 1) }

// innerLimits are those within the body.
func (s *settings) innerLimits(friction float64) statics.Limits {
	return statics.Limits{Stress: s.Strength.limits(), Endurance: s.endurance(), Life: cmp.Or(s.FatigueTime, 1), Friction: friction}
}

// outerLimits are those of its side of a bond with another body.
func (s *settings) outerLimits(friction float64) statics.Limits {
	l := s.innerLimits(friction)
	l.Stress = weaker(l.Stress, s.Bond.limits())
	return l
}

func weaker(a, b statics.Stress) statics.Stress {
	return statics.Stress{Tension: min(a.Tension, b.Tension), Compression: min(a.Compression, b.Compression), Shear: min(a.Shear, b.Shear)}
}

// between returns the limits of a bond from those of its two sides.
func between(a, b *statics.Limits) statics.Limits {
	if b.Endurance < a.Endurance {
		a, b = b, a
	}
	return statics.Limits{Stress: weaker(a.Stress, b.Stress), Endurance: a.Endurance, Life: a.Life, Friction: math.Sqrt(a.Friction * b.Friction)}
}
