package newton

import (
	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/motion/table"
)

// Sweep stands in for Solve where there are too many loops to factor: it solves one row at a time,
// some number of times over, and so does not converge on masses that differ much.
func (p *Problem) Sweep(times int) {
	table.Resize(&p.step, len(p.Bodies))
	p.mostPressing, p.HoldFriction = Unbounded, false
	p.applyImpulses()
	for range times {
		for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
			lead := &p.Rows[i]
			rows := p.Rows[i:][:lead.Width]
			mass := lead.Mass / float64(len(rows))
			if !lead.Rigid {
				mass = 1 / (1/mass + 1/lead.Stiffness)
			}
			var impulses vector
			for k := range rows {
				r := &rows[k]
				r.excess = p.Rate(r) - r.Target
				impulses[k] = r.Impulse - float64(mass*r.residual(!lead.Rigid))
			}
			if lead.Width > 1 {
				impulses.shorten(p.boundOf(lead))
			} else {
				impulses[0] = fmath.Clamp(impulses[0], lead.Low, lead.High)
			}
			for k := range rows {
				r := &rows[k]
				for _, t := range p.Terms(r) {
					b := &p.Bodies[t.Body]
					response := b.Response(&t.Jacobian)
					b.Velocity.AddScaled(&response, impulses[k]-r.Impulse)
				}
				r.Impulse = impulses[k]
			}
		}
	}
}
