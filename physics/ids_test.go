package physics_test

import (
	"errors"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func ballAt(w *physics.World, x float64, o physics.BodyOptions) (physics.Body, error) {
	o.Position = geom.Vec3{X: x}
	return w.Add(shape.Must(shape.Sphere(0.25)), &o)
}

func TestLocalAndChosenIDsShiftNoOthers(t *testing.T) {
	server, client := physics.NewWorld(nil), physics.NewWorld(nil)
	for i := range 20 {
		x := float64(3 * i)
		grenade := must(ballAt(client, x+1, physics.BodyOptions{Local: true}))
		must(ballAt(client, x+2, physics.BodyOptions{ID: physics.BodyID(1000 + i)}))
		pin := must(client.Join(physics.Ball, physics.Body{}, grenade, nil))
		if !grenade.ID().Local() || !pin.ID().Local() || !grenade.ID().Child(0, 0).Local() {
			t.Fatalf("body %d and joint %d are not local", grenade.ID(), pin.ID())
		}
		if i%3 == 0 {
			must(0, client.Remove(grenade))
		}
		a, b := must(ballAt(server, x, physics.BodyOptions{})), must(ballAt(client, x, physics.BodyOptions{}))
		p, q := must(server.Join(physics.Ball, physics.Body{}, a, nil)), must(client.Join(physics.Ball, physics.Body{}, b, nil))
		if a.ID() != b.ID() || p.ID() != q.ID() {
			t.Fatalf("the server has body %d and joint %d, and the client %d and %d", a.ID(), p.ID(), b.ID(), q.ID())
		}
	}
}

func TestChosenIDsAreCheckedAndSurviveSnapshots(t *testing.T) {
	w := physics.NewWorld(nil)
	first := must(ballAt(w, 0, physics.BodyOptions{ID: 2}))
	child := must(ballAt(w, 1, physics.BodyOptions{ID: first.ID().Child(1, 7)}))
	hinge := func(b physics.Body, id physics.JointID) (physics.Joint, error) {
		return w.Join(physics.Hinge, physics.Body{}, b, &physics.JointOptions{ID: id, Axis: geom.Vec3{X: 1}})
	}
	must(w.Couple(must(hinge(first, 50)), must(hinge(child, 40)), 2, &physics.CouplingOptions{ID: 30}))
	if _, err := ballAt(w, 5, physics.BodyOptions{ID: 2}); !errors.Is(err, physics.ErrIDTaken) {
		t.Errorf("a second body 2: %v", err)
	}
	if _, err := hinge(first, 40); !errors.Is(err, physics.ErrIDTaken) {
		t.Errorf("a second joint 40: %v", err)
	}
	for _, o := range []physics.BodyOptions{{ID: physics.MaxID + 1}, {ID: 1 << 52}, {ID: 9, Local: true}} {
		if _, err := ballAt(w, 5, o); err == nil {
			t.Errorf("id %d was taken", o.ID)
		}
	}

	other := physics.NewWorld(nil)
	must(0, other.Restore(must(physics.UnmarshalSnapshot(must(w.Save(nil).MarshalBinary()), nil))))
	for _, each := range []*physics.World{w, other} {
		gears, _ := each.Joint(30)
		leader, follower := gears.Coupled()
		if _, b := follower.Bodies(); leader.ID() != 50 || b.ID() != child.ID() {
			t.Errorf("the coupling ties joint %d and body %d", leader.ID(), b.ID())
		}
		if a, b := must(ballAt(each, 2, physics.BodyOptions{})), must(ballAt(each, 3, physics.BodyOptions{})); a.ID() != 1 || b.ID() != 3 {
			t.Errorf("the next ids are %d and %d", a.ID(), b.ID())
		}
	}

	must(0, w.Remove(first))
	if again := must(ballAt(w, 0, physics.BodyOptions{ID: 2})); first.Valid() || !again.Valid() {
		t.Error("an id that came again revived the old handle")
	}
}

func TestChildIDsDiffer(t *testing.T) {
	seen := map[physics.BodyID]bool{}
	for i := range uint64(1 << 15) {
		id := physics.BodyID(1+i%32).Child(i>>5%32, i>>10)
		if seen[id] || id > physics.MaxID || id.Local() {
			t.Fatalf("child %d has id %d", i, id)
		}
		seen[id] = true
	}
}
