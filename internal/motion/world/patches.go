package world

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/motion/solver"
)

// collide appends a pair's patches to the worker's list.
//
// A point across a gap stops the bodies just where they meet, but it stands for a
// whole plane, which would also stop a fast body that is about to miss. So points
// reach only a fraction of the bodies' size, and a faster pair is swept.
func (e *encounter) collide(worker *worker, dt float64) {
	a, b := e.a, e.b
	reach := clamp(e.size/2, 0, 0.03)
	if quarter := float64(e.size / 4); quarter > reach {
		reach = quarter
	}
	fast := e.motion > reach && !a.NoContinuous && !b.NoContinuous
	convex := a.Form.Convex() && b.Form.Convex()
	margin := e.margin + clamp(e.motion, 0, reach)
	switch {
	case fast && convex:
		margin = e.margin + e.motion // one look often shows that they cannot meet
	case fast:
		margin = e.margin
	}
	frameA, frameB := &a.Frame, &b.Frame
	var turnA, turnB geom.Vec3
	if a.rocks || b.rocks {
		var ahead [2]form.Frame
		turnA, turnB, frameA, frameB = a.lead(&ahead[0], dt), b.lead(&ahead[1], dt), &ahead[0], &ahead[1]
	}
	var relative form.Frame
	relative.SetRelative(frameB, frameA)
	found := worker.narrow.AppendPatches(worker.found[:0], a.Form, b.Form, &relative, margin, &e.pair.cache)
	worker.found, e.pair.margin = found, float32(margin)

	sweep := fast && !convex
	if fast && convex && len(found) > 0 {
		if gap := nearestGap(&found[0]); gap > e.margin {
			closing := a.Frame.Rotate(found[0].Normal).Dot(a.move.Sub(b.move))
			sweep = closing+a.swing+b.swing > gap
			if sweep {
				found = found[:0]
			}
		}
	}
	first := len(worker.patches)
	for i := range found {
		worker.patches = append(worker.patches, freshPatch{})
		e.describe(&worker.patches[first+i], &found[i], frameA, e.offset)
		if a.rocks || b.rocks {
			worker.patches[first+i].windBack(geom.Vec3{}, turnA, turnB, math.Inf(-1))
		}
	}
	if sweep {
		e.pair.margin = 0
		e.appendImpact(worker, first, dt)
	}
}

// lead turns a body that rocks to just past the middle of the step, and returns the turn.
// Its point of contact runs along its surface, and one found at the start would lag and
// feed the rocking.
func (b *Body) lead(frame *form.Frame, dt float64) geom.Vec3 {
	const share, mostTurn = 0.6, 0.1
	if *frame = b.Frame; !b.rocks || b.Spin == (geom.Vec3{}) {
		return geom.Vec3{}
	}
	turn := b.Spin.Scale(min(share*dt, mostTurn/b.Spin.Len()))
	frame.SetRotation(geom.QuatFromRotationVector(turn).Mul(b.Rotation))
	frame.Position = b.Center.Sub(frame.Rotate(b.Mass.Center))
	return turn
}

// windBack gives a patch that was found after some motion the gaps from which the
// solver's own Jacobians lead there, but none under least.
func (p *freshPatch) windBack(moved, turnA, turnB geom.Vec3, least float64) {
	normal, offset := vec64(p.Normal), vec64(p.Offset)
	for k := 0; k < len(p.Gaps) && p.Gaps[k] < solver.NoGap; k++ {
		arm := vec64(p.Arms[k].To)
		opened := normal.Dot(moved.Add(turnB.Cross(arm)).Sub(turnA.Cross(arm.Add(offset))))
		p.Gaps[k] = float32(max(float64(p.Gaps[k])-opened, least))
	}
}

func nearestGap(p *narrow.Patch) float64 {
	gap := p.Points[0].Separation
	for _, point := range p.Points[1:p.Count] {
		if point.Separation < gap {
			gap = point.Separation
		}
	}
	return gap
}

