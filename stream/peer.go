package stream

import (
	"errors"
	"fmt"
	"slices"
)

// ErrBehind is the error for a client that has left over [MaxBacklog] bytes of its log unacknowledged. It must join again.
var ErrBehind = errors.New("stream: the client is too far behind, and must join again")

var errLeft = errors.New("stream: the peer has left")

// A Peer is the server's end of the stream to one client.
type Peer struct {
	server *Server
	key    uint32
	// sequence is the number of the last packet made, and acknowledged that of the newest to have arrived.
	sequence, acknowledged uint64
	// flights are the last packets, each at its number modulo their count.
	flights [mostInFlight]flight

	// links are by slot.
	links []link
	// watched is the tracks of which the client may lack the present state.
	watched []*track
	log     outLog
	shapes  shapePlaces
	inputs  inputQueue
	packer  packer
}

// A baseline is a state that both ends have, with the packet that carried it. The zero one is none.
type baseline struct {
	sequence, step uint64
	state          *state
}

// A link is what one client knows of one track.
type link struct {
	baseline baseline
	// sent is the last state sent, and sentSince the first packet that had it with no other after.
	sent      *state
	sentSince uint64
	// needsLog is how much of the log the client must have to make sense of a state.
	needsLog uint64
	// urgency grows with each packet that has no room for it.
	urgency float64
	// ownedAt is the last packet in whose view it was the client's own.
	ownedAt uint64
	watched bool
}

// has reports whether the client holds a state, and will go on doing so whatever is under way. A moving body is due
// again however little it has moved, or the client would carry it on.
func (l *link) has(s *state) bool {
	return l.sent == s && l.baseline.state == s && l.baseline.sequence >= l.sentSince && !s.moves()
}

// A flight is a packet that has been sent, and not acknowledged.
type flight struct {
	sequence, step uint64
	cargo          []trackState
	log            span
}

type trackState struct {
	track *track
	state *state
}

func (p *Peer) watch(t *track) {
	if l := &p.links[t.slot]; !l.watched {
		l.watched, p.watched = true, append(p.watched, t)
	}
}

// Leave ends the stream. A peer that is not told to leave keeps its log growing.
func (p *Peer) Leave() {
	if s := p.server; s != nil {
		s.peers = slices.DeleteFunc(s.peers, func(other *Peer) bool { return other == p })
		*p = Peer{}
	}
}

func (p *Peer) fault() error {
	switch {
	case p.server == nil:
		return errLeft
	case p.log.overflowed:
		return ErrBehind
	}
	return nil
}

// Send gives the client a message of your own. It arrives once, in order with the others, and after all that had
// come, gone or changed by the last [Server.Record].
func (p *Peer) Send(message []byte) error {
	if len(message) > MaxBacklog/2 {
		return fmt.Errorf("stream: the message has %d bytes, and the limit is %d", len(message), MaxBacklog/2)
	}
	if p.server != nil {
		p.log.append(encodeEntry(&messageEntry{message}))
	}
	return p.fault()
}

// Receive takes what the client's [Client.AppendPacket] made, in any order and any number of times. On an error nothing has
// changed. A client that lies can spoil only its own picture, and can have no more than 128 inputs waiting.
func (p *Peer) Receive(packet []byte) error {
	if err := p.fault(); err != nil {
		return err
	}
	r, err := readReply(unseal(packet, ^p.key, MaxReply))
	if err == nil && r.newest > p.sequence {
		err = fmt.Errorf("it acknowledges packet %d, and the last was %d", r.newest, p.sequence)
	}
	if err != nil {
		return fmt.Errorf("stream: the client's packet is refused: %w", err)
	}
	for back := range min(r.newest, 33) {
		if back == 0 || r.earlier>>(back-1)&1 != 0 {
			p.acknowledge(r.newest - back)
		}
	}
	p.inputs.add(r.first, r.inputs)
	return nil
}

func (p *Peer) acknowledge(sequence uint64) {
	f := &p.flights[sequence%mostInFlight]
	if f.sequence != sequence {
		return
	}
	for _, carried := range f.cargo {
		if l := &p.links[carried.track.slot]; !carried.track.gone && sequence > l.baseline.sequence {
			l.baseline = baseline{sequence, f.step, carried.state}
		}
	}
	p.log.acknowledge(f.log)
	clear(f.cargo)
	p.acknowledged, p.packer.spare, *f = max(p.acknowledged, sequence), append(p.packer.spare, f.cargo[:0]), flight{}
}

// Inputs returns the client's inputs for the coming step. Call it once before each, and act on them in order. There is
// usually one. There is none if it is late, and then the last should hold; there are more while a delay is made up.
// They are the client's own bytes, so check them.
func (p *Peer) Inputs() [][]byte { return p.inputs.next() }
