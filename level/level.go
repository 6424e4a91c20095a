package level

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
)

// MaxSystems is the most collision systems that the levels of one world can name.
const MaxSystems = 30

// A Level is bodies and joints in a frame of their own.
type Level struct {
	_      [0]func()
	Bodies []Body
	Joints []Joint
	// Ignore lists pairs of places in Bodies that never collide.
	Ignore [][2]int
	// Systems names the collision layers from 1 up. Layer 0 is that of bodies with no system, which all
	// collide with, and layer 31 of a mask stands for every system that is not named here.
	Systems []string
	// Source says what the physics was read from, for people to read.
	Source string

	// Scenery is what is shown and belongs to no body. It is not baked.
	Scenery []Look `bake:"-"`
	// Warnings say what the source asked for that the level does not do. They are not baked.
	Warnings []string `bake:"-"`
}

// A Body is one body of a level.
type Body struct {
	_       [0]func()
	Shape   *shape.Shape
	Options physics.BodyOptions
	// Node is the number of the glTF node that the body stands for.
	Node int
	// Filters is nil, or has one for each child of a compound, by id. Contacts obey them; queries, sensors and
	// characters go by the layers and mask of the whole body.
	Filters []Filter
	// Carrier, if not nil, is the place in [Level.Bodies] of a body that this one, a kinematic sensor, moves and is removed with.
	Carrier *int
	// Invisible marks a body that is not to be drawn, such as a collider that stands in for scenery.
	Invisible bool
	// Looks, if there are any, are drawn in place of the shape. They are in the body's frame, and are not baked.
	Looks []Look `bake:"-"`
}

// A Filter is the layers that a part of a body is in, and those that it collides with.
type Filter struct {
	_            [0]func()
	Layers, Mask uint32
}

// A Look is one appearance of a mesh, which others may share.
type Look struct {
	_         [0]func()
	Mesh      *mesh.Mesh
	Transform geom.Affine
}

// A Joint is one joint of a level.
type Joint struct {
	_    [0]func()
	Kind physics.JointKind
	// A and B are places in [Level.Bodies]. An A of -1 is the world itself.
	A, B    int
	Options physics.JointOptions
}

// Shapes returns a library of the level's shapes.
func (l *Level) Shapes() *shape.Library {
	library := new(shape.Library)
	for i := range l.Bodies {
		library.Add(l.Bodies[i].Shape)
	}
	return library
}
