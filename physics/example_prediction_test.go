package physics_test

import (
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// A client hears that its puck was struck half a second ago, and steps only that again.
func ExampleHistory_Rewind() {
	world := physics.NewWorld(&physics.WorldOptions{Gravity: &geom.Vec3{}})
	puck := must(world.Add(shape.Must(shape.Sphere(0.1)), nil))
	history := physics.NewHistory(world, 32)
	for range 60 {
		must(0, world.Step(1.0/60))
		history.Record()
	}

	p := must(history.Rewind(30, puck))
	predicted, _ := p.World().Body(puck.ID())
	must(0, predicted.SetVelocity(geom.Vec3{X: 4}))
	for !p.Done() {
		must(0, p.Step(1.0/60))
	}
	must(0, p.Commit())

	past, _ := history.At(45)
	then, _ := past.Pose(puck)
	fmt.Printf("at %.1f m, and %.1f m fifteen ticks ago\n", puck.Pose().Position.X, then.Position.X)
	// Output: at 2.0 m, and 1.0 m fifteen ticks ago
}
