package multibody

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/collision/form"
)

// width is how many states a kernel takes at once. One state costs it as much, which is still no more than scalar code would take.
const width = kernel.DoubleLanes

// steps are the bodies as the kernels want them, without the root.
type steps struct{ outward, inward []step }

// lanes is the kernels' part of a workspace.
type lanes struct {
	joints   []jointLanes
	placed   []frameLanes
	motions  []motionLanes
	inertias []inertiaLanes
}

func splat(x float64) kernel.Doubles { return kernel.Doubles{x, x, x, x} }

func splatVec3(v geom.Vec3) kernel.DoubleVec3s {
	return kernel.DoubleVec3s{X: splat(v.X), Y: splat(v.Y), Z: splat(v.Z)}
}

func splatRows(m geom.Mat3) [3]kernel.DoubleVec3s {
	return [3]kernel.DoubleVec3s{splatVec3(m.X), splatVec3(m.Y), splatVec3(m.Z)}
}

func (t *Tree) newSteps() steps {
	n := len(t.Bodies) - 1
	all := kernel.Grow[step](nil, 2*n)
	for i, b := range t.Bodies[1:] {
		inertia := &b.Mass.Inertia
		all[i] = step{
			rotation: splatRows(b.Placement.Rotation), origin: splatVec3(b.Placement.Position), ratio: splat(b.Ratio), offset: splat(b.Offset), turns: splat(1),
			mass: splat(b.Mass.Mass), center: splatVec3(b.Mass.Center),
			inertia: kernel.DoubleSym3s{XX: splat(inertia.X.X), XY: splat(inertia.X.Y), XZ: splat(inertia.X.Z), YY: splat(inertia.Y.Y), YZ: splat(inertia.Y.Z), ZZ: splat(inertia.Z.Z)},
			body:    int32(i + 1), parent: int32(b.Parent), coordinate: int32(b.Coordinate),
		}
		if b.Slides {
			all[i].turns, all[i].slides = splat(0), splat(1)
		}
	}
	copy(all[n:], all)
	slices.Reverse(all[n:])
	return steps{all[:n], all[n:]}
}

func (t *Tree) newLanes() lanes {
	n := len(t.Bodies)
	l := lanes{kernel.Grow[jointLanes](nil, len(t.Ranges)), kernel.Grow[frameLanes](nil, n), kernel.Grow[motionLanes](nil, n), kernel.Grow[inertiaLanes](nil, n)}
	// A root that accelerates upwards stands for gravity.
	l.placed[0].rotation, l.motions[0].linear = splatRows(geom.IdentityMat3()), splatVec3(t.Gravity.Neg())
	return l
}

// A group is the states that are in the lanes, each as where it starts in a list of states. A last group that is short repeats its last.
type group [width]int

func groupAt(first, count, n int) (g group) {
	for lane := range g {
		g[lane] = min(first+lane, count-1) * n
	}
	return g
}

func (g *group) load(to *kernel.Doubles, states []float64, coordinate int) {
	to[0], to[1], to[2], to[3] = states[g[0]+coordinate], states[g[1]+coordinate], states[g[2]+coordinate], states[g[3]+coordinate]
}

func (g *group) store(states []float64, coordinate int, from *kernel.Doubles) {
	states[g[0]+coordinate], states[g[1]+coordinate], states[g[2]+coordinate], states[g[3]+coordinate] = from[0], from[1], from[2], from[3]
}

func laneOf(v *kernel.DoubleVec3s, lane int) geom.Vec3 {
	return geom.Vec3{X: v.X[lane], Y: v.Y[lane], Z: v.Z[lane]}
}

// LinkPoses sets the pose of one link in each of many states.
func (t *Tree) LinkPoses(poses []geom.Pose, link int, states []float64) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	l := &t.Links[link]
	chain, offset := t.chains[l.Body], PoseOf(&l.Frame)
	var frame form.Frame
	for first := 0; first < len(poses); first += width {
		g := groupAt(first, len(poses), len(t.Ranges))
		for _, i := range chain {
			c := t.Bodies[i].Coordinate
			g.load(&w.joints[c].position, states, c)
		}
		for rest := chain; len(rest) > 0; { // A run of bodies that are numbered in turn takes one call.
			run := 1
			for run < len(rest) && rest[run] == rest[0]+run {
				run++
			}
			placeBodies(t.steps.outward[rest[0]-1:][:run], w.joints, w.placed)
			rest = rest[run:]
		}
		for lane, placed := 0, &w.placed[l.Body]; lane < min(width, len(poses)-first); lane++ {
			m := &frame.Rotation
			m.X, m.Y, m.Z = laneOf(&placed.rotation[0], lane), laneOf(&placed.rotation[1], lane), laneOf(&placed.rotation[2], lane)
			pose := &poses[first+lane]
			pose.Position = frame.Rotate(offset.Position).Add(laneOf(&placed.position, lane))
			setRotation(&pose.Rotation, m, &offset.Rotation)
		}
	}
}
