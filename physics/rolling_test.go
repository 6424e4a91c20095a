package physics_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

type platter struct{ radius, spin, side float64 }

func rideTurntable(t *testing.T, c platter, hz float64) {
	s, spin := newStage(t, nil), vec(0, c.spin, 0)
	table := s.add(disc(2*c.radius, 0.05), options{Motion: physics.Kinematic, Position: vec(0, -0.05, 0), AngularVelocity: spin})
	place := vec(0, c.side/2, c.radius)
	rider := s.add(cube(c.side), options{Position: place, Velocity: spin.Cross(place), AngularVelocity: spin})
	s.runAt(hz, 10)
	nearVec(t, "its place on the table", table.Pose().Rotation.Inverse().Rotate(s.at(rider)), place, 0.02*c.radius)
}

// Each needs at most 3.2 of the 5.9 m/s² that friction can give.
func TestFrictionHoldsOnATurntable(t *testing.T) {
	atEachRate(t, []platter{{0.05, 8, 0.015}, {0.6, -2, 0.1}, {4, 0.8, 0.7}}, rideTurntable)
}

type rollerBed struct{ radius, speed float64 }

func rideRollers(t *testing.T, c rollerBed, hz float64) {
	s, pitch := newStage(t, nil), 2.6*c.radius
	roller := disc(c.radius, 4*pitch)
	for i := range int(c.speed/pitch) + 10 {
		s.add(roller, options{
			Motion: physics.Kinematic, Position: vec(0, -c.radius, pitch*float64(i-4)),
			Rotation: aboutZ(math.Pi / 2), AngularVelocity: vec(c.speed/c.radius, 0, 0),
		})
	}
	parcel := s.add(box(2*pitch, pitch, 3.2*pitch), options{Position: vec(0, pitch, 0), Velocity: vec(0, 0, c.speed), Density: 200})
	hop := 0.0
	s.runAt(hz, 1, func() { hop = max(hop, math.Abs(s.at(parcel).Y-pitch)) })
	below(t, "its hop", hop, 0.002)
	near(t, "how far it rode", s.at(parcel).Z, c.speed, 0.02*c.speed)
}

func TestAParcelRidesLevelOnRollers(t *testing.T) {
	atEachRate(t, []rollerBed{{0.015, 0.4}, {0.06, 1}, {0.04, 2.2}, {0.15, 5}}, rideRollers)
}

type loopTrack struct{ radius, ball float64 }

func loopTheLoop(t *testing.T, c loopTrack, hz float64) {
	// Each corner between facets is a small impact; so many cost 1% of the energy by the top.
	const facets = 1500
	track := &mesh.Mesh{}
	for i := range int32(facets) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / facets)
		track.Vertices = append(track.Vertices, vec(sin, -cos, -0.3).Scale(c.radius), vec(sin, -cos, 0.3).Scale(c.radius))
		next := (i + 1) % facets
		track.Triangles = append(track.Triangles, [3]int32{2 * i, 2*i + 1, 2*next + 1}, [3]int32{2 * i, 2*next + 1, 2 * next})
	}
	s, path := newStage(t, nil), c.radius-c.ball
	s.fix(shape.Must(shape.Mesh(track, nil)), options{})
	// A rolling ball needs v² = 27/7 g r at the bottom.
	speed := math.Sqrt(5.5 * gravity * path)
	b := s.add(ball(c.ball), options{Position: vec(0, -path, 0), Velocity: vec(speed, 0, 0), AngularVelocity: vec(0, 0, -speed/c.ball), Friction: new(1.0)})
	start, kinetic, stray := s.energy(), b.KineticEnergy(), 0.0
	for steps := 0.0; s.at(b).X >= 0 && steps < 5*hz; steps++ {
		s.ok(s.Step(1 / hz))
		stray = max(stray, math.Abs(s.at(b).Len()-path))
	}
	below(t, "how far it left the track", stray, 0.1*c.ball)
	below(t, "how far under the top it crossed", path-s.at(b).Y, 0.1*path)
	near(t, "the share of its energy lost", (start-s.energy())/kinetic, 0.01, 0.03)
}

func TestABallRollsRoundALoop(t *testing.T) {
	atEachRate(t, []loopTrack{{0.25, 0.012}, {8, 0.4}}, loopTheLoop)
}

type spinningTop struct{ size, spin, friction float64 }

