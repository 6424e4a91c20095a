package island

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/contact"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/tuning"
)

// awakeBalls returns a store whose bodies are in the slots from 1 to count.
func awakeBalls(t *testing.T, count int32) *Store {
	bodies, log := &body.Store{}, &event.Log{}
	s := &Store{Bodies: bodies, Contacts: &contact.Store{Bodies: bodies, Log: log}, Joints: &joint.Store{Bodies: bodies}, Log: log}
	bodies.Reset()
	s.Contacts.Reset()
	s.Joints.Reset()
	traits, err := body.NewTraits(form.NewSphere(geom.Vec3{}, 1), body.Settings{Density: 1})
	if err != nil {
		t.Fatal(err)
	}
	for range count {
		s.SetAwake(bodies.Add(traits, geom.Pose{}, 0, 0).Slot(), true)
	}
	return s
}

func join(t *testing.T, s *Store, a, b int32, settings joint.Settings) {
	t.Helper()
	frame := geom.Pose{Rotation: geom.Quat{W: 1}}
	if _, err := s.Joints.Add(settings, [2]int32{a, b}, [2]geom.Pose{frame, frame}, 0, 0); err != nil {
		t.Fatal(err)
	}
}

func TestIslandsAgreeWithRelabelling(t *testing.T) {
	const count = 40
	r, s := rand.New(rand.NewPCG(1, 1)), awakeBalls(t, count)
	labels := make([]int, count+1)
	for i := range labels {
		labels[i] = i
	}
	for range 50 {
		a, b := r.Int32N(count+1)*min(r.Int32N(4), 1), 1+r.Int32N(count)
		if a == b {
			continue
		}
		join(t, s, a, b, joint.Settings{})
		for i, label := range slices.Clone(labels) {
			if a != 0 && label == labels[b] && i != int(b) { // the world itself connects nothing
				labels[i] = labels[a]
			}
		}
		if a != 0 {
			labels[b] = labels[a]
		}
		s.Refresh(true)
		members, constraints := 0, 0
		for i := range s.All {
			got := s.Members(&s.All[i])
			var want []int32
			for slot, label := range labels {
				if label == labels[got[0]] {
					want = append(want, int32(slot))
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("an island has %v, want %v", got, want)
			}
			members, constraints = members+len(got), constraints+int(s.All[i].Constraints)
		}
		if members != count || constraints != s.Joints.Slots.Count {
			t.Fatalf("the islands have %d bodies and %d constraints", members, constraints)
		}
	}
}

func TestAnIslandSleepsAndWakesWhole(t *testing.T) {
	s := awakeBalls(t, 6)
	join(t, s, 1, 3, joint.Settings{})
	join(t, s, 3, 5, joint.Settings{})
	join(t, s, 2, 4, joint.Settings{Kind: joint.Hinge, Freedom: joint.Freedom{Motor: joint.Motor{On: true, Speed: 1e-9}}})
	s.Bodies.All[6].Velocity.X = 1
	expect := func(awake []int32, joints, events int) {
		t.Helper()
		if s.Refresh(false); !slices.Equal(s.Awake, awake) || len(s.Joints.Active.AppendTo(nil)) != joints || len(s.Log.Drain(nil)) != events {
			t.Errorf("%v are awake, want %v, with %d joints and %d events", s.Awake, awake, joints, events)
		}
	}
	for slot := range s.Bodies.Slots.All() {
		s.Settle(slot)
	}
	expect([]int32{2, 4, 6}, 1, 3)
	s.Wake(5)
	expect([]int32{1, 2, 3, 4, 5, 6}, 3, 3)
}

func TestOnlyManyLoopsLeaveTheDirectSolver(t *testing.T) {
	const count = tuning.HardBudget / 2
	for _, c := range []struct {
		reach    int32
		armature float64
		want     Solver
	}{{1, 0, Direct}, {4, 0, Batch}, {4, 1, Swept}} {
		s := awakeBalls(t, count)
		for b := int32(2); b <= count; b++ {
			for a := max(b-c.reach, 1); a < b; a++ {
				join(t, s, a, b, joint.Settings{Kind: joint.Hinge, Armature: c.armature})
			}
		}
		for range 2 {
			if s.Refresh(true); len(s.All) != 1 || s.All[0].Solver != c.want || s.Bodies.Nodes[1].Batched != (c.want == Batch) {
				t.Errorf("%+v: the islands are %+v", c, s.All)
			}
		}
	}
}
