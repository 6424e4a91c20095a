package body

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Wave is a pressure wave from a point. It meets the faces that look at the point, and fades to nothing at Radius.
type Wave struct {
	Center                 geom.Vec3
	Radius, ImpulsePerArea float64
	// Reaches, if not nil, reports whether no other body shields a point of the world. A body then shields itself too.
	Reaches func(geom.Vec3) bool
}

// Nearly is the share of the way to a surface in which a shield is sought, so that the surface does not shade itself.
const Nearly = 0.99

// Blasted returns how a dynamic body moves after a wave.
func (b *Body) Blasted(wave *Wave) (velocity, spin geom.Vec3, struck bool) {
	linear, angular, _ := b.Catch(wave)
	velocity, spin = b.Velocity.AddScaled(linear, b.InverseMass), b.Spin.Add(b.InverseInertia().MulVec(angular))
	return Shortened(velocity, limits.MaxSpeed/2), Shortened(spin, limits.MaxSpin/2), linear != geom.Vec3{}
}

// Catch returns the impulse of a wave on a body, its moment about the centre of mass, and its sum over the whole area of
// the faces that it meets, at whatever angle, which is what presses on a wall beside it.
//
// From a point that touches it, a flat face is seen edge on and a round one hardly at all. But a charge has a size, so a
// body catches no less than it would from a quarter of the radius away.
func (b *Body) Catch(wave *Wave) (linear, angular geom.Vec3, sum float64) {
	source, fireball := b.Frame.ApplyInverse(wave.Center), float64(wave.Radius/4)
	linear, angular, sum = b.catchFrom(source, wave)
	if r, near := b.DistanceTo(wave.Center, fireball); near && !b.Holds(&r) {
		push, turn, pressed := b.catchFrom(source.AddScaled(r.Normal, fireball-r.Distance), wave)
		if sum = max(sum, pressed); push.Len() > linear.Len() {
			linear, angular = push, turn
		}
	}
	return b.Frame.Rotate(linear), b.Frame.Rotate(angular), sum
}

// dot is a shape with no size.
var dot = form.NewSphere(geom.Vec3{}, 0)

// DistanceTo returns, in the body's frame, how it stands to a point of the world that is within reach.
func (b *Body) DistanceTo(point geom.Vec3, reach float64) (r query.Result, near bool) {
	frame := form.IdentityFrame()
	frame.Position = b.Frame.ApplyInverse(point)
	near = query.Distance(b.Form, dot, &frame, reach, &r)
	return r, near
}

// Holds reports whether a centre at that distance is well inside a body that can move, as a grenade's is.
func (b *Body) Holds(r *query.Result) bool {
	return !b.IsStatic() && r.Distance < -b.Form.InnerRadius/2
}

// catchFrom works in the body's frame.
func (b *Body) catchFrom(source geom.Vec3, wave *Wave) (linear, angular geom.Vec3, sum float64) {
	skin, radius := b.closedSkin(), wave.Radius
	shielded := func(point geom.Vec3) bool {
		return wave.Reaches != nil && (!b.Form.Convex() && query.AnyHit(b.Form, source, point.Sub(source), Nearly) || !wave.Reaches(b.Frame.Apply(point)))
	}
	var strike func(p, q, r geom.Vec3, splits int)
	strike = func(p, q, r geom.Vec3, splits int) {
		middle := p.Add(q).Add(r).Scale(1. / 3)
		away, span := middle.Sub(source), max(p.Dist(q), q.Dist(r), r.Dist(p))
		if away.Len() > radius+span {
			return
		}
		if splits > 0 && span > radius/4 { // the pressure varies across it
			pq, qr, rp := p.Lerp(q, 0.5), q.Lerp(r, 0.5), r.Lerp(p, 0.5)
			for _, part := range [4][3]geom.Vec3{{p, pq, rp}, {pq, q, qr}, {rp, qr, r}, {pq, qr, rp}} {
				strike(part[0], part[1], part[2], splits-1)
			}
			return
		}
		facing := -float64(q.Sub(p).Cross(r.Sub(p)).Dot(away.Unit()) / 2)
		if fade := 1 - away.Len()/radius; facing > 0 && fade > 0 && !shielded(middle) {
			impulse := away.Unit().Scale(wave.ImpulsePerArea * facing * fade)
			sum += float64(math.Abs(wave.ImpulsePerArea) * fade * q.Sub(p).Cross(r.Sub(p)).Len() / 2)
			linear, angular = linear.Add(impulse), angular.Add(middle.Sub(b.Mass.Center).Cross(impulse))
		}
	}
	const mostSplits = 8
	for _, t := range skin.Triangles {
		strike(skin.Vertices[t[0]], skin.Vertices[t[1]], skin.Vertices[t[2]], mostSplits)
	}
	return linear, angular, sum
}
