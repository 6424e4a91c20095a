package elastic

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// A Proxy stands for a rigid body, which has already taken the step.
//
// Impulses handed over once a step are unstable between a light vertex and a
// heavy body. So a dynamic proxy retraces its body's path in the soft bodies'
// substeps, and is pushed off it by them. The path already includes last step's
// force from those bodies, which is taken out again here: at rest the two
// cancel, and the rigid solver has seen the true load.
type Proxy struct {
	ID      uint64
	Form    *form.Form
	Dynamic bool
	NoSleep bool
	// Start and End are poses of the shape's origin, and Center is in its frame.
	Start, End geom.Pose
	Center     geom.Vec3

	StartVelocity, StartSpin geom.Vec3
	Velocity, Spin           geom.Vec3
	// Acceleration and SpinAcceleration are what it would have had if it touched no rigid body.
	Acceleration, SpinAcceleration geom.Vec3

	Mass        float64
	InverseMass geom.Vec3 // along each axis
	// InverseInertia is how pushes turn it, and OwnInverseInertia how the rigid solver did.
	InverseInertia, OwnInverseInertia geom.Mat3
	Jointed                           bool
	// Rolls says that it is a ball with no tie, which is the same however far it turns.
	Rolls           bool
	Friction        float64
	SurfaceVelocity geom.Vec3 // in world axes

	// Pushed says that the step changed End, Velocity and Spin.
	Pushed bool

	frame         form.Frame
	center        geom.Vec3
	shift, turn   geom.Vec3 // of the centre and about it, from Start to End
	travel        float64   // the furthest that any of its points goes
	linear        retrace
	angular       retrace
	duration      float64 // of a substep
	mostSpin      float64
	force, torque geom.Vec3 // to be taken out of the path
	felt          bool      // it has been pushed, in this step or the last
	group         int
	listed, held  bool
	firstRow      int32 // in the direct or the implicit system
	touched       bool  // in the latter
}

// A Link joins a soft body to a rigid one nearby.
type Link struct {
	Proxy *Proxy
	// Collides is false for a body that is only held.
	Collides bool
	// Force and Torque are on the rigid body: before a step those that it was
	// given for that step, and afterwards the mean of what it really felt.
	Force, Torque geom.Vec3

	moment, angularMoment geom.Vec3 // the sums of the pushes, as mass times distance
	duration              float64   // of a substep
}

// A retrace follows a position or a rotation vector through the substeps.
type retrace struct {
	offset geom.Vec3
	stride geom.Vec3 // in this substep
	kick   geom.Vec3 // added to the stride in each
	drift  geom.Vec3 // the part of the stride that is not velocity

	// Other rigid bodies gave the kick this much along a unit direction. They would not have pushed
	// a body that was already getting away, so it lapses once the stride that way is over the plan's.
	support          float64
	way              geom.Vec3
	planned, gaining float64   // the plan's stride that way, and what a substep adds
	final            float64   // the same, in the last substep
	pushed           geom.Vec3 // the sum of the pushes, less those that the path had in it

	// path is the offset that the rigid solver gave it, which has its own stride and kick.
	path, pathStride, pathKick geom.Vec3
}

// deviation returns how far it is off the rigid solver's path, and how much of that came in this substep.
func (r *retrace) deviation() (offset, stride geom.Vec3) {
	return r.offset.Sub(r.path), r.stride.Sub(r.pathStride)
}

