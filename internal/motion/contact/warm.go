package contact

import (
	"math"

	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/solver"
)

// WarmStart hands each of an old manifold's forces to the nearest new point that faces the same way,
// which keeps the total however the points were chosen.
func WarmStart(found []Found, old *solver.Manifold) {
	total := old.Forces[0] + old.Forces[1] + old.Forces[2] + old.Forces[3]
	if !(total > 0) {
		if old.Touching != 0 {
			if heir, _ := heirOf(found, old, 0); heir != nil {
				heir.Touching = old.Touching
			}
		}
		return
	}
	for k, force := range &old.Forces {
		if !(force > 0) {
			continue
		}
		heir, point := heirOf(found, old, k)
		if heir == nil {
			return
		}
		heir.inherit(old, point, force, force/total)
	}
}

func heirOf(found []Found, old *solver.Manifold, k int) (heir *Found, point int) {
	const leastAgreement = 0.9
	// The bits of distances order as they do, and integers compare without branching.
	from, least := old.Arms[k].To, uint64(math.MaxUint64)
	for i := range found {
		f := &found[i]
		agreement := dot(f.Normal, old.Normal)
		if !(agreement >= leastAgreement) {
			continue
		}
		turned := float32((1.000001 - agreement) * dot(from, from))
		for j := range f.Arms {
			to := &f.Arms[j].To
			way := kernel.Vec3{X: to.X - from.X, Y: to.Y - from.Y, Z: to.Z - from.Z}
			distance := math.Float32bits(dot(way, way) + turned)
			if f.Gaps[j] >= solver.NoGap {
				distance = math.MaxUint32
			}
			least = min(least, uint64(distance)<<32|uint64(len(f.Arms)*i+j))
		}
	}
	if least == math.MaxUint64 {
		return nil, 0
	}
	return &found[uint32(least)/4], int(least % 4)
}

func dot(a, b kernel.Vec3) float32 { return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z) }

// inherit gives a point a force, and the manifold that force's share of the friction that went with it.
func (f *Found) inherit(old *solver.Manifold, point int, force, share float32) {
	add := func(to *kernel.Vec3, from kernel.Vec3) {
		to.X, to.Y, to.Z = to.X+float32(from.X*share), to.Y+float32(from.Y*share), to.Z+float32(from.Z*share)
	}
	if old.Touching != 0 {
		f.Touching = old.Touching
	}
	f.Forces[point], f.Twist = f.Forces[point]+force, f.Twist+float32(old.Twist*share)
	if add(&f.Grip, old.Grip); f.Rolling > 0 {
		add(&f.Roll, old.Roll)
	}
}
