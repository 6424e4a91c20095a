package meshio

import (
	"slices"
	"strings"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
)

// A flatModel is one mesh, in which runs of triangles may have names.
type flatModel struct {
	mesh   *mesh.Mesh
	runs   []run
	welded bool
	// others names what the file holds besides.
	others []string
}

// A run lasts from its first triangle until the next run.
type run struct {
	first  int
	object string
	groups string // with spaces between them
}

func (f *flatModel) whole() (*mesh.Mesh, error) {
	if len(f.mesh.Vertices) == 0 {
		return nil, errNoGeometry
	}
	if !f.welded {
		f.mesh, f.welded = weldInPlace(f.mesh), true
	}
	return f.mesh, nil
}

func weldInPlace(m *mesh.Mesh) *mesh.Mesh {
	m.Vertices = weld.Exact(m.Vertices, m.Triangles)
	return m
}

// appendRun appends the numbers of the triangles in run i.
func (f *flatModel) appendRun(triangles []int32, i int) []int32 {
	end := len(f.mesh.Triangles)
	if i+1 < len(f.runs) {
		end = f.runs[i+1].first
	}
	for t := f.runs[i].first; t < end; t++ {
		triangles = append(triangles, int32(t))
	}
	return triangles
}

func (f *flatModel) named(name string) (*mesh.Mesh, error) {
	var triangles []int32
	var names []string
	for i, r := range f.runs {
		if r.object == name || r.groups == name || slices.Contains(strings.Fields(r.groups), name) {
			triangles = f.appendRun(triangles, i)
		} else {
			names = append(names, r.object, r.groups)
		}
	}
	if len(triangles) == 0 {
		return nil, noSuchName(name, names)
	}
	return weldInPlace(f.mesh.Subset(triangles)), nil
}

// parts goes by objects, or by groups in a file that has no objects.
func (f *flatModel) parts() ([]Part, error) {
	if len(f.runs) == 0 || len(f.mesh.Triangles) == 0 {
		m, err := f.whole()
		if err != nil {
			return nil, err
		}
		return []Part{{Mesh: m}}, nil
	}
	hasObjects := slices.ContainsFunc(f.runs, func(r run) bool { return r.object != "" })
	var names []string
	triangles := map[string][]int32{}
	for i, r := range f.runs {
		name := r.groups
		if hasObjects {
			name = r.object
		}
		before := len(triangles[name])
		if triangles[name] = f.appendRun(triangles[name], i); before == 0 && len(triangles[name]) > 0 {
			names = append(names, name)
		}
	}
	parts := make([]Part, len(names))
	for i, name := range names {
		parts[i] = Part{Name: name, Mesh: weldInPlace(f.mesh.Subset(triangles[name]))}
	}
	return parts, nil
}

func (f *flatModel) flatten(name string) (*mesh.Mesh, error) {
	if name == "" {
		return f.whole()
	}
	return f.named(name)
}

func (f *flatModel) instances(name string) ([]model.Instance, error) {
	m, err := f.flatten(name)
	return []model.Instance{{Surface: m, Transform: geom.IdentityAffine()}}, err
}

func (f *flatModel) tree() (*model.Tree, error) {
	parts, err := f.parts()
	t := &model.Tree{Omitted: f.others}
	for i, part := range parts {
		t.Roots, t.Nodes = append(t.Roots, i), append(t.Nodes, model.Node{Name: part.Name, Rest: model.Identity(), Mesh: &model.Mesh{Name: part.Name, Surface: part.Mesh}})
	}
	return t, err
}

func (f *flatModel) omitted() []string { return f.others }
