package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/survey"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/mesh"
)

func init() { register(inspectCommand) }

func inspectCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect MESH",
		Short: "Measure a mesh or a robot, and say what is wrong with it and where",
		Long: `Inspect reports a mesh's size, volume, centre of mass and inertia, the sphere and
the box that fit it most tightly, and its problems, with a position for each kind.

The mass properties are an estimate unless "exact" says yes. The file may be OBJ,
STL, PLY, OFF, glTF, GLB, COLLADA, 3MF or a table of points.

Given a .urdf, it lists the robot's joints and links, and names what is wrong with
them, such as an impossible inertia or a mesh that cannot be found.`,
		Example: "  scree inspect bracket.stl --unit in --material aluminium\n  scree inspect props.glb --node Barrel --json\n  scree inspect arm.urdf --srdf arm.srdf",
		Args:    operands("MESH"),
	}
	input, density := addMeshFlags(cmd), addDensityFlag(cmd)
	robotInput := addRobotFlags(cmd)
	flatten := cmd.Flags().Bool("flatten", false, "check every copy of a mesh against the others, however many there are")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if isURDF(args[0]) {
			return a.inspectRobot(args[0], robotInput)
		}
		model, err := input.open(args[0])
		if err != nil {
			return err
		}
		found, err := model.Survey(*density, *flatten)
		if err != nil {
			return err
		}
		r, err := describe(found)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		return a.print(r)
	}
	return cmd
}

func describe(found survey.Result) (report, error) {
	box, err := hull.OrientedBox(found.Points)
	if err != nil {
		return report{}, err
	}
	diagnosis, mass, sphere := found.Diagnosis, found.Mass, geom.EnclosingSphere(found.Points)
	moments, axes := mass.Principal()

	var r, sphereReport, boxReport report
	r.add("vertices", diagnosis.Vertices)
	r.add("triangles", found.Triangles)
	r.add("closed", diagnosis.Closed)
	r.add("components", diagnosis.Components)
	r.addUnit("bounds", found.Bounds, "m")
	r.addUnit("area", found.Area, "m²")
	r.addUnit("volume", mass.Volume, "m³")
	r.addUnit("mass", mass.Mass, "kg")
	r.addUnit("centerOfMass", mass.Center, "m")
	r.addUnit("inertia", mass.Inertia, "kg m²")
	r.addUnit("principalMoments", moments, "kg m²")
	r.addJSON("principalAxes", axes)
	sphereReport.add("center", sphere.Center)
	sphereReport.add("radius", sphere.Radius)
	r.add("boundingSphere", sphereReport)
	boxReport.add("center", box.Center)
	boxReport.add("halfExtents", box.HalfExtents)
	boxReport.addJSON("rotation", box.Rotation)
	r.add("orientedBox", boxReport)
	r.add("exact", diagnosis.Exact)
	r.addProblems("problems", diagnosis.Problems, func(words problemWords) string { return words.effect })
	if found.SolidParts > 0 {
		r.addJSON("solidParts", found.SolidParts)
		r.addText("parts", "%d, each a clean solid: the problems are only where they meet", found.SolidParts)
	}
	return r, nil
}

// problemWords are how the table speaks of one problem and of many, of what they mean, and of their repair.
type problemWords struct{ one, many, effect, remedy string }

var problemWording = map[mesh.ProblemKind]problemWords{
	mesh.Seam:              {"vertex on a crack", "vertices on cracks", "", " joined"},
	mesh.CollapsedTriangle: {"collapsed triangle", "collapsed triangles", "", " dropped"},
	mesh.RepeatedTriangle:  {"repeated triangle", "repeated triangles", "", " dropped"},
	mesh.TwoSidedTriangle:  {"two-sided triangle", "two-sided triangles", "", " stripped of hidden sides"},
	mesh.NonManifoldEdge:   {"edge with more than two faces", "edges with more than two faces", "", " parted"},
	mesh.FlippedFace:       {"flipped face", "flipped faces", "", " turned over"},
	mesh.Sheet:             {"sheet with no volume", "sheets with no volume", "", " dropped"},
	mesh.Hole:              {"hole", "holes", "", " filled"},
	mesh.InsideOut:         {"inside-out shell", "inside-out shells", "", " turned outwards"},
	mesh.SelfIntersection:  {"triangle that crosses another", "triangles that cross others", "", " cut"},
	mesh.Overlap:           {"overlapping piece", "overlapping pieces", " (the overlap counts twice)", " united"},
	survey.Unchecked:       {"copy of a mesh that may touch another", "copies of meshes that may touch others", " (--flatten checks them)", ""},
	mesh.NoVolume:          {"mesh that encloses nothing", "meshes that enclose nothing", "", ""},
}

// addProblems lists problems under key. In the table, each is followed by what tail picks from its words.
func (r *report) addProblems(key string, problems []mesh.Problem, tail func(problemWords) string) {
	items := make([]report, len(problems))
	label := key
	for i, p := range problems {
		items[i].add("kind", string(p.Kind))
		items[i].add("count", p.Count)
		items[i].add("at", p.At)
		words := problemWording[p.Kind]
		if p.Count == 1 {
			r.addText(label, "1 %s%s, at %s", words.one, tail(words), readable(p.At))
		} else {
			r.addText(label, "%d %s%s, one at %s", p.Count, words.many, tail(words), readable(p.At))
		}
		label = ""
	}
	if len(problems) == 0 {
		r.addText(label, "none")
	}
	r.addJSON(key, items)
}
