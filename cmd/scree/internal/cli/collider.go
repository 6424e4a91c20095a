package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/workshop"
	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/robot"
)

func init() { register(colliderCommand) }

// nameMark stands for an input's name in the path of its output.
const nameMark = "{name}"

// A colliderRun is one call of the collider command.
type colliderRun struct {
	*app
	given func(flag string) bool

	input                         meshFlags
	tolerance, density, mass      *float64
	maxParts, maxVertices         *int
	fit, engine                   *string
	gltfUp                        *string
	strict, keepCollisions        bool
	replacePrimitives, skipUnread bool
	output, meshPrefix            string
	packagePath                   []string
}

// A colliderOutcome is what came of one file.
type colliderOutcome struct {
	parts          int
	error, seconds float64
	details        report
}

func colliderCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collider MESH...",
		Short: "Make convex parts that cover a mesh, or every link of a URDF robot",
		Long: `Collider covers a mesh with convex parts. It stops when no point of their outer
surface is over --tolerance from the mesh, or at --max-parts. The error is the
distance reached. The mesh may be open, in pieces, or cross itself.

The output's extension chooses its format:
  .obj .glb .gltf  the parts, each an object of its own
  .json            a scene with one body
  .urdf .xml       URDF or MJCF, with a mesh file for each part in OUT.parts/
The last three carry the mesh's own mass, centre of mass and inertia.

Given a .urdf, it makes each link's collision elements from its visual meshes,
fills in missing inertials, and keeps everything else, such as the primitives
that the author placed.

Given several files, it does each in turn: put {name} in the output's path.`,
		Example: `  scree collider gripper.stl --unit mm --tolerance 0.002 --mass 0.35 -o gripper.urdf
  scree collider barrel.glb --fit cylinder --up y -o barrel.xml
  scree collider robot.urdf --max-parts 8 -o out.urdf
  scree collider props/*.glb --engine godot -o 'game/{name}.glb'`,
		Args: operands("MESH..."),
	}
	flags := cmd.Flags()
	c := &colliderRun{
		app: a, given: flags.Changed, input: addMeshFlags(cmd), density: addDensityFlag(cmd),
		tolerance:   lengthFlag(cmd, "tolerance", "stop at an error of `T` metres (default: 1% of the bounding diagonal)"),
		maxParts:    countFlag(cmd, "max-parts", workshop.DefaultMaxParts, 1, "make at most `N` parts"),
		maxVertices: countFlag(cmd, "max-vertices", workshop.DefaultMaxVertices, 4, "give a part at most `N` vertices"),
		mass:        positiveFlag(cmd, "mass", 0, "make the model, or the whole robot, weigh `M` kilograms"),
		fit:         choiceFlag(cmd, "fit", "", workshop.Fits, "fit one primitive instead"),
		gltfUp:      choiceFlag(cmd, "gltf-up", "y", []string{"y", "z"}, "the up axis of a robot's glTF meshes: y turns them as Drake and RViz do, z takes them as they are"),
		engine:      choiceFlag(cmd, "engine", "", append(workshop.Engines.Names(), workshop.Khronos), "write a GLB of the model, with parts that the engine imports as its colliders; khronos is KHR_physics_rigid_bodies"),
	}
	flags.StringVarP(&c.output, "output", "o", "", "write the result to `OUT`, in which "+nameMark+" stands for the input's name")
	flags.BoolVar(&c.strict, "strict", false, "fail, and write nothing, if a limit comes before the tolerance")
	flags.BoolVar(&c.keepCollisions, "keep-collisions", false, "in a robot, leave alone the links that have collision elements")
	flags.BoolVar(&c.replacePrimitives, "replace-primitives", false, "in a robot, replace even the boxes, spheres and cylinders that links collide as")
	flags.BoolVar(&c.skipUnread, "skip-unread", false, "in a robot, go on past meshes of a kind that cannot be read")
	flags.StringArrayVar(&c.packagePath, "package-path", nil, "look in `DIR` for a robot's package:// meshes, before $ROS_PACKAGE_PATH")
	flags.StringVar(&c.meshPrefix, "mesh-prefix", "", "put `TEXT`, such as package://arm/urdf, before the paths of the meshes written")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if err := c.check(files); err != nil {
			return err
		}
		if len(files) > 1 {
			return c.doAll(cmd.Context(), files)
		}
		outcome, err := c.do(cmd.Context(), files[0])
		if err != nil {
			return err
		}
		return a.print(outcome.report())
	}
	return cmd
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func modelName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func isRobotFile(path string) bool {
	return slices.Contains([]string{".urdf", ".xacro", ".xml"}, extensionOf(path))
}

func (c *colliderRun) outputOf(file string) string {
	return strings.ReplaceAll(c.output, nameMark, modelName(file))
}

