package articulated

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/table"
)

// weighed is a link as Weigh found it.
type weighed struct {
	centre, pivot geom.Vec3
	inertia       geom.Mat3
	// Veer and Wobble are the accelerations of its centre and its spin while no rate changes.
	Veer, Wobble geom.Vec3
	// carried is the link and all that it carries, and needed what keeps the rates of those as they are.
	carried composite
	needed  wrench
	// given adds up impulses from outside, and change is for Transmit.
	given, change wrench
}

// wrench is a force and its moment about the origin, or the like.
type wrench struct{ force, moment geom.Vec3 }

func (w *wrench) add(force, moment geom.Vec3) {
	w.force, w.moment = w.force.Add(force), w.moment.Add(moment)
}

// composite is the moments of some mass about the origin.
type composite struct {
	mass float64
	// first is mass times place. The inertia is its diagonal, and the products YZ, ZX and XY.
	first, diagonal, products geom.Vec3
}

func (c *composite) set(mass float64, at geom.Vec3, inertia *geom.Mat3) {
	c.mass, c.first = mass, at.Scale(mass)
	squares := c.first.Mul(at)
	c.diagonal = geom.Vec3{X: inertia.X.X + squares.Y + squares.Z, Y: inertia.Y.Y + squares.Z + squares.X, Z: inertia.Z.Z + squares.X + squares.Y}
	c.products = geom.Vec3{X: inertia.Y.Z, Y: inertia.X.Z, Z: inertia.X.Y}.Sub(geom.Vec3{X: c.first.Y, Y: c.first.Z, Z: c.first.X}.Mul(geom.Vec3{X: at.Z, Y: at.X, Z: at.Y}))
}

func (c *composite) add(other *composite) {
	c.mass, c.first, c.diagonal, c.products = c.mass+other.mass, c.first.Add(other.first), c.diagonal.Add(other.diagonal), c.products.Add(other.products)
}

// momentum returns what it has when it moves as a coordinate does.
func (c *composite) momentum(of *coordinate) (linear, angular geom.Vec3) {
	w, p := of.spin, c.products
	mixed := geom.Vec3{X: p.Z, Y: p.X, Z: p.Y}.Mul(geom.Vec3{X: w.Y, Y: w.Z, Z: w.X}).Add(geom.Vec3{X: p.Y, Y: p.Z, Z: p.X}.Mul(geom.Vec3{X: w.Z, Y: w.X, Z: w.Y}))
	return w.Cross(c.first).AddScaled(of.velocity, c.mass), c.diagonal.Mul(w).Add(mixed).Add(c.first.Cross(of.velocity))
}

func (c *coordinate) power(force, moment geom.Vec3) float64 {
	return c.velocity.Dot(force) + c.spin.Dot(moment)
}

func (l *Link) momentumOf(spin geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: l.inertia.X.Dot(spin), Y: l.inertia.Y.Dot(spin), Z: l.inertia.Z.Dot(spin)}
}

// Weigh finds the masses of the links as they are placed, and the force on each coordinate from their surroundings and their motion.
func (f *Forest) Weigh(forces []float64) {
	for i := range f.Links {
		l := &f.Links[i]
		l.centre, l.pivot, l.given = l.Frame.Position, l.Pivot, wrench{}
		f.aim(l)
		body.TurnTensor(&l.inertia, &l.Mass.Inertia, &l.Frame.Rotation)
		l.carried.set(l.Mass.Mass, l.centre, &l.inertia)
		force := l.Veer.Sub(l.Acceleration).Scale(l.Mass.Mass)
		l.needed.force, l.needed.moment = force, l.momentumOf(l.Wobble).Add(l.Spin.Cross(l.momentumOf(l.Spin))).Sub(l.Torque).Add(l.centre.Cross(force))
	}
	table.Resize(&f.masses, len(f.chains))
	for i := len(f.Links) - 1; i >= 0; i-- {
		l := &f.Links[i]
		for k := l.First; k <= l.last; k++ {
			c := &f.coordinates[k]
			linear, angular := l.carried.momentum(c)
			for at := c.first; at < c.end; at++ {
				f.masses[at] = f.coordinates[f.chains[at]].power(linear, angular)
			}
			forces[k] = -c.power(l.needed.force, l.needed.moment)
		}
		if l.parent != Ground {
			parent := &f.Links[l.parent]
			parent.carried.add(&l.carried)
			parent.needed.add(l.needed.force, l.needed.moment)
		}
	}
}

