package look

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/mesh"
)

// Wheel returns a closed, coloured wheel about the X axis, with spokes that show it turn.
func Wheel(radius, width float64) *mesh.Mesh {
	const sectors, sectorsPerSpoke = 30, 6
	rubber, metal, shade := [4]float32{0.02, 0.02, 0.02, 1}, [4]float32{0.7, 0.7, 0.72, 1}, [4]float32{0.06, 0.06, 0.07, 1}
	// The outline runs from one end of the axle to the other, as shares of the width and the radius.
	outline := []geom.Vec2{{X: -0.42}, {X: -0.42, Y: 0.62}, {X: -0.5, Y: 0.88}, {X: -0.36, Y: 1}, {X: 0.36, Y: 1}, {X: 0.5, Y: 0.88}, {X: 0.42, Y: 0.62}, {X: 0.42}}
	last := len(outline) - 1
	m := &mesh.Mesh{}
	for _, p := range outline {
		for sector := range sectors {
			sin, cos := fmath.SinCos(float64(sector) * (2 * math.Pi / sectors))
			m.Vertices = append(m.Vertices, geom.Vec3{X: p.X * width, Y: p.Y * radius * cos, Z: p.Y * radius * sin})
		}
	}
	at := func(ring, sector int) int32 { return int32(ring*sectors + sector%sectors) }
	for ring := range last {
		for sector := range sectors {
			color := rubber
			if ring == 0 || ring == last-1 {
				if color = shade; sector%sectorsPerSpoke < sectorsPerSpoke/2 {
					color = metal
				}
			}
			if ring > 0 {
				m.Triangles, m.Colors = append(m.Triangles, [3]int32{at(ring, sector), at(ring, sector+1), at(ring+1, sector)}), append(m.Colors, color, color, color)
			}
			if ring < last-1 {
				m.Triangles, m.Colors = append(m.Triangles, [3]int32{at(ring, sector+1), at(ring+1, sector+1), at(ring+1, sector)}), append(m.Colors, color, color, color)
			}
		}
	}
	m = m.Welded(0)
	m.Normals = Normals(m)
	return m
}
