package stream_test

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/stream"
	"github.com/scree3d/scree/vehicle"
)

var recordTo = flag.String("record", "", "write a recording of this version of the stream to a file")

func record() (r recording) {
	w := physics.NewWorld(nil)
	must(w.Add(must(shape.Box(vec(50, 1, 50))), &physics.BodyOptions{Name: "floor", Motion: physics.Static, Position: vec(0, -1, 0)}))
	walker := must(character.Add(w, &character.Options{Name: "walker"}))
	check(addCar(w, vec(-5, 0.7, 0)).Drive(vehicle.Controls{Throttle: 1}))
	wall := must(w.Add(must(shape.Box(vec(2, 1, 0.1))), &physics.BodyOptions{Name: "wall", Motion: physics.Static, Position: vec(0, 1, -5)}))
	check(destruct.Add(wall, nil))
	swing := must(w.Add(crate, &physics.BodyOptions{Name: "swing", Position: vec(10, 6, 0)}))
	must(w.Join(physics.Ball, physics.Body{}, swing, &physics.JointOptions{Anchor: vec(8, 6, 0)}))

	server, up, down := must(stream.NewServer(w, nil)), wire{delay: 3}, wire{delay: 3}
	peer, welcome, err := server.Join()
	check(err)
	r.Welcome, r.Bodies = welcome, map[string][3]float64{}
	client := must(stream.Join(physics.NewWorld(nil), welcome, nil))
	var passing physics.Body
	for step := range 41 {
		tick := recordedTick{Packets: [][]byte{}, Input: []byte{2}}
		down.tick(func(packet []byte) {
			tick.Packets = append(tick.Packets, packet)
			check(client.Receive(packet))
		})
		for range must(client.Predict(tick.Input)) {
			check(client.Step())
		}
		tick.Reply = client.AppendPacket(nil)
		r.Ticks = append(r.Ticks, tick)
		up.send(tick.Reply)
		up.tick(func(reply []byte) { check(peer.Receive(reply)) })
		for _, input := range peer.Inputs() {
			check(walker.Walk(vec(float64(input[0]), 0, 0)))
		}
		switch step {
		case 6:
			passing = must(w.Add(stone, &physics.BodyOptions{Position: vec(0, 5, 5)}))
			check(peer.Send([]byte("hello")))
		case 12:
			must(destruct.Carve(wall, crate, geom.Pose{Position: vec(1, 1, -5)}, &destruct.CarveOptions{Pieces: 1}))
		case 20:
			check(w.Remove(passing))
		}
		if check(w.Step(dt)); step%2 == 0 || step > 37 {
			continue
		}
		check(server.Record())
		down.send(must(peer.AppendPacket(nil, &stream.View{Own: []physics.Body{walker.Body()}})))
		clear(r.Bodies)
		for b := range w.Bodies() {
			at := b.Pose().Position
			r.Bodies[b.Name()] = [3]float64{at.X, at.Y, at.Z}
		}
	}
	return r
}

func TestAFreshRecordingPlays(t *testing.T) {
	r := record()
	if r.play(t); *recordTo != "" {
		check(os.WriteFile(*recordTo, must(json.Marshal(r)), 0o644))
	}
}
