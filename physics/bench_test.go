package physics_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/scree3d/scree/internal/base/kernel"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
)

var largeScenes = []struct {
	name  string
	steps int
	build func(*physics.World)
}{
	{"pyramid", 600, func(w *physics.World) { testworlds.Pyramid(w, 15) }},
	{"rubble", 600, func(w *physics.World) { testworlds.Rubble(w, 2000, 1) }},
	{"ragdolls", 600, func(w *physics.World) { testworlds.Ragdolls(w, 100, 1) }},
	{"twenty", 600, func(w *physics.World) { testworlds.Rubble(w, 20, 1) }},
	{"drum", 480, func(w *physics.World) { testworlds.Drum(w, 14, 1) }},
	{"handful", 6000, func(w *physics.World) { testworlds.Handful(w, 1) }},
	{"timber", 600, func(w *physics.World) { testworlds.Timber(w, 1) }},
	{"furniture", 480, func(w *physics.World) { testworlds.Furniture(w, 600, 1) }},
	{"slide", 480, func(w *physics.World) { testworlds.Slide(w, 12, 1) }},
	{"net", 300, func(w *physics.World) { testworlds.Net(w, 70) }},
}

// BenchmarkScene runs each scene from its start, and reports the mean step by phase, and its worst spike.
func BenchmarkScene(b *testing.B) {
	for _, scene := range largeScenes {
		for _, threads := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/threads=%d", scene.name, threads), func(b *testing.B) {
				var broad, narrow, solve, integrate time.Duration
				var times []time.Duration
				for b.Loop() {
					b.StopTimer()
					s := newStage(b, &physics.WorldOptions{NoSleep: true, Threads: threads})
					scene.build(s.World)
					b.StartTimer()
					times = times[:0]
					s.run(float64(scene.steps)*dt, func() {
						p := s.Profile()
						times = append(times, p.Total)
						broad, narrow, solve, integrate = broad+p.Broad, narrow+p.Narrow, solve+p.Solve, integrate+p.Integrate
					})
				}
				for name, sum := range map[string]time.Duration{"broad": broad, "narrow": narrow, "solve": solve, "integrate": integrate} {
					b.ReportMetric(sum.Seconds()*1e6/float64(b.N*scene.steps), name+"-µs/step")
				}
				b.ReportMetric(worstSpike(times), "worst-step/mean")
			})
		}
	}
}

// worstSpike returns the most that a step took over the mean of the 60 round it. The first step also finds every pair.
func worstSpike(times []time.Duration) (worst float64) {
	for i := 1; i < len(times); i++ {
		var sum time.Duration
		for _, each := range times[min(max(i-30, 0), len(times)-60):][:60] {
			sum += each
		}
		worst = max(worst, 60*times[i].Seconds()/sum.Seconds())
	}
	return worst
}

func timeOf(f func()) float64 {
	start := time.Now()
	f()
	return time.Since(start).Seconds()
}

// inTurn runs two worlds half a second at a time, so that both meet the same noise, and returns
// the first one's time over the second's.
func inTurn(first, second *stage, steps int) float64 {
	var times [2]float64
	for range steps / 30 {
		times[0] += timeOf(func() { first.run(30 * dt) })
		times[1] += timeOf(func() { second.run(30 * dt) })
	}
	return times[0] / times[1]
}

// BenchmarkAVX512 reports the time with it over that with AVX2 alone.
func BenchmarkAVX512(b *testing.B) {
	if !kernel.AVX512 {
		b.Skip("this machine or build has no AVX-512")
	}
	for _, scene := range largeScenes {
		b.Run(scene.name, func(b *testing.B) {
			var with, without float64
			for b.Loop() {
				options := &physics.WorldOptions{NoSleep: true, Threads: 1}
				wide, plain := newStage(b, options), newStage(b, options)
				scene.build(wide.World)
				scene.build(plain.World)
				for range scene.steps / 30 {
					kernel.AVX512 = false
					without += timeOf(func() { plain.run(30 * dt) })
					kernel.AVX512 = true
					with += timeOf(func() { wide.run(30 * dt) })
				}
				if wide.Hash() != plain.Hash() {
					b.Fatal("the bits differ")
				}
			}
			b.ReportMetric(with/without, "of-AVX2")
		})
	}
}

