package robot_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleBody_WriteMJCF() {
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)

	model, err := mesh.Extrude([]geom.Vec2{{}, {X: 0.2}, {X: 0.2, Y: 0.6}, {Y: 0.6}}, nil, 0.2)
	check(err)
	result, err := decompose.Mesh(context.Background(), model, nil)
	check(err)
	body := &robot.Body{Name: "crate", Parts: result.Meshes()}
	body.MassProperties, _, err = decompose.MassProperties(context.Background(), model, 1000)
	check(err)
	path := filepath.Join(folder, "crate.xml")
	check(body.WriteMJCF(path, nil))

	text, err := os.ReadFile(path)
	check(err)
	fmt.Print(string(text))
	// Output:
	// <?xml version="1.0"?>
	// <mujoco model="crate">
	//   <compiler angle="radian"/>
	//   <asset>
	//     <mesh name="crate_part0" file="crate.xml.parts/crate_part0.obj"/>
	//   </asset>
	//   <worldbody>
	//     <body name="crate">
	//       <freejoint/>
	//       <inertial pos="0.1 0 0.3" quat="1 0 0 0" mass="48" diaginertia="2.08 1.6 0.8"/>
	//       <geom name="crate_part0" type="mesh" mesh="crate_part0"/>
	//     </body>
	//   </worldbody>
	// </mujoco>
}

func ExampleRobot_MakeColliders() {
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "cart.urdf")
	check(os.WriteFile(path, []byte(`<robot name="cart">
  <link name="base">
    <visual><geometry><box size="0.2 0.4 0.6"/></geometry></visual>
  </link>
</robot>`), 0o666))

	cart, err := robot.ReadURDF(path, nil)
	check(err)
	links, err := cart.MakeColliders(context.Background(), &robot.Options{Density: 500})
	check(err)
	check(cart.WriteFile(path, nil))
	fmt.Printf("%s: %d part, %.0f kg\n", links[0].Name, links[0].Parts, links[0].Mass)
	// Output: base: 1 part, 24 kg
}

func ExampleModel_InverseKinematics() {
	model, err := robot.ReadModel("../examples/robots/arm.urdf", nil)
	check(err)
	tool, err := model.Link("tool")
	check(err)
	q, pointingDown := model.Neutral(), geom.Quat{Y: 1}
	check(model.InverseKinematics(q, tool, geom.Pose{Position: geom.Vec3{X: 0.3, Y: 0.2, Z: 0.1}, Rotation: pointingDown}, nil))
	pose, err := model.Pose(tool, q)
	check(err)
	fmt.Printf("%.3f\n", pose.Position)
	// Output: {0.300 0.200 0.100}
}

func ExampleAdd() {
	model, err := robot.ReadModel("../examples/robots/arm.urdf", nil)
	check(err)
	world := physics.NewWorld(nil)
	arm, err := robot.Add(world, model, &robot.AddOptions{Servo: robot.Servo{Stiffness: 3000, Damping: 100}})
	check(err)
	elbow, err := arm.Joint("elbow")
	check(err)
	check(elbow.SetTarget(1.2, 0))
	for range 120 {
		check(world.Step(1.0 / 60))
	}
	fmt.Printf("%.2f rad, held by %.1f N m\n", elbow.Position(), elbow.Force())
	// Output: 1.20 rad, held by -4.3 N m
}
