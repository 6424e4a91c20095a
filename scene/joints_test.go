package scene_test

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
)

// twoCubes returns a scene with the cubes "a" and "b", of 1000 and 3000 kg, and some joints.
func twoCubes(joints string) string {
	return withCube(`"bodies": [{"name": "a", "shape": "cube"}, {"name": "b", "shape": "cube", "mass": 3000, "position": [3, 0, 0]}], "joints": [` + joints + `]`)
}

const (
	twoAxles = `{"type": "hinge", "name": "in", "b": "a", "anchor": [0, 0, 0], "axis": [0, 0, 1], "motor": {"speed": 2}, "armature": 7},
		{"type": "hinge", "name": "out", "b": "b", "anchor": [3, 0, 0], "axis": [0, 0, 1]}`
	gears  = `{"type": "coupling", "joints": ["in", "out"], "ratio": -0.5, "offset": 0.01}, ` + twoAxles
	atwood = `{"type": "pulley", "a": "a", "b": "b", "anchor": [0, 0, 0], "anchorB": [3, 0, 0], "wheels": [[0, 9, 0], [3, 9, 0]], "ratio": 2}`
	strut  = `{"type": "sixAxis", "name": "strut", "b": "a", "anchor": [0, 0, 0], "frame": [0, 1, 0, 0], "frameB": {"position": [0, 0.25, 0]},
		"moveX": {"locked": true}, "moveY": {"limits": [-0.5, 1]}, "moveZ": {"friction": 4},
		"turnX": {"limits": [0, 1]}, "turnY": {"motor": {"speed": 2}}, "turnZ": {"limits": [-2, 0]}}`
)

func TestACouplingMayComeBeforeItsJoints(t *testing.T) {
	s := parse(t, twoCubes(gears))
	world := advance(t, s, startWorld(t, s), 60)
	in, _ := world.FindJoint("in")
	out, _ := world.FindJoint("out")
	expectNear(t, "the leader's angle", in.Position(), 2, 0.05)
	expectNear(t, "the follower's angle", out.Position(), -0.5*in.Position()+0.01, 1e-3)
	expectNear(t, "the armature", in.Options().Armature, 7, 0)
}

func TestAPulleyInAScene(t *testing.T) {
	s := parse(t, twoCubes(atwood))
	world := advance(t, s, startWorld(t, s), 60)
	expectNear(t, "the heavy cube's speed", bodyCalled(t, world, "b").Velocity().Y, -9.81*(3-2*1)/(3+4*1), 0.01)
}

func TestEachOfSixAxesReachesItsJoint(t *testing.T) {
	joint, _ := startWorld(t, parse(t, twoCubes(strut))).FindJoint("strut")
	o := joint.Options()
	want := [2][3]physics.Freedom{
		{{Limits: &physics.Range{}}, {Limits: &physics.Range{Low: -0.5, High: 1}}, {Friction: 4}},
		{{Limits: &physics.Range{High: 1}}, {Motor: &physics.Motor{Speed: 2}}, {Limits: &physics.Range{Low: -2}}},
	}
	if got := [2][3]physics.Freedom{o.Moves, o.Turns}; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if o.Frame != (geom.Quat{Y: 1}) || *o.FrameB != (geom.Pose{Position: geom.Vec3{Y: 0.25}, Rotation: o.Frame}) {
		t.Errorf("the frames are %v and %v", o.Frame, o.FrameB)
	}
}

func TestMechanismsReadBackAsWritten(t *testing.T) {
	want := *parse(t, twoCubes(gears+","+atwood+","+strut)).Description()
	want.Version, want.PushSpeed = 1, 0.5
	var text bytes.Buffer
	check(t, want.Write(&text))
	if got := parse(t, text.String()).Description(); !reflect.DeepEqual(got, &want) {
		t.Errorf("this reads back changed:\n%s", &text)
	}
}

func TestPushSpeedReachesTheWorld(t *testing.T) {
	s := parse(t, withCube(`"pushSpeed": 0.1, "gravity": [0, 0, 0],
		"bodies": [{"shape": "cube", "motion": "static"}, {"name": "b", "shape": "cube", "position": [0, 0.6, 0]}]`))
	expectNear(t, "the height", bodyCalled(t, advance(t, s, startWorld(t, s), 60), "b").Pose().Position.Y, 0.7, 0.01)
}

