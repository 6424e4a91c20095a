package physics_test

import (
	"fmt"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// hover holds every dynamic body on a damped spring, at rest 2 m up.
type hover struct{ world *physics.World }

var hoverKind = &physics.ExtensionKind{
	Name: "example.com/hover",
	New:  func(w *physics.World) physics.Extension { return &hover{w} },
}

func (h *hover) BeforeStep(float64) error {
	for body := range h.world.Bodies() {
		if err := body.Drive(h); err != nil {
			return err
		}
	}
	return nil
}

func (*hover) Drive(s physics.State) (force, torque geom.Vec3) {
	return geom.Vec3{Y: 981*(2-s.CenterOfMass.Y) - 200*s.Velocity.Y}, geom.Vec3{}
}

// It has no state of its own to save or hash.
func (*hover) AfterStep(float64) error        { return nil }
func (*hover) Save() physics.ExtensionState   { return nil }
func (*hover) Restore(physics.ExtensionState) {}
func (*hover) Hash(*physics.Hash)             {}

func ExampleExtension() {
	world := physics.NewWorld(nil)
	world.Extend(hoverKind)
	drone := must(world.Add(shape.Must(shape.Sphere(0.2)), &physics.BodyOptions{Mass: 10}))
	advance(world, 180)
	fmt.Printf("it hovers at %.2f m\n", drone.CenterOfMass().Y)
	// Output: it hovers at 1.90 m
}
