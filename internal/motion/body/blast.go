package body

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Wave is a pressure wave from a point. It meets the faces that look at the point, and fades to nothing at Radius.
type Wave struct {
	Center                 geom.Vec3
	Radius, ImpulsePerArea float64
	// Reaches, if not nil, reports whether nothing shields a point of the world.
	Reaches func(geom.Vec3) bool
}

// Blasted returns how a dynamic body moves after a wave.
func (b *Body) Blasted(wave *Wave) (velocity, spin geom.Vec3, struck bool) {
	linear, angular, _ := b.Catch(wave)
	velocity, spin = b.Velocity.AddScaled(linear, b.InverseMass), b.Spin.Add(b.InverseInertia().MulVec(angular))
	return Shortened(velocity, limits.MaxSpeed/2), Shortened(spin, limits.MaxSpin/2), linear != geom.Vec3{}
}

// Catch returns the impulse of a wave on a body, its moment about the centre of mass, and its sum over the whole area of
// the faces that it meets, at whatever angle, which is what presses on a wall beside it.
func (b *Body) Catch(wave *Wave) (linear, angular geom.Vec3, sum float64) {
	skin, source, radius := b.closedSkin(), b.Frame.ApplyInverse(wave.Center), wave.Radius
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
		if fade := 1 - away.Len()/radius; facing > 0 && fade > 0 && (wave.Reaches == nil || wave.Reaches(b.Frame.Apply(middle))) {
			impulse := away.Unit().Scale(wave.ImpulsePerArea * facing * fade)
			sum += float64(math.Abs(wave.ImpulsePerArea) * fade * q.Sub(p).Cross(r.Sub(p)).Len() / 2)
			linear, angular = linear.Add(impulse), angular.Add(middle.Sub(b.Mass.Center).Cross(impulse))
		}
	}
	const mostSplits = 8
	for _, t := range skin.Triangles {
		strike(skin.Vertices[t[0]], skin.Vertices[t[1]], skin.Vertices[t[2]], mostSplits)
	}
	return b.Frame.Rotate(linear), b.Frame.Rotate(angular), sum
}
