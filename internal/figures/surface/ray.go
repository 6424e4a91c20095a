package surface

import (
	"math"
	"unsafe"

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
	originX, originY, originZ float64 // along its own axes
	x, y, z                   uint8   // z is the axis of fastest travel
	shearX, shearY            float64
	scaleZ                    float64
}

// NewRay prepares a ray. One with a zero direction hits nothing.
func NewRay(origin, direction geom.Vec3) Ray {
	var r Ray
	r.aim(&origin, &direction)
	return r
}

func (r *Ray) aim(origin, direction *geom.Vec3) {
	// The bits of magnitudes order as they do, so the axis is chosen without a branch. Of near equals it is the last.
	rank := func(x float64) int64 { return int64(math.Float64bits(x) << 1 >> 2) }
	rankX, rankY, rankZ := rank(direction.X), rank(direction.Y), rank(direction.Z)
	isZ := ^((rankZ - rankX) | (rankZ - rankY)) >> 63
	z := uint8(isZ&2 | ^(isZ|(rankY-rankX)>>63)&1)
	x, y := (z+1+z>>1)&3, (z+2+(z+1)>>1)&3 // the two that follow it
	r.x, r.y, r.z = x, y, z
	r.originX, r.originY, r.originZ = along(origin, x), along(origin, y), along(origin, z)
	speed := along(direction, z)
	r.shearX, r.shearY, r.scaleZ = along(direction, x)/speed, along(direction, y)/speed, 1/speed
}

// A sheared point has its x and y measured from the ray, and its z along it.
type sheared struct{ x, y, z float64 }

// shear takes a point's coordinates in the order of the ray's axes.
func (r *Ray) shear(x, y, z float64) sheared {
	z -= r.originZ
	return sheared{x - r.originX - float64(r.shearX*z), y - r.originY - float64(r.shearY*z), z}
}

// along is [geom.Vec3.At] with no branch, for an axis that cannot be predicted.
func along(v *geom.Vec3, axis uint8) float64 {
	return *(*float64)(unsafe.Add(unsafe.Pointer(v), uintptr(axis)*unsafe.Sizeof(v.X)))
}

func (r *Ray) place(p *geom.Vec3) sheared {
	return r.shear(along(p, r.x), along(p, r.y), along(p, r.z))
}

// A crossing is where a ray's line meets a triangle. If it does not, t is negative or NaN.
type crossing struct{ t, second, third, area float64 }

func (r *Ray) cross(a, b, c sheared) crossing {
	// Rounding is monotonic, so each weight has its true sign or is zero.
	pa, pb, pc := float64(b.x*c.y), float64(c.x*a.y), float64(a.x*b.y)
	wa, wb, wc := pa-float64(b.y*c.x), pb-float64(c.y*a.x), pc-float64(a.y*b.x)
	if bits := math.Float64bits(wa); ((bits^math.Float64bits(wb))|(bits^math.Float64bits(wc)))>>63 != 0 && signsDiffer(wa, wb, wc) {
		return crossing{t: -1}
	}
	// Seen edge on, the weights are mostly rounding, and could put a hit beside the triangle.
	area := wa + wb + wc
	if area*area < 0x1p-48*(float64(pa*pa)+float64(pb*pb)+float64(pc*pc)) {
		if wa, wb, wc = fineWeight(b, c), fineWeight(c, a), fineWeight(a, b); signsDiffer(wa, wb, wc) {
			return crossing{t: -1}
		}
		area = wa + wb + wc
	}
	return crossing{(float64(wa*a.z) + float64(wb*b.z) + float64(wc*c.z)) / area * r.scaleZ, wb, wc, area}
}

func (x crossing) within(limit float64) bool {
	return x.t >= 0 && x.t <= limit && x.t <= math.MaxFloat64
}

func signsDiffer(a, b, c float64) bool {
	// Adding zero turns -0 into 0, whichever way a weight is facing.
	negative := math.Float64bits(a+0) | math.Float64bits(b+0) | math.Float64bits(c+0)
	positive := math.Float64bits(0-a) | math.Float64bits(0-b) | math.Float64bits(0-c)
	return int64(negative&positive) < 0
}

// fineWeight is Kahan's determinant, which is right to two units in the last place however much cancels.
func fineWeight(a, b sheared) float64 {
	product := float64(a.y * b.x)
	return math.FMA(a.x, b.y, -product) - math.FMA(a.y, b.x, -product)
}

func (x crossing) fill(hit *Hit, r *Ray) {
	hit.T, hit.U, hit.V, hit.Back = math.Abs(x.t), math.Abs(x.second/x.area), math.Abs(x.third/x.area), x.area > 0 == (r.scaleZ > 0)
}

// Intersect tests one triangle, edges included, for T from 0 to limit. A ray
// within the triangle's plane misses it. The hit's Triangle is left zero.
func (r *Ray) Intersect(a, b, c geom.Vec3, limit float64) (hit Hit, ok bool) {
	x := r.cross(r.place(&a), r.place(&b), r.place(&c))
	if ok = x.within(limit); ok {
		x.fill(&hit, r)
	}
	return hit, ok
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
	if canFlood() && s.table.nodes != nil && limit >= 0 {
		if outcome := s.flood(hit, &origin, &direction, limit); outcome != floodGaveUp {
			return outcome == floodHit
		}
	}
	*hit, found = s.raycastInOrder(origin, direction, limit)
	return found
}

// raycastInOrder visits near boxes first, and stops beyond the nearest hit.
func (s *Index) raycastInOrder(origin, direction geom.Vec3, limit float64) (nearest Hit, found bool) {
	var ray Ray
	ray.aim(&origin, &direction)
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
