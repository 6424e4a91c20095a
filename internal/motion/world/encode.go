package world

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc64"

	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/stored"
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
	cacheVersion = 5
)

var checksumTable = crc64.MakeTable(crc64.ECMA)

// A Section is what one extension stores.
type Section struct {
	Name   string
	Encode func(*stored.Encoder)
}

// Encode returns the stored form of the snapshot.
func (s *Snapshot) Encode(extensions []Section) ([]byte, error) {
	e, none := &stored.Encoder{}, &Snapshot{}
	e.Section(func(e *stored.Encoder) { s.encodeDurable(e, none) })
	e.Uint(uint64(len(extensions)))
	for _, extension := range extensions {
		e.Text(extension.Name)
		e.Section(extension.Encode)
	}
	e.Section(func(e *stored.Encoder) {
		e.Uint(cacheVersion)
		s.encodeCaches(e, none)
	})

	data, err := form.AppendForms(binary.AppendUvarint([]byte(magic), formatVersion), e.Forms)
	return seal(append(data, e.Data...), cmp.Or(e.Err(), err))
}

func seal(data []byte, err error) ([]byte, error) {
	if err != nil {
		return nil, fmt.Errorf("the snapshot cannot be stored: %w", err)
	}
	return binary.LittleEndian.AppendUint64(data, crc64.Checksum(data, checksumTable)), nil
}

func (s *Snapshot) encodeDurable(e *stored.Encoder, base *Snapshot) {
	stored.WriteOne(e, s.header, base.header)
	body.Encode(e, &s.bodies, &base.bodies)
	joint.Encode(e, &s.joints, &base.joints)
	contact.EncodeIgnored(e, &s.ignored, &base.ignored)
}

func (s *Snapshot) encodeCaches(e *stored.Encoder, base *Snapshot) {
	stored.WriteOne(e, s.cached, base.cached)
	body.EncodeCache(e, &s.bodies, &base.bodies, s.header.Timestep)
	joint.EncodeCache(e, &s.joints, &base.joints)
	contact.EncodeCache(e, &s.contacts, &base.contacts, &s.bodies)
	stored.WriteList(e, s.pending)
}
