package stream

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// ServerOptions are the settings of a [Server].
type ServerOptions struct {
	_ [0]func()
	// Timestep is the length of the world's steps, and 1/60 s if zero.
	Timestep float64
	// Precision is the step in which positions are sent, from 1e-6 to 1 m, and 1 mm if zero. A rotation's step moves
	// the body's farthest point by as much, and a velocity's does so in 1/64 s.
	Precision float64
	// PacketSize is the most bytes in a packet, from 400 to [MaxPacket]. It is 1200 if zero, which fits a datagram on any
	// path. What does not fit waits for the next packet.
	PacketSize int
	// Base is a snapshot that every client has too, as of the level just loaded. A welcome leaves out what is in it.
	Base *physics.Snapshot
	// Snapshot says which shapes clients have too, and so are sent only by name.
	Snapshot *physics.SnapshotOptions
}

// A Server tells clients what happens in a world. It leaves out local bodies and joints.
type Server struct {
	grid
	world   *physics.World
	core    *world.World
	options ServerOptions
	stop    func()

	// These are what the clients have been told, by slot.
	bodies  []knownBody
	joints  []knownJoint
	climate climateEntry
	slots   map[physics.BodyID]int32
	// heirs is by id, and heirOrder has them as they were heard of.
	heirs     map[physics.BodyID]*heir
	heirOrder []*heir
	// step is the world's at the last Record, plus those that it has been rewound by, so that it never goes back.
	step, rewound uint64
	numbered      uint64

	peers  []*Peer
	joined uint64
}

// NewServer starts to watch a world. Close it if the world is to outlive it.
func NewServer(w *physics.World, options *ServerOptions) (*Server, error) {
	o := optional.Or(options, ServerOptions{})
	o.PacketSize = cmp.Or(o.PacketSize, 1200)
	s := &Server{grid: grid{cmp.Or(o.Precision, 1e-3), cmp.Or(o.Timestep, 1.0/60), w.Gravity()}, world: w, core: world.Of(w), options: o}
	s.slots, s.heirs = map[physics.BodyID]int32{}, map[physics.BodyID]*heir{}
	if o.PacketSize < leastPacket || o.PacketSize > MaxPacket {
		return nil, fmt.Errorf("stream: the packet size is %d, not from %d to %d", o.PacketSize, leastPacket, MaxPacket)
	}
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("stream: %w", err)
	}
	s.stop = destruct.Listen(w, s.hearCut)
	return s, nil
}

// Close stops watching the world, and has every peer leave.
func (s *Server) Close() {
	s.stop()
	for len(s.peers) > 0 {
		s.peers[0].Leave()
	}
}

// Record notes how the world is now. Call it after a step, just before making the peers' packets; every second or
// third step is usual. Its error is for a body whose shape cannot be sent, and all else has been noted.
func (s *Server) Record() error {
	if s.world.Steps()+s.rewound < s.step {
		s.rewound = s.step + 1 - s.world.Steps()
	}
	s.step = s.world.Steps() + s.rewound
	if climate := (climateEntry{s.core.Gravity, s.core.Water}); climate != s.climate {
		s.climate = climate
		s.announce(&climate)
	}
	s.noteLostJoints()
	s.noteLostBodies()
	s.noteHeirs()
	err := s.noteBodies()
	s.noteJoints()
	return err
}

// Join adds a client. The welcome holds the whole world, and must reach it intact: send that by a reliable way, and
// give it to the function [Join] there. Packets that overtake it can be dropped.
func (s *Server) Join() (peer *Peer, welcomeData []byte, err error) {
	if err := s.Record(); err != nil {
		return nil, nil, err
	}
	s.joined++
	w := welcome{grid: s.grid, serial: s.joined, step: s.step, numbered: s.numbered}
	if w.snapshot, err = s.world.Save(nil).MarshalDelta(s.options.Base, s.options.Snapshot); err != nil {
		return nil, nil, fmt.Errorf("stream: %w", err)
	}
	p := &Peer{server: s, sequence: welcomeSequence, acknowledged: welcomeSequence, links: make([]link, len(s.bodies))}
	for slot := range s.bodies {
		known := &s.bodies[slot]
		if len(s.peers) == 0 && known.handle.Valid() { // every client will have it from a snapshot
			known.breaking, known.lineage = breakingOf(known.handle), s.lineageOf(known.handle)
		} else if known.breaking != "" && (known.breaking != breakingOf(known.handle) || known.lineage != s.lineageOf(known.handle)) {
			known.breaking = "" // this one will have it as the others do not
		}
		if t := known.track; t != nil {
			w.bodies = append(w.bodies, numberedBody{t.number, t.handle.ID()})
			p.links[slot] = link{baseline: baseline{welcomeSequence, s.step, t.state}, sent: t.state}
			p.watch(t)
		}
	}
	slices.SortFunc(w.bodies, func(a, b numberedBody) int { return cmp.Compare(a.number, b.number) })
	welcomeData = w.marshal()
	p.key, s.peers = keyOf(welcomeData), append(s.peers, p)
	return p, welcomeData, nil
}

// announce puts an entry in every peer's log.
func (s *Server) announce(e entry) {
	if len(s.peers) == 0 {
		return
	}
	data := encodeEntry(e)
	for _, p := range s.peers {
		p.log.append(data)
	}
}
