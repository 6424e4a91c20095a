package character_test

import (
	"testing"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func TestACharacterClimbsOneWayShelvesByJumping(t *testing.T) {
	sheet := &mesh.Mesh{Vertices: []geom.Vec3{vec(-2, 0, -2), vec(-2, 0, 2), vec(2, 0, 2), vec(2, 0, -2)}, Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}}}
	slab := must(must(shape.Box(vec(2, 0.05, 2))).Moved(geom.Pose{Position: vec(0, -0.05, 0)}))
	for _, shelf := range []*shape.Shape{slab, must(shape.Mesh(sheet, nil))} {
		// The shelves are one body, and closer together than the character is tall.
		var shelves []shape.Child
		for i := range 4 {
			shelves = append(shelves, shape.Child{Shape: shelf, Pose: geom.Pose{Position: vec(4, float64(i+1), 0)}})
		}
		w, c := onFloor(nil)
		platform := must(w.Add(must(shape.Compound(shelves)), &physics.BodyOptions{Motion: physics.Static, OneWay: vec(0, 1, 0)}))
		check(c.Walk(vec(2, 0, 0)))
		run(w, 120)
		check(c.Walk(geom.Vec3{}))
		run(w, 30)
		near(t, "the walk in under the shelves", c.Position().Dist(vec(4, 0, 0)), 0, 0.05)
		for floor := range 3 {
			check(c.Jump(5)) // 1.27 m
			run(w, 90)
			near(t, "the height after a jump", c.Position().Y, float64(floor+1), 0.02)
		}
		check(c.Jump(3.5)) // 0.62 m
		run(w, 90)
		if ground, ok := c.Ground(); !ok || ground.Body != platform {
			t.Errorf("a short jump ends at %v, off the shelves", c.Position())
		}
		near(t, "the height after a short jump", c.Position().Y, 3, 0.02)
		check(w.Ignore(c.Body(), platform, true))
		run(w, 20)
		check(w.Ignore(c.Body(), platform, false))
		run(w, 60)
		near(t, "the height after dropping through", c.Position().Y, 2, 0.02)
	}
}

func TestAOneWayGateLetsACharacterOutAndNotBack(t *testing.T) {
	w, c := onFloor(nil)
	box(w, vec(0.05, 2, 2), physics.BodyOptions{Motion: physics.Static, Position: vec(1, 2, 0), OneWay: vec(1, 0, 0)})
	check(c.Walk(vec(2, 0, 0)))
	run(w, 90)
	near(t, "the way out", c.Position().X, 3, 0.15)
	check(c.Walk(vec(-2, 0, 0)))
	run(w, 120)
	near(t, "the way back", c.Position().X, 1.05+c.Options().Radius, 0.02)
}
