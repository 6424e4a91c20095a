package soft_test

import (
	"fmt"
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/soft"
)

// drape is a 2 m square, pinned at two corners, that falls over a ball.
func drape(count int, options soft.Options) *physics.World {
	w := wakefulWorld(v(0, -g, 0))
	fixed(w, must(shape.Sphere(0.5)), v(0, 0.8, 0.1))
	options.Position, options.Pins = v(0, 1.5, 0), []int32{0, int32(count - 1)}
	must(soft.Add(w, drapery(count), &options))
	return w
}

func drapery(count int) *soft.Model {
	return must(soft.Cloth(geom.Vec2{X: 2, Y: 2}, count, count, &soft.Material{Mass: 1, Stretch: 5000, Shear: 500, Bend: 5}))
}

// timeSteps times steps from the world's present state, going back to it after every run of them.
func timeSteps(b *testing.B, w *physics.World, steps int) {
	start := w.Save(nil)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i%steps == steps-1 {
			check(b, w.Restore(start))
		}
		check(b, w.Step(frame))
	}
}

func BenchmarkDrape(b *testing.B) {
	for _, c := range []struct {
		name         string
		count, steps int
		options      soft.Options
	}{
		{"xpbd", 64, 600, soft.Options{}},
		{"coarse", 20, 120, soft.Options{}},
		{"wind", 64, 120, soft.Options{Wind: v(3, 0, 1)}},
		{"selfCollision", 32, 120, soft.Options{SelfCollision: true}},
		{"implicit", 16, 120, soft.Options{Solver: soft.Implicit}},
	} {
		b.Run(fmt.Sprintf("%s/%d", c.name, c.count), func(b *testing.B) {
			timeSteps(b, drape(c.count, c.options), c.steps)
		})
	}
}

// Each size has ten times the points of the last.
func BenchmarkSubstepByPoints(b *testing.B) {
	for _, count := range []int{20, 64, 202} {
		b.Run(fmt.Sprint(count*count), func(b *testing.B) {
			const substeps = 24
			w := wakefulWorld(v(0, -g, 0))
			must(soft.Add(w, drapery(count), &soft.Options{Substeps: substeps, Pins: []int32{0, int32(count - 1)}}))
			run(b, w, 0.1, frame)
			timeSteps(b, w, 30)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*substeps*count*count), "ns/point/substep")
		})
	}
}

func BenchmarkStiffRope(b *testing.B) {
	for _, count := range []int{20, 200} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			w := wakefulWorld(v(0, -g, 0))
			model := must(soft.Rope(v(0, 0, 0), v(1, -2, 0), count, &soft.Material{Mass: 0.2, Stretch: 1e6}))
			model.Masses[count-1] += 10
			must(soft.Add(w, model, &soft.Options{Pins: []int32{0}}))
			timeSteps(b, w, 120)
		})
	}
}

func BenchmarkOnTheFloor(b *testing.B) {
	for name, model := range map[string]*soft.Model{"jelly": jelly(1, 0.1), "cloth": sheet(2, 64)} {
		b.Run(name, func(b *testing.B) {
			w := wakefulWorld(v(0, -g, 0))
			addFloor(w)
			must(soft.Add(w, model, &soft.Options{Position: v(0, 0.1, 0)}))
			timeSteps(b, w, 60)
		})
	}
}
