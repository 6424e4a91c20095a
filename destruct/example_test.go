package destruct_test

import (
	"fmt"
	"log"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func Example() {
	world := physics.NewWorld(nil)
	glass := shape.Must(shape.Box(geom.Vec3{X: 1, Y: 1, Z: 0.005}))
	pane, _ := world.Add(glass, &physics.BodyOptions{Name: "pane", Motion: physics.Static})
	if err := destruct.Add(pane, &destruct.Options{Impulse: 20, Pieces: 12}); err != nil {
		log.Fatal(err)
	}
	rock, _ := world.Add(shape.Must(shape.Sphere(0.1)), &physics.BodyOptions{
		Name: "rock", Mass: 5, Position: geom.Vec3{Z: -1}, Velocity: geom.Vec3{Z: 12},
	})
	for len(destruct.Events(world)) == 0 {
		if err := world.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
	event := destruct.Events(world)[0]
	fmt.Println(event.By.Name(), "knocked", len(event.Fragments), "shards out of", event.Parent.Name())
	fmt.Printf("and goes on at %.1f m/s\n", rock.Velocity().Z)
	// Output:
	// rock knocked 12 shards out of pane
	// and goes on at 8.0 m/s
}

func ExampleCarve() {
	world := physics.NewWorld(nil)
	stone := shape.Must(shape.Box(geom.Vec3{X: 0.5, Y: 2, Z: 0.5}))
	pillar, _ := world.Add(stone, &physics.BodyOptions{Name: "pillar", Motion: physics.Static})
	foot := geom.Box{Min: geom.Vec3{X: -1, Y: -2, Z: -1}, Max: geom.Vec3{X: 1, Y: -2, Z: 1}}
	if err := destruct.Add(pillar, &destruct.Options{Anchors: []geom.Box{foot}}); err != nil {
		log.Fatal(err)
	}
	saw := shape.Must(shape.Box(geom.Vec3{X: 1, Y: 0.125, Z: 1}))
	event, err := destruct.Carve(pillar, saw, geom.Pose{Position: geom.Vec3{Y: -1}}, &destruct.CarveOptions{Discard: true})
	if err != nil {
		log.Fatal(err)
	}
	top := event.Fragments[0]
	fmt.Printf("%s, %.0f kg, falls; %.0f kg went to dust\n", top.Name(), top.Mass(), event.Chips.Mass)
	// Output: pillar/0, 2875 kg, falls; 250 kg went to dust
}

func ExampleReplay() {
	newWorld := func() (*physics.World, physics.Body) {
		world := physics.NewWorld(nil)
		crate, _ := world.Add(shape.Must(shape.Box(geom.Vec3{X: 1, Y: 1, Z: 1})), nil)
		if err := destruct.Add(crate, &destruct.Options{Pieces: 40}); err != nil {
			log.Fatal(err)
		}
		return world, crate
	}
	server, crate := newWorld()
	client, _ := newWorld()

	event, err := destruct.Shatter(crate, geom.Vec3{X: 1})
	if err != nil {
		log.Fatal(err)
	}
	packet, _ := event.Cut.MarshalBinary()

	var cut destruct.Cut
	if err := cut.UnmarshalBinary(packet); err != nil {
		log.Fatal(err)
	}
	if _, err := destruct.Replay(client, cut); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(packet), "bytes,", client.BodyCount(), "bodies, the same:", client.Hash() == server.Hash())
	// Output: 43 bytes, 40 bodies, the same: true
}
