package newton

import (
	"math"

	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/table"
)

const (
	// boldSteps are taken whole, changing any number of rows' states at once. They settle nearly
	// every problem, but can go round in a circle.
	boldSteps = 6
	// After them come rounds of carefulSteps, in which a rigid row's stiffness is at first firstRatio times its
	// mass, then grows by ratioGrowth, and has its full value for lastRounds.
	carefulSteps, firstRatio, ratioGrowth, lastRounds = 6, 10, 10, 2
	// exactShare and frictionShare are the errors allowed in an impulse, relative to it.
	exactShare, frictionShare = 1e-4, 1e-2
	// violationShare is the tolerance for each unit of speed that the rows had to change.
	violationShare = 2e-4
	// Friction in a pile has many answers, and iteration wanders among them. So after strictSteps, each
	// step doubles what is allowed for friction and for motion, until that is mostLenience times as much.
	strictSteps, mostLenience = 2, 16
)

// Solve finds the velocities, and reports whether it got there. They are right to within a tolerance, in m/s, and
// some leeway for an island in motion. The velocities and impulses always balance, so momentum is kept either way.
func (p *Problem) Solve(tolerance, leeway float64) bool {
	p.tolerance, p.mostPressing = tolerance+float64(leeway/16), Unbounded
	table.Resize(&p.step, len(p.Bodies))
	for i := range p.Rows {
		p.Rows[i].guess = p.Rows[i].Impulse
	}
	violation := p.guessStates()
	leeway += float64(violationShare * violation)
	p.applyImpulses()
	if p.measure(); p.satisfied(exactShare, false) {
		return true
	}
	lenience := 1.0
	p.mostPressing = p.findMostPressing(violation)
	for step := range boldSteps {
		if step >= strictSteps {
			lenience = min(2*lenience, mostLenience)
		}
		if p.tolerance = tolerance + float64(lenience*leeway); step > 0 {
			p.renewBounds()
			p.renewCenters()
			p.switchStates()
		}
		p.findStep()
		if p.take(1); p.satisfied(lenience*frictionShare, false) {
			return true
		}
	}
	if p.MayRelax {
		for i := range p.Rows {
			p.Rows[i].Impulse = p.Rows[i].guess
		}
		if p.Relax(tolerance, leeway) {
			return true
		}
	}
	if p.solveCarefully(lenience * frictionShare) {
		return true
	}
	if p.hasRunAway() {
		const sweeps = 32
		for i := range p.Rows {
			p.Rows[i].Impulse = p.Rows[i].Applied
		}
		p.Sweep(sweeps)
	}
	return false
}

// hasRunAway reports whether the velocities have changed by far more than any row asked. Friction that
// jams can do that, by raising its own bound.
func (p *Problem) hasRunAway() bool {
	const mostRatio = 16
	asked, change := 0.0, 0.0
	for i := range p.Rows {
		r := &p.Rows[i]
		short := r.Target
		for _, t := range p.Terms(r) {
			short -= t.Jacobian.Dot(&p.Bodies[t.Body].Free)
		}
		if r.Low < 0 {
			short = math.Abs(short)
		}
		asked = max(asked, short*r.Length, max(r.Low, -r.High)/r.Mass*r.Length)
	}
	for i := range p.Bodies {
		change += p.Bodies[i].Change()
	}
	return !(change <= mostRatio*p.mass*asked*asked)
}

// solveCarefully starts again with the rigid rows soft, where the cost is smooth enough for each step to go far, and
// stiffens them round by round. Every step lowers the cost.
func (p *Problem) solveCarefully(share float64) (converged bool) {
	for i := range p.Rows {
		r := &p.Rows[i]
		if r.fullStiffness, r.Impulse = r.Stiffness, r.Applied; r.Rigid {
			r.Center = r.Applied
		}
	}
	p.applyImpulses()
	p.measure()
	for ratio, fullRounds := float64(firstRatio), 0; fullRounds < lastRounds && !converged; ratio *= ratioGrowth {
		soft := false
		for i := range p.Rows {
			if r := &p.Rows[i]; r.Rigid {
				r.Stiffness = min(r.fullStiffness, ratio*r.Mass)
				soft = soft || r.Stiffness < r.fullStiffness
			}
		}
		if !soft {
			fullRounds++
		}
		for step := range carefulSteps {
			if step < carefulSteps/2 {
				p.renewBounds()
			}
			p.readStates()
			p.findStep()
			if p.take(p.searchLine()); step > 0 && p.satisfied(share, true) {
				break
			}
		}
		converged = p.satisfied(share, false)
		p.renewCenters()
	}
	for i := range p.Rows {
		p.Rows[i].Stiffness = p.Rows[i].fullStiffness
	}
	return converged
}

