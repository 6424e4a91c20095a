package model

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// morphed returns a copy of the surface with its targets applied.
func (m *Mesh) morphed(weights []float64) *mesh.Mesh {
	surface, turned := m.Surface.Clone(), false
	for i, weight := range weights[:min(len(weights), len(m.Targets))] {
		if weight == 0 {
			continue
		}
		for v, offset := range m.Targets[i].Positions {
			surface.Vertices[v] = surface.Vertices[v].AddScaled(offset, weight)
		}
		if offsets := m.Targets[i].Normals; offsets != nil {
			for corner, normal := range surface.Normals {
				surface.Normals[corner] = normal.AddScaled(offsets[surface.Triangles[corner/3][corner%3]], weight)
			}
			turned = true
		}
	}
	for corner := 0; turned && corner < len(surface.Normals); corner++ {
		surface.Normals[corner] = surface.Normals[corner].Unit()
	}
	return surface
}

// matrices returns, for each joint, the transform from the mesh's space to the world.
func (s *Skin) matrices(world []geom.Affine) []geom.Affine {
	matrices := make([]geom.Affine, len(s.Joints))
	for i, joint := range s.Joints {
		if matrices[i] = world[joint]; s.InverseBinds != nil {
			matrices[i] = matrices[i].Mul(s.InverseBinds[i])
		}
	}
	return matrices
}

// InfluencesOf returns the influences on one vertex.
func (m *Mesh) InfluencesOf(vertex int) []Influence {
	count := len(m.Influences) / len(m.Surface.Vertices)
	return m.Influences[vertex*count:][:count]
}

// skin moves a copy of the mesh's surface into the world by its joints. A vertex that has none follows the holder.
func (m *Mesh) skin(surface *mesh.Mesh, joints []geom.Affine, holder geom.Affine) *mesh.Mesh {
	blends, mirrored := make([]geom.Affine, len(surface.Vertices)), 0
	for v := range blends {
		blend, total := &blends[v], 0.0
		for _, in := range m.InfluencesOf(v) {
			if weight := float64(in.Weight); weight > 0 {
				blend.Linear = blend.Linear.Add(joints[in.Joint].Linear.Scale(weight))
				blend.Offset = blend.Offset.AddScaled(joints[in.Joint].Offset, weight)
				total += weight
			}
		}
		if total > 0 {
			blend.Linear, blend.Offset = blend.Linear.Scale(1/total), blend.Offset.Scale(1/total)
		} else {
			*blend = holder
		}
		if surface.Vertices[v] = blend.Apply(surface.Vertices[v]); blend.Linear.Det() < 0 {
			mirrored++
		}
	}
	flip := 2*mirrored > len(blends)
	for corner, normal := range surface.Normals {
		if flip {
			normal = normal.Neg() // Flipped will turn it back.
		}
		blend := &blends[surface.Triangles[corner/3][corner%3]]
		surface.Normals[corner] = blend.ApplyNormal(normal)
		for i := range surface.Channels {
			surface.Channels[i].Turn(corner, blend.Linear)
		}
	}
	if flip {
		return surface.Flipped()
	}
	return surface
}
