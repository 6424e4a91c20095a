package main

import "github.com/scree3d/scree/internal/base/kernel/gen"

// inertiaLanes is how a body and all beyond it resist an acceleration.
type inertiaLanes struct {
	turning gen.Sym3    `doc:"the torque for an angular acceleration"`
	mixed   [3]gen.Vec3 `doc:"the torque for a linear one"`
	moving  gen.Sym3    `doc:"the force for a linear one"`

	free                gen.Value `doc:"the joint's acceleration if its parent had no more"`
	byAngular, byLinear gen.Vec3  `doc:"what the parent's take from that"`
	angular, linear     gen.Vec3  `doc:"the accelerations that the joints' own add"`
}

// symmetric makes a matrix from a formula for its upper triangle.
func symmetric(entry func(i, j int) gen.Value) gen.Sym3 {
	return gen.Sym3{XX: entry(0, 0), XY: entry(0, 1), XZ: entry(0, 2), YY: entry(1, 1), YZ: entry(1, 2), ZZ: entry(2, 2)}
}

func rowsOf(m gen.Sym3) [3]gen.Vec3 {
	return [3]gen.Vec3{{X: m.XX, Y: m.XY, Z: m.XZ}, {X: m.XY, Y: m.YY, Z: m.YZ}, {X: m.XZ, Y: m.YZ, Z: m.ZZ}}
}

func weighBodies(k *gen.Kernel) {
	s := gen.Batches[step](k, "steps")
	rotation, own := gen.Picked[frameLanes](k, "frames").At(s.body).rotation, gen.Picked[inertiaLanes](k, "inertias").At(s.body)
	center := rotate(rotation, s.center)
	moment, zero := center.Scale(s.mass), gen.Const(0)
	gen.Store(&own.mixed, [3]gen.Vec3{{X: zero, Y: moment.Z.Neg(), Z: moment.Y}, {X: moment.Z, Y: zero, Z: moment.X.Neg()}, {X: moment.Y.Neg(), Y: moment.X, Z: zero}})
	gen.Store(&own.moving, gen.Sym3{XX: s.mass, XY: zero, XZ: zero, YY: s.mass, YZ: zero, ZZ: s.mass})
	gen.Store(&own.turning, symmetric(func(i, j int) gen.Value {
		entry := s.inertia.Apply(rotation[i]).Dot(rotation[j]).Sub(at(moment, i).Mul(at(center, j)))
		if i == j {
			return entry.Add(moment.Dot(center))
		}
		return entry
	}))
}

func articulateBodies(k *gen.Kernel) {
	s, joints := gen.Batches[step](k, "steps"), gen.Picked[jointLanes](k, "joints")
	frame, motions, inertias := gen.Picked[frameLanes](k, "frames").At(s.body), gen.Picked[motionLanes](k, "motions"), gen.Picked[inertiaLanes](k, "inertias")
	own, parent, motion, axis, arm := inertias.At(s.body), inertias.At(s.parent), motions.At(s.body), column(frame.rotation, 2), frame.arm

	// The wrench that accelerates the joint alone, and the mass that it feels. One that is only rounding makes the answer not finite.
	turn, slide := axis.Scale(s.turns), axis.Scale(s.slides)
	torque, force := own.turning.Apply(turn).Add(rotate(own.mixed, slide)), unrotate(own.mixed, turn).Add(own.moving.Apply(slide))
	trace := func(m gen.Sym3) gen.Value { return m.XX.Add(m.YY).Add(m.ZZ) }
	mass, scale := turn.Dot(torque).Add(slide.Dot(force)), trace(own.turning).Mul(s.turns).Add(trace(own.moving).Mul(s.slides))
	inverse := gen.Const(1).Div(mass.Where(mass.Greater(scale.Mul(gen.Const64(1e-14)))))
	gen.Store(&own.free, joints.At(s.coordinate).force.Sub(turn.Dot(motion.torque)).Sub(slide.Dot(motion.force)).Mul(inverse))
	gen.Store(&own.byAngular, torque.Scale(inverse))
	gen.Store(&own.byLinear, force.Scale(inverse))
	motions.At(s.parent).bear(arm, motion.torque.AddScaled(torque, own.free), motion.force.AddScaled(force, own.free))

	// What the joint does not give way to passes to the parent, about whose origin it is then taken.
	moving := symmetric(func(i, j int) gen.Value {
		return at(rowsOf(own.moving)[i], j).Sub(at(force, i).Mul(at(own.byLinear, j)))
	})
	gen.Store(&parent.moving, parent.moving.Add(moving))
	var mixed, shifted, added [3]gen.Vec3
	for i, row := range rowsOf(moving) {
		mixed[i], added[i] = own.mixed[i].SubScaled(own.byLinear, at(torque, i)), arm.Cross(row)
	}
	for i := range mixed {
		shifted[i] = mixed[i].Add(column(added, i))
		gen.Store(&parent.mixed[i], parent.mixed[i].Add(shifted[i]))
	}
	gen.Store(&parent.turning, parent.turning.Add(symmetric(func(i, j int) gen.Value {
		return at(rowsOf(own.turning)[i], j).Sub(at(torque, i).Mul(at(own.byAngular, j))).Sub(at(mixed[i].Cross(arm), j)).Add(at(arm.Cross(shifted[j]), i))
	})))
}

func accelerateBodies(k *gen.Kernel) {
	s, joints := gen.Batches[step](k, "steps"), gen.Picked[jointLanes](k, "joints")
	frame, inertias := gen.Picked[frameLanes](k, "frames").At(s.body), gen.Picked[inertiaLanes](k, "inertias")
	own, parent, axis := inertias.At(s.body), inertias.At(s.parent), column(frame.rotation, 2)
	linear := parent.linear.Add(parent.angular.Cross(frame.arm))
	acceleration := own.free.Sub(own.byAngular.Dot(parent.angular)).Sub(own.byLinear.Dot(linear))
	gen.Store(&joints.At(s.coordinate).acceleration, acceleration)
	gen.Store(&own.angular, parent.angular.AddScaled(axis, acceleration.Mul(s.turns)))
	gen.Store(&own.linear, linear.AddScaled(axis, acceleration.Mul(s.slides)))
}
