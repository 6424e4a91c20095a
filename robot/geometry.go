package robot

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/files/foreign"
	"github.com/scree3d/scree/internal/files/look"
	"github.com/scree3d/scree/internal/files/srgb"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/shape"
)

// geometry is what a model's links look like and collide as. It reads each mesh once, when it is first wanted.
type geometry struct {
	*document
	finder    finder
	materials map[string]*mesh.Material
	links     []linkGeometry
	files     map[string]func() (*mesh.Mesh, error)

	counting  sync.Mutex
	triangles int
}

type linkGeometry struct {
	*element
	visuals, collisions []*figure
	shapes, hulls       func() ([]*shape.Shape, error)
	appearance          func() (*mesh.Mesh, error)
}

// A figure is one <visual> or <collision>. Its element is that within <geometry>.
type figure struct {
	*element
	primitive decompose.Primitive
	// mesh is nil for a primitive. What it returns is in the link's frame.
	mesh     func() (*mesh.Mesh, error)
	material *mesh.Material
}

// CollisionShapes returns what a link collides as, in its own frame: a shape for each <collision>, with
// meshes as their triangles. The caller must not change the slice.
func (m *Model) CollisionShapes(link int) ([]*shape.Shape, error) {
	if err := m.checkLink(link); err != nil {
		return nil, err
	}
	return m.geometry.links[link].shapes()
}

// CollisionHulls returns the convex hull of each of [Model.CollisionShapes]. The caller must not change the slice.
func (m *Model) CollisionHulls(link int) ([]*shape.Shape, error) {
	if err := m.checkLink(link); err != nil {
		return nil, err
	}
	return m.geometry.links[link].hulls()
}

// Appearance returns a link's visuals as one mesh in its own frame, with their colours, or nil
// if it has none. The caller must not change it.
func (m *Model) Appearance(link int) (*mesh.Mesh, error) {
	if err := m.checkLink(link); err != nil {
		return nil, err
	}
	return m.geometry.links[link].appearance()
}

// readMaterials reads those that are named at the top of the file.
func (g *geometry) readMaterials(note noter) {
	g.materials, g.files = map[string]*mesh.Material{}, map[string]func() (*mesh.Mesh, error){}
	for _, e := range g.Root.All("material") {
		if _, known := g.materials[e.Value("name")]; known {
			note(e, Nonstandard, "there are two materials called %q", e.Value("name"))
		}
		g.readMaterial(e, note)
	}
}

// readMaterial returns the colour that an element states or names, or nil. The first statement of a name stands for the uses after it.
func (g *geometry) readMaterial(e *element, note noter) *mesh.Material {
	name, color := e.Value("name"), e.Child("color")
	material, known := g.materials[name]
	if color.Value("rgba") == "" {
		if e != nil && !known && e.Child("texture") == nil {
			note(e, Nonstandard, "the material %q has no colour", name)
		}
	} else if rgba, err := g.numbers(color, "rgba", 4); err != nil || slices.Min(rgba) < 0 || slices.Max(rgba) > 1 {
		note(color, Nonstandard, "the colour %q is not four numbers from 0 to 1", color.Value("rgba"))
	} else {
		material = &mesh.Material{Name: name, Color: srgb.Decode([4]float64(rgba), 1), Gloss: 0.25, Blend: rgba[3] < 1}
	}
	if g.materials[name] == nil && name != "" {
		g.materials[name] = material
	}
	return material
}

func (g *geometry) readLink(e *element, note noter) error {
	l := linkGeometry{element: e}
	for _, child := range e.Children {
		if child.Name != "visual" && child.Name != "collision" {
			continue
		}
		f, err := g.readFigure(child, note)
		switch {
		case err != nil:
			return err
		case f == nil:
		case child.Name == "visual":
			l.visuals = append(l.visuals, f)
		default:
			l.collisions = append(l.collisions, f)
		}
	}
	l.shapes = sync.OnceValues(func() ([]*shape.Shape, error) { return eachFigure(g, l.collisions, (*figure).shape) })
	l.hulls = sync.OnceValues(func() ([]*shape.Shape, error) { return eachFigure(g, l.collisions, (*figure).hull) })
	l.appearance = sync.OnceValues(func() (*mesh.Mesh, error) {
		meshes, err := eachFigure(g, l.visuals, (*figure).drawn)
		if meshes == nil {
			return nil, err
		}
		return mesh.Join(meshes...), nil
	})
	g.links = append(g.links, l)
	return nil
}

