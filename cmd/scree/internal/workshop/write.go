package workshop

import (
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
)

func (m Model) rewrite(path string, edit func(*mesh.Mesh, geom.Affine, bool) (*mesh.Mesh, error)) (dropped []string, err error) {
	o := &meshio.RewriteOptions{Scale: m.factor(), Edit: edit}
	if m.up() != m.declared.Up {
		o.Up = new(m.up())
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.file.Rewrite(path, o)
}

// Write writes the model as it is read, with its tree if the format can hold that. It returns the names of what the file lacks.
func (m Model) Write(path string) (dropped []string, err error) {
	if format, _ := meshio.FormatOf(path); m.KeepsTree(format, RepairOptions{}) {
		return m.rewrite(path, nil)
	}
	whole, names, err := m.labelled(RepairOptions{})
	if len(names) < 2 {
		whole, err = m.Points()
	}
	if err != nil {
		return nil, err
	}
	parts := []meshio.Part{{Mesh: whole}}
	if names != nil {
		parts = splitByLabel(whole, names)
	}
	if m.Node == "" {
		dropped = m.Omitted()
	}
	lacking, err := WriteParts(path, parts)
	return slices.Concat(dropped, lacking), err
}

// WriteParts writes parts, and names what the format cannot hold of how they look.
func WriteParts(path string, parts []meshio.Part) (dropped []string, err error) {
	format, _ := meshio.FormatOf(path)
	for _, part := range parts {
		dropped = append(dropped, meshio.Dropped(format, part.Mesh)...)
	}
	return dropped, meshio.WriteParts(path, parts)
}
