package stream

import (
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
)

// widths is what changes of velocity are like in a packet. Their usual width is in its header, from the packet before.
type widths struct{ usual, sum, count int }

const mostUsualWidth = 15

func (w widths) next() widths {
	if w.count > 0 {
		w.usual = (2*w.sum + w.count) / (2 * w.count)
	}
	return widths{usual: w.usual}
}

// code writes or reads a state as its difference from a baseline, which is so many steps older.
//
// The velocities come first. The position and the rotation are then guessed from the mean of the old and the new
// ones, which is exact under a steady force, so what is left to send is mostly rounding. The guess is made of
// arithmetic that has the same bits on every machine.
func (g *grid) code(c *bitCoder, s state, base *state, age uint64, widths *widths) state {
	if !c.flag(s.flags != base.flags || !slices.Equal(s.extras, base.extras)) {
		s.flags, s.extras = base.flags, base.extras
	} else if s.hidden = c.flag(s.hidden); !s.hidden {
		s.asleep, s.kinematic, s.own = c.flag(s.asleep), c.flag(s.kinematic), c.flag(s.own)
		s.extras = codeExtras(c, s.extras, base.extras)
	}
	if s.hidden || c.failed {
		return *outOfView
	}
	from, step, time := base.motion, g.steps(&s), float64(float64(age)*g.timestep)
	if base.hidden || g.steps(base) != step {
		from, time = motion{largest: 3}, 0
	}

	velocity, fallen := from.velocity, from.velocity.plus(toVector(g.gravity.Scale(time), step.speed))
	if c.flag(s.velocity.distance(fallen) < s.velocity.distance(velocity)) {
		velocity = fallen
	}
	moveWidth := c.vector(&s.velocity, velocity, widths.usual)
	widths.sum, widths.count = widths.sum+min(moveWidth, mostUsualWidth), widths.count+1
	turnWidth := c.vector(&s.spin, from.spin, moveWidth)

	move, blow := from.velocity.plus(s.velocity).scaled(step.speed*time/2, far), s.velocity.minus(velocity).scaled(step.speed*time, far)
	miss := s.position.minus(from.position).scaled(step.length, far).Sub(move)
	move = move.AddScaled(blow, codeEarliness(c, miss, blow, moveWidth))
	c.vector(&s.position, from.position.plus(toVector(move, step.length)), max(moveWidth, 1))

	start := from.quat(step.angle)
	turn, twist := from.spin.plus(s.spin).scaled(step.spin*time/2, far), s.spin.minus(from.spin).scaled(step.spin*time, far)
	if !c.reading && turnWidth >= leastBlowWidth {
		miss = s.quat(step.angle).Mul(geom.QuatFromRotationVector(turn).Mul(start).Inverse()).RotationVector()
	}
	turned := geom.QuatFromRotationVector(turn.AddScaled(twist, codeEarliness(c, miss, twist, turnWidth))).Mul(start)
	if c.flag(s.largest != largestPart(turned)) {
		s.largest = uint8(c.fixed(uint64(s.largest), 2))
	} else {
		s.largest = largestPart(turned)
	}
	c.vector(&s.rotation, toRotation(turned, s.largest, step.angle), max(turnWidth, 1))
	return s
}

const (
	// far bounds a guess, in metres or radians.
	far = 1e6
	// A change of velocity that is narrower than leastBlowWidth is not worth the bits that place it in time.
	leastBlowWidth = 4
)

// codeEarliness takes a change of velocity for one blow, and codes how long before the middle of the time between two states
// it fell, as a share of that time. Blow is the change times the whole time, and miss what the guess of the middle gets wrong.
func codeEarliness(c *bitCoder, miss, blow geom.Vec3, width int) float64 {
	const partBits, parts, middle = 2, 4, 1.5
	if width < leastBlowWidth {
		return 0
	}
	part := min(max(round(float64(miss.Dot(blow)/blow.LenSq()*parts)+middle), 0), parts-1)
	return float64((float64(c.fixed(uint64(part), partBits)) - middle) / parts)
}

func codeExtras(c *bitCoder, extras, base []int64) []int64 {
	count := c.change(int64(len(extras)), int64(len(base)))
	if count < commonExtras || count > mostExtras {
		c.failed = true
		return nil
	}
	if c.reading {
		extras = make([]int64, count)
	}
	for i, value := range extras {
		var expected int64
		if i < len(base) {
			expected = base[i]
		}
		if value = c.change(value, expected); c.reading {
			extras[i] = value
		}
	}
	return extras
}

func (v vector) plus(w vector) vector { return vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

func (v vector) minus(w vector) vector { return vector{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

// distance returns the width in which the difference would be coded.
func (v vector) distance(w vector) int {
	return bits.Len64(zigzag(v[0]-w[0]) | zigzag(v[1]-w[1]) | zigzag(v[2]-w[2]))
}
