package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/cmd/scree/internal/survey"
	"github.com/scree3d/scree/csg"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/inputs"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func init() { register(repairCommand) }

// A repairRun is one call of the repair command.
type repairRun struct {
	*app
	input                           meshFlags
	output                          *meshOutput
	density, tolerance              *float64
	keepOpen, keepOverlaps, flatten bool

	changes []mesh.Problem
}

func repairCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repair MESH -o OUT",
		Short: "Mend a mesh into the closed surface of a solid",
		Long: `Repair joins cracks, drops collapsed and repeated triangles and sheets that enclose
nothing, winds every face outwards, fills holes, and unites pieces that overlap or
cross. It keeps normals, texture coordinates, colours and materials. It reports on
the result as inspect does, and lists what it changed.

From glTF, COLLADA or 3MF to glTF or 3MF, each mesh is mended where it stands and
the tree is kept, and from glTF to glTF so is all else. OUT may be MESH itself.`,
		Example: `  scree repair scan.ply -o solid.ply
  scree repair terrain.obj --keep-open --tolerance 0.001 -o tidy.glb
  scree repair robot.glb --flatten -o solid.3mf`,
		Args: operands("MESH"),
	}
	r := &repairRun{
		app: a, input: addMeshFlags(cmd), output: addMeshOutput(a, cmd), density: addDensityFlag(cmd),
		tolerance: positiveFlag(cmd, "tolerance", 0, "join cracks up to `T` metres wide (default: 1e-5 of the bounding diagonal)"),
	}
	cmd.Flags().BoolVar(&r.keepOpen, "keep-open", false, "leave holes and sheets, for a mesh that is not meant to be a solid")
	cmd.Flags().BoolVar(&r.keepOverlaps, "keep-overlaps", false, "leave pieces that overlap or cross as they are")
	cmd.Flags().BoolVar(&r.flatten, "flatten", false, "make one solid of all the nodes, as they stand at rest")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if r.output.path == "" {
			return usagef("-o is missing: %s", cmd.UseLine())
		}
		return r.run(cmd.Context(), args[0])
	}
	return cmd
}

func (r *repairRun) run(ctx context.Context, path string) error {
	if err := r.output.check(); err != nil {
		return err
	}
	file, err := meshio.Open(path)
	if err != nil {
		return err
	}
	mend, advice := r.mendWhole, ""
	if format, _ := meshio.FormatOf(r.output.path); file.HasTree() && format.HasTree() && !r.flatten && *r.input.node == "" {
		mend, advice = r.mendEach, "; its meshes were mended one by one, and --flatten makes one solid of them"
	}
	found, err := mend(ctx, file, path)
	if err != nil {
		return err
	}
	result, err := describe(found)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	result.addProblems("changes", r.changes, func(words problemWords) string { return words.remedy })
	if !found.Exact && !r.keepOpen && !r.keepOverlaps {
		r.warnf("%s is still not a clean solid: see its problems%s", r.output.path, advice)
	}
	return r.print(result)
}

// mend repairs one mesh, and returns it with its diagnosis and what was changed.
func (r *repairRun) mend(ctx context.Context, m *mesh.Mesh, o *mesh.RepairOptions, unite bool) (*mesh.Mesh, mesh.Diagnosis, []mesh.Problem, error) {
	m, changes := m.Repaired(o)
	diagnosis := m.Diagnose()
	if overlaps := problemsOf(diagnosis, mesh.SelfIntersection, mesh.Overlap); len(overlaps) > 0 && unite && !r.keepOverlaps && !o.KeepOpen {
		united, err := csg.SelfUnion(ctx, m, &csg.Options{Threads: r.threads})
		// Only a flat mesh is still open, and it has no inside to unite.
		if _, isOpen := errors.AsType[*csg.OpenError](err); err != nil && !isOpen {
			return nil, diagnosis, nil, err
		} else if err == nil && len(united.Triangles) > 0 {
			m, diagnosis, changes = united, united.Diagnose(), append(changes, overlaps...)
		}
	}
	return m, diagnosis, changes, ctx.Err()
}

// mendWhole makes one solid of a file, and writes it.
func (r *repairRun) mendWhole(ctx context.Context, file *meshio.File, path string) (found survey.Result, err error) {
	if err := r.output.allowInPlace(path, file, *r.input.node); err != nil {
		return found, err
	}
	m, names, err := r.readLabelled(file, path)
	if err == nil {
		err = r.output.check()
	}
	if err != nil {
		return found, err
	}
	m, diagnosis, changes, err := r.mend(ctx, m, &mesh.RepairOptions{Tolerance: *r.tolerance, KeepOpen: r.keepOpen}, true)
	if err == nil && len(m.Triangles) == 0 {
		err = errors.New("no triangle is left once the collapsed ones are dropped")
	}
	if err != nil {
		return found, fmt.Errorf("%s: %w", path, err)
	}
	parts := partsByLabel(m, names)
	r.changes = changes
	for _, part := range parts {
		r.output.carry(part.Mesh)
	}
	return survey.Mesh(m, diagnosis, *r.density), r.output.writeParts(parts)
}

