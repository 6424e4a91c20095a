package live

import (
	"errors"
	"math"
	"slices"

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
func (s *Setup) dress(body physics.Body) error {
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

// addWalker puts a character on level ground near the middle of a level within some bounds, and has the keys and the camera follow it.
func addWalker(setup *Setup, near geom.Box) error {
	const name, pace, leap = "walker", 4.5, 5
	start := standingPlace(setup.World, near)
	walker, err := character.Add(setup.World, &character.Options{Name: name, Position: start, Acceleration: 25, AirAcceleration: 6})
	if err != nil {
		return err
	}
	room := geom.Vec3{X: 5, Y: 2.5, Z: 5}
	setup.Looks[name] = stage.Look{Color: stage.Clay}
	setup.View = stage.View{Bounds: geom.Box{Min: start.Sub(room), Max: start.Add(room)}, From: walkerFrom, Action: "jump"}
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

// walkerFrom points from a walker to the camera.
var walkerFrom = geom.Vec3{X: 0.4, Y: 0.45, Z: 1}

// middleOf returns the median of the places of a world's bodies, which is where most of it is.
func middleOf(w *physics.World) (middle geom.Vec3) {
	for axis := range 3 {
		var places []float64
		for body := range w.Bodies() {
			places = append(places, body.Bounds().Center().At(axis))
		}
		if slices.Sort(places); places != nil {
			middle = middle.With(axis, places[len(places)/2])
		}
	}
	return middle
}

// standingPlace tries points on a spiral for one that has level ground all round, and that the camera can see.
func standingPlace(w *physics.World, near geom.Box) geom.Vec3 {
	const tries, goldenAngle, elbowRoom = 400, 2.39996, 4
	top, up := middleOf(w).With(1, near.Max.Y+2), geom.Vec3{Y: 1}
	below := func(from geom.Vec3) (geom.Vec3, bool) {
		hit, found := w.Raycast(geom.Ray{Origin: from, Direction: up.Neg()}, math.Inf(1), nil)
		return hit.Point, found && hit.Normal.Y > 0.95
	}
	best, most := top, -1
	for i := range tries {
		radius := float64(near.Size().With(1, 0).Len() / 2 * math.Sqrt(float64(i)/tries))
		from := top.Add(geom.QuatFromAxisAngle(up, goldenAngle*float64(i)).Rotate(geom.Vec3{X: radius}))
		ground, isLevel := below(from)
		if !isLevel {
			continue
		}
		merit := 0
		for _, aside := range []geom.Vec3{{X: -0.2, Y: -0.15}, {X: 0.2, Y: -0.15}} {
			if _, hidden := w.Raycast(geom.Ray{Origin: ground.AddScaled(up, 0.3), Direction: walkerFrom.Add(aside)}, math.Inf(1), nil); !hidden {
				merit += 5
			}
		}
		for _, side := range []geom.Vec3{{X: elbowRoom}, {X: -elbowRoom}, {Z: elbowRoom}, {Z: -elbowRoom}} {
			if beside, isLevel := below(from.Add(side)); isLevel && math.Abs(beside.Y-ground.Y) < 0.5 {
				merit++
			}
		}
		if merit > most {
			best, most = ground.AddScaled(up, 0.1), merit
		}
	}
	return best
}
