package levelio_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
)

// khronos spells out K{...} as a node's extension, and puts the tables in the document's.
func khronos(shapes, tables, nodes string) string {
	nodes = strings.NewReplacer("K{", `"extensions":{"KHR_physics_rigid_bodies":{`, "}K", "}}").Replace(nodes)
	return fmt.Sprintf(`"extensions":{"KHR_implicit_shapes":{"shapes":[%s]},"KHR_physics_rigid_bodies":{%s}},"nodes":[%s]`, shapes, tables, nodes)
}

const (
	aBall    = `{"type":"sphere","sphere":{"radius":0.1}}`
	aFloor   = `{"type":"plane","plane":{}}`
	shapeOne = `"collider":{"geometry":{"shape":0}}`
)

func TestImplicitShapesHaveTheirMeasures(t *testing.T) {
	for _, c := range []struct {
		shape, scale, kind string
		high               geom.Vec3
		volume             float64
	}{
		{`"sphere"`, "1,1,1", "sphere", vec(0.5, 0.5, 0.5), math.Pi / 6},
		{`"sphere"`, "2,2.000001,-2", "sphere", vec(1, 1, 1), 4 * math.Pi / 3},
		{`"sphere"`, "2,4,2", "ellipsoid", vec(1, 2, 1), 8 * math.Pi / 3},
		{`"box"`, "1,-2,3", "box", vec(0.5, 1, 1.5), 6},
		{`"capsule"`, "1,1,1", "capsule", vec(0.25, 0.5, 0.25), math.Pi / 16 * (0.5 + 1.0/3)},
		{`"cylinder"`, "1,1,1", "cylinder", vec(0.25, 0.25, 0.25), math.Pi / 32},
		{`"cylinder","cylinder":{"height":3,"radiusTop":0,"radiusBottom":1}`, "1,-1,1", "cone", vec(1, 1.5, 1), math.Pi},
		{`"cylinder","cylinder":{"height":3,"radiusTop":2,"radiusBottom":1}`, "1,1,1", "hull", vec(2, 1.5, 2), 7 * math.Pi},
		// Two caps and the frustum between their tangents, which lean by 30 degrees.
		{`"capsule","capsule":{"height":2,"radiusTop":2,"radiusBottom":1}`, "1,1,1", "rounded hull", vec(2, 3, 2), math.Pi * (9 + 5.0/24 + 21.0/8)},
	} {
		b := parsed(khronos(`{"type":`+c.shape+`}`, "", `{"name":"it","scale":[`+c.scale+`],K{"motion":{},`+shapeOne+`}K}`)).body("it")
		if b.Shape().String() != c.kind || b.Pose().Rotation.Angle() > 1e-9 {
			t.Errorf("%s at %s is a %s at %v, want a %s", c.shape, c.scale, b.Shape(), b.Pose(), c.kind)
		}
		nearVec(t, c.shape+": its corner", b.Bounds().Max, c.high, 1e-5)
		near(t, c.shape+": its mass", b.Mass(), 1000*c.volume, 7*c.volume)
	}
}

