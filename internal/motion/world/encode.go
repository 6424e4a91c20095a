package world

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc64"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/stored"
	"github.com/scree3d/scree/internal/motion/table"
)

// A stored snapshot is the magic bytes, the format's version, the shapes, three
// sections and a CRC-64 of all before it. The sections are the durable state, the
// extensions, and the caches. Every later version reads the first two. The caches are
// what an exact continuation needs beyond them, and start with cacheVersion.
//
// Version 2 has more columns than version 1, and more kinds of joint. In version 3 an id need not follow from its slot.
const (
	magic         = "scree snapshot\n"
	formatVersion = 3
	// cacheVersion must rise with any change to what a step computes or remembers.
	cacheVersion = 3
)

var checksumTable = crc64.MakeTable(crc64.ECMA)

type (
	storedWorld struct {
		Config
		Steps    uint64         `wire:"Steps"`
		Timestep float64        `wire:"Timestep"`
		BodyIDs  table.Counters `wire:"BodyIDs"`
		JointIDs table.Counters `wire:"JointIDs"`
	}
	cachedWorld struct{ pace float64 }
)

// A Section is what one extension stores.
type Section struct {
	Name   string
	Encode func(*stored.Encoder)
}

// Encode returns the stored form of the snapshot.
func (s *Snapshot) Encode(extensions []Section) ([]byte, error) {
	e := &stored.Encoder{}
	e.Section(s.encodeDurable)
	e.Uint(uint64(len(extensions)))
	for _, extension := range extensions {
		e.Text(extension.Name)
		e.Section(extension.Encode)
	}
	e.Section(s.encodeCaches)

	data, err := form.AppendForms(binary.AppendUvarint([]byte(magic), formatVersion), e.Forms)
	if err := cmp.Or(e.Err(), err); err != nil {
		return nil, fmt.Errorf("the snapshot cannot be stored: %w", err)
	}
	data = append(data, e.Data...)
	return binary.LittleEndian.AppendUint64(data, crc64.Checksum(data, checksumTable)), nil
}

func (s *Snapshot) encodeDurable(e *stored.Encoder) {
	wire.WriteTable(&e.Writer, []storedWorld{{s.config, s.clock.Steps, s.clock.dt, s.bodies.IDs.Counters, s.joints.IDs.Counters}})
	s.bodies.Encode(e)
	s.joints.Encode(e)
	s.ignored.Encode(&e.Writer)
}

func (s *Snapshot) encodeCaches(e *stored.Encoder) {
	e.Uint(cacheVersion)
	wire.WriteTable(&e.Writer, []cachedWorld{{s.clock.pace}})
	s.bodies.EncodeCache(&e.Writer)
	s.joints.EncodeCache(&e.Writer)
	s.contacts.EncodeCache(&e.Writer)
	wire.WriteTable(&e.Writer, s.pending)
}
