package scene

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/levelio"
	"github.com/scree3d/scree/physics"
)

// A Level is a glTF file or a baked level, whose bodies and joints become the scene's.
type Level struct {
	_        [0]func()
	File     string `need:"*"`
	Position geom.Vec3
	Rotation geom.Quat
}

// A levelPlace is where a body is among the scene's levels.
type levelPlace struct{ level, body int }

// parseLevel makes the scene of a file that is itself a level.
func (s *Scene) parseLevel(ctx context.Context, data []byte) (*Scene, error) {
	options := &levelio.Options{FS: s.options.FS, Threads: s.options.Threads, Looks: true}
	var only *level.Level
	var err error
	name := "level"
	if s.source.file == "" {
		only, err = levelio.Parse(ctx, data, options)
	} else {
		name = path.Base(filepath.ToSlash(s.source.file))
		only, err = levelio.ReadFile(ctx, s.source.file, options)
	}
	if err != nil {
		return nil, err
	}
	s.description, s.levels = &Description{Version: formatVersion, Levels: []Level{{File: name}}}, []*level.Level{only}
	return s.load(ctx)
}

func (s *Scene) loadLevels(ctx context.Context) error {
	read := map[string]*level.Level{}
	for i, d := range s.description.Levels[len(s.levels):] {
		name := s.locate(d.File)
		if read[name] == nil {
			var err error
			if read[name], err = levelio.ReadFile(ctx, name, &levelio.Options{FS: s.options.FS, Threads: s.options.Threads, Looks: true}); err != nil {
				return at(err, "levels", i, "file")
			}
		}
		s.levels = append(s.levels, read[name])
	}
	s.levelPlaces = map[string]levelPlace{}
	bodies := 0
	for i, l := range slices.Backward(s.levels) {
		if bodies += len(l.Bodies); bodies > maxEntries {
			return at(fmt.Errorf("the levels have over %d bodies, which is the limit", maxEntries), "levels", i)
		}
		for body := len(l.Bodies) - 1; body >= 0; body-- {
			s.levelPlaces[l.Bodies[body].Options.Name] = levelPlace{i, body}
		}
	}
	return nil
}

func (b *worldBuilder) addLevels() error {
	var systems []string
	for _, l := range b.levels {
		for _, name := range l.Systems {
			if !slices.Contains(systems, name) {
				systems = append(systems, name)
			}
		}
	}
	byID := map[physics.BodyID]*level.Body{}
	for i, l := range b.levels {
		d := &b.description.Levels[i]
		added, err := l.AddTo(b.world, &level.Options{Position: d.Position, Rotation: d.Rotation, Systems: systems})
		if err != nil {
			return at(err, "levels", i)
		}
		for place, body := range added.Bodies {
			byID[body.ID()] = &l.Bodies[place]
		}
		b.added = append(b.added, added)
	}
	b.levelBodies.Store(&byID) // Every world of the scene gives the same.
	return nil
}

// LevelBody returns what a body in one of the scene's worlds was made from, with its looks, or nil if it is not
// from a level. It must not be changed.
func (s *Scene) LevelBody(id physics.BodyID) *level.Body {
	if byID := s.levelBodies.Load(); byID != nil {
		return (*byID)[id]
	}
	return nil
}

// Scenery returns what the scene's levels show that belongs to no body, where it stands in the world.
func (s *Scene) Scenery() (looks []level.Look) {
	for i, l := range s.levels {
		d := &s.description.Levels[i]
		place := geom.Pose{Position: d.Position, Rotation: d.Rotation.Unit()}.Affine()
		for _, look := range l.Scenery {
			looks = append(looks, level.Look{Mesh: look.Mesh, Transform: place.Mul(look.Transform)})
		}
	}
	return looks
}

// LevelWarnings say what the scene's levels ask for that is not done. Each starts with the level's file.
func (s *Scene) LevelWarnings() (warnings []string) {
	for i, l := range s.levels {
		if slices.Index(s.levels, l) < i {
			continue
		}
		for _, warning := range l.Warnings {
			warnings = append(warnings, s.locate(s.description.Levels[i].File)+": "+warning)
		}
	}
	return warnings
}