// partLabel names the channel that tells which of an OBJ's objects a triangle belongs to.
const partLabel = "part"

// readLabelled reads a file as one mesh. An OBJ's objects are mended together, since they are often the patches
// of one surface, so for an output that can name them they are labelled, and their names returned.
func (r *repairRun) readLabelled(file *meshio.File, path string) (*mesh.Mesh, []string, error) {
	format, _ := meshio.FormatOf(r.output.path)
	var parts []meshio.Part
	if !file.HasTree() && !r.flatten && *r.input.node == "" && (format == meshio.OBJ || format == meshio.GLB || format == meshio.GLTF) {
		parts, _ = file.Parts() // Taking the mesh reports any fault.
	}
	if len(parts) < 2 {
		m, err := r.input.surfaceOf(file, path)
		if len(parts) == 1 {
			return m, []string{parts[0].Name}, err
		}
		return m, nil, err
	}
	names, meshes := make([]string, len(parts)), make([]*mesh.Mesh, len(parts))
	for i, part := range parts {
		names[i], meshes[i] = part.Name, part.Mesh
		part.Mesh.Channels = []mesh.Channel{{Name: partLabel, Width: 1, Values: slices.Repeat([]float32{float32(i)}, 3*len(part.Mesh.Triangles))}}
	}
	m := mesh.Join(meshes...)
	return m, names, r.input.rescale(m, path)
}

// partsByLabel splits a mesh by its labels, and takes them off.
func partsByLabel(m *mesh.Mesh, names []string) (parts []meshio.Part) {
	if len(names) < 2 {
		return []meshio.Part{{Name: strings.Join(names, ""), Mesh: m}}
	}
	labels, triangles := m.Channels[0], make([][]int32, len(names))
	for t := range m.Triangles {
		i := min(max(int(labels.At(3 * t)[0]+0.5), 0), len(names)-1)
		triangles[i] = append(triangles[i], int32(t))
	}
	m.Channels = nil
	for i, name := range names {
		if triangles[i] != nil {
			parts = append(parts, meshio.Part{Name: name, Mesh: m.Subset(triangles[i])})
		}
	}
	return parts
}

// mendEach mends each mesh of a tree where it stands, writes the file, and surveys what was written.
func (r *repairRun) mendEach(ctx context.Context, file *meshio.File, path string) (found survey.Result, err error) {
	if isSamePath(r.output.path, path) {
		inputs.Release(path) // Rewrite refuses to lose anything by it.
	}
	instances, err := file.Instances("")
	if err != nil {
		return found, err
	}
	keepOpen := r.keepOpen
	if len(instances) > 1 && !survey.IsWorthSharing(instances) {
		// Meshes that close each other's holes are the patches of one surface.
		whole, err := file.Mesh("")
		if err != nil {
			return found, err
		}
		keepOpen = keepOpen || whole.Closed()
	}
	dropped, err := file.Rewrite(r.output.path, &meshio.RewriteOptions{Scale: *r.input.scale, Edit: func(m *mesh.Mesh, world geom.Affine, bends bool) (*mesh.Mesh, error) {
		o := &mesh.RepairOptions{KeepOpen: r.keepOpen || keepOpen && !m.Welded(0).Closed()}
		if stretch := max(world.Linear.Column(0).Len(), world.Linear.Column(1).Len(), world.Linear.Column(2).Len()); stretch > 0 {
			o.Tolerance = *r.tolerance / stretch
		}
		// Pieces that overlap at rest may part in another pose, and what a union removed would be missed.
		m, _, changes, err := r.mend(ctx, m, o, !bends)
		if err != nil || len(changes) == 0 || len(m.Triangles) == 0 {
			return nil, err
		}
		r.changes = survey.Merged(r.changes, changes, world)
		return m, nil
	}})
	if err != nil {
		return found, err
	}
	r.warnDropped(r.output.path, dropped)
	if file, err = meshio.Open(r.output.path); err != nil {
		return found, err
	}
	return surveyFile(file, r.output.path, meshFlags{scale: new(1.0), node: new("")}, *r.density, false)
}
