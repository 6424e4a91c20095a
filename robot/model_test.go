package robot_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/allocs"
	"github.com/scree3d/scree/internal/testkit/testrobots"
	"github.com/scree3d/scree/robot"
)

func must[T any](value T, err error) T { return testrobots.Must(value, err) }

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g within %g", what, got, want, tolerance)
	}
}

func samePose(t testing.TB, what string, got, want geom.Pose, tolerance float64) {
	t.Helper()
	near(t, what+": the distance", got.Position.Dist(want.Position), 0, tolerance)
	near(t, what+": the angle", got.Rotation.Mul(want.Rotation.Inverse()).Angle(), 0, tolerance)
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func oddity() *robot.Model { return must(testrobots.Parse(testrobots.Oddity, false)) }

const (
	twoLinks = `<link name="a"/><link name="b"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>`
	aToB     = `<parent link="a"/><child link="b"/>`
)

func joint(kind, inside string) string {
	return twoLinks + "\n" + `<joint name="j" type="` + kind + `">` + aToB + inside + `</joint>`
}

func TestFilesInDoubtAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		``:                                       "line 1: the robot has no <link>",
		`<link/>`:                                "line 1: <link> has no name",
		"<link name='a'/>\n<link name='a'/>":     `line 2: there are two links called "a"; the other is on line 1`,
		twoLinks:                                 `links "a" and "b" are both roots`,
		joint("", ""):                            `line 2: joint "j" has no type`,
		joint("revolut", ""):                     `did you mean "revolute"?`,
		joint("revolute", ""):                    `the revolute joint "j" has no <limit>`,
		joint("prismatic", ""):                   `the prismatic joint "j" has no <limit>`,
		joint("planar", `<axis xyz="0 0 0"/>`):   `the axis of joint "j" is zero`,
		joint("continuous", `<axis xyz="0 1"/>`): "has 2 numbers, and needs 3",
		joint("continuous", `<origin xyz="0 nan 0"/>`):                            `has "nan"`,
		joint("continuous", `<dynamics damping="-1"/>`):                           "is negative",
		joint("continuous", `<mimic joint="k"/>`):                                 `unknown joint "k"`,
		joint("continuous", `<mimic joint="j"/>`):                                 "go round in a circle",
		joint("revolute", `<limit lower="${-pi}"/>`):                              "xacro",
		joint("fixed", "") + `<joint name="j" type="fixed"/>`:                     `two joints called "j"`,
		joint("fixed", "") + `<joint name="k" type="fixed">` + aToB + `</joint>`:  `link "b" is the child of both "j" and "k"`,
		twoLinks + `<joint name="j" type="fixed"><parent link="a"/></joint>`:      "has no <child link=...>",
		`<link name="a"><inertial><mass value="-1"/></inertial></link>`:           "is negative",
		`<link name="a"><visual><geometry><box/></geometry></visual></link>`:      "<box> has no size",
		twoLinks + `<joint name="j"><parent link="a"/><child link="bb"/></joint>`: `did you mean "b"?`,
		twoLinks + `<joint name="j"><parent link="b"/><child link="b"/></joint>`:  `link "b" is on a loop`,
	} {
		if _, err := testrobots.Parse(text, false); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "r.urdf: line ") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestLesserFaultsAreListed(t *testing.T) {
	inertial := func(moments string) string {
		return `<link name="a"><inertial><mass value="1"/><inertia ixy="0" ixz="0" iyz="0" ` + moments + `/></inertial>`
	}
	for text, want := range map[string]robot.ProblemKind{
		inertial(`ixx="1" iyy="1" izz="2.1"`) + "</link>":                                                            robot.ImpossibleInertia,
		inertial(`ixx="-1" iyy="1" izz="1"`) + "</link>":                                                             robot.ImpossibleInertia,
		`<material name="m"><color rgba="255 0 0"/></material><link name="a"/>`:                                      robot.Nonstandard,
		inertial(`ixx="1" iyy="1"`) + "</link>":                                                                      robot.Nonstandard,
		inertial(`ixx="1" iyy="1" izz="1"`) + `<visual><geometry><sphere radius="0.01"/></geometry></visual></link>`: robot.UnlikelyInertia,
		`<link name="a"><collision><geometry><mesh filename="package://p/gone.stl"/></geometry></collision></link>`:  robot.UnreadGeometry,
		`<link name="a"/><link name="b"/><joint name="j" type="continuous">` + aToB + `</joint>`:                     robot.Massless,
		joint("revolute", `<limit lower="-1" upper="1" velocity="1"/>`):                                              robot.Nonstandard,
		joint("revolute", `<limit lower="0" upper="-1" velocity="1" effort="1"/>`):                                   robot.OddLimits,
		joint("revolute", `<limit velocity="1" effort="1"/>`):                                                        robot.OddLimits,
		joint("continuous", `<limit velocity="1" effort="0"/>`):                                                      robot.OddLimits,
	} {
		if got := must(testrobots.Parse(text, false)).Problems(); len(got) != 1 || got[0].Kind != want {
			t.Errorf("%s: got %v, want one %s", text, got, want)
		}
	}
	endless := must(testrobots.Parse(joint("revolute", `<limit lower="-1.79769e+308" upper="inf" effort="3.4e38" velocity="1e9"/>`), false))
	if c := endless.Coordinates()[0]; !math.IsInf(min(-c.Lower, c.Upper, c.Effort, c.Velocity), 1) {
		t.Errorf("huge limits are read as %+v", c.Limits)
	}
	if got := testrobots.Arm().Problems(); got != nil {
		t.Errorf("the arm has the problems %v", got)
	}
}