// findMostPressing bounds the normal impulse that friction goes by, at what could stop every body at once.
// A bold step that takes a contact to stick where it cannot finds a vast one, which would then feed on itself.
func (p *Problem) findMostPressing(speed float64) float64 {
	guessed := 0.0
	p.mass = 0
	for i := range p.Bodies {
		p.mass += p.Bodies[i].Mass
	}
	for i := range p.Rows {
		if r := &p.Rows[i]; r.Length == 1 {
			if guessed += math.Abs(r.Impulse); r.state == within && r.Stiffness > r.Mass {
				speed = max(speed, min(math.Abs(r.excess), math.Abs(r.excess)*r.Mass*float64(len(p.Bodies))/p.mass))
			}
		}
	}
	return 2 * (guessed + float64(p.mass*speed))
}

// guessStates starts from the guessed impulses and velocities, and returns the greatest speed that a row must change.
func (p *Problem) guessStates() (violation float64) {
	p.measure()
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		r := &p.Rows[i]
		if r.Width > 1 {
			p.guessVector(p.Rows[i:][:r.Width])
			continue
		}
		if r.Impulse = fmath.Clamp(r.Impulse, r.Low, r.High); r.Rigid {
			r.Center = r.Impulse
		}
		margin := r.Stiffness * p.tolerance / r.Length
		switch trial := r.trial(0); {
		case r.Impulse == r.Low && trial < r.Low-margin:
			r.hold(atLow)
		case r.Impulse == r.High && trial > r.High+margin:
			r.hold(atHigh)
		default:
			if r.hold(within); r.Stiffness > r.Mass {
				violation = max(violation, math.Abs(r.excess)*r.Length)
			}
		}
	}
	return violation
}

func (p *Problem) guessVector(rows []Row) {
	lead, impulses := &rows[0], impulsesOf(rows)
	lead.bound = p.boundOf(lead)
	impulses.shorten(lead.bound)
	for k := range rows {
		if rows[k].Impulse = impulses[k]; lead.Rigid {
			rows[k].Center = impulses[k]
		}
	}
	trial := trialOf(rows, 0)
	switch {
	case lead.bound == 0 && (lead.Ratio == 0 || p.Rows[lead.Normal].state == atLow):
		slide(rows, &trial, 1)
	case impulses.length() > (1-2*frictionShare)*lead.bound && trial.dot(&impulses) > lead.bound*(lead.bound+lead.Stiffness*p.tolerance/lead.Length) && lead.bound > 0:
		slide(rows, &trial, 1)
	default:
		stick(rows)
	}
}

// hold puts a row on one piece of its function.
func (r *Row) hold(s state) {
	r.state, r.weight = s, 0
	switch s {
	case within:
		r.weight = r.Stiffness
	case atLow:
		r.model = r.Low
	case atHigh:
		r.model = r.High
	}
}

func stick(rows []Row) {
	for k := range rows {
		rows[k].hold(within)
	}
}

// slide puts a vector at its bound, in the direction of trial. Along that it is free by a share,
// which is less where the direction is in doubt: that damps the overshoot of Newton's method.
func slide(rows []Row, trial *vector, yielding float64) {
	lead, scale := &rows[0], 0.0
	if length := trial.length(); length > 0 {
		scale = 1 / length
	}
	for k := range rows {
		r := &rows[k]
		r.state, r.direction = atHigh, trial[k]*scale
		r.model, r.weight = lead.bound*r.direction, lead.Stiffness*min(lead.bound*scale, 1)
	}
	lead.yielding = yielding
}

// renewBounds lets friction's bounds follow the normal impulses. A body that is light for its island
// gets a great one only by stages, so that it is a load that leads there and not one false step.
func (p *Problem) renewBounds() {
	const lightRatio, growth = 64, 16
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		r := &p.Rows[i]
		if r.Width == 1 {
			continue
		}
		bound, lightest := p.boundOf(r), p.mass
		if r.Ratio > 0 && bound > growth*r.bound {
			for _, t := range p.Terms(r) {
				lightest = min(lightest, p.Bodies[t.Body].Mass)
			}
			bound = min(bound, max(growth*r.bound, r.Ratio*p.mostPressing*lightRatio*lightest/p.mass))
		}
		r.bound = bound
	}
}

