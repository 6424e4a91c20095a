package remnant

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/solids/arrange"
	"github.com/scree3d/scree/internal/solids/convex"
	"github.com/scree3d/scree/mesh"
)

// An Object is a mesh, with the uncut convex parts that stand for it.
type Object struct {
	// Mesh must have normals.
	Mesh  *mesh.Mesh
	Parts []*convex.Solid
	// Slabs, if not zero, counts the first parts, which are then solid throughout. Nothing else is.
	Slabs int
}

// filling says what of a cell is matter.
type filling uint8

const (
	enclosed filling = iota // by the skin
	full
	empty
)

func (o *Object) fillingOf(part int) filling {
	switch {
	case o.Slabs == 0:
		return enclosed
	case part < o.Slabs:
		return full
	}
	return empty
}

// A Part is what cuts by snapped planes have left of an uncut one.
type Part struct {
	Solid *convex.Solid
	// Source numbers the uncut part among those of all the objects.
	Source int32
}

// Model is some objects, ready to be drawn in part. It is safe for concurrent use.
type Model struct {
	sources   []source
	bounds    geom.Box
	tolerance float64
	// samples are a corner of one in every trianglesPerPart triangles.
	samples []geom.Vec3
}

// skin is an object's mesh.
type skin struct {
	*mesh.Mesh
	index *surface.Index
	// flush says that it is the very surface of one part, and hides that nothing can be seen through it either.
	flush, hides bool
	// closed says that every edge is run once each way, and inverted that most faces face in.
	closed, inverted bool
	// leader gives each triangle the largest of those that make one flat face with it, across which all attributes are linear.
	leader []int32
	// materials are the mesh's, and among them the interior.
	materials []mesh.Material
	interior  int32
}

// source is an uncut part.
type source struct {
	skin    *skin
	solid   *convex.Solid
	filling filling
	// fringes are where the skin sticks out of it, by no more than reach.
	fringes []fringe
	reach   float64
}

// NewModel takes over objects, which must have at least one part among them.
func NewModel(objects []Object) *Model {
	m := &Model{bounds: geom.EmptyBox()}
	for _, o := range objects {
		m.bounds = m.bounds.Union(o.Mesh.Bounds())
		for _, part := range o.Parts {
			m.bounds = m.bounds.Union(part.Bounds())
		}
	}
	m.tolerance = toleranceFor(m.bounds)
	for _, o := range objects {
		s, first := newSkin(o, m.tolerance), len(m.sources)
		for i, part := range o.Parts {
			m.sources = append(m.sources, source{skin: s, solid: part, filling: o.fillingOf(i)})
		}
		if !s.flush && len(o.Parts) > 0 {
			m.addFringes(s, m.sources[first:])
		}
		for t := trianglesPerPart; t < len(s.Triangles); t += trianglesPerPart {
			m.samples = append(m.samples, s.Vertices[s.Triangles[t][0]])
		}
	}
	return m
}

// sourceOf tolerates a part from a snapshot of another version, which may have divided a mesh into more.
func (m *Model) sourceOf(p Part) *source {
	return &m.sources[max(0, min(int(p.Source), len(m.sources)-1))]
}

func newSkin(o Object, tolerance float64) *skin {
	s := &skin{Mesh: o.Mesh, index: surface.New(o.Mesh.Vertices, o.Mesh.Triangles), materials: o.Mesh.Materials}
	s.interior = int32(slices.IndexFunc(s.materials, func(m mesh.Material) bool { return m.Name == arrange.Interior.Name }))
	if s.interior < 0 {
		interior := arrange.Interior
		if s.Materials == nil && s.Colors == nil {
			interior.Color = [4]float32{0.8, 0.8, 0.8, 1} // as of a material that is only a name
		}
		s.interior, s.materials = int32(len(s.materials)), append(slices.Clip(s.materials), interior)
	}
	s.flush = len(o.Parts) == 1 && s.isSurfaceOf(o.Parts[0], tolerance)
	s.hides = s.flush && !slices.ContainsFunc(s.Materials, func(m mesh.Material) bool { return m.Blend || m.Cutoff > 0 })
	s.findLeaders(tolerance, s.continues)
	s.inverted = s.Volume() < 0
	return s
}

