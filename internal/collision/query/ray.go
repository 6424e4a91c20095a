package query

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/surface"
)

// Hit is where a ray crosses a form's surface.
type Hit struct {
	// T places the hit at origin + T*dir.
	T float64
	// Normal has length one and faces the ray, whichever side it met.
	Normal geom.Vec3
	// U and V are the weights of a triangle's second and third corners.
	U, V float64
	Part int32
	// Triangle is -1 on a convex form. It differs from Part within a compound.
	Triangle int32
	// Back says that the ray was leaving a convex form, or met a triangle from behind.
	Back bool
}

// Ray returns the first crossing with T from 0 to limit, in the form's frame. A
// ray that starts inside meets the surface on its way out.
func Ray(f *form.Form, origin, dir geom.Vec3, limit float64) (nearest Hit, found bool) {
	switch {
	case f.Convex():
		span, ok := clip(f, origin, dir, limit, false)
		if nearest = span.entry(); nearest.T < 0 {
			nearest = span.exit()
		}
		return nearest, ok && nearest.T <= limit
	case f.Surface != nil:
		if hit, ok := f.Surface.Raycast(origin, dir, limit); ok {
			return onTriangle(f.Surface, hit), true
		}
		return Hit{}, false
	}
	f.Parts.Sweep(origin, geom.Vec3{}, dir, limit, func(child *form.Child) float64 {
		hit, ok := Ray(child.Form, child.Frame.ApplyInverse(origin), child.Frame.Unrotate(dir), limit)
		if ok && (!found || hit.T < limit || child.ID < nearest.Part) {
			hit.Normal, hit.Part = child.Frame.Rotate(hit.Normal), child.ID
			nearest, found, limit = hit, true, hit.T
		}
		return limit
	})
	return nearest, found
}

// AnyHit reports whether Ray would find a hit, sooner.
func AnyHit(f *form.Form, origin, dir geom.Vec3, limit float64) (found bool) {
	switch {
	case f.Convex():
		_, found = Ray(f, origin, dir, limit)
	case f.Surface != nil:
		_, found = f.Surface.AnyHit(origin, dir, limit)
	default:
		f.Parts.Sweep(origin, geom.Vec3{}, dir, limit, func(child *form.Child) float64 {
			if found = AnyHit(child.Form, child.Frame.ApplyInverse(origin), child.Frame.Unrotate(dir), limit); found {
				return -1
			}
			return limit
		})
	}
	return found
}

// EachHit calls visit for every crossing with T from 0 to limit, in no useful order.
func EachHit(f *form.Form, origin, dir geom.Vec3, limit float64, visit func(Hit)) {
	eachHit(f, origin, dir, limit, geom.IdentityMat3(), -1, visit)
}

// eachHit takes the rotation to the outermost frame, and the part there, if f is in one.
func eachHit(f *form.Form, origin, dir geom.Vec3, limit float64, rotation geom.Mat3, part int32, visit func(Hit)) {
	report := func(hit Hit) {
		if part >= 0 {
			hit.Normal, hit.Part = rotation.MulVec(hit.Normal), part
		}
		visit(hit)
	}
	switch {
	case f.Convex():
		span, ok := Clip(f, origin, dir, limit)
		if ok && span.Enter >= 0 {
			report(span.entry())
		}
		if ok && span.Exit <= limit && span.Exit > span.Enter {
			report(span.exit())
		}
	case f.Surface != nil:
		f.Surface.EachHit(origin, dir, limit, func(hit surface.Hit) { report(onTriangle(f.Surface, hit)) })
	default:
		f.Parts.Sweep(origin, geom.Vec3{}, dir, limit, func(child *form.Child) float64 {
			outermost := part
			if part < 0 {
				outermost = child.ID
			}
			eachHit(child.Form, child.Frame.ApplyInverse(origin), child.Frame.Unrotate(dir), limit, rotation.Mul(child.Frame.Rotation), outermost, visit)
			return limit
		})
	}
}

func onTriangle(mesh *form.Surface, hit surface.Hit) Hit {
	a, b, c := mesh.Corners(hit.Triangle)
	normal := b.Sub(a).Cross(c.Sub(a)).Unit()
	if hit.Back {
		normal = normal.Neg()
	}
	return Hit{T: hit.T, Normal: normal, U: hit.U, V: hit.V, Part: hit.Triangle, Triangle: hit.Triangle, Back: hit.Back}
}
