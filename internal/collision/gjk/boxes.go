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
func boxes(a, b *geom.Vec3, bInA *form.Frame, cutoff float64, guess *geom.Vec3, out *Result) bool {
	m, t := &bInA.Rotation, &bInA.Position
	axis, sound := bestAxis(a, b, bInA)
	edgeA, column := units[(axis/3+2)&3], &units[axis%3]
	edgeB := geom.Vec3{X: m.X.Dot(*column), Y: m.Y.Dot(*column), Z: m.Z.Dot(*column)}
	var normal geom.Vec3
	switch {
	case axis < 3:
		normal = *column
	case axis < 6:
		normal = edgeB
	default:
		normal = edgeA.Cross(edgeB)
		normal = normal.Scale(1 / normal.Len())
	}
	normal = normal.Scale(math.Copysign(1, normal.Dot(*t)))
	cornerA, cornerB := corner(*a, normal), bInA.Apply(corner(*b, bInA.Unrotate(normal.Neg())))
	between := cornerB.Sub(cornerA)
	distance := between.Dot(normal)
	if out.Distance, out.Normal = distance, normal; distance > cutoff {
		return true
	}

	onA := cornerA
	if axis < 3 {
		onA = cornerB.AddScaled(normal, -distance)
	} else if axis >= 6 {
		aside := edgeB.Cross(normal)
		onA = cornerA.AddScaled(edgeA, between.Dot(aside)/edgeA.Dot(aside))
	}
	*guess, out.PointA = normal, onA
	const slack = 1 + 1e-12
	return sound && within(onA, a.Scale(slack)) && within(bInA.ApplyInverse(onA.AddScaled(normal, distance)), b.Scale(slack))
}

// bestAxis numbers A's three faces, then B's, then each edge of A with each of B. It also reports whether no edges were too nearly parallel to tell.
//
// It is written number by number, since Go copies vectors in wider pieces than it wrote them, which stalls.
// And it is a function of its own, since Go chooses by a branch whatever it sees used as an index.
func bestAxis(a, b *geom.Vec3, bInA *form.Frame) (axis uint, sound bool) {
	m, t := &bInA.Rotation, &bInA.Position
	xx, xy, xz := math.Abs(m.X.X), math.Abs(m.X.Y), math.Abs(m.X.Z)
	yx, yy, yz := math.Abs(m.Y.X), math.Abs(m.Y.Y), math.Abs(m.Y.Z)
	zx, zy, zz := math.Abs(m.Z.X), math.Abs(m.Z.Y), math.Abs(m.Z.Z)
	back := bInA.Unrotate(*t)
	best := max(
		rank(0, math.Abs(t.X)-a.X-reachOf(b, xx, xy, xz), 1),
		rank(1, math.Abs(t.Y)-a.Y-reachOf(b, yx, yy, yz), 1),
		rank(2, math.Abs(t.Z)-a.Z-reachOf(b, zx, zy, zz), 1),
		rank(3, math.Abs(back.X)-b.X-reachOf(a, xx, yx, zx), 1),
		rank(4, math.Abs(back.Y)-b.Y-reachOf(a, xy, yy, zy), 1),
		rank(5, math.Abs(back.Z)-b.Z-reachOf(a, xz, yz, zz), 1))

	// The cross product of an edge of each: how far apart the centres are along it, how far A and B reach, and its length squared.
	sound = true
	across := func(axis int64, apart, reachA, reachB, sine float64) {
		if sine > skew {
			best = max(best, rank(axis, math.Abs(apart)-reachA-reachB, sine))
		} else if sine >= parallel {
			sound = false
		}
	}
	across(6, difference(m.Y.X, t.Z, m.Z.X, t.Y), sum(zx, a.Y, yx, a.Z), sum(b.Y, xz, b.Z, xy), sum(yx, yx, zx, zx))
	across(7, difference(m.Y.Y, t.Z, m.Z.Y, t.Y), sum(zy, a.Y, yy, a.Z), sum(b.Z, xx, b.X, xz), sum(yy, yy, zy, zy))
	across(8, difference(m.Y.Z, t.Z, m.Z.Z, t.Y), sum(zz, a.Y, yz, a.Z), sum(b.X, xy, b.Y, xx), sum(yz, yz, zz, zz))
	across(9, difference(m.Z.X, t.X, m.X.X, t.Z), sum(xx, a.Z, zx, a.X), sum(b.Y, yz, b.Z, yy), sum(zx, zx, xx, xx))
	across(10, difference(m.Z.Y, t.X, m.X.Y, t.Z), sum(xy, a.Z, zy, a.X), sum(b.Z, yx, b.X, yz), sum(zy, zy, xy, xy))
	across(11, difference(m.Z.Z, t.X, m.X.Z, t.Z), sum(xz, a.Z, zz, a.X), sum(b.X, yy, b.Y, yx), sum(zz, zz, xz, xz))
	across(12, difference(m.X.X, t.Y, m.Y.X, t.X), sum(yx, a.X, xx, a.Y), sum(b.Y, zz, b.Z, zy), sum(xx, xx, yx, yx))
	across(13, difference(m.X.Y, t.Y, m.Y.Y, t.X), sum(yy, a.X, xy, a.Y), sum(b.Z, zx, b.X, zz), sum(xy, xy, yy, yy))
	across(14, difference(m.X.Z, t.Y, m.Y.Z, t.X), sum(yz, a.X, xz, a.Y), sum(b.X, zy, b.Y, zx), sum(xz, xz, yz, yz))
	return uint(^best & tieBits), sound
}

var units = [4]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}

// tieBits are the low bits of a rank, which favour the earlier of two axes that rounding alone tells apart.
const tieBits = 1<<9 - 1

// rank orders axes by their gaps, given the squares of their lengths. It compares signed squares, which needs no roots.
func rank(axis int64, gap, lengthSq float64) int64 {
	return (int64(math.Float64bits(gap*gap/lengthSq)) ^ int64(math.Float64bits(gap))>>63 | tieBits) - axis
}

func reachOf(half *geom.Vec3, x, y, z float64) float64 {
	return float64(x*half.X) + float64(y*half.Y) + float64(z*half.Z)
}

func sum(a, b, c, d float64) float64 { return float64(a*b) + float64(c*d) }

func difference(a, b, c, d float64) float64 { return float64(a*b) - float64(c*d) }

func corner(half, dir geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: math.Copysign(half.X, dir.X), Y: math.Copysign(half.Y, dir.Y), Z: math.Copysign(half.Z, dir.Z)}
}

func within(point, half geom.Vec3) bool {
	return bit(math.Abs(point.X) <= half.X)&bit(math.Abs(point.Y) <= half.Y)&bit(math.Abs(point.Z) <= half.Z) != 0
}
