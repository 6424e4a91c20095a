package query

import (
	"math/bits"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

// Motion is a steady move and turn, from time 0 to time 1.
type Motion struct {
	// Pose is where the form starts. Its rotation has length one or zero.
	Pose geom.Pose
	// Center is the point that moves in a straight line, in the form's own frame.
	Center geom.Vec3
	// Displacement and Rotation, an axis times an angle, are in world axes.
	Displacement, Rotation geom.Vec3
}

// At returns the pose at time t.
func (m *Motion) At(t float64) geom.Pose {
	pose := m.Pose
	pose.Position = pose.Position.AddScaled(m.Displacement, t)
	if t != 0 && m.Rotation != (geom.Vec3{}) {
		pose.Rotation = geom.QuatFromRotationVector(m.Rotation.Scale(t)).Mul(m.Pose.Rotation).Unit()
		pose.Position = pose.Position.Add(m.Pose.Rotation.Rotate(m.Center).Sub(pose.Rotation.Rotate(m.Center)))
	}
	return pose
}

// SweepOptions say what counts as an impact. Nil means the defaults.
type SweepOptions struct {
	// Target is the gap at which forms touch. A negative one lets them sink in.
	Target float64
	// Tolerance is how far from Target the gap at the impact may be, and how far
	// past it a form may graze without one. Zero means as little as can be told.
	Tolerance float64
}

// Impact is where a sweep ends, in the world's frame.
type Impact struct {
	Time float64
	// Distance is the signed gap then. It is well under the target only for
	// forms that started so.
	Distance       float64
	Normal         geom.Vec3 // from A to B
	PointA, PointB geom.Vec3
	PartA, PartB   int32
}

// Sweep finds the first time from 0 to 1 at which two moving forms touch and go
// on in, and reports whether there is one. Pieces that start touching or
// overlapping hit at 0 if they are going deeper, and are free to slide or leave.
// Only the surface of a mesh is met, from either side.
func Sweep(a, b *form.Form, motionA, motionB *Motion, options *SweepOptions, out *Impact) bool {
	var settings SweepOptions
	if options != nil {
		settings = *options
	}
	// Measuring from where A starts keeps the digits that a far origin would take.
	origin := motionA.Pose.Position
	var first, second mover
	first.set(a, motionA, origin)
	second.set(b, motionB, origin)
	if (!a.Convex() || !b.Convex()) && (first.turns() || second.turns()) {
		first.sag, second.sag = float64(second.bendOf(&first)/8), float64(first.bendOf(&second)/8)
	}
	if !sweep(&first, &second, settings, 1, out) {
		return false
	}
	out.PointA, out.PointB = out.PointA.Add(origin), out.PointB.Add(origin)
	return true
}

// mover is a form, or a piece of one, in motion.
type mover struct {
	form                   *form.Form
	start                  form.Frame
	pivot                  geom.Vec3 // where the centre of the turn starts
	displacement, rotation geom.Vec3
	// end is the frame at time 1, once ended is set.
	end   form.Frame
	ended bool
	// sag bounds how far any point of it strays from a straight line, as the other sees it. Only a pair that is taken apart needs it.
	sag float64
	// ofSurface says that the form is one triangle of a mesh.
	ofSurface bool
}

func (m *mover) set(f *form.Form, motion *Motion, origin geom.Vec3) {
	m.start.SetRotation(motion.Pose.Rotation)
	m.start.Position = motion.Pose.Position.Sub(origin)
	m.form, m.pivot, m.displacement, m.rotation = f, m.start.Apply(motion.Center), motion.Displacement, motion.Rotation
}

func (m *mover) turns() bool { return m.rotation != geom.Vec3{} }

// at returns the frame at a time, which it may write to room.
func (m *mover) at(t float64, room *form.Frame) *form.Frame {
	if t != 1 {
		m.place(room, t)
		return room
	}
	if !m.ended {
		m.place(&m.end, 1)
		m.ended = true
	}
	return &m.end
}

func (m *mover) place(frame *form.Frame, t float64) {
	if t == 0 || !m.turns() {
		frame.Rotation, frame.Position = m.start.Rotation, m.start.Position.AddScaled(m.displacement, t)
		return
	}
	var turn form.Frame
	turn.SetRotation(geom.QuatFromRotationVector(m.rotation.Scale(t)))
	frame.Rotation.X = m.start.Unrotate(turn.Rotation.X)
	frame.Rotation.Y = m.start.Unrotate(turn.Rotation.Y)
	frame.Rotation.Z = m.start.Unrotate(turn.Rotation.Z)
	frame.Position = turn.Rotate(m.start.Position.Sub(m.pivot)).Add(m.pivot.AddScaled(m.displacement, t))
}

func (m *mover) velocityAt(point geom.Vec3, t float64) geom.Vec3 {
	return m.displacement.Add(m.rotation.Cross(point.Sub(m.pivot.AddScaled(m.displacement, t))))
}

// lever bounds the distance from the pivot to the form's core. Its radius is left
// out, as a ball is the same however it turns.
func (m *mover) lever() float64 {
	f, pivot := m.form, m.start.ApplyInverse(m.pivot)
	if f.Kind == form.Triangle {
		return max(pivot.Dist(f.Corners[0]), pivot.Dist(f.Corners[1]), pivot.Dist(f.Corners[2]))
	}
	return max(pivot.Dist(f.Mass.Center)+f.OuterRadius-f.Radius, 0)
}

// pivotBend bounds the acceleration of other's pivot as seen by one who rides on m.
func (m *mover) pivotBend(other *mover) float64 {
	between, velocity := other.pivot.Sub(m.pivot), other.displacement.Sub(m.displacement)
	farthest := max(m.rotation.Cross(between).Len(), m.rotation.Cross(between.Add(velocity)).Len())
	return float64(m.rotation.Len()*farthest) + float64(2*m.rotation.Cross(velocity).Len())
}

// bendOf bounds the acceleration of any point of other's core, as seen by one who rides on m.
func (m *mover) bendOf(other *mover) float64 {
	spin := other.rotation.DistSq(m.rotation) + m.rotation.Cross(other.rotation).Len()
	return m.pivotBend(other) + float64(spin*other.lever())
}

// become makes m a child of its parent, which moves with it.
func (m *mover) become(parent *mover, child *form.Child) {
	m.form, m.pivot, m.displacement, m.rotation, m.ended = child.Form, parent.pivot, parent.displacement, parent.rotation, true
	m.sag = parent.sag
	m.start.SetProduct(&parent.start, &child.Frame)
	m.end.SetProduct(parent.at(1, nil), &child.Frame)
}

// sweep finds the first impact that is no later than limit.
func sweep(a, b *mover, options SweepOptions, limit float64, out *Impact) (found bool) {
	if a.form.Convex() && b.form.Convex() {
		return sweepConvex(a, b, options, limit, out)
	}
	if opensSecond(a.form, b.form) {
		if found = sweep(b, a, options, limit, out); found {
			out.Normal, out.PointA, out.PointB, out.PartA, out.PartB = out.Normal.Neg(), out.PointB, out.PointA, out.PartB, out.PartA
		}
		return found
	}

	reach := max(options.Target, 0) + options.Tolerance + float64(1e-6*min(a.form.Size, b.form.Size))
	if a.form.Surface != nil && b.form.Surface != nil {
		return sweepInWindows(a, b, options, reach, limit, out)
	}
	var way track
	if a.form.Kind == form.Compound && b.form.Surface != nil { // one look at the whole often saves one for each child
		way.set(b, a)
		if box, move := way.corridor(b, a, false); !b.form.Surface.MeetsOnPath(box.Grown(reach), move) {
			return false
		}
	}
	if way.set(a, b); a.form.Surface != nil && b.sag > max(triangleSize(a.form), b.form.Size/16) { // a corridor would take in most of the mesh
		return sweepInWindows(a, b, options, reach, limit, out)
	}
	var impact Impact
	var piece mover
	try := func(part int32) float64 {
		if !sweep(&piece, b, options, limit, &impact) {
			return limit
		}
		if impact.PartA = part; !found || impact.Time < limit || lowerParts(part, impact.PartB, out.PartA, out.PartB) {
			*out, found, limit = impact, true, impact.Time
		}
		return limit
	}
	tryChild := func(child *form.Child) float64 {
		piece.become(a, child)
		return try(child.ID)
	}
	switch parts := a.form.Parts; {
	case parts != nil && parts.Boxes != nil && b.form.Kind != form.Triangle && b.sag < b.form.Size:
		rotations := [2]*geom.Mat3{&way.start.Rotation, &way.end.Rotation}
		for near := parts.Boxes.NearPath(&b.form.Box, rotations, way.start.Position, way.end.Position, reach+b.sag); near != 0; near &= near - 1 {
			tryChild(parts.Children[bits.TrailingZeros32(near)])
		}
	case parts != nil:
		box, move := way.corridor(a, b, false)
		parts.Sweep(box.Center(), box.Grown(reach).Size().Scale(0.5), move, limit, tryChild)
	default:
		var triangle form.Form
		piece = *a
		piece.form, piece.ofSurface = &triangle, true
		box, move := way.corridor(a, b, true) // a loose box would take in many triangles
		a.form.Surface.Tree.Sweep(box.Center(), box.Grown(reach).Size().Scale(0.5), move, limit, func(item int32) float64 {
			p, q, r := a.form.Surface.Corners(item)
			if way.clears(b, p, q, r, reach) {
				return limit
			}
			triangle.SetTriangle(p, q, r)
			return try(item)
		})
	}
	return found
}
