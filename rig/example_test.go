package rig_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"log"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/shape"
)

func Example() {
	model := puppets.Person() // or rig.ReadFile("man.glb")
	doll, err := rig.NewRagdoll(context.Background(), model, &rig.RagdollOptions{Mass: 70})
	if err != nil {
		log.Fatal(err)
	}
	world := physics.NewWorld(nil)
	floor := shape.Must(shape.Box(geom.Vec3{X: 10, Y: 1, Z: 10}))
	if _, err := world.Add(floor, &physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{Y: -1}}); err != nil {
		log.Fatal(err)
	}
	figure, err := doll.Add(world, &rig.AddOptions{Position: geom.Vec3{Y: 0.5}, Velocity: geom.Vec3{Z: 2}})
	if err != nil {
		log.Fatal(err)
	}
	for range 300 {
		if err := world.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
	head, err := model.FindBone("head")
	if err != nil {
		log.Fatal(err)
	}
	bones := figure.Skin().AppendMatrices(nil)
	fmt.Printf("%d parts, %.0f kg, lying down: %v\n", len(doll.Parts), doll.Mass(), bones[head].Offset.Y < 0.5)
	// Output: 17 parts, 70 kg, lying down: true
}

func ExampleFigure_Drive() {
	doll := personDoll() // from rig.NewRagdoll
	world := physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}})
	figure, err := doll.Add(world, nil)
	if err != nil {
		log.Fatal(err)
	}
	pose, err := doll.Model.Pose(map[string]geom.Quat{"shin.L": geom.QuatFromAxisAngle(geom.Vec3{X: 1}, 1.2)})
	if err != nil {
		log.Fatal(err)
	}
	if err := figure.Drive(pose, 0.5); err != nil {
		log.Fatal(err)
	}
	for range 90 {
		if err := world.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
	for _, joint := range figure.Joints()[1:] {
		if joint.Name() == "shin.L" {
			fmt.Printf("the knee is bent by %.1f\n", joint.Position())
		}
	}
	// Output: the knee is bent by 1.2
}

// hingedDoor returns a world with a door that is open by an angle, and its hinge.
func hingedDoor(angle float64) (*physics.World, physics.Body, physics.Joint) {
	world := physics.NewWorld(nil)
	door := must(world.Add(shape.Must(shape.Box(geom.Vec3{X: 0.4, Y: 1, Z: 0.02})), &physics.BodyOptions{Position: geom.Vec3{X: 0.4}}))
	hinge := must(world.Join(physics.Hinge, physics.Body{}, door, &physics.JointOptions{Axis: geom.Vec3{Y: 1}}))
	check(door.SetPose(geom.Pose{Rotation: geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, angle)}.Mul(door.Pose())))
	return world, door, hinge
}

func ExampleFitter() {
	_, door, hinge := hingedDoor(0)
	fitter, err := rig.NewFitter([]physics.Body{door}, nil)
	if err != nil {
		log.Fatal(err)
	}
	camera := rig.Camera{Pose: geom.Pose{Position: geom.Vec3{Z: 3}}, FocalX: 60}
	for _, angle := range []float64{0.4, 0.5, 0.6} {
		seen, _, _ := hingedDoor(angle) // This stands in for a real door and camera.
		depth, err := camera.Render(seen, 64, 48, nil)
		if err != nil {
			log.Fatal(err)
		}
		points, err := camera.AppendPoints(nil, depth)
		if err != nil {
			log.Fatal(err)
		}
		result, err := fitter.Fit(points, &camera.Pose.Position)
		if err != nil {
			log.Fatal(err)
		}
		if err := fitter.Place(); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("open by %.2f, within a centimetre: %v\n", hinge.Position(), result.RMS < 0.01)
	}
	// Output:
	// open by 0.40, within a centimetre: true
	// open by 0.50, within a centimetre: true
	// open by 0.60, within a centimetre: true
}

func ExampleReadDepth() {
	world, _, _ := hingedDoor(0)
	camera := rig.Camera{Pose: rig.LookAt(geom.Vec3{X: 0.4, Z: 2}, geom.Vec3{X: 0.4}), FocalX: 2}
	var file bytes.Buffer
	if depth, err := camera.Render(world, 3, 3, nil); err != nil || png.Encode(&file, depth) != nil {
		log.Fatal("the image could not be made")
	}

	depth, err := rig.ReadDepth(&file)
	if err != nil {
		log.Fatal(err)
	}
	points, err := camera.AppendPoints(nil, depth)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d mm in the middle\n%.2f\n", depth.Gray16At(1, 1).Y, points)
	// Output:
	// 1980 mm in the middle
	// [{0.40 0.99 0.02} {0.40 0.00 0.02} {0.40 -0.99 0.02}]
}
