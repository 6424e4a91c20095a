package shape

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Must returns the shape that a constructor made, and panics if it failed. It
// is for shapes whose sizes are constants.
func Must(s *Shape, err error) *Shape {
	if err != nil {
		panic("shape: " + err.Error())
	}
	return s
}

var point = seal(form.NewSphere(geom.Vec3{}, 0))

// Point returns the origin as a shape.
func Point() *Shape { return point }

// Segment returns the straight line from a to b.
func Segment(a, b geom.Vec3) (*Shape, error) {
	if err := cmp.Or(checkPoint("end a", a), checkPoint("end b", b)); err != nil {
		return nil, err
	}
	return seal(form.NewCapsule(a, b, 0)), nil
}

// Sphere returns a solid ball.
func Sphere(radius float64) (*Shape, error) {
	if err := checkLength("radius", radius, false); err != nil {
		return nil, err
	}
	return seal(form.NewSphere(geom.Vec3{}, radius)), nil
}

// Capsule returns the points within radius of the Y axis from -halfHeight to
// halfHeight. Its caps add to that height.
func Capsule(radius, halfHeight float64) (*Shape, error) {
	if err := cmp.Or(checkLength("radius", radius, false), checkLength("half height", halfHeight, true)); err != nil {
		return nil, err
	}
	return seal(form.NewCapsule(geom.Vec3{Y: -halfHeight}, geom.Vec3{Y: halfHeight}, radius)), nil
}

// Box returns the box from -halfExtents to halfExtents.
func Box(halfExtents geom.Vec3) (*Shape, error) {
	if err := checkExtents("half extent", halfExtents); err != nil {
		return nil, err
	}
	return seal(form.NewBox(halfExtents, 0)), nil
}

// Cylinder returns a solid cylinder along Y.
func Cylinder(radius, halfHeight float64) (*Shape, error) {
	return column(form.Cylinder, radius, halfHeight)
}

// Cone returns a solid cone with its base at y = -halfHeight and its apex at
// y = halfHeight.
func Cone(radius, halfHeight float64) (*Shape, error) { return column(form.Cone, radius, halfHeight) }

func column(kind form.Kind, radius, halfHeight float64) (*Shape, error) {
	if err := cmp.Or(checkLength("radius", radius, false), checkLength("half height", halfHeight, false)); err != nil {
		return nil, err
	}
	return seal(form.NewCurved(kind, geom.Vec3{X: radius, Y: halfHeight, Z: radius})), nil
}

// Ellipsoid returns a ball stretched to a radius along each axis.
func Ellipsoid(radii geom.Vec3) (*Shape, error) {
	if err := checkExtents("radius", radii); err != nil {
		return nil, err
	}
	if radii.X == radii.Y && radii.Y == radii.Z {
		return Sphere(radii.X)
	}
	return seal(form.NewCurved(form.Ellipsoid, radii)), nil
}

func checkExtents(name string, v geom.Vec3) error {
	return cmp.Or(checkLength(name+" in x", v.X, false), checkLength(name+" in y", v.Y, false), checkLength(name+" in z", v.Z, false))
}

// Hull returns the convex hull of one or more points. It may be flat, a segment
// or a point. Every corner is kept: package hull can first cut their number.
func Hull(points []geom.Vec3) (*Shape, error) {
	if err := checkPoints("point", points); err != nil {
		return nil, err
	}
	return finish(form.HullOf(points, 0))
}

// Sum returns the Minkowski sum of convex shapes: every sum of one point from
// each. A box and a sphere make a rounded box, which is as quick as a box.
func Sum(shapes ...*Shape) (*Shape, error) {
	if len(shapes) == 0 {
		return nil, errors.New("a sum needs at least one shape")
	}
	forms := make([]*form.Form, len(shapes))
	for i, s := range shapes {
		if s == nil {
			return nil, fmt.Errorf("shape %d of the sum is nil", i)
		}
		if forms[i] = s.open(); !s.Convex() {
			return nil, fmt.Errorf("shape %d of the sum is a %s, which is not convex", i, s)
		}
	}
	return finish(form.NewSum(forms))
}

// Supporter describes a convex shape of your own.
type Supporter interface {
	// Support returns a point of the shape that is farthest along dir, which
	// has length one. It must always give the same answer, and be safe to call
	// from several goroutines.
	Support(dir geom.Vec3) geom.Vec3
}

// Custom returns the convex shape that s describes. It works wherever a built-in
// one does. A saved world holds the key in its place; with none, it cannot be saved.
//
// Custom refuses a function that it finds not finite or not convex. One that
// slips through gets answers that mean little, but are finite and prompt.
func Custom(s Supporter, key string) (*Shape, error) {
	if s == nil {
		return nil, errors.New("the support function is nil")
	}
	return finish(form.NewCustom(s, key))
}
