// Package meshopt decodes the buffer views of glTF's EXT_meshopt_compression and KHR_meshopt_compression,
// by the bitstream in the appendices of the latter, which includes the former.
package meshopt

import (
	"errors"
	"fmt"
)

// MaxRatio is more than any valid stream grows by: at best, 64 control bytes stand for 32 elements of 256 bytes, or one for 256 of 4.
const MaxRatio = 1024

var (
	errShort    = errors.New("the compressed data is cut short")
	errLeftOver = errors.New("the compressed data is longer than its count needs")
)

// Decode returns count elements of stride bytes each. The mode and the filter are named as in the file.
func Decode(data []byte, count, stride int64, mode, filter string) ([]byte, error) {
	isIndices := mode == "TRIANGLES" || mode == "INDICES"
	switch {
	case !isIndices && mode != "ATTRIBUTES":
		return nil, fmt.Errorf("the mode %q is unknown", mode)
	case isIndices && stride != 2 && stride != 4, !isIndices && (stride < 4 || stride > 256 || stride%4 != 0):
		return nil, fmt.Errorf("the mode %s cannot have a byteStride of %d", mode, stride)
	case mode == "TRIANGLES" && count%3 != 0:
		return nil, fmt.Errorf("%d corners do not make whole triangles", count)
	case count < 0 || count > min(MaxRatio*int64(len(data)), 1<<31-1)/stride:
		return nil, fmt.Errorf("its count of %d is more than %d compressed bytes can hold, or over the limit of 2 GiB", count, len(data))
	case len(data) == 0:
		return nil, errShort
	}
	unfilter, err := filterFor(filter, int(stride), isIndices)
	if err != nil {
		return nil, err
	}
	out := make([]byte, count*stride)
	switch header := data[0]; {
	case mode == "ATTRIBUTES" && (header == 0xa0 || header == 0xa1):
		err = decodeAttributes(out, data[1:], int(stride), header == 0xa1)
	case mode == "TRIANGLES" && header == 0xe1:
		err = decodeTriangles(indexWriter{out, int(stride)}, data[1:])
	case mode == "INDICES" && header == 0xd1:
		err = decodeIndices(indexWriter{out, int(stride)}, data[1:])
	default:
		err = fmt.Errorf("the compressed data starts with %#x, which is no known version of the mode %s", header, mode)
	}
	if err != nil {
		return nil, err
	}
	unfilter(out)
	return out, nil
}

// A stream gives zeros past its end, so that it need be checked only once.
type stream struct {
	data  []byte
	short bool
}

var zeros [256]byte

func (s *stream) take(n int) []byte {
	if n > len(s.data) {
		s.data, s.short = nil, true
		return zeros[:n]
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken
}

func (s *stream) byte() byte { return s.take(1)[0] }

func (s *stream) varint() (value uint32) {
	for shift := 0; shift < 35; shift += 7 {
		b := s.byte()
		if value |= uint32(b&0x7f) << shift; b < 0x80 {
			break
		}
	}
	return value
}

func (s *stream) finish() error {
	if s.short {
		return errShort
	}
	if len(s.data) > 0 {
		return errLeftOver
	}
	return nil
}

func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }
