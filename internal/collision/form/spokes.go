package form

import "github.com/scree3d/scree/geom"

// Spoke is an edge as seen from one end, with all that a contact needs to know
// of it in one place.
type Spoke struct {
	// X, Y and Z are the unit direction from the far end.
	X, Y, Z, Length float32
	Far             int32
	// Faces are the contact faces on either side, which may be one and the same.
	Faces [2]int32
}

func (s *Spoke) aim(along geom.Vec3) {
	unit := along.Unit()
	s.X, s.Y, s.Z, s.Length = float32(unit.X), float32(unit.Y), float32(unit.Z), float32(along.Dot(unit))
}

// Spokes returns the edges of Exact that meet at a vertex. It is not for
// the polytope of a Box, which borrows its edges from a cube.
func (p *Polytope) Spokes(vertex int32) []Spoke {
	return p.spokes[p.neighbors.starts[vertex]:p.neighbors.starts[vertex+1]]
}

// findSpokes takes the contact face that each face of Exact was merged into.
func (p *Polytope) findSpokes(merged []int32) {
	p.spokes = make([]Spoke, 2*len(p.Exact.Edges))
	filled := make([]int32, len(p.Vertices))
	for _, edge := range p.Exact.Edges {
		spoke := Spoke{Far: edge.To, Faces: [2]int32{merged[edge.Left], merged[edge.Right]}}
		spoke.aim(p.Vertices[edge.From].Sub(p.Vertices[edge.To]))
		p.Spokes(edge.From)[filled[edge.From]] = spoke
		spoke.X, spoke.Y, spoke.Z, spoke.Far = -spoke.X, -spoke.Y, -spoke.Z, edge.From
		p.Spokes(edge.To)[filled[edge.To]] = spoke
		filled[edge.From]++
		filled[edge.To]++
	}
}
