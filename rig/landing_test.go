package rig_test

import (
	"fmt"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/shape"
)

// The fox's light paws and tail meet the ground first, with the weight of its trunk behind them.
func TestTheFoxHoldsTogetherInAHardLanding(t *testing.T) {
	r := must(rig.NewRagdoll(t.Context(), scaled(must(rig.ReadFile(testfiles.Path(t, "gltf/Fox/Fox.gltf"))), 0.01), nil))
	height := r.Model.Mesh.Bounds().Size().Y
	for _, angle := range []float64{0, 2} {
		t.Run(fmt.Sprint("turned by ", angle), func(t *testing.T) {
			w := physics.NewWorld(nil)
			must(w.Add(must(shape.Box(geom.Vec3{X: 30, Y: 1, Z: 30})), &physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{Y: -1}}))
			f := must(r.Add(w, &rig.AddOptions{
				Position: geom.Vec3{Y: 2}, Velocity: geom.Vec3{Y: -8},
				Rotation: geom.QuatFromAxisAngle(geom.Vec3{X: 2, Y: 1, Z: 1}, angle),
			}))
			widest := 0.0
			for range 60 {
				run(w, 1)
				widest = max(widest, widestJoint(f)/height)
			}
			t.Logf("the joints open by %.2g%% of its height", 100*widest)
			if !(widest < 0.01) {
				t.Errorf("a joint opens by %.2f%% of its height", 100*widest)
			}
		})
	}
}
