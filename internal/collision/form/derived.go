package form

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
)

// MaxCoordinate bounds every length, so that no product in a query overflows.
const MaxCoordinate = 1e15

// InRange reports whether every coordinate of v is a number within MaxCoordinate.
func InRange(v geom.Vec3) bool {
	return math.Abs(v.X) <= MaxCoordinate && math.Abs(v.Y) <= MaxCoordinate && math.Abs(v.Z) <= MaxCoordinate
}

// HullOf returns the convex hull of points, grown by radius. Points that
// enclose no volume give a polygon, a segment or a point.
func HullOf(points []geom.Vec3, radius float64) (*Form, error) {
	solid, err := hull.New(points, nil)
	if err == nil {
		return FromHull(solid, radius)
	}
	flat, ok := errors.AsType[*hull.FlatError](err)
	switch {
	case !ok:
		return nil, err
	case len(flat.Outline) == 0:
		return nil, errors.New("a hull needs at least one point")
	case len(flat.Outline) < 3:
		return NewCapsule(flat.Outline[0], flat.Outline[len(flat.Outline)-1], radius), nil
	}
	loop := make([]int32, len(flat.Outline))
	for i := range loop {
		loop[i] = int32(i)
	}
	var faces Topology
	plane := geom.PlaneThrough(flat.Outline[0], flat.Normal)
	faces.AddFace(plane, loop)
	slices.Reverse(loop)
	faces.AddFace(plane.Flipped(), loop)
	return polytopeForm(flat.Outline, faces, radius)
}

// FromHull returns a form that shares nothing with solid.
func FromHull(solid *hull.Hull, radius float64) (*Form, error) {
	var faces Topology
	for _, face := range solid.Faces {
		faces.AddFace(face.Plane, face.Vertices)
	}
	return polytopeForm(slices.Clone(solid.Vertices), faces, radius)
}

func polytopeForm(vertices []geom.Vec3, faces Topology, radius float64) (*Form, error) {
	polytope, err := NewPolytope(vertices, faces)
	if err != nil {
		return nil, err
	}
	return NewHull(polytope, radius), nil
}

// Two polytopes are summed into one if they make at most this many points.
const maxSummedPoints = 1 << 16

// NewSum returns the Minkowski sum of one or more convex forms.
func NewSum(forms []*Form) (*Form, error) {
	if len(forms) == 1 {
		return forms[0], nil
	}
	radius := 0.0
	var cores []*Form
	for _, f := range forms {
		if radius += f.Radius; f.Kind == Sum {
			cores = append(cores, f.Terms...)
		} else {
			cores = append(cores, f)
		}
	}
	if len(cores) > maxTerms {
		return nil, fmt.Errorf("a sum has %d terms, and the limit is %d", len(cores), maxTerms)
	}

	flat := NewSphere(geom.Vec3{}, 0)
	var terms []*Form
	for _, core := range cores {
		mine, theirs := flat.corePoints(), core.corePoints()
		switch {
		case core.isOrigin():
		case theirs == nil || len(mine) > 1 && int64(len(mine))*int64(len(theirs)) > maxSummedPoints:
			terms = append(terms, core)
		case flat.isOrigin():
			flat = core
		case flat.Kind == Box && core.Kind == Box:
			flat = NewBox(flat.HalfExtents.Add(core.HalfExtents), 0)
		default:
			points := make([]geom.Vec3, 0, len(mine)*len(theirs))
			for _, p := range mine {
				for _, q := range theirs {
					points = append(points, p.Add(q))
				}
			}
			var err error
			if flat, err = HullOf(points, 0); err != nil {
				return nil, err
			}
		}
	}
	if len(terms) == 0 || !flat.isOrigin() {
		terms = append(terms, flat)
	}

	sum := &Form{Kind: Sum, Terms: terms}
	if len(terms) == 1 {
		*sum = *terms[0]
		sum.Display, sum.Drawer, sum.Look = nil, nil, 0
	} else {
		for _, term := range terms {
			sum.Middle, sum.Curved = sum.Middle.Add(term.Middle), sum.Curved || term.Curved
			if err := sum.adopt(term); err != nil {
				return nil, err
			}
		}
	}
	if sum.Radius = radius; sum.corePoints() != nil {
		return sum.measured(), nil
	}
	identity := IdentityFrame()
	sum.setBox(sum.Bounds(&identity))
	return sum, sum.sample()
}

