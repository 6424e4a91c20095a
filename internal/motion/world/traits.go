package world

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/mesh"
)

// The kinds of motion. Their values are stored in snapshots.
const (
	Dynamic = iota
	Static
	Kinematic
)

const lockedTurns = 0b111000

// Settings is what a user says about a body, with the defaults filled in. It is
// stored in snapshots.
type Settings struct {
	Motion uint8
	// Locked has a bit for moving along X, Y and Z, then for turning about them.
	Locked                        uint8
	Sensor, NoSleep, NoContinuous bool
	Layers, Mask                  uint32

	Friction, Restitution, Rolling float64
	SurfaceVelocity                geom.Vec3
	LinearDamping, AngularDamping  float64
	GravityScale                   float64

	Density               float64
	GivenMass             float64 // or zero
	HasCenter, HasInertia bool
	GivenCenter           geom.Vec3
	GivenInertia          geom.Mat3
}

// Traits is the part of a body that stepping never changes. Snapshots share it,
// and so do bodies that are alike, so a change makes a new one.
type Traits struct {
	// What every pair reads comes first, to share a cache line.
	Form *form.Form
	// outerRadius holds the form, about the centre of mass. A turn of one radian
	// moves its outline by at most turnRadius, which is zero for a ball.
	outerRadius, turnRadius float64
	// size is the length that contact tolerances follow. It is infinite unless the body is dynamic.
	size float64
	// InverseMass is zero unless the body is dynamic.
	InverseMass float64
	// isotropic says that the inertia is the same about every axis.
	isotropic bool
	// rocks says that it may have a round side with its centre of mass off the axis of that.
	rocks bool
	Settings
	// Mass is in the form's frame. Unless the body is dynamic it has only a Center.
	Mass           geom.MassProperties
	inverseInertia geom.Mat3
	rod            *rod

	skinOnce sync.Once
	skin     *mesh.Mesh
}

func (s *Settings) check() error {
	if s.Motion > Kinematic {
		return fmt.Errorf("motion %d is not dynamic, static or kinematic", s.Motion)
	}
	if s.Locked >= 1<<6 {
		return fmt.Errorf("locked axes %#b has more than six bits", s.Locked)
	}
	if s.HasInertia {
		if err := checkInertia(s.GivenInertia); err != nil {
			return err
		}
	}
	const mostRate = 1e9
	return first(
		CheckNumber("friction", s.Friction, 0, 1e6),
		CheckNumber("restitution", s.Restitution, 0, 1),
		CheckNumber("rolling resistance", s.Rolling, 0, 1e6),
		checkVector("surface velocity", s.SurfaceVelocity, MaxSpeed),
		CheckNumber("linear damping", s.LinearDamping, 0, mostRate),
		CheckNumber("angular damping", s.AngularDamping, 0, mostRate),
		CheckNumber("gravity scale", s.GravityScale, -1e3, 1e3),
		CheckNumber("density", s.Density, 0, MaxForce),
		CheckNumber("mass", s.GivenMass, 0, MaxMass),
		CheckPoint("centre of mass", s.GivenCenter),
	)
}

// NewTraits checks a body's settings and works out its mass.
func NewTraits(f *form.Form, settings Settings) (*Traits, error) {
	if f == nil {
		return nil, errors.New("it has no shape")
	}
	if err := settings.check(); err != nil {
		return nil, err
	}
	t := &Traits{Form: f, Settings: settings, size: math.Inf(1)}
	t.Mass.Center, t.Mass.Volume = f.Mass.Center, f.Mass.Volume
	if t.HasCenter {
		t.Mass.Center = t.GivenCenter
	}
	t.outerRadius = f.OuterRadius + t.Mass.Center.Dist(f.Mass.Center)
	t.turnRadius = t.outerRadius
	switch f.Kind {
	case form.Sphere:
		t.turnRadius = f.Corners[0].Dist(t.Mass.Center)
	case form.Capsule:
		t.turnRadius = max(f.Corners[0].Dist(t.Mass.Center), f.Corners[1].Dist(t.Mass.Center))
	}
	if t.Motion != Dynamic {
		return t, nil
	}
	t.size = max(f.InnerRadius, t.outerRadius/32)
	t.rocks = f.Curved || f.Radius > 0 && t.HasCenter || f.Parts != nil && isRound(f)
	return t, t.weigh()
}

// share returns the traits of a body that is just the same, if the last of that shape is. A
// large pile of a few kinds then has far less to read.
func (w *World) share(t *Traits) *Traits {
	type bits = [unsafe.Sizeof(Settings{})]byte // == would take -0 for 0
	if last := w.lastTraits[t.Form]; last != nil && *(*bits)(unsafe.Pointer(&last.Settings)) == *(*bits)(unsafe.Pointer(&t.Settings)) {
		return last
	}
	w.lastTraits[t.Form] = t
	return t
}

func isRound(f *form.Form) bool {
	if f.Parts != nil {
		return slices.ContainsFunc(f.Parts.Children, func(child *form.Child) bool { return isRound(child.Form) })
	}
	return f.Curved || f.Radius > 0
}

func (t *Traits) weigh() error {
	own := t.Form.Mass
	if t.Form.Surface != nil {
		return fmt.Errorf("a %v cannot be dynamic: use a hull or convex parts", t.Form.Kind)
	}
	if !(own.Volume > 0 && own.Mass > 0) {
		return errors.New("a dynamic body needs mass, and its shape has no volume")
	}
	t.Mass.Mass = t.GivenMass
	if t.GivenMass == 0 {
		t.Mass.Mass = own.Mass * t.Density
	}
	if err := CheckNumber("mass", t.Mass.Mass, MinMass, MaxMass); err != nil {
		return err
	}
	t.InverseMass = 1 / t.Mass.Mass
	inertia := own.WithMass(t.Mass.Mass).Inertia
	if t.HasInertia {
		inertia = t.GivenInertia
	}
	// Float32 cannot hold the inertia along a hair beside that across it.
	const slenderest = 1e6
	if inverse, _ := inertia.Inverse(); !t.HasInertia && !(inverse.Trace() > 0 && inertia.Trace()*inverse.Trace() < slenderest) {
		inertia = inertia.Add(geom.IdentityMat3().Scale(inertia.Trace() / slenderest))
	}
	t.Mass.Inertia = inertia
	var ok bool
	if t.inverseInertia, ok = inertia.Inverse(); !ok || !(t.inverseInertia.Trace() > 0 && t.inverseInertia.Trace() < 1e30) {
		return fmt.Errorf("inertia %v is too small to turn with", inertia.Diagonal())
	}
	t.rod = rodOf(inertia, t.inverseInertia)
	t.isotropic = inertia == geom.IdentityMat3().Scale(inertia.X.X)
	return nil
}

func checkInertia(inertia geom.Mat3) error {
	if !inertia.IsFinite() {
		return errors.New("inertia is not finite")
	}
	skew := inertia.Sub(inertia.Transpose())
	moments, _ := inertia.SymmetricEigen()
	if skew.X.Len()+skew.Y.Len() > 1e-6*math.Abs(moments.Z) {
		return errors.New("inertia is not symmetric")
	}
	if !(moments.X > 0 && moments.Z < 1e30) {
		return fmt.Errorf("inertia has the principal moments %v, which must be positive and below 1e30", moments)
	}
	return nil
}

// freeAxes returns 1 or 0 for each of three bits of Locked.
func freeAxes(locked uint8) geom.Vec3 {
	return geom.Vec3{X: float64(^locked & 1), Y: float64(^locked >> 1 & 1), Z: float64(^locked >> 2 & 1)}
}
