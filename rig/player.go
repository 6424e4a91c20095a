package rig

import (
	"cmp"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/limits"
)

// Playback says what a figure is to follow. It is plain data, so a game can save it or send it with its own state.
type Playback struct {
	_ [0]func()
	// Clip is one of [Model.Clips], and Time how many seconds of it have been played.
	Clip string
	Time float64
	// Speed is 1 if nil. Once stops the clip at its end, where it would start again.
	Speed *float64
	Once  bool
	// Place is where the model's origin stands in the world, and Velocity how fast that moves, as for a walk on the spot.
	Place    geom.Pose
	Velocity geom.Vec3
	// Power is the present one, which moves evenly to Goal in the Fade seconds that are left.
	Power, Goal Power
	Fade        float64
}

// FadeTo blends the power in or out over some seconds.
func (p *Playback) FadeTo(goal Power, seconds float64) {
	p.Goal, p.Fade = goal, max(seconds, math.SmallestNonzeroFloat64)
}

// Play has the figure follow a clip through the next step, by [Figure.Follow], and moves the playback on by dt seconds.
// Call it before every step. On an error the playback is as it was.
func (f *Figure) Play(p *Playback, dt float64) (err error) {
	speed := 1.0
	if p.Speed != nil {
		speed = *p.Speed
	}
	err = cmp.Or(p.Goal.check(), limits.CheckNumber("the clip's time", p.Time, -1e9, 1e9), limits.CheckNumber("its speed", speed, -1e3, 1e3))
	if err == nil && (f.sampler == nil || f.clip != p.Clip) {
		f.sampler, err = f.ragdoll.Model.Sampler(p.Clip)
		f.clip = p.Clip
	}
	if err != nil {
		return err
	}
	next, played := *p, float64(speed*dt)
	next.Time, next.Place.Position = p.Time+played, p.Place.Position.AddScaled(p.Velocity, dt)
	start := p.Time
	if length := f.sampler.Duration(); !p.Once && length > 0 {
		wrap := func(time float64) float64 { return time - float64(length*math.Floor(time/length)) }
		// Both poses are of one round of the clip, or its starting again would be taken for a leap.
		half := float64(math.Abs(played) / 2)
		next.Time, start = wrap(next.Time), min(max(wrap(p.Time+float64(played/2)), half), length-half)-float64(played/2)
	}
	if p.Fade > 0 {
		share := dt / p.Fade
		toGoal := func(from, goal float64) float64 { return from + float64((goal-from)*share) }
		next.Power, next.Fade = Power{Strength: toGoal(p.Power.Strength, p.Goal.Strength), Hold: toGoal(p.Power.Hold, p.Goal.Hold)}, p.Fade-dt
		if share > 1-1e-9 {
			next.Power, next.Fade = p.Goal, 0
		}
	}
	f.from, f.to = f.sampler.AppendPose(f.from[:0], start, p.Place), f.sampler.AppendPose(f.to[:0], start+played, next.Place)
	if err := f.Follow(f.from, f.to, dt, next.Power); err != nil {
		return err
	}
	*p = next
	return nil
}
