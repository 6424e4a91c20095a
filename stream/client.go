package stream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// ErrOutOfStep is the error for a client whose mirror cannot do what the server's log says, as when you have removed
// one of its bodies. It must join again.
var ErrOutOfStep = errors.New("stream: the client is out of step with the server, and must join again")

// ClientOptions are the settings of a [Client].
type ClientOptions struct {
	_ [0]func()
	// Delay is how far in the past, in seconds, the bodies that it does not predict are drawn: 0.1 if nil, and at most 1.
	// It should span two or three packets, so that one can be lost.
	Delay *float64
	// Base and Snapshot are as the server has them.
	Base     *physics.Snapshot
	Snapshot *physics.SnapshotOptions
}

// A Client is the far end of a stream.
type Client struct {
	grid
	world   *physics.World
	core    *world.World
	options ClientOptions
	key     uint32
	fault   error

	// sequence and step are those of the newest packet, and earlier is as in a reply.
	sequence, step uint64
	earlier        uint32

	// replicas is oldest first, and numbered the last number that was given to one.
	replicas []*replica
	byID     map[physics.BodyID]*replica
	byNumber map[uint64]*replica
	numbered uint64
	log      inLog
	shapes   [shapesKept]*form.Form
	events   Events
	updates  []update

	predictor
	clock clock
}

// Join makes a world the mirror of a server's, from the welcome of [Server.Join]. All that was in the world is replaced.
// Query it as you like, but do not step it, nor change or remove what came from the server. On an error it is unchanged.
func Join(w *physics.World, welcomeData []byte, options *ClientOptions) (*Client, error) {
	o := optional.Or(options, ClientOptions{})
	delay := optional.Or(o.Delay, 0.1)
	start, err := unmarshalWelcome(welcomeData)
	if err = cmp.Or(err, limits.CheckNumber("the delay", delay, 0, 1)); err != nil {
		return nil, fmt.Errorf("stream: %w", err)
	}
	snapshot, err := physics.UnmarshalDelta(o.Base, start.snapshot, o.Snapshot)
	if err != nil {
		return nil, fmt.Errorf("stream: the welcome is refused: %w", err)
	}
	c := &Client{
		grid: start.grid, world: w, core: world.Of(w), options: o, key: keyOf(welcomeData),
		sequence: welcomeSequence, step: start.step, byID: map[physics.BodyID]*replica{}, byNumber: map[uint64]*replica{},
		clock: clock{delay: delay / start.timestep, now: float64(start.step)},
	}
	before := w.Save(nil)
	if err := w.Restore(snapshot); err != nil {
		return nil, fmt.Errorf("stream: %w", err)
	}
	if err := c.adopt(start); err != nil {
		return nil, errors.Join(fmt.Errorf("stream: the welcome is refused: %w", err), w.Restore(before))
	}
	destruct.SetReplica(w, true)
	c.history, c.moves = physics.NewHistory(w, 0), map[physics.BodyID][2]geom.Pose{}
	if err := c.rewind(); err != nil {
		return nil, err
	}
	return c, nil
}

// World returns the mirror, in which each body is as the server last said.
func (c *Client) World() *physics.World { return c.world }

// Timestep returns the length of the server's steps, which is how often to call [Client.Predict].
func (c *Client) Timestep() float64 { return c.timestep }

// ServerStep returns how many steps the server's world had taken at the newest packet. It counts on if that world is restored to an earlier step.
func (c *Client) ServerStep() uint64 { return c.step }

// DrawnStep returns the server's step at which the bodies that are not predicted are drawn. Put it in the input for a shot, and
// the server can judge that as the player saw it, by [physics.History.At].
func (c *Client) DrawnStep() uint64 { return uint64(max(round(c.clock.now), 0)) }

// Events is what a packet did to the mirror, besides moving its bodies.
type Events struct {
	_ [0]func()
	// Added lists the new bodies, with fragments. Changed lists the others that have another shape or other settings,
	// and the static ones that have moved. The bodies in Removed are stale, but still have their ids.
	Added, Changed, Removed []physics.Body
	// Cuts are for sound and dust: their bodies are in the lists above.
	Cuts []destruct.Event
	// Messages are from [Peer.Send].
	Messages [][]byte
}

