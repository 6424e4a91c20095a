package robot

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/robots/multibody"
)

// maxValue bounds every number of a state, which keeps all that follows from them finite.
const maxValue = 1e12

// checkState checks one number for each coordinate.
func (m *Model) checkState(what string, values []float64) error {
	return m.checkStates(what, values, 1)
}

func (m *Model) checkStates(what string, values []float64, count int) error {
	n := len(m.coordinates)
	if err := checkLength(what, len(values), count*n); err != nil {
		return err
	}
	for i, x := range values {
		if !(math.Abs(x) <= maxValue) {
			return fmt.Errorf("the %s have %v for joint %q, which is not a number from -%g to %[4]g", what, x, m.coordinates[i%n].Name, maxValue)
		}
	}
	return nil
}

func checkLength(what string, have, want int) error {
	if have != want {
		return fmt.Errorf("there are %d %s, and there must be %d", have, what, want)
	}
	return nil
}

func (m *Model) checkLink(link int) error {
	if link < 0 || link >= len(m.links) {
		return fmt.Errorf("there is no link %d: the robot has %d", link, len(m.links))
	}
	return nil
}

// Pose returns where a link is, in the frame of the robot's base.
func (m *Model) Pose(link int, q []float64) (geom.Pose, error) {
	if err := cmp.Or(m.checkLink(link), m.checkState("positions", q)); err != nil {
		return geom.Pose{}, err
	}
	return m.tree.Pose(link, q), nil
}

// Poses sets the pose of each of [Model.Links].
func (m *Model) Poses(poses []geom.Pose, q []float64) error {
	err := cmp.Or(checkLength("poses", len(poses), len(m.links)), m.checkState("positions", q))
	if err == nil {
		m.tree.Poses(poses, q)
	}
	return err
}

// Jacobian sets six rows of len(q) numbers. They take the joints' velocities to that of a
// link's origin, and then to its angular velocity, both in the axes of the base.
func (m *Model) Jacobian(rows []float64, link int, q []float64) error {
	err := cmp.Or(m.checkLink(link), m.checkState("positions", q), checkLength("numbers in the Jacobian", len(rows), 6*len(q)))
	if err == nil {
		m.tree.Jacobian(rows, link, q)
	}
	return err
}

// MassProperties returns the whole robot's mass, centre of mass and inertia, in the frame of its base.
func (m *Model) MassProperties(q []float64) (geom.MassProperties, error) {
	if err := m.checkState("positions", q); err != nil {
		return geom.MassProperties{}, err
	}
	return m.tree.Mass(q), nil
}

// ErrUnreachable says that inverse kinematics found no solution.
var ErrUnreachable = errors.New("no joint positions were found that reach the target")

// IKOptions adjust [Model.InverseKinematics]. Nil or zero means the defaults.
type IKOptions struct {
	_ [0]func()
	// PositionOnly lets the link turn any way.
	PositionOnly bool
	// Tolerance is how far it may end from the target, in metres and in radians. The default is 1e-6.
	Tolerance float64
	// Moving lists the coordinates that may change, as [Model.Group] does. The default is all.
	Moving []int
	// Attempts is how many starts are tried: q itself, and then random ones. The default is 200. Use 1 to follow a target without jumps.
	Attempts int
	Seed     uint64
	// Accept, if set, may turn down a solution, such as one that collides. It must not keep or change its argument.
	Accept func(q []float64) bool
}

// InverseKinematics changes q so that a link has a pose in the frame of the base, with every joint that it moves within its
// limits. If it cannot, it returns [ErrUnreachable] and leaves q as near as it came.
func (m *Model) InverseKinematics(q []float64, link int, target geom.Pose, options *IKOptions) error {
	o := optional.Or(options, IKOptions{})
	if err := cmp.Or(
		m.checkLink(link), m.checkState("positions", q), limits.CheckPose(target), m.checkCoordinates(o.Moving),
		limits.CheckNumber("the tolerance", o.Tolerance, 0, maxValue), limits.CheckNumber("the number of attempts", float64(o.Attempts), 0, 1e9),
	); err != nil {
		return err
	}
	target.Rotation = target.Rotation.Unit()
	if !m.tree.Reach(q, &multibody.Goal{
		Link: link, Target: target, PositionOnly: o.PositionOnly, Tolerance: cmp.Or(o.Tolerance, 1e-6),
		Moving: o.Moving, Attempts: cmp.Or(o.Attempts, 200), Seed: o.Seed, Accept: o.Accept,
	}) {
		return ErrUnreachable
	}
	return nil
}

func (m *Model) checkCoordinates(places []int) error {
	for _, i := range places {
		if i < 0 || i >= len(m.coordinates) {
			return fmt.Errorf("there is no coordinate %d: the robot has %d", i, len(m.coordinates))
		}
	}
	return nil
}
