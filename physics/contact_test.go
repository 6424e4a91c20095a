package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// strip is level ground from x = -2 to 22, 3 m wide, made of squares.
func strip(square float64) *shape.Shape {
	m := &mesh.Mesh{}
	columns, rows := int(math.Round(24/square))+1, int(math.Round(3/square))+1
	for i := range columns * rows {
		m.Vertices = append(m.Vertices, vec(float64(i%columns)*square-2, 0, float64(i/columns)*square-1.5))
		if a, b := int32(i), int32(i+columns); i%columns < columns-1 && i/columns < rows-1 {
			m.Triangles = append(m.Triangles, [3]int32{a, b, b + 1}, [3]int32{a, b + 1, a + 1})
		}
	}
	return shape.Must(shape.Mesh(m, nil))
}

func TestBodiesSlideOverInnerEdges(t *testing.T) {
	var tiles []shape.Child
	for i := range 48 {
		tiles = append(tiles, shape.Child{Shape: cube(1), Pose: geom.Pose{Position: vec(float64(i/2)-1.5, -0.5, float64(i%2)-0.5)}})
	}
	whole := func(ground *shape.Shape) func(*stage) { return func(s *stage) { s.fix(ground, options{}) } }
	grounds := map[string]func(*stage){
		"coarse mesh":  whole(strip(0.5)),
		"fine mesh":    whole(strip(0.05)),
		"height field": whole(shape.Must(shape.HeightField(geom.Vec2{X: 48, Y: 4}, 97, 9, make([]float64, 97*9), nil))),
		"compound":     whole(shape.Must(shape.Compound(tiles))),
		"boxes": func(s *stage) {
			for _, tile := range tiles {
				s.fix(tile.Shape, options{Position: tile.Pose.Position})
			}
		},
		"meshes": func(s *stage) {
			tile := shape.Must(shape.Mesh(testworlds.Grid(3, 2, func(_, _ float64) float64 { return 0 }), nil))
			for i := range 8 {
				s.fix(tile, options{Position: vec(3*float64(i), 0, 0)})
			}
		},
	}
	sliders := map[string]struct {
		shape *shape.Shape
		turn  geom.Quat
	}{
		"cube": {shape: cube(1)}, "turned cube": {cube(1), geom.QuatFromAxisAngle(vec(0, 1, 0), 0.4)}, "sphere": {shape: ball(0.5)},
		"capsule": {capsule(0.5, 0.3), aboutZ(math.Pi / 2)},
	}
	for ground, build := range grounds {
		for name, slider := range sliders {
			if testing.Short() && ground == "fine mesh" && name != "cube" {
				continue
			}
			nearAndFar(t, name+" on "+ground, func(t *testing.T, s *stage) {
				build(s)
				b := s.add(slider.shape, options{Position: vec(0, 0.5, 0.1), Rotation: slider.turn, Velocity: vec(6, 0, 0), Friction: new(0.0)})
				bump := 0.0
				s.run(3, func() { bump = max(bump, math.Abs(b.Velocity().Y)) })
				below(t, "vertical speed", bump, 0.01)
				near(t, "forward speed", b.Velocity().X, 6, 0.06)
			})
		}
	}
}

func TestAStepBetweenStaticBoxesStillStops(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	s.fix(box(1, 0.5, 1), options{Position: vec(3, -0.47, 0)})
	b := s.add(cube(1), options{Position: vec(0, 0.5, 0), Velocity: vec(1, 0, 0), Friction: new(0.0)})
	s.run(3)
	below(t, "x", s.at(b).X, 1.51)
}

func TestRestingBodiesStayStill(t *testing.T) {
	coin := shape.Must(shape.Cylinder(0.4, 0.05))
	var prism []geom.Vec3
	for _, y := range []float64{0, 0.6} {
		prism = append(prism, vec(0.5, y, 0), vec(-0.25, y, 0.433), vec(-0.25, y, -0.433))
	}
	for name, c := range map[string]struct {
		shape *shape.Shape
		at    options
	}{
		"cylinder on its end":  {coin, options{Position: vec(0, 0.05, 0)}},
		"cylinder on its side": {coin, options{Position: vec(0, 0.4, 0), Rotation: aboutZ(math.Pi / 2)}},
		"prism":                {shape.Must(shape.Hull(append(prism, vec(0, 0, 0)))), options{}},
		"small cube":           {cube(0.02), options{Position: vec(0, 0.01, 0)}},
		"cone":                 {shape.Must(shape.Cone(0.3, 0.2)), options{Position: vec(0, 0.2, 0)}},
		"ellipsoid":            {shape.Must(shape.Ellipsoid(vec(0.5, 0.2, 0.3))), options{Position: vec(0, 0.2, 0)}},
		"rounded box":          {shape.Must(shape.Sum(cube(0.4), ball(0.1))), options{Position: vec(0, 0.3, 0)}},
	} {
		nearAndFar(t, name, func(t *testing.T, s *stage) {
			s.floor()
			c.at.Position.Y += 0.001
			defer func() { c.at.Position.Y -= 0.001 }()
			b := s.add(c.shape, c.at)
			s.run(1)
			settled, drift := s.at(b), 0.0
			s.run(20, func() { drift = max(drift, s.at(b).Dist(settled)) })
			below(t, "drift", drift, 1e-4)
			bounds := b.Bounds()
			below(t, "hover", bounds.Min.Y-s.origin.Y, 1e-5)
			below(t, "sinking", s.origin.Y-bounds.Min.Y, 0.05*bounds.Size().Y)
		})
	}
}