func TestMotionsAreInTheNodesSpace(t *testing.T) {
	s := parsed(khronos(aBall, "", `
		{"name":"turned","rotation":[0,0,0.7071068,0.7071068],"scale":[2,2,2],"children":[1,2,3],K{`+shapeOne+`,"motion":{"mass":3,"gravityFactor":0.5,
			"linearVelocity":[1,0,0],"angularVelocity":[0,2,0],"centerOfMass":[0.1,0,0],"inertiaDiagonal":[1,2,3],"inertiaOrientation":[0.7071068,0,0,0.7071068]}}K},
		{"name":"own","translation":[5,0,0],K{"motion":{"isKinematic":true},`+shapeOne+`}K},
		{"name":"limb","translation":[1,0,0],K{`+shapeOne+`}K},
		{"name":"off","scale":[0,0,0],K{"motion":{},`+shapeOne+`}K},
		{"name":"pinned","translation":[0,0,9],K{"motion":{"mass":0,"inertiaDiagonal":[0,1,0]},`+shapeOne+`}K},
		{"name":"bare",K{"motion":{}}K}`))
	b := s.body("turned")
	nearVec(t, "the velocity", b.Velocity(), vec(0, 1, 0), 1e-6)
	nearVec(t, "the spin", b.AngularVelocity(), vec(-2, 0, 0), 1e-6)
	nearVec(t, "the centre of mass", b.CenterOfMass(), vec(0, 0.2, 0), 1e-6)
	nearVec(t, "the moments", b.MassProperties().Inertia.Diagonal(), vec(1, 3, 2), 1e-6)
	nearVec(t, "the reach of its limb", b.Bounds().Max, vec(0.2, 2.2, 0.2), 1e-6)
	pinned := s.body("pinned")
	must(0, pinned.ApplyAngularImpulse(vec(1, 1, 1)))
	s.run(1)
	near(t, "the fall at half gravity", b.Velocity().Y, 1-gravity/2, 1e-6)
	nearVec(t, "the child with a motion of its own", s.at("own"), vec(0, 10, 0), 1e-5)
	nearVec(t, "a body of endless mass", s.at("pinned"), vec(0, 0, 9), 1e-9)
	nearVec(t, "its spin", pinned.AngularVelocity(), vec(0, 1, 0), 1e-4)
	if near(t, "the fall of a body with no collider", s.at("bare").Y, -gravity/2, 1e-3); s.BodyCount() != 4 {
		t.Errorf("there are %d bodies", s.BodyCount())
	}
}

func TestMeshGeometryIsTakenAsItStandsInItsNode(t *testing.T) {
	s := parsed(`"scenes":[{"nodes":[0,1,2,5,6]}],` + khronos("", "", `
		{"name":"own","mesh":1,"translation":[9,0,0],"scale":[-2,3,1],K{"collider":{"geometry":{"node":0}}}K},
		{"name":"both",K{"collider":{"geometry":{"node":3}}}K},
		{"name":"hull","translation":[0,0,9],K{"motion":{},"collider":{"geometry":{"node":3.0,"convexHull":true}}}K},
		{"mesh":0,"translation":[50,0,0],"children":[4]},
		{"mesh":0,"translation":[3,0,0]},
		{"name":"solid","translation":[0,9,0],K{"motion":{},"collider":{"geometry":{"mesh":1}}}K},
		{"scale":[1,2,1],"children":[7]},
		{"name":"sheared","rotation":[0,0,0.3826834,0.9238795],K{"collider":{"geometry":{"mesh":0}}}K}`))
	nearVec(t, "a mirrored mesh", s.body("own").Bounds().Min, vec(7, 0, 0), 1e-9)
	nearVec(t, "two meshes", s.body("both").Bounds().Max, vec(3.5, 0.5, 0.5), 1e-9)
	near(t, "the mass of their hull", s.body("hull").Mass(), 4000, 1e-6)
	near(t, "the mass of a dynamic mesh", s.body("solid").Mass(), 1000.0/6, 1e-3)
	sheared := s.body("sheared")
	nearVec(t, "the top of a sheared cube", sheared.Pose().Apply(sheared.Shape().Support(sheared.Pose().Rotation.Inverse().Rotate(vec(0, 1, 1)))), vec(0, math.Sqrt2, 0.5), 1e-6)
}

const filtered = `"collisionFilters":[{"collisionSystems":["ground"],"notCollideWithSystems":["ghost"]},{"collisionSystems":["ghost"]},
	{"collisionSystems":["prop"],"collideWithSystems":["ground"]},{"collisionSystems":["prop"],"collideWithSystems":["prop"]}]`

