// Kernels writes the vector kernels of package multibody. Each lane is one state of the robot, and each turn of a loop one body.
//
// Every vector is in the root's axes, and every body's are about its own origin. So passing one between
// bodies takes a cross product and no rotation, and no digits are lost far from the root.
package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// A step is one body in a pass over the tree. Its numbers are the same in all lanes.
type step struct {
	rotation      [3]gen.Vec3 `doc:"the rows of its placement"`
	origin        gen.Vec3
	ratio, offset gen.Value
	turns, slides gen.Value `doc:"one is 1, and the other 0"`
	mass          gen.Value
	center        gen.Vec3
	inertia       gen.Sym3

	body, parent, coordinate gen.Int
	_                        [5]int32
}

type jointLanes struct{ position, velocity, acceleration, force gen.Value }

type frameLanes struct {
	rotation [3]gen.Vec3
	position gen.Vec3
	arm      gen.Vec3 `doc:"from the parent's origin"`
}

type motionLanes struct {
	spin, angular, linear gen.Vec3 `doc:"the last two are accelerations"`
	force, torque         gen.Vec3 `doc:"what the motion takes"`
}

func main() {
	p := gen.NewDoublePackage("multibody")
	p.Kernel("placeBodies", "sets the frames, going outwards.", placeBodies)
	p.Kernel("moveBodies", "is the outward pass of the recursive Newton-Euler algorithm.", moveBodies)
	p.Kernel("gatherForces", "is its inward pass, which adds to the joints' forces.", gatherForces)
	p.Kernel("weighBodies", "starts each articulated inertia as that of the body alone.", weighBodies)
	p.Kernel("articulateBodies", "is the inward pass of Featherstone's articulated-body algorithm. It follows\nmoveBodies with no accelerations, so the velocities play no further part.", articulateBodies)
	p.Kernel("accelerateBodies", "is its last, outward pass.", accelerateBodies)
	p.Write("kernels")
}

func column(rows [3]gen.Vec3, axis int) gen.Vec3 {
	return gen.Vec3{X: at(rows[0], axis), Y: at(rows[1], axis), Z: at(rows[2], axis)}
}

func at(v gen.Vec3, axis int) gen.Value { return [3]gen.Value{v.X, v.Y, v.Z}[axis] }

func rotate(rows [3]gen.Vec3, v gen.Vec3) gen.Vec3 {
	return gen.Vec3{X: rows[0].Dot(v), Y: rows[1].Dot(v), Z: rows[2].Dot(v)}
}

func unrotate(rows [3]gen.Vec3, v gen.Vec3) gen.Vec3 {
	return rows[0].Scale(v.X).AddScaled(rows[1], v.Y).AddScaled(rows[2], v.Z)
}

func placeBodies(k *gen.Kernel) {
	s, joints, frames := gen.Batches[step](k, "steps"), gen.Picked[jointLanes](k, "joints"), gen.Picked[frameLanes](k, "frames")
	own, parent := frames.At(s.body), frames.At(s.parent)
	position := s.ratio.Mul(joints.At(s.coordinate).position).Add(s.offset)
	sin, cos := sinCos(position.Mul(s.turns))
	for i, row := range parent.rotation {
		r := unrotate(s.rotation, row)
		gen.Store(&own.rotation[i], gen.Vec3{X: r.X.Mul(cos).Add(r.Y.Mul(sin)), Y: r.Y.Mul(cos).Sub(r.X.Mul(sin)), Z: r.Z})
	}
	arm := rotate(parent.rotation, s.origin).AddScaled(column(own.rotation, 2), position.Mul(s.slides))
	gen.Store(&own.arm, arm)
	gen.Store(&own.position, parent.position.Add(arm))
}

func moveBodies(k *gen.Kernel) {
	s, joints := gen.Batches[step](k, "steps"), gen.Picked[jointLanes](k, "joints")
	frame, motions := gen.Picked[frameLanes](k, "frames").At(s.body), gen.Picked[motionLanes](k, "motions")
	own, parent, joint, axis := motions.At(s.body), motions.At(s.parent), joints.At(s.coordinate), column(frame.rotation, 2)

	velocity, acceleration := axis.Scale(s.ratio.Mul(joint.velocity)), axis.Scale(s.ratio.Mul(joint.acceleration))
	gen.Store(&own.spin, parent.spin.AddScaled(velocity, s.turns))
	carried := parent.spin.Cross(velocity)
	acceleration = acceleration.Add(carried)
	gen.Store(&own.angular, parent.angular.AddScaled(acceleration, s.turns))
	gen.Store(&own.linear, accelerationAt(parent, frame.arm).AddScaled(acceleration.Add(carried), s.slides))

	spin, angular := unrotate(frame.rotation, own.spin), unrotate(frame.rotation, own.angular)
	gen.Store(&own.torque, rotate(frame.rotation, s.inertia.Apply(angular).Add(spin.Cross(s.inertia.Apply(spin)))))
	center := rotate(frame.rotation, s.center)
	gen.Store(&own.force, accelerationAt(own, center).Scale(s.mass))
	gen.Store(&own.torque, own.torque.Add(center.Cross(own.force)))
}

func accelerationAt(m *motionLanes, arm gen.Vec3) gen.Vec3 {
	return m.linear.Add(m.angular.Cross(arm)).Add(m.spin.Cross(m.spin.Cross(arm)))
}

// along returns the part of a wrench that a joint bears.
func (s *step) along(axis, torque, force gen.Vec3) gen.Value {
	return axis.Dot(torque).Mul(s.turns).Add(axis.Dot(force).Mul(s.slides))
}

func (m *motionLanes) bear(arm, torque, force gen.Vec3) {
	gen.Store(&m.force, m.force.Add(force))
	gen.Store(&m.torque, m.torque.Add(torque).Add(arm.Cross(force)))
}

func gatherForces(k *gen.Kernel) {
	s, joints := gen.Batches[step](k, "steps"), gen.Picked[jointLanes](k, "joints")
	frame, motions := gen.Picked[frameLanes](k, "frames").At(s.body), gen.Picked[motionLanes](k, "motions")
	own, joint := motions.At(s.body), joints.At(s.coordinate)
	gen.Store(&joint.force, joint.force.Add(s.ratio.Mul(s.along(column(frame.rotation, 2), own.torque, own.force))))
	motions.At(s.parent).bear(frame.arm, own.torque, own.force)
}
