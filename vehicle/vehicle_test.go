package vehicle_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

const (
	dt, g          = 1.0 / 60, 9.81
	mass, radius   = 1200.0, 0.35
	wheelMass      = 18.0
	stiffness      = 30000.0
	track, base    = 1.6, 2.8
	sag            = mass * g / 4 / stiffness
	ridingHeight   = 0.3 + radius - sag
	effectiveMass  = mass + 4*wheelMass/2
	groundFriction = 0.8
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g within %g", what, got, want, tolerance)
	}
}

func run(w *physics.World, steps int) {
	for range steps {
		check(w.Step(dt))
	}
}

func addRoad(w *physics.World, options physics.BodyOptions) physics.Body {
	options.Position, options.Friction = options.Position.Sub(options.Rotation.Rotate(vec(0, 1, 0))), new(groundFriction)
	return must(w.Add(must(shape.Box(vec(2000, 1, 2000))), &options))
}

// addCar adds a car at its riding height over a pose. Its wheels are front left,
// front right, rear left and rear right, and edit may change each.
func addCar(w *physics.World, on geom.Pose, edit func(*vehicle.WheelOptions)) vehicle.Vehicle {
	body := must(w.Add(must(shape.Box(vec(0.9, 0.2, 2.1))), &physics.BodyOptions{
		Name: "car", Position: on.Apply(vec(0, ridingHeight, 0)), Rotation: on.Rotation, Mass: mass,
	}))
	var options vehicle.Options
	for i := range 4 {
		wheel := vehicle.WheelOptions{
			Position: vec(track*(0.5-float64(i%2)), 0, base*(0.5-float64(i/2))), Mass: wheelMass, Stiffness: stiffness, Friction: new(groundFriction),
			MaxSteer: 0.5 * float64(1-i/2), DriveTorque: 300, BrakeTorque: 4000, HandbrakeTorque: 4000 * float64(i/2),
		}
		if edit != nil {
			edit(&wheel)
		}
		options.Wheels = append(options.Wheels, wheel)
	}
	return must(vehicle.Add(body, &options))
}

func onRoad(edit func(*vehicle.WheelOptions)) (*physics.World, vehicle.Vehicle) {
	w := physics.NewWorld(nil)
	addRoad(w, physics.BodyOptions{Motion: physics.Static})
	return w, addCar(w, geom.Pose{}, edit)
}

func speedUp(w *physics.World, car vehicle.Vehicle, speed float64) {
	check(car.Drive(vehicle.Controls{Throttle: 1}))
	for car.Speed() < speed {
		run(w, 1)
	}
	check(car.Drive(vehicle.Controls{}))
	run(w, 120)
}

func position(car vehicle.Vehicle) geom.Vec3 { return car.Body().Pose().Position }

// acceleration returns the mean over a second, once the suspension has settled.
func acceleration(w *physics.World, car vehicle.Vehicle) float64 {
	run(w, 90)
	before := car.Speed()
	run(w, 60)
	return car.Speed() - before
}

func TestSettlesAtTheSagOfItsSpringsAndSleeps(t *testing.T) {
	for _, k := range []float64{stiffness, 1e6, 1e10} {
		w, car := onRoad(func(o *vehicle.WheelOptions) { o.Stiffness = k })
		check(car.Body().SetPose(geom.Pose{Position: vec(0, 1, 0)}))
		run(w, 600)
		for i := range 4 {
			wheel := car.Wheel(i)
			near(t, "the compression", wheel.Compression, max(mass*g/4/k, g*dt*dt), 2e-4)
			near(t, "the load", wheel.Load, mass*g/4, 10)
			near(t, "the height of the axle", wheel.Pose.Position.Y, radius, 1e-6)
		}
		if car.Body().Awake() {
			t.Errorf("on springs of %g it is awake, at %v", k, car.Body().Velocity())
		}
	}
}

func TestUndampedSpringsKeepTheirPeriodAndEnergy(t *testing.T) {
	w, car := onRoad(func(o *vehicle.WheelOptions) { o.Damping = new(0.0) })
	check(car.Body().SetVelocity(vec(0, 0.5, 0)))
	const rate = 10 // the root of 4*stiffness/mass
	for step := 1; step <= 600; step++ {
		run(w, 1)
		height, speed := position(car).Y-ridingHeight, car.Body().Velocity().Y
		if near(t, "the amplitude", math.Hypot(height, speed/rate), 0.05, 2e-4); step <= 60 {
			near(t, "the height", height, 0.05*math.Sin(rate*float64(step)*dt), 1.5e-3)
		}
	}
}

