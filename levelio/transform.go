package levelio

import (
	"math"

	"github.com/scree3d/scree/geom"
)

// fileRounding is the share by which numbers that an author meant to be equal differ in a file of float32.
const fileRounding = 2e-6

func signsOf(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: math.Copysign(1, v.X), Y: math.Copysign(1, v.Y), Z: math.Copysign(1, v.Z)}
}

// split returns a transform as a stretch and then a pose. The stretch is diagonal unless the transform shears,
// has the given signs where it can, and can be undone: an axis of no length gets a little.
func split(a geom.Affine, signs geom.Vec3) (geom.Pose, geom.Mat3) {
	if det := a.Linear.Det(); det != 0 && det < 0 != (signs.X*signs.Y*signs.Z < 0) {
		signs.X = -signs.X
	}
	columns := a.Linear.Mul(geom.DiagonalMat3(signs)).Transpose()
	firstOf := func(directions ...geom.Vec3) geom.Vec3 {
		for _, direction := range directions {
			if direction = direction.Unit(); direction != (geom.Vec3{}) {
				return direction
			}
		}
		return geom.Vec3{X: 1}
	}
	x := firstOf(columns.X, columns.Y.Cross(columns.Z))
	aside, _ := x.Basis()
	z := firstOf(x.Cross(columns.Y), x.Cross(columns.Z.Cross(x)), aside)
	axes := geom.Mat3{X: x, Y: z.Cross(x), Z: z}
	pose := geom.Pose{Position: a.Offset, Rotation: geom.QuatFromMat3(axes.Transpose()).Unit()}
	return pose, tidyStretch(axes.Mul(a.Linear))
}

// tidyStretch takes out what rounding has put in, so that a ball stays a ball and instances that are alike share a shape.
func tidyStretch(m geom.Mat3) geom.Mat3 {
	scale := m.Diagonal()
	shear := func(x float64, column int) float64 {
		if math.Abs(x) <= fileRounding*math.Abs(scale.At(column)) {
			return 0
		}
		return x
	}
	const thinnest = 1e-9
	sizes := [4]float64{1}
	for axis := range 3 {
		size, exponent := math.Frexp(max(math.Abs(scale.At(axis)), thinnest*scale.Abs().MaxComponent()))
		size = math.Ldexp(tidy(size), exponent)
		for _, earlier := range sizes[:axis+1] {
			if math.Abs(size-earlier) <= fileRounding*size {
				size = earlier
			}
		}
		sizes[axis+1] = size
	}
	tidied := geom.DiagonalMat3(geom.Vec3{X: sizes[1], Y: sizes[2], Z: sizes[3]}.Mul(signsOf(scale)))
	tidied.X.Y, tidied.X.Z, tidied.Y.Z = shear(m.X.Y, 1), shear(m.X.Z, 2), shear(m.Y.Z, 2)
	return tidied
}

// tidy rounds away what is left of going to the world and back.
func tidy(x float64) float64 { return float64(math.Round(x*0x1p40)*0x1p-40) + 0 }

func tidyPose(pose geom.Pose) geom.Pose {
	p, q := pose.Position, pose.Rotation
	if q = (geom.Quat{X: tidy(q.X), Y: tidy(q.Y), Z: tidy(q.Z), W: tidy(q.W)}); q == (geom.Quat{W: math.Copysign(1, q.W)}) {
		q = geom.Quat{}
	}
	return geom.Pose{Position: geom.Vec3{X: tidy(p.X), Y: tidy(p.Y), Z: tidy(p.Z)}, Rotation: q}
}

// within returns a transform as seen from a pose.
func within(pose geom.Pose, a geom.Affine) geom.Affine {
	back := pose.Rotation.Mat3().Transpose()
	return geom.Affine{Linear: back.Mul(a.Linear), Offset: back.MulVec(a.Offset.Sub(pose.Position))}
}
