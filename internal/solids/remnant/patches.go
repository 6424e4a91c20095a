package remnant

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

const (
	// partsPerPatch keeps a patch to a millisecond or two of work, and a few thousand triangles.
	partsPerPatch = 128
	// trianglesPerPart is how many of the model's own count as one part.
	trianglesPerPart = 32
	// mostHalvings ends the division of parts that share a centre.
	mostHalvings = 30
)

// A region is a box of a model, with all that decides the surface inside it.
type region struct {
	box   geom.Box
	parts []Part
	// seams are the boxes of smaller neighbours.
	seams []geom.Box
	mesh  *mesh.Mesh
}

// Patches is a surface in pieces, each of which is drawn again only if its parts change. The zero value is empty.
type Patches struct {
	model   *Model
	origin  geom.Vec3
	regions map[geom.Box]*region
}

// everywhere holds the model, and is lopsided so that halving it does not fall on a plane of symmetry.
func (m *Model) everywhere() geom.Box {
	size := m.bounds.Size().MaxComponent()
	return geom.Box{Min: m.bounds.Grown(float64(0.0137 * size)).Min, Max: m.bounds.Grown(float64(0.0291 * size)).Max}
}

// Update returns the surface of [Model.Draw] as meshes that are not empty. Those that the last call returned, and that still hold, are the same pointers.
func (p *Patches) Update(m *Model, parts []Part, origin geom.Vec3) (meshes []*mesh.Mesh) {
	if p.model != m || p.origin != origin {
		*p = Patches{model: m, origin: origin}
	}
	regions, old := m.divide(parts), p.regions
	p.regions = make(map[geom.Box]*region, len(regions))
	for _, r := range regions {
		if before := old[r.box]; before != nil && slices.Equal(before.parts, r.parts) && slices.Equal(before.seams, r.seams) {
			r.mesh = before.mesh
		} else if r.mesh = m.draw(r.parts, r, origin); before != nil && sameMesh(before.mesh, r.mesh) {
			r.mesh = before.mesh
		}
		if p.regions[r.box] = r; len(r.mesh.Triangles) > 0 {
			meshes = append(meshes, r.mesh)
		}
	}
	return meshes
}

// sameMesh compares two drawings of one model, whose other attributes follow from these.
func sameMesh(a, b *mesh.Mesh) bool {
	return slices.Equal(a.Vertices, b.Vertices) && slices.Equal(a.Triangles, b.Triangles) && slices.Equal(a.TexCoords, b.TexCoords) &&
		slices.EqualFunc(a.Materials, b.Materials, func(a, b mesh.Material) bool { return a.Name == b.Name }) && slices.Equal(a.TriangleMaterials, b.TriangleMaterials)
}

// divide halves the model's box until no region has much to draw.
func (m *Model) divide(parts []Part) (regions []*region) {
	boxes, all, whole := make([]geom.Box, len(parts)), make([]int32, len(parts)), geom.EmptyBox()
	// The load is a point for each share of the work.
	load := make([]geom.Vec3, len(parts))
	for i, p := range parts {
		boxes[i] = p.Solid.Bounds().Grown(m.sourceOf(p).reach + float64(2*m.tolerance))
		all[i], load[i], whole = int32(i), boxes[i].Center(), whole.Union(boxes[i])
	}
	for _, sample := range m.samples {
		if whole.Contains(sample) {
			load = append(load, sample)
		}
	}
	var halve func(box geom.Box, near []int32, load []geom.Vec3, depth int)
	halve = func(box geom.Box, near []int32, load []geom.Vec3, depth int) {
		if near = slices.DeleteFunc(near, func(i int32) bool { return !boxes[i].Overlaps(box) }); len(near) == 0 {
			return
		}
		if len(load) <= partsPerPatch || depth == mostHalvings {
			r := &region{box: box, parts: make([]Part, len(near))}
			for k, i := range near {
				r.parts[k] = parts[i]
			}
			regions = append(regions, r)
			return
		}
		axis := box.Size().MaxAxis()
		middle, below := box.Center().At(axis), 0
		for i, p := range load {
			if p.At(axis) < middle {
				load[i], load[below] = load[below], p
				below++
			}
		}
		halve(geom.Box{Min: box.Min, Max: box.Max.With(axis, middle)}, slices.Clone(near), load[:below], depth+1)
		halve(geom.Box{Min: box.Min.With(axis, middle), Max: box.Max}, near, load[below:], depth+1)
	}
	halve(m.everywhere(), all, load, 0)
	for _, r := range regions {
		for _, other := range regions {
			if r.box.Overlaps(other.box) && coversPartOfASide(other.box, r.box) {
				r.seams = append(r.seams, other.box)
			}
		}
	}
	return regions
}

// coversPartOfASide reports whether a box that touches another has some of a side in common with it, but not all.
func coversPartOfASide(neighbour, box geom.Box) bool {
	shared := box.Intersection(neighbour).Size()
	flat, short := 0, 0
	for axis := range 3 {
		if length := shared.At(axis); length == 0 {
			flat++
		} else if length < box.Size().At(axis) {
			short++
		}
	}
	return flat == 1 && short > 0
}
