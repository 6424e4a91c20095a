package world

import (
	"encoding/binary"
	"hash/crc64"
)

// AsOfAnotherSolver returns a world's stored form with caches that this version must drop.
func AsOfAnotherSolver(w *World) ([]byte, error) {
	var s Snapshot
	var caches Encoder
	w.Save(&s)
	s.state.encodeCaches(&caches)
	data, err := s.Encode()
	if err != nil {
		return nil, err
	}
	data = data[:len(data)-8]
	data[len(data)-len(caches.Data)]++
	return binary.LittleEndian.AppendUint64(data, crc64.Checksum(data, checksumTable)), nil
}
