package form

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/hull"
	"github.com/scree3d/scree/mesh"
)

// DefaultTolerance times a convex form's Size is fine enough for drawing.
const DefaultTolerance = 5e-3

// A round surface needs about 5/tolerance vertices. Under fineTolerance, relative
// to size, only forms that get by with few are meshed.
const (
	fineTolerance   = 2e-5
	maxFineVertices = 1 << 14
	maxVertices     = 1 << 20
	maxRounds       = 200
)

// Tessellate returns a mesh that no point of the form's surface is farther from
// than tolerance; zero picks a default for each convex piece. It shares nothing
// with the form, and takes no notice of Display. A polygon has one side, and a
// segment or a point has vertices alone.
func (f *Form) Tessellate(tolerance float64) (*mesh.Mesh, error) {
	switch {
	case f.Surface != nil:
		return &mesh.Mesh{Vertices: slices.Clone(f.Surface.Vertices()), Triangles: slices.Clone(f.Surface.Triangles)}, nil
	case f.Kind == Compound:
		return f.Parts.join(func(child *Form) (*mesh.Mesh, error) { return child.Tessellate(tolerance) })
	case f.Polytope != nil && f.Radius == 0:
		m, faces := &mesh.Mesh{Vertices: slices.Clone(f.Polytope.Vertices)}, &f.Polytope.Exact
		for face := range int32(len(faces.Faces) - bit(f.Polytope.Flat())) {
			m.Triangles = appendFan(m.Triangles, faces.Loop(face))
		}
		return m, nil
	}
	if tolerance == 0 {
		tolerance = DefaultTolerance * f.Size
		if f.InnerRadius > 0 { // or a thin rod would be a prism
			tolerance = max(min(tolerance, 4*DefaultTolerance*f.InnerRadius), 0.05*tolerance)
		}
	}
	points, solid, err := f.refine(tolerance)
	if err != nil {
		return nil, err
	}
	if solid != nil {
		return solid.Mesh(), nil
	}
	m := &mesh.Mesh{Vertices: points}
	for i := int32(2); int(i) < len(points); i++ {
		m.Triangles = append(m.Triangles, [3]int32{0, i - 1, i})
	}
	return m, nil
}

// Drawing returns the mesh to draw for the form: its Display, its children's
// drawings, or its tessellation. The caller must not change it.
func (f *Form) Drawing() (*mesh.Mesh, error) {
	switch {
	case f.Display != nil:
		return f.Display, nil
	case f.Drawer != nil:
		return f.Drawer.Draw()
	case f.Kind == Compound:
		return f.Parts.join((*Form).Drawing)
	}
	return f.Tessellate(0)
}

func (p *Parts) join(meshOf func(*Form) (*mesh.Mesh, error)) (*mesh.Mesh, error) {
	made := map[*Form]*mesh.Mesh{}
	placed := make([]*mesh.Mesh, len(p.Children))
	for i, child := range p.Children {
		if made[child.Form] == nil {
			m, err := meshOf(child.Form)
			if err != nil {
				return nil, fmt.Errorf("child %d: %w", child.ID, err)
			}
			made[child.Form] = m
		}
		placed[i] = made[child.Form].Transformed(child.Pose.Affine())
	}
	return mesh.Join(placed...), nil
}

func appendFan(triangles [][3]int32, loop []int32) [][3]int32 {
	for i := 2; i < len(loop); i++ {
		triangles = append(triangles, [3]int32{loop[0], loop[i-1], loop[i]})
	}
	return triangles
}

// refine takes the hull of some support points, adds the support point above
// each face that is too far inside, and repeats. It returns the hull and its
// vertices, or for a flat form no hull and an outline.
func (f *Form) refine(tolerance float64) ([]geom.Vec3, *hull.Hull, error) {
	limit := maxVertices
	if tolerance < fineTolerance*f.Size {
		limit = maxFineVertices
	}
	noise := float64(1e-12 * (f.Size + f.Middle.Len()))
	points := f.seeds()
	for range maxRounds {
		solid, err := hull.New(points, nil)
		var more []geom.Vec3
		if flat, ok := errors.AsType[*hull.FlatError](err); ok {
			points, more = flat.Outline, f.aroundOutline(flat, tolerance, noise)
		} else if err != nil {
			return nil, nil, err
		} else {
			points, more = solid.Vertices, f.aboveFaces(solid, tolerance, noise)
		}
		if len(more) == 0 {
			return points, solid, nil
		}
		if points = append(points, more...); len(points) > limit {
			return nil, nil, fmt.Errorf("a tolerance of %g is too fine for a curved shape %g across: use %.1g or more",
				tolerance, 2*f.Size, 1.5*fineTolerance*f.Size)
		}
	}
	return nil, nil, errors.New("the support function does not settle on a convex shape")
}

func icosahedron() []geom.Vec3 {
	var corners []geom.Vec3
	for i := range 12 {
		axis := i % 3
		corners = append(corners, geom.Vec3{}.With(axis, float64(i/6*2-1)).With((axis+1)%3, math.Phi*float64(i/3%2*2-1)).Unit())
	}
	return corners
}

