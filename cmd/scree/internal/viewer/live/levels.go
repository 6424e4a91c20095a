package live

import (
	"errors"
	"math"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/cmd/scree/internal/viewer/stage"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/scene"
)

// fromLevel returns what a body was made from, if it is a level's and still has that shape.
func (s *Setup) fromLevel(body physics.Body) *level.Body {
	if s.Scene == nil {
		return nil
	}
	if from := s.Scene.LevelBody(body.ID()); from != nil && (from.Shape == body.Shape() || from.Shape.Digest() == body.Shape().Digest()) {
		return from
	}
	return nil
}

// drawLooks draws what a level shows. With own set, a mesh that has colours keeps them.
func (s *Sim) drawLooks(p *stage.Picture, looks []level.Look, pose geom.Pose, paint stage.Look, own bool) {
	for i := range looks {
		placed, known := s.painter.looks[&looks[i]]
		if !known {
			placed = s.painter.wardrobe.Place(looks[i].Mesh, looks[i].Transform)
			s.painter.looks[&looks[i]] = placed
		}
		look := paint
		if own && placed.Colored {
			look.Color = stage.Own
		}
		p.Add(placed.Geometry, pose.Mul(placed.Pose), look)
	}
}

// dress makes a level's looks the appearance of a body's own shape, which is what survives a cut.
func (s *Sim) dress(body physics.Body) error {
	from := s.fromLevel(body)
	switch {
	case from == nil || from.Looks == nil && !from.Invisible:
		return nil
	case from.Looks == nil:
		return errors.New("it is a hidden collider, and what is shown there is only scenery")
	}
	var meshes []*mesh.Mesh
	for _, look := range from.Looks {
		meshes = append(meshes, look.Mesh.Transformed(look.Transform))
	}
	dressed, err := body.Shape().WithAppearance(mesh.Join(meshes...))
	if err != nil {
		return err
	}
	return body.SetShape(dressed)
}

// sceneryBounds returns those of what a scene's levels show that stands still, less any ground that runs far beyond it.
func sceneryBounds(s *scene.Scene, w *physics.World) geom.Box {
	const mostEach = 200
	var points []geom.Vec3
	add := func(looks []level.Look, pose geom.Pose) {
		for _, look := range looks {
			place := pose.Affine().Mul(look.Transform)
			for i := 0; i < len(look.Mesh.Vertices); i += 1 + len(look.Mesh.Vertices)/mostEach {
				points = append(points, place.Apply(look.Mesh.Vertices[i]))
			}
		}
	}
	add(s.Scenery(), geom.Pose{})
	for body := range w.Bodies() {
		if from := s.LevelBody(body.ID()); from != nil && from.Looks != nil && body.Motion() == physics.Static {
			add(from.Looks, body.Pose())
		} else if body.Motion() == physics.Static {
			corners := body.Bounds().Corners()
			points = append(points, corners[:]...)
		}
	}
	return stage.Core(points)
}

// addWalker puts a character on level ground near the middle of some bounds, and has the keys and the camera follow it.
func addWalker(setup *Setup, near geom.Box) error {
	const name, pace, leap = "walker", 4.5, 5
	start := standingPlace(setup.World, near)
	walker, err := character.Add(setup.World, &character.Options{Name: name, Position: start, Acceleration: 25, AirAcceleration: 6})
	if err != nil {
		return err
	}
	room := geom.Vec3{X: 6, Y: 3, Z: 6}
	setup.Looks[name] = stage.Look{Color: stage.Clay}
	setup.View = stage.View{Bounds: geom.Box{Min: start.Sub(room), Max: start.Add(room)}, From: geom.Vec3{X: 0.4, Y: 0.5, Z: 1}, Action: "jump"}
	setup.BeforeStep = func(keys *stage.Steering) error {
		switch {
		case keys == nil || !walker.Body().Valid():
			return nil
		case walker.Position().Y < near.Min.Y-30: // It has walked off the edge.
			return errors.Join(walker.Body().SetPose(geom.Pose{Position: start}), walker.Body().SetVelocity(geom.Vec3{}))
		case keys.Action:
			if err := walker.Jump(leap); err != nil {
				return err
			}
		}
		return walker.Walk(keys.Direction().Scale(pace))
	}
	setup.Follow = walker.Body()
	return nil
}

// standingPlace tries points on a spiral, and takes the lowest of the first few that are level, which is seldom a roof.
func standingPlace(w *physics.World, near geom.Box) geom.Vec3 {
	const tries, enough, goldenAngle = 400, 8, 2.39996
	top := near.Center().With(1, near.Max.Y+2)
	best, found := top, 0
	for i := 0; i < tries && found < enough; i++ {
		radius := near.Size().With(1, 0).Len() / 2 * math.Sqrt(float64(i)/tries)
		from := top.Add(geom.QuatFromAxisAngle(geom.Vec3{Y: 1}, goldenAngle*float64(i)).Rotate(geom.Vec3{X: radius}))
		if hit, ok := w.Raycast(geom.Ray{Origin: from, Direction: geom.Vec3{Y: -1}}, math.Inf(1), nil); ok && hit.Normal.Y > 0.95 {
			if found++; hit.Point.Y < best.Y-0.3 {
				best = hit.Point.Add(geom.Vec3{Y: 0.1})
			}
		}
	}
	return best
}
