package physics_test

import (
	"fmt"
	"log"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func advance(world *physics.World, steps int) {
	for range steps {
		if err := world.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
}

// crateOverFloor returns a world in which a 1 m crate is about to fall 2 m.
func crateOverFloor() (*physics.World, physics.Body) {
	world := physics.NewWorld(nil)
	must(world.Add(shape.Must(shape.Box(geom.Vec3{X: 10, Y: 1, Z: 10})), &physics.BodyOptions{Name: "floor", Motion: physics.Static, Position: geom.Vec3{Y: -1}}))
	return world, must(world.Add(shape.Must(shape.Box(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})), &physics.BodyOptions{Name: "crate", Position: geom.Vec3{Y: 2.5}}))
}

func Example() {
	world := physics.NewWorld(nil)
	floor, ball := shape.Must(shape.Box(geom.Vec3{X: 10, Y: 1, Z: 10})), shape.Must(shape.Sphere(0.5))
	if _, err := world.Add(floor, &physics.BodyOptions{Motion: physics.Static, Position: geom.Vec3{Y: -1}}); err != nil {
		log.Fatal(err)
	}
	body, err := world.Add(ball, &physics.BodyOptions{Position: geom.Vec3{Y: 2}, Restitution: 0.3})
	if err != nil {
		log.Fatal(err)
	}
	for range 180 {
		if err := world.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.0f kg at height %.2f, awake: %v\n", body.Mass(), body.Pose().Position.Y, body.Awake())
	// Output: 524 kg at height 0.50, awake: false
}

func ExampleWorld_Events() {
	world, _ := crateOverFloor()
	for range 120 {
		advance(world, 1)
		for _, hit := range world.Events().Hits {
			fmt.Printf("%s hit %s at %.0f m/s\n", hit.B.Name(), hit.A.Name(), hit.Speed)
		}
		for _, body := range world.Events().Slept {
			fmt.Println(body.Name(), "fell asleep")
		}
	}
	// Output:
	// crate hit floor at 6 m/s
	// crate fell asleep
}

func ExampleWorld_Join() {
	world := physics.NewWorld(nil)
	door := must(world.Add(shape.Must(shape.Box(geom.Vec3{X: 0.5, Y: 1, Z: 0.02})), &physics.BodyOptions{Position: geom.Vec3{X: 0.5}}))
	hinge := must(world.Join(physics.Hinge, physics.Body{}, door, &physics.JointOptions{
		Axis: geom.Vec3{Y: 1}, Limits: &physics.Range{High: math.Pi / 2}, Motor: &physics.Motor{Speed: 1, MaxForce: new(100.0)},
	}))
	advance(world, 180)
	fmt.Printf("open by %.0f degrees, bearing %.0f N\n", hinge.Position()*180/math.Pi, hinge.Force().Y)
	// Output: open by 90 degrees, bearing 785 N
}

func ExampleWorld_Raycast() {
	world, crate := crateOverFloor()
	down := geom.Ray{Origin: geom.Vec3{Y: 10}, Direction: geom.Vec3{Y: -1}}
	for _, filter := range []*physics.Filter{nil, {Ignore: []physics.Body{crate}}} {
		if hit, ok := world.Raycast(down, 100, filter); ok {
			fmt.Printf("%s after %.1f m\n", hit.Body.Name(), hit.T)
		}
	}
	// Output:
	// crate after 7.0 m
	// floor after 10.0 m
}

func ExampleWorld_Sweep() {
	world, _ := crateOverFloor()
	if hit, ok := world.Sweep(shape.Must(shape.Sphere(0.5)), geom.Pose{Position: geom.Vec3{X: -5, Y: 2.5}}, geom.Vec3{X: 10}, nil); ok {
		fmt.Printf("%s, %.0f%% of the way\n", hit.Body.Name(), 100*hit.T)
	}
	// Output: crate, 40% of the way
}

func ExampleWorld_Restore() {
	world, _ := crateOverFloor()
	saved := world.Save(nil)
	advance(world, 60)
	first := world.Hash()
	if err := world.Restore(saved); err != nil {
		log.Fatal(err)
	}
	advance(world, 60)
	fmt.Println(world.Hash() == first)
	// Output: true
}

// A player who joins late needs only the bytes of a snapshot, which hold the shapes too.
func ExampleUnmarshalSnapshot() {
	server, crate := crateOverFloor()
	advance(server, 30)
	data := must(server.Save(nil).MarshalBinary())

	client := physics.NewWorld(nil)
	if err := client.Restore(must(physics.UnmarshalSnapshot(data, nil))); err != nil {
		log.Fatal(err)
	}
	advance(server, 60)
	advance(client, 60)
	twin, _ := client.Body(crate.ID())
	fmt.Println(twin.Name(), twin.Pose() == crate.Pose())
	// Output: crate true
}
