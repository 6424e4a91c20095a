package levelio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/decompose"
	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/figures/weld"
	"github.com/scree3d/scree/internal/files/rigid"
	"github.com/scree3d/scree/mesh"
	"github.com/scree3d/scree/model"
	"github.com/scree3d/scree/shape"
)

// A fit is a way to make a shape of a mesh.
type fit uint8

const (
	asTriangles fit = iota + 1
	asHull
	asBall
	asCapsule
)

// A figure is all that decides a piece's shape before it is scaled: an implicit shape, or a mesh and its fit.
type figure struct {
	implicit *rigid.Shape
	omi      bool
	surface  *mesh.Mesh
	fit      fit
	// dynamic asks for a shape that has a volume, and no triangles.
	dynamic bool
}

// A shapeMaker makes each shape once.
type shapeMaker struct {
	figures   map[figure]*shape.Shape
	stretched map[stretching]*shape.Shape
	// compounds are listed by their first child, whose pose tells most of them apart.
	compounds map[firstChild][]compound
	points    map[int]*mesh.Mesh
	// copied counts the triangles that could not be shared.
	copied int
}

type (
	stretching struct {
		shape *shape.Shape
		by    geom.Mat3
	}
	firstChild struct {
		shape       *shape.Shape
		first, last geom.Pose
	}
	compound struct {
		children []shape.Child
		shape    *shape.Shape
	}
)

// maxCopied is the most triangles and vertices that are copied, for instances that are sheared and hulls of several meshes.
const maxCopied = 20_000_000

func (m *shapeMaker) countCopy(size int) error {
	if m.copied += size; m.copied > maxCopied {
		return fmt.Errorf("sheared and joined meshes come to over %d triangles, which is the limit", maxCopied)
	}
	return nil
}

func remember[K comparable, V any](known *map[K]*V, key K, build func() (*V, error)) (value *V, err error) {
	if value = (*known)[key]; value != nil {
		return value, nil
	}
	if *known == nil {
		*known = map[K]*V{}
	}
	value, err = build()
	(*known)[key] = value
	return value, err
}

func formOf(s *shape.Shape) *form.Form { return form.Open((*form.Sealed)(s)) }

func shapeOf(f *form.Form) *shape.Shape { return (*shape.Shape)(form.Seal(f)) }

// pointsOf returns the vertices of the meshes in a node as one mesh.
func (m *shapeMaker) pointsOf(node int, instances []model.Instance) (*mesh.Mesh, error) {
	return remember(&m.points, node, func() (*mesh.Mesh, error) {
		var points mesh.Mesh
		for _, in := range instances {
			if err := m.countCopy(len(in.Surface.Vertices)); err != nil {
				return nil, err
			}
			for _, v := range in.Surface.Vertices {
				points.Vertices = append(points.Vertices, in.Transform.Apply(v))
			}
		}
		return &points, nil
	})
}

// child returns a piece as it stands in a body.
func (m *shapeMaker) child(ctx context.Context, p *piece, body geom.Pose, threads int) (shape.Child, error) {
	whole, err := remember(&m.figures, p.figure, func() (*shape.Shape, error) { return p.build(ctx, threads) })
	if err != nil {
		return shape.Child{}, err
	}
	pose, stretch := split(within(body, p.world), p.signs)
	if p.implicit != nil { // which a negative scale does not mirror
		stretch = stretch.Mul(geom.DiagonalMat3(signsOf(stretch.Diagonal())))
	}
	child := shape.Child{Shape: whole, Pose: tidyPose(pose)}
	if stretch != geom.IdentityMat3() {
		child.Shape, err = remember(&m.stretched, stretching{whole, stretch}, func() (*shape.Shape, error) { return m.stretch(whole, stretch) })
	}
	return child, err
}

func (m *shapeMaker) stretch(s *shape.Shape, by geom.Mat3) (*shape.Shape, error) {
	scaled, err := s.Scaled(by.Diagonal())
	if err != nil || by == geom.DiagonalMat3(by.Diagonal()) {
		return scaled, err
	}
	if f := formOf(s); f.Surface != nil {
		if err := m.countCopy(len(f.Surface.Triangles)); err != nil {
			return nil, err
		}
	}
	if reach := formOf(s).Box.Transformed(geom.Affine{Linear: by}); !form.InRange(reach.Min) || !form.InRange(reach.Max) {
		return nil, fmt.Errorf("the shape reaches beyond %g", form.MaxCoordinate)
	}
	sheared, err := formOf(s).Mapped(geom.Affine{Linear: by})
	return shapeOf(sheared), err
}