// aim finds what a link's coordinates do, and its Veer and Wobble.
func (f *Forest) aim(l *Link) {
	if l.Veer, l.Wobble = (geom.Vec3{}), (geom.Vec3{}); l.kind == Floating {
		for k := range 3 {
			along, about, axis := &f.coordinates[int(l.First)+k], &f.coordinates[int(l.First)+3+k], geom.Vec3{}.With(k, 1)
			along.velocity, about.spin, about.velocity = axis, axis, l.centre.Cross(axis)
		}
		return
	}
	var spin, sliding geom.Vec3
	arm := l.centre.Sub(l.pivot)
	if l.parent != Ground {
		parent := &f.Links[l.parent]
		reach := l.pivot.Sub(parent.centre)
		spin, sliding = parent.Spin, l.Velocity.Sub(parent.Velocity).Sub(parent.Spin.Cross(reach.Add(arm)))
		l.Veer, l.Wobble = parent.Veer.Add(parent.Wobble.Cross(reach)).Add(spin.Cross(spin.Cross(reach))), parent.Wobble
	}
	if c := &f.coordinates[l.First]; l.kind == Slider {
		c.velocity, l.Veer = l.Axis, l.Veer.AddScaled(spin.Cross(sliding), 2)
	} else {
		c.spin, c.velocity, l.Wobble = l.Axis, l.pivot.Cross(l.Axis), l.Wobble.Add(spin.Cross(l.Spin))
	}
	l.Veer = l.Veer.Add(l.Wobble.Cross(arm)).Add(l.Spin.Cross(l.Spin.Cross(arm)))
}

// Mass returns that of a coordinate while the others are held.
func (f *Forest) Mass(coordinate int32) float64 { return f.masses[f.coordinates[coordinate].end-1] }

// Chain returns the coordinates that move a link.
func (f *Forest) Chain(link int32) []int32 {
	last := &f.coordinates[f.Links[link].last]
	return f.chains[last.first:last.end]
}

// Give notes an impulse from outside, at a link's centre, for Transmit.
func (f *Forest) Give(link int32, impulse, twist geom.Vec3) {
	l := &f.Links[link]
	l.given.add(impulse, twist.Add(l.centre.Cross(impulse)))
}

// Transmit finds the impulses that the joints gave while the rates changed by some amounts over a time. Call it once after Weigh.
func (f *Forest) Transmit(changes []float64, time float64) {
	for i := range f.Links {
		l := &f.Links[i]
		if l.change = (wrench{}); l.parent != Ground {
			l.change.add(f.Links[l.parent].change.force, f.Links[l.parent].change.moment)
		}
		for k := l.First; k <= l.last; k++ {
			l.change.add(f.coordinates[k].velocity.Scale(changes[k]), f.coordinates[k].spin.Scale(changes[k]))
		}
		taken := l.change.force.Add(l.change.moment.Cross(l.centre)).Scale(l.Mass.Mass)
		l.given.add(taken.Neg(), l.momentumOf(l.change.moment).Add(l.centre.Cross(taken)).Neg())
	}
	for i := len(f.Links) - 1; i >= 0; i-- {
		l := &f.Links[i]
		if l.parent != Ground {
			f.Links[l.parent].given.add(l.given.force, l.given.moment)
		}
		l.needed.force, l.needed.moment = l.needed.force.Scale(time).Sub(l.given.force), l.needed.moment.Scale(time).Sub(l.given.moment)
	}
}

// Transmitted returns what Transmit found that a link had from its joint: an impulse at the pivot, and an angular one.
func (l *Link) Transmitted() (impulse, twist geom.Vec3) {
	return l.needed.force, l.needed.moment.Sub(l.pivot.Cross(l.needed.force))
}
