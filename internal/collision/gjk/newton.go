package gjk

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Capsules, cylinders, cones and ellipsoids have support functions that are
// smooth but for one crease, at the directions that face a straight side. GJK
// gains a bit or two a step on them, where Newton's method on the direction
// doubles its digits. It may fail to settle, so it only ever offers an answer
// that it has proved.

const (
	maxNewtonSteps = 12
	longestTurn    = 0.7 // the tangent of the most that one step turns the direction
	towardsAxis    = 0.6 // the most of the way to a rim's axis that one step goes
)

func isQuadric(f *form.Form) bool {
	const kinds = 1<<form.Capsule | 1<<form.Cylinder | 1<<form.Cone | 1<<form.Ellipsoid
	return kinds>>f.Kind&1 != 0
}

// quadric is a core in A's frame. B is mirrored through the origin, so that both
// face the same way and their sum is the difference.
type quadric struct {
	kind   form.Kind
	center geom.Vec3
	// axis is a unit vector, except for a capsule, where it reaches to one end.
	axis           geom.Vec3
	radius, height float64
	// spread maps the unit ball onto an ellipsoid, row by row.
	spread geom.Mat3
}

func (q *quadric) set(f *form.Form, frame *form.Frame, sign float64) {
	m, half := &frame.Rotation, f.HalfExtents
	q.kind, q.center, q.radius, q.height = f.Kind, frame.Position.Scale(sign), half.X, half.Y
	switch f.Kind {
	case form.Capsule:
		q.center, q.axis = frame.Apply(f.Middle).Scale(sign), frame.Rotate(f.Corners[1].Sub(f.Middle))
	case form.Ellipsoid:
		q.spread.X = geom.Vec3{X: m.X.X, Y: m.Y.X, Z: m.Z.X}.Scale(half.X)
		q.spread.Y = geom.Vec3{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y}.Scale(half.Y)
		q.spread.Z = geom.Vec3{X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z}.Scale(half.Z)
	default:
		q.axis = geom.Vec3{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y}.Scale(sign)
	}
}

// outlook is what a core presents along a direction. Its vectors are in axes
// whose Z is that direction.
type outlook struct {
	// The points base + s*side, for s from -1 to 1, are on the core, and the
	// farthest is one of the ends.
	base, side geom.Vec3
	// xx, xy and yy are the radii of curvature: how the point moves as the direction turns.
	xx, xy, yy float64
	// outward is the unit direction from a rim's centre, and tilt its Z: the sine
	// of the angle from the axis. Without a rim, outward is (0, 0, 1).
	outward geom.Vec3
}

func (q *quadric) look(axes *form.Frame, o *outlook) {
	switch q.kind {
	case form.Capsule:
		o.side = axes.Rotate(q.axis)
	case form.Ellipsoid:
		x, y, z := axes.Rotate(q.spread.X), axes.Rotate(q.spread.Y), axes.Rotate(q.spread.Z)
		u, v, w := geom.Vec3{X: x.X, Y: y.X, Z: z.X}, geom.Vec3{X: x.Y, Y: y.Y, Z: z.Y}, geom.Vec3{X: x.Z, Y: y.Z, Z: z.Z}
		square := w.LenSq()
		perReach := math.Sqrt(square) * (1 / square)
		o.base = geom.Vec3{X: u.Dot(w), Y: v.Dot(w), Z: square}.Scale(perReach)
		o.xx = float64((u.Dot(u) - float64(o.base.X*o.base.X)) * perReach)
		o.xy = float64((u.Dot(v) - float64(o.base.X*o.base.Y)) * perReach)
		o.yy = float64((v.Dot(v) - float64(o.base.Y*o.base.Y)) * perReach)
	default:
		axis := axes.Rotate(q.axis)
		square := float64(axis.X*axis.X) + float64(axis.Y*axis.Y) + 1e-200
		perSquare := 1 / square
		perTilt := math.Sqrt(square) * perSquare
		o.outward = geom.Vec3{X: -axis.X * axis.Z, Y: -axis.Y * axis.Z, Z: square}.Scale(perTilt)
		o.base, o.side = o.outward.Scale(q.radius), axis.Scale(q.height)
		if q.kind == form.Cone {
			o.base = o.base.Scale(0.5)
			o.side = o.base.Sub(o.side)
		}
		bend := q.radius * perTilt * perSquare
		o.xx, o.xy, o.yy = float64(bend*axis.Y*axis.Y), float64(-bend*axis.X*axis.Y), float64(bend*axis.X*axis.X)
	}
}