func TestFiltersMustAgreeBothWays(t *testing.T) {
	nodes := `{K{"collider":{"geometry":{"shape":1},"collisionFilter":0}}K},{"name":"plain","translation":[9,0.1,0],K{"motion":{},` + shapeOne + `}K}`
	for i := 1; i <= 3; i++ {
		nodes += fmt.Sprintf(`,{"name":"%d","translation":[%[1]d,0.1,0],K{"motion":{},"collider":{"geometry":{"shape":0},"collisionFilter":%[1]d}}K}`, i)
	}
	s := parsed(khronos(aBall+","+aFloor, filtered, nodes))
	s.run(0.5)
	for name, rests := range map[string]bool{"plain": true, "1": false, "2": true, "3": false} {
		if s.at(name).Y > 0 != rests {
			t.Errorf("body %s is at %v", name, s.at(name))
		}
	}
}

func TestATriggerOfSeveralNodesRidesOnItsBody(t *testing.T) {
	s := parsed(khronos(aBall, "", `
		{"name":"cart","children":[1],K{"motion":{"gravityFactor":0,"linearVelocity":[2,0,0]},`+shapeOne+`}K},
		{"name":"feelers","children":[2,3],K{"trigger":{"nodes":[2,3]}}K},
		{K{"trigger":{"geometry":{"shape":0}}}K},
		{"translation":[0,1,0],K{"trigger":{"geometry":{"shape":0}}}K},
		{"name":"coin","translation":[1,1,0],K{"motion":{"gravityFactor":0},`+shapeOne+`}K}`))
	var seen []string
	s.run(1, func() {
		for verb, touches := range map[string][]physics.Touch{"enters": s.Events().Entered, "leaves": s.Events().Left} {
			for _, touch := range touches {
				seen = append(seen, touch.B.Name()+" "+verb+" "+touch.A.Name())
			}
		}
	})
	if got := strings.Join(seen, ", "); got != "coin enters feelers, coin leaves feelers" {
		t.Errorf("the events are %q", got)
	}
	must(0, s.Remove(s.body("cart")))
	if s.run(dt); s.BodyCount() != 1 {
		t.Errorf("%d bodies are left after the cart", s.BodyCount())
	}
}

// hanging returns a ball of 2 kg a metre under a joint to the world, whose frame is the connected node's.
func hanging(joint, motion string) stage {
	return parsed(khronos(aBall, `"physicsJoints":[{`+joint+`}]`, `
		{"name":"bob","translation":[0,-1,0],"children":[1],K{"motion":{"mass":2`+motion+`},`+shapeOne+`}K},
		{"translation":[0,1,0]},
		{K{"joint":{"connectedNode":1,"joint":0}}K}`))
}

func TestJointLimitsFollowTheirMetrics(t *testing.T) {
	const pin, weld = `{"linearAxes":[0,1,2],"max":0}`, `{"angularAxes":[0,1,2],"max":0}`
	farthest := func(s stage, measure func(at geom.Vec3) float64) (most float64) {
		s.run(1, func() { most = max(most, measure(s.at("bob"))) })
		return most
	}
	cone := hanging(`"limits":[`+pin+`,{"angularAxes":[0,2],"max":0.3}]`, `,"linearVelocity":[2,0,2]`)
	near(t, "the swing in a cone", farthest(cone, vec(0, -1, 0).Angle), 0.3, 0.005)
	rope := hanging(`"limits":[`+weld+`,{"linearAxes":[0,1,2],"max":0.5}]`, `,"linearVelocity":[2,0,2]`)
	near(t, "the reach of a rope", farthest(rope, vec(0, -1, 0).Dist), 0.5, 0.005)
	rail := hanging(`"limits":[`+weld+`,{"linearAxes":[0,2],"max":0},{"linearAxes":[1],"min":-0.2}]`, "")
	near(t, "the fall along a rail", farthest(rail, vec(0, -1, 0).Dist), 0.2, 0.002)
	for _, spring := range []string{
		`"limits":[{"linearAxes":[0,1,2],"min":0,"max":0,"stiffness":200,"damping":40}]`,
		`"drives":[{"type":"linear","mode":"force","axis":1,"stiffness":200,"damping":40}]`,
		`"drives":[{"type":"linear","mode":"acceleration","axis":1,"stiffness":100,"damping":20}]`,
	} {
		s := hanging(spring, "")
		s.run(1.5)
		near(t, "the sag on "+spring, s.at("bob").Y, -1-gravity/100, 0.001)
	}
	// With no weight, a damper of 2/s in acceleration closes on its speed as 1 - exp(-2t), whatever the bob's moment.
	driven := hanging(`"limits":[`+pin+`,{"angularAxes":[0,1],"max":0}],"drives":[{"type":"angular","mode":"acceleration","axis":2,"velocityTarget":1,"damping":2}]`, `,"gravityFactor":0`)
	driven.run(0.5)
	near(t, "the spin of a driven hinge", driven.body("bob").AngularVelocity().Z, 1-math.Exp(-1), 0.01)
	if kind := driven.Added.Joints[0].Kind(); kind != physics.Hinge {
		t.Errorf("the hinge is a %v", kind)
	}
}

