package query

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/gjk"
)

const (
	// roughShare is how much of the distance an advance uses. A rough distance is far quicker to find.
	roughShare = 0.7
	// mostWindows bounds the spells of a sweep in which triangles are swept.
	mostWindows = 4096
)

// A windowedSweep advances a mesh, and another or a convex form, by their distance while they are apart. Where
// they are near, it takes short windows of time, and sweeps just the pieces that may meet in each.
type windowedSweep struct {
	options SweepOptions
	// reach is the gap beyond which nothing happens, and speed bounds how fast any gap closes.
	reach, speed float64
	// hint is the last direction that parted them, in the mesh's frame.
	hint  geom.Vec3
	limit float64
	found bool
}

func sweepInWindows(a, b *mover, options SweepOptions, reach, limit float64, out *Impact) bool {
	s := windowedSweep{options: options, reach: reach, speed: min(a.speedOf(b), b.speedOf(a)), limit: limit}
	stride := triangleSize(a.form)
	if b.form.Surface != nil {
		stride = min(stride, triangleSize(b.form))
	}
	stride = max(stride, s.speed/mostWindows)
	for time := 0.0; time <= s.limit && s.speed > 0; {
		if room := s.roomAt(a, b, time, float64(stride/8), float64(s.speed*(s.limit-time))+stride); room > 0 {
			time += room / s.speed
			continue
		}
		end := time + min(stride/s.speed, 2)
		s.sweepWindow(a, b, time, min(end, s.limit), out)
		time = end
	}
	return s.found
}

// triangleSize is about that of a mesh's triangles.
func triangleSize(f *form.Form) float64 { return f.Size / math.Sqrt(float64(len(f.Surface.Triangles))) }

// speedOf bounds the speed of any point of other's core, as seen by one who rides on m.
func (m *mover) speedOf(other *mover) float64 {
	between, velocity := other.pivot.Sub(m.pivot), other.displacement.Sub(m.displacement)
	first, last := velocity.Sub(m.rotation.Cross(between)), velocity.Sub(m.rotation.Cross(between.Add(velocity)))
	return max(first.Len(), last.Len()) + float64(other.rotation.Dist(m.rotation)*other.lever())
}

// see sets a frame to other's at a time, as m sees it.
func (m *mover) see(frame *form.Frame, other *mover, time float64) {
	var room [2]form.Frame
	frame.SetRelative(other.at(time, &room[1]), m.at(time, &room[0]))
}

// pieceOf returns a convex form itself, or else the scratch that takes a mesh's triangles.
func pieceOf(f, triangle *form.Form) *form.Form {
	if f.Convex() {
		return f
	}
	return triangle
}

// eachNear sets a pair to each triangle of a, with any of b, that may be within a reach, which visit then gives anew.
func (s *windowedSweep) eachNear(pair *trianglePair, a, b *form.Form, bInA *form.Frame, reach float64, visit func(item, other int32) float64) {
	if !b.Convex() {
		eachNearPair(a.Surface, b.Surface, bInA, reach, s.hint, func(item, other int32) (float64, geom.Vec3) {
			pair.set(a.Surface, b.Surface, item, other)
			reach := visit(item, other)
			return reach, s.hint
		})
		return
	}
	low := lowestAlong(b, bInA, s.hint)
	a.Surface.Tree.Nearest(b.Bounds(bInA), reach, func(item int32) float64 {
		if low-a.Surface.Height(item, s.hint) <= reach {
			pair.first.SetTriangle(a.Surface.Corners(item))
			reach = visit(item, 0)
			low = lowestAlong(b, bInA, s.hint)
		}
		return reach
	})
}

// lowestAlong returns the least height of a convex form along a direction of length one or zero.
func lowestAlong(f *form.Form, frame *form.Frame, dir geom.Vec3) float64 {
	own := frame.Unrotate(dir)
	return f.CoreSupport(own.Neg()).Dot(own) + frame.Position.Dot(dir) - f.Radius
}

// roomAt returns a gap, up to the most that matters, that the forms have beyond reach; or 0 if that may be under the least that does.
func (s *windowedSweep) roomAt(a, b *mover, time, least, most float64) float64 {
	var bInA form.Frame
	var pair trianglePair
	var r gjk.Result
	a.see(&bInA, b, time)
	room, second := most, pieceOf(b.form, &pair.second)
	s.eachNear(&pair, a.form, b.form, &bInA, s.reach+room, func(_, _ int32) float64 {
		if gjk.Distance(&pair.first, second, &bInA, s.reach+room/roughShare, s.hint, &r) {
			s.hint, room = r.Normal, float64(roughShare*(r.Distance-s.reach))
		}
		if room < least {
			room = 0
			return -1
		}
		return s.reach + room
	})
	return room
}

// sweepWindow sweeps the pieces that may come within reach between two times. An impact lowers the limit.
func (s *windowedSweep) sweepWindow(a, b *mover, from, to float64, out *Impact) {
	var frames [3]form.Frame
	for i, time := range [3]float64{from, float64((from + to) / 2), to} {
		a.see(&frames[i], b, time)
	}
	travel, clearance := s.reach+float64(s.speed*(to-from)/2), s.reach+float64(a.bendOf(b)*(to-from)*(to-from)/8)
	var pair trianglePair
	first, second := *a, *b
	first.form, first.ofSurface = &pair.first, true
	second.form, second.ofSurface = pieceOf(b.form, &pair.second), !b.form.Convex()
	parts := func(normal geom.Vec3) bool {
		least := pair.first.CoreSupport(normal).Dot(normal) + clearance
		return lowestAlong(second.form, &frames[2], normal) > least && lowestAlong(second.form, &frames[0], normal) > least
	}
	var r gjk.Result
	var impact Impact
	s.eachNear(&pair, a.form, b.form, &frames[1], travel, func(item, other int32) float64 {
		mayMeet := !parts(s.hint) && gjk.Distance(first.form, second.form, &frames[1], travel, s.hint, &r) && !parts(r.Normal)
		if mayMeet && sweepConvex(&first, &second, s.options, s.limit, &impact) && (!s.found || impact.Time < s.limit || lowerParts(item, other, out.PartA, out.PartB)) {
			impact.PartA, impact.PartB = item, other
			if *out, s.found, s.limit = impact, true, impact.Time; impact.Time < to { // Only what comes sooner matters now.
				a.see(&frames[2], b, max(impact.Time, from))
			}
		}
		return travel
	})
}
