package body

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
)

var brick = form.NewBox(geom.Vec3{X: 0.5, Y: 1, Z: 1.5}, 0)

func anyVec(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
}

func addBrick(t *testing.T, s *Store, r *rand.Rand, settings Settings) *Body {
	t.Helper()
	settings.Density = 2
	traits, err := NewTraits(brick, settings)
	if err != nil {
		t.Fatal(err)
	}
	b := s.Add(traits, geom.Pose{Position: anyVec(r).Scale(5), Rotation: geom.QuatFromRotationVector(anyVec(r))}, 0, 0)
	b.SetVelocities(anyVec(r), anyVec(r))
	s.Awake.Put(b.Slot(), !b.IsStatic())
	s.BoxAfresh(b.Slot(), geom.Vec3{}, 0.01)
	return b
}

func emptyStore() *Store {
	s := &Store{}
	s.Reset()
	return s
}

// churned returns a store in which bodies of every motion have come and gone.
func churned(t *testing.T, r *rand.Rand) *Store {
	s := emptyStore()
	for range 300 {
		if slot := 1 + r.Int32N(150); s.Exists(slot) {
			s.Awake.Remove(slot)
			s.Remove(slot)
		} else {
			addBrick(t, s, r, Settings{Motion: uint8(r.IntN(3)), Friction: float64(r.IntN(2))}).Name = "brick"
		}
	}
	return s
}

func TestARemovedBodysIDFindsNothing(t *testing.T) {
	r, s := rand.New(rand.NewPCG(2, 2)), emptyStore()
	old := *addBrick(t, s, r, Settings{Motion: Static})
	s.Remove(old.Slot())
	next := addBrick(t, s, r, Settings{})
	if _, found := s.ByID(old.ID); found || next.Slot() != old.Slot() {
		t.Errorf("id %d is found: %v, and the next body is %d", old.ID, found, next.ID)
	}
}

func TestEveryBodyInABoxIsFound(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	s := churned(t, r)
	for range 50 {
		box := geom.BoxOf(anyVec(r).Scale(5), anyVec(r).Scale(5))
		found := s.AppendNear(nil, box)
		for slot := range s.Slots.All() {
			if b := &s.All[slot]; b.Form.Bounds(&b.Frame).Overlaps(box) && !slices.Contains(found, slot) {
				t.Fatalf("body %d is missed", slot)
			}
		}
		if slices.ContainsFunc(found, func(slot int32) bool { return !s.Exists(slot) }) {
			t.Fatal("a removed body is found")
		}
	}
}

func TestABricksInertiaAndItsInverse(t *testing.T) {
	r, s := rand.New(rand.NewPCG(4, 4)), emptyStore()
	b := addBrick(t, s, r, Settings{})
	if got := b.Mass.Inertia.Diagonal(); got.Dist(geom.Vec3{X: 13, Y: 10, Z: 5}) > 1e-12 {
		t.Errorf("the moments are %v", got)
	}
	if got := b.InverseInertia().MulVec(b.Momentum); got.Dist(b.Spin) > 1e-12 {
		t.Errorf("its momentum gives the spin %v, want %v", got, b.Spin)
	}
	b = addBrick(t, s, r, Settings{Locked: 0b011000})
	var inertia geom.Mat3
	b.FindInertia(&inertia)
	if got := b.InverseInertia().MulVec(geom.Vec3{X: 1, Y: 1, Z: 1}); got.X != 0 || got.Y != 0 || math.Abs(got.Z*inertia.Z.Z-1) > 1e-12 {
		t.Errorf("free only about Z, it answers with %v", got)
	}
}