func TestFilesComeOnlyFromTheGivenSystem(t *testing.T) {
	link := func(name string) string {
		return `<robot name="r"><link name="a"><visual><geometry><mesh filename="` + name + `" scale="2 2 2"/></geometry><material name="m"><color rgba="1 0 0 1"/></material></visual></link></robot>`
	}
	files := fstest.MapFS{
		"p/urdf/inside.urdf": {Data: []byte(link("package://p/meshes/t.obj"))},
		"p/urdf/beyond.urdf": {Data: []byte(link("../../../../examples/scenes/mug.obj"))},
		"p/meshes/t.obj":     {Data: []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")},
	}
	drawn := must(must(robot.ReadModel("p/urdf/inside.urdf", &robot.ModelOptions{ReadOptions: robot.ReadOptions{FS: files}})).Appearance(0))
	if drawn.Bounds().Max != (geom.Vec3{X: 2, Y: 2}) || drawn.Materials[0].Color != [4]float32{1, 0, 0, 1} {
		t.Errorf("the link reaches %v, in %v", drawn.Bounds().Max, drawn.Materials)
	}
	if _, err := must(robot.ReadModel("p/urdf/beyond.urdf", &robot.ModelOptions{ReadOptions: robot.ReadOptions{FS: files}})).Appearance(0); err == nil {
		t.Error("a mesh was read from outside")
	}
}

func TestSRDF(t *testing.T) {
	m := testrobots.Arm()
	if arm, hand := must(m.Group("arm")), must(m.Group("gripper")); !slices.Equal(arm, []int{0, 1, 2, 3, 4, 5}) || !slices.Equal(hand, []int{6}) {
		t.Errorf("the groups are %v and %v", arm, hand)
	}
	if q := must(m.State("ready")); !slices.Equal(q, []float64{0, 0.2, 1.5, 0, 1.44, 0, 0.045}) {
		t.Errorf("the state is %v", q)
	}
	may := func(m *robot.Model, a, b string) bool { return m.MayCollide(must(m.Link(a)), must(m.Link(b))) }
	if may(m, "right_finger", "left_finger") || may(m, "hand", "tool") || !may(m, "hand", "base") {
		t.Error("the SRDF's pairs are not kept")
	}
	if m = oddity(); may(m, "cart", "boom") || may(m, "boom", "ram") || !may(m, "cart", "ram") || !may(m, "flap", "boom") {
		t.Error("with no SRDF, just neighbours should be excused")
	}
}

// walk finds the poses of the links by the URDF's own rule.
func walk(m *robot.Model, q []float64) []geom.Pose {
	poses := make([]geom.Pose, len(m.Links()))
	x, y, z := geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}
	for _, j := range m.Joints() {
		var move, parent geom.Pose
		switch at := q[max(j.Coordinate, 0):]; j.Type {
		case robot.Revolute, robot.Continuous:
			move.Rotation = geom.QuatFromAxisAngle(j.Axis, j.Multiplier*at[0]+j.Offset)
		case robot.Prismatic:
			move.Position = j.Axis.Scale(j.Multiplier*at[0] + j.Offset)
		case robot.Planar:
			move = geom.Pose{Position: geom.QuatBetween(z, j.Axis).Rotate(geom.Vec3{X: at[0], Y: at[1]}), Rotation: geom.QuatFromAxisAngle(j.Axis, at[2])}
		case robot.Floating:
			move.Position = geom.Vec3{X: at[0], Y: at[1], Z: at[2]}
			move.Rotation = geom.QuatFromAxisAngle(z, at[3]).Mul(geom.QuatFromAxisAngle(y, at[4])).Mul(geom.QuatFromAxisAngle(x, at[5]))
		}
		if j.Parent >= 0 {
			parent = poses[j.Parent]
		}
		poses[j.Child] = parent.Mul(j.Origin).Mul(move)
	}
	return poses
}

