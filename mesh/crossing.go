package mesh

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/jobs"
	"github.com/scree3d/scree/internal/figures/bvh"
)

// crossingTriangles counts the triangles that cross another by more than tolerance, and says where the first does.
//
// Exact signs would be the wrong tool here: two faces that touch cross by a rounding error once they are turned.
func (m *Mesh) crossingTriangles(tolerance float64) (count int, at geom.Vec3) {
	const blockSize = 1024
	search := crossingSearch{m, bvh.BuildTriangles(m.Vertices, m.Triangles), make([]geom.Vec3, len(m.Triangles)), tolerance}
	for i, t := range m.Triangles {
		a, b, c := m.positions(t)
		// A triangle thinner than the tolerance has no plane to speak of, and keeps a normal of zero.
		if n := m.areaVector(t); n.Len() > tolerance*math.Sqrt(max(a.DistSq(b), b.DistSq(c), c.DistSq(a))) {
			search.normals[i] = n.Unit()
		}
	}
	crosses := make([]atomic.Bool, len(m.Triangles))
	jobs.For(0, (len(m.Triangles)+blockSize-1)/blockSize, func(_, block int) {
		var near []int32
		for t := int32(block * blockSize); int(t) < min((block+1)*blockSize, len(m.Triangles)); t++ {
			near = search.appendNear(near[:0], t)
			for _, other := range near {
				if other <= t || crosses[t].Load() && crosses[other].Load() {
					continue
				}
				if _, ok := search.crossing(t, other); ok {
					crosses[t].Store(true)
					crosses[other].Store(true)
				}
			}
		}
	})
	crossing := indicesWhere(len(crosses), func(t int32) bool { return crosses[t].Load() })
	if len(crossing) == 0 {
		return 0, at
	}
	near := search.appendNear(nil, crossing[0])
	slices.Sort(near)
	for _, other := range near {
		if at, ok := search.crossing(crossing[0], other); ok {
			return len(crossing), at
		}
	}
	return len(crossing), m.centroid(crossing[0])
}

type crossingSearch struct {
	mesh      *Mesh
	tree      *bvh.Tree
	normals   []geom.Vec3
	tolerance float64
}

func (s *crossingSearch) appendNear(dst []int32, t int32) []int32 {
	if s.normals[t] == (geom.Vec3{}) {
		return dst
	}
	a, b, c := s.mesh.positions(s.mesh.Triangles[t])
	return s.tree.AppendOverlaps(dst, geom.Triangle{A: a, B: b, C: c}.Bounds().Grown(s.tolerance))
}

// heights returns how far each corner of a triangle is in front of another, with 0 for those in its plane.
func (s *crossingSearch) heights(of, above int32) (heights [3]float64, front, behind bool) {
	base := s.mesh.Triangles[above]
	origin := s.mesh.Vertices[base[0]]
	for k, v := range s.mesh.Triangles[of] {
		if v == base[0] || v == base[1] || v == base[2] {
			continue
		}
		if h := s.mesh.Vertices[v].Sub(origin).Dot(s.normals[above]); math.Abs(h) > s.tolerance {
			heights[k], front, behind = h, front || h > 0, behind || h < 0
		}
	}
	return heights, front, behind
}

// crossing reports whether two triangles pass through each other, and where.
func (s *crossingSearch) crossing(first, second int32) (geom.Vec3, bool) {
	if s.normals[second] == (geom.Vec3{}) {
		return geom.Vec3{}, false
	}
	secondHeights, front, behind := s.heights(second, first)
	if front != behind {
		return geom.Vec3{}, false
	}
	firstHeights, firstFront, firstBehind := s.heights(first, second)
	if !front || !firstFront && !firstBehind {
		return s.mesh.centroid(second), s.lieOnEachOther(first, second)
	}
	if firstFront != firstBehind {
		return geom.Vec3{}, false
	}
	// Each meets the other's plane in a stretch of the line that the planes share.
	origin, along := s.mesh.Vertices[s.mesh.Triangles[first][0]], s.normals[first].Cross(s.normals[second]).Unit()
	a, b := s.section(first, firstHeights, origin, along), s.section(second, secondHeights, origin, along)
	low, high := max(a.low, b.low), min(a.high, b.high)
	return origin.Add(a.start).AddScaled(along, float64((low+high)/2)-a.low), high-low > s.tolerance
}

// A stretch is an interval along a line. Start is the point at its low end.
type stretch struct {
	low, high float64
	start     geom.Vec3
}

func (s *crossingSearch) section(triangle int32, heights [3]float64, origin, along geom.Vec3) stretch {
	section := stretch{low: math.Inf(1), high: math.Inf(-1)}
	t := s.mesh.Triangles[triangle]
	for k, h := range heights {
		p, next := s.mesh.Vertices[t[k]].Sub(origin), heights[(k+1)%3]
		if h != 0 {
			if next == 0 || h < 0 == (next < 0) {
				continue
			}
			p = p.Lerp(s.mesh.Vertices[t[(k+1)%3]].Sub(origin), h/(h-next))
		}
		x := p.Dot(along)
		if x < section.low {
			section.low, section.start = x, p
		}
		section.high = max(section.high, x)
	}
	return section
}

// lieOnEachOther reports whether two triangles in one plane face the same way and share some area.
// A triangle's own copy does not count, as it is reported as that.
func (s *crossingSearch) lieOnEachOther(first, second int32) bool {
	a, b := s.mesh.Triangles[first], s.mesh.Triangles[second]
	isCopy := slices.Contains(a[:], b[0]) && slices.Contains(a[:], b[1]) && slices.Contains(a[:], b[2])
	return !isCopy && s.normals[first].Dot(s.normals[second]) > 0.99 && !s.edgeParts(first, second) && !s.edgeParts(second, first)
}

// edgeParts reports whether the other triangle is all outside one of this one's edges.
func (s *crossingSearch) edgeParts(triangle, other int32) bool {
	t := s.mesh.Triangles[triangle]
	a, b, c := s.mesh.positions(s.mesh.Triangles[other])
	for k, v := range t {
		from := s.mesh.Vertices[v]
		inwards := s.normals[triangle].Cross(s.mesh.Vertices[t[(k+1)%3]].Sub(from))
		reach := s.tolerance * inwards.Len()
		if a.Sub(from).Dot(inwards) <= reach && b.Sub(from).Dot(inwards) <= reach && c.Sub(from).Dot(inwards) <= reach {
			return true
		}
	}
	return false
}
