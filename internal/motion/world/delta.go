package world

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"
	"slices"

	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/stored"
)

// A delta has the parts of a stored snapshot, each against a base:
//
//   - after the version, the digest of the base's durable state;
//   - the shapes that the base's extensions do not list, packed, with a digest for any that the reader has;
//   - the rows that differ, packed by wire.Pack;
//   - each extension's section as a patch of the base's, after the checksum of that;
//   - after cacheVersion, the digest of the base's caches, and the rows of those that differ.
const (
	deltaMagic   = "scree snapshot delta\n"
	deltaVersion = 1
)

// IsDelta reports whether data begins as a delta does.
func IsDelta(data []byte) bool { return bytes.HasPrefix(data, []byte(deltaMagic)) }

// Base is what both ends of a delta have.
type Base struct {
	Snapshot   *Snapshot
	Extensions []Section
	Library    *form.Library
}

// sections returns the stored form of each extension, and the shapes that those refer to.
func (b *Base) sections() (map[string][]byte, []*form.Form) {
	e, sections := stored.Encoder{Writer: wire.Writer{Comparing: true}}, map[string][]byte{}
	for _, extension := range b.Extensions {
		extension.Encode(&e)
		sections[extension.Name], e.Data = e.Data, nil
	}
	return sections, e.Forms
}

// library has every shape of the base. It looks at all the bodies, so it is only for a delta that has shapes.
func (b *Base) library(listed []*form.Form) *form.Library {
	library, seen := form.LibraryOver(b.Library), map[*form.Form]bool{}
	for _, f := range listed {
		library.Add(f)
	}
	for _, row := range b.Snapshot.bodies.All() {
		if !seen[row.Form] {
			seen[row.Form] = true
			library.Add(row.Form)
		}
	}
	return library
}

// EncodeDelta returns what turns a base into the snapshot.
func (s *Snapshot) EncodeDelta(extensions []Section, base Base) ([]byte, error) {
	priors, listed := base.sections()
	digest, e := base.Snapshot.digest(), stored.NewDeltaEncoder(listed)
	e.Section(func(e *stored.Encoder) { s.encodeDurable(e, base.Snapshot) })
	e.Uint(uint64(len(extensions)))
	for _, extension := range extensions {
		e.Text(extension.Name)
		e.Uint(crc64.Checksum(priors[extension.Name], checksumTable))
		e.Patch(priors[extension.Name], e.Apart(extension.Encode))
	}
	e.Section(func(e *stored.Encoder) {
		e.Uint(cacheVersion)
		e.Uint(digest.Cached)
		s.encodeCaches(e, base.Snapshot)
	})

	var shapes []byte
	var err error
	if fresh := e.Forms[len(listed):]; len(fresh) > 0 {
		shapes, err = base.library(listed).AppendForms(nil, fresh)
	}
	head := wire.Writer{Data: binary.AppendUvarint([]byte(deltaMagic), deltaVersion)}
	head.Uint(digest.Durable)
	head.Patch(nil, shapes)
	return seal(append(head.Data, e.Data...), cmp.Or(e.Err(), err))
}

// ErrOtherBase is the error for a delta that is read with another base than it was made from.
var ErrOtherBase = errors.New("the delta was made from another base")

// DecodeDelta returns the snapshot that a delta makes of a base, and shares with that what is unchanged.
// It refuses one that would take more than a number of bytes of memory.
func DecodeDelta(data []byte, base Base, sources Sources, mostBytes uint64) (*Snapshot, error) {
	d, _, err := open(data, deltaMagic, deltaVersion)
	if err != nil {
		return nil, err
	}
	priors, listed := base.sections()
	digest := base.Snapshot.digest()
	if d.Uint() != digest.Durable {
		return nil, cmp.Or(d.Err(), ErrOtherBase)
	}
	d.Delta, d.Forms, d.Budget = true, listed, &stored.Budget{Most: mostBytes}
	if shapes := d.Patch(nil, d.Afford); len(shapes) > 0 {
		fresh, _, err := base.library(listed).DecodeForms(shapes, sources.Custom)
		if err != nil {
			return nil, fmt.Errorf("the snapshot's shapes: %w", err)
		}
		d.Forms = slices.Concat(listed, fresh)
	}

	durable, read := d.Section(), map[string]bool{}
	for range d.Count(3) {
		name, checksum := d.Text(), d.Uint()
		switch {
		case read[name]:
			d.Fail("it has %q twice", name)
		case checksum != crc64.Checksum(priors[name], checksumTable):
			d.Fail("%w: its state of %q differs", ErrOtherBase, name)
		}
		if read[name] = true; d.Err() != nil {
			break
		}
		sources.read(d, name, &stored.Decoder{Reader: wire.Reader{Data: d.Patch(priors[name], d.Afford)}, Forms: d.Forms})
	}
	caches, s := d.Section(), &Snapshot{}
	if err = d.Err(); err == nil {
		err = s.decodeDurable(durable, base.Snapshot)
	}
	switch {
	case err != nil:
	case caches.Uint() != cacheVersion:
		s.renewCaches()
	case caches.Uint() != digest.Cached:
		err = fmt.Errorf("%w: its contacts or timers differ", ErrOtherBase)
	default:
		err = s.decodeCaches(caches, base.Snapshot)
	}
	return usable(s, err)
}
