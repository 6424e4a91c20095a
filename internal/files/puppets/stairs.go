package puppets

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// Stairs returns a landing under a figure with these bounds, then ten steps that lead down
// along +Z, all sized to suit it, and the velocity that shoves it off. They stand on one level.
func Stairs(figure geom.Box) (blocks []geom.Box, shove geom.Vec3) {
	const steps, gravity = 10, 9.81
	size, middle := figure.Size().MaxComponent(), figure.Center()
	rise, run := float64(0.12*size), float64(0.15*size)
	top, edge := figure.Min.Y-float64(0.002*size), middle.Z
	ground := top - float64((steps+1)*rise)
	blocks = append(blocks, geom.Box{Min: geom.Vec3{X: middle.X - size, Y: ground, Z: edge - size}, Max: geom.Vec3{X: middle.X + size, Y: top, Z: edge}})
	for range steps {
		top, edge = top-rise, edge+run
		blocks = append(blocks, geom.Box{Min: geom.Vec3{X: middle.X - size, Y: ground, Z: edge - run}, Max: geom.Vec3{X: middle.X + size, Y: top, Z: edge}})
	}
	return blocks, geom.Vec3{X: 0.05, Z: 0.4}.Scale(math.Sqrt(gravity * size))
}
