package physics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
)

// servoedTree hangs five links from a base by hinges and sliders that face either way. The least drag keeps it from being
// stepped in its joints' own coordinates.
func servoedTree(t *testing.T, seed uint64, standing bool, drag float64) (s *stage, joints []physics.Joint) {
	r := rand.New(rand.NewPCG(seed, 1))
	random := func() geom.Vec3 { return vec(r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5) }
	s = newStage(t, &physics.WorldOptions{NoSleep: true})
	base := options{Position: vec(0, 0.1, 0), Motion: physics.Static, Density: 100}
	if s.floor(); standing {
		base.Motion = physics.Dynamic
	}
	links := []physics.Body{s.add(box(1, 0.1, 1), base)}
	for i := range 5 {
		parent := links[r.IntN(len(links))]
		if parent == links[0] && !standing { // what hangs from the ground apart is another island
			parent = links[min(i, 1)]
		}
		place := s.at(parent).AddScaled(random(), 0.5).Add(vec(0, 0.3, 0))
		link := s.add(box(0.05, 0.1, 0.07), options{Position: place, Rotation: geom.QuatFromRotationVector(random()), Mask: new(uint32), LinearDamping: drag})
		kind, o := physics.Hinge, jointOptions{
			Anchor: place.AddScaled(random(), 0.4), Axis: random(), Armature: 0.02 * float64(i%2), BearingDamping: 0.2, BearingFriction: 0.1 * float64(i%3),
			Motor: &physics.Motor{Stiffness: 100, Damping: 4, Target: r.Float64() - 0.5},
		}
		switch r.IntN(4) {
		case 0:
			kind, o.Motor.Stiffness, o.Motor.Damping, o.Motor.Target = physics.Slider, 600, 100, o.Motor.Target/4
		case 1:
			o.Motor.MaxForce, o.Limits = new(6.0), &physics.Range{Low: -0.4, High: 0.3}
		}
		a, b := parent, link
		if r.IntN(2) == 0 {
			a, b = b, a
		}
		links, joints = append(links, link), append(joints, s.join(kind, a, b, o))
	}
	return s, joints
}

// The two ways of stepping share only their contacts. The links weigh 27 N each.
func TestARobotMovesAsItsBodiesWould(t *testing.T) {
	const hz, steps = 1000.0, 250
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			byJoints, joints := servoedTree(t, seed, seed%2 == 1, 0)
			byBodies, twins := servoedTree(t, seed, seed%2 == 1, 1e-12)
			quick, loads := 0, make([][2]geom.Vec3, len(joints))
			for range steps {
				byJoints.ok(byJoints.Step(1 / hz))
				byBodies.ok(byBodies.Step(1 / hz))
				if byJoints.Profile().Substeps < byBodies.Profile().Substeps {
					quick++
				}
				for i, j := range joints {
					loads[i][0], loads[i][1] = loads[i][0].Add(j.Force()).Sub(twins[i].Force()), loads[i][1].Add(j.Torque()).Sub(twins[i].Torque())
				}
			}
			below(t, "the share of steps that went by bodies", 1-float64(quick)/steps, 0.05)
			for i, j := range joints {
				near(t, fmt.Sprint("joint ", i), j.Position(), twins[i].Position(), 5e-4)
				nearVec(t, fmt.Sprint("the error of mean force ", i), loads[i][0].Scale(1.0/steps), geom.Vec3{}, 0.1)
				nearVec(t, fmt.Sprint("the error of mean torque ", i), loads[i][1].Scale(1.0/steps), geom.Vec3{}, 0.06)
			}
		})
	}
}

func TestARobotKeepsItsWayAtSixtySteps(t *testing.T) {
	for seed := range uint64(8) {
		coarse, joints := servoedTree(t, seed, seed%2 == 1, 0)
		fine, twins := servoedTree(t, seed, seed%2 == 1, 0)
		for range 5 {
			coarse.runAt(60, 0.1)
			fine.runAt(1200, 0.1)
			for i, j := range joints {
				near(t, fmt.Sprint("seed ", seed, ", joint ", i), j.Position(), twins[i].Position(), 0.02)
			}
		}
	}
}

func TestARobotsJointForgetsAMotorThatIsGone(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{NoSleep: true})
	var last physics.Joint
	parent, axis := physics.Body{}, vec(0, 0, 1)
	for i := range 3 {
		link := s.add(box(0.2, 0.02, 0.02), options{Position: vec(0.4*float64(i)+0.2, 0, 0)})
		last, parent = s.join(physics.Hinge, parent, link, jointOptions{
			Anchor: vec(0.4*float64(i), 0, 0), Axis: axis, Limits: &physics.Range{Low: -3, High: 3},
			BearingDamping: 0.5, Motor: &physics.Motor{Stiffness: 1e4, Damping: 100},
		}), link
	}
	s.run(1)
	near(t, "the torque that holds the last link level", last.Torque().Dot(axis), 0.64*9.81*0.2, 1e-3)
	s.ok(last.SetMotor(nil))
	s.run(6)
	near(t, "its torque when it hangs", last.Torque().Dot(axis), 0, 1e-3)
}
