package scene

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/mesh"
)

// SoftAppearance returns the surface of a soft body at rest, triangle for triangle, with the materials, texture coordinates
// and colours of the model that it was made from. It returns nil if that has none. It reads the model's file again.
func (s *Scene) SoftAppearance(name string) *mesh.Mesh {
	for i := range s.description.Soft {
		d := &s.description.Soft[i]
		if s.softName(i) != name || d.File == "" && d.Shape == "" {
			continue
		}
		m, err := s.latticeMesh(d)
		switch {
		case err != nil || m.Materials == nil && m.Colors == nil:
			return nil
		case d.Type == "lattice":
			return dressedLike(subdivided(m, d.Spacing), m)
		}
		var whole []int32
		for t, v := range m.Triangles {
			if v[0] != v[1] && v[1] != v[2] && v[2] != v[0] {
				whole = append(whole, int32(t))
			}
		}
		return m.Subset(whole)
	}
	return nil
}

// dressedLike gives a subdivision of a mesh the attributes that the mesh has at the same places, but for its normals.
func dressedLike(fine, coarse *mesh.Mesh) *mesh.Mesh {
	triangleOf := func(m *mesh.Mesh, t int32) geom.Triangle {
		return geom.Triangle{A: m.Vertices[m.Triangles[t][0]], B: m.Vertices[m.Triangles[t][1]], C: m.Vertices[m.Triangles[t][2]]}
	}
	index, sources := surface.New(coarse.Vertices, coarse.Triangles), make([]int32, len(fine.Triangles))
	for t := range sources {
		nearest, _ := index.Nearest(triangleOf(fine, int32(t)).Centroid(), math.MaxFloat64)
		sources[t] = nearest.Triangle
	}
	m := coarse.Subset(sources)
	m.Vertices, m.Triangles, m.Normals = fine.Vertices, fine.Triangles, nil
	for corner := range 3 * len(sources) {
		source := sources[corner/3]
		w, ok := triangleOf(coarse, source).Barycentric(m.Vertices[m.Triangles[corner/3][corner%3]])
		if !ok {
			continue
		}
		first := 3 * int(source)
		blend := func(into, a, b, c []float32) {
			for k := range into {
				into[k] = float32(w.Interpolate(float64(a[k]), float64(b[k]), float64(c[k])))
			}
		}
		if uv := coarse.TexCoords; uv != nil {
			m.TexCoords[corner] = geom.Vec2{X: w.Interpolate(uv[first].X, uv[first+1].X, uv[first+2].X), Y: w.Interpolate(uv[first].Y, uv[first+1].Y, uv[first+2].Y)}
		}
		if colors := coarse.Colors; colors != nil {
			blend(m.Colors[corner][:], colors[first][:], colors[first+1][:], colors[first+2][:])
		}
		for i := range m.Channels {
			c := &coarse.Channels[i]
			blend(m.Channels[i].At(corner), c.At(first), c.At(first+1), c.At(first+2))
		}
	}
	return m
}
