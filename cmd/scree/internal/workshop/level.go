package workshop

import (
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/scene"
)

// LevelOf returns a scene's bodies and joints as they start, with a warning if it has more than a level can hold.
func LevelOf(s *scene.Scene) (*level.Level, error) {
	world, err := s.NewWorld()
	if err != nil {
		return nil, err
	}
	l, d := level.Of(world), s.Description()
	l.Source, l.Scenery = "scene", s.Scenery()
	place := 0
	for body := range world.Bodies() {
		if from := s.LevelBody(body.ID()); from != nil {
			l.Bodies[place].Looks, l.Bodies[place].Invisible = from.Looks, from.Invisible
		}
		place++
	}
	breaks := false
	for i := range d.Bodies {
		breaks = breaks || d.Bodies[i].Breaks != nil
	}
	if breaks || len(d.Soft)+len(d.Characters)+len(d.Vehicles)+len(d.Robots) > 0 || d.Water != nil || d.Gravity != nil {
		l.Warnings = append(l.Warnings, "a level holds plain bodies and joints, so the rest of the scene is left out")
	}
	return l, nil
}