// eachFigure makes something of every figure, and gives an error the place of its figure.
func eachFigure[T any](g *geometry, figures []*figure, build func(*figure) (T, error)) (all []T, err error) {
	for _, f := range figures {
		built, err := build(f)
		if err != nil {
			return nil, g.errorAt(f.Start, "%w", err)
		}
		all = append(all, built)
	}
	return all, nil
}

// readFigure returns nil for one that has no size.
func (g *geometry) readFigure(e *element, note noter) (*figure, error) {
	holder := e.Child("geometry")
	if holder == nil || len(holder.Children) == 0 {
		note(e, Nonstandard, "<%s> has no geometry", e.Name)
		return nil, nil
	}
	pose, err := g.origin(e)
	if err != nil {
		return nil, err
	}
	f := &figure{element: holder.Children[0], material: g.readMaterial(e.Child("material"), note)}
	if f.Name == "mesh" {
		placement, err := g.meshPlacement(f.element, pose)
		f.mesh = g.placed(f.Value("filename"), placement)
		return f, err
	}
	switch f.primitive, err = g.primitive(f.element, pose); {
	case errors.As(err, &unsupportedError{}):
		f.mesh = func() (*mesh.Mesh, error) { return nil, err }
	case err != nil || reach(f.primitive) == 0:
		return nil, err
	}
	return f, nil
}

// placed returns the way to get a file's mesh, moved.
func (g *geometry) placed(name string, placement geom.Affine) func() (*mesh.Mesh, error) {
	if g.files[name] == nil {
		g.files[name] = sync.OnceValues(func() (*mesh.Mesh, error) {
			m, err := g.finder.readWhole(name)
			if kind := foreign.ByName(name); err != nil && kind != nil {
				err = fmt.Errorf("%s: %w", name, kind) // Finding it would not help.
			}
			return m, err
		})
	}
	read := g.files[name]
	return sync.OnceValues(func() (*mesh.Mesh, error) {
		m, err := read()
		if err != nil {
			return nil, err
		}
		g.counting.Lock()
		defer g.counting.Unlock()
		if g.triangles += len(m.Triangles); g.triangles > maxTriangles {
			return nil, fmt.Errorf("the robot has over %d triangles, which is the limit", maxTriangles)
		}
		return m.Transformed(placement), nil
	})
}

func (f *figure) shape() (*shape.Shape, error) {
	if f.mesh == nil {
		return shapeOf(f.primitive)
	}
	m, err := f.mesh()
	if err != nil {
		return nil, err
	}
	return shape.Mesh(&mesh.Mesh{Vertices: m.Vertices, Triangles: m.Triangles}, nil)
}

func (f *figure) hull() (*shape.Shape, error) {
	if f.mesh == nil {
		return f.shape()
	}
	m, err := f.mesh()
	if err != nil {
		return nil, err
	}
	return shape.Hull(m.Vertices)
}

func (f *figure) triangles() (*mesh.Mesh, error) {
	if f.mesh != nil {
		return f.mesh()
	}
	s, err := shapeOf(f.primitive)
	if err != nil {
		return nil, err
	}
	return s.Appearance()
}

// drawn returns a visual with normals. The URDF's colour replaces a mesh's own, unless that has several or a texture.
func (f *figure) drawn() (*mesh.Mesh, error) {
	m, err := f.triangles()
	if err != nil {
		return nil, err
	}
	if m = look.Telling(m); m.Normals == nil {
		m.Normals = look.Normals(m)
	}
	isPlain := m.Colors == nil && (m.Materials == nil || len(m.Materials) == 1 && m.Materials[0].ColorMap == nil)
	if isPlain && f.material != nil {
		m.Materials, m.TriangleMaterials = []mesh.Material{*f.material}, slices.Repeat([]int32{0}, len(m.Triangles))
	}
	return m, nil
}

func (f *figure) bounds() (geom.Box, error) {
	m, err := f.triangles()
	if err != nil {
		return geom.Box{}, err
	}
	return m.Bounds(), nil
}
