package level

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/physics"
)

// Options say how a level is added. Nil or zero means the default.
type Options struct {
	_ [0]func()
	// Position and Rotation place the level's origin.
	Position geom.Vec3
	Rotation geom.Quat
	// FirstID, if not zero, is the id of the first body and of the first joint. The rest count on from it.
	FirstID physics.BodyID
	// Systems names the world's layers from 1 up, and is the level's own if nil. Give all the levels of
	// a world the same list, with every name that any of them has.
	Systems []string
}

// Added is what a level became in a world, in the order of its lists.
type Added struct {
	_      [0]func()
	Bodies []physics.Body
	Joints []physics.Joint
}

// AddTo adds the level's bodies and joints to a world. After an error none of them is there.
func (l *Level) AddTo(w *physics.World, options *Options) (*Added, error) {
	o := optional.Or(options, Options{})
	p := placer{pose: geom.Pose{Position: o.Position, Rotation: o.Rotation}, firstID: o.FirstID}
	if !p.pose.IsFinite() {
		return nil, errors.New("the level's position and rotation must be finite")
	}
	if err := l.check(); err != nil {
		return nil, err
	}
	if err := p.mapLayers(l.Systems, o.Systems); err != nil {
		return nil, err
	}
	added := &Added{Bodies: make([]physics.Body, 0, len(l.Bodies))}
	if err := p.add(w, l, added); err != nil {
		for _, body := range added.Bodies {
			_ = w.Remove(body) // It has just been added.
		}
		return nil, err
	}
	p.attach(w, l, added.Bodies)
	return added, nil
}

// check finds the faults that a world would not.
func (l *Level) check() error {
	isBody := func(i int) bool { return i >= 0 && i < len(l.Bodies) }
	for i := range l.Bodies {
		switch b := &l.Bodies[i]; {
		case b.Shape == nil:
			return fmt.Errorf("body %d has no shape", i)
		case b.Carrier != nil && (!isBody(*b.Carrier) || l.Bodies[*b.Carrier].Carrier != nil):
			return fmt.Errorf("body %d is carried by body %d, which is not there or is carried itself", i, *b.Carrier)
		case b.Carrier != nil && (!b.Options.Sensor || b.Options.Motion != physics.Kinematic):
			return fmt.Errorf("body %d is carried, so it must be a kinematic sensor", i)
		}
	}
	for i := range l.Joints {
		if j := &l.Joints[i]; j.A != -1 && !isBody(j.A) || !isBody(j.B) {
			return fmt.Errorf("joint %d joins bodies %d and %d, and there are %d", i, j.A, j.B, len(l.Bodies))
		}
	}
	for _, pair := range l.Ignore {
		if !isBody(pair[0]) || !isBody(pair[1]) || pair[0] == pair[1] {
			return fmt.Errorf("bodies %d and %d are to ignore each other, but are not two of its %d", pair[0], pair[1], len(l.Bodies))
		}
	}
	if len(l.Systems) > MaxSystems {
		return fmt.Errorf("the level has %d collision systems, and the limit is %d", len(l.Systems), MaxSystems)
	}
	return nil
}

// A placer takes a level's frame, ids and layers to a world's.
type placer struct {
	pose    geom.Pose
	firstID physics.BodyID
	// layers has the world's layer for each of the level's systems, and is nil if they are the same.
	layers []int
}

func (p *placer) mapLayers(own, world []string) error {
	if len(world) > MaxSystems {
		return fmt.Errorf("the world has %d collision systems, and the limit is %d", len(world), MaxSystems)
	}
	if world == nil || slices.Equal(own, world) {
		return nil
	}
	for _, name := range own {
		at := slices.Index(world, name)
		if at < 0 {
			return fmt.Errorf("the level's collision system %q is not among the world's", name)
		}
		p.layers = append(p.layers, at+1)
	}
	return nil
}

func (p *placer) bits(own uint32) uint32 {
	if p.layers == nil {
		return own
	}
	others := uint32(int32(own) >> 31)
	mapped := others&^1 | own&1
	for system, layer := range p.layers {
		mapped = mapped&^(1<<layer) | own>>(system+1)&1<<layer
	}
	return mapped
}

