package geom

import "github.com/scree3d/scree/internal/base/exact"

// Orient2D returns 1 if a, b, c turn counter-clockwise, -1 if they turn
// clockwise, and 0 if they are in line. The answer is exact for all finite input.
func Orient2D(a, b, c Vec2) int { return exact.Orient2D(a.X, a.Y, b.X, b.Y, c.X, c.Y) }

// Orient3D returns 1 if d is on the side from which a, b, c are seen to run
// counter-clockwise, -1 if it is on the other, and 0 if the four are in one
// plane. The answer is exact for all finite input.
func Orient3D(a, b, c, d Vec3) int {
	return exact.Orient3D(a.X, a.Y, a.Z, b.X, b.Y, b.Z, c.X, c.Y, c.Z, d.X, d.Y, d.Z)
}

// roundingNoise is the share of its terms below which a short sum of products cannot be told from zero.
const roundingNoise = 0x1p-48

// lifted returns v as a point of the plane Z = 0, so that the plane can share the algorithms of space.
func (v Vec2) lifted() Vec3 { return Vec3{X: v.X, Y: v.Y} }

func (v Vec3) flattened() Vec2 { return Vec2{v.X, v.Y} }
