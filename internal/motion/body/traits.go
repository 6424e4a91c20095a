package body

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/mesh"
)

// The kinds of motion. Their values are stored in snapshots.
const (
	Dynamic = iota
	Static
	Kinematic
)

// LockedTurns is the bits of Settings.Locked that are for turning.
const LockedTurns = 0b111000

// Settings is what a user says about a body, with the defaults filled in. It is
// stored in snapshots.
type Settings struct {
	Motion uint8 `wire:"Motion"`
	// Locked has a bit for moving along X, Y and Z, then for turning about them.
	Locked       uint8  `wire:"Locked"`
	Sensor       bool   `wire:"Sensor"`
	NoSleep      bool   `wire:"NoSleep"`
	NoContinuous bool   `wire:"NoContinuous"`
	LevelOnly    bool   `wire:"LevelOnly"`
	Debris       bool   `wire:"Debris"`
	Layers       uint32 `wire:"Layers"`
	Mask         uint32 `wire:"Mask"`

	Friction        float64   `wire:"Friction"`
	Restitution     float64   `wire:"Restitution"`
	Rolling         float64   `wire:"Rolling"`
	SurfaceVelocity geom.Vec3 `wire:"SurfaceVelocity"`
	LinearDamping   float64   `wire:"LinearDamping"`
	AngularDamping  float64   `wire:"AngularDamping"`
	GravityScale    float64   `wire:"GravityScale"`

	FrictionCombine    Combine   `wire:"FrictionCombine"`
	RestitutionCombine Combine   `wire:"RestitutionCombine"`
	OneWay             geom.Vec3 `wire:"OneWay"`

	Density      float64   `wire:"Density"`
	GivenMass    float64   `wire:"GivenMass"` // or zero
	HasCenter    bool      `wire:"HasCenter"`
	HasInertia   bool      `wire:"HasInertia"`
	GivenCenter  geom.Vec3 `wire:"GivenCenter"`
	GivenInertia geom.Mat3 `wire:"GivenInertia"`
}

var unbounded = math.Inf(1)

// Traits is the part of a body that stepping never changes. Snapshots share it,
// and so do bodies that are alike, so a change makes a new one.
type Traits struct {
	// What every pair reads comes first, to share a cache line.
	Form *form.Form
	// OuterRadius holds the form, about the centre of mass. A turn of one radian
	// moves its outline by at most TurnRadius, which is zero for a ball.
	OuterRadius, TurnRadius float64
	// Size is the length that contact tolerances follow. It is infinite unless the body is dynamic.
	Size float64
	// InverseMass is zero unless the body is dynamic.
	InverseMass float64
	// Isotropic says that the inertia is the same about every axis.
	Isotropic bool
	// Rocks says that it may have a round side with its centre of mass off the axis of that.
	Rocks bool
	Settings
	// Mass is in the form's frame. Unless the body is dynamic it has only a Center.
	Mass           geom.MassProperties
	inverseInertia geom.Mat3
	rod            *rod
	// axis is that of a slender body, or of a solid of revolution that is balanced on it, and otherwise zero.
	// Turning about it moves the outline by no more than Girth for each radian.
	axis  geom.Vec3
	Girth float64
	// Swell is the share of TurnRadius by which a turn can bring the outline nearer to anything. The rest slides it along itself.
	Swell float64

	skinOnce sync.Once
	skin     *mesh.Mesh
	// hashOfForm is zero until it is asked for.
	hashOfForm atomic.Uint64
}

