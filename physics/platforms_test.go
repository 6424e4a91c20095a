package physics_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func TestThingsRiseThroughAOneWayBodyAndLandOnIt(t *testing.T) {
	const top = 2
	sheet := &mesh.Mesh{Vertices: []geom.Vec3{vec(-9, 0, -9), vec(-9, 0, 9), vec(9, 0, 9), vec(9, 0, -9)}, Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}}
	platforms := map[string]*shape.Shape{
		"slab": shape.Must(box(9, 0.2, 9).Moved(geom.Pose{Position: vec(0, -0.2, 0)})), "sheet": shape.Must(shape.Mesh(sheet, nil)),
	}
	for name, platform := range platforms {
		for _, thing := range []*shape.Shape{ball(0.02), ball(0.3), cube(0.5), box(0.6, 0.02, 0.2)} {
			for _, speed := range []float64{4, 8, 40} {
				s := newStage(t, nil)
				s.floor()
				s.fix(platform, options{Position: vec(0, top, 0), OneWay: vec(0, 3, 0)})
				half := thing.Bounds(geom.Pose{}).Max.Y
				b, highest := s.add(thing, options{Position: vec(1, half, 2), Velocity: vec(0, speed, 0)}), 0.0
				s.run(2*speed/gravity+0.5, func() { highest = max(highest, s.at(b).Y) })
				rise := speed * speed / (2 * gravity)
				want := half
				if rise > top {
					want += top
				}
				near(t, name+": the rise of a "+thing.String(), highest-half, rise, 0.01*rise)
				near(t, name+": the last height of a "+thing.String(), s.at(b).Y, want, 0.005)
			}
		}
	}
}

func TestAOneWayLiftPassesDownThroughABoxAndBringsItUp(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	b := s.add(cube(0.5), options{Position: vec(0, 0.25, 0)})
	lift := s.add(box(1, 0.05, 1), options{Motion: physics.Kinematic, Position: vec(0, 1, 0), Velocity: vec(0, -1, 0), OneWay: vec(0, 1, 0)})
	s.run(1.5)
	nearVec(t, "the box", s.at(b), vec(0, 0.25, 0), 1e-3)
	s.ok(lift.SetVelocity(vec(0, 1, 0)))
	s.run(2.5)
	nearVec(t, "the box", s.at(b), vec(0, 2.3, 0), 0.005)
}

func TestMaterialsCombineByTheStrongerRule(t *testing.T) {
	for _, c := range []struct {
		floor, body           physics.Combine
		friction, restitution float64
	}{
		{physics.CombineDefault, physics.CombineDefault, 0.4, 0.8},
		{physics.CombineYielding, physics.CombineDefault, 0.4, 0.8},
		{physics.CombineYielding, physics.CombineYielding, 0.5, 0.6},
		{physics.CombineMultiply, physics.CombineYielding, 0.16, 0.32},
		{physics.CombineMultiply, physics.CombineMaximum, 0.8, 0.8},
		{physics.CombineMinimum, physics.CombineMaximum, 0.2, 0.4},
		{physics.CombineMinimum, physics.CombineAverage, 0.5, 0.6},
	} {
		s := newStage(t, nil)
		s.fix(box(50, 1, 50), options{Position: vec(0, -1, 0), Friction: new(0.2), Restitution: 0.4, FrictionCombine: c.floor, RestitutionCombine: c.floor})
		o := options{Position: vec(0, 0.1, 0), Velocity: vec(3, 0, 0), Friction: new(0.8), Restitution: 0.8, FrictionCombine: c.body, RestitutionCombine: c.body}
		slider := s.add(box(0.5, 0.1, 0.5), o)
		o.Position, o.Velocity = vec(0, 1.1, 5), vec(0, 0, 0)
		bouncer, rebound := s.add(ball(0.1), o), 0.0
		s.run(2.5, func() {
			if bouncer.Velocity().Y > 0 {
				rebound = max(rebound, s.at(bouncer).Y-0.1)
			}
		})
		near(t, c.floor.String()+" and "+c.body.String()+": friction", 9/(2*gravity*s.at(slider).X), c.friction, 0.03*c.friction)
		near(t, c.floor.String()+" and "+c.body.String()+": restitution", math.Sqrt(rebound), c.restitution, 0.02)
	}
}

// trampoline makes the half of a floor beyond x = 0 bouncy.
type trampoline struct{}

func (trampoline) EditContact(c physics.ContactEdit) physics.ContactEdit {
	if c.Point.X > 0 {
		c.Restitution = 0.9
	}
	return c
}

func TestAnEditorGivesEachContactItsOwnBounce(t *testing.T) {
	s := newStage(t, nil)
	floor := s.floor()
	dead, lively := s.add(ball(0.1), options{Position: vec(-1, 1.1, 0)}), s.add(ball(0.1), options{Position: vec(1, 1.1, 0)})
	s.run(1.9*math.Sqrt(2/gravity), func() { s.ok(floor.Watch(trampoline{})) })
	near(t, "the height of the one", s.at(dead).Y, 0.1, 1e-3)
	near(t, "the height of the other", s.at(lively).Y, 0.1+0.81, 0.02)
}

func TestSleepStopsAnIslandUntilItIsWoken(t *testing.T) {
	s := newStage(t, nil)
	a, b := s.add(ball(0.1), options{Velocity: vec(1, 0, 0)}), s.add(ball(0.1), options{Position: vec(1, 0, 0)})
	s.join(physics.Distance, a, b, jointOptions{AnchorB: vec(1, 0, 0)})
	restless := s.add(ball(0.1), options{Position: vec(5, 0, 0), NoSleep: true})
	s.run(0.5)
	s.ok(b.ApplyForce(vec(0, 1e6, 0)))
	s.ok(a.Sleep())
	s.ok(restless.Sleep())
	stopped := s.at(b)
	s.run(dt)
	if a.Awake() || b.Awake() || s.at(b) != stopped || b.Velocity().Len() != 0 || len(s.Events().Slept) != 2 || !restless.Awake() {
		t.Errorf("awake: %v, %v and %v, with %d events", a.Awake(), b.Awake(), restless.Awake(), len(s.Events().Slept))
	}
	s.ok(a.Wake())
	s.run(1)
	nearVec(t, "the velocity a second after waking", b.Velocity(), vec(0, -gravity, 0), 1e-4)
}
