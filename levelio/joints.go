package levelio

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/level"
	"github.com/scree3d/scree/physics"
)

func (c *converter) addJoints() error {
	for _, i := range c.shown {
		if i < len(c.physics) && c.physics[i].Joint != nil && !c.nodes[i].disabled() {
			if err := c.addJoint(i); err != nil {
				return c.at(i, fmt.Errorf("its joint: %w", err))
			}
		}
	}
	return nil
}

// A linkage is what one joint of a file becomes: as a rule one joint, and more where that cannot hold all its limits and drives.
type linkage struct {
	*converter
	node   int
	bodies [2]int
	frames [2]geom.Pose
	// layers each hold moves along X, Y and Z, and then turns.
	layers [][6]physics.Freedom
	// cone, if not nil, bounds the swing of one axis.
	cone     *float64
	coneAxis int
	ropes    []physics.JointOptions
}

func (c *converter) addJoint(i int) error {
	use := c.physics[i].Joint
	if use.Joint == nil || use.ConnectedNode == nil && use.Between == nil {
		return errors.New("it needs a joint and a connectedNode")
	}
	joint, err := rigid.Item(c.physics[i].Tables.Joints, "physicsJoints", *use.Joint)
	if err != nil {
		return err
	}
	k := linkage{converter: c, node: i, layers: make([][6]physics.Freedom, 1)}
	ends := optional.Or(use.Between, [2]rigid.Index{rigid.Index(i), optional.Or(use.ConnectedNode, 0)})
	for side, end := range ends {
		n, err := rigid.Item(c.nodes[:len(c.physics)], "nodes", end)
		if err != nil {
			return err
		}
		if k.bodies[side] = -1; n.holder != nil {
			k.bodies[side] = n.holder.place
		}
		if use.Between != nil {
			n = &c.nodes[i]
		}
		k.frames[side], _ = split(n.world, n.signs)
	}
	holdsNothing := len(joint.Limits)+len(joint.Drives) == 0 && c.file.Nodes[i].Name == ""
	if holdsNothing && !use.EnableCollision && k.bodies[0] != k.bodies[1] && min(k.bodies[0], k.bodies[1]) >= 0 {
		c.level.Ignore = append(c.level.Ignore, k.bodies)
		return nil
	}
	if k.bodies[0] == k.bodies[1] || !k.isDynamic(0) && !k.isDynamic(1) {
		c.warn(i, "its joint is left out, since it is not between a dynamic body and another")
		return nil
	}
	if k.bodies[1] < 0 { // Only a joint's first body can be the world itself.
		k.bodies[1] = len(c.level.Bodies)
		c.level.Bodies = append(c.level.Bodies, level.Body{Shape: placeholder, Node: int(ends[1]), Invisible: true, Options: physics.BodyOptions{
			Name: c.nameOf(int(ends[1])), Motion: physics.Static, Position: k.frames[1].Position, Mask: new(uint32(0)),
		}})
	}
	for at := range joint.Limits {
		if err := k.addLimit(&joint.Limits[at]); err != nil {
			return fmt.Errorf("physicsJoints[%d].limits[%d]: %w", *use.Joint, at, err)
		}
	}
	for at := range joint.Drives {
		if err := k.addDrive(&joint.Drives[at]); err != nil {
			return fmt.Errorf("physicsJoints[%d].drives[%d]: %w", *use.Joint, at, err)
		}
	}
	if len(k.layers)+len(k.ropes) > maxLayers {
		return fmt.Errorf("it has over %d limits or drives on one axis, which is the limit", maxLayers)
	}
	for _, j := range k.joints() {
		j.A, j.B, j.Options.Name, j.Options.Collide = k.bodies[0], k.bodies[1], c.nameOf(i), use.EnableCollision
		c.level.Joints = append(c.level.Joints, j)
	}
	return nil
}

const maxLayers = 8

func (k *linkage) isDynamic(side int) bool {
	return k.bodies[side] >= 0 && k.level.Bodies[k.bodies[side]].Options.Motion == physics.Dynamic
}

// room returns an axis in the first layer where it is not taken.
func (k *linkage) room(axis int, taken func(*physics.Freedom) bool) *physics.Freedom {
	for i := range min(len(k.layers), maxLayers) {
		if !taken(&k.layers[i][axis]) {
			return &k.layers[i][axis]
		}
	}
	k.layers = append(k.layers[:min(len(k.layers), maxLayers)], [6]physics.Freedom{})
	return &k.layers[len(k.layers)-1][axis]
}

