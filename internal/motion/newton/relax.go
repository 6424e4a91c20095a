package newton

import (
	"math"

	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/table"
)

// Relax is a cheap try before Solve, to the same tolerance. It solves one point of contact at a time, over and
// over, which soon settles loose bodies of like masses. If it does not get there, it leaves a better guess.
//
// The bodies' masses must be as they were when the rows were added.
func (p *Problem) Relax(tolerance, leeway float64) bool {
	const (
		// Lenience grows after strictSweeps. What is still hopeless times too far off after trialSweeps is given up.
		strictSweeps, trialSweeps, mostSweeps  = 3, 8, 48
		lenienceGrowth, lastLenience, hopeless = 1.5, 8 * mostLenience, 64
		// rowsPerEffort is how many rows of a sweep cost as much as one of Newton's step.
		rowsPerEffort = 10
	)
	if len(p.Rows) == 0 {
		for i := range p.Bodies {
			p.Bodies[i].Velocity = p.Bodies[i].Free
		}
		return true
	}
	if !p.canRelax() {
		return false
	}
	table.Resize(&p.step, len(p.Bodies))
	p.applyImpulses()
	p.Effort += len(p.Rows)
	lenience := 1.0
	for sweep := range mostSweeps {
		p.Effort += len(p.Rows) / rowsPerEffort
		change := p.relaxRows()
		if sweep >= strictSweeps {
			lenience = min(lenienceGrowth*lenience, mostLenience*float64(1+2*sweep/mostSweeps))
		}
		if change <= tolerance+float64(lenience*leeway) {
			return true
		}
		if sweep == 0 {
			leeway += float64(violationShare * change)
		}
		if sweep >= trialSweeps && !(change <= hopeless*(tolerance+float64(mostLenience*leeway))) {
			return false
		}
		if sweep == mostSweeps-1 { // what is left is friction that creeps from point to point, and Newton's steps would circle on it
			return change <= tolerance+float64(lastLenience*leeway)
		}
	}
	return false
}

// canRelax reports whether the rows are all rigid and free to move a body, with no vector but friction.
func (p *Problem) canRelax() bool {
	for i := range p.Rows {
		if r := &p.Rows[i]; r.Width > 2 || !r.Rigid || !(r.inverse*r.Mass > 1e-6) {
			return false
		}
	}
	return true
}

// relaxRows is one sweep. It returns the most that it changed a row's speed.
func (p *Problem) relaxRows() (change float64) {
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		r, speed := &p.Rows[i], 0.0
		if r.Width == 2 {
			speed = p.relaxFriction(r, &p.Rows[i+1])
		} else if impulse := fmath.Clamp(r.Impulse-float64((p.Rate(r)-r.Target)*r.Mass), r.Low, r.High); impulse != r.Impulse {
			for j := r.first; j < r.end; j++ {
				t := &p.terms[j]
				p.Bodies[t.Body].Velocity.AddScaled(&t.response, impulse-r.Impulse)
			}
			speed, r.Impulse = math.Abs(impulse-r.Impulse)*r.inverse, impulse
		}
		if !(speed <= change) {
			change = speed
		}
	}
	return change
}

// relaxFriction sticks if the bound allows. If not, it steps by a mass that is the same in
// every direction, so that friction ends up straight against the slip.
func (p *Problem) relaxFriction(x, y *Row) (change float64) {
	bound := x.High + float64(x.Ratio*p.Rows[x.Normal].Impulse)
	if bound == 0 && x.Impulse == 0 && y.Impulse == 0 {
		return 0
	}
	termsX, termsY := p.Terms(x), p.Terms(y)
	slipX, slipY, mixed := -x.Target, -y.Target, 0.0
	for j := range termsX {
		first, second := &termsX[j], &termsY[j]
		velocity := &p.Bodies[first.Body].Velocity
		slipX, slipY, mixed = slipX+first.Jacobian.Dot(velocity), slipY+second.Jacobian.Dot(velocity), mixed+first.response.Dot(&second.Jacobian)
	}
	perDeterminant := 1 / (float64(x.inverse*y.inverse) - float64(mixed*mixed))
	gripX := x.Impulse - float64((float64(y.inverse*slipX)-float64(mixed*slipY))*perDeterminant)
	gripY := y.Impulse - float64((float64(x.inverse*slipY)-float64(mixed*slipX))*perDeterminant)
	if !(float64(gripX*gripX)+float64(gripY*gripY) <= bound*bound) {
		gripX, gripY = x.Impulse-float64(slipX*x.Mass), y.Impulse-float64(slipY*x.Mass)
		if length := math.Sqrt(float64(gripX*gripX) + float64(gripY*gripY)); length > bound {
			gripX, gripY = float64(gripX*(bound/length)), float64(gripY*(bound/length))
		}
	}
	changeX, changeY := gripX-x.Impulse, gripY-y.Impulse
	for j := range termsX {
		velocity := &p.Bodies[termsX[j].Body].Velocity
		velocity.AddScaled(&termsX[j].response, changeX)
		velocity.AddScaled(&termsY[j].response, changeY)
	}
	x.Impulse, y.Impulse = gripX, gripY
	return (math.Abs(changeX) + math.Abs(changeY)) / x.Mass
}
