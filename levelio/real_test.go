package levelio_test

import (
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
)

func sample(t testing.TB, name string) stage {
	l := must(levelio.ReadFile(context.Background(), testfiles.Path(t, "levels/"+name), &levelio.Options{Looks: true}))
	if l.Warnings != nil {
		t.Errorf("%s: %q", name, l.Warnings)
	}
	return staged(l)
}

func TestFilteringSample(t *testing.T) {
	s := sample(t, "Filtering.glb")
	s.run(4)
	const ground, shelf = 0.152, 2.204 + 0.5
	near(t, "blue over green", s.at("DynamicBlue").Y, ground+0.5, 0.005)
	near(t, "green over green", s.at("DynamicGreen").Y, shelf+0.5, 0.005)
	near(t, "green over blue", s.at("DynamicGreen.001").Y, ground+0.5, 0.005)
	// The compound's blue half hangs through the green box that its green half lies on.
	near(t, "the compound", s.at("DynamicCompound").Y, shelf+0.5-1.261, 0.005)
}

func TestFrictionSample(t *testing.T) {
	s := sample(t, "Materials_Friction.glb")
	slope := s.body("SlopedFloor").Pose().Rotation
	down, angle := slope.Rotate(vec(0, 0, 1)), slope.Angle()
	s.run(0.9)
	before := map[string]float64{"Soap2.001": 0, "HoneyCombWalls": 0}
	for name := range before {
		before[name] = s.body(name).Velocity().Dot(down)
	}
	s.run(0.3)
	for name, friction := range map[string]float64{"Soap2.001": 0.024 / 2, "HoneyCombWalls": 0.547 / 2} { // the mean with the floor's 0
		near(t, "the acceleration of "+name, (s.body(name).Velocity().Dot(down)-before[name])/0.3, gravity*(math.Sin(angle)-friction*math.Cos(angle)), 0.05)
	}
}

func TestTriggersSample(t *testing.T) {
	s := sample(t, "Triggers.glb")
	entered := map[string]int{}
	s.run(2, func() {
		for _, touch := range s.Events().Entered {
			entered[touch.A.Name()+" "+touch.B.Name()]++
		}
	})
	if want := map[string]int{"ChildA Cube": 1, "ChildB Cube": 1, "Standalone Cube": 1}; !maps.Equal(entered, want) {
		t.Errorf("the triggers saw %v, want %v", entered, want)
	}
	near(t, "the bottom of the cube", s.body("Cube").Bounds().Min.Y, s.body("Floor").Bounds().Max.Y, 0.002)
}

func TestShapesSample(t *testing.T) {
	s := sample(t, "ShapeTypes.glb")
	for _, body := range s.level.Bodies {
		drawn := geom.EmptyBox()
		for _, look := range body.Looks {
			for _, v := range look.Mesh.Vertices {
				drawn = drawn.Include(look.Transform.Apply(v))
			}
		}
		own := body.Shape.Bounds(geom.Pose{})
		near(t, "how far the shape of "+body.Options.Name+" is from its mesh", max(own.Min.Dist(drawn.Min), own.Max.Dist(drawn.Max)), 0, 0.03)
	}
	car, lamp := s.body("DynamicCompound"), s.body("Headlight")
	mounted, touched := lamp.Pose().RelativeTo(car.Pose()), map[string]bool{}
	s.run(2, func() {
		nearVec(t, "the headlight on the car", lamp.Pose().RelativeTo(car.Pose()).Position, mounted.Position, 1e-9)
		for _, touch := range s.Events().Began {
			touched[touch.B.Name()], touched[touch.A.Name()] = true, true
		}
	})
	if len(touched) != 10 || len(s.Added.Bodies) != 12 {
		t.Errorf("of %d bodies, these touched: %v", len(s.Added.Bodies), slices.Sorted(maps.Keys(touched)))
	}
}

