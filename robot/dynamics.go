package robot

import (
	"cmp"
	"fmt"

	"github.com/scree3d/scree/geom"
)

// LinkPoses is [Model.Pose] for many configurations, which lie one after another in states. It is several times as fast for each.
func (m *Model) LinkPoses(poses []geom.Pose, link int, states []float64) error {
	err := cmp.Or(m.checkLink(link), m.checkStates("positions", states, len(poses)))
	if err == nil {
		m.tree.LinkPoses(poses, link, states)
	}
	return err
}

// countStates returns how many configurations a list would hold, were it filled up to a whole number.
func (m *Model) countStates(q []float64) int {
	n := max(len(m.coordinates), 1)
	return (len(q) + n - 1) / n
}

// InverseDynamics sets the joints' forces that give them some accelerations, at some positions and velocities.
// With neither velocity nor acceleration, they are what holds the robot up against gravity.
//
// These are the dynamics of rigid links alone, with no damping, friction or limits. The
// lists may hold many states, one after another, which is then about four times as fast for each.
func (m *Model) InverseDynamics(forces, positions, velocities, accelerations []float64) error {
	count := m.countStates(positions)
	err := cmp.Or(
		m.checkStates("positions", positions, count), m.checkStates("velocities", velocities, count),
		m.checkStates("accelerations", accelerations, count), checkLength("forces", len(forces), len(positions)),
	)
	if err == nil {
		m.tree.InverseDynamics(forces, positions, velocities, accelerations)
	}
	return err
}

// A SingularError says that forward dynamics has no answer in a state, since some motion of the joints moves no mass.
type SingularError struct {
	_ [0]func()
	// State counts from 0.
	State int
}

func (e *SingularError) Error() string {
	return fmt.Sprintf("the mass matrix of state %d is singular: a joint moves no mass, or two axes are in line", e.State)
}

// ForwardDynamics is the inverse of [Model.InverseDynamics]: it sets the accelerations that some forces give.
// After a [*SingularError], the other states have their answers.
func (m *Model) ForwardDynamics(accelerations, positions, velocities, forces []float64) error {
	count := m.countStates(positions)
	if err := cmp.Or(
		m.checkStates("positions", positions, count), m.checkStates("velocities", velocities, count),
		m.checkStates("forces", forces, count), checkLength("accelerations", len(accelerations), len(positions)),
	); err != nil {
		return err
	}
	if state := m.tree.ForwardDynamics(accelerations, positions, velocities, forces); state >= 0 {
		return &SingularError{State: state}
	}
	return nil
}

// MassMatrix sets len(q) rows of len(q) numbers: the matrix that takes the joints' accelerations to their forces.
func (m *Model) MassMatrix(rows, q []float64) error {
	err := cmp.Or(m.checkState("positions", q), checkLength("numbers in the mass matrix", len(rows), len(q)*len(q)))
	if err == nil {
		m.tree.MassMatrix(rows, q)
	}
	return err
}