// girth is the share of the rim's curvature that is left at s along the side.
func (q *quadric) girth(s float64) float64 {
	if q.kind == form.Cone {
		return 0.5 + float64(0.5*s)
	}
	return 1
}

// point returns the point at s along the side, once the direction has turned.
func (o *outlook) point(s, girth float64, turn geom.Vec2) geom.Vec3 {
	shift := geom.Vec3{X: float64(o.xx*turn.X) + float64(o.xy*turn.Y), Y: float64(o.xy*turn.X) + float64(o.yy*turn.Y)}
	return o.base.AddScaled(o.side, s).AddScaled(shift, girth)
}

var identity = form.IdentityFrame()

// newton is closedForm for two quadrics.
func newton(a, b *form.Form, bInA *form.Frame, cutoff float64, guess geom.Vec3, out *Result) bool {
	p := pair{a: a, b: b, frame: bInA, tolerance: Tolerance(a, b, bInA)}
	var qa, qb quadric
	qa.set(a, &identity, 1)
	qb.set(b, bInA, -1)
	dir := p.start(guess)
	if p.onCap(&qa, &qb, dir, out) {
		return true
	}

	oa, ob := outlook{outward: geom.Vec3{Z: 1}}, outlook{outward: geom.Vec3{Z: 1}}
	var axes form.Frame
	sa, sb := 0.0, 0.0
	rolling := rollingRadius(a) + rollingRadius(b)
	damping := float64(0.2 * min(a.Size, b.Size))
	for range maxNewtonSteps {
		setAxes(&axes.Rotation, dir)
		qa.look(&axes, &oa)
		qb.look(&axes, &ob)
		center := axes.Rotate(qa.center.Add(qb.center))
		base := center.Add(oa.base).Add(ob.base)
		gap := -(base.Z + math.Abs(oa.side.Z) + math.Abs(ob.side.Z))
		if gap > cutoff {
			out.Distance, out.Normal = gap, axes.Rotation.Z
			return true
		}

		// The overlap after a small turn is a quadratic plus a crease for each
		// side. Its least value is a problem in sa and sb, like that of two segments.
		girthA, girthB := qa.girth(sa), qb.girth(sb)
		xx, xy, yy := float64(girthA*oa.xx)+float64(girthB*ob.xx), float64(girthA*oa.xy)+float64(girthB*ob.xy), float64(girthA*oa.yy)+float64(girthB*ob.yy)
		stiffness := max(gap, damping-float64(0.9*rolling))
		xx, yy = xx+stiffness, yy+stiffness
		det := float64(xx*yy) - float64(xy*xy)
		solve := func(v geom.Vec3) geom.Vec2 { // times det
			return geom.Vec2{X: float64(yy*v.X) - float64(xy*v.Y), Y: float64(xx*v.Y) - float64(xy*v.X)}
		}
		byA, byB := solve(oa.side), solve(ob.side)
		flat := func(v geom.Vec3) geom.Vec2 { return geom.Vec2{X: v.X, Y: v.Y} }
		aa, ab, bb := byA.Dot(flat(oa.side))+1e-300, byA.Dot(flat(ob.side)), byB.Dot(flat(ob.side))+1e-300
		pullA, pullB := float64(oa.side.Z*det)-byA.Dot(flat(base)), float64(ob.side.Z*det)-byB.Dot(flat(base))
		perA, perB, perDet := 1/aa, 1/bb, 1/det
		sa = clampUnit((float64(pullA*bb) - float64(pullB*ab)) / (math.Abs(float64(aa*bb)-float64(ab*ab)) + 1e-300))
		sb = clampUnit((pullB - float64(ab*sa)) * perB)
		sa = clampUnit((pullA - float64(ab*sb)) * perA)
		turn := solve(base).Add(byA.Scale(sa)).Add(byB.Scale(sb)).Scale(-perDet)

		square := turn.LenSq()
		tilt := min(oa.outward.Z, ob.outward.Z)
		if square*(a.Size+b.Size) < p.tolerance*tilt*tilt {
			// What the step leaves out is under the tolerance, so it need not be looked at again.
			normal := geom.Vec3{X: turn.X, Y: turn.Y, Z: 1}.Scale(1 - float64(0.5*square))
			onA := oa.point(sa, qa.girth(sa), turn)
			between := center.Add(onA).Add(ob.point(sb, qb.girth(sb), turn))
			distance := -between.Dot(normal)
			short := shortfall(oa.side.Dot(normal), sa) + shortfall(ob.side.Dot(normal), sb)
			if between.AddScaled(normal, distance).LenSq() <= 0.25*p.tolerance*p.tolerance && short <= 0.5*p.tolerance {
				out.Distance, out.Normal, out.PointA = distance, axes.Unrotate(normal), axes.Unrotate(onA).Add(qa.center)
				return p.proves(out)
			}
		}
		dir = axes.Unrotate(geom.Vec3{X: turn.X, Y: turn.Y, Z: 1})
		// A step must stop short of a rim's axis, beyond which the rim is another.
		pastA, pastB := -turn.Dot(flat(oa.outward)), -turn.Dot(flat(ob.outward))
		if roomA, roomB := towardsAxis*oa.outward.Z, towardsAxis*ob.outward.Z; square > longestTurn*longestTurn || pastA > roomA || pastB > roomB {
			dir = axes.Unrotate(geom.Vec3{X: turn.X, Y: turn.Y, Z: max(math.Sqrt(square)/longestTurn, pastA/roomA, pastB/roomB)})
		}
		damping = float64(damping * min(math.Sqrt(square), 0.7))
	}
	return false
}

