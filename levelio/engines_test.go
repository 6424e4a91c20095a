package levelio_test

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// summary describes each body by its name, motion and shape.
func (s stage) summary() string {
	var lines []string
	for _, b := range s.Added.Bodies {
		lines = append(lines, fmt.Sprint(b.Name(), ": ", b.Motion(), " ", b.Shape(), map[bool]string{true: " sensor"}[b.Options().Sensor]))
	}
	return strings.Join(lines, "; ")
}

func checkSummary(t *testing.T, s stage, source, want string) {
	t.Helper()
	if got := s.summary(); got != want || s.level.Source != source {
		t.Errorf("from %s the bodies are\n%s, want from %s\n%s", s.level.Source, got, source, want)
	}
}

var godotLevel = strings.NewReplacer("B{", `"extensions":{"OMI_physics_body":{`, "}B", "}}").Replace(`
	"extensions":{"OMI_physics_shape":{"shapes":[{"type":"box","box":{"size":[20,1,20]}},{"type":"capsule","capsule":{"radius":0.25,"height":1}},
		{"type":"convex","convex":{"mesh":1}},{"type":"trimesh","trimesh":{"mesh":0}},{"type":"capsule","capsule":{"radiusTop":0.25,"radiusBottom":0.25,"height":1}}]},
		"OMI_physics_joint":{"constraints":[{"linearAxes":[0,1,2]},{"linearAxes":[1],"lowerLimit":-0.5}]}},
	"nodes":[
		{"name":"Ground","translation":[0,-0.5,0],"children":[1],B{"motion":{"type":"static"}}B}, {B{"collider":{"shape":0}}B},
		{"name":"Pill","translation":[0,0.5,0],"children":[3],B{"motion":{"type":"dynamic"}}B}, {B{"collider":{"shape":1}}B},
		{"name":"Goal","children":[5,6],B{"trigger":{}}B}, {B{"trigger":{"shape":2}}B}, {"translation":[2,0,0],B{"trigger":{"shape":3}}B},
		{"name":"Lamp","translation":[5,3,0],B{"motion":{"type":"dynamic","mass":4},"collider":{"shape":4}}B},
		{"translation":[5,4,0],"extensions":{"OMI_physics_joint":{"constraints":[0,1],"nodeA":0,"nodeB":7}}}]`)

func TestGodotsExtensions(t *testing.T) {
	s := parsed(godotLevel)
	checkSummary(t, s, "OMI_physics_body", "Ground: static box; Pill: dynamic capsule; Goal: static compound sensor; Lamp: dynamic capsule")
	near(t, "the height of Godot's capsule", s.body("Pill").Bounds().Size().Y, 1, 1e-9)
	near(t, "the height of a capsule with two radii", s.body("Lamp").Bounds().Size().Y, 1.5, 1e-9)
	near(t, "the default mass", s.body("Pill").Mass(), 1, 0)
	s.run(1)
	near(t, "the lamp, whose later constraint holds", s.at("Lamp").Y, 2.5, 0.002)

	early := parsed(`"extensions":{"OMI_collider":{"colliders":[{"type":"box","size":[1,2,3]},{"type":"hull","mesh":1,"isTrigger":true}]}},"nodes":[
		{"name":"Crate","children":[1],"extensions":{"OMI_physics_body":{"type":"rigid","mass":5}}}, {"extensions":{"OMI_collider":{"collider":0}}},
		{"name":"Zone","children":[3],"extensions":{"OMI_physics_body":{"type":"trigger"}}}, {"extensions":{"OMI_collider":{"collider":1}}}]`)
	checkSummary(t, early, "OMI_physics_body", "Crate: dynamic box; Zone: static hull sensor")
	near(t, "the mass in the first edition", early.body("Crate").Mass(), 5, 0)
}

const namedLevel = `"nodes":[{"name":"Floor-col","mesh":0},{"name":"Fern","mesh":1},{"name":"Wall_ColOnly.001","mesh":0},{"name":"Rock$convcol","mesh":1},
	{"name":"Crate-rigid","mesh":0,"children":[5]},{"name":"Lid-convcolonly","mesh":1},{"name":"Guide-noimp","children":[7]},{"name":"Step-col","mesh":0}]`

