package rigid

import (
	"cmp"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/base/optional"
	"github.com/scree3d/scree/internal/collision/form"
	"github.com/scree3d/scree/internal/files/gltf"
)

// A part is one collider of a body.
type part struct {
	geometry *Geometry
	pose     geom.Pose
	// scale is nil for none.
	scale    []float64
	material form.Material
	// child is the id of the compound's child that it is or is in, or -1.
	child int
}

func (w *writer) eachPart(f *form.Form, pose geom.Pose, child int, material form.Material, visit func(part)) {
	if f.Parts != nil {
		for _, c := range f.Parts.Children {
			id := child
			if child < 0 {
				id = int(c.ID)
			}
			w.eachPart(c.Form, pose.Mul(c.Pose), id, optional.Or(c.Material, material), visit)
		}
		return
	}
	if f.Kind == form.Transformed && f.Rigid && f.Radius == 0 {
		w.eachPart(f.Terms[0], pose.Mul(geom.Pose{Position: f.Map.Offset, Rotation: geom.QuatFromMat3(f.Map.Linear)}), child, material, visit)
		return
	}
	p := part{pose: pose, material: material, child: child}
	if shape, ok := p.implicit(f); ok {
		p.geometry = &Geometry{Shape: enter(w, &w.tables.Shapes, shape)}
	} else if original, scale := f.Original(); original != f && f.Radius == 0 && original.Radius == 0 {
		p.geometry, p.scale = w.meshOf(original), numbers(scale)
	} else {
		p.geometry = w.meshOf(f)
	}
	visit(p)
}

// implicit returns the implicit shape that a form is, if there is one, and places the part to suit.
func (p *part) implicit(f *form.Form) (Shape, bool) {
	half := f.HalfExtents
	column := func(kind string, bottom, top, height float64) (Shape, bool) {
		return Shape{kind, Measures{RadiusBottom: &bottom, RadiusTop: &top, Height: &height}}, true
	}
	switch {
	case f.Kind == form.Sphere && f.Radius > 0:
		if f.Middle != (geom.Vec3{}) {
			p.pose.Position = p.pose.Apply(f.Middle)
		}
		return Shape{"sphere", Measures{Radius: &f.Radius}}, true
	case f.Kind == form.Capsule && f.Radius > 0:
		axis := f.Corners[1].Sub(f.Corners[0])
		if f.Middle != (geom.Vec3{}) || axis.X != 0 || axis.Z != 0 {
			p.pose = p.pose.Mul(geom.Pose{Position: f.Middle, Rotation: geom.QuatBetween(geom.Vec3{Y: 1}, axis)})
		}
		return column("capsule", f.Radius, f.Radius, axis.Len())
	case f.Radius > 0:
	case f.Kind == form.Box:
		return Shape{"box", Measures{Size: numbers(half.Scale(2))}}, true
	case f.Kind == form.Cylinder:
		return column("cylinder", half.X, half.X, 2*half.Y)
	case f.Kind == form.Cone:
		return column("cylinder", half.X, 0, 2*half.Y)
	case f.Kind == form.Ellipsoid:
		p.scale = numbers(half)
		return Shape{"sphere", Measures{Radius: new(1.0)}}, true
	}
	return Shape{}, false
}

// meshOf returns the geometry of a form's triangles, which a node outside the scene holds.
func (w *writer) meshOf(f *form.Form) *Geometry {
	if w.geometries[f] != nil {
		return w.geometries[f]
	}
	m, err := f.Tessellate(0)
	if w.err = cmp.Or(w.err, err); err != nil {
		return nil
	}
	w.drop("materials of single triangles", f.Surface != nil && f.Surface.TriangleMaterials != nil)
	node := w.AddLooseNode(gltf.Node{Name: "collider mesh", Mesh: w.AddMesh("collider", m, nil)})
	w.geometries[f] = &Geometry{Node: new(Index(node)), ConvexHull: f.Convex()}
	return w.geometries[f]
}
