package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// A small thing that lands on a corner is left turning by many radians a step.
func TestSmallThingsDroppedOnAThinTableStayOnItAndGainNoEnergy(t *testing.T) {
	things := []*shape.Shape{
		shape.Must(shape.Cylinder(0.012, 0.001)), shape.Must(shape.Box(vec(0.024, 0.004, 0.012))),
		shape.Must(shape.Box(vec(0.035, 0.004, 0.075))), shape.Must(shape.Ellipsoid(vec(0.07, 0.02, 0.03))),
	}
	for _, motion := range []physics.Motion{physics.Static, physics.Kinematic, physics.Dynamic} {
		random := rand.New(rand.NewPCG(1, 2))
		for drop := range 64 {
			s := newStage(t, nil)
			s.add(shape.Must(shape.Box(vec(30, 0.01, 30))), options{Motion: motion, Position: vec(0, -0.01, 0)})
			for _, x := range []float64{-29, 29} {
				s.add(shape.Must(shape.Box(vec(1, 0.5, 30))), options{Motion: physics.Static, Position: vec(x, -0.52, 0)})
			}
			height := []float64{1, 4}[drop/4%2]
			turn := geom.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: random.NormFloat64()}
			thing := s.add(things[drop%4], options{Position: vec(0, height, 0), Rotation: turn.Unit()})
			// Energy is given as the height that it would lift the thing to.
			least, gain, lowest := math.Inf(1), 0.0, math.Inf(1)
			s.run(3, func() {
				energy := thing.KineticEnergy()/thing.Mass()/gravity + s.at(thing).Y
				least, gain, lowest = min(least, energy), max(gain, energy-least), min(lowest, s.at(thing).Y)
			})
			what := fmt.Sprintf("drop %d on a %v table", drop, motion)
			below(t, what+": depth", -lowest, 0.005)
			below(t, what+": energy gained", gain, 0.05)
		}
	}
}

func TestACoinDroppedInAFastLiftStaysInIt(t *testing.T) {
	for _, velocity := range []geom.Vec3{vec(0, 8, 0), vec(0, -8, 0), vec(30, 0, 0)} {
		random := rand.New(rand.NewPCG(3, 4))
		for range 12 {
			s := newStage(t, nil)
			lift := s.add(shape.Must(shape.Box(vec(30, 0.01, 30))), options{Motion: physics.Kinematic, Position: vec(0, -0.01, 0), Velocity: velocity})
			turn := geom.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: random.NormFloat64()}
			coin := s.add(shape.Must(shape.Cylinder(0.012, 0.001)), options{Position: vec(0, 1, 0), Rotation: turn.Unit(), Velocity: velocity})
			s.run(3)
			near(t, "its height over the lift", s.at(coin).Y-s.at(lift).Y, 0.017, 0.007)
			nearVec(t, "its velocity", coin.Velocity(), velocity, 2)
		}
	}
}

func TestADroppedPencilGainsNoEnergy(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for drop := range 90 {
		s := newStage(t, nil)
		s.floor()
		form := []*shape.Shape{shape.Must(shape.Cylinder(0.004, 0.09)), box(0.01, 0.15, 0.01), capsule(0.0012, 0.02)}[drop%3]
		turn := geom.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: random.NormFloat64()}
		s.add(form, options{Position: vec(0, 1.5, 0), Rotation: turn.Unit(), Restitution: 0.3 * float64(drop/3%3)})
		start, most := s.energy(), 0.0
		s.run(2, func() { most = max(most, s.energy()) })
		below(t, fmt.Sprint("its energy in drop ", drop), most, 1.01*start)
	}
}

func TestAHairComesToLieOnTheFloor(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 10 {
		s := newStage(t, nil)
		s.floor()
		turn := geom.QuatFromRotationVector(vec(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()))
		hair := s.add(shape.Must(box(0.5, 5e-6, 5e-6).Moved(geom.Pose{Rotation: turn})), options{Position: vec(0, 0.6, 0), Mass: 1})
		s.run(4)
		near(t, "its height", hair.CenterOfMass().Y, 0, 0.01)
	}
}

func TestAThrownRodKeepsItsEnergyAndTurnsAboutItsMomentum(t *testing.T) {
	for _, half := range []geom.Vec3{vec(0.5, 0.002, 0.002), vec(0.5, 0.01, 0.001)} {
		s := weightless(t)
		rod := s.add(box(half.X, half.Y, half.Z), options{AngularVelocity: vec(0.3, 4, 3)})
		energy := rod.KineticEnergy()
		s.run(2, func() { near(t, "its share of its energy", rod.KineticEnergy()/energy, 1, 1e-5) })
		want := geom.QuatFromRotationVector(vec(0, 8, 6)).Rotate(xAxis)
		nearVec(t, "its axis", rod.Pose().Rotation.Rotate(xAxis), want, 0.005)
	}
}
