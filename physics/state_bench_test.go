package physics_test

import (
	"slices"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/physics"
)

func rubble(b *testing.B, count int) *stage {
	s := newStage(b, &physics.WorldOptions{NoSleep: true, Threads: 1})
	testworlds.Rubble(s.World, count, 1)
	return s
}

// BenchmarkLeanSave reports the size of a pile against its start, and of one step against the last. The pile must resume exactly.
func BenchmarkLeanSave(b *testing.B) {
	const bodies = 2000
	s, resumed := rubble(b, bodies), rubble(b, bodies)
	start, largest := s.Save(nil), 0
	for range 10 {
		s.run(1)
		largest = max(largest, len(must(s.Save(nil).MarshalDelta(start, nil))))
	}
	before := s.Save(nil)
	s.run(dt)
	now := s.Save(nil)
	var writing, reading float64
	for b.Loop() {
		var data []byte
		writing += timeOf(func() { data = must(now.MarshalDelta(start, nil)) })
		reading += timeOf(func() { must(physics.UnmarshalDelta(start, data, nil)) })
	}
	s.ok(resumed.Restore(must(physics.UnmarshalDelta(resumed.Save(nil), must(now.MarshalDelta(start, nil)), nil))))
	if !slices.Equal(hashes(resumed, 60), hashes(s, 60)) {
		b.Fatal("it drifts")
	}
	b.ReportMetric(float64(largest)/bodies, "B/body")
	b.ReportMetric(float64(len(must(now.MarshalDelta(before, nil))))/bodies, "B/body/step")
	b.ReportMetric(float64(len(must(now.MarshalBinary())))/bodies, "whole-B/body")
	b.ReportMetric(1e3*writing/float64(b.N), "ms-to-write")
	b.ReportMetric(1e3*reading/float64(b.N), "ms-to-read")
}

// BenchmarkSaveBesideAMillion reports what saving and restoring 200 moving bodies cost beside a million static ones, as a share of their cost alone.
func BenchmarkSaveBesideAMillion(b *testing.B) {
	stages, pebble := [2]*stage{rubble(b, 200), rubble(b, 200)}, cube(0.5)
	for i := range 1000000 {
		stages[0].fix(pebble, options{Position: vec(float64(100+i%1000), 0, float64(i/1000))})
	}
	var rings [2][8]*physics.Snapshot
	var saving, restoring [2]float64
	round := func() {
		for k, s := range stages {
			for i := range rings[k] {
				s.run(dt)
				saving[k] += timeOf(func() { rings[k][i] = s.Save(rings[k][i]) })
			}
			restoring[k] += timeOf(func() { s.ok(s.Restore(rings[k][4])) })
		}
	}
	for range 30 {
		round()
	}
	saving, restoring = [2]float64{}, [2]float64{}
	for b.Loop() {
		round()
	}
	b.ReportMetric(saving[0]/saving[1], "of-a-save-alone")
	b.ReportMetric(restoring[0]/restoring[1], "of-a-restore-alone")
	b.ReportMetric(1e6*saving[0]/float64(8*b.N), "µs/save")
}

// BenchmarkHash reports its cost as a share of one step of the same pile.
func BenchmarkHash(b *testing.B) {
	s := rubble(b, 2000)
	s.run(5)
	var hashing, stepping float64
	for b.Loop() {
		stepping += timeOf(func() { s.run(dt) })
		hashing += timeOf(func() { s.Hash() })
	}
	b.ReportMetric(hashing/stepping, "of-a-step")
}

// BenchmarkPrediction reports what rewinding a player by eight ticks, stepping it again and committing cost, as a share
// of one step of 2,000 rocks that are falling into a pile. The player walks on a ledge beside them, or is buried among them.
func BenchmarkPrediction(b *testing.B) {
	for _, place := range []struct {
		name string
		at   geom.Vec3
	}{{"beside", vec(0, 20, 18)}, {"among", vec(0, 0.5, 0)}} {
		b.Run(place.name, func(b *testing.B) {
			const ticks = 8
			var stepping, recording, predicting float64
			for b.Loop() {
				s := rubble(b, 2000)
				s.fix(box(9, 0.5, 2), options{Position: vec(0, 19.5, 18)})
				player, history := must(character.Add(s.World, &character.Options{Position: place.at})), physics.NewHistory(s.World, ticks)
				s.ok(player.Walk(xAxis))
				s.run(1, history.Record)
				for range 60 {
					stepping += timeOf(func() { s.run(dt) })
					recording += timeOf(history.Record)
					predicting += timeOf(func() {
						p := must(history.Rewind(s.Steps()-ticks, player.Body()))
						for !p.Done() {
							s.ok(p.Step(dt))
						}
						s.ok(p.Commit())
					})
				}
			}
			b.ReportMetric(predicting/stepping, "of-a-step")
			b.ReportMetric(recording/stepping, "record-of-a-step")
		})
	}
}
