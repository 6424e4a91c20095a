package scene

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
)

const layerCount = 32

// NewWorld returns a new world that holds the scene as it starts. Step it by [Scene.Timestep].
// What physics refuses, such as a dynamic body with no volume, is an [*Error].
//
// A snapshot of the world restores into any world made from the same
// description, however its text is laid out, and is refused by every other.
func (s *Scene) NewWorld() (*physics.World, error) {
	d := s.description
	b := worldBuilder{Scene: s, world: physics.NewWorld(&physics.WorldOptions{
		Gravity: d.Gravity, NoSleep: isFalse(d.Sleep), Substeps: d.Substeps, PushSpeed: d.PushSpeed, Threads: s.options.Threads, Tag: s.tag(),
	})}
	// Ids are given out in this order, so a new stage goes last.
	for _, stage := range []func() error{
		b.setSurroundings,
		b.addBodies,
		b.addRobots,
		b.addLevels,
		b.addJoints,
		b.addBreaks,
		b.addSoft,
		b.addCharacters,
		b.addIgnored,
		b.addVehicles,
		b.addPrompter,
	} {
		if err := stage(); err != nil {
			return nil, s.source.blame(err)
		}
	}
	return b.world, nil
}

// Color returns the colour that the scene gives the body with a name, if it gives
// one. A piece of a broken body, such as "pane/3", has the colour of the whole.
func (s *Scene) Color(name string) ([3]float64, bool) {
	for {
		if i, ok := s.bodyPlaces[name]; ok {
			color := s.description.Bodies[i].Color
			return optional.Or(color, [3]float64{}), color != nil
		}
		if i, ok := s.characterPlaces[name]; ok {
			color := s.description.Characters[i].Color
			return optional.Or(color, [3]float64{}), color != nil
		}
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return [3]float64{}, false
		}
		name = name[:slash]
	}
}

func (s *Scene) digest() uint64 {
	text, _ := encode(s.description) // What was read can be written.
	sum := sha256.Sum256(text)
	return binary.LittleEndian.Uint64(sum[:])
}

func (s *Scene) bodyName(i int) string {
	if name := s.description.Bodies[i].Name; name != "" {
		return name
	}
	return "body" + strconv.Itoa(i)
}

// checkReferences finds the faults that need no shape, before the slow work of building them.
func (s *Scene) checkReferences() error {
	d := s.description
	if err := limits.CheckNumber("the timestep", s.Timestep(), limits.MinStep, limits.MaxStep); err != nil {
		return at(err, "timestep")
	}
	s.bodyPlaces = make(map[string]int, len(d.Bodies))
	for i := range d.Bodies {
		name := s.bodyName(i)
		if first, taken := s.bodyPlaces[name]; taken {
			return at(fmt.Errorf("the name %q is taken by bodies[%d]", name, first), "bodies", i, "name")
		}
		s.bodyPlaces[name] = i
		if _, ok := d.Shapes[d.Bodies[i].Shape]; !ok {
			_, err := s.shapeNamed(d.Bodies[i].Shape)
			return at(err, "bodies", i, "shape")
		}
	}
	if err := cmp.Or(s.loadRobots(), s.checkJoints(), s.placeCharacters(), s.checkPieceNames()); err != nil {
		return err
	}
	for i, pair := range d.Ignore {
		for side, name := range pair {
			if _, isCharacter := s.characterPlaces[name]; isCharacter {
				continue
			}
			if err := s.checkBodyName(name); err != nil {
				return at(err, "ignore", i, side)
			}
		}
		if pair[0] == pair[1] {
			return at(fmt.Errorf("%q is paired with itself", pair[0]), "ignore", i)
		}
	}
	return nil
}

// checkListedBody accepts the name of one of the description's bodies, or suggests the nearest.
func (s *Scene) checkListedBody(name string) error {
	if _, ok := s.bodyPlaces[name]; ok {
		return nil
	}
	if name == "" {
		return errors.New("the body's name is empty")
	}
	return unknown("body", name, slices.Sorted(maps.Keys(s.bodyPlaces)))
}

// A worldBuilder fills one world. Each of its stages returns an error made by at.
type worldBuilder struct {
	*Scene
	world      *physics.World
	bodies     []physics.Body // in the order of the description
	characters []physics.Body
	instances  []*robot.Instance
	added      []*level.Added
	cues       []cue
}

func (b *worldBuilder) bodyNamed(name string) (physics.Body, error) {
	if err := b.checkBodyName(name); err != nil {
		return physics.Body{}, err
	}
	if place, isLink := b.linkPlaces[name]; isLink {
		link, err := b.instances[place.robot].Link(place.link)
		return link.Body(), err
	}
	if i, ok := b.bodyPlaces[name]; ok {
		return b.bodies[i], nil
	}
	place := b.levelPlaces[name]
	return b.added[place.level].Bodies[place.body], nil
}

