package scene

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
)

// A Robot is a URDF file in the scene. Its fields mean what they do in robot.ModelOptions and robot.AddOptions.
type Robot struct {
	_ [0]func()
	// Name is by default "robot" and its place in the list.
	Name        string
	File        string `need:"*"`
	Srdf        string
	PackagePath []string
	Position    geom.Vec3
	Rotation    geom.Quat
	// Fixed holds the root link, and is true if nil.
	Fixed *bool
	// The robot starts in the SRDF's State, if one is named, with the joints that Pose names changed.
	State string
	Pose  map[string]float64

	Stiffness, Damping, Armature float64 `is:"nonnegative"`
	Servos                       map[string]Servo

	Friction      *float64
	Layers        []int `is:"nonnegative"`
	Mask          []int `is:"nonnegative"`
	SelfCollision *bool
	MaxParts      int `is:"positive" called:"most parts"`
	Cues          []RobotCue
}

// A Servo is the drive of one of a robot's joints. What it leaves out is as for the whole robot.
type Servo struct {
	_                            [0]func()
	Stiffness, Damping, Armature *float64 `is:"nonnegative"`
}

// A RobotCue commands some of a robot's joints from a Time on, in seconds. The others go on as they were.
type RobotCue struct {
	_    [0]func()
	Time float64 `is:"nonnegative"`
	// Pose gives the servos targets, to which they move smoothly from their last ones Over some seconds.
	Pose               map[string]float64
	Over               float64 `is:"nonnegative"`
	Velocities, Forces map[string]float64
}

// A loadedRobot is what adding a robot takes.
type loadedRobot struct {
	model   *robot.Model
	options robot.AddOptions
}

// A linkPlace is a link of one of the scene's robots.
type linkPlace struct {
	robot int
	link  string
}

// Robots returns the scene's robots in one of its worlds. It leaves out any that has lost a body or a joint.
func (s *Scene) Robots(w *physics.World) (robots []*robot.Instance) {
	for i := range s.robots {
		if found, err := robot.Find(w, s.robots[i].model, &s.robots[i].options); err == nil {
			robots = append(robots, found)
		}
	}
	return robots
}

// RobotPose returns the configuration in which the robot with a name starts, or nil if there is no such robot.
func (s *Scene) RobotPose(name string) []float64 {
	if i := slices.IndexFunc(s.robots, func(r loadedRobot) bool { return r.options.Name == name }); i >= 0 {
		return slices.Clone(s.robots[i].options.Pose)
	}
	return nil
}

func (s *Scene) loadRobots() error {
	s.linkPlaces = map[string]linkPlace{}
	for i := range s.description.Robots {
		d := &s.description.Robots[i]
		name := cmp.Or(d.Name, "robot"+strconv.Itoa(i))
		if first := slices.IndexFunc(s.robots, func(r loadedRobot) bool { return r.options.Name == name }); first >= 0 {
			return at(fmt.Errorf("the name %q is taken by robots[%d]", name, first), "robots", i, "name")
		}
		loaded, err := s.loadRobot(d, name)
		if err != nil {
			return at(err, "robots", i)
		}
		s.robots = append(s.robots, loaded)
		for _, l := range loaded.model.Links() {
			if first, taken := s.bodyPlaces[name+"/"+l.Name]; taken {
				return at(fmt.Errorf("the name %q is that of a link of robots[%d]", name+"/"+l.Name, i), "bodies", first, "name")
			}
			s.linkPlaces[name+"/"+l.Name] = linkPlace{i, l.Name}
		}
	}
	return nil
}

func (s *Scene) loadRobot(d *Robot, name string) (loaded loadedRobot, err error) {
	if d.File == "" {
		return loaded, at(errors.New("the name is empty"), "file")
	}
	reading := robot.ModelOptions{ReadOptions: robot.ReadOptions{FS: s.options.FS}}
	if d.Srdf != "" {
		reading.SRDF = s.locate(d.Srdf)
	}
	for _, folder := range d.PackagePath {
		reading.PackagePath = append(reading.PackagePath, s.locate(folder))
	}
	reading.PackagePath = append(reading.PackagePath, s.options.PackagePath...)
	m, err := robot.ReadModel(s.locate(d.File), &reading)
	if err != nil {
		return loaded, at(err, "file")
	}
	o := robot.AddOptions{
		Name: name, Position: d.Position, Rotation: d.Rotation, Free: isFalse(d.Fixed), Pose: m.Neutral(),
		Servo: robot.Servo{Stiffness: d.Stiffness, Damping: d.Damping, Armature: d.Armature}, Servos: map[string]robot.Servo{},
		Friction: d.Friction, NoSelfCollision: isFalse(d.SelfCollision), MaxParts: d.MaxParts,
	}
	if d.State != "" {
		if o.Pose, err = m.State(d.State); err != nil {
			return loaded, at(err, "state")
		}
	}
	o.Layers, o.Mask, err = layersAndMask(d.Layers, d.Mask)
	return loadedRobot{m, o}, cmp.Or(err,
		eachJoint(m, d.Pose, "pose", func(_ string, c int, position float64) error {
			o.Pose[c] = position
			return nil
		}),
		at(m.CheckLimits(o.Pose), "pose"),
		eachJoint(m, d.Servos, "servos", func(joint string, _ int, own Servo) error {
			o.Servos[joint] = robot.Servo{
				Stiffness: optional.Or(own.Stiffness, d.Stiffness), Damping: optional.Or(own.Damping, d.Damping), Armature: optional.Or(own.Armature, d.Armature),
			}
			return nil
		}),
	)
}

