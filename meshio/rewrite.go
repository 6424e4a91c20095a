package meshio

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/files/gltf"
	"github.com/scree3d/scree/internal/files/threemf"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// RewriteOptions say what [File.Rewrite] changes. Nil or zero means nothing.
type RewriteOptions struct {
	_ [0]func()
	// Edit is given the triangles of each mesh once, in the mesh's own space, and returns them changed, or nil to leave them.
	// It must pass on their materials and channels, which stand for those of the file. World is where the mesh first stands.
	// If the mesh bends, by a skin or morph targets, every corner of the result must be a copy of one that it had.
	Edit func(m *mesh.Mesh, world geom.Affine, bends bool) (*mesh.Mesh, error)
	// Scale multiplies the whole.
	Scale float64
	// Up, if not nil, is the axis that is up in the file, whatever that declares. The model is stood upright by it.
	Up *model.Axis
}

// Rewrite writes the file to a .glb, .gltf or .3mf path with its tree, and each mesh edited where it stands. It returns the
// names of what the output lacks. From glTF to glTF, everything that is not edited stays, even in unknown extensions.
// It may replace the file itself, but only if that loses nothing.
func (f *File) Rewrite(path string, options *RewriteOptions) (dropped []string, err error) {
	o := optional.Or(options, RewriteOptions{})
	if o.Scale = cmp.Or(o.Scale, 1); !(o.Scale > 0 && o.Scale <= maxCoordinate) {
		return nil, fmt.Errorf("the scale is %v: it must be above 0, and at most %.2g", o.Scale, maxCoordinate)
	}
	changed, inPlace := o.Scale != 1 || o.Up != nil, f.onDisk && isSameFile(f.name, path)
	edit := func(m *mesh.Mesh, world geom.Affine, bends bool) (result *mesh.Mesh, err error) {
		if o.Edit != nil {
			if result, err = o.Edit(m, world, bends); err == nil && result != nil {
				changed, err = true, result.Validate()
			}
		}
		return result, err
	}
	var write func(io.Writer) error
	switch format, _ := FormatOf(path); {
	case !format.HasTree():
		return nil, fmt.Errorf("%s: the name must end in .glb, .gltf or .3mf", path)
	case f.IsGLTF() && format != ThreeMF:
		isBeside := f.onDisk && isSameFile(filepath.Dir(f.name), filepath.Dir(path))
		alone := !inPlace && (format == GLB || !isBeside)
		write, dropped, err = rewriteGLTF(f.content.(*treeModel).gltf, format, edit, o.placement(), alone)
	default:
		write, dropped, err = f.rewriteTree(format, edit, o)
	}
	if err != nil {
		return nil, f.blame(err)
	}
	if inPlace {
		if !changed {
			return nil, nil
		} else if len(dropped) > 0 {
			return nil, fmt.Errorf("%s would be written over, and lose its %s: give the output a name of its own", path, strings.Join(dropped, ", "))
		}
	}
	return dropped, atomicfile.Write(path, write)
}

// placement returns what scales a glTF scene and stands it upright.
func (o *RewriteOptions) placement() model.Transform {
	place := model.Identity()
	place.Scale = place.Scale.Scale(o.Scale)
	if o.Up != nil {
		place.Rotation = geom.QuatBetween((&model.Tree{Up: *o.Up}).Frame().Linear.Y, geom.Vec3{Y: 1})
	}
	return place
}

// HasTree reports whether the format places its meshes by nodes.
func (f Format) HasTree() bool { return f == GLB || f == GLTF || f == ThreeMF }

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func rewriteGLTF(file *gltf.File, format Format, edit gltf.Editor, place model.Transform, alone bool) (write func(io.Writer) error, dropped []string, err error) {
	edited, err := file.Edit(edit, place, alone)
	if err != nil {
		return nil, nil, err
	}
	if dropped = slices.Concat(edited.Dropped, notFound(edited.Missing)); format == GLTF {
		return edited.WriteJSON, dropped, nil
	}
	return edited.WriteGLB, dropped, nil
}

func (f *File) rewriteTree(format Format, edit gltf.Editor, o RewriteOptions) (write func(io.Writer) error, dropped []string, err error) {
	source, err := f.tree()
	if err != nil {
		return nil, nil, err
	}
	t, err := atRest(source)
	if err != nil {
		return nil, nil, err
	}
	t.Unit = cmp.Or(t.Unit, 1) * o.Scale
	if o.Up != nil {
		t.Up = *o.Up
	}
	edited, world := map[*model.Mesh]*model.Mesh{nil: nil}, t.World(nil)
	var surfaces []*mesh.Mesh
	for i := range t.Nodes {
		m := t.Nodes[i].Mesh
		if _, done := edited[m]; !done {
			result, err := edit(m.Surface, world[i], false)
			if err != nil {
				return nil, nil, err
			}
			edited[m], surfaces = &model.Mesh{Name: m.Name, Surface: cmp.Or(result, m.Surface)}, append(surfaces, m.Surface)
		}
		t.Nodes[i].Mesh = edited[m]
	}
	if surfaces == nil {
		return nil, nil, errNoGeometry
	}
	dropped = slices.DeleteFunc(slices.Clone(f.omitted()), func(name string) bool { return name == "nodes" })
	if dropped = append(dropped, Dropped(format, surfaces...)...); format == ThreeMF {
		return func(w io.Writer) error { return threemf.Write(w, t) }, dropped, nil
	}
	var builder gltf.Builder
	if builder.AddTree(t); format == GLTF {
		return builder.WriteJSON, dropped, nil
	}
	return builder.WriteGLB, dropped, nil
}

// atRest returns a copy of a tree in which each instance that is shown is a plain node, and no other has a mesh.
func atRest(source *model.Tree) (*model.Tree, error) {
	instances, err := source.Instances(nil)
	if err != nil {
		return nil, err
	}
	t := &model.Tree{Nodes: slices.Clone(source.Nodes), Roots: slices.Clone(source.Roots), Unit: source.Unit, Up: source.Up}
	for i := range t.Nodes {
		t.Nodes[i].Mesh, t.Nodes[i].Children = nil, slices.Clip(t.Nodes[i].Children)
	}
	meshes := map[*mesh.Mesh]*model.Mesh{}
	for k := 0; k < len(instances); k++ {
		node, surface := instances[k].Node, instances[k].Surface
		from := &source.Nodes[node]
		if meshes[surface] == nil {
			meshes[surface] = &model.Mesh{Name: from.Mesh.Name, Surface: surface}
		}
		shown := model.Node{Name: from.Name, Rest: model.Identity(), Mesh: meshes[surface]}
		switch {
		case from.Skin != nil: // Its surface is in the world already, and glTF's frame is the world's.
			t.Roots, t.Nodes = append(t.Roots, len(t.Nodes)), append(t.Nodes, shown)
		case from.Copies != nil:
			for c := range from.Copies {
				shown.Matrix = &from.Copies[c]
				t.Nodes[node].Children = append(t.Nodes[node].Children, len(t.Nodes))
				t.Nodes = append(t.Nodes, shown)
			}
			k += len(from.Copies) - 1
		default:
			t.Nodes[node].Mesh = shown.Mesh
		}
	}
	return t, nil
}
