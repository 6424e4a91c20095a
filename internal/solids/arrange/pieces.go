package arrange

import (
	"cmp"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
)

// Pieces splits a result of [Combine] into connected solids, each with its
// cavities. Solids that only touch are separate.
func Pieces(m *mesh.Mesh) []*mesh.Mesh {
	shells := shellsOf(m)
	if len(shells) == 1 {
		return []*mesh.Mesh{m}
	}
	var solids, cavities []*shell
	for _, triangles := range shells {
		s := &shell{triangles: triangles, surface: m.Subset(triangles)}
		if s.volume = s.surface.Volume(); s.volume > 0 {
			s.bounds, solids = s.surface.Bounds(), append(solids, s)
		} else {
			cavities = append(cavities, s)
		}
	}
	for _, cavity := range cavities {
		if host := smallestAround(solids, cavity); host != nil {
			host.triangles = append(host.triangles, cavity.triangles...)
		}
	}
	pieces := make([]*mesh.Mesh, len(solids))
	for i, s := range solids {
		if pieces[i] = s.surface; len(s.triangles) > len(s.surface.Triangles) {
			pieces[i] = m.Subset(s.triangles)
		}
	}
	return pieces
}

type shell struct {
	triangles []int32
	surface   *mesh.Mesh
	volume    float64
	bounds    geom.Box
	index     *mesh.Index
}

// smallestAround returns nil only for a speck whose volume is lost in rounding.
func smallestAround(solids []*shell, cavity *shell) (host *shell) {
	// The middle of its largest face, as a corner might touch the wall.
	var point geom.Vec3
	var largest float64
	for _, t := range cavity.surface.Triangles {
		v := cavity.surface.Vertices
		p := [3]geom.Vec3{v[t[0]], v[t[1]], v[t[2]]}
		if area := normalOf(&p).LenSq(); area > largest {
			point, largest = p[0].Add(p[1]).Add(p[2]).Scale(1.0/3), area
		}
	}
	for _, s := range solids {
		if s.volume < -cavity.volume || host != nil && s.volume >= host.volume || !s.bounds.Contains(point) {
			continue
		}
		if s.index == nil {
			s.index, _ = mesh.NewIndex(s.surface) // a result is always valid
		}
		if s.index.Contains(point) {
			host = s
		}
	}
	return host
}

// shellsOf groups the triangles that face each other across their edges.
func shellsOf(m *mesh.Mesh) (shells [][]int32) {
	groups := disjoint.New(len(m.Triangles))
	if twins := make([]int32, 3*len(m.Triangles)); pairManifoldEdges(twins, m, new(scratch)) {
		for half, twin := range twins {
			groups.Unite(int32(half/3), twin/3)
		}
	} else {
		forEachEdge(m.Triangles, func(uses []edgeUse) {
			paired := len(uses) > 2 && sortRoundEdge(m, uses)
			for i := 1; i < len(uses); i++ {
				if !paired || i%2 == 1 {
					groups.Unite(uses[i-1].half/3, uses[i].half/3)
				}
			}
		})
	}
	number := make([]int, len(groups))
	for t := range int32(len(groups)) {
		root := groups.Root(t)
		if root == t {
			number[t], shells = len(shells), append(shells, nil)
		}
		shells[number[root]] = append(shells[number[root]], t)
	}
	return shells
}

// sortRoundEdge orders the faces at an edge so that each two hold a wedge of solid
// between them, and returns false if rounding leaves no such order.
func sortRoundEdge(m *mesh.Mesh, uses []edgeUse) bool {
	start, end := uses[0].from, uses[0].to
	origin := m.Vertices[start]
	x, y := m.Vertices[end].Sub(origin).Basis()
	angle := func(u edgeUse) float64 {
		arm := m.Vertices[m.Triangles[u.half/3][(u.half+2)%3]].Sub(origin)
		return fmath.Atan2(arm.Dot(y), arm.Dot(x))
	}
	slices.SortStableFunc(uses, func(a, b edgeUse) int { return cmp.Compare(angle(a), angle(b)) })
	// A face that runs the edge backwards has its solid on the side of rising angles.
	if first := uses[0]; first.from == start {
		uses[copy(uses, uses[1:])] = first
	}
	for i, use := range uses {
		if (use.from == start) != (i%2 == 1) {
			return false
		}
	}
	return true
}
