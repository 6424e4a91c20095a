package world

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/solver"
)

// A blow that has to pass through a light body takes many substeps to be stopped, and the impulses
// that build up meanwhile then act as a spring. Contacts without restitution do no work, so whatever
// an island has gained from them is error. Scaling all its impulses by one factor takes that back,
// and keeps momentum and each contact's friction in proportion.
const (
	// mostRebounding bodies are near enough to each other for one factor to suit them all.
	mostRebounding = 24
	// leastRebound is the speed that is worth taking back.
	leastRebound = 0.02
	// Over mostRestitution, the error is no larger than the bounce that would go with it.
	mostRestitution = 0.2
)

// rebounds is scratch memory for dampRebounds.
type rebounds struct {
	seen   bitset
	island []int32
	// restitution is the most in the island.
	restitution float64
	free        []twist
	// kept is the share of their impulses that the damped bodies keep, by slot.
	damped bitset
	kept   []float32
}

// twist is a velocity and a spin.
type twist struct{ linear, angular geom.Vec3 }

// dampRebounds runs between the solver and moveBodies, on the islands that were jolted.
func (w *World) dampRebounds() {
	r, looked := &w.rebounds, false
	for _, outcome := range w.solver.Outcomes {
		link := &w.patchLinks[outcome.Item]
		if outcome.Jolted && w.links[link.a].dynamic && w.bodies[link.b].island.constraints <= 4*mostRebounding && !r.seen.has(link.b) {
			if looked = true; w.gatherPassiveIsland(link.b) {
				w.dampIsland()
			}
		}
	}
	if !looked {
		return
	}
	for i := range w.solver.Outcomes {
		outcome := &w.solver.Outcomes[i]
		if slot := w.patchLinks[outcome.Item].b; r.damped.has(slot) {
			outcome.Impulse *= r.kept[slot]
		}
	}
	clear(r.seen)
	clear(r.damped)
}

// gatherPassiveIsland lists a body's island, and reports whether it is small and has nothing that may do work on it.
func (w *World) gatherPassiveIsland(from int32) bool {
	r := &w.rebounds
	r.island, r.restitution = append(r.island[:0], from), 0
	r.seen.add(from)
	for i := 0; i < len(r.island); i++ {
		slot := r.island[i]
		if i == mostRebounding || w.links[slot].firstJoint != 0 {
			return false
		}
		for e := range w.pairEnds(slot) {
			other := w.pairRings[e.slot()][e.side()].other
			for at := range w.patchesOf(e.slot()) {
				if p := &w.patches[at]; p.Restitution > mostRestitution || p.Surface != (solver.Patch{}).Surface {
					return false
				}
				r.restitution = max(r.restitution, float64(w.patches[at].Restitution))
				switch {
				case w.links[other].dynamic != w.awake.has(other): // a kinematic body is awake while it moves
					return false
				case !w.links[other].dynamic || slices.Contains(r.island, other):
				case r.seen.has(other): // from a look at this island that gave up
					return false
				default:
					r.island = append(r.island, other)
					r.seen.add(other)
				}
			}
		}
	}
	slices.Sort(r.island)
	return true
}

func (w *World) dampIsland() {
	r := &w.rebounds
	r.free = r.free[:0]
	// Work is the impulses times the final velocities, and size the impulses times what they changed.
	var work, size, mass float64
	for _, slot := range r.island {
		b, end, free := &w.bodies[slot], &w.solver.Velocities[w.links[slot].row], w.freeTwist(slot)
		linear, angular := vec64(end.Linear).Sub(free.linear), vec64(end.Angular).Sub(free.angular)
		impulse, moment := linear.Scale(b.Mass.Mass), b.Frame.Rotate(mulVec(&b.Mass.Inertia, b.Frame.Unrotate(angular)))
		work += impulse.Dot(vec64(end.Linear)) + moment.Dot(vec64(end.Angular))
		size += impulse.Dot(linear) + moment.Dot(angular)
		mass, r.free = mass+b.Mass.Mass, append(r.free, free)
	}
	kept := max(0, (1-work/size)*(1+r.restitution))
	if !(kept < 1 && (1-kept)*(1-kept)*size > leastRebound*leastRebound*mass) {
		return
	}
	for i, slot := range r.island {
		end := &w.solver.Velocities[w.links[slot].row]
		end.Linear, end.Angular = vec32(r.free[i].linear.Lerp(vec64(end.Linear), kept)), vec32(r.free[i].angular.Lerp(vec64(end.Angular), kept))
		extend(&r.kept, slot)
		r.kept[slot] = float32(kept)
		r.damped.add(slot)
		for e := range w.pairEnds(slot) {
			for at := range w.patchesOf(e.slot()) {
				if e.side() == 1 {
					blendPatch(&w.patches[at], &solver.Patch{}, kept)
				}
			}
		}
	}
}

// freeTwist returns how a body would have ended the step without its constraints.
func (w *World) freeTwist(slot int32) twist {
	b, link := &w.bodies[slot], &w.links[slot]
	push, substeps := &w.solver.Pushes[link.row], w.Substeps<<link.level
	free, h := twist{b.Velocity, b.Spin}, w.dt/float64(substeps)
	for range substeps {
		free.linear = free.linear.AddScaled(vec64(push.Linear), h).Scale(float64(push.LinearKept))
		free.angular = free.angular.AddScaled(vec64(push.Angular), h).Scale(float64(push.AngularKept))
	}
	return free
}
