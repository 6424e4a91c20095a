package demos

import (
	"context"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/shape"
)

func tower(context.Context) (stage.Stage, error) {
	children, wall := []shape.Child{{Shape: box(1.8, 0.15, 1.8), Pose: geom.Pose{Position: vec(0, 16.15, 0)}}}, box(1.35, 2, 0.15)
	for i := range 16 {
		facing := turn(yAxis, math.Pi/2*float64(i%4))
		children = append(children, shape.Child{Shape: wall, Pose: geom.Pose{Position: facing.Rotate(vec(0.15, along(2, 4, i/4), 1.35)), Rotation: facing}})
	}
	walls, masonry := must(shape.Compound(children)), destruct.Brick()
	masonry.Tension, masonry.Shear = new(1e6), new(1.2e6)
	return simulation(func(s *set) {
		s.View = stage.View{Bounds: region(vec(-4, 0, -4), vec(12, 17, 4)), From: vec(0.3, 0.25, 1), Tools: []stage.Tool{stage.Carve, stage.Drag, stage.Throw}}
		s.Looks["tower"] = plain(stage.Clay)
		s.build("tower", walls, geom.Vec3{}, 1900, &destruct.Options{Strength: masonry})
		s.BeforeStep = func(*stage.Steering) error {
			for i := range 2 {
				if s.reached(along(1, 0.5, i)) {
					must(destruct.Explode(s.World, vec(1.9, 1.3, along(1.3, -2.6, i)), &destruct.Blast{Radius: 4, Impulse: 4000}))
				}
			}
			return nil
		}
		s.Decorate = s.reportStress
	})
}
