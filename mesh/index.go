package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
)

// Index answers queries about the triangles of a mesh, in time that grows with
// the logarithm of their number. It is immutable and safe for concurrent use.
//
// Triangles are met from both sides. Where several answer a query equally well,
// the one with the lowest number is reported.
type Index struct{ surface *surface.Index }

// RayHit is where a ray meets a triangle.
type RayHit struct {
	_ [0]func()
	// T places the point at Origin + T*Direction.
	T        float64
	Triangle int
	// Barycentric holds the weights of the triangle's corners in the point.
	Barycentric geom.Barycentric
	// Back is true if the ray came from behind the triangle, as it does on
	// leaving a solid.
	Back bool
}

// SurfacePoint is the point of a mesh that is nearest to some other point.
type SurfacePoint struct {
	_        [0]func()
	Point    geom.Vec3
	Distance float64
	Triangle int
	// Barycentric holds the weights of the triangle's corners in Point.
	Barycentric geom.Barycentric
}

// NewIndex indexes a copy of the mesh's triangles, so later changes to the mesh
// do not limit it. It refuses a mesh that [Mesh.Validate] refuses.
func NewIndex(m *Mesh) (*Index, error) {
	if err := m.Validate(); err != nil {
		return nil, fmt.Errorf("indexing a mesh: %w", err)
	}
	return &Index{surface.New(slices.Clone(m.Vertices), slices.Clone(m.Triangles)).PrepareRays()}, nil
}

func weights(u, v float64) geom.Barycentric { return geom.Barycentric{A: max(0, 1-u-v), B: u, C: v} }

// set fills a hit in place, as copying one would stall the next ray.
func (hit *RayHit) set(h *surface.Hit) {
	hit.T, hit.Triangle, hit.Back = h.T, int(h.Triangle), h.Back
	hit.Barycentric.A, hit.Barycentric.B, hit.Barycentric.C = max(0, 1-h.U-h.V), h.U, h.V
}

func rayHit(h surface.Hit) (hit RayHit) {
	hit.set(&h)
	return hit
}

// Raycast returns the first hit along a ray, for T from 0 to
// limit, which may be infinite. The test is watertight: a ray through an edge
// or a vertex hits one of the triangles there. A ray that is not finite, or has
// no direction, misses.
func (x *Index) Raycast(ray geom.Ray, limit float64) (hit RayHit, found bool) {
	var h surface.Hit
	if found = x.surface.RaycastInto(&h, ray.Origin, ray.Direction, limit); found {
		hit.set(&h)
	}
	return hit, found
}

// AnyHit reports whether [Index.Raycast] would find a hit, and stops at the
// first that it comes upon. It suits a test of sight.
func (x *Index) AnyHit(ray geom.Ray, limit float64) bool {
	_, found := x.surface.AnyHit(ray.Origin, ray.Direction, limit)
	return found
}

// AppendRayHits appends every hit of a ray, nearest first. A ray through an edge
// or a vertex hits each triangle that has it.
func (x *Index) AppendRayHits(dst []RayHit, ray geom.Ray, limit float64) []RayHit {
	first := len(dst)
	x.surface.EachHit(ray.Origin, ray.Direction, limit, func(hit surface.Hit) { dst = append(dst, rayHit(hit)) })
	slices.SortFunc(dst[first:], func(a, b RayHit) int {
		return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.Triangle, b.Triangle))
	})
	return dst
}

// Nearest returns the point of the mesh nearest to p, if there is one within
// limit. The limit may be infinite; a short one makes the query faster.
func (x *Index) Nearest(p geom.Vec3, limit float64) (SurfacePoint, bool) {
	n, ok := x.surface.Nearest(p, limit)
	if !ok {
		return SurfacePoint{}, false
	}
	return SurfacePoint{Point: n.Position, Distance: n.Distance, Triangle: int(n.Triangle), Barycentric: weights(n.U, n.V)}, true
}

// SignedDistance returns the distance from p to the mesh, negative where
// [Index.Contains] holds. It is infinite if there is no triangle or p is not finite.
func (x *Index) SignedDistance(p geom.Vec3) float64 { return x.surface.SignedDistance(p) }

// WindingNumber returns how many times the mesh wraps round p: 1 inside a
// closed mesh, 0 outside, 2 where two pieces overlap, and -1 inside a mesh that
// faces inwards. Near a hole it blends smoothly from one to the other. Distant
// triangles are summed in groups, which costs an error of a few hundredths.
func (x *Index) WindingNumber(p geom.Vec3) float64 { return x.surface.WindingNumber(p) }

// Contains reports whether the mesh wraps more than half way round p. Holes,
// overlapping pieces and a mesh that faces inwards get the answer that the eye
// would give. A point on the surface may count either way.
func (x *Index) Contains(p geom.Vec3) bool { return x.surface.Contains(p) }

// Convex reports whether the mesh is closed and bounds one convex solid. An
// edge may fold inwards by the tolerance: the height of one triangle's far
// corner over its neighbour's plane. Zero allows only for float64 rounding; a
// mesh that was stored as float32 needs about 1e-6 of its size.
func (m *Mesh) Convex(tolerance float64) bool {
	if m.Validate() != nil || len(m.Triangles) == 0 {
		return false
	}
	bounds := m.Bounds()
	rounding := 0x1p-44 * bounds.Min.Abs().Max(bounds.Max.Abs()).MaxComponent()
	return surface.Convex(m.Vertices, m.Triangles, math.Max(tolerance, rounding))
}
