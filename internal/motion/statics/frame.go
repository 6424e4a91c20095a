package statics

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/disjoint"
	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/motion/table"
)

// Frame is a structure. Set the exported fields, and call Changed whenever cells, bonds or wounds have.
type Frame struct {
	// Origin is some point near it.
	Origin geom.Vec3
	// Cells starts with one for the ground, as Loads and Moves do.
	Cells []Site
	Bonds []Bond
	// Free says that it is a body in flight, whose loads balance. Its cracks are severed at once, as it can part.
	Free  bool
	Loads []Screw
	// Moves is the answer, and for a frame that is Large also the first guess.
	Moves []Screw

	// Readings has one for each bond, after Read.
	Readings []Reading

	islands disjoint.Sets
	solver  *solver
	ready   bool
	// least is a force too small to matter, for each cubic metre of a cell.
	least float64
	peaks []int32
}

// solver is what a frame can make again.
type solver struct {
	edges []edge
	grips []float64
	slips []slip

	direct    direct
	multigrid multigrid
}

// Reading is what a bond bears.
type Reading struct {
	// Load acts on its first cell, about its centre.
	Load Screw
	Stress
	// Usage is the share of what it can still bear, and fails over 1.
	Usage    float64
	pressing bool
}

// Changed says that the cells, the bonds or their wounds have.
func (f *Frame) Changed() { f.ready, f.islands = false, f.islands[:0] }

// Shed frees the memory of the solver.
func (f *Frame) Shed() { f.solver, f.ready = nil, false }

// directLoops is the most loops in a frame that is solved outright.
const directLoops = 400

// Large reports whether the frame is solved by steps, from a first guess.
func (f *Frame) Large() bool { return !solvable(len(f.Cells), len(f.Bonds), directLoops) }

// Islands groups the cells that bonds hold together. Those that the ground holds have the root 0.
func (f *Frame) Islands() disjoint.Sets {
	if len(f.islands) == 0 {
		f.islands = f.islands.Reset(len(f.Cells))
		for i := range f.Bonds {
			if b := &f.Bonds[i]; b.State != Severed {
				f.islands.Unite(b.A, b.B)
			}
		}
	}
	return f.islands
}

// whole reports whether a bond acts as a spring in every way.
func (f *Frame) whole(b *Bond) bool { return f.Free || !b.Cracked() }

// prefetchAfter asks for the section of a bond that soon follows one, as sections lie all over memory.
func (f *Frame) prefetchAfter(bond int) {
	const ahead = 12
	if bond+ahead < len(f.Bonds) {
		kernel.Prefetch(f.Bonds[bond+ahead].Section)
	}
}

func (f *Frame) prepare() {
	if f.solver == nil {
		f.solver = new(solver)
	}
	s := f.solver
	s.edges, s.grips, s.slips = s.edges[:0], s.grips[:0], s.slips[:0]
	stiffest := 1.0
	for i := range f.Bonds {
		b := &f.Bonds[i]
		if b.State == Severed {
			continue
		}
		f.prefetchAfter(i)
		at := len(s.edges)
		s.edges = append(s.edges, edge{})
		e := &s.edges[at]
		e.a, e.b = min(b.A, b.B), max(b.A, b.B)
		if shear := b.setSpring(&e.spring, f.Origin, f.whole(b)); shear < 1 {
			s.slips = append(s.slips, slip{int32(at), b.Normal, shear})
		}
		grip := b.Stiffness
		if !f.whole(b) && (b.State == Hinged || b.Open != 0 || b.Slip != 0) {
			grip = 0
		}
		s.grips = append(s.grips, grip)
		stiffest = max(stiffest, b.Stiffness)
	}
	// What nothing holds is pinned by one cell, which takes no load if the loads balance.
	islands := f.Islands()
	for cell := int32(1); int(cell) < len(f.Cells); cell++ {
		if islands.Root(cell) == cell {
			turning := stiffest * f.Cells[cell].Gyration
			pin := spring{stiffest, f.Cells[cell].At, tensor{xx: turning, yy: turning, zz: turning}}
			s.edges, s.grips = append(s.edges, edge{0, cell, pin}), append(s.grips, 0)
		}
	}
	if f.ready = true; f.Large() {
		s.multigrid.prepare(len(f.Cells), s.edges, s.grips, s.slips)
	} else {
		s.direct.factor(len(f.Cells), s.edges, s.slips)
	}
}

// Solve finds the Moves for the Loads. For a large frame it takes at most some steps, and reports whether they were enough.
func (f *Frame) Solve(most int) (steps int, done bool) {
	if !f.ready {
		f.prepare()
	}
	if f.Large() {
		return f.solver.multigrid.solve(f.Moves, f.Loads, most)
	}
	table.Resize(&f.Moves, len(f.Cells))
	f.solver.direct.solve(f.Moves, f.Loads)
	return 1, true
}

// Read sets the Readings from the Moves that Solve has just found.
func (f *Frame) Read() {
	var force, volume float64
	for i := 1; i < len(f.Cells); i++ {
		force, volume = force+f.Loads[i].Linear.Len(), volume+f.Cells[i].Weight
	}
	const share = 0.02
	f.least = share*force/volume + 1e-100

	table.Resize(&f.Readings, len(f.Bonds))
	edges, slips, next := f.solver.edges, f.solver.slips, 0
	for i := range f.Bonds {
		b, r := &f.Bonds[i], &f.Readings[i]
		if *r = (Reading{}); b.State == Severed {
			continue
		}
		f.prefetchAfter(i)
		var move Screw
		move.setDifference(&f.Moves[b.B], &f.Moves[b.A])
		e := &edges[next]
		force := move.moveAt(e.at).Scale(e.stiffness)
		if len(slips) > 0 && int(slips[0].edge) == next {
			force, slips = force.Sub(slips[0].lost(e, &move)), slips[1:]
		}
		next++
		r.Load.Linear, r.Load.Angular = force, e.turning.apply(move.Angular).Add(e.at.Sub(b.Center.Sub(f.Origin)).Cross(force))
		if r.Stress = b.Stress(&r.Load); !f.whole(b) {
			r.Tension = 0
		}
		r.Usage, r.pressing = b.Limits.usage(r.Stress, f.leastFor(b)/b.Area, !f.whole(b))
		r.Usage /= b.Limits.left(b.Damage)
	}
}

// leastFor returns a force that is too small to matter to a bond: a fiftieth of the weight of its lighter cell.
func (f *Frame) leastFor(b *Bond) float64 {
	if b.A == 0 || b.B != 0 && f.Cells[b.B].Weight < f.Cells[b.A].Weight {
		return float64(f.least * f.Cells[b.B].Weight)
	}
	return float64(f.least * f.Cells[b.A].Weight)
}
