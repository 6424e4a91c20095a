package collide

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/shape"
)

// RayHit is where a ray crosses a shape's surface.
type RayHit struct {
	_ [0]func()
	// T places Point at Origin + T*Direction.
	T     float64
	Point geom.Vec3
	// Normal has length one and faces the ray, whichever side it met.
	Normal geom.Vec3
	// Back is true if the ray was leaving a convex shape, or met a triangle from behind.
	Back bool
	Part int
	// Triangle is the triangle's number in its mesh or height field, and -1 on a convex shape.
	Triangle int
	// Barycentric holds the weights of the triangle's corners in Point.
	Barycentric geom.Barycentric
}

// aim is a ray, as given and in a shape's frame.
type aim struct {
	form        *form.Form
	frame       form.Frame
	ray         geom.Ray
	origin, dir geom.Vec3
}

func (a *aim) set(s *shape.Shape, pose geom.Pose, ray geom.Ray, limit float64) error {
	if err := cmp.Or(tidy("the shape", s, &pose), checkVector("origin", "the ray", ray.Origin),
		checkVector("direction", "the ray", ray.Direction), checkLimit("limit", limit)); err != nil {
		return err
	}
	if ray.Direction.LenSq() < 1e-200 {
		return errors.New("the ray has no direction")
	}
	a.form, a.frame, a.ray = open(s), form.FrameOf(pose), ray
	a.origin, a.dir = a.frame.ApplyInverse(ray.Origin), a.frame.Unrotate(ray.Direction)
	return nil
}

func (a *aim) hit(h query.Hit) RayHit {
	hit := RayHit{T: h.T, Point: a.ray.At(h.T), Normal: a.frame.Rotate(h.Normal), Back: h.Back, Part: int(h.Part), Triangle: int(h.Triangle)}
	if h.Triangle >= 0 {
		hit.Barycentric = geom.Barycentric{A: max(0, 1-h.U-h.V), B: h.U, C: h.V}
	}
	return hit
}

// Raycast returns the first place where a ray crosses a shape's surface, for T
// from 0 to limit, which may be infinite. For a segment, aim from one end to the
// other with a limit of 1. A ray that starts inside meets the surface on its way
// out. No ray slips between triangles that share an edge or a vertex.
func Raycast(s *shape.Shape, pose geom.Pose, ray geom.Ray, limit float64) (RayHit, bool, error) {
	var a aim
	if err := a.set(s, pose, ray, limit); err != nil {
		return RayHit{}, false, err
	}
	if hit, ok := query.Ray(a.form, a.origin, a.dir, limit); ok {
		return a.hit(hit), true, nil
	}
	return RayHit{}, false, nil
}

// AnyHit reports whether [Raycast] would find a hit, and stops at the first that
// it comes upon. It suits a test of sight.
func AnyHit(s *shape.Shape, pose geom.Pose, ray geom.Ray, limit float64) (bool, error) {
	var a aim
	if err := a.set(s, pose, ray, limit); err != nil {
		return false, err
	}
	return query.AnyHit(a.form, a.origin, a.dir, limit), nil
}

// AppendRayHits appends every crossing that [Raycast] could find, nearest first.
// Those are the way in and out of each convex piece, and each triangle met: all
// that share an edge or a vertex, if the ray goes through it.
func AppendRayHits(dst []RayHit, s *shape.Shape, pose geom.Pose, ray geom.Ray, limit float64) ([]RayHit, error) {
	var a aim
	if err := a.set(s, pose, ray, limit); err != nil {
		return dst, err
	}
	first := len(dst)
	query.EachHit(a.form, a.origin, a.dir, limit, func(hit query.Hit) { dst = append(dst, a.hit(hit)) })
	slices.SortFunc(dst[first:], func(a, b RayHit) int {
		return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.Part, b.Part), cmp.Compare(a.Triangle, b.Triangle))
	})
	return dst, nil
}

// Span is the stretch of a line that is in a convex shape.
type Span struct {
	_ [0]func()
	// Enter and Exit are values of T. Enter is negative if the ray starts inside,
	// and Exit is over the limit if it ends there.
	Enter, Exit float64
	// EnterNormal and ExitNormal point out of the shape.
	EnterNormal, ExitNormal geom.Vec3
}

// Clip returns where a ray's line enters and leaves a convex shape, or false if
// no point with T from 0 to limit is in it. Other shapes are an error, as a line
// may cross them many times: use [AppendRayHits].
func Clip(s *shape.Shape, pose geom.Pose, ray geom.Ray, limit float64) (Span, bool, error) {
	var a aim
	if err := a.set(s, pose, ray, limit); err != nil {
		return Span{}, false, err
	}
	if !s.Convex() {
		return Span{}, false, fmt.Errorf("only a convex shape can clip a ray, and this is a %s", s)
	}
	span, ok := query.Clip(a.form, a.origin, a.dir, limit)
	return Span{Enter: span.Enter, Exit: span.Exit, EnterNormal: a.frame.Rotate(span.EnterNormal), ExitNormal: a.frame.Rotate(span.ExitNormal)}, ok, nil
}
