package live

import (
	"cmp"
	"context"
	"fmt"

	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// A carving is a copy of the world with a new hole in one body.
type carving struct {
	world *physics.Snapshot
	body  physics.BodyID
	art   *cutArt
}

// carve bores a short hole into a body, which becomes breakable if it was not. To cut and draw a scene's mesh can
// take seconds, so that is done to a copy of the world, in the background, while the world waits.
func (s *Sim) carve(body physics.Body, ray geom.Ray, reach float64) error {
	radius := min(s.toolSize(reach)/30, body.Bounds().Size().Len()/7)
	drill, err := shape.Cylinder(radius, 2.5*radius)
	if err != nil {
		return err
	}
	pose := geom.Pose{Position: ray.At(reach), Rotation: geom.QuatBetween(geom.Vec3{Y: 1}, ray.Direction)}
	s.joined = true
	art := &cutArt{slow: !destruct.Breakable(body) && !body.Shape().Convex()}
	if drawn := s.painter.cuts[body.ID()]; drawn != nil {
		*art = *drawn // An update leaves the surface that was copied as it is.
	}
	if s.Scene == nil || !art.slow {
		defer s.timeline.rewrite(s.World)
		return s.bore(body, drill, pose)
	}
	setup, saved, id := s.Setup, s.World.Save(nil), body.ID()
	s.carving.Start(context.Background(), func(context.Context, func(float64)) (carving, error) {
		w, err := setup.Scene.NewWorld()
		if err != nil {
			return carving{}, err
		}
		if err := w.Restore(saved); err != nil {
			return carving{}, err
		}
		twin, _ := w.Body(id)
		if err = setup.bore(twin, drill, pose); err == nil && twin.Valid() {
			_, _, err = art.surface.Update(twin.Shape())
		}
		return carving{w.Save(nil), id, art}, err
	})
	return nil
}

// bore reads only the scene, so the body may be of another world.
func (s *Setup) bore(body physics.Body, drill *shape.Shape, pose geom.Pose) (err error) {
	if !destruct.Breakable(body) {
		if err = s.dress(body); err == nil {
			err = destruct.Add(body, nil)
		}
	}
	if err != nil {
		return fmt.Errorf("%s cannot be carved: %w", cmp.Or(body.Name(), "that body"), err)
	}
	_, err = destruct.Carve(body, drill, pose, &destruct.CarveOptions{Discard: true})
	return err
}

// takeCarving goes on from the copy, if that is ready.
func (s *Sim) takeCarving() error {
	done, ready, err := s.carving.Poll()
	if !ready || err != nil {
		return err
	}
	defer s.timeline.rewrite(s.World)
	s.painter.cuts[done.body] = done.art
	return s.World.Restore(done.world)
}
