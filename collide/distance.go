package collide

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/shape"
)

// Separation is how two shapes stand to each other.
type Separation struct {
	_ [0]func()
	// Distance is the gap, or minus the depth of an overlap.
	Distance float64
	// Normal has length one and points from A to B: moving B along it adds to Distance.
	Normal geom.Vec3
	// PointA and PointB are the witnesses: PointB is PointA + Distance*Normal.
	PointA, PointB geom.Vec3
	PartA, PartB   int
}

// Overlap reports whether two shapes touch or overlap. It is quicker than
// [Distance], as it need not find how deeply.
func Overlap(a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose) (bool, error) {
	var p pair
	if err := p.set(a, &poseA, b, &poseB); err != nil {
		return false, err
	}
	return query.Overlap(p.a, p.b, &p.bInA), nil
}

// Distance returns the signed distance between two shapes. Where several
// directions are equally good, as for concentric spheres, it gives one of them.
func Distance(a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose) (s Separation, err error) {
	var p pair
	if err = p.set(a, &poseA, b, &poseB); err == nil {
		var r query.Result
		query.Distance(p.a, p.b, &p.bInA, math.Inf(1), &r)
		s.set(&r, &p.frameA)
	}
	return s, err
}

// DistanceWithin is [Distance] for when anything over limit is of no interest.
// It reports false as soon as it knows the distance to be more.
func DistanceWithin(a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose, limit float64) (Separation, bool, error) {
	var cold Cache
	return cold.DistanceWithin(a, poseA, b, poseB, limit)
}

func (s *Separation) set(r *query.Result, frameA *form.Frame) {
	s.Distance, s.PartA, s.PartB = r.Distance, int(r.PartA), int(r.PartB)
	s.Normal = frameA.Rotate(r.Normal)
	s.PointA = frameA.Rotate(r.PointA).Add(frameA.Position)
	s.PointB = s.PointA.AddScaled(s.Normal, r.Distance)
}

// A Cache starts each query from the answer to the last, which saves time when
// a pair of shapes has moved only a little. Its answers are as accurate as cold
// ones, but need not have the same bits.
//
// The zero value is ready. Keep one for each pair, and use it from one goroutine
// at a time. Given other shapes, it starts afresh.
type Cache struct {
	a, b *form.Form
	// normal is the last direction, in A's frame.
	normal geom.Vec3
	// onA and onB, if hasPoints, lie on the shapes, each in its own frame.
	// However the shapes move, they are no farther apart than these are.
	onA, onB  geom.Vec3
	hasPoints bool
}

// Distance is [Distance], warmed by the last query.
func (c *Cache) Distance(a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose) (Separation, error) {
	s, _, err := c.DistanceWithin(a, poseA, b, poseB, math.Inf(1))
	return s, err
}

// DistanceWithin is [DistanceWithin], warmed by the last query.
func (c *Cache) DistanceWithin(a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose, limit float64) (s Separation, within bool, err error) {
	var p pair
	if err = p.set(a, &poseA, b, &poseB); err != nil {
		return s, false, err
	}
	if err = checkLimit("limit", limit); err != nil {
		return s, false, err
	}
	if c.a != p.a || c.b != p.b {
		*c = Cache{a: p.a, b: p.b}
	}
	if c.hasPoints {
		slack := float64(4*gjk.Tolerance(p.a, p.b, &p.bInA)) + float64(1e-6*(p.a.Size+p.b.Size))
		limit = min(limit, c.onA.Dist(p.bInA.Apply(c.onB))+slack)
	}
	var r query.Result
	within = query.DistanceFrom(p.a, p.b, &p.bInA, limit, c.normal, &r)
	if c.normal = r.Normal.Unit(); !within {
		return s, false, nil
	}
	if r.Distance > 0 && (!p.a.Convex() || !p.b.Convex()) {
		c.onA, c.onB, c.hasPoints = r.PointA, p.bInA.ApplyInverse(r.PointB), true
	}
	s.set(&r, &p.frameA)
	return s, true, nil
}

// SeparatingPlane returns the plane that stands farthest from two shapes, with A
// behind it and B in front, or false if no plane parts them. Shapes that only
// touch have one. Shapes that are not convex may be apart and have none, like two
// links of a chain; for them the time grows with the number of their vertices.
func SeparatingPlane(a *shape.Shape, poseA geom.Pose, b *shape.Shape, poseB geom.Pose) (geom.Plane, bool, error) {
	var p pair
	if err := p.set(a, &poseA, b, &poseB); err != nil {
		return geom.Plane{}, false, err
	}
	hullA, hullB := p.a.Wrapped(), p.b.Wrapped()
	var r gjk.Result
	if gjk.Distance(hullA, hullB, &p.bInA, math.Inf(1), geom.Vec3{}, &r); r.Distance < -2*gjk.Tolerance(hullA, hullB, &p.bInA) {
		return geom.Plane{}, false, nil
	}
	return geom.PlaneThrough(p.frameA.Apply(r.PointA.Lerp(r.PointB, 0.5)), p.frameA.Rotate(r.Normal)), true, nil
}
