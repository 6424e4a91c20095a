package elastic

import (
	"math"

	"github.com/scree3d/scree/geom"
)

const (
	// Newton's method takes full steps at first, since a line search would crawl
	// wherever stiff springs turn. If that has not converged, it insists on descent.
	boldIterations   = 16
	newtonIterations = 60
	// No iteration moves one end of a spring past the other by more than this share of its length.
	trustedTurn = 0.5
	// Each linear solve cuts the residual by this factor, or a tenth of it once that is within the tolerance.
	forcing = 0.02
)

// minimize leaves the solution in moves. The tolerance is a distance. If it
// fails, moves has no more energy than the first guess had.
func (s *system) minimize(tolerance float64, budget int32) (report Report) {
	bestEnergy, _ := s.energy(s.moves)
	if free, _ := s.energy(s.goal); free < bestEnergy {
		bestEnergy = free
		copy(s.moves, s.goal)
	}
	copy(s.best, s.moves)
	clear(s.change)
	for i := range s.joins {
		if t := &s.joins[i]; t.tether == nil {
			_, slip := t.overlap(s.moves)
			t.grip, t.sliding = slip.Unit(), slip.Len() > s.creep
		}
	}

	// Solving on until only rounding is left is what brings a body at rest to true equilibrium.
	const rounding = 1e-7
	settled, fresh := false, 0 // fresh is the first iteration since the contacts were stiffened
	for iteration := 0; ; iteration++ {
		bold := iteration < fresh+boldIterations
		if energy, _ := s.energy(s.moves); energy < bestEnergy {
			bestEnergy = energy
			copy(s.best, s.moves)
		} else if iteration == fresh+boldIterations && !(energy <= 2*bestEnergy) {
			copy(s.moves, s.best)
		}
		changed := s.linearize(!bold)
		report.Residual = s.distanceLeft(s.gradient)
		if report.Residual <= tolerance*rounding || iteration > fresh && (report.Residual <= tolerance || settled && !changed) {
			if !s.stiffenContacts() {
				return report
			}
			bestEnergy, settled, fresh = math.Inf(1), false, iteration+1
			continue
		}
		if iteration >= newtonIterations || report.Iterations >= budget || math.IsNaN(report.Residual) {
			break
		}
		used, left := s.solveLinear(min(report.Residual*forcing, max(tolerance/2, report.Residual*forcing/10)), budget-report.Iterations)
		report.Iterations += used
		share := s.trustedShare()
		if !bold {
			share = s.descend(share)
		}
		settled = s.take(share) <= tolerance && left <= tolerance
	}
	s.retreat()
	s.linearize(true)
	if report.Residual = s.distanceLeft(s.gradient); math.IsNaN(report.Residual) {
		report.Residual = math.Inf(1)
	}
	report.Failed = true
	return report
}

// stiffenContacts stiffens those that a load has pressed too far, and reports whether there were any.
// Making them all stiff enough for the worst from the start would take several times the iterations.
func (s *system) stiffenContacts() (found bool) {
	const margin = 4
	for i := range s.joins {
		if t := &s.joins[i]; t.tether == nil && t.penalty < mostConstant {
			if depth, _ := t.overlap(s.moves); depth > t.give {
				t.penalty, found = t.penalty*margin*depth/t.give, true
			}
		}
	}
	return found
}