func (k *linkage) bound(axis int, r physics.Range) {
	k.room(axis, func(f *physics.Freedom) bool { return f.Limits != nil }).Limits = &r
}

func (k *linkage) drive(axis int, motor *physics.Motor) {
	k.room(axis, func(f *physics.Freedom) bool { return f.Motor != nil }).Motor = motor
}

// axesOf returns the places in a layer of a limit's axes, in order.
func axesOf(l *rigid.Limit) (axes []int, err error) {
	given, first := l.LinearAxes, 0
	if len(given) == 0 {
		given, first = l.AngularAxes, 3
	} else if len(l.AngularAxes) > 0 {
		return nil, errors.New("it has both linear and angular axes")
	}
	for _, axis := range given {
		if axis < 0 || axis > 2 {
			return nil, fmt.Errorf("it has the axis %d, and not 0, 1 or 2", axis)
		}
		axes = append(axes, first+int(axis))
	}
	if slices.Sort(axes); axes == nil {
		return nil, errors.New("it has no axes")
	}
	return slices.Compact(axes), nil
}

func (k *linkage) addLimit(l *rigid.Limit) error {
	axes, err := axesOf(l)
	r := physics.Range{Low: optional.Or(l.Min, math.Inf(-1)), High: optional.Or(l.Max, math.Inf(1))}
	if len(axes) > 1 { // It bounds a size.
		r.Low = max(r.Low, 0)
	}
	switch {
	case err != nil:
		return err
	case r.Low > r.High:
		return fmt.Errorf("nothing is from %v to %v", r.Low, r.High)
	case l.Stiffness != nil && *l.Stiffness == 0 && l.Damping == 0, r.High == math.Inf(1) && (r.Low == math.Inf(-1) || len(axes) > 1 && r.Low == 0):
		return nil
	}
	var spring *physics.Motor
	if l.Stiffness != nil && r.Low == r.High {
		spring = &physics.Motor{Stiffness: *l.Stiffness, Damping: l.Damping, Target: r.Low}
	} else if l.Stiffness != nil {
		k.warn(k.node, "its joint has a soft limit with room to move, which is taken as a hard one")
	}
	switch linear := axes[0] < 3; {
	case len(axes) == 1 || r.High == 0:
		for _, axis := range axes {
			if spring != nil {
				k.drive(axis, new(*spring))
			} else {
				k.bound(axis, r)
			}
		}
	case linear && len(axes) == 3 && spring != nil:
		k.ropes = append(k.ropes, physics.JointOptions{Motor: spring})
	case linear && len(axes) == 3:
		k.ropes = append(k.ropes, physics.JointOptions{Limits: &r})
	case !linear && len(axes) == 2 && r.Low == 0 && k.cone == nil:
		k.cone, k.coneAxis = new(min(r.High, math.Pi)), 3-(axes[0]-3)-(axes[1]-3)
	default:
		k.square(axes, r.High)
	}
	return nil
}

// square stands in for a round limit that no joint has.
func (k *linkage) square(axes []int, reach float64) {
	k.warn(k.node, "its joint has a limit on %d axes together, which is taken as that maximum on each", len(axes))
	for _, axis := range axes {
		k.bound(axis, physics.Range{Low: -reach, High: reach})
	}
}

func (k *linkage) addDrive(d *rigid.Drive) error {
	switch {
	case d.Axis < 0 || d.Axis > 2:
		return fmt.Errorf("it has the axis %d, and not 0, 1 or 2", d.Axis)
	case d.Type != "linear" && d.Type != "angular":
		return fmt.Errorf("its type is %q, and not linear or angular", d.Type)
	case d.Mode != "force" && d.Mode != "acceleration" && d.Mode != "":
		return fmt.Errorf("its mode is %q, and not force or acceleration", d.Mode)
	case d.Stiffness == 0 && d.Damping == 0: // A motor with neither would hold its speed exactly.
		return nil
	}
	axis, gain := int(d.Axis), 1.0
	if d.Type == "angular" {
		axis += 3
	}
	if d.Mode == "acceleration" {
		gain = 1 / (k.mobility(0, axis) + k.mobility(1, axis))
	}
	k.drive(axis, &physics.Motor{
		MaxForce: d.MaxForce, Stiffness: float64(gain * d.Stiffness), Damping: float64(gain * d.Damping), Target: d.PositionTarget, Speed: d.VelocityTarget,
	})
	return nil
}

