package direct

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/newton"
	"github.com/scree3d/scree/internal/motion/table"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// rowState is a tree's side of the problem. In their plain form its rates are like those of loose
// bodies, so each six of them stand for one there, with an equal share of the island's mass.
type rowState struct {
	// scale is the root of that share.
	scale float64
	// shares is a joint's row while it is being made, by coordinate.
	shares []float64
	// bases gives each link its run of blocks, once it has needed them since the masses were found.
	bases  []struct{ first, end int32 }
	blocks []basisBlock
	plain  []newton.Vec6
	pushes []treePush
	// lead is how long after the moment of the forest's masses the rows hold.
	lead float64
}

// A basisBlock turns a force and a torque on a link into a term for one of the problem's bodies.
type basisBlock struct {
	terms [6]newton.Vec6
	body  int32
}

// treePush is a link's term in a row.
type treePush struct {
	force, torque geom.Vec3
	link, row     int32
}

// sizeTree readies the problem's bodies, and all that is by coordinate.
func (s *Stepper) sizeTree() {
	t := &s.tree
	table.Zero(&s.problem.Bodies, (t.Size()+5)/6)
	for _, list := range [...]*[]float64{&t.means, &t.forces, &t.added, &t.free, &t.scratch, &t.shares} {
		table.Zero(list, 6*len(s.problem.Bodies))
	}
	mass := s.mass / float64(len(s.problem.Bodies))
	t.scale = math.Sqrt(mass)
	for i := range s.problem.Bodies {
		b := &s.problem.Bodies[i]
		b.Mass, b.Inertia.X.X, b.Inertia.Y.Y, b.Inertia.Z.Z = mass, mass, mass, mass
		b.InverseMass, b.InverseInertia.X.X, b.InverseInertia.Y.Y, b.InverseInertia.Z.Z = 1/mass, 1/mass, 1/mass, 1/mass
	}
}

// beginTree is begin for some rates, which the tree's free impulses then change.
func (s *Stepper) beginTree(rates []float64) {
	t := &s.tree
	s.problem.Truncate(0)
	s.points, s.linkRows, s.problem.HoldFriction, t.pushes, t.lead = s.points[:0], s.linkRows[:0], false, t.pushes[:0], 0
	perScale := 1 / t.scale
	clear(t.scratch[copy(t.scratch, rates):])
	t.opening.PlainRates(t.scratch)
	for i := range s.problem.Bodies {
		b := &s.problem.Bodies[i]
		for k := range b.Free {
			b.Velocity[k], b.Free[k] = t.scratch[6*i+k]*perScale, (t.scratch[6*i+k]+t.free[6*i+k])*perScale
		}
	}
}

// solveTree solves the problem, and gives its answer as rates.
func (s *Stepper) solveTree(rates []float64) {
	if s.problem.MayRelax = false; !s.problem.Relax(tuning.SpeedTolerance, 0) {
		s.problem.Solve(tuning.SpeedTolerance, tuning.SpeedShare*s.fastestTurning())
	}
	for i := range rates {
		rates[i] = s.problem.Bodies[i/6].Velocity[i%6] * s.tree.scale
	}
	s.tree.opening.Rates(rates)
}

// addTreePush is addTerm for a dynamic member of a tree. The rate that it returns comes of the bending of the link's path.
func (s *Stepper) addTreePush(place int32, force, torque geom.Vec3) (given float64) {
	t := &s.tree
	at := t.linkOf[place]
	if t.bases[at].end == 0 {
		t.findBasis(at)
	}
	for i := t.bases[at].first; i < t.bases[at].end; i++ {
		var term newton.Vec6
		block := &t.blocks[i]
		for k := range term {
			row := &block.terms[k]
			term[k] = float64(row[0]*force.X) + float64(row[1]*force.Y) + float64(row[2]*force.Z) + (float64(row[3]*torque.X) + float64(row[4]*torque.Y) + float64(row[5]*torque.Z))
		}
		s.problem.AddTerm(block.body, &term)
	}
	t.pushes = append(t.pushes, treePush{force, torque, at, int32(len(s.problem.Rows))})
	if t.lead == 0 {
		return 0
	}
	return float64(t.lead * (force.Dot(t.Links[at].Veer) + torque.Dot(t.Links[at].Wobble)))
}

func (t *tree) findBasis(link int32) {
	chain, first := t.Chain(link), int32(len(t.blocks))
	t.plain = t.opening.AppendPlainJacobian(t.plain[:0], link)
	for depth, k := range chain {
		if depth == 0 || k/6 != chain[depth-1]/6 {
			t.blocks = append(t.blocks, basisBlock{body: k / 6})
		}
		t.blocks[len(t.blocks)-1].terms[k%6].AddScaled(&t.plain[depth], t.scale)
	}
	t.bases[link].first, t.bases[link].end = first, int32(len(t.blocks))
}

