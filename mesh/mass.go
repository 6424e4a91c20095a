package mesh

import (
	"math"

	"github.com/scree3d/scree/geom"
	"github.com/scree3d/scree/internal/figures/weld"
)

// Bounds returns the box round the triangles, or round the vertices if there are no triangles.
func (m *Mesh) Bounds() geom.Box {
	if len(m.Triangles) == 0 {
		return geom.BoxOf(m.Vertices...)
	}
	box := geom.EmptyBox()
	for _, t := range m.Triangles {
		a, b, c := m.positions(t)
		box = box.Include(a).Include(b).Include(c)
	}
	return box
}

// Area returns the total area of the triangles.
func (m *Mesh) Area() float64 {
	twice := 0.0
	for _, t := range m.Triangles {
		twice += m.areaVector(t).Len()
	}
	return float64(twice / 2)
}

// Volume returns the volume that m encloses, which is negative if m is inside out.
// See [Mesh.MassProperties] for meshes that are open or overlap themselves.
func (m *Mesh) Volume() float64 {
	volume, _ := m.sealed().volumeAbout(m.Bounds().Center())
	return volume
}

// MassProperties returns the properties of the solid that m encloses, at a uniform density.
//
// They are exact for a closed surface, at any distance from the origin. Cavities are subtracted, and
// where pieces overlap, the overlap counts twice. A mesh that is inside out gives the same as the right
// way out, so no mass is negative. For an open mesh they are an estimate that does not depend on where
// it stands: cracks are joined, and each hole is capped by a cone to the middle of its rim. A mesh that
// encloses nothing, such as a flat or two-sided one, has no mass, and the middle of its bounds as its centre.
func (m *Mesh) MassProperties(density float64) geom.MassProperties {
	solid, middle := m.sealed(), m.Bounds().Center()
	volume, certain := solid.volumeAbout(middle)
	if !certain {
		return geom.MassProperties{Center: middle}
	}

	// Each triangle spans a tetrahedron with the middle. With det six times its signed volume and s the sum of
	// its corners, its first moment is det s / 24, and its second det (a a' + b b' + c c' + s s') / 120.
	var first, squares, products geom.Vec3
	for _, t := range solid.Triangles {
		a, b, c := solid.positions(t)
		det := sixVolumes(a, b, c, middle)
		a, b, c = a.Sub(middle), b.Sub(middle), c.Sub(middle)
		s := a.Add(b).Add(c)
		first = first.AddScaled(s, det)
		squares = squares.AddScaled(a.Mul(a).Add(b.Mul(b)).Add(c.Mul(c)).Add(s.Mul(s)), det)
		products = products.AddScaled(mixed(a).Add(mixed(b)).Add(mixed(c)).Add(mixed(s)), det)
	}
	offset := divided(first, 24*volume)
	squares = divided(squares, 120).AddScaled(offset.Mul(offset), -volume)
	products = divided(products, 120).AddScaled(mixed(offset), -volume)
	covariance := physical(geom.Mat3{
		X: geom.Vec3{X: squares.X, Y: products.Z, Z: products.Y},
		Y: geom.Vec3{X: products.Z, Y: squares.Y, Z: products.X},
		Z: geom.Vec3{X: products.Y, Y: products.X, Z: squares.Z},
	}.Scale(math.Copysign(1, volume)))

	inertia, d := covariance.Scale(-1), covariance.Diagonal()
	inertia.X.X, inertia.Y.Y, inertia.Z.Z = d.Y+d.Z, d.Z+d.X, d.X+d.Y
	volume = math.Abs(volume)
	return geom.MassProperties{Volume: volume, Mass: volume * density, Center: middle.Add(offset), Inertia: inertia.Scale(density)}
}

// mixed returns the products yz, zx and xy.
func mixed(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: v.Y, Y: v.Z, Z: v.X}.Mul(geom.Vec3{X: v.Z, Y: v.X, Z: v.Y})
}

func divided(v geom.Vec3, d float64) geom.Vec3 { return geom.Vec3{X: v.X / d, Y: v.Y / d, Z: v.Z / d} }

