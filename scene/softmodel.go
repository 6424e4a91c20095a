package scene

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/motion/elastic"
	"github.com/scree3d/scree/internal/motion/limits"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/soft"
)

func (s *Scene) buildSoftModels(ctx context.Context) error {
	places := map[string]int{}
	for i := range s.description.Soft {
		if err := ctx.Err(); err != nil {
			return err
		}
		name := s.softName(i)
		if first, taken := places[name]; taken {
			return at(fmt.Errorf("the name %q is taken by soft[%d]", name, first), "soft", i, "name")
		}
		model, err := s.softModel(&s.description.Soft[i])
		if err != nil {
			return at(err, "soft", i)
		}
		places[name], s.softModels = i, append(s.softModels, model)
	}
	return nil
}

func (s *Scene) softModel(d *Soft) (model *soft.Model, err error) {
	material := &soft.Material{
		Mass: d.Mass, Stretch: d.Stretch, Shear: d.Shear, Bend: d.Bend,
		SpringDamping: d.SpringDamping, BulkModulus: d.Volume, Prestretch: d.Prestretch,
	}
	switch {
	case d.Mass == 0 && d.Masses == nil:
		return nil, at(errMissing, "mass")
	case d.Mass != 0 && d.Masses != nil:
		return nil, at(errors.New("give a mass or masses, not both"), "masses")
	case d.File == "" && (d.Node != "" || d.Scale != 0):
		return nil, errors.New("a node or a scale needs a file")
	case d.Masses != nil:
		material.Mass = 1
	}
	switch d.Type {
	case "cloth":
		model, err = s.cloth(d, material)
	case "lattice":
		model, err = s.lattice(d, material)
	case "rope":
		model, err = soft.Rope(d.From, d.To, d.Count, material)
	case "solid":
		model, err = soft.Solid(d.Points, d.Tetrahedra, material)
	default:
		if model, err = soft.Network(d.Points, d.Springs, material); err == nil {
			model.Triangles = d.Triangles
		}
	}
	if fault, ok := errors.AsType[*limits.Fault](err); ok { // of the material, whatever it was to cover
		return nil, atOption[Soft](fault)
	}
	if err != nil || d.Masses == nil {
		return model, err
	}
	if len(d.Masses) != len(model.Points) {
		return nil, at(fmt.Errorf("there are %d masses for %d points", len(d.Masses), len(model.Points)), "masses")
	}
	model.Masses = d.Masses
	return model, nil
}

func (s *Scene) cloth(d *Soft, material *soft.Material) (*soft.Model, error) {
	switch {
	case d.File != "" && (d.Size != nil || d.Resolution != nil):
		return nil, at(errors.New("a cloth has a file, or a size and a resolution, not both"), "file")
	case d.File != "":
		m, err := s.readMesh(d.File, d.Node, d.Scale)
		if err != nil {
			return nil, at(err, "file")
		}
		model, err := soft.ClothFromMesh(m, material)
		return model, at(err, "file")
	case d.Size == nil:
		return nil, at(errMissing, "size")
	case d.Resolution == nil:
		return nil, at(errMissing, "resolution")
	}
	model, err := soft.Cloth(*d.Size, d.Resolution[0], d.Resolution[1], material)
	if columns, rows := d.Resolution[0], d.Resolution[1]; min(columns, rows) < 2 || columns > elastic.MaxPoints/rows {
		err = at(err, "resolution")
	}
	return model, err
}

func (s *Scene) lattice(d *Soft, material *soft.Material) (*soft.Model, error) {
	if (d.File == "") == (d.Shape == "") {
		return nil, errors.New("a lattice needs a shape or a file, and not both")
	}
	m, err := s.latticeMesh(d)
	if err != nil {
		return nil, err
	}
	return soft.Lattice(subdivided(m, d.Spacing), d.Spacing, material)
}

func (s *Scene) latticeMesh(d *Soft) (*mesh.Mesh, error) {
	if d.File != "" {
		m, err := s.readMesh(d.File, d.Node, d.Scale)
		return m, at(err, "file")
	}
	filled, err := s.shapeNamed(d.Shape)
	if err != nil {
		return nil, at(err, "shape")
	}
	m, err := filled.Appearance()
	return m, at(err, "shape")
}

// subdivided halves the edges that are over a length, so that large flat faces can bend
// with the lattice. It stops early rather than make more triangles than are worth drawing.
func subdivided(m *mesh.Mesh, longest float64) *mesh.Mesh {
	const enoughTriangles = 1 << 15
	m = m.Welded(0)
	vertices, triangles := slices.Clone(m.Vertices), m.Triangles
	for count := 0; count < len(triangles) && len(triangles) < enoughTriangles; {
		count = len(triangles)
		vertices, triangles = splitLongEdges(vertices, triangles, longest)
	}
	return &mesh.Mesh{Vertices: vertices, Triangles: triangles}
}

// splitLongEdges splits each long edge once, in every triangle that has it.
func splitLongEdges(vertices []geom.Vec3, triangles [][3]int32, longest float64) ([]geom.Vec3, [][3]int32) {
	old, middles := int32(len(vertices)), map[[2]int32]int32{}
	pending, done := slices.Clone(triangles), make([][3]int32, 0, len(triangles))
	for i := 0; i < len(pending); i++ {
		t, side, most := pending[i], -1, longest
		for k, a := range t {
			if b := t[(k+1)%3]; max(a, b) < old && vertices[a].Dist(vertices[b]) > most {
				side, most = k, vertices[a].Dist(vertices[b])
			}
		}
		if side < 0 {
			done = append(done, t)
			continue
		}
		a, b, c := t[side], t[(side+1)%3], t[(side+2)%3]
		edge := [2]int32{min(a, b), max(a, b)}
		middle, ok := middles[edge]
		if !ok {
			middle = int32(len(vertices))
			middles[edge], vertices = middle, append(vertices, vertices[a].Lerp(vertices[b], 0.5))
		}
		pending = append(pending, [3]int32{a, middle, c}, [3]int32{middle, b, c})
	}
	return vertices, done
}
