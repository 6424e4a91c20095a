package shape

import (
	"errors"
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/mesh"
)

// Shape is an immutable figure in its own frame. Use it through the pointer
// that a constructor returns.
type Shape opaque

// opaque keeps the name of an internal package out of the documentation.
type opaque = form.Sealed

func (s *Shape) open() *form.Form { return form.Open((*form.Sealed)(s)) }

func seal(f *form.Form) *Shape { return (*Shape)(form.Seal(f)) }

// finish seals a form that was built from others, unless it has grown too large.
func finish(f *form.Form, err error) (*Shape, error) {
	if err != nil {
		return nil, err
	}
	if !form.InRange(f.Box.Min) || !form.InRange(f.Box.Max) {
		return nil, fmt.Errorf("the shape reaches beyond %g", form.MaxCoordinate)
	}
	return seal(f), nil
}

// String names the kind of shape, for people to read.
func (s *Shape) String() string {
	switch f := s.open(); {
	case f.Kind == form.Sphere && f.Radius == 0:
		return "point"
	case f.Kind == form.Capsule && f.Radius == 0:
		return "segment"
	case f.Kind > form.Capsule && f.Radius > 0:
		return "rounded " + f.Kind.String()
	default:
		return f.Kind.String()
	}
}

// Convex reports whether the shape is of a convex kind. A compound or a mesh is
// not, whatever its figure.
func (s *Shape) Convex() bool { return s.open().Convex() }

// Bounds returns a box round the shape when placed by pose. It is the smallest,
// except for a turned mesh, height field or compound of over 64 children.
func (s *Shape) Bounds(pose geom.Pose) geom.Box {
	if pose == (geom.Pose{}) {
		return s.open().Box
	}
	frame := form.FrameOf(geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()})
	return s.open().Bounds(&frame)
}

// MassProperties returns those of the shape as a uniform solid. A flat shape or
// an open mesh has no volume and no mass. A compound's overlaps count twice.
// Custom shapes and curved sums are measured by sampling, to about 1e-4.
func (s *Shape) MassProperties(density float64) geom.MassProperties {
	mass := s.open().Mass
	mass.Mass, mass.Inertia = float64(mass.Mass*density), mass.Inertia.Scale(density)
	return mass
}

// Support returns a point of the shape that is farthest along dir. For a shape
// that is not convex, it visits every part.
func (s *Shape) Support(dir geom.Vec3) geom.Vec3 { return s.open().Outermost(dir.Unit()) }

// Tessellate returns the shape as triangles, with no point of its surface
// farther from them than tolerance. Zero picks one that is fine for drawing.
//
// A convex shape gives a closed convex mesh whose vertices are on its surface,
// with detail only where it curves. A flat one gives a polygon, and a segment
// or a point gives vertices alone. A compound gives its children's meshes.
// A tolerance under about 1e-5 of a round shape's width is refused.
func (s *Shape) Tessellate(tolerance float64) (*mesh.Mesh, error) {
	if err := checkLength("tolerance", tolerance, true); err != nil {
		return nil, err
	}
	return s.open().Tessellate(tolerance)
}

// Appearance returns the mesh to draw for the shape: the one that it or its
// children were given by [Shape.WithAppearance], or else its tessellation.
func (s *Shape) Appearance() (*mesh.Mesh, error) {
	m, err := s.open().Drawing()
	if err == nil && m == s.open().Display {
		m = m.Clone()
	}
	return m, err
}

// WithAppearance returns the same shape, to be drawn as m.
func (s *Shape) WithAppearance(m *mesh.Mesh) (*Shape, error) {
	if err := checkMesh(m); err != nil {
		return nil, err
	}
	changed := *s.open()
	changed.Display = m.Clone()
	return seal(&changed), nil
}

// WithMassProperties returns the same shape with another volume, centre of mass
// and spread of mass, such as those of the mesh that it stands in for. The
// density that they were measured at does not matter: a body still has its own.
func (s *Shape) WithMassProperties(mass geom.MassProperties) (*Shape, error) {
	if !(mass.Volume > 0 && mass.Mass > 0 && mass.Volume < 1e60 && mass.Mass < 1e100) {
		return nil, fmt.Errorf("the volume is %v and the mass %v: both must be finite and above 0", mass.Volume, mass.Mass)
	}
	if err := checkPoint("the centre of mass", mass.Center); err != nil {
		return nil, err
	}
	mass = mass.WithMass(mass.Volume)
	mass.Inertia = mass.Inertia.Add(mass.Inertia.Transpose()).Scale(0.5)
	if moments, _ := mass.Inertia.SymmetricEigen(); !mass.Inertia.IsFinite() || !(moments.X > 0) {
		return nil, errors.New("the inertia must be finite, with three principal moments above 0")
	}
	return seal(s.open().WithMass(mass)), nil
}

// Scaled returns the shape stretched along each of its axes. A negative factor
// mirrors it, and none may be zero. A mesh, a height field or a hull shares its
// tree and tables with the result, so instances at many scales cost little.
func (s *Shape) Scaled(factors geom.Vec3) (*Shape, error) {
	if !form.InRange(factors) || !(factors.Abs().MinComponent() >= minLength) {
		return nil, fmt.Errorf("the scale is %v: each factor must be finite and not 0", factors)
	}
	return finish(s.open().Mapped(geom.Affine{Linear: geom.DiagonalMat3(factors)}))
}

// Moved returns the shape turned and moved within its own frame.
func (s *Shape) Moved(pose geom.Pose) (*Shape, error) {
	pose, err := checkPose(pose)
	if err != nil {
		return nil, err
	}
	return finish(s.open().Mapped(pose.Affine()))
}

// minLength keeps volumes and moments of inertia from underflowing.
const minLength = 1e-30

func checkLength(name string, length float64, mayBeZero bool) error {
	switch {
	case length == 0 && mayBeZero, length >= minLength && length <= form.MaxCoordinate:
		return nil
	case length > 0:
		return fmt.Errorf("the %s is %v: it must be from %g to %g", name, length, minLength, form.MaxCoordinate)
	case mayBeZero:
		return fmt.Errorf("the %s is %v: it must be 0 or more", name, length)
	}
	return fmt.Errorf("the %s is %v: it must be above 0", name, length)
}

func checkPoint(name string, point geom.Vec3) error {
	if form.InRange(point) {
		return nil
	}
	return fmt.Errorf("%s is (%v, %v, %v): coordinates must be finite and within %g", name, point.X, point.Y, point.Z, form.MaxCoordinate)
}

func checkPoints(name string, points []geom.Vec3) error {
	for i, point := range points {
		if !form.InRange(point) {
			return checkPoint(fmt.Sprintf("%s %d", name, i), point)
		}
	}
	return nil
}

// checkPose returns pose with its rotation at length one.
func checkPose(pose geom.Pose) (geom.Pose, error) {
	if !pose.Rotation.IsFinite() {
		return pose, fmt.Errorf("the rotation is %v: it must be finite", pose.Rotation)
	}
	pose.Rotation = pose.Rotation.Unit()
	return pose, checkPoint("the position", pose.Position)
}
