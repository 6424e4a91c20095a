package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/robot"
	"github.com/scree3d/scree/scene"
)

func init() { register(simulateCommand) }

func simulateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate SCENE --steps N",
		Short: "Run a scene file, and record it as an animated glTF",
		Long: `Simulate steps the world that a scene file describes, and reports where
everything ends. The hash is the same on every machine and any number of threads.
A glTF file or a baked level runs as a scene with just that level.

--save writes the final state. --resume starts from such a state, of the same
scene, and ends with the hash of a run that was never broken. With --lean, the
state leaves out all that the scene gives, and is far smaller.

A .urdf in place of the scene is that robot alone, held by its root and limp unless
the flags say otherwise.`,
		Example: `  scree simulate catapult.json --steps 300 -o catapult.glb
  scree simulate level.json --steps 600 --save ten.state
  scree simulate level.json --steps 600 --resume ten.state --json
  scree simulate dog.urdf --free --stiffness 60 --steps 300 -o dog.glb`,
		Args: operands("SCENE"),
	}
	run := addRunFlags(a, cmd, 0)
	cmd.Flags().StringVar(&run.savePath, "save", "", "write the final state to `FILE`")
	lean := cmd.Flags().Bool("lean", false, "leave out of the saved state all that the scene gives")
	resume := cmd.Flags().String("resume", "", "start from the state in `FILE`, saved from the same scene")
	lone := addLoneRobotFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("steps") {
			return usagef("--steps is missing: 60 steps are one second, unless the scene sets its own timestep")
		}
		if *lean && run.savePath == "" {
			return usagef("--lean needs --save, whose state it makes small")
		}
		if err := run.checkOutputs(args...); err != nil {
			return err
		}
		s, err := lone.readScene(cmd.Context(), a, args[0])
		if err != nil {
			return err
		}
		if err := run.checkOutputs(); err != nil {
			return err
		}
		world, err := s.NewWorld()
		if err == nil && *lean {
			run.leanFrom = world.Save(nil)
		}
		if err == nil && cmd.Flags().Changed("resume") {
			err = restore(world, *resume, args[0])
			if err == nil && isSamePath(*resume, run.savePath) {
				inputs.Release(run.savePath)
			}
		}
		if err != nil {
			return err
		}
		return run.simulate(cmd.Context(), args[0], world, s.Timestep(), s)
	}
	return cmd
}

// readScene reads a scene file, with a bar for the shapes that take long to build.
func (a *app) readScene(ctx context.Context, path string) (*scene.Scene, error) {
	bar := a.progress("building shapes")
	defer bar.finish()
	s, err := scene.ReadFile(ctx, path, &scene.Options{Threads: a.threads, PackagePath: rosPackagePath(), Progress: bar.set})
	if err != nil {
		return nil, err
	}
	for _, warning := range s.LevelWarnings() {
		a.warnf("%s", warning)
	}
	return s, nil
}

// A simulation is the flags and the work that simulate and drop share.
type simulation struct {
	*app
	steps, every                      *int
	replayPath, savePath, profilePath string
	physics                           bool
	// dropped names what the replay cannot show of the models.
	dropped []string
	// leanFrom, if not nil, is the start that the saved state leaves out.
	leanFrom *physics.Snapshot
}

func addRunFlags(a *app, cmd *cobra.Command, steps int) *simulation {
	run := &simulation{
		app:   a,
		steps: countFlag(cmd, "steps", steps, 0, "take `N` steps"),
		every: countFlag(cmd, "every", 0, 1, "record one step in `N` (default: about 60 frames a second)"),
	}
	cmd.Flags().StringVarP(&run.replayPath, "output", "o", "", "write an animated replay to `FILE`.glb")
	cmd.Flags().BoolVar(&run.physics, "physics", false, "put the bodies and joints in the replay too, as KHR_physics_rigid_bodies")
	cmd.Flags().StringVar(&run.profilePath, "cpuprofile", "", "write a processor profile of the steps to `FILE`")
	cmd.Flags().Lookup("cpuprofile").Hidden = true
	return run
}

// checkOutputs refuses, before any work is done, a path that cannot be written or would destroy something.
func (run *simulation) checkOutputs(operands ...string) error {
	if run.replayPath != "" && !strings.EqualFold(filepath.Ext(run.replayPath), ".glb") {
		return usagef("%s: a replay is binary glTF, so its name must end in .glb", run.replayPath)
	}
	if run.physics && run.replayPath == "" {
		return usagef("--physics is for a replay: give one with -o")
	}
	if run.savePath != "" && isSamePath(run.savePath, run.replayPath) {
		return usagef("%s would be written over the replay: give it a name of its own", run.savePath)
	}
	for _, path := range []string{run.replayPath, run.savePath, run.profilePath} {
		if err := checkOutput(path, operands...); err != nil {
			return err
		}
	}
	return nil
}

