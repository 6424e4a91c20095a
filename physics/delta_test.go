package physics_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// village is a small pile beside stacks that sleep, so that most pages of its tables stay as they are.
func village(t testing.TB) *stage {
	s := newStage(t, &physics.WorldOptions{Threads: 1})
	testworlds.Rubble(s.World, 8, 7)
	s.add(box(1, 0.2, 0.1), options{Motion: physics.Kinematic, Position: vec(7, 3, 0), AngularVelocity: yAxis})
	s.fix(box(40, 1, 10), options{Position: vec(0, -1, 60)})
	var last physics.Body
	for i := range 150 {
		at := vec(float64(i/2)-37, 0.25+float64(i%2)/2, 60)
		b := s.add(cube(0.5), options{Position: at, Name: "crate"})
		if i%10 == 1 {
			s.join(physics.Hinge, last, b, jointOptions{Anchor: at, Axis: yAxis})
			s.fix(cube(1), options{Position: at, Sensor: true})
		}
		last = b
	}
	s.run(1)
	return s
}

// disturb is meddle, with the changes that leave a sleeper asleep too.
func disturb(s *stage, random *rand.Rand) {
	meddle(s, random.Uint64())
	bodies, joints := slices.Collect(s.Bodies()), slices.Collect(s.Joints())
	a, b, j := bodies[random.IntN(len(bodies))], bodies[random.IntN(len(bodies))], joints[random.IntN(len(joints))]
	switch o := a.Options(); random.IntN(30) {
	case 0:
		s.ok(a.SetUserData(random.Uint64()))
	case 1:
		o.Name, o.Friction = "renamed", new(random.Float64())
		s.ok(a.Update(&o))
	case 2:
		s.ok(s.Ignore(a, b, random.IntN(2) == 0))
	case 3:
		_ = j.SetLimits(&physics.Range{Low: -random.Float64(), High: 1})
	case 4:
		s.ok(s.RemoveJoint(j))
	case 5:
		s.add(ball(0.2), options{Position: a.CenterOfMass().Add(yAxis), Local: true})
	case 6:
		s.SetGameState([]byte(strings.Repeat("score", random.IntN(9))))
	case 7:
		_, _ = s.Couple(j, joints[random.IntN(len(joints))], 2, nil)
	}
}

func same(t testing.TB, what string, a, b *physics.Snapshot) {
	t.Helper()
	if d, differ := physics.Diff(a, b); differ {
		t.Fatalf("%s: %v", what, d)
	}
}

// A world that is never saved tracks no changes, so its hash is that of all its rows.
func TestSavesAndRestoresMissNoChange(t *testing.T) {
	for seed := range uint64(2) {
		s, plain := village(t), village(t)
		var ring [5]*physics.Snapshot
		var hashes [5]uint64
		choices := rand.New(rand.NewPCG(seed, 1))
		for step := range uint64(150) {
			for _, each := range []*stage{s, plain} {
				disturb(each, rand.New(rand.NewPCG(seed, step)))
				if step%3 != 0 {
					each.run(dt)
				}
			}
			if at, other := choices.IntN(len(ring)), choices.IntN(len(ring)); choices.IntN(2) == 0 {
				ring[at], hashes[at] = s.Save(ring[at]), plain.Hash()
				if ring[other] != nil && choices.IntN(2) == 0 {
					if s.ok(s.Restore(ring[other])); s.Hash() != hashes[other] {
						t.Fatalf("seed %d, step %d: an earlier snapshot is not what it was", seed, step)
					}
					s.run(dt)
					s.ok(s.Restore(ring[at]))
				}
			}
			if s.Hash() != plain.Hash() {
				same(t, "the saved world", s.Save(nil), plain.Save(nil))
				t.Fatalf("seed %d, step %d: the hashes differ", seed, step)
			}
		}
		same(t, "at the end", s.Save(nil), plain.Save(nil))
	}
}

func TestAWarmSaveAllocatesNothing(t *testing.T) {
	s := village(t)
	var ring [4]*physics.Snapshot
	if count := allocs.Warm(func() {
		for i := range ring {
			_ = s.Step(dt)
			ring[i] = s.Save(ring[i])
		}
		_ = s.Restore(ring[0])
	}); count != 0 {
		t.Errorf("%d allocations", count)
	}
}

func TestDeltasAreExact(t *testing.T) {
	server, client := village(t), village(t)
	level, clientLevel := server.Save(nil), client.Save(nil)
	sent, received, random := level, clientLevel, rand.New(rand.NewPCG(1, 1))
	crate, _ := client.FindBody("crate")
	for round := range 19 {
		for range 8 {
			server.run(dt)
			disturb(server, random)
		}
		now := server.Save(nil)
		next := must(physics.UnmarshalDelta(received, must(now.MarshalDelta(sent, nil)), nil))
		same(t, "from the last", now, next)
		if round%6 == 0 {
			same(t, "from the level", now, must(physics.UnmarshalDelta(clientLevel, must(now.MarshalDelta(level, nil)), nil)))
			same(t, "from nothing", now, must(physics.UnmarshalDelta(nil, must(now.MarshalDelta(nil, nil)), nil)))
			same(t, "backwards", level, must(physics.UnmarshalDelta(next, must(level.MarshalDelta(now, nil)), nil)))
		}
		client.ok(client.Restore(next))
		if _, exists := server.Body(crate.ID()); crate.Valid() != exists {
			t.Fatalf("round %d: the handle is valid: %v", round, crate.Valid())
		}
		if !slices.Equal(hashes(client, 3), hashes(server, 3)) || !bytes.Equal(client.AppendGameState(nil), server.AppendGameState(nil)) {
			t.Fatalf("round %d: the client drifts", round)
		}
		sent, received = now, next
	}
	same(t, "the base", level, clientLevel)
}

