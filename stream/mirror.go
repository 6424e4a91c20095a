package stream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/character"
	"github.com/scree3d/scree/destruct"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/motion/body"
	"github.com/scree3d/scree/internal/motion/joint"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/shape"
	"github.com/scree3d/scree/vehicle"
)

func (c *Client) inside(b physics.Body) *body.Body {
	own, _ := c.core.Bodies.ByID(uint64(b.ID()))
	return own
}

// adopt follows the restoring of a welcome's snapshot.
func (c *Client) adopt(start *welcome) error {
	for _, listed := range start.bodies {
		b, exists := c.world.Body(listed.id)
		if !exists || b.Motion() == physics.Static || c.byID[listed.id] != nil {
			return fmt.Errorf("it numbers body %d, which cannot move", listed.id)
		}
		c.numbered = listed.number - 1
		r := c.retrack(b)
		r.baselines = append(r.baselines, baseline{welcomeSequence, start.step, c.capture(b, c.inside(b), false, nil)})
		r.trail.add(sampleOf(b, start.step), start.step)
		r.show(b.Pose())
	}
	c.numbered = start.numbered
	// No step will renew these, and they would tie bodies together that have long parted.
	for pair := range c.core.Contacts.Slots.All() {
		c.core.Contacts.Remove(pair)
	}
	c.core.Islands.Outdate()
	// Nothing more will be heard of what is the server's own.
	for slot := range c.core.Joints.Slots.All() {
		if physics.JointID(c.core.Joints.All[slot].ID).Local() {
			c.core.RemoveJoint(slot)
		}
	}
	for b := range c.world.Bodies() {
		if b.ID().Local() {
			c.core.Remove(c.inside(b).Slot())
		}
	}
	c.tidy()
	return nil
}

func libraryOf(o *physics.SnapshotOptions) *form.Library {
	if o == nil {
		return nil
	}
	return (*form.Library)(o.Library)
}

func (e *shapeEntry) apply(c *Client) error {
	o := cmp.Or(c.options.Snapshot, &physics.SnapshotOptions{})
	forms, _, err := libraryOf(o).DecodeForms(e.data, func(key string) (form.Supporter, bool) { return o.Shapes[key], o.Shapes[key] != nil })
	if err == nil && len(forms) != 1 {
		err = fmt.Errorf("%d shapes are sent as one", len(forms))
	}
	if err == nil {
		c.shapes[e.place] = forms[0]
	}
	return err
}

func (e *bodyEntry) apply(c *Client) error {
	var shape *form.Form
	if e.shape != nil {
		shape = c.shapes[*e.shape]
	}
	b, existed := c.world.Body(e.id)
	hidden := !existed || c.byID[e.id] != nil && c.byID[e.id].hidden
	var err error
	if existed {
		c.events.Changed, err = append(c.events.Changed, b), c.setHidden(c.byID[e.id], false)
	} else if b, err = e.add(c, shape); err == nil {
		c.events.Added = append(c.events.Added, b)
	}
	if err == nil {
		err = e.fit(c, b, shape)
	}
	if err == nil {
		err = c.setHidden(c.retrack(b), hidden)
	}
	if err != nil {
		return fmt.Errorf("body %d: %w", e.id, err)
	}
	return nil
}

func (e *bodyEntry) add(c *Client, shape *form.Form) (physics.Body, error) {
	if e.id == 0 || e.id.Local() {
		return physics.Body{}, errors.New("its id is not a server's")
	}
	if e.character != nil {
		e.character.ID = e.id
		walker, err := character.Add(c.world, e.character)
		return walker.Body(), err
	}
	return c.world.Add(sealed(shape), &physics.BodyOptions{ID: e.id, Motion: physics.Kinematic})
}

// fit makes a body as the entry describes it. It keeps its shape if that is nil.
func (e *bodyEntry) fit(c *Client, b physics.Body, shape *form.Form) error {
	own := c.inside(b)
	traits, err := body.NewTraits(cmp.Or(shape, own.Form), e.settings)
	if err != nil {
		return err
	}
	options := b.Options()
	options.Name = e.name
	if err = cmp.Or(b.Update(&options), c.core.SetTraits(own.Slot(), traits)); err == nil && own.IsStatic() {
		err = cmp.Or(b.SetPose(e.pose), b.SetUserData(e.userData))
	}
	for _, slot := range c.core.Ignored.By(own.Slot()) {
		if id := physics.BodyID(c.core.Body(slot).ID); !id.Local() && !slices.Contains(e.ignores, id) {
			c.core.Ignore(own.Slot(), slot, false)
		}
	}
	for _, id := range e.ignores {
		if other, exists := c.world.Body(id); exists { // if not, it will name this one when it comes
			err = cmp.Or(err, c.world.Ignore(b, other, true))
		}
	}
	if e.breaking != nil {
		err = cmp.Or(err, destruct.Add(b, e.breaking))
	}
	return cmp.Or(err, e.fitWheels(b))
}

