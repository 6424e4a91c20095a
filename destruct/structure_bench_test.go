package destruct_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
)

// rubbleStep is the mean step of the scene "rubble" on one thread, in nanoseconds, which the others are measured in.
var rubbleStep = sync.OnceValue(func() float64 {
	const steps = 600
	w := physics.NewWorld(&physics.WorldOptions{NoSleep: true, Threads: 1})
	testworlds.Rubble(w, 2000, 1)
	start := time.Now()
	for range steps {
		if err := w.Step(dt); err != nil {
			panic(err)
		}
	}
	return float64(time.Since(start)) / steps
})

func eachKind(b *testing.B, benchmark func(b *testing.B, oneBody bool)) {
	b.Run("bodies", func(b *testing.B) { benchmark(b, false) })
	b.Run("compound", func(b *testing.B) { benchmark(b, true) })
}

// BenchmarkStandingTown steps 100 houses, once each has been looked at.
func BenchmarkStandingTown(b *testing.B) {
	eachKind(b, func(b *testing.B, oneBody bool) {
		w, parts := earth(), houseParts(b)
		ground(w, vec(-10, -1, -10), vec(150, 0, 150))
		for i := range 100 {
			addHouse(b, w, parts, vec(float64(14*(i%10)), 0, float64(14*(i/10))), oneBody)
		}
		start := time.Now()
		run(b, w, 1)
		first := time.Since(start)
		run(b, w, 120)
		for b.Loop() {
			run(b, w, 1)
		}
		b.ReportMetric(float64(first)/1e6, "ms/first-step")
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rubbleStep(), "rubble-steps/op")
	})
}

// BenchmarkCutIn5000 makes a hole in a wall of 5,000 bricks, and takes the steps that find its new loads.
func BenchmarkCutIn5000(b *testing.B) {
	eachKind(b, func(b *testing.B, oneBody bool) {
		w, r := earth(), rand.New(rand.NewPCG(1, 1))
		addBrickWall(b, w, 100, 50, oneBody)
		run(b, w, 10)
		whole, steps := w.Save(nil), 0
		var took time.Duration
		for b.Loop() {
			start := time.Now()
			carveAll(w, vec(0.25, 0.25, 1), within(r, vec(18, 3, 0)).Add(vec(0, 4, 0)))
			for first := true; first || destruct.Unsettled(w); first = false {
				steps++
				run(b, w, 1)
			}
			took += time.Since(start)
			if err := w.Restore(whole); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(took)/float64(b.N), "ns/op")
		b.ReportMetric(float64(steps)/float64(b.N), "steps/op")
		b.ReportMetric(float64(took)/float64(b.N)/rubbleStep(), "rubble-steps/op")
	})
}

// BenchmarkCollapse brings a house down for five seconds, and reports its worst step. Each step counts by its quickest run.
func BenchmarkCollapse(b *testing.B) {
	eachKind(b, func(b *testing.B, oneBody bool) {
		parts, times := houseParts(b), slices.Repeat([]time.Duration{time.Hour}, 300)
		for b.Loop() {
			w := withHouse(b, parts, oneBody)
			run(b, w, 5)
			for step := range times {
				start := time.Now()
				if step == 0 {
					cutColumns(w, -3.8, 0, 3.8)
				}
				run(b, w, 1)
				times[step] = min(times[step], time.Since(start))
			}
		}
		b.ReportMetric(float64(slices.Max(times)), "ns/worst")
		b.ReportMetric(float64(slices.Max(times))/rubbleStep(), "rubble-steps/worst")
	})
}
