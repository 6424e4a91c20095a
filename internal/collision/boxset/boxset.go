// Package boxset tests an oriented box against a few others, eight at a time. It works in
// float32, and errs on the side of finding them near.
package boxset

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

//go:generate go run ./kernels

// Most is how many boxes a Set can hold.
const Most = 32

// Set is boxes in one frame. Once filled, any number of goroutines may use it.
type Set struct {
	// Boxes are measured from origin, and lie within extent of it.
	origin  geom.Vec3
	extent  float64
	count   int
	batches []boxBatch
}

// New makes room for boxes that lie round an origin.
func New(count int, origin geom.Vec3) *Set {
	s := &Set{origin: origin, batches: make([]boxBatch, (count+kernel.Lanes-1)/kernel.Lanes)}
	for i := range len(s.batches) * kernel.Lanes { // a lane that is not used is out of reach, and so ends no test late
		batch := &s.batches[i/kernel.Lanes]
		batch.half.Set(i%kernel.Lanes, kernel.Vec3{X: -1e30})
	}
	return s
}

// Add appends a box, turned and then moved.
func (s *Set) Add(box *geom.Box, rotation *geom.Mat3, position geom.Vec3) {
	var at placement
	batch, lane, half := &s.batches[s.count/kernel.Lanes], s.count%kernel.Lanes, box.Size().Scale(0.5)
	s.count, s.extent = s.count+1, max(s.extent, s.place(&at, box, rotation, position)+half.X+half.Y+half.Z)
	batch.center.Set(lane, at.center)
	batch.half.Set(lane, single(half))
	for i, axis := range at.axes {
		batch.axes[i].Set(lane, axis)
	}
}

func single(v geom.Vec3) kernel.Vec3 {
	return kernel.Vec3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

// place returns a bound on the distance from the origin to the box's centre.
func (s *Set) place(out *placement, box *geom.Box, m *geom.Mat3, position geom.Vec3) float64 {
	middle := box.Center()
	center := geom.Vec3{X: m.X.Dot(middle), Y: m.Y.Dot(middle), Z: m.Z.Dot(middle)}.Add(position.Sub(s.origin))
	out.center = single(center)
	out.axes[0] = single(geom.Vec3{X: m.X.X, Y: m.Y.X, Z: m.Z.X})
	out.axes[1] = single(geom.Vec3{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y})
	out.axes[2] = single(geom.Vec3{X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z})
	center = center.Abs()
	return center.X + center.Y + center.Z
}

// Near returns a bit for each of the set's boxes that may be within reach of another, turned and then moved.
func (s *Set) Near(box *geom.Box, rotation *geom.Mat3, position geom.Vec3, reach float64) uint32 {
	var p probe
	var verdicts [Most / kernel.Lanes]verdict
	s.size(&p, box, s.place(&p.at[0], box, rotation, position), reach)
	siftStill(s.batches, verdicts[:len(s.batches)], &p)
	return s.kept(&verdicts)
}

// NearPath is Near for a box whose every point goes straight to a second place.
func (s *Set) NearPath(box *geom.Box, rotations [2]*geom.Mat3, start, end geom.Vec3, reach float64) uint32 {
	var p probe
	var verdicts [Most / kernel.Lanes]verdict
	s.size(&p, box, s.place(&p.at[0], box, rotations[0], start)+s.place(&p.at[1], box, rotations[1], end), reach)
	siftMoving(s.batches, verdicts[:len(s.batches)], &p)
	return s.kept(&verdicts)
}

func (s *Set) size(p *probe, box *geom.Box, distance, reach float64) {
	const rounding, least = 2e-6, 1e-30
	half := box.Size().Scale(0.5)
	p.half = [3]float32{float32(half.X), float32(half.Y), float32(half.Z)}
	p.reach = float32(reach + least + float64(rounding*(reach+distance+s.extent+half.X+half.Y+half.Z)))
}

func (s *Set) kept(verdicts *[Most / kernel.Lanes]verdict) uint32 {
	apart := uint32(verdicts[0].apart | verdicts[1].apart<<8 | verdicts[2].apart<<16 | verdicts[3].apart<<24)
	return uint32(uint64(1)<<s.count-1) &^ apart
}
