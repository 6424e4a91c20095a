package world

import (
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/body"
)

// Edit is what a world's Observer is told of a body. A step and a restore tell it nothing.
type Edit uint8

// Removing and Changing are told beforehand, and the others afterwards.
const (
	Added Edit = iota
	Removing
	Changing
	// Moved follows a teleport, and Altered a new shape or new settings.
	Moved
	Altered
)

func (w *World) observe(b *body.Body, edit Edit) {
	if w.Observer != nil {
		w.Observer(b, edit)
	}
}

// A Burden is a steady force that an extension puts on a body, and that no contact carries: a wheel's, or a foot's.
type Burden struct {
	// On is the id of the body.
	On           uint64
	Point, Force geom.Vec3
	// Resting says that it has not changed for a while.
	Resting bool
}

// A Burdener is an extension whose things stand on bodies.
type Burdener interface {
	AppendBurdens(dst []Burden) []Burden
}
