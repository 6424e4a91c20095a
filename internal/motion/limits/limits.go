// Package limits holds the ranges of what a world accepts, and checks values against them.
package limits

import (
	"cmp"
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

// CheckNumber refuses a value that is NaN or outside a range.
func CheckNumber(name string, value, low, high float64) error {
	if value >= low && value <= high {
		return nil
	}
	return &Fault{name, fmt.Sprintf("is %v, not from %v to %v", value, low, high)}
}

// CheckVector refuses a vector that is not finite, or has a component beyond a limit.
func CheckVector(name string, v geom.Vec3, limit float64) error {
	switch {
	case !v.IsFinite():
		return &Fault{name, fmt.Sprintf("%v is not finite", v)}
	case math.Abs(v.X) > limit || math.Abs(v.Y) > limit || math.Abs(v.Z) > limit:
		return &Fault{name, fmt.Sprintf("%v is beyond the limit of %v", v, limit)}
	}
	return nil
}

// CheckPoint refuses a position that is not finite or too far away.
func CheckPoint(name string, p geom.Vec3) error { return CheckVector(name, p, MaxDistance) }

// CheckPose refuses a pose that is not finite or too far away.
func CheckPose(pose geom.Pose) error {
	if !pose.Rotation.IsFinite() {
		return fmt.Errorf("rotation %v is not finite", pose.Rotation)
	}
	return CheckPoint("position", pose.Position)
}

// CheckVelocities refuses a motion that is not finite or too fast.
func CheckVelocities(velocity, spin geom.Vec3) error {
	return cmp.Or(CheckVector("velocity", velocity, MaxSpeed), CheckVector("angular velocity", spin, MaxSpin))
}
