package solver

// BlankManifold returns a manifold with no points.
func BlankManifold() Manifold { return Manifold{Gaps: [4]float32{NoGap, NoGap, NoGap, NoGap}} }

// Count returns the number of points.
func (m *Manifold) Count() (count int) {
	for count < len(m.Gaps) && m.Gaps[count] < NoGap {
		count++
	}
	return count
}

// Nearest returns the least gap.
func (m *Manifold) Nearest() float32 { return min(m.Gaps[0], m.Gaps[1], m.Gaps[2], m.Gaps[3]) }

// Slack is the gap that still counts as touching, once a touch has begun.
func (m *Manifold) Slack() float32 { return m.Arms[0].Spare }

// MaxImpulse is the most that each point gives in a step, or Unlimited.
func (m *Manifold) MaxImpulse() float32 { return m.Arms[1].Spare }

// SetSlack and SetMaxImpulse keep their numbers beside the arms, where the kernels get them for nothing.
func (m *Manifold) SetSlack(slack float32) { m.Arms[0].Spare = slack }

// SetMaxImpulse sets MaxImpulse.
func (m *Manifold) SetMaxImpulse(impulse float32) { m.Arms[1].Spare = impulse }

// Budget is the most that the whole pair has to give in a step of the direct solver, where MaxImpulse is set too.
func (m *Manifold) Budget() float32 {
	if m.Arms[2].Spare == 0 {
		return Unlimited
	}
	return m.Arms[2].Spare
}

// SetBudget sets Budget.
func (m *Manifold) SetBudget(impulse float32) { m.Arms[2].Spare = impulse }