func (b *worldBuilder) setSurroundings() error {
	if err := world.Of(b.world).Check(); err != nil {
		return atOption[Description](err)
	}
	d := b.description.Water
	if d == nil {
		return nil
	}
	normal := optional.Or(d.Normal, geom.Vec3{Y: 1}).Unit()
	if normal == (geom.Vec3{}) {
		return at(errors.New("must not be zero"), "water", "normal")
	}
	return at(atOption[Water](b.world.SetWater(&physics.Water{
		Surface: geom.Plane{Normal: normal, Offset: d.Level}, Density: d.Density, Drag: d.Drag, AngularDrag: d.AngularDrag, Flow: d.Flow,
	})), "water")
}

func (b *worldBuilder) addBodies() error {
	b.bodies = make([]physics.Body, len(b.description.Bodies))
	for i := range b.bodies {
		d := &b.description.Bodies[i]
		options, err := d.options(b.bodyName(i))
		if err == nil {
			b.bodies[i], err = b.world.Add(b.shapes[d.Shape], &options)
		}
		if err != nil {
			return at(atOption[Body](err), "bodies", i)
		}
	}
	return nil
}

var (
	motions  = map[string]physics.Motion{"static": physics.Static, "kinematic": physics.Kinematic}
	combines = map[string]physics.Combine{
		"yielding": physics.CombineYielding, "multiply": physics.CombineMultiply, "maximum": physics.CombineMaximum,
		"minimum": physics.CombineMinimum, "average": physics.CombineAverage,
	}
	axes = map[string]physics.Axes{
		"moveX": physics.MoveX, "moveY": physics.MoveY, "moveZ": physics.MoveZ,
		"turnX": physics.TurnX, "turnY": physics.TurnY, "turnZ": physics.TurnZ,
	}
)

func (d *Body) options(name string) (physics.BodyOptions, error) {
	o := physics.BodyOptions{
		Name: name, Motion: motions[d.Motion],
		Position: d.Position, Rotation: d.Rotation, Velocity: d.Velocity, AngularVelocity: d.AngularVelocity,
		Density: d.Density, Mass: d.Mass, CenterOfMass: d.CenterOfMass, Inertia: d.Inertia,
		Friction: d.Friction, Restitution: d.Restitution, RollingResistance: d.RollingResistance, SurfaceVelocity: d.SurfaceVelocity,
		FrictionCombine: combines[d.FrictionCombine], RestitutionCombine: combines[d.RestitutionCombine], OneWay: d.OneWay,
		LinearDamping: d.LinearDamping, AngularDamping: d.AngularDamping, GravityScale: d.GravityScale,
		Sensor: d.Sensor, LevelOnly: d.LevelOnly, Debris: d.Debris, NoSleep: isFalse(d.Sleep), Asleep: d.Asleep, NoContinuous: isFalse(d.Continuous), UserData: d.UserData,
		ID: d.ID, Local: d.Local,
	}
	for _, axis := range d.Locked {
		o.Locked |= axes[axis]
	}
	var err error
	o.Layers, o.Mask, err = layersAndMask(d.Layers, d.Mask)
	return o, err
}

func layersAndMask(in, meets []int) (layers uint32, mask *uint32, err error) {
	if in != nil && len(in) == 0 {
		return 0, nil, at(errors.New("a body must be in a layer; to have it touch nothing, empty its mask"), "layers")
	}
	layers, layersErr := layerBits(in)
	bits, maskErr := layerBits(meets)
	if meets != nil {
		mask = &bits
	}
	return layers, mask, cmp.Or(at(layersErr, "layers"), at(maskErr, "mask"))
}

func layerBits(layers []int) (bits uint32, err error) {
	for i, layer := range layers {
		if layer >= layerCount {
			return 0, at(fmt.Errorf("layers run from 0 to %d, not to %d", layerCount-1, layer), i)
		}
		bits |= 1 << layer
	}
	return bits, nil
}

func (b *worldBuilder) addIgnored() error {
	named := func(name string) physics.Body {
		if i, isCharacter := b.characterPlaces[name]; isCharacter {
			return b.characters[i]
		}
		body, _ := b.bodyNamed(name) // The name has been checked.
		return body
	}
	for i, pair := range b.description.Ignore {
		if err := b.world.Ignore(named(pair[0]), named(pair[1]), true); err != nil {
			return at(err, "ignore", i)
		}
	}
	return nil
}

func isFalse(flag *bool) bool { return flag != nil && !*flag }
