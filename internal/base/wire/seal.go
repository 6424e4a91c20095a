package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A Format is a kind of file: a mark, a version, a body, and a CRC-32 of all those.
type Format struct {
	// Name is also the mark, after "scree ".
	Name    string
	Version uint64
	// MaxSize is in bytes.
	MaxSize int
}

func (f Format) mark() []byte { return []byte("scree " + f.Name + "\x00") }

// Marks reports whether data starts as a file of the format does.
func (f Format) Marks(data []byte) bool { return bytes.HasPrefix(data, f.mark()) }

// Begin returns the start of a file, for the body to be appended to.
func (f Format) Begin() []byte { return binary.AppendUvarint(f.mark(), f.Version) }

// End finishes a file.
func (f Format) End(data []byte) ([]byte, error) {
	if data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)); len(data) > f.MaxSize {
		return nil, f.tooLarge()
	}
	return data, nil
}

func (f Format) tooLarge() error {
	return fmt.Errorf("it is over %d MiB, which is the limit for a %s", f.MaxSize>>20, f.Name)
}

// Open checks a file and returns its body.
func (f Format) Open(data []byte) ([]byte, error) {
	if !f.Marks(data) {
		return nil, fmt.Errorf("this is not a %s", f.Name)
	}
	if len(data) > f.MaxSize {
		return nil, f.tooLarge()
	}
	r := Reader{Data: data[len(f.mark()):]}
	if version := r.Uint(); r.Err() == nil && version != f.Version {
		return nil, fmt.Errorf("this release reads version %d of a %s, not %d", f.Version, f.Name, version)
	}
	end := len(data) - crc32.Size
	if len(r.Data) < crc32.Size || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, errors.New("it is damaged or cut short: its checksum does not match")
	}
	return r.Data[:len(r.Data)-crc32.Size], nil
}