func (s *Settings) check() error {
	if s.Motion > Kinematic {
		return fmt.Errorf("motion %d is not dynamic, static or kinematic", s.Motion)
	}
	if s.Locked >= 1<<6 {
		return fmt.Errorf("locked axes %#b has more than six bits", s.Locked)
	}
	if !s.FrictionCombine.valid() || !s.RestitutionCombine.valid() {
		return fmt.Errorf("%d and %d are not both ways to combine materials", s.FrictionCombine, s.RestitutionCombine)
	}
	if s.HasInertia {
		if err := checkInertia(s.GivenInertia); err != nil {
			return err
		}
	}
	const mostRate = 1e9
	return cmp.Or(
		limits.CheckNumber("friction", s.Friction, 0, 1e6),
		limits.CheckNumber("restitution", s.Restitution, 0, 1),
		limits.CheckNumber("rolling resistance", s.Rolling, 0, 1e6),
		limits.CheckVector("surface velocity", s.SurfaceVelocity, limits.MaxSpeed),
		limits.CheckPoint("one way", s.OneWay),
		limits.CheckNumber("linear damping", s.LinearDamping, 0, mostRate),
		limits.CheckNumber("angular damping", s.AngularDamping, 0, mostRate),
		limits.CheckNumber("gravity scale", s.GravityScale, -1e3, 1e3),
		limits.CheckNumber("density", s.Density, 0, limits.MaxForce),
		limits.CheckNumber("mass", s.GivenMass, 0, limits.MaxMass),
		limits.CheckPoint("centre of mass", s.GivenCenter),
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
	t := &Traits{Form: f, Settings: settings, Size: unbounded}
	t.Mass.Center, t.Mass.Volume = f.Mass.Center, f.Mass.Volume
	if t.HasCenter {
		t.Mass.Center = t.GivenCenter
	}
	t.OuterRadius = f.OuterRadius + t.Mass.Center.Dist(f.Mass.Center)
	t.TurnRadius = t.OuterRadius
	switch f.Kind {
	case form.Sphere:
		t.TurnRadius = f.Corners[0].Dist(t.Mass.Center)
	case form.Capsule:
		t.TurnRadius = max(f.Corners[0].Dist(t.Mass.Center), f.Corners[1].Dist(t.Mass.Center))
	}
	t.axis, t.Swell = axisOf(f, t.Mass.Center), 1
	if inner := f.InnerRadius - t.Mass.Center.Dist(f.Mass.Center); f.Polytope != nil && inner > 0 {
		t.Swell = math.Sqrt(max(1-float64(inner*inner)/float64(t.OuterRadius*t.OuterRadius), 0))
	}
	if t.Motion != Dynamic {
		return t, nil
	}
	t.Size = max(f.InnerRadius, t.OuterRadius/32)
	t.Rocks = f.Curved || f.Radius > 0 && t.HasCenter || f.Parts != nil && isRound(f)
	return t, t.weigh()
}

// same is ==, but does not take -0 for 0.
func (s *Settings) same(other *Settings) bool {
	type bits = [unsafe.Sizeof(Settings{})]byte
	return *(*bits)(unsafe.Pointer(s)) == *(*bits)(unsafe.Pointer(other))
}

// share returns the traits of a body that is just the same, if the last of that shape is. A
// large pile of a few kinds then has far less to read.
func (s *Store) share(t *Traits) *Traits {
	if last := s.lastTraits[t.Form]; last != nil && last.same(&t.Settings) {
		return last
	}
	if s.lastTraits == nil {
		s.lastTraits = map[*form.Form]*Traits{}
	}
	s.lastTraits[t.Form] = t
	return t
}

// axisOf returns the line through a point about which a form turns into itself, or zero.
func axisOf(f *form.Form, through geom.Vec3) geom.Vec3 {
	var axis, on geom.Vec3
	switch f.Kind {
	case form.Capsule:
		axis, on = f.Corners[1].Sub(f.Corners[0]).Unit(), f.Corners[0]
	case form.Cylinder, form.Cone:
		axis = geom.Vec3{Y: 1}
	case form.Transformed:
		if inner := f.Terms[0]; f.Rigid {
			axis, on = f.Map.Linear.MulVec(axisOf(inner, inner.Mass.Center)), f.Map.Apply(inner.Mass.Center)
		}
	}
	if through.Sub(on).Cross(axis).Len() > 1e-9*f.Size {
		return geom.Vec3{}
	}
	return axis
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
	if err := limits.CheckNumber("mass", t.Mass.Mass, limits.MinMass, limits.MaxMass); err != nil {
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
	t.findLongAxis()
	t.Isotropic = inertia == geom.IdentityMat3().Scale(inertia.X.X)
	return nil
}

// findLongAxis gives a slender body an axis.
func (t *Traits) findLongAxis() {
	const slender = 8 // times as long as it is thick
	if t.axis != (geom.Vec3{}) || t.Mass.Inertia.Trace()*t.inverseInertia.Trace() < slender*slender {
		return
	}
	_, axes := t.Mass.Inertia.SymmetricEigen()
	principal := form.Frame{Rotation: axes.Transpose()}
	principal.Position = principal.Rotate(t.Mass.Center).Neg()
	box := t.Form.Bounds(&principal)
	if girth := box.Min.Abs().Max(box.Max.Abs()).With(0, 0).Len(); slender*girth < t.TurnRadius {
		t.axis, t.Girth = axes.Column(0), girth
	}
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

// FreeAxes returns 1 or 0 for each of three bits of Locked.
func FreeAxes(locked uint8) geom.Vec3 {
	return geom.Vec3{X: float64(^locked & 1), Y: float64(^locked >> 1 & 1), Z: float64(^locked >> 2 & 1)}
}

// IsDynamic reports whether forces move the body.
func (s *Settings) IsDynamic() bool { return s.Motion == Dynamic }

// IsStatic reports whether nothing does.
func (s *Settings) IsStatic() bool { return s.Motion == Static }

// IsKinematic reports whether its own velocity does.
func (s *Settings) IsKinematic() bool { return s.Motion == Kinematic }
