package soft

import (
	"cmp"
	"errors"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/internal/motion/world"
	"github.com/scree3d/scree/physics"
)

// pinAt finds a point among the pins, which are in order of point.
func (b *Body) pinAt(point int) (int, bool) {
	return slices.BinarySearchFunc(b.inner.Pins, point, func(pin elastic.Pin, point int) int { return cmp.Compare(int(pin.Vertex), point) })
}

func (b *Body) setPin(pin elastic.Pin) {
	if at, ok := b.pinAt(int(pin.Vertex)); ok {
		pin.Force = b.inner.Pins[at].Force
		b.inner.Pins[at] = pin
	} else {
		b.inner.Pins = slices.Insert(b.inner.Pins, at, pin)
	}
}

// Pin holds a point at a position, which it moves to steadily through the next
// step. Call it before each step to drag the point along.
func (b *Body) Pin(point int, position geom.Vec3) error {
	if at, ok := b.pinAt(point); ok && b.Valid() && !b.inner.Pins[at].Attached && b.inner.Pins[at].Point == position {
		return nil
	}
	if err := b.change(b.checkPoint("pin", point), limits.CheckPoint("position", position)); err != nil {
		return err
	}
	b.setPin(elastic.Pin{Vertex: int32(point), Point: position})
	return nil
}

// Attach ties a point to the spot of a rigid body where it is now. A dynamic body
// is pulled in turn. The point, and the triangles at it, no longer collide with that body.
// The tie ends with [Body.Release], or when the rigid body is removed.
func (b *Body) Attach(point int, to physics.Body) error {
	var foreign error
	switch {
	case !to.Valid():
		foreign = physics.ErrStale
	case b.Valid() && world.Of(to.World()) != b.part.core:
		foreign = errors.New("the rigid body is in another world")
	}
	if err := b.change(b.checkPoint("point", point), foreign); err != nil {
		return err
	}
	b.setPin(elastic.Pin{Vertex: int32(point), Attached: true, Rigid: uint64(to.ID()), Point: to.Pose().ApplyInverse(b.Position(point))})
	return nil
}

// Release frees a point from its pin or its rigid body, if it has one.
func (b *Body) Release(point int) error {
	if err := b.change(b.checkPoint("point", point)); err != nil {
		return err
	}
	if at, ok := b.pinAt(point); ok {
		b.inner.Pins = slices.Delete(b.inner.Pins, at, at+1)
	}
	return nil
}

// PinForce returns the force with which the body pulled on a point's pin, or on its rigid
// body, in the last step. It includes the point's own weight, so at rest the pins' forces
// sum to the weight that they bear. It returns false if the point is free.
func (b *Body) PinForce(point int) (geom.Vec3, bool) {
	if at, ok := b.pinAt(point); ok {
		return b.inner.Pins[at].Force, true
	}
	return geom.Vec3{}, false
}