func TestJointsSample(t *testing.T) {
	s := sample(t, "JointTypes.glb")
	var kinds []string
	for _, joint := range s.Added.Joints {
		kinds = append(kinds, joint.Kind().String())
	}
	if len(kinds) != 11 {
		t.Fatalf("the joints are %v", kinds)
	}
	slid, swung := 0.0, 0.0
	s.run(0.5)
	s.run(11.5, func() {
		for _, joint := range s.Added.Joints {
			a, b := joint.Anchors()
			switch first, _ := joint.Bodies(); first.Name() {
			case "Cube.007":
				slid = max(slid, a.Dist(b))
			case "Cube.009", "Cube.020":
			case "Cube.015":
				swung = max(swung, math.Abs(joint.Position()))
				fallthrough
			default:
				near(t, "the gap in the joint of "+first.Name(), a.Dist(b), 0, 1e-3)
			}
		}
	})
	near(t, "the reach of the slider", slid, 0.5, 0.003)
	near(t, "the reach of the limited hinge", swung, math.Pi/4, 0.01)
	nearVec(t, "the welded cube", s.at("Cube.011"), vec(0.25, 2.3, 0), 1e-3)
	nearVec(t, "the spin of a kinematic cube", s.body("Cube.006").AngularVelocity(), vec(0, 0, -math.Pi/2), 1e-3)
	// Its drive names the joint's own frame, which is on the cube that stands still.
	near(t, "the spin of the driven bar", s.body("Cube.017").AngularVelocity().Z, -1.57, 0.03)
	// A spring of 10 N/m to 1.2 m holds 1 kg, and still rings a little.
	near(t, "the height of the sprung cube", s.at("Cube.019").Y, 3.47+1.2-gravity/10, 0.15)
}

func TestTown(t *testing.T) {
	s := sample(t, "town/town_model.gltf")
	if len(s.Added.Bodies) != 18 || s.body("Ramp1").Shape() != s.body("Ramp5").Shape() || s.level.Scenery != nil {
		t.Errorf("the town has %d bodies and %d looks of no body", len(s.Added.Bodies), len(s.level.Scenery))
	}
	for i, body := range s.Added.Bodies {
		// What is drawn is where a ray from the sky finds it.
		look := s.level.Bodies[i].Looks[0]
		middle := func(k int) geom.Vec3 {
			corners := look.Mesh.Triangles[k]
			return body.Pose().Apply(look.Transform.Apply(look.Mesh.Vertices[corners[0]].Add(look.Mesh.Vertices[corners[1]]).Add(look.Mesh.Vertices[corners[2]]).Scale(1.0 / 3)))
		}
		top := middle(0)
		for k := range look.Mesh.Triangles {
			if middle(k).Y > top.Y {
				top = middle(k)
			}
		}
		hit, ok := s.Raycast(geom.Ray{Origin: top.Add(vec(0, 0.1, 0)), Direction: vec(0, -1, 0)}, 1, &physics.Filter{Accept: func(b physics.Body) bool { return b == body }})
		if !ok || hit.Point.Y < top.Y-0.01 { // a road may lie over the grass
			t.Errorf("%s is drawn at %v, and hit at %v", body.Name(), top, hit.Point)
		}
	}
}

func TestSamplesRunAlikeWhenBakedAndWhenWrittenAgain(t *testing.T) {
	for _, name := range []string{"Filtering.glb", "JointTypes.glb", "Materials_Friction.glb", "Triggers.glb", "town/town_model.gltf"} {
		s, path := sample(t, name), filepath.Join(t.TempDir(), "again.glb")
		baked := staged(must(level.Unmarshal(must(s.level.MarshalBinary()))))
		if dropped := must(levelio.WriteFile(path, s.level)); dropped != nil {
			t.Errorf("%s is written without %q", name, dropped)
		}
		written := staged(must(levelio.ReadFile(context.Background(), path, nil)))
		for _, each := range []stage{s, baked, written} {
			each.run(0.9)
		}
		if baked.Hash() != s.Hash() || written.BodyCount() != s.BodyCount() && name != "town/town_model.gltf" {
			t.Errorf("%s: baked, the hash is %x and not %x; written, it has %d bodies of %d", name, baked.Hash(), s.Hash(), written.BodyCount(), s.BodyCount())
		}
		for _, body := range s.Added.Bodies {
			if body.Motion() != physics.Static {
				nearVec(t, name+": "+body.Name(), written.at(body.Name()), body.Pose().Position, 0.005)
			}
		}
	}
}
