package quickhull

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/exact"
)

// Normal returns the unit normal of the triangle abc, good to about 1e-13 even for a sliver, or
// zero if the corners are in line.
func Normal(a, b, c geom.Vec3) geom.Vec3 {
	const sliver = 1e-5 // the squared sine of the angle at a, below which digits cancel
	u, v := b.Sub(a), c.Sub(a)
	normal := u.Cross(v)
	if square := normal.LenSq(); square > sliver*u.LenSq()*v.LenSq() && square > 1e-280 {
		return normal.Scale(1 / math.Sqrt(square))
	}
	return exactNormal(a, b, c)
}

// exactNormal is Normal to the last digits.
func exactNormal(a, b, c geom.Vec3) (normal geom.Vec3) {
	var d [6][2]float64
	ux, uy, uz := exact.Difference(&d[0], b.X, a.X), exact.Difference(&d[1], b.Y, a.Y), exact.Difference(&d[2], b.Z, a.Z)
	vx, vy, vz := exact.Difference(&d[3], c.X, a.X), exact.Difference(&d[4], c.Y, a.Y), exact.Difference(&d[5], c.Z, a.Z)
	var buffer [16]float64
	minor := exact.Expansion(buffer[:0])
	normal.X = minor.AddMul(uy, vz).SubMul(uz, vy).Float()
	normal.Y = minor.AddMul(uz, vx).SubMul(ux, vz).Float()
	normal.Z = minor.AddMul(ux, vy).SubMul(uy, vx).Float()
	return normal.Unit()
}
