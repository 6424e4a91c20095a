package character

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// isStopped reports whether an obstacle is solid for the character at a contact, as a one-way body may not be.
func (m *mover) isStopped(o *obstacle, normal geom.Vec3, gap float64) bool {
	return o.body.Stops(normal, gap, m.Radius, m.velocity().Sub(o.body.VelocityAt(m.feet)).Dot(normal))
}

// partThatLands returns what to sweep against an obstacle. Of a capsule over a one-way floor that is the
// lower ball, since a sweep finds only the first impact, and the head may be passing through a floor above.
func (m *mover) partThatLands(f *form.Form, o *obstacle) *form.Form {
	if !o.body.IsOneWay() || f.Kind != form.Capsule || !o.body.Stops(m.up, 0, 0, 0) {
		return f
	}
	foot := f.CoreSupport(geom.Vec3{Y: -1})
	m.ball = *f
	m.ball.Kind, m.ball.Middle, m.ball.Corners = form.Sphere, foot, [3]geom.Vec3{foot, foot}
	return &m.ball
}