// eachJoint visits a field's table of joints in order of name.
func eachJoint[T any](m *robot.Model, table map[string]T, field string, visit func(joint string, coordinate int, value T) error) error {
	for _, joint := range slices.Sorted(maps.Keys(table)) {
		coordinate, err := m.Coordinate(joint)
		if err == nil {
			err = visit(joint, coordinate, table[joint])
		}
		if err != nil {
			return at(err, field, joint)
		}
	}
	return nil
}

// checkBodyName accepts the name of a body, or of a robot's link.
func (s *Scene) checkBodyName(name string) error {
	_, inLevel := s.levelPlaces[name]
	if _, isLink := s.linkPlaces[name]; isLink || inLevel {
		return nil
	}
	err := s.checkListedBody(name)
	if err != nil && name != "" && len(s.linkPlaces)+len(s.levelPlaces) > 0 {
		return unknown("body", name, slices.Concat(slices.Sorted(maps.Keys(s.bodyPlaces)), slices.Sorted(maps.Keys(s.linkPlaces)), slices.Sorted(maps.Keys(s.levelPlaces))))
	}
	return err
}

func (b *worldBuilder) addRobots() error {
	for i := range b.robots {
		r, err := robot.Add(b.world, b.robots[i].model, &b.robots[i].options)
		if err != nil {
			return at(atOption[Robot](err), "robots", i)
		}
		b.instances = append(b.instances, r)
		targets, previous := slices.Clone(b.robots[i].options.Pose), 0.0
		for k := range b.description.Robots[i].Cues {
			cue := &b.description.Robots[i].Cues[k]
			if err := b.addRobotCue(r, cue, targets, previous); err != nil {
				return at(err, "robots", i, "cues", k)
			}
			previous = cue.Time + cue.Over
		}
	}
	return nil
}

// addRobotCue changes targets to those that the cue leaves.
func (b *worldBuilder) addRobotCue(r *robot.Instance, d *RobotCue, targets []float64, previous float64) error {
	const mostCues, largest, rounding = 1 << 22, 1e4, 1e-9
	dt, m := b.Timestep(), r.Model()
	steps := math.Round(d.Over / dt)
	if !(steps <= float64(mostCues-len(b.cues))) {
		return at(fmt.Errorf("the robots' moves take over %d steps in all, which is the limit", mostCues), "over")
	}
	// Each act is told how much of the move has passed.
	var acts []func(share float64) error
	table := func(field string, values map[string]float64, act func(robot.InstanceJoint, int, float64) func(float64) error) error {
		return eachJoint(m, values, field, func(name string, c int, value float64) error {
			if m.Joints()[m.Coordinates()[c].Joint].Type == robot.Floating {
				return errors.New("a floating joint cannot be driven")
			} else if field != "forces" && math.Abs(value) > largest {
				return fmt.Errorf("%v is beyond the limit of %v", value, largest)
			}
			joint, err := r.Joint(name)
			acts = append(acts, act(joint, c, value))
			return err
		})
	}
	if err := cmp.Or(
		table("pose", d.Pose, func(j robot.InstanceJoint, c int, to float64) func(float64) error {
			from := targets[c]
			targets[c] = to
			return func(share float64) error { return j.SetTarget(ease(from, to, share, steps*dt)) }
		}),
		table("velocities", d.Velocities, func(j robot.InstanceJoint, _ int, velocity float64) func(float64) error {
			return func(float64) error { return j.SetVelocity(velocity) }
		}),
		table("forces", d.Forces, func(j robot.InstanceJoint, _ int, force float64) func(float64) error {
			return func(float64) error { return j.SetForce(force) }
		}),
	); err != nil {
		return err
	}
	first := math.Round(d.Time / dt)
	act := func(root physics.Body) (err error) {
		share := min((float64(root.World().Steps())-first+0.5)/steps, 1)
		for i := 0; i < len(acts) && r.Valid(); i++ {
			err = cmp.Or(err, acts[i](share))
		}
		return err
	}
	if d.Time < previous-rounding {
		return at(fmt.Errorf("%v is before the cue above it ends, at %.9g", d.Time, previous), "time")
	}
	for step := range int(steps) + 1 {
		if err := b.addCue(r.Bodies()[0], (first+float64(step))*dt, 0, act); err != nil {
			return err
		}
	}
	return nil
}

// ease returns the position and velocity along a move that starts and ends at rest.
func ease(from, to, share, duration float64) (position, velocity float64) {
	if share >= 1 {
		return to, 0
	}
	return from + float64((to-from)*share*share*(3-float64(2*share))), (to - from) * 6 * share * (1 - share) / duration
}
