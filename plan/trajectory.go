package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/internal/base/fmath"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/robot"
)

// TimingOptions say how briskly a path is followed. Nil or zero means the defaults.
type TimingOptions struct {
	_ [0]func()
	// Speed is the share of its velocity limit that a joint may use, up to the default of 1. One with no limit is taken to have 1 rad/s or 1 m/s.
	Speed float64
	// RampTime is the least that a joint takes to reach that speed from rest. The default is 0.25 s.
	RampTime float64
}

// A Trajectory is a path in time. It comes to rest at each waypoint, so it never leaves the lines that were proved clear.
type Trajectory struct {
	path Path
	// times are those of the waypoints, and ramps how long each line takes to gain its speed and to lose it.
	times, ramps []float64
}

// NewTrajectory times a path as fast as the joints' velocity limits allow.
func NewTrajectory(model *robot.Model, path Path, options *TimingOptions) (*Trajectory, error) {
	o := optional.Or(options, TimingOptions{})
	speed, ramp := cmp.Or(o.Speed, 1), cmp.Or(o.RampTime, 0.25)
	if err := cmp.Or(limits.CheckNumber("the speed", speed, 1e-6, 1), limits.CheckNumber("the ramp time", ramp, 1e-6, 1e6)); err != nil {
		return nil, err
	}
	if model == nil || len(path) == 0 {
		return nil, errors.New("a trajectory needs a model and a waypoint")
	}
	t := &Trajectory{times: []float64{0}}
	for i, q := range path {
		if err := model.CheckLimits(q); err != nil {
			return nil, fmt.Errorf("waypoint %d: %w", i, err)
		}
		cruise := 0.0 // the time that the slowest joint would take at full speed
		for k, c := range model.Coordinates() {
			if math.IsInf(c.Velocity, 1) {
				c.Velocity = 1
			}
			cruise = max(cruise, math.Abs(q[k]-path[max(i-1, 0)][k])/(speed*c.Velocity))
		}
		if i == 0 || cruise > 0 {
			t.path = append(t.path, slices.Clone(q))
		}
		if cruise > 0 {
			gaining := min(ramp, math.Sqrt(cruise*ramp))
			t.times, t.ramps = append(t.times, t.Duration()+gaining+max(cruise, gaining)), append(t.ramps, gaining)
		}
	}
	return t, nil
}

// Duration returns how many seconds the whole takes.
func (t *Trajectory) Duration() float64 { return t.times[len(t.times)-1] }

// Times returns when the waypoints are reached, but for any that repeat the one before. The caller must not change them.
func (t *Trajectory) Times() []float64 { return t.times }

// At sets the joints' positions and velocities at a time. Either may be nil, and otherwise it panics
// unless they have the length of a waypoint. Before the start and after the end, the robot is at rest there.
func (t *Trajectory) At(time float64, positions, velocities []float64) {
	next, _ := slices.BinarySearch(t.times, time)
	from, to := t.path[max(min(next, len(t.path))-1, 0)], t.path[min(next, len(t.path)-1)]
	share, rate := 1.0, 0.0
	if next > 0 && next < len(t.times) {
		since, until, ramp := time-t.times[next-1], t.times[next]-time, t.ramps[next-1]
		peak := 1 / (t.times[next] - t.times[next-1] - ramp)
		switch rate = peak * min(since, until, ramp) / ramp; {
		case since < ramp:
			share = rate * since / 2
		case until < ramp:
			share = 1 - float64(rate*until/2)
		default:
			share = peak * (since - float64(ramp/2))
		}
	}
	for i := range from {
		if positions != nil {
			if positions[i] = to[i]; share < 1 {
				positions[i] = fmath.Clamp(from[i]+float64(share*(to[i]-from[i])), min(from[i], to[i]), max(from[i], to[i]))
			}
		}
		if velocities != nil {
			velocities[i] = rate * (to[i] - from[i])
		}
	}
}

// Accelerations sets the joints' accelerations just before a time, as [robot.Model.InverseDynamics] takes them.
func (t *Trajectory) Accelerations(time float64, accelerations []float64) {
	clear(accelerations)
	next, _ := slices.BinarySearch(t.times, time)
	if next == 0 || next == len(t.times) {
		return
	}
	ramp := t.ramps[next-1]
	gain := 1 / (t.times[next] - t.times[next-1] - ramp) / ramp
	switch {
	case time-t.times[next-1] <= ramp:
	case t.times[next]-time < ramp:
		gain = -gain
	default:
		return
	}
	for i, from := range t.path[next-1] {
		accelerations[i] = gain * (t.path[next][i] - from)
	}
}