func TestTowersStand(t *testing.T) {
	for _, c := range []struct {
		cubes       int
		stray, sink float64
	}{{10, 0, 0.02}, {20, 0.01, 0.05}} {
		nearAndFar(t, fmt.Sprint(c.cubes), func(t *testing.T, s *stage) {
			s.floor()
			random := rand.New(rand.NewPCG(1, 2))
			var top physics.Body
			for i := range c.cubes {
				top = s.add(cube(1), options{Position: vec(c.stray*(2*random.Float64()-1), float64(i)+0.5, c.stray*(2*random.Float64()-1))})
			}
			start := s.at(top)
			s.run(20)
			off := s.at(top).Sub(start)
			below(t, "drift", math.Hypot(off.X, off.Z), 0.02)
			below(t, "distance from its place", off.Len(), c.sink)
			below(t, "speed", top.Velocity().Len(), 0.02)
		})
	}
}

func TestHeavyRestsOnLight(t *testing.T) {
	nearAndFar(t, "200 to 1", func(t *testing.T, s *stage) {
		s.floor()
		light := s.add(cube(1), options{Position: vec(0, 0.5, 0), Density: 250})
		heavy := s.add(cube(1), options{Position: vec(0, 1.5, 0), Density: 50000})
		s.run(10)
		nearVec(t, "the light cube", s.at(light), vec(0, 0.5, 0), 0.02)
		nearVec(t, "the heavy cube", s.at(heavy), vec(0, 1.5, 0), 0.02)
		below(t, "speed", heavy.Velocity().Len(), 1e-3)
	})
}

func TestOnlyLoadedPilesGetMoreSubsteps(t *testing.T) {
	s := newStage(t, &physics.WorldOptions{NoSleep: true})
	testworlds.Pyramid(s.World, 8)
	s.run(1)
	if got := s.Profile().Substeps; got != 4 {
		t.Errorf("a low pile takes %d substeps", got)
	}
	heavy := s.add(cube(1), options{Position: vec(0, 8.51, 0), Density: 200000})
	s.run(1)
	if got := s.Profile().Substeps; got <= 4 {
		t.Errorf("a crushed pile takes %d substeps", got)
	}
	s.ok(s.Remove(heavy))
	s.run(3)
	if got := s.Profile().Substeps; got != 4 {
		t.Errorf("a pile that was relieved takes %d substeps", got)
	}
}

func TestFrictionOnSlopes(t *testing.T) {
	slope := func(s *stage, degrees float64) physics.Body {
		turn := aboutZ(degrees * math.Pi / 180)
		s.fix(box(100, 1, 10), options{Position: turn.Rotate(vec(0, -1, 0)), Rotation: turn})
		return s.add(box(0.5, 0.25, 0.5), options{Position: turn.Rotate(vec(0, 0.25, 0)), Rotation: turn})
	}
	nearAndFar(t, "holds", func(t *testing.T, s *stage) {
		b := slope(s, 25)
		start := s.at(b)
		s.run(10)
		moved := aboutZ(-25 * math.Pi / 180).Rotate(s.at(b).Sub(start))
		below(t, "creep", math.Hypot(moved.X, moved.Z), 1e-4)
	})
	nearAndFar(t, "slides", func(t *testing.T, s *stage) {
		b := slope(s, 40)
		s.run(3)
		near(t, "acceleration", b.Velocity().Len()/3, 1.797, 0.02*1.797)
	})
}

