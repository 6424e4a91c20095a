package narrow

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
	"github.com/scree3d/scree/internal/figures/surface"
)

// againstCompound handles any form and a compound.
func (w *Workspace) againstCompound(a, b *form.Form, bInA *form.Frame) {
	if a.Surface != nil && w.isClear(a.Surface, b, bInA) {
		return
	}
	firstChild, firstOwner, firstPatch := len(w.children), len(w.owners), len(w.patches)
	if w.appendNearChildren(b.Parts, a, bInA); len(w.children) == firstChild {
		return
	}
	outer := w.view
	var childInA form.Frame // declared in the loop, it would move to the heap
	touching, rough := 0, w.rough
	for i, end := firstChild, len(w.children); i < end; i++ {
		child, before := w.children[i], len(w.patches)
		childInA.SetProduct(bInA, &child.Frame)
		w.view.enter(sideB, child.ID, child.Material)
		w.pair(a, child.Form, &childInA)
		w.view = outer
		for range len(w.patches) - before {
			w.owners = append(w.owners, child)
		}
		touching += bit(len(w.patches) > before)
	}
	if touching > 1 && w.rough != rough && !w.keepOutlines {
		w.dropSeams(w.owners[firstOwner:], firstPatch, bInA, pairSize(a, b))
	}
	w.children, w.owners = w.children[:firstChild], w.owners[:firstOwner]
}

// reach is how far apart two pieces may be and still have points.
func (w *Workspace) reach() float64 {
	if w.onlyGround {
		return greater(w.margin+w.ahead.Len(), w.history.reach)
	}
	return greater(w.margin, w.history.reach)
}

// isClear reports whether a form's box meets no triangle's.
func (w *Workspace) isClear(s *form.Surface, f *form.Form, placed *form.Frame) bool {
	return !s.Meets(f.QuickBounds(placed).Grown(w.reach()))
}

// appendNearChildren adds to w.children, in order of id.
func (w *Workspace) appendNearChildren(parts *form.Parts, a *form.Form, partsInA *form.Frame) {
	var placed form.Frame
	placed.SetInverse(partsInA)
	if parts.Boxes == nil || a.Kind == form.Triangle {
		w.children = parts.AppendOverlaps(w.children, a.QuickBounds(&placed).Grown(w.reach()))
		return
	}
	for near := parts.Boxes.Near(&a.Box, &placed.Rotation, placed.Position, w.reach()); near != 0; near &= near - 1 {
		w.children = append(w.children, parts.Children[bits.TrailingZeros32(near)])
	}
}

// dropSeams removes the patches of a compound's children that another child
// hides. A patch that is gone hides nothing, so one always stays.
func (w *Workspace) dropSeams(owners []*form.Child, firstPatch int, bInA *form.Frame, size float64) {
	toCaller := *bInA
	if w.view.moved {
		toCaller = w.view.frame.Mul(bInA)
	}
	patches, near := w.patches[firstPatch:], SeamTolerance(size)
	hidden := func(i int) bool {
		patch := &patches[i]
		outward := toCaller.Unrotate(patch.Normal)
		if !w.view.swapped {
			outward = outward.Neg()
		}
		for _, p := range patch.Points[:patch.Count] {
			if !w.view.swapped {
				p.Position = p.Position.AddScaled(patch.Normal, p.Separation)
			}
			if !w.siblingHides(owners, owners[i], toCaller.ApplyInverse(p.Position), outward, near) {
				return false
			}
		}
		return true
	}
	// What hides a patch is nearer than it is, so the farthest go first.
	w.ranking = w.ranking[:0]
	for i := range patches {
		w.ranking = append(w.ranking, i)
	}
	slices.SortStableFunc(w.ranking, func(i, j int) int { return cmp.Compare(patches[j].deepest(), patches[i].deepest()) })
	for _, i := range w.ranking {
		if hidden(i) {
			owners[i] = nil
		}
	}
	kept := 0
	for i := range patches {
		if owners[i] != nil {
			patches[kept] = patches[i]
			kept++
		}
	}
	w.patches = w.patches[:firstPatch+kept]
}

// siblingHides reports whether any of the owners but one hides a point. Those that are the same stand together.
func (w *Workspace) siblingHides(owners []*form.Child, own *form.Child, at, outward geom.Vec3, near float64) bool {
	last := own
	for _, other := range owners {
		if other == nil || other == own || other == last {
			continue
		}
		if last = other; w.ChildHides(other, at, outward, near) {
			return true
		}
	}
	return false
}