func TestBouncingOnStiffSpringsGainsNoHeight(t *testing.T) {
	w, car := onRoad(func(o *vehicle.WheelOptions) { o.Stiffness, o.Damping = 1e6, new(0.0) })
	check(car.Body().SetPose(geom.Pose{Position: vec(0, 1.5, 0)}))
	for range 900 {
		if run(w, 1); position(car).Y > 1.501 {
			t.Fatalf("it rose to %v", position(car))
		}
	}
}

func TestStopsHoldAHardLanding(t *testing.T) {
	w, car := onRoad(nil)
	check(car.Body().SetVelocity(vec(0, -12, 0)))
	for range 120 {
		if run(w, 1); position(car).Y < radius-0.11 || position(car).Y > 1 {
			t.Fatalf("it is at %v", position(car))
		}
	}
	near(t, "the height", position(car).Y, ridingHeight, 2e-3)
}

func TestTorqueAcceleratesBodyAndWheelsAndShiftsTheLoad(t *testing.T) {
	for _, throttle := range []float64{1, -0.5} {
		w, car := onRoad(nil)
		run(w, 60)
		check(car.Drive(vehicle.Controls{Throttle: throttle}))
		want := throttle * 4 * 300 / radius / effectiveMass
		near(t, "the acceleration", acceleration(w, car), want, 2e-3)
		pitch := 2 * car.Body().Pose().Rotation.X // which moves the weight along the wheelbase too
		near(t, "the load that moved back", car.Wheel(2).Load-car.Wheel(0).Load, mass*(want-g*pitch)*ridingHeight/base, 2)
		near(t, "the speed of the rim", car.Wheel(1).Spin*radius, car.Speed(), 2e-3)
		near(t, "the drift", position(car).X, 0, 1e-3)
	}
}

func TestFrictionLimitsDriveAndTopSpeedEndsIt(t *testing.T) {
	w, car := onRoad(func(o *vehicle.WheelOptions) { o.DriveTorque = 5000 })
	check(car.Drive(vehicle.Controls{Throttle: 1}))
	near(t, "the acceleration", acceleration(w, car), groundFriction*g, 0.02)
	near(t, "the skid", car.Wheel(0).Skid, car.Wheel(0).Spin*radius-car.Speed(), 0.05)
	run(w, 600)
	near(t, "the speed", car.Speed(), 50, 0.01)
}

func TestBrakingDistanceAtAnyHeading(t *testing.T) {
	for _, heading := range []float64{0, 0.35, math.Pi / 4} {
		for brake, slowing := range map[float64]float64{1: groundFriction * g, 0.1: 4 * 400 / radius / effectiveMass} {
			w, turn := physics.NewWorld(nil), geom.QuatFromAxisAngle(vec(0, 1, 0), heading)
			addRoad(w, physics.BodyOptions{Motion: physics.Static, Position: vec(1e5, 0, 0)})
			car := addCar(w, geom.Pose{Position: vec(1e5, 0, 0), Rotation: turn}, nil)
			speedUp(w, car, 20)
			from, distance := position(car), car.Speed()*car.Speed()/(2*slowing)
			check(car.Drive(vehicle.Controls{Brake: brake}))
			run(w, 500)
			near(t, "the miss", position(car).Dist(from.Add(turn.Rotate(vec(0, 0, distance)))), 0, 0.01*distance)
		}
	}
}

func TestCoastsWithoutLoss(t *testing.T) {
	w, car := onRoad(nil)
	speedUp(w, car, 10)
	near(t, "the acceleration", acceleration(w, car), 0, 1e-6)
}

func TestHoldsOnAHillOrRollsDownIt(t *testing.T) {
	const slope = 0.3
	for _, heading := range []float64{0, 1, math.Pi / 2} {
		w, hill := physics.NewWorld(&physics.WorldOptions{NoSleep: true}), geom.QuatFromAxisAngle(vec(1, 0, 0), slope)
		addRoad(w, physics.BodyOptions{Motion: physics.Static, Rotation: hill})
		car := addCar(w, geom.Pose{Rotation: hill.Mul(geom.QuatFromAxisAngle(vec(0, 1, 0), heading))}, nil)
		check(car.Drive(vehicle.Controls{Handbrake: 1}))
		run(w, 240)
		from := position(car)
		run(w, 600)
		near(t, "the creep in 10 s", position(car).Dist(from), 0, 1e-4)
		if check(car.Drive(vehicle.Controls{})); heading == 0 {
			near(t, "the acceleration", acceleration(w, car), g*math.Sin(slope)*mass/effectiveMass, 2e-3)
		}
	}
}

