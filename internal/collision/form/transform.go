package form

import (
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/surface"
)

// Mapped returns the image of the form under a transform that can be undone.
// Given mass properties and the mesh to draw are carried along.
func (f *Form) Mapped(a geom.Affine) (*Form, error) {
	image, err := f.image(a)
	if err != nil {
		return nil, err
	}
	mass := mapMass(f.Mass, a)
	if image.Kind == Transformed {
		image.Mass = mass
	} else {
		image = image.WithMass(mass)
	}
	if f.Display != nil || f.Drawer != nil {
		drawing, err := f.Drawing()
		if err != nil {
			return nil, err
		}
		image.Display = drawing.Transformed(a)
	}
	return image, nil
}

func mapMass(m geom.MassProperties, a geom.Affine) geom.MassProperties {
	growth, identity := math.Abs(a.Linear.Det()), geom.IdentityMat3()
	spread := identity.Scale(m.Inertia.Trace() * 0.5).Sub(m.Inertia)
	spread = a.Linear.Mul(spread).Mul(a.Linear.Transpose()).Scale(growth)
	return geom.MassProperties{
		Volume: m.Volume * growth, Mass: m.Mass * growth, Center: a.Apply(m.Center),
		Inertia: identity.Scale(spread.Trace()).Sub(spread),
	}
}

func (f *Form) image(a geom.Affine) (*Form, error) {
	squares, _ := a.Linear.Transpose().Mul(a.Linear).SymmetricEigen()
	least, most := math.Sqrt(max(squares.X, 0)), math.Sqrt(squares.Z)
	similar := most-least <= 1e-12*most
	if similar && math.Abs(most-1) < 1e-12 {
		least, most = 1, 1
	}
	scales := a.Linear.Diagonal()
	aligned := a.Offset == geom.Vec3{} && a.Linear == geom.DiagonalMat3(scales)
	half, radius := f.HalfExtents.Mul(scales.Abs()), float64(f.Radius*most)

	if aligned && (f.Surface != nil || f.Kind == Hull && (f.Radius == 0 || similar)) {
		if in := f.scaledFurther(scales); in.possible() {
			return in.form(radius)
		}
	}
	switch {
	case f.Kind == Compound:
		return f.mappedCompound(a, similar && a.Linear.Det() > 0, most)
	case f.Surface != nil:
		return f.Surface.mapped(a), nil
	case f.isOrigin() && f.Radius > 0 && aligned && !similar:
		return NewCurved(Ellipsoid, scales.Abs().Scale(f.Radius)), nil
	case f.Radius > 0 && !similar: // the ball does not stay round
	case f.Kind == Sphere || f.Kind == Capsule:
		return NewCapsule(a.Apply(f.Corners[0]), a.Apply(f.Corners[1]), radius), nil
	case f.Kind == Box && aligned:
		return NewBox(half, radius), nil
	case f.Polytope != nil:
		return f.Polytope.mapped(a, radius)
	case !aligned || f.Radius > 0:
	case f.Kind == Ellipsoid, f.Kind == Cylinder && half.X == half.Z, f.Kind == Cone && half.X == half.Z && scales.Y > 0:
		return NewCurved(f.Kind, half), nil
	}

	image := &Form{
		Kind: Transformed, Terms: []*Form{f}, Map: &a, Curved: f.Curved || f.Radius > 0, Middle: a.Apply(f.Middle),
		Rigid: similar && most == 1 && a.Linear.Det() > 0, InnerRadius: f.InnerRadius * least, OuterRadius: f.OuterRadius * most,
	}
	if f.Kind == Transformed && f.Radius == 0 {
		whole := a.Mul(*f.Map)
		image.Terms, image.Map, image.Rigid = f.Terms, &whole, image.Rigid && f.Rigid
	}
	identity := IdentityFrame()
	image.setBox(image.Bounds(&identity))
	return image, image.adopt(image.Terms[0])
}

func (p *Polytope) mapped(a geom.Affine, radius float64) (*Form, error) {
	vertices := make([]geom.Vec3, len(p.Vertices))
	for i, vertex := range p.Vertices {
		vertices[i] = a.Apply(vertex)
	}
	var faces Topology
	for face := range int32(len(p.Exact.Faces)) {
		loop := p.Exact.Loop(face)
		faces.AddFace(geom.PlaneThrough(vertices[loop[0]], a.ApplyNormal(p.Exact.Faces[face].Plane.Normal)), loop)
		if a.Linear.Det() < 0 {
			slices.Reverse(faces.Loop(face))
		}
	}
	return polytopeForm(vertices, faces, radius)
}

func (s *Surface) mapped(a geom.Affine) *Form {
	vertices, triangles := slices.Clone(s.Vertices()), s.Triangles
	for i, vertex := range vertices {
		vertices[i] = a.Apply(vertex)
	}
	if a.Linear.Det() < 0 {
		triangles = slices.Clone(triangles)
		for i, t := range triangles {
			triangles[i] = [3]int32{t[0], t[2], t[1]}
		}
	}
	return NewMesh(&Surface{Index: surface.New(vertices, triangles), TriangleMaterials: s.TriangleMaterials, Materials: s.Materials})
}

// mappedCompound keeps each child's kind where the transform is a turn, a move
// and one scale. Otherwise the children take the whole linear part.
func (f *Form) mappedCompound(a geom.Affine, similar bool, scale float64) (*Form, error) {
	children := make([]Child, len(f.Parts.Children))
	type scaling struct {
		form   *Form
		linear geom.Mat3
	}
	images := map[scaling]*Form{} // children that were one form stay so
	for i, old := range f.Parts.Children {
		child, linear := *old, a.Linear.Mul(old.Frame.Rotation)
		child.Pose = geom.Pose{Position: a.Apply(old.Pose.Position)}
		if similar {
			child.Pose.Rotation = geom.QuatFromMat3(linear.Scale(1 / scale)).Unit()
			linear = geom.IdentityMat3().Scale(scale)
		}
		if key := (scaling{old.Form, linear}); linear != geom.IdentityMat3() {
			var err error
			if child.Form = images[key]; child.Form == nil {
				child.Form, err = old.Form.Mapped(geom.Affine{Linear: linear})
			}
			if images[key] = child.Form; err != nil {
				return nil, err
			}
		}
		children[i] = child
	}
	return NewCompound(children, f.Parts.NextID)
}
