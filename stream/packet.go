package stream

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/scree3d/scree/internal/base/wire"
)

// All that is sent ends in a CRC-32. That of a packet or a reply starts from a key, which is the checksum of the
// welcome, so one that was meant for another client, or is going the other way, is refused as damaged.
const checksumSize = 4

var errDamaged = errors.New("it is damaged, cut short or meant for another: its checksum does not match")

// seal appends the checksum of what follows start.
func seal(data []byte, start int, key uint32) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.Update(key, crc32.IEEETable, data[start:]))
}

// unseal returns a reader of what seal covered. It has failed if the data is too long or is damaged.
func unseal(data []byte, key uint32, limit int) *wire.Reader {
	r, end := &wire.Reader{}, len(data)-checksumSize
	switch {
	case len(data) > limit:
		r.Fail("it has %d bytes, and the limit is %d", len(data), limit)
	case end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.Update(key, crc32.IEEETable, data[:end]):
		r.Fail("%w", errDamaged)
	default:
		r.Data = data[:end]
	}
	return r
}

// keyOf returns the key of a welcome's packets. Its complement is that of the replies.
func keyOf(welcome []byte) uint32 {
	return binary.LittleEndian.Uint32(welcome[len(welcome)-checksumSize:])
}

// welcomeSequence is the number of the packet for which the welcome stands.
const welcomeSequence = 1

// A header starts a server's packet. The states follow as bits after their length in bytes, and then a piece of the
// log, if there is one, after its offset.
type header struct {
	sequence, step uint64
	// baseline is the newest packet that the server knows to have arrived. Each state names its own from there.
	baseline uint64
	// received and played are the numbers of the last inputs that the server has got, and has acted on.
	received, played uint64
	states           uint64
	widths           widths
}

// mostHeader bounds the bytes of a packet that are not states or log.
const mostHeader = 5*8 + 3*4 + checksumSize // five counters below 2⁵⁶, and three lengths

func (h *header) write(w *wire.Writer) {
	for _, n := range [...]uint64{h.sequence, h.step, h.sequence - h.baseline, h.received, h.received - h.played, h.states*(mostUsualWidth+1) + uint64(h.widths.usual)} {
		w.Uint(n)
	}
}

func readHeader(r *wire.Reader) header {
	sequence, step, back, received, waiting, states := r.Uint(), r.Uint(), r.Uint(), r.Uint(), r.Uint(), r.Uint()
	if back == 0 || back >= sequence || waiting > received || max(sequence, step) > 1<<53 {
		r.Fail("its header makes no sense")
	}
	return header{sequence, step, sequence - back, received, received - waiting, states / (mostUsualWidth + 1), widths{usual: int(states % (mostUsualWidth + 1))}}
}

// codeBaseline codes which packet a state is told against, or zero for none.
func (h *header) codeBaseline(c *bitCoder, sequence uint64) uint64 {
	const newest, none = 0, 1
	code := h.baseline - sequence + 1
	switch sequence {
	case h.baseline:
		code = newest
	case 0:
		code = none
	}
	switch code = c.count(code); {
	case code == newest:
		return h.baseline
	case code == none:
		return 0
	case code > h.baseline:
		c.failed = true
	}
	return h.baseline + 1 - code
}

// A reply is a client's packet.
type reply struct {
	// newest is the last packet that it took. Bit i of earlier says that it took the one i+1 before that.
	newest  uint64
	earlier uint32
	// The inputs are numbered from first.
	first  uint64
	inputs [][]byte
}

// write leaves out the newest inputs if they do not fit.
func (r *reply) write(w *wire.Writer) {
	end := len(w.Data) + MaxReply - checksumSize
	w.Uint(r.newest)
	w.Uint(uint64(^r.earlier)) // which is short while nothing is lost
	w.Uint(r.first)
	for _, input := range r.inputs {
		if len(w.Data)+2+len(input) > end {
			break
		}
		w.Bytes(input)
	}
}

func readReply(r *wire.Reader) (reply, error) {
	out := reply{newest: r.Uint(), earlier: ^uint32(r.Uint()), first: r.Uint()}
	if out.first == 0 || out.first > 1<<53 {
		r.Fail("its first input has the number %d", out.first)
	}
	for len(r.Data) > 0 {
		input := r.Bytes()
		if out.inputs = append(out.inputs, input); len(input) > MaxInput || len(out.inputs) > mostInputs {
			r.Fail("it has over %d inputs, or one of over %d bytes", mostInputs, MaxInput)
		}
	}
	if err := r.Err(); err != nil {
		return reply{}, err
	}
	return out, nil
}
