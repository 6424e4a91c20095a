package stream_test

import (
	"fmt"
	"testing"

	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/stream"
)

// traffic is what a stream of a world took, headers and all.
type traffic struct {
	bytes, states int
	// worst is the most bytes for each moving body in any packet that had a hundred or more.
	worst float64
}

// measure streams a world at 30 packets a second over a round trip of so many ticks.
func measure(w *physics.World, roundTrip, ticks int) (t traffic) {
	s := serve(w, &stream.ServerOptions{PacketSize: stream.MaxPacket}, wire{delay: roundTrip / 2})
	p := s.join(physics.Body{})
	for range ticks / s.period {
		before := p.bytes
		s.run(s.period)
		moving := len(w.Events().Moved)
		if t.bytes, t.states = t.bytes+p.bytes-before, t.states+moving; moving >= 100 {
			t.worst = max(t.worst, float64(p.bytes-before)/float64(moving))
		}
	}
	return t
}

func rubble(count int) *physics.World {
	w := physics.NewWorld(&physics.WorldOptions{Threads: 1})
	testworlds.Rubble(w, count, 1)
	return w
}

func TestAMovingBodyTakesUnderTwelveBytes(t *testing.T) {
	if got := measure(rubble(150), 6, 120); got.worst > 12 || got.states < 5000 {
		t.Errorf("%+v", got)
	}
}

func sleepers(count int) *physics.World {
	w := floored()
	for i := range count {
		must(w.Add(crate, &physics.BodyOptions{Position: vec(float64(i%40-20), 0.4, float64(i/40-20)), Asleep: true}))
	}
	return w
}

func TestASleeperTakesNothing(t *testing.T) {
	if with, without := measure(sleepers(500), 6, 30), measure(sleepers(0), 6, 30); with.bytes != without.bytes {
		t.Errorf("with sleepers the stream takes %d bytes, and without %d", with.bytes, without.bytes)
	}
}

// BenchmarkBytes streams the first three seconds of a fall of rubble, in which every stone moves.
func BenchmarkBytes(b *testing.B) {
	for _, roundTrip := range []int{2, 6, 12} {
		b.Run(fmt.Sprintf("rubble/%dms", roundTrip*1000/60), func(b *testing.B) {
			var got traffic
			for b.Loop() {
				got = measure(rubble(1000), roundTrip, 180)
			}
			b.ReportMetric(float64(got.bytes)/float64(got.states), "B/body")
			b.ReportMetric(got.worst, "worst-B/body")
		})
	}
	b.Run("sleepers", func(b *testing.B) {
		var with, without traffic
		for b.Loop() {
			with, without = measure(sleepers(1000), 6, 180), measure(sleepers(0), 6, 180)
		}
		b.ReportMetric(float64(with.bytes-without.bytes)/1000/90, "B/body")
		b.ReportMetric(float64(without.bytes)/90, "B/packet")
	})
}

// BenchmarkPacket is the cost at each end of 1,000 stones that have all moved.
func BenchmarkPacket(b *testing.B) {
	for _, size := range []int{1200, stream.MaxPacket} {
		for _, timed := range []string{"Record", "AppendPacket", "Receive"} {
			b.Run(fmt.Sprint(timed, "/", size), func(b *testing.B) {
				w := rubble(1000)
				s := serve(w, &stream.ServerOptions{PacketSize: size}, wire{})
				p := s.join(physics.Body{})
				var moments [2][]physics.BodyState
				for i := range moments {
					for range 60 - 54*i {
						check(w.Step(dt))
					}
					for body := range w.Bodies() {
						moments[i] = append(moments[i], body.State())
					}
				}
				var packet []byte
				phase := func(name string, work func()) {
					if name == timed {
						b.StartTimer()
						defer b.StopTimer()
					}
					work()
				}
				b.StopTimer()
				b.ResetTimer()
				for i := range b.N {
					states := moments[i%2]
					for body := range w.Bodies() {
						check(body.SetState(states[0]))
						states = states[1:]
					}
					phase("Record", func() { check(s.server.Record()) })
					phase("AppendPacket", func() { packet = must(p.peer.AppendPacket(packet[:0], nil)) })
					phase("Receive", func() { check(p.client.Receive(packet)) })
					check(p.peer.Receive(p.client.AppendPacket(nil)))
				}
			})
		}
	}
}