// simulate steps a world, writes the files that were asked for, and prints the report.
// Errors start with name. The scene, which may be nil, gives the replay its colours and skins.
func (run *simulation) simulate(ctx context.Context, name string, world *physics.World, dt float64, s *scene.Scene) error {
	var recorder *replay.Recorder
	if run.replayPath != "" {
		recorder = replay.NewRecorder(world, &replay.Options{Scene: s, Physics: run.physics})
	}
	stopProfile, err := startProfile(run.profilePath)
	if err != nil {
		return err
	}
	spent, err := run.advance(ctx, world, dt, recorder)
	stopProfile()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	run.warnUnconverged(name, world)
	if err := run.writeFiles(world, recorder); err != nil {
		return err
	}
	var robots []*robot.Instance
	if s != nil {
		robots = s.Robots(world)
	}
	if recorder != nil {
		run.warnUnseen(robots)
		run.warnDropped(run.replayPath, slices.Concat(run.dropped, droppedFromReplay(s), recorder.Dropped()))
	}
	return run.print(run.report(world, robots, dt, spent))
}

// droppedFromReplay names what glTF cannot hold of the files of a scene, which may be nil.
func droppedFromReplay(s *scene.Scene) (names []string) {
	if s == nil {
		return nil
	}
	for name, d := range s.Description().Shapes {
		if built, err := s.Shape(name); err == nil && d.File != "" {
			if m, err := built.Appearance(); err == nil {
				names = append(names, meshio.Dropped(meshio.GLB, m)...)
			}
		}
	}
	return names
}

func startProfile(path string) (stop func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return func() { pprof.StopCPUProfile(); file.Close() }, pprof.StartCPUProfile(file)
}

// advance takes the steps, and returns the time that they alone took.
func (run *simulation) advance(ctx context.Context, world *physics.World, dt float64, recorder *replay.Recorder) (spent time.Duration, err error) {
	steps, every := *run.steps, *run.every
	if every == 0 {
		every = max(1, int(math.Round(1/(60*dt))))
	}
	bar := run.progress("simulating")
	defer bar.finish()
	tidy := collectEagerly(world)
	for step := 1; step <= steps; step++ {
		start := time.Now()
		err := world.Step(dt)
		tidy()
		spent += time.Since(start)
		if err != nil {
			return spent, fmt.Errorf("step %d: %w", step, err)
		}
		if recorder != nil && (step%every == 0 || step == steps) {
			if err := recorder.Capture(float64(step) * dt); err != nil {
				return spent, fmt.Errorf("step %d: %w; record fewer frames with --every", step, err)
			}
		}
		if ctx.Err() != nil {
			return spent, ctx.Err()
		}
		bar.set(float64(step) / float64(steps))
	}
	return spent, nil
}

func (run *simulation) writeFiles(world *physics.World, recorder *replay.Recorder) error {
	var files atomicfile.Set
	defer files.Discard()
	if recorder != nil {
		if err := files.Add(run.replayPath, recorder.Write); err != nil {
			return err
		}
	}
	if run.savePath != "" {
		err := files.Add(run.savePath, func(w io.Writer) error {
			data, err := marshalState(world, run.leanFrom)
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return files.Commit()
}

func (run *simulation) report(world *physics.World, robots []*robot.Instance, dt float64, spent time.Duration) report {
	var r report
	r.add("steps", *run.steps)
	r.addUnit("time", float64(world.Steps())*dt, "s in the world")
	r.add("seconds", spent.Seconds())
	r.add("hash", fmt.Sprintf("%016x", world.Hash()))
	addBodies(&r, world, robots)
	addSoftBodies(&r, world)
	addRobots(&r, robots)
	if run.replayPath != "" {
		r.addText("replay", "%s", run.replayPath)
	}
	if run.savePath != "" {
		r.addText("state", "%s", run.savePath)
	}
	return r
}

// addBodies adds every body's state to the JSON. The table counts them, and places the first few that can move.
func addBodies(r *report, world *physics.World, robots []*robot.Instance) {
	const mostListed = 8
	bodies := make([]report, 0, world.BodyCount())
	var movable []physics.Body
	links, awake := linkReports(robots), 0
	for body := range world.Bodies() {
		if entries, isLinks := links[body]; isLinks {
			bodies = append(bodies, entries...)
		} else {
			bodies = append(bodies, bodyReport(body.Name(), body.Mass(), body.Pose(), body.Velocity(), body.AngularVelocity()))
		}
		if body.Motion() != physics.Static {
			movable = append(movable, body)
			if body.Awake() {
				awake++
			}
		}
	}
	r.addJSON("bodies", bodies)
	r.addText("bodies", "%d: %d awake, %d asleep, %d static", world.BodyCount(), awake, len(movable)-awake, world.BodyCount()-len(movable))
	for _, body := range movable[:min(len(movable), mostListed)] {
		r.addText("", "%q at %s", body.Name(), readable(body.Pose().Position))
	}
	if len(movable) > mostListed {
		r.addText("", "and %d more: --json lists them all", len(movable)-mostListed)
	}
}

func bodyReport(name string, mass float64, pose geom.Pose, velocity, spin geom.Vec3) report {
	return report{fields: []field{
		{key: "name", value: name}, {key: "mass", value: mass}, {key: "position", value: pose.Position}, {key: "rotation", value: pose.Rotation},
		{key: "velocity", value: velocity}, {key: "angularVelocity", value: spin},
	}}
}