// BenchmarkTwoThreads reports how many times as fast as one they are.
func BenchmarkTwoThreads(b *testing.B) {
	for _, scene := range largeScenes {
		b.Run(scene.name, func(b *testing.B) {
			gain := 0.0
			for b.Loop() {
				one, two := newStage(b, &physics.WorldOptions{NoSleep: true, Threads: 1}), newStage(b, &physics.WorldOptions{NoSleep: true, Threads: 2})
				scene.build(one.World)
				scene.build(two.World)
				gain += inTurn(one, two, scene.steps)
			}
			b.ReportMetric(gain/float64(b.N), "times-as-fast")
		})
	}
}

// BenchmarkTenfoldPile reports what a body of a pile of 20,000 costs beside one of 2,000.
func BenchmarkTenfoldPile(b *testing.B) {
	ratio := 0.0
	for b.Loop() {
		options := &physics.WorldOptions{NoSleep: true, Threads: 1}
		large, small := newStage(b, options), newStage(b, options)
		testworlds.Rubble(large.World, 20000, 1)
		testworlds.Rubble(small.World, 2000, 1)
		ratio += inTurn(large, small, 300) / 10
	}
	b.ReportMetric(ratio/float64(b.N), "times-a-body")
}

// BenchmarkSaveAndRestore reports their cost as a share of one step of the same pile.
func BenchmarkSaveAndRestore(b *testing.B) {
	s := newStage(b, &physics.WorldOptions{NoSleep: true, Threads: 1})
	testworlds.Rubble(s.World, 2000, 1)
	s.run(5)
	saved := s.Save(nil)
	var copying, stepping float64
	for b.Loop() {
		stepping += timeOf(func() { s.run(dt) })
		copying += timeOf(func() { s.ok(s.Restore(s.Save(saved))) })
		s.run(dt) // a step after a restore has more to do
	}
	b.ReportMetric(copying/stepping, "of-a-step")
}

// BenchmarkSleepingBodies reports the cost of 10,000 as a share of their cost awake.
func BenchmarkSleepingBodies(b *testing.B) {
	stacks := func(noSleep bool) *stage {
		s := newStage(b, &physics.WorldOptions{NoSleep: noSleep, Threads: 1})
		s.floor()
		for i := range 10000 {
			s.add(cube(1), options{Position: vec(float64(i/4%50)*1.5-37, float64(i%4)+0.5, float64(i/200)*1.5-37)})
		}
		s.run(2)
		return s
	}
	awake, asleep := stacks(true), stacks(false)
	var busy, idle float64
	for b.Loop() {
		busy += timeOf(func() { awake.run(dt) })
		idle += timeOf(func() { asleep.run(dt) })
	}
	b.ReportMetric(100*idle/busy, "%-of-awake")
}

// BenchmarkManyWorlds steps a hundred worlds on a goroutine each, and reports the
// time with the default threads as a share of that with one thread a world.
func BenchmarkManyWorlds(b *testing.B) {
	run := func(threads int) float64 {
		stages := make([]*stage, 100)
		for i := range stages {
			stages[i] = newStage(b, &physics.WorldOptions{NoSleep: true, Threads: threads})
			testworlds.Rubble(stages[i].World, 150, uint64(i))
		}
		runtime.GC()
		return timeOf(func() { together(stages, func(s *stage) { s.run(2) }) })
	}
	var shared, alone float64
	for b.Loop() {
		shared, alone = shared+run(0), alone+run(1)
	}
	b.ReportMetric(shared/alone, "of-one-thread-each")
}
