package main

import (
	"context"
	"errors"
	"slices"

	"github.com/scree3d/scree/examples/robots"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/plan"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

const (
	// A command holds for a step, so a stiff servo runs smoothly only if they come often.
	timestep, stepsInFrame = 1.0 / 240, 4
	// margin allows for the servos' lag.
	margin = 0.015
	// squeeze is shared by the two fingers, in newtons.
	squeeze = 40
)

// A cell is the arm in its world.
type cell struct {
	world    *physics.World
	recorder *replay.Recorder
	arm      *robot.Instance
	fingers  robot.InstanceJoint
	tool     int
	block    physics.Body
	// target is what the servos were last told.
	target  []float64
	holding bool
	seed    uint64
}

func newCell(ctx context.Context, seed uint64) (*cell, error) {
	s, err := scene.ReadFile(ctx, "cell.json", &scene.Options{FS: robots.Files})
	if err != nil {
		return nil, err
	}
	world, err := s.NewWorld()
	if err != nil {
		return nil, err
	}
	c := &cell{world: world, recorder: replay.NewRecorder(world, &replay.Options{Scene: s}), arm: s.Robots(world)[0], seed: seed}
	c.block, _ = world.FindBody("block")
	var errs [3]error
	c.fingers, errs[0] = c.arm.Joint("grip")
	c.tool, errs[1] = c.arm.Model().Link("tool")
	c.target, errs[2] = c.arm.Model().State("ready")
	return c, errors.Join(errs[:]...)
}

func (c *cell) time() float64 { return float64(c.world.Steps()) * timestep }

// travel takes the tool to a pose by a path that keeps the arm, and any block that it holds, clear of everything.
func (c *cell) travel(ctx context.Context, to geom.Pose) error {
	options := plan.Options{Base: c.arm.Base(), Obstacles: plan.ObstaclesIn(c.arm), Margin: margin}
	if c.holding {
		tool, err := c.arm.Link("tool")
		if err != nil {
			return err
		}
		options.Obstacles = plan.ObstaclesIn(c.arm, c.block)
		options.Held = []plan.Held{{Name: "block", Shape: c.block.Shape(), Link: c.tool, Pose: c.block.Pose().RelativeTo(tool.Pose())}}
	}
	checker, err := plan.NewChecker(c.arm.Model(), &options)
	if err != nil {
		return err
	}
	path, err := checker.PlanTo(ctx, c.target, c.tool, to, &plan.SearchOptions{Seed: c.seed})
	if err != nil {
		return err
	}
	return c.follow(path, 0.6)
}

// slide takes the tool a short way, slowly, to where it or the block is meant to touch something.
func (c *cell) slide(to geom.Pose) error {
	q := slices.Clone(c.target)
	if err := c.arm.Model().InverseKinematics(q, c.tool, to.RelativeTo(c.arm.Base()), &robot.IKOptions{Attempts: 1}); err != nil {
		return err
	}
	return c.follow(plan.Path{c.target, q}, 0.25)
}

func (c *cell) grip(closed bool) error {
	c.holding = closed
	return c.follow(plan.Path{c.target}, 1)
}

// follow steps the world along a path, and then for a moment in which things settle.
func (c *cell) follow(path plan.Path, speed float64) error {
	const pause = 0.25
	trajectory, err := plan.NewTrajectory(c.arm.Model(), path, &plan.TimingOptions{Speed: speed})
	velocities := make([]float64, len(c.target))
	for time := timestep / 2; err == nil && time < trajectory.Duration()+pause; time += timestep {
		trajectory.At(time, c.target, velocities)
		if err = c.arm.SetTargets(c.target, velocities); err == nil && c.holding {
			err = c.fingers.Drive(robot.Command{Force: -squeeze, Damping: 150})
		}
		if err = errors.Join(err, c.world.Step(timestep)); err == nil && c.world.Steps()%stepsInFrame == 0 {
			err = c.recorder.Capture(c.time())
		}
	}
	return err
}
