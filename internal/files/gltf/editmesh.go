package gltf

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// origin names the channel by which a corner knows the primitive and the entry that it came from. Float32 holds an entry in two halves.
const (
	origin     = "origin"
	originHalf = 1 << 16
)

func isDeforming(attribute string) bool {
	return strings.HasPrefix(attribute, "JOINTS_") || strings.HasPrefix(attribute, "WEIGHTS_")
}

func (e *Edited) editMesh(index int, world geom.Affine, edit Editor) error {
	sources, content := e.file.Meshes[index].Primitives, objectAt(e.doc["meshes"], index)
	bends := slices.ContainsFunc(sources, func(p Primitive) bool {
		return len(p.Targets) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(p.Attributes)), isDeforming)
	})
	var surfaces []*mesh.Mesh
	hasTriangles := make([]bool, len(sources))
	for i := range sources {
		surface, err := e.file.editable(sources, i, bends)
		if err != nil {
			return fmt.Errorf("primitives[%d]: %w", i, err)
		}
		if hasTriangles[i] = surface != nil; surface != nil {
			surfaces = append(surfaces, surface)
		}
	}
	if surfaces == nil {
		return nil
	}
	result, err := edit(mesh.Join(surfaces...), world, bends)
	if err != nil || result == nil || len(result.Triangles) == 0 {
		return err
	}
	triangles := make([][]int32, len(sources))
	for slot, group := range byMaterial(result) {
		owner := slices.Index(hasTriangles, true)
		if slot > 0 {
			if i, err := strconv.Atoi(result.Materials[slot-1].Name); err == nil && i >= 0 && i < len(sources) {
				owner = i
			}
		}
		triangles[owner] = append(triangles[owner], group...)
	}
	var primitives []any
	for i := range sources {
		primitive := objectAt(content["primitives"], i)
		if primitive == nil {
			return fmt.Errorf("primitives[%d] is not an object", i)
		}
		if hasTriangles[i] {
			sources[i].eachAccessor(func(accessor int) { e.replaced[accessor] = true })
			if triangles[i] == nil {
				continue
			}
			geometry, err := e.addGeometry(result.Subset(triangles[i]), sources, i)
			if err != nil {
				return fmt.Errorf("primitives[%d]: %w", i, err)
			}
			e.changed = append(e.changed, changedPrimitive{primitive, geometry})
			e.forgetGeometry(primitive)
		}
		primitives = append(primitives, primitive)
	}
	content["primitives"] = primitives
	return nil
}

// editable returns a primitive's triangles, or nil if it has none. Its attributes are
// channels, as the file has them, and its material is just its number, which keeps it apart.
func (f *File) editable(sources []Primitive, index int, bends bool) (*mesh.Mesh, error) {
	p, err := f.readPrimitive(&sources[index])
	if err != nil || len(p.mesh.Triangles) == 0 {
		return nil, err
	}
	if err := f.readChannels(p); err != nil {
		return nil, err
	}
	if bends {
		origins := perCorner(p.mesh, func(v int32) []float32 {
			return []float32{float32(index), float32(p.entries[v] / originHalf), float32(p.entries[v] % originHalf)}
		})
		p.mesh.Channels = append(p.mesh.Channels, mesh.Channel{Name: origin, Width: 3, Values: slices.Concat(origins...)})
	}
	p.mesh.Materials, p.mesh.TriangleMaterials = []mesh.Material{{Name: strconv.Itoa(index)}}, make([]int32, len(p.mesh.Triangles))
	return p.mesh, nil
}

