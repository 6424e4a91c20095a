package multibody

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/kernel"
)

// InverseDynamics sets the forces that give some accelerations. Each list has one state after another.
func (t *Tree) InverseDynamics(forces, q, v, a []float64) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	n := len(t.Ranges)
	for first := 0; first*n < len(q); first += width {
		g := groupAt(first, len(q)/n, n)
		t.move(w, &g, q, v, a)
		gatherForces(t.steps.inward, w.joints, w.placed, w.motions)
		for c := range w.joints {
			g.store(forces, c, &w.joints[c].force)
		}
	}
}

// move finds what each body's motion takes, and clears the joints' forces. The accelerations may be nil.
func (t *Tree) move(w *workspace, g *group, q, v, a []float64) {
	for c := range w.joints {
		joint := &w.joints[c]
		g.load(&joint.position, q, c)
		g.load(&joint.velocity, v, c)
		if joint.acceleration, joint.force = (kernel.Doubles{}), (kernel.Doubles{}); a != nil {
			g.load(&joint.acceleration, a, c)
		}
	}
	placeBodies(t.steps.outward, w.joints, w.placed)
	moveBodies(t.steps.outward, w.joints, w.placed, w.motions)
}

// ForwardDynamics sets the accelerations that some forces give. It returns the first state in which a joint moves no mass, or -1.
func (t *Tree) ForwardDynamics(a, q, v, forces []float64) (singular int) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	n := len(t.Ranges)
	for first := 0; first*n < len(q); first += width {
		g := groupAt(first, len(q)/n, n)
		if t.move(w, &g, q, v, nil); len(t.Bodies)-1 > n {
			t.solveCoupled(w, &g, a, q, forces)
			continue
		}
		for c := range w.joints {
			g.load(&w.joints[c].force, forces, c)
		}
		weighBodies(t.steps.outward, w.placed, w.inertias)
		articulateBodies(t.steps.inward, w.joints, w.placed, w.motions, w.inertias)
		accelerateBodies(t.steps.outward, w.joints, w.placed, w.inertias)
		for c := range w.joints {
			g.store(a, c, &w.joints[c].acceleration)
		}
	}
	if i := slices.IndexFunc(a, func(x float64) bool { return x-x != 0 }); i >= 0 {
		return i / n
	}
	return -1
}

// solveCoupled goes by the mass matrix, since mimic joints tie the tree's branches together.
func (t *Tree) solveCoupled(w *workspace, g *group, a, q, forces []float64) {
	n := len(t.Ranges)
	w.matrix = slices.Grow(w.matrix[:0], n*n)[:n*n]
	gatherForces(t.steps.inward, w.joints, w.placed, w.motions)
	for lane, start := range g {
		if lane > 0 && start == g[lane-1] {
			break
		}
		t.massMatrix(w, w.matrix, q[start:])
		own := a[start:][:n]
		for c := range own {
			own[c] = forces[start+c] - w.joints[c].force[lane]
		}
		if !solveSymmetric(w.matrix, own) {
			own[0] = math.NaN()
		}
	}
}

// MassMatrix sets the rows of the matrix that takes accelerations to forces.
func (t *Tree) MassMatrix(rows, q []float64) {
	w := t.borrow()
	defer t.workspaces.Put(w)
	t.massMatrix(w, rows, q)
}

// massMatrix is the composite-rigid-body algorithm.
func (t *Tree) massMatrix(w *workspace, rows, q []float64) {
	n := len(t.Ranges)
	t.Place(w.frames, q)
	w.composites = w.composites[:0]
	for i := range t.Bodies {
		w.composites = append(w.composites, t.Bodies[i].placedMass(&w.frames[i]))
	}
	clear(rows)
	for i := len(t.Bodies) - 1; i > 0; i-- {
		b, all := &t.Bodies[i], &w.composites[i]
		twist := b.twistAt(&w.frames[i], all.Center)
		force, torque := twist.Linear.Scale(all.Mass), all.Inertia.MulVec(twist.Angular)
		for _, k := range t.chains[i] {
			above := &t.Bodies[k]
			twist = above.twistAt(&w.frames[k], all.Center)
			entry := twist.Linear.Dot(force) + twist.Angular.Dot(torque)
			if rows[b.Coordinate*n+above.Coordinate] += entry; k != i {
				rows[above.Coordinate*n+b.Coordinate] += entry
			}
		}
		absorb(&w.composites[b.Parent], all)
	}
}

// absorb is [geom.MassProperties.Add] in a fraction of the time: two centres add the inertia of their reduced mass.
func absorb(sum, part *geom.MassProperties) {
	share, arm := 1.0, part.Center.Sub(sum.Center)
	if sum.Mass > 0 {
		share = part.Mass / (sum.Mass + part.Mass)
	}
	moment := arm.Scale(share * sum.Mass)
	i, other, square := &sum.Inertia, &part.Inertia, moment.Dot(arm)
	i.X, i.Y, i.Z = i.X.Add(other.X).AddScaled(moment, -arm.X), i.Y.Add(other.Y).AddScaled(moment, -arm.Y), i.Z.Add(other.Z).AddScaled(moment, -arm.Z)
	i.X.X, i.Y.Y, i.Z.Z = i.X.X+square, i.Y.Y+square, i.Z.Z+square
	sum.Mass, sum.Center = sum.Mass+part.Mass, sum.Center.AddScaled(arm, share)
}
