package world

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
)

// motionFrom returns a body's expected step, as seen from a point near it.
func (b *Body) motionFrom(origin geom.Vec3, dt float64) query.Motion {
	m := query.Motion{Pose: geom.Pose{Position: b.Frame.Position.Sub(origin), Rotation: b.Rotation}, Center: b.Mass.Center, Displacement: b.move}
	if b.swing > 0 {
		m.Rotation = b.Spin.Scale(min(dt, math.Pi/b.Spin.Len()))
	}
	return m
}

// appendImpact sweeps a fast pair, and appends the patches that it will have when it
// meets, with gaps that close at that very moment. Its patches so far start at first.
func (e *encounter) appendImpact(worker *worker, first int, dt float64) {
	a, b := e.a, e.b
	motionA, motionB := a.motionFrom(b.Center, dt), b.motionFrom(b.Center, dt)
	present := len(worker.patches)
	options := query.SweepOptions{Tolerance: min(e.margin, e.size) / 8}
	if present > first { // what it already slides on must not hide what lies ahead
		options.Target = -4 * options.Tolerance
	}
	var impact query.Impact
	if !query.Sweep(a.Form, b.Form, &motionA, &motionB, &options, &impact) {
		return
	}
	t := impact.Time
	frameA, frameB := form.FrameOf(motionA.At(t)), form.FrameOf(motionB.At(t))
	relative, moved := frameB.RelativeTo(&frameA), b.move.Sub(a.move).Scale(t)
	offset, turnA, turnB := e.offset.Add(moved), motionA.Rotation.Scale(t), motionB.Rotation.Scale(t)
	worker.found = worker.narrow.AppendPatches(worker.found[:0], a.Form, b.Form, &relative, e.margin, &e.pair.cache)
	for i := range worker.found {
		var p freshPatch
		e.describe(&p, &worker.found[i], &frameA, offset)
		normal := vec64(p.Normal)
		const sameWay = 0.995
		if slices.ContainsFunc(worker.patches[first:present], func(old freshPatch) bool { return vec64(old.Normal).Dot(normal) > sameWay }) {
			continue
		}
		p.windBack(moved, turnA, turnB, 0) // on a curved path, a point can seem to come from behind the surface
		worker.patches = append(worker.patches, p)
	}
}