const maxTerms = 256

func (f *Form) isOrigin() bool { return f.Kind == Sphere && f.Corners[0] == geom.Vec3{} }

// corePoints returns the vertices of a core that is a polytope, or else nil.
func (f *Form) corePoints() []geom.Vec3 {
	switch f.Kind {
	case Sphere:
		return f.Corners[:1]
	case Capsule:
		return f.Corners[:2]
	case Box, Hull:
		return f.Polytope.Vertices
	}
	return nil
}

// NewCustom returns a user's own convex form, after trying its support function
// in a few dozen directions.
func NewCustom(user Supporter, key string) (*Form, error) {
	directions := append(icosahedron(), geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}, geom.Vec3{X: -1}, geom.Vec3{Y: -1}, geom.Vec3{Z: -1})
	for _, corner := range unitBox.Vertices {
		directions = append(directions, corner.Unit(), corner.Mul(geom.Vec3{X: 3, Y: 1, Z: 2}).Unit())
	}
	points := make([]geom.Vec3, len(directions))
	for i, dir := range directions {
		if points[i] = user.Support(dir); !InRange(points[i]) {
			return nil, fmt.Errorf("the support function gives %v along %v: it must be finite and within %g", points[i], dir, MaxCoordinate)
		}
	}
	f := &Form{Kind: Custom, User: user, UserKey: key, Curved: true, Middle: mean(points)}
	f.setBox(geom.BoxOf(points...))
	for i, dir := range directions {
		if farther := points[farthestOf(points, dir)]; farther.Sub(points[i]).Dot(dir) > 1e-5*f.Size {
			return nil, fmt.Errorf("the support function is not that of a convex shape: along %v it gives %v, though its point %v is farther", dir, points[i], farther)
		}
	}
	return f, f.sample()
}

// sampleTolerance, relative to size, is that of the mesh by which a form with
// no formula is measured.
const sampleTolerance = 1e-3

// sample measures a convex form by its support function. Each face of its mesh
// gets a skin for the bulge above it, whose mean height is close to 0.7 of its
// peak, which leaves errors of about 1e-4.
func (f *Form) sample() error {
	tolerance := float64(sampleTolerance * f.Size)
	if thinnest := f.Box.Size().MinComponent(); thinnest > 0 {
		tolerance = max(min(tolerance, 4*sampleTolerance*thinnest), 0.1*tolerance)
	}
	points, solid, err := f.refine(tolerance)
	if err != nil {
		return err
	}
	var m moments
	origin, inner := mean(points), 0.0
	if solid != nil {
		for _, face := range solid.Faces {
			bulge := max(face.Plane.SignedDistance(f.Support(face.Plane.Normal)), 0)
			a := points[face.Vertices[0]].Sub(origin)
			for i := 2; i < len(face.Vertices); i++ {
				b, c := points[face.Vertices[i-1]].Sub(origin), points[face.Vertices[i]].Sub(origin)
				m.addTetrahedron(a, b, c)
				third := moments{volume: float64(b.Sub(a).Cross(c.Sub(a)).Len() * bulge * (0.7 / 6))}
				m.add(third, a.Lerp(b, 0.5))
				m.add(third, b.Lerp(c, 0.5))
				m.add(third, c.Lerp(a, 0.5))
			}
		}
	}
	f.Mass = m.properties(origin)
	if solid != nil {
		inner = math.Inf(1)
		for _, face := range solid.Faces {
			inner = min(inner, -face.Plane.SignedDistance(f.Mass.Center))
		}
	}
	f.InnerRadius, f.OuterRadius = max(inner, 0), farthestFrom(f.Mass.Center, points)+tolerance
	return nil
}

// WithMass returns a form that weighs as mass says at density 1.
func (f *Form) WithMass(mass geom.MassProperties) *Form {
	changed := *f
	changed.Mass = mass
	shift := mass.Center.Dist(f.Mass.Center)
	changed.OuterRadius = f.ReachFrom(mass.Center)
	if f.Kind == Compound {
		t := tally{mass: mass}
		t.widen(f.Parts.Children)
		changed.OuterRadius = t.outer
	} else {
		changed.InnerRadius = max(f.InnerRadius-shift, 0)
	}
	return &changed
}
