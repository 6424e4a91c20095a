package stream

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/scree3d/scree/internal/collision/form"
)

// An outLog is the part of a peer's log that its client may lack.
type outLog struct {
	// data starts at the first byte that has not been acknowledged.
	data    []byte
	arrived spans
	// overflowed says that an entry was dropped, and so the client can never catch up.
	overflowed bool
}

func (l *outLog) start() uint64 { return l.arrived.whole() }
func (l *outLog) end() uint64   { return l.start() + uint64(len(l.data)) }

func (l *outLog) append(entry []byte) {
	if l.overflowed = l.overflowed || len(l.data)+len(entry) > MaxBacklog; !l.overflowed {
		l.data = append(l.data, entry...)
	}
}

func (l *outLog) acknowledge(piece span) {
	before := l.start()
	l.arrived.add(piece)
	l.data = l.data[l.start()-before:]
}

func (l *outLog) bytes(piece span) []byte { return l.data[piece.from-l.start() : piece.to-l.start()] }

// next returns the bytes to send from, given those that have arrived or may yet. A log that fits in the room is
// repeated in every packet, so that a loss delays nothing. A longer one is sent once, and again where it was lost.
func (l *outLog) next(room int, underWay spans) span {
	all := span{l.start(), min(l.end(), l.start()+logWindow)}
	if len(l.data) <= room {
		return all
	}
	gap := span{underWay.whole(), all.to}
	if at := slices.IndexFunc(underWay, func(s span) bool { return s.from > gap.from }); at >= 0 {
		gap.to = min(gap.to, underWay[at].from)
	}
	if gap.from >= gap.to {
		return span{all.from, all.from + uint64(room)}
	}
	return gap
}

func (s span) first(count int) span { return span{s.from, min(s.to, s.from+uint64(count))} }

// An inLog puts the pieces of a log together.
type inLog struct {
	// data starts at offset, which is that of the first entry that is not whole.
	data    []byte
	offset  uint64
	arrived spans
}

func (l *inLog) accepts(from uint64, piece []byte) bool {
	return from <= 1<<62 && from+uint64(len(piece)) <= l.arrived.whole()+logWindow
}

// add takes a piece that it accepts, and returns the entries that are now whole.
func (l *inLog) add(from uint64, piece []byte) (entries []entry, err error) {
	if to, known := from+uint64(len(piece)), l.arrived.whole(); len(piece) > 0 && to > known {
		piece, from = piece[max(from, known)-from:], max(from, known)
		l.data = append(l.data, make([]byte, max(int(to-l.offset)-len(l.data), 0))...)
		copy(l.data[from-l.offset:], piece)
		l.arrived.add(span{from, to})
	}
	for {
		ready := l.data[:l.arrived.whole()-l.offset]
		length, prefix := binary.Uvarint(ready)
		if prefix < 0 || length > MaxBacklog {
			return nil, errors.New("an entry is longer than the limit")
		}
		size := prefix + int(length)
		if prefix == 0 || size > len(ready) {
			return entries, nil
		}
		e, err := readEntry(ready[prefix:size])
		if err != nil {
			return nil, err
		}
		entries, l.data, l.offset = append(entries, e), l.data[size:], l.offset+uint64(size)
	}
}

// shapePlaces says which shapes a client holds, and where. A new one takes the place of the oldest.
type shapePlaces struct {
	digests [shapesKept]form.Digest
	added   int
}

func (p *shapePlaces) find(digest form.Digest) (place uint8, held bool) {
	at := slices.Index(p.digests[:min(p.added, shapesKept)], digest)
	return uint8(at), at >= 0
}

func (p *shapePlaces) add(digest form.Digest) (place uint8) {
	place = uint8(p.added % shapesKept)
	p.digests[place], p.added = digest, p.added+1
	return place
}