// mobility is the inverse of the mass or the moment with which one of the bodies resists a drive.
func (k *linkage) mobility(side, axis int) float64 {
	if !k.isDynamic(side) {
		return 0
	}
	body := &k.level.Bodies[k.bodies[side]]
	o, mass := &body.Options, rigid.MassOf(body)
	if axis < 3 {
		return 1 / mass.Mass
	}
	pivot := k.frames[side].RelativeTo(geom.Pose{Position: o.Position, Rotation: o.Rotation})
	about := pivot.Rotation.Rotate(geom.Vec3{}.With(axis-3, 1))
	moment := about.Dot(mass.Inertia.MulVec(about))
	if k.isPinned() {
		moment += float64(mass.Mass * mass.Center.Sub(pivot.Position).Cross(about).LenSq())
	}
	return 1 / moment
}

func isLocked(f physics.Freedom) bool { return f.Limits != nil && *f.Limits == physics.Range{} }

func isFree(f physics.Freedom) bool { return f.Limits == nil && f.Motor == nil }

func all(freedoms []physics.Freedom, is func(physics.Freedom) bool) bool {
	return !slices.ContainsFunc(freedoms, func(f physics.Freedom) bool { return !is(f) })
}

func (k *linkage) isPinned() bool { return all(k.layers[0][:3], isLocked) }

func (k *linkage) joints() (joints []level.Joint) {
	if k.cone != nil && k.isPinned() {
		joints = append(joints, k.socket())
	} else if k.cone != nil {
		k.square([]int{3 + (k.coneAxis+1)%3, 3 + (k.coneAxis+2)%3}, *k.cone)
	}
	for _, o := range k.ropes {
		o.Anchor, o.AnchorB = k.frames[0].Position, k.frames[1].Position
		joints = append(joints, level.Joint{Kind: physics.Distance, Options: o})
	}
	for _, layer := range k.layers {
		if !all(layer[:], isFree) || joints == nil { // Even a joint that holds nothing keeps its bodies from colliding.
			joints = append(joints, k.simplest(layer))
		}
	}
	return joints
}

// socket returns the joint of a cone, and takes from the first layer the limits that it holds.
func (k *linkage) socket() level.Joint {
	var turn geom.Quat
	for range k.coneAxis {
		turn = turn.Mul(geom.Quat{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}) // takes X to Y
	}
	layer, second := &k.layers[0], k.frames[1].Mul(geom.Pose{Rotation: turn})
	o := physics.JointOptions{Anchor: k.frames[0].Position, Frame: k.frames[0].Rotation.Mul(turn), FrameB: &second, Swing: *k.cone, Limits: layer[3+k.coneAxis].Limits}
	for _, axis := range [4]int{0, 1, 2, 3 + k.coneAxis} {
		layer[axis].Limits = nil
	}
	return level.Joint{Kind: physics.SwingTwist, Options: o}
}

// simplest returns a weld, a ball, a hinge or a slider where one says the same as six axes do.
func (k *linkage) simplest(layer [6]physics.Freedom) level.Joint {
	a, b := k.frames[0], k.frames[1]
	const rounding = 1e-5
	meet, aligned := a.Position.Dist(b.Position) < rounding, a.Rotation.Mul(b.Rotation.Inverse()).Angle() < rounding
	loose := slices.IndexFunc(layer[:], func(f physics.Freedom) bool { return !isLocked(f) })
	o := physics.JointOptions{Anchor: a.Position}
	switch {
	case meet && all(layer[:3], isLocked) && all(layer[3:], isFree):
		return level.Joint{Kind: physics.Ball, Options: o}
	case meet && aligned && loose < 0:
		return level.Joint{Kind: physics.Fixed, Options: o}
	case meet && aligned && all(layer[loose+1:], isLocked):
		o.Axis, o.Limits, o.Motor = a.Rotation.Rotate(geom.Vec3{}.With(loose%3, 1)), layer[loose].Limits, layer[loose].Motor
		if loose < 3 {
			return level.Joint{Kind: physics.Slider, Options: o}
		}
		return level.Joint{Kind: physics.Hinge, Options: o}
	}
	o.Frame, o.FrameB, o.Moves, o.Turns = a.Rotation, &b, [3]physics.Freedom(layer[:3]), [3]physics.Freedom(layer[3:])
	return level.Joint{Kind: physics.SixAxis, Options: o}
}
