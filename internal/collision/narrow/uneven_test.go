package narrow_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/collision/narrow"
	"github.com/scree3d/scree/internal/figures/surface"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/shape"
)

// A plank that is near uneven ground in one place must still be told that it has gone into it in another.
func TestAPlanksCornerIsFoundUnderUnevenGround(t *testing.T) {
	hills := testworlds.Grid(12, 10, func(x, z float64) float64 { return 0.12 * math.Sin(1.9*x) * math.Cos(1.3*z) })
	half := geom.Vec3{X: 0.8, Y: 0.007, Z: 0.45}
	ground, plank := form.Open((*form.Sealed)(shape.Must(shape.Mesh(hills, nil)))), form.Open((*form.Sealed)(shape.Must(shape.Box(half))))
	heightOf := func(p geom.Vec3) (height float64) {
		ground.Surface.EachHit(p.With(1, 5), geom.Vec3{Y: -1}, 10, func(hit surface.Hit) { height = p.Y - (5 - hit.T) })
		return height
	}
	random, workspace := rand.New(rand.NewPCG(1, 2)), narrow.Workspace{Detailed: true}
	for try := range 2000 {
		within := func(reach float64) float64 { return reach * (2*random.Float64() - 1) }
		pose := geom.Pose{Position: geom.Vec3{X: within(4), Z: within(4)}, Rotation: geom.QuatFromRotationVector(geom.Vec3{X: within(0.2), Y: within(3), Z: within(0.2)})}
		lowest := math.Inf(1)
		for _, corner := range []geom.Vec3{{X: 1, Y: -1, Z: 1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: -1, Z: 1}, {X: -1, Y: -1, Z: -1}} {
			lowest = min(lowest, heightOf(pose.Apply(corner.Mul(half))))
		}
		if pose.Position.Y = -lowest - 0.025; heightOf(pose.Position) < 0.05 {
			continue
		}
		frame, deepest := form.FrameOf(pose), math.Inf(1)
		for _, patch := range workspace.AppendPatches(nil, ground, plank, &frame, 0.15, nil) {
			for _, point := range patch.Points[:patch.Count] {
				deepest = min(deepest, point.Separation)
			}
		}
		if deepest > -0.005 {
			t.Fatalf("try %d: a corner is 25 mm under the ground, and the deepest point is at %g", try, deepest)
		}
	}
}
