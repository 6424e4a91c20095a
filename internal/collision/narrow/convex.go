package narrow

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
)

func (w *Workspace) convexPair(a, b *form.Form, bInA *form.Frame, cache *Cache) {
	gentleA, gentleB := isGentle(a, b) && !w.keepOutlines, isGentle(b, a) && !w.keepOutlines
	if !gentleA && !gentleB && w.closedForm(a, b, bInA, cache) {
		return
	}
	var along axis
	if w.findAxis(&along, a, b, bInA, cache) {
		if w.points = w.appendContact(w.points[:0], a, b, bInA, &along); gentleA || gentleB {
			w.flatten(a, b, bInA, &along, gentleA)
		}
		w.emit(along.normal, w.points, pairSize(a, b))
	}
}

// closedForm handles a pair that has a shortcut, and reports whether it did.
func (w *Workspace) closedForm(a, b *form.Form, bInA *form.Frame, cache *Cache) bool {
	switch {
	case a.Kind <= form.Capsule && b.Kind <= form.Capsule:
		w.betweenSegments(a, b, bInA)
		return true
	case a.Kind == form.Box && b.Kind == form.Box:
		return w.betweenBoxes(a, b, bInA, cache)
	case a.Kind == form.Box && b.Kind <= form.Capsule:
		normal, done := w.boxAndSegment(a, bInA.Apply(b.Corners[0]), bInA.Apply(b.Corners[1]), b.Radius)
		w.emit(normal, w.points, pairSize(a, b))
		return done
	case a.Kind <= form.Capsule && b.Kind == form.Box:
		normal, done := w.boxAndSegment(b, bInA.ApplyInverse(a.Corners[0]), bInA.ApplyInverse(a.Corners[1]), a.Radius)
		for i := range w.points {
			p := &w.points[i]
			p.Position = bInA.Apply(p.Position.AddScaled(normal, p.Separation))
		}
		w.emit(bInA.Rotate(normal).Neg(), w.points, pairSize(a, b))
		return done
	}
	return false
}

// findAxis finds the axis of two convex forms, unless they are beyond the margin.
func (w *Workspace) findAxis(result *axis, a, b *form.Form, bInA *form.Frame, cache *Cache) bool {
	reach := w.margin + (a.Radius + b.Radius)
	guess := cache.normal()
	if squared := guess.LenSq(); math.Abs(squared-1) < 1e-5 {
		guess = guess.Scale(1.5 - float64(0.5*squared)) // one Newton step restores its length
	} else {
		guess, cache.Count = firstGuess(a, b, bInA), 0
	}
	if polytopal(a) && polytopal(b) {
		var k walk
		k.a, k.b, k.bInA, k.verticesA, k.verticesB = a, b, bInA, coreVertices(a), coreVertices(b)
		switch k.run(result, guess, reach, cache) {
		case apart:
			w.Clearance = result.gap - (a.Radius + b.Radius)
			return false
		case near:
			return true
		}
	} else if gap := gapAlong(a, b, bInA, guess); gap > reach {
		w.Clearance = gap - (a.Radius + b.Radius)
		return false
	}
	var exact gjk.Result
	found := gjk.Distance(a, b, bInA, w.margin, guess, &exact)
	cache.setNormal(exact.Normal)
	if !found || !(exact.Distance <= w.margin) {
		return false
	}
	result.normal, result.gap = exact.Normal, exact.Distance+(a.Radius+b.Radius)
	result.onA = exact.PointA.AddScaled(exact.Normal, -a.Radius)
	if !polytopal(a) || !polytopal(b) {
		w.snapToFace(result, a, b, bInA)
	}
	return true
}

// firstGuess returns a direction from a to b. From the middle of a wide floor
// that would run along it, so the larger form's nearest side is taken instead.
func firstGuess(a, b *form.Form, bInA *form.Frame) geom.Vec3 {
	var guess geom.Vec3
	switch {
	case a.Size > 3*b.Size && a.Kind != form.Triangle:
		guess = awayFrom(&a.Box, bInA.Apply(b.Middle))
	case b.Size > 3*a.Size && b.Kind != form.Triangle:
		guess = bInA.Rotate(awayFrom(&b.Box, bInA.ApplyInverse(a.Middle))).Neg()
	default:
		guess = bInA.Apply(b.Middle).Sub(a.Middle)
	}
	if length := guess.Len(); length > 1e-150 {
		return guess.Scale(1 / length)
	}
	return geom.Vec3{Y: 1}
}

// awayFrom returns a direction in which a point leaves a box.
func awayFrom(box *geom.Box, p geom.Vec3) geom.Vec3 {
	if away := p.Sub(p.Max(box.Min).Min(box.Max)); away != (geom.Vec3{}) {
		return away
	}
	return p.Sub(box.Center())
}

// gapAlong returns the gap between the shadows of two cores on a unit direction.
func gapAlong(a, b *form.Form, bInA *form.Frame, dir geom.Vec3) float64 {
	return bInA.Apply(b.CoreSupport(bInA.Unrotate(dir).Neg())).Sub(a.CoreSupport(dir)).Dot(dir)
}

// snapCosine is for the angle, 0.001, within which a normal is taken to be a face's.
const snapCosine = 1 - 5e-7

// snapToFace makes an axis that was found by iteration exactly that of a flat
// face. The least error would set a cylinder rolling on level ground.
func (w *Workspace) snapToFace(along *axis, a, b *form.Form, bInA *form.Frame) {
	ft, snapped := &w.featureA, false
	normal := along.normal
	if ft.find(a, along.normal, math.Inf(1)); len(ft.points) > 2 && ft.normal.Dot(along.normal) > snapCosine {
		normal, snapped = ft.normal, true
	}
	if !snapped || polytopal(b) {
		dir := bInA.Unrotate(along.normal).Neg()
		if ft.find(b, dir, math.Inf(1)); len(ft.points) > 2 && ft.normal.Dot(dir) > snapCosine {
			normal = bInA.Rotate(ft.normal).Neg()
		}
	}
	if gap := gapAlong(a, b, bInA, normal); gap > along.gap-float64(levelTolerance*pairSize(a, b)) {
		along.normal = normal
	}
}