// physical removes negative spread from a covariance. No solid has any, but a mesh with pieces wound both ways can.
func physical(covariance geom.Mat3) geom.Mat3 {
	spread, axes := covariance.SymmetricEigen()
	if spread.X >= 0 {
		return covariance
	}
	var sum geom.Mat3
	for i := range 3 {
		sum = sum.Add(axes.Column(i).Outer(axes.Column(i)).Scale(math.Abs(spread.At(i))))
	}
	return sum
}

// sixVolumes returns six times the signed volume between a triangle and apex.
// Crossing the triangle's own edges keeps the digits of a small triangle far from the apex.
func sixVolumes(a, b, c, apex geom.Vec3) float64 {
	return a.Sub(apex).Dot(b.Sub(a).Cross(c.Sub(a)))
}

// volumeAbout returns the signed volume of the cones from apex to the triangles, and whether that is more than rounding.
func (m *Mesh) volumeAbout(apex geom.Vec3) (volume float64, certain bool) {
	var sum, noise float64
	for _, t := range m.Triangles {
		a, b, c := m.positions(t)
		sum += sixVolumes(a, b, c, apex)
		reach := a.Abs().MaxComponent() + b.Sub(apex).Abs().MaxComponent()
		noise += float64(reach * m.areaVector(t).Abs().MaxComponent())
	}
	// Rounding the coordinates of a flat mesh gives it a thickness of a few units in their last place.
	return sum / 6, math.Abs(sum) > 4e-15*noise
}

// sealed returns m if it has no rim, or else its geometry with a cone over each connected rim.
func (m *Mesh) sealed() *Mesh {
	if !m.hasRim() {
		return m
	}
	solid := (&Mesh{Vertices: m.Vertices, Triangles: m.Triangles}).Welded(0)
	// The two sides of a crack need not form like rims, and then their cones would not cancel.
	// Rounding is joined by itself first, so that a mesh with no wider cracks keeps its exact volume.
	bounds := solid.Bounds()
	rim := newEdgeTable(solid).rim()
	for _, width := range [2]float64{roundingWidth(bounds), defaultCrackWidth * bounds.Size().Len()} {
		if solid.joinSeams(rim, width, new(problemList)) {
			rim = newEdgeTable(solid).rim()
		}
	}
	for _, group := range connectedEdges(rim, len(solid.Vertices)) {
		edges := gatherRuns(rim, group, 1)
		apex := int32(len(solid.Vertices))
		solid.Vertices = append(solid.Vertices, solid.middleOfEdges(edges))
		for _, edge := range edges {
			solid.Triangles = append(solid.Triangles, [3]int32{edge[1], edge[0], apex})
		}
	}
	return solid
}

// hasRim reports whether, going by positions, some edge is run more often one way than the other.
// It sums a hash of each edge that changes sign with the direction, which needs no table of edges.
func (m *Mesh) hasRim() bool {
	var sum uint64
	for _, t := range m.Triangles {
		var h, g [3]uint64
		for k, v := range t {
			h[k] = weld.Hash(m.Vertices[v], 0x243F6A8885A308D3)
			g[k] = (h[k] ^ h[k]>>29) * 0xBF58476D1CE4E5B9
		}
		sum += h[0]*(g[1]-g[2]) + h[1]*(g[2]-g[0]) + h[2]*(g[0]-g[1])
	}
	return sum != 0
}

// middleOfEdges returns the centre of mass of a wire along the edges.
func (m *Mesh) middleOfEdges(edges [][2]int32) geom.Vec3 {
	origin := m.Vertices[edges[0][0]]
	var sum geom.Vec3
	length := 0.0
	for _, edge := range edges {
		a, b := m.Vertices[edge[0]].Sub(origin), m.Vertices[edge[1]].Sub(origin)
		sum = sum.AddScaled(a.Add(b), a.Dist(b))
		length += a.Dist(b)
	}
	if length == 0 {
		return origin
	}
	return origin.Add(divided(sum, length+length))
}
