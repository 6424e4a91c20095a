package world

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Body is a rigid body. Other packages read it, and change it through the World.
type Body struct {
	// Traits is nil in a free slot.
	*Traits
	// Center is the centre of mass, which is what moves; Frame places the form.
	Center   geom.Vec3
	Rotation geom.Quat
	forecast
	Frame form.Frame
	// Velocity is that of Center.
	Velocity, Spin geom.Vec3
	// Momentum is the angular momentum. A free body keeps it, and its Spin follows.
	Momentum geom.Vec3
	// Force and Torque act through the next step.
	Force, Torque geom.Vec3
	// lastMove is how far Center went in the last step.
	lastMove geom.Vec3
	Ref
	UserData uint64
	Name     string
	_        [24]byte // fills seven cache lines
}

// forecast is what a body remembers to save work in later steps.
type forecast struct {
	// move and swing are how far the centre, and the outline about it, should go in the next step.
	move  geom.Vec3
	swing float64
	// travel adds up how far any point of the outline can have gone.
	travel float64
	// boxDue is the travel up to which the body surely stays in its box.
	boxDue float64
	// idle is how long it has been still.
	idle float64
	// load is the most that a constraint on it worked when islands were last reviewed.
	load float32
	// strain is a fading memory of the loads that lasted, and of those that were expected.
	strain float32
	// ease is the share of their stiffness that its constraints still do without.
	ease float32
	// island is the burden of its island at the last review.
	island burden
	// held says that it had a constraint in the last step.
	held bool
}

// bodyLinks is what the serial parts of a step need of a body, kept compact.
type bodyLinks struct {
	// row is its place in the solver's tables while it is awake, and otherwise 0.
	row                      int32
	patchColors, jointColors uint32
	// constraints counts its patches and joints.
	constraints int32
	// firstPair and firstJoint start lists of ends; see end.
	firstPair, firstJoint end
	staticPairs           int32
	// level is how often its island's substeps are doubled.
	level   uint8
	dynamic bool
}

// end is twice the slot of a pair or a joint, plus 0 for its side A or 1 for B.
type end int32

func (e end) slot() int32 { return int32(e >> 1) }
func (e end) side() int   { return int(e & 1) }

// Held reports whether the body had a contact or a joint in the last step.
func (b *Body) Held() bool { return b.held }

// Pose returns the pose of the form.
func (b *Body) Pose() geom.Pose { return geom.Pose{Position: b.Frame.Position, Rotation: b.Rotation} }

// place puts the form at a pose, whose rotation has length one.
func (b *Body) place(pose geom.Pose) {
	b.Rotation, b.Frame = pose.Rotation, form.FrameOf(pose)
	b.Center = b.Frame.Apply(b.Mass.Center)
}

// centerAt is place for the centre of mass.
func (b *Body) centerAt(center geom.Vec3, rotation geom.Quat) {
	b.Center, b.Rotation = center, rotation
	b.Frame.SetRotation(rotation)
	b.Frame.Position = center.Sub(b.Frame.Rotate(b.Mass.Center))
}

// setVelocities keeps what the kind of motion and the locked axes allow.
func (b *Body) setVelocities(velocity, spin geom.Vec3) {
	if b.Motion == Static {
		velocity, spin = geom.Vec3{}, geom.Vec3{}
	} else if b.Locked != 0 {
		velocity, spin = velocity.Mul(freeAxes(b.Locked)), spin.Mul(freeAxes(b.Locked>>3))
	}
	b.Velocity, b.Spin = velocity, spin
	b.Momentum = b.Frame.Rotate(mulVec(&b.Mass.Inertia, b.Frame.Unrotate(spin)))
}

// VelocityAt returns the velocity of the body's matter at a point.
func (b *Body) VelocityAt(point geom.Vec3) geom.Vec3 {
	return b.Velocity.Add(b.Spin.Cross(point.Sub(b.Center)))
}

// InverseMasses returns the inverse mass along each world axis.
func (b *Body) InverseMasses() geom.Vec3 { return freeAxes(b.Locked).Scale(b.InverseMass) }

// InverseInertia returns the spin that an angular impulse gives, in world axes.
func (b *Body) InverseInertia() (inverse geom.Mat3) {
	b.findInverseInertia(&inverse)
	return inverse
}

func (b *Body) findInverseInertia(out *geom.Mat3) {
	switch locked := b.Locked & lockedTurns; {
	case b.Motion != Dynamic || locked == lockedTurns:
		*out = geom.Mat3{}
	case locked == 0 && b.isotropic:
		*out = b.inverseInertia
	case locked == 0:
		turnTensor(out, &b.inverseInertia, &b.Frame.Rotation)
	default: // Invert the part that is free, with the locked part stood in for by its trace.
		var inertia geom.Mat3
		turnTensor(&inertia, &b.Mass.Inertia, &b.Frame.Rotation)
		free := geom.DiagonalMat3(freeAxes(b.Locked >> 3))
		inverse, _ := free.Mul(inertia).Mul(free).Add(geom.IdentityMat3().Sub(free).Scale(inertia.Trace())).Inverse()
		*out = free.Mul(inverse).Mul(free)
	}
}

func mulVec(m *geom.Mat3, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)}
}

// turnTensor gives a symmetric tensor in the outer axes of a rotation.
func turnTensor(out, tensor, rotation *geom.Mat3) {
	x, y, z := mulVec(tensor, rotation.X), mulVec(tensor, rotation.Y), mulVec(tensor, rotation.Z)
	xy, xz, yz := x.Dot(rotation.Y), x.Dot(rotation.Z), y.Dot(rotation.Z)
	out.X = geom.Vec3{X: x.Dot(rotation.X), Y: xy, Z: xz}
	out.Y = geom.Vec3{X: xy, Y: y.Dot(rotation.Y), Z: yz}
	out.Z = geom.Vec3{X: xz, Y: yz, Z: z.Dot(rotation.Z)}
}
