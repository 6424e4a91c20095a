package laws

import (
	"errors"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
)

// cubes returns one that drops on a floor, or two joined ones that drift in free space.
func cubes(free bool) *trial {
	t := &trial{size: 1, Description: scene.Description{
		Timestep: 1.0 / 60,
		Shapes:   map[string]scene.Shape{"cube": {Type: "box", HalfExtents: vec(0.5, 0.5, 0.5)}, groundName: {Type: "box", HalfExtents: vec(500, 1, 500)}},
		Bodies:   []scene.Body{{Name: groundName, Shape: groundName, Motion: "static", Position: up.Neg()}, {Name: "cube", Shape: "cube", Position: up}},
	}}
	if free {
		t.Gravity, t.Bodies[0] = &geom.Vec3{}, scene.Body{Name: "other", Shape: "cube", Position: up.Neg(), Velocity: vec(-1, 0, 0), AngularVelocity: vec(0, 0, -1)}
		t.Bodies[1].Velocity, t.Bodies[1].AngularVelocity = vec(1, 0, 0), vec(0, 0, -1)
		t.Joints = []scene.Joint{{Type: "ball", A: "other", B: "cube"}}
	}
	return t
}

func TestEachLawCatchesItsFault(t *testing.T) {
	moveTo := func(b physics.Body, at geom.Vec3) error { return b.SetPose(geom.Pose{Position: at}) }
	for _, c := range []struct {
		law   string
		free  bool
		fault func(physics.Body) error
	}{
		{"", false, nil},
		{"", true, nil},
		{"energy", false, func(b physics.Body) error { return b.SetVelocity(up) }},
		{"momentum", true, func(b physics.Body) error { return b.SetVelocity(b.Velocity().AddScaled(up, 1e-3)) }},
		{"spin", true, func(b physics.Body) error { return b.SetAngularVelocity(geom.Vec3{}) }},
		{"gap", true, func(b physics.Body) error { return moveTo(b, up.Scale(1.1)) }},
		{"torn", true, func(b physics.Body) error { return moveTo(b, up.Scale(3)) }},
		{"through", false, func(b physics.Body) error { return moveTo(b, up.Scale(-0.6)) }},
		{"sunk", false, func(b physics.Body) error { return moveTo(b, up.Scale(0.4)) }},
		{"frozen", false, func(b physics.Body) error { return errors.Join(moveTo(b, up), b.SetVelocity(up.Neg())) }},
		{"rest", false, func(b physics.Body) error { return b.SetAngularVelocity(up) }},
	} {
		r, err := run(cubes(c.free), func(w *physics.World) {
			for body := range w.Bodies() {
				if body.Name() == "cube" && c.fault != nil {
					if err := c.fault(body); err != nil {
						t.Fatal(err)
					}
				}
			}
		})
		for _, l := range laws {
			if broken := l.brokenBy(&r); err != nil || l.name == c.law && !broken || c.law == "" && broken {
				t.Errorf("with the fault %q, %s is broken: %v; %+v, %v", c.law, l.name, broken, r, err)
			}
		}
	}
}

// A scene that starts in overlap, or with a joint open, would not be passive.
func TestScenesStartAtEase(t *testing.T) {
	for seed := range uint64(10 * len(families)) {
		trial := generate(seed)
		s, err := scene.New(t.Context(), &trial.Description, &scene.Options{FS: trial.files})
		if err != nil {
			t.Fatalf("%v: %v", trial, err)
		}
		w, err := s.NewWorld()
		if err == nil {
			err = w.Step(1e-5)
		}
		if err != nil {
			t.Fatalf("%v: %v", trial, err)
		}
		for _, c := range w.AppendContacts(nil) {
			if c.Distance < -1e-4*trial.size {
				t.Errorf("%v: %s starts %g m within %s", trial, c.B.Name(), -c.Distance, c.A.Name())
			}
		}
	}
}

func TestAFailureShrinksToAFileThatOpens(t *testing.T) {
	for seed := range uint64(2 * len(families)) {
		whole := generate(seed)
		culprit := whole.Bodies[len(whole.Bodies)-1].Name
		least := shrink(whole, func(t *trial) bool {
			return slices.ContainsFunc(t.Bodies, func(b scene.Body) bool { return b.Name == culprit })
		})
		path, err := least.write(t.TempDir())
		if err != nil {
			t.Fatalf("%v: %v", whole, err)
		}
		s, err := scene.ReadFile(t.Context(), path, nil)
		if err != nil {
			t.Fatalf("%v: %v", whole, err)
		}
		want := 1
		if whole.family == "hung chain" { // it needs all the links above it
			want = len(whole.Bodies)
		} else if whole.Bodies[0].Name == groundName {
			want++
		}
		if bodies := s.Description().Bodies; len(bodies) != want || bodies[want-1].Name != culprit {
			t.Errorf("%v shrank to %+v", whole, bodies)
		}
	}
}
