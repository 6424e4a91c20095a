package contact

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/solver"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// Look is how two bodies stood when their manifolds were found.
type Look struct {
	// seen says that the bodies have come from there by their own motion.
	seen bool
	// onGround says that A was gentle ground within the margin.
	onGround bool
	// Margin is how far the search for points went then. Zero forces a new one.
	Margin               float32
	offset               geom.Vec3
	rotationA, rotationB kernel.Quat
	// lift would have taken B out of A then, and the margin holds all along a move of B by ahead. Both are in world axes.
	lift, ahead kernel.Vec3
	cache       narrow.Cache
}

func (l *Look) take(a, b *body.Body, margin float64) {
	l.offset, l.rotationA, l.rotationB = b.Center.Sub(a.Center), body.SingleQuat(a.Rotation), body.SingleQuat(b.Rotation)
	l.Margin, l.lift, l.ahead, l.seen = float32(margin), kernel.Vec3{}, kernel.Vec3{}, true
}

// OnGround reports whether the manifolds stop nothing that slides or passes.
func (l *Look) OnGround() bool { return l.onGround }

// Drift bounds how far the bodies have moved since the look.
func (l *Look) Drift(a, b *body.Body) float64 {
	return b.Center.Sub(a.Center).Dist(l.offset) + turnSince(l.rotationA, a) + turnSince(l.rotationB, b)
}

// turnSince bounds how far turning has moved a body's outline.
func turnSince(then kernel.Quat, b *body.Body) float64 {
	if b.TurnRadius == 0 || b.IsStatic() {
		return 0
	}
	now := body.SingleQuat(b.Rotation)
	if b.Girth > 0 { // a pole that rolls has hardly moved
		turn := body.DoubleQuat(now).Mul(body.DoubleQuat(then).Inverse())
		return float64(2 * b.TurnRadius * b.OutlineSpin(geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}).Len())
	}
	x, y, z, w := float64(now.X-then.X), float64(now.Y-then.Y), float64(now.Z-then.Z), float64(now.W-then.W)
	return float64(2 * b.TurnRadius * math.Sqrt(float64(x*x)+float64(y*y)+float64(z*z)+float64(w*w)))
}

// earlier returns the frame of B in that of A as it was at the look, lifted out of any overlap.
func (l *Look) earlier(a, b *body.Body) form.Frame {
	var frameA, frameB form.Frame
	frameA.SetRotation(body.DoubleQuat(l.rotationA))
	frameB.SetRotation(body.DoubleQuat(l.rotationB))
	frameA.Position = frameA.Rotate(a.Mass.Center).Neg()
	frameB.Position = l.offset.Add(body.Double(l.lift)).Sub(frameB.Rotate(b.Mass.Center))
	return frameB.RelativeTo(&frameA)
}

// SizeOf returns the length that a pair's tolerances follow: that of its smaller dynamic body.
func SizeOf(a, b *body.Body) float64 {
	if a.Size < b.Size {
		return a.Size
	}
	return b.Size
}

// BallGap returns a distance that two bodies are apart by at least, for next to no work.
func BallGap(a, b *body.Body) float64 { return a.Center.Dist(b.Center) - a.OuterRadius - b.OuterRadius }

// Found is a manifold that has no slot.
type Found struct {
	solver.Manifold
	PartA, PartB int32
	Needs        solver.Needs
}

// An Editor has a say on a manifold as it is found, and returns false to drop it.
type Editor func(a, b *body.Body, found *Found) (keep bool)

// A Collider finds manifolds. It is memory for one goroutine.
type Collider struct {
	// Editor, if not nil, is asked about the pairs of the bodies in Watched.
	Editor  Editor
	Watched table.Set
	Yielder *Yielder

	narrow    narrow.Workspace
	manifolds []narrow.Patch
}

// SetDetailed says whether to find every point that may bear a load on rough ground.
func (c *Collider) SetDetailed(detailed bool) { c.narrow.Detailed = detailed }

