package vehicle

import (
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
)

const (
	// leastFacing is the cosine of the steepest ground, to the vehicle, that bears a wheel.
	leastFacing = 0.25
	// rounds is how often the wheels are solved in turn. They start from the last step's forces.
	rounds = 8
	// heaviest, in m/s², limits the load on a dynamic body for that body's own mass.
	// A force far beyond it would shoot a pebble out from under a wheel.
	heaviest = 200
)

// driver is one vehicle during a step, with memory that all share.
type driver struct {
	*record
	world *world.World
	body  *body.Body
	dt    float64
	up    geom.Vec3

	// The body's velocities at the end of the step, given the forces so far.
	velocity, spin geom.Vec3
	inverseMasses  geom.Vec3
	inverseInertia geom.Mat3

	slots []int32
	tyres []tyre
}

func (d *driver) take(w *world.World, r *record, body *body.Body, dt float64) {
	d.record, d.world, d.body, d.dt = r, w, body, dt
	d.up = body.Frame.Rotate(geom.Vec3{Y: 1})
	d.tyres = slices.Grow(d.tyres[:0], len(r.wheels))[:len(r.wheels)]
}

// steer turns each wheel that steers about a centre abreast of those that do not.
func (r *record) steer() {
	var fixed, all geom.Vec3
	count := 0.0
	for i := range r.wheels {
		w := &r.wheels[i]
		if all = all.Add(w.Position); w.MaxSteer == 0 {
			fixed, count = fixed.Add(w.Position), count+1
		}
	}
	pivot := all.Scale(1 / float64(len(r.wheels)))
	if count > 0 {
		pivot.Z = fixed.Z / count
	}
	for i := range r.wheels {
		w := &r.wheels[i]
		w.Steer = r.Steer * w.MaxSteer
		if offset := w.Position.Sub(pivot); w.Steer != 0 && math.Abs(offset.Z) > w.Radius {
			sin, cos := fmath.SinCos(w.Steer)
			w.Steer = fmath.Atan2(sin, cos-float64(sin*offset.X/offset.Z))
		}
	}
}

// castAll finds the ground that each wheel touches or will fall onto within a
// time, and reports whether that has changed.
func (d *driver) castAll(time float64) (changed bool) {
	box := geom.EmptyBox()
	for i := range d.wheels {
		w := &d.wheels[i]
		top := d.body.Frame.Apply(w.Position)
		falling := max(-d.body.VelocityAt(top).Dot(d.up), 0)
		d.tyres[i] = tyre{wheel: w, length: w.Travel + float64(falling*time)}
		box = box.Include(top).Include(top.AddScaled(d.up, -d.tyres[i].length-w.Radius))
	}
	d.slots = slices.DeleteFunc(d.world.Bodies.AppendNear(d.slots[:0], box), func(slot int32) bool {
		return slot == d.body.Slot() || d.world.Body(slot).Sensor || !d.world.MayCollide(d.body.Slot(), slot)
	})
	for i := range d.wheels {
		w := &d.wheels[i]
		ground, length := w.Ground, w.Length
		d.cast(&d.tyres[i])
		changed = changed || w.Ground != ground || math.Abs(w.Length-length) > 1e-3*w.Travel
	}
	return changed
}

func (d *driver) cast(t *tyre) {
	w := t.wheel
	top, reach := d.body.Frame.Apply(w.Position), t.length+w.Radius
	w.Ground, w.Length, w.Point, w.Normal = 0, w.Travel, geom.Vec3{}, geom.Vec3{}
	for _, slot := range d.slots {
		ground := d.world.Body(slot)
		hit, ok := query.Ray(ground.Form, ground.Frame.ApplyInverse(top), ground.Frame.Unrotate(d.up).Neg(), reach)
		normal := ground.Frame.Rotate(hit.Normal)
		leaving := hit.Back && hit.Triangle < 0
		if !ok || leaving || normal.Dot(d.up) < leastFacing || !ground.Stops(normal, 0, 0, 0) || t.ground != nil && hit.T == reach {
			continue
		}
		reach = hit.T
		w.Ground, w.Length, w.Point, w.Normal = ground.ID, clamp(reach-w.Radius, 0, w.Travel), top.AddScaled(d.up, -reach), normal
		t.ground, t.length, t.friction = ground, reach-w.Radius, max(ground.FrictionCombine, body.Usual).Friction(w.Friction, frictionAt(ground, &hit))
	}
}

