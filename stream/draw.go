package stream

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

// A clock is the moment, in the server's steps, at which the bodies that are not predicted are drawn.
type clock struct {
	now, delay float64
	// sinceNews counts the ticks since the newest packet.
	sinceNews float64
}

// tick runs the clock a little fast or slow, to stay the delay behind the packets however unevenly they come.
func (c *clock) tick(newest uint64) {
	const pull, mostPull, lost = 0.05, 0.25, 60
	c.now++
	off := float64(newest) + c.sinceNews - c.delay - c.now
	if c.sinceNews++; math.Abs(off) > lost {
		c.now += off
	} else {
		c.now += min(max(off*pull, -mostPull), mostPull)
	}
}

// A picture is where a body is drawn through one tick.
type picture struct {
	from, to geom.Pose
	visible  bool
}

func (p *picture) show(pose geom.Pose) { *p = picture{pose, pose, true} }

// fadeTime is the time, in seconds, in which a correction fades from the picture to about a third.
const fadeTime = 0.1

// follow moves the picture on by a tick in which the body went from one pose to another. If the last tick ended elsewhere,
// news has changed the past, and the difference fades. So does that between a body's present and its delayed self.
func (p *picture) follow(before, after geom.Pose, timestep float64) {
	shift := p.to.Position.Sub(before.Position)
	turn := p.to.Rotation.Mul(before.Rotation.Inverse()).RotationVector()
	const unseen, longest = 1e-6, 5 * leap
	switch {
	case !p.visible || shift.Len() > longest || shift.Len()+turn.Len() < unseen:
		*p = picture{before, after, true}
	default:
		kept := fadeTime / (fadeTime + timestep)
		p.from, p.to = p.to, geom.Pose{Position: after.Position.AddScaled(shift, kept), Rotation: geom.QuatFromRotationVector(turn.Scale(kept)).Mul(after.Rotation)}
	}
}

func (p *picture) at(share float64) geom.Pose {
	if p.from == p.to {
		return p.to
	}
	return geom.Pose{Position: p.from.Position.Lerp(p.to.Position, share), Rotation: p.from.Rotation.Slerp(p.to.Rotation, share)}
}

// inherit gives a fragment the past of the body that it was part of, at a pose in that one's frame.
func (r *replica) inherit(parent *replica, place geom.Pose) {
	for _, s := range parent.trail {
		_, velocity := s.point(place.Position)
		r.trail = append(r.trail, sample{s.step, s.pose.Mul(place), velocity, s.spin})
	}
	r.picture = picture{parent.from.Mul(place), parent.to.Mul(place), parent.visible}
}

// paint ends a tick, by working out where each body is drawn.
func (c *Client) paint() {
	last := c.clock.now
	c.clock.tick(c.step)
	for _, r := range c.replicas {
		if len(r.trail) == 0 || !r.body.Valid() {
			continue
		}
		switch before, after, predicted := c.predictedMove(r); {
		case predicted:
			r.follow(before, after, c.timestep)
		case r.own: // the game has removed it from the prediction, as a rocket that has struck
			r.visible = false
		case len(r.trail) == 1 && r.trail[0].still() && r.from == r.to && r.to == r.trail[0].pose && r.visible:
		case r.visible || c.clock.now >= r.trail[0].step:
			pivot := c.inside(r.body).Mass.Center
			before, after = r.trail.at(last, c.timestep, pivot), r.trail.at(c.clock.now, c.timestep, pivot)
			if r.follow(before, after, c.timestep); r.trail.leapsBetween(last, c.clock.now, c.timestep) {
				r.show(after)
			}
		}
		r.trail.trim(c.clock.now)
	}
}

// Drawn is a body, and where to draw it.
type Drawn struct {
	_ [0]func()
	// Body is of the mirror, or if it is local of [Client.Predicted].
	Body physics.Body
	Pose geom.Pose
	// Predicted says that this is the body's present, and not its past.
	Predicted bool
}

// AppendDrawn appends every body that can move and is in view, with its pose. Share, from 0 to 1, is how much of a timestep has
// passed since the last tick, which keeps motion smooth at any rate of frames.
func (c *Client) AppendDrawn(dst []Drawn, share float64) []Drawn {
	if !(share >= 0) {
		share = 0
	}
	share = min(share, 1)
	for _, r := range c.replicas {
		if r.visible && r.body.Valid() {
			_, _, predicted := c.predictedMove(r)
			dst = append(dst, Drawn{Body: r.body, Pose: r.at(share), Predicted: predicted})
		}
	}
	for _, local := range c.locals {
		if local.body.Valid() {
			dst = append(dst, Drawn{Body: local.body, Pose: local.at(share), Predicted: true})
		}
	}
	return dst
}