func spinTop(t *testing.T, c spinningTop, hz float64) {
	s, tip, lean := newStage(t, nil), c.size/10, aboutZ(0.15)
	s.floor()
	form := shape.Must(shape.Compound([]shape.Child{
		{Shape: ball(tip)},
		{Shape: disc(c.size, c.size/10), Pose: geom.Pose{Position: vec(0, 0.7*c.size, 0)}},
	}))
	top := s.add(form, options{Position: vec(0, tip, 0), Rotation: lean, AngularVelocity: lean.Rotate(vec(0, c.spin, 0)), Friction: &c.friction})
	// Jellett's integral: a top with a round tip keeps it, whatever the friction.
	jellett := func() float64 {
		return top.AngularMomentum().Dot(s.at(top).Sub(top.Pose().Position).Add(vec(0, tip, 0)))
	}
	start, tilt := jellett(), 0.0
	s.runPassive(hz, 3, 0.005*s.energy(), func() { tilt = max(tilt, top.Pose().Rotation.Rotate(yAxis).Angle(yAxis)) })
	below(t, "its greatest tilt", tilt, 0.3)
	near(t, "Jellett's integral, as a share of the first", jellett()/start, 1, 0.03)
}

func TestASpinningTopStaysUp(t *testing.T) {
	atEachRate(t, []spinningTop{{0.03, 150, 0.6}, {0.12, 70, 0}, {0.5, 35, 0.3}}, spinTop)
}

type gentleSlope struct{ degrees, radius, speed float64 }

// The ball is all but still for a second or more as it turns back, and must not sleep there.
func TestABallRollsBackFromTheTopOfAGentleSlope(t *testing.T) {
	atEachRate(t, []gentleSlope{{0.12, 0.3, 0.04}, {0.35, 0.02, 0.1}, {1.5, 1, 0.5}}, func(t *testing.T, c gentleSlope, hz float64) {
		s, slope := newStage(t, nil), aboutZ(c.degrees*math.Pi/180)
		s.fix(box(30, 1, 30), options{Position: slope.Rotate(vec(0, -1, 0)), Rotation: slope})
		uphill := slope.Rotate(xAxis)
		b := s.add(ball(c.radius), options{Position: slope.Rotate(vec(0, c.radius, 0)), Velocity: uphill.Scale(c.speed), AngularVelocity: vec(0, 0, -c.speed/c.radius)})
		s.runAt(hz, 8)
		fall := 5.0 / 7 * gravity * uphill.Y * 8 * 8 / 2
		near(t, "its place", s.at(b).Dot(uphill), 8*c.speed-fall, 0.01*fall)
	})
}

type hingedCar struct{ wheelbase, mass, speed, steer float64 }

func steerCar(t *testing.T, c hingedCar, hz float64) {
	s, radius, track := newStage(t, nil), c.wheelbase/8, c.wheelbase/3
	s.fix(box(2000, 1, 2000), options{Position: vec(0, -1, 0), Friction: new(1.0)})
	forward := vec(0, 0, c.speed)
	car := s.add(box(0.7*track, radius/2, c.wheelbase/2), options{Position: vec(0, radius, c.wheelbase/2), Mass: c.mass, Velocity: forward})
	// Every axle points at the centre of the turn, so no wheel need slip.
	centre := vec(c.wheelbase/math.Tan(c.steer), radius, 0)
	for i := range 4 {
		hub := vec(track*float64(2*(i%2)-1), radius, c.wheelbase*float64(i/2))
		axle := centre.Sub(hub).Unit()
		wheel := s.add(disc(radius, radius/4), options{
			Position: hub, Rotation: geom.QuatBetween(yAxis, axle), Mass: c.mass / 40, Friction: new(1.0),
			Velocity: forward, AngularVelocity: axle.Scale(c.speed / radius),
		})
		o := jointOptions{Anchor: hub, Axis: axle}
		if i < 2 {
			o.Motor = &physics.Motor{Speed: c.speed / radius * centre.Dist(hub) / centre.X}
		}
		s.join(physics.Hinge, car, wheel, o)
	}
	s.runAt(hz, 1)
	yaw := 0.0
	s.runAt(hz, 2, func() { yaw += car.AngularVelocity().Y / (2 * hz) })
	near(t, "its yaw rate", yaw, c.speed/centre.X, 0.1*c.speed/centre.X)
	near(t, "its speed", car.Velocity().Len(), c.speed, 0.03*c.speed)
}

func TestAHingedCarTurnsAsItIsSteered(t *testing.T) {
	atEachRate(t, []hingedCar{{0.4, 3, 2, 0.15}, {2.4, 700, 12, 0.05}, {4, 5000, 32, 0.012}}, steerCar)
}
