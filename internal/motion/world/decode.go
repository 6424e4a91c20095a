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
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/stored"
)

// Decode reads a stored snapshot. Custom finds a user's own shape by its key, and extension
// reads one's section, or returns false if it knows none of that name.
func Decode(data []byte, custom func(key string) (form.Supporter, bool), extension func(name string, d *stored.Decoder) bool) (*Snapshot, error) {
	const checksumSize = 8
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("it is not a scree snapshot")
	}
	end := len(data) - checksumSize
	if end < len(magic) || binary.LittleEndian.Uint64(data[end:]) != crc64.Checksum(data[:end], checksumTable) {
		return nil, errors.New("the snapshot is damaged or cut short: its checksum does not match")
	}
	d := &stored.Decoder{Reader: wire.Reader{Data: data[len(magic):end]}}
	version := d.Uint()
	if version < 1 || version > formatVersion {
		return nil, fmt.Errorf("the snapshot has format version %d, and this program reads up to %d", version, formatVersion)
	}
	var err error
	if d.Forms, d.Data, err = form.DecodeForms(d.Data, custom); err != nil {
		return nil, fmt.Errorf("the snapshot's shapes: %w", err)
	}

	durable := d.Section()
	for range d.Count(2) {
		name, section := d.Text(), d.Section()
		if !extension(name, section) {
			d.Fail("it holds things of package %q, which this program does not import", name)
			break
		}
		if section.Err() != nil {
			d.Fail("%s: %w", name, section.Err())
		}
	}
	caches, w := d.Section(), New(Config{}, 1, nil)
	err = cmp.Or(d.Err(), w.decodeDurable(durable))
	if version < 3 { // its ids were made of slots, and none of these can come again
		w.Bodies.IDs.Shared, w.Joints.IDs.Shared = uint64(len(w.Bodies.All)-1), uint64(len(w.Joints.All)-1)
	}
	if err == nil && caches.Uint() == cacheVersion {
		err = w.decodeCaches(&caches.Reader)
	}
	if err != nil {
		return nil, fmt.Errorf("the snapshot cannot be used: %w", err)
	}
	return &Snapshot{
		config: w.Config, clock: w.clock, bodies: w.Bodies, contacts: w.Contacts.State, joints: w.Joints.State,
		ignored: w.Ignored, pending: w.Log.Pending,
	}, nil
}

// decodeDurable fills an empty world, as if its bodies and joints were new.
func (w *World) decodeDurable(d *stored.Decoder) error {
	header := wire.ReadTable[storedWorld](&d.Reader)
	if len(header) != 1 {
		return cmp.Or(d.Err(), errors.New("it has no settings"))
	}
	w.Config, w.Steps, w.dt = header[0].Config, header[0].Steps, header[0].Timestep
	if err := cmp.Or(w.Check(), limits.CheckNumber("the timestep", w.dt, 0, limits.MaxStep)); err != nil {
		return err
	}
	if w.Bodies.IDs.Counters, w.Joints.IDs.Counters = header[0].BodyIDs, header[0].JointIDs; !w.Bodies.IDs.Sound() || !w.Joints.IDs.Sound() {
		return errors.New("it has run out of ids")
	}
	if err := w.Bodies.Decode(d, w.Gravity, w.dt); err != nil {
		return err
	}
	if err := w.Joints.Decode(d); err != nil {
		return err
	}
	return w.Ignored.Decode(&d.Reader, &w.Bodies)
}

func (w *World) decodeCaches(r *wire.Reader) error {
	header := wire.ReadTable[cachedWorld](r)
	fits := len(header) == 1 && limits.CheckNumber("", header[0].pace, 0, limits.MaxStep) == nil &&
		w.Bodies.DecodeCache(r) && w.Joints.DecodeCache(r) && w.Contacts.DecodeCache(r)
	if !fits {
		return cmp.Or(r.Err(), errors.New("its contacts and caches do not fit its bodies"))
	}
	w.pace, w.Log.Pending = header[0].pace, wire.ReadTable[event.Event](r)
	return r.Err()
}