// Append appends the manifolds of two bodies with the points that are within a margin, and notes the look.
func (c *Collider) Append(dst []Found, a, b *body.Body, look *Look, margin float64) []Found {
	var relative form.Frame
	relative.SetRelative(&b.Frame, &a.Frame)
	if look.seen && !a.Form.Convex() && a.Motion != body.Dynamic && !a.NoContinuous && !b.NoContinuous {
		earlier := look.earlier(a, b)
		c.manifolds = c.narrow.AppendFrom(c.manifolds[:0], a.Form, b.Form, &earlier, &relative, margin)
	} else {
		c.manifolds = c.narrow.AppendPatches(c.manifolds[:0], a.Form, b.Form, &relative, margin, &look.cache)
	}
	look.take(a, b, margin)
	look.onGround = a.Form.Surface != nil && c.narrow.OnGround()
	first := len(dst)
	dst = c.describeAll(dst, a, b, &a.Frame, look.offset)
	if !a.Form.Convex() {
		look.lift = body.Single(liftOf(dst[first:]))
	}
	if len(c.manifolds) == 0 {
		look.Margin = float32(c.clearance(a, b, &relative, margin))
	}
	return dst
}

// AppendOnGround is Append for a B that is to make a move along a surface. If that proves not to be gentle ground, it changes nothing.
func (c *Collider) AppendOnGround(dst []Found, a, b *body.Body, look *Look, move geom.Vec3, margin float64) ([]Found, bool) {
	trial := *look
	c.narrow.ExpectGround(a.Frame.Unrotate(move))
	found := c.Append(dst, a, b, &trial, margin)
	if !trial.onGround {
		return found[:len(dst)], false
	}
	if trial.Margin == float32(margin) { // a wider clearance was found only for where it is
		trial.ahead = body.Single(move)
	}
	*look = trial
	return found, true
}

// Beyond returns how far a move of B strays from the one that the look was taken for.
func (l *Look) Beyond(move geom.Vec3) float64 {
	if l.ahead == (kernel.Vec3{}) {
		return move.Len()
	}
	ahead := body.Double(l.ahead)
	return move.Dist(ahead.Scale(fmath.Clamp(move.Dot(ahead)/ahead.LenSq(), 0, 1)))
}

// clearance returns a distance within which two bodies that have just been found to have no points have none.
func (c *Collider) clearance(a, b *body.Body, relative *form.Frame, margin float64) float64 {
	// A body that is well away from the level need not look again soon.
	far := float64(2*b.OuterRadius) + float64(4*margin)
	if surface := a.Form.Surface; surface != nil && !c.narrow.MetSurface() && !surface.Meets(b.Form.QuickBounds(relative).Grown(far)) {
		return far
	}
	if parts := a.Form.Parts; parts != nil && parts.Boxes != nil && !a.IsDynamic() && parts.Boxes.Near(&b.Form.Box, &relative.Rotation, relative.Position, far) == 0 {
		return far
	}
	return c.narrow.Clearance
}

// liftOf returns a move of B that would undo its overlaps, or most of them.
func liftOf(found []Found) (lift geom.Vec3) {
	for i := range found {
		normal := body.Double(found[i].Normal)
		if depth := -float64(found[i].Nearest()) - lift.Dot(normal); depth > 0 {
			lift = lift.AddScaled(normal, depth)
		}
	}
	return lift
}

// Edits reports whether a pair's manifolds hold for one step only, as a one-way body or the Editor has a say on them.
func (c *Collider) Edits(a, b *body.Body) bool {
	return a.IsOneWay() || b.IsOneWay() || c.watches(a, b)
}

// keeps gives them that say.
func (c *Collider) keeps(a, b *body.Body, found *Found) bool {
	normal, gap, size, leaving := body.Double(found.Normal), float64(found.Nearest()), SizeOf(a, b), math.Inf(1)
	for i := range found.Count() {
		point := b.Center.Add(body.Double(found.Arms[i].To))
		leaving = min(leaving, b.VelocityAt(point).Sub(a.VelocityAt(point)).Dot(normal))
	}
	return a.Stops(normal, gap, size, leaving) && b.Stops(normal.Neg(), gap, size, leaving) && (!c.watches(a, b) || c.Editor(a, b, found))
}

