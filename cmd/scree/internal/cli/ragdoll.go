package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/puppets"
	"github.com/scree3d/scree/physics"
	"github.com/scree3d/scree/rig"
	"github.com/scree3d/scree/scene"
)

func init() { register(ragdollCommand) }

func ragdollCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ragdoll MODEL -o SCENE.json",
		Short: "Make a ragdoll of a skinned glTF model",
		Long: `Ragdoll wraps each bone's skin in a convex hull, joins the hulls at the bones'
origins, and writes a scene in which the figure stands on a floor. Bones with
little skin fold into their parents. A replay of the scene shows the model itself.

Limits are chosen from the skeleton's shape. With no -o, the bones and their
joints are only listed. --joint replaces one, in radians from the pose at rest:

  BONE=hinge:LOW,HIGH[,X,Y,Z]   about an axis of the model, or the way a limb bends
  BONE=cone:SWING[,LOW,HIGH]    within a cone, with limits on the twist
  BONE=ball                     any way
  BONE=fixed                    not at all: the bone folds into its parent`,
		Example: `  scree ragdoll man.glb -o man.json && scree simulate man.json --steps 300 -o fall.glb
  scree ragdoll fox.gltf --height 0.5 --stairs -o fox.json
  scree ragdoll man.glb --mass 70 --joint head=fixed --joint shin.L=hinge:0,2.2 -o man.json`,
		Args: operands("MODEL"),
	}
	var options rig.RagdollOptions
	output := cmd.Flags().StringP("output", "o", "", "write the scene to `FILE`.json")
	height := positiveFlag(cmd, "height", 0, "scale the model to be `H` metres tall")
	scale := positiveFlag(cmd, "scale", 1, "multiply the model's coordinates by `S` (0.01 for a file in centimetres)")
	mass := positiveFlag(cmd, "mass", 0, "give the whole figure `M` kilograms (default: from the density)")
	density := positiveFlag(cmd, "density", 1000, "give each part a density of `D` kg/m³")
	maxVertices := countFlag(cmd, "max-vertices", 24, 8, "give each hull at most `N` vertices")
	options.MinShare = cmd.Flags().Float64("min-share", 0.003, "fold a bone that has under share `S` of the volume into its parent")
	options.Friction = cmd.Flags().Float64("friction", 0.05, "have each joint resist with share `S` of the weight that it carries")
	joints := cmd.Flags().StringArray("joint", nil, "replace a joint, as `BONE=KIND`; may be repeated")
	stairs := cmd.Flags().Bool("stairs", false, "shove the figure down a staircase")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		path := args[0]
		for _, pair := range [][2]string{{"height", "scale"}, {"mass", "density"}} {
			if cmd.Flags().Changed(pair[0]) && cmd.Flags().Changed(pair[1]) {
				return usagef("--%s and --%s say the same thing: give one", pair[0], pair[1])
			}
		}
		if !(*options.MinShare >= 0 && *options.MinShare <= 1 && *options.Friction >= 0 && *options.Friction <= 1000) {
			return usagef("--min-share must be from 0 to 1, and --friction from 0 to 1000")
		}
		if options.Joints, err = parseJoints(*joints); err != nil {
			return err
		}
		if err := checkSceneOutput(*output, path); err != nil {
			return err
		}
		model, err := rig.ReadFile(path)
		if err != nil {
			return err
		}
		if tall := model.Mesh.Bounds().Size().Y; *height > 0 && tall > 0 {
			*scale = *height / tall
		}
		model = model.Transformed(geom.Affine{Linear: geom.IdentityMat3().Scale(*scale)})
		options.Mass, options.Density, options.MaxVertices, options.Threads = *mass, *density, *maxVertices, a.threads
		doll, err := rig.NewRagdoll(cmd.Context(), model, &options)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		const tallest = 20
		if tall := model.Mesh.Bounds().Size().Y; tall > tallest && *scale == 1 {
			a.warnf("%s is %.3g m tall, so it will seem to fall slowly: if it is not in metres, give --height or --scale", path, tall)
		}
		// What physics would refuse, such as a mass past its limit, is better said now than by simulate.
		if _, err := doll.Add(physics.NewWorld(nil), nil); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if *output != "" {
			if err := writeRagdoll(doll, *output, path, *scale, *stairs); err != nil {
				return err
			}
		}
		return a.print(ragdollReport(doll, *output))
	}
	return cmd
}

func checkSceneOutput(output, input string) error {
	switch {
	case output == "":
		return nil
	case !strings.EqualFold(filepath.Ext(output), ".json"):
		return usagef("%s: a scene's name must end in .json; scree simulate makes a .glb of it", output)
	}
	return checkOutput(output, input)
}

func parseJoints(texts []string) (map[string]rig.Joint, error) {
	joints := map[string]rig.Joint{}
	for _, text := range texts {
		// A bone's name may have any character in it, and what follows it has no equals sign.
		at := strings.LastIndexByte(text, '=')
		joint, err := parseJoint(text[at+1:])
		if at <= 0 {
			err = errors.New("it must start with a bone's name and =")
		} else if _, repeated := joints[text[:at]]; repeated {
			err = errors.New("that bone has been given a joint already")
		}
		if err != nil {
			return nil, usagef("--joint %q: %v", text, err)
		}
		joints[text[:at]] = joint
	}
	return joints, nil
}

