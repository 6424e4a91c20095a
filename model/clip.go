package model

import (
	"sort"

	"github.com/scree3d/scree/geom"
)

// A Clip is an animation: tracks that play together.
type Clip struct {
	_      [0]func()
	Name   string
	Tracks []Track
}

// A Track is the keys of one property of one node.
type Track struct {
	_             [0]func()
	Node          int
	Property      Property
	Interpolation Interpolation
	// Times are seconds, of which there is at least one, and none is before the last.
	Times []float64
	// Values has the property's numbers for each time. With Cubic it has three sets: the slope coming in, the value, and the slope going out.
	Values []float64
}

// A Property is a field of a [Transform].
type Property string

// The properties that a track can drive.
const (
	Translation Property = "translation"
	Rotation    Property = "rotation"
	Scale       Property = "scale"
	Weights     Property = "weights"
)

// An Interpolation is how a track passes from key to key.
type Interpolation int

const (
	// Linear moves, or turns, at an even rate.
	Linear Interpolation = iota
	// Step holds each value until the next.
	Step
	// Cubic follows a Hermite spline.
	Cubic
)

// Duration returns the time of the last key.
func (c *Clip) Duration() (seconds float64) {
	for i := range c.Tracks {
		times := c.Tracks[i].Times
		seconds = max(seconds, times[len(times)-1])
	}
	return seconds
}

// Sample sets what the clip moves in a pose to its value at a time, and leaves the rest. Before its first key
// and after its last a track holds still, so to loop, pass the time modulo the duration. It allocates nothing.
func (c *Clip) Sample(pose Pose, seconds float64) {
	for i := range c.Tracks {
		track := &c.Tracks[i]
		to := &pose[track.Node]
		var v [4]float64
		switch track.Property {
		case Translation:
			track.sample(v[:3], seconds)
			to.Translation = geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
		case Scale:
			track.sample(v[:3], seconds)
			to.Scale = geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
		case Weights:
			track.sample(to.Weights, seconds)
		case Rotation:
			if key, share := track.locate(seconds); share > 0 && track.Interpolation == Linear {
				to.Rotation = quatOf(track.Values[4*key:]).Slerp(quatOf(track.Values[4*key+4:]), share)
			} else {
				track.sample(v[:], seconds)
				to.Rotation = quatOf(v[:])
			}
		}
	}
}

func quatOf(v []float64) geom.Quat { return geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Unit() }

// locate returns the last key at or before a time, and the share of the way from it to the next.
func (t *Track) locate(seconds float64) (key int, share float64) {
	next := sort.Search(len(t.Times), func(i int) bool { return t.Times[i] > seconds })
	if next == 0 || next == len(t.Times) || t.Interpolation == Step {
		return max(next-1, 0), 0
	}
	return next - 1, (seconds - t.Times[next-1]) / (t.Times[next] - t.Times[next-1])
}

func (t *Track) sample(value []float64, seconds float64) {
	key, s := t.locate(seconds)
	stride := len(t.Values) / len(t.Times)
	width, at := stride, key*stride
	if t.Interpolation == Cubic {
		width = stride / 3
		at += width
	}
	for k := range min(width, len(value)) {
		from := t.Values[at+k]
		if value[k] = from; s == 0 {
			continue
		}
		rise := t.Values[at+stride+k] - from
		if value[k] += float64(s * rise); t.Interpolation == Cubic {
			// The spline is the chord, plus a cubic that is zero at both ends and corrects the slopes there.
			span := t.Times[key+1] - t.Times[key]
			leaving, arriving := float64(span*t.Values[at+width+k])-rise, float64(span*t.Values[at+2*width+k])-rise
			value[k] += float64(s * (1 - s) * (float64((1-s)*leaving) - float64(s*arriving)))
		}
	}
}