// retreat sets moves to the best share of the best guess. Nothing along that line is any better,
// which is all that backward Euler needs so as to gain no energy.
func (s *system) retreat() {
	energyAt := func(share float64) float64 {
		for row, move := range s.best {
			if s.moves[row] = move; row >= len(s.inertia) || s.inertia[row] > 0 {
				s.moves[row] = move.Scale(share)
			}
		}
		energy, _ := s.energy(s.moves)
		return energy
	}
	const halvings, nudge = 16, 1.0 / (1 << 20)
	low, high := 0.0, 1.0
	for range halvings {
		if middle := float64((low + high) / 2); energyAt(middle+nudge) < energyAt(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	energyAt(low)
}

// distanceLeft bounds, in the mean over the mass, how far from the solution a gradient leaves the rows.
func (s *system) distanceLeft(gradient []geom.Vec3) float64 {
	var sum, total float64
	for row, inertia := range s.inertia {
		if inertia > 0 {
			sum, total = sum+gradient[row].LenSq()/inertia, total+inertia
		}
	}
	for i := range s.rigidInertia {
		g := gradient[len(s.inertia)+i]
		if mobility, ok := s.rigidInertia[i].Inverse(); ok {
			sum += g.Dot(mobility.MulVec(g))
		}
		if m := &s.rigidInertia[i]; total == 0 {
			total = m.Diagonal().MinComponent()
		}
	}
	if total == 0 {
		return 0
	}
	return sqrt(sum / total)
}

func dotAll(a, b []geom.Vec3) (sum float64) {
	for i := range a {
		sum += a[i].Dot(b[i])
	}
	return sum
}

// solveLinear finds the Newton step by conjugate gradients, preconditioned by each row's own block.
func (s *system) solveLinear(target float64, budget int32) (used int32, left float64) {
	for row, g := range s.gradient {
		s.change[row], s.residual[row] = geom.Vec3{}, g.Neg()
		s.direction[row] = s.blocks[row].MulVec(s.residual[row])
	}
	size := dotAll(s.residual, s.direction)
	for used < budget && size > 0 {
		used++
		s.multiply(s.product, s.direction)
		curvature := dotAll(s.direction, s.product)
		if !(curvature > 0) {
			break
		}
		length, next := size/curvature, 0.0
		for row := range s.residual {
			s.change[row] = s.change[row].AddScaled(s.direction[row], length)
			r := s.residual[row].AddScaled(s.product[row], -length)
			s.residual[row], s.scaled[row] = r, s.blocks[row].MulVec(r)
			next += r.Dot(s.scaled[row])
		}
		const checkEvery = 4
		if used%checkEvery == 1 && s.distanceLeft(s.residual) <= target {
			break
		}
		for row, scaled := range s.scaled {
			s.direction[row] = scaled.AddScaled(s.direction[row], next/size)
		}
		size = next
	}
	return used, s.distanceLeft(s.residual)
}

// trustedShare returns how much of the step the linear model can be trusted for.
func (s *system) trustedShare() float64 {
	share := 1.0
	for i := range s.springs {
		t, k := &s.springs[i], &s.stiffness[i]
		limit := trustedTurn * max(t.length, t.length+t.stretch)
		if square := s.change[k.b].DistSq(s.change[k.a]); square*share*share > limit*limit {
			share = limit / sqrt(square)
		}
	}
	return share
}

// descend halves share until the step lowers the energy.
func (s *system) descend(share float64) float64 {
	const halvings = 20
	potential, work := s.energy(s.moves)
	for range halvings {
		for row, move := range s.moves {
			s.trial[row] = move.AddScaled(s.change[row], share)
		}
		if p, w := s.energy(s.trial); p+w <= potential+work {
			break
		}
		share = float64(share / 2)
	}
	return share
}

// take moves by a share of the step, and returns the longest move that a vertex has in all of it.
func (s *system) take(share float64) float64 {
	for i := range s.springs {
		t, k := &s.springs[i], &s.stiffness[i]
		predicted := float64(t.stiffness * (t.stretch + k.direction.Dot(s.change[k.b].Sub(s.change[k.a]))))
		t.tension += float64(share * (predicted - t.tension))
	}
	for i := range s.joins {
		s.joins[i].predict(s.moves, s.change, share, s.creep)
	}
	var longest float64
	for row, change := range s.change {
		s.moves[row] = s.moves[row].AddScaled(change, share)
		longest = max(longest, change.LenSq())
	}
	return sqrt(longest)
}
