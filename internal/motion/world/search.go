package world

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/broad"
)

// AppendNear appends the slots of the bodies whose enlarged boxes touch box, in
// rising order. Between steps, such a box holds the body and its expected motion.
func (w *World) AppendNear(dst []int32, box geom.Box) []int32 {
	rounded, first := broad.Enclosing(box), len(dst)
	dst = w.trees[staticTree].AppendOverlaps(w.trees[movingTree].AppendOverlaps(dst, &rounded), &rounded)
	slices.Sort(dst[first:])
	return dst
}

// Search is broad.Tree.Search over all bodies. Break ties by slot.
func (w *World) Search(probe *broad.Probe, visit func(slot int32)) {
	w.trees[staticTree].Search(probe, visit)
	w.trees[movingTree].Search(probe, visit)
}