func TestTurnsOnTheCircleOfItsSteering(t *testing.T) {
	for _, steer := range []float64{1, -0.4} {
		w, car := onRoad(nil)
		speedUp(w, car, 2)
		check(car.Drive(vehicle.Controls{Steer: steer}))
		run(w, 60)
		before, want := car.Speed(), base/math.Tan(0.5*steer)
		run(w, 120)
		near(t, "the radius at the rear axle", car.Speed()/car.Body().AngularVelocity().Y, want, 0.01*math.Abs(want))
		near(t, "the inner wheel's angle", car.Wheel(0).Steer, math.Atan(base/(want-track/2)), 1e-9)
		near(t, "the speed", car.Speed(), before, 0.03*before)
	}
}

func TestCannotCornerHarderThanFriction(t *testing.T) {
	w, car := onRoad(nil)
	speedUp(w, car, 30)
	check(car.Drive(vehicle.Controls{Steer: 0.3}))
	from := car.Body().Velocity()
	run(w, 30)
	if pull := car.Body().Velocity().Dist(from) / 0.5; pull > 1.01*groundFriction*g || pull < 0.6*groundFriction*g || car.Wheel(0).Skid == 0 {
		t.Errorf("it pulls %g m/s², with a skid of %g", pull, car.Wheel(0).Skid)
	}
}

func TestGripsByTheMaterialUnderEachWheel(t *testing.T) {
	w := physics.NewWorld(nil)
	ice := shape.Child{Shape: must(shape.Box(vec(50, 1, 50))), Material: &shape.Material{Friction: 0.0125}}
	must(w.Add(must(shape.Compound([]shape.Child{ice})), &physics.BodyOptions{Motion: physics.Static, Position: vec(0, -1, 0)}))
	car := addCar(w, geom.Pose{}, nil)
	check(car.Drive(vehicle.Controls{Throttle: 1}))
	near(t, "the acceleration", acceleration(w, car), 0.1*g, 2e-3)
}

func TestSleeperFollowsItsGround(t *testing.T) {
	w := physics.NewWorld(nil)
	ferry := addRoad(w, physics.BodyOptions{Motion: physics.Kinematic})
	car := addCar(w, geom.Pose{}, nil)
	check(car.Drive(vehicle.Controls{Brake: 1}))
	run(w, 90)
	check(ferry.SetVelocity(vec(1, 0.5, 2)))
	run(w, 180)
	near(t, "its speed over the ferry", car.Body().Velocity().Dist(ferry.Velocity()), 0, 1e-3)

	check(ferry.SetVelocity(geom.Vec3{}))
	if run(w, 240); car.Body().Awake() {
		t.Error("it is awake")
	}
	from := position(car).Y
	check(w.Remove(ferry))
	run(w, 30)
	near(t, "the fall", from-position(car).Y, g/8, 1e-6)
}

func TestPushesBackOnWhatItDrivesOn(t *testing.T) {
	w := physics.NewWorld(nil)
	barge := addRoad(w, physics.BodyOptions{Mass: 10 * mass, Locked: physics.MoveY | physics.TurnX | physics.TurnY | physics.TurnZ})
	car := addCar(w, geom.Pose{}, nil)
	speedUp(w, car, 5)
	near(t, "the barge's speed", barge.Velocity().Z, -car.Speed()/10, 1e-4)
}

func TestDrivesOverLooseThingsWithoutAnExplosion(t *testing.T) {
	w, car := onRoad(nil)
	for i := range 12 {
		must(w.Add(must(shape.Box(vec(1.2, 0.03, 0.2))), &physics.BodyOptions{Position: vec(0, 0.03, 4+0.5*float64(i)), Mass: 0.1 + float64(i*i)}))
	}
	check(car.Drive(vehicle.Controls{Throttle: 0.5}))
	for range 300 {
		run(w, 1)
		for body := range w.Bodies() {
			if body.Velocity().Len() > 8 {
				t.Fatalf("a body of %g kg moves at %v", body.Mass(), body.Velocity())
			}
		}
	}
	near(t, "the speed", car.Speed(), 5*2*300/radius/effectiveMass, 0.5)
}

