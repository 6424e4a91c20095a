package form

import (
	"math"
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/figures/obb"
	"github.com/scree3d/scree/internal/figures/surface"
)

// Surface is the triangles of a mesh or a height field, numbered as given.
// Edge k of a triangle runs from corner k to the next.
type Surface struct {
	*surface.Index
	// Ridges has bit k set where edge k sticks out as seen from the front, and
	// bit 3+k where it does from behind. A flat edge has neither, and one with
	// other than one neighbour, joined by position, has both.
	Ridges []uint8
	// Closed says that every edge is run equally often both ways, so that the
	// surface has an inside.
	Closed bool
	// Seeds holds one triangle of each connected piece.
	Seeds []int32
	// TriangleMaterials is nil, or gives each triangle its place in Materials,
	// or -1 for the body's own.
	TriangleMaterials []int32
	Materials         []Material
	// Grid is what a height field was made from.
	Grid *Grid

	instance   instance
	mirrorOnce sync.Once
	mirrored   []uint8
	boxesOnce  sync.Once
	boxes      *obb.Tree
}

// Boxes returns the tree for queries against another mesh, which it builds on first use.
func (s *Surface) Boxes() *obb.Tree {
	s.boxesOnce.Do(func() { s.boxes = obb.Build(s.Index) })
	return s.boxes
}

// Grid is a height field centred in XZ. Column i and row k are vertex
// i + Columns*k. The cell that starts there is triangle 2*(i + (Columns-1)*k),
// on the +Z side of its diagonal to (i+1, k+1), and the next. Both face up.
type Grid struct {
	Width, Depth  float64
	Columns, Rows int
	Heights       []float64
}

// Material returns a triangle's material, or nil for the body's own.
func (s *Surface) Material(triangle int32) *Material {
	if s.TriangleMaterials == nil || s.TriangleMaterials[triangle] < 0 {
		return nil
	}
	return &s.Materials[s.TriangleMaterials[triangle]]
}

// NewMesh takes over a surface of which Index and perhaps the
// materials are set, and fills in the rest. It needs a triangle or more.
func NewMesh(s *Surface) *Form {
	f := &Form{Kind: Mesh, Surface: s}
	s.link()
	s.PrepareRays()
	f.measureSurface()
	var m moments
	if s.Closed {
		for i := range int32(len(s.Triangles)) {
			a, b, c := s.Corners(i)
			m.addTetrahedron(a.Sub(f.Middle), b.Sub(f.Middle), c.Sub(f.Middle))
		}
	}
	if m.volume < 0 { // inside out
		m = moments{-m.volume, m.first.Neg(), m.second.Scale(-1)}
	}
	if m.volume < 1e-12*f.Size*f.Size*f.Size { // a sheet with faces on both sides
		m = moments{}
	}
	f.Mass = m.properties(f.Middle)
	f.measureSurface()
	return f
}

// measureSurface finds the box, and the ball about the centre of mass.
func (f *Form) measureSurface() {
	f.setBox(f.Surface.Tree.Bounds())
	f.Middle = f.Box.Center()
	f.OuterRadius = f.Mass.Center.Dist(f.Middle) + float64(0.5*f.Box.Size().Len())
}

// NewHeightField is NewMesh for a surface of which Grid is set instead.
func NewHeightField(s *Surface) *Form {
	s.Index = surface.New(s.Grid.triangulate())
	f := NewMesh(s)
	f.Kind = HeightField
	return f
}

func (g *Grid) triangulate() ([]geom.Vec3, [][3]int32) {
	columns := int32(g.Columns)
	vertices := make([]geom.Vec3, len(g.Heights))
	triangles := make([][3]int32, 0, 2*(g.Columns-1)*(g.Rows-1))
	for at, height := range g.Heights {
		i, k := at%g.Columns, at/g.Columns
		vertices[at] = geom.Vec3{
			X: float64(g.Width * (float64(i)/float64(g.Columns-1) - 0.5)), Y: height,
			Z: float64(g.Depth * (float64(k)/float64(g.Rows-1) - 0.5)),
		}
		if v := int32(at); i+1 < g.Columns && k+1 < g.Rows {
			triangles = append(triangles, [3]int32{v, v + columns, v + columns + 1}, [3]int32{v, v + columns + 1, v + 1})
		}
	}
	return vertices, triangles
}

// flatSine is the bend under which an edge counts as flat.
const flatSine = 1e-4

// link finds Ridges, Closed and Seeds.
func (s *Surface) link() {
	count := len(s.Triangles)
	s.Ridges, s.Closed, s.Seeds = make([]uint8, count), true, nil
	piece := disjoint.New(count)
	for i := range piece {
		s.Ridges[i] = 0b111111
	}
	surface.EachEdge(s.Vertices(), s.Triangles, func(sides []surface.Side) {
		forwards := 0
		for i, side := range sides {
			forwards += bit(s.corner(side, 0) == s.corner(sides[0], 0))
			piece.Unite(side.Triangle(), sides[0].Triangle())
			if len(sides) == 2 {
				s.Ridges[side.Triangle()] &^= (0b1001 &^ s.ridges(side, sides[1-i])) << side.Corner()
			}
		}
		s.Closed = s.Closed && 2*forwards == len(sides)
	})
	for i, parent := range piece {
		if int(parent) == i {
			s.Seeds = append(s.Seeds, int32(i))
		}
	}
}

func (s *Surface) corner(side surface.Side, step int) geom.Vec3 {
	return s.Vertex(s.Triangles[side.Triangle()][(side.Corner()+step)%3])
}

// ridges returns the bits of Ridges for a side, as if it were edge 0.
func (s *Surface) ridges(side, opposite surface.Side) uint8 {
	from := s.corner(side, 0)
	edge, beyond := s.corner(side, 1).Sub(from), s.corner(opposite, 2).Sub(from)
	normal := edge.Cross(s.corner(side, 2).Sub(from))
	otherNormal := beyond.Cross(edge)
	rise, flat := normal.Dot(beyond)*edge.Len(), flatSine*math.Sqrt(normal.LenSq()*otherNormal.LenSq())
	switch {
	case rise < -flat:
		return 0b0001
	case rise > flat:
		return 0b1000
	case normal.Dot(otherNormal) < 0: // folded back on itself
		return 0b1001
	}
	return 0
}
