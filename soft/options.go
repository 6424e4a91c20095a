package soft

import (
	"cmp"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Solver says how a body is stepped.
type Solver uint8

// The solvers, which the package comment compares.
const (
	XPBD Solver = iota
	Implicit
	Explicit
)

// String returns the solver's name, as a scene file spells it.
func (s Solver) String() string {
	if s > Explicit {
		return fmt.Sprintf("Solver(%d)", uint8(s))
	}
	return [...]string{"xpbd", "implicit", "explicit"}[s]
}

// Options place a body and say how it behaves. Nil or zero means the default.
type Options struct {
	_    [0]func()
	Name string
	// Position and Rotation place the model's origin.
	Position geom.Vec3
	Rotation geom.Quat
	// Velocity is that of every point, and AngularVelocity is about their centre of mass.
	Velocity, AngularVelocity geom.Vec3
	// Pins are the points that are held where they start.
	Pins []int32

	Solver Solver
	// Substeps fixes how many XPBD or Explicit takes in a step. By default XPBD
	// chooses from the stiffness, and Explicit takes one.
	Substeps int
	// Tolerance is the error in acceleration at which Implicit stops, in m/s². The default is 0.05.
	Tolerance float64
	// MaxIterations bounds Implicit's conjugate gradient iterations in one step. The default is 5,000.
	MaxIterations int

	// Damping is a drag on each point, in 1/s.
	Damping float64
	// GravityScale multiplies the world's gravity. The default is 1.
	GravityScale *float64
	// Wind is the velocity of the air.
	Wind geom.Vec3
	// AirDrag is the drag coefficient of a face square to the flow. The default
	// is 1.2 in a wind, and otherwise 0: no air.
	AirDrag *float64
	// TearStrain is the strain at which a spring breaks: 0.5 is half as long again. Zero means never.
	TearStrain float64

	// Friction is 0.6 by default. A pair has the geometric mean of its two.
	Friction *float64
	// Thickness is the distance kept from other surfaces. The default is 5 mm, or a
	// quarter of the mean edge if that is less.
	Thickness float64
	// SelfCollision keeps the body out of itself and of other soft bodies, and
	// SoftCollision only the latter. Two soft bodies collide if either asks to.
	SelfCollision, SoftCollision bool
	// Layers and Mask are as for a rigid body: the layers that it is in, where 0
	// means 1, and those that it collides with, where nil means all.
	Layers uint32
	Mask   *uint32

	NoSleep  bool
	UserData uint64
}

const (
	defaultFriction   = 0.6
	defaultThickness  = 0.005
	defaultAirDrag    = 1.2
	defaultTolerance  = 0.05
	defaultIterations = 5000
)

func (o *Options) settings(s *elastic.Structure) (elastic.Settings, error) {
	airDrag := 0.0
	if o.Wind != (geom.Vec3{}) {
		airDrag = defaultAirDrag
	}
	settings := elastic.Settings{
		Method: elastic.Method(o.Solver), Substeps: int32(o.Substeps),
		MaxIterations: int32(cmp.Or(o.MaxIterations, defaultIterations)), Tolerance: cmp.Or(o.Tolerance, defaultTolerance),
		Damping: o.Damping, GravityScale: optional.Or(o.GravityScale, 1), Wind: o.Wind, AirDrag: optional.Or(o.AirDrag, airDrag), TearStrain: o.TearStrain,
		Friction: optional.Or(o.Friction, defaultFriction), Thickness: cmp.Or(o.Thickness, min(defaultThickness, s.MeanEdge()/4)),
		SelfCollision: o.SelfCollision, SoftCollision: o.SoftCollision, NoSleep: o.NoSleep,
		Layers: cmp.Or(o.Layers, 1), Mask: optional.Or(o.Mask, math.MaxUint32),
	}
	return settings, cmp.Or(
		limits.CheckNumber("substeps", float64(o.Substeps), 0, elastic.MaxSubsteps),
		limits.CheckNumber("the most iterations", float64(o.MaxIterations), 0, mostIterations),
		checkSettings(&settings))
}

const mostIterations = 1e7

func checkSettings(s *elastic.Settings) error {
	if s.Method > elastic.Explicit {
		return fmt.Errorf("solver %d is not XPBD, Implicit or Explicit", s.Method)
	}
	if s.Method == elastic.Implicit && s.Substeps != 0 {
		return fmt.Errorf("the implicit solver takes no substeps, but %d are asked for: shorten the step instead", s.Substeps)
	}
	return cmp.Or(
		limits.CheckNumber("substeps", float64(s.Substeps), 0, elastic.MaxSubsteps),
		limits.CheckNumber("the most iterations", float64(s.MaxIterations), 1, mostIterations),
		limits.CheckNumber("tolerance", s.Tolerance, 1e-12, 1e6),
		limits.CheckNumber("damping", s.Damping, 0, 1e9),
		limits.CheckNumber("gravity scale", s.GravityScale, -1e3, 1e3),
		checkVelocity("wind", s.Wind),
		limits.CheckNumber("air drag", s.AirDrag, 0, 1e6),
		limits.CheckNumber("tear strain", s.TearStrain, 0, 1e6),
		limits.CheckNumber("friction", s.Friction, 0, 1e6),
		limits.CheckNumber("thickness", s.Thickness, 1e-9, 1e3))
}

func checkVelocity(name string, v geom.Vec3) error {
	if !(v.Len() <= limits.MaxSpeed) {
		return fmt.Errorf("%s is %v, which is not finite or is over %g", name, v, float64(limits.MaxSpeed))
	}
	return nil
}