func (e *bodyEntry) fitWheels(b physics.Body) error {
	car, wheeled := vehicle.Of(b)
	switch {
	case e.vehicle == nil && wheeled:
		return car.Remove()
	case e.vehicle == nil || b.Motion() != physics.Dynamic: // it is described again when it can take them
		return nil
	}
	var before vehicle.State
	if wheeled {
		before = car.State()
	}
	car, err := vehicle.Add(b, e.vehicle)
	if err == nil && len(before.Wheels) == car.WheelCount() {
		err = car.SetState(before)
	}
	return err
}

func (e *bodyGoneEntry) apply(c *Client) error {
	b, exists := c.world.Body(e.id)
	if !exists { // a cut has removed it already
		return nil
	}
	c.lose(b)
	return c.world.Remove(b)
}

func (c *Client) lose(b physics.Body) {
	c.events.Removed = append(c.events.Removed, b)
	c.untrack(b.ID())
}

func (e *jointEntry) apply(c *Client) error {
	var slots [2]int32
	err := limits.CheckNumber("its length", e.rest, -1e22, 1e22)
	for side, id := range e.bodies {
		slots[side] = c.core.Bodies.SlotOf(id)
		if id != 0 && slots[side] == 0 || !body.IsUnit(e.frames[side]) || !body.IsUnit(e.basis) || limits.CheckPoint("", e.anchors[side]) != nil {
			err = errors.New("a body or a frame of it is missing")
		}
	}
	if e.id == 0 || physics.JointID(e.id).Local() {
		err = errors.New("its id is not a server's")
	}
	j, exists := c.core.Joints.ByID(e.id)
	switch {
	case err != nil:
	case exists && j.Kind == e.settings.Kind && j.Bodies == slots && j.Kind != joint.Coupling:
		err = c.core.SetJoint(j, e.settings)
	default:
		if exists {
			c.core.RemoveJoint(j.Slot())
		}
		frame := geom.Pose{Rotation: e.basis}
		j, err = c.core.Join(e.id, e.settings, e.name, slots, [2]geom.Pose{frame, frame})
	}
	if err != nil {
		return fmt.Errorf("joint %d: %w", e.id, err)
	}
	j.Anchors, j.Frames, j.Basis, j.Rest = e.anchors, e.frames, e.basis, e.rest
	return nil
}

func (e *jointGoneEntry) apply(c *Client) error {
	if j, exists := c.world.Joint(e.id); exists {
		return c.world.RemoveJoint(j)
	}
	return nil
}

func (e *cutEntry) apply(c *Client) error {
	var cut destruct.Cut
	if err := cut.UnmarshalBinary(e.data); err != nil {
		return err
	}
	parent, exists := c.world.Body(cut.Body())
	if !exists {
		return fmt.Errorf("body %d is cut, and is not there", cut.Body())
	}
	// Fragments inherit the true settings, and are drawn as parts of their parent up to the moment of the cut.
	was, pose := replica{trail: stillAt(parent.Pose(), c.step), picture: picture{parent.Pose(), parent.Pose(), true}}, parent.Pose()
	if r := c.byID[parent.ID()]; r != nil {
		was = *r
	}
	if err := c.setHidden(c.byID[parent.ID()], false); err != nil {
		return err
	}
	event, err := destruct.Replay(c.world, cut)
	if err != nil {
		return err
	}
	c.events.Cuts, c.events.Added, c.events.Changed = append(c.events.Cuts, event), append(c.events.Added, event.Fragments...), append(c.events.Changed, parent)
	for _, b := range append([]physics.Body{parent}, event.Removed...) {
		if !b.Valid() {
			c.lose(b)
		}
	}
	for _, heir := range append([]physics.Body{parent}, event.Fragments...) {
		if c.byID[heir.ID()] == nil && heir.Valid() && heir.Motion() != physics.Static {
			c.track(heir).inherit(&was, heir.Pose().RelativeTo(pose))
		}
		err = cmp.Or(err, c.setHidden(c.byID[heir.ID()], was.hidden))
	}
	return err
}

func (e *numberEntry) apply(c *Client) error {
	b, exists := c.world.Body(e.id)
	if !exists {
		return fmt.Errorf("a cut has left body %d on the server, and not here", e.id)
	}
	c.retrack(b)
	return nil
}

func (e *climateEntry) apply(c *Client) error {
	config := c.core.Config
	config.Gravity, config.Water = e.gravity, e.water
	return c.core.Configure(config)
}

func (e *messageEntry) apply(c *Client) error {
	c.events.Messages = append(c.events.Messages, e.data)
	return nil
}

func sealed(f *form.Form) *shape.Shape { return (*shape.Shape)(form.Seal(f)) }