// seeds returns the first points. A flat face is met only along its exact normal,
// so those that are likely get their corners, found by leaning a hair each way.
func (f *Form) seeds() []geom.Vec3 {
	var points []geom.Vec3
	for _, dir := range icosahedron() {
		points = append(points, f.Support(dir))
	}
	if p := f.Polytope; p != nil {
		for face := range int32(len(p.Exact.Faces)) {
			for _, vertex := range p.Exact.Loop(face) {
				points = append(points, p.Vertices[vertex].AddScaled(p.Exact.Faces[face].Plane.Normal, f.Radius))
			}
		}
		return points
	}
	for _, normal := range f.likelyNormals() {
		u, v := normal.Basis()
		var corners []geom.Vec3
		for _, lean := range [8]geom.Vec2{{X: 2, Y: 1}, {X: 1, Y: 2}, {X: -1, Y: 2}, {X: -2, Y: 1}, {X: -2, Y: -1}, {X: -1, Y: -2}, {X: 1, Y: -2}, {X: 2, Y: -1}} {
			point := f.Support(normal.AddScaled(u, 1e-12*lean.X).AddScaled(v, 1e-12*lean.Y))
			if !slices.ContainsFunc(corners, func(other geom.Vec3) bool { return other.Dist(point) <= 1e-6*f.Size }) {
				corners = append(corners, point)
			}
		}
		if len(corners) > 2 {
			points = append(points, corners...)
		}
	}
	return points
}

func (f *Form) likelyNormals() []geom.Vec3 {
	var normals []geom.Vec3
	for _, term := range f.Terms {
		for _, normal := range term.likelyNormals() {
			if f.Map != nil {
				normal = f.Map.ApplyNormal(normal)
			}
			if len(normals) < 256 && !slices.Contains(normals, normal) {
				normals = append(normals, normal)
			}
		}
	}
	if f.Terms == nil {
		for _, face := range cmp.Or(f.Polytope, unitBox).Exact.Faces {
			normals = append(normals, face.Plane.Normal)
		}
	}
	return normals
}

// aboveFaces returns support points for the faces that are too far inside.
//
// A point outside the hull is nearest to it along some blend of the normals at
// one vertex, so its distance is at most the blend of those faces' gaps over the
// blend's length. For any unit m that is at most the greatest gap/(normal·m),
// which is what must be within the tolerance.
func (f *Form) aboveFaces(solid *hull.Hull, tolerance, noise float64) []geom.Vec3 {
	points, center := solid.Vertices, mean(solid.Vertices)
	var incidences [][2]int32
	for i, face := range solid.Faces {
		for _, vertex := range face.Vertices {
			incidences = append(incidences, [2]int32{vertex, int32(i)})
		}
	}
	facesAt := group(len(points), len(incidences), func(i int) (int32, int32) { return incidences[i][0], incidences[i][1] })
	normal := func(face int32) geom.Vec3 { return solid.Faces[face].Plane.Normal }
	farthestNormal := func(faces []int32, from geom.Vec3) geom.Vec3 {
		return normal(slices.MinFunc(faces, func(a, b int32) int { return cmp.Compare(normal(a).Dot(from), normal(b).Dot(from)) }))
	}
	middles := make([]geom.Vec3, len(points))
	for vertex, point := range points {
		faces := facesAt.at(int32(vertex))
		radial := point.Sub(center).Unit()
		one := farthestNormal(faces, radial)
		between := one.Add(farthestNormal(faces, one)).Unit()
		if middles[vertex] = radial; farthestNormal(faces, between).Dot(between) > one.Dot(radial) {
			middles[vertex] = between
		}
	}

	type candidate struct {
		face  int32
		gap   float64
		point geom.Vec3
	}
	var candidates []candidate
	for i, face := range solid.Faces {
		point, share := f.Support(face.Plane.Normal), 1.0
		for _, vertex := range face.Vertices {
			share = min(share, face.Plane.Normal.Dot(middles[vertex]))
		}
		if gap := face.Plane.SignedDistance(point); gap > max(tolerance*share, noise) {
			candidates = append(candidates, candidate{int32(i), gap, point})
		}
	}
	// The worst go first, and spare the neighbours that their points will replace.
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.gap, a.gap) })
	replaced := make([]bool, len(solid.Faces))
	var more []geom.Vec3
	for _, c := range candidates {
		if replaced[c.face] {
			continue
		}
		more = append(more, c.point)
		for _, vertex := range solid.Faces[c.face].Vertices {
			for _, face := range facesAt.at(vertex) {
				replaced[face] = replaced[face] || solid.Faces[face].Plane.SignedDistance(c.point) > 0
			}
		}
	}
	return more
}

// aroundOutline is aboveFaces for points that are flat so far.
func (f *Form) aroundOutline(flat *hull.FlatError, tolerance, noise float64) []geom.Vec3 {
	var more []geom.Vec3
	try := func(from, dir geom.Vec3, allowed float64) {
		if point := f.Support(dir); point.Sub(from).Dot(dir) > max(allowed, noise) {
			more = append(more, point)
		}
	}
	outline := flat.Outline
	if len(outline) < 3 {
		u, v := outline[len(outline)-1].Sub(outline[0]).Basis()
		for _, dir := range [4]geom.Vec3{u, v, u.Neg(), v.Neg()} {
			try(outline[0], dir, 0)
		}
		return more
	}
	try(outline[0], flat.Normal, 0)
	try(outline[0], flat.Normal.Neg(), 0)
	outward := func(i int) geom.Vec3 {
		return outline[(i+1)%len(outline)].Sub(outline[i%len(outline)]).Cross(flat.Normal).Unit()
	}
	for i, from := range outline {
		dir := outward(i)
		try(from, dir, 0.5*tolerance*min(dir.Add(outward(i+1)).Len(), dir.Add(outward(i+len(outline)-1)).Len()))
	}
	return more
}
