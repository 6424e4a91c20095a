package stream

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/fracture"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/vehicle"
)

// fieldCoder writes the fields that it is pointed at, or with a reader fills them. It has none of a snapshot's column
// names, which would be most of a grenade's bytes. A test finds any field that a struct has gained.
type fieldCoder struct {
	wire.Writer
	reader *wire.Reader
}

func whole[T ~int8 | ~uint8 | ~uint32 | ~uint64 | ~int | ~int64](c *fieldCoder, values ...*T) {
	for _, v := range values {
		if c.reader == nil {
			c.Uint(uint64(*v))
			continue
		}
		read := c.reader.Uint()
		if *v = T(read); uint64(*v) != read {
			c.reader.Fail("the number %d is out of range", read)
		}
	}
}

func (c *fieldCoder) flags(flags ...*bool) {
	var set uint64
	for i, flag := range flags {
		if *flag {
			set |= 1 << i
		}
	}
	if whole(c, &set); c.reader != nil {
		for i, flag := range flags {
			*flag = set>>i&1 != 0
		}
	}
}

// numbers are exact. Their bytes are reversed so that round ones, which end in zeros, are short.
func (c *fieldCoder) numbers(values ...*float64) {
	for _, v := range values {
		if c.reader == nil {
			c.Uint(bits.ReverseBytes64(math.Float64bits(*v)))
		} else if *v = math.Float64frombits(bits.ReverseBytes64(c.reader.Uint())); math.IsNaN(*v) {
			c.reader.Fail("it holds a NaN")
		}
	}
}

func (c *fieldCoder) vectors(values ...*geom.Vec3) {
	for _, v := range values {
		c.numbers(&v.X, &v.Y, &v.Z)
	}
}

func (c *fieldCoder) quats(values ...*geom.Quat) {
	for _, q := range values {
		c.numbers(&q.X, &q.Y, &q.Z, &q.W)
	}
}

func (c *fieldCoder) bytes(v *[]byte) {
	if c.reader == nil {
		c.Bytes(*v)
	} else {
		*v = append([]byte(nil), c.reader.Bytes()...)
	}
}

func (c *fieldCoder) text(v *string) {
	if c.reader == nil {
		c.Text(*v)
	} else {
		*v = c.reader.Text()
	}
}

// maybe codes what a pointer that may be nil leads to.
func maybe[T any](c *fieldCoder, v **T, code func(*T)) {
	present := *v != nil
	if c.flags(&present); present && *v == nil {
		*v = new(T)
	}
	if present {
		code(*v)
	}
}

func (c *fieldCoder) maybeNumbers(values ...**float64) {
	for _, v := range values {
		maybe(c, v, func(x *float64) { c.numbers(x) })
	}
}

// list codes items that take at least bytesEach.
func list[T any](c *fieldCoder, items *[]T, bytesEach int, code func(*T)) {
	if c.reader == nil {
		c.Uint(uint64(len(*items)))
	} else if count := c.reader.Count(bytesEach); count > 0 {
		*items = make([]T, count)
	}
	for i := range *items {
		code(&(*items)[i])
	}
}

func (c *fieldCoder) bodySettings(s *body.Settings) {
	whole(c, &s.Motion, &s.Locked)
	whole(c, &s.Layers, &s.Mask)
	c.flags(&s.Sensor, &s.NoSleep, &s.NoContinuous, &s.LevelOnly, &s.Debris, &s.HasCenter, &s.HasInertia)
	c.numbers(&s.Friction, &s.Restitution, &s.Rolling, &s.LinearDamping, &s.AngularDamping, &s.GravityScale, &s.Density, &s.GivenMass)
	whole(c, &s.FrictionCombine, &s.RestitutionCombine)
	c.vectors(&s.SurfaceVelocity, &s.OneWay)
	if s.HasCenter {
		c.vectors(&s.GivenCenter)
	}
	if s.HasInertia {
		c.vectors(&s.GivenInertia.X, &s.GivenInertia.Y, &s.GivenInertia.Z)
	}
}

func (c *fieldCoder) water(w *body.Water) {
	c.vectors(&w.Surface.Normal, &w.Flow)
	c.numbers(&w.Surface.Offset, &w.Density, &w.Drag, &w.AngularDrag)
}

// character leaves out what its body's description has.
func (c *fieldCoder) character(o *character.Options) {
	c.numbers(&o.Radius, &o.Height, &o.CrouchHeight, &o.SlopeLimit, &o.Acceleration, &o.AirAcceleration)
	c.maybeNumbers(&o.StepHeight, &o.GravityScale, &o.Mass, &o.PushForce)
}

func (c *fieldCoder) vehicle(o *vehicle.Options) {
	c.numbers(&o.TopSpeed)
	list(c, &o.Wheels, 15, func(w *vehicle.WheelOptions) {
		c.vectors(&w.Position)
		c.numbers(&w.Radius, &w.Travel, &w.Width, &w.Mass, &w.Stiffness, &w.Cornering, &w.MaxSteer, &w.DriveTorque, &w.BrakeTorque, &w.HandbrakeTorque)
		c.maybeNumbers(&w.Damping, &w.Friction)
	})
}

func (c *fieldCoder) breaking(o *destruct.Options) {
	c.numbers(&o.Impulse, &o.Radius, &o.MinSize, &o.Thickness, &o.CellSize, &o.Endurance, &o.FatigueTime, &o.Debris.Size, &o.Debris.Lifetime)
	c.flags(&o.Debris.LevelOnly, &o.Debris.Freeze)
	for _, strength := range [...]**destruct.Strength{&o.Strength, &o.Bond} {
		maybe(c, strength, func(s *destruct.Strength) {
			c.maybeNumbers(&s.Tension, &s.Compression, &s.Shear)
			c.numbers(&s.Stiffness)
		})
	}
	whole(c, &o.Pieces, &o.MaxFragments, &o.MaxParts)
	whole(c, &o.Seed)
	maybe(c, &o.Pattern, func(p *fracture.Pattern) { whole(c, p) })
	list(c, &o.Anchors, 6, func(b *geom.Box) { c.vectors(&b.Min, &b.Max) })
}

func (c *fieldCoder) jointSettings(s *joint.Settings) {
	whole(c, &s.Kind)
	whole(c, &s.UserData)
	c.freedom(&s.Freedom)
	c.flags(&s.Collide)
	c.numbers(&s.Swing, &s.Stiffness, &s.Damping, &s.MaxForce, &s.Armature, &s.BreakForce, &s.BreakTorque, &s.BearingDamping, &s.BearingFriction)
	maybe(c, &s.Mechanism, func(m *joint.Mechanism) {
		for i := range m.Axes {
			c.freedom(&m.Axes[i])
		}
		c.vectors(&m.Wheels[0], &m.Wheels[1])
		whole(c, &m.Joints[0], &m.Joints[1])
		c.numbers(&m.Ratio)
	})
}

func (c *fieldCoder) freedom(f *joint.Freedom) {
	m := &f.Motor
	c.flags(&f.Limited, &m.On)
	c.numbers(&f.Low, &f.High, &f.Friction, &m.MaxForce, &m.Speed, &m.Target, &m.Stiffness, &m.Damping)
	c.quats(&m.Rotation)
	c.vectors(&m.Spin)
}
