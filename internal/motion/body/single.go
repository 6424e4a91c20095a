package body

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

// Single rounds a vector to float32.
func Single(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

// Double widens a vector. It also makes every zero positive, as a kernel's may have either sign.
func Double(v kernel.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(v.X + 0), Y: float64(v.Y + 0), Z: float64(v.Z + 0)}
}

// SingleQuat rounds a rotation to float32.
func SingleQuat(q geom.Quat) kernel.Quat {
	return kernel.Quat{X: float32(q.X), Y: float32(q.Y), Z: float32(q.Z), W: float32(q.W)}
}

// DoubleQuat is Double for a rotation.
func DoubleQuat(q kernel.Quat) geom.Quat {
	return geom.Quat{X: float64(q.X + 0), Y: float64(q.Y + 0), Z: float64(q.Z + 0), W: float64(q.W + 0)}
}