// union returns the shape of a body with these children.
func (m *shapeMaker) union(children []shape.Child) (*shape.Shape, error) {
	first := &children[0]
	if len(children) == 1 && first.Pose == (geom.Pose{}) {
		return first.Shape, nil
	}
	key := firstChild{first.Shape, first.Pose, children[len(children)-1].Pose}
	same := func(a, b shape.Child) bool {
		return a.Shape == b.Shape && a.Pose == b.Pose && (a.Material == nil) == (b.Material == nil) &&
			(a.Material == nil || a.Material.Friction == b.Material.Friction && a.Material.Restitution == b.Material.Restitution)
	}
	for _, known := range m.compounds[key] {
		if slices.EqualFunc(known.children, children, same) {
			return known.shape, nil
		}
	}
	made, err := shape.Compound(children)
	if m.compounds == nil {
		m.compounds = map[firstChild][]compound{}
	}
	const mostCompared = 16
	if len(m.compounds[key]) < mostCompared {
		m.compounds[key] = append(m.compounds[key], compound{children, made})
	}
	return made, err
}

func (f *figure) build(ctx context.Context, threads int) (s *shape.Shape, err error) {
	switch {
	case f.implicit != nil:
		s, err = implicitShape(f.implicit, f.omi)
	case len(f.surface.Vertices) == 0:
		err = errors.New("its mesh is empty")
	case f.fit == asTriangles && f.dynamic:
		s, err = convexParts(ctx, welded(f.surface), threads)
	case f.fit == asTriangles:
		s, err = shape.Mesh(welded(f.surface), nil)
	case f.fit == asHull:
		s, err = shape.Hull(f.surface.Vertices)
	default:
		s, err = rounded(f.surface.Bounds(), f.fit == asCapsule)
	}
	if err != nil || !f.dynamic || formOf(s).Surface == nil && s.MassProperties(1).Volume > 0 {
		return s, err
	}
	// A flat thing that moves needs a mass, and gets a thin skin.
	flat, _ := s.Tessellate(0)
	if s, err = shape.Hull(flat.Vertices); err != nil {
		return nil, err
	}
	skin, err := shape.Sphere(max(2e-3*formOf(s).Size, 1e-6))
	if err != nil {
		return nil, err
	}
	return shape.Sum(s, skin)
}

// welded returns the triangles alone, in their order, with no vertex twice.
func welded(m *mesh.Mesh) *mesh.Mesh {
	triangles := slices.Clone(m.Triangles)
	return &mesh.Mesh{Vertices: weld.Exact(slices.Clone(m.Vertices), triangles), Triangles: triangles}
}

func convexParts(ctx context.Context, m *mesh.Mesh, threads int) (*shape.Shape, error) {
	if whole, err := shape.Hull(m.Vertices); err != nil || whole.MassProperties(1).Volume == 0 {
		return whole, err
	}
	solid, err := shape.Solid(ctx, m, &decompose.Options{Threads: threads})
	if err != nil {
		return nil, err
	}
	bare := *formOf(solid)
	bare.Display = nil // A level keeps its looks apart from its shapes.
	return shapeOf(&bare), nil
}

// rounded returns the ball that fits a box, or the capsule along its longest side.
func rounded(box geom.Box, long bool) (*shape.Shape, error) {
	half := box.Size().Scale(0.5)
	axis, radius := half.MaxAxis(), half.MaxComponent()
	if long {
		radius = half.With(axis, 0).MaxComponent()
	}
	reach := geom.Vec3{}.With(axis, math.Max(half.At(axis)-radius, 0))
	core, errCore := shape.Segment(box.Center().Sub(reach), box.Center().Add(reach))
	ball, err := shape.Sphere(radius)
	if err = errors.Join(errCore, err); err != nil {
		return nil, err
	}
	return shape.Sum(core, ball)
}
