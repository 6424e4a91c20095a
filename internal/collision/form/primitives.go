package form

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// NewSphere returns a ball, or with no radius a point.
func NewSphere(center geom.Vec3, radius float64) *Form {
	return (&Form{Kind: Sphere, Corners: [3]geom.Vec3{center, center}, Radius: radius}).measured()
}

// NewCapsule returns the segment ab grown by radius.
func NewCapsule(a, b geom.Vec3, radius float64) *Form {
	if a.DistSq(b) < tinyLength {
		return NewSphere(a, radius)
	}
	return (&Form{Kind: Capsule, Corners: [3]geom.Vec3{a, b}, Radius: radius}).measured()
}

// NewBox returns a box with positive half extents, grown by radius.
func NewBox(halfExtents geom.Vec3, radius float64) *Form {
	return (&Form{Kind: Box, HalfExtents: halfExtents, Polytope: boxPolytope(halfExtents), Radius: radius}).measured()
}

// NewHull returns a polytope grown by radius.
func NewHull(polytope *Polytope, radius float64) *Form {
	return (&Form{Kind: Hull, Polytope: polytope, Radius: radius}).measured()
}

// NewCurved returns a Cylinder, Cone or Ellipsoid with positive half extents.
func NewCurved(kind Kind, halfExtents geom.Vec3) *Form {
	return (&Form{Kind: kind, HalfExtents: halfExtents, Curved: true}).measured()
}

// measured fills in all that follows from a convex form's description.
func (f *Form) measured() *Form {
	switch f.Kind {
	case Sphere, Capsule:
		f.Middle = f.Corners[0].Lerp(f.Corners[1], 0.5)
	case Hull:
		f.Middle = mean(f.Polytope.Vertices)
	case Cone:
		f.Middle = geom.Vec3{Y: float64(-0.5 * f.HalfExtents.Y)}
	}
	identity := IdentityFrame()
	f.setBox(f.Bounds(&identity))
	f.Mass = f.convexMass()
	f.measureRadii()
	return f
}

func (f *Form) setBox(box geom.Box) {
	f.Box, f.Size = box, float64(0.5*box.Size().MaxComponent())
}

func mean(points []geom.Vec3) geom.Vec3 {
	var sum geom.Vec3
	for _, point := range points {
		sum = sum.Add(point.Sub(points[0]))
	}
	return points[0].AddScaled(sum, 1/float64(len(points)))
}

// measureRadii finds InnerRadius and OuterRadius about the centre of mass.
func (f *Form) measureRadii() {
	center, half := f.Mass.Center, f.HalfExtents
	inner, outer := 0.0, 0.0
	switch f.Kind {
	case Sphere, Capsule:
		inner, outer = -center.Dist(f.Middle), max(center.Dist(f.Corners[0]), center.Dist(f.Corners[1]))
	case Box, Hull:
		inner, outer = math.Inf(1), farthestFrom(center, f.Polytope.Vertices)
		for _, face := range f.Polytope.Exact.Faces {
			inner = min(inner, -face.Plane.SignedDistance(center))
		}
	case Cylinder:
		inner, outer = half.MinComponent()-center.Len(), half.With(2, 0).Len()+center.Len()
	case Cone:
		below := center.Y + half.Y
		above, aside := half.Y-center.Y, center.With(1, 0).Len()
		inner = min(below, above*half.X/geom.Vec2{X: half.X, Y: half.Y + half.Y}.Len()) - aside
		outer = max(math.Abs(above), geom.Vec2{X: half.X, Y: below}.Len()) + aside
	case Ellipsoid:
		inner, outer = half.MinComponent()-center.Len(), half.MaxComponent()+center.Len()
	}
	f.InnerRadius, f.OuterRadius = max(inner+f.Radius, 0), outer+f.Radius
}

func farthestFrom(center geom.Vec3, points []geom.Vec3) float64 {
	farthest := 0.0
	for _, point := range points {
		farthest = max(farthest, point.DistSq(center))
	}
	return math.Sqrt(farthest)
}
