package contact

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// Path returns a body's steady move and turn, as seen from a point near it.
func Path(b *body.Body, origin, move, turn geom.Vec3) query.Motion {
	return query.Motion{
		Pose: geom.Pose{Position: b.Frame.Position.Sub(origin), Rotation: b.Rotation}, Center: b.Mass.Center,
		Displacement: move, Rotation: body.Shortened(b.OutlineSpin(turn), math.Pi),
	}
}

// appendForStep appends the manifolds that a pair needs for a whole step, in which its
// surfaces may move past each other by motion.
//
// A point across a gap stops the bodies just where they meet, but it stands for a
// whole plane, which would also stop a fast body that is about to miss. So points
// reach only a fraction of the bodies' size, and a faster pair is swept.
func (c *Collider) appendForStep(dst []Found, a, b *body.Body, look *Look, motion, dt float64) []Found {
	size, radius := SizeOf(a, b), b.OuterRadius
	if a.IsDynamic() && a.OuterRadius < radius {
		radius = a.OuterRadius
	}
	still, reach := tuning.ContactMargin(size), tuning.BatchAllowance(size, radius)
	if motion <= reach || a.NoContinuous || b.NoContinuous {
		return c.Append(dst, a, b, look, still+fmath.Clamp(motion, 0, reach))
	}
	first := len(dst)
	if a.Form.Surface != nil && motion <= tuning.GroundReach*reach {
		move := b.Move.Sub(a.Move)
		if found, ok := c.AppendOnGround(dst, a, b, look, move, still+a.Swing+b.Swing+float64(move.Len()/4)); ok {
			return found
		}
	}
	if a.Form.Convex() && b.Form.Convex() { // one look often shows that they cannot meet
		if dst = c.Append(dst, a, b, look, still+motion); len(dst) == first {
			return dst
		}
		gap, closing := float64(dst[first].Nearest()), body.Double(dst[first].Normal).Dot(a.Move.Sub(b.Move))
		if gap <= still || closing+a.Swing+b.Swing <= gap {
			return dst
		}
		dst = dst[:first]
	} else if dst = c.Append(dst, a, b, look, still); float64(look.Margin) > still+motion {
		return dst
	}
	look.Margin = 0
	return c.appendImpact(dst, first, a, b, look, dt)
}

// appendImpact sweeps a fast pair, and appends the manifolds that it will have at the time of
// impact, with gaps that close at that very moment. Its manifolds so far start at first.
func (c *Collider) appendImpact(dst []Found, first int, a, b *body.Body, look *Look, dt float64) []Found {
	pathA, pathB := Path(a, b.Center, a.Move, a.Spin.Scale(dt)), Path(b, b.Center, b.Move, b.Spin.Scale(dt))
	size := SizeOf(a, b)
	options := query.SweepOptions{Tolerance: min(tuning.ContactMargin(size), size) / 8}
	if len(dst) > first { // what it already slides on must not hide what lies ahead
		options.Target = -4 * options.Tolerance
	}
	var impact query.Impact
	if !query.Sweep(a.Form, b.Form, &pathA, &pathB, &options, &impact) {
		return dst
	}
	present := len(dst)
	dst = c.AppendAhead(dst, a, b, &pathA, &pathB, impact.Time, tuning.ContactMargin(size), look)
	ahead := slices.DeleteFunc(dst[present:], func(f Found) bool {
		const sameWay = 0.995
		return slices.ContainsFunc(dst[first:present], func(old Found) bool { return body.Double(old.Normal).Dot(body.Double(f.Normal)) > sameWay })
	})
	for i := range ahead { // on a curved path, a point can seem to come from behind the surface
		for k := range ahead[i].Count() {
			ahead[i].Gaps[k] = max(ahead[i].Gaps[k], 0)
		}
	}
	return dst[:present+len(ahead)]
}

// AppendAhead appends the manifolds that two bodies will have at a time along their paths. Their
// gaps are those from which the solvers' own Jacobians lead there.
func (c *Collider) AppendAhead(dst []Found, a, b *body.Body, pathA, pathB *query.Motion, t, margin float64, look *Look) []Found {
	frameA, frameB := form.FrameOf(pathA.At(t)), form.FrameOf(pathB.At(t))
	relative, moved := frameB.RelativeTo(&frameA), pathB.Displacement.Sub(pathA.Displacement).Scale(t)
	offset, turnA, turnB := b.Center.Sub(a.Center).Add(moved), pathA.Rotation.Scale(t), pathB.Rotation.Scale(t)
	cache, first := look.cache, len(dst)
	c.manifolds = c.narrow.AppendPatches(c.manifolds[:0], a.Form, b.Form, &relative, margin, &cache)
	dst = c.describeAll(dst, a, b, &frameA, offset)
	for i := first; i < len(dst); i++ {
		f := &dst[i]
		normal := body.Double(f.Normal)
		for k := range f.Count() {
			arm := body.Double(f.Arms[k].To)
			f.Gaps[k] -= float32(normal.Dot(moved.Add(turnB.Cross(arm)).Sub(turnA.Cross(arm.Add(offset)))))
		}
	}
	return dst
}