// plan makes the substeps end with the given shift and velocity, less the effect of undone.
func (r *retrace) plan(shift, start, end, free, undone geom.Vec3, dt float64, substeps int) {
	n := float64(substeps)
	h := dt / n
	change := end.Sub(start)
	rest := shift.AddScaled(start, -dt).AddScaled(change, -(dt+h)/2)

	// In free flight the rest is only the error of the rigid integrator, which would feed on stiff springs.
	if square := free.LenSq(); square > 0 && rest != (geom.Vec3{}) {
		freedom := min(1, max(0, change.Dot(free)/(square*dt)))
		rest = rest.Scale(1 - float64(freedom*min(1, sqrt(square)*dt*dt/2/rest.Len())))
	}
	drift := rest.Scale(1 / n)
	*r = retrace{stride: drift.AddScaled(start, h), kick: change.Scale(h/n).AddScaled(undone, -h*h), drift: drift, pushed: undone.Scale(-h * dt)}
	r.pathStride, r.pathKick = r.stride, change.Scale(h/n)
	if support := change.AddScaled(free, -dt); support != (geom.Vec3{}) {
		r.way = support.Unit()
		r.support, r.planned, r.gaining = support.Len()*h/n, r.stride.Dot(r.way), change.Dot(r.way)*h/n
		r.final = r.planned + float64(r.gaining*n)
	}
}

func (r *retrace) advance() {
	r.stride, r.planned = r.stride.Add(r.kick), r.planned+r.gaining
	if excess := r.stride.Dot(r.way) - max(r.planned, r.final); excess > 0 {
		r.stride = r.stride.AddScaled(r.way, -min(excess, r.support))
	}
	r.pathStride = r.pathStride.Add(r.pathKick)
	r.offset, r.path = r.offset.Add(r.stride), r.path.Add(r.pathStride)
}

func (r *retrace) move(by geom.Vec3) {
	r.offset, r.stride, r.pushed = r.offset.Add(by), r.stride.Add(by), r.pushed.Add(by)
}

// velocity leaves out the drift, unless pushes have stopped it: they would otherwise turn it into a bounce.
func (r *retrace) velocity(h float64) geom.Vec3 {
	left := 1.0
	if square := r.drift.LenSq(); square > 0 {
		left = min(1, max(0, 1+r.pushed.Dot(r.drift)/square))
	}
	return r.stride.AddScaled(r.drift, -left).Scale(1 / h)
}

// Prepare works out the path from the exported fields.
func (p *Proxy) Prepare() {
	p.frame, p.center = form.FrameOf(p.Start), p.Start.Apply(p.Center)
	p.shift, p.turn = p.End.Apply(p.Center).Sub(p.center), geom.Vec3{}
	if p.Start.Rotation != p.End.Rotation {
		p.turn = p.End.Rotation.Mul(p.Start.Rotation.Inverse()).RotationVector()
	}
	arm := p.Form.OuterRadius + p.Center.Dist(p.Form.Mass.Center)
	if p.Form.Kind == form.Sphere {
		arm -= p.Form.Radius
	}
	p.travel = p.shift.Len() + float64(p.turn.Len()*max(arm, 0))
	p.Pushed, p.listed, p.held = false, false, false
}

func (p *Proxy) stationary() bool { return !p.Dynamic && p.travel == 0 }

// path returns how far the point at arm from the centre moves in the step.
func (p *Proxy) path(arm geom.Vec3) geom.Vec3 { return p.shift.Add(p.turn.Cross(arm)) }

func (p *Proxy) start(dt float64, substeps int) {
	p.duration = dt / float64(substeps)
	p.linear.plan(p.shift, p.StartVelocity, p.Velocity, p.Acceleration, p.force.Mul(p.InverseMass), dt, substeps)
	p.angular.plan(p.turn, p.StartSpin, p.Spin, p.SpinAcceleration, p.OwnInverseInertia.MulVec(p.torque), dt, substeps)
	if p.Jointed || p.held { // a joint holds on however the body moves, and a Hold lets go by itself
		p.linear.support, p.angular.support = 0, 0
	}
	// Pushes may not set it turning by more than a radian a step, where their model ends.
	if p.mostSpin = math.Inf(1); !p.Rolls {
		p.mostSpin = max(1/dt, p.StartSpin.Len())
	}
}

func (p *Proxy) advance() {
	p.linear.advance()
	p.angular.stride = shortened(p.angular.stride, p.mostSpin*p.duration)
	p.angular.advance()
}

func shortened(v geom.Vec3, most float64) geom.Vec3 {
	if square := v.LenSq(); square > most*most {
		return v.Scale(most / sqrt(square))
	}
	return v
}