// renewCenters centres the rigid rows on their impulses.
func (p *Problem) renewCenters() {
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		switch r := &p.Rows[i]; {
		case !r.Rigid:
		case r.Width == 1:
			r.Center = fmath.Clamp(r.Impulse, r.Low, r.High)
		default:
			rows := p.Rows[i:][:r.Width]
			impulses := impulsesOf(rows)
			impulses.shorten(r.bound)
			for k := range rows {
				rows[k].Center = impulses[k]
			}
		}
	}
}

// switchStates moves each row that the last step has proved wrong to the next piece of its function.
func (p *Problem) switchStates() {
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		r := &p.Rows[i]
		if r.Width > 1 {
			switchVector(p.Rows[i:][:r.Width])
			continue
		}
		margin := r.Stiffness * p.tolerance / (2 * r.Length)
		switch {
		case r.state == within && r.Impulse < r.Low:
			r.hold(atLow)
		case r.state == within && r.Impulse > r.High:
			r.hold(atHigh)
		case r.state == atLow && r.trial(0) > r.Low+margin, r.state == atHigh && r.trial(0) < r.High-margin:
			r.hold(within)
		}
	}
}

func switchVector(rows []Row) {
	lead, impulses, trial := &rows[0], impulsesOf(rows), trialOf(rows, 0)
	length := impulses.length()
	switch {
	case lead.state == within && length > lead.bound, lead.state == within && lead.bound == 0:
		// It has no slip yet to give it a direction, so it is let go with no stiffness across that.
		slide(rows, &impulses, 1)
		for k := range rows {
			rows[k].weight = min(rows[k].weight, lead.Mass)
		}
	case lead.state == within:
	case lead.bound > 0 && (trial.length() <= lead.bound || trial.dot(&impulses) < 0):
		stick(rows)
	default:
		slide(rows, &trial, agreement(&trial, &impulses))
	}
}

// agreement returns the cosine between two vectors, but no less than 0. It is 1 if either is zero.
func agreement(a, b *vector) float64 {
	if lengths := a.length() * b.length(); lengths > 0 {
		return fmath.Clamp(a.dot(b)/lengths, 0, 1)
	}
	return 1
}

// readStates puts each row on the piece of its function that the velocities are on.
func (p *Problem) readStates() {
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		r := &p.Rows[i]
		rows := p.Rows[i:][:r.Width]
		switch trial := trialOf(rows, 0); {
		case r.Width > 1 && trial.length() < r.bound:
			stick(rows)
		case r.Width > 1:
			impulses := impulsesOf(rows)
			slide(rows, &trial, agreement(&trial, &impulses))
		case trial[0] < r.Low:
			r.hold(atLow)
		case trial[0] > r.High:
			r.hold(atHigh)
		default:
			r.hold(within)
		}
	}
}

// satisfied reports whether every impulse is as its row asks, to the tolerance, or for friction to a share of
// itself. Held says to take the centres and friction's bounds as they are.
func (p *Problem) satisfied(share float64, held bool) bool {
	perTolerance := 1 / p.tolerance
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		r := &p.Rows[i]
		mass, soft := min(r.Mass, r.Stiffness)/r.Length, held || !r.Rigid
		if r.Width == 1 {
			if r.Impulse == r.Low && r.Center <= r.Low && r.excess >= 0 {
				continue
			}
			allowed := float64(mass*p.tolerance) + float64(exactShare*math.Abs(r.Impulse))
			wanted := fmath.Clamp(r.Impulse-float64(r.residual(soft)*allowed*perTolerance*r.Length), r.Low, r.High)
			if !(math.Abs(wanted-r.Impulse) <= allowed) {
				return false
			}
			continue
		}
		rows, bound := p.Rows[i:][:r.Width], r.bound
		if !held {
			bound = p.boundOf(r)
		}
		impulses := impulsesOf(rows)
		allowed := float64(mass*p.tolerance) + float64(share*impulses.length())
		var wanted vector
		for k := range rows {
			wanted[k] = impulses[k] - float64(rows[k].residual(soft)*allowed*perTolerance*r.Length)
		}
		wanted.shorten(bound)
		if wrong := (vector{wanted[0] - impulses[0], wanted[1] - impulses[1], wanted[2] - impulses[2]}); !(wrong.length() <= allowed) {
			return false
		}
	}
	return true
}

// residual is the rate that a row is off by, were it not bounded.
func (r *Row) residual(soft bool) float64 {
	if soft {
		return r.excess + (r.Impulse-r.Center)/r.Stiffness
	}
	return r.excess
}
