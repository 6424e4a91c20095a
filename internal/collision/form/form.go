package form

import (
	"unsafe"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/mesh"
)

// Kind says which fields of a [Form] describe it. Its values are stored in
// snapshots, so they never change.
type Kind uint8

// The kinds up to Custom are convex, and name the core that Radius grows.
const (
	Sphere      Kind = iota // the point Corners[0]
	Capsule                 // the segment from Corners[0] to Corners[1]
	Triangle                // Corners; only ever a scratch value, see SetTriangle
	Box                     // HalfExtents, and Polytope
	Hull                    // Polytope, which may be flat
	Cylinder                // along Y: HalfExtents is (radius, half height, radius)
	Cone                    // as Cylinder, with the apex at +Y
	Ellipsoid               // HalfExtents are the radii
	Sum                     // the Minkowski sum of the cores of Terms
	Transformed             // the image of all of Terms[0] under Map
	Custom                  // User
	Compound                // Parts
	Mesh                    // Surface
	HeightField             // Surface, with its Grid
)

// String returns the kind's name, for messages.
func (k Kind) String() string {
	return [...]string{"sphere", "capsule", "triangle", "box", "hull", "cylinder", "cone", "ellipsoid",
		"sum", "transformed", "custom", "compound", "mesh", "heightfield"}[k]
}

// Supporter is a user's own convex shape.
type Supporter interface {
	Support(dir geom.Vec3) geom.Vec3
}

// A Drawer makes a new mesh to draw for a form.
type Drawer interface {
	Draw() (*mesh.Mesh, error)
}

// Material overrides a body's friction and restitution on one of its parts.
type Material struct{ Friction, Restitution float64 }

// Form is a shape's data. Nothing may change one that has been shared.
type Form struct {
	Kind Kind
	// Rigid says that Map is a rotation and a move.
	Rigid bool
	// Curved says that the core is not known to be a polytope.
	Curved bool
	// Radius grows a convex core in every direction.
	Radius      float64
	HalfExtents geom.Vec3
	Polytope    *Polytope
	// Middle is a point well inside a convex core, and the centre of Box otherwise.
	Middle geom.Vec3
	// Size is half the longest side of Box. Tolerances are relative to it.
	Size    float64
	Corners [3]geom.Vec3

	Terms   []*Form
	Map     *geom.Affine
	User    Supporter
	UserKey string
	Parts   *Parts
	Surface *Surface

	// Box is the tight bounds in the form's own frame.
	Box geom.Box
	// Mass is at density 1. A form with no volume has only a Center.
	Mass geom.MassProperties
	// InnerRadius is that of a ball about Mass.Center that fits in a convex
	// form. For a compound it is the least of its children's, and for a mesh
	// zero: in each case, no part is thinner than twice this.
	InnerRadius float64
	// OuterRadius is that of a ball about Mass.Center that holds the form.
	OuterRadius float64
	// Display, if not nil, is what to draw in place of the form.
	Display *mesh.Mesh
	// Drawer, if not nil, makes that when it is asked for. It is not stored.
	Drawer Drawer
	// Look is stored, and tells apart forms that differ only in their Drawers, so that a snapshot does not make them one.
	Look uint64

	depth  int // levels of forms below this one
	weight int // forms below this one, counted as often as they are used
}

// Convex reports whether the form has a support function.
func (f *Form) Convex() bool { return f.Kind <= Custom }

// IsSharpBox reports whether the form is a box with no radius.
func (f *Form) IsSharpBox() bool { return f.Kind == Box && f.Radius == 0 }

// SetTriangle makes a zero Form, or one that is already a triangle, stand for
// the triangle abc in support and distance queries. It leaves Box and Mass unset.
func (f *Form) SetTriangle(a, b, c geom.Vec3) {
	f.Kind = Triangle
	f.Corners[0], f.Corners[1], f.Corners[2] = a, b, c
	f.Middle = a.Add(b).Add(c).Scale(1.0 / 3)
	reach := b.Sub(a).Abs().Add(c.Sub(a).Abs())
	f.Size = float64((reach.X + reach.Y + reach.Z) * (1.0 / 6))
}

// Sealed is a Form with its fields hidden. It underlies
// shape.Shape, so that package's siblings convert the pointer back for free.
type Sealed struct{ form Form }

// Open returns the form inside s, or nil for nil.
func Open(s *Sealed) *Form {
	if s == nil {
		return nil
	}
	return &s.form
}

// Seal is the inverse of Open: it returns the same object, not a copy.
func Seal(f *Form) *Sealed {
	return (*Sealed)(unsafe.Pointer(f)) // Sealed is a Form and nothing else
}