func TestFrictionIsTheSameAtEveryHeading(t *testing.T) {
	for _, degrees := range []float64{0, 20, 45} {
		nearAndFar(t, fmt.Sprint(degrees), func(t *testing.T, s *stage) {
			s.floor()
			heading := vec(math.Cos(degrees*math.Pi/180), 0, math.Sin(degrees*math.Pi/180))
			b := s.add(cube(1), options{Position: vec(0, 0.5, 0), Velocity: heading.Scale(4)})
			s.run(2)
			moved := s.at(b).Sub(vec(0, 0.5, 0))
			near(t, "distance", moved.Dot(heading), 1.359, 0.03*1.359)
			below(t, "straying", moved.Cross(heading).Len(), 0.005)
		})
	}
}

// peaks returns the heights that a ball's underside reaches between bounces.
func peaks(s *stage, b physics.Body, radius, seconds float64) (heights []float64) {
	rising := false
	s.run(seconds, func() {
		if speed := b.Velocity().Y; rising && speed <= 0 {
			heights = append(heights, s.at(b).Y-radius+speed*speed/(2*gravity))
		}
		rising = b.Velocity().Y > 0.01
	})
	return heights
}

func TestBouncesKeepTheirEnergy(t *testing.T) {
	s := newStage(t, nil)
	s.fix(box(50, 1, 50), options{Position: vec(0, -1, 0), Restitution: 1})
	heights := peaks(s, s.add(ball(0.25), options{Position: vec(0, 2.25, 0), Restitution: 1}), 0.25, 30)
	if len(heights) < 20 {
		t.Fatalf("only %d peaks", len(heights))
	}
	for i, height := range heights[:20] {
		near(t, fmt.Sprint("peak ", i), height, 1.99, 0.015)
	}
}

func TestHalfBounceComesToRest(t *testing.T) {
	for _, c := range []*shape.Shape{ball(0.25), cube(0.5)} {
		s := newStage(t, nil)
		s.floor()
		b := s.add(c, options{Position: vec(0, 2.25, 0), Restitution: 0.5})
		near(t, "first peak", append(peaks(s, b, 0.25, 5), 0)[0], 0.5, 0.05)
		if b.Awake() {
			t.Errorf("a %v still moves at %v", c, b.Velocity())
		}
	}
}

func TestCollisionsKeepMomentum(t *testing.T) {
	s := weightless(t)
	a := s.add(box(0.5, 0.2, 0.3), options{Position: vec(-1, 0.1, 0), Velocity: vec(3, 0, 0), AngularVelocity: vec(0, 1, 0)})
	b := s.add(capsule(0.2, 0.4), options{Position: vec(1, 0, 0.1), Velocity: vec(-1, 0, 0), Restitution: 0.5})
	totals := func() (linear, angular geom.Vec3) {
		for _, body := range []physics.Body{a, b} {
			momentum := body.Velocity().Scale(body.Mass())
			linear, angular = linear.Add(momentum), angular.Add(body.AngularMomentum()).Add(s.at(body).Cross(momentum))
		}
		return linear, angular
	}
	linear, angular := totals()
	energy := s.energy()
	s.run(2)
	linearAfter, angularAfter := totals()
	nearVec(t, "momentum", linearAfter, linear, 1e-5*linear.Len())
	nearVec(t, "angular momentum", angularAfter, angular, 0.02*angular.Len())
	below(t, "energy", s.energy(), 0.99*energy)
}

func TestCoincidentCubesPartGently(t *testing.T) {
	s := weightless(t)
	a, b := s.add(cube(1), options{}), s.add(cube(1), options{})
	gap := 0.0
	s.run(2, func() {
		below(t, "speed of parting", (s.at(a).Dist(s.at(b))-gap)/dt, 5)
		gap = s.at(a).Dist(s.at(b))
	})
	below(t, "overlap", 1-gap, 0.01)
}

func TestASlidingBallEndsRollingAtFiveSevenths(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	b := s.add(ball(0.3), options{Position: vec(0, 0.3, 0), Velocity: vec(7, 0, 0)})
	s.run(2)
	near(t, "speed", b.Velocity().X, 5, 0.01)
	near(t, "spin", b.AngularVelocity().Z, -5/0.3, 0.05)
}

func TestRollingResistanceSlowsABall(t *testing.T) {
	s := newStage(t, nil)
	s.floor()
	b := s.add(ball(0.5), options{Position: vec(0, 0.5, 0), Velocity: vec(2, 0, 0), AngularVelocity: vec(0, 0, -4), RollingResistance: 0.1})
	s.run(1)
	near(t, "speed", b.Velocity().X, 2-0.1*gravity/1.4, 0.01)
	s.run(3)
	if b.Awake() {
		t.Errorf("it still rolls at %v", b.Velocity())
	}
}