func TestColliderNames(t *testing.T) {
	s := parsed(namedLevel)
	checkSummary(t, s, "collider names", "Floor-col: static mesh; Wall_ColOnly.001: static mesh; Rock$convcol: static hull; Crate-rigid: dynamic compound")
	if bodies := s.level.Bodies; len(s.level.Scenery) != 1 || !bodies[1].Invisible || len(bodies[3].Looks) != 1 || bodies[0].Shape != bodies[1].Shape {
		t.Errorf("the scenery is %v and the bodies %+v", s.level.Scenery, bodies)
	}
	s = parsed(`"nodes":[{"name":"Floor","mesh":0},{"name":"UCX_Rock_01","mesh":1},{"name":"Rock","mesh":0},{"name":"UBX_Rock_02","mesh":0,"translation":[1,0,0]},
		{"name":"Rock.001","mesh":0},{"name":"USP_Rock_01.001","mesh":0},{"name":"UCP_Lost","mesh":0}]`)
	checkSummary(t, s, "collider names", "Floor: static mesh; Rock: static compound; Rock.001: static sphere; UCP_Lost: static sphere")
}

func TestAFileWithNoPhysicsIsStaticTrianglesThatThingsLandOn(t *testing.T) {
	text := `"nodes":[{"name":"a","mesh":1,"scale":[4,2,4]},{"name":"b","mesh":1,"scale":[-4,1,4]},{"mesh":0,"translation":[20,0,0],"scale":[9,0,9]},
		{"mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}]`
	s := parsed(text)
	checkSummary(t, s, "triangles", "a: static mesh; b: static mesh; node2: static mesh")
	if data := document(text); !levelio.IsLevel(data) || levelio.HasPhysics(data) || !levelio.HasPhysics(document(namedLevel)) || levelio.IsLevel([]byte(`{"shapes":{"asset":{}}}`)) {
		t.Error("a file is taken for the wrong kind")
	}
	for x, want := range map[float64]geom.Vec3{1: vec(1, 2, 1), -1: vec(-1, 4, 1), 20: vec(0, 1, 0)} {
		hit, _ := s.Raycast(geom.Ray{Origin: vec(x, 9, 1), Direction: vec(0, -1, 0)}, 20, nil)
		nearVec(t, "a normal", hit.Normal, want.Unit(), 1e-9)
		box := must(s.Add(shape.Must(shape.Box(vec(0.2, 0.05, 0.2))), &physics.BodyOptions{
			Position: hit.Point.AddScaled(hit.Normal, 0.1), Rotation: geom.QuatBetween(vec(0, 1, 0), hit.Normal), Friction: new(2.0),
		}))
		s.run(1)
		near(t, "the height of a box over a scaled face", box.Pose().Position.Sub(hit.Point).Dot(hit.Normal), 0.05, 0.001)
	}
}

