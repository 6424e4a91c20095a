package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// maxTriangles is the most that the meshes may store. A primitive counts as primitiveCost more, because even an empty one takes work.
const (
	maxTriangles  = 20_000_000
	primitiveCost = 16
)

// A meshUse is what the nodes that show a mesh need of it.
type meshUse struct {
	skinned bool
	// morphed says whether each target is needed.
	morphed func(target int) bool
}

// checkSize counts what the meshes would come to before any is made, since primitives may share their accessors.
func (f *File) checkSize(uses map[int]*meshUse) error {
	total := 0.0
	for i, m := range f.Meshes {
		if uses[i] == nil {
			continue
		}
		for _, p := range m.Primitives {
			corners := f.countOf(optional.Or(p.Indices, p.Attributes["POSITION"]))
			vertices := min(corners, f.countOf(p.Attributes["POSITION"]))
			if optional.Or(p.Mode, modeTriangles) == modeTriangles {
				corners = math.Floor(corners / 3)
			}
			const usualAttributes = 8
			total += float64(corners*max(1, float64(len(p.Attributes))/usualAttributes)) + float64(primitiveCost+len(p.Targets))
			for target := range p.Targets {
				if uses[i].morphed(target) {
					total += math.Floor(vertices / 4)
				}
			}
		}
		if total > maxTriangles {
			return fmt.Errorf("meshes[%d]: the meshes come to over %d triangles, which is the limit for glTF", i, maxTriangles)
		}
	}
	return nil
}

// countOf returns an accessor's count. A wrong index gives 0, and is reported when it is read.
func (f *File) countOf(accessor int) float64 {
	if accessor < 0 || accessor >= len(f.Accessors) {
		return 0
	}
	return float64(max(f.Accessors[accessor].Count, 0))
}

// readMesh joins a mesh's primitives. Lines are left out.
func (f *File) readMesh(index int, use *meshUse, m *model.Mesh) error {
	var surfaces []*mesh.Mesh
	var primitives []*primitive
	for i := range f.Meshes[index].Primitives {
		p, err := f.readPrimitive(&f.Meshes[index].Primitives[i])
		if err == nil && len(p.mesh.Triangles) > 0 && !f.Bare {
			err = f.readAppearance(p)
		}
		if err == nil {
			err = f.readDeformation(p, use)
		}
		if err != nil {
			return fmt.Errorf("meshes[%d].primitives[%d]: %w", index, i, err)
		}
		surfaces, primitives = append(surfaces, p.mesh), append(primitives, p)
	}
	if len(surfaces) == 1 {
		m.Surface = surfaces[0]
	} else {
		m.Surface = mesh.Join(surfaces...)
	}
	if err := joinDeformations(m, primitives); err != nil {
		return fmt.Errorf("meshes[%d]: %w", index, err)
	}
	return nil
}

// A primitive is a mesh of only those entries of its accessors that it uses. Many may share one large accessor.
type primitive struct {
	*Primitive
	mesh    *mesh.Mesh
	count   int     // entries in each attribute
	entries []int32 // of each vertex

	influences []model.Influence
	targets    []model.Target
}

// attribute returns the named attribute, or an array of no width if there is none. A count of -1 allows any.
func (f *File) attribute(attributes map[string]int, name string, count int, types ...string) (array, error) {
	index, ok := attributes[name]
	if !ok {
		return array{}, nil
	}
	a, err := f.array(index, types...)
	if err != nil {
		return array{}, fmt.Errorf("%s: %w", name, err)
	}
	if count >= 0 && a.count() < count {
		return array{}, fmt.Errorf("%s has %d entries, where %d are needed", name, a.count(), count)
	}
	return a, nil
}

