package collide_test

import (
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/collide"
	"github.com/scree3d/scree/geom"
	ft "github.com/scree3d/scree/internal/collision/form/formtest"
	"github.com/scree3d/scree/shape"
)

// BenchmarkBoxes asks, from cold, about 10,000 pairs of boxes about a metre across. Each pair is turned at random, and
// brought together along a random line until it is 1 to 10 cm apart or up to 5 cm deep. Package gjk has the other shapes.
func BenchmarkBoxes(b *testing.B) {
	r := rand.New(rand.NewPCG(8, 8))
	var boxes [20]*shape.Shape
	for i := range boxes {
		half := ft.Vec(0.25, 0.25, 0.25).AddScaled(ft.Vec(r.Float64(), r.Float64(), r.Float64()), 0.35)
		boxes[i] = box(half.X, half.Y, half.Z)
	}
	for _, row := range []struct {
		name        string
		least, most float64
	}{{"apart", 0.01, 0.1}, {"overlap", -0.05, -0.001}} {
		b.Run(row.name, func(b *testing.B) {
			pairs := make([]struct {
				a, b         *shape.Shape
				poseA, poseB geom.Pose
			}, 10000)
			for i := range pairs {
				p, line, gap := &pairs[i], ft.RandomVec(r).Unit(), row.least+(row.most-row.least)*r.Float64()
				p.a, p.b, p.poseA, p.poseB = boxes[r.IntN(len(boxes))], boxes[r.IntN(len(boxes))], ft.RandomPose(r, 5), ft.RandomPose(r, 0)
				p.poseB.Position = p.poseA.Position.AddScaled(line, 3)
				for range 6 {
					s := ft.Must(collide.Distance(p.a, p.poseA, p.b, p.poseB))
					p.poseB.Position = p.poseB.Position.AddScaled(line, (gap-s.Distance)/s.Normal.Dot(line))
				}
			}
			for i := 0; b.Loop(); i++ {
				p := &pairs[i%len(pairs)]
				ft.Must(collide.Distance(p.a, p.poseA, p.b, p.poseB))
			}
		})
	}
}