// frictionAt returns the friction of the triangle, the child or else the body that a ray hit.
func frictionAt(ground *body.Body, hit *query.Hit) float64 {
	var material *form.Material
	f := ground.Form
	if f.Parts != nil {
		child := f.Parts.Find(hit.Part)
		f, material = child.Form, child.Material
	}
	if f.Surface != nil && f.Surface.Material(hit.Triangle) != nil {
		material = f.Surface.Material(hit.Triangle)
	}
	if material != nil {
		return material.Friction
	}
	return ground.Friction
}

func (d *driver) step() error {
	slot := d.body.Slot()
	if changed := d.castAll(d.dt); d.Throttle != 0 || d.onMovingGround() || changed && !d.world.Awake(slot) {
		d.world.Islands.Rouse(slot)
	}
	b := d.body
	d.inverseMasses, d.inverseInertia = b.InverseMasses(), b.InverseInertia()
	force := b.Force.AddScaled(d.world.Gravity, b.GravityScale*b.Mass.Mass)
	d.velocity = b.Velocity.AddScaled(force.Mul(d.inverseMasses), d.dt)
	d.spin = b.Spin.AddScaled(d.inverseInertia.MulVec(b.Torque), d.dt)
	for i := range d.tyres {
		d.tyres[i].prepare(d)
	}
	if !d.world.Awake(slot) {
		for i := range d.wheels {
			d.wheels[i].Spin = 0
		}
		d.apply()
		return nil
	}

	for round := range rounds {
		for i := range d.tyres {
			// Going back and forth favours neither side.
			if round%2 == 1 {
				i = len(d.tyres) - 1 - i
			}
			if t := &d.tyres[i]; t.ground != nil {
				t.solveSpring(d)
				t.solveGrip(d)
			}
		}
	}
	if !(d.velocity.Len() < 1e3*limits.MaxSpeed && d.spin.Len() < 1e3*limits.MaxSpin) {
		for i := range d.wheels {
			w := &d.wheels[i]
			w.Load, w.Traction, w.Side, w.Spin = 0, 0, 0, 0
		}
		return fmt.Errorf("the wheels of %s were let go for a step, as their forces overflowed", b.Label())
	}
	for i := range d.tyres {
		d.tyres[i].roll(d)
	}
	d.apply()
	return nil
}

func (d *driver) onMovingGround() bool {
	for i := range d.tyres {
		if g := d.tyres[i].ground; g != nil && (g.SurfaceVelocity != geom.Vec3{} || d.world.Awake(g.Slot()) && g.Idle() == 0) {
			return true
		}
	}
	return false
}

// apply hands the wheels' forces to the body and to what they stand on.
func (d *driver) apply() {
	b := d.body
	stirs := d.world.Awake(b.Slot()) && b.Idle() == 0
	for i := range d.tyres {
		t := &d.tyres[i]
		if t.ground == nil {
			continue
		}
		grip := t.ahead.way.Scale(t.Traction).AddScaled(t.aside.way, t.Side)
		force := grip.AddScaled(t.Normal, t.Load)
		d.world.AddForce(b.Slot(), force, t.Point.Sub(b.Center).Cross(force))
		if !t.ground.IsDynamic() {
			continue
		}
		if stirs {
			d.world.Islands.Rouse(t.ground.Slot())
		}
		// The wheels were solved as if the ground could not give way, so a light body
		// gets only as much of their grip as it can take without shaking.
		mass := t.ground.Mass.Mass
		force = grip.Scale(-min(1, mass/b.Mass.Mass)).AddScaled(t.Normal, -min(t.Load, heaviest*mass))
		d.world.AddForce(t.ground.Slot(), force, t.Point.Sub(t.ground.Center).Cross(force))
	}
}
