package soft_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

func TestAHeavyJointedBodyOnALightRopeComesToRest(t *testing.T) {
	const count = 10
	for _, k := range []float64{2e4, 1e6, 1e9} {
		for _, mass := range []float64{2, 50, 500} {
			for _, scene := range []string{"shelf", "bucket", "slider"} {
				w, load := newWorld(), mass*g
				heavy := must(w.Add(must(shape.Box(v(0.5, 0.05, 0.2))), &physics.BodyOptions{Position: v(0.5, 0, 0), Mass: mass, LinearDamping: 4, AngularDamping: 4}))
				end, tied := v(1, 0.05, 0), heavy
				switch scene {
				case "shelf":
					must(w.Join(physics.Hinge, physics.Body{}, heavy, &physics.JointOptions{Anchor: v(0, 0.05, 0), Axis: v(0, 0, 1)}))
					load /= 2
				case "slider":
					must(w.Join(physics.Slider, physics.Body{}, heavy, &physics.JointOptions{Anchor: v(0.5, 0, 0), Axis: v(0, 1, 0)}))
				case "bucket":
					end = v(0.5, 0.3, 0)
					tied = must(w.Add(must(shape.Box(v(0.05, 0.1, 0.05))), &physics.BodyOptions{Position: v(0.5, 0.2, 0), Mass: mass / 50}))
					must(w.Join(physics.Hinge, tied, heavy, &physics.JointOptions{Anchor: v(0.5, 0.1, 0), Axis: v(0, 0, 1)}))
					load *= 1.02
				}
				stiffness := k * mass / 2
				model := must(soft.Rope(end.Add(v(0, 1, 0)), end, count, &soft.Material{Mass: 0.01, Stretch: stiffness}))
				rope := must(soft.Add(w, model, &soft.Options{Pins: []int32{0}, Damping: 4}))
				check(t, rope.Attach(count-1, tied))
				run(t, w, 5, frame)
				what, want := fmt.Sprintf("%s of %g kg on %g N/m: ", scene, mass, stiffness), (count-1)*load/stiffness
				near(t, what+"the sag", end.Y-rope.Position(count-1).Y, want, 0.03*want+1e-6)
				if heavy.Awake() {
					t.Errorf("%sit is awake, moving at %v", what, heavy.Velocity())
				}
			}
		}
	}
}

// rigging hangs a random chain of jointed bodies from a rope, perhaps with a hinge to the world at its far end.
func rigging(t *testing.T, random *rand.Rand) (w *physics.World, energy func() float64) {
	between := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	way := func() geom.Vec3 { return v(random.NormFloat64(), random.NormFloat64()-1, random.NormFloat64()).Unit() }
	w = wakefulWorld(v(0, -g, 0))
	top := way()
	var bodies []physics.Body
	var mass float64
	at := top
	for i := range 1 + random.IntN(4) {
		along := way().Scale(0.2)
		body := must(w.Add(must(shape.Box(v(0.05, 0.18, 0.08))), &physics.BodyOptions{
			Position: at.Add(along), Rotation: geom.QuatBetween(v(0, 1, 0), along), Mass: between(1, 50), Mask: new(uint32(0)),
		}))
		if i > 0 {
			kind := []physics.JointKind{physics.Ball, physics.Hinge, physics.Fixed}[random.IntN(3)]
			must(w.Join(kind, bodies[i-1], body, &physics.JointOptions{Anchor: at, Axis: way()}))
		}
		bodies, mass, at = append(bodies, body), mass+body.Mass(), at.AddScaled(along, 2)
	}
	if random.IntN(3) == 0 {
		must(w.Join(physics.Hinge, physics.Body{}, bodies[len(bodies)-1], &physics.JointOptions{Anchor: at, Axis: way()}))
	}
	rope := must(soft.Add(w, must(soft.Rope(v(0, 0, 0), top, 10, &soft.Material{Mass: between(0.01, 1), Stretch: between(1e5, 1e9)})), &soft.Options{Pins: []int32{0}}))
	check(t, rope.Attach(9, bodies[0]))
	return w, func() float64 {
		total := rope.KineticEnergy() + rope.Mass()*g*rope.CenterOfMass().Y
		for _, body := range bodies {
			total += body.KineticEnergy() + body.Mass()*g*body.CenterOfMass().Y
		}
		return total / (mass * g)
	}
}

// whirls reports whether a body turns too fast for the coupling, which is linear in the turn.
func whirls(w *physics.World) bool {
	for body := range w.Bodies() {
		if body.AngularVelocity().Len()*frame > 0.3 {
			return true
		}
	}
	return false
}

func TestJointedBodiesSwingingOnARopeGainNoEnergy(t *testing.T) {
	for seed := range uint64(24) {
		w, energy := rigging(t, rand.New(rand.NewPCG(seed, 5)))
		start, gain := energy(), 0.0
		for range 240 {
			if check(t, w.Step(frame)); whirls(w) {
				break
			}
			gain = max(gain, energy()-start)
		}
		if !(gain < 0.02) {
			t.Errorf("seed %d: it gained enough to rise by %g m", seed, gain)
		}
	}
}