func TestAConveyorCarries(t *testing.T) {
	s := newStage(t, nil)
	s.fix(box(50, 1, 50), options{Position: vec(0, -1, 0), Rotation: geom.QuatFromAxisAngle(vec(0, 1, 0), math.Pi/2), SurfaceVelocity: vec(2, 0, 0)})
	b := s.add(cube(1), options{Position: vec(0, 0.5, 0)})
	s.run(2)
	nearVec(t, "velocity", b.Velocity(), vec(0, 0, -2), 1e-3)
}

func TestMaterialsOfTrianglesAndChildren(t *testing.T) {
	ice := shape.Material{}
	ground := testworlds.Grid(40, 2, func(_, _ float64) float64 { return 0 })
	slab := box(20, 0.5, 10)
	for name, floor := range map[string]*shape.Shape{
		"mesh": shape.Must(shape.Mesh(ground, &shape.SurfaceOptions{Materials: []shape.Material{ice}, TriangleMaterials: []int32{0, 0, 0, 0, -1, -1, -1, -1}})),
		"compound": shape.Must(shape.Compound([]shape.Child{
			{Shape: slab, Pose: geom.Pose{Position: vec(0, -0.5, -10)}, Material: &ice}, {Shape: slab, Pose: geom.Pose{Position: vec(0, -0.5, 10)}},
		})),
	} {
		s := newStage(t, nil)
		s.fix(floor, options{})
		skater := s.add(cube(1), options{Position: vec(-2, 0.5, -5), Velocity: vec(3, 0, 0)})
		walker := s.add(cube(1), options{Position: vec(-2, 0.5, 5), Velocity: vec(3, 0, 0)})
		s.run(1.5)
		near(t, name+": speed on ice", skater.Velocity().X, 3, 1e-3)
		near(t, name+": speed off it", walker.Velocity().X, 0, 1e-3)
	}
}

func TestAKinematicPlatformCarries(t *testing.T) {
	s := newStage(t, nil)
	platform := s.add(box(3, 0.1, 3), options{Motion: physics.Kinematic, Position: vec(0, -0.1, 0)})
	b := s.add(cube(1), options{Position: vec(0, 0.5, 0)})
	s.run(1)
	s.ok(platform.SetVelocity(vec(0.5, 1, 0)))
	s.run(2)
	nearVec(t, "the platform", s.at(platform), vec(1, 1.9, 0), 1e-9)
	nearVec(t, "the load", s.at(b), vec(1, 2.5, 0), 0.01)
}

func TestContactForcesBearTheWeight(t *testing.T) {
	s := newStage(t, nil)
	floor := s.floor()
	b := s.add(cube(1), options{Position: vec(0, 0.5, 0)})
	s.run(2)
	sum, contacts := 0.0, s.AppendContacts(nil)
	for _, c := range contacts {
		if sum += c.Force; c.A != floor || c.B != b {
			t.Errorf("contact between %v and %v", c.A.ID(), c.B.ID())
		}
		nearVec(t, "corner", c.Point.Abs(), vec(0.5, 0, 0.5), 2e-3)
		nearVec(t, "normal", c.Normal, vec(0, 1, 0), 1e-6)
	}
	near(t, "points", float64(len(contacts)), 4, 0)
	near(t, "force", sum, 1000*gravity, 1)
}

func TestRockingGainsNoEnergy(t *testing.T) {
	weighted := shape.Must(shape.Compound([]shape.Child{{Shape: ball(0.4)}, {Shape: cube(0.4), Pose: geom.Pose{Position: vec(0, -0.05, 0)}}}))
	for name, c := range map[string]struct {
		shape  *shape.Shape
		center *geom.Vec3
	}{
		"ellipsoid": {shape: shape.Must(shape.Ellipsoid(vec(0.5, 0.3, 0.4)))}, "loaded ball": {ball(0.4), new(vec(0, -0.15, 0))}, "compound": {shape: weighted},
	} {
		for _, tilt := range []float64{0.03, 0.3, 1} {
			s := newStage(t, &physics.WorldOptions{NoSleep: true})
			s.floor()
			turn := geom.QuatFromAxisAngle(vec(1, 0, 2), tilt)
			s.add(c.shape, options{Position: vec(0, -c.shape.Bounds(geom.Pose{Rotation: turn}).Min.Y, 0), Rotation: turn, CenterOfMass: c.center})
			start := s.energy()
			s.run(20)
			below(t, fmt.Sprint(name, " tilted by ", tilt, ": energy"), s.energy(), start)
		}
	}
}
