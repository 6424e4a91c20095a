package live

import (
	"strings"

	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/scene"
	"github.com/scree3d/scree/soft"
)

// FromScene returns the stage of a scene file, which can be downloaded under a name.
func FromScene(name string, s *scene.Scene, outputs ...stage.Output) (*Sim, error) {
	scenery, walk := s.Scenery(), stage.Switch("Walk", false)
	walk.Hidden = len(s.Description().Levels) == 0
	return New(func() (*Setup, error) {
		w, err := s.NewWorld()
		if err != nil {
			return nil, err
		}
		setup := &Setup{World: w, Name: name, Scene: s, Outputs: outputs, scenery: scenery, Timestep: s.Timestep(), Skins: s.Skins(w), Looks: map[string]stage.Look{}}
		for body := range w.Bodies() {
			look := stage.Look{Color: stage.Sky}
			color, given := s.Color(body.Name())
			if given {
				look.Color = stage.FromLinear(color[0], color[1], color[2])
			}
			if body.Options().Sensor {
				look.Style, given = stage.Glass, true
			}
			if given {
				setup.Looks[body.Name()] = look
			}
		}
		for body := range soft.All(w) {
			if color, given := s.SoftColor(body.Name()); given {
				setup.Looks[body.Name()] = stage.Look{Color: stage.FromLinear(color[0], color[1], color[2])}
			}
		}
		if !walk.Hidden {
			setup.still = sceneryBounds(s, w)
		}
		surface := &stage.Geometry{}
		if water := s.Description().Water; water != nil {
			surface = waterSurface(water, layOut(setup).framed)
		}
		warnings := strings.Join(s.LevelWarnings(), "\n")
		setup.Decorate = func(p *stage.Picture, _ Poser) {
			p.Add(surface, geom.Pose{}, stage.Look{Color: stage.Sky, Style: stage.Liquid})
			p.Notice = warnings
		}
		if walk.On() && !walk.Hidden {
			err = addWalker(setup, layOut(setup).framed)
		}
		return setup, err
	}, walk)
}

// waterSurface returns the square of a water's plane that is near some bounds.
func waterSurface(water *scene.Water, near geom.Box) *stage.Geometry {
	normal := geom.Vec3{Y: 1}
	if water.Normal != nil {
		normal = water.Normal.Unit()
	}
	pose := geom.Pose{
		Position: geom.Plane{Normal: normal, Offset: water.Level}.Project(near.Center()),
		Rotation: geom.QuatBetween(geom.Vec3{Y: 1}, normal),
	}
	r := near.Size().Len() / 2
	square := &mesh.Mesh{
		Vertices:  []geom.Vec3{{X: -r, Z: -r}, {X: -r, Z: r}, {X: r, Z: r}, {X: r, Z: -r}},
		Triangles: [][3]int32{{0, 1, 2}, {0, 2, 3}},
	}
	return stage.Faceted(square.Transformed(pose.Affine()))
}