func parseJoint(text string) (joint rig.Joint, err error) {
	kind, list, hasNumbers := strings.Cut(text, ":")
	var n []float64
	for field := range strings.SplitSeq(list, ",") {
		if number, ok := parseFinite(field); ok {
			n = append(n, number)
		} else if hasNumbers {
			return joint, fmt.Errorf("%q is not a number", field)
		}
	}
	switch kind = strings.ToLower(strings.TrimSpace(kind)); {
	case kind == "ball" && len(n) == 0:
		joint.Kind = physics.Ball
	case kind == "fixed" && len(n) == 0:
		joint.Kind = physics.Fixed
	case kind == "hinge" && (len(n) == 2 || len(n) == 5):
		n = append(n, 0, 0, 0)
		joint = rig.Joint{Kind: physics.Hinge, Limits: &physics.Range{Low: n[0], High: n[1]}, Axis: geom.Vec3{X: n[2], Y: n[3], Z: n[4]}}
	case (kind == "cone" || kind == "swingtwist") && (len(n) == 1 || len(n) == 3):
		n = append(n, -n[0]/2, n[0]/2)
		joint = rig.Joint{Kind: physics.SwingTwist, Swing: n[0], Limits: &physics.Range{Low: n[1], High: n[2]}}
	default:
		err = errors.New("the joint must be hinge:LOW,HIGH[,X,Y,Z], cone:SWING[,LOW,HIGH], ball or fixed")
	}
	return joint, err
}

// pathFrom returns how a scene in a folder names a file. Links are followed
// first, since ".." from a linked folder leads out of where it really is.
func pathFrom(folder, path string) (string, error) {
	ends := [2]string{folder, filepath.Dir(path)}
	for i, end := range ends {
		end, err := filepath.Abs(end)
		if err == nil {
			ends[i], err = filepath.EvalSymlinks(end)
		}
		if err != nil {
			return "", err
		}
	}
	way, err := filepath.Rel(ends[0], ends[1])
	if err != nil {
		way = ends[1] // It is on another drive.
	}
	return filepath.ToSlash(filepath.Join(way, filepath.Base(path))), nil
}

func writeRagdoll(doll *rig.Ragdoll, output, modelPath string, scale float64, stairs bool) error {
	file, err := pathFrom(filepath.Dir(output), modelPath)
	if err != nil {
		return err
	}
	d := &scene.Description{Version: 1, Shapes: map[string]scene.Shape{}}
	addBlock := func(name string, block geom.Box) {
		for slices.ContainsFunc(doll.Parts, func(p rig.Part) bool { return p.Name == name }) {
			name += "_"
		}
		d.Shapes[name] = scene.Shape{Type: "box", HalfExtents: block.Size().Scale(0.5)}
		d.Bodies = append(d.Bodies, scene.Body{Name: name, Shape: name, Motion: "static", Position: block.Center()})
	}
	bounds := doll.Bounds()
	blocks, shove := puppets.Stairs(bounds)
	ground := blocks[0].Min.Y
	if !stairs {
		ground, blocks, shove = blocks[0].Max.Y, nil, geom.Vec3{}
	}
	size := bounds.Size().MaxComponent()
	around := bounds.Grown(float64(20 * size))
	addBlock("floor", geom.Box{Min: around.Min.With(1, ground-size), Max: around.Max.With(1, ground)})
	for i, block := range blocks {
		addBlock("stair"+strconv.Itoa(i), block)
	}
	options := &scene.AddRagdollOptions{File: file, Velocity: shove}
	if scale != 1 {
		options.Scale = scale
	}
	if err := d.AddRagdoll(doll, options); err != nil {
		return err
	}
	return d.WriteFile(output)
}

func ragdollReport(doll *rig.Ragdoll, output string) report {
	var r report
	var parts []report
	var rows []string
	joints := 0
	for _, p := range doll.Parts {
		var part report
		part.add("name", p.Name)
		part.add("mass", p.MassProperties.Mass)
		row := fmt.Sprintf("%q, %.3g kg", p.Name, p.MassProperties.Mass)
		if p.Parent >= 0 {
			part.add("parent", doll.Parts[p.Parent].Name)
			part.add("joint", describeJoint(p.Joint))
			row, joints = row+", "+describeJoint(p.Joint), joints+1
		}
		parts, rows = append(parts, part), append(rows, row)
	}
	r.add("bones", len(doll.Model.Bones))
	r.add("bodies", len(doll.Parts))
	r.add("joints", joints)
	r.addUnit("mass", doll.Mass(), "kg")
	r.addUnit("height", doll.Model.Mesh.Bounds().Size().Y, "m")
	r.addJSON("parts", parts)
	r.addText("parts", "%s", strings.Join(rows, "\n"))
	if output != "" {
		r.addText("scene", "%s", output)
	}
	return r
}

// describeJoint writes a joint as --joint takes it.
func describeJoint(j rig.Joint) string {
	numbers := func(values ...float64) string {
		texts := make([]string, len(values))
		for i, value := range values {
			rounded, _ := parseFinite(strconv.FormatFloat(value, 'f', 2, 64))
			texts[i] = readable(rounded)
		}
		return strings.Join(texts, ",")
	}
	switch j.Kind {
	case physics.Hinge:
		return "hinge:" + numbers(j.Limits.Low, j.Limits.High, j.Axis.X, j.Axis.Y, j.Axis.Z)
	case physics.SwingTwist:
		return "cone:" + numbers(j.Swing, j.Limits.Low, j.Limits.High)
	}
	return j.Kind.String()
}
