package statics

import (
	"math"
	"math/bits"

	"github.com/scree3d/scree/geom"
)

// Limits are what a bond bears. A stress that is infinite is never reached.
type Limits struct {
	Stress
	// Endurance is the share of those that it bears for ever. Above that it takes damage: at the limit, all of it in Life seconds.
	Endurance, Life float64
	Friction        float64
}

// State is how far a bond has failed. Its values are stored in snapshots.
type State uint8

const (
	// Sound is whole.
	Sound State = iota
	// Hinged is a crack that bears compression at its middle only, as one with ragged edges does.
	// With its whole face it would make a flat arch of every clamped beam, which then could not fall.
	Hinged
	// Dry is a joint that was pressed shut as it cracked, and bears compression with its whole face, as in masonry.
	Dry
	// Severed bears nothing.
	Severed
)

// Wound is all that a bond remembers. It is stored in snapshots.
type Wound struct {
	Damage float32 `wire:"Damage"`
	State  State   `wire:"State"`
	// Open has a bit for each corner of a crack that does not touch.
	Open uint8 `wire:"Open"`
	// Slip is how often its stiffness in shear has been quartered, to keep within friction.
	Slip uint8 `wire:"Slip"`
}

const (
	allOpen  = 0b1111
	mostSlip = 12
	// trace is the share of its stiffness that an open crack keeps.
	trace = 1e-7
)

// Valid reports whether a stored wound makes sense.
func (w Wound) Valid() bool {
	return w.Damage >= 0 && w.Damage <= 1 && w.State <= Severed && w.Open <= allOpen && w.Slip <= mostSlip
}

// Bond joins two cells. Cell 0 is the ground.
type Bond struct {
	A, B int32
	*Section
	Limits *Limits
	// Stiffness is in newtons for each metre of its opening.
	Stiffness float64
	Wound
	// Crushed says that the last review severed it by compression.
	Crushed bool
}

// Cracked reports whether the bond has no cohesion, or never had.
func (b *Bond) Cracked() bool { return b.State != Sound || b.Limits.Tension == 0 }

// cornerOffset returns where a crack bears, from its centre.
func (b *Bond) cornerOffset(i int) geom.Vec3 {
	if b.State == Hinged {
		return geom.Vec3{}
	}
	return b.corner(i)
}

// setSpring sets a blank spring to the bond's, about an origin, and returns the share of its stiffness that it has in shear.
func (b *Bond) setSpring(s *spring, origin geom.Vec3, whole bool) (shear float64) {
	if s.stiffness, s.at = b.Stiffness, b.Center.Sub(origin); !whole {
		s.stiffness *= trace
	}
	if b.addTurning(&s.turning, s.stiffness); whole || b.Open == allOpen {
		return 1
	}
	center := s.at
	for i := range 4 {
		if b.Open>>i&1 == 0 {
			s.add(&spring{stiffness: b.Stiffness / 4, at: center.Add(b.cornerOffset(i))})
		}
	}
	return max(math.Ldexp(1, -2*int(b.Slip)), trace)
}

// shiftCorners opens the corners of a crack, and if it may closes them, to suit how its second cell has moved. Forces under least are passed over.
func (b *Bond) shiftCorners(move, turn geom.Vec3, least float64, mayClose bool) {
	for i := range 4 {
		switch pull := move.Add(turn.Cross(b.cornerOffset(i))).Dot(b.Normal) * b.Stiffness; {
		case pull > least:
			b.Open |= 1 << i
		case pull < -least && mayClose:
			b.Open &^= 1 << i
		}
	}
}

// shiftSlip softens a crack in shear until friction can bear its load, and if it may, stiffens one that has friction to spare.
func (b *Bond) shiftSlip(load *Screw, least float64, mayGrip, leans bool) {
	pull := load.Linear.Dot(b.Normal)
	slide, most := load.Linear.AddScaled(b.Normal, -pull).Len(), float64(b.Limits.Friction*max(-pull, 0))+least
	if b.State == Sound {
		most = max(most, b.Limits.Shear*b.Area*float64(4-bits.OnesCount8(b.Open))/4)
	}
	if slide > 1.1*most {
		_, exponent := math.Frexp(slide / most)
		b.Slip = uint8(min(int(b.Slip)+(exponent+1)/2, mostSlip))
	} else if mayGrip && (16*slide < most || leans && slide < most) {
		b.Slip -= min(b.Slip, 2)
	}
}

// leans reports whether a crack holds by the trace of its stiffness.
func (b *Bond) leans(move, turn geom.Vec3, least float64) bool {
	return trace*b.Stiffness*(move.Len()+float64(turn.Len()*b.length()/2)) > least
}

// usage returns the greatest share of a limit that a stress takes up, and whether that is of compression.
// A stress under least is rounding, which matters where a limit is zero.
func (l *Limits) usage(s Stress, least float64, cracked bool) (usage float64, pressing bool) {
	usage = s.Compression / max(l.Compression, least)
	if other := max(s.Tension/max(l.Tension, least), s.Shear/max(l.Shear, least)); other > usage && !cracked {
		return other, false
	}
	return usage, true
}

// left returns the share of its limits that a bond with some damage still has.
func (l *Limits) left(damage float32) float64 { return 1 - float64((1-l.Endurance)*float64(damage)) }