func TestADeltaLeavesOutWhatBothEndsHave(t *testing.T) {
	s := village(t)
	level := s.Save(nil)
	if data := must(level.MarshalDelta(level, nil)); len(data) > 120 {
		t.Errorf("no change takes %d bytes", len(data))
	}
	hill := shape.Must(shape.Mesh(testworlds.Grid(20, 40, func(x, z float64) float64 { return x * z / 99 }), nil))
	s.fix(hill, options{Position: vec(0, 0, -90)})
	known := &physics.SnapshotOptions{Library: &shape.Library{}}
	known.Library.Add(hill)
	data := must(s.Save(nil).MarshalDelta(level, known))
	if same(t, "with the library", s.Save(nil), must(physics.UnmarshalDelta(level, data, known))); len(data) > 500 {
		t.Errorf("one known shape takes %d bytes", len(data))
	}
	if _, err := physics.UnmarshalDelta(level, data, nil); err == nil || !strings.Contains(err.Error(), hill.Digest().String()) {
		t.Errorf("without the library: %v", err)
	}
}

func TestUnusableDeltasAreRefused(t *testing.T) {
	s := pile(t, 20, 1)
	base := s.Save(nil)
	s.run(0.5)
	now := s.Save(nil)
	data := must(now.MarshalDelta(base, nil))
	damaged := bytes.Clone(data)
	damaged[len(data)/2] ^= 1
	for want, err := range map[string]error{
		"damaged":      second(physics.UnmarshalDelta(base, damaged, nil)),
		"cut short":    second(physics.UnmarshalDelta(base, data[:len(data)-1], nil)),
		"is a delta":   second(physics.UnmarshalSnapshot(data, nil)),
		"limit of 999": second(physics.UnmarshalDelta(base, data, &physics.SnapshotOptions{MaxBytes: 999})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for _, other := range []*physics.Snapshot{now, nil} {
		if _, err := physics.UnmarshalDelta(other, data, nil); !errors.Is(err, physics.ErrOtherBase) {
			t.Errorf("with another base: %v", err)
		}
	}
}

// The checksum is mended, so that the changes reach the decoder.
func FuzzUnmarshalDelta(f *testing.F) {
	s := newStage(f, nil)
	s.floor()
	a, b := s.add(cube(1), options{Position: vec(0, 0.5, 0)}), s.add(ball(0.5), options{Position: vec(0, 1.5, 0)})
	hinge := s.join(physics.Hinge, a, b, jointOptions{Axis: xAxis, Collide: true})
	s.fix(cube(1), options{Sensor: true})
	s.SetGameState([]byte("red 1, blue 2; red 1, blue 2"))
	s.run(0.1)
	base, hash := s.Save(nil), s.Hash()
	c := s.add(capsule(0.2, 0.3), options{Position: vec(2, 0.5, 0), Name: "post"})
	for _, change := range []func(){
		func() {
			must(s.Couple(hinge, s.join(physics.Slider, physics.Body{}, c, jointOptions{Axis: yAxis}), 2, nil))
		},
		func() { s.SetGameState([]byte("red 1, blue 3; red 1, blue 2")) },
		func() { s.ok(errors.Join(s.Ignore(a, c, true), s.Remove(b))) },
	} {
		s.run(dt)
		change()
		data := must(s.Save(nil).MarshalDelta(base, nil))
		f.Add(data[:len(data)-8])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = binary.LittleEndian.AppendUint64(bytes.Clone(data), crc64.Checksum(data, crc64.MakeTable(crc64.ECMA)))
		saved, err := physics.UnmarshalDelta(base, data, &physics.SnapshotOptions{MaxBytes: 1 << 20})
		w := physics.NewWorld(nil)
		if must(0, w.Restore(base)); err == nil && w.Restore(saved) == nil {
			for range 5 {
				_ = w.Step(dt) // an overflow is reported, and is no fault
			}
			for b := range w.Bodies() {
				if !b.CenterOfMass().Add(b.Velocity()).IsFinite() {
					t.Fatalf("%+v", b.Options())
				}
			}
		}
		if must(0, w.Restore(base)); w.Hash() != hash {
			t.Fatal("the base has changed")
		}
	})
}

func TestWorldsShareASnapshotAtOnce(t *testing.T) {
	source := village(t)
	shared := source.Save(nil)
	want := hashes(source, 5)
	together([]*stage{source, newStage(t, nil), newStage(t, nil)}, func(s *stage) {
		var own *physics.Snapshot
		for range 3 {
			if s.ok(s.Restore(shared)); !slices.Equal(hashes(s, 5), want) {
				t.Error("a world drifts")
			}
			own = s.Save(own)
			must(own.MarshalDelta(shared, nil))
		}
	})
}
