package gjk

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Edges whose squared sine is under parallel are passed over: a face gives their
// gap. From there to skew their cross product is too noisy to use or to ignore.
const parallel, skew = 1e-26, 1e-10

// boxes is closedForm for two boxes. The best of the fifteen separating axes is
// the answer whenever the features that it names face each other, as in overlap
// they all but always do. Otherwise it is a good guess.
func boxes(halfA, halfB geom.Vec3, bInA *form.Frame, cutoff float64, guess *geom.Vec3, out *Result) bool {
	m, t := &bInA.Rotation, bInA.Position
	x, y, z := m.X.Abs(), m.Y.Abs(), m.Z.Abs()

	// Gaps are compared by their signed squares, which needs no roots.
	var scores [15]float64
	put := func(at int, gaps geom.Vec3) {
		gaps = gaps.Mul(gaps.Abs())
		scores[at], scores[at+1], scores[at+2] = -gaps.X, -gaps.Y, -gaps.Z
	}
	put(0, t.Abs().Sub(halfA).Sub(geom.Vec3{X: x.Dot(halfB), Y: y.Dot(halfB), Z: z.Dot(halfB)}))
	put(3, bInA.Unrotate(t).Abs().Sub(halfB).Sub(x.Scale(halfA.X).AddScaled(y, halfA.Y).AddScaled(z, halfA.Z)))
	// The cross products of each of A's axes with B's three.
	crossGaps := [3]geom.Vec3{
		m.Y.Scale(t.Z).Sub(m.Z.Scale(t.Y)).Abs().Sub(z.Scale(halfA.Y).AddScaled(y, halfA.Z)).Sub(reachAcross(x, halfB)),
		m.Z.Scale(t.X).Sub(m.X.Scale(t.Z)).Abs().Sub(x.Scale(halfA.Z).AddScaled(z, halfA.X)).Sub(reachAcross(y, halfB)),
		m.X.Scale(t.Y).Sub(m.Y.Scale(t.X)).Abs().Sub(y.Scale(halfA.X).AddScaled(x, halfA.Y)).Sub(reachAcross(z, halfB)),
	}
	xx, yy, zz := x.Mul(x), y.Mul(y), z.Mul(z)
	sines := [3]geom.Vec3{yy.Add(zz), zz.Add(xx), xx.Add(yy)}
	sound := true
	for axis := range sines {
		gaps, sine, own := crossGaps[axis].Mul(crossGaps[axis].Abs()), &sines[axis], (*[3]float64)(scores[6+3*axis:])
		own[0], own[1], own[2] = -gaps.X/sine.X, -gaps.Y/sine.Y, -gaps.Z/sine.Z
		if !(sine.X > skew && sine.Y > skew && sine.Z > skew) {
			sound = dropParallel(own, *sine) && sound
		}
	}
	best := leastOf(scores[:])

	axesA := [4]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	axesB := [4]geom.Vec3{{X: m.X.X, Y: m.Y.X, Z: m.Z.X}, {X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y}, {X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z}}
	edgeA, edgeB := &axesA[(best/3-2)&3], &axesB[best%3&3]
	var normal geom.Vec3
	switch {
	case best < 3:
		normal = axesA[best&3]
	case best < 6:
		normal = *edgeB
	default:
		normal = edgeA.Cross(*edgeB)
		normal = normal.Scale(1 / normal.Len())
	}
	normal = normal.Scale(math.Copysign(1, normal.Dot(t)))
	cornerA, cornerB := corner(halfA, normal), bInA.Apply(corner(halfB, bInA.Unrotate(normal.Neg())))
	between := cornerB.Sub(cornerA)
	out.Distance, out.Normal = between.Dot(normal), normal
	if out.Distance > cutoff {
		return true
	}

	*guess = normal
	if best < 3 {
		out.PointA = cornerB.AddScaled(normal, -out.Distance)
	} else if out.PointA = cornerA; best >= 6 {
		across := edgeB.Cross(normal)
		out.PointA = cornerA.AddScaled(*edgeA, between.Dot(across)/edgeA.Dot(across))
	}
	onB := bInA.ApplyInverse(out.PointA.AddScaled(normal, out.Distance))
	const slack = 1 + 1e-12
	return sound && within(out.PointA, halfA.Scale(slack)) && within(onB, halfB.Scale(slack))
}

// reachAcross returns how far B reaches along the cross products of its axes with
// one of A's, given the magnitudes of that one in B's frame.
func reachAcross(axis, half geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: float64(half.Y*axis.Z) + float64(half.Z*axis.Y),
		Y: float64(half.Z*axis.X) + float64(half.X*axis.Z),
		Z: float64(half.X*axis.Y) + float64(half.Y*axis.X),
	}
}

// dropParallel takes edges that are not skew out of the running, and reports
// whether that is safe.
func dropParallel(scores *[3]float64, sines geom.Vec3) (sound bool) {
	sound = true
	for axis := range scores {
		if sine := sines.At(axis); sine <= skew {
			scores[axis], sound = math.Inf(1), sound && sine < parallel
		}
	}
	return sound
}

func corner(half, dir geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: math.Copysign(half.X, dir.X), Y: math.Copysign(half.Y, dir.Y), Z: math.Copysign(half.Z, dir.Z)}
}

func within(point, half geom.Vec3) bool {
	return bit(math.Abs(point.X) <= half.X)&bit(math.Abs(point.Y) <= half.Y)&bit(math.Abs(point.Z) <= half.Z) != 0
}
