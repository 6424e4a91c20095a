package narrow

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// parallelSineSquared is for the angle, 3 degrees, within which two edges touch
// along their length and not at a point.
const parallelSineSquared = 0.0025

// appendContact appends the points of two convex forms that meet along an axis.
func (w *Workspace) appendContact(dst []Point, a, b *form.Form, bInA *form.Frame, along *axis) []Point {
	normal, radii := along.normal, a.Radius+b.Radius
	reach, level := w.margin+radii, float64(levelTolerance*pairSize(a, b))
	slack := reach - along.gap + level
	first := len(dst)
	// A vertex on either side settles the matter.
	ftA, ftB := &w.featureA, &w.featureB
	if ftB.findAt(b, along.topB, bInA.Unrotate(normal).Neg(), slack); len(ftB.points) > 1 {
		if ftA.findAt(a, along.topA, normal, slack); len(ftA.points) > 1 {
			ftB.place(bInA)
			dst = w.appendOverlap(dst, ftA, ftB, normal, reach)
		}
	}
	deepest := math.Inf(1)
	for i := first; i < len(dst); i++ {
		deepest = lesser(deepest, dst[i].Separation)
	}
	if deepest > along.gap+level {
		dst = append(dst, Point{along.onA, along.gap})
	}
	if radii != 0 {
		for i := first; i < len(dst); i++ {
			p := &dst[i]
			p.Position, p.Separation = p.Position.AddScaled(normal, a.Radius), lesser(p.Separation-radii, w.margin)
		}
	}
	return dst
}

// appendOverlap appends the corners of the region in which two features overlap
// when seen along the normal, where their gap is within reach. A polygon must
// be one of them, unless both are segments.
func (w *Workspace) appendOverlap(dst []Point, a, b *feature, normal geom.Vec3, reach float64) []Point {
	switch {
	case len(a.points) > 2:
		perFacing := 1 / a.normal.Dot(normal)
		for _, p := range w.clip(b.points, a.points, normal) {
			if gap := float64(p.Sub(a.points[0]).Dot(a.normal) * perFacing); gap <= reach {
				dst = append(dst, Point{p.AddScaled(normal, -gap), gap})
			}
		}
	case len(b.points) > 2:
		perFacing := 1 / b.normal.Dot(normal)
		for _, p := range w.clip(a.points, b.points, normal.Neg()) {
			if gap := b.points[0].Sub(p).Dot(b.normal) * perFacing; gap <= reach {
				dst = append(dst, Point{p, gap})
			}
		}
	default:
		dst = appendParallel(dst, a.points[0], a.points[1], b.points[0], b.points[1], normal, reach)
	}
	return dst
}

// appendParallel appends the ends of the stretch that two segments share, if
// they look parallel along the normal.
func appendParallel(dst []Point, a0, a1, b0, b1, normal geom.Vec3, reach float64) []Point {
	edgeA, edgeB := a1.Sub(a0), b1.Sub(b0)
	levelA := edgeA.AddScaled(normal, -edgeA.Dot(normal))
	length, twist := levelA.LenSq(), edgeA.Cross(edgeB).Dot(normal)
	from, to := b0.Sub(a0).Dot(levelA)/length, b1.Sub(a0).Dot(levelA)/length
	if !(twist*twist < parallelSineSquared*length*edgeB.LenSq()) || from == to {
		return dst
	}
	ends := [2]float64{clamp(from, 0, 1), clamp(to, 0, 1)}
	if ends[0] == ends[1] {
		return dst
	}
	for _, t := range ends {
		onA := a0.AddScaled(edgeA, t)
		if gap := b0.AddScaled(edgeB, (t-from)/(to-from)).Sub(onA).Dot(normal); gap <= reach {
			dst = append(dst, Point{onA, gap})
		}
	}
	return dst
}

// clip returns the part of a point, segment or polygon that lies within a
// polygon, which runs counter-clockwise about the direction that they are seen along.
func (w *Workspace) clip(subject, window []geom.Vec3, along geom.Vec3) []geom.Vec3 {
	from, spare := window[len(window)-1], 0
	for _, to := range window {
		outward := to.Sub(from).Cross(along)
		from = to
		last := subject[len(subject)-1]
		lastOut := last.Sub(to).Dot(outward)
		kept := w.clipped[spare][:0]
		for i, p := range subject {
			out := p.Sub(to).Dot(outward)
			// A segment has no closing side.
			if (out < 0 && lastOut > 0 || out > 0 && lastOut < 0) && (i > 0 || len(subject) > 2) {
				kept = append(kept, last.Lerp(p, lastOut/(lastOut-out)))
			}
			if out <= 0 {
				kept = append(kept, p)
			}
			last, lastOut = p, out
		}
		if len(kept) == 0 {
			return nil
		}
		w.clipped[spare], subject, spare = kept, kept, 1-spare
	}
	return subject
}
