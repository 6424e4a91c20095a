package vehicle_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/vehicle"
)

func parked() (*physics.World, vehicle.Vehicle) {
	w := physics.NewWorld(nil)
	addRoad(w, physics.BodyOptions{Motion: physics.Static})
	return w, addCar(w, geom.Pose{}, nil)
}

func TestAVehicleGivenAnothersStateGoesOnAsThatDoes(t *testing.T) {
	w, car := parked()
	check(car.Drive(vehicle.Controls{Throttle: 1, Steer: 0.4}))
	run(w, 150)
	other, twin := parked()
	run(other, 60)
	twin = must(vehicle.Add(twin.Body(), new(car.Options())))
	check(twin.SetState(car.State()))
	near(t, "the distance to the twin's wheel", twin.Wheel(1).Pose.Position.Dist(car.Wheel(1).Pose.Position), 0, 1e-12)
	run(w, 60)
	run(other, 60)
	near(t, "the distance to the twin", twin.Body().Pose().Position.Dist(car.Body().Pose().Position), 0, 1e-9)
	near(t, "the twin's spin", twin.Wheel(2).Spin, car.Wheel(2).Spin, 1e-9)
}

func TestSpinningWheelsShareTheirMomentumWithTheCar(t *testing.T) {
	const spin = 40
	w, car := parked()
	s := car.State()
	for i := range s.Wheels {
		s.Wheels[i].Spin = spin
	}
	check(car.SetState(s))
	run(w, 30)
	near(t, "the speed", car.Speed(), 4*wheelMass/2*spin*radius/effectiveMass, 0.01)
}

func TestABadStateChangesNothing(t *testing.T) {
	w, car := parked()
	before := w.Hash()
	for i, spoil := range []func(*vehicle.State){
		func(s *vehicle.State) { s.Wheels = s.Wheels[:3] },
		func(s *vehicle.State) { s.Wheels[3].Load = math.NaN() },
		func(s *vehicle.State) { s.Controls.Steer = 2 },
		func(s *vehicle.State) { s.Body.Velocity.X = math.Inf(1) },
	} {
		s := car.State()
		s.Body.Pose.Position.X, s.Wheels[0].Spin = 1, 1
		if spoil(&s); car.SetState(s) == nil || w.Hash() != before {
			t.Errorf("bad state %d was taken, or changed the world", i)
		}
	}
}
