package shape_test

import (
	"math"
	"testing"

	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/physics"
)

func TestEveryConvexShapeWithVolumeCanBeDropped(t *testing.T) {
	for _, s := range ft.Convex {
		world := physics.NewWorld(nil)
		ft.Must(world.Add(box(100, 1, 100), &physics.BodyOptions{Motion: physics.Static, Position: ft.Vec(0, -1, 0)}))
		body, err := world.Add(shapeOf(s), &physics.BodyOptions{Position: ft.Vec(0, 2, 0), Rotation: geom.QuatFromAxisAngle(ft.Vec(1, 2, 3), 0.7), AngularDamping: 2})
		if (err == nil) != (s.Mass.Volume > 0) {
			t.Errorf("a %s of volume %v: %v", s.Name, s.Mass.Volume, err)
		}
		if err != nil {
			continue
		}
		for range 360 {
			if err := world.Step(1.0 / 60); err != nil {
				t.Fatal(err)
			}
		}
		if lowest := shapeOf(s).Bounds(body.Pose()).Min.Y; math.Abs(lowest) > 0.005 || body.Velocity().Len() > 0.2 {
			t.Errorf("a %s ends %v above the floor, moving at %v", s.Name, lowest, body.Velocity())
		}
	}
}
