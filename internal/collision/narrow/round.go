package narrow

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// betweenSegments handles spheres and capsules.
func (w *Workspace) betweenSegments(a, b *form.Form, bInA *form.Frame) {
	a0, b0 := a.Corners[0], bInA.Rotate(b.Corners[0]).Add(bInA.Position)
	edgeA, edgeB := a.Corners[1].Sub(a0), bInA.Rotate(b.Corners[1].Sub(b.Corners[0]))
	s, t := closestParameters(b0.Sub(a0), edgeA, edgeB)
	onA := a0.AddScaled(edgeA, s)
	normal := b0.AddScaled(edgeB, t).Sub(onA)
	radii, gap := a.Radius+b.Radius, normal.Len()
	if gap-radii > w.margin {
		w.Clearance = gap - radii
		return
	}
	if gap > 1e-12*(a.Size+b.Size) {
		normal = normal.Scale(1 / gap)
	} else {
		normal = squareToBoth(edgeA, edgeB)
	}

	points, size := w.points[:0], pairSize(a, b)
	if edgeA.Cross(edgeB).LenSq() < parallelSineSquared*edgeA.LenSq()*edgeB.LenSq() {
		if rise := edgeA.Dot(normal); rise*rise < edgeSineSquared*edgeA.LenSq() {
			points = appendParallel(points, a0, a.Corners[1], b0, b0.Add(edgeB), normal, w.margin+radii)
		}
	}
	if len(points) < 2 || lesser(points[0].Separation, points[1].Separation) > gap+float64(levelTolerance*size) {
		points = append(points[:0], Point{onA, gap})
	}
	for i := range points {
		p := &points[i]
		p.Position, p.Separation = p.Position.AddScaled(normal, a.Radius), lesser(p.Separation-radii, w.margin)
	}
	w.points = points
	w.emit(normal, points, size)
}

// closestParameters returns where the segments s*edgeA and offset + t*edgeB are
// nearest, with both from 0 to 1. Either edge may be zero.
func closestParameters(offset, edgeA, edgeB geom.Vec3) (s, t float64) {
	aa, bb, ab := edgeA.LenSq(), edgeB.LenSq(), edgeA.Dot(edgeB)
	alongA, alongB := offset.Dot(edgeA), offset.Dot(edgeB)
	if square := edgeA.Cross(edgeB); square.LenSq() > 1e-24*aa*bb {
		s = clamp(offset.Cross(edgeB).Dot(square)/square.LenSq(), 0, 1)
	}
	if bb > 0 {
		t = clamp((float64(s*ab)-alongB)/bb, 0, 1)
	}
	if aa > 0 {
		s = clamp((float64(t*ab)+alongA)/aa, 0, 1)
	}
	return s, t
}

// squareToBoth returns a unit vector at right angles to two that may be parallel or zero.
func squareToBoth(u, v geom.Vec3) geom.Vec3 {
	if square := u.Cross(v); square.LenSq() > 1e-20*u.LenSq()*v.LenSq() {
		return square.Unit()
	}
	if v.LenSq() > u.LenSq() {
		u = v
	}
	if u == (geom.Vec3{}) {
		return geom.Vec3{Y: 1}
	}
	square, _ := u.Unit().Basis()
	return square
}

// boxAndSegment sets w.points for a box as A and a sphere or capsule as B, in
// the box's frame. It gives up, with no points, on a capsule that is near an
// edge of the box or has its axis inside it.
func (w *Workspace) boxAndSegment(box *form.Form, from, to geom.Vec3, radius float64) (normal geom.Vec3, done bool) {
	w.points = w.points[:0]
	half, radii := box.HalfExtents, box.Radius+radius
	if from == to {
		onBox := from.Max(half.Neg()).Min(half)
		normal = from.Sub(onBox)
		gap := normal.Len()
		if gap > 1e-14*box.Size {
			normal = normal.Scale(1 / gap)
		} else {
			outside := from.Abs().Sub(half)
			face := outside.MaxAxis()
			gap, normal = outside.At(face), geom.Vec3{}.With(face, math.Copysign(1, from.At(face)))
			onBox = from.AddScaled(normal, -gap)
		}
		if gap-radii <= w.margin {
			w.points = append(w.points, Point{onBox.AddScaled(normal, box.Radius), gap - radii})
		}
		w.Clearance = greater(gap-radii, w.margin)
		return normal, true
	}

	middle, reach := from.Lerp(to, 0.5), to.Sub(from).Abs().Scale(0.5)
	outside := middle.Abs().Sub(half)
	face := outside.Sub(reach).MaxAxis()
	gap := outside.Sub(reach).At(face)
	if gap-radii > w.margin {
		w.Clearance = gap - radii
		return normal, true
	}
	if beyond := outside.Add(reach).With(face, 0); gap < 0 || beyond.X > 0 || beyond.Y > 0 || beyond.Z > 0 {
		return normal, false
	}
	normal = normal.With(face, math.Copysign(1, middle.At(face)))
	if to.Sub(from).Dot(normal) < 0 {
		from, to = to, from
	}
	ends := []geom.Vec3{from, to}
	if rise := reach.At(face); rise*rise > edgeSineSquared*reach.LenSq() {
		ends = ends[:1]
	}
	for _, end := range ends {
		if height := end.Dot(normal) - half.At(face); height-radii <= w.margin {
			w.points = append(w.points, Point{end.AddScaled(normal, box.Radius-height), height - radii})
		}
	}
	return normal, true
}