// addGeometry adds a surface with the attributes that a primitive had.
func (e *Edited) addGeometry(m *mesh.Mesh, sources []Primitive, index int) (Primitive, error) {
	source, b := &sources[index], &e.added
	has := func(name string) bool { _, ok := source.Attributes[name]; return ok }
	if !has("NORMAL") {
		m.Normals = nil
	}
	m.Channels = slices.DeleteFunc(m.Channels, func(c mesh.Channel) bool { return c.Name != origin && !has(c.Name) })
	all := make([]int32, len(m.Triangles))
	for t := range all {
		all[t] = int32(t)
	}
	corners, indices := distinctCorners(m, all, texLayout{})
	p := b.addVertices(m, corners, texLayout{}, &MeshOptions{})
	p.Indices = new(b.addIntegers("SCALAR", indices, targetIndices))
	origins := slices.IndexFunc(m.Channels, func(c mesh.Channel) bool { return c.Name == origin })
	for _, name := range slices.Sorted(maps.Keys(source.Attributes)) {
		var err error
		if _, done := p.Attributes[name]; isDeforming(name) && origins >= 0 {
			p.Attributes[name], err = e.gather(name, sources, index, &m.Channels[origins], corners, func(p *Primitive) map[string]int { return p.Attributes })
		} else if !done {
			addName(&e.Dropped, name)
		}
		if err != nil {
			return p, err
		}
	}
	for i := 0; i < len(source.Targets) && origins >= 0; i++ {
		p.Targets = append(p.Targets, map[string]int{})
		target := func(p *Primitive) map[string]int {
			if i >= len(p.Targets) {
				return nil
			}
			return p.Targets[i]
		}
		for _, name := range slices.Sorted(maps.Keys(source.Targets[i])) {
			var err error
			if p.Targets[i][name], err = e.gather(name, sources, index, &m.Channels[origins], corners, target); err != nil {
				return p, fmt.Errorf("targets[%d]: %w", i, err)
			}
		}
	}
	return p, nil
}

// gather adds an attribute of a primitive, for which each corner copies the entry that it came from. That may be another primitive's, on a patch.
func (e *Edited) gather(name string, sources []Primitive, index int, origins *mesh.Channel, corners []corner, attributesOf func(*Primitive) map[string]int) (int, error) {
	own, err := e.file.attribute(attributesOf(&sources[index]), name, -1, vectorTypes...)
	if err != nil {
		return 0, err
	}
	arrays, numbers := map[int]array{}, make([]float32, own.width*len(corners))
	for i, c := range corners {
		from := origins.At(c.place)
		primitive, entry := min(max(int(from[0]), 0), len(sources)-1), int(from[1])*originHalf+int(from[2])
		a := remember(&arrays, primitive, func() array {
			a, _ := e.file.attribute(attributesOf(&sources[primitive]), name, -1, vectorTypes...) // A fault is reported in its turn.
			return a
		})
		for k := 0; k < min(a.width, own.width) && entry >= 0 && entry < a.count(); k++ {
			numbers[i*own.width+k] = finite32(a.at(int32(entry))[k])
		}
	}
	kind := vectorTypes[own.width-1]
	if strings.HasPrefix(name, "JOINTS_") {
		joints := make([]int32, len(numbers))
		for i, x := range numbers {
			joints[i] = int32(min(max(x, 0), math.MaxUint16-1))
		}
		return e.added.addIntegers(kind, joints, targetVertices), nil
	}
	accessor := e.added.addFloats(kind, numbers, targetVertices)
	if name == "POSITION" {
		e.added.bound(accessor, numbers)
	}
	return accessor, nil
}

// forgetGeometry takes from a primitive what describes the triangles that it had.
func (e *Edited) forgetGeometry(primitive object) {
	for _, name := range []string{"attributes", "indices", "targets", "mode"} {
		delete(primitive, name)
	}
	for _, name := range []string{"KHR_draco_mesh_compression", "CESIUM_primitive_outline", "EXT_mesh_manifold", "EXT_mesh_primitive_edge_visibility", "FB_ngon_encoding"} {
		if member(primitive, "extensions", name) != nil {
			setMember(primitive, nil, "extensions", name)
			addName(&e.Dropped, name)
		}
	}
}

func (p *Primitive) eachAccessor(visit func(int)) {
	if p.Indices != nil {
		visit(*p.Indices)
	}
	for _, attributes := range append([]map[string]int{p.Attributes}, p.Targets...) {
		for _, accessor := range attributes {
			visit(accessor)
		}
	}
}
