package levelio_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/testkit/testfiles"
	"github.com/scree3d/scree/internal/testkit/testworlds"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// BenchmarkLateJoin reports the largest delta from the bare town, over ten seconds in which 768 stones fall on it and
// 32 players walk about. No body sleeps, and the client has none of their shapes.
func BenchmarkLateJoin(b *testing.B) {
	ok := func(_ any, err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	load := func() (*physics.World, *physics.Snapshot) {
		w := physics.NewWorld(&physics.WorldOptions{NoSleep: true, Threads: 1})
		ok(levelio.Load(b.Context(), w, testfiles.Path(b, "levels/town/town_model.gltf")))
		return w, w.Save(nil)
	}
	server, level := load()
	client, clientLevel := load()
	bounds, random, quarry := geom.EmptyBox(), rand.New(rand.NewPCG(1, 1)), physics.NewWorld(nil)
	for body := range server.Bodies() {
		bounds = bounds.Union(body.Bounds())
	}
	anywhere := func() geom.Vec3 {
		for {
			above := bounds.Min.Add(bounds.Size().Mul(geom.Vec3{X: random.Float64(), Y: 1.1, Z: random.Float64()}))
			if hit, found := server.Raycast(geom.Ray{Origin: above, Direction: geom.Vec3{Y: -1}}, math.Inf(1), nil); found {
				return hit.Point.Add(geom.Vec3{Y: 1})
			}
		}
	}
	testworlds.Rubble(quarry, 768, 1)
	for stone := range quarry.Bodies() {
		if stone.Motion() == physics.Dynamic {
			ok(server.Add(stone.Shape(), &physics.BodyOptions{Position: anywhere(), Rotation: stone.Pose().Rotation}))
		}
	}
	for range 32 {
		player, err := character.Add(server, &character.Options{Position: anywhere()})
		ok(nil, err)
		ok(nil, player.Walk(geom.Vec3{X: random.NormFloat64(), Z: random.NormFloat64()}))
	}

	var data []byte
	var err error
	largest := 0
	for range 10 {
		for range 60 {
			ok(nil, server.Step(1.0/60))
		}
		data, err = server.Save(nil).MarshalDelta(level, nil)
		ok(nil, err)
		largest = max(largest, len(data))
	}
	for b.Loop() {
		joined, err := physics.UnmarshalDelta(clientLevel, data, nil)
		ok(nil, err)
		ok(nil, client.Restore(joined))
	}
	for range 30 {
		ok(nil, server.Step(1.0/60))
		ok(nil, client.Step(1.0/60))
	}
	if d, differ := physics.Diff(server.Save(nil), client.Save(nil)); differ {
		b.Fatal(d)
	}
	known := &physics.SnapshotOptions{Library: &shape.Library{}}
	for stone := range quarry.Bodies() {
		known.Library.Add(stone.Shape())
	}
	data, err = server.Save(nil).MarshalDelta(level, known)
	ok(nil, err)
	b.ReportMetric(float64(len(data))/1e3, "kB-with-baked-stones")
	whole, err := server.Save(nil).MarshalBinary()
	ok(nil, err)
	b.ReportMetric(float64(largest)/1e3, "kB")
	b.ReportMetric(float64(len(whole))/1e3, "whole-kB")
}
