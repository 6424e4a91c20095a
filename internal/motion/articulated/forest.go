// Package articulated states trees of bodies by their joints' own coordinates, of which a hinge or a
// slider has one and a floating root six. So no joint can open, and only what is left needs solving.
//
// Everything is in world axes, and measured from one point near the bodies. The masses are found by
// the composite rigid body method, and the forces by Newton and Euler's.
package articulated

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/table"
)

// Kind says how a link moves on its parent.
type Kind uint8

const (
	// Floating has the velocity of its centre and then its spin for rates.
	Floating Kind = iota
	// Hinge has an angle.
	Hinge
	// Slider has an offset.
	Slider
)

// Ground is the parent of a root.
const Ground = -1

// Mount is one side of a joint. It is measured from a link's centre of mass in its own axes, or for
// the ground from the origin. X of the frame is the axis.
type Mount struct {
	Anchor geom.Vec3
	Frame  geom.Quat
}

// Link is a body and the joint that carries it.
type Link struct {
	Mass *geom.MassProperties
	// Acceleration and Torque are what its surroundings do to it.
	Acceleration, Torque geom.Vec3
	// Mounts are on the parent, and on the link. Sign is -1 if the joint measures from the link to its parent.
	Mounts [2]Mount
	Sign   float64
	// Position is that of its joint, and Start the pose of a floating link's centre.
	Position float64
	Start    geom.Pose

	// Place gives these, and the frame, whose position is the centre of mass.
	Rotation    geom.Quat
	Frame       form.Frame
	Axis, Pivot geom.Vec3
	// Move gives these.
	Velocity, Spin geom.Vec3
	// First is the number of its first coordinate.
	First int32

	parent, last int32
	kind         Kind
	weighed
}

// Forest is some trees. It keeps its memory from one use to the next.
type Forest struct {
	// Links come after their parents.
	Links       []Link
	coordinates []coordinate
	// chains lists, for each coordinate, those that carry it, from the root down to itself. A
	// row of the mass matrix is zero elsewhere, and has its numbers at the same places of masses.
	chains []int32
	masses []float64
}

// coordinate is one way to move, which at a unit rate gives a spin, and a velocity at the origin.
type coordinate struct {
	spin, velocity geom.Vec3
	first, end     int32 // its chain
}

// Reset leaves no links.
func (f *Forest) Reset() {
	f.Links, f.coordinates, f.chains = f.Links[:0], f.coordinates[:0], f.chains[:0]
}

// Size returns the number of coordinates.
func (f *Forest) Size() int { return len(f.coordinates) }

// Add appends a link for the caller to describe. The pointer lasts until the next is added.
func (f *Forest) Add(parent int32, kind Kind) *Link {
	table.Resize(&f.Links, len(f.Links)+1)
	l, above, count := &f.Links[len(f.Links)-1], coordinate{}, 1
	if l.parent, l.kind, l.First = parent, kind, int32(len(f.coordinates)); parent != Ground {
		above = f.coordinates[f.Links[parent].last]
	}
	if kind == Floating {
		count = 6
	}
	for range count {
		first := int32(len(f.chains))
		l.last = int32(len(f.coordinates))
		f.chains = append(append(f.chains, f.chains[above.first:above.end]...), l.last)
		above = coordinate{first: first, end: int32(len(f.chains))}
		f.coordinates = append(f.coordinates, above)
	}
	return l
}

func vectorAt(rates []float64, first int32) geom.Vec3 {
	return geom.Vec3{X: rates[first], Y: rates[first+1], Z: rates[first+2]}
}

// Place puts the links where some rates take them in a time.
func (f *Forest) Place(rates []float64, time float64) {
	for i := range f.Links {
		l := &f.Links[i]
		if l.kind == Floating {
			l.Rotation = body.Normalized(geom.QuatFromRotationVector(vectorAt(rates, l.First+3).Scale(time)).Mul(l.Start.Rotation))
			l.Frame.SetRotation(l.Rotation)
			l.Frame.Position = l.Start.Position.AddScaled(vectorAt(rates, l.First), time)
			continue
		}
		q, pivot := l.Mounts[0].Frame, l.Mounts[0].Anchor
		if l.parent != Ground {
			parent := &f.Links[l.parent]
			q, pivot = parent.Rotation.Mul(q), parent.Frame.Rotate(pivot).Add(parent.Frame.Position)
		}
		l.Axis = AxisOf(q).Scale(l.Sign)
		if position := l.Position + float64(rates[l.First]*time); l.kind == Slider {
			pivot = pivot.AddScaled(l.Axis, position)
		} else {
			sine, cosine := fmath.SinCos(float64(l.Sign * position / 2))
			q = q.Mul(geom.Quat{X: sine, W: cosine})
		}
		l.Rotation, l.Pivot = q.Mul(l.Mounts[1].Frame.Inverse()), pivot
		l.Frame.SetRotation(l.Rotation)
		l.Frame.Position = pivot.Sub(l.Frame.Rotate(l.Mounts[1].Anchor))
	}
}

// AxisOf returns where a rotation takes X.
func AxisOf(q geom.Quat) geom.Vec3 {
	return geom.Vec3{X: 0.5 - float64(q.Y*q.Y) - float64(q.Z*q.Z), Y: float64(q.X*q.Y) + float64(q.W*q.Z), Z: float64(q.X*q.Z) - float64(q.W*q.Y)}.Scale(2)
}

// Advance is Place for good.
func (f *Forest) Advance(rates []float64, time float64) {
	f.Place(rates, time)
	for i := range f.Links {
		if l := &f.Links[i]; l.kind == Floating {
			l.Start = geom.Pose{Position: l.Frame.Position, Rotation: l.Rotation}
		} else {
			l.Position += float64(rates[l.First] * time)
		}
	}
}

// Move gives the links, as they are placed, the velocities of some rates.
func (f *Forest) Move(rates []float64) {
	for i := range f.Links {
		l := &f.Links[i]
		if l.kind == Floating {
			l.Velocity, l.Spin = vectorAt(rates, l.First), vectorAt(rates, l.First+3)
			continue
		}
		var velocity, spin geom.Vec3
		if l.parent != Ground {
			parent := &f.Links[l.parent]
			velocity, spin = parent.Velocity.Add(parent.Spin.Cross(l.Frame.Position.Sub(parent.Frame.Position))), parent.Spin
		}
		if own := l.Axis.Scale(rates[l.First]); l.kind == Slider {
			l.Velocity, l.Spin = velocity.Add(own), spin
		} else {
			l.Velocity, l.Spin = velocity.Add(own.Cross(l.Frame.Position.Sub(l.Pivot))), spin.Add(own)
		}
	}
}
