package robot_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testrobots"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/shape"
)

// The values in this file are from MuJoCo 3.12, given the same URDF, servos and armatures.

var pandaHome = []float64{0, -0.785398, 0, -2.35619, 0, 1.5707, 0.785398, 0.02}

func sleeplessWorld() *physics.World {
	return physics.NewWorld(&physics.WorldOptions{NoSleep: true, Threads: 1})
}

func run(t testing.TB, w *physics.World, seconds float64, rate int) {
	t.Helper()
	for range int(math.Round(seconds * float64(rate))) {
		ok(t, w.Step(1/float64(rate)))
	}
}

func addFloor(w *physics.World) {
	must(w.Add(shape.Must(shape.Box(geom.Vec3{X: 10, Y: 1, Z: 10})), &physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{Y: -1}}))
}

func stiffPanda(m *robot.Model) (*physics.World, *robot.Instance) {
	w, servos := sleeplessWorld(), map[string]robot.Servo{}
	for i, stiffness := range []float64{4500, 4500, 3500, 3500, 2000, 2000, 2000, 2000} {
		servos[m.Coordinates()[i].Name] = robot.Servo{Stiffness: stiffness, Damping: stiffness / 10, Armature: 0.1}
	}
	return w, must(robot.Add(w, m, &robot.AddOptions{Pose: pandaHome, Servos: servos}))
}

// tipOf is in the URDF's axes.
func tipOf(panda *robot.Instance) geom.Vec3 {
	return panda.Base().ApplyInverse(must(panda.Link("panda_hand_tcp")).Pose().Position)
}

func TestPandaAgainstMuJoCo(t *testing.T) {
	m := testrobots.Panda(t)
	t.Run("sag", func(t *testing.T) {
		w, panda := stiffPanda(m)
		start, want := tipOf(panda), geom.Vec3{X: -0.00091864, Y: -0.00000701, Z: -0.00334282}
		run(t, w, 3, 60)
		miss := tipOf(panda).Sub(start).Dist(want) / want.Len()
		t.Logf("the sag is off by %.2g%%", 100*miss)
		near(t, "the share by which the sag is off", miss, 0, 0.02)
	})
	t.Run("sine", func(t *testing.T) {
		// Every quarter of a second, with MuJoCo taking 50 steps for each command.
		path := [][3]float64{
			{0.353922, 0.134046, 0.514928}, {0.350281, 0.286548, 0.539200}, {0.353932, 0.264561, 0.535636}, {0.341106, 0.080139, 0.503321},
			{0.228029, -0.091706, 0.447177}, {0.130712, -0.143909, 0.402148}, {0.143770, -0.139595, 0.408547}, {0.257281, -0.064865, 0.460785},
			{0.352592, 0.126832, 0.513310}, {0.350377, 0.285958, 0.539082},
		}
		w, panda := stiffPanda(m)
		worst, targets := 0.0, slices.Clone(pandaHome)
		for step := range 250 * len(path) {
			for i := range 7 {
				targets[i] = pandaHome[i] + 0.3*math.Sin(math.Pi*float64(step)/1000)
			}
			ok(t, panda.SetTargets(targets, nil))
			if ok(t, w.Step(1e-3)); step%250 == 249 {
				worst = max(worst, tipOf(panda).Dist(geom.Vec3{X: path[step/250][0], Y: path[step/250][1], Z: path[step/250][2]}))
			}
		}
		t.Logf("the tip strays by %.2g mm", 1000*worst)
		near(t, "the tip's distance from MuJoCo's", worst, 0, 1e-3)
	})
	for _, rate := range []int{60, 120} {
		t.Run(fmt.Sprint("grip at ", rate), func(t *testing.T) {
			w, panda := stiffPanda(m)
			shakeBlock(t, w, panda, "panda_finger_joint1", "panda_hand_tcp", rate)
		})
	}
}

func TestOwnGripperHoldsAShakenBlock(t *testing.T) {
	m, w := testrobots.Arm(), sleeplessWorld()
	pose := must(m.State("ready"))
	pose[6] = 0.02
	shakeBlock(t, w, must(robot.Add(w, m, &robot.AddOptions{Pose: pose, Servo: robot.Servo{Stiffness: 3000, Damping: 100}})), "grip", "tool", 60)
}

