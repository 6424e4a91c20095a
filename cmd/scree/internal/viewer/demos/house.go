package demos

import (
	"context"
	"fmt"
	"math"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/live"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

func house(context.Context) (stage.Stage, error) {
	concrete, timber := destruct.Options{Strength: destruct.Concrete()}, destruct.Options{Strength: destruct.Wood()}
	blockwork := destruct.Options{Strength: destruct.Brick()}
	blockwork.Strength.Tension, blockwork.Strength.Shear = new(1e6), new(1.2e6)
	across := geom.Pose{Rotation: turn(yAxis, math.Pi/2)}
	gable := must(profile(0.1, -2.8, 0, 2.8, 0, 2.8, 2.5, 0, 4.1, -2.8, 2.5).Moved(across))
	return simulation(func(s *set) {
		s.View = stage.View{Bounds: region(vec(-6, 0, -4), vec(6, 7.5, 7)), From: vec(0.9, 0.35, 1), Tools: []stage.Tool{stage.Carve, stage.Drag, stage.Throw}}
		s.Looks["column"], s.Looks["slab"], s.Looks["wall"], s.Looks["roof"] = plain(stage.Chalk), plain(stage.Chalk), plain(stage.Ochre), plain(stage.Clay)
		s.build("slab", box(4, 0.15, 3), vec(0, 2.95, 0), 2400, &concrete)
		for _, side := range []float64{-1, 1} {
			for _, place := range []float64{-1, 0, 1} {
				s.build("column", box(0.2, 1.4, 0.2), vec(3.8*place, 1.4, 2.8*side), 2400, &concrete)
				s.build("wall", box(0.7, 0.6, 0.1), vec(3.3*place, 4.6, 2.9*side), 1900, &blockwork)
			}
			s.build("wall", box(4, 0.45, 0.1), vec(0, 3.55, 2.9*side), 1900, &blockwork)
			s.build("slab", box(4, 0.2, 0.1), vec(0, 5.4, 2.9*side), 2400, &concrete)
			s.build("wall", gable, vec(3.9*side, 3.1, 0), 1900, &blockwork)
			slope := profile(4.2, 2.8*side, 0, 3.2*side, 0, 0, 1.83, 0, 1.6)
			s.build("roof", must(slope.Moved(across)), vec(0, 5.6, 0), 500, &timber)
		}

		s.BeforeStep = func(*stage.Steering) error {
			for i, time := range []float64{3, 1, 3.2} {
				if s.reached(time) {
					must(destruct.Explode(s.World, vec(along(3.8, -3.8, i), 1.1, 2.4), &destruct.Blast{Radius: 1.6, Impulse: 50000}))
				}
			}
			return nil
		}
		s.Decorate = s.reportStress
	})
}

// build adds a static body that bears its loads.
func (s *set) build(name string, form *shape.Shape, at geom.Vec3, density float64, options *destruct.Options) {
	body := s.add(form, &physics.BodyOptions{Name: name, Motion: physics.Static, Position: at, Density: density})
	check(destruct.Add(body, options))
}

// reportStress says how near what still stands is to failing, and how much has fallen.
func (s *set) reportStress(p *stage.Picture, _ live.Poser) {
	var loads []destruct.Load
	var worst, fallen float64
	for body := range s.World.Bodies() {
		if body.Motion() == physics.Static {
			loads = destruct.AppendLoads(loads, body)
		} else if destruct.Breakable(body) {
			fallen += body.Mass()
		}
	}
	for _, load := range loads {
		worst = max(worst, load.Usage)
	}
	p.Report("Structure", "Strength used", fmt.Sprintf("%.0f %%", 100*worst))
	p.Report("Structure", "Loose", fmt.Sprintf("%.1f t", fallen/1000))
}
