package stream_test

import (
	"fmt"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/stream"
)

// load returns a world with the level in it, and a snapshot of just that.
func load(baked []byte) (*physics.World, *physics.Snapshot) {
	world := physics.NewWorld(nil)
	must(must(level.Unmarshal(baked)).AddTo(world, nil))
	return world, world.Save(nil)
}

// steer is the game's rules. An input is one byte: the speed to walk at.
func steer(body physics.Body, input []byte) {
	if walker, ok := character.Of(body); ok && len(input) == 1 {
		check(walker.Walk(geom.Vec3{X: float64(min(input[0], 5))}))
	}
}

// A server and a client, with a tenth of a second between them each way. The player sees itself move at once.
func Example() {
	floor := level.Body{Shape: shape.Must(shape.Box(geom.Vec3{X: 50, Y: 1, Z: 50})), Options: physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{Y: -1}}}
	baked := must((&level.Level{Bodies: []level.Body{floor}}).MarshalBinary())
	toServer, toClient := wire{delay: 7}, wire{delay: 6}

	world, base := load(baked)
	server := must(stream.NewServer(world, &stream.ServerOptions{Base: base}))

	player := must(character.Add(world, &character.Options{Name: "ada"})).Body()
	peer, welcome, err := server.Join()
	check(err)

	mirror, sameBase := load(baked)
	client := must(stream.Join(mirror, welcome, &stream.ClientOptions{Base: sameBase}))

	serverTick := func() {
		toServer.tick(func(packet []byte) { check(peer.Receive(packet)) })
		for _, input := range peer.Inputs() {
			steer(player, input)
		}
		check(world.Step(1.0 / 60))
		if world.Steps()%2 == 0 {
			check(server.Record())
			view := stream.View{Center: player.Pose().Position, Radius: 100, Own: []physics.Body{player}}
			toClient.send(must(peer.AppendPacket(nil, &view)))
		}
	}

	clientTick := func(pressed []byte) {
		toClient.tick(func(packet []byte) { check(client.Receive(packet)) })
		for _, input := range must(client.Predict(pressed)) {
			for _, own := range client.Own() {
				body, _ := client.Predicted().Body(own.ID())
				steer(body, input)
			}
			check(client.Step())
		}
		toServer.send(client.AppendPacket(nil))
	}

	draw := func(share float64) {
		for _, drawn := range client.AppendDrawn(nil, share) {
			fmt.Printf("%s is drawn at %.2f", drawn.Body.Name(), drawn.Pose.Position.X)
		}
	}

	for _, speed := range []byte{0, 3, 0} {
		for range 60 {
			clientTick([]byte{speed})
			serverTick()
		}
		draw(1)
		fmt.Printf(", and the server has her at %.2f\n", player.Pose().Position.X)
	}
	// Output:
	// ada is drawn at 0.00, and the server has her at 0.00
	// ada is drawn at 3.00, and the server has her at 2.70
	// ada is drawn at 3.00, and the server has her at 3.00
}
