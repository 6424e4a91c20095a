package surface

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// Hit is where a ray meets a triangle.
type Hit struct {
	T        float64 // the point is origin + T*direction
	U, V     float64 // the weights of the second and third corners
	Triangle int32
	Back     bool // met from behind, where the corners run clockwise
}

// Ray is a ray prepared for the watertight test of Woop, Benthin and Wald
// (2013): space is sheared so that the ray runs along an axis through the
// origin. Each vertex is sheared alike for all its triangles and each edge gets
// one sign, so no ray passes between two triangles that share an edge.
type Ray struct {
	origin         [3]float64
	x, y, z        uint8 // z is the axis of fastest travel
	shearX, shearY float64
	scaleZ         float64
}

// NewRay prepares a ray. One with a zero direction hits nothing.
func NewRay(origin, direction geom.Vec3) Ray {
	var r Ray
	r.aim(origin, direction)
	return r
}

func (r *Ray) aim(origin, direction geom.Vec3) {
	// The bits of magnitudes order as they do, so the axis is chosen without a branch.
	rank := func(x float64, axis uint64) uint64 { return math.Float64bits(x)<<1&^3 | axis }
	r.z = uint8(max(rank(direction.X, 0), rank(direction.Y, 1), rank(direction.Z, 2)) & 3)
	r.x, r.y = 0b00_10_01>>(2*r.z&7)&3, 0b01_00_10>>(2*r.z&7)&3 // the two that follow it
	d := [3]float64{direction.X, direction.Y, direction.Z}
	r.origin[0], r.origin[1], r.origin[2] = origin.X, origin.Y, origin.Z
	r.shearX, r.shearY, r.scaleZ = d[r.x]/d[r.z], d[r.y]/d[r.z], 1/d[r.z]
}

func (r *Ray) shear(p geom.Vec3) (x, y, z float64) {
	q := [3]float64{p.X - r.origin[0], p.Y - r.origin[1], p.Z - r.origin[2]}
	z = q[r.z]
	return q[r.x] - float64(r.shearX*z), q[r.y] - float64(r.shearY*z), z
}

// Intersect tests one triangle, edges included, for T from 0 to limit. A ray
// within the triangle's plane misses it. The hit's Triangle is left zero.
func (r *Ray) Intersect(a, b, c geom.Vec3, limit float64) (Hit, bool) {
	ax, ay, az := r.shear(a)
	bx, by, bz := r.shear(b)
	cx, cy, cz := r.shear(c)
	// Rounding is monotonic, so each of these has its true sign or is zero.
	wa := float64(bx*cy) - float64(by*cx)
	wb := float64(cx*ay) - float64(cy*ax)
	wc := float64(ax*by) - float64(ay*bx)
	// Adding zero turns -0 into 0, whichever way a weight is facing.
	negative := math.Float64bits(wa+0) | math.Float64bits(wb+0) | math.Float64bits(wc+0)
	positive := math.Float64bits(0-wa) | math.Float64bits(0-wb) | math.Float64bits(0-wc)
	if int64(negative&positive) < 0 {
		return Hit{}, false
	}
	area := wa + wb + wc
	t := (float64(wa*az) + float64(wb*bz) + float64(wc*cz)) / area * r.scaleZ
	if !(t >= 0 && t <= limit && t <= math.MaxFloat64) {
		return Hit{}, false
	}
	return Hit{T: math.Abs(t), U: math.Abs(wb / area), V: math.Abs(wc / area), Back: area > 0 == (r.scaleZ > 0)}, true
}

// Raycast returns the nearest hit with T from 0 to limit.
func (s *Index) Raycast(origin, direction geom.Vec3, limit float64) (hit Hit, found bool) {
	if s.RaycastInto(&hit, origin, direction, limit) {
		return hit, true
	}
	return Hit{}, false
}

// RaycastInto is [Index.Raycast] without the copying. A miss leaves anything in hit.
func (s *Index) RaycastInto(hit *Hit, origin, direction geom.Vec3, limit float64) (found bool) {
	if s.original != nil {
		return s.raycastScaled(hit, origin, direction, limit)
	}
	if s.tableOnce != nil {
		s.tableOnce.Do(func() { s.PrepareRays() })
	}
	if f := &s.floods; f.tables != nil && limit >= 0 {
		var outcome int
		if f.districts == nil {
			outcome = flood(hit, &f.tables[0], origin, direction, limit)
		} else {
			outcome = s.floodDistricts(hit, origin, direction, limit)
		}
		if outcome != floodGaveUp {
			return outcome == floodHit
		}
	}
	*hit, found = s.raycastInOrder(origin, direction, limit)
	return found
}

// raycastInOrder visits near boxes first, and stops beyond the nearest hit.
func (s *Index) raycastInOrder(origin, direction geom.Vec3, limit float64) (nearest Hit, found bool) {
	var ray Ray
	ray.aim(origin, direction)
	s.Tree.Ray(origin, direction, limit, func(triangle int32) float64 {
		a, b, c := s.Corners(triangle)
		if hit, ok := ray.Intersect(a, b, c, limit); ok && (!found || hit.T < limit || triangle < nearest.Triangle) {
			hit.Triangle = triangle
			nearest, found, limit = hit, true, hit.T
		}
		return limit
	})
	return nearest, found
}

// AnyHit returns some hit with T from 0 to limit, no later than [Index.Raycast].
func (s *Index) AnyHit(origin, direction geom.Vec3, limit float64) (hit Hit, found bool) {
	if s.Tree.Shallow() {
		return s.Raycast(origin, direction, limit)
	}
	ray := NewRay(origin, direction)
	s.Tree.Ray(origin, direction, limit, func(triangle int32) float64 {
		a, b, c := s.Corners(triangle)
		if hit, found = ray.Intersect(a, b, c, limit); found {
			hit.Triangle = triangle
			return -1
		}
		return limit
	})
	return hit, found
}

// EachHit calls visit for every hit with T from 0 to limit, in no useful order.
// A ray through an edge or a vertex hits each triangle that has it.
func (s *Index) EachHit(origin, direction geom.Vec3, limit float64, visit func(Hit)) {
	ray := NewRay(origin, direction)
	s.Tree.Ray(origin, direction, limit, func(triangle int32) float64 {
		a, b, c := s.Corners(triangle)
		if hit, ok := ray.Intersect(a, b, c, limit); ok {
			hit.Triangle = triangle
			visit(hit)
		}
		return limit
	})
}

// AppendHits appends the hits of [Index.EachHit], nearest first.
func (s *Index) AppendHits(dst []Hit, origin, direction geom.Vec3, limit float64) []Hit {
	first := len(dst)
	s.EachHit(origin, direction, limit, func(hit Hit) { dst = append(dst, hit) })
	slices.SortFunc(dst[first:], func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.Triangle, b.Triangle))
	})
	return dst
}
