package scene

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
)

// A Character describes a character. Its fields mean what they do in character.Options.
type Character struct {
	_ [0]func()
	// Name is by default "character" and the entry's place in the list. No body may have it.
	Name     string
	Position geom.Vec3
	Rotation geom.Quat

	Radius          float64 `is:"positive"`
	Height          float64 `is:"positive"`
	CrouchHeight    float64 `is:"positive"`
	StepHeight      *float64
	SlopeLimit      float64 `is:"positive" called:"slope limit, in radians,"`
	Acceleration    float64 `is:"positive"`
	AirAcceleration float64 `is:"positive"`
	GravityScale    *float64
	Mass            *float64
	PushForce       *float64

	Layers   []int `is:"nonnegative"`
	Mask     []int `is:"nonnegative"`
	UserData uint64
	// Color is linear red, green and blue, from 0 to 1. It is only for show.
	Color *[3]float64 `is:"fraction"`
	Cues  []CharacterCue
}

// A CharacterCue steers a character from a Time on, in seconds. What it leaves out stays as it was.
type CharacterCue struct {
	_      [0]func()
	Time   float64 `is:"nonnegative"`
	Walk   *geom.Vec3
	Crouch *bool
	// Jump is an upward speed.
	Jump   float64 `is:"positive"`
	Launch *geom.Vec3
}

func (s *Scene) characterName(i int) string {
	return cmp.Or(s.description.Characters[i].Name, "character"+strconv.Itoa(i))
}

func (s *Scene) placeCharacters() error {
	s.characterPlaces = map[string]int{}
	for i := range s.description.Characters {
		name := s.characterName(i)
		if first, taken := s.bodyPlaces[name]; taken {
			return at(fmt.Errorf("the name %q is taken by bodies[%d]", name, first), "characters", i, "name")
		}
		if first, taken := s.characterPlaces[name]; taken {
			return at(fmt.Errorf("the name %q is taken by characters[%d]", name, first), "characters", i, "name")
		}
		s.characterPlaces[name] = i
	}
	return nil
}

func (b *worldBuilder) addCharacters() error {
	for i := range b.description.Characters {
		if err := b.addCharacter(&b.description.Characters[i], b.characterName(i)); err != nil {
			return at(err, "characters", i)
		}
	}
	return nil
}

func (b *worldBuilder) addCharacter(d *Character, name string) error {
	layers, mask, err := layersAndMask(d.Layers, d.Mask)
	if err != nil {
		return err
	}
	c, err := character.Add(b.world, &character.Options{
		Name: name, Position: d.Position, Rotation: d.Rotation,
		Radius: d.Radius, Height: d.Height, CrouchHeight: d.CrouchHeight, StepHeight: d.StepHeight, SlopeLimit: d.SlopeLimit,
		Acceleration: d.Acceleration, AirAcceleration: d.AirAcceleration, GravityScale: d.GravityScale, Mass: d.Mass, PushForce: d.PushForce,
		Layers: layers, Mask: mask, UserData: d.UserData,
	})
	if err != nil {
		return atOption[Character](err)
	}
	b.characters = append(b.characters, c.Body())
	for i := range d.Cues {
		given := &d.Cues[i]
		if err := cmp.Or(given.check(), b.addCue(c.Body(), given.Time, d.Cues[max(i-1, 0)].Time, given.act)); err != nil {
			return at(err, "cues", i)
		}
		if given.Jump > 0 && b.cues[len(b.cues)-1].step == 0 { // it takes the first step to find the ground
			b.cues = append(b.cues, cue{1, c.Body().ID(), (&CharacterCue{Jump: given.Jump}).act})
		}
	}
	return nil
}

// check refuses now what the character would refuse when the time came.
func (cue *CharacterCue) check() error {
	const fastest = 1e3
	return cmp.Or(
		at(limits.CheckNumber("the speed", optional.Or(cue.Walk, geom.Vec3{}).Len(), 0, fastest), "walk"),
		at(limits.CheckNumber("the speed", cue.Jump, 0, fastest), "jump"),
		at(limits.CheckNumber("the speed", optional.Or(cue.Launch, geom.Vec3{}).Len(), 0, fastest), "launch"),
	)
}

func (cue *CharacterCue) act(body physics.Body) error {
	c, ok := character.Of(body)
	if !ok {
		return nil
	}
	err := c.Jump(cue.Jump)
	if cue.Walk != nil {
		err = errors.Join(err, c.Walk(*cue.Walk))
	}
	if cue.Crouch != nil {
		err = errors.Join(err, c.Crouch(*cue.Crouch))
	}
	if cue.Launch != nil {
		err = errors.Join(err, c.Launch(*cue.Launch))
	}
	return err
}
