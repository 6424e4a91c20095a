package stream_test

import (
	"bytes"
	"errors"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/stream"
)

// An exchange is a stream with one packet each way about to arrive. The server's has every kind of entry and of state.
type exchange struct {
	peer                   *stream.Peer
	client                 *stream.Client
	welcome, packet, reply []byte
}

func newExchange() (e exchange) {
	w := floored()
	wall := addBreakable(w, crate, physics.BodyOptions{Motion: physics.Static, Position: vec(0, 1, -3)})
	falling, doomed := must(w.Add(crate, &physics.BodyOptions{Position: vec(3, 3, 0)})), must(w.Add(stone, &physics.BodyOptions{Position: vec(5, 3, 0)}))
	must(w.Join(physics.Ball, falling, doomed, nil))
	server := must(stream.NewServer(w, &stream.ServerOptions{PacketSize: 8000}))
	e.peer, e.welcome, _ = server.Join()
	e.client = must(stream.Join(physics.NewWorld(nil), e.welcome, nil))

	walker, car := must(character.Add(w, nil)), addCar(w, vec(-5, 0.8, 0))
	must(destruct.Carve(wall, crate, geom.Pose{Position: vec(0.5, 1.5, -3)}, nil))
	must(w.Join(physics.Hinge, wall, addBreakable(w, crate, physics.BodyOptions{Position: vec(0, 3, -3)}), &physics.JointOptions{Axis: vec(0, 1, 0)}))
	check(errors.Join(w.Remove(doomed), w.SetGravity(vec(0, -9, 0)), w.Step(dt), server.Record(), e.peer.Send([]byte("hello"))))
	e.packet = must(e.peer.AppendPacket(nil, &stream.View{Own: []physics.Body{walker.Body(), car.Body()}}))
	e.tick()
	e.reply = e.client.AppendPacket(nil)
	return e
}

// tick lets a step fail, as one may in a world whose numbers are extreme.
func (e *exchange) tick() {
	inputs, _ := e.client.Predict([]byte("go"))
	for range inputs {
		_ = e.client.Step()
	}
}

func unsealed(data []byte) []byte { return slices.Clone(data[:len(data)-stream.ChecksumSize]) }

// spoilings returns data cut short at each length, and with a bit flipped in each byte.
func spoilings(data []byte, stride int) (all [][]byte) {
	for i := 0; i < len(data); i += stride {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		all = append(all, data[:i], flipped)
	}
	return append(all, append(slices.Clone(data), 0))
}

func TestDamagedInputChangesNothing(t *testing.T) {
	e, clean := newExchange(), newExchange()
	stranger := floored()
	before := stranger.Hash()
	for _, data := range spoilings(e.welcome, 7) {
		if _, err := stream.Join(stranger, data, nil); err == nil || stranger.Hash() != before {
			t.Fatalf("a damaged welcome of %d bytes was taken, or changed the world", len(data))
		}
	}
	for _, data := range append(spoilings(e.packet, 1), e.reply, make([]byte, stream.MaxPacket+1)) {
		if err := e.client.Receive(data); err == nil || errors.Is(err, stream.ErrOutOfStep) {
			t.Fatalf("a damaged packet of %d bytes gives %v", len(data), err)
		}
	}
	for _, data := range append(spoilings(e.reply, 1), e.packet, e.peer.SealReply(make([]byte, stream.MaxReply))) {
		if e.peer.Receive(data) == nil {
			t.Fatalf("a damaged reply of %d bytes was taken", len(data))
		}
	}
	check(errors.Join(e.client.Receive(e.packet), e.peer.Receive(e.reply), clean.client.Receive(e.packet), clean.peer.Receive(e.reply)))
	if e.client.World().Hash() != clean.client.World().Hash() || !bytes.Equal(e.client.AppendPacket(nil), clean.client.AppendPacket(nil)) ||
		!bytes.Equal(must(e.peer.AppendPacket(nil, nil)), must(clean.peer.AppendPacket(nil, nil))) {
		t.Error("the stream does not go on as one that had no damaged input")
	}
}

func TestAPacketForAnotherClientIsRefused(t *testing.T) {
	s := serve(floored(), nil, wire{})
	one, other := s.join(physics.Body{}), s.join(physics.Body{})
	if other.client.Receive(must(one.peer.AppendPacket(nil, nil))) == nil || other.peer.Receive(one.client.AppendPacket(nil)) == nil {
		t.Error("it was taken")
	}
}

// Each end guesses a state from the last, so the guesses must have the same bits on every machine. A browser reads what a server wrote.
func TestPacketsHaveTheSameBits(t *testing.T) {
	w := physics.NewWorld(nil)
	s := serve(w, nil, badNetwork(9))
	p, sum := s.join(physics.Body{}), crc32.NewIEEE()
	var all []physics.Body
	for i := range 20 {
		all = append(all, must(w.Add(crate, &physics.BodyOptions{Motion: physics.Kinematic, Position: vec(float64(i), 0, 0)})))
	}
	s.run(60)
	for round := range 30 {
		for i, b := range all {
			v := vec(float64((i*7+round*3)%11-5), float64((i+round)%5), float64(i*round%7))
			check(errors.Join(b.SetVelocity(v), b.SetAngularVelocity(v.Cross(vec(1, 2, 3)))))
		}
		s.run(3)
		for _, parcel := range p.down.underWay {
			sum.Write(unsealed(parcel.data))
		}
	}
	if got, want := sum.Sum32(), uint32(0x2bbdd132); got != want {
		t.Errorf("the packets sum to %#x, want %#x", got, want)
	}
}

func FuzzWelcome(f *testing.F) {
	f.Add(unsealed(newExchange().welcome))
	f.Fuzz(func(t *testing.T, data []byte) {
		w := floored()
		before := w.Hash()
		client, err := stream.Join(w, stream.SealWelcome(data), nil)
		if err == nil {
			(&exchange{client: client}).tick()
		} else if w.Hash() != before {
			t.Errorf("it was refused, and changed the world: %v", err)
		}
	})
}

func FuzzPacket(f *testing.F) {
	packet := unsealed(newExchange().packet)
	for _, data := range append(spoilings(packet, 37), packet) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e := newExchange()
		before := e.client.World().Hash()
		if err := e.client.Receive(e.client.SealPacket(data)); err != nil && !errors.Is(err, stream.ErrOutOfStep) {
			if e.client.World().Hash() != before || e.client.Receive(e.packet) != nil {
				t.Errorf("it was refused, and changed the client: %v", err)
			}
		}
		e.tick()
		for _, d := range e.client.AppendDrawn(nil, 0.5) {
			if !d.Pose.IsFinite() {
				t.Errorf("a body is drawn at %v", d.Pose)
			}
		}
	})
}

func FuzzReply(f *testing.F) {
	f.Add(unsealed(newExchange().reply))
	f.Fuzz(func(t *testing.T, data []byte) {
		e := newExchange()
		err := e.peer.Receive(e.peer.SealReply(data))
		inputs := e.peer.Inputs()
		if err != nil && len(inputs) > 0 || len(inputs) > 128 || slices.ContainsFunc(inputs, func(in []byte) bool { return len(in) > stream.MaxInput }) {
			t.Errorf("it gives the inputs %v (%v)", inputs, err)
		}
		if packet := must(e.peer.AppendPacket(nil, nil)); len(packet) > 8000 {
			t.Errorf("the next packet has %d bytes", len(packet))
		}
	})
}
