package cli

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/textfile"
	"github.com/scree3d/scree/replay"
	"github.com/scree3d/scree/rig"
)

func init() { register(fitCommand) }

func fitCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit SCENE POINTS",
		Short: "Pose a scene's jointed bodies to match points from a depth camera",
		Long: `Fit moves a scene's dynamic bodies, within their joints, limits and contacts, until
their surfaces lie on the points. It searches from the scene's pose, so that must
be roughly right. Points that lie on a static body, such as the floor, pull nothing.

POINTS is any mesh or points file, or a 16-bit depth PNG with --focal. The camera
of a PNG stands at --camera, and looks along -Z or at --look-at.`,
		Example: `  scree fit hand.json scan.ply --camera 0,0.1,0.5 -o fitted.glb
  scree fit man.json depth.png --focal 525 --camera 0,1,3 --look-at 0,1,0 --json`,
		Args: operands("SCENE", "POINTS"),
	}
	input := addCloudFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write a replay, from the scene's pose to the fitted one, to `FILE`.glb")
	rounds := countFlag(cmd, "rounds", 100, 1, "match the points to the surfaces at most `N` times")
	reach := positiveFlag(cmd, "reach", 0, "let no point pull from over `D` metres away (default: the model's size)")
	tolerance := positiveFlag(cmd, "tolerance", 0, "take no point within `T` metres for an outlier (default: 1% of the model's size)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		outputs := &simulation{replayPath: *output}
		if err := outputs.checkOutputs(args...); err != nil {
			return err
		}
		points, camera, err := input.read(args[1])
		if err != nil {
			return err
		}
		s, err := a.readScene(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if err := outputs.checkOutputs(); err != nil {
			return err
		}
		world, err := s.NewWorld()
		if err != nil {
			return err
		}
		var recorder *replay.Recorder
		if *output != "" {
			recorder = replay.NewRecorder(world, &replay.Options{Scene: s})
		}
		fitter, err := rig.NewFitter(slices.Collect(world.Bodies()), &rig.FitterOptions{FirstRounds: *rounds, Reach: *reach, Tolerance: *tolerance})
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		start := time.Now()
		result, err := fitter.Fit(points, camera)
		spent := time.Since(start)
		if err == nil {
			err = fitter.Place()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", args[1], err)
		}
		if result.Inliers == 0 {
			a.warnf("no point of %s is near the model, which stays as it was: check the points' unit (--scale) and where they stand", args[1])
		}
		if recorder != nil {
			if err := errors.Join(recorder.Capture(1), recorder.WriteFile(*output)); err != nil {
				return err
			}
		}
		var r report
		r.add("points", len(points))
		r.add("inliers", result.Inliers)
		r.add("onScenery", result.Scenery)
		r.addUnit("rms", result.RMS, "m")
		r.addUnit("inlierRms", result.InlierRMS, "m")
		r.add("seconds", spent.Seconds())
		addBodies(&r, world, nil)
		if *output != "" {
			r.addText("replay", "%s", *output)
		}
		return a.print(r)
	}
	return cmd
}

// cloudFlags say how to read points, and where they were seen from.
type cloudFlags struct {
	cmd            *cobra.Command
	mesh           meshFlags
	camera, lookAt *geom.Vec3
	focal, center  *[]float64
	unit           *float64
}

func addCloudFlags(cmd *cobra.Command) cloudFlags {
	return cloudFlags{
		cmd: cmd, mesh: addMeshFlags(cmd),
		camera: vectorFlag(cmd, "camera", "where the points were seen from: they pull only on surfaces that face it"),
		lookAt: vectorFlag(cmd, "look-at", "the point at which a PNG's camera looks, upright"),
		focal:  cmd.Flags().Float64Slice("focal", nil, "a PNG's focal length in pixels: `F` or FX,FY"),
		center: cmd.Flags().Float64Slice("center", nil, "the pixel `CX,CY` on a PNG's line of sight (default: its middle)"),
		unit:   positiveFlag(cmd, "depth-unit", 0.001, "take a step of a PNG's depth as `U` metres"),
	}
}

// read returns the points, and the camera's position or nil.
func (f cloudFlags) read(path string) ([]geom.Vec3, *geom.Vec3, error) {
	given := f.cmd.Flags().Changed
	if strings.EqualFold(filepath.Ext(path), ".png") || given("focal") {
		points, err := f.readDepth(path)
		return points, f.camera, err
	}
	for _, name := range []string{"look-at", "center", "depth-unit"} {
		if given(name) {
			return nil, nil, usagef("--%s is only for a depth PNG, which %s is not", name, path)
		}
	}
	m, err := f.mesh.readPoints(path)
	switch {
	case err != nil:
		return nil, nil, err
	case given("camera"):
		return m.Vertices, f.camera, nil
	}
	return m.Vertices, nil, nil
}

func (f cloudFlags) readDepth(path string) ([]geom.Vec3, error) {
	given, focal, center := f.cmd.Flags().Changed, *f.focal, *f.center
	switch {
	case len(focal) == 0 || len(focal) > 2 || !(slices.Min(focal) > 0):
		return nil, usagef("a depth PNG needs its camera's focal length in pixels, as --focal F or --focal FX,FY")
	case len(center) != 0 && len(center) != 2:
		return nil, usagef("--center must be two numbers, such as 319.5,239.5")
	case slices.ContainsFunc(meshFlagNames, given):
		return nil, usagef("--unit, --up, --scale and --node are not for a depth PNG: its unit is --depth-unit")
	case given("look-at") && *f.lookAt == *f.camera:
		return nil, usagef("--look-at must not be where the camera is")
	}
	lens := rig.Camera{Pose: geom.Pose{Position: *f.camera}, FocalX: focal[0], FocalY: focal[len(focal)-1], Unit: *f.unit}
	if given("look-at") {
		lens.Pose = rig.LookAt(*f.camera, *f.lookAt)
	}
	if len(center) == 2 {
		lens.Center = &geom.Vec2{X: center[0], Y: center[1]}
	}
	data, err := textfile.ReadRaw(path)
	if err != nil {
		return nil, err
	}
	var points []geom.Vec3
	depth, err := rig.ReadDepth(bytes.NewReader(data))
	if err == nil {
		points, err = lens.AppendPoints(nil, depth)
	}
	if err == nil && len(points) == 0 {
		err = errors.New("no pixel has a reading, so there are no points to fit")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return points, nil
}
