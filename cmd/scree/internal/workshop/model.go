// Package workshop does to a model what the commands and the sandbox both do: reads it in a unit and
// upright, measures it, repairs it, covers it with a collider, breaks it, and writes the results.
// With one code for each job, the page cannot contradict the command.
package workshop

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/scree3d/scree/cmd/scree/internal/survey"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/meshio"
	"github.com/scree3d/scree/model"
)

// A Reading says what to take from a file, and how it stands. The zero value takes all, as the file has it.
type Reading struct {
	// Node is the name of one of [Model.Nodes].
	Node string
	// Unit is one of [Units], and Up one of [Axes]. Each overrules what the file declares.
	Unit, Up string
	// Scale, if not zero, multiplies the model besides.
	Scale float64
}

// A Model is a parsed file and a reading of it. Copies with other readings share the file, and goroutines may share both.
// So may the meshes that it returns, which must not be changed.
type Model struct {
	Reading
	// Path is what errors call the file.
	Path string

	file *meshio.File
	lock *sync.Mutex // A file loads its buffers as they are needed.
	// declared has the unit and the up axis that the file states, and no nodes.
	declared model.Tree
}

// Open parses the file at path.
func Open(path string, reading Reading) (Model, error) {
	file, err := meshio.Open(path)
	if err != nil {
		return Model{}, err
	}
	return Of(file, path, reading), nil
}

// Of returns the model of a file, which nothing else may use from now on.
func Of(file *meshio.File, path string, reading Reading) Model {
	m := Model{Reading: reading, Path: path, file: file, lock: new(sync.Mutex)}
	if file.HasTree() && !file.IsGLTF() {
		if tree, err := file.Tree(); err == nil {
			m.declared = model.Tree{Unit: tree.Unit, Up: tree.Up}
		}
	}
	return m
}

// Name is that of the node that is read, or else of the file without its folder and extension.
func (m Model) Name() string {
	return cmp.Or(m.Node, strings.TrimSuffix(filepath.Base(m.Path), filepath.Ext(m.Path)))
}

// HasTree reports whether the file places its meshes by nodes.
func (m Model) HasTree() bool { return m.file.HasTree() }

// Omitted names what the file holds that is lost when it is taken as one mesh.
func (m Model) Omitted() []string {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.file.Omitted()
}

func (m Model) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", m.Path, err)
}

// factor is what the reading multiplies lengths by, once the file's own unit has been applied.
func (m Model) factor() float64 {
	factor := cmp.Or(m.Scale, 1)
	if metres, given := Units.Value(m.Unit); given {
		factor *= metres / cmp.Or(m.declared.Unit, 1)
	}
	return factor
}

func (m Model) up() model.Axis {
	if axis, given := Axes.Value(m.Up); given {
		return axis
	}
	return m.declared.Up
}

// frame takes the file's meshes from where its own declarations put them to where the reading does.
func (m Model) frame() geom.Affine {
	wanted, declared := (&model.Tree{Up: m.up()}).Frame(), (&model.Tree{Up: m.declared.Up}).Frame()
	return geom.Affine{Linear: wanted.Linear.Mul(declared.Linear.Transpose()).Scale(m.factor())}
}

func (m Model) place(read *mesh.Mesh) (*mesh.Mesh, error) {
	if m.frame() == geom.IdentityAffine() {
		return read, nil
	}
	placed := read.Transformed(m.frame())
	const limit = 1e39
	if bounds := placed.Bounds(); !(bounds.Min.Abs().Max(bounds.Max.Abs()).MaxComponent() < limit) {
		return nil, fmt.Errorf("%s: a scale of %v takes its coordinates past the limit of %v", m.Path, m.factor(), limit)
	}
	return placed, nil
}

// Points returns the model as one mesh, which may have only vertices.
func (m Model) Points() (*mesh.Mesh, error) {
	m.lock.Lock()
	read, err := m.file.Mesh(m.Node)
	if tree, node, ok := m.numberedNode(err); ok {
		read, err = tree.Flatten(nil, node)
		err = m.blame(err)
	}
	m.lock.Unlock()
	if err != nil {
		return nil, err
	}
	return m.place(read)
}

// Surface is Points, but refuses a mesh with no triangles.
func (m Model) Surface() (*mesh.Mesh, error) {
	surface, err := m.Points()
	if err == nil && len(surface.Triangles) == 0 {
		return nil, fmt.Errorf("%s: the file has %d points but no faces", m.Path, len(surface.Vertices))
	}
	return surface, err
}

// instances returns what Points would be made of, before the reading places it.
func (m Model) instances() ([]model.Instance, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	instances, err := m.file.Instances(m.Node)
	if tree, node, ok := m.numberedNode(err); ok {
		instances, err = tree.Instances(nil, node)
		err = m.blame(err)
	}
	return instances, err
}

// Survey measures the model as one mesh, unless that would take many copies of its meshes and flatten does not insist.
func (m Model) Survey(density float64, flatten bool) (survey.Result, error) {
	if m.HasTree() && !flatten {
		instances, err := m.instances()
		if err != nil {
			return survey.Result{}, err
		}
		if survey.IsWorthSharing(instances) {
			for i := range instances {
				instances[i].Transform = m.frame().Mul(instances[i].Transform)
			}
			found, err := survey.Instances(instances, density)
			return found, m.blame(err)
		}
	}
	whole, err := m.Points()
	if err != nil {
		return survey.Result{}, err
	}
	found := survey.Mesh(whole, whole.Diagnose(), density)
	if len(found.Problems) > 0 {
		found.SolidParts = countSolids(m.Parts())
	}
	return found, nil
}