// readPrimitive reads the positions, triangles and normals.
func (f *File) readPrimitive(source *Primitive) (*primitive, error) {
	p := &primitive{Primitive: source, mesh: &mesh.Mesh{}}
	mode := optional.Or(source.Mode, modeTriangles)
	if mode < modePoints || mode > modeFan {
		return nil, fmt.Errorf("mode %d is unknown", mode)
	}
	positions, err := f.attribute(source.Attributes, "POSITION", -1, "VEC3")
	if err != nil || positions.count() == 0 || source.isLines() {
		return p, err
	}
	p.count = positions.count()
	indices, err := f.readIndices(source.Indices, p.count)
	if err != nil {
		return nil, err
	}
	if mode == modeTriangles && len(indices)%3 != 0 {
		return nil, fmt.Errorf("%d corners do not make whole triangles", len(indices))
	}
	p.entries = f.compact(indices, p.count)
	p.mesh.Triangles, p.mesh.Vertices = assemble(indices, mode), p.vectors(positions)
	for v, position := range p.mesh.Vertices {
		if !position.IsFinite() {
			return nil, fmt.Errorf("POSITION %d is not finite", p.entries[v])
		}
	}
	if f.Bare {
		return p, nil
	}
	normals, err := f.attribute(source.Attributes, "NORMAL", p.count, "VEC3")
	if normals.width > 0 && len(p.mesh.Triangles) > 0 {
		p.mesh.Normals = perCorner(p.mesh, func(v int32) geom.Vec3 {
			if n := normals.vector(p.entries[v]); n.IsFinite() {
				return n.Unit()
			}
			return geom.Vec3{} // Exporters write NaN for the normal of a triangle with no area.
		})
	}
	return p, err
}

func (p *Primitive) isLines() bool {
	mode := optional.Or(p.Mode, modeTriangles)
	return mode > modePoints && mode < modeTriangles
}

// vectors returns an attribute for each vertex, or nil for an array of no width.
func (p *primitive) vectors(a array) []geom.Vec3 {
	if a.width == 0 {
		return nil
	}
	values := make([]geom.Vec3, len(p.entries))
	for v, entry := range p.entries {
		values[v] = a.vector(entry)
	}
	return values
}

func (f *File) readIndices(accessor *int, count int) ([]int32, error) {
	if accessor == nil {
		indices := make([]int32, count)
		for i := range indices {
			indices[i] = int32(i)
		}
		return indices, nil
	}
	a, err := f.array(*accessor, "SCALAR")
	if err != nil {
		return nil, fmt.Errorf("indices: %w", err)
	}
	indices := make([]int32, len(a.numbers))
	for i, x := range a.numbers {
		if !isIndex(x, count) {
			return nil, fmt.Errorf("index %d is %v, but there are %d vertices", i, x, count)
		}
		indices[i] = int32(x)
	}
	return indices, nil
}

// compact returns the entries that indices use, in order, and renumbers indices to match.
func (f *File) compact(indices []int32, count int) []int32 {
	if len(f.places) < count {
		f.places = make([]int32, count)
	}
	var entries []int32
	for _, i := range indices {
		if f.places[i] == 0 {
			f.places[i] = 1
			entries = append(entries, i)
		}
	}
	slices.Sort(entries)
	for place, i := range entries {
		f.places[i] = int32(place)
	}
	for k, i := range indices {
		indices[k] = f.places[i]
	}
	for _, i := range entries {
		f.places[i] = 0
	}
	return entries
}

func assemble(v []int32, mode int) [][3]int32 {
	var triangles [][3]int32
	for i := 2; i < len(v); i++ {
		switch {
		case mode == modeTriangles && i%3 == 2, mode == modeStrip && i%2 == 0:
			triangles = append(triangles, [3]int32{v[i-2], v[i-1], v[i]})
		case mode == modeStrip:
			triangles = append(triangles, [3]int32{v[i-2], v[i], v[i-1]})
		case mode == modeFan:
			triangles = append(triangles, [3]int32{v[0], v[i-1], v[i]})
		}
	}
	return triangles
}

func perCorner[T any](m *mesh.Mesh, of func(vertex int32) T) []T {
	values := make([]T, 0, 3*len(m.Triangles))
	for _, t := range m.Triangles {
		values = append(values, of(t[0]), of(t[1]), of(t[2]))
	}
	return values
}
