package hull

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/solids/quickhull"
)

// Errors from [FromPlanes].
var (
	ErrEmpty     = errors.New("the half-spaces have no volume in common")
	ErrUnbounded = errors.New("the half-spaces leave a way out: their solid is infinite")
)

// FromPlanes returns the solid that lies under every plane. Normals may have any length but zero.
// Planes that do not shape the solid are left out, and the faces keep the order of the rest.
func FromPlanes(planes []geom.Plane) (*Hull, error) {
	unit := make([]geom.Plane, len(planes))
	normals := make([]geom.Vec3, len(planes))
	for i, p := range planes {
		length := p.Normal.Len()
		unit[i] = geom.Plane{Normal: p.Normal.Unit(), Offset: p.Offset / length}
		if usable := p.Normal.IsFinite() && math.Abs(unit[i].Offset) <= maxCoordinate; !usable {
			return nil, fmt.Errorf("plane %d has normal (%v, %v, %v) and offset %v: the normal must not be zero, and the plane must pass within %g of the origin",
				i, p.Normal.X, p.Normal.Y, p.Normal.Z, p.Offset, maxCoordinate)
		}
		normals[i] = unit[i].Normal
	}
	// The solid is finite exactly when the normals surround the origin.
	const leastSurround = 1e-12
	around, err := New(normals, nil)
	if err != nil || !around.Contains(geom.Vec3{}, -leastSurround) {
		return nil, ErrUnbounded
	}
	center, radius := deepestPoint(unit)
	if radius <= max(minSize, 4*quickhull.Roundoff(geom.BoxOf(center))) {
		return nil, ErrEmpty
	}
	h := intersect(new(quickhull.Builder), unit, center)
	if h == nil {
		return nil, ErrEmpty
	}
	return h, nil
}

// intersect returns the solid under the planes, given a point well inside it, or nil if it is not
// finite. About that point each plane is dual to a point, and the hull of those points has a face
// for each vertex of the solid and a vertex for each face.
func intersect(builder *quickhull.Builder, planes []geom.Plane, inside geom.Vec3) *Hull {
	// Planes that were meant to meet in one vertex miss by more than the roundoff of their duals.
	const dualFlatness = 1e-14
	duals := make([]geom.Vec3, len(planes))
	for i, p := range planes {
		duals[i] = p.Normal.Scale(-1 / p.SignedDistance(inside))
	}
	if build(builder, duals) != nil {
		return nil
	}
	dual := polyhedron(builder, duals, dualFlatness)

	h := &Hull{Vertices: make([]geom.Vec3, len(dual.Faces)), Faces: make([]Face, len(dual.Vertices))}
	type wedge struct{ face, before, after int32 } // a dual face at one of its vertices
	fans := make([][]wedge, len(dual.Vertices))
	for i, face := range dual.Faces {
		if face.Plane.Offset <= 0 {
			return nil
		}
		h.Vertices[i] = inside.AddScaled(face.Plane.Normal, 1/face.Plane.Offset)
		n := len(face.Vertices)
		for k, v := range face.Vertices {
			fans[v] = append(fans[v], wedge{int32(i), face.Vertices[(k+n-1)%n], face.Vertices[(k+1)%n]})
		}
	}
	// Round a foil, a face of the dual may pass its origin by no more than rounding, and give a corner far away.
	slack := float64(64 * quickhull.Roundoff(geom.BoxOf(inside)))
	for _, p := range planes {
		most := float64(1e-6*math.Abs(p.SignedDistance(inside))) + slack
		if slices.ContainsFunc(h.Vertices, func(v geom.Vec3) bool { return p.SignedDistance(v) > most }) {
			return nil
		}
	}
	source := 0
	for i, fan := range fans {
		for duals[source] != dual.Vertices[i] {
			source++
		}
		corners := make([]int32, len(fan))
		slices.SortFunc(fan, func(a, b wedge) int { return int(a.after - b.after) })
		for k, at := 0, 0; k < len(fan); k++ {
			corners[k] = fan[at].face
			at, _ = slices.BinarySearchFunc(fan, fan[at].before, func(w wedge, v int32) int { return int(w.after - v) })
		}
		h.Faces[i] = Face{Plane: planes[source], Vertices: corners}
	}
	return h
}

// deepestPoint returns the largest ball under planes whose normals surround the origin. The radius
// is negative if they share no point.
//
// It is the dual simplex method: keep four planes whose normals surround the origin, and with them
// a ball that touches all four, and swap in a plane that cuts the ball until none does.
func deepestPoint(planes []geom.Plane) (center geom.Vec3, radius float64) {
	far := minSize
	for _, p := range planes {
		far = max(far, 1e15*math.Abs(p.Offset))
	}
	var basis [4]geom.Plane
	for i, corner := range tetrahedron {
		basis[i] = geom.Plane{Normal: corner.Unit(), Offset: far}
	}
	// Taking the worst plane is quick, but could go round in circles on ties.
	const greedyPivots = 100
	for pivot := range greedyPivots + 20*len(planes) {
		n0 := basis[0].Normal
		edges, ok := geom.Mat3{X: basis[1].Normal.Sub(n0), Y: basis[2].Normal.Sub(n0), Z: basis[3].Normal.Sub(n0)}.Inverse()
		if !ok {
			break
		}
		d0 := basis[0].Offset
		center = edges.MulVec(geom.Vec3{X: basis[1].Offset - d0, Y: basis[2].Offset - d0, Z: basis[3].Offset - d0})
		radius = -basis[0].SignedDistance(center)

		entering, worst := -1, float64(1e-9*math.Abs(radius))+quickhull.Roundoff(geom.BoxOf(center))
		for i, p := range planes {
			if cut := p.SignedDistance(center) + radius; cut > worst {
				entering, worst = i, cut
				if pivot >= greedyPivots {
					break
				}
			}
		}
		if entering < 0 {
			break
		}
		weights := func(p geom.Vec3) [4]float64 {
			w := edges.TransposeMulVec(p.Sub(n0))
			return [4]float64{1 - w.X - w.Y - w.Z, w.X, w.Y, w.Z}
		}
		origin, newcomer := weights(geom.Vec3{}), weights(planes[entering].Normal)
		leaving, least := 0, math.Inf(1)
		for i := range basis {
			if ratio := max(origin[i], 0) / newcomer[i]; newcomer[i] > 1e-12 && ratio < least {
				leaving, least = i, ratio
			}
		}
		basis[leaving] = planes[entering]
	}
	for _, p := range planes {
		radius = min(radius, -p.SignedDistance(center))
	}
	return center, radius
}

// tetrahedron holds the corners of a regular one.
var tetrahedron = [4]geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: 1, Z: -1}, {X: -1, Y: -1, Z: 1}}
