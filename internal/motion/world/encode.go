package world

import (
	"encoding/binary"
	"fmt"
	"hash/crc64"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/broad"
	"github.com/scree3d/scree/internal/motion/solver"
)

// A stored snapshot is the magic bytes, the format's version, the shapes, three
// sections and a CRC-64 of all before it. The sections are the durable state, the
// parts, and the caches. Every later version reads the first two. The caches are
// what an exact continuation needs beyond them, and start with cacheVersion.
const (
	magic         = "scree snapshot\n"
	formatVersion = 1
	// cacheVersion must rise with any change to what a step computes or remembers.
	cacheVersion = 2
)

var checksumTable = crc64.MakeTable(crc64.ECMA)

// The names of the fields of these rows, and of the types in them, are part of the format.
type (
	storedWorld struct {
		Config
		Steps    uint64
		Timestep float64
	}
	storedBody struct {
		ID, UserData  uint64
		Exists, Awake bool
		Settings
		Origin, Center           geom.Vec3
		Rotation                 geom.Quat
		Velocity, Spin, Momentum geom.Vec3
		Force, Torque            geom.Vec3
	}
	storedJoint struct {
		JointState
		Exists bool
	}
)

type (
	cachedWorld struct{ pace float64 }
	cachedBody  struct {
		forecast
		lastMove         geom.Vec3
		box              broad.Box
		reach            float64
		level            uint8
		stirred, reboxed bool
	}
	cachedJoint struct {
		forces solver.JointForces
		color  uint8
	}
	cachedPair struct {
		pairHead
		pair
		exists, active bool
	}
	cachedPatch struct {
		solver.Patch
		patchLink
	}
)

// Encoder writes a section of a snapshot.
type Encoder struct {
	wire.Writer
	forms   []*form.Form
	numbers map[*form.Form]int
}

// Form writes a reference to a shape, which may be nil. Each is stored once.
func (e *Encoder) Form(f *form.Form) {
	if f != nil && e.numbers[f] == 0 {
		e.forms = append(e.forms, f)
		e.numbers[f] = len(e.forms)
	}
	e.Uint(uint64(e.numbers[f]))
}

// section writes what fill writes, after its length.
func (e *Encoder) section(fill func(*Encoder)) {
	before := e.Data
	e.Data = nil
	fill(e)
	inside := e.Data
	e.Data = before
	e.Bytes(inside)
}

// Encode returns the stored form of the snapshot.
func (s *Snapshot) Encode() ([]byte, error) {
	e := &Encoder{numbers: map[*form.Form]int{}}
	e.section(s.state.encodeDurable)
	e.Uint(uint64(len(s.parts)))
	for _, part := range s.parts {
		e.Text(part.kind.Name)
		e.section(part.state.Encode)
	}
	e.section(s.state.encodeCaches)

	data, err := form.AppendForms(binary.AppendUvarint([]byte(magic), formatVersion), e.forms)
	if err := first(e.Err(), err); err != nil {
		return nil, fmt.Errorf("the snapshot cannot be stored: %w", err)
	}
	data = append(data, e.Data...)
	return binary.LittleEndian.AppendUint64(data, crc64.Checksum(data, checksumTable)), nil
}

// tableOf writes a row for every slot of a table but slot 0.
func tableOf[T any](e *Encoder, length int, rowOf func(slot int32) T) {
	rows := make([]T, max(length-1, 0))
	for i := range rows {
		rows[i] = rowOf(int32(i + 1))
	}
	wire.WriteTable(&e.Writer, rows)
}

func (s *state) encodeDurable(e *Encoder) {
	wire.WriteTable(&e.Writer, []storedWorld{{s.Config, s.Steps, s.dt}})
	tableOf(e, len(s.bodies), func(slot int32) storedBody {
		b := &s.bodies[slot]
		if b.Traits == nil {
			return storedBody{ID: b.ID}
		}
		return storedBody{
			b.ID, b.UserData, true, s.awake.has(slot), b.Settings,
			b.Frame.Position, b.Center, b.Rotation, b.Velocity, b.Spin, b.Momentum, b.Force, b.Torque,
		}
	})
	for slot := range s.bodySlots.used.all() {
		e.Form(s.bodies[slot].Form)
		e.Text(s.bodies[slot].Name)
	}
	tableOf(e, len(s.joints), func(slot int32) storedJoint {
		return storedJoint{s.joints[slot].JointState, s.jointSlots.used.has(slot)}
	})
	for slot := range s.jointSlots.used.all() {
		e.Text(s.joints[slot].Name)
	}
	wire.WriteTable(&e.Writer, s.ignored)
}

func (s *state) encodeCaches(e *Encoder) {
	e.Uint(cacheVersion)
	wire.WriteTable(&e.Writer, []cachedWorld{{s.pace}})
	tableOf(e, len(s.bodies), func(slot int32) cachedBody {
		b := &s.bodies[slot]
		return cachedBody{b.forecast, b.lastMove, s.boxes[slot], s.reaches[slot], s.links[slot].level, s.stirred.has(slot), s.reboxed.has(slot)}
	})
	tableOf(e, len(s.joints), func(slot int32) cachedJoint { return cachedJoint{s.jointRows[slot].Forces, s.joints[slot].color} })
	tableOf(e, len(s.pairs), func(slot int32) cachedPair {
		return cachedPair{s.pairHeads[slot], s.pairs[slot], s.pairSlots.used.has(slot), s.activePairs.has(slot)}
	})
	tableOf(e, len(s.patches), func(slot int32) cachedPatch {
		if !s.patchSlots.used.has(slot) {
			return cachedPatch{}
		}
		return cachedPatch{s.patches[slot], s.patchLinks[slot]}
	})
	wire.WriteTable(&e.Writer, s.pending)
}