func (s *skin) corners(t int32) [3]geom.Vec3 {
	v := s.Triangles[t]
	return [3]geom.Vec3{s.Vertices[v[0]], s.Vertices[v[1]], s.Vertices[v[2]]}
}

func (s *skin) areaVector(t int32) geom.Vec3 {
	corners := s.corners(t)
	return outline(corners[:]).areaVector()
}

func (s *skin) material(t int32) int32 {
	if s.TriangleMaterials == nil {
		return -1
	}
	return s.TriangleMaterials[t]
}

func (s *skin) isSurfaceOf(solid *convex.Solid, tolerance float64) bool {
	var b convex.Boundary
	b.Set(solid)
	if area := b.Mesh().Area(); math.Abs(s.Area()-area) > 1e-4*area {
		return false
	}
	planes := unitPlanes(solid)
	for t := range int32(len(s.Triangles)) {
		corners, normal, lies := s.corners(t), s.areaVector(t), false
		for i := range planes {
			low, high := outline(corners[:]).span(&planes[i])
			if high > tolerance {
				return false
			}
			lies = lies || low >= -tolerance && normal.Dot(planes[i].Normal) >= 0
		}
		if !lies {
			return false
		}
	}
	return true
}

// findLeaders spreads each face from its largest triangle, whose plane and attributes are the surest.
// It returns one more than the triangle beyond each side of each.
func (s *skin) findLeaders(tolerance float64, continues func(leader, t int32) bool) (across []int32) {
	across = make([]int32, 3*len(s.Triangles))
	s.closed = true
	start := func(side surface.Side) geom.Vec3 { return s.corners(side.Triangle())[side.Corner()] }
	surface.EachEdge(s.Vertices, s.Triangles, func(sides []surface.Side) {
		if len(sides) != 2 || start(sides[0]) == start(sides[1]) {
			s.closed = false
		} else {
			across[sides[0]], across[sides[1]] = sides[1].Triangle()+1, sides[0].Triangle()+1
		}
	})
	order, areas := make([]int32, len(s.Triangles)), make([]float64, len(s.Triangles))
	s.leader = make([]int32, len(s.Triangles))
	for t := range int32(len(order)) {
		order[t], areas[t], s.leader[t] = t, s.areaVector(t).LenSq(), -1
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(areas[b], areas[a]), cmp.Compare(a, b)) })
	var pending []int32
	for _, leader := range order {
		if s.leader[leader] >= 0 {
			continue
		}
		s.leader[leader] = leader
		plane := geom.PlaneThrough(s.corners(leader)[0], s.areaVector(leader).Unit())
		for pending = append(pending, leader); len(pending) > 0; {
			t := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			for _, next := range across[3*t:][:3] {
				if next--; next < 0 || s.leader[next] >= 0 {
					continue
				}
				corners := s.corners(next)
				low, high := outline(corners[:]).span(&plane)
				if max(-low, high) <= tolerance/2 && s.areaVector(next).Dot(plane.Normal) > 0 && continues(leader, next) {
					s.leader[next], pending = leader, append(pending, next)
				}
			}
		}
	}
	return across
}

// toleranceFor allows a few roundings to 32 bits, unless a model is too far from the origin ever to have been held in those.
func toleranceFor(bounds geom.Box) float64 {
	reach := bounds.Min.Abs().Max(bounds.Max.Abs()).MaxComponent()
	return max(0x1p-20*min(reach, 8*bounds.Size().MaxComponent()), 0x1p-44*reach)
}

func solidOf(planes []geom.Plane, around geom.Box) (*convex.Solid, bool) {
	exact := make([]convex.Plane, len(planes))
	for i, p := range planes {
		exact[i] = convex.NewPlane(p)
	}
	return convex.New(exact, around)
}

func unitPlanes(solid *convex.Solid) []geom.Plane {
	planes := make([]geom.Plane, len(solid.Planes()))
	for i, p := range solid.Planes() {
		planes[i] = p.Normalized()
	}
	return planes
}
