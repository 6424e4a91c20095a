package contact

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/event"
	"github.com/scree3d/scree/internal/motion/table"
)

const dt = 1.0 / 60

// column returns a store with unit cubes at some heights. The first is static, and the others are awake.
func column(t *testing.T, heights ...float64) *Store {
	s, cube := &Store{Bodies: &body.Store{}, Log: &event.Log{}}, form.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}, 0)
	s.Reset()
	s.Bodies.Reset()
	for i, height := range heights {
		settings := body.Settings{Density: 1, Friction: 0.25 * float64(i+1)}
		if i == 0 {
			settings.Motion = body.Static
		}
		traits, err := body.NewTraits(cube, settings)
		if err != nil {
			t.Fatal(err)
		}
		slot := s.Bodies.Add(traits, geom.Pose{Position: geom.Vec3{Y: height}}, 0, 0).Slot()
		s.Bodies.Awake.Put(slot, i > 0)
		s.Bodies.BoxAfresh(slot, geom.Vec3{}, dt)
	}
	return s
}

func updateAll(s *Store) {
	var worker Worker
	for slot := range s.Slots.All() {
		s.Update(&worker, []int32{slot}, dt)
	}
	workers := []*Worker{&worker}
	for job := range ApplyJobs {
		s.Apply(workers, job)
	}
	s.FinishApplying(workers)
}

func TestAPairLivesAsLongAsItsBodiesAreNear(t *testing.T) {
	s := column(t, 0, 0.99)
	pair := s.Add(2, 1)
	updateAll(s)
	found := s.AppendFound(nil, pair)
	if head := s.Heads[pair]; head.A != 1 || head.B != 2 || len(found) != 1 {
		t.Fatalf("the pair is %+v, with %d manifolds", head, len(found))
	}
	m := &found[0]
	if m.Count() != 4 || math.Abs(float64(m.Nearest())+0.01) > 1e-6 || m.Normal.Y < 0.9999 || math.Abs(float64(m.Friction)-math.Sqrt(0.125)) > 1e-6 {
		t.Errorf("it has %d points at a gap of %v along %v, and friction %v", m.Count(), m.Nearest(), m.Normal, m.Friction)
	}
	for _, awake := range []bool{false, true} {
		s.Bodies.Awake.Put(2, awake)
		if s.Activate(2); s.Active.Has(pair) != awake || s.ActiveManifolds.Has(s.Pairs[pair].First) != awake {
			t.Errorf("with its body awake %v, the pair or its manifold is otherwise", awake)
		}
	}
	s.Bodies.All[2].Place(geom.Pose{Position: geom.Vec3{Y: 9}, Rotation: geom.Quat{W: 1}})
	s.Bodies.BoxAfresh(2, geom.Vec3{}, dt)
	if updateAll(s); s.Slots.Count != 0 || s.ManifoldSlots.Count != 0 || s.Edges.Degree(1) != 0 {
		t.Errorf("%d pairs and %d manifolds outlast the parting", s.Slots.Count, s.ManifoldSlots.Count)
	}
}

func TestIgnoredAgreesWithAMap(t *testing.T) {
	const bodies = 8
	r, want := rand.New(rand.NewPCG(1, 1)), map[uint64]bool{}
	var s, restored Ignored
	var saved IgnoredPages
	for range 500 {
		a, b, ignore := 1+r.Int32N(bodies), 1+r.Int32N(bodies), r.IntN(3) > 0
		if changed := s.Put(a, b, ignore); changed != (a != b && want[table.Key(a, b)] != ignore) {
			t.Fatalf("putting %d and %d is a change: %v", a, b, changed)
		}
		if want[table.Key(a, b)] = ignore && a != b; r.IntN(20) == 0 {
			s.RemoveBody(b)
			for other := range int32(bodies + 1) {
				delete(want, table.Key(b, other))
			}
		}
		s.Save(&saved)
		restored.Restore(&saved)
		for other := range int32(bodies + 1) {
			if is := want[table.Key(a, other)]; s.Has(other, a) != is || slices.Contains(restored.By(a), other) != is {
				t.Fatalf("that %d ignores %d is not %v", a, other, is)
			}
		}
	}
}
