package rig

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/query"
)

// clearance is the gap, as a share of the size, within which parts of a pose count as meeting.
const clearance = 0.01

// collidingPairs lists the parts that collide with each other while the figure is limp.
func (r *Ragdoll) collidingPairs() (pairs [][2]int) {
	for b := range r.Parts {
		for a := range b {
			if a != r.Parts[b].Parent && !slices.Contains(r.Ignore, [2]int{a, b}) {
				pairs = append(pairs, [2]int{a, b})
			}
		}
	}
	return pairs
}

// pairs returns those of collidingPairs. It lists them on first use, since most figures never follow anything.
func (f *Figure) pairs() [][2]int {
	if f.colliding == nil {
		f.colliding = append([][2]int{}, f.ragdoll.collidingPairs()...)
	}
	return f.colliding
}

// passes reports whether both parts of a pair are there, and whether they pass through each other.
func (f *Figure) passes(pair [2]int) (there, passing bool) {
	a, b := f.bodies[pair[0]], f.bodies[pair[1]]
	if !a.Valid() || !b.Valid() {
		return false, false
	}
	core := f.core()
	return true, core.Ignored.Has(core.Bodies.SlotOf(uint64(a.ID())), core.Bodies.SlotOf(uint64(b.ID())))
}

// letPass keeps parts from colliding that meet in f.poses, if those are being followed. A hull is fatter than its
// skin, so an animator's arm often goes through the hull of a hip. They collide again once they have come apart.
func (f *Figure) letPass(following bool) {
	for _, pair := range f.pairs() {
		there, passing := f.passes(pair)
		if !there {
			continue
		}
		a, b := f.bodies[pair[0]], f.bodies[pair[1]]
		needed := following && f.meet(pair, f.poses[pair[0]], f.poses[pair[1]], float64(clearance*f.size))
		if needed != passing && (needed || !f.meet(pair, a.Pose(), b.Pose(), 0)) {
			_ = f.world.Ignore(a, b, needed) // Both are there.
		}
	}
}

func (f *Figure) meet(pair [2]int, poseA, poseB geom.Pose, margin float64) bool {
	a, b := form.Open((*form.Sealed)(f.ragdoll.Parts[pair[0]].Shape)), form.Open((*form.Sealed)(f.ragdoll.Parts[pair[1]].Shape))
	if poseA.Apply(a.Mass.Center).Dist(poseB.Apply(b.Mass.Center)) > a.OuterRadius+b.OuterRadius+margin {
		return false
	}
	f.between = form.FrameOf(poseB.RelativeTo(poseA))
	var gap query.Result
	return query.Distance(a, b, &f.between, margin, &gap)
}