func TestBadInputIsRefusedByName(t *testing.T) {
	w, car := onRoad(nil)
	attach := func(body physics.Body, wheels ...vehicle.WheelOptions) error {
		_, err := vehicle.Add(body, &vehicle.Options{Wheels: wheels})
		return err
	}
	for want, err := range map[string]error{
		`vehicle "car": it has 0 wheels`: attach(car.Body()),
		"it has 65 wheels":               attach(car.Body(), make([]vehicle.WheelOptions, 65)...),
		"wheel 1: radius is -1":          attach(car.Body(), vehicle.WheelOptions{}, vehicle.WheelOptions{Radius: -1}),
		"in radians, is 30":              attach(car.Body(), vehicle.WheelOptions{MaxSteer: 30}),
		"stiffness is -1":                attach(car.Body(), vehicle.WheelOptions{Stiffness: -1}),
		"static, not dynamic":            attach(car.Wheel(0).Ground, vehicle.WheelOptions{}),
		"stale":                          attach(physics.Body{}),
		"throttle is NaN":                car.Drive(vehicle.Controls{Throttle: math.NaN()}),
		"brake is -1":                    car.Drive(vehicle.Controls{Brake: -1}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if car.WheelCount() != 4 || car.Controls().Throttle != 0 {
		t.Error("a refused call changed the car")
	}

	other := addCar(w, geom.Pose{Position: vec(5, 0, 0)}, nil)
	addCar(w, geom.Pose{Position: vec(10, 0, 0)}, nil)
	check(w.Remove(other.Body()))
	for v := range vehicle.All(w) {
		check(v.Remove())
	}
	if car.Valid() || !errors.Is(other.Drive(vehicle.Controls{}), physics.ErrStale) || slices.Collect(vehicle.All(w)) != nil {
		t.Error("a removed vehicle is still there")
	}
	run(w, 60)
	near(t, "the height without wheels", position(car).Y, 0.2, 0.01)
}

func TestExtremeSettingsLeaveEveryNumberFinite(t *testing.T) {
	for i, edit := range []func(*vehicle.WheelOptions){
		func(o *vehicle.WheelOptions) { o.Stiffness, o.Damping, o.Friction = 1e18, new(1e18), new(1e6) },
		func(o *vehicle.WheelOptions) { o.Mass, o.DriveTorque, o.BrakeTorque = 1e-15, 1e18, 1e18 },
		func(o *vehicle.WheelOptions) { o.Radius, o.Friction, o.Cornering = 1e3, new(0.0), 1e-3 },
		func(o *vehicle.WheelOptions) { o.Position, o.MaxSteer, o.Mass = geom.Vec3{}, 1.5, 1e15 },
	} {
		for _, step := range []float64{1e-6, dt, 1} {
			w, car := onRoad(edit)
			check(car.Drive(vehicle.Controls{Throttle: 1, Steer: 1, Brake: 0.5}))
			for range 60 {
				check(w.Step(step))
			}
			if _, err := physics.UnmarshalSnapshot(must(w.Save(nil).MarshalBinary()), nil); err != nil || !car.Wheel(0).Pose.IsFinite() {
				t.Errorf("settings %d, step %g: %v, and the wheel is at %v", i, step, err, car.Wheel(0).Pose)
			}
		}
	}
}

func TestASlowMotorisedPlatformCarriesAParkedCar(t *testing.T) {
	w := physics.NewWorld(nil)
	deck := must(w.Add(must(shape.Box(vec(3, 0.2, 3))), &physics.BodyOptions{Position: vec(0, -0.2, 0), Mass: 2000}))
	rail := must(w.Join(physics.Slider, physics.Body{}, deck, &physics.JointOptions{Axis: vec(1, 0, 0), Motor: &physics.Motor{}}))
	car := addCar(w, geom.Pose{}, nil)
	check(car.Drive(vehicle.Controls{Brake: 1}))
	for step := range 780 {
		if step == 180 {
			check(rail.SetMotor(&physics.Motor{Speed: 0.02}))
		}
		check(w.Step(dt))
	}
	near(t, "how far the car went", car.Body().Pose().Position.X, 0.2, 0.01)
}