// shortfall is how far the point at s along a side is behind the side's farther end.
func shortfall(rise, s float64) float64 { return math.Abs(rise) - float64(s*rise) }

// setAxes makes m's last row a direction at length one, and the others square to it.
func setAxes(m *geom.Mat3, dir geom.Vec3) {
	square, sign := dir.LenSq(), math.Copysign(1, dir.Z)
	length := math.Sqrt(square)
	n, scale := dir.Scale(length*(1/square)), -length/(float64(sign*length)+dir.Z)
	xy := float64(n.X * n.Y * scale)
	m.X = geom.Vec3{X: 1 + float64(sign*n.X*n.X*scale), Y: sign * xy, Z: -sign * n.X}
	m.Y = geom.Vec3{X: xy, Y: sign + float64(n.Y*n.Y*scale), Z: -n.Y}
	m.Z = n
}

// onCap tries the flat ends that face along dir, where the support function has
// a spike. One is the answer if the other core's nearest point lies over it.
func (p *pair) onCap(qa, qb *quadric, dir geom.Vec3, out *Result) bool {
	for _, q := range [2]*quadric{qa, qb} {
		if q.kind != form.Cylinder && q.kind != form.Cone {
			continue
		}
		along := q.axis.Dot(dir)
		if q.kind == form.Cone && along > 0 || along*along < 0.1*dir.LenSq() {
			continue
		}
		normal := q.axis.Scale(math.Copysign(1, along))
		var point, fromCenter geom.Vec3
		if q == qa {
			point = p.frame.Apply(p.b.CoreSupport(p.frame.Unrotate(normal.Neg())))
			fromCenter = point
		} else {
			point = p.a.CoreSupport(normal)
			fromCenter = p.frame.Position.Sub(point)
		}
		if fromCenter.Cross(normal).LenSq() <= q.radius*q.radius {
			out.Distance, out.Normal, out.PointA = fromCenter.Dot(normal)-q.height, normal, point
			if q == qa {
				out.PointA = point.AddScaled(normal, -out.Distance)
			}
			if p.proves(out) {
				return true
			}
		}
	}
	return false
}

// rollingRadius is that of the largest ball that can touch every point of a core from inside.
func rollingRadius(f *form.Form) float64 {
	if f.Kind != form.Ellipsoid {
		return 0
	}
	least := f.HalfExtents.MinComponent()
	return least * least / f.HalfExtents.MaxComponent()
}

// proves reports whether witnesses that are in line give the answer. Apart, they
// always do. In overlap there may be a shorter way out, unless a ball as large as
// the depth fits in the difference: by rolling, or round a witness within one core.
func (p *pair) proves(r *Result) bool {
	if r.Distance >= -rollingRadius(p.a)-rollingRadius(p.b) {
		return true
	}
	if inA, _ := toPoint(p.a, r.PointA.AddScaled(r.Normal, r.Distance)); inA <= r.Distance+p.tolerance {
		return true
	}
	inB, _ := toPoint(p.b, p.frame.ApplyInverse(r.PointA))
	return inB <= r.Distance+p.tolerance
}

func clampUnit(x float64) float64 { return min(max(x, -1), 1) }
