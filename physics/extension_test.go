package physics_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// rocket pushes a body along X for as long as it has fuel, and then gives it another shape.
type rocket struct {
	world *physics.World
	rocketState
}

type rocketState struct {
	tank
	husk *shape.Shape
}

type tank struct {
	Body physics.BodyID
	// Fuel is in steps.
	Fuel int32
}

var rocketKind = physics.RegisterExtension(&physics.ExtensionKind{
	Name: "example.com/rocket",
	New:  func(w *physics.World) physics.Extension { return &rocket{world: w} },
	Decode: func(d *physics.Decoder) physics.ExtensionState {
		tanks, husk := physics.DecodeRows[tank](d), d.Shape()
		if len(tanks) != 1 || tanks[0].Fuel < 0 {
			d.Fail("the rocket's tank is %v", tanks)
			return nil
		}
		return rocketState{tanks[0], husk}
	},
})

func (s rocketState) Encode(e *physics.Encoder) {
	physics.EncodeRows(e, []tank{s.tank})
	e.Shape(s.husk)
}

var errStepTooLong = errors.New("a rocket needs short steps")

func (r *rocket) CheckStep(dt float64) error {
	if dt > 0.1 {
		return errStepTooLong
	}
	return nil
}

func (r *rocket) BeforeStep(float64) error {
	if b, ok := r.world.Body(r.Body); ok && r.Fuel > 0 {
		return b.ApplyForce(vec(6, 0, 0))
	}
	return nil
}

func (r *rocket) AfterStep(float64) error {
	if b, ok := r.world.Body(r.Body); ok && r.Fuel > 0 {
		if r.Fuel--; r.Fuel == 0 {
			return b.SetShape(r.husk)
		}
	}
	return nil
}

func (r *rocket) Save() physics.ExtensionState {
	if r.Fuel == 0 {
		return nil
	}
	return r.rocketState
}

func (r *rocket) Restore(saved physics.ExtensionState) { r.rocketState, _ = saved.(rocketState) }

func (r *rocket) Hash(h *physics.Hash) {
	if r.Fuel != 0 {
		h.Uint(uint64(r.Fuel))
	}
}

func launch(s *stage, fuel int32) physics.Body {
	b := s.add(cube(1), options{Mass: 2})
	s.Extend(rocketKind).(*rocket).rocketState = rocketState{tank{b.ID(), fuel}, cube(0.5)}
	return b
}

func TestAnExtensionStepsAndRollsBack(t *testing.T) {
	s := weightless(t)
	empty := s.Save(nil)
	b := launch(s, 30)
	s.run(0.25)
	midway := s.Save(nil)
	s.run(0.75)
	near(t, "the speed", b.Velocity().X, 6.0/2*0.5, 1e-9)
	end := s.Hash()
	s.ok(s.Restore(empty))
	if s.Hash() != weightless(t).Hash() {
		t.Error("an emptied extension shows in the hash")
	}
	s.ok(s.Restore(midway))
	if s.run(0.75); s.Hash() != end {
		t.Error("the second run ends otherwise")
	}
}

func TestAnExtensionShowsInTheHash(t *testing.T) {
	one, other := weightless(t), weightless(t)
	launch(one, 30)
	if launch(other, 31); one.Hash() == other.Hash() {
		t.Error("the fuel makes no difference")
	}
}

func TestAnExtensionComesBackFromBytes(t *testing.T) {
	s, twin := weightless(t), weightless(t)
	id := launch(s, 30).ID()
	s.run(0.25)
	data, err := s.Save(nil).MarshalBinary()
	s.ok(err)
	saved, err := physics.UnmarshalSnapshot(data, nil)
	s.ok(err)
	s.ok(twin.Restore(saved))
	s.run(0.5)
	if twin.run(0.5); twin.Hash() != s.Hash() {
		t.Error("the twin has drifted")
	}
	b, _ := twin.Body(id)
	near(t, "the husk's volume", b.MassProperties().Volume, 0.125, 1e-12)
}

func TestAnExtensionCanRefuseItsBytes(t *testing.T) {
	s := weightless(t)
	launch(s, -1)
	data, err := s.Save(nil).MarshalBinary()
	s.ok(err)
	_, err = physics.UnmarshalSnapshot(data, nil)
	refusal(t, err, "the rocket's tank is")
}

func TestBytesOfAKindThatCannotBeReadNameIt(t *testing.T) {
	for _, kind := range []*physics.ExtensionKind{{Name: "example.com/unregistered", New: rocketKind.New}, undecodedKind} {
		s := weightless(t)
		s.Extend(kind).(*rocket).Fuel = 1
		data, err := s.Save(nil).MarshalBinary()
		s.ok(err)
		_, err = physics.UnmarshalSnapshot(data, nil)
		refusal(t, err, kind.Name)
	}
}

var undecodedKind = physics.RegisterExtension(&physics.ExtensionKind{Name: "example.com/undecoded", New: rocketKind.New})

func TestCheckStepRefusesBeforeAnythingChanges(t *testing.T) {
	s := weightless(t)
	launch(s, 30)
	before := s.Hash()
	if err := s.Step(0.5); !errors.Is(err, errStepTooLong) || s.Hash() != before {
		t.Errorf("the step gives %v, and the world has changed: %v", err, s.Hash() != before)
	}
}

// meddler does something before each step, and keeps no state.
type meddler struct {
	rocket
	act func() error
}

func (m *meddler) BeforeStep(float64) error { return m.act() }

func (s *stage) meddleAt(name string, rank int, act func() error) {
	s.Extend(&physics.ExtensionKind{Name: name, Rank: rank, New: func(w *physics.World) physics.Extension { return &meddler{rocket{world: w}, act} }})
}

func TestExtensionsAllRunByRankAndNameEvenIfOneFails(t *testing.T) {
	s := weightless(t)
	var order []string
	for name, rank := range map[string]int{"a": 2, "c": 1, "b": 1} {
		s.meddleAt(name, rank, func() error {
			order = append(order, name)
			return errors.New(name + " failed")
		})
	}
	refusal(t, s.Step(dt), "b failed")
	if !slices.Equal(order, []string{"b", "c", "a"}) || s.Steps() != 1 {
		t.Errorf("they ran as %v, in %d steps", order, s.Steps())
	}
}

func TestAnExtensionCannotStepOrRestoreItsWorld(t *testing.T) {
	s := weightless(t)
	saved := s.Save(nil)
	s.meddleAt("nested", 0, func() error { return errors.Join(s.Step(dt), s.Restore(saved)) })
	refusal(t, s.Step(dt), "a step is already running\na step is running")
}
