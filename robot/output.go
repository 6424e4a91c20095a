package robot

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

// An output is a model file and its folder of meshes, which appear together or not at all.
type output struct {
	path string
	// folder is where the meshes go. The model calls each by lead and then its file's name, which starts with mark.
	folder, lead, mark string
	// prefix leads to the model's own folder, and comes before all that.
	prefix string
	// home is the folder that the model will lie in.
	home   string
	meshes []meshio.Part
	stems  map[string]bool
}

func newOutput(path string, options *WriteOptions) *output {
	o := &output{path: path, folder: path + ".parts", lead: filepath.Base(path) + ".parts/", stems: map[string]bool{}}
	if o.home = filepath.Dir(path); options != nil && options.Folder != "" {
		o.home = options.Folder
	}
	if options != nil && options.MeshPrefix != "" {
		o.prefix = strings.TrimSuffix(options.MeshPrefix, "/") + "/"
	}
	return o
}

// stem returns a form of name that is safe in a file's name, and unlike any earlier one even where
// case is ignored.
func (o *output) stem(name string) string {
	const longest = 100
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	name = name[:min(len(name), longest)]
	stem := name
	for n := len(o.stems); o.stems[strings.ToLower(stem)]; n++ {
		stem = fmt.Sprintf("%s_%d", name, n)
	}
	o.stems[strings.ToLower(stem)] = true
	return stem
}

func partName(stem string, i int) string { return fmt.Sprintf("%s_part%d", stem, i) }

// addMesh notes a mesh to be written, and returns the path by which the model file is to name it.
func (o *output) addMesh(name string, m *mesh.Mesh) string {
	name = o.mark + name + ".obj"
	o.meshes = append(o.meshes, meshio.Part{Name: name, Mesh: m})
	return o.prefix + o.lead + name
}

func (o *output) write(text string) error {
	if err := atomicfile.Check(o.path); err != nil {
		return err
	}
	var files atomicfile.Set
	defer files.Discard()
	if len(o.meshes) > 0 {
		if err := files.AddFolder(o.folder); err != nil {
			return err
		}
	}
	for _, m := range o.meshes {
		err := files.Add(filepath.Join(o.folder, m.Name), func(w io.Writer) error { return meshio.Write(w, meshio.OBJ, m.Mesh) })
		if err != nil {
			return err
		}
	}
	err := files.Add(o.path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err != nil {
		return err
	}
	return files.Commit()
}
