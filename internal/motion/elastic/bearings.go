package elastic

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
)

// A bearing is a contact with a rigid body within a direct solve. Its grips are along the normal, along
// the friction and across that. Its nodes are the ends of a segment, or one vertex, and then the proxy's.
type bearing struct {
	bond
	contact   *contact
	vertices  int
	stiffness float64
	axes      geom.Mat3
	near      bool // it takes part in this substep
}

func (d *direct) addBearing(c *contact, h float64) {
	b, p := c.a.body, c.link.Proxy
	t := bearing{contact: c}
	var load, mobility float64
	for k, v := range c.corners {
		if !slices.Contains(c.corners[:k], v) {
			t.add(b.firstRow+v, geom.Mat3{})
			load, mobility = max(load, b.loadAt(v, h)+b.Masses[v]), max(mobility, 1/b.Masses[v])
		}
	}
	if t.vertices = t.count; p.Dynamic {
		t.add(d.nodeOf(p), geom.Mat3{})
		t.add(d.nodeOf(p)+1, geom.Mat3{})
		load, mobility = load+p.Mass, mobility+p.mostMobility(c.arm)
	}
	t.stiffness = min(bondStiffness*load, mostLoad/mobility)
	if t.grips[0] = (Grip{Stiffness: t.stiffness, Most: math.Inf(1)}); c.gap > b.Thickness*looseShare {
		t.limits[0] = -1
	}
	d.declare(&t.bond)
	d.bearings = append(d.bearings, t)
}

// start finds the contact's plane for a substep, and turns the grips to the friction that it last had.
func (t *bearing) start(s *scratch, now *instant) {
	c := t.contact
	friction := t.axes.TransposeMulVec(geom.Vec3{Y: t.force[1], Z: t.force[2]})
	c.hard = t.force[0] > 0
	if t.near = c.follow(s, now); !t.near {
		t.force, t.limits = [3]float64{}, [3]int8{-1}
		return
	}
	b := c.a.body
	offset, last, _ := c.a.motion()
	otherOffset, otherLast, _ := c.otherSide(now)
	slip := last.Sub(otherLast)
	along := tangent(friction.Neg(), c.normal).Unit()
	if along == (geom.Vec3{}) {
		along = tangent(slip, c.normal).Unit()
	}
	// Rounding can leave what was nearly the normal at any angle to it.
	if along = tangent(along, c.normal); along.LenSq() < 0.5 {
		along, _ = c.normal.Basis()
	}
	along = along.Unit()
	t.axes = geom.Mat3{X: c.normal, Y: along, Z: c.normal.Cross(along)}
	t.gap[0], t.slip = -now.depth(c.gap, offset.Sub(otherOffset).Dot(c.normal)+c.shift), components(t.axes.MulVec(slip))
	// A plane that was found again may have the site behind it. That is undone gently, as any overlap is.
	t.gap[0] = max(t.gap[0], t.slip[0]-float64(2*recoverySpeed*now.stride*now.dt))
	if t.limits[1] != 0 {
		t.limits[1] = -1
	}
	for i, node := range t.nodes[:t.vertices] {
		t.gradients[i] = geom.Mat3{}
		if k := slices.Index(c.a.vertices[:c.a.count], node-b.firstRow); k >= 0 && b.inverseMass[node-b.firstRow] > 0 {
			t.gradients[i] = t.axes.Scale(c.a.weights[k])
		}
	}
	if t.count > t.vertices {
		t.gradients[t.vertices], t.gradients[t.vertices+1] = t.axes.Scale(-1), t.axes.Mul(leverOf(c.arm.Neg()))
	}
}

// limitFriction gives friction the limit that the present pressure allows.
func (t *bearing) limitFriction(moves []geom.Vec3) {
	most := float64(t.contact.friction * t.force[0])
	t.grips[1], t.grips[2] = Grip{Damping: t.stiffness, Least: -most, Most: most}, Grip{}
	if most > 0 {
		// In sliding, a slip across only turns the force.
		t.grips[2] = Grip{Damping: t.stiffness, Least: math.Inf(-1), Most: math.Inf(1)}
		if t.limits[1] != 0 {
			moved := t.measure(moves)
			t.grips[2].Damping = min(t.stiffness, most/geom.Vec2{X: t.slip[1] + moved[1], Y: t.slip[2] + moved[2]}.Len())
		}
	}
}

// frictionFits reports whether friction had about the limit that the pressure has turned out to allow.
func (t *bearing) frictionFits() bool {
	const tolerance = 0.05
	most, used := float64(t.contact.friction*t.force[0]), t.grips[1].Most
	if t.limits[1] == 0 && used > 0 {
		return math.Abs(t.force[1]) <= most*(1+tolerance)
	}
	return math.Abs(most-used) <= tolerance*most
}