func TestWhatTheLibraryRefusesIsBlamedOnItsField(t *testing.T) {
	body := func(fields string) string { return withCube(`"bodies": [{"shape": "cube", ` + fields + `}]`) }
	axes := func(fields string) string { return jointText(`"type": "sixAxis", "anchor": [0, 0, 0], ` + fields) }
	hinge := func(fields string) string {
		return jointText(`"type": "hinge", "anchor": [0, 0, 0], "axis": [1, 0, 0], ` + fields)
	}
	coupling := func(fields string) string { return twoCubes(`{"type": "coupling", ` + fields + `}, ` + twoAxles) }
	wheel := func(fields string) string {
		return withCube(`"bodies": [{"shape": "cube"}], "vehicles": [{"body": "body0", "wheels": [{"position": [0, 0, 0]}, {"position": [1, 0, 0], ` + fields + `}]}]`)
	}
	for _, c := range []struct{ text, field, cause string }{
		{`{"water": {"drag": -1}}`, "water.drag", "-1"},
		{`{"water": {"angularDrag": -1}}`, "water.angularDrag", "-1"},
		{body(`"friction": -1`), "bodies[0].friction", "-1"},
		{body(`"rollingResistance": -1`), "bodies[0].rollingResistance", "-1"},
		{body(`"linearDamping": -1`), "bodies[0].linearDamping", "-1"},
		{body(`"angularDamping": -1`), "bodies[0].angularDamping", "-1"},
		{body(`"centerOfMass": [1e99, 0, 0]`), "bodies[0].centerOfMass", "beyond"},
		{body(`"breaks": {"impulse": 1, "minSize": 1e99}`), "bodies[0].breaks.minSize", "1e+99"},
		{hinge(`"friction": -1`), "joints[0].friction", "-1"},
		{hinge(`"armature": -1`), "joints[0].armature", "-1"},
		{hinge(`"breakTorque": 1e99`), "joints[0].breakTorque", "1e+99"},
		{hinge(`"motor": {"maxForce": -1}`), "joints[0].motor.maxForce", "-1"},
		{hinge(`"motor": {"damping": -1}`), "joints[0].motor.damping", "-1"},
		{jointText(`"type": "swingTwist", "anchor": [0, 0, 0], "axis": [1, 0, 0], "swing": 1, "twist": [1, 0]`), "joints[0].twist", "low to high"},
		{axes(`"turnY": {"motor": {"stiffness": -1}}`), "joints[0].turnY.motor.stiffness", "-1"},
		{axes(`"moveZ": {"limits": [1, 0]}`), "joints[0].moveZ.limits", "low to high"},
		{axes(`"moveX": {"locked": true, "limits": [0, 1]}`), "joints[0].moveX", "both"},
		{axes(`"friction": 1`), "joints[0].friction", "no such field"},
		{twoCubes(strings.Replace(atwood, `"ratio": 2`, `"ratio": -2`, 1)), "joints[0].ratio", "-2"},
		{twoCubes(strings.Replace(atwood, `"ratio": 2`, `"ratio": 0`, 1)), "joints[0].ratio", "zero"},
		{twoCubes(strings.Replace(atwood, `[3, 9, 0]`, `[3, 1e99, 0]`, 1)), "joints[0].wheels", "beyond"},
		{coupling(`"joints": ["in", "out"]`), "joints[0].ratio", "missing"},
		{coupling(`"joints": ["in", "out"], "ratio": 1, "b": "a"`), "joints[0].b", "no such field"},
		{coupling(`"joints": ["in", "out"], "ratio": 1, "offset": 1e99`), "joints[0].offset", "1e+99"},
		{coupling(`"joints": ["in", "oot"], "ratio": 1`), "joints[0].joints[1]", `did you mean "out"`},
		{coupling(`"joints": ["in", "in"], "ratio": 1`), "joints[0]", "two different joints"},
		{coupling(`"joints": ["in", "out"], "ratio": 1, "name": "in"`), "joints[0].joints[0]", "both named"},
		{coupling(`"joints": ["in", "c"], "ratio": 1, "name": "c"`), "joints[0].joints[1]", "itself a coupling"},
		{softText(smallCloth + `, "bend": -1`), "soft[0].bend", "-1"},
		{softText(`"type": "lattice", "shape": "cube", "spacing": 0.5, "mass": 1, "volume": -1`), "soft[0].volume", "-1"},
		{softText(smallCloth + `, "airDrag": -1`), "soft[0].airDrag", "-1"},
		{softText(smallCloth + `, "damping": -1`), "soft[0].damping", "-1"},
		{softText(smallCloth + `, "friction": -1`), "soft[0].friction", "-1"},
		{`{"characters": [{"stepHeight": -1}]}`, "characters[0].stepHeight", "-1"},
		{`{"characters": [{"mass": -1}]}`, "characters[0].mass", "-1"},
		{`{"characters": [{"pushForce": -1}]}`, "characters[0].pushForce", "-1"},
		{`{"characters": [{"slopeLimit": 45}]}`, "characters[0].slopeLimit", "radians"},
		{wheel(`"brakeTorque": -1`), "vehicles[0].wheels[1].brakeTorque", "-1"},
		{wheel(`"maxSteer": 30`), "vehicles[0].wheels[1].maxSteer", "radians"},
	} {
		s, err := scene.Parse(t.Context(), []byte(c.text), nil)
		if err == nil {
			_, err = s.NewWorld()
		}
		if placed, ok := errors.AsType[*scene.Error](err); !ok || placed.Line == 0 || placed.Field != c.field || !strings.Contains(placed.Err.Error(), c.cause) {
			t.Errorf("got %v, want %s and %q", err, c.field, c.cause)
		}
	}
}
