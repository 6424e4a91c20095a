package mesh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/weld"
)

// Mesh is a list of triangles that wind counter-clockwise seen from outside.
// One with vertices and no triangles is a set of points.
//
// Normals, TexCoords and Colors are each nil, or have one entry for every corner:
// corner k of triangle t is entry 3*t+k. The geometry ignores them, and cuts
// pass them on.
type Mesh struct {
	_         [0]func()
	Vertices  []geom.Vec3
	Triangles [][3]int32

	Normals []geom.Vec3
	// TexCoords run from (0, 0) at the bottom left of an image to (1, 1) at its top right.
	TexCoords []geom.Vec2
	// Colors are linear red, green, blue and alpha, from 0 to 1.
	Colors [][4]float32
	// Channels are whatever else a file gives the corners.
	Channels []Channel

	// TriangleMaterials is nil, or gives each triangle its place in Materials,
	// or -1 for none.
	TriangleMaterials []int32
	Materials         []Material
}

// Validate returns an error for the first index that is out of range, number that is
// not finite, or list of the wrong length. It does not judge the shape.
func (m *Mesh) Validate() error {
	if m == nil {
		return errors.New("the mesh is nil")
	}
	for i, p := range m.Vertices {
		if !p.IsFinite() {
			return fmt.Errorf("vertex %d is at (%v, %v, %v), which is not finite", i, p.X, p.Y, p.Z)
		}
	}
	for i, t := range m.Triangles {
		for _, v := range t {
			if v < 0 || int(v) >= len(m.Vertices) {
				return fmt.Errorf("triangle %d uses vertex %d, but there are %d vertices", i, v, len(m.Vertices))
			}
		}
	}
	corners := 3 * len(m.Triangles)
	if err := validateList("Normals", m.Normals, corners, geom.Vec3.IsFinite); err != nil {
		return err
	}
	if err := validateList("TexCoords", m.TexCoords, corners, geom.Vec2.IsFinite); err != nil {
		return err
	}
	if err := validateList("Colors", m.Colors, corners, finiteColor); err != nil {
		return err
	}
	for i := range m.Channels {
		if err := m.Channels[i].validate(corners); err != nil {
			return err
		}
	}
	if err := validateList("Materials", m.Materials, len(m.Materials), Material.finite); err != nil {
		return err
	}
	return validateList("TriangleMaterials", m.TriangleMaterials, len(m.Triangles), func(i int32) bool {
		return i >= -1 && int(i) < len(m.Materials)
	})
}

func validateList[T any](name string, list []T, length int, valid func(T) bool) error {
	if list != nil && len(list) != length {
		return fmt.Errorf("%s has %d entries, and needs %d or to be nil", name, len(list), length)
	}
	for i, value := range list {
		if !valid(value) {
			return fmt.Errorf("%s[%d] is %v, which is out of range", name, i, value)
		}
	}
	return nil
}

// Clone returns a copy of m.
func (m *Mesh) Clone() *Mesh {
	return &Mesh{
		Vertices:          slices.Clone(m.Vertices),
		Triangles:         slices.Clone(m.Triangles),
		Normals:           slices.Clone(m.Normals),
		TexCoords:         slices.Clone(m.TexCoords),
		Colors:            slices.Clone(m.Colors),
		Channels:          mapChannels(m.Channels, func(c *Channel) []float32 { return slices.Clone(c.Values) }),
		TriangleMaterials: slices.Clone(m.TriangleMaterials),
		Materials:         slices.Clone(m.Materials),
	}
}

// Welded returns m with the vertices that lie within tolerance of each other joined,
// and those that no triangle uses dropped. A tolerance of 0 joins equal positions only.
//
// Vertices keep their order, and none moves further than the tolerance. Every triangle
// keeps its number, even one that collapses. A set of points loses only its repeats.
func (m *Mesh) Welded(tolerance float64) *Mesh {
	welded := m.Clone()
	welded.Vertices = weld.Exact(welded.Vertices, welded.Triangles)
	if tolerance > 0 {
		welded.Vertices = weld.Near(welded.Vertices, welded.Triangles, tolerance)
	}
	return welded
}

// Transformed returns the image of m. A mirror also reverses the winding, so that outside stays outside.
func (m *Mesh) Transformed(a geom.Affine) *Mesh {
	image := m.Clone()
	for i, p := range image.Vertices {
		image.Vertices[i] = a.Apply(p)
	}
	if a.Linear != geom.IdentityMat3() {
		for i, n := range image.Normals {
			image.Normals[i] = a.ApplyNormal(n)
		}
		for i := range image.Channels {
			for corner := range 3 * len(image.Triangles) {
				image.Channels[i].Turn(corner, a.Linear)
			}
		}
	}
	if a.Linear.Det() < 0 {
		for t := range image.Triangles {
			image.rewind(t)
		}
	}
	return image
}

// Flipped returns m inside out: every triangle is wound the other way, and every normal reversed.
func (m *Mesh) Flipped() *Mesh {
	flipped := m.Clone()
	for t := range flipped.Triangles {
		flipped.rewind(t)
	}
	for i, n := range flipped.Normals {
		flipped.Normals[i] = n.Neg()
	}
	return flipped
}

// rewind swaps the last two corners of triangle t, in place.
func (m *Mesh) rewind(t int) {
	swapCorners(m.Triangles[t][:], 0)
	swapCorners(m.Normals, t)
	swapCorners(m.TexCoords, t)
	swapCorners(m.Colors, t)
	for i := range m.Channels {
		second, third := m.Channels[i].At(3*t+1), m.Channels[i].At(3*t+2)
		for k := range second {
			second[k], third[k] = third[k], second[k]
		}
	}
}

func swapCorners[T any](list []T, t int) {
	if list != nil {
		list[3*t+1], list[3*t+2] = list[3*t+2], list[3*t+1]
	}
}

// positions returns where the corners of t are.
func (m *Mesh) positions(t [3]int32) (a, b, c geom.Vec3) {
	return m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]
}

// areaVector returns the normal of t at the length of twice its area.
func (m *Mesh) areaVector(t [3]int32) geom.Vec3 {
	a, b, c := m.positions(t)
	return b.Sub(a).Cross(c.Sub(a))
}

// isCollapsed reports whether t uses one vertex twice.
func isCollapsed(t [3]int32) bool { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0] }
