package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

// loneRobot is the flags that make a scene of a URDF by itself.
type loneRobot struct {
	robotFlags
	cmd                *cobra.Command
	state              string
	free               bool
	stiffness, damping float64
}

func addLoneRobotFlags(cmd *cobra.Command) *loneRobot {
	l, flags := &loneRobot{robotFlags: addRobotFlags(cmd), cmd: cmd}, cmd.Flags()
	flags.StringVar(&l.state, "state", "", "start a URDF's robot in the SRDF's state called `NAME`")
	flags.BoolVar(&l.free, "free", false, "stand a URDF's robot on a floor, and do not hold its root")
	flags.Var(positiveValue{&l.stiffness}, "stiffness", "give a URDF's joints servos of `K` N m/rad or N/m (default: limp)")
	flags.Var(positiveValue{&l.damping}, "damping", "give those servos a damping of `D` (default: K/20)")
	return l
}

// readScene reads a scene file, or makes the scene of a URDF.
func (l *loneRobot) readScene(ctx context.Context, a *app, path string) (*scene.Scene, error) {
	if !isURDF(path) {
		if err := refuseFlags(l.cmd, "a scene says that of each robot itself", "srdf", "package-path", "state", "free", "stiffness", "damping"); err != nil {
			return nil, err
		}
		return a.readScene(ctx, path)
	}
	model, err := l.read(path) // Its faults are best told without a scene round them.
	if err != nil {
		return nil, err
	}
	d := &scene.Description{Robots: []scene.Robot{{
		Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), File: path, Srdf: *l.srdf, State: l.state, Stiffness: l.stiffness, Damping: l.damping,
	}}}
	if model.Name() != "" {
		d.Robots[0].Name = model.Name()
	}
	if l.damping == 0 {
		d.Robots[0].Damping = l.stiffness / 20
	}
	if l.free {
		lowest, err := lowestPoint(model, l.state)
		if err != nil {
			return nil, err
		}
		d.Robots[0].Fixed = new(false)
		d.Shapes = map[string]scene.Shape{"floor": {Type: "box", HalfExtents: geom.Vec3{X: 50, Y: 1, Z: 50}}}
		d.Bodies = []scene.Body{{Name: "floor", Shape: "floor", Motion: "static", Position: geom.Vec3{Y: lowest - 1}}}
	}
	return scene.New(ctx, d, &scene.Options{Threads: a.threads, PackagePath: l.packages()})
}

// refuseFlags returns a usage error if any of some flags was given.
func refuseFlags(cmd *cobra.Command, reason string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return usagef("--%s is for a URDF: %s", name, reason)
		}
	}
	return nil
}

// lowestPoint returns the least height of a robot's collision shapes, or 0 if none is lower.
func lowestPoint(model *robot.Model, state string) (lowest float64, err error) {
	q := model.Neutral()
	if state != "" {
		if q, err = model.State(state); err != nil {
			return 0, err
		}
	}
	poses := make([]geom.Pose, len(model.Links()))
	if err := model.Poses(poses, q); err != nil {
		return 0, err
	}
	for link, pose := range poses {
		shapes, err := model.CollisionShapes(link)
		if err != nil {
			return 0, err
		}
		for _, s := range shapes {
			lowest = min(lowest, pose.Apply(s.Support(pose.Rotation.Inverse().Rotate(geom.Vec3{Z: -1}))).Z)
		}
	}
	return lowest, nil
}

// warnUnseen says which links a replay draws as they collide, since their visuals cannot be read.
func (a *app) warnUnseen(robots []*robot.Instance) {
	for _, r := range robots {
		for link, l := range r.Model().Links() {
			if _, err := r.Model().Appearance(link); err != nil {
				a.warnf("%v; so link %q is drawn as it collides", err, l.Name)
			}
		}
	}
}

// linkReports has, for each of the robots' bodies, an entry for every link that is welded into it.
func linkReports(robots []*robot.Instance) map[physics.Body][]report {
	reports := map[physics.Body][]report{}
	for _, r := range robots {
		for _, l := range r.Model().Links() {
			link, _ := r.Link(l.Name) // The name is the model's own.
			body, pose, mass := link.Body(), link.Pose(), l.Mass.Mass
			if body.Motion() != physics.Dynamic {
				mass = 0
			}
			reports[body] = append(reports[body], bodyReport(r.Name()+"/"+l.Name, mass, pose, body.VelocityAt(pose.Apply(l.Mass.Center)), body.AngularVelocity()))
		}
	}
	return reports
}

func addRobots(r *report, robots []*robot.Instance) {
	entries := make([]report, len(robots))
	for i, instance := range robots {
		byName := func(values []float64) (table report) {
			for c, coordinate := range instance.Model().Coordinates() {
				table.fields = append(table.fields, field{key: coordinate.Name, value: values[c]})
			}
			return table
		}
		positions := instance.AppendPositions(nil)
		entries[i].add("name", instance.Name())
		entries[i].add("joints", byName(positions))
		entries[i].add("velocities", byName(instance.AppendVelocities(nil)))
		entries[i].add("forces", byName(instance.AppendForces(nil)))
		if len(positions) > 0 {
			r.addText("robot "+instance.Name(), "joints at %s", readable(positions))
		}
	}
	r.addJSON("robots", entries)
}