// workshop returns a world with a body of every kind of shape, and a joint of every kind that glTF holds.
func workshop() *physics.World {
	w := physics.NewWorld(nil)
	ball, box := shape.Must(shape.Sphere(0.2)), shape.Must(shape.Box(vec(0.3, 0.2, 0.1)))
	wedge := shape.Must(shape.Hull([]geom.Vec3{{}, vec(0.5, 0, 0), vec(0, 0.5, 0), vec(0, 0, 0.5)}))
	ground := shape.Must(shape.HeightField(geom.Vec2{X: 2, Y: 2}, 2, 2, make([]float64, 4), nil))
	must(w.Add(shape.Must(ground.Scaled(vec(40, 10, -40))), &physics.BodyOptions{Name: "ground", Motion: physics.Static, Layers: 4}))
	for i, s := range []*shape.Shape{
		ball, box, shape.Must(wedge.Scaled(vec(-1, 2, 1))), shape.Must(shape.Capsule(0.1, 0.2)), shape.Must(shape.Cylinder(0.2, 0.1)), shape.Must(shape.Cone(0.2, 0.2)),
		shape.Must(shape.Ellipsoid(vec(0.3, 0.1, 0.2))), shape.Must(shape.Compound([]shape.Child{{Shape: ball}, {Shape: box, Pose: geom.Pose{Position: vec(0.3, 0, 0)}}})),
	} {
		o := physics.BodyOptions{Name: s.String(), Position: vec(float64(2*i), 0.4, 5), Velocity: vec(0, 0, 1), Density: 500, Restitution: 0.2}
		if i == 0 {
			o.Mask = new(uint32(1)) // so it falls through the ground
		}
		must(w.Add(s, &o))
	}
	for i, kind := range []physics.JointKind{physics.Ball, physics.Hinge, physics.Slider, physics.Fixed, physics.SwingTwist, physics.Distance, physics.SixAxis} {
		at := vec(float64(3*i), 4, 0)
		b := must(w.Add(box, &physics.BodyOptions{Name: "on " + kind.String(), Position: at.Add(vec(0.7, 0, 0.3)), Rotation: geom.Quat{X: 1, W: 2}}))
		o := physics.JointOptions{Anchor: at}
		switch kind {
		case physics.Hinge, physics.Slider:
			o.Axis, o.Limits, o.Motor = vec(1, 1, 2), &physics.Range{Low: -0.4, High: 1}, &physics.Motor{Speed: 0.5}
		case physics.SwingTwist:
			o.Axis, o.Swing, o.Limits = vec(1, 0, 0), 0.5, &physics.Range{Low: -0.1, High: 0.1}
		case physics.Distance:
			o.AnchorB, o.Stiffness, o.Damping = b.Pose().Position, 500, 20
		case physics.SixAxis:
			o.Moves[1].Limits, o.Turns[0].Locked = &physics.Range{Low: -0.3}, true
		}
		must(w.Join(kind, physics.Body{}, b, &o))
	}
	shelves := shape.Must(shape.Compound([]shape.Child{{Shape: box}, {Shape: box, Pose: geom.Pose{Position: vec(0, -0.6, 0)}}}))
	ghost := must(w.Add(ball, &physics.BodyOptions{Name: "ghost", Position: vec(-5, 4.5, 0)}))
	must(0, w.Ignore(ghost, must(w.Add(shelves, &physics.BodyOptions{Name: "shelves", Motion: physics.Static, Position: vec(-5, 4, 0)})), true))
	must(0, w.Ignore(ghost, must(w.Add(ball, &physics.BodyOptions{Name: "twin", Position: vec(-4.7, 4.5, 0)})), true))
	return w
}

func TestAWorldGoesOnAlikeFromTheGLTFThatItIsWrittenAs(t *testing.T) {
	for _, name := range []string{"w.gltf", "w.level"} {
		first, path := stage{World: workshop()}, filepath.Join(t.TempDir(), name)
		first.run(0.1)
		if dropped := must(levelio.WriteFile(path, level.Of(first.World))); dropped != nil {
			t.Errorf("it is written without %q", dropped)
		}
		second := staged(must(levelio.ReadFile(context.Background(), path, nil)))
		first.run(0.5)
		second.run(0.5)
		near(t, name+": the height of a ball that ignores all in its way", second.at("ghost").Y, 4.5-9.81*0.6*0.6/2, 0.01)
		for body := range first.World.Bodies() {
			nearVec(t, name+": "+body.Name(), second.at(body.Name()), body.Pose().Position, 0.01)
			near(t, name+": the mass of "+body.Name(), second.body(body.Name()).Mass(), body.Mass(), 1e-9)
		}
	}
	l := level.Of(workshop())
	l.Bodies[1].Options.LinearDamping, l.Joints[0].Options.BreakForce = 1, math.Pi
	if dropped := must(levelio.WriteFile(filepath.Join(t.TempDir(), "w.glb"), l)); !slices.Equal(dropped, []string{"damping", "the breaking of joints"}) {
		t.Errorf("it is written without %q", dropped)
	}
}
