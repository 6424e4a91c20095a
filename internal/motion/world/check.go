package world

import (
	"fmt"
	"math"

	"github.com/scree3d/scree/geom"
)

// Limits on input, which keep the solver's float32 arithmetic in range.
const (
	MaxDistance = 1e9
	MaxSpeed    = 1e6
	MaxSpin     = 1e4
	MaxForce    = 1e18
	MinMass     = 1e-12
	MaxMass     = 1e15
	MinStep     = 1e-6
	MaxStep     = 1
)

func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckNumber refuses a value that is NaN or outside a range.
func CheckNumber(name string, value, low, high float64) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, not from %v to %v", name, value, low, high)
}

func checkVector(name string, v geom.Vec3, limit float64) error {
	switch {
	case !v.IsFinite():
		return fmt.Errorf("%s %v is not finite", name, v)
	case math.Abs(v.X) > limit || math.Abs(v.Y) > limit || math.Abs(v.Z) > limit:
		return fmt.Errorf("%s %v is beyond the limit of %v", name, v, limit)
	}
	return nil
}

// CheckPoint refuses a position that is not finite or too far away.
func CheckPoint(name string, p geom.Vec3) error { return checkVector(name, p, MaxDistance) }

// CheckPose refuses a pose that is not finite or too far away.
func CheckPose(pose geom.Pose) error {
	if !pose.Rotation.IsFinite() {
		return fmt.Errorf("rotation %v is not finite", pose.Rotation)
	}
	return CheckPoint("position", pose.Position)
}

func checkVelocities(velocity, spin geom.Vec3) error {
	return first(checkVector("velocity", velocity, MaxSpeed), checkVector("angular velocity", spin, MaxSpin))
}
