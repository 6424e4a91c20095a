package levelio_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
)

const yardFile = `{
  "asset": {"version": "2.0"},
  "extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "plane"}, {"type": "box"}]}},
  "nodes": [
    {"name": "Ground", "extensions": {"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}}}},
    {"name": "Crate", "translation": [0, 3, 0],
     "extensions": {"KHR_physics_rigid_bodies": {"motion": {"mass": 20}, "collider": {"geometry": {"shape": 1}}}}}
  ]
}`

// A level is read and baked once, as a game is built, and then loads with package level alone.
func Example() {
	source, err := levelio.Parse(context.Background(), []byte(yardFile), nil)
	if err != nil {
		log.Fatal(err)
	}
	baked, err := source.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	yard, err := level.Unmarshal(baked)
	if err != nil {
		log.Fatal(err)
	}
	world := physics.NewWorld(nil)
	if _, err := yard.AddTo(world, nil); err != nil {
		log.Fatal(err)
	}
	for range 120 {
		if err := world.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
	crate, _ := world.FindBody("Crate")
	fmt.Printf("%.0f kg at a height of %.2f m\n", crate.Mass(), crate.Pose().Position.Y)
	// Output: 20 kg at a height of 0.50 m
}
