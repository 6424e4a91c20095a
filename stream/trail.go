package stream

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

// A sample is a body at a step of the server's.
type sample struct {
	step float64
	pose geom.Pose
	// velocity is that of the shape's origin.
	velocity, spin geom.Vec3
}

func sampleOf(b physics.Body, step uint64) sample {
	return sample{float64(step), b.Pose(), b.VelocityAt(b.Pose().Position), b.AngularVelocity()}
}

func (s *sample) still() bool { return s.velocity == geom.Vec3{} && s.spin == geom.Vec3{} }

// point returns where a point of the body is, and its velocity.
func (s *sample) point(local geom.Vec3) (position, velocity geom.Vec3) {
	arm := s.pose.Rotation.Rotate(local)
	return s.pose.Position.Add(arm), s.velocity.Add(s.spin.Cross(arm))
}

func (s *sample) rotationAfter(time float64) geom.Quat {
	return geom.QuatFromRotationVector(s.spin.Scale(time)).Mul(s.pose.Rotation)
}

// leapsTo reports whether the body was teleported before the next sample.
func (s *sample) leapsTo(next *sample, timestep float64) bool {
	return s.pose.Position.Dist(next.pose.Position) > float64((s.velocity.Len()+next.velocity.Len())*(next.step-s.step)*timestep)+leap
}

// A trail is a body's last samples, oldest first.
type trail []sample

const (
	// longestTrail covers the longest delay at any rate of packets that is in use.
	longestTrail = 128
	// longestGuess is for how long, in seconds, a body goes on when there is no news of it.
	longestGuess = 0.25
	// A body that is leap metres farther on than its speed explains was teleported, and is not drawn on the way.
	leap = 2
)

func stillAt(pose geom.Pose, step uint64) trail { return trail{{step: float64(step), pose: pose}} }

// add takes the newest sample. A body at rest is not sent, so one that was is taken to have stayed so up to the packet before.
func (t *trail) add(s sample, stepBefore uint64) {
	if n := len(*t); n > 0 && (*t)[n-1].step == s.step {
		*t = (*t)[:n-1]
	} else if n > 0 && (*t)[n-1].still() && (*t)[n-1].step < float64(stepBefore) && float64(stepBefore) < s.step {
		*t = append(*t, sample{step: float64(stepBefore), pose: (*t)[n-1].pose})
	}
	*t = append(slices.Delete(*t, 0, max(len(*t)-longestTrail, 0)), s)
}

// trim drops the samples that no moment from a step on needs.
func (t *trail) trim(step float64) { *t = slices.Delete(*t, 0, t.before(step)) }

// before returns the last sample that is not after a step, or else the first.
func (t trail) before(step float64) (at int) {
	for at+1 < len(t) && t[at+1].step <= step {
		at++
	}
	return at
}

func (t trail) leapsBetween(from, to, timestep float64) bool {
	first, last := t.before(from), t.before(to)
	return first < last && t[first].leapsTo(&t[last], timestep)
}

// at returns the pose at a moment. The pivot follows the cubic that meets both samples at their velocities, which is
// exact in free flight. Each rotation is carried to the moment by its own spin, so a fast wheel turns the right way.
func (t trail) at(step, timestep float64, pivot geom.Vec3) geom.Pose {
	at := t.before(step)
	a := &t[at]
	time := float64((step - a.step) * timestep)
	if time <= 0 || a.still() && at+1 == len(t) {
		return a.pose
	}
	position, velocity := a.point(pivot)
	var rotation geom.Quat
	if at+1 == len(t) {
		time = min(time, longestGuess)
		position, rotation = position.AddScaled(velocity, time), a.rotationAfter(time)
	} else {
		b := &t[at+1]
		end, endVelocity := b.point(pivot)
		length := float64((b.step - a.step) * timestep)
		if a.leapsTo(b, timestep) {
			return a.pose
		}
		share := time / length
		position = cubic(position, position.AddScaled(velocity, length/3), end.AddScaled(endVelocity, -length/3), end, share)
		rotation = a.rotationAfter(time).Slerp(b.rotationAfter(time-length), share)
	}
	return geom.Pose{Position: position.Sub(rotation.Rotate(pivot)), Rotation: rotation}
}

// cubic returns a point of a Bézier curve.
func cubic(a, b, c, d geom.Vec3, t float64) geom.Vec3 {
	a, b, c = a.Lerp(b, t), b.Lerp(c, t), c.Lerp(d, t)
	return a.Lerp(b, t).Lerp(b.Lerp(c, t), t)
}