func (p *placer) add(w *physics.World, l *Level, added *Added) error {
	for i := range l.Bodies {
		o := l.Bodies[i].Options
		if err := p.placeBody(&o, i); err != nil {
			return fmt.Errorf("body %d (%q): %w", i, o.Name, err)
		}
		body, err := w.Add(l.Bodies[i].Shape, &o)
		if err != nil {
			return err
		}
		added.Bodies = append(added.Bodies, body)
	}
	for i := range l.Joints {
		j := l.Joints[i]
		p.placeJoint(&j.Options, j.Kind, i)
		var a physics.Body
		if j.A >= 0 {
			a = added.Bodies[j.A]
		}
		joint, err := w.Join(j.Kind, a, added.Bodies[j.B], &j.Options)
		if err != nil {
			return err
		}
		added.Joints = append(added.Joints, joint)
	}
	for _, pair := range l.Ignore {
		if err := w.Ignore(added.Bodies[pair[0]], added.Bodies[pair[1]], true); err != nil {
			return err
		}
	}
	return nil
}

func (p *placer) placeBody(o *physics.BodyOptions, place int) error {
	if p.firstID != 0 {
		o.ID = p.firstID + physics.BodyID(place)
	}
	if p.layers != nil {
		o.Layers, o.Mask = p.bits(o.Layers), new(p.bits(optional.Or(o.Mask, math.MaxUint32)))
	}
	if p.pose == (geom.Pose{}) {
		return nil
	}
	turn := p.pose.Rotation.Unit()
	o.Position, o.Rotation = turn.Rotate(o.Position).Add(p.pose.Position), turn.Mul(o.Rotation)
	o.Velocity, o.AngularVelocity = turn.Rotate(o.Velocity), turn.Rotate(o.AngularVelocity)
	locked := turnAxes(o.Locked, turn)
	if bits.OnesCount8(uint8(locked)) != bits.OnesCount8(uint8(o.Locked)) {
		return errors.New("the level's rotation takes the axes that it has locked off those of the world")
	}
	o.Locked = locked
	return nil
}

// turnAxes returns the world's axes that lie in the lines or planes of some turned ones.
func turnAxes(axes physics.Axes, turn geom.Quat) (turned physics.Axes) {
	// aligned allows for a quarter turn that is written to three digits.
	const aligned = 1 - 1e-5
	for _, first := range [2]physics.Axes{physics.MoveX, physics.TurnX} {
		for to, direction := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			own, share := turn.Inverse().Rotate(direction), 0.0
			for from := range 3 {
				if axes&(first<<from) != 0 {
					share += float64(own.At(from) * own.At(from))
				}
			}
			if share > aligned {
				turned |= first << to
			}
		}
	}
	return turned
}

func (p *placer) placeJoint(o *physics.JointOptions, kind physics.JointKind, place int) {
	if p.firstID != 0 {
		o.ID = physics.JointID(p.firstID) + physics.JointID(place)
	}
	if p.pose == (geom.Pose{}) {
		return
	}
	pose := geom.Pose{Position: p.pose.Position, Rotation: p.pose.Rotation.Unit()}
	turn := pose.Rotation
	o.Anchor, o.AnchorB, o.Axis = pose.Apply(o.Anchor), pose.Apply(o.AnchorB), turn.Rotate(o.Axis)
	if kind == physics.SixAxis || o.FrameB != nil {
		o.Frame = turn.Mul(o.Frame)
	}
	if o.FrameB != nil {
		o.FrameB = new(pose.Mul(*o.FrameB))
	}
	if kind == physics.Pulley {
		o.Wheels = [2]geom.Vec3{pose.Apply(o.Wheels[0]), pose.Apply(o.Wheels[1])}
	}
	if o.Motor != nil && (kind == physics.Ball || kind == physics.SwingTwist) {
		motor := *o.Motor
		motor.Rotation, motor.AngularVelocity = turn.Mul(motor.Rotation).Mul(turn.Inverse()), turn.Rotate(motor.AngularVelocity)
		o.Motor = &motor
	}
}

// attach hands the world's keeper what a body's own options cannot say.
func (p *placer) attach(w *physics.World, l *Level, bodies []physics.Body) {
	var more fittings
	for i, body := range bodies {
		b := &l.Bodies[i]
		for part, filter := range b.Filters {
			more.filters = append(more.filters, partFilter{body.ID(), int32(part), p.bits(filter.Layers), p.bits(filter.Mask)})
		}
		if b.Carrier != nil {
			carrier := bodies[*b.Carrier]
			more.riders = append(more.riders, rider{body.ID(), carrier.ID(), body.Pose().RelativeTo(carrier.Pose())})
			_ = w.Ignore(body, carrier, true) // Both have just been added.
		}
	}
	if !more.empty() {
		w.Extend(keeperKind).(*keeper).merge(more)
	}
}
