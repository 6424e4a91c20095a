package body

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/tuning"
)

const (
	movingTree = iota
	staticTree
)

func (s *Store) treeOf(slot int32) *broad.Tree {
	if s.All[slot].Motion == Static {
		return &s.trees[staticTree]
	}
	return &s.trees[movingTree]
}

// Predict forecasts a body's next step. If its box does not hold that, it gives it a new
// one and returns true; the caller then calls Rebox. Threads may predict different bodies at once.
func (s *Store) Predict(slot int32, gravity geom.Vec3, dt float64) bool {
	b := &s.All[slot]
	velocity := b.Velocity
	if b.Motion == Dynamic && s.Awake.Has(slot) {
		acceleration := b.Force.Scale(b.InverseMass)
		if !b.held { // otherwise something probably bears its weight
			acceleration = acceleration.AddScaled(gravity, b.GravityScale)
		}
		velocity = velocity.AddScaled(acceleration, dt/2)
	}
	b.Move, b.Swing = velocity.Scale(dt), b.SwingIn(dt)
	motion := b.Move.Len() + b.Swing
	if s.Reaches[slot] = b.Travel + motion; s.Reaches[slot] <= b.boxDue {
		return false
	}

	tight := b.Form.CloseBounds(&b.Frame)
	if b.Motion == Dynamic {
		tight = tight.Grown(tuning.ContactMargin(b.Size))
	}
	needed, box := swept(tight, b.Move).Grown(b.Swing), s.Boxes[slot].Exact()
	spare := fmath.Clamp(float64(b.OuterRadius/8), 0.01, 0.1)
	if b.Motion == Static {
		spare = 0
	}
	// A box left over from fast motion would keep needless pairs alive.
	loose := box.Size().Sub(needed.Size()).MaxComponent() > float64(4*spare)+float64(4*motion)
	fresh := loose || !box.ContainsBox(needed)
	if fresh {
		const stepsAhead = 2.5
		s.Boxes[slot] = broad.Enclosing(swept(tight, b.Move.Scale(stepsAhead)).Grown(b.Swing + spare))
		box = s.Boxes[slot].Exact()
	}
	b.boxDue = b.Travel + tight.Min.Sub(box.Min).Min(box.Max.Sub(tight.Max)).MinComponent()
	return fresh
}

// SwingIn bounds how far the body's spin moves its outline in a time.
func (b *Body) SwingIn(time float64) float64 {
	return float64(fmath.Clamp(b.OutlineSpin(b.Spin).Len()*time, 0, 2) * b.TurnRadius)
}

func swept(box geom.Box, move geom.Vec3) geom.Box {
	return geom.Box{Min: box.Min.Add(move.Min(geom.Vec3{})), Max: box.Max.Add(move.Max(geom.Vec3{}))}
}

// Rebox puts a body's new box in its tree.
func (s *Store) Rebox(slot int32) {
	s.treeOf(slot).Set(slot, &s.Boxes[slot])
	s.Reboxed.Add(slot)
	s.Slots.Touch(slot)
	s.treeEdits++
}

// Displace renews the forecast of a body that was moved by other means than a step.
func (s *Store) Displace(slot int32, gravity geom.Vec3, dt float64) {
	b := &s.All[slot]
	s.Slots.Touch(slot)
	if b.LastMove, b.boxDue = Single(geom.Vec3{}), -1; s.Predict(slot, gravity, dt) {
		s.Rebox(slot)
	}
}

// BoxAfresh is Displace for a body that may have no box yet.
func (s *Store) BoxAfresh(slot int32, gravity geom.Vec3, dt float64) {
	s.Boxes[slot] = broad.Enclosing(geom.EmptyBox())
	s.Displace(slot, gravity, dt)
}

// Outruns reports whether a body may leave its box if it travels a distance from where it is.
func (b *Body) Outruns(travel float64) bool { return b.Travel+travel > b.boxDue }

// Widen makes a body's box hold a path that it was not expected to take, and reports whether it had to.
func (s *Store) Widen(slot int32, path geom.Box) bool {
	box := s.Boxes[slot].Exact()
	if box.ContainsBox(path) || !path.Min.IsFinite() || !path.Max.IsFinite() {
		return false
	}
	s.Boxes[slot], s.All[slot].boxDue = broad.Enclosing(box.Union(path)), -1
	s.Rebox(slot)
	return true
}

// Tidy keeps the trees quick after boxes have changed.
func (s *Store) Tidy() {
	s.trees[movingTree].Tidy()
	s.trees[staticTree].Tidy()
}

// AppendOverlaps appends the bodies whose boxes touch a box, in no fixed order.
func (s *Store) AppendOverlaps(dst []int32, box *broad.Box, staticToo bool) []int32 {
	if dst = s.trees[movingTree].AppendOverlaps(dst, box); staticToo {
		dst = s.trees[staticTree].AppendOverlaps(dst, box)
	}
	return dst
}

// AppendNear appends the bodies whose boxes touch box, in rising order.
func (s *Store) AppendNear(dst []int32, box geom.Box) []int32 {
	rounded, first := broad.Enclosing(box), len(dst)
	dst = s.AppendOverlaps(dst, &rounded, true)
	slices.Sort(dst[first:])
	return dst
}

// AppendApproaching appends, in rising order, the bodies that are in box or may enter it in a
// step. Unlike AppendNear it does not depend on how their enlarged boxes happen to lie.
func (s *Store) AppendApproaching(dst []int32, box geom.Box, gravity geom.Vec3, dt float64) []int32 {
	first := len(dst)
	// The box of a body that was changed since the last step does not hold its motion yet.
	dst = s.Stirred.AppendTo(s.AppendNear(dst, box))
	near := slices.DeleteFunc(dst[first:], func(slot int32) bool {
		b := &s.All[slot]
		path := b.Form.Bounds(&b.Frame)
		if s.Awake.Has(slot) {
			if path = swept(path, b.Velocity.Scale(dt)).Grown(b.SwingIn(dt)); b.Motion == Dynamic {
				path = swept(path, gravity.Scale(b.GravityScale).AddScaled(b.Force, b.InverseMass).Scale(dt*dt))
			}
		}
		return !path.Overlaps(box)
	})
	slices.Sort(near)
	return dst[:first+len(slices.Compact(near))]
}

// Search is broad.Tree.Search over all bodies. Break ties by slot.
func (s *Store) Search(probe *broad.Probe, visit func(slot int32)) {
	s.trees[staticTree].Search(probe, visit)
	s.trees[movingTree].Search(probe, visit)
}
