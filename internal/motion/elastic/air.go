package elastic

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

const (
	airDensity = 1.2 // kg/m³
	// skinDrag is the drag along a surface, as a share of that across it.
	skinDrag = 0.02
)

// blow finds the acceleration that the air gives each vertex. A face feels a
// pressure of density * drag * speed * (speed across it) / 2.
func (b *Body) blow(dt float64) {
	if b.air = b.air[:0]; b.AirDrag == 0 {
		return
	}
	b.air = slices.Grow(b.air, len(b.Rest))[:len(b.Rest)]
	clear(b.air)
	for i := range b.faces {
		if b.damage.face(i) {
			continue
		}
		corners := b.faces[i].corners[:]
		if b.faces[i].isSegment() {
			corners = corners[:2]
		}
		share := 1 / float64(len(corners))
		flow := b.Wind
		for _, v := range corners {
			flow = flow.AddScaled(b.Velocities[v], -share)
		}
		across, area := b.crossFlow(&b.faces[i], flow)
		force := across.AddScaled(flow.Sub(across), skinDrag).Scale(airDensity / 2 * b.AirDrag * area * flow.Len() * share)
		for _, v := range corners {
			b.air[v] = b.air[v].AddScaled(force, 1/b.Masses[v])
		}
	}
	// In one step the air can at most bring a vertex to its own speed along the push.
	for v, push := range b.air {
		if square := push.LenSq(); square > 0 && b.inverseMass[v] > 0 {
			most := math.Abs(b.Wind.Sub(b.Velocities[v]).Dot(push)) / (square * dt)
			b.air[v] = push.Scale(min(1, most))
		}
	}
}

// crossFlow returns the part of the flow that presses on a face, and the face's area.
func (b *Body) crossFlow(f *face, flow geom.Vec3) (across geom.Vec3, area float64) {
	first := b.Positions[f.corners[0]]
	edge := b.Positions[f.corners[1]].Sub(first)
	if f.isSegment() {
		along := edge.Unit()
		return flow.AddScaled(along, -flow.Dot(along)), 2 * b.Thickness * edge.Len()
	}
	twice := edge.Cross(b.Positions[f.corners[2]].Sub(first))
	normal := twice.Unit()
	speed := flow.Dot(normal)
	if len(b.Cells) > 0 && speed > 0 {
		speed = 0 // the lee side of a solid
	}
	return normal.Scale(speed), twice.Dot(normal) / 2
}
