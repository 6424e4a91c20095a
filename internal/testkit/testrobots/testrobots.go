// Package testrobots gives tests their robots.
package testrobots

import (
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/scree3d/scree/examples/robots"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/robot"
)

// Must returns a value, and panics at an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Panda returns the Franka Panda with its SRDF, or skips the test.
func Panda(t testing.TB) *robot.Model {
	folder := testfiles.Path(t, "robots/example-robot-data/robots/panda_description")
	return Must(robot.ReadModel(folder+"/urdf/panda.urdf", &robot.ModelOptions{SRDF: folder + "/srdf/panda.srdf"}))
}

// Real returns another robot of the shared data, or skips the test.
func Real(t testing.TB, path string) *robot.Model {
	return Must(robot.ReadModel(testfiles.Path(t, "robots/"+path), nil))
}

// Arm returns the examples' own arm, with its SRDF.
func Arm() *robot.Model {
	return Must(robot.ReadModel("arm.urdf", &robot.ModelOptions{SRDF: "arm.srdf", ReadOptions: robot.ReadOptions{FS: robots.Files}}))
}

// Parse reads a robot from what stands inside its <robot>.
func Parse(inside string, floating bool) (*robot.Model, error) {
	files := fstest.MapFS{"r.urdf": {Data: []byte(`<robot name="r">` + inside + `</robot>`)}}
	return robot.ReadModel("r.urdf", &robot.ModelOptions{ReadOptions: robot.ReadOptions{FS: files}, Floating: floating})
}

// Random returns a configuration within the limits, and within 1.5 of zero on a side that has none.
func Random(m *robot.Model, random *rand.Rand) []float64 {
	q := m.Neutral()
	for i, c := range m.Coordinates() {
		low, high := c.Lower, c.Upper
		if high-low > 1e9 {
			low, high = max(low, q[i]-1.5), min(high, q[i]+1.5)
		}
		q[i] = low + float64((high-low)*random.Float64())
	}
	return q
}

// Oddity is a branching robot with every type of joint, skew axes, a mimic and a link with no mass.
const Oddity = `
<link name="base"/>
<link name="cart"><inertial><origin xyz="0.1 0 0.05" rpy="0.2 0.1 0"/><mass value="4"/><inertia ixx="0.1" iyy="0.12" izz="0.15" ixy="0.01" ixz="0" iyz="-0.02"/></inertial>
  <collision><geometry><box size="0.3 0.2 0.1"/></geometry></collision></link>
<joint name="floor" type="planar"><parent link="base"/><child link="cart"/><origin xyz="0 0 0.2" rpy="0.1 0 0"/><axis xyz="0 0.2 1"/></joint>
<link name="yoke"/>
<joint name="pan" type="continuous"><parent link="cart"/><child link="yoke"/><origin xyz="0.1 0 0.3"/><axis xyz="0 0 -1"/></joint>
<link name="boom"><inertial><origin xyz="0.2 0 0"/><mass value="1"/><inertia ixx="0.01" iyy="0.03" izz="0.03" ixy="0" ixz="0.002" iyz="0"/></inertial>
  <collision><origin xyz="0.2 0 0" rpy="0 1.57 0"/><geometry><cylinder radius="0.03" length="0.3"/></geometry></collision></link>
<joint name="tilt" type="revolute"><parent link="yoke"/><child link="boom"/><axis xyz="1 2 0.5"/><limit lower="-4" upper="4" effort="50" velocity="2"/></joint>
<link name="ram"><inertial><mass value="0.5"/><inertia ixx="0.002" iyy="0.003" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
  <collision><geometry><sphere radius="0.05"/></geometry></collision></link>
<joint name="reach" type="prismatic"><parent link="boom"/><child link="ram"/><origin xyz="0.4 0 0" rpy="0 0.3 0.4"/><limit lower="-0.2" upper="0.5" effort="100" velocity="1"/></joint>
<link name="tip"><inertial><mass value="0.2"/><inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="weld" type="fixed"><parent link="ram"/><child link="tip"/><origin xyz="0.1 0.05 0" rpy="1 0 0.5"/></joint>
<link name="flap"><inertial><origin xyz="0 0.1 0"/><mass value="0.3"/><inertia ixx="0.002" iyy="0.001" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
  <collision><origin xyz="0 0.15 0"/><geometry><box size="0.05 0.2 0.02"/></geometry></collision></link>
<joint name="gear" type="continuous"><parent link="cart"/><child link="flap"/><origin xyz="-0.2 0 0.15"/><mimic joint="tilt" multiplier="-0.5" offset="0.1"/></joint>
<link name="drone"><inertial><origin xyz="0.01 0.02 0"/><mass value="0.7"/><inertia ixx="0.004" iyy="0.005" izz="0.007" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="loose" type="floating"><parent link="base"/><child link="drone"/><origin xyz="0 3 1" rpy="0 0.2 0"/></joint>
`
