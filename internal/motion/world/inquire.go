package world

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
)

// Body returns the body in a slot. The pointer lasts until a body is added or the world restored.
func (w *World) Body(slot int32) *body.Body { return &w.Bodies.All[slot] }

// Awake reports whether the next step moves a body.
func (w *World) Awake(slot int32) bool { return w.Bodies.Awake.Has(slot) }

// Jointed reports whether a body has a joint.
func (w *World) Jointed(slot int32) bool { return w.Joints.Edges.Degree(slot) > 0 }

// AppendApproaching appends, in rising order, the bodies that are in box or may enter it in the step that is about to run.
func (w *World) AppendApproaching(dst []int32, box geom.Box) []int32 {
	return w.Bodies.AppendApproaching(dst, box, w.Gravity, w.dt)
}

// AppendIsland appends a dynamic body, and then the others that contacts and joints
// connect it to, in no fixed order. It passes over those in seen, and adds to it.
func (w *World) AppendIsland(dst []int32, from int32, seen map[int32]bool) []int32 {
	w.Islands.Walk(from, func(slot int32) bool {
		if seen[slot] {
			return false
		}
		seen[slot], dst = true, append(dst, slot)
		return true
	})
	return dst
}
