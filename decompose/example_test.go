package decompose_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

func ExampleMesh() {
	bracket, err := mesh.Extrude([]geom.Vec2{{}, {X: 3}, {X: 3, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: 3}, {Y: 3}}, nil, 0.5)
	if err != nil {
		log.Fatal(err)
	}
	result, err := decompose.Mesh(context.Background(), bracket, &decompose.Options{Tolerance: new(0.002)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("within 2 mm:", result.Reached)
	for _, part := range result.Parts {
		fmt.Printf("a part of %.2f m³\n", part.Volume())
	}
	// Output:
	// within 2 mm: true
	// a part of 3.00 m³
	// a part of 2.00 m³
}

func ExampleFit() {
	post, err := mesh.Extrude([]geom.Vec2{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}, nil, 5)
	if err != nil {
		log.Fatal(err)
	}
	cylinder, err := decompose.Fit(context.Background(), post, decompose.Cylinder)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("radius %.2f, half height %.2f, error %.1f\n", cylinder.Radius, cylinder.HalfHeight, cylinder.Error)
	// Output: radius 1.00, half height 5.00, error 0.3
}

func ExampleMassProperties() {
	cube, err := mesh.Extrude([]geom.Vec2{{}, {X: 2}, {X: 2, Y: 2}, {Y: 2}}, nil, 1)
	if err != nil {
		log.Fatal(err)
	}
	moved := cube.Transformed(geom.Pose{Position: geom.Vec3{X: 1, Y: 1, Z: 1}}.Affine())
	properties, exact, err := decompose.MassProperties(context.Background(), mesh.Join(cube, moved), 1000)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f kg, exact: %v\n", properties.Mass, exact)
	// Output: 15000 kg, exact: true
}