func (c *Collider) watches(a, b *body.Body) bool {
	return c.Editor != nil && (c.Watched.Has(a.Slot()) || c.Watched.Has(b.Slot()))
}

// describeAll appends the manifolds in hand, which are in frameA, in the solvers' form. Offset
// leads from A's centre of mass to B's.
func (c *Collider) describeAll(dst []Found, a, b *body.Body, frameA *form.Frame, offset geom.Vec3) []Found {
	first := len(dst)
	for i := range c.manifolds {
		dst = append(dst, Found{})
		found := &dst[len(dst)-1]
		if describe(found, &c.manifolds[i], a, b, frameA, offset); c.Edits(a, b) && !c.keeps(a, b, found) {
			dst = dst[:len(dst)-1]
		}
	}
	c.Yielder.apply(a, b, dst[first:])
	return dst
}

// towardsB returns the share of the way across its gap at which a point is put. Both bodies push at one, so that angular momentum is kept.
func towardsB(dynamicA bool) float64 {
	if dynamicA {
		return 0.5
	}
	return 1
}

func describe(out *Found, in *narrow.Patch, a, b *body.Body, frameA *form.Frame, offset geom.Vec3) {
	normal, share := frameA.Rotate(in.Normal), towardsB(a.IsDynamic())
	out.Normal, out.Offset = body.Single(normal), body.Single(offset)
	out.Gaps = [4]float32{solver.NoGap, solver.NoGap, solver.NoGap, solver.NoGap}
	for i := range in.Count {
		point := &in.Points[i]
		arm := frameA.Rotate(point.Position.Sub(a.Mass.Center)).Sub(offset)
		out.Arms[i].To = body.Single(arm.AddScaled(normal, point.Separation*share))
		out.Gaps[i] = float32(point.Separation)
	}
	out.PartA, out.PartB = in.PartA, in.PartB
	out.describeSurfaces(a, b, in.MaterialA, in.MaterialB)
}

// describeSurfaces completes a manifold that has its points. The materials are those of its parts, or nil.
func (f *Found) describeSurfaces(a, b *body.Body, ofA, ofB *form.Material) {
	f.SetSlack(float32(tuning.ContactMargin(SizeOf(a, b)) / 8))
	f.SetMaxImpulse(solver.Unlimited)
	f.Needs = solver.Needs(f.Count() - 1)

	one, other := materialOr(a, ofA), materialOr(b, ofB)
	f.Friction = float32(max(a.FrictionCombine, b.FrictionCombine).Friction(one.Friction, other.Friction))
	if one.Restitution > 0 || other.Restitution > 0 {
		f.SetRestitution(max(a.RestitutionCombine, b.RestitutionCombine).Restitution(one.Restitution, other.Restitution))
	}
	if a.Rolling > 0 || b.Rolling > 0 {
		arm, normal := body.Double(f.Arms[0].To), body.Double(f.Normal)
		radius := math.Abs(arm.Dot(normal))
		if a.IsDynamic() {
			radius = min(radius, math.Abs(arm.Add(body.Double(f.Offset)).Dot(normal)))
		}
		f.Rolling = float32(max(a.Rolling, b.Rolling) * radius)
		f.Needs |= solver.Rolling
	}
	if a.SurfaceVelocity != (geom.Vec3{}) || b.SurfaceVelocity != (geom.Vec3{}) {
		f.Surface = body.Single(a.Frame.Rotate(a.SurfaceVelocity).Sub(b.Frame.Rotate(b.SurfaceVelocity)))
	}
}

// SetRestitution also tells the batch solver to look for a bounce.
func (f *Found) SetRestitution(restitution float64) {
	if f.Restitution = float32(restitution); restitution > 0 {
		f.Needs |= solver.Bouncy
	}
}

func materialOr(b *body.Body, part *form.Material) form.Material {
	if part != nil {
		return *part
	}
	return form.Material{Friction: b.Friction, Restitution: b.Restitution}
}
