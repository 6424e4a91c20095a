package world

import (
	"encoding/binary"
	"hash/crc64"

	"github.com/scree3d/scree/internal/motion/stored"
)

// AsOfAnotherSolver returns a world's stored form with caches that this version must drop.
func AsOfAnotherSolver(w *World) ([]byte, error) {
	var s Snapshot
	var caches stored.Encoder
	w.Save(&s)
	s.encodeCaches(&caches)
	data, err := s.Encode(nil)
	if err != nil {
		return nil, err
	}
	data = data[:len(data)-8]
	data[len(data)-len(caches.Data)]++
	return binary.LittleEndian.AppendUint64(data, crc64.Checksum(data, checksumTable)), nil
}
