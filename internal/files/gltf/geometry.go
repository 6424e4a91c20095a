package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/mesh"
)

// MaxTriangles is the most triangles that a scene may come to, with every copy of a mesh counted.
// A primitive counts as primitiveCost more, because even an empty one takes work.
const (
	MaxTriangles  = 20_000_000
	primitiveCost = 16
)

// An Instance is one node's mesh as it stands in the scene.
type Instance struct {
	Node int
	// Mesh is in world space, posed by its skin and morph weights. Its vertices are not joined.
	Mesh *mesh.Mesh
	// Influences has the four strongest joints of each vertex, as node numbers. It is nil if the node has no skin.
	Influences []Influence
}

// Instances returns the meshes of the given nodes and of all below them, depth first. Lines are left out.
func (f *File) Instances(roots []int) ([]Instance, error) {
	nodes := slices.DeleteFunc(f.Descendants(roots), func(i int) bool { return f.Nodes[i].Mesh == nil })
	if err := f.checkSize(nodes); err != nil {
		return nil, err
	}
	var instances []Instance
	for _, node := range nodes {
		instance, err := f.instance(node)
		if err != nil {
			return nil, fmt.Errorf("nodes[%d]: %w", node, err)
		}
		if len(instance.Mesh.Vertices) > 0 {
			instances = append(instances, instance)
		}
	}
	return instances, nil
}

// checkSize counts what the nodes would come to, before any of it is made.
func (f *File) checkSize(nodes []int) error {
	count := func(accessor int) float64 {
		if accessor < 0 || accessor >= len(f.Accessors) {
			return 0 // Reported when it is read.
		}
		return float64(max(f.Accessors[accessor].Count, 0))
	}
	sizes := make([]float64, len(f.Meshes))
	for i, m := range f.Meshes {
		sizes[i] = 1
		for _, p := range m.Primitives {
			size := count(optional.Or(p.Indices, p.Attributes["POSITION"]))
			if optional.Or(p.Mode, modeTriangles) == modeTriangles {
				size = math.Floor(size / 3)
			}
			sizes[i] += size + float64(primitiveCost+len(p.Targets))
		}
	}
	total := 0.0
	for _, i := range nodes {
		node := &f.Nodes[i]
		if _, err := item(f.Meshes, "meshes", *node.Mesh); err != nil {
			return fmt.Errorf("nodes[%d].mesh: %w", i, err)
		}
		copies := 1.0
		if node.Extensions != nil && node.Extensions.Instancing != nil {
			for _, accessor := range node.Extensions.Instancing.Attributes {
				copies = max(copies, count(accessor))
			}
		}
		if total += float64(copies * sizes[*node.Mesh]); total > MaxTriangles {
			return fmt.Errorf("nodes[%d]: the scene comes to over %d triangles, which is the limit for glTF", i, MaxTriangles)
		}
	}
	return nil
}

func (f *File) instance(index int) (Instance, error) {
	node := &f.Nodes[index]
	source := &f.Meshes[*node.Mesh]
	weights := node.Weights
	if weights == nil {
		weights = source.Weights
	}
	instance := Instance{Node: index}
	var pieces []*mesh.Mesh
	for i := range source.Primitives {
		p, err := f.readPrimitive(&source.Primitives[i], weights)
		if err == nil && node.Skin != nil {
			var influences []Influence
			influences, err = f.applySkin(p, *node.Skin, index)
			instance.Influences = append(instance.Influences, influences...)
		}
		if err != nil {
			return Instance{}, fmt.Errorf("meshes[%d].primitives[%d]: %w", *node.Mesh, i, err)
		}
		pieces = append(pieces, p.mesh)
	}
	instance.Mesh = joined(pieces)
	if node.Skin == nil {
		placements, err := f.placements(index)
		if err != nil {
			return Instance{}, err
		}
		copies := make([]*mesh.Mesh, len(placements))
		for i, placement := range placements {
			copies[i] = instance.Mesh.Transformed(placement)
		}
		instance.Mesh = joined(copies)
	}
	return instance, instance.Mesh.Validate()
}

func joined(meshes []*mesh.Mesh) *mesh.Mesh {
	if len(meshes) == 1 {
		return meshes[0]
	}
	return mesh.Join(meshes...)
}

// A primitive is a mesh of only those entries of its accessors that it uses. Many may share one large accessor.
type primitive struct {
	mesh       *mesh.Mesh
	attributes map[string]int
	count      int     // entries in each attribute
	entries    []int32 // of each vertex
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

func (f *File) readPrimitive(source *Primitive, weights []float64) (*primitive, error) {
	p := &primitive{mesh: &mesh.Mesh{}, attributes: source.Attributes}
	mode := optional.Or(source.Mode, modeTriangles)
	if mode < modePoints || mode > modeFan {
		return nil, fmt.Errorf("mode %d is unknown", mode)
	}
	positions, err := f.attribute(source.Attributes, "POSITION", -1, "VEC3")
	if err != nil || positions.count() == 0 || mode > modePoints && mode < modeTriangles {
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
	p.mesh.Triangles = assemble(indices, mode)
	if p.mesh.Vertices, err = f.morphed(p, "POSITION", source.Targets, weights); err != nil {
		return nil, err
	}
	for v, position := range p.mesh.Vertices {
		if !position.IsFinite() {
			return nil, fmt.Errorf("POSITION %d is not finite", p.entries[v])
		}
	}
	if len(p.mesh.Triangles) == 0 {
		return p, nil
	}
	normals, err := f.morphed(p, "NORMAL", source.Targets, weights)
	if err != nil {
		return nil, err
	}
	if normals != nil {
		p.mesh.Normals = perCorner(p.mesh, func(v int32) geom.Vec3 {
			if !normals[v].IsFinite() {
				return geom.Vec3{} // Exporters write NaN for the normal of a triangle with no area.
			}
			return normals[v].Unit()
		})
	}
	return p, f.readAppearance(p, source.Material)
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

// morphed returns an attribute for each vertex with the morph targets applied, or nil if there is no such attribute.
func (f *File) morphed(p *primitive, name string, targets []map[string]int, weights []float64) ([]geom.Vec3, error) {
	base, err := f.attribute(p.attributes, name, p.count, "VEC3")
	if err != nil || base.width == 0 {
		return nil, err
	}
	values := make([]geom.Vec3, len(p.entries))
	for v, entry := range p.entries {
		values[v] = base.vector(entry)
	}
	for i, weight := range weights[:min(len(weights), len(targets))] {
		if _, ok := targets[i][name]; !ok || weight == 0 {
			continue
		}
		offsets, err := f.attribute(targets[i], name, p.count, "VEC3")
		if err != nil {
			return nil, fmt.Errorf("targets[%d]: %w", i, err)
		}
		for v, entry := range p.entries {
			values[v] = values[v].AddScaled(offsets.vector(entry), weight)
		}
	}
	return values, nil
}

func perCorner[T any](m *mesh.Mesh, of func(vertex int32) T) []T {
	values := make([]T, 0, 3*len(m.Triangles))
	for _, t := range m.Triangles {
		values = append(values, of(t[0]), of(t[1]), of(t[2]))
	}
	return values
}
