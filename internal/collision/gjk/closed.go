package gjk

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// closedForm sets out's Distance, Normal and PointA for cores that need no
// search, and reports whether it did. If not, it may have improved the guess.
// Beyond the cutoff it may give only a direction and its gap.
func closedForm(a, b *form.Form, bInA *form.Frame, cutoff float64, guess *geom.Vec3, out *Result) bool {
	switch {
	case b.Kind == form.Sphere && hasPointForm(a):
		point := bInA.Apply(b.Corners[0])
		out.Distance, out.Normal = toPoint(a, point)
		out.PointA = point.AddScaled(out.Normal, -out.Distance)
		return true
	case a.Kind == form.Sphere && hasPointForm(b):
		distance, normal := toPoint(b, bInA.ApplyInverse(a.Corners[0]))
		out.Distance, out.Normal, out.PointA = distance, bInA.Rotate(normal.Neg()), a.Corners[0]
		return true
	case a.Kind == form.Box && b.Kind == form.Box:
		return boxes(&a.HalfExtents, &b.HalfExtents, bInA, cutoff, guess, out)
	case a.Kind == form.Capsule && b.Kind == form.Capsule:
	case isQuadric(a) && isQuadric(b):
		return newton(a, b, bInA, cutoff, *guess, out)
	}
	return false
}

func hasPointForm(f *form.Form) bool {
	const kinds = 1<<form.Sphere | 1<<form.Capsule | 1<<form.Box | 1<<form.Cylinder | 1<<form.Cone | 1<<form.Ellipsoid
	return kinds>>f.Kind&1 != 0
}

// toPoint returns the signed distance from a core to a point, and the outward
// normal at the nearest point of its surface.
func toPoint(f *form.Form, point geom.Vec3) (float64, geom.Vec3) {
	switch f.Kind {
	case form.Sphere:
		return lengthAndDirection(point.Sub(f.Corners[0]), geom.Vec3{})
	case form.Capsule:
		nearest, _ := nearestOnSegment(f.Corners[0].Sub(point), f.Corners[1].Sub(point))
		return lengthAndDirection(nearest.Neg(), f.Corners[1].Sub(f.Corners[0]))
	case form.Box:
		excess := point.Abs().Sub(f.HalfExtents)
		signs := geom.Vec3{X: math.Copysign(1, point.X), Y: math.Copysign(1, point.Y), Z: math.Copysign(1, point.Z)}
		if outside := excess.Max(geom.Vec3{}); outside.LenSq() > 1e-280 {
			return lengthAndDirection(outside.Mul(signs), geom.Vec3{})
		}
		axis := excess.MaxAxis()
		return excess.At(axis), geom.Vec3{}.With(axis, signs.At(axis))
	case form.Ellipsoid:
		return ellipsoidToPoint(f.HalfExtents, point)
	}

	// A solid of revolution: solve in the half plane through the point.
	across, outward := lengthAndDirection(geom.Vec3{X: point.X, Z: point.Z}, geom.Vec3{Y: 1})
	radius, halfHeight := f.HalfExtents.X, f.HalfExtents.Y
	var distance float64
	var normal geom.Vec2
	if f.Kind == form.Cone {
		distance, normal = coneToPoint(radius, halfHeight, geom.Vec2{X: across, Y: point.Y})
	} else {
		distance, normal = cornerToPoint(geom.Vec2{X: across - radius, Y: math.Abs(point.Y) - halfHeight})
		normal.Y = math.Copysign(normal.Y, point.Y)
	}
	return distance, geom.Vec3{X: float64(outward.X * normal.X), Y: normal.Y, Z: float64(outward.Z * normal.X)}
}

// lengthAndDirection splits v. If it has no direction, one square to axis is given.
func lengthAndDirection(v, axis geom.Vec3) (float64, geom.Vec3) {
	if square := v.LenSq(); square > 1e-280 {
		length := math.Sqrt(square)
		return length, geom.Vec3{X: v.X / length, Y: v.Y / length, Z: v.Z / length}
	}
	_, across := axis.Basis()
	return 0, across
}

// cornerToPoint is toPoint for the quadrant where X and Y are negative.
func cornerToPoint(point geom.Vec2) (float64, geom.Vec2) {
	switch {
	case point.X > 0 && point.Y > 0:
		return point.Len(), point.Unit()
	case point.X > point.Y:
		return point.X, geom.Vec2{X: 1}
	}
	return point.Y, geom.Vec2{Y: 1}
}

func coneToPoint(radius, halfHeight float64, point geom.Vec2) (float64, geom.Vec2) {
	slant := geom.Vec2{X: halfHeight + halfHeight, Y: radius}
	slant = slant.Scale(1 / slant.Len())
	fromRim, fromApex := point.Sub(geom.Vec2{X: radius, Y: -halfHeight}), point.Sub(geom.Vec2{Y: halfHeight})
	switch aboveSlant := fromRim.Dot(slant); {
	case slant.Cross(fromApex) > 0:
		return fromApex.Len(), fromApex.Unit()
	case fromRim.X > 0 && slant.Cross(fromRim) < 0:
		return fromRim.Len(), fromRim.Unit()
	case aboveSlant > -fromRim.Y:
		return aboveSlant, slant
	}
	return -fromRim.Y, geom.Vec2{Y: -1}
}

// ellipsoidToPoint solves for the Lagrange multiplier. The nearest point is
// radii*u, where u = radii*point/(s + radii² - least²) has length one. 1/|u| is
// concave and nearly straight in s, so Newton's method rises to the root from
// below in a few steps.
func ellipsoidToPoint(radii, point geom.Vec3) (float64, geom.Vec3) {
	least := radii.MinComponent()
	// A point in a plane of symmetry may have two nearest points; a nudge picks one.
	nudge := float64(1e-16 * least)
	pull := radii.Mul(geom.Vec3{X: max(math.Abs(point.X), nudge), Y: max(math.Abs(point.Y), nudge), Z: max(math.Abs(point.Z), nudge)})
	spread := radii.Mul(radii).Sub(geom.Vec3{X: least, Y: least, Z: least}.Scale(least))
	s := pull.Sub(spread).MaxComponent()
	var u geom.Vec3
	var length float64
	for range 200 {
		per := geom.Vec3{X: 1 / (s + spread.X), Y: 1 / (s + spread.Y), Z: 1 / (s + spread.Z)}
		u = pull.Mul(per)
		square := u.LenSq()
		if length = math.Sqrt(square); length-1 < 1e-13 {
			break
		}
		s += (length - 1) * square / u.Mul(u).Dot(per)
	}
	u = geom.Vec3{X: math.Copysign(u.X, point.X), Y: math.Copysign(u.Y, point.Y), Z: math.Copysign(u.Z, point.Z)}.Scale(1 / length)
	normal := geom.Vec3{X: u.X / radii.X, Y: u.Y / radii.Y, Z: u.Z / radii.Z}
	normal = normal.Scale(1 / normal.Len())
	return point.Sub(u.Mul(radii)).Dot(normal), normal
}
