package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/query"
	"github.com/scree3d/scree/internal/motion/broad"
)

// A body that strays from its forecast is swept once more, against its walls: the bodies
// that cannot give way, and those that are this many times as large.
const wallRatio = 2

// steadyTurn is the most radians in a step for which a body's start and end tell its path.
const steadyTurn = 1

// A stray is a body whose stride waits until its walls have taken theirs.
type stray struct {
	slot int32
	stride
}

// strays reports whether a stride is so unlike the forecast that the sweeps before the
// solver do not vouch for it: the body was knocked aside, or turned too far.
func (b *Body) strays(s *stride) bool {
	return !b.NoContinuous && (b.held || s.turn > steadyTurn) && 2*(s.move.Dist(b.move)+float64(s.turn*b.turnRadius)) > b.size
}

// findWalls lists the walls near a stride in the worker's list, and reports whether any of them is not static.
// It reads nothing that another body's stride changes.
func (w *World) findWalls(worker *worker, slot int32, s *stride) (moving bool) {
	b := &w.bodies[slot]
	box := broad.Enclosing(b.Form.Bounds(&b.Frame).Grown(s.move.Len() + float64(min(s.turn, 2)*b.turnRadius)))
	near := w.trees[movingTree].AppendOverlaps(w.trees[staticTree].AppendOverlaps(worker.near[:0], &box), &box)
	worker.near = slices.DeleteFunc(near, func(other int32) bool {
		wall := w.bodies[other].Traits
		if wall.Motion == Dynamic && !(wall.outerRadius > wallRatio*b.outerRadius) || wall.Sensor || wall.NoContinuous || !w.MayCollide(slot, other) {
			return true
		}
		moving = moving || wall.Motion != Static
		return false
	})
	slices.Sort(worker.near)
	return moving
}

// moveStrays takes the largest first, as they may be walls to the others.
func (w *World) moveStrays() {
	own := w.workers[0]
	for _, worker := range w.workers[1:] {
		own.strays, worker.strays = append(own.strays, worker.strays...), worker.strays[:0]
	}
	slices.SortFunc(own.strays, func(a, b stray) int {
		return cmp.Or(cmp.Compare(w.bodies[b.slot].outerRadius, w.bodies[a.slot].outerRadius), cmp.Compare(a.slot, b.slot))
	})
	for i := range own.strays {
		s := &own.strays[i]
		w.findWalls(own, s.slot, &s.stride)
		w.stopAtWalls(&w.bodies[s.slot], &s.stride, own.near)
		w.finishStride(own, s.slot, &s.stride)
	}
	own.strays = own.strays[:0]
}

// stopAtWalls cuts a stride short where it would sink a body halfway into a wall.
// The body keeps its velocity, for the contacts of the next step to deal with.
func (w *World) stopAtWalls(b *Body, s *stride, walls []int32) {
	if len(walls) == 0 {
		return
	}
	path := query.Motion{Pose: geom.Pose{Position: b.Frame.Position.Sub(b.Center), Rotation: b.Rotation}, Center: b.Mass.Center, Displacement: s.move}
	spin := s.spin
	if !b.held { // that of a free body suits the rotation that it would end with
		spin = b.Spin
	}
	// Done is the share of the step before the path, and span the share that it covers.
	done, span, whirls := 0.0, 1.0, s.turn > steadyTurn && b.turnRadius > 0
	if whirls { // The shortest way to its new rotation may be against its spin. One whole turn shows every side of it.
		span = min(1, wholeTurn/s.turn)
		path.Displacement, path.Rotation = s.move.Scale(span), spin.Unit().Scale(span*s.turn)
	} else if b.turnRadius > 0 {
		path.Rotation = turnBetween(b.Rotation, s.rotation)
	}
	impact, carry := w.firstWall(b, &path, done, span, walls)
	if whirls && impact.Time == 1 {
		end := path.At(1)
		done, span = span, 1-span
		path = query.Motion{Pose: end, Center: b.Mass.Center, Displacement: s.move.Scale(span), Rotation: turnBetween(end.Rotation, s.rotation)}
		impact, carry = w.firstWall(b, &path, done, span, walls)
	}
	if impact.Time == 1 {
		return
	}

	// From there it slides without turning, so that it keeps up with what it is joined to.
	if b.turnRadius > 0 {
		s.rotation, s.spin, s.momentum = path.At(impact.Time).Rotation, spin, geom.Vec3{}
	}
	done += float64(span * impact.Time)
	wanted, ground, rest := s.move, carry.Scale(1/w.dt), s.move.Scale(1-done)
	s.move = wanted.Scale(done)
	const mostSlides = 2
	for slide := 0; slide < mostSlides && impact.Time < 1; slide++ {
		out := carry.Scale(1 - done).Sub(rest).Dot(impact.Normal)
		if whirls { // or it would have no room to turn in the next step either
			out += max(-impact.Distance, 0)
		}
		path = query.Motion{Pose: path.At(impact.Time), Displacement: rest.AddScaled(impact.Normal, max(out, 0))}
		impact, carry = w.firstWall(b, &path, done, 1-done, walls)
		s.move, rest = s.move.AddScaled(path.Displacement, impact.Time), path.Displacement.Scale(1-impact.Time)
		done += float64((1 - done) * impact.Time)
	}
	b.repay(s, w.Gravity.Scale(b.GravityScale).Dot(wanted.Sub(s.move)), ground)
}

func turnBetween(from, to geom.Quat) geom.Vec3 { return to.Mul(from.Inverse()).RotationVector() }

// repay takes back the energy, for each kilogram, of a fall that a wall has cut short.
// Otherwise a body that is stopped in every step would gain speed for ever.
func (b *Body) repay(s *stride, owed float64, ground geom.Vec3) {
	velocity, spin := s.velocity.Sub(ground), b.Frame.Unrotate(s.spin)
	energy := (velocity.LenSq() + float64(spin.Dot(mulVec(&b.Mass.Inertia, spin))*b.InverseMass)) / 2
	if owed > 0 && energy > 0 {
		kept := math.Sqrt(max(0, 1-owed/energy))
		s.velocity, s.spin, s.momentum = ground.AddScaled(velocity, kept), s.spin.Scale(kept), s.momentum.Scale(kept)
	}
}

// firstWall sweeps along a path that is measured from the centre of mass, and covers a span of
// the step after the share that is done. A free one gives the time 1. Carry is how far the wall
// moved in the whole step.
//
// A wall has taken its stride, so the path starts where the wall would have carried the body.
func (w *World) firstWall(b *Body, path *query.Motion, done, span float64, walls []int32) (first query.Impact, carry geom.Vec3) {
	first.Time = 1
	options := query.SweepOptions{Target: -b.size / 2, Tolerance: b.size / 8}
	for _, slot := range walls {
		wall, seen := &w.bodies[slot], *path
		var moved geom.Vec3
		if w.awake.has(slot) {
			turn, from := geom.QuatFromRotationVector(wall.Spin.Scale(w.dt)), b.Center.Sub(wall.Center).Add(wall.lastMove)
			moved = wall.lastMove.Add(turn.Rotate(from).Sub(from))
			seen.Pose.Position, seen.Displacement = seen.Pose.Position.AddScaled(moved, 1-done), seen.Displacement.AddScaled(moved, -span)
		}
		still := query.Motion{Pose: geom.Pose{Position: wall.Frame.Position.Sub(b.Center), Rotation: wall.Rotation}}
		var impact query.Impact
		if query.Sweep(wall.Form, b.Form, &still, &seen, &options, &impact) && impact.Time < first.Time {
			first, carry = impact, moved
		}
	}
	return first, carry
}
