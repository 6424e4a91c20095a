package plan_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/shape"
)

func Example() {
	model, err := robot.ReadModel("../examples/robots/arm.urdf", nil)
	if err != nil {
		log.Fatal(err)
	}
	lamp := plan.Obstacle{Name: "lamp", Shape: shape.Must(shape.Sphere(0.05)), Pose: geom.Pose{Position: geom.Vec3{X: 0.5, Z: 0.16}}}
	checker, err := plan.NewChecker(model, &plan.Options{Obstacles: []plan.Obstacle{lamp}})
	if err != nil {
		log.Fatal(err)
	}
	start, goal := []float64{-1, 1.57, 0, 0, 0, 0, 0.02}, []float64{1, 1.57, 0, 0, 0, 0, 0.02}
	if first, collides, _ := checker.CheckMotion(start, goal); collides {
		fmt.Printf("going straight, it meets the %s %.0f%% of the way\n", first.B, 100*first.Time)
	}
	path, err := checker.Plan(context.Background(), start, goal, nil)
	fmt.Println("going round:", len(path) > 2, err)
	// Output:
	// going straight, it meets the lamp 42% of the way
	// going round: true <nil>
}