// check refuses flags that contradict each other or the files, before any work is done.
func (c *colliderRun) check(files []string) error {
	extension := extensionOf(c.output)
	isGLTF := extension == ".glb" || extension == ".gltf"
	switch {
	case c.given("mass") && c.given("density"):
		return usagef("give --mass or --density, not both")
	case c.given("mass") && c.given("material"):
		return usagef("give --mass or --material, not both")
	case *c.fit != "" && (c.given("max-parts") || c.given("max-vertices")):
		return usagef("--fit makes one primitive, so it takes neither --max-parts nor --max-vertices")
	case len(files) > 1 && c.output != "" && !strings.Contains(c.output, nameMark):
		return usagef("each of the %d files needs its own output: put %s in its path, as in -o 'out/%[2]s.glb'", len(files), nameMark)
	case c.output != "" && !isGLTF && extension != ".obj" && !workshop.CarriesMass(c.output, ""):
		return usagef("%s: the name must end in .obj, .glb, .gltf, .json, .urdf or .xml", c.output)
	case *c.engine != "" && !isGLTF:
		return usagef("--engine needs an output that ends in .glb or .gltf")
	}
	inputs.Protect(files...)
	writers := map[string]string{}
	for _, file := range files {
		if err := c.checkKind(file); err != nil {
			return err
		}
		output := c.outputOf(file)
		if output == "" {
			continue
		}
		if other, taken := writers[output]; taken {
			return usagef("%s and %s would both be written to %s", other, file, output)
		}
		writers[output] = file
		if err := inputs.Check(output); err != nil {
			return err
		}
	}
	return nil
}

func (c *colliderRun) checkKind(file string) error {
	if !isRobotFile(file) {
		return nil
	}
	if c.output != "" && extensionOf(c.output) != ".urdf" {
		return usagef("%s is a robot, so its output must end in .urdf", file)
	}
	for _, flag := range meshFlagNames {
		if c.given(flag) {
			return usagef("--%s is for meshes, and %s is a robot, which places its own", flag, file)
		}
	}
	return nil
}

// doAll goes on past files that fail, reports on all, and fails at the end if any did.
func (c *colliderRun) doAll(ctx context.Context, files []string) error {
	var total colliderOutcome
	var entries []report
	failed := 0
	for _, file := range files {
		outcome, err := c.do(ctx, file)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var entry report
		entry.add("file", file)
		if err != nil {
			failed++
			fmt.Fprintf(c.stderr, "scree: %v\n", err)
			entry.add("failure", err.Error())
			total.details.addText(file, "failed")
		} else {
			entry.fields = append(entry.fields, outcome.report().fields...)
			total.parts, total.error, total.seconds = total.parts+outcome.parts, max(total.error, outcome.error), total.seconds+outcome.seconds
			total.details.addText(file, "%s", describeParts(outcome.parts, outcome.error))
		}
		entries = append(entries, entry)
	}
	total.details.addJSON("files", entries)
	if err := c.print(total.report()); err != nil || failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %d files failed", failed, len(files))
}

func (c *colliderRun) do(ctx context.Context, file string) (colliderOutcome, error) {
	if c.output != "" {
		if err := atomicfile.Check(c.outputOf(file)); err != nil {
			return colliderOutcome{}, err
		}
	}
	bar := c.progress(filepath.Base(file))
	defer bar.finish()
	if isRobotFile(file) {
		return c.doRobot(ctx, file, bar)
	}
	return c.doMesh(ctx, file, bar)
}

func (o colliderOutcome) report() (r report) {
	r.add("parts", o.parts)
	r.addUnit("error", o.error, "m")
	r.add("seconds", o.seconds)
	r.fields = append(r.fields, o.details.fields...)
	return r
}

func describeParts(parts int, distance float64) string {
	if parts == 1 {
		return fmt.Sprintf("1 part, error %s m", readable(distance))
	}
	return fmt.Sprintf("%d parts, error %s m", parts, readable(distance))
}

func (c *colliderRun) limits(bar *progress) decompose.Options {
	o := decompose.Options{MaxParts: *c.maxParts, MaxVertices: *c.maxVertices, Threads: c.threads, Progress: bar.set}
	if c.given("tolerance") {
		o.Tolerance = c.tolerance
	}
	return o
}

func (c *colliderRun) writeOptions() *robot.WriteOptions {
	return &robot.WriteOptions{MeshPrefix: c.meshPrefix}
}

// fallShort warns of something that was asked for and not done, or with --strict returns it.
func (c *colliderRun) fallShort(format string, args ...any) error {
	if c.strict {
		return errors.New(fmt.Sprintf(format, args...) + "; with --strict, nothing is written")
	}
	c.warnf(format, args...)
	return nil
}

// missTolerance is fallShort for an error that is over the tolerance.
func (c *colliderRun) missTolerance(what string, parts int, distance, tolerance float64) error {
	cause := "no more parts would help: raise --max-vertices, or close the mesh's holes with `scree repair`"
	if *c.fit != "" {
		cause = "one " + *c.fit + " comes no closer"
	} else if parts >= *c.maxParts {
		cause = fmt.Sprintf("the limit of --max-parts %d came first", *c.maxParts)
	}
	return c.fallShort("%s: the error is %s m, over the tolerance of %s m: %s", what, readable(distance), readable(tolerance), cause)
}