// SeamTolerance returns how nearly two surfaces must meet to be one to a body
// of the given Size.
func SeamTolerance(size float64) float64 { return float64(4 * levelTolerance * size) }

// ChildHides is [Workspace.Hides] for a child, in its compound's frame.
func (w *Workspace) ChildHides(child *form.Child, at, outward geom.Vec3, near float64) bool {
	return child.Box.Overlaps(geom.Box{Min: at, Max: at}.Grown(near)) && w.Hides(child.Form, child.Frame.ApplyInverse(at), child.Frame.Unrotate(outward), near)
}

// Hides reports whether f makes a seam of a contact on some other form: whether
// it passes within near of the point, and rises from there along the contact's
// outward unit normal. Both are in f's frame. A patch whose every point is
// hidden lies on the seam between two abutting forms and should be dropped, or
// it would trip a body that slides across.
func (w *Workspace) Hides(f *form.Form, at, outward geom.Vec3, near float64) bool {
	around := geom.Box{Min: at, Max: at}.Grown(near)
	switch {
	case f.Kind == form.Compound:
		base := len(w.children)
		w.children = f.Parts.AppendOverlaps(w.children, around)
		hides := slices.ContainsFunc(w.children[base:], func(child *form.Child) bool { return w.ChildHides(child, at, outward, near) })
		w.children = w.children[:base]
		return hides
	case !f.Convex():
		base := len(w.items)
		w.items = f.Surface.Tree.AppendOverlaps(w.items, around)
		hides := slices.ContainsFunc(w.items[base:], func(triangle int32) bool {
			a, b, c := f.Surface.Corners(triangle)
			return triangleHides(&[3]geom.Vec3{a, b, c}, at, outward, near)
		})
		w.items = w.items[:base]
		return hides
	}
	if f.Support(outward).Sub(at).Dot(outward) <= 1e-6*near {
		return false
	}
	if f.Kind == form.Hull && len(f.Polytope.Faces) <= mostFencePlanes {
		if height := heightOver(f.Polytope, at) - f.Radius; height > 2*near || height < -near {
			return height < 0
		}
	}
	foot := w.nearestIn(f, at)
	if foot.DistSq(at) > near*near {
		return false
	}
	// If nothing rose along the normal, the foot would be nearest to every point above it.
	above := foot.AddScaled(outward, 16*near)
	return w.nearestIn(f, above).DistSq(above) < 256*near*near*(1-4*coverSlope*coverSlope)
}

// heightOver returns how far a point is beyond the plane of any face.
func heightOver(p *form.Polytope, at geom.Vec3) float64 {
	height := math.Inf(-1)
	for i := range p.Faces {
		height = greater(height, p.Faces[i].Plane.SignedDistance(at))
	}
	return height
}

// nearestIn returns the point of a solid convex form that is nearest to p.
func (w *Workspace) nearestIn(f *form.Form, p geom.Vec3) geom.Vec3 {
	if f.Kind == form.Box && f.Radius == 0 {
		return p.Max(f.HalfExtents.Neg()).Min(f.HalfExtents)
	}
	frame := form.Frame{Rotation: identity.Rotation, Position: p}
	var result gjk.Result
	if gjk.Distance(f, &point, &frame, 1e300, geom.Vec3{}, &result); result.Distance <= 0 {
		return p
	}
	return result.PointA
}

var point = *form.NewSphere(geom.Vec3{}, 0)

// coverSlope is the rise along a contact's normal at which a surface hides it.
const coverSlope = 2e-4

// triangleHides is [Workspace.Hides] for one triangle.
func triangleHides(corners *[3]geom.Vec3, at, outward geom.Vec3, near float64) bool {
	top := greater(greater(corners[0].Dot(outward), corners[1].Dot(outward)), corners[2].Dot(outward))
	if top-at.Dot(outward) <= 1e-6*near {
		return false
	}
	foot, _, _ := surface.NearestOnTriangle(at, corners[0], corners[1], corners[2])
	miss := foot.DistSq(at)
	if miss > near*near {
		return false
	}
	for _, corner := range corners {
		// The wider the crack, the more of a rise it takes.
		step := corner.Sub(foot)
		if rise := step.Dot(outward); rise > 0 && rise*rise > float64(coverSlope*coverSlope*step.LenSq())+miss {
			return true
		}
	}
	return false
}