// Events returns what the last call of [Client.Receive] did. It is valid until the next.
func (c *Client) Events() *Events { return &c.events }

// An update is a state in a packet, and the packet that it was told against.
type update struct {
	number, baseline uint64
	state            *state
}

// Receive takes a packet from [Peer.AppendPacket]. One that is no newer than the newest so far is passed over.
// After any error but [ErrOutOfStep] nothing has changed, and the stream goes on.
func (c *Client) Receive(packet []byte) error {
	if c.events = (Events{}); c.fault != nil {
		return c.fault
	}
	r := unseal(packet, c.key, MaxPacket)
	h := readHeader(r)
	if r.Err() == nil && h.sequence <= c.sequence {
		return nil
	}
	c.readStates(r, &h)
	var from uint64
	if len(r.Data) > 0 {
		from = r.Uint()
	}
	if !c.log.accepts(from, r.Data) || h.step < c.step || h.received > c.inputs.last() {
		r.Fail("it does not follow from the packets before")
	}
	if err := r.Err(); err != nil {
		return fmt.Errorf("stream: the server's packet is refused: %w", err)
	}
	if err := c.commit(&h, from, r.Data); err != nil {
		c.fault = fmt.Errorf("%w: %w", ErrOutOfStep, err)
	}
	return c.fault
}

// readStates fills c.updates, and changes nothing else.
func (c *Client) readStates(r *wire.Reader, h *header) {
	bits, number := bitCoder{data: r.Bytes(), reading: true}, uint64(0)
	c.updates = c.updates[:0]
	for i := uint64(0); i < h.states && !bits.failed; i++ {
		gap := bits.count(0)
		number += gap + 1
		base, sequence := baseline{step: h.step, state: outOfView}, h.codeBaseline(&bits, 0)
		if sequence != 0 {
			var held bool
			if base, held = c.byNumber[number].baseline(sequence); !held {
				r.Fail("it refers to a state that was never received")
				return
			}
		}
		c.updates = append(c.updates, update{number, sequence, new(c.code(&bits, state{}, base.state, h.step-base.step, &h.widths))})
		bits.failed = bits.failed || max(gap, number) > 1<<53
	}
	if bits.failed {
		r.Fail("its states make no sense")
	}
}

func (c *Client) commit(h *header, from uint64, piece []byte) error {
	defer c.tidy()
	entries, err := c.log.add(from, piece)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = entries[i].apply(c)
	}
	for i := 0; i < len(c.updates) && err == nil; i++ {
		err = c.update(h, c.updates[i])
	}
	if back := h.sequence - c.sequence; back <= 32 {
		c.earlier = c.earlier<<back | 1<<(back-1)
	} else {
		c.earlier = 0
	}
	c.sequence, c.step, c.clock.sinceNews = h.sequence, h.step, 0
	c.inputs.answer(h.received, h.played)
	c.corrected = true
	return err
}

// tidy drops what has gone from the lists, and the events of a world that no step will ever report.
func (c *Client) tidy() {
	c.core.Log.Pending = c.core.Log.Pending[:0]
	c.replicas = slices.DeleteFunc(c.replicas, func(r *replica) bool { return r.gone })
	listed := map[physics.Body]bool{}
	for _, bodies := range [...]*[]physics.Body{&c.events.Added, &c.events.Changed} {
		*bodies = slices.DeleteFunc(*bodies, func(b physics.Body) bool {
			again := listed[b]
			listed[b] = true
			return again || !b.Valid()
		})
	}
}

// AppendPacket appends the packet for the server's [Peer.Receive]. It says which packets have come, and has every input that
// the server may lack, so a lost one costs nothing. Send one after each [Client.Predict], or after every few.
func (c *Client) AppendPacket(dst []byte) []byte {
	w, r := wire.Writer{Data: dst}, reply{newest: c.sequence, earlier: c.earlier}
	r.first, r.inputs = c.inputs.unreceived()
	r.write(&w)
	return seal(w.Data, len(dst), ^c.key)
}
