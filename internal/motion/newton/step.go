package newton

import (
	"github.com/scree3d/scree/internal/motion/sparse"
	"github.com/scree3d/scree/internal/motion/table"
)

// findStep solves the linear system that the rows' states make.
func (p *Problem) findStep() {
	p.Effort += len(p.Rows)
	p.resetMatrix()
	clear(p.step)
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		rows := p.Rows[i:][:p.Rows[i].Width]
		for k := range rows {
			r := &rows[k]
			if r.state == within {
				r.slope = 0
				r.model = r.trial(0)
			}
			if r.model != r.Impulse {
				p.spread(r, r.model-r.Impulse)
			}
			if r.weight != 0 {
				p.addSquare(p.Terms(r), r.weight)
			}
		}
		if lead := &rows[0]; lead.slides() {
			p.loosen(rows)
		}
	}
	p.matrix.Factor()
	p.matrix.Solve(p.step)

	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		rows, along := p.Rows[i:][:p.Rows[i].Width], 0.0
		for k := range rows {
			r := &rows[k]
			slope, terms := 0.0, p.Terms(r)
			for j := range terms {
				slope += terms[j].Jacobian.Dot(&p.step[terms[j].Body])
			}
			r.slope = slope
			r.next, along = r.model-float64(r.weight*r.slope), along+float64(r.direction*r.slope)
		}
		if lead := &rows[0]; lead.slides() {
			for k := range rows {
				rows[k].next += float64(lead.weight * lead.yielding * along * rows[k].direction)
			}
		}
	}
}

// slides reports whether a row leads a vector that is at a bound above zero.
func (r *Row) slides() bool { return r.Width > 1 && r.state == atHigh && r.weight != 0 }

// resetMatrix leaves only the masses in it, with room for the rows that have any stiffness.
func (p *Problem) resetMatrix() {
	p.edges = p.edges[:0]
	for i := range p.Rows {
		r := &p.Rows[i]
		if r.weight == 0 {
			continue
		}
		terms := p.Terms(r)
		for j := 1; j < len(terms); j++ {
			for k := range j {
				if edge := (sparse.Edge{A: terms[k].Body, B: terms[j].Body}); len(p.edges) == 0 || edge != p.edges[len(p.edges)-1] {
					p.edges = append(p.edges, edge)
				}
			}
		}
	}
	p.matrix.Reset(len(p.Bodies), p.edges)
	for i := range p.Bodies {
		b, block := &p.Bodies[i], p.matrix.Diagonal(int32(i))
		block[0][0], block[1][1], block[2][2] = b.Mass, b.Mass, b.Mass
		block[3][3], block[4][3], block[4][4] = b.Inertia.X.X, b.Inertia.Y.X, b.Inertia.Y.Y
		block[5][3], block[5][4], block[5][5] = b.Inertia.Z.X, b.Inertia.Z.Y, b.Inertia.Z.Z
	}
}

func (p *Problem) addSquare(terms []Term, weight float64) {
	for j := range terms {
		t := &terms[j]
		p.matrix.AddSquare(t.Body, &t.Jacobian, weight)
		for k := range j {
			p.matrix.AddOuter(t.Body, terms[k].Body, &t.Jacobian, &terms[k].Jacobian, weight)
		}
	}
}

// loosen takes back the stiffness of a sliding vector along its direction.
func (p *Problem) loosen(rows []Row) {
	table.Zero(&p.along, int(rows[0].end-rows[0].first))
	along := p.along
	for k := range rows {
		for j := range along {
			t := &p.terms[int(rows[k].first)+j]
			along[j].Body = t.Body
			along[j].Jacobian.AddScaled(&t.Jacobian, rows[k].direction)
		}
	}
	p.addSquare(along, -rows[0].weight*rows[0].yielding)
}

// take goes a share of the way along the step.
func (p *Problem) take(share float64) {
	for i := range p.Bodies {
		p.Bodies[i].Velocity.AddScaled(&p.step[i], share)
	}
	for i := range p.Rows {
		r := &p.Rows[i]
		if r.excess += float64(share * r.slope); share == 1 {
			r.Impulse = r.next
		} else {
			r.Impulse += float64(share * (r.next - r.Impulse))
		}
	}
}

// searchLine returns the share of the step, up to all of it, at which the cost is least.
func (p *Problem) searchLine() float64 {
	const mostTries, flat = 24, 0.1
	start, _ := p.gradientAt(0)
	low, high, share := 0.0, 1.0, 1.0
	for range mostTries {
		gradient, curvature := p.gradientAt(share)
		if gradient <= -flat*start && (share == 1 || gradient >= flat*start) {
			break
		}
		if gradient > 0 {
			high = share
		} else {
			low = share
		}
		if share -= gradient / curvature; !(share > low && share < high) {
			share = float64((low + high) / 2)
		}
	}
	return share
}

// gradientAt returns the first two derivatives of the cost along the step.
func (p *Problem) gradientAt(share float64) (gradient, curvature float64) {
	for i := 0; i < len(p.Rows); i += int(p.Rows[i].Width) {
		lead := &p.Rows[i]
		rows := p.Rows[i:][:lead.Width]
		trial := trialOf(rows, share)
		inside := trial[0] > lead.Low && trial[0] < lead.High
		if lead.Width > 1 {
			inside = trial.length() < lead.bound
			trial.shorten(lead.bound)
		} else if !inside {
			trial[0] = min(max(trial[0], lead.Low), lead.High)
		}
		for k := range rows {
			r := &rows[k]
			change := r.next - r.Impulse
			gradient += float64((r.Impulse + float64(share*change) - trial[k]) * r.slope)
			if curvature += float64(change * r.slope); inside {
				curvature += float64(r.Stiffness * r.slope * r.slope)
			}
		}
	}
	return gradient, curvature
}