func TestALightArmBearsAHeavyLoadOnARope(t *testing.T) {
	const load, stiffness, stop = 30.0, 1e4, 0.05
	for name, c := range map[string]struct {
		options physics.JointOptions
		angle   float64
	}{
		"servo": {physics.JointOptions{Motor: &physics.Motor{Stiffness: stiffness, Damping: 300}}, (load + 1.1) * g / stiffness},
		"stop":  {physics.JointOptions{Limits: &physics.Range{Low: -stop, High: stop}}, stop},
	} {
		w := newWorld()
		arm := must(w.Add(must(shape.Box(v(0.5, 0.05, 0.2))), &physics.BodyOptions{Position: v(0.5, 0, 0), Mass: 2}))
		c.options.Axis = v(0, 0, 1)
		hinge := must(w.Join(physics.Hinge, physics.Body{}, arm, &c.options))
		weight := must(w.Add(must(shape.Box(v(0.1, 0.1, 0.1))), &physics.BodyOptions{Position: v(1, -1.1, 0), Mass: load, LinearDamping: 2}))
		rope := must(soft.Add(w, must(soft.Rope(v(1, -0.06, 0), v(1, -1, 0), 10, &soft.Material{Mass: 0.1, Stretch: 1e6})), &soft.Options{Damping: 2}))
		check(t, errors.Join(rope.Attach(0, arm), rope.Attach(9, weight)))
		run(t, w, 8, frame)
		near(t, name+": the angle", -hinge.Position(), c.angle, 0.015)
		atMost(t, name+": the load's speed", weight.Velocity().Len(), 0.005)
	}
}

// hungTray is a light tray on a rope, with a heavy box on it and a lid on a hinge.
func hungTray(t *testing.T) (*physics.World, physics.Body) {
	w := newWorld()
	tray := must(w.Add(must(shape.Box(v(0.5, 0.05, 0.2))), &physics.BodyOptions{Mass: 2, Locked: physics.TurnX | physics.TurnY | physics.TurnZ, LinearDamping: 2}))
	must(w.Add(must(shape.Box(v(0.1, 0.1, 0.1))), &physics.BodyOptions{Position: v(0.3, 0.15, 0), Mass: 30, LinearDamping: 2}))
	lid := must(w.Add(must(shape.Box(v(0.02, 0.1, 0.1))), &physics.BodyOptions{Position: v(0, -0.2, 0), Mass: 1, LinearDamping: 2}))
	must(w.Join(physics.Hinge, tray, lid, &physics.JointOptions{Anchor: v(0, -0.05, 0), Axis: v(0, 0, 1)}))
	model := must(soft.Rope(v(0, 1, 0), v(0, 0.06, 0), 10, &soft.Material{Mass: 0.1, Stretch: 1e6}))
	check(t, must(soft.Add(w, model, &soft.Options{Damping: 2, Pins: []int32{0}})).Attach(9, tray))
	return w, tray
}

func TestALightTrayOnARopeBearsAHeavyBox(t *testing.T) {
	w, tray := hungTray(t)
	run(t, w, 6, frame)
	want := 9 * 33 * g / 1e6
	near(t, "the sag", -tray.Pose().Position.Y, want, 0.05*want)
	atMost(t, "its speed", tray.Velocity().Len(), 0.005)
}

func TestARiggedRopeRollsBackAndAllocatesNothing(t *testing.T) {
	w, tray := hungTray(t)
	check(t, tray.SetVelocity(v(3, 0, 1)))
	run(t, w, 0.2, frame)
	saved := w.Save(nil)
	run(t, w, 0.5, frame)
	want, fresh := w.Hash(), physics.NewWorld(nil)
	check(t, errors.Join(w.Restore(saved), fresh.Restore(must(physics.UnmarshalSnapshot(must(saved.MarshalBinary()), nil)))))
	for _, again := range []*physics.World{w, fresh} {
		if run(t, again, 0.5, frame); again.Hash() != want {
			t.Errorf("the hash is %x, want %x", again.Hash(), want)
		}
	}
	if n := allocs.Warm(func() { _ = w.Step(frame) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestARopeDragsACrateAgainstItsFriction(t *testing.T) {
	const mass = 50
	w := newWorld()
	addFloor(w)
	crate := must(w.Add(must(shape.Box(v(0.3, 0.3, 0.3))), &physics.BodyOptions{Position: v(0, 0.3, 0), Mass: mass}))
	rope := must(soft.Add(w, must(soft.Rope(v(2.3, 0.2, 0), v(0.3, 0.2, 0), 20, &soft.Material{Mass: 0.2, Stretch: 1e7})), nil))
	check(t, rope.Attach(19, crate))
	x := 2.3
	for step := range 240 {
		x += min(float64(step)*frame, 1) * frame
		check(t, errors.Join(rope.Pin(0, v(x, 0.2, 0)), w.Step(frame)))
	}
	want := *crate.Options().Friction * mass * g
	near(t, "its speed", crate.Velocity().X, 1, 0.02)
	near(t, "the pull", -pinForce(rope, 0).X, want, 0.05*want)
}
