package stream

import (
	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/wire"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/vehicle"
)

// An entry of the log is something that a client must hear once, and in order. It is sent as its length, its kind and its fields.
type entry interface {
	kind() entryKind
	code(*fieldCoder)
	// apply does to a client's mirror what was done to the server's world.
	apply(*Client) error
}

type entryKind uint8

const (
	shapeKind entryKind = iota
	bodyKind
	bodyGoneKind
	jointKind
	jointGoneKind
	cutKind
	numberKind
	climateKind
	messageKind
)

func newEntry(kind entryKind) entry {
	switch kind {
	case shapeKind:
		return &shapeEntry{}
	case bodyKind:
		return &bodyEntry{}
	case bodyGoneKind:
		return &bodyGoneEntry{}
	case jointKind:
		return &jointEntry{}
	case jointGoneKind:
		return &jointGoneEntry{}
	case cutKind:
		return &cutEntry{}
	case numberKind:
		return &numberEntry{}
	case climateKind:
		return &climateEntry{}
	case messageKind:
		return &messageEntry{}
	}
	return nil
}

func encodeEntry(e entry) []byte {
	var c fieldCoder
	c.Uint(uint64(e.kind()))
	e.code(&c)
	var framed wire.Writer
	framed.Bytes(c.Data)
	return framed.Data
}

// readEntry reads an entry without its length.
func readEntry(data []byte) (entry, error) {
	c := fieldCoder{reader: &wire.Reader{Data: data}}
	var kind entryKind
	whole(&c, &kind)
	e := newEntry(kind)
	if e == nil {
		c.reader.Fail("there is no kind of entry %d", kind)
	} else if e.code(&c); len(c.reader.Data) > 0 {
		c.reader.Fail("%d bytes follow an entry", len(c.reader.Data))
	}
	return e, c.reader.Err()
}

// A shapeEntry puts a shape in one of the client's places for them.
type shapeEntry struct {
	place uint8
	data  []byte
}

func (*shapeEntry) kind() entryKind { return shapeKind }

func (e *shapeEntry) code(c *fieldCoder) {
	whole(c, &e.place)
	c.bytes(&e.data)
}

// A bodyEntry describes a body that is new, or has been changed by something other than a step or a cut.
type bodyEntry struct {
	id       physics.BodyID
	name     string
	settings body.Settings
	// shape is its place. A character that walks has none, nor has a body that keeps its shape.
	shape *uint8
	// Only a static body has these two. Others have them in their states, which a client gets only if it may see them.
	pose     geom.Pose
	userData uint64
	ignores  []physics.BodyID

	character *character.Options
	vehicle   *vehicle.Options
	breaking  *destruct.Options
}

func (*bodyEntry) kind() entryKind { return bodyKind }

func (e *bodyEntry) code(c *fieldCoder) {
	whole(c, &e.id)
	c.text(&e.name)
	if c.bodySettings(&e.settings); e.settings.IsStatic() {
		c.vectors(&e.pose.Position)
		c.quats(&e.pose.Rotation)
		whole(c, &e.userData)
	}
	maybe(c, &e.shape, func(place *uint8) { whole(c, place) })
	list(c, &e.ignores, 1, func(id *physics.BodyID) { whole(c, id) })
	maybe(c, &e.character, c.character)
	maybe(c, &e.vehicle, c.vehicle)
	maybe(c, &e.breaking, c.breaking)
}

type bodyGoneEntry struct{ id physics.BodyID }

func (*bodyGoneEntry) kind() entryKind      { return bodyGoneKind }
func (e *bodyGoneEntry) code(c *fieldCoder) { whole(c, &e.id) }

// A jointEntry describes a joint that is new or has changed.
type jointEntry struct {
	id       uint64
	name     string
	settings joint.Settings
	// bodies are zero for the world itself.
	bodies  [2]uint64
	anchors [2]geom.Vec3
	frames  [2]geom.Quat
	basis   geom.Quat
	rest    float64
}

func (*jointEntry) kind() entryKind { return jointKind }

func (e *jointEntry) code(c *fieldCoder) {
	whole(c, &e.id, &e.bodies[0], &e.bodies[1])
	c.text(&e.name)
	c.jointSettings(&e.settings)
	c.vectors(&e.anchors[0], &e.anchors[1])
	c.quats(&e.frames[0], &e.frames[1], &e.basis)
	c.numbers(&e.rest)
}

type jointGoneEntry struct{ id physics.JointID }

func (*jointGoneEntry) kind() entryKind      { return jointGoneKind }
func (e *jointGoneEntry) code(c *fieldCoder) { whole(c, &e.id) }

// A cutEntry is a [destruct.Cut].
type cutEntry struct{ data []byte }

func (*cutEntry) kind() entryKind      { return cutKind }
func (e *cutEntry) code(c *fieldCoder) { c.bytes(&e.data) }

// A numberEntry follows the cuts that have left a body, and gives it the next number if it can move and has none.
type numberEntry struct{ id physics.BodyID }

func (*numberEntry) kind() entryKind      { return numberKind }
func (e *numberEntry) code(c *fieldCoder) { whole(c, &e.id) }

// A climateEntry has the settings of a world that can be changed.
type climateEntry struct {
	gravity geom.Vec3
	water   body.Water
}

func (*climateEntry) kind() entryKind { return climateKind }

func (e *climateEntry) code(c *fieldCoder) {
	c.vectors(&e.gravity)
	c.water(&e.water)
}

type messageEntry struct{ data []byte }

func (*messageEntry) kind() entryKind      { return messageKind }
func (e *messageEntry) code(c *fieldCoder) { c.bytes(&e.data) }
