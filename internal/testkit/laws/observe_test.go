package laws

import (
	"context"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
)

// A record is the worst that a run showed of each measure.
type record struct {
	// gain is the energy above its start, over all that there was to spend.
	gain float64
	// drift and twist are the changes of momentum and angular momentum in free space, over the sum of the bodies' own.
	drift, twist float64
	// gap is the opening of a joint, over the length of a link.
	gap float64
	// under is 1 once a body is wholly under the ground. sunk is how far in one lies at the end, over its length.
	under, sunk float64
	// frozen is how long, in seconds, a body stayed where it was while it had a velocity.
	frozen float64
	// awake is 1 if a scene that should have come to rest has not.
	awake float64
}

// An observer watches the dynamic bodies of a world.
type observer struct {
	*trial
	record
	world  *physics.World
	ground physics.Body
	bodies []watched

	energy, budget    float64
	momentum, angular tally
}

type watched struct {
	physics.Body
	length, stalled float64
	center          geom.Vec3
}

// A tally is a sum of vectors, and of their lengths.
type tally struct {
	sum  geom.Vec3
	size float64
}

func (t *tally) add(v geom.Vec3) { t.sum, t.size = t.sum.Add(v), t.size+v.Len() }

// run steps a trial until it sleeps or its time is up. It calls meddle, unless that is nil, after each step.
func run(t *trial, meddle func(*physics.World)) (record, error) {
	s, err := scene.New(context.Background(), &t.Description, &scene.Options{FS: t.files, Threads: 1})
	if err != nil {
		return record{}, err
	}
	w, err := s.NewWorld()
	if err != nil {
		return record{}, err
	}
	o := newObserver(t, w)
	// Large things take longer to fall, and to stop bouncing.
	seconds, mustRest := 6+float64(2*math.Sqrt(t.size)), o.ground.Valid() && !t.restless
	if mustRest {
		seconds *= 5
	}
	for range int(seconds / t.Timestep) {
		if err := w.Step(t.Timestep); err != nil {
			return o.record, err
		}
		if meddle != nil {
			meddle(w)
		}
		if o.leftTheGround() {
			return o.record, nil
		}
		if o.observe(); o.under > 0 {
			return o.record, nil
		}
		if o.asleep() {
			break
		}
	}
	if mustRest && !o.asleep() {
		o.awake = 1
	}
	o.measureSinking()
	return o.record, nil
}

func newObserver(t *trial, w *physics.World) *observer {
	o := &observer{trial: t, world: w}
	for body := range w.Bodies() {
		if body.Motion() != physics.Dynamic {
			o.ground = body
			continue
		}
		o.bodies = append(o.bodies, watched{Body: body, length: body.Shape().Bounds(geom.Pose{}).Size().MaxComponent(), center: body.CenterOfMass()})
	}
	o.energy = o.totalEnergy()
	o.momentum, o.angular = o.momenta()
	// A body can fall to the ground, which is at zero. With none, it hangs from the origin and can fall until it is under that.
	o.budget = o.energy
	for _, b := range o.bodies {
		if !o.ground.Valid() {
			o.budget += b.Mass() * w.Gravity().Len() * (b.center.Len() + t.size/2)
		}
	}
	return o
}

func (o *observer) totalEnergy() (energy float64) {
	for _, b := range o.bodies {
		energy += b.KineticEnergy() - b.Mass()*o.world.Gravity().Dot(b.CenterOfMass())
	}
	return energy
}

// momenta returns the momentum, and the angular momentum about the common centre of mass.
func (o *observer) momenta() (linear, angular tally) {
	var mass float64
	var moment geom.Vec3
	for _, b := range o.bodies {
		mass, moment = mass+b.Mass(), moment.AddScaled(b.CenterOfMass(), b.Mass())
		linear.add(b.Velocity().Scale(b.Mass()))
	}
	for _, b := range o.bodies {
		arm, own := b.CenterOfMass().AddScaled(moment, -1/mass), b.Velocity().AddScaled(linear.sum, -1/mass).Scale(b.Mass())
		angular.add(b.AngularMomentum())
		// One that comes head on has none about the centre, but can err as much as any.
		angular.sum, angular.size = angular.sum.Add(arm.Cross(own)), angular.size+arm.Len()*own.Len()
	}
	return linear, angular
}

func (o *observer) observe() {
	o.gain = max(o.gain, (o.totalEnergy()-o.energy)/o.budget)
	if o.world.Gravity() == (geom.Vec3{}) && o.budget > 0 {
		linear, angular := o.momenta()
		o.drift, o.twist = max(o.drift, linear.sum.Dist(o.momentum.sum)/o.momentum.size), max(o.twist, angular.sum.Dist(o.angular.sum)/o.angular.size)
	}
	for joint := range o.world.Joints() {
		a, b := joint.Anchors()
		o.gap = max(o.gap, a.Dist(b)/o.size)
	}
	for i := range o.bodies {
		b := &o.bodies[i]
		const noticeable, progress = 0.2, 0.1 // in m/s, and as a share of that
		speed, center := b.Velocity().Len(), b.CenterOfMass()
		if b.stalled += o.Timestep; speed < noticeable || center.Dist(b.center) > progress*speed*o.Timestep {
			b.stalled = 0
		}
		b.center, o.frozen = center, max(o.frozen, b.stalled)
		if o.depthOf(center) > 0 && o.depthOf(b.extreme(up)) > 0 {
			o.under = 1
		}
	}
}

func (b *watched) extreme(direction geom.Vec3) geom.Vec3 {
	pose := b.Pose()
	return pose.Apply(b.Shape().Support(pose.Rotation.Inverse().Rotate(direction)))
}

// depthOf returns how far a point is under the surface of the ground, or zero.
func (o *observer) depthOf(point geom.Vec3) float64 {
	if !o.ground.Valid() || point.Y >= o.ground.Bounds().Max.Y {
		return 0
	}
	from := point.With(1, o.ground.Bounds().Max.Y+o.size)
	hit, ok := o.world.Raycast(geom.Ray{Origin: from, Direction: up.Neg()}, from.Y-point.Y, &physics.Filter{Accept: func(b physics.Body) bool { return b == o.ground }})
	if !ok {
		return 0
	}
	return hit.Point.Y - point.Y
}

func (o *observer) measureSinking() {
	const slack = 0.002 // metres
	for _, b := range o.bodies {
		o.sunk = max(o.sunk, (o.depthOf(b.extreme(up.Neg()))-slack)/b.length)
	}
}

// leftTheGround reports whether a body has reached the edge, beyond which it may fall for ever.
func (o *observer) leftTheGround() bool {
	for _, b := range o.bodies {
		if o.ground.Valid() && b.CenterOfMass().With(1, 0).Abs().MaxComponent()+b.length > o.ground.Bounds().Max.X {
			return true
		}
	}
	return false
}

func (o *observer) asleep() bool {
	for _, b := range o.bodies {
		if b.Awake() {
			return false
		}
	}
	return true
}