func TestWhatCannotBeDoneIsWarnedOf(t *testing.T) {
	for joint, want := range map[string]string{
		`"limits":[{"linearAxes":[0,1],"max":1}]`:                     "nodes[2]: its joint has a limit on 2 axes together",
		`"limits":[{"linearAxes":[0],"min":0,"max":1,"stiffness":5}]`: "taken as a hard one",
	} {
		if got := hanging(joint, "").level.Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s warns %q", joint, got)
		}
	}
}

var faults = map[string]string{
	khronos("", "", `{"name":"a",K{`+shapeOne+`}K}`):                                                                                  `nodes[0] ("a"): there is no shapes[0]`,
	khronos(`{"type":"torus"}`, "", `{K{`+shapeOne+`}K}`):                                                                             `nodes[0]: its shape is of the type "torus"`,
	khronos(`{"type":"sphere","sphere":{"radius":-1}}`, "", `{K{`+shapeOne+`}K}`):                                                     "its sphere: the radius is -1",
	khronos(aBall, "", `{K{"motion":{"mass":"heavy"}}K}`):                                                                             "motion.mass cannot be a JSON string",
	khronos(aBall, "", `{K{"motion":{"linearVelocity":[1,2]}}K}`):                                                                     "linearVelocity has 2 numbers",
	khronos(aBall, "", `{K{"collider":{"geometry":{"node":0}}}K}`):                                                                    "has no mesh at or below it",
	khronos(aBall, "", `{K{"collider":{"geometry":{"shape":0.5}}}K}`):                                                                 "0.5 is not an index",
	khronos(aBall, "", `{K{"collider":{"geometry":{"shape":0},"physicsMaterial":0}}K}`):                                               "there is no physicsMaterials[0]",
	khronos(aBall, "", `{K{"trigger":{"nodes":[0]}}K}`):                                                                               "must be a trigger below it",
	khronos(aBall, `"physicsJoints":[{}]`, `{K{"motion":{},"joint":{"connectedNode":7,"joint":0}}K}`):                                 "its joint: there is no nodes[7]",
	khronos(aBall, `"physicsJoints":[{"limits":[{"linearAxes":[3]}]}]`, `{K{"motion":{},"joint":{"connectedNode":1,"joint":0}}K},{}`): "physicsJoints[0].limits[0]: it has the axis 3",
	`"nodes":[{"mesh":0,"scale":[1e30,1,1]}]`:                                                                                         "nodes[0]: the scale is",
	`"nodes":[{"mesh":0,"scale":[0,0,0]}]`:                                                                                            "no triangles and no bodies",
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	for text, want := range faults {
		if _, err := levelio.Parse(context.Background(), document(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

// FuzzParse requires that whatever is read and added can be stepped.
func FuzzParse(f *testing.F) {
	for text := range faults {
		f.Add(text)
	}
	f.Add(godotLevel)
	f.Add(namedLevel)
	f.Fuzz(func(_ *testing.T, text string) {
		data, err := documentOf(text)
		if err != nil {
			return
		}
		w := physics.NewWorld(nil)
		if l, err := levelio.Parse(context.Background(), data, &levelio.Options{Looks: true}); err == nil {
			if _, err := l.AddTo(w, nil); err == nil {
				_ = w.Step(dt)
			}
		}
	})
}
