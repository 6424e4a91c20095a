package scene_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startWorld(t testing.TB, s *scene.Scene) *physics.World {
	t.Helper()
	world, err := s.NewWorld()
	check(t, err)
	return world
}

func advance(t testing.TB, s *scene.Scene, world *physics.World, steps int) *physics.World {
	t.Helper()
	for range steps {
		check(t, world.Step(s.Timestep()))
	}
	return world
}

func bodyCalled(t testing.TB, world *physics.World, name string) physics.Body {
	t.Helper()
	body, ok := world.FindBody(name)
	if !ok {
		t.Fatalf("there is no body %q", name)
	}
	return body
}

func expectNear(t testing.TB, what string, got, want, slack float64) {
	t.Helper()
	if !(math.Abs(got-want) <= slack) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, slack)
	}
}

// withCube returns a scene that has the shape "cube", of side 1, and the given fields.
func withCube(fields string) string {
	return `{"shapes": {"cube": {"type": "box", "halfExtents": [0.5, 0.5, 0.5]}, "dot": {"type": "point"}},` + "\n" + fields + "}"
}

// jointText returns a scene in which the cube "b", of 1000 kg, is joined to the world at its centre.
func jointText(fields string) string {
	return withCube(`"bodies": [{"name": "b", "shape": "cube"}], "joints": [{"name": "j", "b": "b", ` + fields + `}]`)
}

func TestEveryOptionOfPhysicsHasAField(t *testing.T) {
	renamed := map[string]string{"NoSleep": "Sleep", "NoContinuous": "Continuous", "Surface": "Level", "Moves": "MoveX", "Turns": "TurnX"}
	notOfTheScene := []string{"Threads", "Tag"}
	for _, pair := range [][2]any{
		{physics.WorldOptions{}, scene.Description{}}, {physics.Water{}, scene.Water{}}, {physics.BodyOptions{}, scene.Body{}},
		{physics.JointOptions{}, scene.Joint{}}, {physics.Motor{}, scene.Motor{}},
		{physics.Freedom{}, scene.Freedom{}}, {physics.CouplingOptions{}, scene.Joint{}},
	} {
		for option := range reflect.TypeOf(pair[0]).Fields() {
			name := option.Name
			if other, ok := renamed[name]; ok {
				name = other
			}
			if _, ok := reflect.TypeOf(pair[1]).FieldByName(name); !ok && option.IsExported() && !slices.Contains(notOfTheScene, name) {
				t.Errorf("%T.%s has no field in %T", pair[0], option.Name, pair[1])
			}
		}
	}
}

func TestBodiesAndJointsTakeChosenIDs(t *testing.T) {
	s, err := scene.Parse(t.Context(), []byte(withCube(`"bodies": [{"name": "a", "shape": "cube", "id": 70}, {"name": "b", "shape": "cube", "local": true}],
		"joints": [{"name": "j", "type": "ball", "b": "a", "anchor": [0, 1, 0], "id": 9}]`)), nil)
	if err != nil {
		t.Fatal(err)
	}
	w, err := s.NewWorld()
	if err != nil {
		t.Fatal(err)
	}
	a, _ := w.FindBody("a")
	b, _ := w.FindBody("b")
	if j, _ := w.FindJoint("j"); a.ID() != 70 || !b.ID().Local() || j.ID() != 9 {
		t.Errorf("the ids are %d, %d and %d", a.ID(), b.ID(), j.ID())
	}
}