// finish makes the path that was taken the proxy's own.
func (p *Proxy) finish() {
	velocity, spin := p.linear.velocity(p.duration), shortened(p.angular.velocity(p.duration), p.mostSpin)
	if !Placed(p.linear.offset) || !Placed(p.angular.offset) || !Placed(velocity) || !Placed(spin) {
		return
	}
	rotation := geom.QuatFromRotationVector(p.angular.offset.Sub(p.turn)).Mul(p.End.Rotation).Unit()
	p.shift, p.turn = p.linear.offset, p.angular.offset
	p.End = geom.Pose{Rotation: rotation, Position: p.center.Add(p.shift).Sub(rotation.Rotate(p.Center))}
	p.Velocity, p.Spin, p.Pushed = velocity, spin, true
	p.Acceleration, p.SpinAcceleration = geom.Vec3{}, geom.Vec3{}
}

// armAt returns where a point of the shape's frame is from the centre, a share of the way through the step.
func (p *Proxy) armAt(local geom.Vec3, share float64, turned geom.Vec3) geom.Vec3 {
	planned := p.turn.Scale(share)
	arm := geom.QuatFromRotationVector(planned).Rotate(p.frame.Rotate(local.Sub(p.Center)))
	return geom.QuatFromRotationVector(turned.Sub(planned)).Rotate(arm)
}

// mobility returns how far the point at arm moves along a unit direction, for a unit push that way.
func (p *Proxy) mobility(arm, direction geom.Vec3) float64 {
	lever := arm.Cross(direction)
	return direction.Dot(direction.Mul(p.InverseMass)) + lever.Dot(p.InverseInertia.MulVec(lever))
}

// response returns how far a push moves the point at arm.
func (p *Proxy) response(arm, push geom.Vec3) geom.Vec3 {
	return push.Mul(p.InverseMass).Add(p.InverseInertia.MulVec(arm.Cross(push)).Cross(arm))
}

// push moves the proxy by a mass times a distance, at arm from its centre.
func (l *Link) push(arm, moment geom.Vec3) { l.pushAndTurn(moment, arm.Cross(moment)) }

func (l *Link) pushAndTurn(moment, angular geom.Vec3) {
	p := l.Proxy
	p.felt = true
	p.linear.move(moment.Mul(p.InverseMass))
	p.angular.move(p.InverseInertia.MulVec(angular))
	l.moment, l.angularMoment = l.moment.Add(moment), l.angularMoment.Add(angular)
}

// Loaded reports whether the link carries any force.
func (l *Link) Loaded() bool { return l.Force != (geom.Vec3{}) || l.Torque != (geom.Vec3{}) }

// settle turns the step's pushes into a mean force, which replaces a share of the last.
func (l *Link) settle(dt, share float64) {
	force, torque := l.moment.Scale(1/(l.duration*dt)), l.angularMoment.Scale(1/(l.duration*dt))
	if l.Proxy.held && l.Proxy.Jointed {
		share *= l.trustedShare(force, dt)
	}
	if share < 1 {
		force, torque = l.Force.Lerp(force, share), l.Torque.Lerp(torque, share)
	}
	l.Force, l.Torque = force, torque
	if !l.Force.IsFinite() || !l.Torque.IsFinite() {
		l.Force, l.Torque = geom.Vec3{}, geom.Vec3{}
	}
}

// trustedShare returns how much of a change of load to hand to the rigid solver. The next step takes the load out of the
// path again as if joints were linear and rigid. They are not under a jolt, which would come back larger. A load that lasts gets through.
func (l *Link) trustedShare(force geom.Vec3, dt float64) float64 {
	const growth, safeTurn = 0.25, 0.05
	p := l.Proxy
	safe := safeTurn * p.Form.OuterRadius / (p.mostMobility(geom.Vec3{X: p.Form.OuterRadius}) * dt * dt)
	if most, change := safe+float64(growth*l.Force.Len()), force.Dist(l.Force); growth*change > most {
		return most / change
	}
	return growth
}

func (p *Proxy) speed() float64 { return p.Velocity.Len() + float64(p.Spin.Len()*p.Form.OuterRadius) }