// describe turns a patch in the frame of A into one for the solver. Offset leads
// from A's centre of mass to B's.
func (e *encounter) describe(out *freshPatch, found *narrow.Patch, frameA *form.Frame, offset geom.Vec3) {
	a, b := e.a, e.b
	normal := frameA.Rotate(found.Normal)
	out.Normal, out.Offset = vec32(normal), vec32(offset)
	out.Gaps = [4]float32{solver.NoGap, solver.NoGap, solver.NoGap, solver.NoGap}
	out.Arms[0].Slack = float32(e.margin / 8)
	towardsB := 0.5 // both bodies push at one point, so that angular momentum is kept
	if a.Motion != Dynamic {
		towardsB = 1
	}
	for i := range found.Count {
		point := &found.Points[i]
		arm := frameA.Rotate(point.Position.Sub(a.Mass.Center)).Sub(offset)
		out.Arms[i].To = vec32(arm.AddScaled(normal, point.Separation*towardsB))
		out.Gaps[i] = float32(point.Separation)
	}
	out.partA, out.partB, out.needs = found.PartA, found.PartB, solver.Needs(found.Count-1)

	one, other := a.materialOr(found.MaterialA), b.materialOr(found.MaterialB)
	out.Friction = float32(math.Sqrt(one.Friction * other.Friction))
	if one.Restitution > 0 || other.Restitution > 0 {
		out.Restitution = float32(max(one.Restitution, other.Restitution))
		out.needs |= solver.Bouncy
	}
	if a.Rolling > 0 || b.Rolling > 0 {
		arm := vec64(out.Arms[0].To)
		radius := math.Abs(arm.Dot(normal))
		if a.Motion == Dynamic {
			radius = min(radius, math.Abs(arm.Add(offset).Dot(normal)))
		}
		out.Rolling = float32(max(a.Rolling, b.Rolling) * radius)
		out.needs |= solver.Rolling
	}
	if a.SurfaceVelocity != (geom.Vec3{}) || b.SurfaceVelocity != (geom.Vec3{}) {
		out.Surface = vec32(frameA.Rotate(a.SurfaceVelocity).Sub(b.Frame.Rotate(b.SurfaceVelocity)))
	}
}

func (t *Traits) materialOr(part *form.Material) form.Material {
	if part != nil {
		return *part
	}
	return form.Material{Friction: t.Friction, Restitution: t.Restitution}
}

// inherit starts new patches from the forces of the old ones that face most nearly
// the same way, and returns how many old ones there are.
func (w *World) inherit(pair int32, fresh []freshPatch) (count int) {
	const leastAgreement = 0.9
	for at := range w.patchesOf(pair) {
		count++
		old, link := &w.patches[at], &w.patchLinks[at]
		var heir *freshPatch
		best := math.Inf(-1)
		for i := range fresh {
			score := vec64(fresh[i].Normal).Dot(vec64(old.Normal))
			if score < leastAgreement {
				continue
			}
			if fresh[i].partA == link.partA && fresh[i].partB == link.partB {
				score++
			}
			if score > best {
				heir, best = &fresh[i], score
			}
		}
		if heir != nil {
			heir.inherit(old)
		}
	}
	return count
}

// inherit hands each old point's force to the nearest new point, which keeps the
// total however the points were chosen.
func (p *freshPatch) inherit(old *solver.Patch) {
	for k, force := range &old.Forces {
		if !(force > 0) {
			continue
		}
		from, nearest, least := vec64(old.Arms[k].To), 0, math.Inf(1)
		for i := 0; i < len(p.Gaps) && p.Gaps[i] < solver.NoGap; i++ {
			if distance := vec64(p.Arms[i].To).DistSq(from); distance < least {
				nearest, least = i, distance
			}
		}
		p.Forces[nearest] += force
	}
	p.Grip, p.Twist = vec32(vec64(p.Grip).Add(vec64(old.Grip))), p.Twist+old.Twist
	p.Touching = max(p.Touching, old.Touching)
	if p.Rolling > 0 {
		p.Roll = old.Roll
	}
}
