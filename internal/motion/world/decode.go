package world

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/stored"
)

// Sources is what a stored snapshot may refer to.
type Sources struct {
	// Custom finds a user's own shape by its key.
	Custom func(key string) (form.Supporter, bool)
	// Extension reads one's section, or returns false if it knows none of that name.
	Extension func(name string, d *stored.Decoder) bool
}

// open checks a stored form's checksum and version, and returns what follows them.
func open(data []byte, magic string, latest uint64) (d *stored.Decoder, version uint64, err error) {
	const checksumSize = 8
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, 0, errors.New("it is not a scree snapshot")
	}
	end := len(data) - checksumSize
	if end < len(magic) || binary.LittleEndian.Uint64(data[end:]) != crc64.Checksum(data[:end], checksumTable) {
		return nil, 0, errors.New("the snapshot is damaged or cut short: its checksum does not match")
	}
	d = &stored.Decoder{Reader: wire.Reader{Data: data[len(magic):end]}}
	if version = d.Uint(); version < 1 || version > latest {
		return nil, 0, fmt.Errorf("the snapshot has format version %d, and this program reads up to %d", version, latest)
	}
	return d, version, nil
}

// Decode reads a stored snapshot.
func Decode(data []byte, sources Sources) (*Snapshot, error) {
	if IsDelta(data) {
		return nil, errors.New("the snapshot is a delta, which is read with the base that it was made from")
	}
	d, version, err := open(data, magic, formatVersion)
	if err != nil {
		return nil, err
	}
	if d.Forms, d.Data, err = form.DecodeForms(d.Data, sources.Custom); err != nil {
		return nil, fmt.Errorf("the snapshot's shapes: %w", err)
	}
	durable := d.Section()
	for range d.Count(2) {
		sources.read(d, d.Text(), d.Section())
	}
	caches, s, none := d.Section(), &Snapshot{}, &Snapshot{}
	if err = d.Err(); err == nil {
		err = s.decodeDurable(durable, none)
	}
	if err == nil && version < 3 { // its ids were made of slots, and none of these can come again
		s.header.BodyIDs.Shared, s.header.JointIDs.Shared = uint64(durable.Lengths[0]), uint64(durable.Lengths[1])
	}
	switch {
	case err != nil:
	case caches.Uint() == cacheVersion:
		err = s.decodeCaches(caches, none)
	default:
		s.renewCaches()
	}
	return usable(s, err)
}

func usable(s *Snapshot, err error) (*Snapshot, error) {
	if err != nil {
		return nil, fmt.Errorf("the snapshot cannot be used: %w", err)
	}
	return s, nil
}

// read hands a section to its extension, and makes d fail if that does.
func (sources Sources) read(d *stored.Decoder, name string, section *stored.Decoder) {
	switch {
	case d.Err() != nil:
	case !sources.Extension(name, section):
		d.Fail("it holds things of package %q, which this program does not import", name)
	case section.Err() != nil:
		d.Fail("%s: %w", name, section.Err())
	}
}

// decodeDurable fills an empty snapshot.
func (s *Snapshot) decodeDurable(d *stored.Decoder, base *Snapshot) error {
	s.header = stored.ReadOne(d, base.header)
	if err := cmp.Or(d.Err(), s.header.Check(), limits.CheckNumber("the timestep", s.header.Timestep, 0, limits.MaxStep)); err != nil {
		return err
	}
	if !s.header.BodyIDs.Sound() || !s.header.JointIDs.Sound() {
		return errors.New("it has run out of ids")
	}
	s.bodies.Share(&base.bodies)
	if err := body.Decode(d, &s.bodies, &base.bodies); err != nil {
		return err
	}
	s.joints.Share(&base.joints)
	if err := joint.Decode(d, &s.joints, &base.joints, &s.bodies); err != nil {
		return err
	}
	return contact.DecodeIgnored(d, &s.ignored, &base.ignored, &s.bodies)
}

func (s *Snapshot) decodeCaches(d *stored.Decoder, base *Snapshot) error {
	s.cached = stored.ReadOne(d, base.cached)
	s.contacts.Share(&base.contacts)
	fits := limits.CheckNumber("", s.cached.pace, 0, limits.MaxStep) == nil &&
		body.DecodeCache(d, &s.bodies, &base.bodies, s.header.Timestep) &&
		joint.DecodeCache(d, &s.joints, &base.joints, &s.bodies) &&
		contact.DecodeCache(d, &s.contacts, &base.contacts, &s.bodies)
	if !fits {
		return cmp.Or(d.Err(), errors.New("its contacts and caches do not fit its bodies"))
	}
	s.pending = stored.ReadList[event.Event](d)
	return d.Err()
}

// renewCaches follows decodeDurable, and makes the bodies and joints as if they were new.
func (s *Snapshot) renewCaches() {
	w := New(s.header.Config, 1, nil)
	w.restore(s)
	for slot := range w.Bodies.Slots.All() {
		w.Bodies.Renew(slot, w.Gravity, w.dt)
	}
	w.Joints.Renew()
	w.Save(s)
}
