package vehicle

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/body"
)

// tyre is a wheel while its forces are solved. They are held through the step.
type tyre struct {
	*wheel
	ground   *body.Body
	friction float64
	// length is Length, but negative where the ground has pushed past the stop,
	// and over Travel where it is yet to be reached.
	length float64
	// facing is the cosine between the suspension and the ground's normal.
	facing float64
	// extending is the rate at which length grows as the step starts.
	extending float64

	out, ahead, aside row
	// ease bounds the speed that a newton gives in any direction along the ground.
	ease float64
	// creep is the sideways speed that goes with a sideways force equal to the load.
	creep float64

	// These are speeds of the rim: where the drive alone takes it, what the brake
	// can take away, and what a newton of traction does.
	driven, braking, rimEase float64
}

// row is a direction in which a tyre pushes the body.
type row struct {
	way, lever geom.Vec3
	// What one newton through the step does to the body's velocities, and to its speed along way.
	toVelocity, toSpin geom.Vec3
	ease               float64
	groundSpeed        float64
}

func (d *driver) rowAlong(way, arm, groundVelocity geom.Vec3) row {
	r := row{way: way, lever: arm.Cross(way), groundSpeed: groundVelocity.Dot(way)}
	r.toVelocity, r.toSpin = way.Mul(d.inverseMasses).Scale(d.dt), d.inverseInertia.MulVec(r.lever).Scale(d.dt)
	// With its axes locked a body cannot answer, and the force must stay finite.
	r.ease = max(r.toVelocity.Dot(way)+r.toSpin.Dot(r.lever), 1e-6*d.body.InverseMass*d.dt)
	return r
}

// speed returns how fast the body goes along a row, past the ground, as the step ends.
func (d *driver) speed(r *row) float64 {
	return d.velocity.Dot(r.way) + d.spin.Dot(r.lever) - r.groundSpeed
}

// set changes the force along a row.
func (d *driver) set(r *row, force *float64, to float64) {
	d.velocity, d.spin = d.velocity.AddScaled(r.toVelocity, to-*force), d.spin.AddScaled(r.toSpin, to-*force)
	*force = to
}

func (t *tyre) prepare(d *driver) {
	t.rimEase = 2 * d.dt / t.Mass // a disc's inertia is half its mass at the rim
	rim, perTorque := float64(t.Spin*t.Radius), t.rimEase/t.Radius
	t.driven = clamp(rim+float64(d.Throttle*t.DriveTorque*perTorque), min(rim, -d.TopSpeed), max(rim, d.TopSpeed))
	t.braking = float64((float64(d.Brake*t.BrakeTorque) + float64(d.Handbrake*t.HandbrakeTorque)) * perTorque)
	load, traction, side := t.Load, t.Traction, t.Side
	t.Load, t.Traction, t.Side = 0, 0, 0
	if t.ground == nil {
		return
	}

	belt := t.ground.Frame.Rotate(t.ground.SurfaceVelocity)
	groundVelocity := t.ground.VelocityAt(t.Point).Add(belt).AddScaled(t.Normal, -belt.Dot(t.Normal))
	sin, cos := fmath.SinCos(t.Steer)
	ahead := d.body.Frame.Rotate(geom.Vec3{X: cos, Z: -sin}).Cross(t.Normal).Unit()
	arm := t.Point.Sub(d.body.Center)
	t.out, t.ahead, t.aside = d.rowAlong(t.Normal, arm, groundVelocity), d.rowAlong(ahead, arm, groundVelocity), d.rowAlong(t.Normal.Cross(ahead), arm, groundVelocity)
	t.ease = max(t.ahead.ease, t.aside.ease) + math.Abs(t.ahead.toSpin.Dot(t.aside.lever))

	velocity := d.body.VelocityAt(t.Point).Sub(groundVelocity)
	t.facing = t.Normal.Dot(d.up)
	t.extending, t.creep = velocity.Dot(t.Normal)/t.facing, min(math.Abs(velocity.Dot(ahead)), math.Abs(rim))/t.Cornering
	d.set(&t.out, &t.Load, load)
	d.set(&t.ahead, &t.Traction, traction)
	d.set(&t.aside, &t.Side, side)
}