func TestPosesAndJacobians(t *testing.T) {
	random := seeded(1)
	for _, m := range []*robot.Model{oddity(), must(testrobots.Parse(testrobots.Oddity, true)), testrobots.Arm()} {
		q := testrobots.Random(m, random)
		poses, rows, n := make([]geom.Pose, len(m.Links())), make([]float64, 6*len(q)), len(q)
		ok(t, m.Poses(poses, q))
		for link, want := range walk(m, q) {
			samePose(t, m.Links()[link].Name, poses[link], want, 1e-14)
			ok(t, m.Jacobian(rows, link, q))
			for c := range q {
				const step = 1e-6
				moved := func(by float64) geom.Pose {
					other := slices.Clone(q)
					other[c] += by
					return must(m.Pose(link, other))
				}
				after, before := moved(step), moved(-step)
				linear, angular := geom.Vec3{X: rows[c], Y: rows[n+c], Z: rows[2*n+c]}, geom.Vec3{X: rows[3*n+c], Y: rows[4*n+c], Z: rows[5*n+c]}
				near(t, "the error of a velocity", after.Position.Sub(before.Position).Scale(0.5/step).Dist(linear), 0, 1e-8)
				near(t, "the error of a spin", after.Rotation.Mul(before.Rotation.Inverse()).RotationVector().Scale(0.5/step).Dist(angular), 0, 1e-8)
			}
		}
	}
}

// solveRandomPoses returns how many of some reachable poses are found from one start.
func solveRandomPoses(t testing.TB, m *robot.Model, tip string, count int) (solved int) {
	random, link := seeded(2), must(m.Link(tip))
	for range count {
		target, q := must(m.Pose(link, testrobots.Random(m, random))), m.Neutral()
		if m.InverseKinematics(q, link, target, nil) == nil {
			solved++
			samePose(t, tip, must(m.Pose(link, q)), target, 1e-6)
		}
		ok(t, m.CheckLimits(q))
	}
	return solved
}

func TestInverseKinematicsReachesWhatCanBeReached(t *testing.T) {
	if arm, odd := solveRandomPoses(t, testrobots.Arm(), "tool", 300), solveRandomPoses(t, oddity(), "tip", 300); arm < 299 || odd < 299 {
		t.Errorf("of 300 poses each, %d and %d were solved", arm, odd)
	}
}

func TestInverseKinematicsOfThePanda(t *testing.T) {
	solved := solveRandomPoses(t, testrobots.Panda(t), "panda_hand_tcp", 10000)
	if t.Logf("%d of 10,000 poses were solved", solved); solved < 9900 {
		t.Fail()
	}
}

func TestInverseKinematicsOptions(t *testing.T) {
	m := testrobots.Arm()
	tool, q := must(m.Link("tool")), m.Neutral()
	if err := m.InverseKinematics(q, tool, geom.Pose{Position: geom.Vec3{X: 2, Z: 0.16}}, &robot.IKOptions{PositionOnly: true}); !errors.Is(err, robot.ErrUnreachable) {
		t.Fatalf("a point out of reach gave %v", err)
	}
	near(t, "the nearest reach", must(m.Pose(tool, q)).Position.X, 0.72, 0.01)

	q, target := m.Neutral(), geom.Pose{Position: geom.Vec3{X: 0.4, Z: 0.3}}
	options := &robot.IKOptions{PositionOnly: true, Moving: []int{1, 2}, Accept: func(q []float64) bool { return q[2] < 0 }}
	target.Position.Z = 0.6
	ok(t, m.InverseKinematics(q, tool, target, options))
	if near(t, "the miss", must(m.Pose(tool, q)).Position.Dist(target.Position), 0, 1e-6); q[2] >= 0 || q[0] != 0 || q[4] != 0 {
		t.Errorf("the solution is %v", q)
	}
	if n := allocs.Warm(func() { clear(q); _ = m.InverseKinematics(q, tool, target, options) }); n > 0 {
		t.Errorf("it allocates %d times", n)
	}
}

func BenchmarkInverseKinematics(b *testing.B) {
	m, random := testrobots.Panda(b), seeded(2)
	link, start, targets := must(m.Link("panda_hand_tcp")), must(m.State("default")), make([]geom.Pose, 1000)
	for i := range targets {
		targets[i] = must(m.Pose(link, testrobots.Random(m, random)))
	}
	q := m.Neutral()
	for i := 0; b.Loop(); i++ {
		copy(q, start)
		_ = m.InverseKinematics(q, link, targets[i%len(targets)], nil)
	}
}

func FuzzReadModel(f *testing.F) {
	f.Add(testrobots.Oddity, `<group name="g"><chain base_link="base" tip_link="tip"/><group name="g"/></group><group_state name="s"><joint name="loose" value="0 0 0 0 0 0 1"/></group_state>`)
	f.Fuzz(func(t *testing.T, urdf, srdf string) {
		files := fstest.MapFS{"u": {Data: []byte("<robot>" + urdf + "</robot>")}, "s": {Data: []byte("<robot>" + srdf + "</robot>")}}
		m, err := robot.ReadModel("u", &robot.ModelOptions{ReadOptions: robot.ReadOptions{FS: files}, SRDF: "s"})
		if err != nil {
			return
		}
		m.Problems()
		if pose := must(m.Pose(len(m.Links())-1, m.Neutral())); !pose.IsFinite() {
			t.Errorf("the last link is at %v", pose)
		}
	})
}