// addTreeRow adds a rigid row for a joint's own coordinate.
func (s *Stepper) addTreeRow(l *link, k int, role role, target, guess float64) *newton.Row {
	armature := l.Armature
	if l.Kind == joint.Coupling {
		first, second := &s.links[l.tied[0]], &s.links[l.tied[1]]
		s.tree.shares[s.coordinateOf(first)], s.tree.shares[s.coordinateOf(second)], armature = -l.Mechanism.Ratio, 1, first.Armature+second.Armature
	} else {
		s.tree.shares[s.coordinateOf(l)] = 1
	}
	s.linkRows = append(s.linkRows, linkRow{l, k, len(s.problem.Rows), role})
	s.tree.opening.PlainForces(s.tree.shares)
	for i := range s.problem.Bodies {
		if part := (*newton.Vec6)(s.tree.shares[6*i:]); *part != (newton.Vec6{}) {
			term := s.problem.NewTerm(int32(i))
			for k := range part {
				term[k], part[k] = part[k]*s.tree.scale, 0
			}
		}
	}
	length := s.lengthOf(l, k)
	r := s.problem.Add(float64(s.stiffness(length))+float64(tuning.Rigidity*armature), length)
	r.Target, r.Impulse, r.Rigid = target, guess, true
	return r
}

// addTreeLinks adds the couplings, the limits that are near, and the drives that hold a speed. It returns false if a coupling is open.
func (s *Stepper) addTreeLinks(h float64, when moment) bool {
	t := &s.tree
	for i := range s.links {
		l := &s.links[i]
		if when == opening {
			l.guess(h)
		}
		if l.Kind == joint.Coupling {
			off := t.Links[s.links[l.tied[1]].branch].Position - float64(l.Mechanism.Ratio*t.Links[s.links[l.tied[0]].branch].Position) - l.Rest
			if !(math.Abs(off) < tuning.TreeGap) {
				return false
			}
			if when == closing {
				off = 0
			}
			s.addTreeRow(l, 0, holds, -off/s.Length, l.coordinates[0].holding)
			continue
		}
		fall, rise := s.addTreeLimits(l, h, when)
		for _, k := range l.governors {
			rule := &l.rules[k]
			r := s.addTreeRow(l, k, drives, fmath.Clamp(rule.Speed, fall, rise), l.coordinates[k].driving)
			r.Low, r.High = -rule.MaxForce*h/2, rule.MaxForce*h/2
		}
	}
	return true
}

// addTreeLimits returns the least and the most rate that they allow.
func (s *Stepper) addTreeLimits(l *link, h float64, when moment) (fall, rise float64) {
	const slop, near = 1e-6, 1e-3
	branch, rule, held := &s.tree.Links[l.branch], &l.rules[0], l.coordinates[0].holding
	below, above := max(branch.Position-rule.Low, 0), max(rule.High-branch.Position, 0)
	reach := near + float64(4*h*math.Abs(s.tree.means[branch.First]))
	if fall, rise = -below/h, above/h; when == closing {
		if reach, fall, rise = slop, math.Inf(-1), math.Inf(1); held > 0 || below <= slop {
			below, fall = 0, 0
		}
		if held < 0 || above <= slop {
			above, rise = 0, 0
		}
	}
	if below <= reach {
		s.addTreeRow(l, 0, holds, fall, max(held, 0)).Low = 0
	}
	if above <= reach {
		s.addTreeRow(l, 0, holdsBack, rise, min(held, 0)).High = 0
	}
	return fall, rise
}

// readTreeRows keeps a solve's impulses: the first's alone, and then the mean of both.
func (s *Stepper) readTreeRows(when moment) {
	kept := 0.0
	if when == closing {
		kept = 0.5
	}
	for i := range s.links {
		s.links[i].coordinates[0].holding *= kept
	}
	for _, lr := range s.linkRows {
		impulse, c := float64(s.problem.Rows[lr.row].Impulse*(1-kept)), &lr.link.coordinates[lr.coordinate]
		if lr.role == drives {
			c.driving = float64(c.driving*kept) + impulse
		} else {
			c.holding += impulse
		}
	}
	for i := range s.tree.pushes {
		if p := &s.tree.pushes[i]; s.problem.Rows[p.row].Impulse != 0 {
			s.tree.Give(p.link, p.force.Scale(s.problem.Rows[p.row].Impulse), p.torque.Scale(s.problem.Rows[p.row].Impulse))
		}
	}
}