// shakeBlock has a hand that is 4 cm open squeeze a block of 200 g with 20 N a finger. Then the whole robot is shaken
// at 2 g and 3 Hz, up and down and both ways across.
func shakeBlock(t *testing.T, w *physics.World, r *robot.Instance, finger, tip string, rate int) {
	hand, root, dt := must(r.Link(tip)), r.Bodies()[0], 1/float64(rate)
	block := must(w.Add(shape.Must(shape.Box(geom.Vec3{X: 0.02, Y: 0.02, Z: 0.02})), &physics.BodyOptions{Mass: 0.2, Position: hand.Pose().Position, Rotation: hand.Pose().Rotation}))
	ok(t, must(r.Joint(finger)).SetForce(-40))
	options := root.Options()
	options.Motion = physics.Kinematic
	ok(t, root.Update(&options))
	run(t, w, 0.5, rate)
	const frequency = 2 * math.Pi * 3
	base, held, worst := root.Pose(), block.Pose().RelativeTo(hand.Pose()), 0.0
	near(t, "the slip while it closed", held.Position.Len(), 0, 1e-3)
	for _, direction := range []geom.Vec3{{Y: 1}, {X: 1}, {Z: 1}} {
		for step := 1; step <= 2*rate; step++ {
			pose := base
			pose.Position = direction.Scale(2 * 9.81 / (frequency * frequency) * (1 - math.Cos(frequency*float64(step)*dt)))
			ok(t, root.MoveTo(pose, dt))
			ok(t, w.Step(dt))
			now := block.Pose().RelativeTo(hand.Pose())
			worst = max(worst, now.Position.Dist(held.Position)+0.035*now.Rotation.Mul(held.Rotation.Inverse()).Angle())
		}
	}
	t.Logf("a corner of the block moved by at most %.2g mm", 1000*worst)
	near(t, "how far a corner of the block moved", worst, 0, 1e-3)
}

func standingBarkour(t testing.TB, m *robot.Model, rate int) (*physics.World, *robot.Instance) {
	w := sleeplessWorld()
	addFloor(w)
	dog := must(robot.Add(w, m, &robot.AddOptions{
		Free: true, Position: geom.Vec3{Y: 0.3}, Pose: slices.Repeat([]float64{0, 0.5, 1}, 4), Servo: robot.Servo{Stiffness: 200, Damping: 5, Armature: 0.011},
	}))
	run(t, w, 2, rate)
	return w, dog
}

const barkour = "google_barkour_vb/barkour_vb_rev_1_0_head_straight.urdf"

func TestBarkourStands(t *testing.T) {
	m := testrobots.Real(t, barkour)
	w, dog := standingBarkour(t, m, 60)
	start, weight, worst := dog.Base().Position, 9.81*must(m.MassProperties(m.Neutral())).Mass, 0.0
	for range 600 {
		ok(t, w.Step(1.0/60))
		var sum geom.Vec3
		for _, l := range m.Links() {
			if strings.HasPrefix(l.Name, "foot_") {
				sum = sum.Add(must(dog.Link(l.Name)).ContactForce())
			}
		}
		worst = max(worst, sum.Dist(geom.Vec3{Y: weight})/weight)
	}
	t.Logf("its feet's forces miss its weight by at most %.2g%%, and it drifts %.2g mm at a height of %.4f m", 100*worst, 1000*dog.Base().Position.Dist(start), start.Y)
	near(t, "the share by which its feet miss its weight", worst, 0, 0.005)
	near(t, "its drift", dog.Base().Position.Dist(start), 0, 1e-3)
	near(t, "its height", start.Y, 0.2737, 0.003)
}

func BenchmarkStep(b *testing.B) {
	panda, dog := testrobots.Panda(b), testrobots.Real(b, barkour)
	for _, rate := range []int{1000, 500, 60} {
		loop := func(b *testing.B, w *physics.World) {
			for b.Loop() {
				_ = w.Step(1 / float64(rate))
			}
		}
		b.Run(fmt.Sprintf("Panda/%dHz", rate), func(b *testing.B) {
			w, _ := stiffPanda(panda)
			run(b, w, 1, rate)
			loop(b, w)
		})
		b.Run(fmt.Sprintf("Barkour/%dHz", rate), func(b *testing.B) {
			w, _ := standingBarkour(b, dog, rate)
			loop(b, w)
		})
	}
}

func BenchmarkWave(b *testing.B) {
	w, panda := stiffPanda(testrobots.Panda(b))
	targets := slices.Clone(pandaHome)
	for step := 0; b.Loop(); step++ {
		swing := 0.3 * math.Sin(math.Pi*float64(step)/1000)
		for i := range 7 {
			targets[i] = pandaHome[i] + swing
		}
		_ = panda.SetTargets(targets, nil)
		_ = w.Step(1e-3)
	}
}
