package destruct_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
)

// BenchmarkShatter50 takes turns at shattering a box into 50 bodies and at stepping a
// pyramid of 1,240 cubes, both on one thread, and reports the ratio.
func BenchmarkShatter50(b *testing.B) {
	pyramid := physics.NewWorld(&physics.WorldOptions{NoSleep: true, Threads: 1})
	testworlds.Pyramid(pyramid, 15)
	run(b, pyramid, 60)
	w, crate := weightless(), box(0.5, 0.5, 0.5)
	var shattering, stepping time.Duration
	seed := uint64(0)
	for b.Loop() {
		seed++
		body := breakable(b, w, crate, physics.BodyOptions{Name: "crate"}, destruct.Options{Pieces: 50, Seed: seed})
		start := time.Now()
		e := must(destruct.Shatter(body, vec(0.5, 0.1, 0.2)))
		shattering += time.Since(start)
		for _, fragment := range e.Fragments {
			if err := w.Remove(fragment); err != nil {
				b.Fatal(err)
			}
		}
		start = time.Now()
		run(b, pyramid, 1)
		stepping += time.Since(start)
	}
	b.ReportMetric(float64(shattering)/float64(b.N), "ns/op")
	b.ReportMetric(float64(shattering)/float64(stepping), "pyramid-steps/op")
}

// BenchmarkCarve digs into walls at random, and compares the mean cost of the 951st to
// the 1,050th hole with that of the 6th to the 15th.
func BenchmarkCarve(b *testing.B) {
	for _, test := range []struct {
		name       string
		half, hole geom.Vec3
	}{
		{"through", vec(10, 5, 0.25), vec(0.1, 0.1, 1)},
		{"craters", vec(10, 5, 0.5), vec(0.15, 0.15, 0.15)},
	} {
		b.Run(test.name, func(b *testing.B) {
			r, hole := rand.New(rand.NewPCG(1, 1)), box(test.hole.X, test.hole.Y, test.hole.Z)
			var early, late time.Duration
			parts := 0
			for b.Loop() {
				wall := breakable(b, weightless(), box(test.half.X, test.half.Y, test.half.Z), fixed, destruct.Options{})
				for carve := 1; carve <= 1050; carve++ {
					pose := geom.Pose{Position: within(r, test.half).With(2, test.half.Z), Rotation: geom.QuatFromRotationVector(within(r, vec(0.2, 0.2, 3)))}
					start := time.Now()
					must(destruct.Carve(wall, hole, pose, nil))
					if took := time.Since(start); carve > 950 {
						late += took / 100
					} else if carve > 5 && carve <= 15 {
						early += took / 10
					}
				}
				parts += len(wall.Shape().Children())
			}
			b.ReportMetric(float64(early)/float64(b.N), "ns/10th")
			b.ReportMetric(float64(late)/float64(b.N), "ns/1000th")
			b.ReportMetric(float64(parts)/float64(b.N), "parts")
			b.ReportMetric(float64(late)/float64(early), "ratio")
		})
	}
}
