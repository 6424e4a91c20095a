package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

const (
	groupSize     = 16
	mostInBlock   = 256
	bytesPerBlock = 8192
)

// The bits that each delta of a group takes, by the group's two header bits.
var (
	firstVersionWidths = [4]int{0, 2, 4, 8}
	controlledWidths   = [2][4]int{{0, 1, 2, 4}, {1, 2, 4, 8}}
)

// Two control bits choose one of controlledWidths for a byte of the element, or one of these.
const (
	controlZeros   = 2
	controlLiteral = 3
)

// How a channel, which is four bytes of the element, follows from the element before.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXOR
)

func decodeAttributes(out, data []byte, stride int, hasControls bool) error {
	tail, leastTail := stride, 32
	if hasControls {
		tail, leastTail = stride+stride/4, 24
	}
	if len(data) < max(tail, leastTail) {
		return errShort
	}
	previous, channels := data[len(data)-tail:][:stride], zeros[:stride/4]
	if hasControls {
		channels = data[len(data)-stride/4:]
	}
	for _, mode := range channels {
		if mode > shortDeltas && mode&15 != rotatedXOR {
			return fmt.Errorf("the channel mode %#x is unknown", mode)
		}
	}
	s := stream{data: data[:len(data)-max(tail, leastTail)]}
	blockSize := stride * min(bytesPerBlock/stride&^(groupSize-1), mostInBlock)
	for len(out) > 0 && !s.short {
		block := out[:min(len(out), blockSize)]
		s.readDeltas(block, stride, hasControls)
		for element := range slices.Chunk(block, stride) {
			for c, mode := range channels {
				undoDelta(element[4*c:], previous[4*c:], mode)
			}
			previous = element
		}
		out = out[len(block):]
	}
	return s.finish()
}

// readDeltas fills a block with its deltas, which are stored byte by byte of the element.
func (s *stream) readDeltas(block []byte, stride int, hasControls bool) {
	count := len(block) / stride
	var controls []byte
	if hasControls {
		controls = s.take(stride / 4)
	}
	for k := range stride {
		var deltas [mostInBlock]byte
		if !hasControls {
			s.readGroups(&deltas, count, &firstVersionWidths)
		} else if control := twoBits(controls, k); control == controlLiteral {
			copy(deltas[:], s.take(count))
		} else if control != controlZeros {
			s.readGroups(&deltas, count, &controlledWidths[control])
		}
		for i, delta := range deltas[:count] {
			block[i*stride+k] = delta
		}
	}
}

func twoBits(packed []byte, i int) byte { return packed[i/4] >> (i % 4 * 2) & 3 }

func (s *stream) readGroups(deltas *[mostInBlock]byte, count int, widths *[4]int) {
	groups := (count + groupSize - 1) / groupSize
	header := s.take((groups + 3) / 4)
	for g := range groups {
		width := widths[twoBits(header, g)]
		group, packed := deltas[g*groupSize:][:groupSize], s.take(width*groupSize/8)
		if width == 0 || width == 8 {
			copy(group, packed)
			continue
		}
		escape := byte(1)<<width - 1
		for i := range group {
			shift := 8 - width - i*width%8
			if width == 1 { // These alone start from the low end of a byte.
				shift = i % 8
			}
			if group[i] = packed[i*width/8] >> shift & escape; group[i] == escape {
				group[i] = s.byte()
			}
		}
	}
}

func undoDelta(channel, previous []byte, mode byte) {
	le := binary.LittleEndian
	switch mode {
	case byteDeltas:
		for k := range 4 {
			channel[k] = previous[k] + unzigzag(channel[k])
		}
	case shortDeltas:
		for k := 0; k < 4; k += 2 {
			le.PutUint16(channel[k:], le.Uint16(previous[k:])+unzigzag(le.Uint16(channel[k:])))
		}
	default:
		le.PutUint32(channel, le.Uint32(previous)^bits.RotateLeft32(le.Uint32(channel), -int(mode>>4)))
	}
}