// solveSpring finds the load. The spring acts by its mean length over the step,
// which neither gains energy nor loses any, and the damper by the final speed.
func (t *tyre) solveSpring(d *driver) {
	const (
		recovery     = 0.2 // the share of an overshoot of the stop that a step takes back
		mostRecovery = 1   // in m/s
	)
	// The suspension ends the step extending at free + ease*load.
	ease := t.out.ease / t.facing
	free := d.speed(&t.out)/t.facing - float64(ease*t.Load)
	// A spring that swung further than a radian in a step would only rattle.
	stiffness, damping := t.Stiffness, t.Damping
	if most := d.body.Mass.Mass / (float64(len(d.tyres)) * d.dt * d.dt); stiffness > most {
		stiffness, damping = most, float64(damping*math.Sqrt(most/stiffness))
	}
	compression := t.Travel - t.length
	if compression < 0 { // it lands within the step, from a compression of zero
		compression, damping = compression/2, 0
	}
	quarter := float64(stiffness * d.dt / 4)
	preload, resistance := float64(stiffness*compression)-float64(quarter*t.extending), quarter+damping
	sprung := (preload - float64(resistance*free)) / (t.facing + float64(resistance*ease))

	least := -t.length / d.dt
	if t.length < 0 {
		least = min(least*recovery, mostRecovery)
	}
	d.set(&t.out, &t.Load, max(sprung, (least-free)/ease, 0))
}

// solveGrip finds the force along the ground: what makes the tyre roll, or if
// that is more than friction gives, what friction gives against the slip.
func (t *tyre) solveGrip(d *driver) {
	limit := float64(t.friction * t.Load)
	if !(limit > 0) {
		d.set(&t.ahead, &t.Traction, 0)
		d.set(&t.aside, &t.Side, 0)
		t.Skid = 0
		return
	}
	forward := d.speed(&t.ahead) - float64(t.ease*t.Traction)
	sideways := d.speed(&t.aside) - float64(t.ease*t.Side)
	// The tyre slips at give times its force. Newton's method finds the least
	// give at which that force is within the limit.
	var traction, side, give float64
	for range 8 {
		var easeAhead float64
		traction, easeAhead = t.tractionFor(forward, t.ease+give)
		easeAside := t.ease + give + t.creep/t.Load
		side = -sideways / easeAside
		squared := float64(traction*traction) + float64(side*side)
		excess := math.Sqrt(squared) / limit
		if excess <= 1 && (give == 0 || !(excess > 0)) {
			break
		}
		give = max(give+(excess-1)*squared/(traction*traction/easeAhead+side*side/easeAside), 0)
		if traction, side = traction/excess, side/excess; math.Abs(excess-1) < 1e-6 {
			break
		}
	}
	t.Skid = give * limit
	d.set(&t.ahead, &t.Traction, traction)
	d.set(&t.aside, &t.Side, side)
}

// tractionFor returns the force at which the rim keeps pace with a ground speed
// of free + ease*force, and the ease of the two together.
func (t *tyre) tractionFor(free, ease float64) (force, jointEase float64) {
	locked := -free / ease
	rim := t.driven - float64(t.rimEase*locked)
	if math.Abs(rim) <= t.braking {
		return locked, ease
	}
	return (t.driven - math.Copysign(t.braking, rim) - free) / (ease + t.rimEase), ease + t.rimEase
}

// roll turns the wheel through the step.
func (t *tyre) roll(d *driver) {
	if t.ground == nil {
		t.Skid = 0
	}
	rim := t.driven - float64(t.rimEase*t.Traction)
	spin := clamp((rim-clamp(rim, -t.braking, t.braking))/t.Radius, -1e12, 1e12)
	t.Angle = math.Remainder(t.Angle+float64((t.Spin+spin)*d.dt/2), 2*math.Pi)
	t.Spin = spin
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
