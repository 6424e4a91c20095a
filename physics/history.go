package physics

import (
	"sync"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/shape"
)

// History is where a world's bodies were in its last ticks. A tick is a value of [World.Steps].
// It answers queries about the past, and lets a part of the world be stepped again from there.
type History struct {
	world *World
	// frames is a ring, by tick.
	frames     []frame
	prediction *predictor
}

// frame is a world at one tick, without its contacts.
type frame struct {
	motion     world.Snapshot
	recorded   bool
	extensions []savedExtension
	// corrections are what predictions have since made of some bodies' extensions, oldest first.
	corrections []correction

	indexing sync.Mutex
	past     body.Past
}

// MaxHistory is the most ticks that a [History] keeps.
const MaxHistory = 1 << 16

// NewHistory returns an empty history that keeps the present and a number of ticks before it, from 0 to [MaxHistory].
// Each takes about half a kilobyte for a body that is awake, and little for the rest.
func NewHistory(w *World, ticks int) *History {
	return &History{world: w, frames: make([]frame, min(max(ticks, 0), MaxHistory)+1)}
}

// Record notes the world as it is, under its tick. Call it after every step, and again if you then change the world.
func (h *History) Record() {
	f := h.ring(h.world.Steps())
	h.world.core.SaveMotion(&f.motion)
	f.extensions = h.world.appendSavedExtensions(f.extensions[:0], isTaker)
	clear(f.corrections)
	f.corrections = f.corrections[:0]
	f.recorded = true
	if f.past.Outdate(); h.prediction != nil {
		h.prediction.part.Outdate()
	}
}

func (h *History) ring(tick uint64) *frame { return &h.frames[tick%uint64(len(h.frames))] }

// frame returns that of a tick, or nil. Those after the present are left over from before a restore.
func (h *History) frame(tick uint64) *frame {
	if f := h.ring(tick); f.recorded && f.motion.Steps() == tick && tick <= h.world.Steps() {
		return f
	}
	return nil
}

// Past is a world's bodies as they were at a tick, for judging a shot as its player saw it. Its queries are those of
// [World], and any number of goroutines may make them between steps. Once its tick has left the history, they panic.
//
// A body that has been removed since is found, and offered to [Filter.Accept], by a stale handle that still has its [Body.ID].
type Past struct {
	history *History
	tick    uint64
}

// At returns the world at a tick, or false if that was not recorded or is no longer kept.
func (h *History) At(tick uint64) (Past, bool) { return Past{h, tick}, h.frame(tick) != nil }

func (p Past) frame() *frame {
	f := p.history.frame(p.tick)
	if f == nil {
		panic("physics: the history does not have the tick of this Past")
	}
	return f
}

func (p Past) scope() scope {
	f, w := p.frame(), p.history.world
	f.indexing.Lock()
	defer f.indexing.Unlock()
	if !f.past.Fresh() {
		f.past.Index(&w.core.Bodies, f.motion.Bodies(), 0, 0)
		f.past.Tidy()
	}
	return scope{w, &f.past}
}

// Steps returns the tick.
func (p Past) Steps() uint64 { return p.tick }

// Pose returns where a body was, or false if it did not exist.
func (p Past) Pose(b Body) (geom.Pose, bool) {
	if b.world != p.history.world {
		return geom.Pose{}, false
	}
	row := b.world.core.Bodies.FindIn(p.frame().motion.Bodies(), b.ref.ID)
	if row == nil || row.Ref != b.ref {
		return geom.Pose{}, false
	}
	return row.Pose(), true
}

// Raycast is [World.Raycast].
func (p Past) Raycast(ray geom.Ray, limit float64, filter *Filter) (RayHit, bool) {
	return p.scope().raycast(ray, limit, filter)
}

// AppendRayHits is [World.AppendRayHits].
func (p Past) AppendRayHits(dst []RayHit, ray geom.Ray, limit float64, filter *Filter) []RayHit {
	return p.scope().appendRayHits(dst, ray, limit, filter)
}

// Sweep is [World.Sweep].
func (p Past) Sweep(s *shape.Shape, pose geom.Pose, displacement geom.Vec3, filter *Filter) (ShapeHit, bool) {
	return p.scope().sweep(s, pose, displacement, filter)
}

// Nearest is [World.Nearest].
func (p Past) Nearest(s *shape.Shape, pose geom.Pose, limit float64, filter *Filter) (ShapeHit, bool) {
	return p.scope().nearest(s, pose, limit, filter)
}

// AppendOverlaps is [World.AppendOverlaps].
func (p Past) AppendOverlaps(dst []Body, s *shape.Shape, pose geom.Pose, filter *Filter) []Body {
	return p.scope().appendOverlaps(dst, s, pose, filter)
}

// AppendInBox is [World.AppendInBox].
func (p Past) AppendInBox(dst []Body, box geom.Box, filter *Filter) []Body {
	return p.scope().appendInBox(dst, box, filter)
}
