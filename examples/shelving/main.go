// Shelving has an arm pick up a block, carry it round a post and stand it on a shelf. It plans each
// move, and follows it in a world with the arm's own servos, so the block is held by friction alone.
//
//	go run ./examples/shelving -o shelving.glb
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/robot"
)

func main() {
	log.SetFlags(0)
	output, seed := flag.String("o", "shelving.glb", "where to write the replay"), flag.Uint64("seed", 0, "the planner's seed")
	flag.Parse()
	c, err := newCell(context.Background(), *seed)
	if err == nil {
		err = shelve(context.Background(), c)
	}
	if err == nil {
		err = c.recorder.WriteFile(*output)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("after %.1f s the block stands at %.3f; the replay is %s\n", c.time(), c.block.Pose().Position, *output)
}

// place is where the block's middle is to end.
var place = geom.Vec3{Y: 0.3, Z: -0.52}

// grasp returns the pose of the tool that holds an upright block near its top, facing a way and looking a little down.
func grasp(block geom.Vec3, heading float64) geom.Pose {
	forwards := geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, math.Pi/2+0.5) // in the URDF's axes
	return geom.Pose{Position: block.Add(geom.Vec3{Y: 0.015}), Rotation: geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, heading).Mul(robot.Upright).Mul(forwards)}
}

func shifted(pose geom.Pose, by geom.Vec3) geom.Pose {
	pose.Position = pose.Position.Add(by)
	return pose
}

func shelve(ctx context.Context, c *cell) error {
	pick, put := grasp(c.block.Pose().Position, 0), grasp(place.Add(geom.Vec3{Y: 0.002}), math.Pi/2)
	above := geom.Vec3{Y: 0.04}
	for _, step := range []func() error{
		func() error { return c.travel(ctx, shifted(pick, geom.Vec3{X: -0.06, Y: 0.04})) },
		func() error { return c.slide(pick) },
		func() error { return c.grip(true) },
		func() error { return c.slide(shifted(pick, above)) },
		func() error { return c.travel(ctx, shifted(put, above)) },
		func() error { return c.slide(put) },
		func() error { return c.grip(false) },
		func() error { return c.slide(shifted(put, geom.Vec3{Y: 0.04, Z: 0.1})) },
	} {
		if err := step(); err != nil {
			return fmt.Errorf("at %.2f s: %w", c.time(), err)
		}
	}
	return nil
}