func TestEveryFieldReachesItsBody(t *testing.T) {
	world := startWorld(t, parse(t, withCube(`"bodies": [
		{"name": "all", "shape": "cube", "position": [1, 2, 3], "rotation": [0, 2, 0, 0], "velocity": [0, 4, 5], "angularVelocity": [6, 7, 0],
		 "density": 8, "mass": 9, "centerOfMass": [0, 0.25, 0], "inertia": [[2, 0, 0], [0, 3, 0], [0, 0, 4]],
		 "friction": 0, "restitution": 0.5, "rollingResistance": 0.1, "surfaceVelocity": [1, 0, 0], "linearDamping": 0.2, "angularDamping": 0.3,
		 "gravityScale": 0, "locked": ["moveX", "turnZ"], "layers": [1, 31], "mask": [], "sensor": true,
		 "sleep": false, "continuous": false, "userData": 18446744073709551615},
		{"shape": "cube", "asleep": true}, {"shape": "dot", "motion": "kinematic"}, {"shape": "cube", "motion": "static"}]`)))
	want := physics.BodyOptions{
		Name: "all", Position: geom.Vec3{X: 1, Y: 2, Z: 3}, Rotation: geom.Quat{Y: 1}, Velocity: geom.Vec3{Y: 4, Z: 5}, AngularVelocity: geom.Vec3{X: 6, Y: 7},
		Density: 8, Mass: 9, CenterOfMass: &geom.Vec3{Y: 0.25}, Inertia: new(geom.DiagonalMat3(geom.Vec3{X: 2, Y: 3, Z: 4})),
		Friction: new(0.0), Restitution: 0.5, RollingResistance: 0.1, SurfaceVelocity: geom.Vec3{X: 1}, LinearDamping: 0.2, AngularDamping: 0.3,
		GravityScale: new(0.0), Locked: physics.MoveX | physics.TurnZ, Layers: 1<<1 | 1<<31, Mask: new(uint32(0)), Sensor: true,
		NoSleep: true, NoContinuous: true, UserData: math.MaxUint64,
	}
	if got := bodyCalled(t, world, "all").Options(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if plain := bodyCalled(t, world, "body1"); plain.Awake() || plain.Mass() != 1000 || *plain.Options().Friction != 0.6 || *plain.Options().Mask != math.MaxUint32 {
		t.Errorf("the defaults are %+v", plain.Options())
	}
	if a, b := bodyCalled(t, world, "body2").Motion(), bodyCalled(t, world, "body3").Motion(); a != physics.Kinematic || b != physics.Static {
		t.Errorf("the motions are %v and %v", a, b)
	}
}

func TestJointFieldsDoWhatTheySay(t *testing.T) {
	const hinge, slider = `"type": "hinge", "anchor": [0, 0, 0], "axis": [0, 2, 0], `, `"type": "slider", "anchor": [0, 0, 0], "axis": [0, 1, 0], `
	const hanging, inertia = `"type": "distance", "anchor": [0, 2, 0], "anchorB": [0, 0, 0], `, 1000.0 / 6
	for fields, want := range map[string]float64{ // Joint.Position after 2 s
		hinge + `"motor": {"speed": 4}`:                                      8,
		hinge + `"motor": {"speed": 4, "maxForce": 50}`:                      0.5 * 50 / inertia * 2 * 2,
		hinge + `"motor": {"speed": 4, "maxForce": 0}`:                       0,
		hinge + `"motor": {"speed": -4, "maxForce": 1e4}, "limits": [-1, 2]`: -1,
		hinge + `"motor": {"target": 1, "stiffness": 1e4, "damping": 2500}`:  1,
		slider + `"limits": [-0.5, 0]`:                                       -0.5,
		slider + `"friction": 9000`:                                          -0.5 * 0.81 * 2 * 2,
		hanging + `"limits": [0, 3]`:                                         3,
		hanging + `"stiffness": 98100, "damping": 20000`:                     2.1,

		`"type": "swingTwist", "anchor": [0, 0, 0], "axis": [0, 1, 0], "swing": 1, "twist": [0, 0.3], "motor": {"angularVelocity": [0, 1, 0], "maxForce": 500}`: 0.3,
		`"type": "ball", "anchor": [0, 0, 0], "axis": [0, 1, 0], "motor": {"rotation": [0, 0.6, 0, 0.8], "stiffness": 1e4, "damping": 2500}`:                    2 * math.Asin(0.6),
	} {
		s := parse(t, jointText(fields))
		joint, _ := advance(t, s, startWorld(t, s), 120).FindJoint("j")
		expectNear(t, fields, joint.Position(), want, 0.03)
	}
}

func TestAJointBreaksOnlyPastItsLimit(t *testing.T) {
	for fields, holds := range map[string]bool{`"breakForce": 9000`: false, `"breakForce": 15000`: true, `"breakTorque": 9000`: false, `"breakTorque": 15000`: true} {
		s := parse(t, jointText(`"type": "fixed", "anchor": [1, 0, 0], `+fields))
		if _, ok := advance(t, s, startWorld(t, s), 30).FindJoint("j"); ok != holds {
			t.Errorf("with %s, 9810 N at 1 m is held: %v", fields, ok)
		}
	}
}

func TestWhatPassesThroughWhat(t *testing.T) {
	const rope = `"joints": [{"type": "distance", "a": "shelf", "b": "b", "anchor": [0, 0, 0], "anchorB": [0, 1, 0], "limits": [0, 99]`
	for rest, lands := range map[string]bool{`"ignore": []`: true, `"ignore": [["b", "shelf"]]`: false, rope + `}]`: false, rope + `, "collide": true}]`: true} {
		s := parse(t, withCube(`"bodies": [{"name": "shelf", "shape": "cube", "motion": "static"}, {"name": "b", "shape": "cube", "position": [0, 1, 0]}], `+rest))
		if y := bodyCalled(t, advance(t, s, startWorld(t, s), 30), "b").Pose().Position.Y; y > 0.9 != lands {
			t.Errorf("with %s the cube ends at y = %v", rest, y)
		}
	}
}

func TestTheWorldsOwnFields(t *testing.T) {
	s := parse(t, withCube(`"gravity": [2, 0, 0], "timestep": 0.01, "substeps": 9, "bodies": [{"name": "b", "shape": "cube"}]`))
	world := advance(t, s, startWorld(t, s), 100)
	expectNear(t, "the speed", bodyCalled(t, world, "b").Velocity().X, 2, 1e-4)

	s = parse(t, withCube(`"water": {"level": 5, "normal": [0, 3, 0], "density": 2000, "drag": 8, "flow": [1, 0, 0]},
		"bodies": [{"name": "b", "shape": "cube", "density": 500, "position": [0, 5, 0], "locked": ["turnX", "turnZ"]}]`))
	raft := bodyCalled(t, advance(t, s, startWorld(t, s), 300), "b")
	expectNear(t, "a quarter sunk, the height", raft.Pose().Position.Y, 5.25, 0.01)
	expectNear(t, "the drift", raft.Velocity().X, 1, 0.01)

	for text, awake := range map[string]bool{`"sleep": true`: false, `"sleep": false`: true} {
		s = parse(t, withCube(text+`, "bodies": [{"shape": "cube", "motion": "static"}, {"name": "b", "shape": "cube", "position": [0, 1, 0]}]`))
		if bodyCalled(t, advance(t, s, startWorld(t, s), 120), "b").Awake() != awake {
			t.Errorf("with %s, awake is not %v", text, awake)
		}
	}
}

var badWorlds = []struct{ text, want string }{
	{`{"timestep": 2}`, "timestep: the timestep is 2, not from"},
	{`{"substeps": 65}`, "substeps: substeps is 65, not from 1 to 64"},
	{`{"pushSpeed": 1e9}`, "column 2: pushSpeed: the push speed is 1e+09"},
	{`{"gravity": [0, 1e300, 0]}`, "column 2: gravity: "},
	{`{"water": {"normal": [0, 0, 0]}}`, "water.normal: must not be zero"},
	{`{"water": {"level": 1e300}}`, "column 12: water.level: "},
	{withCube(`"bodies": [{"shape": "cub"}]`), `line 2, column 13: bodies[0].shape: unknown shape "cub"; did you mean "cube"?`},
	{withCube(`"bodies": [{"shape": "cube"}, {"shape": "cube", "name": "body0"}]`), `bodies[1].name: the name "body0" is taken by bodies[0]`},
	{withCube(`"bodies": [{"shape": "cube", "name": "a/0/12"}, {"shape": "cube", "name": "a", "breaks": {"impulse": 1, "pieces": 2}}]`), `bodies[0].name: the name "a/0/12" is kept for a piece of "a"`},
	{withCube(`"bodies": [{"shape": "dot"}]`), `line 2, column 12: bodies[0]: body "body0": a dynamic body needs mass`},
	{withCube(`"bodies": [{"shape": "cube", "restitution": 1.5}]`), `bodies[0].restitution: body "body0": restitution is 1.5, not from 0 to 1`},
	{withCube(`"bodies": [{"shape": "cube", "color": [255, 0, 0]}]`), "bodies[0].color[0]: must be from 0 to 1"},
	{withCube(`"bodies": [{"shape": "cube", "mask": [0, 32]}]`), "bodies[0].mask[1]: layers run from 0 to 31"},
	{withCube(`"bodies": [{"shape": "cube", "layers": []}]`), "bodies[0].layers: a body must be in a layer"},
	{withCube(`"bodies": [{"shape": "cube", "motion": "static", "velocity": [1, 0, 0]}]`), "make it kinematic"},
	{withCube(`"bodies": [{"shape": "cube", "position": [1e300, 0, 0]}]`), `bodies[0].position: body "body0": position`},
	{withCube(`"bodies": [{"shape": "cube", "inertia": [[1, 0, 0], [0, -1, 0], [0, 0, 1]]}]`), "principal moments"},
	{withCube(`"bodies": [{"shape": "cube"}], "ignore": [["body0", "body9"]]`), `ignore[0][1]: unknown body "body9"; did you mean "body0"?`},
	{withCube(`"bodies": [{"shape": "cube"}], "ignore": [["body0", "body0"]]`), "ignore[0]: \"body0\" is paired with itself"},
	{withCube(`"joints": [{"type": "ball", "b": "", "anchor": [0, 0, 0]}]`), "joints[0].b: the body's name is empty"},
	{jointText(`"type": "ball", "a": "c", "anchor": [0, 0, 0]`), `joints[0].a: unknown body "c"`},
	{jointText(`"type": "ball", "a": "b", "anchor": [0, 0, 0]`), "joins a body to itself"},
	{jointText(`"type": "hinge", "anchor": [0, 0, 0], "axis": [0, 0, 0]`), `joints[0]: hinge joint "j": its axis is zero`},
	{jointText(`"type": "hinge", "anchor": [0, 0, 0], "axis": [0, 0, 1], "limits": [1, -1]`), "limits [1, -1] do not run from low to high"},
	{jointText(`"type": "hinge", "anchor": [0, 0, 0], "axis": [0, 0, 1], "motor": {"angularVelocity": [0, 0, 1]}`), "joints[0].motor: the motor of a hinge takes a speed"},
	{jointText(`"type": "swingTwist", "anchor": [0, 0, 0], "axis": [0, 0, 1], "swing": 45`), "swing is 45, not from 0 to 3.14"},
}

func TestBadWorldsNameThePlaceAndCause(t *testing.T) {
	for _, c := range badWorlds {
		s, err := scene.Parse(t.Context(), []byte(c.text), nil)
		if err == nil {
			_, err = s.NewWorld()
		}
		if placed, ok := errors.AsType[*scene.Error](err); !ok || placed.Line == 0 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestPiecesHaveTheColorOfTheWhole(t *testing.T) {
	s := parse(t, withCube(`"bodies": [{"name": "a/b", "shape": "cube", "color": [1, 0.5, 0]}, {"name": "a/b/c", "shape": "cube"}]`))
	for name, given := range map[string]bool{"a/b": true, "a/b/3/1": true, "a": false, "a/b/c": false, "a/b/c/0": false, "": false} {
		if color, ok := s.Color(name); ok != given || ok && color != [3]float64{1, 0.5, 0} {
			t.Errorf("%q has the colour %v, %v", name, color, ok)
		}
	}
}

func TestFilesListsEachOnce(t *testing.T) {
	s, err := scene.ReadFile(t.Context(), "level/shapes.json", &scene.Options{FS: files})
	check(t, err)
	if got := s.Files(); !slices.Equal(got, []string{"level/models/corner.obj"}) {
		t.Errorf("got %q", got)
	}
}
